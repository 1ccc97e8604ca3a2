"""Who may speak in the channel during a game: the living, and the lynched for one dying breath."""

from dataclasses import dataclass
from itertools import takewhile

from modtool.activity.breaches import earns_last_words
from modtool.app.core.open_game import OpenGame
from modtool.game.events.phases import Day
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.members import SeatHolders

_BREATHS = "irc-breaths"
_MODES_PER_COMMAND = 3  # RFC 2812


@dataclass(frozen=True)
class DyingBreath:
    player: str
    text: str


def may_speak(opened: OpenGame) -> set[str]:
    return {seat.name for seat in opened.game.state.living} | breaths_left(opened)


def breaths_left(opened: OpenGame) -> set[str]:
    return _lynched_last(opened.game) - {breath.player for breath in opened.records.read(_BREATHS, DyingBreath)}


def spend_breath(opened: OpenGame, player: str, text: str) -> None:
    opened.records.write(_BREATHS, [*opened.records.read(_BREATHS, DyingBreath), DyingBreath(player, text)])


def _lynched_last(game: Game) -> set[str]:
    """Who has been lynched since the day began, and may have last words."""
    since_morning = takewhile(lambda event: not isinstance(event, Day), reversed(game.events))
    lynched = [event.player for event in since_morning if isinstance(event, Death) and event.cause == "lynch"]
    return {name for name in lynched if earns_last_words(game, game.state.seat_named(name))}


def give_voices(connection: ChannelConnection, seating: SeatHolders, speakers: set[str]) -> None:
    """Voice the speakers, if the host is an operator. It never sets +m, which could silence it after a reconnection."""
    host = connection.members.named(connection.nick)
    holders = [(holder, name in speakers) for name in seating.claims if (holder := seating.holder(name))]
    changes = [(holder, "+v" if speaks else "-v") for holder, speaks in holders if speaks != ("v" in holder.modes)]
    if not (changes and host and host.is_operator):
        return
    for start in range(0, len(changes), _MODES_PER_COMMAND):
        some = changes[start : start + _MODES_PER_COMMAND]
        connection.set_modes(" ".join(["".join(mode for _, mode in some), *(holder.nick for holder, _ in some)]))
    connection.catch_up()
