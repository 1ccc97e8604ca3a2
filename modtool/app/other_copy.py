"""What the account has sent with no record here: from another copy of the game, or before the records were lost."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile
from typing import Any, get_args

from modtool.app import outbox
from modtool.app.inbox import keep, kept_messages, period_of
from modtool.app.loader import reading_from
from modtool.app.open_game import OpenGame
from modtool.app.outbox import Receipt
from modtool.app.outgoing import Kind
from modtool.app.plans import commit, sending
from modtool.app.shared_account import other_games
from modtool.errors import ModtoolError, Outage
from modtool.forum import is_url
from modtool.forum.accounts.account import Member, SentPm, SessionExpired
from modtool.forum.accounts.read_back import letters
from modtool.game.events.night import Dawn
from modtool.game.events.phases import Day, Night, Phase
from modtool.game.events.seats import Cause, Death
from modtool.game.state import Seat, same_name
from modtool.infer.mentions import People
from modtool.infer.mod_notices import read_notice
from modtool.infer.wording.phases import night_begun
from modtool.markup import spoken_text
from modtool.notes import fix
from modtool.order import When, order
from modtool.posts import Post
from modtool.render.announcements import render_deaths

KEY = "other-copy"  # what the moderator ticks off to go on
MAX_SENT_PMS = 2_000  # that are listed at one look

_RECORD = "other-copy"
_LEEWAY = timedelta(minutes=2)
_SETTING_UP = timedelta(days=4)
_PART_NUMBER = re.compile(r" \(\d+/\d+\)$")
_HOSTS_OWN = re.compile(r"(?i)(?:(.+): )?(?:your PM of \d\d:\d\d|question \d+)\b.*")  # subjects of the host's PMs


@dataclass(frozen=True)
class _Findings:
    """Times are seconds since 1970."""

    looked: float = 0
    pms: Sequence[str] = ()  # a digest of the recipient and subject of each PM that has no receipt
    pms_since: float | None = None
    posts_since: float | None = None  # the time of the first post that has no receipt
    last_acted: float | None = None  # when another host last answered or asked something
    is_ahead_by_pm: bool = False
    announced: Sequence[str] = ()  # what the thread has announced and the game file lacks
    announced_at: float | None = None  # the earliest that the first of those can have been written
    accepted: Sequence[str] = ()  # those that the moderator has gone on from
    went_back: float | None = None
    times_gone_on: int = 0


@dataclass(frozen=True)
class OtherCopy:
    """The forum is further on than this folder, and the moderator has yet to say what to do."""

    key: str
    text: str


@dataclass(frozen=True)
class PlaceToLook:
    since: float
    is_likely: bool  # so a text that is only much like ours is reason enough not to send it


def look(opened: OpenGame) -> OtherCopy | None:
    """Ask the forum what the account has sent since the records last knew. It opens no PM."""
    before, now = _findings(opened), opened.now().timestamp()
    posts, pms = _own_posts(opened), _pms_since(opened, _known_until(opened, before))
    looked = before.looked if pms is None else now
    known = outbox.receipts(opened.records)  # last, since another command may be sending
    posts, pms = _posts_without_receipt(posts, known), _pms_without_receipt(pms or [], known)
    if pms and _shares_its_subjects(opened):
        pms = []
    by_a_host = [pm for pm in pms if _is_a_hosts(pm, opened)]
    acted = max([before.last_acted or 0, *((pm.time + pm.time_slack).timestamp() for pm in by_a_host)])
    news = {post: list(_unrecorded(post, opened)) for post in posts}
    after = replace(
        before,
        looked=looked,
        pms=sorted({*before.pms, *(_pm_digest(pm.to[0], pm.subject) for pm in pms)}),
        pms_since=_earliest(before.pms_since, *(pm.time.timestamp() for pm in pms)),
        posts_since=_earliest(*(post.time.timestamp() for post in posts if post.time)),
        last_acted=acted or None,
        is_ahead_by_pm=before.is_ahead_by_pm or acted > (before.last_acted or 0),
        announced=[one for told in news.values() for one in told],
        announced_at=_earliest(*(post.time.timestamp() for post, told in news.items() if told and post.time)),
    )
    _keep(opened, after)
    return _other_copy(after)


def found(opened: OpenGame) -> OtherCopy | None:
    """As the last look left it."""
    return _other_copy(_findings(opened))


def require_none(opened: OpenGame) -> None:
    if other := found(opened):
        raise ModtoolError(other.text, fix("Go on from this folder", "send", done=[KEY]))


def last_acted(opened: OpenGame) -> datetime | None:
    """An order that was sent before this may have been carried out already."""
    acted = _findings(opened).last_acted
    return datetime.fromtimestamp(acted, UTC) if acted else None


def go_on(opened: OpenGame) -> None:
    """The moderator's word that this folder is the game. If the thread is further on, it is told of the step back."""
    findings, state = _findings(opened), opened.game.state
    after = replace(findings, is_ahead_by_pm=False, accepted=sorted({*findings.accepted, *findings.announced}))
    for stuck in (one for one in outbox.unsent(opened) if one.is_stuck):  # the other copy may have sent it since
        outbox.update(opened, stuck, "waiting", problem=None, is_forced=False)
    if set(findings.announced) - set(findings.accepted):
        _doubt_later_pms(opened, findings.announced_at)
        text = opened.renderer().render("correction", kind="goes-back", phase=state.phase, number=state.number)
        commit(opened, sending(opened, [outbox.post(f"goes-back/{_digest(*after.accepted)}", text, opened.game)]))
        after = replace(after, went_back=opened.now().timestamp())
    _keep(opened, replace(after, times_gone_on=after.times_gone_on + 1))


