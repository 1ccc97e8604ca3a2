"""A whole night: from its submissions to a report for the moderator, and the events that would record it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from modtool.game.events import Event
from modtool.game.events.deal import Draw
from modtool.game.events.night import Become, Dawn, Deed, Notice, Round, Use
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Action, actors_of, binds_the_next_night, killers, living, usable
from modtool.night.history import inheritable_seats, role_changes, uses_left, with_events, with_modifier
from modtool.night.kills import Kills
from modtool.night.marks import Marks
from modtool.night.open_night import OpenNight
from modtool.night.ordering import settle_all
from modtool.night.recruiting import Recruiting
from modtool.night.results import notices_of, results_of
from modtool.night.settled_actions import SettledActions, overlooks
from modtool.night.standing_actions import standing_actions
from modtool.notes import Note, info
from modtool.roles.definitions import TOWN
from modtool.roles.problems import misread_modifiers
from modtool.roles.seats import lovers_of, team_of
from modtool.submissions.submission import Submission
from modtool.submissions.time_questions import Timing
from modtool.submissions.verdicts import SubmissionVerdict, rulings_on, withdrawing


@dataclass(frozen=True, kw_only=True)
class Report:
    """What any kind of night came to. While there are `questions`, the outcome is only provisional."""

    night: int
    dawn: Dawn  # actions, results and notices; it is also the last of `events`
    events: tuple[Event, ...]
    deaths: dict[str, str]  # name -> why
    verdicts: tuple[SubmissionVerdict, ...]
    silent: tuple[str, ...]
    other_questions: tuple[Note, ...]
    notes: tuple[Note, ...]
    time_questions: tuple[Note, ...] = ()
    without_a_kill: tuple[str, ...] = ()  # those whose team still needs a word from one of them on its kill
    only_kill: tuple[str, ...] = ()  # those who have nothing but the team kill tonight
    loops: tuple[str, ...] = ()
    uses_left: tuple[tuple[str, str, int], ...] = ()  # player, ability, uses

    @property
    def questions(self) -> tuple[Note, ...]:
        return (*self.other_questions, *self.time_questions)


def report_of(
    tonight: OpenNight, dawn: Dawn, events: Iterable[Event], deaths: dict[str, str], silent: Iterable[Seat]
) -> Report:
    return Report(
        night=tonight.game.state.number,
        dawn=dawn,
        events=tuple(events),
        deaths=deaths,
        verdicts=tonight.verdicts.in_order(),
        silent=tuple(dict.fromkeys(seat.name for seat in silent)),
        other_questions=tuple(tonight.questions),
        notes=tuple(tonight.notes),
        without_a_kill=tuple(tonight.without_a_kill),
        only_kill=tuple(tonight.only_kill),
    )


def resolve_night(game: Game, submissions: list[Submission]) -> Report:
    # Deaths typed into the game file by hand have not passed on their roles yet.
    overdue = role_changes(game)
    game = with_events(game, overdue)
    tonight = OpenNight(game, submissions)
    actions, silent = standing_actions(tonight)
    settled = SettledActions(tonight, actions)
    loops = settle_all(settled)
    marks = Marks(settled)
    kills = Kills(settled, marks)
    recruiting = Recruiting(settled, kills.dead)
    _check_rulings(settled)
    dawn = _dawn(settled, kills, recruiting)
    events: list[Event] = [*_uses(settled, kills), *marks.events, *_deaths(kills, tonight), *recruiting.changes]
    events += [replace(with_modifier(game, a.seat, "recruited"), cause="recruited") for a in kills.recruited]
    events += role_changes(with_events(game, events))
    after = with_events(game, events)
    left = tuple((seat.name, *uses) for seat in after.state.seats for uses in uses_left(after, seat).items())
    deaths = {actor.name: kills.dead[actor].why for actor in tonight.actors.values() if actor in kills.dead}
    _check_if_last_nights(actions, tonight)
    tonight.notes += [*_roster_notes(tonight), *_unused_kills(actions, tonight)]
    report = report_of(tonight, dawn, [*overdue, *tonight.draws, *events, dawn], deaths, silent)
    return replace(report, loops=tuple(loops), uses_left=left)


def changes_in(report: Report) -> list[Become]:
    return [event for event in report.events if isinstance(event, Become)]


def _dawn(settled: SettledActions, kills: Kills, recruiting: Recruiting) -> Dawn:
    actors = settled.tonight.actors
    causes = {actor.seat.key: death.cause for actor, death in kills.dead.items()}
    deeds = [deed_of(action, settled, kills, recruiting) for action in settled.actions]
    results = [result for actor in living(actors) for result in results_of(actor, settled, kills.dead)]
    notices = [*notices_of(settled), *kills.marks.notices, *recruiting.notices]
    for recruit in kills.recruited:
        partners = killers(actors, recruit.team)
        notices += [Notice(player=partner.name, kind="joined", about=recruit.name) for partner in partners]
    return settled.tonight.dawn(causes, deeds, results, notices)


def _uses(settled: SettledActions, kills: Kills) -> Iterator[Use]:
    for action in settled.actions:
        if action.ability.shots is not None and settled.is_spent(action):
            yield Use(player=action.actor.name, ability=action.ability.name)
    bribers = {host for _, host in settled.visits_to_holders("bribing")}
    for actor in living(settled.tonight.actors):
        for ability in actor.passives:
            times = int(actor in bribers) if ability.name == "bribing" else kills.spent[actor, ability.name]
            if ability.shots is not None and actor.left[ability.name]:
                yield from [Use(player=actor.name, ability=ability.name)] * times


def _deaths(kills: Kills, tonight: OpenNight) -> list[Death]:
    """The deaths, in the roster's order unless a ruling says who died first. A universal backup goes by it."""
    dead = [actor for actor in tonight.actors.values() if actor in kills.dead]
    dead.sort(key=lambda actor: not tonight.rulings.on("first", actor))
    for heir in (actor for actor in living(tonight.actors) if actor not in kills.dead):
        sources = inheritable_seats(tonight.game, heir.seat, [actor.seat for actor in dead])
        if len(sources) > 1 and not tonight.rulings.on("first", tonight.actors[sources[0].key]):
            names = [seat.name for seat in sources]
            fixes = rulings_on(names, "first")
            tonight.ask("night.two-roles-to-inherit", *fixes, players=names, player=names[0], heir=heir.name)
    return [Death(player=actor.name, cause="night") for actor in dead]


