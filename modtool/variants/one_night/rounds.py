"""Closes a round: the moderator's report, and the events that record it."""

from collections.abc import Iterator
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.draws import Draw
from modtool.game.events.night import Become, Dawn, Deed, Result
from modtool.game.events.variants import Choice, Round
from modtool.game.model import Game
from modtool.night.entries import Entry
from modtool.night.history import with_events
from modtool.night.report import Report
from modtool.roles.definitions import deck_of
from modtool.variants.one_night.actions import Targets, Turn
from modtool.variants.one_night.ending import final_role
from modtool.variants.one_night.orders import form_of, read_answers
from modtool.variants.one_night.play import Night, fair_draw, night_of
from modtool.variants.one_night.table import Table
from modtool.variants.one_night.views import Namer


def open_round(game: Game) -> Night:
    night = night_of(game)
    if night.is_over:
        raise ModtoolError("This game has one night, and it is over. Go on with the day, or run: modtool undo")
    return night


def close_round(game: Game, entries: list[Entry]) -> Report:
    night = open_round(game)
    answers = read_answers(game, night, entries)
    awaited = [turn for turn in night.turns if turn not in answers.chosen and game.state[turn.player].alive]
    draws: list[Draw] = []
    choices = [
        Choice(card=turn.card, step=turn.step.key, targets=targets)
        for turn in night.turns
        if turn not in awaited and (targets := answers.chosen.get(turn, ((),))[0] or _forced(game, turn, draws))
    ]
    closing = Round(choices=tuple(choices), lines=tuple(answers.used))
    after = night_of(with_events(game, [closing]))
    dawn = replace(_account(game, after.table), rulings=tuple(map(str, answers.rulings.all)))
    ending: list[Event] = [*_new_roles(game, after.table), dawn] if after.is_over else []
    return Report(
        night=game.state.number,
        dawn=dawn,
        events=(*draws, *after.draws[len(night.draws) :], closing, *ending),
        deaths={},
        verdicts=answers.verdicts.in_order(),
        silent=tuple(dict.fromkeys(game.state[turn.player].name for turn in awaited)),
        questions=(
            *answers.questions,
            *answers.verdicts.questions(entries, False),
            *(_waiting(game, turn) for turn in awaited),
        ),
        notes=(*answers.notes, *(f"Drawn, {draw.purpose}: {draw.result}." for draw in draws), *_pace(game, after)),
    )


def _forced(game: Game, turn: Turn, draws: list[Draw]) -> Targets:
    if not turn.step.must:
        return ()
    draws.append(fair_draw(game, f"{turn.step.key} of {turn.card}", [option[0] for option in turn.options]))
    return (draws[-1].result,)


def _waiting(game: Game, turn: Turn) -> str:
    name, otherwise = game.state[turn.player].name, "to have it drawn" if turn.step.must else "to pass"
    return f'Waiting for {name}: {form_of(turn)}. Add their line, or {otherwise}: "{name}: no {turn.step.verb}".'


def _pace(game: Game, after: Night) -> Iterator[str]:
    yield f"This is round {after.closed} of {after.rounds}."
    if after.turns:
        yield f"The next waits for: {', '.join(dict.fromkeys(game.state[turn.player].name for turn in after.turns))}."
    elif not after.is_over:
        yield "The next waits for nobody. Give it as long as any other, or players will know."


def _account(game: Game, table: Table) -> Dawn:
    """The whole night so far."""
    namer = Namer(game, table)
    return Dawn(
        actions=tuple(
            Deed(player=namer(move.player), ability=move.role, verb=move.verb, targets=tuple(map(namer, move.targets)))
            for move in table.moves
        ),
        results=tuple(
            Result(
                player=namer(player),
                ability=sight.kind,
                target=sight.place and namer(sight.place),
                result=sight.what or tuple(map(namer, sight.players)),
            )
            for player, sight in table.sights
        ),
    )


def _new_roles(game: Game, table: Table) -> Iterator[Become]:
    for seat in game.state.seats:
        if (role := final_role(table, seat.key)) != seat.role:
            team = deck_of(game.rules.mechanics)[role].team
            yield Become(player=seat.name, role=role, team=team, modifiers=seat.modifiers)
