"""Taking the game's PMs from the forum's inbox, to be kept as they were first seen."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import takewhile

from modtool.app.core.identity import notice_pasted_senders, with_senders
from modtool.app.core.kept import (
    MAX_MESSAGES_EACH,
    UNOPENED,
    KeptMessage,
    is_after_the_deadline,
    keep,
    kept_messages,
    period_of,
    takes_submissions,
)
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.app.core.outgoing import Kind
from modtool.app.core.reserves import is_taking_part
from modtool.app.core.submissions import typed_now
from modtool.app.mail import emails
from modtool.app.mail.chat_messages import sorted_pm, words_of
from modtool.app.mail.chat_threads import read_chats, shown_to_the_moderator
from modtool.app.mail.mailbox import follow_up, note_mailbox
from modtool.app.mail.shared_account import is_own_copy, note_game, other_games, whose_message
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.game.timeline import latest_start
from modtool.markup import hidden_addresses, marked_text
from modtool.notes import Note, fix, secret, warning
from modtool.order import When, order
from modtool.submissions.messages import seat_when_sent
from modtool.venues.venue import InboxRow, PmText
from modtool.words.agreeing import only_confirms

MAX_SHOWN = 1_500  # characters of a PM that are repeated to the moderator
FIRST_LOOK_BACK = timedelta(days=1)  # for a host that is started before the game
_STEP_BACK = 1e-6  # so that any number of PMs fit between two whole numbers

_MARK = "inbox"
_CLOCK_ERROR = timedelta(seconds=3)
_ABOUT_A_GAME = re.compile(r"(?i)\b(?:mafia|werewolf|spectat\w+|(?:replac(?:e|ing)|sub(?:bing)?) in)\b")


@dataclass(frozen=True)
class _InboxMark:
    """The newest PM at the last look, and for whose PMs of which period it looked."""

    id: str
    looked_for: str
    time: float = 0  # of the host's last look
    period: str = ""  # at that look
    whole: float = 0  # every PM that was sent before this has come in
    checked: float = 0  # of the last look for edits. After one that followed the deadline, any edit is late.


@dataclass(frozen=True)
class _Look:
    """Which rows one look at the inbox takes, and what it shows of their times."""

    opened: OpenGame
    last: _InboxMark
    as_host: bool
    began: Callable[[], datetime]
    start: datetime  # of the phase

    @property
    def reaches_back_to(self) -> datetime:
        """The time of the oldest PM that is wanted. One may have come between the last look and a change of phase."""
        if self.as_host and self.last.time:
            return min(self.start, datetime.fromtimestamp(self.last.time, UTC))
        is_first_look = self.as_host and self.opened.game.state.phase == "setup"
        return min(self.start, self.began() - FIRST_LOOK_BACK) if is_first_look else self.start

    @cached_property
    def reaches_back_for_orders_to(self) -> datetime:
        """The same for a moderator's PM. The host's first look goes back to the game's first text."""
        if self.last.time or not self.as_host:
            return self.reaches_back_to
        return min(self.start, _first_text_made(self.opened) or self.start)

    def takes(self, row: InboxRow) -> bool:
        """Whether this look keeps the PM."""
        game = self.opened.game
        if not self.as_host:
            return not row.is_proven or seat_when_sent(game, row.sender, _as_listed(row))[0] is not None
        is_moderators = game.is_moderator(row.sender)
        return not _is_before(row, self.reaches_back_for_orders_to if is_moderators else self.reaches_back_to)

    def narrowed(self, row: InboxRow, listed: datetime) -> When:
        """When a PM was sent. A forum may show only the minute, but it came between the last look and this one."""
        if self.opened.by_email:  # its time is exact, and it may come into sight long after that
            return _as_listed(row)
        when = _as_listed(row).seen_by(listed + _CLOCK_ERROR)
        was_whole = self.last.time and self.last.whole == self.last.time and self.last.id != row.id
        is_new = was_whole and self.last.period == period_of(self.opened.game)
        return when.not_before(datetime.fromtimestamp(self.last.time, UTC) - _CLOCK_ERROR) if is_new else when


