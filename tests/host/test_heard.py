"""Whatever is addressed to the moderator is acted on and answered, or reaches the moderators."""

import pytest

from modtool.app.core.kept import keep_typed, kept_messages
from modtool.app.mail import inbox
from modtool.app.night.tonight import answers_due, tonight
from modtool.host.core import readings
from modtool.host.mail.answering import MAX_ANSWERS_EACH, MAX_PASSED_ON_EACH
from tests.host.test_host import BOSS, auto, dead, start, tell
from tests.played import CAST, ROLES

PLEA = "My wrist is broken, so I need a substitute."


def heard(game):
    return "\n".join(game.received("Boss"))


@pytest.mark.parametrize(("phase", "voting"), [("night", "thread"), ("day", "private")])
def test_a_plea_reaches_the_moderator_whoever_sends_it(game, phase, voting):
    start(game, phase, [*CAST, {"name": "Fay", "role": "vanilla-townie"}], voting=voting)
    game.forum.add_member("Uma"), game.forum.add_member("Vic")
    game("record", "death", "Eve")
    game("record", "replace", "Fay", "Uma")
    senders = {"Ann": "Hello", "Cat": "Hello", "Eve": "Hello", "Fay": "Hello", "Vic": "Can I replace in?"}
    for name, subject in senders.items():
        game.write_to_mod(name, f"{PLEA} Yours, {name.lower()}y", subject)
    auto(game), auto(game)
    for name, passed_on in zip(senders, sorted(game.received("Boss")), strict=True):
        assert f"Yours, {name.lower()}y" in passed_on
        assert ["passing your PM on" in answer for answer in game.received(name)] == [True]


def test_only_an_action_with_more_beside_it_is_passed_on(game):
    start(game, "night")
    game.write_to_mod("Ann", "Hi Mod! Actually, I'll investigate Dan tonight. Thanks!")
    game.write_to_mod("Bob", "I am away from Tuesday. Protect Ann")
    game.write_to_mod("Dan", "kill Eve", "Can we talk by day?")
    auto(game)
    assert "Tuesday" in heard(game) and "talk by day" in heard(game) and "From Ann" not in heard(game)
    assert "you protect Ann" in game.received("Bob")[0] and "passing" not in game.received("Ann")[0]


def test_other_mail_is_pointed_out_unopened_until_its_sender_has_a_seat(game):
    start(game, "night")
    game.forum.add_member("Uma")
    letter = game.write_to_mod("Uma", "protect Cat", "Quinces")
    auto(game)
    assert "Uma" in heard(game) and "Quinces" not in heard(game) and not letter.is_read and not game.received("Uma")
    tell(game, "replace Bob with Uma")
    auto(game), auto(game)
    assert letter.is_read and "protect Cat" in heard(game) and "send only your action" in game.received("Uma")[-1]
    game.write_to_mod("Uma", "protect Cat")
    game.clock.advance(days=2)
    auto(game)
    assert game.state.phase == "day" and any("you protect Cat" in text for text in game.received("Uma"))


def test_what_a_substitute_wrote_before_they_had_the_seat_kills_nobody_unasked(game):
    start(game, "night", hours=1)
    game.forum.add_member("Uma")
    game.write_to_mod("Dan", "kill Cat"), game.write_to_mod("Uma", "kill Eve")
    game.clock.advance(minutes=20)
    game("record", "replace", "Dan", "Uma", "--send", "--yes")
    game.clock.advance(hours=1)
    auto(game)
    assert dead(game) == [] and "before Uma had the seat" in heard(game)


def test_a_pm_that_a_change_of_phase_overtook_is_not_lost_and_no_action(game):
    start(game)
    auto(game)
    game.write_to_mod("Dan", "kill Ann")
    game.write_to_mod("Cat", PLEA)
    game.clock.advance(minutes=5)
    game("record", "night", "--deadline", "in 1 hour")
    auto(game)
    assert PLEA in heard(game) and "send it again" in game.received("Dan")[-1]
    game.clock.advance(hours=1)
    auto(game)
    assert (game.state.phase, dead(game)) == ("day", [])


