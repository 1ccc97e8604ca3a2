import pytest

from modtool.game.ledger import Ledger
from modtool.game.roster import read_roster
from modtool.signups import read_signups
from tests.helpers import make_thread


@pytest.mark.parametrize(
    ("html", "where", "queried"),
    [
        ("/in", "players", False),
        ("<b>/IN</b>! Who else is playing?", "players", False),
        ("Sure, why not, /in", "players", False),
        ("I haven't played in years so /in for sure", "players", False),
        ("In!", "players", True),
        ("\\in", "players", True),
        ("Sounds fun, I’m in :)", "players", True),
        ("Count me in, please", "players", True),
        ("I'd love to play. When does it start?", "players", True),
        ("I'm in, if it starts in May", None, True),
        ("Put me down, but as a sub", None, True),
        ("I'm in another game", None, False),
        ("Sorry, I have to drop out", None, True),
        ("/pre-in", "players", False),
        ("/in if you need me", "players", True),
        ("/in for Bob", "players", True),
        ("/in as a reserve", "reserves", False),
        ("/in (sub)", "reserves", False),
        ("/in to spectate", "spectators", False),
        ("/tag", "spectators", False),
        ("/in<br>/out, I can't make it", None, False),
        ("I might /in later", None, True),
        ("Do I just type /in?", None, True),
        ("<blockquote>/in</blockquote>Welcome", None, False),
        ("<s>/in</s>", None, False),
        ("see https://site.example/in and/in /inn-keeper /input", None, False),
    ],
)
def test_what_a_post_means(html, where, queried):
    found = read_signups(make_thread(f"Ann: {html}").posts, ["Mod"])
    assert [name for name in ("players", "reserves", "spectators") if getattr(found, name)] == (
        [where] if where else []
    )
    assert bool(found.queries) == queried


def test_order_reserves_and_moving_up(modtool):
    modtool.thread(
        *("Mod: Post this:<br>/in", "Ann: /in", "Bob: /in", "Cat: /sub", "Dan: /in", "Eve: /in", "Fay: /tag"),
        *("Ann: /out", "Ann: /in", "BOB: /in", "Dan: /tag"),
    )
    found = modtool.json("signups", "thread.jsonl", "--places", 2)
    assert (found["players"], found["reserves"], found["spectators"]) == (
        ["Bob", "Dan"],
        ["Cat", "Eve", "Ann"],
        ["Fay"],
    )
    result = modtool("signups", "thread.jsonl", "--places", 2, "--roster", "players.txt")
    assert result.stdout.startswith("[b]Players (2/2):[/b]\n1. Bob\n2. Dan\n\n[b]Reserves:[/b]\n1. Cat")
    assert "Check post 12, by Dan" in result.stderr
    for file in ("players.txt", modtool.write("pasted.txt", result.stdout)):
        assert [player.name for player in read_roster(modtool.folder / file)] == ["Bob", "Dan"]


def test_a_roster_is_not_written_over_another_file(modtool):
    modtool.thread("Ann: /in")
    before = modtool.game(players=(), events=()).read_bytes()
    assert "Choose another file" in modtool("signups", "--roster", "game.toml", status=1).stderr
    assert (modtool.folder / "game.toml").read_bytes() == before


def test_from_sign_ups_to_confirmations(modtool):
    signed = ("Ann: /in", "Bob: /in", "Cat: /in", "Dan: /in")
    modtool.thread(*signed)
    modtool.game(players=(), events=(), setup="goon, 2 vt")
    assert "confirmed" not in modtool("signups", "--commit").stdout
    modtool("signups", "--commit")
    assert [player.name for player in Ledger.open(modtool.folder / "game.toml").game.players] == ["Ann", "Bob", "Cat"]
    modtool("deal")
    modtool.thread("bob: /confirm", "Cat: <blockquote>/confirm</blockquote>hello", "Dan: /in")
    assert modtool("signups").stdout.endswith("[b]Not confirmed:[/b] Ann, Cat\n")
    assert "roster is closed" in modtool("signups", "--commit", status=1).stderr


def test_whoever_posted_without_signing_up_is_pointed_out(modtool):
    modtool.thread("Ann: /in", "Bob: Save a seat for yours truly")
    assert "did not sign up: Bob." in modtool("signups", "thread.jsonl").stderr


def test_confirmations_by_pm_and_in_plain_words(modtool):
    modtool.thread("Ann: Confirmed!")
    modtool.game([{"name": name, "role": "vt"} for name in ("Ann", "Bob", "Cat", "Dan")], events=())
    pm = "Re: Please confirm\nSent: Mon Jan 05, 2026 7:30 pm\nFrom: {}\nRecipient: Mod\n\n{}\n\n".format
    modtool.write("pms.txt", pm("Bob", "Got it, thanks!") + pm("Cat", "> /confirm\nWhat is a townie?"))
    assert modtool.json("signups", "--pms", "pms.txt")["unconfirmed"] == ["Cat", "Dan"]
    assert "Check the message from Cat" in modtool("signups", "--pms", "pms.txt").stderr