def read_inbox(opened: OpenGame, *, thorough: bool = False, as_host: bool = False) -> list[Note]:
    """Keep this phase's new PMs from the players. No other PM is opened or stored, unless it is read `as_host`.

    The host keeps all that has come since its last look. An outsider's stays unopened, unless its subject is about
    the game. A `thorough` look, as before a commit, lists the whole phase again, looks for edits, and refuses a full
    inbox. The chats that are threads on the forum are read too.
    """
    note_game(opened)
    note_mailbox(opened)
    if thorough:
        opened.logged_in.catch_up()
    notice_pasted_senders(opened, typed_now(opened))
    game, kept = opened.game, {message.id: message for message in kept_messages(opened)}
    last = next(iter(opened.records.read(_MARK, _InboxMark)), _InboxMark("", ""))
    look = _Look(opened, last, as_host, opened.this_moment(), _period_start(opened, last if as_host else None))
    looked_for = "/".join([period_of(game), str(as_host), *sorted(same_name(one.name) for one in game.state.seats)])
    stop_at = last.id if last.looked_for == looked_for and not (thorough or opened.by_email) else None
    listed = _rows_since(opened, min(look.reaches_back_to, look.reaches_back_for_orders_to))
    rows = list(takewhile(lambda row: row.id != stop_at, listed))
    new = _in_their_places(list(_newly_kept(look, rows[::-1], kept)), rows, kept)
    looks_for_edits = thorough and not (opened.by_email or is_after_the_deadline(game, last.checked))
    edited = list(_edited(opened, {row.id: row for row in rows}, list(kept.values()))) if looks_for_edits else []
    if new or edited:
        keep(opened, [*new, *edited])
    if opened.by_email and new:
        emails.set_disowned_aside(opened)
    now, is_full = look.began().timestamp(), opened.logged_in.inbox_room() == 0
    mark = _InboxMark(
        id=rows[0].id if rows else stop_at or "",
        looked_for=looked_for,
        time=now if as_host else last.time,
        period=period_of(game) if as_host else last.period,
        # A forum lets PMs in in their order, so none that is older than the newest here is still held back.
        whole=max([last.whole, *(row.time.timestamp() for row in rows[:1])]) if is_full else now,
        checked=now if thorough else last.checked,
    )
    opened.records.write(_MARK, [mark])
    if thorough and not as_host and may_lack_pms(opened):  # the host asks, and goes on answering
        raise ModtoolError(f"{opened.logged_in.name}'s inbox is full, so PMs may be held back. Delete some old ones.")
    if thorough and not as_host and last.time:
        _require_orders_carried_out(opened, rows)
    notes = [] if as_host else [*_not_shown_elsewhere(game, new), *shown_to_the_moderator(new)]
    notes += follow_up(opened)
    notes += read_chats(opened, look.start, thorough=thorough, as_host=as_host)
    if (room := scarce_room(opened)) is not None:
        notes.append(warning("mail.inbox-filling" if room else "mail.inbox-full", room=room))
    return notes


def _require_orders_carried_out(opened: OpenGame, rows: Sequence[InboxRow]) -> None:
    """Refuse to end a phase by hand while an action, a ruling or an extension waits for the host."""
    done = {message.id for message in kept_messages(opened) if message.outcome != "open"}
    sent = {one.subject for one in receipts(opened.records) if one.audience == "moderators" or one.kind is Kind.ANSWER}
    for row in (row for row in rows if opened.game.is_moderator(row.sender) and row.id not in done):
        is_the_hosts_own = same_name(row.sender) == same_name(opened.logged_in.name) and row.subject in sent
        others = list(other_games(opened))
        is_ours = opened.by_email or whose_message(opened.game, others, row.sender, row.subject) != "theirs"
        if is_ours and not is_the_hosts_own:
            raise ModtoolError(
                f"{row.sender} has sent the host a PM that it has not acted on yet, so nothing was recorded. "
                f"If it is no order, you can delete it from {opened.logged_in.name}'s inbox.",
                fix("Let the host look first", "host", once=True),
            )


def may_lack_pms(opened: OpenGame) -> bool:
    """Whether the inbox is full, and may have held back or turned away an action or a vote that was sent in time."""
    game = opened.game
    if not (takes_submissions(game) and opened.venue and opened.venue.inbox_room() == 0):
        return False
    return not any(is_after_the_deadline(game, mark.whole) for mark in opened.records.read(_MARK, _InboxMark))


