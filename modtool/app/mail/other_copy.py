"""Noticing that another copy of the game has sent what these records lack, and going on from there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from modtool.app.core import outbox
from modtool.app.core.kept import keep, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, digest, question_number
from modtool.app.mail import unreceipted
from modtool.app.mail.unreceipted import SecretPm
from modtool.app.plans import Plan, commit, recording, sending
from modtool.app.texts.statements import seat_topic
from modtool.errors import ModtoolError
from modtool.game.events.phases import Deadline, Pause
from modtool.markup import spoken_text
from modtool.notes import fix
from modtool.order import When, order
from modtool.posts import Post
from modtool.times import show_time
from modtool.venues.read_back import letters
from modtool.venues.venue import Member

KEY = "other-copy"  # what the moderator ticks off to go on
FOR_A_LATER_PHASE = "it may have been written for a later phase, before the game went back"

_RECORD = "other-copy"
_LEEWAY = timedelta(minutes=2)
_SETTING_UP = timedelta(days=4)


@dataclass(frozen=True)
class _Findings:
    """Times are seconds since 1970."""

    looked: float = 0
    # Of the PMs that have no receipt: a digest of each recipient and subject, with the link to the newest such PM.
    pms: dict[str, str] = field(default_factory=dict)
    pms_since: float | None = None
    posts_since: float | None = None  # the time of the first post that has no receipt
    posts_from: int | None = None  # and its number
    secrets: Sequence[Sequence[Any]] = ()  # each a SecretPm
    forwards: dict[str, float] = field(default_factory=dict)  # the letters and time of each that passed words on
    last_acted: float | None = None  # when another host last answered or asked something
    last_question: int = 0  # the highest number that another host gave one
    is_ahead_by_pm: bool = False
    announced: Sequence[str] = ()  # what the thread has announced and the game file lacks
    announced_at: float | None = None  # the earliest that the first of those can have been written
    clock: str | None = None  # a pause or a deadline that the thread has announced and the game file lacks
    accepted: Sequence[str] = ()  # those that the moderator has gone on from
    went_back: float | None = None
    times_gone_on: int = 0


@dataclass(frozen=True)
class OtherCopy:
    """The forum is further on than this folder, and the moderator has yet to say what to do."""

    key: str
    text: str
    goes_back: bool  # if the moderator goes on from this folder


@dataclass(frozen=True)
class PlaceToLook:
    since: float
    is_likely: bool  # so a text that is only much like ours is reason enough not to send it
    link: str | None = None  # only this copy counts, since a later PM may have taken back any other


def look(opened: OpenGame) -> OtherCopy | None:
    """Ask the forum what the account has sent since the records last knew. It opens only the host's forwards."""
    if not opened.logged_in.can.keeps_messages:
        return None
    before, now = _findings(opened), opened.now().timestamp()
    posts, pms = unreceipted.own_posts(opened), unreceipted.pms_since(opened, _known_until(opened, before))
    looked = before.looked if pms is None else now
    known = outbox.receipts(opened.records)  # last, since another command may be sending
    posts, pms = unreceipted.posts_without_receipt(posts, known), unreceipted.pms_without_receipt(pms or [], known)
    if pms and unreceipted.shares_its_subjects(opened):
        pms = []
    by_a_host = [pm for pm in pms if unreceipted.is_a_hosts(pm, opened)]
    acted = max([before.last_acted or 0, *((pm.time + pm.time_slack).timestamp() for pm in by_a_host)])
    standing = [post for post in posts if not _is_gone_back_on(post, before)]
    news = {post: list(unreceipted.unrecorded(post, opened)) for post in standing}
    oldest_first = pms[::-1]
    forwards = {
        letters(spoken_text(pm.text())): (pm.time + pm.time_slack).timestamp()
        for pm in unreceipted.forwards_among(oldest_first, opened)
    }
    after = replace(
        before,
        looked=looked,
        pms=before.pms | {_pm_digest(pm.to[0], pm.subject): pm.link for pm in oldest_first},
        pms_since=_earliest(before.pms_since, *(pm.time.timestamp() for pm in pms)),
        posts_from=posts[0].number if posts else None,
        posts_since=_earliest(*(post.time.timestamp() for post in posts if post.time)),
        secrets=list(dict.fromkeys([*map(tuple, before.secrets), *unreceipted.secrets_among(oldest_first, opened)])),
        forwards=before.forwards | forwards,
        last_acted=acted or None,
        last_question=max([before.last_question, *(question_number(pm.subject) or 0 for pm in by_a_host)]),
        is_ahead_by_pm=before.is_ahead_by_pm or acted > (before.last_acted or 0),
        announced=[one for told in news.values() for one in told],
        clock=None if any(news.values()) else unreceipted.unrecorded_clock(standing, opened),
        announced_at=_earliest(*(post.time.timestamp() for post, told in news.items() if told and post.time)),
    )
    _keep(opened, after)
    return _other_copy(after)


