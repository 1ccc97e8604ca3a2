"""Notes, texts and players' posts as HTML. Only the tags that are named here ever reach a page."""

import re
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
# The jobs name the command line's flags, where the desk has a field or a button.
_DESK_WORDS = {
    "with --post N": "with the number of its post",
    " with --post.": ".",
    " (add --secrets)": "",
    "add --secrets": "show the secrets",
    "add --from": "say when it began",
    " (votecount shows how)": "",
    "Leave out TARGET": "Leave the target empty",
    "Give one of --vote PLAYER, --unvote and --ignore": "Choose one: a vote, an unvote or nothing",
    "Give --add, --remove or --vote-weight": "Give a modifier to add or remove, or a vote weight",
    "with `record death PLAYER`": "under Record",
    "Put the actions in a file (`night --blank` starts one).": "Collect the night's actions.",
    "To start the day in the same post, add --open-day.": "This does not start the day.",
    "save the game and edit its file": "start a game from the thread and change its rules",
    "--day N --start POST": "--day and --start",
    "Correct or delete those lines in the inbox.": "Withdraw the ballots that are in doubt.",
    "Leave out THREAD to check it too.": "",
    "Run this again without --offline.": "Count again from the forum.",
    "Run this once without --offline.": "Count once from the forum.",
    'Give it here, or add at its top: thread = "URL"': "Give its address under Set up.",
    'Add at its top: thread = "URL"': "Give its address under Set up.",
    "Count again later with --refresh.": "Read the whole day again later.",
    "Export your browser's cookies for the forum and give them with --cookies cookies.txt": "Log in under Account",
    "save the thread's pages from the browser into a folder and give that folder": "upload pages that you save",
    "into one folder and give that folder, or give the thread's URL.": "and upload them.",
    "use --cookies or saved pages": "log in or use saved pages",
    "To log in, use --cookies.": "Log in under Account.",
    "use --cookies": "log in under Account",
    "may need --cookies": "may need you to log in",
    "--also goes with --vote, --unvote or --take-back.": "A further vote goes only with a vote or an unvote.",
    "Count the ballots file": "Count the ballots",
    'Put the votes in a file as they come, a line each, such as "Ann: vote Bob".': "Enter the votes as they come.",
    "was changed while this command ran. Nothing was recorded; run it again": "has just changed. Nothing was recorded",
}
# What is assumed of a thread with no game file is corrected by flags, and here by the fields with these labels.
_CORRECTION_FIELDS = {
    "mod": "Moderators",
    "alive": "Alive",
    "dead": "Dead",
    "replaced": "Replacements",
    "day": "Day",
    "start": "First post",
    "until": "Last post",
}
_CORRECTION = re.compile(
    rf"(with |[gG]ive )?(?<![\w-])--({'|'.join(_CORRECTION_FIELDS)})\b(?: (?:NAME|N|POST|OLD NEW)\b)?"
)
_IF_NOT = re.compile(r" If not: --.*")
_PLAIN_TAGS = {"b": "b", "i": "i", "u": "u", "s": "s", "quote": "blockquote", "spoiler": "blockquote"}
_LITERAL_TAGS = ("nobbc", "plain", "noparse", "noubbc")


def note_html(said: Words | ModtoolError) -> Markup:
    """A phrase or an error in the desk's words. It begins with a capital, unless it begins with a value."""
    pieces = [one for one in PHRASEBOOK.pieces(said.message if isinstance(said, ModtoolError) else said) if one != ""]
    if pieces and type(pieces[0]) is str:
        pieces[0] = pieces[0][0].upper() + pieces[0][1:]
    return Markup("").join(map(_piece_html, pieces))


def _piece_html(piece: Any) -> Markup:
    if isinstance(piece, Link):
        return Markup(" ") + link("open", piece)
    text = PHRASEBOOK.shown(piece)
    for flag, words in _DESK_WORDS.items():
        text = text.replace(flag, words)
    text = _CORRECTION.sub(_correction_field, _IF_NOT.sub("", text))
    # A file is named from the desk's folder, also in an error that is only text.
    return escape(printable(text.replace(str(desk().folder / "_")[:-1], "")))


def _correction_field(found: re.Match[str]) -> str:
    lead = {"with ": "under ", "give ": "fill in ", "Give ": "Fill in ", "": ""}[found[1] or ""]
    return f"{lead}“{_CORRECTION_FIELDS[found[2]]}”"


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
    parser.add_formatter("color", _colour_tag)
    return parser


_BBCODE = _bbcode_parser()
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")
