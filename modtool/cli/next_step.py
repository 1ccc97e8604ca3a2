"""The command that a moderator should run next."""

from pathlib import Path

from modtool.cli.common import command_line, now
from modtool.cli.counting import Source
from modtool.cli.outbox import ROLE_PMS
from modtool.game.model import Game
from modtool.game.schedule import next_phase, paused
from modtool.game.timeline import days_of, thread_of
from modtool.rules.count import Count
from modtool.rules.wins import shots_owed
from modtool.variants import mechanics_of

Step = tuple[str, tuple[str, ...]]  # why, and the command's words


def next_step(
    game: Game, source: Source, count: Count | None, actions: Path | None, *, needs_prod: bool, secrets: bool
) -> tuple[str, str]:
    """A sentence of advice, and the command. Words in capitals are for the moderator to fill in."""
    state, thread = game.state, (source.thread,) if source.thread else ()
    if thread and not source.game_path.exists():
        advice, words = _without_file(state.phase == "day", thread)
    elif state.phase == "over":
        advice, words = "Make the page that tells the whole story.", ("report", *thread)
    elif state.phase == "setup":
        advice, words = _before_the_game(game, source.game_path, count)
    elif owed := shots_owed(game):
        shooter = owed[0].name if secrets else "PLAYER"
        advice, words = "A shot is owed. Leave out TARGET if they pass.", ("record", "shot", shooter, "TARGET")
    elif mechanics_of(game).win(game):
        advice, words = "The game is decided.", ("end-game",)
    elif state.ended:
        advice, words = f"Start the {next_phase(game)}.", ("record", next_phase(game))
    elif paused(game) and not state.all_done and not (count and count.outcome):
        advice, words = "When play goes on, start the clock again.", ("record", "deadline", "resume")
    elif state.phase == "night":
        advice, words = _by_night(game, actions)
    else:
        advice, words = _by_day(game, count, thread, needs_prod)
    return advice, command_line(source.game_path, *words)


def _without_file(is_day: bool, thread: tuple[str, ...]) -> Step:
    if is_day:
        return "Post a count. To rule on doubts or record prods, save the game with `new`.", ("votecount", *thread)
    return "To go on from here, save the game.", ("new", *thread)


def _before_the_game(game: Game, path: Path, count: Count | None) -> Step:
    start = ("record", "night" if mechanics_of(game).acts_before_the_game else next_phase(game))
    if not game.players:
        return "Take the players from the sign-up thread.", ("signups", *(() if game.thread else ("THREAD",)))
    if count and count.votes and game.rules.start == "day":
        advice = "Players are voting, but no day is recorded. Give the post that opened it."
        return advice, ("record", "day", "--post", "N")
    if not any(seat.role for seat in game.state.seats):
        return f"Deal the roles. Or, only to count votes: {command_line(path, 'record', next_phase(game))}", ("deal",)
    if not (path.parent / ROLE_PMS).is_dir():
        return f"Send the roles. Once that is done, start with: {command_line(path, *start)}", ("pms",)
    return f"Once the PMs are sent and the opening post is up ({command_line(path, 'opening')}), begin.", start


def _by_night(game: Game, actions: Path | None) -> Step:
    if game.state.number == 0 and not mechanics_of(game).acts_before_the_game:
        return "Once everyone has confirmed, start the day.", ("record", "day")
    if not any(seat.role for seat in game.state.seats):
        return "At dawn, record each death with `record death PLAYER`, then start the day.", ("record", "day")
    advice = "Preview the night." if actions else "Put the actions in a file (`night --blank` starts one)."
    return advice, ("night", str(actions or "ACTIONS"))


def _by_day(game: Game, count: Count | None, thread: tuple[str, ...], needs_prod: bool) -> Step:
    state = game.state
    is_over = state.all_done or (state.deadline is not None and state.deadline < now())
    if game.rules.voting == "private":
        if is_over:
            return "The vote is over. Count the ballots file, and preview the day's end.", ("end-day", "BALLOTS")
        if not needs_prod:
            closing = "" if state.deadline else " Once all are in: modtool end-day BALLOTS --now"
            advice = 'Put the votes in a file as they come, a line each, such as "Ann: vote Bob".'
            return advice + closing, ("votecount", "BALLOTS")
    elif not thread and not thread_of(game, days_of(game)[-1]):
        return 'The game file names no thread. Give it here, or add at its top: thread = "URL"', ("votecount", "THREAD")
    elif count is None:
        return "Count once the thread can be read.", ("votecount", *thread)
    elif count.doubts and not (count.outcome and count.settled):
        return "Rule on the doubts.", ("votecount", *thread, "--review")
    elif not count.settled:
        return "See why the count is not settled.", ("votecount", *thread)
    elif count.outcome:
        return "The vote is over. Preview the day's end.", ("end-day", *thread)
    if needs_prod:
        return "Someone is due a prod or a replacement.", ("activity", *thread)
    return "Post a count when one is wanted.", ("votecount", *thread)
