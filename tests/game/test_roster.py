import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.game.roster import MAX_LINE, parse_roster, read_roster, roster_text

NAMES = ["Ann", "Bob Two", "Zoë"]


def names(text):
    return [player.name for player in parse_roster(text, "roster.txt")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann\nBob Two\nZoë",
        "\n Ann \n\nBob\xa0Two\n\n\u200bZoë\n\n",
        "1. Ann\n2. Bob Two\n3. Zoë\n4.\n5. ???",
        "1) Ann\n2) Bob Two\n7) Zoë",
        "1.Ann\n2.Bob Two\n3.Zoë",
        "1 Ann\n2 Bob Two\n3 Zoë",
        "1\tAnn\n2\tBob Two\n3\tZoë",
        "1,Ann\n2,Bob Two\n3,Zoë",
        "```csv\nAnn\nBob Two\nZoë\n```",
        "- Ann\n* Bob Two\n• Zoë",
        "@Ann\n@Bob Two\n@Zoë",
        "Ann, Bob Two, Zoë",
        "Players: Ann; Bob Two; Zoë",
        "Ann, Bob Two,\nZoë",
        "Ann, Bob Two, and Zoë",
        "1. Ann, 2. Bob Two, 3. Zoë",
        "Harbour Mafia\n1. Ann\n2. Bob Two\n3. Zoë",
        "Harbour Mafia\nMod: Kim\n**Players (3/9):**\nAnn\nBob Two\nZoë\nReserves:\nYan\nSpectators\nXia",
        "[b]Players[/b]\n[list=1]\n[*][url=https://forum.example/u]Ann[/url]\n[*]Bob Two\n[*]Zoë\n[/list]",
        'name\n"Ann"\n"Bob Two"\n"Zoë"',
        "Export\n\nNo;Player;Zone\n1;Ann;x\n;;\n2;Bob Two;y\n3;Zoë;z",
        'Name,User name,Note\nA. Smith,Ann,"two\nlines"\nB. Jones,Bob Two\nZ. Roy,Zoë,',
        "| Player | Zone |\n|---|---|\n| Ann | x |\n| Bob Two | y |\n| Zoë | z |",
    ],
)
def test_lists_as_people_write_them(text):
    assert names(text) == NAMES


@pytest.mark.parametrize(
    "text",
    [
        "E-mail,Name\nann@example.org,Ann\n,Bob",
        "Ann,ann@example.org\nBob,",
        "ann@example.org\tAnn\nBob",
        "1. Ann <ann@example.org>\n2. Bob",
        "Ann (ann@example.org)\nBob",
        "Ann, ann@example.org, Bob",
    ],
)
def test_addresses_stay_with_their_players(text):
    assert [(p.name, p.email) for p in parse_roster(text, "r")] == [("Ann", "ann@example.org"), ("Bob", None)]


@pytest.mark.parametrize("odd", ["50 Cent", "[Ann]", "007", "3.14", "@home", "e", "-dash-", "Mod", "Player", "a:b"])
def test_odd_names_are_kept(odd):
    assert names(f"Bob\n{odd}\nCat") == names(roster_text(["Bob", odd, "Cat"])) == ["Bob", odd, "Cat"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "r.txt").write_bytes("\r\n".join(NAMES).encode(encoding))
    assert [player.name for player in read_roster(tmp_path / "r.txt")] == NAMES


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "names no players"),
        ("Ann\nBob\nANN", "line 3.*already a player, on line 1"),
        ("1. Ann\nBob\n2. Cat", "line 2.*no number"),
        ("Ann\n2. Bob\n3. Cat", "line 1.*no number"),
        ("Ann, Bob and Cat", "one player or two"),
        ("Ann,Leeds\nBob,York", "line 1.*more here than a name"),
        ("Harbour Mafia\n\nAnn\nBob\nCat", "line 1.*title or a player"),
        ("Ann\nMaybe:\nBob", "line 2.*playing"),
        ("name,email\nAnn,nowhere", "line 2.*not an e-mail"),
        ("name,email\n,ann@example.org", "line 2.*no name"),
        ("email\nann@example.org", "line 2.*no name"),
        ("name,email\nAnn,a@example.org\nBob,A@example.org", "line 3.*same e-mail"),
        ('name,email\n"Ann,a@example.org\nBob,b@example.org', "quotes"),
        ("\n".join(f"P{n}" for n in range(201)), "limit is 200"),
        ("x" * (MAX_LINE + 1), "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_unclear_is_refused(text, complaint):
    with pytest.raises(ModtoolError, match=complaint):
        names(text)


@given(st.text('Ab1. ,;:"\t\n@[]/-<(|', max_size=40))
def test_any_text_gives_players_or_a_message(text):
    try:
        assert all(names(text))
    except ModtoolError as error:
        assert "roster.txt" in str(error)
