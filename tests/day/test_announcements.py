"""A lock or a deadline that a moderator's post announces, and that the game file lacks."""

import shlex
from datetime import timedelta

import pytest

from modtool.day.announced_deadlines import announced_for_the_night
from modtool.day.count import count_day
from tests.helpers import DAY_ONE, START, make_game, make_thread

VOTES = {name: f"{name}: <b>Vote: Bob</b>" for name in ("Ann", "Cat", "Dan")}
UNDONE_HAMMER = (VOTES["Ann"], "Ann: <b>Unvote</b>", VOTES["Cat"], VOTES["Dan"])
HAMMER = tuple(VOTES.values())  # after one post by Mod, at 15:00, 16:00 and 17:00 UTC on Thursday 1 January

in_any_case = pytest.mark.parametrize("case", [str, str.upper, str.lower])


def count(*lines, events=(DAY_ONE,), hours=7, **rules):
    return count_day(make_game(events=events, rules=rules), make_thread(*lines), START + timedelta(hours=hours))


@pytest.mark.parametrize(
    "words",
    [
        *("It is MYLO, so votes are locked once cast.", "Votes will be locked when placed.", "LYLO: vote lock is on"),
        *("No unvoting today!", "You can't change your vote today.", "All votes are final.", "I am locking votes now."),
        *("Unvoting is not allowed.", "Votes can no longer be changed.", "<blockquote>Votes are frozen</blockquote>"),
        *("Votes stick once placed.", "Once you vote, you can't take it back.", "Your first vote is your last."),
        *(
            "Any vote cast today is set in stone.",
            "You may only vote once today.",
            "No take-backs today.",
            "Votes locked!",
        ),
        *("You're stuck with whatever vote you've got.", "Nobody can switch their vote any more, sorry"),
        "Changing your vote is now forbidden.",
        *("You cannot take your vote back.", "Votes placed from here on get locked."),
        *("Vote changes won't be counted after this post.", "From here on, moving a vote is forbidden."),
        *("Votes are irrevocable.", "A vote cannot be undone.", "When you vote, it's for keeps.", "No vote-switching."),
    ],
)
@in_any_case
def test_a_lock_unsettles_a_day_that_it_would_end(words, case):
    counted = count(f"Mod: {case(words)}", *UNDONE_HAMMER)
    assert (counted.outcome, counted.settled) == (None, False)


@pytest.mark.parametrize(
    "words",
    [
        *("Votes are not locked.", "Votes are locked in LYLO.", "Once a majority is reached, votes are final."),
        *(
            "Should I lock votes? Tell me.",
            "Final vote count",
            "You do not have to unvote.",
            "If I say so, votes are locked.",
            "The thread is locked.",
        ),
        *("Unvotes are not required.", "Unvoting isn't strictly necessary.", "You don't need to unvote first."),
        *(
            "Don't change your vote by editing, make a new post.",
            "The votes haven't moved.",
            "I hope votes do not stall.",
        ),
        *("Votecount 3 (FINAL)", "Not voting: Frozen Pea, Final Boss", "No change from Votecount 2"),
        *(
            "Votes cannot be changed after a lynch.",
            "My rulings on votes? Those are final.",
            "Votes stick to the format.",
        ),
        "Votes are locked.<br>Sorry, my mistake: votes are unlocked.",
        "<blockquote>Ann wrote:<br>Votes are locked</blockquote>No.",
    ],
)
@in_any_case
def test_other_talk_of_locks_holds_nothing(words, case):
    counted = count(f"Mod: {case(words)}", *UNDONE_HAMMER)
    assert (counted.announced, counted.settled) == ((), True)


def test_a_lock_that_changes_nothing_is_only_pointed_out():
    counted = count("Mod: Votes are locked.", *HAMMER)
    assert counted.settled
    assert "Post 2 says that votes are locked" in str(counted.announced[0])


def test_a_lock_for_tomorrow_holds_the_next_day():
    events = [{"type": "day", "number": 1, "post": 3}]
    assert not count("Mod: Tomorrow, votes are locked.", "Mod: Day 1.", *UNDONE_HAMMER, events=events).settled
    assert count("Mod: Votes are locked.", "Mod: Day 1.", *UNDONE_HAMMER, events=events).settled


def test_the_end_of_a_lock_unsettles_a_hammer_that_the_lock_made():
    assert count(*UNDONE_HAMMER, locked_votes=True).settled
    assert not count("Mod: Votes are no longer locked.", *UNDONE_HAMMER, locked_votes=True).settled


@pytest.mark.parametrize(
    "words",
    [
        *("Deadline: 2026-01-01 16:30 UTC", "The day ends in 2 hours.", "EoD is Thursday at 11:30am EST. Good luck!"),
        *("You have 90 minutes.", "Voting closes today at 16:30 GMT", "Day 1 will end on Jan 1, 4:30 pm UTC (in 2h)"),
        *(
            "Deadline is (expired on 2026-01-01 16:30:00)",
            "You have until Jan 1 16:30 UTC to vote.",
            "Deadline: January 1st",
            "The deadline is 4:30 pm UTC. If you need me, shout.",
            "Deadline is 11:30 a.m. EST on Thursday",
        ),
        *("The day ends in approx. two hours", "Day ends in about 2 hours.", "EoD in ~2h", "Deadline in under 2 hours"),
        *("Deadline is in just over 2 hours", "Deadline is approximately 16:30 UTC", "Day ends within the next 2 hrs"),
        *("You have about 2 hours.", "You have two hours.", "Day ends in 2 hours-ish", "About 2 hours until deadline."),
        "90 minutes left till the deadline!",
    ],
)
@in_any_case
def test_a_deadline_unsettles_a_hammer_that_may_be_late(words, case):
    counted = count(f"Mod: {case(words)}", *HAMMER)
    assert (counted.outcome.by, counted.settled) == ("hammer", False)


