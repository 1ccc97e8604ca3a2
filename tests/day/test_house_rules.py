"""Locked votes, rules that change, two votes, lynchproof players, motions and weekends, through the command line."""

import shlex
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from tests.helpers import DAY_ONE, FIVE, START, make_thread

LONG_AGO = {**DAY_ONE, "deadline": START + timedelta(hours=8)}
PAST_THE_DEADLINE = ["Mod: I will be back."] * 8  # so that a saved thread is shown to be whole


def said(*lines):
    """ "Ann>Bob" is a bold vote, and "Ann:words" are bold words."""
    pairs = (line.replace(">", ":Vote: ").split(":", 1) for line in lines)
    return [f"{author}: <b>{words}</b>" for author, words in pairs]


@pytest.fixture
def count(modtool):
    def run(lines, players=FIVE, events=(DAY_ONE,), **rules):
        modtool.game(players, events, rules)
        modtool.thread(*lines)
        return modtool.json("votecount")

    return run


def tally(report):
    return {wagon["target"]: wagon["voters"] for wagon in report["tally"]}


def text(modtool, *command):
    return modtool(*command, "--format", "text").stdout


def with_modifier(name, modifier):
    return [{"name": one, "modifiers": [modifier]} if one == name else one for one in FIVE]


def dead(modtool):
    return [seat.name for seat in modtool.state.seats if not seat.alive]


def test_a_locked_vote_neither_moves_nor_goes(modtool, count):
    report = count(said("Ann>Bob", "Ann>Cat", "Dan>Cat", "Eve>Cat", "Dan:Unvote"), locked_votes=True)
    assert tally(report) == {"Cat": ["Dan", "Eve"], "Bob": ["Ann"]}
    assert report["locked"]
    assert "votes are locked, and Ann has voted" in modtool("votecount").stderr
    assert "Votes are locked" in text(modtool, "votecount")
    assert "Take a vote back" not in text(modtool, "opening")


def test_votes_lock_from_a_post_until_they_are_freed(modtool, count):
    count(said("Ann>Bob", "Ann>Cat", "Ann>Dan", "Ann>Eve"))
    modtool("record", "lock", "--post", 4)
    assert tally(modtool.json("votecount")) == {"Cat": ["Ann"]}
    modtool("record", "lock", "--off", "--post", 5)
    assert tally(modtool.json("votecount")) == {"Eve": ["Ann"]}


def test_a_death_frees_a_locked_vote(count):
    events = [DAY_ONE, {"type": "death", "player": "Bob", "post": 3}]
    assert tally(count(said("Ann>Bob", "Ann>Cat"), events=events, locked_votes=True)) == {"Cat": ["Ann"]}


@pytest.mark.parametrize("words", ["Votes are now locked.", "You may not unvote today.", "LYLO! Locked votes."])
@pytest.mark.parametrize(("answer", "dies"), [([], None), (["--off"], ["Cat"])])
def test_a_lock_that_was_only_announced_holds_the_day(modtool, count, words, answer, dies):
    assert not count([f"Mod: {words}", *said("Ann>Bob", "Ann>Cat", "Dan>Cat", "Eve>Cat")])["settled"]
    assert "modtool record lock --post 2" in modtool("end-day", status=1).stderr
    modtool("record", "lock", "--post", 2, *answer)
    report = modtool.json("votecount")
    assert report["settled"]
    assert (report["outcome"] and report["outcome"]["targets"]) == dies


@pytest.mark.parametrize("words", ["Once someone is hammered, votes are locked.", "Votes are locked in LYLO."])
def test_a_rule_for_another_time_locks_nothing(count, words):
    assert count([f"Mod: {words}", *said("Ann>Bob", "Ann>Cat", "Dan>Cat", "Eve>Cat")])["settled"]


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ({"on_day": 2}, True),
        ({"on_day": 1}, False),
        ({"from_day": 1}, True),
        ({"from_day": 3}, False),
        ({"from_alive": 5}, True),
        ({"from_alive": 4}, False),
        ({"from_day": 3, "from_alive": 5}, False),
    ],
)
def test_a_change_holds_when_it_says(modtool, count, when, holds):
    change = {**when, "at_deadline": "plurality"}
    report = count([*said("Ann>Bob"), *PAST_THE_DEADLINE], events=[{**LONG_AGO, "number": 2}], changes=[change])
    assert report["changed_rules"] == ({"at_deadline": "plurality"} if holds else {})
    assert ("At the deadline, the leader is lynched." in text(modtool, "votecount")) == holds
    assert "At the deadline, the leader is lynched." in text(modtool, "opening")
    modtool("end-day", "--commit")
    assert dead(modtool) == ["Bob"] * holds


