"""The moderator's computer: the game's folder, the command line, the desk, and a disk that may fail."""

import errno
import os
import shutil
import time
from contextlib import chdir, contextmanager
from functools import cached_property
from unittest.mock import patch

import lxml.html
from click.testing import CliRunner

from modtool.cli import main
from modtool.desk.core.state import Desk
from modtool.desk.server import create_app
from tests.simulation.network import Killed
from tests.venues.forum.stand_in_forum import PASSWORD


class Computer:
    def __init__(self, home, clock):
        self.home, self.folder, self.clock = home, home / "game", clock
        self.old_copy = home / "old copy"
        self.folder.mkdir()
        self.mend()

    def mend(self):
        self.fault, self._before_it = None, 0

    def spoil(self, fault, after):
        """After so many files have been written, the disk is full or modtool is killed."""
        self.fault, self._before_it = fault, after

    def _sync(self, descriptor):
        self._before_it -= 1
        if self.fault and self._before_it < 0:
            raise Killed if self.fault == "kill" else OSError(errno.ENOSPC, "No space left on device")

    @contextmanager
    def switched_on(self):
        folders = {f"MODTOOL_{name}_DIR": str(self.home / name.lower()) for name in ("CACHE", "CONFIG")}
        with (
            patch.dict(os.environ, folders, MODTOOL_PASSWORD=PASSWORD),
            patch("os.fsync", self._sync),
            patch("modtool.desk.core.work.PATIENCE_SECONDS", 600),
            chdir(self.home),
        ):
            yield

    def run(self, *words):
        """Gives whether it worked, and what it printed. The moderator says yes to whatever it asks."""
        try:
            with chdir(self.folder):
                result = CliRunner().invoke(main, words, input="y\n" * 3, catch_exceptions=False)
        except Killed:
            return False, "Killed."
        assert result.exit_code != 2, f"modtool {' '.join(words)} is wrong usage: {result.output}"
        return result.exit_code == 0, result.output

    def read(self, name="game.toml"):
        return (self.folder / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        os.utime(self.folder / name, (time.time(), time.time()))

    def back_up(self):
        shutil.rmtree(self.old_copy, ignore_errors=True)
        shutil.copytree(self.folder, self.old_copy)

    def put_back(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self.old_copy, self.folder)

    @cached_property
    def _browser(self):
        desk = Desk(self.folder, sleep=self.clock.sleep)
        app = create_app(desk)
        app.testing = True  # a fault is raised, and not shown as a page
        browser = app.test_client()
        browser.get(f"/?key={desk.key}", base_url=_DESK)
        return browser

    def desk(self, path):
        return Page(self._browser, f"/g/game.toml/{path}")


_DESK = "http://127.0.0.1:8000"


class Page:
    """A page of the desk, as a browser with no script has it."""

    def __init__(self, browser, address, form=None):
        method = "GET" if form is None else "POST"
        response = browser.open(address, method=method, data=form, base_url=_DESK, follow_redirects=True)
        self._browser, self._address = browser, response.request.full_path
        self._html = lxml.html.fromstring(response.text)

    @property
    def text(self):
        return " ".join(self._html.find(".//main").text_content().split())

    def with_secrets(self):
        for holder in self._html.xpath("//*[@*[starts-with(., '/hidden/')]]"):
            address = next(value for value in holder.values() if value.startswith("/hidden/"))
            holder.append(lxml.html.fragment_fromstring(self._browser.get(address, base_url=_DESK).text, "div"))
        return self

    def submit(self, **values):
        """Fills in and sends the first form that has all these fields and buttons. With no such form, it stays.

        A value of None is left as the page has it.
        """
        typed = {name: value for name, value in values.items() if value is not None}
        for form in self._html.xpath("//main//form"):
            if all(_takes(form, name, value) for name, value in values.items()):
                fields = [(name, value) for name, value in form.form_values() if name not in typed]
                sent = {name: [value for other, value in fields if other == name] for name, _ in fields}
                return Page(self._browser, form.get("action") or self._address, sent | typed)
        return self


def _takes(form, name, value):
    controls = form.xpath(".//*[@name=$name]", name=name)
    return any(value in (None, one.get("value")) or not _is_fixed(one) for one in controls)


def _is_fixed(control):
    return control.tag == "button" or control.get("type") == "hidden"
