"""What the moderator tells the host by PM."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import partial
from textwrap import shorten

from modtool.app.core.identity import name_in_the_game
from modtool.app.core.kept import KeptMessage
from modtool.app.core.outbox import unannounced
from modtool.app.core.remarks import Section
from modtool.app.mail import other_copy
from modtool.app.record import phases, players
from modtool.app.record.effects import changes_outcome
from modtool.app.review.status import status
from modtool.app.setup.pms import with_substitutes_pm
from modtool.errors import ModtoolError, Outage
from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.schedule import paused
from modtool.game.state import same_name
from modtool.host.core import clock, day_threads
from modtool.host.core.phase_ends import final
from modtool.host.core.questions import TIME_TO_NOTICE, chosen, is_reply_to_this_copy
from modtool.host.core.situation import HostMove, NextAction, Option, Question, Situation, Waiting
from modtool.host.day import by_day
from modtool.host.night import by_night, night_lines
from modtool.host.setup import before_game
from modtool.order import REST_OF_THE_MINUTE, order
from modtool.submissions.lines import read_submissions
from modtool.submissions.submission import Submission, names_a_player
from modtool.votes.names import match_name
from modtool.words.courtesy import HELLO, MODERATOR, PLEASE, THANKS, without_asking

COMMANDS = (
    "You can write: a choice's number, approve, pause, resume, extend 12 hours, deadline in 2 days, close, "
    "replace OLD with NEW, status."
)

_QUOTED = 200  # characters
_LONGEST_ORDER = 1_000
_SECOND = timedelta(seconds=1)
_COURTESY = r"(?:\W+(?:yes|ok(?:ay)?|thanks?(?: you)?|thx|ty|please|pls|cheers|i guess|i think))*\W*"
_CHOICE = re.compile(rf"(?i)\W*(?:(?:choice|option|answer) )?(\d{{1,3}}){_COURTESY}")
_APPROVAL = re.compile(rf"(?i)\W*(?:approved?|yes|ok(?:ay)?|go){_COURTESY}")
_BEFORE = re.compile(rf"(?i)^(?:(?:{HELLO}(?: {MODERATOR}| bot)?|{PLEASE}|ok(?:ay)?)\b\W+){{1,5}}")
_AFTER = re.compile(rf"(?i)(?:[ ,.!]{{1,5}}(?:{PLEASE}|{THANKS}|for me)){{1,5}}[ .!]*$")
_PAUSE = re.compile(r"(?i)\W*(pause|resume)\W*")
_EXTENSION = re.compile(r"(?i)\W*extend(?: (?:it|the \w+))?(?: by| for)?(?: another(?= \d))? \+?(.+?)\W*")
_DEADLINE = re.compile(r"(?i)\W*deadline:? (?:is )?(.+?)\W*")
_REPLACEMENT = re.compile(r"(?i)\W*replace (.+?) (?:with|by) (.+)")
_CLOSING = re.compile(r"(?i)\W*(close|end|start)(?: (?:the )?(day|night|phase|round|sign-?ups))?(?: now| early)?\W*")


def move(situation: Situation, upcoming: NextAction) -> HostMove | None:
    """What the oldest PM from a moderator that has no answer yet asks for."""
    message = next((one for one in _open_orders(situation) if not _waits_for_the_word_to_go_on(situation, one)), None)
    if message is None:
        return None
    if _is_the_hosts_own(situation, message):
        return situation.sending("").for_message(message, "the host's own")
    try:
        return _obeyed(situation, message, upcoming)
    except Outage:
        raise
    except ModtoolError as error:
        return _saying(situation, message, f"Nothing was done. {error}")


def _open_orders(situation: Situation) -> list[KeptMessage]:
    return [one for one in situation.open_mail if situation.game.is_moderator(one.sender)]


def is_deadline_to_move(situation: Situation) -> bool:
    orders = (one.own_lines[:1] for one in _open_orders(situation))
    bare = (_bare(line) for lines in orders for line in lines)
    return any(_EXTENSION.fullmatch(line) or _DEADLINE.fullmatch(line) for line in bare)


def _is_the_hosts_own(situation: Situation, message: KeptMessage) -> bool:
    """On a shared account, the host's PMs to the moderator arrive in its own inbox."""
    sent = [one for one in situation.receipts if same_name(one.recipient or "") == same_name(message.sender)]
    opening = re.findall(r"\w+", " ".join(message.own_lines))
    return same_name(message.sender) == same_name(situation.name) and any(
        one.subject[-12:] in message.subject and re.findall(r"\w+", one.body)[:1] == opening[:1] for one in sent
    )


