"""Opening the desk with no terminal, and the shortcut that does so."""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests

from modtool.desk.shortcut import make_shortcut

# As pythonw runs the script. The browser notes each address that it is given.
WITH_NO_TERMINAL = """
import sys, webbrowser
sys.stdin = sys.stdout = sys.stderr = None
def note(address):
    with open("opened.txt", "a") as file:
        print(address, file=file)
webbrowser.open = note
from modtool.desk.launch import double_click
double_click()
"""


def double_click(folder, games):
    return subprocess.Popen([sys.executable, "-c", WITH_NO_TERMINAL, str(games)], cwd=folder)


def addresses_opened(folder, program):
    noted = folder / "opened.txt"
    while program.poll() is None and not (noted.exists() and noted.read_text()):
        time.sleep(0.1)
    return noted.read_text().split()


def test_it_needs_no_terminal_and_a_second_click_finds_the_same_desk(tmp_path):
    first = double_click(tmp_path, tmp_path / "games")
    try:
        [address] = addresses_opened(tmp_path, first)
        assert double_click(tmp_path, tmp_path / "games").wait() == 0
        assert addresses_opened(tmp_path, first) == [address, address]
        browser = requests.Session()
        browser.trust_env = False
        token = re.search(r'name="token" value="(.*?)"', browser.get(address).text)[1]
        browser.post(urljoin(address, "/close"), {"token": token})
        assert first.wait(60) == 0
    finally:
        first.kill()


def test_a_desk_that_cannot_open_says_why_in_the_browser(tmp_path):
    (tmp_path / "taken").write_text("")
    program = double_click(tmp_path, tmp_path / "taken")
    program.wait()
    [page] = addresses_opened(tmp_path, program)
    assert page.startswith("file:") and page.endswith("failure.html")


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_desktop_dir", lambda: str(tmp_path))


def test_a_folders_name_stays_one_word_in_each_shortcut(desktop):
    folder = Path("Zoë's 100% $games")
    windows = make_shortcut(folder, "win32").read_text(encoding="utf-8")
    assert 'pythonw.exe" "-m" "modtool.desk.launch" "Zoë\'s 100%% $games"' in windows
    macos = (make_shortcut(folder, "darwin") / "Contents/MacOS/desk").read_text(encoding="utf-8")
    assert shlex.split(macos.splitlines()[1])[2:5] == ["-m", "modtool.desk.launch", str(folder)]
    assert r'''"Zoë's 100%% \\$games"''' in make_shortcut(folder, "linux").read_text(encoding="utf-8")
