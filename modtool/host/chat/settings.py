"""What a channel's operators have set, and the rules that its games get from that."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from modtool.errors import WrongUse
from modtool.game.records import Records
from modtool.settings import Rules, rules_for
from modtool.venues.irc.address import ChannelAddress

LENGTHS = ("daytime", "nighttime", "votetime")
MAX_PHASE_SECONDS = 3600

_SETTINGS = "channel"


@dataclass(frozen=True, kw_only=True)
class ChannelSettings:
    """A channel's settings, named as their commands are. Lengths are seconds."""

    daytime: int = 90
    nighttime: int = 60
    votetime: int = 30
    tie: bool = True  # a tie is drawn; otherwise it kills nobody
    chatter: bool = True
    games: int = 0  # the number of the latest game
    is_playing: bool = False  # that game is not over

    def changed(self, command: str, value: str) -> "ChannelSettings | None":
        """The settings after a command, or None if it takes no such value."""
        if command == "tie":
            return replace(self, tie=value.lower() == "on") if value.lower() in ("on", "off") else None
        if re.fullmatch(r"[0-9]{1,4}", value) and 1 <= int(value) <= MAX_PHASE_SECONDS:
            length: dict[str, Any] = {command: int(value)}
            return replace(self, **length)
        return None

    def for_a_game(self) -> dict[str, object]:
        """The rules that override the preset's: votes are private, and the clock is the channel's."""
        return {
            "live": True,
            "voting": "private",
            "hammer": False,
            "missed_votes": 2,  # so a game that everyone has left comes to an end
            "day_length": timedelta(seconds=self.daytime),
            "night_length": timedelta(seconds=self.nighttime),
            "vote_length": timedelta(seconds=self.votetime),
            "shortest_phase": timedelta(seconds=1),
            "confirm_within": timedelta(seconds=self.votetime),
            "tie": "random" if self.tie else "nobody",
        }


@dataclass(frozen=True)
class ChannelFolder:
    """A channel's settings and games, below `parent`."""

    parent: Path
    address: ChannelAddress

    @property
    def name(self) -> str:
        return "-".join(["irc", *re.findall(r"\w+", self.address.channel.casefold())])

    @property
    def records(self) -> Records:
        return Records(self.parent / self.name)

    def game_path(self, number: int) -> Path:
        return self.parent / f"{self.name}-{number}" / "game.toml"

    def read(self) -> ChannelSettings:
        return next(iter(self.records.read(_SETTINGS, ChannelSettings)), ChannelSettings())

    def write(self, settings: ChannelSettings) -> None:
        self.records.write(_SETTINGS, [settings])


def rules_of_preset(preset: str) -> Rules:
    rules = rules_for(preset)
    if rules.mechanics != "standard" or not rules.usual_setup:
        raise WrongUse(f"The preset {preset} cannot be played on IRC. Choose village or table.")
    return rules
