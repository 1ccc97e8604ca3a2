"""Changing the game file's heading, settings, roster and roles, for a moderator who does not edit it. Comments stay."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any, Literal

from modtool.app.core.open_game import OpenGame
from modtool.app.core.toml_text import has_key, with_key, with_table, without_table
from modtool.app.plans import Stale
from modtool.app.review.game_file import game_and_problems
from modtool.errors import ModtoolError
from modtool.files import decode, read_bytes, unix_lines
from modtool.game.custom_roles import CustomRole, CustomTeam
from modtool.game.draws import new_seed
from modtool.game.model import Game, Heading, Player
from modtool.game.new import as_setting
from modtool.game.reader import inspect_game
from modtool.game.rule_problems import unworkable_settings
from modtool.game.state import same_name
from modtool.notes import fix
from modtool.phrasebook import Phrase, Words, phrase
from modtool.roles.casting import seat_of
from modtool.roles.definitions import find_role, role_named, squeezed
from modtool.roles.problems import role_problems
from modtool.roles.setups import last_deal, setup_for
from modtool.roles.typed_roles import LocalWords, find_team, local_words, parse_card
from modtool.schema import Mistake, as_table, as_value, keys_of, may_be_empty, read_values
from modtool.settings import Rules, preset_names, rules_for
from modtool.settings.day import RuleChange
from modtool.times import zone_named

_RULES, _CHANGES = ("rules",), ("rules", "changes")
Defined = Literal["roles", "teams"]


class WrongValue(ModtoolError):
    """A mistake in the value of one key. A form shows it beside the field, so it says "This" for the key."""

    def __init__(self, key: str, message: Words) -> None:
        if isinstance(message, Phrase) and message.values.get("key") == key:
            message = replace(message, values={**message.values, "key": phrase("file.this")})
        super().__init__(message)
        self.key = key


def change_heading(opened: OpenGame, typed: Mapping[str, Any]) -> None:
    """Changes keys above the first table. An empty value removes its key."""
    game, text = opened.game, opened.ledger.content.text
    values = converted(Heading, {key: value for key, value in typed.items() if value})
    if "moderators" in typed and not values.get("moderators"):
        raise WrongValue("moderators", "Give your own name on the forum, so that your posts never count as votes.")
    if setup := values.get("setup"):
        with about("setup"):
            setup_for(replace(game, setup=setup), setup)
    for key in typed:
        if (values.get(key) or None) != (getattr(game, key) or None):
            text = with_key(text, (), key, as_value(values.get(key)))
    save(opened, text)


def with_seed(opened: OpenGame) -> OpenGame:
    """Gives the game a seed if it has none, since a deal can be previewed only once its seed is fixed."""
    if not opened.game.seed:
        change_heading(opened, {"seed": new_seed()})
    return opened.reopened()


def change_preset(opened: OpenGame, preset: str) -> None:
    """Changes the preset. The settings that the moderator has written stay, and override the new preset too."""
    if preset not in preset_names():
        raise WrongValue("preset", f"Choose one of {', '.join(preset_names())}.")
    save(opened, with_key(opened.ledger.content.text, _RULES, "preset", preset))


def change_settings(opened: OpenGame, typed: Mapping[str, Any]) -> None:
    """Changes settings. Values may be text, as a form gives them. None unsets one, whatever the preset has."""
    known = keys_of(Rules)
    for key in (key for key, value in typed.items() if value is None and not may_be_empty(known[key])):
        usual = as_value(getattr(rules_for(opened.game.rules.preset), key))
        raise WrongValue(key, f"This must not be empty. The preset has: {usual}.")
    values = converted(Rules, {key: "" if value is None else value for key, value in typed.items()})
    for key in (key for key, value in typed.items() if value and values[key] == timedelta(0)):
        raise WrongValue(key, "This must be at least 1 second. Leave it empty to have none.")
    with about("timezone"):
        zone_named(values.get("timezone"))
    text = opened.ledger.content.text
    for key in typed:
        if values[key] == getattr(opened.game.rules, key):
            continue
        # What holds when nothing is written depends on the preset, the setup that was dealt and the roster.
        unwritten = with_key(text, _RULES, key, None)
        is_implied = values[key] == getattr(_game_in(unwritten).rules, key)
        text = unwritten if is_implied else with_key(text, _RULES, key, as_setting(values[key]))
    before = unworkable_settings(opened.game.rules)
    for key, why in unworkable_settings(_game_in(text).rules).items():
        if key not in before:
            raise WrongValue(key, why)
    save(opened, text)


def add_rule_change(opened: OpenGame, typed: Mapping[str, Any]) -> None:
    change = RuleChange(**converted(RuleChange, typed))
    text = opened.ledger.content.text
    if has_key(text, _RULES, "changes"):
        save(opened, with_key(text, _RULES, "changes", as_value((*opened.game.rules.changes, change))))
    else:
        save(opened, with_table(text, "rules.changes", as_table(change)))


def remove_rule_change(opened: OpenGame, place: int) -> None:
    text, changes = opened.ledger.content.text, opened.game.rules.changes
    if has_key(text, _RULES, "changes"):
        save(opened, with_key(text, _RULES, "changes", as_value(changes[:place] + changes[place + 1 :]) or None))
    else:
        save(opened, without_table(text, (*_CHANGES, place)))


def save(opened: OpenGame, text: str) -> None:
    """Saves an edit of the file as it was opened, unless it has a mistake that the file had not."""
    old = opened.ledger.content.text
    if text == old:
        return
    found = _mistakes_in(text, opened)
    known = _mistakes_in(old, opened) if found else []
    if new := [message for message in found if message not in known]:
        raise ModtoolError(phrase("file.mistakes", mistakes=new))
    with opened.records.locked():
        if decode(read_bytes(opened.path), str(opened.path)) != opened.ledger.stored:
            raise Stale("The game was changed just now, so nothing was saved. Try again.")
        opened.ledger.save(text)


def converted(kind: type, typed: Mapping[str, Any]) -> dict[str, Any]:
    mistakes: list[Mistake] = []
    values = read_values(kind, typed, (), mistakes)
    if mistakes:
        raise WrongValue(str(mistakes[0].path[0]), mistakes[0].message)
    return values


@contextmanager
def about(key: str) -> Iterator[None]:
    """Turns an error into a `WrongValue` of that key."""
    try:
        yield
    except ModtoolError as error:
        raise WrongValue(key, error.message) from None


def _game_in(text: str) -> Game:
    return inspect_game(unix_lines(text), "")[0]


def _mistakes_in(text: str, opened: OpenGame) -> list[Words]:
    """The mistakes in a text. Before the game, roster, rules and setup need not fit: they are chosen one by one."""
    if opened.game.state.phase != "setup":
        return [problem.message for problem in game_and_problems(unix_lines(text), "")[1]]
    game, problems = inspect_game(unix_lines(text), "")
    return [*(problem.message for problem in problems), *(message for _, message in role_problems(game))]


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
    game, text = opened.game, opened.ledger.content.text
    if typed.get("name", name) != name:
        _require_open_roster(game)
        text = _with_theme_renamed(text, game, game.players[_place_of(game, name)].name, typed["name"])
    save(opened, _corrected(text, game, name, typed))


def _with_theme_renamed(text: str, game: Game, old: str, new: str) -> str:
    """A player's character and story follow them to a corrected name."""
    for kind in ("characters", "stories"):
        for place, entry in enumerate(getattr(game, kind)):
            for key in (key for key in ("player", "drawn") if getattr(entry, key, None) == old):
                text = with_key(text, (kind, place), key, new)
    return text


