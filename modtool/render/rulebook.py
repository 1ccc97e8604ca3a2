"""The rules of the opening post, written from the settings in force."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import time, timedelta
from typing import Any

from modtool.render.templates import Marked, Renderer
from modtool.render.words import words_for
from modtool.settings import Rules
from modtool.times import show_duration

# Settings that are no rule for players. The template cannot read them, and they are never listed.
UNSTATED = frozenset(
    {"preset", "chats", "date_order", "language", "story", "shortest_phase", "longest_phase", "open_setup"}
    | {"usual_setup", "min_players", "max_players"}
)


@dataclass(frozen=True)
class OtherRule:
    name: str
    meaning: str
    value: str


class _Noted:
    """The settings as the template sees them. It notes which were read, so that none can go unmentioned."""

    def __init__(self, rules: Rules) -> None:
        self._values = {name: value for name, value in vars(rules).items() if name not in UNSTATED}
        self._read = {"lynch_word", "town_name", "mafia_name"}  # they show in `words`

    def __getitem__(self, name: str) -> Any:
        self._read.add(name)
        value = self._values[name]
        return _spelled(value) if isinstance(value, timedelta | time) else value

    def others(self) -> Iterator[OtherRule]:
        """Every changed setting that the template has not read so far."""
        for field in fields(Rules):
            if field.name not in self._read and (value := self._values.get(field.name, field.default)) != field.default:
                yield OtherRule(field.name.replace("_", " "), field.metadata["meaning"], _spelled(value))


def rules_text(rules: Rules, renderer: Renderer, **view: Any) -> Marked:
    noted = _Noted(rules)
    worded = renderer.render("rules", rules=noted, words=words_for(rules), **view)
    return Marked(f"{worded}\n{renderer.render('rules-other', others=list(noted.others()))}".rstrip("\n"))


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelled, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, timedelta):
        return show_duration(value, exact=True)
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return "none" if value is None else str(value)