@pytest.mark.parametrize(
    "words",
    [
        "The deadline is extended by 24 hours.",
        "Deadline moved to Friday 20:00 UTC",
        "The deadline is suspended.",
        "You lot get an extra day because of the outage.",
        "Take another 12 hours, everyone.",
        "+24h, enjoy",
        "I'm giving you until Monday.",
        "Clock's paused until I find a sub.",
        "Ignore the deadline, I'll close the day when I wake up",
        *("Extension granted!", "Day extended by 24 hours.", "Day extended 24h", "You get one more day, enjoy."),
        *("Oops, that was short. I'm giving you all an extra 12 hours.", "Day will now end on Monday instead."),
        *("Adding 24h to the clock.", "ok ok, you can have until tomorrow night", "EoD moved to tomorrow, same time"),
        *("Not closing the day yet, take another day or so.", "Clock's paused until I find a replacement."),
        *("Deadline's off for now, carry on.", "Because of the replacement, the deadline is pushed back two days."),
        *("The end of the day is pushed back.", "Day 1 now ends a day later", "Voting closes later than planned."),
        *("Tacking on another twelve hours.", "You have until further notice."),
        *("By request, today will run a bit longer.", "Have some more time.", "Extending by a day."),
        *("Day extended about 3h", "Deadline pushed back ~3 hours", "Deadline pushed back three hours"),
    ],
)
@in_any_case
def test_a_moved_deadline_unsettles_a_day_that_ran_out(words, case):
    day = [DAY_ONE | {"deadline": START + timedelta(hours=4, minutes=30)}]
    assert count(*HAMMER[:2], events=day).settled
    assert not count(f"Mod: {case(words)}", *HAMMER[:2], events=day).settled
    set_by_hand = [
        DAY_ONE,
        {"type": "deadline", "post": 1, "time": START + timedelta(hours=1, minutes=50), "deadline": day[0]["deadline"]},
    ]
    assert not count(f"Mod: {words}", *HAMMER[:2], events=set_by_hand).settled
    assert not count(f"Mod: {words}", "Mod: Deadline: Thu 1 Jan 2026, 16:30 UTC", *HAMMER[:2], events=day).settled


@pytest.mark.parametrize(
    "words",
    [
        *("Deadline: Jan 1, 11:30am EST", "The day ends in about 2 hours", "Deadline is Thursday", "Deadline: 8:30 am"),
        *("Deadline in less than a day!", "EoD in just under 3 hours", "The deadline is about to be strict."),
        *("Two more hours until the deadline.", "You have a day action.", "The deadline is almost here!"),
        *(
            "No extension, sorry.",
            *("Another day dawns.", "Bob has 24 hours to respond to his prod.", "Two more hours left, people."),
            *("Get your votes in before the deadline.", "Ann has requested replacement.", "Bob is no longer away."),
            "I will not be extending the deadline.",
            "Each day lasts 96 hours.",
            "The deadline may be extended if I must.",
            "Night actions: deadline Friday 20:00",
        ),
    ],
)
@in_any_case
def test_the_files_own_deadline_in_other_words_holds_nothing(words, case):
    day = [DAY_ONE | {"deadline": START + timedelta(hours=4, minutes=30)}]
    counted = count(f"Mod: {case(words)}", *HAMMER[:2], events=day)
    assert (counted.announced, counted.settled) == ((), True)


@pytest.mark.parametrize(
    ("words", "lines", "endings"),
    [
        ("Votes are locked.", UNDONE_HAMMER, ["hammer", None]),
        ("The deadline is Jan 1 16:30 UTC.", HAMMER, ["deadline", "hammer"]),
    ],
)
def test_each_answer_settles_it(modtool, words, lines, endings):
    modtool.thread(f"Mod: {words}", *lines)
    for place, ending in enumerate(endings):
        modtool.game(events=[DAY_ONE, {"type": "replace", "player": "Eve", "by": "Uma", "post": 5}])
        answers = [
            line.partition("modtool ")[2] for line in modtool("votecount").stderr.splitlines() if " record " in line
        ]
        modtool(*shlex.split(answers[place]))
        counted = modtool.json("votecount")
        assert counted["settled"]
        assert (counted["outcome"] and counted["outcome"]["by"]) == ending


@pytest.mark.parametrize(
    ("words", "is_asked"),
    [
        *((words, True) for words in ("Night extended by 24 hours.", "Night actions are now due Monday 8pm UTC.")),
        *((words, True) for words in ("Night will run a bit longer.", "Get your actions in by Sunday evening.")),
        *((words, False) for words in ("Get your actions in by 16:30 UTC.", "Day 2 will be extended for the holiday.")),
    ],
)
def test_a_nights_deadline_that_only_the_thread_has(words, is_asked):
    night = {"type": "night", "number": 1, "post": 1, "deadline": START + timedelta(hours=4, minutes=30)}
    game = make_game(events=[DAY_ONE, night])
    assert bool(announced_for_the_night(game, make_thread(f"Mod: {words}").posts)) == is_asked
