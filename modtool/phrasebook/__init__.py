"""The words for what the moderator is told. Code passes a `Phrase`, and the front that shows it looks the words up.

The code `day.tied` is the entry `tied` of `day.toml` in this folder. These words suit any front, so they name no flag
and no page. A front has a folder of its own for the entries that it puts otherwise. In an entry:

    {player}             a value; it may be another phrase, and None is nothing
    {how.log-in}         another entry, which is given the same values
    {votes:vote|votes}   a number with its noun; {votes:|is|are} is the word alone
    {names}              several, with commas; {names:and} and {names:or} end with that word, {names:lines} and
                         {names:sentences} put a line break or a space between them
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

_BETWEEN = {"lines": "\n", "sentences": " "}


@dataclass(frozen=True)
class Phrase:
    code: str
    values: Mapping[str, Any] = field(hash=False)

    def __str__(self) -> str:
        return PLAIN.words(self)


Words = str | Phrase  # text is the same on every front


class Link(str):
    """The address of a post, as a value. A page draws it as a link."""


class SettingKey(str):
    """The key of a house rule, as a value. The desk calls it by its label."""


def phrase(code: str, /, **values: Any) -> Phrase:
    return Phrase(code, values)


def verbatim(text: str) -> Phrase:
    """Words that a front has chosen itself."""
    return phrase("core.verbatim", text=text)


class Phrasebook:
    def __init__(self, *own_folders: Path) -> None:
        self.folders = (*own_folders, Path(__file__).parent)

    def words(self, said: Words) -> str:
        return "".join(map(self.shown, self.pieces(said)))

    def shown(self, piece: Any) -> str:
        if isinstance(piece, SettingKey):
            return f"`{piece}`"
        return f"  {piece}" if isinstance(piece, Link) else str(piece)

    def pieces(self, value: Any, form: str = "") -> Iterator[Any]:
        """The entry's own words and its values, in order. A value keeps its type, such as `Link` or `Path`."""
        if isinstance(value, Phrase):
            for words, name, its_form, _ in Formatter().parse(self.entry(value.code)):
                yield words
                if name:
                    inner = Phrase(name, value.values) if "." in name else value.values[name]
                    yield from self.pieces(inner, its_form or "")
        elif isinstance(value, list | tuple):
            yield from self._listed(value, form)
        elif "|" in form:
            one, several = form.removeprefix("|").split("|")
            yield ("" if form.startswith("|") else f"{value} ") + (one if value == 1 else several)
        elif value is not None:
            yield value

    def entry(self, code: str) -> str:
        area, name = code.split(".")
        return next(found[name] for folder in self.folders if name in (found := entries_in(folder / f"{area}.toml")))

    def _listed(self, items: Sequence[Any], form: str) -> Iterator[Any]:
        for place, item in enumerate(items):
            if place:
                yield f" {form} " if form in ("and", "or") and place == len(items) - 1 else _BETWEEN.get(form, ", ")
            yield from self.pieces(item)


@cache
def entries_in(file: Path) -> dict[str, str]:
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


PLAIN = Phrasebook()
