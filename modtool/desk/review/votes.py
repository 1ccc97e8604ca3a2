"""Looking back at the votes: every one of them, and whether the posted counts were right."""

from flask import Response, render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import listing
from modtool.app.plans import sending
from modtool.app.review import audit as auditing
from modtool.app.review.history import VoteHistory, load_votes
from modtool.desk.core.counting import FORMATS, as_asked, audit_html, chosen
from modtool.desk.core.flow import previewed, require_unposted
from modtool.desk.core.forms import number, posted, ticked, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.game.timeline import days_of
from modtool.render.history import MoveView, moves_in

_ORDERS = (("day", "By day"), ("player", "By player"))
_GATE = Gate(
    "Vote history",
    "The votes are secret until this game is over.",
    "Show them, for your eyes only",
    "look_back_base.html",
    when=lambda game: not game.rules.public_votes and game.state.phase != "over",
)


@game_page("votes", jobs=["history"], gate=_GATE, knows_secrets=True)
def votes(opened: OpenGame) -> ResponseReturnValue:
    opened, by = as_asked(opened), chosen("by", _ORDERS) or "day"
    game, secrets = opened.game, secrets_asked() and not posted()
    history = load_votes(opened, day=number("day"), player=typed("player"), secrets=secrets)
    if posted():
        plan = sending(opened, [listing("history", history.text(by), opened)], history.notes)
        require_unposted(opened, plan)
        return previewed(plan, opened, "Post the vote history", then=here("votes"), is_public=True)
    if ticked("csv"):
        attachment = {"Content-Disposition": "attachment; filename=votes.csv"}
        # Excel takes a CSV for UTF-8 only if it is marked so.
        return Response(history.text(by, "csv").encode("utf-8-sig", "replace"), 200, attachment, "text/csv")
    return render_template(
        "votes.html",
        history=history,
        groups=_groups(history, by),
        by=by,
        text=history.text(by, chosen("format", FORMATS)),
        orders=_ORDERS,
        game=game,
        days=[(day.number, f"Day {day.number}") for day in days_of(game)],
    )


@game_page("audit", jobs=["audit"], knows_secrets=True)
def audit(opened: OpenGame) -> ResponseReturnValue:
    days = [(day.number, f"Day {day.number}") for day in days_of(opened.game)]
    if not (opened.game.rules.public_votes and opened.game.rules.voting == "thread"):
        return render_template("audit.html", found=None)
    found = auditing.audit(as_asked(opened), number("day"))
    text = found.text(chosen("format", FORMATS) or "text")
    return render_template("audit.html", found=found, html=audit_html(found), text=text, days=days)


def _groups(history: VoteHistory, by: str) -> dict[str, list[MoveView]]:
    cycles = history.loaded.chronicle.cycles
    moves = [move for cycle in cycles for move in moves_in(cycle) if move.seat in history.seats]
    if by == "player":
        return {cycles[-1].day.closing[key].name: [one for one in moves if one.seat == key] for key in history.seats}
    return {f"Day {cycle.day.number}": [one for one in moves if one.day == cycle.day.number] for cycle in cycles}
