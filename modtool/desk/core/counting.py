"""What the pages that show a count have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from modtool.app.core.links import post_number
from modtool.app.core.loader import Loaded
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import ending, verdict_on
from modtool.app.day.doubts import answers
from modtool.app.day.votecount import votecount
from modtool.app.review.audit import Audit
from modtool.day.count import Count
from modtool.desk.core.forms import FieldMistake, beside, number, posted, show_mistake, ticked, typed
from modtool.desk.core.games import with_thread
from modtool.desk.core.routes import View
from modtool.desk.core.showing import forum_html
from modtool.desk.core.work import is_live_update
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.notes import Fix, Note
from modtool.phrasebook import Phrase
from modtool.render.charts import chart_of
from modtool.render.count import count_view
from modtool.render.dialects import dialect_for
from modtool.venues import is_url
from modtool.votes.ballot import Ballot

FORMATS = (("bbcode", "BBCode"), ("markdown", "Markdown"), ("text", "Plain text"))
MAX_DOUBTS_SHOWN = 20


@dataclass(frozen=True)
class DoubtCard:
    ballot: Ballot
    verdict: Phrase
    buttons: list[Fix]  # the answers that need nothing more
    pickers: list[tuple[Fix, str]]  # those that need a player, with the name of that argument


def as_asked(opened: OpenGame) -> OpenGame:
    """The game with the thread that the form or the address gives in place of its own."""
    with beside("thread"):
        return replace(with_thread(opened, typed("thread")), offline=ticked("offline"))


def keeping_options(view: View) -> View:
    """Shows a mistake in the options of a page's address beside that option, as a form would."""

    @wraps(view)
    def forgiving(opened: OpenGame) -> ResponseReturnValue:
        blamed = next(filter(typed, ("until", "thread", "offline")), None)
        if blamed is None or posted() or is_live_update():
            return view(opened)
        try:
            with beside(blamed):
                return view(opened)
        except FieldMistake as error:
            show_mistake(error)
            return render_template("another_way.html", of_count=request.path.endswith("/day"))

    return forgiving


def typed_post(opened: OpenGame, name: str, *, opens_a_day: bool = False) -> int | None:
    """The number of the post that a field gives by its number or its link."""
    given = typed(name)
    if given and is_url(given):
        day = number("day")
        with beside(name):
            return post_number(opened, given, day, opens_a_day=opens_a_day)
    if given and not given.removeprefix("#").isdecimal():
        raise FieldMistake(name, "Give the post's number or its link.")
    return number(name)


def chosen(name: str, options: Iterable[tuple[str, str]]) -> str | None:
    value = typed(name)
    if value is not None and value not in dict(options):
        raise FieldMistake(name, "Choose one from the list.")
    return value


def formats_for(opened: OpenGame) -> Sequence[tuple[str, str]]:
    """The markups to choose from. A forum has none, since a text in another must never wait in the outbox."""
    return () if opened.venue or is_url(opened.game.thread or "") else FORMATS


def uploaded_pages() -> dict[str, bytes]:
    """The uploaded files by their names, which are numbered because several may be alike."""
    files = [file for file in request.files.getlist("pages") if file.filename]
    if not files:
        raise FieldMistake("pages", "Choose the pages that you have saved.")
    return {f"File {place}, {file.filename}": file.read() for place, file in enumerate(files, 1)}


def count_parts(loaded: Loaded, notes: Sequence[Note]) -> dict[str, Any]:
    """What a count's own page shows. Of the notes, some need the moderator and the others only explain."""
    format = chosen("format", FORMATS)
    text = votecount(loaded, format, changes=ticked("changes")).post
    return {
        "board": board(loaded.count.for_players),
        "doubts": doubt_cards(loaded),
        "text": text,
        "html": forum_html(text, loaded.renderer(format).dialect),
        "urgent": [note for note in notes if note.level in ("warning", "question")],
        "others": [note for note in notes if note.level not in ("warning", "question")],
    }


def audit_html(audit: Audit) -> Markup:
    return forum_html(audit.text("bbcode"), dialect_for(None, "bbcode"))


def board(count: Count) -> dict[str, Any]:
    """What players may know of the count, for the macros of counting.html."""
    view = count_view(count)
    has_chart = view.wagons or (count.votes and not view.secret)
    chart = chart_of(count.for_players) if has_chart and count.rules.voting == "thread" else None
    styles = {line["name"]: line["style"] for line in chart["lines"]} if chart else {}
    return {"view": view, "ending": ending(view), "chart": chart, "styles": styles}


def doubt_cards(loaded: Loaded, most: int = MAX_DOUBTS_SHOWN) -> dict[str, Any]:
    count = loaded.count.for_players
    return {
        "cards": [_doubt_card(ballot, loaded) for ballot in count.doubts[:most]],
        "total": len(count.doubts),
        "players": [seat.name for seat in count.state.living],
        "no_lynch": (NO_LYNCH, count_view(count).words.no_lynch),
    }


def has_secret_votes(game: Game) -> bool:
    """Whether a page must keep off it how today's vote stands, and what holds it up."""
    return game.rules.voting == "private" or not game.rules.public_votes


def _doubt_card(ballot: Ballot, loaded: Loaded) -> DoubtCard:
    card = DoubtCard(ballot, verdict_on(ballot, loaded.count), [], [])
    for answer in () if loaded.inferred else answers(ballot, loaded):
        blanks = answer.blanks
        if blanks and answer.job != "record replace":
            card.pickers.append((answer, blanks[0]))
        else:
            card.buttons.append(answer)
    return card
