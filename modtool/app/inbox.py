"""The players' PMs, taken from the forum's inbox and kept beside the game file as they were first seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from modtool.app.open_game import OpenGame
from modtool.app.outbox import receipts
from modtool.app.shared_account import note_game, other_games, whose_message
from modtool.errors import ModtoolError
from modtool.forum.accounts.account import InboxRow
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.game.timeline import latest_start
from modtool.markup import styled_lines
from modtool.notes import Note, warning

MAX_ROWS = 5_000  # of the inbox, at one look
MAX_MESSAGES_EACH = 200  # from one player in one phase

_MESSAGES, _MARK = "messages", "inbox"


@dataclass(frozen=True, kw_only=True)
class KeptMessage:
    """A PM, or lines that the moderator typed in place of an actions file. Times are seconds since 1970."""

    number: int = 0  # by which the moderator knows it
    id: str  # the forum's
    period: str
    sender: str
    subject: str = ""
    text: str
    time: float
    time_slack: float = 0
    is_typed: bool = False
    is_set_aside: bool = False  # it is no action and no ballot
    is_request: bool = False  # its text asks the host for something, so only its subject can be an action or a ballot
    withdrawn: Sequence[str] = ()  # the ids of those typed lines, or pasted messages, that no longer count
    problem: str | None = None  # why it cannot simply be read
    changed_to: str | None = None  # its text after an edit; empty once it is withdrawn

    @property
    def sent(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)


@dataclass(frozen=True)
class _InboxMark:
    """The newest PM at the last look, and for whose PMs of which period it looked."""

    id: str
    looked_for: str
    time: float = 0  # of a look that also took others' PMs


def period_of(game: Game) -> str:
    """The phase, or One Night's round, that a PM sent now belongs to."""
    rounds = len(game.events_of(Round)) if game.state.phase == "night" else 0
    return f"{game.state.phase}-{game.state.number}" + (f"-round-{rounds + 1}" if rounds else "")


def kept_messages(opened: OpenGame) -> list[KeptMessage]:
    return opened.records.read(_MESSAGES, KeptMessage)


def keep(opened: OpenGame, messages: Sequence[KeptMessage]) -> None:
    """Number and store those that are new, oldest first. One that has a number replaces its earlier record."""
    with opened.records.locked():
        known = {message.id: message for message in kept_messages(opened)}
        for message in messages:
            if message.is_typed and not message.id:  # under the lock, or two entries saved at once would share one
                message = replace(message, id=f"typed-{len(known) + 1}")
            if message.number or message.id not in known:
                known[message.id] = replace(message, number=message.number or len(known) + 1)
        opened.records.write(_MESSAGES, known.values())


def keep_typed(opened: OpenGame, lines: str) -> None:
    """Lines as in an actions file, from the moderator: a ruling, or an action on a player's behalf."""
    now, period = opened.now().timestamp(), period_of(opened.game)
    keep(opened, [KeptMessage(id="", period=period, sender="", text=lines, time=now, is_typed=True)])


def read_inbox(
    opened: OpenGame, *, thorough: bool = False, also: Callable[[InboxRow], bool] | None = None
) -> list[Note]:
    """Keep this phase's new PMs from the players, and any that `also` picks. No other PM is opened or stored.

    A `thorough` look, as before a commit, lists the whole phase again, looks for edits, and refuses a full inbox.
    """
    note_game(opened)
    game, kept = opened.game, {message.id: message for message in kept_messages(opened)}
    senders = {same_name(seat.name) for seat in game.state.seats}
    looked_for = "/".join([period_of(game), str(bool(also)), *sorted(senders)])
    last_looks, now = opened.records.read(_MARK, _InboxMark), opened.now().timestamp()
    last_time = max((mark.time for mark in last_looks), default=0)
    marks = [mark.id for mark in last_looks if mark.looked_for == looked_for]
    rows = list(_rows_since(opened, _period_start(opened), [] if thorough else marks))
    theirs = [row for row in reversed(rows) if same_name(row.sender) in senders or (also and also(row))]
    if also and last_time and not marks:  # one may have come between the last look and the change of phase
        since_then = _rows_since(opened, datetime.fromtimestamp(last_time, UTC), [])
        theirs = [*(row for row in reversed(list(since_then)) if also(row) and row not in theirs), *theirs]
    changes = list(_opened_for_the_first_time(opened, [row for row in theirs if row.id not in kept], kept))
    if thorough:
        changes += _edited(opened, {row.id: row for row in theirs}, list(kept.values()))
    if changes:
        keep(opened, changes)
    if rows or not marks:
        opened.records.write(_MARK, [_InboxMark(rows[0].id if rows else "", looked_for, now if also else last_time)])
    if thorough and also is None:  # the host, which reads others' PMs too, must go on answering them
        require_room(game, opened.logged_in.name, opened.logged_in.inbox_room())
    return list(_room_warning(opened))


