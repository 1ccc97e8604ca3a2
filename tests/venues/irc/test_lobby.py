"""The channel's commands and its games, on a held clock."""

import pytest

from modtool.errors import Outage
from tests.venues.irc.held_channel import NAMES, HeldChannel


@pytest.fixture
def channel(modtool):
    return HeldChannel(modtool.folder)


def test_sign_ups_need_five_who_are_still_there(channel):
    assert "No game is running" in channel.chat("Ann", "!join")
    assert "within 60 seconds" in channel.chat("Ann", "!START")
    assert "joined already" in channel.chat("Ann", "!join")
    for name in NAMES[1:5]:
        channel.chat(name, "!join")
    channel.members.leave("Bob")
    assert channel.wait(59) == ""
    assert "4 joined, and it takes 5" in channel.wait(1)
    assert list(channel.folder.parent.glob("*/game.toml")) == []


def test_only_a_plain_join_takes_a_seat_and_an_entrant_can_leave(channel):
    channel.chat("Ann", "!start")
    assert "not in the game" in channel.chat("Bob", "!join to watch")
    assert "which makes 2" in channel.chat("Bob", "!in")
    assert channel.chat("Bob", "the wolves had better be kind") == ""
    assert "still in the game" in channel.chat("Bob", "!leave in a bit")
    assert "Bob has left, which makes 1" in channel.chat("Bob", "!leave")


def test_the_thirteenth_waits_for_the_next_game(channel):
    channel.begin(13)
    assert "Max: The table is full" in channel.told(None)
    assert [seat.role for seat in channel.game.state.living].count("werewolf") == 2 and channel.living == NAMES[:12]
    assert "A game is running" in channel.chat("Max", "!start")
    assert "Alive (12)" in channel.msg("Max", "alive")


def test_settings_outlast_the_host_and_time_its_games_to_the_second(channel):
    for command in ("!daytime 7", "!votetime 3", "!nighttime 2"):
        channel.chat("Op", command)
    assert "only channel operators" in channel.chat("Ann", "!nighttime 9")
    for value in ("0", "-1", "3601", "soon", "²"):
        assert "from 1 to 3600" in channel.chat("Op", f"!nighttime {value}")
    channel.start_host()
    assert "2 seconds" in channel.chat("Ann", "!nighttime")
    assert "within 2 seconds" in channel.begin()
    assert "from the next game" in channel.chat("Op", "!daytime 99")
    assert channel.wait(2) == ""
    assert "7 seconds to talk, and then 3 seconds to vote" in channel.wait(1)
    assert "the vote was not open" in channel.msg("Ann", "vote Bob")
    assert channel.wait(6) == ""
    assert "The vote is open for 3 seconds" in channel.wait(1)
    assert channel.wait(3) == ""
    assert "Nobody is lynched" in channel.wait(1)


@pytest.mark.parametrize(("tie", "left"), [("on", 5), ("off", 6)])
def test_a_tie(channel, tie, left):
    channel.chat("Op", f"!tie {tie}")
    channel.begin()
    channel.end_phase()
    channel.open_vote()
    one, other, *_ = channel.cast()[2]  # not the wolf, whose death would end the game and name everyone
    channel.msg(one, f"vote {other}")
    channel.msg(other, f"vote {one}")
    said = channel.end_phase()
    assert "It was a tie" in said and ("lots were drawn" in said) == (tie == "on")
    assert not any(name in said for name in channel.living)
    assert len(channel.living) == left and set(NAMES[:6]) - {one, other} <= set(channel.living)


def test_idle_chat_comes_once_in_a_silence_unless_shushed(channel):
    assert "!start" in channel.wait(900)
    assert channel.wait(9000) == ""
    channel.chat("Ann", "!shush")
    assert channel.wait(900) == ""
    channel.chat("Ann", "!speak")
    assert "!start" in channel.wait(900)


