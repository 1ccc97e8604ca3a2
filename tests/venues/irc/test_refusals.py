"""Players and channels that refuse the host, players who leave, and onlookers who ask too much, on a held clock."""

import pytest

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.venues.irc.refusals import Refusal
from tests.venues.irc.held_channel import NAMES, HeldChannel

BLOCKED = Refusal("blocked", "No")


@pytest.fixture
def channel(modtool):
    return HeldChannel(modtool.folder)


def block(channel, *nicks):
    """Refuse the lines for these. None is the channel."""
    channel.refuses = lambda line, to: BLOCKED if (to and to.nick) in nicks else None
    channel.mode_changes += 1


def told(channel, nick):
    return channel.told(channel.members.named(nick))


def test_the_game_waits_for_a_refused_role_which_goes_on_from_the_refused_line(channel):
    channel.refuses = lambda line, to: BLOCKED if to and "Your partner" in line else None
    said = channel.begin(8)
    wolves = [seat.name for seat in channel.game.state.seats if seat.role == "werewolf"]
    receipts = outbox.receipts(OpenGame(channel.path, channel.clock.now).records)
    assert {one.recipient for one in receipts if not one.has_arrived} == set(wolves)
    assert "Night 1" not in said and channel.wait(30) == ""
    block(channel)
    assert "Night 1 begins" in channel.wait(15)
    assert all(told(channel, wolf).count(words) == 1 for wolf in wolves for words in ("Your role", "Your partner"))


@pytest.mark.parametrize(("players", "outcome"), [(6, "Night 1 begins"), (5, "Not enough players")])
def test_a_player_who_never_lifts_their_block_is_left_out_of_a_new_deal(channel, players, outcome):
    block(channel, "Bob")
    assert "Bob: the server refuses" in channel.begin(players)
    channel.msg("Bob", "role")
    assert channel.wait(59) == ""
    assert "could not get a role to Bob" in (said := channel.wait(1))
    assert outcome in said + channel.wait(0) + channel.wait(0) and ("afresh" in said) == (players == 6)
    assert channel.living == ["Ann", *NAMES[2:6]] if players == 6 else "has started" in channel.chat("Ann", "!start")


def test_a_player_who_goes_before_their_role_is_waited_for_even_by_a_new_host(channel):
    channel.refuses = lambda line, to: channel.members.leave("Bob") if "The game begins" in line else None
    assert "Bob left the channel before" in channel.begin()
    channel.start_host()
    assert "Night 1" not in channel.wait(30)
    channel.enter("Back", "bob@home")
    assert "Night 1 begins" in channel.wait(1) and "Hello Bob" in told(channel, "Back")


def test_at_the_limit_of_new_targets_roles_wait_for_a_free_one_or_for_their_player_to_write(channel):
    known, free = set(), [9]

    def refuses(line, to):
        if to and to.nick not in known:
            if not free[0]:
                return Refusal("targets", "Too fast")
            known.add(to.nick)
            free[0] -= 1
        return None

    channel.refuses = refuses
    said = channel.begin(12)
    first, second, third = (name for name in NAMES[:12] if name not in known)
    assert f"{first}, {second} and {third}: the network lets me" in said
    tries = len(channel.tried)
    assert channel.wait(30) == "" and len(channel.tried) == tries
    known.add(first)
    assert f"Hello {first}" in channel.msg(first, "alive")
    for seconds in (31, 61):
        assert "Night 1" not in channel.told(None)
        free[0] = 1
        assert channel.wait(seconds).count("Your role") == 1
    assert "Night 1 begins" in channel.told(None) and len(channel.living) == 12