def found(opened: OpenGame) -> OtherCopy | None:
    """What the last look found. The venue is not asked."""
    return _other_copy(_findings(opened))


def require_none(opened: OpenGame) -> None:
    if other := found(opened):
        raise ModtoolError(other.text, fix("Go on from this folder", "send", done=[KEY]))


def allowed_out(opened: OpenGame, texts: Sequence[Receipt]) -> list[Receipt]:
    """Those texts that may go. While the forum is further on than this folder, only the moderators are written to."""
    is_held = found(opened)
    return [text for text in texts if not is_held or opened.game.is_moderator(text.recipient or "")]


def last_acted(opened: OpenGame) -> datetime | None:
    """When another host last acted. An order that was sent before then may have been carried out already."""
    acted = _findings(opened).last_acted
    return datetime.fromtimestamp(acted, UTC) if acted else None


def last_question(opened: OpenGame) -> int:
    return _findings(opened).last_question


def forwarded(opened: OpenGame) -> Callable[[str, When], bool]:
    """Tells whether words that were written then have reached a moderator in a PM that has no receipt."""
    forwards = [(datetime.fromtimestamp(sent, UTC), text) for text, sent in _findings(opened).forwards.items()]
    return lambda words, when: any(order(when, sent) != "after" and letters(words) in text for sent, text in forwards)


def go_on(opened: OpenGame) -> None:
    """Take this folder as the game. If the thread is further on, it is told of the step back."""
    findings, state = _findings(opened), opened.game.state
    after = replace(findings, is_ahead_by_pm=False, accepted=sorted({*findings.accepted, *findings.announced}))
    for stuck in (one for one in outbox.unsent(opened) if one.is_stuck):  # the other copy may have sent it since
        outbox.update(opened, stuck, "waiting", problem=None, is_forced=False)
    if set(findings.announced) - set(findings.accepted):
        _doubt_later_pms(opened, findings.announced_at)
        _note_void_secrets(opened, [SecretPm(*one) for one in findings.secrets])
        text = opened.renderer().render("correction", kind="goes-back", phase=state.phase, number=state.number)
        commit(opened, sending(opened, [outbox.post(f"goes-back/{digest(*after.accepted)}", text, opened.game)]))
        after = replace(after, went_back=opened.now().timestamp(), secrets=())
    elif findings.clock:
        commit(opened, _clock_as_announced(opened, findings.clock))
    _keep(opened, replace(after, clock=None, times_gone_on=after.times_gone_on + 1))


def _clock_as_announced(opened: OpenGame, clock: str) -> Plan:
    """Plan to record the pause or deadline that the players were told of."""
    now, due = opened.now(), opened.game.state.deadline
    if clock == "pause":
        left = timedelta(seconds=max(0, int((due - now).total_seconds())) if due else 0)
        return recording(opened, [Pause(left=left, time=now)], "the game is paused, as announced")
    moved = Deadline(deadline=datetime.fromisoformat(clock), time=now)
    return recording(opened, [moved], "the deadline is as announced")


def times_gone_on(opened: OpenGame) -> int:
    return _findings(opened).times_gone_on


def where_to_look(opened: OpenGame, text: Receipt, to: Member | None, subject: str, body: str) -> PlaceToLook | None:
    """Where another copy of the game may have sent this text. None if nothing without a receipt could be it."""
    if text.is_forced:
        return None
    findings = _findings(opened)
    if to:
        newest = findings.pms.get(_pm_digest(to, subject))
        if newest is None or text.preface:
            return None
        is_news = text.kind.value.states in ("role", "result")
        return PlaceToLook(findings.pms_since or 0, is_news and not findings.went_back, newest if is_news else None)
    # Some notices have the same words each time, so an earlier one says nothing of this one.
    if text.preface or text.kind in (Kind.HOLD, Kind.DEADLINE, Kind.GOING_BACK):
        return None
    # One day's end is much like another's. That counts only against a text that the other copy had too.
    if text.made < max(findings.last_acted or 0, findings.went_back or 0):
        return PlaceToLook(text.made, is_likely=bool(text.step))
    if text.step and findings.went_back:  # a copy would be one that no longer stands, and a joined one has no time
        return None
    if not findings.posts_since or not unreceipted.has_post_like(opened, text.thread, findings.posts_from, body):
        return None
    return PlaceToLook(max(findings.posts_since, findings.went_back or 0), False)