def _obeyed(situation: Situation, message: KeptMessage, upcoming: NextAction) -> HostMove:
    if message.problem:
        raise ModtoolError(f"Your PM was not read, since {message.problem}.")
    lines = message.own_lines or [""]
    commands, entries = [line for line in lines if _is_command(line)], _entries(situation, lines)
    if not entries and any(map(_is_command, lines[1:])):
        each = " and ".join(f'"{line}"' for line in commands)
        raise ModtoolError(f"I take one order from a PM, on its first line. Send {each} in a PM of its own.")
    if not entries and re.fullmatch(r"(?i)\W*status\W*", _bare(lines[0])):
        return _saying(situation, message, _status(situation, upcoming))
    if not entries and re.fullmatch(r"(?i)\W*help\W*", _bare(lines[0])):
        return _saying(situation, message, COMMANDS)
    _require_this_copy(situation, message, is_choice=_is_choice(lines[0]) and not entries)
    if address := day_threads.address_in(situation.game, message):
        _require_this_phase(situation, message)
        return day_threads.accepted(situation, message, address).for_message(message)
    question = upcoming if isinstance(upcoming, Question) else None
    if entries:  # they come first, since a command beside them could end the phase without them
        return _entered(situation, message, entries, [line for line in lines if line not in entries])
    if (done := _commanded(situation, message, lines[0], question)) is None:
        raise ModtoolError(f"Your PM was not understood. {COMMANDS}")
    if _REPLACEMENT.fullmatch(_bare(lines[0])) and changes_outcome(done.plan):
        waits = "Nothing is done yet: that would change how the day ends, so I ask you first."
        return _saying(situation, message, waits).for_message(message, "awaits approval")
    answer = situation.answer(message, "\n".join([f"Done: {done.what}.", *_effect(done)]))
    return replace(done.adding(answer), is_final=True).for_message(message)


def awaiting_approval(situation: Situation) -> Question | None:
    """About a replacement by PM that would make or undo a hammer, or change who dies."""
    for message in situation.messages:
        if message.outcome == "awaits approval" and (found := _REPLACEMENT.fullmatch(_bare(message.own_lines[0]))):
            return _asking_about(situation, message, found[1], found[2])
    return None


def _asking_about(situation: Situation, message: KeptMessage, player: str, substitute: str) -> Question:
    """It is worked out anew at each look, so an answer holds only for the effect that it was shown."""
    closed = (replace(message, outcome="answered"),)
    options = [Option("Leave it", partial(situation.sending, "nobody is replaced", messages_to_store=closed))]
    try:
        move = _replaced(situation, player, substitute)
    except Outage:
        raise
    except ModtoolError as error:
        lines, endings = [f"{substitute} can no longer replace {player}. {error}"], []
    else:
        lines = [f"If {move.what}:", *(_effect(move) or ["The count does not change."])]
        endings = [note.text for note in move.plan.notes if changes_outcome(replace(move.plan, notes=(note,)))]
        options.insert(0, Option("Make the replacement", lambda: replace(move, settles=closed)))
    about, text = f"replacement/{message.id}/{endings}", "\n".join(lines)
    return Question(about, "a replacement changes the day.", lambda: text, tuple(options), is_hold=False)


def _effect(move: HostMove) -> list[str]:
    """What a replacement does to the count, and what the rules have against it."""
    replaces = any(isinstance(event, Replace) for event in move.plan.events)
    notes = [*move.plan.notes, *(note for note in move.plan.once_committed if note.level == "warning")]
    return [note.text[:1].upper() + note.text[1:] for note in notes if replaces]


