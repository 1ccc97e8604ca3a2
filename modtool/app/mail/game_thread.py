"""Looking after the game's thread: a first post that stays current, and the lock at night."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from modtool.app.core import outbox
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.app.mail import other_copy
from modtool.app.mail.courier import Courier
from modtool.app.texts.role_texts import first_post
from modtool.errors import ModtoolError, Outage
from modtool.files import unix_lines
from modtool.notes import Note, fix, info, warning
from modtool.render.marked import one_post
from modtool.venues import same_thread
from modtool.venues.read_back import letters
from modtool.venues.venue import NotSent, OverLimit, SessionExpired

_THREAD = "thread"


@dataclass(frozen=True, kw_only=True)
class ThreadUpkeep:
    link: str | None = None  # of the post that is kept current
    thread: str | None = None  # that it is in
    story: str = ""  # the moderator's own, which heads our part
    preface: str = ""  # what the moderator had written there, which stays above ours
    merged: str = ""  # our replies that the forum has joined to it, which stay below
    written: str = ""  # what we last wrote, or were about to
    seen: str = ""  # what the forum made of the last edit that was read back
    is_read_back: bool = False  # `seen` is the forum's spelling of `written`
    locked: str | None = None  # the thread that we have locked
    is_due: bool = False  # a post has gone out since the first post and the lock were last seen to
    times_gone_on: int = 0  # from another copy of the game, whose edits of the post are ours too
    was_refused: bool = False  # the moderator has been told that the first post cannot be edited


def put_opening_first(courier: Courier, opening: Receipt) -> Receipt | None:
    """Add the opening to the thread's first post. None where this account may not edit it, or it has no room."""
    account, before = courier.venue, upkeep_of(courier)
    upkeep, link = before, account.first_post(opening.thread or "")
    if link is None or (source := _editable_source(courier, link)) is None:
        return None
    if upkeep.link != link or not _is_ours(source, upkeep):
        preface = "" if _same(source, opening.body) else source.strip()
        upkeep = replace(upkeep, link=link, preface=preface, seen=source)
    upkeep = replace(upkeep, thread=opening.thread, story=opening.story)
    try:
        _edit(courier, upkeep, link, opening.body, partial(courier.require_current, opening))
    except SessionExpired:
        raise
    except NotSent:  # a forum may show the form and refuse the edit, for a limit or when the day's edits are used up
        _keep(courier, before)
        return None
    return outbox.update(courier.opened, opening, "sent", links=[link], problem=None)


def adopt_opening(courier: Courier, opening: Receipt) -> None:
    """Keep an opening that went as a reply current, in place of the first post."""
    if opening.state != "sent" or len(opening.links) != 1:
        return
    link = opening.links[0]
    if seen := _editable_source(courier, link):
        sent = opening.as_sent[0].body
        joined_to = seen.rpartition(sent)[0].strip()  # an earlier post of the account's, on MyBB
        upkeep = ThreadUpkeep(link=link, thread=opening.thread, story=opening.story, preface=joined_to, seen=seen)
        _keep(courier, upkeep, written=_whole(upkeep, sent), is_read_back=True, is_due=True)


def prepare_for_a_post(courier: Courier) -> None:
    _keep(courier, upkeep_of(courier), is_due=True)
    _unlock(courier)


def tend(courier: Courier) -> Iterator[Note]:
    """Bring the first post and the lock into line with the game. A post that cannot be edited holds nothing up."""
    try:
        yield from _keep_first_post_current(courier)
    except (SessionExpired, Outage):
        raise
    except ModtoolError as error:
        if not upkeep_of(courier).was_refused:
            own_copy = fix("Get its text, to post as a reply", "opening")
            yield warning("mail.first-post-refused", own_copy, why=error.message)
        _keep(courier, upkeep_of(courier), was_refused=True)
    yield from _keep_lock_current(courier)
    _keep(courier, upkeep_of(courier), is_due=False)


def _editable_source(courier: Courier, link: str) -> str | None:
    """A post's markup, or None if it may not be edited. Many forums allow that only for some time."""
    try:
        return courier.venue.post_source(link)
    except SessionExpired:
        raise
    except NotSent:
        return None


