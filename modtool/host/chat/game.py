"""One game in a channel: its folder, its host, the lines that are meant for it, and who may speak."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from itertools import takewhile
from typing import Literal

from modtool.activity.breaches import earns_last_words
from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Kind
from modtool.app.plans import commit, recording, sending
from modtool.app.record.players import death
from modtool.app.setup.new_game import new_game
from modtool.game.events.phases import Day, Deadline
from modtool.game.events.seats import Death
from modtool.game.model import Game, Player
from modtool.game.state import same_name
from modtool.game.timeline import latest_start
from modtool.host.chat.new_nicks import NewNicks
from modtool.host.chat.role_wait import Obstacle, RoleWait
from modtool.host.core import clock
from modtool.host.core.situation import Situation, moment
from modtool.host.log import HostLog
from modtool.host.loop import Host
from modtool.host.mail.player_mail import asks_for_the_role
from modtool.settings import rules_for
from modtool.variants import mechanics_of
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.members import ChannelMember, ChatLine, SeatClaim, SeatHolders
from modtool.venues.irc.speaker import Speaker
from modtool.venues.irc.venue import ChannelVenue, Transcript

THREAD_FILE = "thread.jsonl"
_SEATS = "irc-seats"
_BREATHS = "irc-breaths"
_PMS_AT_A_LOOK = timedelta(seconds=3)


def write_game(
    opened: OpenGame, entrants: Sequence[ChannelMember], preset: str, settings: dict[str, object]
) -> SeatHolders:
    """Make the game file, with a seat named by each entrant's nick. The thread file must start with the host's line."""
    players = [Player(name=member.nick) for member in entrants]
    with_thread = replace(opened, thread=opened.located(THREAD_FILE))
    new_game(with_thread, players, preset=preset, setup=rules_for(preset).usual_setup, settings=settings)
    seating = SeatHolders(SeatClaim.of(member.nick, member) for member in entrants)
    for member in entrants:
        seating.seat(member.nick, member)
    opened.records.write(_SEATS, seating.claims.values())
    return seating


def stored_seating(opened: OpenGame) -> SeatHolders:
    return SeatHolders(opened.records.read(_SEATS, SeatClaim))


class ChannelGame:
    def __init__(
        self,
        opened: OpenGame,
        seating: SeatHolders,
        speaker: Speaker,
        read_lines: Callable[[], None],
        echo: Callable[[str], None],
        words: Callable[..., str],
    ) -> None:
        transcript = Transcript.resumed(opened.path.with_name(THREAD_FILE))
        store_claims = partial(opened.records.write, _SEATS)
        self.venue = ChannelVenue(
            speaker.connection.nick, speaker, seating, transcript, opened.now, read_lines, store_claims
        )
        self.host = Host(replace(opened, venue=self.venue), True, HostLog(opened, echo))
        self.opened = opened  # as of the last look, or of the lines being read
        self.role_wait = RoleWait(opened.now())
        self.leavers: list[str] = []  # who have said !leave since the last look
        self.new_nicks = NewNicks(seating)
        self._reminded: set[str] = set()
        self._words = words

    @property
    def is_over(self) -> bool:
        return self.opened.game.state.phase == "over"

    @property
    def has_begun(self) -> bool:
        return self.opened.game.state.phase != "setup"

    @property
    def may_name_the_waiting(self) -> bool:
        """Not until every role could have gone. Roles differ in length, so an earlier word would tell of theirs."""
        roles = [text for text in outbox.receipts(self.opened.records) if text.kind is Kind.ROLE_PM]
        seconds = self.venue.speaker.seconds_for(role.body for role in roles)
        return all(self.opened.now().timestamp() >= role.made + seconds for role in roles)

    @property
    def speakers(self) -> set[str]:
        return {seat.name for seat in self.opened.game.state.living} | _breaths_left(self.opened)

    def name_for(self, line: ChatLine) -> str:
        """What the game calls a line's sender: their seat's name, whatever their nick. A nick gives no seat."""
        is_borrowed = same_name(line.nick) in map(same_name, self.venue.seating.claims)
        return self.venue.seating.seat_of(line.member) or (f"{line.nick} (guest)" if is_borrowed else line.nick)

    def is_alive(self, member: ChannelMember) -> bool:
        seat = self.venue.seating.seat_of(member)
        return seat is not None and self.opened.game.state.seat_named(seat).alive

    def lacking_roles(self) -> dict[str, Obstacle | None]:
        """Whose role has not arrived, in the order of the seats, with what is in its way if that is known."""
        unsent = {text.recipient for text in outbox.unsent(self.opened) if text.kind is Kind.ROLE_PM}
        return {name: self._obstacle(name) for name in self.venue.seating.claims if name in unsent}

    def _obstacle(self, seat: str) -> Obstacle | None:
        if (holder := self.venue.seating.holder(seat)) is None:
            return "gone"
        if refusal := self.venue.speaker.refusal_for(holder):
            return "targets" if refusal.cause == "targets" else "blocked"
        return "targets" if self.venue.speaker.waits_for_a_target(holder) else None

    def refresh(self) -> None:
        self.opened = self.opened.reopened()
        self.venue.follow_seats()

    def look(self) -> str | None:
        """Let the host look. Gives what stands in the game's way, if it cannot go on."""
        self._let_leavers_go()
        self.venue.pms_until = self.opened.now() + _PMS_AT_A_LOOK
        decision = self.host.look()
        self.refresh()
        if self.has_begun:  # until then, every turn is for the roles
            _give_voices(self.venue.speaker.connection, self.venue.seating, set() if self.is_over else self.speakers)
        return decision.outlook if decision.is_held else None

    def _let_leavers_go(self) -> None:
        while self.leavers and self.has_begun:
            opened, name = self.host.opened.reopened(), self.leavers.pop(0)
            if opened.game.state.seat_named(name).alive and not mechanics_of(opened.game).win(opened.game):
                commit(opened, death(opened, name, cause="left"))
                self._tell_what_lapses(name)

    def _tell_what_lapses(self, leaver: str) -> None:
        """It is said whether or not anyone had chosen them, so it tells nothing."""
        opened = self.host.opened.reopened()
        if not mechanics_of(opened.game).win(opened.game):
            notice = outbox.post(f"left/{leaver}/lapsed", self._words("lapsed", player=leaver), opened.game)
            commit(opened, sending(opened, [notice]))

    def hear_in_private(self, seat: str, line: ChatLine) -> None:
        """Hand a command to the venue. In it a player may be named by a new nick, unless that is a seat's name."""
        waiting = outbox.unsent(self.opened) if asks_for_the_role(line.text) else []
        if any(text.states == "role" and text.recipient == seat for text in waiting):
            return  # the one that waits goes now, and is the answer
        seating, folded = self.venue.seating, self.venue.speaker.connection.members.folded
        seats = {folded(claim.nick): name for name, claim in seating.claims.items() if seating.holder(name)}
        seats |= {folded(name): name for name in seating.claims}
        verb, *names = line.text.split() or [""]
        self.venue.receive(seat, " ".join([verb, *(seats.get(folded(name), name) for name in names)]), line.time)

    def hear_in_channel(self, line: ChatLine) -> Literal["breath", "dead"] | None:
        """Add a line to the thread. Says whether it was a dying breath, or the first that a dead player said."""
        seat = self.venue.seating.seat_of(line.member)
        self.venue.transcript.add(self.name_for(line), line.text, line.time)
        if seat is None or self.opened.game.state.seat_named(seat).alive or seat in self._reminded:
            return None
        if self.venue.last_post_began and line.time < self.venue.last_post_began:
            return None  # they may not have known that they were dead
        if seat in _breaths_left(self.opened):
            records = self.opened.records
            records.write(_BREATHS, [*records.read(_BREATHS, DyingBreath), DyingBreath(seat, line.text)])
            return "breath"
        self._reminded.add(seat)
        return "dead"

    def make_up_for_absence(self) -> None:
        """Give the players their whole time to vote or act again, since a server keeps no messages for us."""
        self.refresh()
        opened, state, rules = self.opened, self.opened.game.state, self.opened.game.rules
        if state.deadline is None or state.ended or self.is_over or _is_yet_to_be_announced(opened):
            return
        length = (rules.vote_length if state.phase == "day" else rules.night_length) or timedelta(0)
        due = max(state.deadline, (opened.now() + length).replace(microsecond=0) + timedelta(seconds=1))
        plan = recording(opened, [Deadline(deadline=due, time=opened.now())], "the host was away")
        commit(opened, clock.announced(Situation(opened, self.venue.name, True), plan, "absence").plan)


