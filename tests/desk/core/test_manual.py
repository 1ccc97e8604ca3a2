"""The manual names buttons that a moderator really sees."""

import re

from tests.helpers import ROOT


def test_the_manual_names_only_what_the_pages_show(client, game):
    seen = set()

    def look_at(*paths):
        for path in paths:
            controls = client.open(path).page.select("a, button, label > span")
            seen.update(next(one.stripped_strings, "") for one in controls)

    look_at("/", "/login")
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    look_at("", "host")
    game("end-day", "--commit")
    look_at("outbox")
    look_at(client.open("night").press("Show the actions").url.partition("8000")[2])
    pages = (ROOT / "docs" / name for name in ("walkthrough.md", "desk.md"))
    named = {name for page in pages for name in re.findall(r"\*\*(.+?)\*\*", " ".join(page.read_text("utf-8").split()))}
    assert len(named) > 15
    assert named - seen == set()
