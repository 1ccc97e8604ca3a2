"""Correcting the roster, and writing in the roles that the moderator chose."""

from collections.abc import Mapping, Sequence
from typing import Any

from modtool.app.core.open_game import OpenGame
from modtool.app.core.toml_text import with_key, with_table, without_table
from modtool.app.setup.edits import WrongValue, about, converted, save
from modtool.errors import ModtoolError
from modtool.game.model import Game, Player
from modtool.game.state import same_name
from modtool.notes import fix
from modtool.roles.definitions import find_role, role_named
from modtool.roles.setups import last_deal
from modtool.roles.typed_roles import LocalWords, find_team, local_words, parse_card
from modtool.schema import as_table, as_value, keys_of


def add_to_roster(opened: OpenGame, players: Sequence[Player]) -> None:
    _require_open_roster(opened.game)
    text = opened.ledger.content.text
    for player in players:
        if opened.game.start.seats_by_holder.get(same_name(player.name)):
            raise ModtoolError(f"{player.name} is already on the roster.")
        text = with_table(text, "players", as_table(player))
    save(opened, text)


def correct_player(opened: OpenGame, name: str, typed: Mapping[str, Any]) -> None:
    """Changes a player's keys. An empty value removes one. The name itself can change only until the deal."""
    if not typed.get("name", name):
        raise WrongValue("name", "A player needs a name.")
    if typed.get("name", name) != name:
        _require_open_roster(opened.game)
    save(opened, _corrected(opened.ledger.content.text, opened.game, name, typed))


def remove_player(opened: OpenGame, name: str) -> None:
    _require_open_roster(opened.game)
    save(opened, without_table(opened.ledger.content.text, ("players", _place_of(opened.game, name))))


def written_role(player: Player) -> str:
    """The player's team, modifiers and role as one text, as `write_roles` takes it."""
    return " ".join(filter(None, [player.team, *player.modifiers, player.role]))


def write_roles(opened: OpenGame, typed: Mapping[str, Mapping[str, Any]]) -> None:
    """Writes roles by each player's name. `role` is as in a setup, or only a team; other keys are the roster's."""
    game, text = opened.game, opened.ledger.content.text
    local = local_words(game).in_setup(", ".join(values["role"] or "" for values in typed.values()))
    for name, values in typed.items():
        keys = {key: value for key, value in values.items() if key != "role"}
        if (role := values["role"] or "") != written_role(game.players[_place_of(game, name)]):
            with about(name):
                keys |= _role_keys(role, game, local)
        text = _corrected(text, game, name, keys)
    save(opened, text)


def _role_keys(typed: str, game: Game, local: LocalWords) -> dict[str, Any]:
    team = find_team(typed, game.roles, local) if typed else None
    if not typed or (team and not find_role(typed, game.roles)):
        return {"role": None, "team": team, "modifiers": None}
    card = parse_card(typed, game.roles, local)
    is_usual = card.team == role_named(card.role, game.roles).team
    return {"role": card.role, "team": None if is_usual else card.team, "modifiers": list(card.modifiers)}


def _corrected(text: str, game: Game, name: str, typed: Mapping[str, Any]) -> str:
    place = _place_of(game, name)
    values = converted(Player, {key: value for key, value in typed.items() if value})
    for key in typed:
        default = keys_of(Player)[key].default
        wanted = values.get(key, default)
        if wanted != getattr(game.players[place], key):
            text = with_key(text, ("players", place), key, None if wanted == default else as_value(wanted))
    return text


def _require_open_roster(game: Game) -> None:
    if last_deal(game):
        ways = fix("Bring in a substitute", "record replace"), fix("Take the deal back", "undo")
        raise ModtoolError("The roster is closed, because the roles were dealt to these names.", *ways)


def _place_of(game: Game, name: str) -> int:
    for place, player in enumerate(game.players):
        if same_name(player.name) == same_name(name):
            return place
    raise ModtoolError(f"{name} is not on the roster.")
