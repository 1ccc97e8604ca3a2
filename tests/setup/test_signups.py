import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.game.ledger import Ledger
from modtool.game.roster import read_roster
from modtool.signups import read_signups
from tests.helpers import IS_THOROUGH, make_thread


@pytest.mark.parametrize(
    ("html", "where", "queried"),
    [
        ("/in", "players", False),
        ("/in yay", "players", False),
        ("<b>/IN</b>! Who else is playing?", "players", False),
        ("Sure, why not, /in", "players", False),
        ("I haven't played in years so /in for sure", "players", False),
        ("In!", "players", False),
        ("\\in", "players", False),
        ("/sign", "players", False),
        ("@Mod /in, thanks for hosting", "players", False),
        ("Sounds fun, I’m in :)", "players", False),
        ("Count me in, please", "players", False),
        ("I'd love to play. When does it start?", "players", False),
        ("/in, my exams are over", "players", True),
        ("I'm in, if it starts in May", None, True),
        ("Put me down, but as a sub", "reserves", False),
        ("I'm in another game", None, True),
        ("/pre-in", "players", False),
        ("/in if you need me", None, True),
        ("/in for Bob", None, True),
        ("/in to mod", None, True),
        ("/in (co-host)", None, True),
        ("/in<br>for the Large game", None, True),
        ("/in /out", None, True),
        ("Bob told me to post /in", None, True),
        ("Save a seat for yours truly", None, True),
        ("<b>Deal the cards</b>", None, True),
        ("<code>/in</code>", None, True),
        ("<blockquote>/in</blockquote>^", None, True),
        ("/in as a reserve", "reserves", False),
        ("/in (sub)", "reserves", False),
        ("/in to spectate", "spectators", False),
        ("/tag", "spectators", False),
        ("/in<br>/out, I can't make it", None, False),
        ("I might /in later", None, True),
        ("Do I just type /in?", None, True),
        ("<blockquote>/in</blockquote>Welcome", None, False),
        ("<s>/in</s>", None, False),
        ("see https://site.example/in and/or ask Quill", None, False),
        ("/inn-keeper", None, True),
    ],
)
def test_what_a_post_means(html, where, queried):
    found = read_signups(make_thread(f"Ann: {html}").posts, ["Mod"])
    assert [name for name in ("players", "reserves", "spectators") if getattr(found, name)] == (
        [where] if where else []
    )
    assert bool(found.queries) == queried


@pytest.mark.parametrize(
    ("html", "stays", "queried"),
    [
        *((words, False, False) for words in ("Please remove me", "Sorry, can't play after all", "/leave", "out")),
        ("/out, work is mad", False, True),
        *((words, True, True) for words in ("/out for the weekend", "/out?", "Give Bob my place", "I'm done", "/tag")),
        *((words, True, True) for words in ("<s>/in</s>", "I can't confirm yet", "confirm?", "Something came up")),
        *((words, True, False) for words in ("Can't wait!", "Welcome Bob :D", "When do we start?", "Got it", "/in")),
    ],
)
def test_a_later_post_of_someone_on_the_list(html, stays, queried):
    found = read_signups(make_thread("Ann: /in", "Bob: /in", f"Ann: {html}").posts, ["Mod"])
    assert ("Ann" in found.players, bool(found.queries), found.confirmed) == (stays, queried, frozenset())


def test_a_doubt_ends_when_its_author_is_clear():
    found = read_signups(make_thread("Ann: I might /in", "Bob: /in", "Bob: Hm, exams", "Ann: /in").posts, ["Mod"])
    assert [(query.said.author, str(query.said.where)) for query in found.queries] == [("Bob", "post 4")]


