"""Reading the chats that are threads on the game's forum. What they order is kept among the PMs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from modtool.app.core.chats import forum_chats
from modtool.app.core.kept import MAX_MESSAGES_EACH, KeptMessage, is_after_the_deadline, keep, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import digest
from modtool.app.mail.chat_messages import as_a_question, as_an_order, words_of
from modtool.errors import ModtoolError, Outage
from modtool.notes import Note, secret
from modtool.order import When, order
from modtool.phrasebook import phrase
from modtool.posts import Post, Thread, grouped, listed
from modtool.roles.knowledge import GROUPS, LinkedChat
from modtool.submissions.messages import seat_when_sent

_MARKS = "chats"
_CLOCK_ERROR = timedelta(seconds=3)
_ROUGH = timedelta(minutes=5)  # a time that is less exact than this may be of another phase


@dataclass(frozen=True)
class ChatMark:
    """How the last look at one chat went. Times are seconds since 1970."""

    url: str
    period: str = ""  # at the last look that read it
    read: float = 0  # the time of that look
    hosted: float = 0  # and of the host's last
    last_post: int = 0
    fresh_after: int = 0  # the later posts were fetched at that look, and not taken from the store
    events: int = 0  # how many the game had then
    checked: float = 0  # of the last look for edits. After one that followed the deadline, any edit is late.
    reach: float = 0  # every post since then comes after the one that is named next
    since_number: int | None = None
    since_id: str | None = None
    problem: str | None = None  # why the last look could not read it
    waived: str = ""  # the period that the moderator lets end without it


def read_chats(opened: OpenGame, start: datetime, *, thorough: bool, as_host: bool) -> list[Note]:
    """Keep what is new since `start`, when the phase began. A chat that cannot be read is noted in its mark."""
    if not (chats := forum_chats(opened)):
        return []
    marks, notes = _marks(opened), []
    for chat in chats:
        last = marks.get(chat.url, ChatMark(chat.url))
        try:
            marks[chat.url], new = _ChatLook(opened, chat, last, start, thorough, as_host).taken()
        except ModtoolError as error:
            if thorough and isinstance(error, Outage):
                raise
            marks[chat.url], new = replace(last, problem=str(error)), []
        if new:
            keep(opened, new)
        notes += [] if as_host else shown_to_the_moderator(new)
    opened.records.write(_MARKS, marks.values())
    unread = [] if as_host else [phrase("mail.chat-unread", why=mark.problem) for mark in unread_chats(opened)]
    if unread and thorough and opened.game.state.takes_night_actions:
        raise ModtoolError(unread[0])
    return [*notes, *map(secret, unread)]


def shown_to_the_moderator(new: Sequence[KeptMessage]) -> list[Note]:
    codes = {"lookalike": "mail.chat-lookalike", "question": "mail.chat-question"}
    return [secret(codes[one.said_as], sender=one.sender, words=one.text) for one in new if one.said_as in codes]


def unread_chats(opened: OpenGame) -> list[ChatMark]:
    """The chats that may hold an order that came in time, and that the last look could not read."""
    game, urls = opened.game, [chat.url for chat in forum_chats(opened)]
    marks = [mark for url, mark in (_marks(opened) if urls else {}).items() if url in urls and mark.problem]
    return [one for one in marks if one.waived != period_of(game) and not is_after_the_deadline(game, one.checked)]


def do_without(opened: OpenGame, url: str) -> None:
    marks = _marks(opened)
    opened.records.write(_MARKS, (marks | {url: replace(marks[url], waived=period_of(opened.game))}).values())


def _marks(opened: OpenGame) -> dict[str, ChatMark]:
    return {mark.url: mark for mark in opened.records.read(_MARKS, ChatMark)}


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class _ChatLook:
    def __init__(
        self, opened: OpenGame, chat: LinkedChat, last: ChatMark, start: datetime, thorough: bool, as_host: bool
    ) -> None:
        self.opened, self.chat, self.last, self.thorough, self.as_host = opened, chat, last, thorough, as_host
        self.start, self.period, self.began = start.replace(microsecond=0), period_of(opened.game), opened.now()
        # A post may have come between the host's last look and a change of phase.
        self.reach = min(self.start, _moment(int(last.hosted))) if as_host and last.hosted else self.start

    def taken(self) -> tuple[ChatMark, list[KeptMessage]]:
        """The new mark, and the messages that are new or have changed."""
        last, thread = self.last, self._thread()
        recent = takewhile(lambda post: order(post.when, When.at(self.reach)) != "before", reversed(thread.posts))
        posts = list(recent)[::-1]
        before = thread.posts[: len(thread.posts) - len(posts)][-1:]
        gaps = [gap for gap in thread.gaps if all(gap.last > post.number for post in before)]
        mark = replace(
            last,
            period=self.period,
            read=self.began.timestamp(),
            hosted=self.began.timestamp() if self.as_host else last.hosted,
            last_post=max((post.number for post in thread.posts[-1:]), default=0),
            fresh_after=thread.stored_until or 0,
            events=len(self.opened.game.events),
            checked=self.began.timestamp() if self.thorough and not gaps else last.checked,
            reach=self.reach.timestamp(),
            since_number=before[0].number if before else None,
            since_id=before[0].id if before else None,
            problem=str(phrase("mail.chat-gaps", posts=listed(gaps), link=self.chat.url)) if gaps else None,
        )
        return mark, list(self._changes(thread, posts))

    def _thread(self) -> Thread:
        last = self.last
        since = {"since_number": last.since_number, "since_id": last.since_id}
        since = since if last.reach <= self.reach.timestamp() else {}
        refresh = self.thorough and self.opened.game.state.takes_night_actions
        return self.opened.read(self.chat.url, self.opened.game.rules, refresh=refresh, **since)

    def _changes(self, thread: Thread, posts: Sequence[Post]) -> Iterator[KeptMessage]:
        kept = [one for one in kept_messages(self.opened) if one.chat == self.chat.url]
        by_post, edited = (
            grouped((one.id.split("/")[1], one) for one in kept),
            {one.before.id for one in thread.revisions},
        )
        sent = Counter(one.sender for one in kept if one.period == self.period)
        is_as_before = self.last.events == len(self.opened.game.events) and self.last.reach <= self.reach.timestamp()
        read_until = self.last.last_post if is_as_before and not self.thorough else 0
        for post in posts:
            known, is_edited = by_post.get(post.id, []), post.edited or post.id in edited
            if (is_edited or (post.number > read_until and not known)) and sent[post.author] < MAX_MESSAGES_EACH:
                found = list(self._of_post(post, known, is_edited))
                sent[post.author] += len(found)
                yield from found
        there = {post.id for post in thread.posts}
        gone = (one for id, known in by_post.items() if id not in there for one in self._standing(known))
        yield from (replace(one, changed_to="") for one in gone if not self._takes_no_edits)

    @property
    def _takes_no_edits(self) -> bool:
        return is_after_the_deadline(self.opened.game, self.last.checked)

    def _standing(self, known: Sequence[KeptMessage]) -> list[KeptMessage]:
        """The order among what is kept of one post, if it came in time and nothing has happened to it."""
        game = self.opened.game
        orders = (one for one in known if one.said_as == "order" and one.period == self.period and not one.is_set_aside)
        in_time = [one for one in orders if not is_after_the_deadline(game, one.time)]
        return [one for one in in_time if one.changed_to is None] if game.state.takes_night_actions else []

    def _of_post(self, post: Post, known: Sequence[KeptMessage], is_edited: bool) -> Iterator[KeptMessage]:
        """An edit that is seen in time is a new order. One that may be late leaves the first words in doubt."""
        game, message = self.opened.game, self._message(post, is_edited)
        seat, _ = seat_when_sent(game, post.author, message.when)
        if game.is_moderator(post.author) or seat is None or seat.key not in {one.key for one in self.chat.members}:
            return
        questions = as_a_question(self.opened, message, post.html)
        asked = {one.text for one in known if one.said_as == "question"}
        yield from (replace(one, id=f"{one.id}/{digest(one.text)}") for one in questions if one.text not in asked)
        words, said = words_of(post.html, game, message), [one for one in known if one.said_as != "question"]
        new = as_an_order(replace(message, id=f"{message.id}/{len(said)}"), words)
        is_same = said and new and (said[-1].said_as, said[-1].text) == (new.said_as, new.text)
        if (is_same and said[-1].changed_to is None) or (is_edited and self._takes_no_edits):
            return
        is_late = is_after_the_deadline(game, self.opened.now().timestamp())
        for old in self._standing(known) if not is_after_the_deadline(game, message.time) else ():
            yield (
                replace(old, is_set_aside=True) if words.order and not is_late else replace(old, changed_to=words.order)
            )
        if words.order and not is_late:
            yield from (replace(one, is_set_aside=True) for one in said if one.changed_to is not None)
        if new and not (is_late and any(one.said_as == "order" for one in said)):
            yield new

    def _message(self, post: Post, is_edited: bool) -> KeptMessage:
        now, when, last = self.opened.now() + _CLOCK_ERROR, post.when, self.last
        # Whatever is new in a post that the last look fetched was written since.
        was_fetched = is_edited and post.number > last.fresh_after and last.events == len(self.opened.game.events)
        was_fetched &= order(when, When.at(self.start)) != "before"
        when = When(when.earliest, now) if was_fetched else when
        if last.read and (was_fetched or post.number > last.last_post):
            when = when.not_before(_moment(last.read) - _CLOCK_ERROR)
        is_earlier = order(when, When.at(self.start)) == "before"
        may_be_earlier = not is_earlier and when.earliest < self.start - _ROUGH
        when = when.not_before(self.start) if may_be_earlier else when
        when = When(when.earliest, now) if is_edited and not is_earlier else when.seen_by(now)
        return KeptMessage(
            id=f"chat-{digest(self.chat.url)}/{post.id}",
            period=(last.period if last.period != self.period else "") if is_earlier else self.period,
            sender=post.author,
            text="",
            time=when.earliest.timestamp(),
            time_slack=(when.latest - when.earliest).total_seconds(),
            is_set_aside=is_earlier,
            problem="the forum does not show whether it was posted in this phase" if may_be_earlier else None,
            outcome="open",
            chat=self.chat.url,
            team="" if self.chat.kind in GROUPS else self.chat.kind,
            is_edited=is_edited,
        )
