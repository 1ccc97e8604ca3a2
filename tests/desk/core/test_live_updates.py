"""A page keeps itself up to date around whatever the moderator is doing in it. This needs a browser."""

import pytest

from modtool.desk.core import looks
from tests.played import CAST


def offer(desk, player, verb):
    return desk.page.locator(f'.picker:has([name=player][value="{player}"]):has([name=verb][value="{verb}"])')


@pytest.fixture
def update(desk, monkeypatch):
    """Has the page look now, in place of waiting for its timer."""
    monkeypatch.setattr(looks.Look, "is_recent", False)
    monkeypatch.setattr(looks, "LOOPBACK_SECONDS", 3600)
    return lambda: desk.page.evaluate("keepUpToDate(3600)")


def test_doubts_come_and_go_around_a_choice(desk, game, update):
    game.file(phase="day", rules={"public_votes": False})
    game.say("Ann", "[b]Vote: Yak[/b]")
    game.say("Bob", "[b]Vote: Zebra[/b]")
    desk.open("day").press("Show the votes")
    chosen = desk.page.get_by_label("The target of post 3").element_handle()
    chosen.focus()
    chosen.select_option("Eve")

    game.say("Cat", "[b]Vote: Walrus[/b]")
    game("record", "ruling", "2", "--ignore")
    update()
    assert "Walrus" in desk.text and "Yak" not in desk.text
    assert chosen.evaluate("field => field === document.activeElement && field.value") == "Eve"
    assert desk.page.get_by_label("The target of post 4").input_value() == ""
    desk.press("Count it")
    ruling = game.opened.game.events[-1]
    assert (ruling.post, ruling.target) == (3, "Eve")


def test_actions_arrive_around_a_half_typed_message(desk, game, update):
    game.file([*CAST, {"name": "Fay", "role": "messenger"}], phase="night")
    desk.open("night?secrets=1")
    offer(desk, "Bob", "protect").locator("select").select_option("Cat")
    form = offer(desk, "Fay", "message")
    form.locator("select").select_option("Ann")
    form.locator("[name=words]").press_sequentially("Trust")

    game.write_to_mod("Bob", "protect Eve")
    game.write_to_mod("Dan", "kill Cat")
    update()
    desk.page.keyboard.type(" me")
    assert "Waiting for Ann, Fay" in desk.text
    assert offer(desk, "Bob", "protect").locator("select:visible").input_value() == "Cat"
    assert "message Ann: Trust me" in desk.press("Enter for Fay").text