def test_an_unclear_or_illegal_command_is_answered_and_changes_nothing(channel):
    channel.begin()
    wolf, seer, (first, second, third, _) = channel.cast()

    def refused(name, command):
        answer = channel.msg(name, command)
        return answer and "Understood" not in answer and "moderator" not in answer

    channel.msg(wolf, f"kill {first}")
    for command in ("kill zzz", f"kill {second} or {third}?", f"kill {wolf}", f"see {second}", f"vote {second}", ""):
        assert refused(wolf, command)
    assert refused(seer, f"kill {second}") and refused(third, f"kill {second}") and refused(third, "mod: kill Ann")
    channel.end_phase()
    assert set(NAMES[:6]) - set(channel.living) == {first}

    channel.open_vote()
    channel.msg(wolf, f"vote {second}")
    for command in ("vote zzz", f"vote {first}", f"kill {third}", "vote nobody", f"vote {third} {seer}"):
        assert refused(wolf, command)
    assert refused(first, f"vote {wolf}") and refused(seer, "vote")
    assert f"{second} has been lynched" in channel.end_phase()


def test_a_command_in_the_wrong_place_is_answered_in_private(channel):
    assert "!votetime" in channel.msg("Ann", "help") and "see PLAYER" in channel.chat("Ann", "!help")
    channel.begin()
    wolf, seer, (first, *_) = channel.cast()
    assert "vote NAME" in channel.msg(seer, "help") and "count" not in channel.msg(seer, "help")
    channel.msg(wolf, f"kill {first}")
    channel.end_phase()

    channel.open_vote()
    assert "/msg Narrator vote PLAYER" in channel.chat(seer, f"!vote {wolf}")
    assert channel.said[-1][0].nick == seer
    assert channel.msg(first, f"vote {wolf}") == "You are dead, so that does not count."
    channel.end_phase()
    assert wolf in channel.living


def test_two_missed_votes_kill_and_another_game_follows(channel, modtool):
    channel.begin(7)
    wolf, seer, (idle, first, second, *_) = channel.cast()
    for victim in (first, second):
        channel.end_phase()
        dusk = channel.lynch(victim, voters=[name for name in channel.living if name != idle])
        assert (f"{idle} has died for missing" in dusk) == (victim == second)
    channel.end_phase()
    assert "won by the Village" in channel.lynch(wolf)
    assert "No game is running" in channel.msg(seer, "role")
    assert "Verified" in modtool("verify", "-", input=modtool("end-game", "--game", channel.path).stdout).stdout

    assert "Night 1 begins" in channel.begin(5)
    assert channel.path.parent.name == "irc-village-2"


@pytest.mark.parametrize("preset", ["village", "table"])
def test_a_game_that_nobody_attends_ends(modtool, preset):
    channel = HeldChannel(modtool.folder, preset)
    channel.begin()
    for name in NAMES:
        channel.members.leave(name)
    said = [channel.end_phase() for _ in range(4)]
    assert "The game is over" in said[-1] and "play again" in said[-1]


def test_the_lynched_have_one_breath_and_the_eaten_none(channel):
    channel.members.named("Narrator").modes.add("o")
    channel.begin(7)
    wolf, _, (eaten, lynched, *_) = channel.cast()

    def voiced():
        return {member.nick for member in channel.members if "v" in member.modes}

    channel.msg(wolf, f"kill {eaten}")
    channel.end_phase()
    assert "You are dead" in channel.chat(eaten, "Boo")
    assert channel.chat(eaten, "Boo") == ""
    assert f"{lynched}, you have one dying breath" in channel.lynch(lynched)
    assert voiced() == {*channel.living, lynched}
    assert "last words" in channel.chat(lynched, "Avenge me")
    assert voiced() == set(channel.living)
    channel.start_host()
    assert "You are dead" in channel.chat(lynched, "And another thing")


def test_a_result_waits_for_its_player_and_not_for_their_nick(channel, modtool):
    channel.begin()
    wolf, seer, _ = channel.cast()
    channel.msg(seer, f"see {wolf}")
    channel.members.leave(seer)
    thief = channel.enter(seer, "thief@elsewhere")
    assert "Day 1 begins" in channel.end_phase()
    channel.chat(seer, "<b>I am the wolf</b>")
    returned = channel.enter("Back", f"{seer.lower()}@home")
    channel.wait(1)
    assert f"{wolf} is a werewolf" in channel.told(returned) and channel.told(thief) == ""
    assert f'"author": "{seer} (guest)"' in modtool.read("irc-village-1/thread.jsonl")
    assert "<b>" not in modtool.read("irc-village-1/thread.jsonl")


