"""The lobby's replies to commands. They take only the turns to speak that the game leaves over."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from modtool.venues.irc.members import ChannelMember, ChatLine
from modtool.venues.irc.pace import Pace
from modtool.venues.irc.speaker import Silenced, Speaker

MAX_COMMANDS, COMMANDS_WITHIN = 15, timedelta(seconds=20)  # from one member who is no operator
MAX_WAITING_EACH = 4
SENDING_TIME = timedelta(seconds=1)  # at one go
STALE_AFTER = timedelta(seconds=45)
ONLOOKERS_BURST, ONLOOKERS_SECONDS = 6, 10.0  # for all of them together, during a game


@dataclass(frozen=True)
class LobbyReply:
    asked: ChatLine
    text: str
    is_private: bool
    is_for_an_onlooker: bool  # who neither plays nor is an operator
    if_blocked: str = ""  # for the channel, if the server refuses the private text


class Replies:
    def __init__(self, speaker: Speaker, now: Callable[[], datetime], once_public: Callable[[str], None]) -> None:
        self._speaker, self._now, self._once_public = speaker, now, once_public
        self._waiting: list[LobbyReply] = []
        self._commands: deque[ChatLine] = deque()  # the recent ones
        self._onlookers = Pace(ONLOOKERS_SECONDS, ONLOOKERS_BURST)

    def commands_too_many(self, line: ChatLine) -> int:
        """Count a command. Gives 0 within its sender's limit, 1 for the first that is past it, and then 2."""
        while self._commands and line.time - self._commands[0].time > COMMANDS_WITHIN:
            self._commands.popleft()
        earlier = 0 if line.by_operator else sum(one.member is line.member for one in self._commands)
        if earlier <= MAX_COMMANDS:
            self._commands.append(line)
        return max(0, earlier + 1 - MAX_COMMANDS)

    def add(self, reply: LobbyReply) -> None:
        """Queue a reply. Whoever asks faster than they can be answered loses their oldest."""
        theirs = self._to(reply.asked.member)
        if len(theirs) >= MAX_WAITING_EACH and not reply.asked.by_operator:
            self._waiting.remove(theirs[0])
        self._waiting.append(reply)

    def drop_public(self) -> None:
        self._waiting = [one for one in self._waiting if one.is_private]

    def send(self, *, is_playing: bool) -> None:
        until = self._now() + SENDING_TIME
        while self._speaker.connection.has_time_to_spare and self._now() < until:
            if (reply := self._take(self._now(), is_playing=is_playing)) is None:
                return
            with suppress(Silenced):  # it may be refused for the nick in it, and no game must wait for that
                self._send(reply)

    def _send(self, reply: LobbyReply) -> None:
        member = reply.asked.member
        if not reply.is_private:
            self._speaker.announce(reply.text, self._once_public)
        elif not self._speaker.tell(member, reply.text) and reply.if_blocked and member.is_present:
            refusal = self._speaker.refusal_for(member)
            if refusal and refusal.cause == "blocked":
                self._speaker.announce(reply.if_blocked, self._once_public)

    def _take(self, now: datetime, *, is_playing: bool) -> LobbyReply | None:
        """The reply whose turn it is. Onlookers come last, and among them whoever has asked least comes first."""
        self._waiting = [one for one in self._waiting if now - one.asked.time < STALE_AFTER]
        reply = min(self._waiting, key=self._rank, default=None)
        if reply and reply.is_for_an_onlooker and is_playing:
            if not self._onlookers.has_room(now.timestamp()):
                return None
            self._onlookers.turn(now.timestamp())
        if reply:
            self._waiting.remove(reply)
        return reply

    def _rank(self, reply: LobbyReply) -> int:
        return len(self._to(reply.asked.member)) if reply.is_for_an_onlooker else 0

    def _to(self, member: ChannelMember) -> list[LobbyReply]:
        return [one for one in self._waiting if one.asked.member is member]
