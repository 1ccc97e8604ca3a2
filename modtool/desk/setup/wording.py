"""Rewording what the players read."""

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Stale
from modtool.app.setup import rewording
from modtool.desk.core.flow import ask_first, go
from modtool.desk.core.forms import beside, mistake, posted, required, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.state import desk
from modtool.errors import ModtoolError
from modtool.notes import info

_COMMON = ("opening", "rules", "role-pm", "day", "deaths", "nightfall", "dawn", "night-pm", "prod", "game-over")


@game_page("wording", jobs=["template"])
def wording(opened: OpenGame) -> ResponseReturnValue:
    about, own = rewording.rewordable(), rewording.reworded(opened)
    if (name := typed("name")) in about:
        return go(here(f"wording/{name}"))
    first = [*_COMMON, f"votecount.{opened.renderer().dialect.format}"]
    names = dict.fromkeys([*(name for name in about if name in own), *first, *about])
    return render_template("wording.html", templates=[(name, about[name], name in own) for name in names])


@game_page("wording/<name>", knows_secrets=True)
def reword(opened: OpenGame, name: str) -> ResponseReturnValue:
    about = rewording.rewordable().get(name) or abort(404)
    in_force = rewording.template_text(opened, name)
    basis = desk().digest(in_force)
    if posted() and typed("do") in ("save", "reset"):
        if typed("basis") != basis:
            raise Stale("This wording was changed after you opened it, so your button did nothing.")
        return _change(opened, name, in_force)
    preview, fault = None, None
    if posted():
        with beside("text"):
            preview = rewording.preview_template(opened, name, _draft())
    elif not mistake():
        try:
            preview = rewording.preview_template(opened, name, in_force)
        except ModtoolError as error:  # it must still open, so that it can be mended
            fault = error
    return render_template(
        "wording-edit.html",
        about=about,
        explanation=rewording.explanation(name),
        text=in_force,
        basis=typed("basis") if posted() else basis,
        is_own=name in rewording.reworded(opened),
        is_draft=posted(),
        preview=preview,
        fault=fault,
    )


def _change(opened: OpenGame, name: str, in_force: str) -> ResponseReturnValue:
    if typed("do") == "reset":
        loss = f"Your saved wording is moved to the file {name}.j2.old. Changes that you have not saved are lost."
        ask_first(opened, "Put the original back?", loss, "Put it back")
        rewording.reset_template(opened, name)
        return go(here(f"wording/{name}"), info("texts.original-back", name=name))
    with beside("text"):
        rewording.save_template(opened, name, _draft(), in_force)
    return go(here(f"wording/{name}"), info("texts.wording-saved"))


def _draft() -> str:
    """Gives the draft as it was typed, since a template's spaces matter."""
    required("text")
    return request.form.get("text", "").replace("\r\n", "\n")
