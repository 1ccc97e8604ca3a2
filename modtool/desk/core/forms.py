"""What was typed into a form, and the mistakes in it."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from modtool.errors import FileProblems, ModtoolError, Outage
from modtool.files import decode, unix_lines
from modtool.phrasebook import Words


class FieldMistake(ModtoolError):
    """An error that is shown beside the field with this name."""

    def __init__(self, field: str, message: Words) -> None:
        super().__init__(message)
        self.field = field


def posted() -> bool:
    """Whether a form was sent to be acted on, and is not just being shown again."""
    return request.method == "POST" and mistake() is None and "change" not in request.form


def mistake() -> ModtoolError | None:
    return request.environ.get("desk.mistake")


def show_mistake(error: ModtoolError) -> None:
    request.environ["desk.mistake"] = error


def typed(name: str) -> str | None:
    """A field's text, from the form or the address. None if it is empty."""
    return unix_lines(request.form.get(name, request.args.get(name, ""))).strip() or None


def required(name: str) -> str:
    if (value := typed(name)) is None:
        raise FieldMistake(name, "Fill this in.")
    return value


def ticked(name: str) -> bool:
    return typed(name) is not None


def number(name: str, most: int = 10**9) -> int | None:
    if (value := typed(name)) is None:
        return None
    digits = value.removeprefix("#")
    if not (digits.isdecimal() and len(digits) < 18 and int(digits) <= most):
        raise FieldMistake(name, f"Give a whole number, up to {most:,}.")
    return int(digits)


def uploaded(name: str) -> str | None:
    """The text of a file that was chosen. A preview does not carry it on, so keep it first."""
    file = request.files.get(name)
    return unix_lines(decode(file.read(), file.filename).text) if file and file.filename else None


@contextmanager
def beside(field: str) -> Iterator[None]:
    """Makes an error in here that field's, unless it is plainly the forum's or the game file's."""
    try:
        yield
    except (FieldMistake, FileProblems, Outage):
        raise
    except ModtoolError as error:
        blamed = FieldMistake(field, error.message)
        blamed.fixes, blamed.notes = error.fixes, error.notes
        raise blamed from None


def shown_value(name: str, default: object = None) -> str:
    """What a field holds: what was typed, else what the address suggests, else its default."""
    return request.form.get(name, request.args.get(name, "" if default is None else str(default)))


def unsaved_fields() -> list[str]:
    """The names of the fields that were filled in, on a page that shows a form again without having saved it."""
    try:
        return [name for name, value in request.form.items() if value.strip()]
    except RequestEntityTooLarge:  # this is the page that says so
        return []


def shown_tick(name: str, value: str, default: bool) -> bool:
    if request.method == "POST":
        return value in request.form.getlist(name)
    return value in request.args.getlist(name) if name in request.args else default