def _check_rulings(settled: SettledActions) -> None:
    """Asks about a ruling that changes nothing, and about a manual action that has none."""
    tonight, rulings = settled.tonight, settled.tonight.rulings
    for ruling in (*rulings.of("force"), *rulings.of("cancel")):
        if not any(ruling.covers(action.actor, action.ability) for action in settled.actions):
            fixes = [withdrawing(ruling.submission), *rulings_on([ruling.actor.name], "allow")]
            tonight.ask("night.idle-ruling", *fixes, origin=str(ruling.submission.origin), player=ruling.actor.name)
    for action in settled.worked("manual"):
        involved = (action.actor, *settled.outcomes[action].targets)
        if not any(r.actor in involved or (action.words and r.kind != "allow") for r in rulings.all):
            fixes = rulings_on([action.actor.name], "result", "force", "cancel")
            tonight.ask("night.manual-action", *fixes, action=str(action), player=action.actor.name)


def _check_if_last_nights(actions: list[Action], tonight: OpenNight) -> None:
    """Asks if the lines seem to be last night's: all are repeats, or are refused because of what they did then."""
    game, number = tonight.game, tonight.game.state.number
    undated = [one for one in tonight.verdicts.submissions if not (one.names_phase or (one.is_message and one.time))]
    senders = {one.seat.name for one in undated if one.seat}
    last = {(deed.player, deed.verb, deed.targets) for dawn in game.events_of(Dawn)[-1:] for deed in dawn.actions}
    sent = {(a.actor.name, a.ability.verb, tuple(t.name for t in a.targets)) for a in actions if a.source == "sent"}
    repeated = {action for action in sent if action[0] in senders}
    refused = {verdict.id for verdict in tonight.verdicts.in_order() if verdict.status == "refused"}
    is_spent = {player for player, *_ in last} == senders and all(one.id in refused for one in undated)
    if len(undated) < 2 or not (repeated <= last if repeated else is_spent):
        return
    if all(one.is_message for one in undated):  # a heading says nothing of a message
        tonight.notes.append(info("night.last-nights-messages", night=number))
    elif not any(one.names_phase and one.file for one in tonight.verdicts.submissions):
        tonight.ask("night.last-nights-lines", night=number)


def _unused_kills(actions: list[Action], tonight: OpenNight) -> Iterator[Note]:
    for action in (action for action in actions if action.does("kill")):
        for other in usable(action.actor, tonight.game):
            if other.name in ("strongman", "ninja") and not action.ability.has(other.name):
                yield info("night.plain-kill", action=str(action), style=other.name, verb=other.verb)


def _roster_notes(tonight: OpenNight) -> Iterator[Note]:
    if unknown := [actor.name for actor in living(tonight.actors) if actor.role is None]:
        yield info("night.no-role", players=unknown)
    yield from map(info, misread_modifiers(tonight.game))
    for actor in living(tonight.actors):
        for lover in lovers_of(tonight.game, actor.seat):
            if not lover.alive:
                yield info("night.outlives-lover", player=actor.name, lover=lover.name)
        bound = {modifier for ability in (*actor.abilities, *actor.passives) for modifier in ability.modifiers}
        for name in sorted(actor.modifiers - {modifier.name for modifier in bound} - {"disabled"}):
            if name.endswith(("-shot", "-night")) and actor.shares_kill:
                yield info("night.idle-limit", player=actor.name, modifier=name)