def test_before_the_game_a_role_confirms_and_a_question_beside_it_is_passed_on(game):
    game.forum.add_member("Boss")
    game.file(CAST, moderators=BOSS)
    game.write_to_mod("Eve", PLEA)
    game.clock.advance(minutes=5)
    auto(game)
    replies = {"Ann": "Hi!\nTown Cop, thanks", "Bob": "Doctor. May I protect myself?", "Cat": "Town", "Dan": "Goon?"}
    for name, reply in replies.items():
        game.write_to_mod(name, reply)
    assert game.modtool.json("signups", "--inbox")["unconfirmed"] == ["Cat", "Dan", "Eve"]
    assert "confirm: Cat, Dan, Eve" in auto(game)
    assert PLEA in heard(game) and "protect myself" in heard(game) and "From Ann" not in heard(game)


def test_a_flood_is_capped_both_ways_and_nothing_in_it_is_dropped(game):
    start(game)
    game.forum.box_size = 500
    for _ in range(MAX_ANSWERS_EACH):
        game.write_to_mod("Cat", "alive")
    for number in range(MAX_PASSED_ON_EACH + 2):
        game.write_to_mod("Cat", f"Thought {number}.")
        auto(game)
    assert (len(game.received("Cat")), len(game.received("Boss"))) == (MAX_ANSWERS_EACH, MAX_PASSED_ON_EACH)
    game.clock.advance(hours=1)
    auto(game)
    assert all(heard(game).count(f"Thought {number}.") == 1 for number in range(MAX_PASSED_ON_EACH + 2))


def test_requests_in_the_thread_are_passed_on_once_by_day_and_by_night(game):
    start(game)
    game.say("Eve", "@Boss is the deadline in summer time?")
    game.say("Ann", "[b]@Mod: vote count please[/b]")
    game.say("Bob", "The mod gave us a hard setup.")
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    game.say("Dan", "[quote]@Mod help[/quote]Sorry all, I have to replace out.")
    auto(game), auto(game)
    by_day, by_night = game.received("Boss")
    assert "summer time" in by_day and "count" not in by_day and "setup" not in by_day
    assert "replace out" in by_night and "help" not in by_night


def test_whoever_asks_for_a_count_that_stands_is_sent_it(game):
    start(game)
    game.vote("Cat", "Ann")
    for name in ("Bob", "Eve", "Eve"):
        game.say(name, "!count")
        auto(game)
    assert len(game.posted) == 1 and ["Cat (1)" in pm for pm in game.received("Eve")] == [True]


@pytest.mark.parametrize("by_the_host", [True, False])
def test_a_change_of_mind_by_two_routes_gets_one_answer_with_what_counts(game, by_the_host):
    start(game, "night")
    game.write_to_mod("Bob", "protect Dan")
    game.write_to_mod("Bob", "protect Cat")
    game.clock.advance(minutes=5)
    keep_typed(game.opened, "Bob: protect Ann")
    auto(game) if by_the_host else game("night", "--inbox")
    (answer,) = game.received("Bob") or [text.body for text in answers_due(game.opened, tonight(game.opened))]
    assert "you protect Ann" in answer


def test_a_refusal_names_the_action_that_was_accepted(game):
    start(game, "night", hours=1)
    game.write_to_mod("Bob", "protect Cat")
    auto(game)
    game.clock.advance(minutes=65)
    game.write_to_mod("Bob", "protect Ann")
    auto(game)
    assert "does not count. Your last accepted action: you protect Cat." in game.received("Bob")[-1]


@pytest.mark.parametrize("lost", [["outbox"], ["outbox", "messages", "inbox"]])
def test_an_order_is_carried_out_once_whichever_records_are_lost(game, lost):
    start(game)
    tell(game, "extend 6 hours")
    auto(game)
    deadline = game.state.deadline
    for name in lost:
        (game.opened.records.folder / f"{name}.json").unlink()
    auto(game)
    assert game.state.deadline == deadline and sum("Done" in pm for pm in game.received("Boss")) == 1


