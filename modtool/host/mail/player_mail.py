"""What is made of one PM from a player or an outsider. An answer holds only what its sender may know."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from modtool.app.core.kept import KeptMessage, takes_submissions
from modtool.app.mail import other_copy
from modtool.app.mail.inbox import is_entry
from modtool.app.plans import Plan
from modtool.app.record import phases, players
from modtool.app.record.taken_back import taken_back_like
from modtool.app.setup.confirmations import confirms_role, how_to_confirm, names_role
from modtool.app.setup.pms import role_pms
from modtool.app.texts.replies import other_words, worded
from modtool.errors import ModtoolError, Outage
from modtool.game.schedule import paused
from modtool.game.state import Seat
from modtool.host.core.phase_ends import shot
from modtool.host.core.readings import HOW_TO_VOTE, Readings, subject_may_count, subject_names_a_player
from modtool.host.core.situation import HostMove, Situation
from modtool.host.day.day_actions import is_day_action, sent_by_pm
from modtool.render.count import render_count
from modtool.roles.wins import shots_owed
from modtool.submissions.messages import seat_when_sent
from modtool.submissions.submission import sure_seat
from modtool.submissions.wording import without_title
from modtool.words.agreeing import says_done
from modtool.words.passing import PASS, is_nobody
from modtool.words.signs import undressed

_PLEASE = r"\W*(?:please )?(?:{})(?:,? please)?\W*"
_HOWL = re.compile(r"(?is)\W*howl\b[:,]?\s*(\S.*)")
_SHOOT = re.compile(r"(?i)\W*(?:shoot|kill|take(?: out)?):? +(.+?)[.!]*")
# A subject is mostly a title, but one of these may be all that tells of a question.
_ASKING_SUBJECT = re.compile(r"(?i)\?|\b(?:replac|sub |away|v/?la\b|quit|drop|leav|question|urgent|exten|sorry|can'?t)")
_REPLY = re.compile(r"(?i)\s*re\s*:")
_NOT_YET = "No action or vote counts if it was sent before the thread says that the game has begun."

Handler = Callable[[Situation, KeptMessage, Seat], HostMove | None]  # None puts it off


@dataclass(frozen=True)
class Handling:
    move: HostMove | None  # with the answer, if its sender gets one
    is_for_moderators: bool = False
    must_wait: bool = False  # the move is about something that came before the PM, which stays open


def as_request(situation: Situation, message: KeptMessage) -> KeptMessage | None:
    """A request that is not marked as one yet. It is set aside, unless its subject may be an action or a ballot."""
    is_marked = message.is_set_aside or message.is_request or message.period != situation.period
    if is_marked or not _handler(situation, message):
        return None
    request = replace(message, is_request=True)
    may_count = not _asked_for(situation, message.subject) and subject_may_count(situation, request)
    return replace(request, is_set_aside=not may_count)


def handling_of(situation: Situation, message: KeptMessage, readings: Readings) -> Handling | None:
    """None puts it off."""
    seat, handler = _seat_of(situation, message), _handler(situation, message)
    if message.is_unopened:
        return Handling(None, is_for_moderators=True)
    if message.period != situation.period and handler not in (_role, _alive, _count, _help):
        # If it was not set aside, it counted for whatever it was worth when the moderator ended its phase.
        is_told = message.is_set_aside or not situation.game.rules.venue.has_moderator
        return _passed_on(situation, message, worded(situation.opened, "earlier")) if is_told else Handling(None, True)
    if seat is None:
        return _from_an_outsider(situation, message)
    try:
        if handler:
            return _request(situation, message, seat, handler, readings)
        return _submission(situation, message, seat, readings)
    except Outage:
        raise
    except ModtoolError:  # its words were written for the moderator, and could hold a secret
        return _passed_on(situation, message, "That cannot be done now.")


def _seat_of(situation: Situation, message: KeptMessage) -> Seat | None:
    return situation.game.state.seat_held_by(message.sender)


def _from_an_outsider(situation: Situation, message: KeptMessage) -> Handling:
    if is_entry(situation.game.rules.entry_code, message.subject) and not situation.game.state.has_roles:
        welcome = "Your code is right. You get a role if there is a place at the table."
        return _answered(situation, message, welcome, has_more="?" in message.text)
    had_a_seat, _ = seat_when_sent(situation.game, message.sender, message.when)
    may_count = had_a_seat and takes_submissions(situation.game)
    return _passed_on(situation, message, worded(situation.opened, "replaced" if may_count else "no-seat"))


def _request(
    situation: Situation, message: KeptMessage, seat: Seat, handler: Handler, readings: Readings
) -> Handling | None:
    """A player may put an action in the subject, and a request below it."""
    if (move := handler(situation, message, seat)) is None:
        return None
    key = f"answer/{message.number}"
    if not any(text.key == key for text in move.plan.outgoing):
        return None if taken_back_like(situation.opened, move.plan) else Handling(move, must_wait=True)
    counts = not message.is_set_aside and message.period == situation.period
    if counts and (reading := readings.of(message, seat)):
        if reading.reply:
            answer = situation.answer(message, f'About the subject of your PM, "{message.subject}":\n{reading.reply}')
            move = move.adding(replace(answer, key=f"{key}/subject"))
        return Handling(move, reading.has_more)
    is_unread = not takes_submissions(situation.game) and handler not in (sent_by_pm, _last_shot, _howl)
    is_named = is_unread and subject_names_a_player(situation, message, seat)
    return Handling(move, is_named or _subject_asks(situation, message))


def _submission(situation: Situation, message: KeptMessage, seat: Seat, readings: Readings) -> Handling:
    game, text = situation.game, "\n".join(message.own_lines)
    if message.is_set_aside:
        return _passed_on(situation, message, worded(situation.opened, "not-read"))
    has_more = message.problem is not None or _subject_asks(situation, message)
    if reading := readings.of(message, seat):
        if reading.reply is None:
            return Handling(None, has_more or reading.has_more)
        return _answered(situation, message, reading.reply, has_more or reading.has_more)
    if message.problem == other_copy.FOR_A_LATER_PHASE:
        return _passed_on(situation, message, worded(situation.opened, "went-back"))
    if game.state.phase != "setup":
        return _passed_on(situation, message, f"I am a program, and could not act on that. {situation.requests}")
    if message.problem or not confirms_role(game, seat, text or message.subject):
        how = how_to_confirm(situation.opened, seat, text or message.subject)
        return _passed_on(situation, message, f"{how} {_NOT_YET}")
    has_more |= any(not names_role(game, seat, words) for words in other_words(game, seat, text))
    return _answered(situation, message, f"Thank you: you have confirmed. {_NOT_YET}", has_more)


def _subject_asks(situation: Situation, message: KeptMessage) -> bool:
    subject = without_title(message.subject, situation.game)
    return not (_REPLY.match(subject) or _asked_for(situation, subject)) and bool(_ASKING_SUBJECT.search(subject))


def _answered(situation: Situation, message: KeptMessage, text: str, has_more: bool) -> Handling:
    return _passed_on(situation, message, text) if has_more else Handling(_saying(situation, message, text))


def _passed_on(situation: Situation, message: KeptMessage, why: str) -> Handling:
    """Only this says that a PM is passed on, and `mail` puts both texts in the outbox at once."""
    passing = worded(situation.opened, "passing-on") if situation.game.rules.venue.has_moderator else ""
    return Handling(_saying(situation, message, f"{why} {passing}".strip()), is_for_moderators=True)


def _handler(situation: Situation, message: KeptMessage) -> Handler | None:
    """For a PM that is a request to the host, and so no action."""
    words, rules = "\n".join(message.own_lines), situation.game.rules
    seat = _seat_of(situation, message)
    if message.problem or seat is None:
        return None
    if seat.key in (owed.key for owed in shots_owed(situation.game)) and (
        _SHOOT.fullmatch(undressed(words)) or _says(PASS, undressed(words))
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
    if rules.confirmations != "off" and situation.game.state.phase in ("day", "night") and says_done(words):
        return _done
    return next((handler for pattern, handler in requests.items() if _says(pattern, words)), None)


def _is_late_confirmation(situation: Situation, message: KeptMessage) -> bool:
    """A substitute confirms in mid-game, and so may anyone. The name of a role must not pass for an unclear action."""
    has_begun = situation.game.state.phase in ("day", "night")
    game, seat = situation.game, _seat_of(situation, message)
    said = other_words(game, seat, "\n".join(message.own_lines)) if has_begun else []
    return bool(seat and said and "?" not in message.text and all(names_role(game, seat, words) for words in said))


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
    answer = replace(situation.answer(message, ""), body=role_pm.body, also_states="role")
    return situation.sending(f"an answer to {seat.name}", [answer])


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
    move = _doing(situation, message, phases.done(situation.opened, [seat.name]), "Noted: you are done.")
    if situation.game.rules.confirmations != "public" or not situation.may_chatter:
        return move
    names = [one.name for one in state.living if one.key in (*state.done, seat.key)]
    return move.adding(situation.notice(f"{situation.period}/done/{seat.name}", "done", players=names))


def _surrender(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    if seat.key in situation.game.state.surrendered:
        return _saying(situation, message, "You have surrendered already.")
    return _doing(situation, message, players.surrender(situation.opened, seat.name), "You have surrendered.")


def _howl(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove | None:
    found = _HOWL.fullmatch("\n".join(message.own_lines))
    plan = players.howl(situation.opened, seat.name, found[1] if found else "")
    if not situation.may_chatter or paused(situation.game):
        return None
    return _doing(situation, message, plan, "Your howl is posted, without your name.")


def _last_shot(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    found = _SHOOT.fullmatch(undressed("\n".join(message.own_lines)))
    try:
        target = sure_seat(found[1], situation.game).name if found and not is_nobody(found[1]) else None
    except ModtoolError as unclear:
        return _saying(situation, message, f"I could not read that: {unclear}.")
    return shot(situation, seat, target).adding(situation.answer(message, "It is done."))
