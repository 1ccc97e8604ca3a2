"""modtool status"""

from collections.abc import Iterator
from pathlib import Path

import click

from modtool.activity.chronicle import Chronicle
from modtool.activity.prods import Presence, presences
from modtool.activity.requests import unanswered
from modtool.cli.activity import tell_limits_of_times
from modtool.cli.chronicles import Loaded, Wanted, load_what_there_is, secrets_option
from modtool.cli.common import command_line, now, optional_ledger, paste, warn
from modtool.cli.counting import Source, source_options
from modtool.cli.next_step import next_step
from modtool.cli.remarks import counted, overdue, quoted, result, section, standing
from modtool.cli.secret_brief import night_actions, secret_brief
from modtool.errors import FileProblems, ModtoolError
from modtool.game.model import Game
from modtool.game.schedule import paused, voting_opens
from modtool.game.state import State
from modtool.render.count import count_view, deadline_view
from modtool.rules.count import Count
from modtool.times import show_duration, show_time

_NO_GAME = """There is no game in this folder.
To count a game that is already running: modtool votecount URL
To start one, give its thread or its players' names.
Next: modtool new URL"""


@click.command()
@secrets_option
@click.option(
    "--actions", type=click.Path(path_type=Path), metavar="FILE", help="Tonight's actions, to see what is missing."
)
@source_options(corrections=True)
def status(source: Source, secrets: bool, actions: Path | None) -> None:
    """Show where the game stands, and what to run next.

    It gives the phase, the time left, who is alive, the leading wagon, and whatever waits for you. With --secrets
    it is the brief for a backup moderator.

    \b
    Examples:
      modtool status
      modtool status --secrets --actions night.txt
    """
    try:
        ledger = optional_ledger(source.game_path)
    except FileProblems as problems:
        raise ModtoolError(f"{problems}\nMend that. Next: {command_line(source.game_path, 'check')}") from None
    if not ledger and not source.thread:
        paste(_NO_GAME)
        return
    if ledger:
        game, loaded = ledger.game, _with_thread(source, ledger.game, secrets)
    else:
        loaded = load_what_there_is(source, Wanted()).confirmed()
        game = loaded.chronicle.game
    today = loaded.chronicle.today if loaded else None
    count = today.count if today else None
    if game.state.phase == "setup" and not (count and count.votes and game.rules.start == "day"):
        loaded, count = None, None
    state = loaded.chronicle.state if loaded else game.state
    players = presences(loaded.chronicle) if loaded and loaded.chronicle.said else []

    lines = [*_phase(game, state), *_table(game, state, secrets)]
    if state.phase == "day" and not state.ended:
        lines += _votes(game, count)
    lines += night_actions(game, actions, secrets)
    if loaded and state.phase != "over":
        lines += _waiting(loaded, players)
        loaded.tell_assumptions()
        tell_limits_of_times(loaded, players)
    if secrets:
        lines += ["", *secret_brief(game)]
    needs_prod = any(player.needs_moderator for player in players)
    advice, command = next_step(game, source, count, actions, needs_prod=needs_prod, secrets=secrets)
    paste("\n".join([*lines, "", advice, f"Next: {command}"]))


def _with_thread(source: Source, game: Game, secrets: bool) -> Loaded | None:
    """What the ledger knows is worth saying even when the thread cannot be read."""
    if not game.players or game.state.phase == "over":
        return None
    try:
        return load_what_there_is(source, Wanted(secrets)).confirmed()
    except ModtoolError as error:
        warn(f"{error}\nSo this is only what the game file knows: no votes, prods or requests.")
        return None


def _phase(game: Game, state: State) -> Iterator[str]:
    title = f"{game.title}: " if game.title else ""
    if state.phase in ("setup", "over"):
        yield title + ("The game is over." if state.phase == "over" else "The game has not begun.")
        return
    yield f"{title}{state.phase.title()} {state.number}{' is over' if state.ended else ''}"
    deadline = deadline_view(state.deadline, now(), game.rules)
    if state.ended:
        return
    if pause := paused(game):
        yield f"Deadline: the clock is paused with {show_duration(pause.left)} left"
    elif deadline:
        yield f"Deadline: {deadline.time} ({f'{deadline.left} left' if deadline.left else 'it has passed'})"
    else:
        yield "Deadline: none"
    opens = voting_opens(game.rules, state.deadline) if state.phase == "day" else None
    if opens and opens > now():
        yield f"Voting opens: {show_time(opens, game.rules.zone)}"


def _table(game: Game, state: State, secrets: bool) -> Iterator[str]:
    lists = {
        "Players" if state.phase == "setup" else "Alive": state.living,
        "Dead": tuple(seat for seat in state.seats if not seat.alive),
    }
    if state.phase in ("day", "night"):
        if game.rules.confirmations == "public" or (secrets and game.rules.confirmations != "off"):
            lists["Confirmed"] = tuple(seat for seat in state.living if seat.key in state.done)
            lists["Yet to confirm"] = tuple(seat for seat in state.living if seat.key not in state.done)
        if game.rules.surrender == "public" or secrets:
            lists["Surrendered"] = tuple(seat for seat in state.living if seat.key in state.surrendered)
    for label, seats in lists.items():
        if seats:
            yield f"{label} ({len(seats)}): {', '.join(seat.name for seat in seats)}"


def _votes(game: Game, count: Count | None) -> Iterator[str]:
    if count is None:
        yield "Votes: sent in private" if game.rules.voting == "private" else "Votes: not known without the thread"
        return
    view = count_view(count)
    as_of = f", as of post {view.last_post.number}" if view.last_post else ""
    if view.secret:
        yield "Votes: secret (add --secrets)"
    elif view.wagons:
        leaders = [standing(wagon, view) for wagon in view.wagons if wagon.votes == view.wagons[0].votes]
        yield f"Leading: {' and '.join(leaders)}{as_of}"
    else:
        yield f"Leading: nobody has a vote{as_of}"
    if ended := result(view):
        yield f"Result: {ended}"
    if count.doubts and view.secret:
        yield f"Open doubts: {len(count.doubts)}"
    elif count.doubts:
        yield from section(f"Open doubts ({len(count.doubts)})", (quoted(b.post, b.text) for b in count.doubts))
    if count.edits:
        yield f"Changed after posting: {counted(len(count.edits), 'vote')} (votecount shows how)"


def _waiting(loaded: Loaded, players: list[Presence]) -> Iterator[str]:
    yield from section("Prods", (overdue(player) for player in players if player.needs_moderator))
    yield from section("Away", _away(loaded.chronicle, players))
    yield from section(
        "Requests without an answer", (quoted(ask.post, ask.text) for ask in unanswered(loaded.chronicle))
    )


def _away(chronicle: Chronicle, players: list[Presence]) -> Iterator[str]:
    zone = chronicle.game.rules.zone
    return (f"{p.seat.name}, until {show_time(p.away_until, zone)}" for p in players if p.away_until)