def test_the_time_at_which_a_waiting_player_is_named_does_not_tell_their_role(tmp_path):
    def seconds_until_named(words):
        (folder := tmp_path / words).mkdir()
        channel = HeldChannel(folder)
        channel.seconds_per_line, began, shut_out = 2, channel.clock.now(), []

        def refuses(line, to):
            if to and not shut_out and words in line:
                shut_out.append(to)
            if to in shut_out:
                return BLOCKED
            channel.clock.advance(seconds=2 if to else 0)
            return None

        channel.refuses = refuses
        channel.begin()
        while "the server refuses" not in channel.told(None):
            channel.wait(1)
            assert (channel.clock.now() - began).total_seconds() < 120
        return channel.clock.now() - began

    assert seconds_until_named("Werewolf") == seconds_until_named("Villager")


def test_the_channel_learns_nothing_from_a_refused_result(channel):
    channel.begin()
    wolf, seer, (villager, *_) = channel.cast()
    block(channel, seer, villager)
    assert channel.msg(seer, f"see {wolf}") == ""
    assert "refuses" not in channel.end_phase() + channel.wait(20)
    answers = [channel.chat(name, "!help").removeprefix(name) for name in (seer, villager)]
    assert answers[0] == answers[1] and "refuses my private messages" in answers[0]
    assert not [line for line in channel.log if seer in line]
    block(channel)
    channel.wait(15)
    assert told(channel, seer).count(f"{wolf} is a werewolf") == 1


def test_no_phase_ends_while_the_channel_silences_the_host(channel):
    channel.begin()
    channel.end_phase()
    block(channel, None)
    assert channel.open_vote() == ""
    channel.msg("Ann", "vote Bob")
    assert channel.wait(600) + channel.wait(600) == ""
    block(channel)
    said = channel.wait(0) + channel.wait(0)
    assert "The vote is open" in said and "ends in 31 seconds" in said and len(channel.living) == 6
    assert "Bob has been lynched" in channel.end_phase()
    assert sum("cannot speak" in line for line in channel.log) == 1


def test_a_night_that_could_not_be_announced_lasts_its_usual_time_from_then(channel):
    channel.begin()
    channel.end_phase()
    channel.open_vote()
    block(channel, None)
    channel.end_phase()
    channel.wait(2), channel.wait(3600)
    block(channel)
    assert "Night 2 begins" in channel.wait(0) + channel.wait(0)
    assert channel.game.state.phase == "night"
    assert 60 <= (channel.game.state.deadline - channel.clock.now()).total_seconds() <= 62


def test_another_try_takes_no_turn_from_the_other_players(channel):
    block(channel, "Bob")
    channel.begin()
    channel.has_time_to_spare, tries = False, len(channel.tried)
    assert channel.wait(20) == "" and len(channel.tried) == tries


def test_sign_ups_that_nobody_could_hear_of_get_their_time_again(channel):
    block(channel, None)
    channel.chat("Ann", "!start")
    channel.chat("Bob", "!join")
    channel.wait(100)
    block(channel)
    assert "Say !join within 60 seconds" in channel.wait(0)
    assert "Night 1 begins" in channel.begin(NAMES[2:5]) and channel.living == NAMES[:5]


def test_a_game_with_a_line_that_the_channel_always_refuses_is_called_off(channel):
    channel.refuses = lambda line, to: BLOCKED if "Commitment" in line else None
    channel.begin()
    assert "called off" in "".join(channel.wait(2) for _ in range(8))
    assert "has started" in channel.chat("Ann", "!start")


def test_leaving_while_roles_go_out_brings_a_new_deal(channel):
    block(channel, "Bob")
    channel.begin()
    assert "Bob left before the start" in channel.msg("Bob", "!leave")
    assert "Night 1 begins" in channel.wait(0) + channel.wait(0) and "Bob" not in channel.living