def test_a_change_by_number_alive_begins_at_the_death(count):
    events = [DAY_ONE, {"type": "death", "player": "Eve", "post": 4}]
    report = count(
        said("Ann>Bob", "Ann>Cat", "Ann>Dan"), events=events, changes=[{"from_alive": 4, "locked_votes": True}]
    )
    assert tally(report) == {"Cat": ["Ann"]}


def test_later_days_can_be_shorter(modtool):
    modtool.game(rules={"day_length": "4 days", "changes": [{"from_day": 2, "day_length": "2 days"}]})
    modtool.thread("Mod: Day 2 begins.")
    modtool("record", "day", "--post", 2)
    assert modtool.state.deadline == START + timedelta(days=2, hours=2)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("hammer = false", "does not say when"),
        ("from_day = 2", "has no setting"),
        ('from_day = 2\nlynchproof = ["Evi"]', '"Evi" is not a player'),
        ('from_day = 2\ntie = "coin"', "tie must be"),
    ],
)
def test_a_wrong_change_is_named_with_its_line(modtool, table, message):
    before = modtool.game().read_text(encoding="utf-8") + "[[rules.changes]]\non_day = 1\nhammer = false\n"
    modtool.write("game.toml", f"{before}[[rules.changes]]\n{table}\n")
    errors = modtool("check", status=1).output
    assert message in errors
    assert any(f"{before.count(chr(10)) + more}" in errors for more in (1, 3))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Ann>Bob", "Ann>Cat"], {"Bob": ["Ann"], "Cat": ["Ann"]}),
        (["Ann>Bob", "Ann>Bob"], {"Bob": ["Ann", "Ann"]}),
        (["Ann>Bob", "Ann>Cat", "Ann>Dan"], {"Cat": ["Ann"], "Dan": ["Ann"]}),
        (["Ann>Bob", "Ann>Cat", "Ann>Bob", "Ann>Dan"], {"Bob": ["Ann"], "Dan": ["Ann"]}),
        (["Ann>Bob", "Ann>Cat", "Ann:Unvote: Cat", "Ann>Dan"], {"Bob": ["Ann"], "Dan": ["Ann"]}),
        (["Ann>Bob", "Ann>Cat", "Ann:Unvote"], {}),
        (["Eve>Bob", "Eve>Cat"], {"Cat": ["Eve"]}),
    ],
)
def test_the_latest_two_votes_stand(count, lines, expected):
    assert tally(count(said(*lines), two_votes=["ann"])) == expected


def test_two_votes_hammer_and_are_told(modtool, count):
    assert count(said("Ann>Bob", "Cat>Bob", "Ann>Bob"), two_votes=["Ann"])["outcome"]["post"] == 4
    for command in ("votecount", "opening"):
        assert "Ann has two separate votes." in text(modtool, command)
    modtool("end-day", "--commit")
    assert dead(modtool) == ["Bob"]


def test_a_line_that_may_be_both_votes_waits_for_a_ruling(modtool, count):
    assert not count(said("Cat>Bob", "Ann>Bob or Dan"), two_votes=["Ann"])["settled"]
    modtool("record", "ruling", 3, "--vote", "Bob", "--also", "Bob")
    assert modtool.json("votecount")["outcome"]["targets"] == ["Bob"]


def test_a_secret_second_vote_shows_nowhere_until_it_hammers(modtool, count):
    count(said("Ann>Cat", "Dan>Bob"), with_modifier("Ann", "second-vote"))
    public = [("votecount",), ("opening",), ("history",)]
    before = [text(modtool, *command) for command in public]
    assert "no secret second vote" in modtool("record", "second-vote", "Cat", "Bob", status=1).stderr
    modtool("record", "second-vote", "Ann", "Bob")
    assert [text(modtool, *command) for command in public] == before
    assert modtool.json("votecount")["secret_votes"] == [{"voter": "Ann", "target": "Bob"}]
    modtool.thread(*said("Ann>Cat", "Dan>Bob", "Eve>Bob"))
    assert modtool.json("votecount")["outcome"]["targets"] == ["Bob"]