def require_room(game: Game, owner: str, room: int | None) -> None:
    """PMs that do not fit are held back or turned away, so a full inbox may lack actions that were sent in time."""
    state = game.state
    rests_on_pms = state.phase == "night" or (state.phase == "day" and game.rules.voting == "private")
    if rests_on_pms and not state.ended and room is not None and room <= 0:
        raise ModtoolError(f"{owner}'s inbox is full, so PMs may be held back. Delete some of its old ones.")


def _room_warning(opened: OpenGame) -> Iterator[Note]:
    room = opened.logged_in.inbox_room()
    if room == 0:
        yield warning("your inbox is full, so some of the players' PMs may be missing here. Delete some old ones.")
    elif room is not None and room < 2 * len(opened.game.state.living):
        yield warning(f"your inbox has room for {room} more PMs. Delete some, or players' PMs will not come.")


def _period_start(opened: OpenGame) -> datetime:
    game = opened.game
    begun = latest_start(game)
    if begun is None and (made := [receipt.made for receipt in receipts(opened.records)]):
        return datetime.fromtimestamp(min(made), UTC)  # before the game, PMs count from the first text that it made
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


def _rows_since(opened: OpenGame, start: datetime, marks: Sequence[str]) -> Iterator[InboxRow]:
    for place, row in enumerate(opened.logged_in.inbox()):
        if row.id in marks or row.time + row.time_slack < start.replace(microsecond=0):
            return
        if place == MAX_ROWS:
            raise ModtoolError(f"The inbox has over {MAX_ROWS:,} PMs since this phase began. Delete some.")
        yield row


def _opened_for_the_first_time(
    opened: OpenGame, rows: Sequence[InboxRow], kept: dict[str, KeptMessage]
) -> Iterator[KeptMessage]:
    game, period = opened.game, period_of(opened.game)
    others = list(other_games(opened)) if rows else []
    senders = [message.sender for message in kept.values() if message.period == period]
    for row in rows:
        whose = whose_message(game, others, row.sender, row.subject)
        senders.append(row.sender)
        if whose == "theirs" or senders.count(row.sender) > MAX_MESSAGES_EACH + 1:
            continue
        text = opened.logged_in.open_pm(row)
        problem = None
        if text is None:
            problem = "its sender withdrew it before it was read"
        elif senders.count(row.sender) > MAX_MESSAGES_EACH:
            problem = f"its sender has sent over {MAX_MESSAGES_EACH} PMs in this phase, and no later one is read"
        elif whose == "unclear":
            problem = "it may be meant for another game that this account runs: its subject must name the game"
        elif text.is_edited and game.state.deadline and opened.now() > game.state.deadline:
            problem = "it was edited, and the forum does not say whether that was before the deadline"
        yield KeptMessage(
            id=row.id,
            period=period,
            sender=row.sender,
            subject=row.subject,
            text=plain_text(text.html) if text else "",
            time=row.time.timestamp(),
            time_slack=row.time_slack.total_seconds(),
            problem=problem,
        )


def _edited(opened: OpenGame, rows: dict[str, InboxRow], kept: Sequence[KeptMessage]) -> Iterator[KeptMessage]:
    """A PM that is no longer listed may only have been tidied away by the moderator, so it stands."""
    for message in kept:
        if message.id in rows and message.period == period_of(opened.game) and not message.problem:
            text = opened.logged_in.open_pm(rows[message.id])
            now_says = plain_text(text.html) if text else ""
            if now_says != message.text:
                yield replace(message, changed_to=now_says)


def plain_text(html: str) -> str:
    """What is quoted or struck out gets a line of its own that starts with ">"."""
    lines = []
    for line in styled_lines(html):
        cited = "".join(run.text for run in line.runs if run.style.quoted or run.style.struck).strip()
        own = "".join(" " if run.style.quoted or run.style.struck else run.text for run in line.runs).strip()
        lines += [*([f"> {cited}"] if cited else []), *([own] if own else [])]
    return "\n".join(lines)
