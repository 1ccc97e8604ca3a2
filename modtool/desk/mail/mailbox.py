"""Logging in to a mailbox, for a game by e-mail. The password is handed on, and is never shown."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.mail import mailbox
from modtool.app.setup import edits
from modtool.desk.core.edit_forms import editing
from modtool.desk.core.flow import go
from modtool.desk.core.forms import FieldMistake, beside, posted, required, ticked, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.state import desk
from modtool.desk.mail.login import PASSWORD_AGAIN
from modtool.errors import Outage
from modtool.notes import Note
from modtool.venues.email.kept import kept_mailboxes
from modtool.venues.email.servers import Server, UnknownProvider
from modtool.venues.venue import LoginRefused


@game_page("mailbox", knows_secrets=True)
def mailbox_page(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        return go(here("mailbox"), *_done(opened))
    in_use = mailbox.address_used(opened)
    known = (one for one in kept_mailboxes() if in_use is None or one.address.lower() == in_use.lower())
    login = next(known, None)
    return render_template(
        "mailbox.html",
        login=login,
        own_address=login.address if login else in_use,
        has_password=bool(login and login.password()),
        is_used=opened.by_email,
        began_by_pm=mailbox.began_by_pm(opened),
        unaddressed=mailbox.without_an_address(opened),
    )


def _done(opened: OpenGame) -> list[Note | str]:
    from modtool.venues.email.login import log_out  # late: most games need no IMAP

    if address := typed("log_out"):
        return [*log_out(address)]
    if typed("use"):
        with editing(opened):
            edits.change_settings(opened, {"messages_by": "email"})
        return ["This game's private messages now go by e-mail."]
    return [note for note in _log_in() if note.code != "email.how-to-use"]


def _log_in() -> tuple[Note, ...]:
    from modtool.venues.email.login import log_in

    address, password = required("address"), request.form.get("password", "")
    if not password:
        raise FieldMistake("password", "Fill this in.")
    servers = {protocol: typed(protocol) for protocol in ("imap", "smtp")}
    for protocol, url in servers.items():
        with beside(protocol):
            Server.of(url or "somewhere", protocol)
    with beside("address"):
        try:
            return log_in(address, lambda: password, desk().now, **servers, keep_password=ticked("keep_password"))
        except (UnknownProvider, Outage) as error:
            raise FieldMistake(
                "smtp" if servers["imap"] and not servers["smtp"] else "imap", f"{error} {PASSWORD_AGAIN}"
            ) from None
        except LoginRefused as refusal:
            raise FieldMistake("password", str(refusal)) from None
