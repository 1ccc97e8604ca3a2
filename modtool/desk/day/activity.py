"""Who posts, who is due a prod or a replacement, who is away, and what may break the rules."""

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.day import activity as posting
from modtool.desk.core.counting import as_asked, keeping_options, typed_post
from modtool.desk.core.flow import go
from modtool.desk.core.forms import ticked, typed
from modtool.desk.core.looks import looking
from modtool.desk.core.routes import game_page, here
from modtool.notes import info
from modtool.phrasebook import verbatim

MAX_BREACHES_SHOWN = 10


@game_page("activity", jobs=["activity"], knows_secrets=True)
@keeping_options
def activity(opened: OpenGame) -> ResponseReturnValue:
    opened, look = looking(as_asked(opened))
    found = posting.activity(opened, until=typed_post(opened, "until"), refresh=ticked("refresh"), checked=look.checked)
    if ticked("refresh"):
        return go(here("activity", thread=typed("thread")), [info(verbatim("The whole thread has been read again."))])
    breaches = found.breaches if ticked("everything") else found.breaches[-MAX_BREACHES_SHOWN:]
    return render_template("activity.html", found=found, breaches=breaches[::-1])
