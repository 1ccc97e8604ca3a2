"""The program as a shell runs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from modtool import __version__
from tests.helpers import ROOT

COMMAND = [sys.executable, "-m", "modtool"]


def run(*arguments, stdout=subprocess.PIPE, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    return subprocess.run([*COMMAND, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=environment, check=False)


@pytest.fixture
def game(modtool):
    modtool.game(["Łukasz", "狼", "Zoë"])
    modtool.thread("狼: <b>Vote: Łukasz</b>", "Zoë: <b>Vote: 🐺 pack</b>")


def test_version_and_exit_statuses(modtool):
    assert __version__ in run("--version").stdout.decode()
    assert run("votecount").returncode == 1
    mistyped = run("votecont")
    assert (mistyped.returncode, 'Did you mean "votecount"' in mistyped.stderr.decode()) == (2, True)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_a_pipe_gets_utf8_without_colour_whatever_the_code_page(game, encoding):
    done = run("votecount", PYTHONIOENCODING=encoding)
    assert "Łukasz (1):[/b] 狼" in done.stdout.decode()
    assert b"\x1b" not in done.stdout + done.stderr


def test_a_reader_that_stops_early_gets_no_traceback(game):
    reading, writing = os.pipe()
    os.close(reading)
    done = run("roles", stdout=writing)
    os.close(writing)
    assert b"Traceback" not in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_error_with_no_traceback(game):
    with Path("/dev/full").open("wb") as full:
        done = run("votecount", stdout=full)
    assert (done.returncode != 0, b"No space" in done.stderr, b"Traceback" in done.stderr) == (True, True, False)


@pytest.mark.parametrize(("typed", "offered"), [("modtool vo", "votecount"), ("modtool record rep", "replace")])
def test_completion(modtool, typed, offered):
    done = run(_MODTOOL_COMPLETE="bash_complete", COMP_WORDS=typed, COMP_CWORD=str(typed.count(" ")))
    assert done.stdout.decode().split() == [f"plain,{offered}"]
