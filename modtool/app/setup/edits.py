"""Changing the heading and the settings, for a moderator who does not edit the game file. Their comments stay."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from modtool.app.core.open_game import OpenGame
from modtool.app.core.toml_text import has_key, with_key, with_table, without_table
from modtool.app.plans import Stale
from modtool.app.review.game_file import game_and_problems
from modtool.errors import ModtoolError
from modtool.files import decode, read_bytes, unix_lines
from modtool.game.draws import new_seed
from modtool.game.model import Game, Heading
from modtool.game.new import as_setting
from modtool.game.reader import inspect_game
from modtool.game.rule_problems import unworkable_settings
from modtool.phrasebook import Phrase, Words, phrase
from modtool.roles.problems import role_problems
from modtool.roles.setups import setup_for
from modtool.schema import Mistake, as_table, as_value, keys_of, may_be_empty, read_values
from modtool.settings import Rules, preset_names, rules_for
from modtool.settings.day import RuleChange
from modtool.times import zone_named

_RULES, _CHANGES = ("rules",), ("rules", "changes")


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
        if values.get(key) != getattr(game, key):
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
    known = _mistakes_in(old, opened)
    if new := [message for message in _mistakes_in(text, opened) if message not in known]:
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