@pytest.mark.parametrize(("rule", "dies"), [("wins", ["Bob"]), ("wins-ties", [])])
def test_no_lynch_wins_a_tie(modtool, count, rule, dies):
    count(
        [*said("Ann>Bob", "Cat>No Lynch"), *PAST_THE_DEADLINE],
        events=[LONG_AGO],
        at_deadline="plurality",
        tie="first",
        no_lynch_at_deadline=rule,
    )
    assert ("No Lynch wins a tie" in text(modtool, "end-day", "--commit")) == (not dies)
    assert dead(modtool) == dies


HAMMER_ON_EVE = said("Ann>Eve", "Bob>Eve", "Cat>Eve")


def test_an_openly_lynchproof_player_survives(modtool, count):
    assert count(HAMMER_ON_EVE, lynchproof=["Eve"])["outcome"]["spared"] == ["Eve"]
    assert "Eve cannot be lynched" in text(modtool, "opening")
    assert "Nobody dies." in text(modtool, "votecount")
    assert "Night 1 begins" in text(modtool, "end-day", "--commit")
    assert dead(modtool) == []


def test_a_secretly_lynchproof_player_is_told_of_only_as_the_day_ends(modtool, count):
    count(HAMMER_ON_EVE)
    plain = [text(modtool, command) for command in ("votecount", "opening")]
    count(HAMMER_ON_EVE, with_modifier("Eve", "lynchproof"))
    assert [text(modtool, command) for command in ("votecount", "opening")] == plain
    assert "Eve is lynchproof" in modtool("votecount").stderr
    ending = text(modtool, "end-day", "--commit")
    assert "The vote fell on Eve, who cannot be lynched." in ending
    assert "Eve is lynched" not in ending + text(modtool, "votecount", "--day", 1)
    assert dead(modtool) == []


def test_one_shot_lynchproof_saves_once(modtool, count):
    count(HAMMER_ON_EVE, with_modifier("Eve", "1-shot-lynchproof"), nights=False)
    modtool("end-day", "--commit")
    modtool.thread(*HAMMER_ON_EVE, *HAMMER_ON_EVE)
    modtool("end-day", "--commit")
    assert dead(modtool) == ["Eve"]
    assert modtool.json("votecount", "--day", 1)["outcome"]["spared"] == ["Eve"]


@pytest.mark.parametrize(
    "words", ["Vote: End Day", "##VOTE END", "End the day", "Vote to end the day", "Vote: Nightfall"]
)
def test_players_end_the_day_and_keep_their_votes(modtool, count, words):
    lines = said("Ann>Bob", f"Ann:{words}", "Cat>end day", "Dan>end day", "Eve>Cat", "Dan>Cat")
    report = count(lines, [*FIVE[:1], "Bob", "Cat", "Dan", "Brenda"], end_day_votes="majority", at_deadline="plurality")
    assert report["outcome"] == {"by": "deadline", "targets": ["Bob"], "post": 5, "early": True}
    assert report["settled"]
    assert "The players voted to end the day." in text(modtool, "end-day", "--commit")
    assert dead(modtool) == ["Bob"]


@pytest.mark.parametrize("words", ["Unvote: End Day", "Retract end day"])
def test_a_motion_is_taken_back_apart_from_the_vote(modtool, count, words):
    lines = said("Ann>Bob", "Ann>End Day", f"Ann:{words}", "Cat>End Day", "Cat:Unvote")
    report = count(lines, end_day_votes="majority")
    assert tally(report) == {"Bob": ["Ann"]}
    assert report["motions"] == [{"motion": "END DAY", "voters": ["Cat"], "needs": 3}]
    assert "End Day (1 of 3): Cat" in text(modtool, "votecount")


@pytest.mark.parametrize("bare_name_votes", [False, True])
def test_the_last_word_of_a_post_on_a_motion_stands(count, bare_name_votes):
    casts, takes_back = ("End day", "Vote: End Day"), ("Retract end day", "Unvote: End Day", "##Unvote End Day")
    for words in (
        *product(casts + takes_back, repeat=2),
        *product(casts, takes_back, casts),
        *product(takes_back, casts, takes_back),
    ):
        post = "Ann: " + "<br>".join(f"<b>{one}</b>" for one in words)
        report = count([post], end_day_votes="majority", bare_name_votes=bare_name_votes)
        assert report["motions"][0]["voters"] == (["Ann"] if words[-1] in casts else []), words


