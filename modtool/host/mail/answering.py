"""The one rule for PMs that are not a moderator's: each is answered, or passed on to the moderators, or both.

A PM stays open, through any change of phase, until one of those is in the outbox. A cap only puts it off.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.mail import other_copy
from modtool.app.mail.passed_on import PassedOn, chat_of, of_pms, with_wish, words_of
from modtool.host.core.keys import Key
from modtool.host.core.readings import Readings
from modtool.host.core.situation import HostMove, Situation
from modtool.host.day.unclear_votes import open_doubts
from modtool.host.mail import forwards
from modtool.host.mail.player_mail import as_request, handling_of
from modtool.host.mail.steering import is_deadline_to_move
from modtool.host.mail.team_mail import second_answers
from modtool.notes import fix
from modtool.order import order
from modtool.posts import grouped
from modtool.submissions.clauses import HiddenNames

# For one sender in an hour, so that two programs cannot answer each other for ever, or fill a moderator's inbox.
MAX_ANSWERS_EACH = 12
MAX_PASSED_ON_EACH = 12  # PMs to the moderators; each may hold many of the sender's
_ECHO_SECONDS = 900
_UNANSWERED = f"not answered, since they have had {MAX_ANSWERS_EACH} answers within the hour; any action in it counts"


def moves(situation: Situation) -> Iterator[HostMove]:
    """Marks the requests, so that none is taken for an action or a ballot, and then answers the open PMs.

    Answers wait for an order that moves the deadline, since they may say that a PM was late.
    """
    mail = [one for one in situation.open_mail if not situation.game.is_moderator(one.sender)]
    if requests := tuple(filter(None, (as_request(situation, message) for message in mail))):
        yield situation.sending("requests by PM", messages_to_store=requests)
    elif not is_deadline_to_move(situation):
        if mail:
            yield from _dealt_with(situation, mail)
        yield from _no_longer_late(situation)
        yield from second_answers(situation)


def _no_longer_late(situation: Situation) -> Iterator[HostMove]:
    """Tells whoever was told that an action came too late that an extension has let it count."""
    late = {id for answer in situation.standing(Kind.ANSWER) if answer.answers_a_late_pm for id in answer.holds}
    state, readings = situation.game.state, Readings(situation, [])
    for message in situation.messages if late and state.takes_night_actions else ():
        key = situation.key(Key.IN_TIME, message.number)
        if str(message.number) not in late or message.is_set_aside or message.is_request or key in situation.keys:
            continue
        is_in_time = state.deadline is None or order(message.when, state.deadline) == "before"
        if is_in_time and (reply := readings.reply_to_action(message)):
            answer = situation.answer(message, f"{situation.words('in-time')} {reply}")
            yield situation.sending("answers to PMs", [replace(answer, key=key)])


def _dealt_with(situation: Situation, mail: Sequence[KeptMessage]) -> Iterator[HostMove]:
    """One move for these PMs, up to one that changes the game: the rest are read in the game as it then is."""
    readings, venue = Readings(situation, mail), situation.game.rules.venue
    answered = Counter(one.recipient for one in situation.made_lately(Kind.ANSWER))
    senders = {str(message.number): message.sender for message in situation.kept}
    passed_before = situation.lately_passed_on(Kind.PMS_PASSED_ON, senders)
    texts: list[Outgoing] = []
    settled: list[KeptMessage] = []
    passed_on: list[KeptMessage] = []
    for message in mail:
        if (handling := handling_of(situation, message, readings)) is None:
            continue
        move, is_for_moderators = handling.move, handling.is_for_moderators and venue.has_moderator
        if move and move.plan.events:
            if settled:
                break
            own = _with_forwards(situation, move, [message] if is_for_moderators else [])
            yield own if handling.must_wait else own.for_message(message)
            return
        reader = message.claims or message.sender
        if situation.opened.by_email and _is_an_echo(situation, message):
            move, is_for_moderators = None, False
        if move and message.claims and _has_been_warned(situation, message):
            move = None
        if move and not venue.has_lobby and answered[reader] >= MAX_ANSWERS_EACH:
            move, is_for_moderators = None, True
            message = replace(message, problem=message.problem or _UNANSWERED)
        if is_for_moderators and passed_before[message.sender] >= (1 if message.is_unopened else MAX_PASSED_ON_EACH):
            continue
        texts += move.plan.outgoing if move else ()
        answered[reader] += bool(move)
        passed_on += [message] if is_for_moderators else []
        if handling.must_wait:
            break
        settled.append(replace(message, outcome="passed on" if is_for_moderators else "answered"))
    if settled or texts:
        yield _with_forwards(situation, situation.sending("answers to PMs", texts, settles=tuple(settled)), passed_on)


def _is_an_echo(situation: Situation, message: KeptMessage) -> bool:
    """True for words that were just passed on, as from an out-of-office reply that is not marked as one."""
    theirs = [one for one in situation.messages if one.sender == message.sender and one.number < message.number][-1:]
    is_soon = [one for one in theirs if message.time - one.time < _ECHO_SECONDS and one.outcome == "passed on"]
    return any(one.own_lines == message.own_lines for one in is_soon)


def _has_been_warned(situation: Situation, message: KeptMessage) -> bool:
    """True if its seeming sender was told of another such e-mail within the hour, and has not written since."""
    about_them = [one for one in situation.messages if message.claims in (one.claims, one.sender)]
    last = [one for one in about_them if one.number < message.number][-1:]
    is_a_players = not situation.game.is_moderator(message.claims)  # a moderator hears of each
    return is_a_players and any(one.claims and message.time - one.time < 3600 for one in last)


def _with_forwards(situation: Situation, move: HostMove, mail: Sequence[KeptMessage]) -> HostMove:
    """The move, which first passes these PMs on. Whoever shares the account sees an unopened one for themselves."""
    if not mail:
        return move
    is_forwarded = other_copy.forwarded(situation.opened)
    mail = [one for one in mail if not is_forwarded(_quoted(situation, one), one.when)]
    by_sender = grouped(((one.sender, chat_of(one)), one) for one in mail if not one.is_unopened).values()
    each = [(_of_pms(situation, pms), {str(one.number): _quoted(situation, one) for one in pms}) for pms in by_sender]
    forwarding = forwards.move(situation, Key.PMS_PASSED_ON, "PMs passed on", each)
    texts = list(forwarding.plan.outgoing)
    if unopened := {str(one.number): _quoted(situation, one) for one in mail if one.is_unopened}:
        key, words = situation.key(Key.PMS_PASSED_ON, "+".join(unopened)), "\n".join(dict.fromkeys(unopened.values()))
        texts += (
            one for one in situation.to_moderators(key, "PMs passed on", words) if one.recipient != situation.name
        )
    plan = replace(move.plan, outgoing=(*texts, *move.plan.outgoing))
    return replace(move, plan=plan, notes_down=forwarding.notes_down)


def _of_pms(situation: Situation, mail: Sequence[KeptMessage]) -> PassedOn:
    """Whoever has been asked about a vote may answer by PM. If that names one player, a ruling is suggested."""
    one = of_pms(situation.opened, mail)
    doubt = None if one.job else open_doubts(situation).get(one.sender)
    names = HiddenNames(situation.game, None)
    meant = [situation.game.state[key] for key in names.players_in(names.hide(one.words))] if doubt else []
    if doubt is None or len(meant := [seat for seat in meant if seat.alive and seat.name != one.sender]) != 1:
        return one
    return with_wish(one, fix("", "record ruling", post=doubt.post.number, vote=meant[0].name))


def _quoted(situation: Situation, message: KeptMessage) -> str:
    if message.is_unopened:
        return f"{message.sender}, who is not playing, has written to {situation.name}. I have left that unopened."
    seat = situation.game.state.seat_held_by(message.sender)
    standing = "" if message.is_unproven else "not playing" if seat is None else "" if seat.alive else "dead"
    remarks = [standing, message.problem]
    remarks += ["sent before this phase began"] if message.period != situation.period else []
    about = "; ".join(filter(None, remarks))
    text = words_of(situation.opened, message) or ("(only a quotation)" if message.text or not message.claims else "")
    lines = [
        f"From {message.sender}{f' ({about})' if about else ''}",
        "In their chat:" if message.chat else f"Subject: {message.subject}",
    ]
    return "\n".join([*lines, *(f"> {line}" for line in text.splitlines())])