def times_gone_on(opened: OpenGame) -> int:
    return _findings(opened).times_gone_on


def where_to_look(opened: OpenGame, text: Receipt, to: Member | None, subject: str) -> PlaceToLook | None:
    """None if the forum has nothing without a receipt that could be this text."""
    findings = _findings(opened)
    if to:
        is_there = findings.pms_since and _pm_digest(to, subject) in findings.pms and not text.preface
        is_news = text.kind.value.states in ("role", "result") and not findings.went_back
        return PlaceToLook(findings.pms_since or 0, is_news) if is_there else None
    # Some notices have the same words each time, so an earlier one says nothing of this one.
    if text.preface or text.kind in (Kind.HOLD, Kind.DEADLINE):
        return None
    # One day's end is much like another's. That counts only against a text that the other copy had too.
    if findings.last_acted is not None and text.made < findings.last_acted:
        return PlaceToLook(text.made, is_likely=bool(text.step))
    return PlaceToLook(max(findings.posts_since, findings.went_back or 0), False) if findings.posts_since else None


def _doubt_later_pms(opened: OpenGame, announced: float | None) -> None:
    """What was written once the thread had moved on was not meant for the phase that the game goes back to."""
    since = When() if announced is None else datetime.fromtimestamp(announced, UTC)
    period, why = period_of(opened.game), "it may have been written for a later phase, before the game went back"
    mail = [
        one
        for one in kept_messages(opened)
        if one.period == period and one.outcome in (None, "open") and not one.is_typed
    ]
    later = [one for one in mail if not opened.game.is_moderator(one.sender) and order(one.when, since) != "before"]
    keep(opened, [replace(one, problem=one.problem or why) for one in later])


def _other_copy(findings: _Findings) -> OtherCopy | None:
    news = [one for one in findings.announced if one not in findings.accepted]
    if not news and not findings.is_ahead_by_pm:
        return None
    signs = [*news[:5], *(["A host has written PMs that these records lack."] if findings.is_ahead_by_pm else [])]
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
    return OtherCopy(_digest(*news, findings.last_acted), "\n".join(text))


# PMs


def _known_until(opened: OpenGame, findings: _Findings) -> datetime:
    """With no record of any sending, it is when the game was being set up."""
    if latest := findings.looked or max((one.tried or 0 for one in outbox.receipts(opened.records)), default=0):
        return datetime.fromtimestamp(latest, UTC) - _LEEWAY
    game = opened.game
    if times := [event.time for event in game.events if event.time]:
        return min(times) - _SETTING_UP
    first = _thread_posts(opened, game.thread)[:1]
    return next((post.time - post.time_slack for post in first if post.time), opened.now() - _SETTING_UP)


def _pms_since(opened: OpenGame, since: datetime) -> list[SentPm] | None:
    """None if the list cannot be read. A PM that is sent then cannot be read back, and is asked about."""
    try:
        newest = islice(opened.logged_in.sent(), MAX_SENT_PMS)
        return list(takewhile(lambda pm: order(When.at(pm.time, pm.time_slack), since) != "before", newest))
    except (Outage, SessionExpired):
        raise
    except ModtoolError:
        return None


def _shares_its_subjects(opened: OpenGame) -> bool:
    """True while the account runs another game whose PMs cannot be told from this one's."""
    return any(same_name(other.title or "") == same_name(opened.game.title or "") for other in other_games(opened))


def _pms_without_receipt(pms: Sequence[SentPm], known: Sequence[Receipt]) -> list[SentPm]:
    links = _links(known)
    # These may be on the forum with no link here: pasted by hand, or on their way when the connection broke.
    unlinked = [one for one in known if one.state != "sent" and (one.was_offered or one.has_left or one.tried)]
    endings = {_ending(one.recipient, one.subject) for one in unlinked if one.recipient}
    unknown = (pm for pm in pms if len(pm.to) == 1 and pm.link not in links)
    return [pm for pm in unknown if _ending(pm.to[0].name, pm.subject) not in endings]