@pytest.mark.parametrize("preset", ["village", "table"])
@pytest.mark.parametrize("when", ["night", "talk", "vote"])
def test_leaving_in_mid_game(modtool, preset, when):
    channel = HeldChannel(modtool.folder, preset)
    channel.begin(9)
    wolf, _, (leaver, voter, *_) = channel.cast()
    channel.msg(wolf, f"kill {leaver}" if when == "night" else "alive")
    if when != "night":
        channel.end_phase()
    if when == "vote":
        channel.open_vote()
        channel.msg(voter, f"vote {leaver}")
    assert "still in the game" in channel.chat(leaver, "!leave soon")
    deadline = channel.game.state.deadline
    assert f"{leaver} has left the game" in channel.chat(leaver, "!LEAVE")
    assert "nothing to leave" in channel.msg(leaver, "!leave") and "nothing to leave" in channel.chat("Op", "!leave")
    assert channel.game.state.deadline == deadline
    assert ("Day 1 begins" if when == "night" else "Night 2 begins") in channel.end_phase()
    assert set(NAMES[:9]) - set(channel.living) == {leaver}


def test_the_last_wolf_who_leaves_ends_the_game(channel):
    channel.begin()
    assert "won by the Village" in (said := channel.msg(channel.cast()[0], "!leave")) and "lapsed" not in said


def test_onlookers_get_only_spare_turns_and_few_of_those(channel):
    channel.begin()
    channel.has_time_to_spare = False
    assert [channel.chat(f"Guest{number % 10}", "!help") for number in range(40)] == [""] * 40
    channel.chat("Op", "!tie")
    assert "Alive" in channel.msg("Ann", "alive")
    channel.has_time_to_spare = True
    said = channel.wait(0)
    assert said.startswith("The lynch tie") and said.count("Guest") == 6
    assert channel.wait(10).count("Guest") == 1
    assert not [to for to in channel.tried if to and "Guest" in to.nick]


def test_a_player_who_asks_too_much_delays_only_their_own_answers(channel):
    channel.seconds_per_line = 2
    channel.begin()
    answers = [channel.msg("Ann", "alive") for _ in range(12)]
    assert "Alive" in answers[5] and answers[-1] == ""
    assert channel.msg("Bob", "alive").count("Alive") == 1
    assert "Alive" in channel.wait(6)


def test_a_player_is_named_as_the_network_compares_nicks(channel):
    channel.begin(["[Ann]", *NAMES[1:6]])
    channel.end_phase()
    channel.open_vote()
    assert channel.msg("Bob", "vote {ann}") == "Understood: you vote for [Ann]."


@pytest.mark.parametrize("words", ["role", "!ROLE", "my role?"])
def test_a_role_that_waits_is_the_answer_to_asking_for_it(channel, words):
    block(channel, "Bob")
    channel.begin()
    channel.msg("Bob", words)
    block(channel)
    channel.msg("Bob", words), channel.wait(20)
    assert told(channel, "Bob").count("Your role") == 1
    assert "Your role" in channel.msg("Bob", words)


def test_all_hear_that_what_was_aimed_at_a_leaver_lapses(channel):
    channel.begin(9)
    first, second, third, voter, *_ = channel.cast()[2]
    unchosen = channel.chat(first, "!leave")
    assert f"Any vote or action on {first} has lapsed" in unchosen
    channel.end_phase()
    channel.open_vote()
    channel.msg(voter, f"vote {third}"), channel.msg(voter, f"vote {second}")
    assert channel.chat(second, "!leave") == unchosen.replace(first, second)
    assert "Nobody is lynched" in channel.end_phase()


@pytest.mark.parametrize("is_sent_in_time", [True, False])
def test_an_action_on_a_leaver_does_not_bring_back_the_one_that_it_replaced(channel, is_sent_in_time):
    channel.begin(7)
    wolf, _, (first, leaver, *_) = channel.cast()
    channel.msg(wolf, f"kill {first}")
    lines = [(wolf, f"kill {leaver}"), (leaver, "!leave")]
    for nick, text in lines if is_sent_in_time else reversed(lines):
        channel.wait(2), channel.msg(nick, text)
    assert "Day 1 begins" in channel.end_phase() and (first in channel.living) == is_sent_in_time
