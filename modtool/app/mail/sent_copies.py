"""Making room on the forum by deleting copies of the game's sent PMs, where the moderator has allowed that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.app.mail import other_copy
from modtool.app.mail.unreceipted import MAX_SENT_PMS, ending
from modtool.errors import ModtoolError
from modtool.game.events.phases import Phase
from modtool.notes import Note, info, warning
from modtool.venues.venue import SentPm

SCARCE = 0.75  # of the room for sent copies is used
PRESSING = 0.9  # then this phase's copies go too
NEWEST_KEPT = 15
_WORTH_THE_REQUESTS = 5  # new copies to delete
_RECORD = "sent-copies"


@dataclass(frozen=True)
class _LastClearing:
    spare: int = 0  # how many PMs of the whole game could be done without


def is_room_scarce(opened: OpenGame) -> bool:
    """Whether sent copies are short of room, as the last listing showed. The venue is not asked."""
    return opened.venue is not None and (opened.venue.sent_share() or 0) >= SCARCE


def make_room(opened: OpenGame) -> list[Note]:
    """Delete the copies that can be spared, if that is allowed and needed. A failure is only noted."""
    if not (is_room_scarce(opened) and opened.game.rules.clear_sent_pms) or other_copy.found(opened):
        return []
    venue, used = opened.logged_in, opened.logged_in.sent_share() or 0
    spare = _spare(opened, is_pressing=used >= PRESSING)
    last = next(iter(opened.records.read(_RECORD, _LastClearing)), _LastClearing())
    if not spare or abs(len(spare) - last.spare) < (1 if used >= PRESSING else _WORTH_THE_REQUESTS):
        return []
    try:
        if copies := list(_copies_of(spare, islice(venue.sent(), MAX_SENT_PMS))):
            venue.delete_sent(copies)
    except ModtoolError as error:
        return [warning("mail.not-cleared", why=error.message)]
    opened.records.write(_RECORD, [_LastClearing(len(spare))])
    if copies and used >= 1:  # the full box may be why these could not go
        for text in (one for one in outbox.unsent(opened) if one.state == "failed" and one.recipient):
            outbox.update(opened, text, "waiting", problem=None)
    return [info("mail.cleared", copies=len(copies))] if copies else []


def _spare(opened: OpenGame, is_pressing: bool) -> list[Receipt]:
    """The sent PMs but for those by which an old copy of the folder would learn what it lacks.

    Those are the roles and results, the newest, and the last question and answer, whose subjects show a host.
    """
    sent = [one for one in outbox.receipts(opened.records) if one.recipient and one.state == "sent" and one.tried]
    sent = [one for one in sent if not one.is_for_a_chat]
    sent.sort(key=lambda one: one.tried or 0)
    last_of: dict[Kind, Receipt] = {one.kind: one for one in sent if one.kind in (Kind.QUESTION, Kind.ANSWER)}
    phase = len(opened.game.events_of(Phase))
    return [
        one
        for one in sent[:-NEWEST_KEPT]
        if one.kind not in (Kind.ROLE_PM, Kind.RESULT)
        and one is not last_of.get(one.kind)
        and (is_pressing or one.phase < phase)
    ]


def _copies_of(texts: Sequence[Receipt], listed: Iterator[SentPm]) -> Iterator[SentPm]:
    """A copy is known by more than its link, since a forum may give a deleted PM's number to another."""
    by_link = {link: text for text in texts for link in text.links}
    for pm in listed:
        text = by_link.get(pm.link)
        is_ours = text and [one.id for one in pm.to] == [text.account]
        endings = [ending("", part.subject) for part in text.as_sent] if text else []
        if is_ours and ending("", pm.subject) in endings and not pm.is_underway:
            yield pm