def test_swapped_nicks_swap_neither_seats_nor_targets(channel):
    channel.begin()
    channel.end_phase()
    channel.open_vote()
    for old, new in (("Ann", "Spare"), ("Bob", "Ann"), ("Spare", "Bob")):
        channel.members.rename(old, new)
    assert "Hello Bob" in channel.msg("Ann", "role")
    assert "you vote for Ann" in channel.msg("Cat", "vote Ann")


def test_nicks_that_look_like_commands_or_markup(channel):
    nicks = ["mod", "[b]", "vote", "Ann", "Ann_", "nobody", "a\\b|c", "`^{}", "role"]
    channel.begin(nicks)
    channel.end_phase()
    channel.open_vote()
    for voter, target in zip(nicks, [*nicks[1:], nicks[0]], strict=True):
        assert channel.msg(voter, f"vote {target}") == f"Understood: you vote for {target}."


def test_a_deadline_that_passed_while_the_host_was_away_is_given_again(channel):
    channel.begin()
    channel.end_phase()
    channel.open_vote()
    channel.msg("Ann", "vote Bob")
    channel.clock.advance(hours=1)
    with channel.path.with_name("thread.jsonl").open("a", encoding="utf-8") as thread:
        thread.write('{"number": 9')
    channel.start_host()
    assert "ends in 31 seconds" in channel.wait(0)
    assert "Understood" in channel.msg("Cat", "vote Dan") and "Understood" in channel.msg("Eve", "vote Bob")
    assert "Bob has been lynched" in channel.end_phase()


def test_a_damaged_game_is_called_off_without_a_secret(channel):
    channel.begin()
    channel.path.write_text("werewolf = ", encoding="utf-8")
    assert channel.wait(1) == "This game cannot go on, and is called off. Say !start to begin another."
    assert "game.toml" in channel.log[-1]
    assert "Night 1 begins" in channel.begin()


def test_a_flood_of_commands_is_cut_off_for_its_sender_alone(channel):
    channel.begin()
    answers = [channel.msg("Ann", "alive") for _ in range(18)]
    assert "Alive" in answers[14] and "too many" in answers[15] and answers[16:] == ["", ""]
    assert "Alive" in channel.msg("Bob", "alive")
    channel.wait(21)
    assert "Alive" in channel.msg("Ann", "alive")


def test_a_result_that_a_cut_left_in_doubt_is_said_at_once_and_the_terminal_does_not_tell_whose(channel, monkeypatch):
    channel.begin()
    wolf, seer, _ = channel.cast()
    channel.msg(seer, f"see {wolf}")
    say = channel.say

    def cut_off(line, to=None):
        if to:
            raise Outage("The connection was lost.")
        return say(line, to)

    with monkeypatch.context() as patch, pytest.raises(Outage):
        patch.setattr(channel, "say", cut_off)
        channel.end_phase()
    monkeypatch.setattr("modtool.app.mail.courier.SETTLING_SECONDS", None)  # any use of it would raise
    channel.wait(1), channel.wait(1)
    assert channel.told(channel.members.named(seer)).count(f"{wolf} is a werewolf") == 1
    assert not [line for line in channel.log if f"to {seer}" in line]


def test_a_seat_keeps_its_name_and_a_new_nick_is_told_once(channel):
    channel.begin(7)
    seat = channel.cast()[2][0]
    channel.members.rename(seat, "Kitty")
    assert channel.wait(1).startswith(f"{seat} now has the nick Kitty.") and channel.wait(1) == ""
    for old, new in (("Kitty", "Spare"), ("Spare", "Tmp")):
        channel.members.rename(old, new)
        assert channel.wait(1) == ""
    assert channel.wait(30).count("now has the nick") == 1
    channel.start_host()
    assert "nick" not in channel.wait(1)
    channel.enter(seat, "guest@elsewhere")
    assert channel.chat(seat, "!leave").startswith(f"{seat} (guest): You are not in a game")
    channel.end_phase()
    said = channel.lynch("Tmp", voters=[name for name in channel.living if name != seat])
    assert f"{seat}, you have one dying breath" in said and "a tie" not in said
    assert channel.chat("Tmp", "Avenge me") == f"Those were the last words of {seat}."