def _ending(recipient: str, subject: str) -> tuple[str, str]:
    """A long subject is shortened in the middle, and each part of a long PM has its number added."""
    return same_name(recipient), letters(_PART_NUMBER.sub("", subject))[-12:]


def _is_a_hosts(pm: SentPm, opened: OpenGame) -> bool:
    """True for an answer or a question of this game's host. With no title, an earlier game's look the same."""
    game, name = opened.game, pm.to[0].name
    subject, title = _HOSTS_OWN.fullmatch(pm.subject), same_name(game.title or "")
    if (
        not subject
        or same_name(subject[1] or "") != title
        or not (game.is_moderator(name) or game.state.seat_held_by(name))
    ):
        return False
    begun = min((event.time for event in game.events if event.time), default=None)
    return bool(title or (begun and order(When.at(pm.time, pm.time_slack), begun) != "before"))


def _pm_digest(to: Member, subject: str) -> str:
    return _digest(to.id, letters(subject))


# Posts


def _thread_posts(opened: OpenGame, thread: str | None, **wanted: Any) -> Sequence[Post]:
    """A thread that cannot be read shows none, and sending to it says why."""
    try:
        return opened.read(thread, opened.game.rules, **wanted).posts if thread and is_url(thread) else ()
    except Outage:
        raise
    except ModtoolError:
        return ()


def _own_posts(opened: OpenGame) -> list[Post]:
    """The account's posts in this phase."""
    game = opened.game
    days = [day for day in game.events_of(Day) if not game.vote_thread or day.thread][-1:]
    posts = _thread_posts(opened, outbox.thread_in_play(game), **(reading_from(days[0]) if days else {}))
    begun = [one.post or 0 for one in game.events_of(Phase) if not game.vote_thread][-1:]
    first = max([2, *begun])  # the first post is edited, and holds the rules
    return [
        post for post in posts if post.number >= first and same_name(post.author) == same_name(opened.logged_in.name)
    ]


def _posts_without_receipt(posts: Sequence[Post], known: Sequence[Receipt]) -> list[Post]:
    """Every forum's link to a post ends with its id."""
    links = _links([one for one in known if one.recipient is None])
    ids = {found[0] for link in links if (found := re.search(r"\d+(?=/?$)", link))}
    return [post for post in posts if post.id not in ids]


def _links(known: Sequence[Receipt]) -> set[str]:
    return {link for one in known for link in (*one.links, *one.earlier_links)}


def _unrecorded(post: Post, opened: OpenGame) -> Iterator[str]:
    """What a post announces that the game file lacks."""
    game = opened.game
    notice, state = read_notice(post, People(game.state.seats), game.rules, set()), game.state
    last = {kind: max((one.number for one in game.events_of(kind)), default=0) for kind in (Day, Night)}
    dawns = max((then.number for event, then in game.replay() if isinstance(event, Dawn)), default=0)
    night = max(filter(None, (night_begun(sentence.text) for sentence in notice.sentences)), default=0)
    if (notice.opens_day or 0) > last[Day]:
        yield f"Post {post.number} opens day {notice.opens_day}."
    elif night > last[Night]:
        yield f"Post {post.number} opens night {night}."
    elif state.takes_night_actions and (notice.ends_night or 0) > max(dawns, state.number - 1):
        yield f"Post {post.number} ends night {notice.ends_night}."
    elif state.phase in ("day", "night"):
        dying = (state[death.name] for death in notice.deaths if state[death.name].alive)
        yield from (
            f"Post {post.number} tells of {one.name}'s death." for one in dying if _is_a_flip(post, one, opened)
        )


def _is_a_flip(post: Post, seat: Seat, opened: OpenGame) -> bool:
    """Only our own words count, since a moderator may well remark on a hammer before it is recorded."""
    shown, plain = letters(spoken_text(post.html)), opened.renderer("text")
    flips = (
        render_deaths(opened.game, [Death(player=seat.name, cause=cause)], plain) for cause in (None, *get_args(Cause))
    )
    return any(letters(flip) in shown for flip in flips)


def _earliest(*times: float | None) -> float | None:
    return min(filter(None, times), default=None)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:12]


def _findings(opened: OpenGame) -> _Findings:
    return next(iter(opened.records.read(_RECORD, _Findings)), _Findings())


def _keep(opened: OpenGame, findings: _Findings) -> None:
    with opened.records.locked():
        opened.records.write(_RECORD, [findings])
