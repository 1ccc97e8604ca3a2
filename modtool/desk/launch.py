"""Opening the desk by a double click, with no terminal."""

import sys
import webbrowser
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout
from markupsafe import Markup

from modtool.desk.core.ports import own_folder
from modtool.desk.core.state import Desk
from modtool.desk.server import serving, wait_until_closed
from modtool.errors import ModtoolError
from modtool.files import read_text, write_file

_FAILURE = Markup('<!doctype html><meta charset="utf-8"><title>modtool</title><h1>The desk did not open</h1><p>{}</p>')


def double_click() -> None:
    """A shortcut names its folder. Otherwise there is none to speak of, so games are kept among the documents."""
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(platformdirs.user_documents_dir()) / "modtool games"
    own = own_folder(folder)
    own.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.stderr is None:  # as under pythonw
        sys.stdout = sys.stderr = (own / "faults.log").open("a", encoding="utf-8", buffering=1)
    try:
        _open_once(folder, own)
    except ModtoolError as error:
        write_file(own / "failure.html", _FAILURE.format(error).encode())
        webbrowser.open((own / "failure.html").resolve().as_uri())


def _open_once(folder: Path, own: Path) -> None:
    """Closing the tab leaves the desk running unseen, perhaps with a host. A second click goes back to that desk."""
    state, kept_address = Desk(folder), own / "address"
    try:
        with FileLock(own / "lock", timeout=1), serving(state, None) as address:
            write_file(kept_address, address.encode())
            webbrowser.open(address)
            wait_until_closed(state)
            kept_address.unlink()
    except Timeout:
        webbrowser.open(read_text(kept_address))


if __name__ == "__main__":
    double_click()
