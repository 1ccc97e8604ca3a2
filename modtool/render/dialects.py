"""How each kind of forum spells bold, colour and links, and how a player's text stays text in it."""

import re
from urllib.parse import quote

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SMILEY = re.compile(r"[:;][-^']?[\w()|?*\\/@$]|8-?\)|\?\?\?|>:|\((?:c|r|tm)\)|\^[-_]?\^|\bo[._]o\b", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d")


def printable(text: str) -> str:
    """Without the characters that steer a terminal or reverse the text around them."""
    return _CONTROL.sub("", text)


class Dialect:
    """Plain text. The methods other than `escape` take text that is already escaped."""

    format = "text"

    def escape(self, text: str) -> str:
        return printable(text)

    def bold(self, text: str) -> str:
        return text

    def italic(self, text: str) -> str:
        return text

    def colour(self, text: str, colour: str) -> str:
        return text

    def link(self, text: str, url: str) -> str:
        return text if url in text else f"{text} <{url}>"

    def spoiler(self, text: str) -> str:
        return text


class Markdown(Dialect):
    format = "markdown"

    def escape(self, text: str) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&$]|(?<!\w)[#@]|:(?=[\w+-]+:|[-()DPp])", r"\\\g<0>", printable(text))
        return re.sub(r"(?m)^( {0,3}\d+(?=[.)](?: |$))| {0,3}(?=[-+=]))", r"\1\\", text)

    def bold(self, text: str) -> str:
        return f"**{text}**"

    def italic(self, text: str) -> str:
        return f"*{text}*"

    def link(self, text: str, url: str) -> str:
        return f"[{text}]({url})"


class BBCode(Dialect):
    """For a board whose engine is not known: only what every engine has."""

    format = "bbcode"

    def escape(self, text: str) -> str:
        # An empty pair of tags splits whatever the forum would have acted on.
        text = printable(text).replace("[", "[[i][/i]")
        return _SMILEY.sub(lambda found: _split(found, text), text)

    def bold(self, text: str) -> str:
        return f"[b]{text}[/b]"

    def italic(self, text: str) -> str:
        return f"[i]{text}[/i]"

    def colour(self, text: str, colour: str) -> str:
        return f"[color={colour}]{text}[/color]"

    def link(self, text: str, url: str) -> str:
        return f"[url={url}]{text}[/url]"


def _split(found: re.Match[str], text: str) -> str:
    """phpBB and MyBB need white space or the start of the text before a smiley; `(c)` needs none."""
    glued = found.start() > 0 and not text[found.start() - 1].isspace() and not found[0].startswith("(")
    return found[0] if glued else f"{found[0][0]}[i][/i]{found[0][1:]}"


class LiteralTag(BBCode):
    """An engine with a tag that switches markup off."""

    def __init__(self, tag: str, has_spoilers: bool = False) -> None:
        self.tag, self.has_spoilers = tag, has_spoilers

    def escape(self, text: str) -> str:
        text = printable(text)
        if "[" not in text and "@" not in text and not _SMILEY.search(_CLOCK.sub("", text)):
            return text
        # The text may hold the closing tag itself; cut it in two there.
        pieces = re.split(rf"(?i)(?<=\[)(?=/?{self.tag})", text)
        return "".join(f"[{self.tag}]{piece}[/{self.tag}]" for piece in pieces)

    def spoiler(self, text: str) -> str:
        return f"[spoiler]{text}[/spoiler]" if self.has_spoilers else text


_OWN: dict[str | None, Dialect] = {
    "smf": LiteralTag("nobbc"),
    "xenforo": LiteralTag("plain", has_spoilers=True),
    "vbulletin": LiteralTag("noparse"),
    "proboards": LiteralTag("noubbc"),
    "discourse": Markdown(),
    "nodebb": Markdown(),
    "invision": Dialect(),  # its editor takes rich text, and BBCode is often switched off
}
_GENERAL = {dialect.format: dialect for dialect in (BBCode(), Markdown(), Dialect())}


def dialect_for(engine: str | None, format: str | None = None) -> Dialect:
    """The engine's own dialect, unless another format is asked for."""
    own = _OWN.get(engine, _GENERAL["bbcode"])
    return own if format in (None, own.format) else _GENERAL[format or ""]


def safe_url(url: str | None) -> str | None:
    """A web address that cannot end its tag early; None for anything else."""
    return quote(url, safe="/:?#&=;%@+,!$*~") if url and url.lower().startswith(("http://", "https://")) else None
