"""Between a text and the lines of a chat."""

import re
from collections.abc import Iterator

MAX_LINE_BYTES = 512  # RFC 2812, for the line as others receive it
_USER_AND_HOST_BYTES = 80  # the server puts ours in front, and may change them without telling us
_LEAST_ROOM = 64  # whatever a server claims
_SHORT_LINE = 200  # characters; paragraphs share a line up to this

_COLOUR = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|\x04(?:[0-9a-fA-F]{6}(?:,[0-9a-fA-F]{6})?)?")
_BREAK = re.compile("[\t\n\r\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain_line(text: str) -> str:
    """The text with nothing left that could end the line, start a CTCP or set a colour."""
    return _CONTROL.sub("", _BREAK.sub(" ", _COLOUR.sub("", text))).strip()


def room_for_text(nick: str, target: str, line_bytes: int) -> int:
    """How many bytes of text fit in a line to this target."""
    around = _USER_AND_HOST_BYTES + len(f":{nick}!@ PRIVMSG {target} :\r\n".encode())
    return max(line_bytes - around, _LEAST_ROOM)


def chat_lines(text: str, room: int) -> list[str]:
    """A text as few lines of at most `room` bytes, since a server lets through about one a second."""
    lines: list[str] = []
    for paragraph in filter(None, map(_run_together, text.split("\n\n"))):
        if lines and len(lines[-1]) + len(paragraph) < _SHORT_LINE:
            lines[-1] = _joined(lines[-1], paragraph)
        else:
            lines.append(paragraph)
    return [piece for line in lines for piece in _wrapped(line, room)]


def _run_together(paragraph: str) -> str:
    together = ""
    for line in filter(None, map(plain_line, paragraph.split("\n"))):
        together = _joined(together, line.removeprefix("- ")) if together else line
    return together


def _joined(first: str, second: str) -> str:
    """Two lines as one. Nothing goes between a reveal's statements, which must read back as they were."""
    is_closed = first.endswith((".", "!", "?", ":", ";")) or second.endswith(";")
    return f"{first} {second}" if is_closed else f"{first} | {second}"


def _wrapped(line: str, room: int) -> Iterator[str]:
    while len(line.encode()) > room:
        fitting = line.encode()[:room].decode(errors="ignore")
        piece = fitting.rpartition(" ")[0] or fitting
        yield piece
        line = line[len(piece) :].lstrip()
    if line:
        yield line
