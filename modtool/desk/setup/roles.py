"""Choosing the roles: a setup from the list, one that is built, the game's own roles, and roles dealt elsewhere."""

import re
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.setup import catalogue, edits
from modtool.app.setup.checklist import everyone_has_a_role, misfits
from modtool.desk.core.edit_forms import editing, typed_lines
from modtool.desk.core.flow import ask_first, go
from modtool.desk.core.forms import FieldMistake, posted, required, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.render.opening import is_open
from modtool.roles.definitions import squeezed
from modtool.roles.setups import find_setup, last_deal

_COMMA_BETWEEN_ROLES = re.compile(r", (?![^()]*\))")
_ROLE_KEYS = ("name", "team", "like", "verb", "text", "flavour")
_TEAM_KEYS = ("name", "like", "wins", "chat", "kill")
_SEAT_KEYS = ("role", "partner", "target", "knows")


def _gate(title: str) -> Gate:
    return Gate(title, "This page gives roles away.", "Show it", "setup_base.html")


@game_page("roles", jobs=["setups"], knows_secrets=True)
def roles(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    if posted():
        loss = "The setup that you built is not kept anywhere else."
        if _own_setup(game) and not typed("open_setup"):
            ask_first(opened, "Throw away your own setup?", loss, "Throw it away")
        with editing(opened):
            if typed("open_setup"):
                edits.change_settings(opened, {"open_setup": typed("open_setup")})
            else:
                edits.change_heading(opened, {"setup": typed("use")})
        return go(here("roles"), "Saved.")
    deal = last_deal(game)
    chosen = game.setup or (deal.setup if deal else game.rules.usual_setup)
    described = _described(game, chosen) if chosen else {}
    return render_template(
        "roles.html",
        game=game,
        has_setup=bool(game.setup),
        chosen=described,
        is_open="lines" in described and is_open(game),
        is_dealt=bool(deal),
        is_by_hand=everyone_has_a_role(game) and not deal,
        misfits=misfits(game),
        offers=catalogue.setups_for(game),
    )


@game_page("roles/build", jobs=["roles"], gate=_gate("Build a setup"))
def build(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    setup = ", ".join(typed_lines("setup"))
    if "X-Describe" in request.headers:
        return render_template("roles_described.html", game=game, chosen=setup and _described(game, setup))
    if posted():
        required("setup")
        with editing(opened):
            edits.change_heading(opened, {"setup": setup})
        return go(here("roles"), "Saved.")
    own = _own_setup(game)
    shown = {"roles": catalogue.role_rows(game), "modifiers": catalogue.modifier_rows(), "teams": catalogue.teams(game)}
    return render_template("roles_build.html", game=game, lines=_COMMA_BETWEEN_ROLES.sub("\n", own), **shown)


@game_page("roles/own", gate=_gate("Your own roles"))
def own_roles(opened: OpenGame) -> ResponseReturnValue:
    return _definitions(opened, "roles", _ROLE_KEYS, "roles/own")


@game_page("roles/teams", gate=_gate("Your own teams"))
def own_teams(opened: OpenGame) -> ResponseReturnValue:
    return _definitions(opened, "teams", _TEAM_KEYS, "roles/teams")


@game_page("roles/by-hand", gate=_gate("Roles by hand"))
def by_hand(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    names = [player.name for player in game.players]
    if posted():
        seats = {name: {key: typed(f"{key}-{place}") for key in _SEAT_KEYS} for place, name in enumerate(names)}
        try:
            with editing(opened):
                edits.write_roles(opened, seats)
        except FieldMistake as wrong:
            raise FieldMistake(f"role-{names.index(wrong.field)}", wrong.message) from None
        return go(here("setup"), "Saved.")
    written = [edits.written_role(player) for player in game.players]
    suggestions = [*(name for name, _, _ in catalogue.role_rows(game)), *catalogue.teams(game)]
    return render_template("roles_by_hand.html", game=game, written=written, suggestions=suggestions)


def _definitions(opened: OpenGame, kind: edits.Defined, keys: tuple[str, ...], path: str) -> ResponseReturnValue:
    game = opened.game
    if posted():
        _ask_before_losing_a_definition(opened, kind)
        with editing(opened):
            if name := typed("remove"):
                edits.remove_definition(opened, kind, name)
            else:
                edits.define(opened, kind, {key: typed(key) for key in keys})
        return go(here(path, secrets=True), "Saved.")
    defined = getattr(game, kind)
    edited = next((one for one in defined if one.name == typed("edit")), None)
    shipped = [name for name, _, _ in catalogue.role_rows(Game(rules=game.rules))]
    shown = {"defined": defined, "edited": edited, "shipped": shipped, "teams": catalogue.teams(game)}
    return render_template(f"roles_own_{kind}.html", shipped_teams=catalogue.teams(Game()), **shown)


def _own_setup(game: Game) -> str:
    return "" if find_setup(game.setup or "") else game.setup or ""


def _ask_before_losing_a_definition(opened: OpenGame, kind: edits.Defined) -> None:
    """Asks first if the form removes a definition, or saves another under its name."""
    loss = "What you wrote for it is not kept anywhere else."
    if name := typed("remove"):
        ask_first(opened, f"Remove {name}?", loss, "Remove it")
    for one in getattr(opened.game, kind):
        if squeezed(one.name) == squeezed(typed("name") or "") and one.name != typed("edit"):
            ask_first(opened, f"Replace the {one.name} that you have?", loss, "Replace it")


def _described(game: Game, setup: str) -> dict[str, Any]:
    try:
        return {"lines": catalogue.describe_setup(game, setup, labelled=True)}
    except ModtoolError as error:
        return {"mistake": error.message}
