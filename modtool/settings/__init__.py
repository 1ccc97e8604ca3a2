"""House rules. Each group of settings has a module; a preset is a TOML file of values in presets/."""

import tomllib
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cache
from pathlib import Path
from typing import Any

from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.schema import shipped_values
from modtool.settings.day import CountingSettings, PhaseSettings, ReadingSettings, RuleChange
from modtool.settings.hosting import ActivitySettings, ForumSettings, HostSettings
from modtool.settings.roles import DealingSettings, MechanicsSettings, NightSettings, OneNightSettings, RouletteSettings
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
        """The rules of that day and its night, with the changes that hold then. Of two, the later one wins."""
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
    values = shipped_values(Rules, tomllib.loads((_PRESETS / f"{name}.toml").read_text(encoding="utf-8")))
    # A preset may name another to build on.
    return (_preset_values(values["preset"]) if "preset" in values else {}) | values


def rules_for(preset: str = "classic", **overrides: Any) -> Rules:
    values: dict[str, Any] = {**_preset_values(preset), **overrides, "preset": preset}
    return Rules(**values)


def setting_phrase(line: str) -> Phrase:
    """A line of [rules] as a value for a message. The desk gives it as a label and a plain value."""
    key, value = next(iter(tomllib.loads(line).items()), ("", ""))
    plain = ("yes" if value else "no") if isinstance(value, bool) else value
    return phrase("file.setting", line=line, key=SettingKey(key), value=plain)
