"""What the forms that edit the game file have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from modtool.app.edits import WrongValue
from modtool.app.open_game import OpenGame
from modtool.desk.flow import require_fresh
from modtool.desk.forms import FieldMistake, typed
from modtool.errors import ModtoolError
from modtool.forum import is_url
from modtool.forum.addresses import checked


@contextmanager
def editing(opened: OpenGame) -> Iterator[None]:
    """Refuses a stale page, and shows a wrong value beside the field that has its key for a name."""
    require_fresh(opened)
    try:
        yield
    except WrongValue as wrong:
        raise FieldMistake(wrong.key, str(wrong)) from None


def typed_lines(name: str) -> list[str]:
    """For names on a forum, which may have commas in them."""
    return [line.strip() for line in (typed(name) or "").split("\n") if line.strip()]


def typed_url(name: str) -> str | None:
    if (url := typed(name)) is None:
        return None
    if not is_url(url):
        raise FieldMistake(name, "Copy the address from your browser. It begins with https://.")
    try:
        return checked(url)
    except ModtoolError as error:
        raise FieldMistake(name, str(error)) from None
