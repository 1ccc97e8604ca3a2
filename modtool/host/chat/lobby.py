"""A channel from one game to the next: sign-ups, the operators' settings, and whom each line is for."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError, Outage
from modtool.host.chat.game import THREAD_FILE, ChannelGame, stored_seating, write_game
from modtool.host.chat.settings import LENGTHS, MAX_PHASE_SECONDS, ChannelFolder, ChannelSettings, rules_of_preset
from modtool.render.dialects import Dialect
from modtool.render.live import in_seconds
from modtool.render.templates import Renderer
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.members import ChannelMember, ChatLine, SeatHolders
from modtool.venues.irc.venue import Transcript, say_text
from modtool.words.signing_up import read_words

IDLE_AFTER = timedelta(minutes=15)
MAX_COMMANDS, COMMANDS_WITHIN = 15, timedelta(seconds=20)  # from one member who is no operator
PRIVATE_COMMANDS = ("vote", "kill", "see", "alive", "role")
_COMMANDS = ("start", "join", "shush", "speak", "tie", "help", *LENGTHS, *PRIVATE_COMMANDS)
MAX_SIGN_UP_LINES = 1_000  # that are kept for the game's thread


@dataclass
class OpenTable:
    """Sign-ups that are running."""

    closes: datetime
    entrants: list[ChannelMember]
    lines: list[tuple[str, str, datetime]] = field(default_factory=list)  # author, text and time


class Lobby:
    def __init__(
        self,
        connection: ChannelConnection,
        folder: ChannelFolder,
        preset: str,
        signup_time: timedelta,
        now: Callable[[], datetime],
        echo: Callable[[str], None],
    ) -> None:
        self._connection, self._folder, self._preset = connection, folder, preset
        self._signup_time, self._now, self._echo = signup_time, now, echo
        self._rules = rules_of_preset(preset)
        self._renderer = Renderer(Dialect(), folder.parent)
        self._settings = folder.read()
        self._table: OpenTable | None = None
        self._game: ChannelGame | None = None
        self._quiet_since: datetime | None = now()  # None once the host has had the last word
        self._commands: deque[ChatLine] = deque()  # the recent ones

    def arrive(self) -> None:
        """Take up where the last connection ended. Sign-ups are lost with it, and a game is not."""
        was_signing_up, self._table = self._table is not None, None
        if self._settings.is_playing and self._game is None:
            self._or_abandon(self._resume)
        if self._game:
            self._or_abandon(self._game.make_up_for_absence)
        else:
            self._say("sign-ups-lost" if was_signing_up else "greeting")

    def step(self) -> None:
        """Do all that follows from the unread lines and the time."""
        if self._game:
            self._or_abandon(self._play)
            return
        self._read_lines()
        if self._table and self._now() >= self._table.closes:
            self._or_abandon(self._begin_game)
        elif self._settings.chatter and self._quiet_since and self._now() - self._quiet_since >= IDLE_AFTER:
            self._say("idle", turn=self._now().minute)
            self._quiet_since = None

    def _or_abandon(self, job: Callable[[], None]) -> None:
        """Do a job, and call the game off if that fails, since nobody is there to mend it."""
        try:
            job()
        except Outage:
            raise
        except ModtoolError as error:
            self._echo(f"The game is abandoned. {error}")  # its words may hold a secret
            self._end_game("abandoned")

    def _begin_game(self) -> None:
        assert self._table
        entrants, lines, self._table = self._entrants(), self._table.lines, None
        if len(entrants) < (self._rules.min_players or 0):
            self._say("too-few", count=len(entrants), least=self._rules.min_players)
            return
        number = self._settings.games + 1
        while self._folder.game_path(number).parent.exists():
            number += 1
        opened = OpenGame(self._folder.game_path(number), self._now)
        opened.path.parent.mkdir()
        transcript = Transcript(opened.path.with_name(THREAD_FILE))
        for line in lines:
            transcript.add(*line)
        self._host(opened, write_game(opened, entrants, self._preset, self._settings.for_a_game()))
        self._keep(replace(self._settings, games=number, is_playing=True))
        self._say("begins", players=[member.nick for member in entrants])

    def _resume(self) -> None:
        opened = OpenGame(self._folder.game_path(self._settings.games), self._now)
        opened.require_file()
        self._host(opened, stored_seating(opened))

    def _host(self, opened: OpenGame, seating: SeatHolders) -> None:
        self._echo(f"Hosting the game in {opened.path.parent}.")
        self._game = ChannelGame(opened, seating, self._connection, self._read_lines, self._echo)

    def _play(self) -> None:
        assert self._game
        if obstacle := self._game.look():
            raise ModtoolError(obstacle)
        if self._game.is_over:
            self._end_game("again")

    def _end_game(self, kind: str) -> None:
        self._game, self._quiet_since = None, self._now()
        self._keep(replace(self._settings, is_playing=False))
        self._say(kind)

    def _read_lines(self) -> None:
        if self._game and self._connection.unread:
            self._game.refresh()
        while self._connection.unread:
            line = self._connection.unread.popleft()
            if line.is_private:
                self._read_private(line)
            else:
                self._read_public(line)

    def _read_private(self, line: ChatLine) -> None:
        if self._is_flooding(line):
            return
        seat = self._game.venue.seating.seat_of(line.member) if self._game else None
        if self._game and seat:
            self._game.hear_in_private(seat, line)
        elif self._game and line.text.lower() == "alive":
            self._say("alive", line.member, players=[seat.name for seat in self._game.opened.game.state.living])
        elif line.text.lower().removeprefix("!") == "help":
            self._say("help", line.member, nick=self._connection.nick)
        else:
            self._say("not-playing" if self._game else "no-game", line.member)

    def _read_public(self, line: ChatLine) -> None:
        self._quiet_since = line.time
        if self._game and (remark := self._game.hear_in_channel(line)):
            self._say(remark, line.member if remark == "dead" else None, nick=line.nick)
        self._note_for_the_table(line.nick, line.text)
        word, _, value = line.text.partition(" ")
        command = word.lower().removeprefix("!") if word.startswith("!") else ""
        if self._table and (command == "join" or command not in _COMMANDS):
            self._read_for_the_table(self._table, line)
            return
        if command not in _COMMANDS or self._is_flooding(line):
            return
        if command == "help":
            self._say("help", line.member, nick=self._connection.nick)
        elif command in PRIVATE_COMMANDS:
            self._say("in-private", line.member, nick=self._connection.nick, command=command)
        elif command in ("start", "join"):
            self._enter(line.member, may_open=command == "start")
        elif command in ("shush", "speak"):
            self._keep(replace(self._settings, chatter=command == "speak"))
            self._say(command)
        else:
            self._set(line, command, value.strip())

    def _read_for_the_table(self, table: OpenTable, line: ChatLine) -> None:
        """Take a line as a sign-up. There is no moderator to ask about an unclear one, so its sender is asked."""
        reading = read_words(line.text, (), is_watched=False, is_dealt=False)
        is_entered = line.member in table.entrants
        if (reading.is_sure and not reading.kind) or self._is_flooding(line):
            return
        if reading.is_sure and reading.kind == "in":
            self._enter(line.member, may_open=False)
        elif reading.is_sure and reading.kind == "out" and is_entered:
            table.entrants.remove(line.member)
            self._say("left", nick=line.nick, count=len(self._entrants()))
        else:
            self._say("still-entered" if is_entered else "not-entered", line.member)

    def _is_flooding(self, line: ChatLine) -> bool:
        """True if its sender asks too much, which they are told once. Every answer delays the game's own lines."""
        while self._commands and line.time - self._commands[0].time > COMMANDS_WITHIN:
            self._commands.popleft()
        earlier = sum(one.member is line.member for one in self._commands)
        if line.by_operator or earlier > MAX_COMMANDS:
            return not line.by_operator
        self._commands.append(line)
        if earlier == MAX_COMMANDS:
            self._say("too-fast", line.member, length=in_seconds(COMMANDS_WITHIN))
        return earlier == MAX_COMMANDS

    def _enter(self, member: ChannelMember, may_open: bool) -> None:
        if self._game:
            self._say("running", member)
        elif self._table is None and may_open:
            self._table = OpenTable(self._now() + self._signup_time, [member])
            self._say("sign-ups", nick=member.nick, length=in_seconds(self._signup_time), least=self._rules.min_players)
        elif self._table is None:
            self._say("no-game", member)
        elif member in self._table.entrants:
            self._say("entered-already", member)
        elif len(self._entrants()) == self._rules.max_players:
            self._say("full", member)
        else:
            self._table.entrants.append(member)
            self._say("entered", nick=member.nick, count=len(self._entrants()))

    def _entrants(self) -> list[ChannelMember]:
        return [member for member in self._table.entrants if member.is_present] if self._table else []

    def _set(self, line: ChatLine, command: str, value: str) -> None:
        """Change a setting for an operator. With no value, say what it is, to anyone."""
        if value and not line.by_operator:
            self._say("operators-only", nick=line.nick)
            return
        changed = self._settings.changed(command, value) if value else self._settings
        if changed is None:
            self._say("bad-value", command=command, most=MAX_PHASE_SECONDS)
            return
        self._keep(changed)
        length = in_seconds(timedelta(seconds=getattr(changed, command))) if command in LENGTHS else None
        self._say("setting", command=command, length=length, tie=changed.tie, is_for_later=bool(value and self._game))

    def _keep(self, settings: ChannelSettings) -> None:
        self._settings = settings
        self._folder.write(settings)

    def _say(self, kind: str, to: ChannelMember | None = None, **view: Any) -> None:
        text = self._renderer.render("irc", kind=kind, **view)
        if self._game:
            self._game.venue.say(text, to)
        else:
            say_text(self._connection, text, to, lambda line: self._note_for_the_table(self._connection.nick, line))

    def _note_for_the_table(self, author: str, text: str) -> None:
        if self._table and len(self._table.lines) < MAX_SIGN_UP_LINES:
            self._table.lines.append((author, text, self._now()))
