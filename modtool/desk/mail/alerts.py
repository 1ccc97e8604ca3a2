"""The address for alerts. It is handed on, and never shown."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.desk.core.flow import go
from modtool.desk.core.forms import FieldMistake, beside, posted, typed
from modtool.desk.core.routes import game_page, here
from modtool.notes import Note
from modtool.venues.alerts import kept_address, remove_alerts, set_alerts, try_alerts


@game_page("alerts")
def alerts(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        return go(here("alerts"), {"test": try_alerts, "remove": remove_alerts}.get(typed("do") or "", _set)())
    kept = kept_address()
    return render_template("alerts.html", service=kept and kept.service)


def _set() -> Note:
    if not (address := request.form.get("address", "").strip()):
        raise FieldMistake("address", "Fill this in.")
    with beside("address"):
        return set_alerts(address)