def with_time_questions(
    game: Game, submissions: list[Submission], resolve: Callable[[Game, list[Submission]], Report]
) -> Report:
    """Resolves the night in the likeliest order, and again in any other that is possible."""
    timing = Timing(submissions, game)
    report = resolve(game, timing.submissions)

    def rivals(seat: Seat) -> str:
        if report.loops and game.rules.tied_loop == "first-submitted":
            return ""
        return seat.key if team_of(game, seat) == TOWN else f"team {team_of(game, seat)}"

    asked = timing.questions(
        lambda other: list(_outcome(game, resolve(game, other))) != list(_outcome(game, report)),
        rivals=rivals,
        idle={verdict.id for verdict in report.verdicts if verdict.status == "ignored"},
        refused={verdict.id for verdict in report.verdicts if verdict.status == "refused"},
    )
    return replace(report, time_questions=asked)


def _outcome(game: Game, report: Report) -> Iterator[object]:
    """All that a player is told, or that a later phase rests on."""
    yield bool(report.questions)
    for event in report.events:
        if isinstance(event, Round):
            yield event.choices
        elif isinstance(event, Dawn):
            yield replace(event, actions=(), rulings=())
        elif not isinstance(event, Draw):
            yield event
    binding = {
        (actor.name, ability.name)
        for actor in actors_of(game).values()
        for ability in actor.abilities
        if binds_the_next_night(ability, game)
    }
    yield [(deed.player, deed.targets) for deed in report.dawn.actions if (deed.player, deed.ability) in binding]


def deed_of(action: Action, settled: SettledActions, kills: Kills, recruiting: Recruiting) -> Deed:
    outcome = settled.outcomes[action]
    failure = kills.failed.get(action) or kills.marks.failed.get(action) or recruiting.failed.get(action)
    worked = outcome.status == "worked" and not failure
    origin = {"default": "nothing was sent, so it is the default", "drawn": "nothing was sent, so it was drawn"}
    reasons = [origin.get(action.source), *outcome.reasons, kills.taken.get(action), failure]
    reasons += kills.marks.done[action]
    if worked:
        reasons += _cleared_the_way(action, settled)
    return Deed(
        player=action.actor.name,
        ability=action.ability.name,
        verb=action.words or action.ability.verb,
        targets=tuple(target.name for target in action.targets),
        reached=tuple(target.name for target in outcome.targets) if outcome.targets != action.targets else (),
        worked=worked,
        why="; ".join(dict.fromkeys(filter(None, reasons))) or None,
    )


def _cleared_the_way(action: Action, settled: SettledActions) -> Iterator[str]:
    """Why the things that might have stopped this action did not."""
    targets = settled.outcomes[action].targets
    defences = ("rolestop", "protect", "guard", "jail") if action.does("kill") else ("rolestop",)
    near = {other for player in (action.actor, *targets) for other in settled.around[player]}
    for other in sorted(near, key=settled.actions.index):
        outcome = settled.outcomes[other]
        aimed = {*other.targets, *outcome.targets}
        on_actor = action.actor in aimed and other.does("block", "jail", "redirect", "shield")
        on_target = not aimed.isdisjoint(targets) and other.does(*defences, "swap", "deflect")
        if other is action or not (on_actor or on_target):
            continue
        if outcome.status == "blocked" and len(outcome.reasons) == 1 and not outcome.is_from_a_loop:
            yield outcome.reasons[0]  # it names whoever was blocked
        elif outcome.status != "worked":
            yield f"{other} failed ({outcome.reasons[-1]})"
        elif outcome.targets != other.targets and not {action.actor, *targets} & {*outcome.targets}:
            yield f"{other} went elsewhere ({outcome.reasons[-1]})"
        elif action.does("kill") and not other.does("swap", "deflect", "redirect") and not settled.forced(action):
            yield from _despite(action, other, settled)


def _despite(kill: Action, other: Action, settled: SettledActions) -> Iterator[str]:
    victim = settled.outcomes[kill].targets[0]
    if overlooks(other, kill):
        yield f"{other} is personal, so it does not stop a team kill"
    elif kill.ability.has("strongman"):
        yield f"a strongman beats {other}"
    elif settled.outcomes[other].targets[0] is victim and not other.does("block"):
        if "macho" in victim.modifiers:
            yield f"{victim.name} is macho, so {other} did nothing"
        elif not other.does("guard"):
            yield f"{other} was not enough"
