"""Who is in the channel, and who holds which seat.

A member is one connection, whatever nicks it goes through. A nick alone never gives a seat.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from string import ascii_lowercase, ascii_uppercase

_OPERATOR_MODES = {"q", "a", "o"}  # a founder and an admin outrank an operator
_FOLDS = {
    name: str.maketrans(ascii_uppercase + capitals, ascii_lowercase + small)
    for name, capitals, small in [
        ("ascii", "", ""),
        ("rfc1459", "[]\\^", "{}|~"),
        ("rfc1459-strict", "[]\\", "{}|"),
        ("strict-rfc1459", "[]\\", "{}|"),
    ]
}


@dataclass(eq=False)
class ChannelMember:
    nick: str
    mask: str  # user@host
    account: str | None = None
    modes: set[str] = field(default_factory=set)  # in the channel, such as "o" and "v"
    is_present: bool = True

    @property
    def is_operator(self) -> bool:
        return bool(self.modes & _OPERATOR_MODES)


@dataclass(frozen=True)
class ChatLine:
    """Something said in the channel, or to us."""

    member: ChannelMember
    nick: str  # at that time
    text: str
    time: datetime
    is_private: bool = False
    by_operator: bool = False


class ChannelMembers:
    def __init__(self) -> None:
        self._by_nick: dict[str, ChannelMember] = {}
        self.casemapping = "rfc1459"
        self.channel_modes: set[str] = set()  # those that take no value, such as "m"

    def folded(self, name: str) -> str:
        """The form in which this server compares nicks and channels."""
        return name.translate(_FOLDS[self.casemapping]) if self.casemapping in _FOLDS else name.casefold()

    def is_same(self, name: str, other: str) -> bool:
        return self.folded(name) == self.folded(other)

    def __iter__(self) -> Iterator[ChannelMember]:
        return iter(self._by_nick.values())

    def named(self, nick: str) -> ChannelMember | None:
        return self._by_nick.get(self.folded(nick))

    def enter(self, nick: str, mask: str) -> ChannelMember:
        return self._by_nick.setdefault(self.folded(nick), ChannelMember(nick, mask))

    def rename(self, old: str, new: str) -> None:
        if member := self._by_nick.pop(self.folded(old), None):
            member.nick = new
            self._by_nick[self.folded(new)] = member

    def leave(self, nick: str) -> None:
        """Forget a member, since outside the channel a nick can change hands unseen."""
        if member := self._by_nick.pop(self.folded(nick), None):
            member.is_present = False

    def forget_all(self) -> None:
        for nick in list(self._by_nick):
            self.leave(nick)
        self.channel_modes.clear()

    def change_modes(self, change: Sequence[str], ranks: Mapping[str, str], kinds: Sequence[str]) -> None:
        """Follow a `change` like ["+ov", "Ann", "Bob"]. `ranks` and `kinds` are the server's PREFIX and CHANMODES."""
        letters, values, is_added = change[0], iter(change[1:]), True
        for letter in letters:
            if letter in "+-":
                is_added = letter == "+"
            elif letter in ranks.values():
                if member := self.named(next(values, "")):
                    member.modes = member.modes | {letter} if is_added else member.modes - {letter}
            elif letter in "".join(kinds[: 3 if is_added else 2]):
                next(values, "")
            else:
                self.channel_modes = self.channel_modes | {letter} if is_added else self.channel_modes - {letter}


@dataclass(frozen=True)
class SeatClaim:
    """How a seat's holder is known again after either of us has been away."""

    name: str  # the seat's
    nick: str  # the last that they had
    mask: str
    account: str | None = None

    @classmethod
    def of(cls, name: str, member: ChannelMember) -> "SeatClaim":
        return cls(name, member.nick, member.mask, member.account)


class SeatHolders:
    def __init__(self, claims: Iterable[SeatClaim]) -> None:
        self.claims = {claim.name: claim for claim in claims}
        self._seats: dict[ChannelMember, str] = {}  # also of those who have left, whose lines may be unread yet

    def seat(self, name: str, member: ChannelMember) -> None:
        self._seats[member] = name

    def seat_of(self, member: ChannelMember) -> str | None:
        return self._seats.get(member)

    def holder(self, name: str) -> ChannelMember | None:
        return next((member for member, seat in self._seats.items() if seat == name and member.is_present), None)

    def follow(self, members: Iterable[ChannelMember]) -> None:
        """Note what the holders are called, and give each empty seat back to its holder if they are here."""
        for member, name in self._seats.items():
            account = member.account or self.claims[name].account
            self.claims[name] = SeatClaim(name, member.nick, member.mask, account)
        present = list(members)
        for claim in self.claims.values():
            standing = [member for member in present if member not in self._seats]
            if not self.holder(claim.name) and (returned := self._returned(claim, standing)):
                self.seat(claim.name, returned)

    def _returned(self, claim: SeatClaim, standing: list[ChannelMember]) -> ChannelMember | None:
        fitting = [member for member in standing if _fits(claim, member)]
        is_shared = any(_fits(claim, other) for other in self.claims.values() if other is not claim)
        if is_shared or len(fitting) > 1:  # such as two players in one house, whom only their nicks tell apart
            fitting = [member for member in fitting if member.nick == claim.nick]
        return next(iter(fitting), None)


def _fits(claim: SeatClaim, other: ChannelMember | SeatClaim) -> bool:
    return other.account == claim.account if claim.account else other.mask == claim.mask