def _keep_first_post_current(courier: Courier) -> Iterator[Note]:
    upkeep = upkeep_of(courier)
    is_in_another_thread = upkeep.thread and not same_thread(upkeep.thread, courier.opened.game.thread or "")
    # What has yet to be approved or announced must not reach the players through the first post.
    is_early = any(one.needs_approval and one.recipient is None for one in outbox.unsent(courier.opened))
    if upkeep.link is None or is_in_another_thread or is_early or outbox.unannounced(courier.opened):
        return
    link, body = upkeep.link, one_post(upkeep.story, first_post(courier.opened).body)
    gone_on = other_copy.times_gone_on(courier.opened)
    if (
        _same(_fitted(courier, upkeep, body), upkeep.written)
        and upkeep.is_read_back
        and gone_on == upkeep.times_gone_on
    ):
        return
    _unlock(courier)  # or not even the post's source is shown
    source = courier.venue.post_source(link)
    upkeep = _with_merged_replies(courier, upkeep_of(courier), source)
    if gone_on != upkeep.times_gone_on and source.count("[hr]") == upkeep.seen.count("[hr]"):  # no reply would be lost
        _keep(courier, upkeep := replace(upkeep, seen=source, times_gone_on=gone_on))
    if not _is_ours(source, upkeep):
        _keep(courier, upkeep, link=None)
        yield warning("mail.first-post-changed", link=link)
    elif not _same(source, _fitted(courier, upkeep, body)):
        try:
            _edit(courier, replace(upkeep, seen=source), link, body)
            yield info("mail.first-post-current")
        except OverLimit as refusal:
            if refusal.measure != "longest":
                raise
            yield warning("mail.first-post-too-long")


def _unlock(courier: Courier) -> None:
    """Open the thread if we have locked it, since a locked thread refuses its starter's posts too."""
    if thread := upkeep_of(courier).locked:
        courier.venue.set_locked(thread, False)
        _keep(courier, upkeep_of(courier), locked=None)


def _keep_lock_current(courier: Courier) -> Iterator[Note]:
    game, upkeep = courier.opened.game, upkeep_of(courier)
    thread = outbox.thread_in_play(game) or ""
    # Night 0 is when players confirm in the thread.
    if game.state.phase != "night" or not game.state.number or game.state.ended or game.rules.night_posts:
        _unlock(courier)
        if upkeep.locked:
            yield info("mail.unlocked")
    elif upkeep.locked is None:
        _keep(courier, upkeep, locked=thread)  # first, so that a crash cannot leave it locked for good
        if courier.venue.set_locked(thread, True):
            yield info("mail.locked")
        else:
            _keep(courier, upkeep)


def _edit(
    courier: Courier, upkeep: ThreadUpkeep, link: str, body: str, check: Callable[[], None] = lambda: None
) -> None:
    def edit(fitted: str) -> ThreadUpkeep:
        _keep(courier, after := replace(upkeep, written=_whole(upkeep, fitted), is_read_back=False))
        check()
        courier.venue.edit_post(link, after.written)
        return after

    after = courier.editing(_said_once(courier, upkeep, body), _beside(upkeep), edit, upkeep.story)
    _keep(courier, after, seen=courier.venue.post_source(link), is_read_back=True, was_refused=False)


def _fitted(courier: Courier, upkeep: ThreadUpkeep, body: str) -> str:
    """The whole post, as it would be written now."""
    return _whole(upkeep, courier.in_one_post(_said_once(courier, upkeep, body), _beside(upkeep), upkeep.story))


def _said_once(courier: Courier, upkeep: ThreadUpkeep, body: str) -> str:
    """Our part without the deal's commitment, if the forum has joined the reply that gave it to the same post."""
    commitments = (one.body.strip() for one in outbox.receipts(courier.opened.records) if one.kind is Kind.COMMITMENT)
    joined = (words for words in commitments if words in unix_lines(_beside(upkeep)))
    return reduce(lambda text, words: text.replace(words, ""), joined, body).strip()


def _beside(upkeep: ThreadUpkeep) -> str:
    """All of the post but our part."""
    return (upkeep.preface and f"{upkeep.preface}\n\n") + upkeep.merged


def _with_merged_replies(courier: Courier, upkeep: ThreadUpkeep, source: str) -> ThreadUpkeep:
    """Note the replies of ours that were joined to the post. They are no change by someone else."""
    source, seen = source.replace("\r\n", "\n"), upkeep.seen.replace("\r\n", "\n").rstrip()
    added = source.removeprefix(seen)
    replies = [
        part.body for one in outbox.receipts(courier.opened.records) if not one.recipient for part in one.as_sent
    ]
    unexplained = reduce(lambda text, reply: text.replace(reply, ""), replies, added)
    if added == source or letters(unexplained.replace("[hr]", "")):
        return upkeep
    return replace(upkeep, merged=upkeep.merged + added, seen=source)


def _whole(upkeep: ThreadUpkeep, body: str) -> str:
    return f"{upkeep.preface}\n\n{body}{upkeep.merged}".strip()


def _is_ours(source: str, upkeep: ThreadUpkeep) -> bool:
    return _same(source, upkeep.seen) or _same(source, upkeep.written)


def _same(one: str, other: str) -> bool:
    return one.split() == other.split()


def upkeep_of(courier: Courier) -> ThreadUpkeep:
    return next(iter(courier.opened.records.read(_THREAD, ThreadUpkeep)), ThreadUpkeep())


def _keep(courier: Courier, upkeep: ThreadUpkeep, **changes: Any) -> None:
    courier.opened.records.write(_THREAD, [replace(upkeep, **changes)])
