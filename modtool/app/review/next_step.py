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
    """Advice on what to do next, the outbox included. Its last fix is the step itself."""
    if opened.has_file:
        follow_ledger(opened)
        if any(receipt.needs_approval and receipt.is_correction for receipt in unsent(opened)):
            return _step("review.correction-waits", "send")
    sends = opened.has_file and any(map(_is_for_the_account, receipts(opened.records)))
    waiting = [receipt for receipt in unsent(opened) if not receipt.offered] if sends else []
    # Once the game runs, a text that the forum refuses must not hide the next step.
    if any(game.state.phase == "setup" or not receipt.is_stuck for receipt in waiting):
        return info("review.texts-wait", fix(NEXT, "send"), number=len(waiting))
    step = step_of_play(opened, game, count, actions, needs_prod=needs_prod, secrets=secrets)
    if not sends:
        return step
    if step.fixes[-1].job == "night" and actions is None:
        step = _step("review.night-from-pms", "night", inbox=True)
    return replace(step, fixes=tuple(map(_with_send, step.fixes)))


def stuck_texts(opened: OpenGame) -> list[Note]:
    stuck = [text for text in unsent(opened) if text.is_stuck and not text.offered] if opened.has_file else []
    return [info("review.texts-stuck", fix("Try again", "send"), number=len(stuck))] if stuck else []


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
        return _step("review.post-or-save", "votecount", thread=thread)
    if not opened.has_file:
        return _step("review.save-the-game", "new", given=[thread])
    if state.phase == "over":
        return _step("review.make-report", "report", thread=thread)
    if state.phase == "setup":
        return _before_the_game(opened, count)
    if owed := shots_owed(game):
        shooter = owed[0].name if secrets else Blank("PLAYER")
        return _step("review.shot-owed", "record shot", shooter=shooter, target=Blank("TARGET"))
    if mechanics_of(game).win(game):
        return _step("review.decided", "end-game")
    if secrets and (unsure := win_question(game)):
        return unsure[0]
    if state.ended:
        return info("review.start-phase", start_of_next_phase(game), phase=next_phase(game))
    if paused(game) and not state.all_done and not (count and count.outcome):
        return _step("review.resume", "record deadline", when="resume")
    if state.phase == "night":
        return _by_night(game, actions)
    prod = _step("review.prod", "activity", thread=thread) if needs_prod else None
    return _by_ballots(opened, prod) if game.rules.voting == "private" else _by_day(opened, count, prod)


def _step(code: str, job: str, *others: Fix, **arguments: Any) -> Note:
    return info(code, *others, fix(NEXT, job, **arguments))


def _before_the_game(opened: OpenGame, count: Count | None) -> Note:
    game = opened.game
    start = start_of_game(game).job
    if not game.players:
        thread = None if game.thread or game.signup_thread else Blank("THREAD")
        return _step("review.read-signups", "signups", thread=thread)
    if count and count.votes and game.rules.start == "day":
        return _step("review.record-day", "record day", post=Blank("N"))
    if not game.state.has_roles:
        return _step("review.deal", "deal", fix("Or, only to count votes, begin", f"record {next_phase(game)}"))
    arrived = arrived_keys(opened)
    if seats_told_their_role(opened) >= {seat.key for seat in game.state.living}:
        if FIRST_POST in arrived:
            return _step("review.begin", start)
        return _step("review.post-opening", "opening", fix("Once it is up, start", start))
    if not folder_named(opened, ROLE_PMS).is_dir():
        return _step("review.send-roles", "pms", fix("Once that is done, start", start))
    return _step("review.begin-when-sent", start, fix("Write that post", "opening"))


def _by_night(game: Game, actions: Path | None) -> Note:
    if game.state.number == 0 and not mechanics_of(game).acts_before_the_game:
        return info("review.start-when-confirmed", start_of_next_phase(game))
    if not game.state.has_roles:
        return info("review.record-deaths", start_of_next_phase(game))
    code = "review.preview-night" if actions else "review.collect-actions"
    return _step(code, "night", actions=actions or Blank("ACTIONS"))


def _by_ballots(opened: OpenGame, prod: Note | None) -> Note:
    state, ballots = opened.game.state, Blank("BALLOTS")
    if state.all_done or (state.deadline is not None and state.deadline < opened.now()):
        return _step("review.count-ballots", "end-day", thread=ballots)
    if prod:
        return prod
    closing = [] if state.deadline else [fix("Once all are in, end the day", "end-day", thread=ballots, early=True)]
    return _step("review.collect-ballots", "votecount", *closing, thread=ballots)


def _by_day(opened: OpenGame, count: Count | None, prod: Note | None) -> Note:
    game, thread = opened.game, opened.thread
    if not thread and not thread_of(game, days_of(game)[-1]):
        return _step("review.no-thread", "votecount", thread=Blank("THREAD"))
    if count is None:
        return _step("review.count-later", "votecount", thread=thread)
    if count.doubts and not count.settled_outcome:
        return _step("review.rule", "votecount", thread=thread, review=True)
    if not count.settled:
        return _step("review.see-why", "votecount", thread=thread)
    if count.outcome:
        return _step("review.end-day", "end-day", thread=thread)
    return prod or _step("review.post-count", "votecount", thread=thread)
