"""A whole night: from the file's entries to a report for the moderator, and the events that would record it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from modtool.game.events import Event
from modtool.game.events.night import Become, Dawn, Notice, Use, Victim
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.night.board import Board
from modtool.night.cast import Action, Actor, cast_of, killers, living
from modtool.night.desk import Desk
from modtool.night.entries import Entry
from modtool.night.history import gaining, heirlooms, role_changes, uses_left, with_events
from modtool.night.kills import Kills
from modtool.night.ordering import settle_all
from modtool.night.reasons import deed_of
from modtool.night.results import notices_of, results_of
from modtool.night.rulings import read_rulings
from modtool.night.submissions import Verdict, collect
from modtool.roles.catalogue import flip_of, lovers_of


@dataclass(frozen=True, kw_only=True)
class Report:
    """Plain values, for any kind of night. While there are `questions`, the outcome is only provisional."""

    night: int
    dawn: Dawn  # actions, results and notices; it is also the last of `events`
    events: tuple[Event, ...]
    deaths: dict[str, str]  # name -> why
    verdicts: tuple[Verdict, ...] = ()
    silent: tuple[str, ...] = ()
    loops: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    uses_left: tuple[tuple[str, str, int], ...] = ()  # player, ability, uses


def resolve_night(game: Game, entries: list[Entry]) -> Report:
    # Deaths typed into the game file by hand have not passed on their roles yet.
    overdue = role_changes(game)
    game = with_events(game, overdue)
    cast = cast_of(game)
    rulings, questions = read_rulings(entries, cast, game)
    desk = Desk(game, cast, rulings, questions)
    sent = collect([entry for entry in entries if not entry.by_moderator], desk)
    board = Board(desk)
    loops = settle_all(sent.actions, board)
    kills = Kills(board)
    _check_rulings(sent.actions, board)
    dawn = _dawn(sent.actions, board, kills)
    events: list[Event] = [*_uses(sent.actions, board, kills), *_deaths(kills, desk)]
    events += [replace(gaining(game, a.seat, "recruited"), cause="recruited") for a in _recruits(kills)]
    events += role_changes(with_events(game, events))
    after = with_events(game, events)
    return Report(
        night=game.state.number,
        dawn=dawn,
        events=(*overdue, *desk.draws, *events, dawn),
        deaths={actor.name: kills.dead[actor].why for actor in cast.values() if actor in kills.dead},
        verdicts=tuple(sent.verdicts),
        silent=tuple(actor.name for actor in sent.silent),
        loops=tuple(loops),
        questions=tuple(desk.questions),
        notes=(*desk.notes, *_if_last_nights(sent.verdicts, entries, sent.actions, game), *_roster_notes(desk)),
        uses_left=tuple((s.name, *left) for s in after.state.seats for left in uses_left(after, s).items()),
    )


def changes_in(report: Report) -> list[Become]:
    return [event for event in report.events if isinstance(event, Become)]


def _recruits(kills: Kills) -> list[Actor]:
    return [actor for actor in kills.recruited if actor not in kills.dead]


def _dawn(actions: list[Action], board: Board, kills: Kills) -> Dawn:
    desk, rules = board.desk, board.rules

    def is_sent(actor: Actor) -> bool:
        return rules.tell_dead or actor not in kills.dead

    notices = list(notices_of(actions, board))
    for recruit in _recruits(kills):
        notices += [(a, Notice(player=a.name, kind="joined", about=recruit.name)) for a in killers(desk.cast)]
    # Sorted by what the reader sees, since any other order could tell who was behind a notice.
    notices.sort(
        key=lambda pair: (pair[1].player, pair[1].kind, "" if pair[1].kind == "message" else pair[1].about or "")
    )
    return Dawn(
        victims=tuple(
            Victim(
                player=actor.name,
                flip=flip_of(desk.game, actor.seat).text or None,
                cause=kills.dead[actor].cause if rules.show_cause else None,
            )
            for actor in desk.cast.values()
            if actor in kills.dead
        ),
        actions=tuple(deed_of(action, actions, board, kills) for action in actions),
        results=tuple(replace(result, sent=is_sent(actor)) for actor, result in results_of(actions, board, kills.dead)),
        notices=tuple(replace(notice, sent=is_sent(actor)) for actor, notice in notices),
        rulings=tuple(map(str, desk.rulings.all)),
    )


def _uses(actions: list[Action], board: Board, kills: Kills) -> Iterator[Use]:
    free = ("cancelled", "blocked") if board.rules.blocked_shot == "refunded" else ("cancelled",)
    for action in actions:
        if action.ability.shots is not None and board.outcomes[action].status not in free:
            yield Use(player=action.actor.name, ability=action.ability.name)
    bribers = {host for action, host in board.visits() if host is not action.actor}
    for actor in living(board.desk.cast):
        for ability in actor.passives:
            times = int(actor in bribers) if ability.name == "bribing" else kills.spent[actor, ability.name]
            if ability.shots is not None and actor.left[ability.name]:
                yield from [Use(player=actor.name, ability=ability.name)] * times


def _deaths(kills: Kills, desk: Desk) -> list[Death]:
    """In the roster's order, unless a ruling says who died first. That matters to a universal backup."""
    dead = [actor for actor in desk.cast.values() if actor in kills.dead]
    dead.sort(key=lambda actor: not desk.rulings.on("first", actor))
    for heir in (actor for actor in living(desk.cast) if actor not in kills.dead):
        sources = heirlooms(desk.game, heir.seat, [actor.seat for actor in dead])
        if len(sources) > 1 and not desk.rulings.on("first", desk.cast[sources[0].key]):
            desk.ask(
                f"{' and '.join(seat.name for seat in sources)} die together, and {heir.name} can take only one role. "
                f'Say whose with a line such as "mod: first {sources[0].name}".'
            )
    return [Death(player=actor.name, cause="night") for actor in dead]


