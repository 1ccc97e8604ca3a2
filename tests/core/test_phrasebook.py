"""Every code that the source names has words, on every front, and they need no value that it is not given."""

import ast
import re
from functools import cache
from string import Formatter

import pytest

from modtool.phrasebook import PLAIN, Link, Phrasebook, entries_in, phrase
from tests.helpers import ROOT

FRONTS = sorted(ROOT.glob("modtool/*/phrasebook"))
BOOKS = [PLAIN, *map(Phrasebook, FRONTS)]


def entries(folder):
    return {f"{file.stem}.{name}": words for file in folder.glob("*.toml") for name, words in entries_in(file).items()}


ENTRIES = entries(PLAIN.folders[0])
CODE = re.compile(
    rf"({'|'.join({code.split('.')[0] for code in ENTRIES})})\.(?!(html|toml|j2|json|txt|log)$)[a-z0-9-]+"
)


@cache
def nodes():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "modtool").rglob("*.py"))
    return [node for tree in trees for node in ast.walk(tree)]


def is_code(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and CODE.fullmatch(node.value)


def blanks_in(words):
    return {name for _, name, _, _ in Formatter().parse(words) if name}


def values_needed(code, book):
    blanks = blanks_in(book.entry(code))
    return {value for name in blanks for value in (values_needed(name, book) if "." in name else [name])}


def test_every_code_has_words_and_all_words_have_a_use():
    """A code that is put together, as f"day.counts-{version}" is, stands for all that begin so."""
    named = {node.value for node in nodes() if is_code(node)}
    beginnings = tuple(code for code in named if code.endswith("-"))
    everyones = [words for folder in (PLAIN.folders[0], *FRONTS) for words in entries(folder).values()]
    included = {name for words in everyones for name in blanks_in(words) if "." in name}
    used = {*named, *included, *(code for code in ENTRIES if code.startswith(beginnings))}
    assert used - set(beginnings) == set(ENTRIES)


@pytest.mark.parametrize("folder", FRONTS, ids=lambda folder: folder.parent.name)
def test_a_front_rewords_only_what_there_is(folder):
    assert set(entries(folder)) <= set(ENTRIES)


def test_every_call_gives_the_values_that_its_words_need():
    lacking = set()
    for call in (node for node in nodes() if isinstance(node, ast.Call) and node.args):
        given = {keyword.arg for keyword in call.keywords}
        first = call.args[0]
        either = [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]
        codes = [one.value for one in either if is_code(one)]
        for code in codes if None not in given else ():
            lacking |= {(code, name) for book in BOOKS for name in values_needed(code, book) - given}
    assert lacking == set()


@pytest.mark.parametrize(
    ("entry", "value", "words"),
    [
        ("{x}", "{x} {core.verbatim} --post", "{x} {core.verbatim} --post"),
        ("a{x}b", None, "ab"),
        ("{x:vote|votes}", 1, "1 vote"),
        ("{x:vote|votes} {x:|is|are}", 0, "0 votes are"),
        ("{x}", ["Ann", "Bob"], "Ann, Bob"),
        ("{x:and}", ["Ann"], "Ann"),
        ("{x:or}", ["Ann", "Bob", "Cat"], "Ann, Bob or Cat"),
        ("{x:lines}", [phrase("test.inner", x=1), "two"], "<1>\ntwo"),
        ("post 3{x}", Link("https://forum.example/3"), "post 3  https://forum.example/3"),
        ("{test.inner}!", "Ann", "<Ann>!"),
    ],
)
def test_how_a_value_is_put_into_words(tmp_path, entry, value, words):
    (tmp_path / "test.toml").write_text(f'inner = "<{{x}}>"\nouter = "{entry}"', encoding="utf-8")
    assert Phrasebook(tmp_path).words(phrase("test.outer", x=value)) == words
