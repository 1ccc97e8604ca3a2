"""What is picked, pasted and withdrawn by night, and kept beside the game."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import islice, product

import pytest

from modtool.app.core.kept import keep_typed, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.night.resolve import night_report
from modtool.app.night.tonight import keep_pasted, keep_picked, keep_ruling, tonight, withdraw
from modtool.app.plans import Stale
from modtool.errors import ModtoolError
from modtool.game.events.night import Round
from modtool.roles.definitions import deck_of
from modtool.submissions.lines import read_submissions
from modtool.variants import mechanics_of
from tests.helpers import opened
from tests.played import CAST

NIGHT = [{"type": "night", "number": 1}]
NAMES = ["Ann", "Ann Lee", "no one", "x_X", "Mr. Kill", "Zoë", "R2-D2"]


def offers(game):
    return mechanics_of(game.game).offers(game.game)


def would_count(game, line):
    verdicts = night_report(game, read_submissions(line, "the action", game.game, game.now())).verdicts
    return [verdict.status for verdict in verdicts] == ["counted"]


def legal_lines(game):
    for offer in offers(game):
        fillings = (picked for picked in product(*offer.blanks) if len(set(picked)) == len(picked))
        yield from (offer.line(picked, "hello there") for picked in islice(fillings, 8))


def test_whatever_a_role_is_offered_would_count(modtool):
    roles = sorted(deck_of("standard"))
    for start in range(0, len(roles), len(NAMES)):
        players = [{"name": name, "role": role} for name, role in zip(NAMES, roles[start:] + roles, strict=False)]
        game = opened(modtool.game(players, NIGHT))
        assert [line for line in legal_lines(game) if not would_count(game, line)] == []


@pytest.mark.parametrize("night", [0, 1])
def test_whatever_roulette_offers_would_count(modtool, night):
    players = [{"name": name, "role": "goon" if name == "x_X" else "vanilla-townie"} for name in NAMES]
    game = opened(modtool.game(players, [{"type": "night", "number": night}], {"mechanics": "roulette"}))
    lines = list(legal_lines(game))
    assert any(line.startswith(f"x_X: {'load' if night else 'hate'} Ann, ") for line in lines)
    assert [line for line in lines if not would_count(game, line)] == []


@pytest.mark.parametrize("seed", ["a", "b", "c"])
def test_one_night_can_be_picked_or_passed_round_after_round(modtool, seed):
    deck = (
        "werewolf, alpha-wolf, doppelganger, seer, witch, robber, troublemaker, drunk, paranormal-investigator, curator"
    )
    path = modtool.game(NAMES, [], {"preset": "one-night"}, setup=deck, seed=seed * 64, thread=None)
    modtool("deal")
    modtool("record", "night")
    while not modtool.state.ended:
        game = opened(path)
        assert [line for line in legal_lines(game) if not would_count(game, line)] == []
        for offer in (offer for offer in offers(game) if offer.blanks):
            keep_picked(game, period_of(game.game), offer.player, offer.verb, [offer.blanks[0][-1]])
        keep_typed(game, "mod: allow Ann")
        modtool("night", "--commit")
    assert len(opened(path).game.events_of(Round)) > 1


def test_a_pick_must_be_on_offer_and_for_this_night(modtool):
    game = opened(modtool.game(CAST, NIGHT))
    with pytest.raises(ModtoolError, match="Nothing was entered"):
        keep_picked(game, "night-1", "Bob", "protect", ["Bob"])
    with pytest.raises(Stale):
        keep_picked(game, "night-0", "Bob", "protect", ["Ann"])
    assert tonight(game).entries == []


def test_a_pm_that_is_pasted_again_stays_withdrawn(modtool):
    game = opened(modtool.game(CAST, NIGHT))
    message = "From: Dan\nSent: 2020-01-05 19:30 UTC\n\nkill Ann or Bob\n"
    keep_pasted(game, "night-1", message)
    assert tonight(game).report.questions
    withdraw(game, "night-1", tonight(game).entries[0].submission.id)
    keep_pasted(game, "night-1", f"Bob: protect Ann\n\n{message}")
    assert [entry.is_withdrawn for entry in tonight(game).entries] == [True, False]
    assert not tonight(game).report.questions


def test_a_time_keeps_the_date_on_which_it_was_typed(modtool):
    path, typed_at = modtool.game(CAST, NIGHT), datetime(2027, 3, 1, 20, tzinfo=UTC)
    keep_pasted(OpenGame(path, lambda: typed_at), "night-1", "Dan: kill Ann @ 19:30")
    [entry] = tonight(OpenGame(path, lambda: typed_at + timedelta(days=2))).entries
    assert entry.submission.time == typed_at - timedelta(minutes=30)


def test_the_command_line_says_when_it_leaves_kept_pms_out(game):
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Ann")
    game("night", "--inbox")
    keep_typed(game.opened, "Bob: protect Cat")
    assert "modtool night --inbox" in game("night").stderr


def test_entries_that_are_saved_at_once_are_all_kept(modtool):
    path, lines = modtool.game(CAST, NIGHT), [f"mod: tell Ann: word {number}" for number in range(8)]
    with ThreadPoolExecutor(len(lines)) as pool:
        list(pool.map(lambda line: keep_typed(opened(path), line), lines))
    assert sorted(message.text for message in kept_messages(opened(path))) == lines


@pytest.mark.parametrize(("forced", "dies"), [(("Ann", "Bob"), "Max"), (("Bob", "Ann"), "Dan")])
def test_forced_actions_apply_in_the_order_of_their_rulings(modtool, forced, dies):
    roles = {"Ann": "bus-driver", "Bob": "bus-driver", "Cat": "vanilla-townie", "Dan": "vanilla-townie", "Max": "goon"}
    game = opened(modtool.game([{"name": name, "role": role} for name, role in roles.items()], NIGHT))
    actions = "Ann: swap Cat, Dan\nBob: swap Dan, Max\nMax: kill Cat\n"
    modtool.write("actions.txt", actions + "".join(f"mod: force {name}\n" for name in forced))
    assert modtool.json("night", "actions.txt")["deaths"] == [dies]
    keep_pasted(game, "night-1", actions)
    for name in forced:
        keep_ruling(game, "night-1", "force", name)
    assert modtool.json("night")["deaths"] == [dies]
