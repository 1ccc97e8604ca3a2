"""What goes to the venue next of a text. The limits may change between two parts, and what has left never does."""

from itertools import islice

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, TextPart
from modtool.app.mail.fitting import Fitter
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.render.dialects import dialect_for
from modtool.venues.venue import NotSent, Venue, Writing

MAX_PARTS = 40


def fitter_for(opened: OpenGame, kind: Writing, story: str = "") -> Fitter:
    venue = opened.venue_for(kind)
    limits = venue.limits_on(kind)
    own_words = f"{story}\n{read_text(opened.path)}" if "links" in limits else ""
    return Fitter(limits, dialect_for(venue.engine), own_words)


def up_to_the_next(opened: OpenGame, receipt: Receipt, kind: Writing) -> list[TextPart]:
    """The parts that have arrived, and then the next. One that may have arrived is given just as it left."""
    arrived = len(receipt.links)
    known = [TextPart(*one) for one in receipt.parts] or (_as_usual(opened, receipt, kind) if receipt.has_left else [])
    if receipt.state == "sending":
        return known[: arrived + 1]
    rest = known[arrived - 1].rest if arrived else receipt.body.strip()
    following = _cut(fitter_for(opened, kind, receipt.story), receipt, kind, rest, arrived)[0]
    return [*(one._replace(rest="") for one in known[: max(0, arrived - 1)]), *known[:arrived][-1:], following]


def to_keep(opened: OpenGame, receipt: Receipt, kind: Writing, parts: list[TextPart]) -> list[TextPart]:
    """The parts for the receipt. It needs none if the text goes whole and as it is."""
    return [] if len(parts) == 1 and parts == _as_usual(opened, receipt, kind) else parts


def _as_usual(opened: OpenGame, receipt: Receipt, kind: Writing) -> list[TextPart]:
    """The parts by the engine's usual lengths, which is how a text has left whose receipt keeps none."""
    venue = opened.venue_for(kind)
    return _cut(Fitter(Venue.limits_on(venue, kind), dialect_for(venue.engine)), receipt, kind, receipt.body.strip(), 0)


def _cut(fitter: Fitter, receipt: Receipt, kind: Writing, text: str, earlier: int) -> list[TextPart]:
    try:
        pieces = list(islice(fitter.parts(text), MAX_PARTS + 1)) or [("", "")]
    except ModtoolError as error:
        raise NotSent(error.message) from None
    if len(pieces) > MAX_PARTS:
        raise NotSent(f"The forum's limits would cut this text into more than {MAX_PARTS} parts. Shorten it.")
    total, subject = earlier + len(pieces), " ".join(receipt.subject.split())
    numbers = (f" ({number}/{total})" * (total > 1) for number in range(earlier + 1, total + 1))
    subjects = (fitter.subject(subject + number) if kind == "pm" else "" for number in numbers)
    return [TextPart(one, *piece) for one, piece in zip(subjects, pieces, strict=True)]
