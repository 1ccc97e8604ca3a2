"""Settings that are each well written, and yet cannot hold together or do not fit the roster."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import timedelta
from typing import Any

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.phrasebook import Phrase, Words, phrase
from modtool.schema import Mistake, Path, as_value
from modtool.settings import Rules, setting_phrase


def rule_problems(game: Game) -> Iterator[Mistake]:
    yield from _in_settings(game, vars(game.rules), ("rules",))
    for index, change in enumerate(game.rules.changes):
        path = ("rules", "changes", index)
        if not change.has_condition:
            yield Mistake(path, "this change does not say when it holds. Add on_day, from_day or from_alive.")
        if not change.settings:
            yield Mistake(path, "this change has no setting that can change. Add one, such as: hammer = false")
        yield from _in_settings(game, change.settings, path)


def _in_settings(game: Game, settings: dict[str, Any], path: Path) -> Iterator[Mistake]:
    for key, value in settings.items():
        if problem := _problem(game, key, value):
            yield Mistake((*path, key), problem)


def _problem(game: Game, key: str, value: Any) -> Words | None:
    if key in ("day_length", "night_length") and value is not None:
        return _out_of_bounds(game.rules, key, value)
    if key == "two_votes" and value and game.rules.mechanics == "one-night":
        return "in One Night each player has exactly one vote. Remove two_votes."
    if key in ("two_votes", "lynchproof") and game.players:
        return _unknown_name(game, value)
    if key in ("end_day_votes", "extend_votes") and value != "off" and game.rules.voting == "private":
        return phrase("file.needs-thread-votes", key=key, instead=setting_phrase('confirmations = "private"'))
    return None


def _out_of_bounds(rules: Rules, key: str, length: Any) -> str | None:
    least, most = rules.shortest_phase, rules.longest_phase
    if not ((least and length < least) or (most and length > most)):
        return None
    bounds = [f"at {word} {as_value(bound)}" for word, bound in (("least", least), ("most", most)) if bound]
    return f"{key} must be {' and '.join(bounds)}."


def _unknown_name(game: Game, names: tuple[str, ...]) -> Words | None:
    try:
        for name in names:
            game.state.seat_named(name)
    except ModtoolError as error:
        return error.message
    return None


def unworkable_settings(rules: Rules) -> dict[str, Phrase]:
    """What is wrong with each value that no game can run on. A file with one still opens, so that it can be mended."""
    found = {}
    for field in fields(rules):
        value = getattr(rules, field.name)
        if field.metadata.get("is_needed") and not any(value):
            found[field.name] = phrase("file.empty", key=field.name)
        elif value == timedelta(0) and not field.metadata.get("may_be_zero"):
            found[field.name] = phrase("file.no-length", key=field.name)
    if not (any(rules.vote_words) or rules.bare_name_votes or rules.voting == "private"):
        found["vote_words"] = phrase("file.no-vote-word", key="vote_words")
    return found
