"""The job that a moderator should do next."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from modtool.app.core.flow import start_of_game, start_of_next_phase, win_question
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PMS, Receipt, arrived_keys, receipts, unsent
from modtool.app.core.outgoing import FIRST_POST
from modtool.app.texts.owed import follow_ledger, seats_told_their_role
from modtool.app.texts.pm_folders import folder_named
from modtool.day.count import Count
from modtool.game.model import Game
from modtool.game.schedule import next_phase, paused
from modtool.game.timeline import days_of, thread_of
from modtool.notes import NEXT, Blank, Fix, Note, fix, info
from modtool.roles.wins import shots_owed
from modtool.variants import mechanics_of


def next_step(
    opened: OpenGame, game: Game, count: Count | None, actions: Path | None, *, needs_prod: bool, secrets: bool
) -> Note:
    """A sentence of advice. Its last fix is the step itself."""
    if opened.has_file:
        follow_ledger(opened)
        if any(receipt.needs_approval and receipt.is_correction for receipt in unsent(opened)):
            return _step("Something that players were told is no longer true. Its correction waits for you.", "send")
    sends = opened.has_file and any(map(_is_for_the_account, receipts(opened.records)))
    waiting = [receipt for receipt in unsent(opened) if not receipt.offered] if sends else []
    # Once the game runs, a text that the forum refuses must not hide the next step.
    if any(game.state.phase == "setup" or not receipt.is_stuck for receipt in waiting):
        return _step(f"Texts that have yet to be sent: {len(waiting)}.", "send")
    step = step_of_play(opened, game, count, actions, needs_prod=needs_prod, secrets=secrets)
    if not sends:
        return step
    if step.fixes[-1].job == "night" and actions is None:
        step = _step("Preview the night from the players' PMs.", "night", inbox=True)
    step = replace(step, fixes=tuple(map(_with_send, step.fixes)))
    if not waiting:
        return step
    return info(f"Texts that could not be sent: {len(waiting)}. {step.text}", fix("Try again", "send"), *step.fixes)


def _is_for_the_account(text: Receipt) -> bool:
    """True if the moderator has had modtool send it, or asked for that."""
    return not text.offered and bool(text.tried or not (text.has_left or text.needs_approval))


def _with_send(step: Fix) -> Fix:
    if step.job not in ("deal", "pms", "opening", "record day", "record night"):
        return step
    return fix(step.label, step.job, **{**step.arguments, "send": True})


def step_of_play(
    opened: OpenGame, game: Game, count: Count | None, actions: Path | None, *, needs_prod: bool, secrets: bool
) -> Note:
    """What the game itself needs next, whatever waits in the outbox."""
    state, thread = game.state, opened.thread
    if not opened.has_file and state.phase == "day":
        advice = "Post a count. To rule on doubts or record prods, save the game with `new`."
        return _step(advice, "votecount", thread=thread)
    if not opened.has_file:
        return _step("To go on from here, save the game.", "new", given=[thread])
    if state.phase == "over":
        return _step("Make the page that tells the whole story.", "report", thread=thread)
    if state.phase == "setup":
        return _before_the_game(opened, count)
    if owed := shots_owed(game):
        shooter = owed[0].name if secrets else Blank("PLAYER")
        advice = "A shot is owed. Leave out TARGET if they pass."
        return _step(advice, "record shot", shooter=shooter, target=Blank("TARGET"))
    if mechanics_of(game).win(game):
        return _step("The game is decided.", "end-game")
    if secrets and (unsure := win_question(game)):
        return unsure[0]
    if state.ended:
        return info(f"Start the {next_phase(game)}.", start_of_next_phase(game))
    if paused(game) and not state.all_done and not (count and count.outcome):
        return _step("When play goes on, start the clock again.", "record deadline", when="resume")
    if state.phase == "night":
        return _by_night(game, actions)
    return _by_ballots(opened, needs_prod) if game.rules.voting == "private" else _by_day(opened, count, needs_prod)


def _step(advice: str, job: str, *others: Fix, **arguments: Any) -> Note:
    return info(advice, *others, fix(NEXT, job, **arguments))


def _before_the_game(opened: OpenGame, count: Count | None) -> Note:
    game = opened.game
    start = start_of_game(game).job
    if not game.players:
        thread = None if game.thread else Blank("THREAD")
        return _step("Take the players from the sign-up thread.", "signups", thread=thread)
    if count and count.votes and game.rules.start == "day":
        advice = "Players are voting, but no day is recorded. Give the post that opened it."
        return _step(advice, "record day", post=Blank("N"))
    if not game.state.has_roles:
        return _step("Deal the roles.", "deal", fix("Or, only to count votes, begin", f"record {next_phase(game)}"))
    arrived = arrived_keys(opened)
    if seats_told_their_role(opened) >= {seat.key for seat in game.state.living}:
        if FIRST_POST in arrived:
            return _step("The roles are sent and the opening post is up. Begin.", start)
        return _step("The roles are sent. Put up the opening post.", "opening", fix("Once it is up, start", start))
    if not folder_named(opened, ROLE_PMS).is_dir():
        return _step("Send the roles.", "pms", fix("Once that is done, start", start))
    return _step("Once the PMs are sent and the opening post is up, begin.", start, fix("Write that post", "opening"))


def _by_night(game: Game, actions: Path | None) -> Note:
    if game.state.number == 0 and not mechanics_of(game).acts_before_the_game:
        return info("Once everyone has confirmed, start the day.", start_of_next_phase(game))
    if not game.state.has_roles:
        return info(
            "At dawn, record each death with `record death PLAYER`, then start the day.", start_of_next_phase(game)
        )
    advice = "Preview the night." if actions else "Put the actions in a file (`night --blank` starts one)."
    return _step(advice, "night", actions=actions or Blank("ACTIONS"))


def _by_ballots(opened: OpenGame, needs_prod: bool) -> Note:
    state, ballots = opened.game.state, Blank("BALLOTS")
    if state.all_done or (state.deadline is not None and state.deadline < opened.now()):
        advice = "The vote is over. Count the ballots file, and preview the day's end."
        return _step(advice, "end-day", thread=ballots)
    if needs_prod:
        return _prod(opened)
    closing = [] if state.deadline else [fix("Once all are in, end the day", "end-day", thread=ballots, early=True)]
    advice = 'Put the votes in a file as they come, a line each, such as "Ann: vote Bob".'
    return _step(advice, "votecount", *closing, thread=ballots)


def _by_day(opened: OpenGame, count: Count | None, needs_prod: bool) -> Note:
    game, thread = opened.game, opened.thread
    if not thread and not thread_of(game, days_of(game)[-1]):
        advice = 'The game file names no thread. Give it here, or add at its top: thread = "URL"'
        return _step(advice, "votecount", thread=Blank("THREAD"))
    if count is None:
        return _step("Count once the thread can be read.", "votecount", thread=thread)
    if count.doubts and not count.settled_outcome:
        return _step("Rule on the doubts.", "votecount", thread=thread, review=True)
    if not count.settled:
        return _step("See why the count is not settled.", "votecount", thread=thread)
    if count.outcome:
        return _step("The vote is over. Preview the day's end.", "end-day", thread=thread)
    return _prod(opened) if needs_prod else _step("Post a count when one is wanted.", "votecount", thread=thread)


def _prod(opened: OpenGame) -> Note:
    return _step("Someone is due a prod or a replacement.", "activity", thread=opened.thread)