def _check_rulings(actions: list[Action], board: Board) -> None:
    """A ruling that changes nothing is a slip, and a manual action needs one."""
    desk, rulings = board.desk, board.desk.rulings
    for ruling in (*rulings.of("force"), *rulings.of("cancel")):
        if not any(ruling.covers(action.actor, action.ability) for action in actions):
            desk.ask(
                f"The ruling on line {ruling.line} is about an action that {ruling.actor.name} is not taking. "
                f'Remove it, or accept a refused line with "mod: allow {ruling.actor.name}".'
            )
    for action in board.worked("manual"):
        involved = (action.actor, *board.outcomes[action].targets)
        if not any(r.actor in involved or (action.words and r.kind != "allow") for r in rulings.all):
            name = action.actor.name
            desk.ask(
                f'{action} needs your ruling. Add a line such as "mod: result {name}: your words", '
                f'"mod: kill NAME", or "mod: force {name}" if there is nothing to tell.'
            )


def _if_last_nights(verdicts: list[Verdict], entries: list[Entry], actions: list[Action], game: Game) -> Iterator[str]:
    last = {(deed.player, deed.targets) for dawn in game.events_of(Dawn)[-1:] for deed in dawn.actions}
    sent = {(a.actor.name, tuple(target.name for target in a.targets)) for a in actions if a.source == "sent"}
    if sent and sent <= last and len(verdicts) > 1 and not any(entry.dated for entry in entries):
        yield f"Every action here was also last night's. Be sure that this is the file for night {game.state.number}."


def _roster_notes(desk: Desk) -> Iterator[str]:
    if unknown := [actor.name for actor in living(desk.cast) if actor.role is None]:
        yield f"The game file gives no role to {', '.join(unknown)}. They are treated as having no ability."
    for actor in living(desk.cast):
        for lover in lovers_of(desk.game, actor.seat):
            if not lover.alive:
                yield f'{actor.name} outlives their lover {lover.name}. To mend that: "mod: kill {actor.name}".'
        bound = {modifier for ability in (*actor.abilities, *actor.passives) for modifier in ability.modifiers}
        for name in sorted(actor.modifiers - {modifier.name for modifier in bound} - {"disabled"}):
            if name.endswith(("-shot", "-night")) and any(ability.team_kill for ability in actor.abilities):
                yield f'{actor.name}\'s "{name}" has no effect: limits never bind the team kill.'
