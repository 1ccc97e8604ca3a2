"""What players have sent in private during this phase, whichever way it came."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from modtool.app.core.identity import notice_pasted_senders
from modtool.app.core.kept import KeptMessage, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.files import read_text
from modtool.game.model import Game
from modtool.notes import Note, fix, warning
from modtool.order import When, order
from modtool.phrasebook import phrase
from modtool.submissions.clauses import HiddenNames, beyond_courtesy
from modtool.submissions.lines import read_submissions
from modtool.submissions.messages import only_its_subject, submission_of_message
from modtool.submissions.submission import Submission
from modtool.submissions.time_questions import in_a_file, in_an_entry, in_likely_order, in_the_inbox
from modtool.words.passing import is_pass

_BY_PM = "typed/"  # before the id of the moderator's PM that typed lines were taken from
_INSTANT = timedelta(microseconds=1)


def submissions_in(opened: OpenGame, file: Path | None) -> list[Submission]:
    """What is kept beside the game and what the file holds, oldest first."""
    typed = _in_file(opened, file) if file else []
    if notice_pasted_senders(opened, typed):
        return submissions_in(opened, file)
    return still_counting(submissions_of(opened, messages_now(opened)), typed)


def submissions_if(opened: OpenGame, changed: Sequence[KeptMessage]) -> list[Submission]:
    """What would count if these messages were stored."""
    last = len(kept_messages(opened)) + 1
    messages = {one.id: replace(one, number=one.number or last) for one in (*messages_now(opened), *changed)}
    return still_counting(submissions_of(opened, list(messages.values())))


def still_counting(kept: Iterable[tuple[KeptMessage, Submission]], file: Sequence[Submission] = ()) -> list[Submission]:
    """What is neither set aside nor withdrawn, with a file's lines, oldest first."""
    counting = [one for message, one in kept if not (message.is_set_aside or one.id in message.withdrawn)]
    sent = [*counting, *file]
    is_settled = {one.id for one in sent if one.is_unproven and any(_settles(other, one) for other in sent)}
    sent = [replace(one, question=None) if one.is_unproven and one.id in is_settled else one for one in sent]
    return in_likely_order(sent) if counting else list(file)


def _settles(later: Submission, unproven: Submission) -> bool:
    """Whether a player has made a choice, or had one entered, since an e-mail that may be theirs."""
    is_theirs = later.seat is not None and later.seat == unproven.seat and not (later.is_unproven or later.is_mere_talk)
    return is_theirs and order(later.when, unproven.when) != "before"


def messages_now(opened: OpenGame) -> list[KeptMessage]:
    """This phase's typed entries, and its PMs if the game was opened with its inbox. Oldest first."""
    period = period_of(opened.game)
    kept = [message for message in kept_messages(opened) if opened.inbox or message.is_typed]
    return [message for message in kept if message.period == period and not message.is_set_aside]


def pms_left_out(opened: OpenGame, job: str, **arguments: str | None) -> list[Note]:
    """A warning if players' PMs of this phase have been read, and `job` was asked to do without the inbox."""
    pms = [] if opened.inbox else [one for one in messages_now(replace(opened, inbox=True)) if not one.is_typed]
    if all(opened.game.is_moderator(one.sender) for one in pms):
        return []
    return [warning("night.pms-left-out", fix("Count them too", job, **arguments, inbox=True))]


def by_pm(message: KeptMessage) -> str:
    """The id under which the lines of a moderator's PM are kept."""
    return _BY_PM + message.id


def is_by_pm(message: KeptMessage) -> bool:
    """Whether it holds lines that a moderator sent to the host."""
    return message.id.startswith(_BY_PM)


def typed_now(opened: OpenGame) -> list[Submission]:
    """What the moderator has typed or pasted in this phase."""
    return [one for _, one in submissions_of(opened, [one for one in messages_now(opened) if one.is_typed])]


def submissions_of(opened: OpenGame, messages: Sequence[KeptMessage]) -> Iterator[tuple[KeptMessage, Submission]]:
    """Each message's submissions. A PM that was pasted twice, as in a newer export, is given once."""
    pasted = set()
    whens = _whens(messages)
    for message in messages:
        # Lines that a moderator sent by PM were entered when that PM was sent.
        when = whens.get(message.id.removeprefix(_BY_PM), whens[message.id])
        for one in _submissions_of(opened, message, when):
            identity = (one.sender, one.time, one.subject, one.text)
            if message.is_typed and one.is_message and one.time:
                if identity in pasted:
                    continue
                pasted.add(identity)
            yield message, replace(one, names_phase=True, names_round=True)


