"""A thread from pages that the moderator saves and uploads, for a forum that blocks programs."""

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.day.saved_pages import add_pages, discard_pages, folder_for, held_in, todays_source
from modtool.desk.core.counting import uploaded_pages
from modtool.desk.core.flow import asked_first, go
from modtool.desk.core.forms import beside, posted, ticked
from modtool.desk.core.routes import game_page, here
from modtool.notes import info
from modtool.phrasebook import verbatim
from modtool.venues import is_url


@game_page("day/saved", jobs=["fetch"])
def saved_pages(opened: OpenGame) -> ResponseReturnValue:
    source = todays_source(opened)
    folder, url = folder_for(opened, source), source if is_url(source) else None
    if posted() and ticked("discard") and url:
        loss = "To count from them again, you would have to upload them again."
        if question := asked_first(opened, "Discard the saved pages?", loss, "Discard them"):
            return question
        discard_pages(opened, url)
        return go(here("day"), [info(verbatim("The saved pages are gone, and the forum is asked again."))])
    if posted():
        with beside("pages"):
            add_pages(folder, uploaded_pages(), url)
        return go(here("day"), [info(verbatim("The pages are kept."))])
    return render_template("saved_pages.html", held=held_in(folder), url=url)