def _is_yet_to_be_announced(opened: OpenGame) -> bool:
    """True while the post that opens the phase waits. The host then moves the deadline by that wait."""
    begun = latest_start(opened.game)
    made = [moment(post.made) for post in outbox.unannounced(opened)]
    return any(begun and begun.time and abs(time - begun.time) < clock.LEAST_LIVE_DELAY for time in made)


@dataclass(frozen=True)
class DyingBreath:
    player: str
    text: str


def _breaths_left(opened: OpenGame) -> set[str]:
    return _lynched_last(opened.game) - {breath.player for breath in opened.records.read(_BREATHS, DyingBreath)}


def _lynched_last(game: Game) -> set[str]:
    """Who has been lynched since the day began, and may have last words."""
    since_morning = takewhile(lambda event: not isinstance(event, Day), reversed(game.events))
    lynched = [event.player for event in since_morning if isinstance(event, Death) and event.cause == "lynch"]
    return {name for name in lynched if earns_last_words(game, game.state.seat_named(name))}


def _give_voices(connection: ChannelConnection, seating: SeatHolders, speakers: set[str]) -> None:
    """Voice the speakers, if the host is an operator. It never sets +m, which could silence it after a reconnection."""
    host = connection.members.named(connection.nick)
    holders = [(holder, name in speakers) for name in seating.claims if (holder := seating.holder(name))]
    changes = [(holder, "+v" if speaks else "-v") for holder, speaks in holders if speaks != ("v" in holder.modes)]
    if not (changes and host and host.is_operator):
        return
    for start in range(0, len(changes), connection.modes_per_command):
        some = changes[start : start + connection.modes_per_command]
        connection.set_modes(" ".join(["".join(mode for _, mode in some), *(holder.nick for holder, _ in some)]))
