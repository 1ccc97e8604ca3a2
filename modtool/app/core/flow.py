"""Moving a game on: the next phase and its deadline, and whether someone has won."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Become
from modtool.game.events.phases import Day, Night, Phase, Settings
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.new import settings_lines
from modtool.game.schedule import PhaseName, next_number, next_phase, usual_deadline
from modtool.night.history import uses_left
from modtool.notes import NEXT, Blank, Fix, Note, fix, info, objection, secret, secret_objection
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.roles.definitions import TOWN
from modtool.roles.seats import day_abilities, team_of
from modtool.roles.wins import Win, shots_owed, unjudged
from modtool.settings import Rules
from modtool.times import parse_moment, show_duration, show_time
from modtool.variants import mechanics_of


def typed_deadline(typed: str, rules: Rules, now: datetime) -> tuple[datetime | None, list[Note]]:
    if typed.strip().lower() == "none":
        return None, []
    due = parse_moment(typed, rules.zone, now, rules.date_order)
    longest, shortest = rules.longest_phase, rules.shortest_phase
    if longest and due > now + longest:
        raise ModtoolError(
            phrase("core.phase-too-long", length=show_duration(longest), key=SettingKey("longest_phase"))
        )
    if due < now:
        return due, [objection("core.deadline-passed", time=show_time(due, rules.zone))]
    if shortest and due < now + shortest - timedelta(minutes=1):
        return due, [objection("core.phase-too-short", length=show_duration(shortest))]
    return due, []


def phase_deadline(
    typed: str | None, rules: Rules, phase: PhaseName, start: datetime, now: datetime
) -> tuple[datetime | None, list[Note]]:
    return (usual_deadline(rules, phase, start), []) if typed is None else typed_deadline(typed, rules, now)


def phase_events(
    game: Game, phase: PhaseName, deadline: datetime | None, number: int | None = None, thread: str | None = None
) -> list[Event]:
    if phase == "night" and not game.rules.nights:
        raise ModtoolError("This game is nightless.", fix("Start the next day", "record day"))
    number = next_number(game, phase) if number is None else number
    begun = (Day if phase == "day" else Night)(number=number, deadline=deadline, thread=thread)
    fixes_settings = game.rules.fixed_settings and not game.events_of(Phase)
    return [Settings(lines=settings_lines(game.rules)), begun] if fixes_settings else [begun]


def new_role_notes(events: Iterable[Event]) -> Iterator[Note]:
    for event in events:
        if isinstance(event, Become):
            yield secret("core.role-changed", fix("Tell them", "pms", player=event.player), player=event.player)


def forecast(after: Game) -> tuple[Note, ...]:
    """What would be owed or decided, for a preview."""
    win = mechanics_of(after).win(after)
    ending = [secret("core.would-end-game", reason=win.reason)] if win else []
    return (*_owed_shots(after), *ending, *win_question(after))


def possible_pardons(game: Game, closing: Iterable[Event]) -> Iterator[Note]:
    """For the preview of a day's end: the governors who could still stop its deaths."""
    condemned = [event.player for event in closing if isinstance(event, Death) and event.cause == "lynch"]
    for seat in game.state.living if condemned else ():
        left = uses_left(game, seat)
        if any("pardon" in ability.does and left.get(ability.name, 1) for ability in day_abilities(game, seat)):
            pardon = fix("If they do, record it", "record action", player=seat.name, words=f"pardon {condemned[0]}")
            yield secret_objection("core.may-pardon", pardon, player=seat.name)


def win_question(game: Game) -> tuple[Note, ...]:
    """Asks whether anyone has won, where only the moderator can judge. Nothing public waits for the answer."""
    if (unsure := mechanics_of(game).unsure_win(game)) is None:
        return ()
    endings = possible_endings(game, unsure).items()
    answers = (fix(f"If {label}, end it", "end-game", winners=winners) for label, winners in endings)
    return (secret("core.else-play-on", *answers, question=why_unsure(game, unsure)),)


def why_unsure(game: Game, unsure: Win) -> Phrase:
    players = [phrase("core.of-team", player=seat.name, team=team_of(game, seat)) for seat in unjudged(game)]
    return phrase("core.has-anyone-won", reason=unsure.reason, players=players)


def possible_endings(game: Game, unsure: Win) -> dict[str, list[str]]:
    """The likely answers, each with its winners as the moderator would name them."""
    seats = game.state.seats
    losing = {team_of(game, seat) for seat in seats if seat.key not in unsure.players}
    likely = [team for team in unsure.teams if team not in losing]
    likely += [seat.name for seat in seats if seat.key in unsure.players and team_of(game, seat) in losing]
    own = list(dict.fromkeys(team_of(game, seat) or TOWN for seat in unjudged(game)))
    lists = [likely, list(dict.fromkeys([*likely, *own])), *([team] for team in own)]
    return {f"the win goes to {' and '.join(names) or 'nobody'}": names or ["nobody"] for names in lists}


def what_follows(after: Game) -> tuple[Note, ...]:
    """What is owed or decided once a step is recorded, or else the phase that comes next."""
    owed = tuple(_owed_shots(after))
    if win := mechanics_of(after).win(after):
        return (*owed, info("core.game-over", fix("Close the game", "end-game"), reason=win.reason))
    if after.state.ended and not owed:
        return (*win_question(after), info("core.only-fixes", start_of_next_phase(after)))
    return (*owed, *win_question(after))


def start_of_game(game: Game) -> Fix:
    phase = "night" if mechanics_of(game).acts_before_the_game else next_phase(game)
    return fix("Start the game", f"record {phase}")


def start_of_next_phase(game: Game) -> Fix:
    if game.rules.day_threads and next_phase(game) == "day":
        return fix(NEXT, "record day", thread=Blank("NEW_THREAD"))
    return fix(NEXT, f"record {next_phase(game)}")


def _owed_shots(game: Game) -> Iterator[Note]:
    for seat in shots_owed(game):
        shot = fix("Record it", "record shot", shooter=seat.name, target=Blank("TARGET"))
        yield secret("core.shot-owed", shot, player=seat.name)
