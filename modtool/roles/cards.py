"""A card is one seat's worth of a setup. It is typed ("mafia 1-shot cop") and has a code ("mafia/cop/1-shot")."""

import re
from dataclasses import dataclass
from urllib.parse import unquote_plus

from modtool.game.state import Seat

_UNSAFE = re.compile(r"[^A-Za-z0-9 -]|(?<=-)-")


@dataclass(frozen=True)
class Card:
    team: str
    role: str
    modifiers: tuple[str, ...] = ()

    @property
    def code(self) -> str:
        return "/".join(map(coded, (self.team, self.role, *self.modifiers)))

    @property
    def typed(self) -> str:
        return " ".join((self.team, *self.modifiers, self.role))

    def seat(self, name: str = "") -> Seat:
        return Seat(name, name, role=self.role, team=self.team, modifiers=self.modifiers)


def coded(text: str) -> str:
    """Text in characters that no forum acts on. docs/fairness.md fixes this, so it must never change."""
    escaped = _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), text)
    return escaped.replace(" ", "+")


def decoded(code: str) -> str:
    return unquote_plus(code)


def card_of(code: str) -> Card:
    team, role, *modifiers = map(decoded, code.split("/") if "/" in code else (code, ""))
    return Card(team, role, tuple(modifiers))
