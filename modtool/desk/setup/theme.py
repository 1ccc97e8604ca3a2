"""The theme: characters, story written ahead, and the moderator's own words in the opening post."""

from collections.abc import Sized
from dataclasses import replace
from typing import Any

from flask import abort, render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.setup import catalogue, edits, theme
from modtool.desk.core.edit_forms import editing
from modtool.desk.core.flow import ask_first, go
from modtool.desk.core.forms import FieldMistake, number, posted, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate
from modtool.game.theme import NUMBERED
from modtool.notes import warning
from modtool.phrasebook import verbatim
from modtool.render.opening import own_parts
from modtool.roles.casting import seat_of

_LOSS = "What you wrote is not kept anywhere else."
_CORRECTIONS = "Saved. If that changes a text that has gone out, its correction waits in the outbox."
_OUTLOOKS = {
    "past": "Saved, but that moment has passed. The story goes out only if its post is still waiting to be sent.",
    "hidden": "Saved, but it will not be told: under your rules, a death does not show the character.",
}


def _gate(title: str, why: str) -> Gate:
    return Gate(title, why, "Show it", "theme_base.html")


@game_page("theme")
def own_words(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    if posted():
        texts: dict[str, Any] = {key: typed(key) for key in ("introduction", "own_rules")}
        if typed("do") != "preview":
            with editing(opened):
                edits.change_heading(opened, texts)
            return go(here("theme"), _CORRECTIONS)
        game = replace(game, **texts)
    return render_template("theme.html", game=opened.game, preview=own_parts(game, opened.renderer()))


@game_page("theme/characters", gate=_gate("Characters", "A character can give a role away."))
def characters(opened: OpenGame) -> ResponseReturnValue:
    game, page = opened.game, here("theme/characters", secrets=True)
    place, preview = _place("edit", game.characters), None
    if posted():
        with editing(opened):
            if typed("do") == "flip":
                edits.change_settings(opened, {"character_flip": typed("character_flip")})
                return go(page, _CORRECTIONS)
            if (removed := _place("remove", game.characters)) is not None:
                ask_first(
                    opened, f"Remove {game.characters[removed].name}, and any story of their death?", _LOSS, "Remove"
                )
                theme.remove_character(opened, removed)
                return go(page, "Removed.")
            keys = ("name", "role", "player", "picture", "text")
            character = theme.typed_character(game, place, {key: typed(key) for key in keys})
            if typed("do") != "preview":
                theme.write_character(opened, place, character)
                return go(page, _CORRECTIONS if game.state.has_roles else "Saved.")
        preview = theme.character_preview(opened, character)
    return render_template(
        "theme_characters.html",
        game=game,
        rows=[(one, seat_of(game, one), theme.goes_to_nobody(game, one)) for one in game.characters],
        edited=None if place is None else game.characters[place],
        parts=dict.fromkeys([*(seat.name for seat in theme.parts_in_the_setup(game)), *catalogue.teams(game)]),
        preview=preview,
    )


@game_page("theme/story", gate=_gate("Story", "Your story may tell what is to come."))
def story(opened: OpenGame) -> ResponseReturnValue:
    game, page = opened.game, here("theme/story", secrets=True)
    place, preview = _place("edit", game.stories), None
    if posted():
        with editing(opened):
            if (removed := _place("remove", game.stories)) is not None:
                ask_first(opened, "Remove this story?", _LOSS, "Remove")
                theme.remove_story(opened, removed)
                return go(page, "Removed.")
            try:
                written = theme.typed_story(game, _typed_story())
            except edits.WrongValue as wrong:
                raise FieldMistake(wrong.key if wrong.key in ("text", "number") else "when", wrong.message) from None
            if typed("do") != "preview":
                theme.write_story(opened, place, written)
                doubt = _OUTLOOKS.get(theme.outlook(game, written))
                return go(page, warning(verbatim(doubt)) if doubt else "Saved.")
        preview = theme.story_preview(opened, written)
    return render_template(
        "theme_story.html",
        game=game,
        rows=[(one, theme.outlook(game, one)) for one in game.stories],
        edited=None if place is None else game.stories[place],
        teams=catalogue.teams(game),
        preview=preview,
    )


def _typed_story() -> dict[str, Any]:
    """The list of moments has values such as "dawn", "death:player:Ann" and "end:team:town"."""
    when, _, rest = (typed("when") or "").partition(":")
    key, _, name = rest.partition(":")
    whose = {key: name} if key in ("player", "character", "team") else {}
    return {"when": when, "number": typed("number") if when in NUMBERED else None, "text": typed("text"), **whose}


def _place(field: str, entries: Sized) -> int | None:
    place = number(field)
    return abort(404) if place is not None and place >= len(entries) else place
