"""A vote-like line and what became of it."""

from dataclasses import dataclass
from typing import Literal

from modtool.game.state import MOTIONS
from modtool.posts import Post

Verdict = Literal[
    "counted",
    "not-marked",  # not bold, not red
    "syntax",
    "quoted",
    "struck",
    "code",
    "not-a-player",  # the author
    "dead-voter",
    "dead-target",
    "ambiguous",
    "unknown",  # the name fits nobody
    "not-a-vote",  # a sentence, a joke, a request for a count
    "ruled-out",
    "edited",
    "self-vote",
    "no-lynch-banned",
    "barred",
    "locked",
    "no-motion",  # the day cannot be ended early, or extended again
    "voteless",
    "late",
    "after-hammer",
]


@dataclass(frozen=True)
class Ballot:
    """One vote-like line. Seats are named by their keys. A target is a seat, NO_LYNCH, or None for no known name."""

    post: Post
    voter: str | None  # None when the author holds no seat
    kind: Literal["vote", "unvote"]
    text: str  # the line as the player wrote it
    typed: str  # the part taken for a name
    target: str | None
    verdict: Verdict
    reason: str  # for the moderator: why it counts as it does, or why not
    doubt: bool = False  # a person should look at it, whether or not it was counted
    alternatives: tuple[str | None, ...] = ()  # what else a moderator might count a doubt as; "ignore it" is implied
    long_shot: bool = False  # hardly one of its alternatives, so a doubt only where a result rests on that
    possible_voters: tuple[str, ...] = ()  # the seats that a doubtful outsider may hold, the likeliest first
    takes_back: str | None = None  # for an unvote that takes back only the vote on this target

    @property
    def motion(self) -> str | None:
        """END_DAY or EXTEND, for a vote on the length of the day or its withdrawal."""
        about = self.target or self.takes_back
        return about if about in MOTIONS else None

    @property
    def counted(self) -> bool:
        return self.verdict == "counted"

    @property
    def may_count(self) -> bool:
        return self.counted or self.doubt

    @property
    def meant(self) -> tuple[str | None, ...]:
        """Everything that it counts as, or may."""
        return (self.target, *self.alternatives) if self.counted else self.alternatives
