"""Phrases for the moderator that several jobs share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from modtool.day.count import Count
from modtool.day.play import unit_of
from modtool.notes import Note, info
from modtool.posts import Post
from modtool.render.count import CountView, WagonView
from modtool.times import show_duration
from modtool.votes.ballot import Ballot

if TYPE_CHECKING:
    from modtool.activity.prods import PlayerActivity

MAX_QUOTED = 200


@dataclass(frozen=True)
class Section:
    """A titled list in an overview. One with no entries is not shown."""

    title: str
    entries: tuple[Note, ...]


def section(title: str, entries: Iterable[str | Note]) -> Section:
    return Section(title, tuple(info(entry) if isinstance(entry, str) else entry for entry in entries))


def heading(post: Post, unit: str = "post") -> str:
    return f"{unit} {post.number} by {post.author}" + (f"  {post.url}" if post.url else "")


def quoted(post: Post, text: str, unit: str = "post") -> str:
    words = " ".join(text.split())
    shortened = words if len(words) <= MAX_QUOTED else words[: MAX_QUOTED - 3] + "..."
    return f'{heading(post, unit)}\n  "{shortened}"'


def described(ballot: Ballot, count: Count) -> str:
    """A vote-like line, and what became of it."""
    line = quoted(ballot.post, ballot.text, unit_of(count.day.game.rules))
    return f"{line}\n  {verdict_on(ballot, count)}"


def verdict_on(ballot: Ballot, count: Count) -> str:
    if not ballot.counted:
        verdict = "Not counted"
    elif ballot.takes_back and not ballot.target:
        verdict = f"Counted as an unvote of {count.name(ballot.takes_back)}"
    else:
        verdict = f"Counted for {count.name(ballot.target)}" if ballot.target else "Counted as an unvote"
    return f"{verdict}: {ballot.reason.rstrip('.')}."


def so_many(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def standing(wagon: WagonView, view: CountView) -> str:
    marks = [so_many(wagon.votes, "vote")]
    marks += [f"{view.words.lynch[0].upper()}-{wagon.needs}"] if wagon.needs else []
    marks += ["may claim"] if wagon.may_claim else []
    return f"{wagon.target} ({', '.join(marks)})"


def ending(view: CountView) -> str | None:
    """How the vote has ended, in no more detail than the count that players get."""
    outcome = view.outcome
    if view.under_review:
        return "NOT SETTLED: the day may be over, but that depends on a ruling"
    if outcome is None:
        return None
    if outcome.reason in ("tie-open", "awaited"):
        return "the vote is over, and the result waits for you"
    dead = " and ".join(outcome.dead)
    if outcome.post and (dead or outcome.no_lynch):
        by = f" by {outcome.voter}" if outcome.voter else ""
        link = f"  {outcome.post.url}" if outcome.post.url else ""
        return f"HAMMER on {dead or view.words.no_lynch}{by} in post {outcome.post.number}{link}"
    return f"the vote is over: {dead or 'nobody'} {'are' if len(outcome.dead) > 1 else 'is'} {view.words.lynched}"


def what_is_due(player: "PlayerActivity") -> str:
    """Empty where nothing is due."""
    left = show_duration(player.answer_left) if player.answer_left else ""
    return {
        None: "",
        "prod-on-request": "may be prodded on request",
        "prod": "due a prod",
        "answer": f"prodded, {left} left to answer",
        "replace-silent": "due a replacement",
        "replace-unanswered": "due a replacement: the prod had no answer",
        "replace-prodded": f"due a replacement: already had {so_many(player.prods, 'prod')}",
    }[player.due]


def overdue(player: "PlayerActivity") -> str:
    silence = f" (silent for {show_duration(player.silence)})" if player.silence is not None else ""
    return f"{player.seat.name} is {what_is_due(player)}{silence}"
