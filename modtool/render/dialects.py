"""How each kind of forum spells bold, colour and links, and how a player's text stays text in it."""

import re
from urllib.parse import quote

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SMILEY = re.compile(r"[:;][-^']?[\w()|?*\\/@$]|8-?\)|\?\?\?|>:|\((?:c|r|tm)\)|\^[-_]?\^|\bo[._]o\b", re.IGNORECASE)
# Where a forum would find a mention, or an address to link and embed.
_ACTIVE = re.compile(r"(?<!\w)@(?=\w)|(?<=\w:)/(?=/)|(?<=\bwww)\.(?=\w)", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d")


def printable(text: str) -> str:
    """Removes the characters that steer a terminal or reverse the text around them."""
    return _CONTROL.sub("", text)


def without_markup(text: str) -> str:
    """One of our own texts, roughly as it is read, to quote it to a moderator."""
    tags = r"\[/?(?:[biuv]|color|spoiler|code|url|nobbc|noubbc|noparse|plain)(?:=[^\]\s]{0,500})?\]|\*\*"
    return re.sub(tags, "", text).strip()


class Dialect:
    """Plain text. Each pattern takes text that is already escaped."""

    format = "text"
    bold = italic = colour = spoiler = code = "{text}"
    picture = "{url}"
    has_colour = True
    has_vote_tag = False

    def escape(self, text: str) -> str:
        return printable(text)

    def link(self, text: str, url: str) -> str:
        return text if url in text else f"{text} <{url}>"


class Markdown(Dialect):
    format = "markdown"
    bold = "**{text}**"
    italic = "*{text}*"
    code = "```text\n{text}\n```"
    picture = "![picture]({url})"
    has_colour = False

    def escape(self, text: str) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&$]|(?<!\w)[#@]|:(?=[\w+-]+:|[-()DPp])", r"\\\g<0>", printable(text))
        text = _ACTIVE.sub("\\g<0>\u200b", text)  # these are looked for after backslashes have been taken out
        return re.sub(r"(?m)^( {0,3}\d+(?=[.)](?: |$))| {0,3}(?=[-+=]))", r"\1\\", text)

    def link(self, text: str, url: str) -> str:
        return f"[{text}]({url})"


class BBCode(Dialect):
    """The BBCode that every engine has, for a board whose engine is not known."""

    format = "bbcode"
    bold = "[b]{text}[/b]"
    italic = "[i]{text}[/i]"
    colour = "[color={colour}]{text}[/color]"
    code = "[code]\n{text}\n[/code]"
    picture = "[img]{url}[/img]"

    def escape(self, text: str) -> str:
        # An empty pair of tags splits whatever the forum would have acted on.
        text = printable(text).replace("[", "[[i][/i]")
        text = _ACTIVE.sub(r"\g<0>[i][/i]", text)
        return _SMILEY.sub(lambda found: _break_smiley(found, text), text)

    def link(self, text: str, url: str) -> str:
        return f"[url={url}]{text}[/url]"


def _break_smiley(found: re.Match[str], text: str) -> str:
    """Splits a smiley that phpBB or MyBB would draw: one after white space or at the start, and any like `(c)`."""
    glued = found.start() > 0 and not text[found.start() - 1].isspace() and not found[0].startswith("(")
    return found[0] if glued else f"{found[0][0]}[i][/i]{found[0][1:]}"


class MafiaScumCode(BBCode):
    has_vote_tag = True


class LiteralTag(BBCode):
    """An engine with a tag that switches markup off."""

    def __init__(self, tag: str, spoiler: str = "{text}") -> None:
        self.tag, self.spoiler = tag, spoiler

    def escape(self, text: str) -> str:
        text = printable(text)
        if not ("[" in text or "@" in text or _ACTIVE.search(text) or _SMILEY.search(_CLOCK.sub("", text))):
            return text
        # The text may hold the closing tag itself; cut it in two there.
        pieces = re.split(rf"(?i)(?<=\[)(?=/?{self.tag})", text)
        return "".join(f"[{self.tag}]{piece}[/{self.tag}]" for piece in pieces)


_BY_ENGINE: dict[str | None, Dialect] = {
    "mafiascum": MafiaScumCode(),
    "smf": LiteralTag("nobbc"),
    "xenforo": LiteralTag("plain", spoiler="[spoiler]{text}[/spoiler]"),
    "vbulletin": LiteralTag("noparse"),
    "proboards": LiteralTag("noubbc"),
    "discourse": Markdown(),
    "nodebb": Markdown(),
    "email": Dialect(),
    "invision": Dialect(),  # its editor takes rich text, and BBCode is often switched off
}
_BY_FORMAT = {dialect.format: dialect for dialect in (BBCode(), Markdown(), Dialect())}


def dialect_for(engine: str | None, format: str | None = None) -> Dialect:
    """Gives the engine's own dialect, unless another format is asked for."""
    own = _BY_ENGINE.get(engine, _BY_FORMAT["bbcode"])
    return own if format is None or format == own.format else _BY_FORMAT[format]


def safe_url(url: str | None) -> str | None:
    """Quotes a web address so that it cannot end its tag early. Gives None for anything else."""
    return quote(url, safe="/:?#&=;%@+,!$*~") if url and url.lower().startswith(("http://", "https://")) else None
