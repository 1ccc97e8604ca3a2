"""The desk comes back at the same port, since the bookmarklet holds its address."""

import hashlib
import socket
from contextlib import suppress
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.files import read_text, write_file
from modtool.venues import sessions

USUAL_PORTS = range(23417, 23437)  # below those that systems hand out by themselves


def own_folder(games: Path) -> Path:
    """Where the desk for these games keeps what is of this computer alone."""
    return sessions.folder().with_name("desks") / hashlib.sha256(bytes(games.resolve())).hexdigest()[:20]


def listening(games: Path, port: int | None) -> socket.socket:
    """At the port given. With none: at the one that this desk first had, else a usual one, else any."""
    if port is not None:
        return _bound(port)
    file, kept = own_folder(games) / "port", []
    with suppress(ModtoolError, ValueError):
        kept = [int(read_text(file))]
    for one in (*kept, *USUAL_PORTS):
        with suppress(OSError, OverflowError):
            listener = _bound(one)
            if not kept:
                with suppress(ModtoolError):
                    write_file(file, str(one).encode())
            return listener
    return _bound(0)


def _bound(port: int) -> socket.socket:
    """The server's own way to bind would, on Windows, share a port that another desk has."""
    return socket.create_server(("127.0.0.1", port))
