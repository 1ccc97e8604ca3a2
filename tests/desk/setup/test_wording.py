"""Rewording a template at the desk."""

import pytest

from modtool.app.setup.rewording import preview_template, rewordable, save_template, template_text
from modtool.errors import ModtoolError
from tests.helpers import opened
from tests.played import CAST


def test_a_text_is_previewed_saved_and_put_back(client, game):
    game.file()
    client.open("wording").press("The rules in the opening post")
    draft = client.find("textarea").text.removeprefix("\n").replace("The dead do not post.", "Ghosts keep quiet.")
    assert "Line 1" in client.fill(text="{% if %}" + draft).press("Save").text_at(".error")
    assert "Ghosts keep quiet." in client.fill(text=draft).press("Preview").text_at(".forum")
    assert "Ghosts" not in game("opening").stdout
    client.press("Save")
    assert "Ghosts keep quiet." in game("opening").stdout
    client.press("Put the original back").press("Put it back")
    assert "Ghosts" not in game("opening").stdout
    assert "Cop" not in client.open("wording/role-pm").html
    assert "Cop" in client.reveal("Show the preview").text


def test_a_text_that_the_game_has_not_needed_is_previewed_with_its_blanks(client, game):
    game.file()
    draft = "{% if hit %}\n{{ player | bold }} <hits>\n{+} {{ target }}.\n{% else %}\n{b}A miss.{/b}\n{% endif %}"
    client.open("wording/day-attack").fill(text=draft).press("Preview")
    assert client.find("details[open] #outline").text == "PLAYER <hits> TARGET.\nA miss."


@pytest.mark.parametrize("name", ["opening", "howl"])  # this game has a sample of the first only
@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ("{% set n = range(99999) %}{% for a in n %}{% for b in n %}{% endfor %}{% endfor %}", "runaway"),
        ("{% for a in range(99999) %}{{ 'x' * 1000 }}{% endfor %}", "runaway"),
        ("{% set s %}{% for a in range(99999) %}{{ 'x' * 9999 }}{% endfor %}{% endset %}", "runaway"),
        ("{% set s = 'xx' %}" + "{% set s = s ~ s %}" * 28, "runaway"),
        ("{{ 'x' * 10 ** 9 }}", "runaway"),
        ("{{ 9 ** (9 ** 7) }}", "runaway"),
        ("{{ 'x' | center(999999999) }}", "runaway"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recursion"),
        ("{{ " + "(" * 500 + "1" + ")" * 500 + " }}", "recursion|too deeply"),
        ("{{ ''.__class__.__mro__ | first }}{{ ''.__class__() }}", "unsafe"),
        ("{{ plaeyrs }}", "plaeyrs"),
        ("{{ 1 | blod }}", "blod"),
        ("x" * 100_001, "at most"),
    ],
    ids=lambda value: value[:30],
)
def test_a_template_that_cannot_work_is_not_saved(modtool, name, draft, reason):
    game = opened(modtool.game(CAST))
    with pytest.raises(ModtoolError, match=reason):
        save_template(game, name, draft, template_text(game, name))
    assert not (modtool.folder / "templates").exists()


def test_every_shipped_template_passes_as_a_draft(modtool):
    modtool.thread("Ann: <b>Vote: Bob</b>")
    game = opened(modtool.game(CAST))
    previews = {name: preview_template(game, name, template_text(game, name)) for name in rewordable()}
    assert all(preview.outline.strip() for preview in previews.values())
    samples = {name: preview.sample for name, preview in previews.items()}
    assert all(samples[name].is_secret for name in ("role-pm", "deaths", "game-over"))
    assert not any(samples[name].is_secret for name in ("opening", "rules", "day", "votecount.bbcode", "history"))