def is_entry(code: str | None, subject: str) -> bool:
    return code is not None and same_name(code) in same_name(subject)


def _not_shown_elsewhere(game: Game, new: Sequence[KeptMessage]) -> Iterator[Note]:
    """Show the PMs that no night or count will. Opening marked them as read, so the moderator would miss them."""
    are_submissions = takes_submissions(game)
    for message in new:
        is_confirmation = "?" not in message.text and only_confirms("\n".join(message.own_lines))
        if (message.is_set_aside or not are_submissions) and not is_confirmation and message.said_as in (None, "order"):
            words = message.problem or " / ".join([message.subject, *message.text.split("\n")])
            if message.is_unproven:
                words = f"{' / '.join(filter(None, [message.subject, *message.own_lines]))} ({message.problem})"
            yield secret("mail.pm-from", sender=message.sender, words=words[:MAX_SHOWN])


def scarce_room(opened: OpenGame) -> int | None:
    """How many more PMs fit in the inbox, if that is too few for a night. Otherwise None."""
    room = opened.venue.inbox_room() if opened.venue else None
    return max(room, 0) if room is not None and room < 2 * len(opened.game.state.living) else None


def _period_start(opened: OpenGame, hosts_last: _InboxMark | None) -> datetime:
    """When this phase began. Before the game, it is the first text that was made, or else the host's last look."""
    game = opened.game
    begun = latest_start(game)
    if begun is None and (made := _first_text_made(opened)):
        return made
    if begun is None and hosts_last:
        return datetime.fromtimestamp(hosts_last.time, UTC) if hosts_last.time else opened.now()
    if begun and begun.time:
        return begun.time
    if begun and begun.post is not None and game.thread:
        posts = opened.read(opened.located(begun.thread or game.thread), game.rules, since_number=begun.post).posts
        if post := next((post for post in reversed(posts) if post.number <= begun.post and post.time), None):
            return (post.time or opened.now()) - post.time_slack
    where = f"the {begun.type} on line {begun.line}" if begun else "its first phase"
    raise ModtoolError(
        f"{opened.path} does not say when this phase began, so it is not known which PMs belong to it. "
        f"Give {where} a time, such as: time = {opened.now():%Y-%m-%dT%H:%M}:00Z"
    )


def _first_text_made(opened: OpenGame) -> datetime | None:
    return min((datetime.fromtimestamp(receipt.made, UTC) for receipt in receipts(opened.records)), default=None)


def _rows_since(opened: OpenGame, start: datetime) -> Iterator[InboxRow]:
    return takewhile(lambda row: not _is_before(row, start), with_senders(opened, opened.logged_in.inbox_since(start)))


def _as_listed(row: InboxRow) -> When:
    return When.at(row.time, row.time_slack)


def _is_before(row: InboxRow, moment: datetime) -> bool:
    return order(_as_listed(row), When.at(moment.replace(microsecond=0))) == "before"