def _commanded(situation: Situation, message: KeptMessage, line: str, question: Question | None) -> HostMove | None:
    if found := _CHOICE.fullmatch(line):
        return chosen(situation, message, question, int(found[1]))
    if _APPROVAL.fullmatch(line):
        if question and len(question.options) > 1:
            raise ModtoolError("That question has several choices. Reply with a number.")
        return chosen(situation, message, question, 1)
    line = _bare(line)
    if found := _PAUSE.fullmatch(line):
        return clock.changed(situation, found[1].lower())
    if found := _EXTENSION.fullmatch(line):
        _require_this_phase(situation, message)
        return _extended(situation, found[1])
    if found := _DEADLINE.fullmatch(line):
        _require_this_phase(situation, message)
        return _with_deadline(situation, found[1])
    if found := _REPLACEMENT.fullmatch(line):
        return _replaced(situation, found[1], found[2])
    if found := _CLOSING.fullmatch(line.lower()):
        _require_this_phase(situation, message)
        _require_meant(situation, message, found[1], found[2])
        return _closed(situation)
    return None


def _require_this_copy(situation: Situation, message: KeptMessage, is_choice: bool) -> None:
    if _may_have_been_carried_out(situation, message):
        words = shorten(" / ".join(message.own_lines), _QUOTED)
        again = "If it did not, send it again, under another subject if the forum refuses the same PM twice."
        raise ModtoolError(f'A host whose records I lack may have carried out "{words}". {again}')
    if not is_choice and other_copy.found(situation.opened):
        raise ModtoolError("The forum is further on than this folder. First answer my question about that.")


def _waits_for_the_word_to_go_on(situation: Situation, message: KeptMessage) -> bool:
    """A new order is carried out after that, unless the game then goes back to another phase."""
    other, lines = other_copy.found(situation.opened), message.own_lines
    if other is None or other.goes_back or _may_have_been_carried_out(situation, message):
        return False
    return bool(any(map(_is_command, lines[:1])) or _entries(situation, lines))


def _may_have_been_carried_out(situation: Situation, message: KeptMessage) -> bool:
    """By another host. Not so a reply to this copy, or what follows one in the minute when that host last acted."""
    acted = other_copy.last_acted(situation.opened)
    if acted is None or order(message.when, acted) == "after":
        return False
    orders = (one for one in situation.kept if one.number <= message.number and situation.game.is_moderator(one.sender))
    recent = (one for one in orders if order(one.when, acted - REST_OF_THE_MINUTE) != "before")
    return not any(is_reply_to_this_copy(situation, one) for one in (message, *recent))


def _require_this_phase(situation: Situation, message: KeptMessage) -> None:
    begun = situation.begun
    if message.period != situation.period or (begun and order(message.when, begun - _SECOND) == "before"):
        raise ModtoolError("The phase in which you wrote that is over. If you mean it for this one, send it again.")


def _require_meant(situation: Situation, message: KeptMessage, verb: str, named: str | None) -> None:
    """A word that was meant for the phase before must not close the one that has just begun."""
    phase, begun = situation.game.state.phase, situation.begun
    if phase == "setup":
        return
    named = {"round": "night", "phase": None}.get(named or "", named)
    is_too_new = named is None and begun is not None and order(message.when, begun + TIME_TO_NOTICE) != "after"
    if verb == "start" or named not in (None, phase) or is_too_new:
        raise ModtoolError(f'It is {phase} {situation.game.state.number}. To end it, write "close {phase}".')


def _extended(situation: Situation, length: str) -> HostMove:
    if not paused(situation.game) and phases.running_deadline(situation.opened) is None:
        raise ModtoolError(f'There is no deadline to extend. To set one, write "deadline in {length}".')
    return _with_deadline(situation, f"+{length}")


def _with_deadline(situation: Situation, when: str) -> HostMove:
    """A moderator who wakes long after a deadline may extend it by too little."""
    if paused(situation.game):
        raise ModtoolError('The game is paused. Write "resume" first.')
    change = clock.changed(situation, when)
    due = situation.opened.ledger.preview(change.plan.events).state.deadline
    if due and due <= situation.now:
        raise ModtoolError('That time has passed. To count from now, write such as "deadline in 12 hours".')
    return change


def _replaced(situation: Situation, player: str, substitute: str) -> HostMove:
    opened = situation.opened
    if opened.venue:  # a slip of the thumb must not hand a seat to nobody
        substitute = name_in_the_game(opened, substitute.strip())
    plan = with_substitutes_pm(opened, players.replacement(opened, player, substitute))
    return HostMove(plan.summary, plan)


