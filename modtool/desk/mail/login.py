"""Logging in to a forum, and out again. The password is handed on, and is never kept or shown."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.mail.fit import verdict
from modtool.desk.core.edit_forms import typed_url
from modtool.desk.core.flow import go
from modtool.desk.core.forms import FieldMistake, beside, posted, required, ticked, typed
from modtool.desk.core.routes import desk_page, game_page, here
from modtool.desk.core.state import desk
from modtool.notes import Note, info
from modtool.venues import logins as accounts
from modtool.venues.email.servers import names_a_mailbox
from modtool.venues.venue import LoginRefused

PASSWORD_AGAIN = "Type your password again too, since it was not kept."


@desk_page("login", jobs=["login"])
def login() -> ResponseReturnValue:
    if posted():
        return go("/login", *_done())
    return render_template("login.html", logins=accounts.logins(), thread=None)


@game_page("login", jobs=["login"])
def game_login(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        notes = _done()
        return go(here("login"), *notes, *([] if typed("log_out") else verdict(replace(opened, venue=None))))
    if names_a_mailbox(typed("url") or ""):  # as the fix of a mailbox's error has it
        return go(here("mailbox"))
    thread = opened.forum_url
    logins = accounts.logins(thread)
    return render_template("login.html", logins=logins, thread=thread)


def _done() -> list[Note]:
    if forum := typed("log_out"):
        return list(accounts.log_out(forum, desk().now))
    if forum := typed("check"):
        return _in_one(accounts.abilities(forum, desk().now))
    url = typed_url("url") or required("url")
    user = required("user")
    # Spaces may be part of a password, and an address must never supply one.
    if not (password := request.form.get("password")):
        raise FieldMistake("password", "Fill this in.")
    with beside("url"):
        return _in_one(list(_log_in(url, user, password)))


def _log_in(url: str, user: str, password: str) -> tuple[Note, ...]:
    choices = {"allow_http": ticked("allow_http"), "keep_password": ticked("keep_password")}
    try:
        return accounts.log_in(url, user, lambda: password, desk().now, ask_code=_code, **choices)
    except accounts.NeedsConsent as question:
        raise FieldMistake("allow_http", f"{question} Nothing has been sent. {PASSWORD_AGAIN}") from None
    except LoginRefused as refusal:
        raise FieldMistake("password", str(refusal)) from None


def _code() -> str:
    if not (code := "".join(request.form.get("code", "").split())):
        raise FieldMistake("code", f"The forum asks for the code from your authenticator app. {PASSWORD_AGAIN}")
    return code


def _in_one(notes: list[Note]) -> list[Note]:
    """Join the plain notes into one, since a dozen short lines read better together than in a box each."""
    together = info("mail.together", lines=[note for note in notes if note.level == "info"])
    return [together, *(note for note in notes if note.level != "info")]
