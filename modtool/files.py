"""Reading text files as people save them, and writing files that are never left half done."""

import logging
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from modtool.errors import ModtoolError, Outage

MAX_TYPED_BYTES = 5_000_000

_IS_WINDOWS = os.name == "nt"
_PAUSES = (0.003, 0.007, 0.013, *[0.023] * 20, *[0.1] * 15)  # two seconds in all
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the library takes UTF-16 and UTF-32 only with their marks

T = TypeVar("T")


@dataclass(frozen=True)
class Decoded:
    """A file's text. `mark + text.encode(encoding)` gives the file's bytes back."""

    text: str
    encoding: str
    mark: bytes = b""


def once_free(use: Callable[[], T]) -> T:
    """Use a file, trying for a moment. Windows neither replaces one that is open, nor opens one as it is replaced."""
    for pause in _PAUSES if _IS_WINDOWS else ():
        with suppress(PermissionError):
            return use()
        time.sleep(pause)
    return use()


def read_bytes(path: Path, limit: int = MAX_TYPED_BYTES) -> bytes:
    try:
        with once_free(lambda: path.open("rb")) as file:
            data = file.read(min(os.fstat(file.fileno()).st_size or limit, limit) + 1)  # a pipe has no size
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
    """The text of a typed file, and what it takes to write it back. `name` is what messages call it."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")):
        raise ModtoolError(f"{name} is a document or a spreadsheet, not text. Save it as plain text or CSV.")
    # With no sample to judge, the library takes valid UTF-8 for UTF-8, however odd the players' names look.
    found = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    # UTF-8 with one stray byte would pass for Windows-1252, with every accented name garbled.
    is_mixed = found and found.encoding == "cp1252" and not data.decode("utf-8", "ignore").isascii()
    if found is None or is_mixed or "\0" in str(found):
        raise ModtoolError(f"{name} is not text in one encoding that modtool knows. Save it again as UTF-8.")
    encoding = found.encoding
    if encoding == "cp1252":
        _tell_guess(name)
    elif encoding != "utf_8":
        encoding += "_le" if data[0] == 0xFF else "_be"
    return Decoded(str(found), encoding, "\ufeff".encode(encoding) if found.bom else b"")


@cache  # once, however often a job reads the file
def _tell_guess(name: str) -> None:
    """Warns on standard error, since a Polish or Russian file passes for Windows-1252 too."""
    advice = "If a name looks wrong, save the file again as UTF-8."
    logging.getLogger(__name__).warning(f"{name} was read in the Windows-1252 encoding, which is a guess. {advice}")


def without_invisible(text: str) -> str:
    """Removes the characters that take no room, which copying from a web page brings along."""
    return text.translate(_INVISIBLE)


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_text(path: Path, limit: int = MAX_TYPED_BYTES) -> str:
    """The file's text with Unix line ends, whatever its encoding."""
    return unix_lines(decode(read_bytes(path, limit), str(path)).text)


def require_inside(path: Path, folder: Path) -> None:
    """Refuses a path that leads out of the folder, and a folder that holds a link that does."""
    # Its spelling is judged first, since Windows would contact another computer to resolve \\name\share.
    is_inside = "\0" not in str(path) and Path(os.path.normpath(path)).is_relative_to(folder)
    links = [one for one in path.glob("*") if one.is_symlink()] if is_inside and os.path.isdir(path) else []  # noqa: PTH112
    for one in (path, *links):
        if not (is_inside and Path(os.path.realpath(one)).is_relative_to(folder)):
            raise ModtoolError(f"{one} leads outside {folder}, and the desk opens nothing there. Copy it inside.")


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
            once_free(partial(Path(draft).replace, target))
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise Outage(  # a full disk, or a file that another program has open, may pass by itself
            f"Cannot write {path}: {error.strerror}. It is unchanged. Close any program that has it open and try again."
        ) from None
