"""Closes a round: the moderator's report, and the events that record it."""

from collections.abc import Iterator

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.draws import Draw
from modtool.game.events.night import Become, Dawn, Deed, Result
from modtool.game.events.variants import Choice, Round
from modtool.game.model import Game
from modtool.night.history import with_events
from modtool.night.report import Report, report_of
from modtool.notes import Note, fix, info, question
from modtool.roles.definitions import deck_of
from modtool.submissions.submission import Submission
from modtool.variants.one_night.ending import final_role
from modtool.variants.one_night.orders import RoundAnswers, form_of
from modtool.variants.one_night.play import NightSoFar, Targets, Turn, fair_draw, night_of
from modtool.variants.one_night.table import CardTable
from modtool.variants.one_night.views import PlaceNamer


def open_round(game: Game) -> NightSoFar:
    night = night_of(game)
    if night.is_over:
        raise ModtoolError("This game has one night, and it is over.", fix("Go on with the day, or go back", "undo"))
    return night


def close_round(game: Game, submissions: list[Submission]) -> Report:
    night = open_round(game)
    answers = RoundAnswers(game, night, submissions)
    awaited = [turn for turn in night.turns if turn not in answers.chosen and game.state[turn.player].alive]
    draws: list[Draw] = []
    choices = []
    for turn in night.turns:
        if turn not in awaited and (targets := answers.targets_for(turn) or _forced(game, turn, draws)):
            choices.append(Choice(card=turn.card, step=turn.step.key, targets=targets))
    closing = Round(
        choices=tuple(choices), lines=answers.used_lines(), file=next((one.file for one in submissions), None)
    )
    after = night_of(with_events(game, [closing]))
    dawn = _account(answers, after.table)
    ending: list[Event] = [*_new_roles(game, after.table), dawn] if after.is_over else []
    events = [*draws, *after.draws[len(night.draws) :], closing, *ending]
    answers.questions += answers.verdicts.questions(anyone_silent=False)
    answers.questions += [_waiting(game, turn) for turn in awaited]
    answers.notes += [info("night.drawn", purpose=draw.purpose, result=draw.result) for draw in draws]
    answers.notes += _pace(game, after)
    return report_of(answers, dawn, events, deaths={}, silent=[game.state[turn.player] for turn in awaited])


def _forced(game: Game, turn: Turn, draws: list[Draw]) -> Targets:
    if not turn.step.must:
        return ()
    draws.append(fair_draw(game, f"{turn.step.key} of {turn.card}", [option[0] for option in turn.options]))
    return (draws[-1].result,)


def _waiting(game: Game, turn: Turn) -> Note:
    code = "night.awaited-or-drawn" if turn.step.must else "night.awaited"
    return question(code, player=game.state[turn.player].name, form=form_of(turn), verb=turn.step.verb)


def _pace(game: Game, after: NightSoFar) -> Iterator[Note]:
    yield info("night.round", round=after.closed, rounds=after.rounds)
    if after.turns:
        yield info("night.next-round", players=list(dict.fromkeys(game.state[one.player].name for one in after.turns)))
    elif not after.is_over:
        yield info("night.idle-round")


def _account(answers: RoundAnswers, table: CardTable) -> Dawn:
    """The record of the whole night so far."""
    namer = PlaceNamer(answers.game, table)
    deeds, results = [], []
    for move in table.moves:
        targets = tuple(map(namer, move.targets))
        deeds.append(Deed(player=namer(move.player), ability=move.role, verb=move.verb, targets=targets))
    for player, sight in table.sights:
        place = sight.place and namer(sight.place)
        seen = sight.what or tuple(map(namer, sight.players))
        results.append(Result(player=namer(player), ability=sight.kind, target=place, result=seen))
    return answers.dawn({}, deeds, results)


def _new_roles(game: Game, table: CardTable) -> Iterator[Become]:
    for seat in game.state.seats:
        if (role := final_role(table, seat.key)) != seat.role:
            team = deck_of(game.rules.mechanics)[role].team
            yield Become(player=seat.name, role=role, team=team, modifiers=seat.modifiers)
