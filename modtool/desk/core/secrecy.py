"""Whether the secrets were asked for, and keeping them off a page until they are."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flask import Flask, before_render_template, redirect, render_template, request
from werkzeug import Response
from werkzeug.exceptions import RequestEntityTooLarge

from modtool.app.core.open_game import OpenGame
from modtool.app.core.public_game import public_game
from modtool.desk.core.forms import typed
from modtool.desk.core.state import desk
from modtool.game.model import Game


@dataclass(frozen=True)
class Gate:
    """What stands in for a page that is secret as a whole."""

    title: str
    why: str
    button: str
    base: str = "base.html"  # the template around it
    when: Callable[[Game], object] | None = None  # if it is secret only in some games. It is given the public game.

    def is_shut(self, public: OpenGame) -> bool:
        return self.when is None or bool(self.when(public.game))

    def page(self) -> str:
        asked = {name: values for name, values in request.args.lists() if name not in ("secrets", "work")}
        return render_template("gate.html", gate=self, title=self.title, asked=asked)


def keep_secrets(app: Flask) -> None:
    app.before_request(_hide_again)
    before_render_template.connect(_with_the_public_game, app)


def secrets_asked() -> bool:
    """Whether this request asks for secrets. It gives the showing's number, so none from before a hiding does."""
    if "desk.asked" not in request.environ:
        request.environ["desk.asked"] = False
        with suppress(RequestEntityTooLarge):  # this is the page that says so
            request.environ["desk.asked"] = typed("secrets") == str(desk().showing)
    return bool(request.environ["desk.asked"])


def in_sight() -> bool:
    """Whether what is being drawn may hold secrets: they were asked for, or it will stay here until they are."""
    return bool(request.environ.get("desk.hiding")) or secrets_asked()


def hide(label: str, draw: Callable[[], str]) -> str:
    """Keeps a part of a page here, and gives the address from which the page's script can ask for it.

    The address says only where the part belongs, and nothing of what it holds.
    """
    place = request.full_path if request.method == "GET" else _own_place()
    seen: Counter[tuple[str, bool]] = request.environ.setdefault("desk.parts", Counter())
    was_hiding = bool(request.environ.get("desk.hiding"))
    kind = (label, was_hiding)
    seen[kind] += 1
    name = desk().digest(repr((place, kind, seen[kind])))
    request.environ["desk.hiding"] = True
    try:
        desk().hidden.put(name, draw())
    finally:
        request.environ["desk.hiding"] = was_hiding
    return f"/hidden/{name}"


def _own_place() -> str:
    """A name for the answer to a form, which has no address. Another tab must not get its parts."""
    if "desk.place" not in request.environ:
        request.environ["desk.place"] = desk().ticket()
    return str(request.environ["desk.place"])


def _hide_again() -> Response | None:
    if (showing := request.args.get("hide")) is None:
        return None
    if showing == str(desk().showing):
        desk().showing += 1
    return redirect(request.base_url, 303)


def _with_the_public_game(app: Flask, context: dict[str, Any], **_: object) -> None:
    """Gives a template the public game in place of any other, until the secrets are asked for."""
    games = {name: value for name, value in context.items() if isinstance(value, Game)}
    if games and not in_sight():
        context.update({name: public_game(game) for name, game in games.items()})
