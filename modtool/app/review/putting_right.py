"""Putting a mistake right: whose news a step or its undoing changes, and what cannot be unlearned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from modtool.app.core import outbox
from modtool.app.core.kept import period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, Outgoing, digest
from modtool.app.plans import Plan, Stale, origin_of
from modtool.app.record.taken_back import TakenBack, all_taken_back, as_taken_back
from modtool.app.review import game_file
from modtool.app.texts.owed import followed
from modtool.errors import ModtoolError
from modtool.game.ledger import RecordedStep, last_step, new_step, steps_in
from modtool.game.model import Game
from modtool.notes import Note, secret
from modtool.phrasebook import Phrase, phrase
from modtool.render.dialects import without_markup
from modtool.roles.knowledge import flip_of

_ENDS_OF_A_PHASE = (Kind.DAWN, Kind.DAY_END, Kind.ENDING)
_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class TakingBack:
    steps: tuple[RecordedStep, ...]  # oldest first
    game: Game  # without them
    owed: tuple[Receipt, ...]  # the corrections that would then wait
    holds_the_game: bool  # the thread is told to wait, and the corrections wait for what is right
    unlearnable: tuple[Note, ...]


def taking_back(opened: OpenGame, heading: str) -> TakingBack:
    """What it would mean to take back that step and all since. It changes nothing."""
    text, steps = opened.ledger.content.text, steps_in(opened.ledger.content.text)
    first = max((place for place, step in enumerate(steps) if step.heading == heading), default=None)
    if first is None:
        raise ModtoolError("That step has been taken back already.")
    gone = tuple(steps[first:])
    for step in reversed(gone):
        text = "".join(text.rsplit(step.text, 1))
    headings = {step.heading for step in gone}
    kept = (one for one in outbox.receipts(opened.records) if one.has_left or one.step not in headings)
    after = opened.with_text(text)
    known = followed(after, [replace(one, void=True) if one.step in headings else one for one in kept])
    owed = tuple(one for one in known if one.is_correction and not one.has_left)
    holds = any(one.kind in _ENDS_OF_A_PHASE for one in _wrong(known))
    undone = [*all_taken_back(opened), *as_taken_back(gone, 0)]
    return TakingBack(gone, after.game, owed, holds, tuple(_unlearnable(after.game, known, undone)))


def take_back(opened: OpenGame, steps: Sequence[RecordedStep]) -> None:
    for step in reversed(steps):
        if last_step(opened.path).heading != step.heading:
            raise Stale("The game has changed since you looked, so no more was taken back.")
        game_file.undo(opened.with_same_posts())


def wrong_announcement(opened: OpenGame) -> Receipt | None:
    """The post that ended a phase, has been taken back, and has yet to be corrected."""
    known = outbox.receipts(opened.records)
    return next((one for one in reversed(_wrong(known)) if one.kind in _ENDS_OF_A_PHASE), None)


def hold_notice(opened: OpenGame, wrong: Receipt) -> Outgoing | None:
    """Tells the thread to wait while a mistake is put right. None if it is waiting already."""
    posts = [one for one in outbox.receipts(opened.records) if one.recipient is None]
    since = takewhile(lambda one: one.kind not in (*_ENDS_OF_A_PHASE, Kind.STANDS), reversed(posts))
    if any(one.kind is Kind.MISTAKE for one in since):
        return None
    words = opened.renderer().render("host", kind="mistake", link=next(iter(wrong.links), None))
    return outbox.post(f"{period_of(opened.game)}/hold/mistake/{len(posts)}", words, opened.game)


def unlearnable(opened: OpenGame) -> list[Note]:
    """What the players have read that the game file no longer bears out."""
    return _unlearnable(opened.game, outbox.receipts(opened.records), all_taken_back(opened))


class CorrectedStep(NamedTuple):
    plan: Plan  # with the corrections that go with it, and notes on whose news changes
    texts: list[Outgoing]  # all that would go


def news_after(opened: OpenGame, plan: Plan) -> CorrectedStep:
    """What a step would tell, if it ends a phase in place of one that was taken back. Any other has no such news."""
    ends_a_phase = plan.events and any(text.kind in _ENDS_OF_A_PHASE for text in plan.outgoing)
    known = outbox.receipts(opened.records) if ends_a_phase else []
    if not any(one.kind in _ENDS_OF_A_PHASE for one in _wrong(known)):
        return CorrectedStep(plan, [])
    is_held = any(one.kind is Kind.MISTAKE and one.has_left for one in known)
    step, game = new_step(plan.events, plan.summary, opened.now()), opened.game
    known = outbox.filled(known, plan.outgoing, game, made=0, as_of=0, offered=False, **origin_of(plan, step, game))
    after = opened.with_text(opened.ledger.text_with(step.text))
    known = followed(after, known, has_just_filled=True)
    waiting = [one for one in known if not one.has_left and (one.step == step.heading or one.is_correction)]
    texts: list[Outgoing] = [*waiting]
    if is_held and all(one.recipient for one in waiting):  # the post stands as it was
        words = opened.renderer().render("host", kind="stands", phase=after.game.state.phase)
        texts.append(outbox.post(f"stands/{digest(len(known))}", words, after.game))
        plan = replace(plan, outgoing=(*plan.outgoing, texts[-1]))
    players = sorted({one.recipient for one in waiting if one.recipient})
    whose = secret("review.news-changes", players=players) if players else secret("review.no-news-changes")
    notes = (*plan.notes, whose, *_unlearnable(after.game, known, all_taken_back(opened)))
    return CorrectedStep(
        replace(plan, notes=notes, corrections=tuple(one for one in waiting if one.needs_approval)), texts
    )


def _wrong(known: Sequence[Receipt]) -> list[Receipt]:
    """Each text that has gone out, and whose correction waits."""
    owed = {one.topic for one in known if one.topic and not one.has_left and (one.is_correction or one.preface)}
    last = {one.topic: one for one in known if one.topic in owed and one.has_left}
    return [one for one in last.values() if one.void and one.kind is not Kind.RETRACTION]


def _unlearnable(game: Game, known: Sequence[Receipt], undone: Sequence[TakenBack]) -> list[Note]:
    wrong = _wrong(known)
    announced = {one.step for one in wrong if one.recipient is None}
    dead = dict.fromkeys(name for step in undone if step.heading in announced for name in step.dead)
    lines = [*_flips(game, [name for name in dead if game.state.seat_held_by(name)]), *_read(wrong)]
    if any(one.kind is Kind.ENDING for one in wrong):
        lines.insert(0, phrase("review.seen-all"))
    return [secret("review.unlearnable", lines=lines)] if lines else []


def _flips(game: Game, announced_dead: Sequence[str]) -> Iterator[Phrase]:
    for seat in (seat for seat in map(game.state.seat_named, announced_dead) if seat.alive):
        flip = flip_of(game, seat).text
        yield (
            phrase("review.seen-flip", player=seat.name, flip=flip)
            if flip
            else phrase("review.seen-dead", player=seat.name)
        )


def _read(wrong: Sequence[Receipt]) -> Iterator[Phrase]:
    for text in (text for text in wrong if text.recipient):
        if text.states == "role":
            yield phrase("review.read-role", player=text.recipient)
        elif text.kind is Kind.CHAT_LINK:
            yield phrase("review.has-link", player=text.recipient)
        else:
            words = " ".join(without_markup(text.with_parts(preface="").body).split())
            yield phrase("review.read-pm", player=text.recipient, words=words[:_LONGEST_QUOTE])
