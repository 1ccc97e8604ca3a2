"""Phrases for the moderator that several jobs share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from modtool.day.count import Count
from modtool.day.play import unit_of
from modtool.notes import Note, info
from modtool.phrasebook import Link, Phrase, phrase
from modtool.posts import Post
from modtool.times import show_duration
from modtool.votes.ballot import Ballot

if TYPE_CHECKING:
    from modtool.activity.prods import PlayerActivity
    from modtool.render.count import CountView, WagonView

MAX_QUOTED = 200


@dataclass(frozen=True)
class Section:
    """A titled list in an overview. One with no entries is not shown."""

    title: Phrase
    entries: tuple[Note, ...]


def section(code: str, entries: Iterable[Phrase], **values: Any) -> Section:
    return Section(phrase(code, **values), tuple(one if isinstance(one, Note) else info(one) for one in entries))


def link_to(url: str | None) -> Link | None:
    return Link(url) if url else None


def heading(post: Post, unit: str = "post") -> Phrase:
    """A post's number, author and link. A private ballot's `unit` is "line"."""
    return phrase(f"core.heading-{unit}", number=post.number, author=post.author, link=link_to(post.url))


def quoted(post: Post, text: str, unit: str = "post") -> Phrase:
    """A post's heading, and some of its words on one line."""
    words = " ".join(text.split())
    shortened = words if len(words) <= MAX_QUOTED else words[: MAX_QUOTED - 3] + "..."
    return phrase("core.quoted", heading=heading(post, unit), words=shortened)


def described(ballot: Ballot, count: Count) -> Phrase:
    """A vote-like line, and what became of it."""
    line = quoted(ballot.post, ballot.text, unit_of(count.day.game.rules))
    return phrase("day.described", line=line, verdict=verdict_on(ballot, count))


def verdict_on(ballot: Ballot, count: Count) -> Phrase:
    """How a vote-like line was counted, and why."""
    reason = ballot.reason.rstrip(".")
    if not ballot.counted:
        return phrase("day.not-counted", reason=reason)
    if ballot.target:
        return phrase("day.counted-for", target=count.name(ballot.target), reason=reason)
    if ballot.takes_back:
        return phrase("day.counted-as-unvote-of", target=count.name(ballot.takes_back), reason=reason)
    return phrase("day.counted-as-unvote", reason=reason)


def standing(wagon: "WagonView", view: "CountView") -> Phrase:
    """A wagon's target, its votes, and how near it is to a hammer."""
    marks = [phrase("day.votes", votes=wagon.votes)]
    marks += [phrase("day.needs", letter=view.words.lynch[0].upper(), needs=wagon.needs)] if wagon.needs else []
    marks += [phrase("day.may-claim")] if wagon.may_claim else []
    return phrase("day.wagon", target=wagon.target, marks=marks)


def ending(view: "CountView") -> Phrase | None:
    """How the vote has ended, in no more detail than the count that players get."""
    outcome = view.outcome
    if view.under_review:
        return phrase("day.may-be-over")
    if outcome is None:
        return None
    if outcome.reason in ("tie-open", "awaited"):
        return phrase("day.result-waits")
    if outcome.post and (outcome.dead or outcome.no_lynch):
        hammer = {"post": outcome.post.number, "link": link_to(outcome.post.url), "voter": outcome.voter}
        code = "day.hammer-by" if outcome.voter else "day.hammer"
        return phrase(code, targets=outcome.dead or view.words.no_lynch, **hammer)
    code = "day.voted-out" if outcome.dead else "day.nobody-voted-out"
    return phrase(code, dead=outcome.dead, number=len(outcome.dead), lynched=view.words.lynched)


def what_is_due(player: "PlayerActivity") -> Phrase:
    """The prod or replacement that a silent player is due."""
    left = player.answer_left and show_duration(player.answer_left)
    return phrase(f"day.due-{player.due}", left=left or None, prods=player.prods)


def overdue(player: "PlayerActivity") -> Phrase:
    """A player's name, what they are due, and how long they have been silent."""
    if player.silence is None:
        return phrase("day.is-due", player=player.seat.name, due=what_is_due(player))
    return phrase("day.is-silent", player=player.seat.name, due=what_is_due(player), time=show_duration(player.silence))