def test_the_night_is_resolved_and_stored_once_for_a_batch_of_pms(game, monkeypatch):
    start(game, "night")
    for name in [*ROLES] * 3:
        game.write_to_mod(name, "no action")
    calls = []
    for module, name in ((readings, "night_report"), (inbox, "keep")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real, name=name: (calls.append(name), real(*given))[1])
    auto(game)
    assert calls == ["keep", "night_report"] and {one.outcome for one in kept_messages(game.opened)} == {"answered"}


@pytest.mark.parametrize("line", ["Anne: investigate Cat", "Zorro: investigate Cat", "Dna kill Cat"])
def test_a_moderators_line_with_a_mistyped_name_holds_a_night_whose_time_is_up(game, line):
    start(game, "night")
    for name, order in {"Ann": "investigate Dan", "Bob": "protect Ann", "Dan": "kill Eve"}.items():
        game.write_to_mod(name, order)
    tell(game, line)
    game.clock.advance(days=3)
    auto(game)
    assert f'"{line}" cannot count' in heard(game)
    assert not dead(game) and f'1. Leave out "{line}"' in heard(game)
    tell(game, "1")
    auto(game), auto(game)
    assert dead(game) == ["Eve"] and f'Done: "{line}" is left out.' in heard(game)


def test_chat_is_passed_on_and_the_night_ends(game):
    start(game, "night")
    game.write_to_mod("Dan", "kill Eve")
    game.write_to_mod("Dan", "I'll be on holiday")
    auto(game)
    game.clock.advance(days=3)
    auto(game)
    assert "I'll be on holiday" in heard(game) and dead(game) == ["Eve"]


def test_a_line_that_cannot_be_read_is_refused_and_holds_nothing(game):
    start(game, "night")
    game.write_to_mod("Dan", "kill Eve")
    lines = ["mod: svae Eve", "Bob: protcte Zorro", "Ann: nice guy, shame about the role", "Anne: investigate Cat"]
    tell(game, "\n".join([*lines, "mod: save Eve"]))
    auto(game)
    [answer] = game.received("Boss")
    assert all(f'"{line}" cannot count, and is not entered' in answer for line in lines) and not game.posted
    tell(game, "close night")
    auto(game)
    assert (game.state.phase, dead(game)) == ("day", [])


def test_a_close_that_follows_an_unread_line_does_not_pass_over_it(game):
    start(game, "night")
    game.write_to_mod("Dan", "kill Eve")
    tell(game, "mod: svae Eve"), tell(game, "close night")
    auto(game)
    assert not dead(game) and '1. Leave out "mod: svae Eve"' in heard(game)


def test_closing_the_night_over_an_unclear_pm_brings_its_choices(game):
    start(game, "night")
    game.write_to_mod("Dan", "kill Eve, maybe")
    tell(game, "close night")
    auto(game)
    assert "1. Ignore that PM from Dan" in heard(game)


def test_a_night_is_not_closed_while_a_step_is_gone(game):
    start(game, "night")
    old = game.modtool.read("game.toml")
    game("record", "death", "Eve")
    game.modtool.write("game.toml", old)
    tell(game, "close night")
    auto(game)
    assert game.state.phase == "night" and "1. Put them back" in heard(game)


def test_courtesies_and_lengths_in_words_are_understood(game):
    start(game, "night")
    orders = {
        "extend by a day please": 24,
        "Hi, please extend the night by an hour. Thanks!": 1,
        "Could you extend it by one more day?": 24,
        "extend for another 2 hours thx": 2,
        "extend half a day": 12,
        "status please": 0,
    }
    for order, hours in orders.items():
        before = game.state.deadline
        tell(game, order)
        auto(game)
        assert (game.state.deadline - before).total_seconds() == hours * 3600
    assert "Alive (5)" in game.received("Boss")[-1] and "--" not in game.received("Boss")[-1]


@pytest.mark.parametrize(
    ("vote", "answer"),
    [("vote Bob or Cat", "I could not tell for sure"), ("vote Ann", "you may not vote for Ann today")],
)
def test_a_ballot_that_does_not_count_is_answered_from_the_template(game, vote, answer):
    start(game, voting="private", self_votes=False)
    game.write_to_mod("Ann", vote)
    auto(game)
    assert f"That does not count: {answer}" in game.received("Ann")[-1]