@pytest.mark.parametrize("words", ["UV: End Day", "I no longer want to end day"])
def test_unclear_words_after_a_motion_are_a_doubt(count, words):
    assert len(count([f"Ann: <b>End day</b><br><b>{words}</b>"], end_day_votes="majority")["doubts"]) == 1


@pytest.mark.parametrize(("below", "voters"), [("End of story, I must think.", []), ("<b>End day</b>", ["Ann"])])
def test_a_plain_unvote_is_one_whatever_the_next_line_says(count, below, voters):
    report = count([*said("Ann>Bob"), f"Ann: <b>Unvote</b><br>{below}"], end_day_votes="majority")
    assert (tally(report), report["motions"][0]["voters"], report["doubts"]) == ({}, voters, [])


def test_an_unvote_that_may_not_be_about_a_motion_unsettles_a_hammer(modtool, count):
    lines = [*said("Ann>Bob"), "Ann: <b>Unvote</b> end of story", *said("Cat>Bob", "Dan>Bob")]
    assert not count(lines, end_day_votes="majority")["settled"]
    assert "record ruling 3 --unvote" in modtool("votecount").stderr


@pytest.mark.parametrize("line", ["Dan: end day", "Dan: <b>Vote: End Day if Bob claims</b>", "Dan: <b>End day?</b>"])
def test_a_doubtful_motion_unsettles_the_day(modtool, count, line):
    assert not count([*said("Ann>End Day", "Cat>End Day"), line], end_day_votes="majority")["settled"]
    modtool("record", "ruling", 4, "--vote", "end day")
    report = modtool.json("votecount")
    assert report["settled"]
    assert report["outcome"]["early"]


def test_a_quoted_motion_is_none(count):
    report = count(
        ["Ann: <blockquote><b>Vote: Extend</b><br><b>Extend</b></blockquote>"], events=[LONG_AGO], extend_votes="third"
    )
    assert report["motions"][0]["voters"] == []


EXTENDING = {"extend_votes": "third", "extension": "3 hours", "at_deadline": "plurality"}
ENDS_AT_POST_3 = {**DAY_ONE, "deadline": START + timedelta(hours=3)}


@pytest.mark.parametrize(("most", "dies"), [(1, "Bob"), (2, "Cat")])
def test_an_extension_lets_later_votes_count(modtool, count, most, dies):
    lines = said("Ann:Extend", "Bob>Extend", "Ann>Bob", "Ann:Extend", "Bob:Extend", "Ann>Cat")
    report = count([*lines, *PAST_THE_DEADLINE], events=[ENDS_AT_POST_3], max_extensions=most, **EXTENDING)
    assert report["deadline"] == (START + timedelta(hours=3 + 3 * most)).isoformat()
    assert report["extended_at"] == [3, 6][:most]
    assert "The players voted to extend the day in post 3." in text(modtool, "end-day", "--commit")
    assert dead(modtool) == [dies]
    assert modtool.json("votecount", "--day", 1)["outcome"]["targets"] == [dies]


def test_a_late_vote_extends_nothing(count):
    report = count(said("Ann:Extend", "Ann>Bob", "Bob:Extend", "Ann>Cat"), events=[ENDS_AT_POST_3], **EXTENDING)
    assert (report["extended_at"], report["outcome"]["targets"]) == ([], ["Bob"])


def test_a_doubtful_extension_unsettles_the_day(count):
    lines = [*said("Ann:Extend"), "Bob: extend", *said("Ann>Bob")]
    assert not count([*lines, *PAST_THE_DEADLINE], events=[ENDS_AT_POST_3], **EXTENDING)["settled"]


def test_the_moderator_extends_from_the_players_deadline(modtool, count):
    count(said("Ann:Extend", "Bob:Extend"), events=[ENDS_AT_POST_3], **EXTENDING)
    assert "18:00" in modtool("status").stdout
    modtool("record", "deadline", "+1h")
    assert modtool.json("votecount")["deadline"] == (START + timedelta(hours=7)).isoformat()


