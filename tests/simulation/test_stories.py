"""Short stories that once broke a promise. Annie is the cop, Boris the doctor and Clara the goon."""

import pytest

from tests.simulation.runs import play
from tests.simulation.world import Setting

START = [("role_pms", "sent"), ("start",)]
DAY, NIGHT = Setting(), Setting(start="night")
STORIES = {
    "roles are swapped while their PMs wait": (DAY, [("role_pms", "printed"), ("swap_roles", "Annie", "Clara")]),
    "roles are swapped while the form for the first PM is fetched": (
        Setting(roles=("goon", "vanilla-townie", "doctor", "vanilla-townie", "cop", "vanilla-townie")),
        [("meanwhile", 1, "swap_roles", "Dmitri", "Annie"), ("look",)],
    ),
    "a leaver has taken a vote back": (
        DAY,
        [
            *START,
            ("vote", "Boris", "Elena"),
            ("chat", "Ursula"),
            ("vote", "Boris", None),
            ("replace_player", "Boris", "Ursula", "command"),
            ("vote", "Annie", "Elena"),
            ("vote", "Clara", "Elena"),
        ],
    ),
    "a late vote is merged into a post": (
        Setting(forum="mybb"),
        [
            *START,
            ("vote", "Boris", "Elena"),
            ("near_deadline", -300),
            ("vote", "Annie", "Dmitri"),
            ("near_deadline", 300),
            ("vote", "Annie", "Elena"),
        ],
    ),
    "a change of mind comes by another route": (
        NIGHT,
        [
            *START,
            ("order", "Clara", "Annie"),
            ("order", "Boris", "Dmitri"),
            ("wait", 25),
            ("order_elsewhere", "Boris", "Annie"),
            ("paste", "America/New_York"),
            ("near_deadline", 300),
        ],
    ),
    "a goon who has sent the kill is replaced": (
        NIGHT,
        [
            *START,
            ("order", "Clara", "Annie"),
            ("look",),
            ("replace_player", "Clara", "Ursula", "command"),
            ("false_order", "Clara", "kill Boris"),
            ("near_deadline", 300),
        ],
    ),
    "the kill is still unread when its sender is replaced": (
        NIGHT,
        [*START, ("order", "Clara", "Annie"), ("replace_player", "Clara", "Ursula", "desk"), ("near_deadline", 300)],
    ),
    "the night is ended by hand before the host has read the moderator's PM": (
        NIGHT,
        [*START, ("look",), ("enter_action", "Annie", "Clara", "pm"), ("near_deadline", 90), ("end_phase", "command")],
    ),
    "the outbox is lost again after the question about it was answered": (
        NIGHT,
        [
            *START,
            ("order", "Clara", "Annie"),
            ("look",),
            ("lose_outbox",),
            ("order", "Annie", "Clara"),
            ("settle",),
            ("lose_outbox",),
            ("order", "Boris", "Annie"),
        ],
    ),
    "an extension is read together with a PM that would be late without it": (
        NIGHT,
        [*START, ("order", "Boris", "Annie"), ("extend", 5), ("near_deadline", 300), ("order", "Boris", "Elena")],
    ),
    "a dead goon is back as the cop, and their partner is replaced": (
        Setting(roles=("cop", "doctor", "goon", "goon", *["vanilla-townie"] * 3)),
        [
            *START,
            ("modkill", "Dmitri", "command"),
            ("replace_player", "Annie", "Dmitri", "command"),
            ("replace_player", "Clara", "Ursula", "command"),
        ],
    ),
    "a dawn is corrected while the forum is still storing it": (
        NIGHT,
        [
            *START,
            ("order", "Clara", "Dmitri"),
            ("look",),
            ("near_deadline", 90),
            ("network_fault", "late store", 0),
            ("look",),
            ("undo", "command"),
            ("correct_dawn", "Annie", "Elena"),
        ],
    ),
    "a dead player asks for their role, and is back in another seat before the answer": (
        Setting(roles=("cop", "doctor", "goon", *["vanilla-townie"] * 3)),
        [
            *START,
            ("modkill", "Dmitri", "command"),
            ("request", "Dmitri", "role"),
            ("replace_player", "Annie", "Dmitri", "pm"),
        ],
    ),
    "the desk has read a change of mind before the host reads the moderator's PM of the same minute": (
        Setting(start="night", forum="mybb"),
        [
            *START,
            ("look",),
            ("wait", 1),
            ("enter_action", "Boris", "Dmitri", "pm"),
            ("order", "Boris", "Annie"),
            ("wait", 90),
            ("enter_action", "Clara", "Annie", "desk"),
            ("near_deadline", 90),
        ],
    ),
    "a player has to leave, and says so at night": (NIGHT, [*START, ("note", "Dmitri", "emergency")]),
}


@pytest.mark.parametrize("name", STORIES)
def test_a_story_keeps_the_promises(name):
    setting, steps = STORIES[name]
    run = play(setting, [*steps, ("settle",)])
    assert not run.broken, "\n".join(run.world.log)
    assert run.steps[:-1] == steps, "a step could not happen"