PHRASES = {
    "in": ["/in", "/sign", "/join", "I'm in", "count me in", "sign me up"],
    "reserve": ["/sub", "/reserve", "/in as a replacement"],
    "out": ["/out", "/leave", "out", "please remove me", "I have to drop out", "can't play after all"],
    "confirm": ["/confirm", "confirmed", "I confirm my role"],
}
TAGS = ["{}", "<b>{}</b>", "<i>{}</i>", "<code>{}</code>", "[b]{}[/b]", "[vote]{}[/vote]", "**{}**", "{}!", "({})"]
TAGS += ['<span style="color: red">{}</span>', '<span style="color: transparent">{}</span>', "<details>{}</details>"]
MORE = ["to mod", "as co-host", "for the Large game", "Bob", "and Bob", "not", "if I can", "maybe", "zorp", "tomorrow"]


@st.composite
def dressed(draw):
    kind = draw(st.sampled_from(sorted(PHRASES)))
    words = draw(st.sampled_from(PHRASES[kind]))
    sign = draw(st.sampled_from(["/", "#", "##", "## ", "!", "\\", "/ ", "@VoteBot ", *([] if "/" in words else [""])]))
    words = draw(st.sampled_from([str.lower, str.upper, str.title]))(words.removeprefix("/"))
    spaced = words.replace(" ", draw(st.sampled_from([" ", "  ", "&nbsp;"])))
    return kind, draw(st.sampled_from(TAGS)).format(sign + spaced)


def outcome(kind, html):
    """Where Ann ends up, and whether her last post is pointed out."""
    earlier = ["Ann: /in"] if kind in ("out", "confirm") else []
    found = read_signups(make_thread("Bob: /in", *earlier, f"Ann: {html}").posts, ["Mod"])
    assert "Bob" in found.players and "bob" not in found.confirmed
    where = "in" if "Ann" in found.players else "reserve" if "Ann" in found.reserves else "out"
    return "confirm" if found.confirmed else where, [query.said.author for query in found.queries] == ["Ann"]


@settings(max_examples=3000 if IS_THOROUGH else 200)
@given(dressed())
def test_however_it_is_dressed_it_reads_the_same(command):
    kind, html = command
    read, is_doubted = outcome(kind, html)
    assert is_doubted if "<code>" in html else (read, is_doubted) == (kind, False)


@settings(max_examples=3000 if IS_THOROUGH else 200)
@given(dressed(), st.sampled_from(MORE), st.sampled_from([" ", ", ", ". ", "<br>", " - "]), st.booleans())
def test_more_words_or_a_second_name_are_never_passed_over(command, more, gap, comes_first):
    kind, html = command
    assert outcome(kind, gap.join([more, html] if comes_first else [html, more]))[1]


@given(st.sampled_from([(kind, words) for kind in PHRASES for words in PHRASES[kind]]), st.integers(1, 30))
def test_a_stray_space_is_never_silence(command, place):
    kind, words = command
    read, is_doubted = outcome(kind, f"{words[:place]} {words[place:]}")
    assert is_doubted or read == kind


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
    modtool.thread("Ann: /in", "Bob: Who wrote the flavour?")
    assert "did not sign up: Bob." in modtool("signups", "thread.jsonl").stderr


def test_confirmations_by_pm_and_in_plain_words(modtool):
    modtool.thread("Ann: Confirmed!")
    modtool.game([{"name": name, "role": "vt"} for name in ("Ann", "Bob", "Cat", "Dan")], events=())
    pm = "Re: Please confirm\nSent: Mon Jan 05, 2026 7:30 pm\nFrom: {}\nRecipient: Mod\n\n{}\n\n".format
    modtool.write("pms.txt", pm("Bob", "Got it, thanks!") + pm("Cat", "> /confirm\nWhat is a townie?"))
    assert modtool.json("signups", "--pms", "pms.txt")["unconfirmed"] == ["Cat", "Dan"]
    assert "Check the message from Cat" in modtool("signups", "--pms", "pms.txt").stderr


def test_the_roster_settles_an_unclear_sign_up(modtool):
    modtool.thread("Ann: /in", "Uma: /in if you need me", "Vic: /in to mod")
    modtool.game(players=["Uma"], events=())
    assert 'post 4, by Vic: "/in to mod" is taken as talk' in modtool("signups", "--commit").stderr
    assert [seat.name for seat in modtool.state.seats] == ["Uma", "Ann"]
