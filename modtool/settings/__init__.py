"""House rules. Each group of settings has a module; a preset is a TOML file of values in presets/."""

import tomllib
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cache
from pathlib import Path
from typing import Any

from modtool.schema import Mistake, read_values
from modtool.settings.activity import ActivitySettings
from modtool.settings.changes import RuleChange
from modtool.settings.counting import CountingSettings
from modtool.settings.dealing import DealingSettings
from modtool.settings.forum import ForumSettings
from modtool.settings.hosting import HostSettings
from modtool.settings.mechanics import MechanicsSettings, OneNightSettings, RouletteSettings
from modtool.settings.night import NightSettings
from modtool.settings.phases import PhaseSettings
from modtool.settings.reading import ReadingSettings
from modtool.times import zone_named

_PRESETS = Path(__file__).with_name("presets")


@dataclass(frozen=True)
class Rules(
    ReadingSettings,
    CountingSettings,
    PhaseSettings,
    NightSettings,
    DealingSettings,
    ActivitySettings,
    ForumSettings,
    HostSettings,
    MechanicsSettings,
    RouletteSettings,
    OneNightSettings,
):
    """The settings in force."""

    preset: str = "classic"
    changes: tuple[RuleChange, ...] = ()

    def on(self, day: int, alive: int) -> "Rules":
        """With the changes that hold on that day or its night. Where two differ, the later one wins."""
        changed = {key: value for one in self.changes if one.holds(day, alive) for key, value in one.settings.items()}
        return replace(self, **changed) if changed else self

    def changed_from(self, usual: "Rules") -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value != getattr(usual, key)}

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.timezone)


def preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


@cache
def _preset_values(name: str) -> dict[str, Any]:
    table = tomllib.loads((_PRESETS / f"{name}.toml").read_text(encoding="utf-8"))
    mistakes: list[Mistake] = []
    values = read_values(Rules, table, (), mistakes)
    if mistakes:
        raise ValueError(f"preset {name}: {mistakes}")
    # A preset may name another to build on.
    return (_preset_values(values["preset"]) if "preset" in values else {}) | values


def rules_for(preset: str = "classic", **overrides: Any) -> Rules:
    values: dict[str, Any] = {**_preset_values(preset), **overrides, "preset": preset}
    return Rules(**values)
