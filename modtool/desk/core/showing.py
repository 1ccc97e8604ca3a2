"""Notes, texts and players' posts as HTML. Only the tags that are named here ever reach a page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bbcode
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from modtool.app.core.house_rules import label_of
from modtool.desk.core.secrecy import in_sight
from modtool.desk.core.state import desk
from modtool.errors import ModtoolError
from modtool.markup import styled_lines
from modtool.phrasebook import Link, Phrasebook, SettingKey, Words
from modtool.render.dialects import Dialect, printable, safe_url
from modtool.submissions.submission import Origin


class _Value(str):
    """Text that an entry was given, such as a name. It never gains a capital."""


class _DeskPhrasebook(Phrasebook):
    def pieces(self, value: Any, form: str = "") -> Iterator[Any]:
        return super().pieces(_Value(value) if type(value) is str else value, form)

    def entry(self, code: str) -> str:
        # An event's line would tell how long the secrets above it are.
        return "" if code == "core.on-line" and not in_sight() else super().entry(code)

    def shown(self, piece: Any) -> str:
        return f'"{label_of(piece)}"' if isinstance(piece, SettingKey) else super().shown(piece)


PHRASEBOOK = _DeskPhrasebook(Path(__file__).parent.with_name("phrasebook"))

_LINK = Markup('<a href="{}" class="{}" target="_blank" rel="noreferrer">{}</a>')
_PLAIN_TAGS = {"b": "b", "i": "i", "u": "u", "s": "s", "quote": "blockquote", "spoiler": "blockquote"}
_LITERAL_TAGS = ("nobbc", "plain", "noparse", "noubbc")


def note_html(said: Words | ModtoolError) -> Markup:
    """A phrase or an error in the desk's words. It begins with a capital, unless it begins with a value."""
    pieces = [one for one in PHRASEBOOK.pieces(said.message if isinstance(said, ModtoolError) else said) if one != ""]
    if pieces and type(pieces[0]) in (str, Origin):
        pieces[0] = str(pieces[0])[0].upper() + str(pieces[0])[1:]
    return Markup("").join(map(_piece_html, pieces))


def _piece_html(piece: Any) -> Markup:
    if isinstance(piece, Link):
        return Markup(" ") + link("open", piece)
    # A file is named from the desk's folder, also in an error that is only text.
    return escape(printable(PHRASEBOOK.shown(piece).replace(str(desk().folder / "_")[:-1], "")))


def link(text: object, url: str | None, kind: str = "") -> Markup:
    return _LINK.format(address, kind, text) if (address := safe_url(url)) else escape(text)


def forum_html(text: str, dialect: Dialect) -> Markup:
    """An outgoing text, much as the forum will show it."""
    if dialect.format == "bbcode":
        return Markup(_BBCODE.format(text.strip()))
    if dialect.format == "markdown":
        return Markup(_MARKDOWN.render(text))
    return Markup("<br>").join(text.strip().split("\n"))


def post_html(html: str) -> Markup:
    """A player's post, with its bold, its strikes and its quotations, and nothing else of its markup."""
    lines = []
    for line in styled_lines(html):
        runs = Markup("").join(_run_html(run.text, run.style) for run in line.runs)
        is_quoted = all(run.style.quoted for run in line.runs)
        lines.append(Markup('<p class="quoted">{}</p>' if is_quoted else "<p>{}</p>").format(runs))
    return Markup("").join(lines)


def _run_html(text: str, style: Any) -> Markup:
    html = escape(printable(text))
    html = Markup("<b>{}</b>").format(html) if style.bold else html
    return Markup("<s>{}</s>").format(html) if style.struck else html


def _url_tag(name: str, inner: str, options: dict[str, str], *_: object) -> str:
    return str(link(Markup(inner), options.get("url")))


def _picture_tag(name: str, inner: str, *_: object) -> str:
    """A link, since the desk loads nothing from elsewhere."""
    return str(link("Open the picture", Markup(inner).unescape().strip()))


def _colour_tag(name: str, inner: str, options: dict[str, str], *_: object) -> str:
    return str(Markup('<span data-colour="{}">{}</span>').format(options.get("color", ""), Markup(inner)))


def _bbcode_parser() -> Any:
    parser = bbcode.Parser(install_defaults=False, replace_links=False, replace_cosmetic=False)
    for name, tag in _PLAIN_TAGS.items():
        parser.add_simple_formatter(name, f"<{tag}>%(value)s</{tag}>")
    for name in _LITERAL_TAGS:
        parser.add_simple_formatter(name, "%(value)s", render_embedded=False)
    parser.add_simple_formatter("code", "<code>%(value)s</code>", render_embedded=False, strip=True)
    parser.add_formatter("url", _url_tag)
    parser.add_formatter("img", _picture_tag, render_embedded=False)
    parser.add_formatter("color", _colour_tag)
    return parser


_BBCODE = _bbcode_parser()
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")
