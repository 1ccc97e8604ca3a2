import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.cli.output import PHRASEBOOK
from modtool.errors import ModtoolError
from modtool.game.ledger import entry_text, keys_text
from modtool.game.reader import read_game
from modtool.infer import infer_game, listed_players
from modtool.settings import Rules
from tests.infer.games import DAWN, DAY_ONE, OPENING, SEVEN, WAGON_ON_EVE, living, posts_of, tally, vote

FIVE_LEFT = SEVEN[:5]


def test_a_game_in_its_second_day_is_counted_and_the_assumptions_are_told(count):
    report = count(*DAY_ONE, DAWN, *WAGON_ON_EVE)
    assert (report["day"], living(report), report["settled"]) == (2, FIVE_LEFT, True)
    assert report["outcome"] == {**report["outcome"], "by": "hammer", "targets": ["Eve"], "post": 13}
    for told in ("Moderated by Mod", "Day 2 starts at post 10", "Finnegan (post 10)", "--dead NAME"):
        assert told in report["notes"]


@pytest.mark.parametrize(
    "dawn",
    [
        "It is now Day Two. Finnegan, Town Doctor, died Night 1.",
        "Finn was found dead.<br>D2 has started!",
        "Night 1 is over. You find the body of Finnegan.",
        "<b>Day Two</b><br>Finnegan did not come to breakfast. With 5 alive, it takes 3 to eliminate.",
        "Something has eaten Finnegan.<br>Day 2 ends on Friday.",
        "<blockquote>Day 2 begins.<br>Finnegan was killed.</blockquote>",
        tally("2.0", {}, FIVE_LEFT).removeprefix("Mod: "),
    ],
)
def test_dawns_in_other_words(count, dawn):
    report = count(*DAY_ONE, f"Mod: {dawn}", *WAGON_ON_EVE, night_before=10)
    assert (report["day"], living(report), report["outcome"]["targets"]) == (2, FIVE_LEFT, ["Eve"])


@pytest.mark.parametrize("word", ["eliminated", "executed", "exiled", "voted out"])
def test_other_words_for_the_lynch(count, word):
    assert living(count(*DAY_ONE[:-1], f"Mod: Gus has been {word}.", DAWN, vote("Ann", "Eve"))) == FIVE_LEFT


@pytest.mark.parametrize(
    "remark",
    [
        "Day 2 will begin on Friday.",
        "Day 2 starts in 48 hours.",
        "If Dan is lynched, Night 1 begins at once.",
        "Dan will be modkilled unless he posts.",
        "Dan has not been killed.",
        "<blockquote><cite>Ann wrote:</cite><br>Dan was killed. Day 2 begins.</blockquote>Very funny.",
        "<s>Dan was killed. Day 2 begins.</s>",
    ],
)
def test_plans_rules_and_quotes_change_nothing(count, remark):
    report = count(*DAY_ONE[:5], f"Mod: {remark}", vote("Cat", "Gus"))
    assert (report["day"], living(report), report["tally"][0]["votes"]) == (1, SEVEN, 3)


def test_at_night_the_finished_day_is_counted(count):
    report = count(*DAY_ONE, "Gus: Bah.", "Mod: Day 2 will start on Friday.")
    assert (report["day"], report["alive"], report["outcome"]["post"]) == (1, 7, 8)


def test_an_announcement_is_no_hammer_and_votes_after_it_make_none(count):
    lines = (*DAY_ONE[:6], "Mod: Time is up. Gus is lynched. Night 1 begins.", vote("Dan", "Gus"))
    assert count(*lines)["outcome"] is None


def test_an_opening_post_from_the_end_of_the_game_does_not_kill_early(count):
    later = "Alive:<br>Ann<br>Bob<br>Cat<br>Dan<br>Dead:<br>Gus, lynched Day 1<br>Finnegan, killed Night 1<br>"
    report = count(*DAY_ONE[:3], opening=later + "Eve, lynched Day 2<br>Day 3 begins")
    assert (report["day"], living(report)) == (1, SEVEN)


def test_an_earlier_day_and_an_earlier_post(count):
    assert count(*DAY_ONE, DAWN, *WAGON_ON_EVE, flags=["--day", 1])["outcome"]["targets"] == ["Gus"]
    report = count(*DAY_ONE, DAWN, *WAGON_ON_EVE, flags=["--until", 4])
    assert (report["day"], report["alive"], report["outcome"]) == (1, 7, None)


