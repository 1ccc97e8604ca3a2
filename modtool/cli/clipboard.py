"""The clipboard."""

import os
import shutil
import subprocess
import sys

# pyperclip runs these too, but does not notice when they fail. Each goes with the variable that names its desktop.
_LINUX_PROGRAMS = (
    ("WAYLAND_DISPLAY", ["wl-copy"]),
    ("DISPLAY", ["xclip", "-selection", "clipboard"]),
    ("DISPLAY", ["xsel", "--clipboard", "--input"]),
)


def copied(text: str) -> bool:
    """Whether the text could be put on the clipboard."""
    for desktop, command in _LINUX_PROGRAMS if sys.platform == "linux" else ():
        if os.environ.get(desktop) and shutil.which(command[0]):
            # They stay behind to serve the clipboard, and would hold a pipe open.
            quiet = subprocess.DEVNULL
            return subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, check=False).returncode == 0
    import pyperclip

    try:
        pyperclip.copy(text)
    except pyperclip.PyperclipException:
        return False
    return True
