"""Where each page is, and which page does each job."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from flask import abort
from flask.typing import ResponseReturnValue

from modtool.app.core.public_game import PublicGame
from modtool.desk.core.forms import posted, show_mistake
from modtool.desk.core.games import current_name, game_files, open_game
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.desk.core.state import desk
from modtool.desk.core.work import in_background
from modtool.errors import ModtoolError
from modtool.notes import Blank, Fix

View = Callable[..., ResponseReturnValue]
RULES: dict[str, View] = {}

# The path of each job's page. A job may have both.
_IN_A_GAME: dict[str, str] = {}
_WITH_NO_GAME: dict[str, str] = {}


def game_page(
    path: str,
    jobs: Iterable[str] = (),
    *,
    gate: Gate | None = None,
    knows_secrets: bool = False,
    is_for_script: bool = False,
) -> Callable[[View], View]:
    """A page at /g/GAME/PATH. Its view is handed the open game, and any <part> of the path.

    Until the secrets are asked for, a view draws its page from the public game, and one behind a `gate` is not called
    at all. It gets the whole game to carry out a form, or if it `knows_secrets`, as it must to count or list texts.

    A script waits for its answer however long that takes, and must never be given the page that shows progress.
    """

    def register(view: View) -> View:
        def as_asked(file: Path, **parts: str) -> ResponseReturnValue:
            opened = open_game(file)
            if secrets_asked():
                return view(opened, **parts)
            public = PublicGame.of(opened)
            if gate and gate.is_shut(public):
                return gate.page()
            return view(opened if knows_secrets or posted() else public, **parts)

        def with_game(game: str, **parts: str) -> ResponseReturnValue:
            answer = partial(as_asked, game_files().get(game) or abort(404), **parts)
            return answer() if is_for_script else in_background(lambda: _answer(answer))

        RULES[f"/g/<game>/{path}"] = with_game
        _IN_A_GAME.update(dict.fromkeys(jobs, path))
        return view

    return register


def desk_page(path: str, jobs: Iterable[str] = ()) -> Callable[[View], View]:
    """A page at /PATH, which is about no game."""

    def register(view: View) -> View:
        RULES[f"/{path}"] = lambda **parts: in_background(lambda: _answer(partial(view, **parts)))
        _WITH_NO_GAME.update(dict.fromkeys(jobs, path))
        return view

    return register


def here(path: str = "", /, *, game: str | None = None, **query: Any) -> str:
    """The address of a page of this game, or of the one named."""
    return address(f"/g/{quote(game or current_name() or '', safe='')}/{path}", **query)


def address(path: str, /, **query: Any) -> str:
    """The path with its query. With `secrets=True` it asks for them."""
    pairs = query_pairs(query | ({"secrets": desk().showing} if query.get("secrets") else {}))
    return f"{path}?{urlencode(pairs)}" if pairs else path


def query_pairs(arguments: Any) -> list[tuple[str, str]]:
    """Arguments as a form would send them. What is blank, off or absent is left out."""
    pairs = []
    for name, value in arguments.items():
        for one in value if isinstance(value, list | tuple) else [value]:
            if one is not None and one is not False and not isinstance(one, Blank):
                pairs.append((name, "1" if one is True else str(one)))
    return pairs


def page_for(fix: Fix) -> str | None:
    """The page that does this job, without the job's arguments."""
    if fix.job in _IN_A_GAME and current_name() is not None:
        return here(_IN_A_GAME[fix.job])
    return f"/{_WITH_NO_GAME[fix.job]}" if fix.job in _WITH_NO_GAME else None


def _answer(view: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """Calls the view. If it refuses a form, it is called again to show that form with the mistake."""
    try:
        return view()
    except ModtoolError as error:
        if not posted():
            raise
        show_mistake(error)
        return view()