@pytest.mark.parametrize(
    "news",
    [
        "Zed replaces Bob.",
        "Bob has been replaced by Zed, welcome!",
        "Please welcome Zed, who subs in for Bob.",
        "Bob asked for a replacement, and found one: Zed.",
        tally("1.2", {"Gus": ["Ann", "Zed"]}, ["Cat", "Dan", "Eve", "Finnegan", "Gus"]).removeprefix("Mod: "),
    ],
)
def test_a_substitute_takes_over_the_seat_and_its_vote(count, news):
    report = count(*DAY_ONE[:4], f"Mod: {news}", "Zed: Hello.", vote("Cat", "Bob"))
    assert report["alive"] == 7
    assert [(w["target"], w["voters"]) for w in report["tally"]] == [("Gus", ["Ann", "Zed"]), ("Zed", ["Cat"])]
    assert "Zed replaced Bob" in report["notes"]


def test_a_substitute_who_has_not_posted_can_be_voted(count):
    report = count(*DAY_ONE[:4], "Mod: Zed replaces Dan.", vote("Cat", "Zed"))
    assert report["tally"][1] == {**report["tally"][1], "target": "Zed", "voters": ["Cat"]}


def test_a_dead_player_comes_back_in_another_seat(count):
    report = count(*DAY_ONE, DAWN, vote("Ann", "Eve"), "Mod: Gus replaces Dan.", vote("Gus", "Eve"))
    assert (report["alive"], report["tally"][0]["voters"]) == (5, ["Ann", "Gus"])


def test_a_death_by_day_lowers_the_majority_and_a_reset_clears_the_votes(count):
    report = count(*DAY_ONE[:5], "Mod: Gus has been modkilled. Votes have been reset.", vote("Ann", "Bob"))
    assert (report["day"], report["alive"], [w["target"] for w in report["tally"]]) == (1, 6, ["Bob"])


def test_a_second_moderator_is_known_by_their_counts_but_a_player_who_counts_is_not(count):
    idle = ["Cat", "Dan", "Eve", "Finnegan", "Gus"]
    by_others = [tally("1.1", {"Gus": ["Ann", "Bob"]}, idle, 7, by=author) for author in ("Helper", "Cat")]
    report = count(*DAY_ONE[:3], *by_others, *DAY_ONE[4:7], "Helper: Gus was lynched.", DAWN.replace("Mod", "Helper"))
    assert (report["day"], living(report)) == (2, FIVE_LEFT)
    assert "Mod (opened the thread), Helper (posts counts)." in report["notes"]


def test_counts_edited_into_players_posts_give_the_players(count):
    edited = [tally("1.1", {"Gus": ["Ann"]}, SEVEN[1:], 7, by=author) for author in ("Bob", "Cat", "Dan")]
    assert living(count(vote("Ann", "Gus"), *edited, opening="Welcome.")) == SEVEN


@pytest.mark.parametrize(
    ("rule", "ends"),
    [
        ("No Lynch needs half of the living.", True),
        ("With 6 alive it takes 4 to lynch and 3 to no lynch.", True),
        ("No Lynch needs more than half of the living.", False),
        ("No Lynch needs 50% + 1.", False),
    ],
)
def test_half_for_no_lynch_follows_the_moderators_rule(count, rule, ends):
    votes = [vote(name, "No Lynch") for name in SEVEN[:3]]
    report = count(votes[0], f"Mod: {rule}", *votes[1:], opening=OPENING.removesuffix("<br>7. Gus"))
    assert (report["outcome"] is not None, report["settled"]) == (ends, ends)


