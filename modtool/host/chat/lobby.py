"""A channel from one game to the next: sign-ups, the operators' settings, and whom each line is for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError, Outage
from modtool.host.chat.game import THREAD_FILE, ChannelGame, stored_seating, write_game
from modtool.host.chat.replies import COMMANDS_WITHIN, LobbyReply, Replies
from modtool.host.chat.role_wait import PATIENCE
from modtool.host.chat.settings import LENGTHS, MAX_PHASE_SECONDS, ChannelFolder, ChannelSettings, rules_of_preset
from modtool.host.chat.silence import Silence
from modtool.render.dialects import Dialect
from modtool.render.live import in_seconds
from modtool.render.templates import Renderer
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.members import ChannelMember, ChatLine, SeatHolders
from modtool.venues.irc.speaker import Silenced, Speaker
from modtool.venues.irc.venue import Transcript
from modtool.words.signing_up import read_words

IDLE_AFTER = timedelta(minutes=15)
PRIVATE_COMMANDS = ("vote", "kill", "see", "alive", "role")
_COMMANDS = ("start", "join", "leave", "shush", "speak", "tie", "help", *LENGTHS, *PRIVATE_COMMANDS)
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
        self._speaker, self._silence = Speaker(connection, now), Silence(connection)
        self._replies = Replies(self._speaker, now, self._note_own_line)

    def arrive(self) -> None:
        """Take up where the last connection ended. Sign-ups are lost with it, and a game is not."""
        was_signing_up, self._table = self._table is not None, None
        if self._settings.is_playing and self._game is None:
            self._or_abandon(self._resume)
        with self._minding_silence():
            if self._game:
                self._or_abandon(self._game.make_up_for_absence)
            else:
                self._say("sign-ups-lost" if was_signing_up else "greeting")

    def step(self) -> None:
        """Do all that follows from the unread lines and the time."""
        with self._minding_silence():
            self._or_abandon(self._read_lines)
            if self._silence.holds:
                self._try_to_speak()
            elif self._game:
                self._or_abandon(self._play)
            elif self._table and self._now() >= self._table.closes:
                self._or_abandon(self._begin_game)
            elif self._settings.chatter and self._quiet_since and self._now() - self._quiet_since >= IDLE_AFTER:
                self._quiet_since = None
                self._say("idle", turn=self._now().minute)
            if not self._silence.holds:
                self._replies.send(is_playing=self._game is not None)

    @contextmanager
    def _minding_silence(self) -> Iterator[None]:
        """Stop the clock when the channel refuses a line. To leave and come back would not help."""
        try:
            yield
        except Silenced as refusal:
            if not self._silence.holds:
                self._echo(
                    f"The host cannot speak in the channel, and waits. Give it a voice (+v). The server says: {refusal}"
                )
            self._silence.refused(refusal.line, self._now())

    def _try_to_speak(self) -> None:
        if not self._silence.is_worth_a_try(self._now()):
            return
        if self._game and self._silence.is_about_one_line:
            self._echo("The game is abandoned, since the channel keeps refusing one of its lines.")
            self._end_game("abandoned")
        elif self._game:
            self._say("silence-over")
            self._or_abandon(self._game.make_up_for_absence)
        elif self._table:
            self._say("sign-ups-go-on", length=in_seconds(self._signup_time))
            self._table.closes = self._now() + self._signup_time
        else:
            self._say("greeting")
        self._silence.end()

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
        self._replies.drop_public()  # of the sign-ups
        self._host(opened, write_game(opened, entrants, self._preset, self._settings.for_a_game()))
        self._keep(replace(self._settings, games=number, is_playing=True))
        self._say("begins", players=[member.nick for member in entrants])

    def _resume(self) -> None:
        opened = OpenGame(self._folder.game_path(self._settings.games), self._now)
        opened.require_file()
        self._host(opened, stored_seating(opened))

    def _host(self, opened: OpenGame, seating: SeatHolders) -> None:
        self._echo(f"Hosting the game in {opened.path.parent}.")
        self._game = ChannelGame(opened, seating, self._speaker, self._read_lines, self._echo, self._words)

    def _play(self) -> None:
        game = self._game
        assert game
        if game.leavers and not game.has_begun:
            self._deal_again(game, "left-at-the-deal", game.leavers)
            return
        self._tell_new_nicks(game)
        if obstacle := game.look():
            raise ModtoolError(obstacle)
        self._silence.forget_lines()
        if game.is_over:
            self._end_game("again")
        elif not game.has_begun:
            self._wait_for_roles(game)

    def _tell_new_nicks(self, game: ChannelGame) -> None:
        speakers = game.speakers
        while self._connection.has_time_to_spare and (change := game.new_nicks.take(speakers, self._now())):
            with suppress(Silenced):  # it may be refused for the nick in it
                self._say("new-nick", player=change[0], nick=change[1])

    def _wait_for_roles(self, game: ChannelGame) -> None:
        if not game.may_name_the_waiting:
            return
        for obstacle, names in game.role_wait.news(game.lacking_roles(), self._now()).items():
            self._say(f"role-{obstacle}", players=names, length=in_seconds(PATIENCE))
        if unreached := game.role_wait.given_up_on(self._now()):
            self._deal_again(game, "not-reached", unreached)

    def _deal_again(self, game: ChannelGame, kind: str, without: list[str]) -> None:
        """Call off a game that has not begun, and seat the others, if enough, at a table that closes at once."""
        seating = game.venue.seating
        holders = [seating.holder(name) for name in seating.claims if name not in without]
        others, least = list(filter(None, holders)), self._rules.min_players or 0
        self._table = OpenTable(self._now(), others) if len(others) >= least else None
        self._end_game(kind, players=list(dict.fromkeys(without)), count=len(others), least=least)

    def _end_game(self, kind: str, **view: Any) -> None:
        self._game, self._quiet_since = None, self._now()
        self._speaker.forget_texts()
        self._silence.forget_lines()
        self._keep(replace(self._settings, is_playing=False))
        self._say(kind, **view)

    def _read_lines(self) -> None:
        if self._game and self._connection.unread:
            self._game.refresh()
        while self._connection.unread:
            line = self._connection.unread.popleft()
            self._speaker.heard(line)
            if line.is_private:
                self._read_private(line)
            else:
                self._read_public(line)

    def _read_private(self, line: ChatLine) -> None:
        command = line.text.lower().removeprefix("!")
        seat = self._game.venue.seating.seat_of(line.member) if self._game else None
        if line.text.lower() == "!leave":
            self._leave(line)
        elif self._is_flooding(line):
            return
        elif self._game and seat:
            self._game.hear_in_private(seat, line)
        elif self._game and command == "alive":
            self._reply(line, "alive", players=[seat.name for seat in self._game.opened.game.state.living])
        elif command == "help":
            self._reply(line, "help")
        else:
            self._reply(line, "not-playing" if self._game else "no-game")

    def _read_public(self, line: ChatLine) -> None:
        self._quiet_since = line.time
        if self._game and (remark := self._game.hear_in_channel(line)):
            self._reply(line, remark, to_all=remark == "breath", nick=self._name_for(line))
        if self._table and self._table.lines:  # the thread must start with the host's line
            self._note_for_the_table(line.nick, line.text)
        word, _, value = line.text.partition(" ")
        command = word.lower().removeprefix("!") if word.startswith("!") else ""
        if command == "leave" and not value:
            self._leave(line)
        elif self._table and (command in ("join", "leave") or command not in _COMMANDS):
            self._read_for_the_table(self._table, line)
        elif command in _COMMANDS and not self._is_flooding(line):
            self._obey(line, command, value.strip())

    def _obey(self, line: ChatLine, command: str, value: str) -> None:
        if command == "help":
            self._reply(line, "help")
        elif command in PRIVATE_COMMANDS:
            self._reply(line, "in-private", command=command)
        elif command in ("start", "join"):
            self._enter(line, may_open=command == "start")
        elif command == "leave":
            self._reply(line, "still-entered" if self._game and self._game.is_alive(line.member) else "not-in")
        elif command in ("shush", "speak"):
            self._keep(replace(self._settings, chatter=command == "speak"))
            self._reply(line, command, to_all=True)
        else:
            self._set(line, command, value)

    def _read_for_the_table(self, table: OpenTable, line: ChatLine) -> None:
        """Take a line as a sign-up. There is no moderator to ask about an unclear one, so its sender is asked."""
        reading = read_words(line.text, (), is_watched=False, is_dealt=False)
        is_entered = line.member in table.entrants
        if reading.is_sure and reading.kind == "out" and is_entered:
            self._leave(line)
        elif (reading.is_sure and not reading.kind) or self._is_flooding(line):
            return
        elif reading.is_sure and reading.kind == "in":
            self._enter(line, may_open=False)
        else:
            self._reply(line, "still-entered" if is_entered else "not-entered")

    def _is_flooding(self, line: ChatLine) -> bool:
        """True if its sender asks too much, which they are told once."""
        excess = self._replies.commands_too_many(line)
        if excess == 1:
            self._reply(line, "too-fast", length=in_seconds(COMMANDS_WITHIN))
        return excess > 0

    def _enter(self, line: ChatLine, may_open: bool) -> None:
        if self._game:
            self._reply(line, "running")
        elif self._table is None and may_open:
            self._table = OpenTable(self._now() + self._signup_time, [line.member])
            self._say("sign-ups", nick=line.nick, length=in_seconds(self._signup_time), least=self._rules.min_players)
        elif self._table is None:
            self._reply(line, "no-game")
        elif line.member in self._table.entrants:
            self._reply(line, "entered-already")
        elif len(self._entrants()) == self._rules.max_players:
            self._reply(line, "full")
        else:
            self._table.entrants.append(line.member)
            self._reply(line, "entered", to_all=True, nick=line.nick, count=len(self._entrants()))

    def _leave(self, line: ChatLine) -> None:
        """Let someone out of the sign-ups or the game, however many commands they have sent."""
        seat = self._game.venue.seating.seat_of(line.member) if self._game else None
        if self._game and seat and self._game.is_alive(line.member):
            self._game.leavers.append(seat)
        elif self._table and line.member in self._table.entrants:
            self._reply(line, "left", to_all=True, nick=line.nick, count=len(self._entrants()) - 1)
            self._table.entrants.remove(line.member)
        elif not self._is_flooding(line):
            self._reply(line, "not-in")

    def _entrants(self) -> list[ChannelMember]:
        return [member for member in self._table.entrants if member.is_present] if self._table else []

    def _set(self, line: ChatLine, command: str, value: str) -> None:
        """Change a setting for an operator. With no value, say what it is, to anyone."""
        if value and not line.by_operator:
            self._reply(line, "operators-only", to_all=True, nick=self._name_for(line))
            return
        changed = self._settings.changed(command, value) if value else self._settings
        if changed is None:
            self._reply(line, "bad-value", to_all=True, command=command, most=MAX_PHASE_SECONDS)
            return
        self._keep(changed)
        length = in_seconds(timedelta(seconds=getattr(changed, command))) if command in LENGTHS else None
        view = {"command": command, "length": length, "tie": changed.tie, "is_for_later": bool(value and self._game)}
        self._reply(line, "setting", to_all=True, **view)

    def _keep(self, settings: ChannelSettings) -> None:
        self._settings = settings
        self._folder.write(settings)

    def _reply(self, asked: ChatLine, kind: str, *, to_all: bool = False, **view: Any) -> None:
        """Queue a reply. Only a seat's holder is written to unasked, since a network allows few new targets."""
        text = self._words(kind, **view)
        is_seated = bool(self._game and self._game.venue.seating.seat_of(asked.member))
        is_private = not to_all and (asked.is_private or is_seated)
        is_playing = self._game.is_alive(asked.member) if self._game else asked.member in self._entrants()
        is_onlooker = not (is_playing or asked.by_operator or kind == "breath")
        text = text if is_private or to_all else f"{self._name_for(asked)}: {text}"
        # The channel saw them ask, so this does not tell that anything else waits for them.
        if_blocked = (
            self._words("blocked", players=[self._name_for(asked)]) if is_private and not asked.is_private else ""
        )
        self._replies.add(LobbyReply(asked, text, is_private, is_onlooker, if_blocked))

    def _name_for(self, line: ChatLine) -> str:
        return self._game.name_for(line) if self._game else line.nick

    def _say(self, kind: str, **view: Any) -> None:
        self._speaker.announce(self._words(kind, **view), self._note_own_line)

    def _words(self, kind: str, **view: Any) -> str:
        view = {"kind": kind, "nick": self._connection.nick, **view}
        return self._renderer.render("irc", **view).strip() or self._renderer.render("irc-trouble", **view)

    def _note_own_line(self, line: str) -> None:
        if self._game:
            self._game.venue.transcript.add(self._connection.nick, line, self._now())
        else:
            self._note_for_the_table(self._connection.nick, line)

    def _note_for_the_table(self, author: str, text: str) -> None:
        if self._table and len(self._table.lines) < MAX_SIGN_UP_LINES:
            self._table.lines.append((author, text, self._now()))
