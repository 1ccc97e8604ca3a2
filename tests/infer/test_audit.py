import pytest

from modtool.game.timeline import find_day, lay_out
from modtool.infer.posted_counts import last_posted_count
from tests.helpers import make_game
from tests.infer.games import DAWN, DAY_ONE, SEVEN, posts_of, tally, vote

# Posts 2 to 5.
VOTES = [vote("Ann", "Gus"), vote("Bob", "Gus"), vote("Gus", "Ann"), vote("Finnegan", "No Lynch")]
WAGONS = {"Gus": ["Ann", "Bob"], "Ann": ["Gus"], "No Lynch": ["Finnegan"]}
IDLE = ["Cat", "Dan", "Eve"]

LAYOUTS = [
    "<b>Gus</b> (2): Ann, Bob (L-2)<br>Ann (1): Gus<br>No Lynch (1): Finnegan<br>Not Voting (3): Cat, Dan, Eve",
    "(2) Gus - Ann, Bob<br>(1) Ann - Gus<br>(1) No Elimination - Finn<br>(3) Not voting - Cat, Dan and Eve",
    "Gus - 2 (Ann, Bob) [E-2]<br>Ann - 1 (Gus)<br>No Exile - 1 (Finegan)<br>No vote - 3 (Cat, Dan, Eve)",
    "VC<br>1. Ann: Gus<br>2. Bob:<br>3. Gus: Ann; Bob<br>Sleep: Finnegan<br>Not voting:<br>Cat<br>Dan<br>Eve",
    "Gus (2)<br>Ann<br>Bob<br>Ann (1)<br>Gus<br>No Lynch (1)<br>Finnegan",
    "<table><tr><th>Target<th>Voters<th>Votes<tr><td>Gus<td>Ann, Bob<td>2/4</tr><tr><td>Ann<td>Gus<td>1/4</tr>"
    "<tr><td>No Exe<td>Finnegan<td>1/4</tr><tr><td>Not voting<td>Cat, Dan, Eve<td>3</tr></table>",
    "Tally<br>Gus (2): Ann (#2), <s>Cat (#1)</s>, Bob (#3)<br>Ann (1): Gus (#4)<br>No Lynch (1): Finnegan (#5)",
    "Current votes<br>Ann votes Gus<br>Bob votes Gus<br>Gus votes Ann<br>Finnegan votes no lynch",
    "Votes:<br>Ann -> Gus<br>Cat -> nobody<br>Gus --> Ann<br>Dan -> nobody<br>Bob → Cat → Gus<br>Eve -> unvote<br>"
    "Finn => No Lynch",
    "Tally<br>Ann, Bob -> Gus<br>Gus -> Ann (#4)<br>Finnegan -> No Lynch",
    "Tally<br>Gus -> Ann, Bob<br>Ann -> Gus<br>No Lynch -> Finnegan",
    "Tally<br>Gus &lt;- Ann, Bob<br>Ann &lt;- Gus<br>No Lynch &lt;- Finnegan",
    "<pre>Gus (2): Ann, Bob\nAnn (1): Gus\nNo Lynch (1): Teapot\nNot voting (3): Cat (away), Dan, Eve</pre>"
    "V/LA:<br>Cat - until Monday",
]


@pytest.fixture
def audit(modtool):
    def run(*lines, players=SEVEN, **thread):
        modtool.game(players)
        modtool.posts(posts_of(*lines, **thread))
        [count] = modtool.json("audit")["counts"]
        return [(d["kind"], d["player"], d["posted"], d["counted"]) for d in count["differences"]]

    return run


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_read_and_a_missed_vote_in_it_is_found(audit, layout):
    assert audit(*VOTES, f"Mod: {layout}") == []
    assert audit(*VOTES, vote("Bob", "Ann"), f"Mod: {layout}") == [("vote", "Bob", "Gus", "Ann")]


@pytest.mark.parametrize(
    ("posted", "difference"),
    [
        (tally("1.1", WAGONS, IDLE[1:]), ("left-out", "Cat", None, None)),
        (tally("1.1", WAGONS | {"Bob": ["Cat"]}, IDLE[1:]), ("vote", "Cat", "Bob", None)),
        (tally("1.1", WAGONS | {"Gus": ["Ann"]}, IDLE), ("left-out", "Bob", None, "Gus")),
        (tally("1.1", WAGONS, ["Ann", *IDLE]), ("listed-twice", "Ann", None, None)),
        (tally("1.1", WAGONS, [*IDLE, "Stranger"]), ("unknown-name", "Stranger", None, None)),
        (tally("1.1", WAGONS, IDLE).replace("(2)", "(3)"), ("total", "Gus", 3, 2)),
        (tally("1.1", WAGONS, IDLE, alive=9), ("majority", None, 5, 4)),
    ],
)
def test_each_kind_of_mistake(audit, modtool, posted, difference):
    assert audit(*VOTES, posted) == [difference]
    assert str(difference[1] or difference[2]) in modtool("audit").stdout.splitlines()[1]


def test_a_vote_cast_while_the_count_was_being_posted_is_no_difference(audit):
    lines = (*VOTES, vote("Cat", "Gus"), "Dan: Hm.")
    assert audit(*lines, tally("1.1", WAGONS, IDLE), minutes=2) == []
    assert audit(*lines, tally("1.1", WAGONS, IDLE) + "<br>As of post 5.") == []
    assert audit(*lines, tally("1.1", WAGONS, IDLE)) == [("vote", "Cat", None, "Gus")]


