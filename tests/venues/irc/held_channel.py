"""A channel with no server behind it, on a clock that the test holds. All above the connection is real."""

from collections import deque
from datetime import timedelta

from modtool.app.core.open_game import OpenGame
from modtool.host.chat.lobby import Lobby
from modtool.host.chat.settings import ChannelFolder
from modtool.venues.irc.address import channel_address
from modtool.venues.irc.members import ChannelMembers, ChatLine
from modtool.venues.irc.refusals import Refusal
from tests.played import HeldClock

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim", "Lea", "Max"]


class HeldChannel:
    nick = "Narrator"
    address = channel_address("irc://localhost/village")
    seconds_per_line, has_time_to_spare, is_voiced, modes_per_command, mode_changes = 0, True, False, 3, 0

    def __init__(self, folder, preset="village"):
        self.folder, self.preset, self.clock = ChannelFolder(folder, self.address), preset, HeldClock()
        self.members, self.unread = ChannelMembers(), deque()
        self.said, self.log = [], []  # (the member or None, the line); what the terminal shows
        self.tried, self.refuses = [], lambda line, to: None  # whom each line was for; the server's rule
        self.members.enter(self.nick, "host@here")
        self.enter("Op").modes.add("o")
        self.start_host()

    def start_host(self):
        self.lobby = Lobby(self, self.folder, self.preset, timedelta(seconds=60), self.clock.now, self.log.append)
        self.lobby.arrive()

    # What the host asks of a connection.

    def say(self, line, to=None):
        self.tried.append(to)
        if to and not to.is_present:
            return Refusal("blocked", "Gone")
        if not (refusal := self.refuses(line, to)):
            self.said.append((to, line))
        return refusal

    def room(self, private):
        return 400

    def catch_up(self):
        pass

    def set_modes(self, change):
        self.members.change_modes(change.split(), {"@": "o", "+": "v"}, ())

    # What people do. Each gives what the host says next.

    def enter(self, nick, mask=None):
        return self.members.enter(nick, mask or f"{nick.lower()}@home")

    def chat(self, nick, text, private=False):
        member = self.members.named(nick) or self.enter(nick)
        self.unread.append(ChatLine(member, nick, text, self.clock.now(), private, member.is_operator))
        return self.wait(0)

    def msg(self, nick, text):
        return self.chat(nick, text, private=True)

    def wait(self, seconds):
        before = len(self.said)
        self.clock.advance(seconds=seconds)
        self.lobby.step()
        return "\n".join(line for _, line in self.said[before:])

    def begin(self, players=6):
        for name in NAMES[:players] if isinstance(players, int) else players:
            self.chat(name, "!start")
        return self.wait(60) + "\n" + self.wait(0)

    def end_phase(self):
        return self.wait((self.game.state.deadline - self.clock.now()).total_seconds() + 1)

    def open_vote(self):
        return self.wait((self.game.state.deadline - self.game.rules.vote_length - self.clock.now()).total_seconds())

    def lynch(self, target, voters=None):
        self.open_vote()
        for voter in voters or self.living:
            self.msg(voter, f"vote {target}")
        return self.end_phase()

    def told(self, member):
        return "\n".join(line for to, line in self.said if to is member)

    @property
    def path(self):
        return self.folder.game_path(self.folder.read().games)

    @property
    def game(self):
        return OpenGame(self.path, self.clock.now).game

    @property
    def living(self):
        return [seat.name for seat in self.game.state.living]

    def cast(self):
        """The wolf, the seer and the villagers."""
        seats = self.game.state.seats
        wolves, seers, villagers = ([s.name for s in seats if s.role == r] for r in ("werewolf", "seer", "villager"))
        return wolves[0], seers[0], villagers
