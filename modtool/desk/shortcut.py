"""A file on the desktop that opens this desk."""

import plistlib
import re
import shlex
import sys
from pathlib import Path

import platformdirs

from modtool.errors import ModtoolError
from modtool.files import write_file

_NAME = "Modtool desk"


def make_shortcut(folder: Path, system: str = sys.platform) -> Path:
    desktop = Path(platformdirs.user_desktop_dir())
    if not desktop.is_dir():
        raise ModtoolError("This computer has no Desktop folder to put a shortcut in.")
    python = Path(sys.executable)
    arguments = ["-m", "modtool.desk.launch", str(folder)]
    if system == "win32":
        return _for_windows(desktop, [str(python.with_name("pythonw.exe")), *arguments])
    return (_for_macos if system == "darwin" else _for_linux)(desktop, [str(python), *arguments])


def _for_windows(desktop: Path, command: list[str]) -> Path:
    words = " ".join(f'"{word}"' for word in command).replace("%", "%%")
    # The code page comes first, so that a folder's name may have any letter.
    return _program(desktop / f"{_NAME}.cmd", f'@chcp 65001 >nul\r\n@start "" {words}\r\n')


def _for_macos(desktop: Path, command: list[str]) -> Path:
    """The desk is left to run by itself, since macOS does not start an application that is still running."""
    bundle = desktop / f"{_NAME}.app"
    about = {"CFBundleName": _NAME, "CFBundleExecutable": "desk", "CFBundlePackageType": "APPL"}
    write_file(bundle / "Contents" / "Info.plist", plistlib.dumps(about))
    _program(bundle / "Contents" / "MacOS" / "desk", f"#!/bin/sh\nnohup {shlex.join(command)} >/dev/null 2>&1 &\n")
    return bundle


def _for_linux(desktop: Path, command: list[str]) -> Path:
    """A desktop entry escapes a word once inside its quotes, and then the whole line again."""
    words = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    line = words.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
    icon = Path(__file__).with_name("static") / "icon.svg"
    entry = f"[Desktop Entry]\nType=Application\nName={_NAME}\nExec={line}\nIcon={icon}\nTerminal=false\n"
    return _program(desktop / "modtool-desk.desktop", entry)


def _program(path: Path, text: str) -> Path:
    write_file(path, text.encode())
    path.chmod(0o700)
    return path