def test_a_vote_that_is_older_than_one_in_the_count_was_missed(audit):
    posted = tally("1.1", WAGONS | {"Bob": ["Dan"]}, ["Cat", "Eve"])
    assert audit(*VOTES, vote("Cat", "Gus"), vote("Dan", "Bob"), posted, minutes=1) == [("vote", "Cat", None, "Gus")]


def test_a_double_vote_may_be_shown_in_the_total(audit):
    players = [{"name": "Ann", "vote_weight": 2}, *SEVEN[1:]]
    assert audit(*VOTES, tally("1.1", WAGONS, IDLE).replace("(2)", "(3)"), players=players) == []


@pytest.mark.parametrize("format", ["text", "bbcode", "markdown"])
def test_modtools_own_count_is_found_and_agrees(audit, modtool, format):
    modtool.game(SEVEN)
    modtool.posts(posts_of(*VOTES))
    own = modtool("votecount", "--format", format).stdout.replace("\n", "<br>").replace("**", "")
    lines = (*VOTES, f"Mod: {own}", "Mod: Prodding Cat, Dan and Eve.")
    assert audit(*lines) == []
    game, posts = make_game(SEVEN), posts_of(*lines)
    assert last_posted_count(lay_out(game, find_day(game), posts)).number == 5
    assert last_posted_count(lay_out(game, find_day(game), posts, until=5)) is None


def test_every_day_is_checked_with_no_game_file_and_differences_have_links(modtool):
    wrong = tally("2.1", {"Bob": ["Ann"], "Ann": ["Cat"]}, ["Bob", "Dan", "Eve", "Gus"], 5)
    modtool.posts(posts_of(*DAY_ONE, DAWN, vote("Ann", "Eve"), "Cat: <s><b>Vote: Ann</b></s>", wrong))
    rows = modtool.read("thread.jsonl").replace('"id": "111"', '"id": "111", "url": "https://forum.example/p/111"')
    modtool.write("thread.jsonl", rows.replace('"id": "113"', '"id": "113", "url": "https://forum.example/p/113"'))
    text = modtool("audit", "thread.jsonl").stdout
    assert "Day 2, the count in post 13 <https://forum.example/p/113>:" in text
    assert "- Ann is shown voting Bob, but was voting Eve since post 11 <https://forum.example/p/111>." in text
    assert "in post 12 was not counted: it is struck out.\n" in text
    assert "- Gus is listed, but was dead." in text
    assert text.endswith("2 posted counts checked: 1 with differences.\n")
    assert modtool("audit", "thread.jsonl", "--day", 1).stdout == "1 posted count checked: no differences.\n"


@pytest.mark.parametrize(
    ("line", "to_players", "to_the_moderator"),
    [
        ("Vote: Ann", "it is not marked as the rules ask", "it is not bold"),
        ("<b>Vote: Gus</b>", "it names a dead player", "Gus is dead"),
        ("<b>Vote: Teapot</b>", "it is not clear whom it means", '"Teapot" fits no player'),
    ],
)
def test_the_template_words_why_a_line_was_not_counted(modtool, line, to_players, to_the_moderator):
    wrong = tally("2.1", {"Ann": ["Cat"], "Eve": ["Ann"]}, ["Bob", "Dan", "Eve", "Finnegan"], 6)
    posts = posts_of(*DAY_ONE, DAWN, vote("Ann", "Eve"), f"Cat: {line}", wrong)
    modtool.posts(posts)
    result = modtool("audit", "thread.jsonl")
    assert f"in post 12 was not counted: {to_players}.\n" in result.stdout
    assert f"Post 12 was not counted: {to_the_moderator}" in result.stderr


def test_a_final_count_in_the_post_that_starts_the_next_day_belongs_to_the_day_before(modtool):
    final = tally("1.2", {"Gus": ["Ann", "Bob", "Cat", "Finnegan"], "Ann": ["Gus"]}, ["Dan", "Eve"], 7)
    days = [{"type": "day", "number": number, "post": post} for number, post in ((1, 2), (2, 9))]
    modtool.game(SEVEN, [days[0], {"type": "death", "player": "Gus", "post": 9}, days[1]])
    modtool.posts(posts_of(*DAY_ONE[:-1], final, vote("Ann", "Bob")))
    counts = modtool.json("audit")["counts"]
    assert [(count["day"], count["post"], count["differences"]) for count in counts] == [(1, 5, []), (1, 9, [])]


def test_a_thread_without_counts_says_so(modtool):
    modtool.game(SEVEN)
    modtool.posts(posts_of(*VOTES))
    assert "No vote count was found" in modtool("audit").stdout


@pytest.mark.parametrize(
    ("footer", "since"),
    [("As of post 3.", 3), ("Up to #4", 4), ("Current to 3.", 3), ("As of 3 pm", 6), ("As of post 60", 6), ("", 6)],
)
def test_changes_are_shown_from_the_post_that_the_last_count_is_current_to(modtool, footer, since):
    modtool.game(SEVEN)
    modtool.posts(posts_of(*VOTES, tally("1.1", {"Gus": ["Ann", "Bob"]}, SEVEN[2:]) + f"<br>{footer}"))
    changes = modtool("votecount", "--changes", "--format", "text").stdout.partition(f"Changes since post {since}")[2]
    assert changes
    assert ("Finnegan" in changes) == (since < 5)
