import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="these programs are Linux's")
@pytest.mark.parametrize(
    ("program", "desktop"), [("xclip", "DISPLAY"), ("xsel", "DISPLAY"), ("wl-copy", "WAYLAND_DISPLAY")]
)
@pytest.mark.parametrize("status", [0, 1])
def test_a_copy_is_reported_only_if_it_was_made(modtool, monkeypatch, program, desktop, status):
    modtool.write(program, f"#!/bin/sh\nexit {status}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(modtool.folder))
    monkeypatch.setenv(desktop, ":987")
    modtool.game()
    modtool.thread()
    result = modtool("votecount", "--copy")
    assert "Vote count" in result.stdout
    assert ("Copied" in result.stderr) is (status == 0)
