"""Which connection holds which seat. A nick alone never gives a seat."""

from collections.abc import Iterable
from dataclasses import dataclass

from modtool.venues.irc.members import ChannelMember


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
