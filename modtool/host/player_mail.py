"""Answering the players' PMs. Each gets one answer, which holds only what its sender may know."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta

from modtool.app import record_phases, record_players
from modtool.app.inbox import KeptMessage
from modtool.app.outbox import Outgoing
from modtool.app.plans import Plan
from modtool.app.pms import role_pms
from modtool.errors import ModtoolError, Outage
from modtool.game.events.phases import Phase
from modtool.game.schedule import paused
from modtool.game.state import Seat
from modtool.host.before_game import is_entry, names_their_role
from modtool.host.day_actions import is_day_action, sent_by_pm
from modtool.host.phase_ends import shot
from modtool.host.readings import HOW_TO_VOTE, as_read, subject_may_count, subject_names_a_player, takes_submissions
from modtool.host.situation import HostMove, Situation, own_words
from modtool.render.count import render_count
from modtool.roles.wins import shots_owed
from modtool.submissions.messages import confirms
from modtool.submissions.submission import sure_seat

MAX_ANSWERS_EACH = 12  # to one player in an hour of one phase, so that two programs cannot answer each other for ever

_PLEASE = r"\W*(?:please )?(?:{})(?:,? please)?\W*"
_HOWL = re.compile(r"(?is)\W*howl\b[:,]?\s*(\S.*)")
_SHOOT = re.compile(r"(?i)\W*(?:shoot|kill|take):? +(.+?)[.!]*")
_NOT_YET = "No action or vote counts if it was sent before the thread says that the game has begun."

Handler = Callable[[Situation, KeptMessage, Seat], HostMove | None]  # None puts it off


def moves(situation: Situation) -> Iterator[HostMove]:
    """Requests are marked first, so that none is taken for a night action or a ballot."""
    mail = [one for one in situation.messages if not one.is_typed and not situation.game.is_moderator(one.sender)]
    for message in mail:
        if not (message.is_set_aside or message.is_request) and _handler(situation, message):
            yield situation.sending("a request by PM", keeps=(_as_request(situation, message),))
    for message in mail:
        if situation.is_answered(message):
            continue
        if _may_answer(situation, message):
            yield from _answered(situation, message)
        elif _handler(situation, message) in (_done, _surrender, _last_shot, sent_by_pm):
            yield from (move for move in _answered(situation, message) if move.plan.events)


def _as_request(situation: Situation, message: KeptMessage) -> KeptMessage:
    """It is set aside, unless its subject may be an action or a ballot. "Vote count" is none."""
    request = replace(message, is_request=True)
    may_count = not _asked_for(situation, message.subject) and subject_may_count(situation, request)
    return replace(request, is_set_aside=not may_count)


def _seat_of(situation: Situation, message: KeptMessage) -> Seat | None:
    return situation.game.state.seat_held_by(message.sender)


def _may_answer(situation: Situation, message: KeptMessage) -> bool:
    since = (situation.now - timedelta(hours=1)).timestamp()
    keys = {f"answer/{one.number}" for one in situation.messages if one.sender == message.sender}
    theirs = [one for one in situation.receipts if one.key in keys and one.made > since]
    return situation.game.rules.live or len(theirs) < MAX_ANSWERS_EACH  # a chat limits its commands as they come


def _answered(situation: Situation, message: KeptMessage) -> Iterator[HostMove]:
    seat, handler = _seat_of(situation, message), _handler(situation, message)
    if seat is None:
        if is_entry(situation.game.rules.entry_code, message.subject):
            yield _saying(situation, message, "Your code is right. You get a role if there is a place at the table.")
        return
    try:
        move = (handler or _read_as_submission)(situation, message, seat)
        if move and handler:
            move = move.adding(*_about_the_subject(situation, message, seat, handler))
    except Outage:
        raise
    except ModtoolError:  # its words were written for the moderator, and could hold a secret
        move = _passed_on(situation, message, seat, "That cannot be done now.")
    if move:
        yield move


def _about_the_subject(situation: Situation, message: KeptMessage, seat: Seat, handler: Handler) -> list[Outgoing]:
    """A player may put an action in the subject, and a request below it."""
    if not message.is_set_aside and (reading := as_read(situation, message, seat)):
        answer = situation.answer(message, f'About the subject of your PM, "{message.subject}":\n{reading}')
        return [replace(answer, key=f"{answer.key}/subject")]
    is_unread = not takes_submissions(situation.game) and handler not in (sent_by_pm, _last_shot, _howl)
    if is_unread and subject_names_a_player(situation, message, seat):
        return _copies_for_moderators(situation, message, seat)
    return []


def _handler(situation: Situation, message: KeptMessage) -> Handler | None:
    """For a PM that is a request to the host, and so no action."""
    words, rules = "\n".join(own_words(message)), situation.game.rules
    seat = _seat_of(situation, message)
    if message.problem or seat is None:
        return None
    if seat.key in (owed.key for owed in shots_owed(situation.game)) and (
        _SHOOT.fullmatch(words) or _says("pass", words)
    ):
        return _last_shot
    if _HOWL.fullmatch(words) and rules.howls:
        return _howl
    if is_day_action(situation, message, seat):
        return sent_by_pm
    return _asked_for(situation, words) or (_confirmed if _is_late_confirmation(situation, message) else None)


def _asked_for(situation: Situation, words: str) -> Handler | None:
    rules = situation.game.rules
    requests: dict[str, Handler] = {
        r"(?:my |what(?:'s| is) my )?role": _role,
        r"(?:who(?:'s| is) )?(?:alive|living)|players": _alive,
        r"(?:vote ?)?count|vc|tally": _count,
        r"help": _help,
    }
    if rules.surrender != "off":
        requests[r"(?:i )?(?:surrender|give up)"] = _surrender
    if rules.confirmations != "off" and situation.game.state.phase in ("day", "night"):
        requests[r"(?:i(?:'m| am) )?(?:done|ready)|confirm(?:ed)?"] = _done
    return next((handler for pattern, handler in requests.items() if _says(pattern, words)), None)


def _is_late_confirmation(situation: Situation, message: KeptMessage) -> bool:
    """In a first night that began with the role PMs, the name of a role must not pass for an unclear action."""
    is_first_night = situation.game.state.phase == "night" and len(situation.game.events_of(Phase)) == 1
    return is_first_night and len(own_words(message)) == 1 and names_their_role(situation, message)


def _confirmed(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    return _saying(situation, message, "Thank you: you have confirmed.")


def _says(pattern: str, words: str) -> bool:
    return re.fullmatch(_PLEASE.format(pattern), words.replace("’", "'"), re.IGNORECASE) is not None


def _saying(situation: Situation, message: KeptMessage, text: str) -> HostMove:
    return situation.sending(f"an answer to {message.sender}", [situation.answer(message, text)])


def _doing(situation: Situation, message: KeptMessage, plan: Plan, text: str) -> HostMove:
    return HostMove(f"a request of {message.sender}", plan).adding(situation.answer(message, text))


def _help(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    voting = f" {HOW_TO_VOTE}" if situation.game.rules.voting == "private" else ""
    return _saying(situation, message, f"{situation.requests} Your role says what to write at night.{voting}")


def _role(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    role_pm = role_pms(situation.opened, seat.name).outgoing[0]
    return situation.sending(f"an answer to {seat.name}", [replace(situation.answer(message, ""), body=role_pm.body)])


def _alive(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    names = [living.name for living in situation.game.state.living]
    return _saying(situation, message, f"Alive ({len(names)}): {', '.join(names)}")


def _count(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    game = situation.game
    if game.state.phase != "day" or game.rules.voting == "private" or not game.rules.public_votes:
        return _saying(situation, message, "There is no public count now.")
    text = render_count(situation.loaded.count, situation.opened.pm_renderer())
    return situation.sending(f"an answer to {seat.name}", [replace(situation.answer(message, ""), body=text)])


def _done(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    state = situation.game.state
    if seat.key in state.done:
        return _saying(situation, message, "You have said so already.")
    move = _doing(situation, message, record_phases.done(situation.opened, [seat.name]), "Noted: you are done.")
    if situation.game.rules.confirmations != "public" or not situation.may_chatter:
        return move
    names = [one.name for one in state.living if one.key in (*state.done, seat.key)]
    return move.adding(situation.notice(f"{situation.period}/done/{seat.name}", "done", players=names))


def _surrender(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    if seat.key in situation.game.state.surrendered:
        return _saying(situation, message, "You have surrendered already.")
    return _doing(situation, message, record_players.surrender(situation.opened, seat.name), "You have surrendered.")


def _howl(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove | None:
    found = _HOWL.fullmatch("\n".join(own_words(message)))
    plan = record_players.howl(situation.opened, seat.name, found[1] if found else "")
    if not situation.may_chatter or paused(situation.game):
        return None
    return _doing(situation, message, plan, "Your howl is posted, without your name.")


def _last_shot(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    found = _SHOOT.fullmatch("\n".join(own_words(message)))
    try:
        target = sure_seat(found[1], situation.game).name if found else None
    except ModtoolError as unclear:
        return _saying(situation, message, f"I could not read that: {unclear}.")
    return shot(situation, seat, target).adding(situation.answer(message, "It is done."))


def _read_as_submission(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    game = situation.game
    if message.is_set_aside:
        return _passed_on(situation, message, seat, "That cannot be done now.")
    if reading := as_read(situation, message, seat):
        return _saying(situation, message, reading)
    if game.state.phase == "setup" and (confirms(message.text) or names_their_role(situation, message)):
        return _saying(situation, message, f"Thank you: you have confirmed. {_NOT_YET}")
    if game.state.phase == "setup":
        return _passed_on(situation, message, seat, f'To confirm your role, write "confirm". {_NOT_YET}')
    return _passed_on(situation, message, seat, f"I am a program, and could not act on that. {situation.requests}")


def _passed_on(situation: Situation, message: KeptMessage, seat: Seat, why: str) -> HostMove:
    if situation.game.rules.live:
        return _saying(situation, message, why)
    move = _saying(situation, message, f"{why} Your PM is with the moderator.")
    return move.adding(*_copies_for_moderators(situation, message, seat))


def _copies_for_moderators(situation: Situation, message: KeptMessage, seat: Seat) -> list[Outgoing]:
    """A moderator who shares the account has the PM already."""
    if situation.moderators == [situation.name]:
        return []
    whole = f"Subject: {message.subject}\n{message.text}"
    return situation.to_moderators(f"told/pm/{message.number}", f"a PM from {seat.name}", whole)