def _closed(situation: Situation) -> HostMove:
    if situation.opened.notes():
        raise ModtoolError("Steps are gone from the game file. First answer my question about that.")
    if waiting := unannounced(situation.opened):
        raise ModtoolError(f"The players have yet to get this post: {waiting[0].public_title}. Settle that first.")
    phase = situation.game.state.phase
    if phase == "setup":
        return before_game.start_now(situation)
    if night_lines.can_ask(situation) and by_night.last_report(situation.opened).questions:
        raise ModtoolError('The night needs a ruling. Answer my question about that, and write "close night" again.')
    return final(situation, partial(by_day.ended_day, early=True) if phase == "day" else by_night.ended_night)


def closings(situation: Situation) -> int:
    """How often a moderator has tried to close this phase."""
    answered = (one for one in situation.messages if one.outcome == "answered" and not one.is_typed)
    orders = (one.own_lines[:1] for one in answered if situation.game.is_moderator(one.sender))
    return sum(bool(_CLOSING.fullmatch(_bare(line))) for lines in orders for line in lines)


def _bare(line: str) -> str:
    """An order without the courtesies around it."""
    line = without_asking(" ".join(line.split())[:_LONGEST_ORDER])
    return _AFTER.sub("", _BEFORE.sub("", line)) or line


def _is_choice(line: str) -> bool:
    return bool(_CHOICE.fullmatch(line) or _APPROVAL.fullmatch(line))


def _is_command(line: str) -> bool:
    line = _bare(line)
    return any(command.fullmatch(line) for command in (_PAUSE, _EXTENSION, _DEADLINE, _REPLACEMENT, _CLOSING))


def _entries(situation: Situation, lines: list[str]) -> list[str]:
    """Those that are lines of an actions file, while the game takes any."""
    game = situation.game
    if game.state.phase != "night" and game.rules.voting != "private":
        return []
    read = {line: read_submissions(line, "your PM", game, situation.now) for line in lines if not _is_command(line)}
    return [line for line in lines if read.get(line) and all(_is_for_somebody(one, game) for one in read[line])]


def _is_for_somebody(line: Submission, game: Game) -> bool:
    """Also for a player whose name is mistyped, or who has been replaced. The night asks about those."""
    has_sender = line.seat or line.by_moderator or line.is_misnamed or match_name(line.sender, game.state.seats).sure
    if ":" in line.origin.typed:
        return bool(has_sender)
    return bool(match_name(line.sender, game.state.seats).candidates) and names_a_player(line.text, game)


def _entered(situation: Situation, message: KeptMessage, entries: list[str], others: list[str]) -> HostMove:
    """The answer names each other line that may be meant for the host, but no greeting or signature."""
    _require_this_phase(situation, message)
    typed = replace(
        message, number=0, id=f"typed/{message.id}", sender="", text="\n".join(entries), is_typed=True, outcome=None
    )
    faults = night_lines.faults_of(situation, typed)
    left = [line for line in others if ":" in line or _is_command(line) or _is_choice(line)]
    said = [
        *(faults or ["Done: your lines are added."]),
        *(["Your other lines are added."] if 0 < len(faults) < len(entries) else []),
        *(f'Not done: "{line}". If you mean it, send it alone.' for line in left),
    ]
    return replace(_saying(situation, message, "\n".join(said)), messages_to_store=(typed,), is_final=True)


def _status(situation: Situation, upcoming: NextAction) -> str:
    lines = []
    for fact in status(situation.opened).facts:
        if isinstance(fact, Section):
            lines += [f"{fact.title}:", *map(str, fact.entries)] if fact.entries else []
        elif words := str(fact):
            lines.append(words)
    if isinstance(upcoming, Question):
        lines.append(f"Waiting for your answer: {upcoming.summary}")
    elif isinstance(upcoming, Waiting):
        lines.append(upcoming.what)
    return "\n".join([*lines, COMMANDS])


def _saying(situation: Situation, message: KeptMessage, text: str) -> HostMove:
    return situation.sending("an answer to the moderator", [situation.answer(message, text)]).for_message(message)
