"""Single lines of the presets' rulebooks."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from modtool.game.events.night import Choice, Round
from modtool.roles.definitions import deck_of
from modtool.variants.one_night.play import night_of
from tests.helpers import DAY_ONE, FIVE, make_game, make_thread
from tests.variants.tables import NIGHT, SEED, close, deal_event, lay, night, vote

EVERY_CARD = list(deck_of("one-night"))


def whole_deck(seed, hand_size, settings):
    cards = random.Random(seed).sample(EVERY_CARD, len(EVERY_CARD))
    players = (len(cards) - 3) // hand_size
    hands = {f"P{n}": cards[n * hand_size : (n + 1) * hand_size] for n in range(players)}
    center = cards[players * hand_size :]
    rules = {"preset": "one-night", "hand_size": hand_size, "center_cards": len(center), "curator_shows": True}
    return make_game(list(hands), [deal_event(hands, center, settings), NIGHT], rules, seed=SEED)


def played(game, choose):
    while not (now := night_of(game)).is_over:
        choices = [Choice(card=turn.card, step=turn.step.key, targets=choose(turn)) for turn in now.turns]
        game = replace(game, events=(*game.events, Round(choices=tuple(choices))))
    return now


@pytest.mark.parametrize("hand_size", [1, 2])
@pytest.mark.parametrize("seed", range(8))
def test_six_rounds_end_as_the_same_choices_do_in_the_wake_order(seed, hand_size):
    chance, made = random.Random(seed), {}

    def at_random(turn):
        return made.setdefault((turn.card, turn.step.key), chance.choice(turn.options))

    long = played(whole_deck(seed, hand_size, ()), at_random)  # a deal that does not record the setting
    short = played(whole_deck(seed, hand_size, ["six_rounds = true"]), lambda t: made.get((t.card, t.step.key), ()))
    assert short.rounds == 6 < long.rounds
    assert (repr(short.table.cards), short.table.artifacts) == (repr(long.table.cards), long.table.artifacts)
    assert sorted(map(repr, short.table.sights)) == sorted(map(repr, long.table.sights))


def test_a_vote_for_oneself_counts_in_one_night(modtool):
    lay(modtool, Ann="tanner", Bob="villager", Cat="werewolf")
    close(modtool, "Cat: no action")
    assert vote(modtool, {"Ann": "Ann", "Bob": "Ann", "Cat": "Bob"})[0] == ["Ann"]


@pytest.mark.parametrize(
    ("bob", "his_line", "file"), [("sentinel", "Bob: no action\n", "night.txt"), ("villager", "", "2.txt")]
)
def test_the_same_words_in_a_new_file_answer_the_new_round(modtool, bob, his_line, file):
    lay(modtool, Ann="sentinel seer", Bob=bob, Cat="villager")
    modtool.write("night.txt", f"Ann: no action\n{his_line}")
    modtool("night", "night.txt", "--commit")
    assert "Waiting for Ann" in modtool("night", "night.txt", "--commit", status=1).output
    modtool.write(file, "Ann: no action\n")
    assert "repeats an earlier round's" in modtool("night", file, "--commit").output
    assert night(modtool).is_over


def test_status_names_the_round(modtool):
    lay(modtool, Ann="witch", Bob="villager", Cat="villager")
    modtool.thread()
    assert "Night 1, round 1 of 2" in modtool("status").stdout
    close(modtool, "Ann: view center 1")
    assert "Night 1, round 2 of 2" in modtool("status").stdout


@pytest.mark.parametrize(
    ("players", "own", "first"), [(3, {}, "day"), (4, {}, "night"), (3, {"start": "night"}, "night")]
)
def test_a_table_of_three_votes_before_the_first_kill(modtool, players, own, first):
    modtool.game(FIVE[:players], [], {"preset": "table", **own})
    modtool.thread()
    modtool("deal")
    modtool("pms")
    assert f"Next: modtool record {first}" in modtool("status").stdout
    assert ("starts by day" in modtool("opening").stdout) == (first == "day")
    modtool("record", first)
    assert modtool.state.number == 1
    assert "has changed" not in modtool("check").output


def test_a_five_minute_day_has_all_five(modtool):
    modtool.game(events=[], rules={"preset": "table", "start": "day", "day_length": "5 minutes"})
    modtool.thread()
    before = datetime.now(UTC)
    modtool("record", "day")
    assert modtool.state.deadline >= before + timedelta(minutes=5)


@pytest.mark.parametrize(("day", "told"), [(1, []), (2, ["no spectator"]), (3, ["no replacement"])])
def test_blitz_warns_of_a_late_replacement(modtool, day, told):
    modtool.game(events=[{**DAY_ONE, "number": day}], rules={"preset": "blitz"})
    modtool.thread()
    notes = modtool("record", "replace", "Ann", "Zed").stderr
    assert [words for words in ("no spectator", "no replacement") if words in notes] == told


def test_an_out_in_the_thread_is_pointed_out(modtool):
    modtool.game(rules={"preset": "blitz"})
    modtool.posts(make_thread("Ann: <b>/out</b>").posts)
    assert '"/out"' in modtool("status").stdout