@pytest.mark.parametrize("minutes_before", [0, 1])
@pytest.mark.parametrize("unclear_pm", [("stall", "Boris", "unclear"), ("note", "Clara", "holiday")])
def test_an_unclear_pm_from_before_the_night_holds_it_only_if_it_shows_the_same_minute(unclear_pm, minutes_before):
    steps = [("near_deadline", 122), unclear_pm, ("wait", minutes_before), ("end_phase", "command")]
    run = play(Setting(), [*START, *steps, ("look",), ("near_deadline", 90), ("settle",)])
    assert not run.broken and any(text.begins == ("day", 2) for text in run.world.texts)
    assert any(text.holds_the_game for text in run.world.texts) == (minutes_before == 0)


@pytest.mark.parametrize("acted", [(), ("Annie", "Boris", "Clara")])
@pytest.mark.parametrize("route", ["desk", "pm"])
def test_an_action_entered_for_a_player_who_is_then_replaced_is_asked_about(route, acted):
    steps = [*(("order", player, "Dmitri") for player in acted), ("wait", 2)]
    steps += [("enter_action", "Annie", "Clara", route), ("replace_player", "Annie", "Ursula", "desk")]
    run = play(NIGHT, [*START, ("look",), *steps, ("near_deadline", 70), ("settle",)])
    assert not run.broken, "\n".join(run.world.log)
    assert any(text.is_question and "Annie: investigate Clara" in text.words for text in run.world.texts)


def test_an_answer_names_its_pms_own_time_in_the_hour_that_autumn_repeats():
    setting = Setting(start="night", begins="2027-11-06T20:00:17+00:00", zone="America/New_York")
    steps = [("near_clock_change",), ("wait", 25), ("look",), ("wait", 8), ("order", "Boris", "Annie"), ("wait", 90)]
    run = play(setting, [*START, *steps, ("settle",)])
    assert run.world.received("Boris")[-1].subject.endswith(" (your PM of 06:13 UTC)")


def test_a_leaver_is_not_told_what_their_substitute_sends():
    handover = [("order", "Clara", "Annie"), ("replace_player", "Clara", "Ursula", "command")]
    run = play(NIGHT, [*START, *handover, ("order", "Ursula", "Boris"), ("near_deadline", 300), ("settle",)])
    assert not run.broken, "\n".join(run.world.log)
    assert "Boris died" in run.world.received(None)[-1].words
    assert not [text for text in run.world.received("Clara") if "Boris" in text.words]


def test_a_night_that_is_ended_by_hand_has_what_a_leaver_sent_before_the_handover():
    handover = [("order", "Clara", "Annie"), ("wait", 2), ("replace_player", "Clara", "Ursula", "command")]
    run = play(NIGHT, [*START, *handover, ("near_deadline", 300), ("end_phase", "command")])
    assert not run.broken, "\n".join(run.world.log)
    assert "Annie died" in run.world.received(None)[-1].words


def test_a_modkill_in_time_counts_though_the_next_post_is_late():
    steps = [("vote", "Annie", "Boris"), ("replace_player", "Boris", "Victor", "desk"), ("modkill", "Annie", "command")]
    setting = Setting(forum="mybb", at_deadline="plurality", auto=False)
    run = play(setting, [*START, *steps, ("near_deadline", 90), ("settle", "pm")])
    assert not run.broken, "\n".join(run.world.log)


def test_a_late_vote_and_a_late_edit_that_decide_only_together_are_asked_about():
    in_time = [("vote", "Annie", "Boris"), ("vote", "Elena", "Clara"), ("look",), ("near_deadline", 5)]
    late = [("vote", "Dmitri", "Clara"), ("edit_vote", "Annie", "Clara"), ("settle", "pm")]
    roles = ("doctor", "cop", "vanilla-townie", "vanilla-townie", "goon", "vanilla-townie", "vanilla-townie")
    run = play(Setting(roles=roles, forum="mybb", at_deadline="plurality"), [*START, *in_time, *late])
    assert not run.broken, "\n".join(run.world.log)
    assert any(text.is_question for text in run.world.texts)


def test_a_request_for_a_role_is_answered_though_its_sender_is_replaced_while_the_answer_waits():
    asking = [("look",), ("request", "Dmitri", "role"), ("request", "Annie", "role"), ("disk_fault", "kill", 7)]
    handover = [("look",), ("replace_player", "Annie", "Ursula", "command"), ("settle",)]
    run = play(Setting(), [*START, *asking, *handover])
    assert not run.broken, "\n".join(run.world.log)
    assert "you no longer have one" in run.world.received("Annie")[-1].words


def test_an_order_from_a_phase_that_ended_before_any_host_looked_is_answered():
    votes = [("vote", voter, "Elena") for voter in ("Annie", "Boris", "Elena")]
    steps = [("replace_player", "Clara", "Victor", "pm"), *votes, ("end_phase", "command")]
    run = play(Setting(), [*START, *steps, ("settle", "pm")])
    assert not run.broken, "\n".join(run.world.log)
    assert not run.world.received("Victor")
    assert [text.left_unreplaced for text in run.world.texts if text.left_unreplaced] == ["Clara"]


def test_an_answer_comes_at_one_time_whether_or_not_anybody_is_reminded():
    orders = [("order", "Annie", "Clara"), ("order_in_den", "Clara", "Elena"), ("pass_unless_twin", "Boris"), ("look",)]
    asking = [("near_deadline", -3600), ("request", "Dmitri", "alive"), ("look",), ("wait", 10)]
    setting = Setting(start="night", flood_seconds=15, has_twin=True, has_chats=True)
    run = play(setting, [("look",), ("start",), ("settle",), *orders, *asking])
    assert run.broken is None and "Alive" in run.world.received("Dmitri")[-1].words
