"""What every template is told, as `live`, of a game that is played in a chat."""

from dataclasses import dataclass
from datetime import timedelta

from modtool.game.model import Game


@dataclass(frozen=True)
class LiveView:
    host: str  # the nick to send commands to
    day: str
    vote: str
    night: str


def live_view(game: Game) -> LiveView:
    rules = game.rules
    lengths = (
        in_seconds(length or timedelta(0)) for length in (rules.day_length, rules.vote_length, rules.night_length)
    )
    return LiveView(next(iter(game.moderators), ""), *lengths)


def in_seconds(length: timedelta) -> str:
    seconds = max(round(length.total_seconds()), 0)
    return "1 second" if seconds == 1 else f"{seconds} seconds"
