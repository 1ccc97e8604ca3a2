"""Turns TOML tables into frozen dataclasses by their annotations, and lists every mistake on the way.

pydantic would replace only the dispatch on types. Most of this file is what it would still need as validators and
as an error translator: loose spellings of keys and values, messages in a moderator's words with a suggestion, and
a record that keeps its sound keys when one is wrong, so that the later checks can list their mistakes too.
"""

from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from datetime import date, datetime, time, timedelta
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from modtool.errors import ModtoolError, did_you_mean
from modtool.phrasebook import Words, phrase
from modtool.times import parse_duration, show_duration

MAX_NUMBER = 10**12

T = TypeVar("T")
Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Mistake:
    path: Path  # ("players", 2, "name"): the reader turns this into a line
    message: Words
    is_missing: bool = False  # a key that is needed is not there


def plain_key(key: str) -> str:
    return key.strip().casefold().replace("-", "_").replace(" ", "_")


def keys_of(kind: type) -> dict[str, Field[Any]]:
    """The keys that a table of this kind may have. `line` is filled in by the reader."""
    return {field.name: field for field in fields(kind) if field.name != "line"}


def may_be_empty(field: Field[Any]) -> bool:
    """Whether "" is a way to write it."""
    return "empty" in field.metadata


def read_values(kind: type, table: Mapping[str, Any], path: Path, mistakes: list[Mistake]) -> dict[str, Any]:
    """The table's sound values, converted. A field's metadata may give `least`, `most` and what `empty` stands for."""
    known, values = keys_of(kind), {}
    for typed, value in table.items():
        key = plain_key(typed)
        if key not in known:
            mistakes.append(Mistake((*path, key), f'unknown key "{typed}".{did_you_mean(key, known) or " Remove it."}'))
        elif key in values:
            mistakes.append(Mistake((*path, key), f'"{key}" is given twice. Remove one.'))
        elif isinstance(value, str) and not value.strip() and may_be_empty(known[key]):
            values[key] = known[key].metadata["empty"]
        else:
            try:
                values[key] = _within(known[key], _convert(known[key].type, value, (*path, key), mistakes))
            except ModtoolError as wrong:
                mistakes.append(Mistake((*path, key), wrong.message))
    return values


def build(kind: type[T], table: Mapping[str, Any], path: Path, mistakes: list[Mistake], **extra: Any) -> T | None:
    """The table as a record, or None if a required key is missing or wrong. Other wrong keys keep their defaults."""
    values = read_values(kind, table, path, mistakes)
    given = {plain_key(key) for key in table}
    missing = [
        name
        for name, field in keys_of(kind).items()
        if name not in values and field.default is MISSING and field.default_factory is MISSING
    ]
    mistakes += [Mistake(path, phrase("file.missing", name=name), True) for name in missing if name not in given]
    return None if missing else kind(**values, **extra)


def shipped_values(kind: type, table: Mapping[str, Any]) -> dict[str, Any]:
    """The values of a table that modtool ships, where a mistake is a bug."""
    mistakes: list[Mistake] = []
    values = read_values(kind, table, (), mistakes)
    if mistakes:
        raise ValueError(f"{table}: {mistakes}")
    return values


def as_table(record: Any) -> dict[str, Any]:
    """The inverse of `build`, without the keys that hold their defaults."""
    known = keys_of(type(record))
    values = {name: getattr(record, name) for name in known}
    return {name: as_value(value) for name, value in values.items() if value not in (None, known[name].default)}


def as_value(value: Any) -> Any:
    if is_dataclass(value):
        return as_table(value)
    if isinstance(value, tuple):
        return [as_value(item) for item in value]
    return show_duration(value, exact=True) if isinstance(value, timedelta) else value


def describe(kind: Any) -> str:
    """What a value of this type looks like, for messages and the reference."""
    origin = get_origin(kind)
    if origin in (Union, UnionType):
        return " or ".join(describe(choice) for choice in get_args(kind) if choice is not NoneType)
    if origin is Literal:
        return " or ".join(f'"{choice}"' for choice in get_args(kind))
    if origin is tuple:
        return f"a list of {describe(get_args(kind)[0])}"
    return {
        str: "text in double quotes",
        int: "a whole number",
        bool: "true or false",
        datetime: "a date and time such as 2026-01-05T20:00:00+00:00",
        time: 'a time of day such as "08:00"',
        timedelta: 'a length of time such as "96 hours"',
    }.get(kind, "a table in { }")


def _within(field: Field[Any], value: Any) -> Any:
    if type(value) in (int, timedelta):
        least = field.metadata.get("least", type(value)(0))
        most = field.metadata.get("most", MAX_NUMBER if type(value) is int else timedelta(days=366))
        if value < least:
            raise ModtoolError(phrase("file.at-least", key=field.name, least=as_value(least)))
        if value > most:
            raise ModtoolError(phrase("file.at-most", key=field.name, most=as_value(most)))
    return value


def _convert(kind: Any, value: Any, path: Path, mistakes: list[Mistake]) -> Any:
    origin = get_origin(kind)
    if origin is tuple:
        items = value if isinstance(value, list) else [value]
        return tuple(_convert(get_args(kind)[0], item, (*path, n), mistakes) for n, item in enumerate(items))
    if is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        if (record := build(kind, value, path, mistakes)) is None:
            raise ModtoolError(phrase("file.incomplete", key=_key_of(path)))
        return record
    choices = [c for c in get_args(kind) if c is not NoneType] if origin in (Union, UnionType) else [kind]
    if len(choices) == 1 and choices[0] is not kind:
        return _convert(choices[0], value, path, mistakes)
    for choice in choices:
        if (converted := _simple(choice, value)) is not None:
            return converted
    words = [word for choice in choices if get_origin(choice) is Literal for word in get_args(choice)]
    shown = f'"{value[:60]}"' if isinstance(value, str) else str(value)[:60]
    close = did_you_mean(str(value), words)
    raise ModtoolError(phrase("file.wrong-kind", key=_key_of(path), kind=describe(kind), typed=shown, suggestion=close))


def _key_of(path: Path) -> str:
    return [part for part in path if isinstance(part, str)][-1]


def _simple(kind: Any, value: Any) -> Any:
    if get_origin(kind) is Literal:
        return next((word for word in get_args(kind) if plain_key(word) == plain_key(str(value))), None)
    if get_origin(kind) is tuple:
        return tuple(value) if isinstance(value, list) and all(type(v) is get_args(kind)[0] for v in value) else None
    if kind is str and type(value) is int:  # a post id without its quotes
        return str(value)
    if not isinstance(value, str):
        return value if type(value) is kind else None
    return _from_text(kind, value)


def _from_text(kind: Any, text: str) -> Any:
    word = text.strip()
    try:
        if kind is str:
            return word
        if kind is bool:
            return {"true": True, "yes": True, "false": False, "no": False}.get(word.casefold())
        if kind is int:
            return int(word.removeprefix("#"))
        if kind is timedelta:
            return parse_duration(word)
        if kind is time:
            return time.fromisoformat(word.zfill(5))
        if kind is datetime and len(word) > len(date.min.isoformat()):  # a bare date names no moment
            return datetime.fromisoformat(word.replace(" UTC", "+00:00"))
    except ValueError:
        pass
    return None
