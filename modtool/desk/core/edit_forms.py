"""What the forms that edit the game file have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from modtool.app.core.open_game import OpenGame
from modtool.app.setup.edits import WrongValue
from modtool.desk.core.flow import require_fresh
from modtool.desk.core.forms import FieldMistake, beside, typed
from modtool.errors import ModtoolError
from modtool.game.name_lists import may_be_several, names_in
from modtool.venues import checked, is_url


@contextmanager
def editing(opened: OpenGame) -> Iterator[None]:
    """Refuses a stale page, and shows a wrong value beside the field that has its key for a name."""
    require_fresh(opened)
    try:
        yield
    except WrongValue as wrong:
        raise FieldMistake(wrong.key, wrong.message) from None


def typed_lines(name: str) -> list[str]:
    return [line.strip() for line in (typed(name) or "").split("\n") if line.strip()]


def typed_members(name: str, opened: OpenGame, listed: Sequence[str]) -> list[str]:
    """Names on the game's forum, in place of those `listed`. Its thread is read only to tell what a comma means."""
    game, lines = opened.game, typed_lines(name)
    known = [*listed, *game.moderators, *game.state.names, *([opened.venue.name] if opened.venue else [])]
    if game.thread and any(may_be_several(line) for line in lines if line not in known):
        with suppress(ModtoolError):
            known += {post.author for post in opened.read(opened.located(game.thread), game.rules).posts}
    with beside(name):
        return names_in(lines, known)


def typed_url(name: str) -> str | None:
    if (url := typed(name)) is None:
        return None
    if not is_url(url):
        raise FieldMistake(name, "Copy the address from your browser. It begins with https://.")
    try:
        return checked(url)
    except ModtoolError as error:
        raise FieldMistake(name, error.message) from None
