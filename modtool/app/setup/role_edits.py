"""Defining the game's own roles and teams."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from modtool.app.core.open_game import OpenGame
from modtool.app.core.toml_text import with_key, with_table, without_table
from modtool.app.setup.edits import WrongValue, converted, save
from modtool.errors import ModtoolError
from modtool.game.custom_roles import CustomRole, CustomTeam
from modtool.roles.definitions import squeezed

Defined = Literal["roles", "teams"]


def define(opened: OpenGame, kind: Defined, typed: Mapping[str, Any]) -> None:
    """Adds a role or a team. One that has this name already is changed, and keeps the keys that are not given."""
    given = {key: value for key, value in typed.items() if value}
    values = converted(CustomRole if kind == "roles" else CustomTeam, given)
    if not values.get("name"):
        raise WrongValue("name", "Give it a name.")
    if kind == "roles" and any(mark in values["name"] for mark in ",;+|"):
        raise WrongValue("name", "A setup puts , ; + and | between roles, so leave them out of a name.")
    text, place = opened.ledger.content.text, _place_of(getattr(opened.game, kind), values["name"])
    if place is None:
        text = with_table(text, kind, values)
    else:
        for key in typed:
            text = with_key(text, (kind, place), key, values.get(key))
    save(opened, text)


def remove_definition(opened: OpenGame, kind: Defined, name: str) -> None:
    if (place := _place_of(getattr(opened.game, kind), name)) is None:
        raise ModtoolError("That has been removed already.")
    save(opened, without_table(opened.ledger.content.text, (kind, place)))


def _place_of(defined: Sequence[CustomRole | CustomTeam], name: str) -> int | None:
    return next((place for place, one in enumerate(defined) if squeezed(one.name) == squeezed(name)), None)
