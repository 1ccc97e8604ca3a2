"""Who is in the channel. A member is one connection, whatever nicks it goes through."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

_OPERATOR_MODES = {"q", "a", "o"}  # a founder and an admin outrank an operator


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

    def __iter__(self) -> Iterator[ChannelMember]:
        return iter(self._by_nick.values())

    def named(self, nick: str) -> ChannelMember | None:
        return self._by_nick.get(nick.lower())

    def enter(self, nick: str, mask: str) -> ChannelMember:
        return self._by_nick.setdefault(nick.lower(), ChannelMember(nick, mask))

    def rename(self, old: str, new: str) -> None:
        if member := self._by_nick.pop(old.lower(), None):
            member.nick = new
            self._by_nick[new.lower()] = member

    def leave(self, nick: str) -> None:
        """Forget a member, since outside the channel a nick can change hands unseen."""
        if member := self._by_nick.pop(nick.lower(), None):
            member.is_present = False

    def forget_all(self) -> None:
        for nick in list(self._by_nick):
            self.leave(nick)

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
