"""The moderator's word on votes."""

from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.events import Event, PublicIf
from modtool.game.state import NO_LYNCH, NOT_PLAYERS, State, same_name


class Reset(Event):
    """All votes are cleared."""

    type = "reset"
    secrecy = "public"
    pardon: bool = False  # it also sets aside a hammer before it


class Lock(Event):
    """For the rest of the day a vote is final, those that stand too; or, with `off`, votes may move again."""

    type = "lock"
    secrecy = "public"
    off: bool = False

    def apply(self, state: State) -> State:
        if state.phase in ("night", "over") or state.ended:
            raise ModtoolError("No day is running, so there are no votes to lock. Start the day first.")
        return state


class SecondVote(Event):
    """A player places their secret second vote for today, or with no `target` takes it back."""

    type = "second-vote"
    secrecy = "secret"
    player: str
    target: str | None = None

    def apply(self, state: State) -> State:
        if state.phase in ("night", "over") or state.ended:
            raise ModtoolError("No day is running, so nobody can vote. Start the day first.")
        state.living_seat(self.player)
        if self.target is not None and self.target.upper() != NO_LYNCH:
            state.living_seat(self.target)
        return state


class Alias(Event):
    """A nickname. It holds for every post, earlier ones too."""

    type = "alias"
    secrecy = "public"
    happens_at_post = False
    alias: str
    player: str

    def apply(self, state: State) -> State:
        seat = state.seat_named(self.player)
        for other in state.living:
            if other is not seat and same_name(self.alias) in map(same_name, (other.name, *other.aliases)):
                raise ModtoolError(f'"{self.alias}" already means {other.name}. Rule on the post instead.')
        return state.changed(seat, aliases=(*seat.aliases, self.alias))


class Ruling(Event):
    """What a post does to its author's vote, whatever it says. The last ruling on a post holds."""

    type = "ruling"
    secrecy = PublicIf(lambda rules: rules.public_votes)
    happens_at_post = False
    counts_as: Literal["vote", "unvote", "nothing"]
    target: str | None = None
    takes_back: str | None = None  # for an unvote of that target alone
    also: str | None = None  # a further vote in the same post

    def apply(self, state: State) -> State:
        if self.post is None and self.post_id is None:
            raise ModtoolError('A ruling needs the "post" that it is about.')
        if (self.counts_as == "vote") != (self.target is not None):
            raise ModtoolError('A ruling has a "target" if it counts as a vote, and otherwise none.')
        for target in filter(None, (self.target, self.takes_back, self.also)):
            if target.upper() not in NOT_PLAYERS:
                state.seat_named(target)
        return state


class Tiebreak(Event):
    """Who dies if today ends in a tie that they are part of."""

    type = "tiebreak"
    secrecy = "secret"
    target: str

    def apply(self, state: State) -> State:
        if self.target.upper() != NO_LYNCH:
            state.living_seat(self.target)
        return state


class Whole(Event):
    """At this time today's thread ended at this post, and its gaps hold no vote."""

    type = "whole"
    secrecy = "public"
    happens_at_post = False
    gaps: tuple[str, ...] = ()  # post numbers, such as "4" or "7-9"
