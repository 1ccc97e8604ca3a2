"""A day whose votes are sent in private: from the inbox, picked, pasted or uploaded."""

from dataclasses import replace

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.kept import period_of
from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.day import ballots as private
from modtool.app.day.doubts import count_notes
from modtool.app.day.votecount import votecount
from modtool.app.night.tonight import withdraw
from modtool.desk.core.counting import board
from modtool.desk.core.flow import go, previewed, require_fresh, require_unposted
from modtool.desk.core.forms import beside, posted, required, ticked, typed
from modtool.desk.core.looks import LOOK_SECONDS
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate
from modtool.desk.night.night import keep_box_or_file, look_in_inbox
from modtool.game.state import NO_LYNCH
from modtool.render.words import words_for

_NOBODY = "-"  # in place of a target, for an unvote
_GATE = Gate(
    "The ballots",
    "Even who has voted is a secret, so none of it is on this page until you ask.",
    "Show the ballots",
    "day_base.html",
    when=lambda game: game.rules.voting == "private" and game.state.phase == "day" and not game.state.ended,
)


@game_page("ballots", gate=_GATE)
def ballots(opened: OpenGame) -> ResponseReturnValue:
    private.require_private_vote(opened)
    opened = replace(opened, inbox=True)
    notes = look_in_inbox(opened)  # first, so that a PM which came before an entry cannot pass for a later one
    if posted() and typed("do") == "post":
        plan = replace(votecount(load_count(opened, Scope())), notes=tuple(notes))
        require_unposted(opened, plan)
        return previewed(plan, opened, "Post the count", then=here("ballots", secrets=True))
    if posted():
        require_fresh(opened)
        return go(here("ballots", secrets=True), _enter(opened))
    game, loaded = opened.game, load_count(opened, Scope())
    living = [(seat.name, seat.name) for seat in game.state.living]
    return render_template(
        "ballots.html",
        count=loaded.count,
        notes=notes,
        board=board(load_count(opened, Scope(secrets=True)).count.shown(secrets=True)),
        entries=private.ballot_entries(opened),
        remarks=[note for note in count_notes(loaded, with_doubts=False) if note.level == "warning"],
        text=votecount(loaded).post,
        voters=living,
        targets=[*living, (NO_LYNCH, words_for(game.rules).no_lynch), (_NOBODY, "Nobody (take the vote back)")],
        live_seconds=LOOK_SECONDS,
    )


def _enter(opened: OpenGame) -> str:
    """Carries out the form, and says what was done without naming the vote."""
    if entry := typed("entry"):
        withdraw(opened, period_of(opened.game), entry, withdrawn=not ticked("put_back"))
        return "It is back." if ticked("put_back") else "It is withdrawn, and no longer counts."
    if typed("do") == "pick":
        voter, target = required("voter"), required("target")
        with beside("target"):
            private.keep_vote(opened, voter, None if target == _NOBODY else target)
        return "That vote is entered."
    return keep_box_or_file(opened, period_of(opened.game), "ballots")