@pytest.mark.parametrize(
    ("lines", "doubt"),
    [
        ([*DAY_ONE, "Mod: Day 2 begins. With 5 alive.", *WAGON_ON_EVE[:1]], "It is not clear whether"),
        ([*DAY_ONE, DAWN + " With 9 alive it takes 5 to lynch.", *WAGON_ON_EVE], "has 9 alive"),
        ([*DAY_ONE[:6], vote("Stranger", "Gus")], "Stranger could hammer"),
        ([*DAY_ONE[:7], tally("1.2", {"Gus": ["Ann", "Bob"]}, SEVEN[2:], 7)], "does not show one"),
        ([*DAY_ONE[:3], tally("1.1", {"Gus": ["Ann", "Bob", "Dan"]}, [], 7), DAY_ONE[5]], "disagree about Dan"),
        ([*DAY_ONE[:6], tally("1.2", {"Gus": SEVEN[:4]}, SEVEN[4:], 7)], "but the votes do not"),
    ],
)
def test_conflicting_evidence_leaves_the_count_unsettled(count, lines, doubt):
    report = count(*lines)
    assert not report["settled"]
    assert doubt in report["notes"]


def test_a_spectator_whom_a_count_passes_over_is_no_doubt(count):
    report = count(*DAY_ONE[:3], vote("Stranger", "Gus"), *DAY_ONE[3:6], *(f"{name}: Hm." for name in SEVEN))
    assert (report["alive"], report["tally"][0]["votes"], report["settled"]) == (7, 3, True)


@pytest.mark.parametrize(
    ("flags", "day", "alive", "votes"),
    [
        (["--alive", "finnegan"], 2, [*FIVE_LEFT, "Finnegan"], 2),
        (["--dead", "dan"], 2, ["Ann", "Bob", "Cat", "Eve"], 2),
        (["--replaced", "Dan", "Zed"], 2, ["Ann", "Bob", "Cat", "Eve", "Zed"], 3),
        (["--start", 12], 2, FIVE_LEFT, 1),
        (["--day", 3, "--start", 12], 3, FIVE_LEFT, 1),
    ],
)
def test_a_flag_corrects_one_assumption(count, flags, day, alive, votes):
    report = count(*DAY_ONE, DAWN, *WAGON_ON_EVE[:2], vote("Zed", "Eve"), flags=flags)
    assert (report["day"], living(report), report["tally"][0]["votes"]) == (day, alive, votes)


def test_naming_a_moderator_and_a_day_that_the_thread_does_not_number(count):
    report = count(vote("Ann", "Bob"), "Host: Cat was shot.", vote("Bob", "Ann"), flags=["--mod", "host", "--day", 4])
    assert report["day"] == 4
    assert "Host (--mod)" in report["notes"]


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--day", 5], "--start POST"),
        (["--start", 99], "from 1 to 10"),
        (["--mod", "Mood"], 'Did you mean "Mod"'),
        (["--dead", "Finegan"], 'Did you mean "Finnegan"'),
        (["--alive", "Finegan"], 'Did you mean "Finnegan"'),
        (["--alive", "Mod"], "both moderate and play"),
        (["--alive", "Ann", "--dead", "ann"], "Leave one out"),
    ],
)
def test_a_flag_that_cannot_be_right_is_refused(count, flags, advice):
    assert advice in count(*DAY_ONE, DAWN, flags=flags, status=1)["notes"]


def test_a_thread_that_is_no_game_is_refused_until_the_players_are_named(count):
    chat = ("Ann: Apples.", vote("Bob", "Ann"), "Cat: Pears.")
    assert "--alive NAME" in count(*chat, opening="What is the best fruit?", status=1)["notes"]
    flags = [word for name in ("Ann", "Bob", "Cat") for word in ("--alive", name)]
    assert count(*chat, opening="What is the best fruit?", flags=flags)["alive"] == 3


def test_a_thread_without_its_beginning_is_refused():
    with pytest.raises(ModtoolError) as refusal:
        infer_game(posts_of(*DAY_ONE)[4:], Rules())
    assert "name the moderator with --mod NAME" in PHRASEBOOK.words(refusal.value.message)


def test_a_saved_game_goes_on_working(modtool):
    lines = [*DAY_ONE, "Mod: Zed replaces Bob.", DAWN, vote("Ann", "Eve")]
    modtool.posts(posts_of(*lines))
    modtool("new", "thread.jsonl")
    modtool.posts(posts_of(*lines, vote("Zed", "Eve"), vote("Cat", "Eve")))
    assert modtool.json("votecount")["outcome"]["targets"] == ["Eve"]
    assert modtool.json("votecount", "--day", 1)["outcome"]["targets"] == ["Gus"]