@pytest.mark.parametrize(
    ("rules", "deadline"),
    [
        ({"day_length": "24 hours"}, datetime(2026, 1, 2, 13, tzinfo=UTC)),
        ({"day_length": "72 hours"}, datetime(2026, 1, 6, 13, tzinfo=UTC)),
        ({"day_length": "30 hours", "timezone": "Asia/Tokyo"}, datetime(2026, 1, 4, 19, tzinfo=UTC)),
        ({"day_length": "34 hours", "phase_hour": "08:00"}, datetime(2026, 1, 2, 8, tzinfo=UTC)),
    ],
)
def test_weekends_do_not_count(modtool, rules, deadline):
    modtool.game(events=[], rules={"weekends_count": False, **rules})
    modtool.thread()
    modtool("record", "day", "--post", 1)  # on a Thursday, at 13:00 UTC
    assert modtool.state.deadline == deadline
    assert "Weekends do not count" in text(modtool, "opening")


def test_an_extension_skips_the_weekend(count):
    friday = {**DAY_ONE, "deadline": START + timedelta(days=1)}
    report = count(said("Ann:Extend", "Bob:Extend"), events=[friday], extend_votes="third", weekends_count=False)
    assert report["deadline"] == (START + timedelta(days=4)).isoformat()


def test_a_tie_in_a_day_that_ended_early_can_be_broken(modtool, count):
    lines = said("Ann>Bob", "Dan>Cat", "Ann:End Day", "Dan:End Day")
    assert not count(lines, end_day_votes="third", at_deadline="plurality", tie="random")["settled"]
    modtool("record", "tiebreak", "Cat")
    modtool("end-day", "--commit")
    assert dead(modtool) == ["Cat"]


@pytest.mark.parametrize(
    ("line", "answer", "movers"),
    [
        ("end day", "count it for END DAY", ["Cat", "Ann"]),
        ("end day", "ignore it", ["Cat"]),
        ("retract end day", "count it as an unvote of END DAY", ["Cat"]),
    ],
)
def test_the_suggested_ruling_on_a_motion_keeps_the_vote_beside_it(modtool, count, line, answer, movers):
    earlier = said("Cat:End Day", *(["Ann:End Day"] if "retract" in line else []))
    count([*earlier, f"Ann: <b>Vote: Bob</b><br>{line}"], end_day_votes="all")
    command = modtool("votecount").stderr.partition(f"{answer}:")[2].splitlines()[0]
    modtool(*shlex.split(command)[1:])
    report = modtool.json("votecount")
    assert (tally(report), report["motions"][0]["voters"], report["doubts"]) == ({"Bob": ["Ann"]}, movers, [])


def test_a_secret_vote_that_cannot_count_is_pointed_out(modtool, count):
    count([], with_modifier("Ann", "second-vote"), self_votes=False)
    modtool("record", "second-vote", "Ann", "Ann")
    assert "has no effect" in modtool("votecount").stderr


@pytest.mark.parametrize(("second", "is_right"), [("Cat", True), ("Dan", False)])
def test_an_audit_knows_two_votes(modtool, count, second, is_right):
    posted = f"Mod: Vote count<br>Bob (2): Ann, Eve<br>{second} (1): Ann<br>Not voting (3): Bob, Cat, Dan"
    count([*said("Ann>Bob", "Ann>Cat", "Eve>Bob"), posted], two_votes=["Ann"])
    assert ("Ann" not in text(modtool, "audit")) == is_right


def test_private_votes_follow_the_house_rules(modtool):
    modtool.game(rules={"voting": "private", "two_votes": ["Ann"], "changes": [{"on_day": 1, "locked_votes": True}]})
    modtool.write("ballots.txt", "Ann: vote Bob\nAnn: vote Cat\nAnn: vote Dan\nEve: vote Bob\nEve: unvote\n")
    assert tally(modtool.json("votecount", "ballots.txt")) == {"Bob": ["Ann", "Eve"], "Cat": ["Ann"]}


def test_a_weekend_is_no_silence(modtool):
    players = [f"{name}: hello" for name in FIVE]
    monday = make_thread(*players, *["Bob: still here"] * 85)
    for counts, due in ((True, True), (False, False)):
        modtool.game(rules={"weekends_count": counts})
        modtool.posts(monday.posts)
        assert ("Ann is due a prod" in modtool("activity", "--until", 91).stdout) == due


def test_the_rules_post_on_a_later_lock_locks_nothing_today(modtool, count):
    changes = [{"from_alive": 3, "hammer": True, "locked_votes": True}, {"on_day": 4, "locked_votes": True}]
    count([], changes=changes)
    rules_post = "Mod: " + text(modtool, "opening").replace("\n", "<br>")
    assert count([rules_post, *said("Ann>Bob", "Ann>Cat", "Dan>Cat", "Eve>Cat")], changes=changes)["settled"]