def remove_player(opened: OpenGame, name: str) -> None:
    _require_open_roster(opened.game)
    save(opened, without_table(opened.ledger.content.text, ("players", _place_of(opened.game, name))))


def written_role(player: Player) -> str:
    """The player's team, modifiers and role as one text, as `write_roles` takes it."""
    return " ".join(filter(None, [player.team, *player.modifiers, player.role]))


def write_roles(opened: OpenGame, typed: Mapping[str, Mapping[str, Any]]) -> None:
    """Writes roles by each player's name. `role` is as in a setup, or only a team; other keys are the roster's."""
    game, text = opened.game, with_the_cast_kept(opened)
    local = local_words(game).in_setup(", ".join(values["role"] or "" for values in typed.values()))
    for name, values in typed.items():
        keys = {key: value for key, value in values.items() if key != "role"}
        if (role := values["role"] or "") != written_role(game.players[_place_of(game, name)]):
            with about(name):
                keys |= _role_keys(role, game, local)
        text = _corrected(text, game, name, keys)
    save(opened, text)


def with_the_cast_kept(opened: OpenGame) -> str:
    """The file's text, with each character's seat written down. Their players may have been told them."""
    game, text = opened.game, opened.ledger.content.text
    for place, character in enumerate(game.characters):
        if not character.player and (seat := seat_of(game, character)) and seat.key != character.drawn:
            text = with_key(text, ("characters", place), "drawn", seat.key)
    return text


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


def define(opened: OpenGame, kind: Defined, typed: Mapping[str, Any]) -> None:
    """Adds a role or a team. One that has this name already is changed, and keeps the keys that are not given."""
    given = {key: value for key, value in typed.items() if value}
    values = converted(CustomRole if kind == "roles" else CustomTeam, given)
    if not values.get("name"):
        raise WrongValue("name", "Give it a name.")
    if kind == "roles" and any(mark in values["name"] for mark in ",;+|"):
        raise WrongValue("name", "A setup puts , ; + and | between roles, so leave them out of a name.")
    text, place = opened.ledger.content.text, _place_of_definition(getattr(opened.game, kind), values["name"])
    if place is None:
        text = with_table(text, kind, values)
    else:
        for key in typed:
            text = with_key(text, (kind, place), key, values.get(key))
    save(opened, text)


def remove_definition(opened: OpenGame, kind: Defined, name: str) -> None:
    if (place := _place_of_definition(getattr(opened.game, kind), name)) is None:
        raise ModtoolError("That has been removed already.")
    save(opened, without_table(opened.ledger.content.text, (kind, place)))


def _place_of_definition(defined: Sequence[CustomRole | CustomTeam], name: str) -> int | None:
    return next((place for place, one in enumerate(defined) if squeezed(one.name) == squeezed(name)), None)