def _is_gone_back_on(post: Post, findings: _Findings) -> bool:
    """True once the thread has been told that it no longer stands."""
    went_back = findings.went_back and datetime.fromtimestamp(findings.went_back, UTC)
    return bool(went_back and post.time and order(post.when, went_back) != "after")


def _doubt_later_pms(opened: OpenGame, announced: float | None) -> None:
    """Mark as doubtful the PMs that were written once the thread had moved on to a later phase."""
    since = When() if announced is None else datetime.fromtimestamp(announced, UTC)
    period = period_of(opened.game)
    mail = [
        one
        for one in kept_messages(opened)
        if one.period == period and one.outcome in (None, "open") and not one.is_typed
    ]
    later = [one for one in mail if not opened.game.is_moderator(one.sender) and order(one.when, since) != "before"]
    keep(opened, [replace(one, problem=one.problem or FOR_A_LATER_PHASE) for one in later])


def _note_void_secrets(opened: OpenGame, secrets: Sequence[SecretPm]) -> None:
    """Give a receipt to each role or result that the game file lacks, so that it is corrected like any other."""
    game, void = opened.game, []
    for pm in secrets:
        seat, folder = game.state.seat_held_by(pm.player), f"night-{pm.night}"
        told = Receipt(key="", body="", subject=pm.subject, recipient=pm.player, made=0, links=[pm.link], void=True)
        if seat and pm.night is not None and pm.night > unreceipted.last_dawn(game):
            void.append(
                replace(told, key=f"{folder}/result/{pm.player}", topic=seat_topic(folder, seat), seat=seat.key)
            )
        elif not seat and not any(pm.player in one.replaced for one in game.state.seats):  # a substitute
            key = f"role-pm/{pm.player}" if pm.night is None else f"{folder}/result/{pm.player}"
            void.append(replace(told, key=key, topic=key))
    with opened.records.locked():
        outbox.store(opened.records, [*outbox.receipts(opened.records), *(replace(one, state="sent") for one in void)])


def _other_copy(findings: _Findings) -> OtherCopy | None:
    news = [one for one in findings.announced if one not in findings.accepted]
    if not (news or findings.is_ahead_by_pm or findings.clock):
        return None
    signs = [*news[:5], *(["A host has written PMs that these records lack."] if findings.is_ahead_by_pm else [])]
    if findings.clock:
        told = "a pause" if findings.clock == "pause" else show_time(datetime.fromisoformat(findings.clock))
        signs.append(f"In place of the game file's deadline, the thread was told of {told}. Going on records that.")
    way_on = (
        "If you go on from this folder, the thread is told that the game goes back to where the game file has it."
        if news
        else "If you go on from this folder, no text is sent twice and no earlier order is carried out again."
    )
    text = [
        "The forum is further on than this folder, so nothing more is done or sent.",
        *signs,
        "If there is a newer copy of the game's folder, or another computer hosts the game, use that one.",
        *(["If you announced this yourself, record it."] if news else []),
        way_on,
    ]
    return OtherCopy(digest(*news, findings.last_acted), "\n".join(text), goes_back=bool(news))


def _known_until(opened: OpenGame, findings: _Findings) -> datetime:
    """Up to when the records know what was sent. With no record of any sending, it is when the game was set up."""
    known = outbox.receipts(opened.records)
    latest = findings.looked or max((one.tried or 0 for one in known), default=0)
    if any(one.made <= latest for one in known):  # if none is that old, the outbox has been lost since
        return datetime.fromtimestamp(latest, UTC) - _LEEWAY
    game = opened.game
    if times := [event.time for event in game.events if event.time]:
        return min(times) - _SETTING_UP
    first = unreceipted.thread_posts(opened, game.thread)[:1]
    return next((post.time - post.time_slack for post in first if post.time), opened.now() - _SETTING_UP)


def _pm_digest(to: Member, subject: str) -> str:
    return digest(to.id, letters(subject))


def _earliest(*times: float | None) -> float | None:
    return min(filter(None, times), default=None)


def _findings(opened: OpenGame) -> _Findings:
    return next(iter(opened.records.read(_RECORD, _Findings)), _Findings())


def _keep(opened: OpenGame, findings: _Findings) -> None:
    with opened.records.locked():
        opened.records.write(_RECORD, [findings])
