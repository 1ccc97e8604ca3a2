"""Reading text files as people save them, and writing files that are never left half done."""

import codecs
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from modtool.errors import ModtoolError

MAX_TYPED_BYTES = 5_000_000

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class Decoded:
    """`mark + text.encode(encoding)` gives the file's bytes back."""

    text: str
    encoding: str
    mark: bytes = b""


def read_bytes(path: Path, limit: int = MAX_TYPED_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        # Notepad adds ".txt", and Explorer hides it.
        hidden = Path(f"{path}.txt")
        advice = f"There is a {hidden.name}: rename it." if hidden.exists() else "Check the name and the folder."
        raise ModtoolError(f"{path} does not exist. {advice}") from None
    except OSError as error:
        raise ModtoolError(f"Cannot read {path}: {error.strerror}. Give a file that you can open.") from None
    if len(data) > limit:
        raise ModtoolError(f"{path} is over the limit of {limit // 1_000_000} MB. Is it the right file?")
    return data


def decode(data: bytes, name: str) -> Decoded:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")):
        raise ModtoolError(f"{name} is a document or a spreadsheet, not text. Save it as plain text or CSV.")
    mark, encodings = _encodings(data)
    for encoding in encodings:
        try:
            text = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return Decoded(text, encoding, mark)
    raise ModtoolError(f"{name} is not text in an encoding that modtool knows. Save it again as UTF-8.")


def _encodings(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, (encoding,)
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if even or odd:
        return b"", ("utf-16-le" if odd > even else "utf-16-be",)
    return b"", ("utf-8", "cp1252")


def without_invisible(text: str) -> str:
    """Copying from a web page brings along characters that take no room."""
    return text.translate(_INVISIBLE)


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_text(path: Path, limit: int = MAX_TYPED_BYTES) -> str:
    """The file's text with Unix line ends, whatever its encoding."""
    return unix_lines(decode(read_bytes(path, limit), str(path)).text)


def write_file(path: Path, data: bytes) -> None:
    """Replace the file in one step. It is readable by its owner alone, since most of ours hold secrets."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".modtool-", suffix=".tmp")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise ModtoolError(
            f"Cannot write {path}: {error.strerror}. It is unchanged. Close any program that has it open and try again."
        ) from None