def _newly_kept(look: _Look, rows: Sequence[InboxRow], kept: dict[str, KeptMessage]) -> Iterator[KeptMessage]:
    """The rows that are not kept yet, as messages. An unopened PM is opened once its sender has a seat."""
    opened, game, period = look.opened, look.opened.game, period_of(look.opened.game)
    rows = [row for row in rows if look.takes(row)]
    rows = [row for row in rows if row.id not in kept and (UNOPENED + row.id not in kept or _is_in_game(game, row))]
    others, listed = list(other_games(opened)) if rows else [], opened.now()
    sent = Counter(message.sender for message in kept.values() if message.period == period)
    own_copies = [message.subject for message in kept.values() if message.outcome == "the host's own"]
    for row in rows:
        whose = "ours" if opened.by_email else whose_message(game, others, row.sender, row.subject)  # a code tells
        sent[row.sender] += 1
        if whose == "theirs" or sent[row.sender] > MAX_MESSAGES_EACH + 1:
            continue
        when, is_earlier = look.narrowed(row, listed), _is_before(row, look.start)
        is_opened = opened.by_email or _is_in_game(game, row) or (whose == "ours" and _is_about(game, row.subject))
        has_a_seat = seat_when_sent(game, row.claims or row.sender, when)[0]
        message = KeptMessage(
            id=row.id if is_opened else UNOPENED + row.id,
            period=(look.last.period if look.last.period != period else "") if is_earlier else period,
            sender=row.sender,
            text="",
            time=when.earliest.timestamp(),
            time_slack=(when.latest - when.earliest).total_seconds(),
            is_set_aside=is_earlier or row.is_automatic or not (has_a_seat or game.is_moderator(row.sender)),
            is_stale=is_earlier and not look.last.time and game.is_moderator(row.sender),
            outcome="open",
            is_unproven=not row.is_proven,
            claims=row.claims,
            is_automatic=row.is_automatic,
        )
        if not is_opened:
            yield message
        elif is_own_copy(opened, row, own_copies):  # left unread, for whoever shares the account
            own_copies.append(row.subject)
            yield replace(message, subject=row.subject, is_set_aside=True, outcome="the host's own")
        elif (text := opened.logged_in.open_pm(row)) is None:  # nothing can be made of it, so it holds nothing up
            yield replace(message, is_set_aside=True, problem="its sender withdrew it before it was read")
        else:
            problem = emails.doubt(row) or _problem(look, text, sent[row.sender], is_ours=whose == "ours")
            words, links = marked_text(text.html), hidden_addresses(text.html)
            words = emails.without_our_quoted_words(opened, row.sender, words) if opened.by_email else words
            message = replace(message, subject=row.subject, text=words, links=links, problem=problem)
            yield from sorted_pm(opened, message, text.html, text.to or row.to)


def _in_their_places(
    new: Sequence[KeptMessage], newest_first: Sequence[InboxRow], kept: dict[str, KeptMessage]
) -> list[KeptMessage]:
    """Give each new PM its place among the kept ones. A look by hand may have kept a later one already."""
    places: dict[str, float] = {}
    above: float | None = None
    for row in newest_first:
        if known := kept.get(row.id):
            above = known.place or known.number
        elif above is not None:
            places[row.id] = above = above - _STEP_BACK
    return [replace(one, place=places.get(one.id)) for one in new]


def _is_in_game(game: Game, row: InboxRow) -> bool:
    """Whether its sender moderates, plays, has played, or is a reserve."""
    return is_taking_part(game, row.sender) or same_name(row.sender) in map(same_name, game.reserves)


def _is_about(game: Game, subject: str) -> bool:
    is_joining = game.state.phase == "setup" and is_entry(game.rules.entry_code, subject)
    names_the_game = game.title and re.search(rf"(?i)(?<!\w){re.escape(game.title)}(?!\w)", subject)
    return bool(is_joining or names_the_game or _ABOUT_A_GAME.search(subject))


def _problem(look: _Look, text: PmText, place: int, is_ours: bool) -> str | None:
    if place > MAX_MESSAGES_EACH:
        return f"its sender has sent over {MAX_MESSAGES_EACH} PMs in this phase, and no later one is read"
    if not is_ours:
        return "it may be meant for another game that this account runs: its subject must name the game"
    if text.is_edited and is_after_the_deadline(look.opened.game, look.opened.now().timestamp()):
        return "it was edited, and the forum does not say whether that was before the deadline"
    return None


def _edited(opened: OpenGame, rows: dict[str, InboxRow], kept: Sequence[KeptMessage]) -> Iterator[KeptMessage]:
    """The kept PMs whose text has changed. One that is no longer listed stands, since it may have been tidied away."""
    period = period_of(opened.game)
    for message in kept:
        counts = message.period == period and not (message.problem or message.is_set_aside)
        if counts and message.id in rows and not is_after_the_deadline(opened.game, message.time):
            text = opened.logged_in.open_pm(rows[message.id])
            now_says = marked_text(text.html) if text else ""
            if text and message.said_as and now_says != message.text:
                words = words_of(text.html, opened.game, message)
                now_says = words.order or (message.text if message.said_as != "order" else "")
            if now_says != message.text:
                yield replace(message, changed_to=now_says, said_as=message.said_as and "order")