@pytest.mark.parametrize(
    "opening",
    [
        OPENING + "<br>Rules<br>1. Be kind<br>2. Have fun",
        "Players: " + ", ".join(SEVEN) + ".<br>Reserves: Zed",
        "<h2>Player list (7/7)</h2><ol>"
        + "".join(f"<li>@{name}</li>" for name in SEVEN)
        + "</ol>Good luck to you all!",
        "Signed up:<br><b>Ann</b> (confirmed)<br>" + "<br>".join(SEVEN[1:]) + "<br><b>House notes</b>",
        "The orchard folk<br>" + "<br>".join(f"{n}) <s>Old{n}</s>{name} - she/her" for n, name in enumerate(SEVEN, 1)),
        "Roster<br>" + "<br>".join(f"- (they/them) [UTC-5] {name}" for name in SEVEN),
        "Players<br>" + "<br>".join(f"{n}. {name} she/her | GMT" for n, name in enumerate(SEVEN, 1)),
        "Line-up: " + " ".join(f"@{name}" for name in SEVEN),
        "Players<br>" + " ".join(f"<a class='mention'>@{name}</a>" for name in SEVEN),
        "<table><tr><th>#<th>Pronouns<th>Username<th>Status</tr>"
        + "".join(f"<tr><td>{n}<td>any<td>{name}<td>Alive</tr>" for n, name in enumerate(SEVEN, 1))
        + "</table>Have fun",
        "Players<table>" + "".join(f"<tr><td>{name}</td><td>Confirmed</td></tr>" for name in SEVEN) + "</table>",
        "Name | Zone<br>" + "<br>".join(f"{name} | CET" for name in SEVEN),
    ],
)
def test_the_list_in_an_opening_post(opening):
    assert listed_players(posts_of(opening=opening)) == (("Mod",), tuple(SEVEN))


_NAMES = st.sampled_from([*SEVEN, "Zed", "Mod", "NO LYNCH", "ann"])
_WORDS = st.sampled_from(
    [
        *(" replaces ", " was lynched. ", " was killed. ", "Day 2 begins. ", "Day 3 begins. ", "Night 1 begins. "),
        *("<br>", "Not voting: ", " (2): ", ", ", "Vote count 2.1", "With 3 alive ", "Votes are reset. ", "Vote: "),
    ]
)
_POSTS = st.tuples(_NAMES | st.just("Mod"), st.lists(_NAMES | _WORDS | st.text(max_size=4), max_size=8).map("".join))


@given(st.lists(_POSTS.map(": ".join) | st.sampled_from([*DAY_ONE, DAWN, *WAGON_ON_EVE]), max_size=25))
def test_any_thread_gives_a_game_that_can_be_saved_or_a_refusal(lines):
    try:
        game = infer_game(posts_of(*lines), Rules()).game
    except ModtoolError as refusal:
        assert "--" in PHRASEBOOK.words(refusal.message)
        return
    text = keys_text({"format": 1, "moderators": list(game.moderators)})
    saved = read_game(text + "".join(map(entry_text, (*game.players, *game.events))), "game.toml")
    assert saved.state == game.state


def test_a_game_that_has_not_begun_has_no_count_but_can_be_saved(count, modtool):
    assert "does not seem to have begun" in count("Ann: /confirm", "Mod: Day 1 will begin soon.", status=1)["notes"]
    modtool("new", "thread.jsonl")
    game = read_game(modtool.read("game.toml"), "game.toml")
    assert ([player.name for player in game.players], game.events) == (SEVEN, ())


def test_what_is_said_after_the_game_changes_nothing(count):
    ending = "Mod: Eve was lynched. Town wins!<br>Ann, Villager<br>Finnegan, Doctor, killed Night 1"
    afterwards = ["Gus: Good game."] * 9 + ["Mod: Day 1 begins with a quiet town. Bob was killed Night 2, in my dream."]
    report = count(*DAY_ONE, DAWN, *WAGON_ON_EVE, ending, *afterwards)
    assert (report["day"], living(report), report["outcome"]["targets"]) == (2, FIVE_LEFT, ["Eve"])


def test_too_many_authors_are_refused():
    with pytest.raises(ModtoolError, match="Over 500 people"):
        infer_game(posts_of(*(f"Visitor{n}: Hello." for n in range(501))), Rules())
