"""Saying whole texts. A refused one goes on from the refused line, once it is worth another try."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from weakref import WeakKeyDictionary

from modtool.errors import Outage
from modtool.venues.irc.connection import BURST_LINES, ChannelConnection
from modtool.venues.irc.lines import chat_lines
from modtool.venues.irc.members import ChannelMember, ChatLine
from modtool.venues.irc.pace import Pace
from modtool.venues.irc.refusals import Refusal

RETRY_SECONDS = (3, 5, 8, 15)  # after each refusal in a row; the last repeats
NEW_TARGET_SECONDS = 61  # Solanum frees one target a minute
BLURRED_LINES = 5  # or the end of that wait would tell how long the texts before it were
SHARE_LINES, SHARE_SECONDS = 10, 6.0  # of the network's pace, for one addressee


class Silenced(Outage):
    """The server refuses what the host says in the channel. The connection stands."""

    def __init__(self, words: str, line: str) -> None:
        super().__init__(words)
        self.line = line


@dataclass
class _Addressee:
    """How writing to one member, or to the channel, has gone."""

    unfinished: dict[str, list[str]] = field(default_factory=dict)  # the lines left of each text that was cut short
    refusal: Refusal | None = None
    refusals: int = 0  # in a row
    next_try: float = 0  # 0 if there is nothing to wait for
    is_known_target: bool = False  # writing to them takes none of the targets that the network allows
    share: Pace = field(default_factory=lambda: Pace(SHARE_SECONDS, SHARE_LINES))


class Speaker:
    def __init__(self, connection: ChannelConnection, now: Callable[[], datetime]) -> None:
        self.connection, self._now = connection, now
        self._channel = _Addressee()
        self._addressees: WeakKeyDictionary[ChannelMember, _Addressee] = WeakKeyDictionary()
        self._next_new_target = 0.0

    def announce(self, text: str, once_said: Callable[[str], None]) -> None:
        """Say a text in the channel, or raise Silenced. `once_said` gets each line that the server takes."""
        if refusal := self._say(text, None, self._channel, once_said):
            raise Silenced(refusal.words, self._channel.unfinished[text][0])

    def tell(self, member: ChannelMember, text: str) -> bool:
        """Say a text in private. True only if the server has taken every line of it."""
        addressee = self._addressee(member)
        addressee.refusal = self._say(text, member, addressee, lambda line: addressee.share.turn(self._time()))
        addressee.is_known_target = not (addressee.refusal and addressee.refusal.cause == "targets")
        if addressee.refusal is None:
            addressee.next_try, addressee.refusals = 0, 0
        elif addressee.is_known_target:
            addressee.next_try = self._time() + RETRY_SECONDS[min(addressee.refusals, len(RETRY_SECONDS) - 1)]
            addressee.refusals += 1
        else:
            blur = random.uniform(0, BLURRED_LINES * self.connection.seconds_per_line)
            self._next_new_target = self._time() + NEW_TARGET_SECONDS + blur
            addressee.next_try = self._next_new_target if self.connection.is_voiced else 0  # or else a voice may help
        return addressee.refusal is None

    def may_tell(self, member: ChannelMember) -> bool:
        """False while the server would refuse again, or while they have had more than their share of the lines."""
        addressee, now = self._addressee(member), self._time()
        has_had_enough = self.connection.seconds_per_line > 0 and not addressee.share.has_room(now)
        # Another try takes only a spare turn, so that whoever refuses messages delays nobody else's.
        is_due = not addressee.next_try or (now >= addressee.next_try and self.connection.has_time_to_spare)
        return is_due and not (has_had_enough or self.waits_for_a_target(member))

    def seconds_for(self, texts: Iterable[str]) -> float:
        """The most that it takes to say these in private, however busy the host was before."""
        room = self.connection.room(private=True)
        return (BURST_LINES + sum(len(chat_lines(text, room)) for text in texts)) * self.connection.seconds_per_line

    def waits_for_a_target(self, member: ChannelMember) -> bool:
        is_free = self._addressee(member).is_known_target or self.connection.is_voiced
        return not is_free and self._time() < self._next_new_target

    def refusal_for(self, member: ChannelMember) -> Refusal | None:
        """Why the last text to them did not all go."""
        return self._addressee(member).refusal

    def heard(self, line: ChatLine) -> None:
        """Whoever writes to the host may be answered: servers lift the target limit for that, and +g too."""
        if line.is_private:
            addressee = self._addressee(line.member)
            addressee.is_known_target, addressee.next_try = True, 0

    def forget_texts(self) -> None:
        """Give up the texts that were cut short, so that the same words in another game are said whole."""
        for addressee in (self._channel, *self._addressees.values()):
            addressee.unfinished.clear()

    def _say(
        self, text: str, to: ChannelMember | None, addressee: _Addressee, once_said: Callable[[str], object]
    ) -> Refusal | None:
        lines = addressee.unfinished.pop(text, None) or chat_lines(text, self.connection.room(private=to is not None))
        for place, line in enumerate(lines):
            if refusal := self.connection.say(line, to):
                addressee.unfinished[text] = lines[place:]
                return refusal
            once_said(line)
        return None

    def _addressee(self, member: ChannelMember) -> _Addressee:
        return self._addressees.setdefault(member, _Addressee())

    def _time(self) -> float:
        return self._now().timestamp()
