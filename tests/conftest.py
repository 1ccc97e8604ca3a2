import gc
import os
import shutil
import tempfile
import time
from types import SimpleNamespace
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from tests.browser import chromium, page  # noqa: F401
from tests.fixes import only_sound_fixes  # noqa: F401
from tests.helpers import Modtool
from tests.played import ForumGame, HeldClock
from tests.venues.email.mail_game import mail_game  # noqa: F401
from tests.venues.email.servers import mail_servers  # noqa: F401
from tests.venues.forum.stand_in import StandIn

MEMORY = "/dev/shm"

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since the games on a real IRC server mostly wait."""
    return (os.cpu_count() or 1) + 1


def pytest_configure():
    """The games write thousands of small files, which is quicker in memory."""
    if os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > 2**31:
        tempfile.tempdir = MEMORY


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage walks through every test


@pytest.fixture(autouse=True)
def _own_post_store(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp(uuid4().hex[:12], numbered=False)  # to number it, pytest would list all the others
    for name in ("CACHE", "CONFIG"):
        (home / name).mkdir()
        monkeypatch.setenv(f"MODTOOL_{name}_DIR", str(home / name))


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Only a power cut would show the difference."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(autouse=True)
def _no_desktop(monkeypatch):
    """So that no test writes on the clipboard of whoever runs it."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def modtool(tmp_path, monkeypatch):
    """The command line, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Modtool(tmp_path)


@pytest.fixture
def game(modtool, monkeypatch):
    """The command line in a folder whose moderator is logged in to a stand-in forum, on a held clock."""
    clock = HeldClock()
    monkeypatch.setattr("modtool.cli.options.now", clock.now)
    monkeypatch.setattr("modtool.cli.options.sleep", clock.sleep)
    monkeypatch.setattr("modtool.venues.forum.client.time", SimpleNamespace(**{**vars(time), "sleep": clock.sleep}))
    with StandIn("Mod", now=clock.now) as forum:
        yield ForumGame(modtool, forum, clock)