def _in_file(opened: OpenGame, file: Path) -> list[Submission]:
    submissions = read_submissions(read_text(file), str(file), opened.game, opened.now())
    # The file's time is by this computer's clock, which need not be the forum's.
    saved = opened.now() - timedelta(seconds=max(0, time.time() - file.stat().st_mtime))
    return [replace(submission, file=file.name) for submission in in_a_file(submissions, saved)]


def _whens(messages: Sequence[KeptMessage]) -> dict[str, When]:
    """When each message came, by id. A PM that was already kept when an entry was made came before it."""
    whens, next_entry = {}, When().latest
    places = {one.id: place for place, one in enumerate(sorted(messages, key=lambda one: one.place or one.number))}
    for message in reversed(messages):
        when = message.when
        if message.is_typed and not is_by_pm(message):
            whens[message.id], next_entry = when.placed("entries", message.number), message.sent
        elif message.chat:
            when = when.seen_by(next_entry - _INSTANT)
            whens[message.id] = when.placed(message.chat, message.number) if _is_in_place(message, messages) else when
        else:
            whens[message.id] = when.seen_by(next_entry - _INSTANT).placed("inbox", places[message.id])
    return whens


def _is_in_place(message: KeptMessage, messages: Sequence[KeptMessage]) -> bool:
    """False for an edited post in a chat, unless no later post has anything that the edit may have followed."""
    later = (one for one in messages if one.chat == message.chat and one.chat_post > message.chat_post)
    return not (message.is_edited and any(later))


def _submissions_of(opened: OpenGame, message: KeptMessage, when: When) -> list[Submission]:
    if message.is_typed:
        # A time such as "Today 19:30" means the day on which it was typed.
        typed = read_submissions(message.text, f"entry {message.number}", opened.game, message.sent)
        return [_in_entry(one, message, is_alone=len(typed) == 1) for one in in_an_entry(typed, when)]
    if opened.game.is_moderator(message.sender):
        return []  # it steers the host
    if message.said_as and (message.said_as != "order" or opened.game.state.phase != "night"):
        return []
    read = submission_of_message(
        opened.game,
        id=str(message.number),
        sender=message.claims or message.sender,
        time=message.sent,
        when=in_the_inbox(when),
        subject="" if message.said_as else message.subject,
        text=message.text,
    )
    if message.claims and message.problem:
        # It is asked about whatever the player's role, or a forger could learn that from the hold.
        is_open = read.seat and read.seat.alive and not read.is_late(opened.game)
        asked = phrase("email.is-it-theirs", origin=read.origin.title, name=message.claims)
        read = replace(read, is_unproven=True, question=asked if is_open else None)
    elif opened.game.rules.messages_by == "email":  # by its words alone, so that no role bears on a hold
        read = replace(read, is_mere_talk=not _holds_a_choice(read, opened.game))
    read = only_its_subject(read) if message.is_request else replace(read, is_shared=bool(message.said_as))
    if message.chat:
        read = replace(read, origin=replace(read.origin, label=f"{read.origin} in their chat"))
    return [replace(read, problem=_problem(message) or read.problem, from_outsider=read.seat is None)]


def _holds_a_choice(read: Submission, game: Game) -> bool:
    """Whether it passes or names a player, other than in thanks or to sign."""
    names, lines = HiddenNames(game, read.seat), [read.subject, *read.text.split("\n")]
    clauses = (clause for line in lines for clause in beyond_courtesy(names.hide(line), names))
    return any(map(is_pass, lines)) or any(map(names.players_in, clauses))


def _in_entry(submission: Submission, message: KeptMessage, is_alone: bool) -> Submission:
    """Names a submission after its entry, since every entry has a line 1."""
    label = f"entry {message.number}" if is_alone else f"{submission.origin} of entry {message.number}"
    origin = replace(submission.origin, label=label)
    if is_by_pm(message):  # whoever writes by PM sees no numbers
        origin = replace(origin, label=f'your line "{origin.typed}"', is_quoted=True)
    return replace(submission, id=f"{message.id}/{submission.id}", origin=origin)


def _problem(message: KeptMessage) -> str | None:
    if message.changed_to is None:
        return message.problem
    change = f'edited to say "{" ".join(message.changed_to.split())[:200]}"' if message.changed_to else "withdrawn"
    return f"it was {change} after it was first read"
