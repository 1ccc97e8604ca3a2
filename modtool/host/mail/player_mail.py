"""What is made of one PM from a player or an outsider. An answer holds only what its sender may know."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from modtool.activity.wishes import order_wished_for
from modtool.app.core.kept import KeptMessage, takes_submissions
from modtool.app.core.outgoing import Kind
from modtool.app.mail import other_copy
from modtool.app.mail.inbox import is_entry
from modtool.app.plans import Plan
from modtool.app.record import phases, players
from modtool.app.record.taken_back import taken_back_like
from modtool.app.setup.confirmations import confirms_role, names_role
from modtool.app.setup.pms import role_pms
from modtool.app.texts.replies import answers_to, other_words, worded
from modtool.errors import ModtoolError, Outage
from modtool.game.schedule import paused
from modtool.game.state import Seat
from modtool.host.core.keys import Key
from modtool.host.core.phase_ends import shot
from modtool.host.core.readings import Readings, subject_may_count, subject_names_a_player
from modtool.host.core.situation import HostMove, Situation
from modtool.host.day.day_actions import is_day_action, sent_by_pm, tries_a_day_action
from modtool.host.day.unclear_votes import open_doubts
from modtool.host.mail.team_mail import answer_in_chat
from modtool.host.setup import offers
from modtool.host.setup.table import has_confirmed
from modtool.render.count import render_count
from modtool.roles.wins import shots_owed
from modtool.submissions.messages import seat_when_sent
from modtool.submissions.submission import names_a_player, sure_seat
from modtool.submissions.wording import without_title
from modtool.words.agreeing import disowns, says_done, speaks_of_confirming
from modtool.words.passing import PASS, is_nobody
from modtool.words.signs import undressed

_PLEASE = r"\W*(?:please )?(?:{})(?:,? please)?\W*"
_ROLE = r"(?:my |what(?:'s| is) my )?role"
_HOWL = re.compile(r"(?is)\W*howl\b[:,]?\s*(\S.*)")
_SHOOT = re.compile(r"(?i)\W*(?:shoot|kill|take(?: out)?):? +(.+?)[.!]*")
# A subject is mostly a title, but one of these may be all that tells of a question.
_ASKING_SUBJECT = re.compile(r"(?i)\?|\b(?:replac|sub |away|v/?la\b|quit|drop|leav|question|urgent|exten|sorry|can'?t)")
_REPLY = re.compile(r"(?i)\s*re\s*:")

Handler = Callable[[Situation, KeptMessage, Seat], HostMove | None]  # None puts it off


@dataclass(frozen=True)
class Handling:
    move: HostMove | None  # with the answer, if its sender gets one
    is_for_moderators: bool = False
    must_wait: bool = False  # the move is about something that came before the PM, which stays open


def as_request(situation: Situation, message: KeptMessage) -> KeptMessage | None:
    """The PM marked as a request, if it is a new one. It is set aside, unless its subject may be a submission."""
    if _is_marked(situation, message) or not _handler(situation, message):
        return None
    request = replace(message, is_request=True)
    if message.said_as == "talk":  # the answer is for its sender alone
        request = replace(request, said_as=None, team="")
    may_count = not _asked_for(situation, message.subject) and subject_may_count(situation, request)
    return replace(request, is_set_aside=not may_count)


def _is_marked(situation: Situation, message: KeptMessage) -> bool:
    return message.is_set_aside or message.is_request or message.period != situation.period


def handling_of(situation: Situation, message: KeptMessage, readings: Readings) -> Handling | None:
    """What to do with one PM, once every request is marked. None puts it off."""
    seat = situation.game.state.seat_held_by(message.sender)
    handler = _handler(situation, message) if _is_marked(situation, message) else None
    if message.is_unopened or message.is_automatic or message.is_unproven:
        return _speaking_for_nobody(situation, message)
    if message.said_as and not message.is_request and not _is_a_confirmation(situation, message, seat):
        text, is_for_moderators = answer_in_chat(situation, message, readings)
        answers = answers_to(situation.opened, message, text) if text else []
        return Handling(situation.sending("answers to PMs", answers) if answers else None, is_for_moderators)
    if seat is None and (said := offers.words_for(situation, message)):
        return None if offers.is_answer(situation, message) else _passed_on(situation, message, said)
    if message.period != situation.period and handler not in (_role, _alive, _count, _help):
        # If it was not set aside, it counted for whatever it was worth when the moderator ended its phase.
        is_told = message.is_set_aside or not situation.game.rules.venue.has_moderator
        return _passed_on(situation, message, situation.words("earlier")) if is_told else Handling(None, True)
    if seat is None:
        return _from_an_outsider(situation, message)
    try:
        if handler:
            return _request(situation, message, seat, handler, readings)
        return _submission(situation, message, seat, readings)
    except Outage:
        raise
    except ModtoolError:  # its words were written for the moderator, and could hold a secret
        return _passed_on(situation, message, situation.words("not-now"))


def _speaking_for_nobody(situation: Situation, message: KeptMessage) -> Handling:
    """It is passed on. Only someone in the game is answered, since any other sender may be a forged one."""
    earlier = [one for one in situation.messages if one.number < message.number]
    if message.is_automatic:
        return Handling(None, not any(one.is_automatic and one.sender == message.sender for one in earlier))
    is_a_moderators = situation.game.is_moderator(message.claims)
    seat = situation.game.state.seat_held_by(message.claims)
    may_be_a_choice = seat and seat.alive and takes_submissions(situation.game)
    is_told = is_a_moderators or (message.period == situation.period and (may_be_a_choice or message.text))
    return Handling(situation.answering(message, "") if message.claims and is_told else None, not is_a_moderators)


def _is_a_confirmation(situation: Situation, message: KeptMessage, seat: Seat | None) -> bool:
    is_awaited = situation.game.state.phase == "setup" and message.said_as == "talk"
    return bool(is_awaited and seat and confirms_role(situation.game, seat, "\n".join(message.own_lines)))


def _from_an_outsider(situation: Situation, message: KeptMessage) -> Handling:
    if is_entry(situation.game.rules.entry_code, message.subject) and not situation.game.state.has_roles:
        return _answered(situation, message, situation.words("entered"), has_more="?" in message.text)
    had_a_seat, _ = seat_when_sent(situation.game, message.sender, message.when)
    may_count = had_a_seat and takes_submissions(situation.game)
    return _passed_on(situation, message, situation.words("replaced" if may_count else "no-seat"))


def _request(
    situation: Situation, message: KeptMessage, seat: Seat, handler: Handler, readings: Readings
) -> Handling | None:
    """Carries out a request, and reads its subject too, where a player may have put an action."""
    if (move := handler(situation, message, seat)) is None:
        return None
    if not any(text.kind is Kind.ANSWER for text in move.plan.outgoing):
        return None if taken_back_like(situation.opened, move.plan) else Handling(move, must_wait=True)
    counts = not message.is_set_aside and message.period == situation.period
    if counts and (reading := readings.of(message, seat)):
        if reading.reply:
            heading = situation.words("about-the-subject", subject=message.subject)
            answer = situation.answer(message, f"{heading}\n{reading.reply}")
            move = move.adding(replace(answer, key=situation.key(Key.ABOUT_THE_SUBJECT, message.number)))
        return Handling(move, reading.has_more)
    is_unread = not takes_submissions(situation.game) and handler not in (sent_by_pm, _last_shot, _howl)
    is_named = is_unread and subject_names_a_player(situation, message, seat)
    return Handling(move, is_named or _subject_asks(situation, message))


def _submission(situation: Situation, message: KeptMessage, seat: Seat, readings: Readings) -> Handling:
    game, text = situation.game, "\n".join(message.own_lines)
    if message.is_set_aside:
        return _passed_on(situation, message, situation.words("not-read"))
    has_more = message.problem is not None or _subject_asks(situation, message)
    if reading := readings.of(message, seat):
        if reading.reply is None:
            return Handling(None, has_more or reading.has_more)
        return _answered(situation, message, reading.reply, has_more or reading.has_more)
    if message.problem == other_copy.FOR_A_LATER_PHASE:
        return _passed_on(situation, message, situation.words("went-back"))
    if tries_a_day_action(situation, message) and situation.auto:
        return _passed_on(situation, message, worded(situation.opened, "day-action-unclear", "chats"))
    if game.rules.venue.has_moderator and order_wished_for(game, seat.name, text, message.sent):
        return _passed_on(situation, message, "")
    if seat.name in open_doubts(situation) and names_a_player(text, game, besides=seat):
        return _passed_on(situation, message, situation.words("vote-in-the-thread"))
    if game.state.phase != "setup":
        return _passed_on(situation, message, f"{situation.words('not-understood')} {situation.requests}")
    if message.problem or not confirms_role(game, seat, text or message.subject):
        how = "confirmation-unsure" if speaks_of_confirming(text or message.subject) else "how-to-confirm"
        advice = situation.words("confirmed-before" if has_confirmed(situation, seat.name) else how, "not-begun")
        return _passed_on(situation, message, advice)
    has_more |= any(not names_role(game, seat, words) for words in other_words(game, seat, text))
    return _answered(situation, message, situation.words("confirmed", "not-begun"), has_more)


def _subject_asks(situation: Situation, message: KeptMessage) -> bool:
    subject = without_title(message.subject, situation.game)
    return not (_REPLY.match(subject) or _asked_for(situation, subject)) and bool(_ASKING_SUBJECT.search(subject))


def _answered(situation: Situation, message: KeptMessage, text: str, has_more: bool) -> Handling:
    return _passed_on(situation, message, text) if has_more else Handling(situation.answering(message, text))


def _passed_on(situation: Situation, message: KeptMessage, why: str) -> Handling:
    """An answer that ends by saying that the PM is passed on. `answering` puts both in the outbox at once."""
    passing = situation.words("passing-on") if situation.game.rules.venue.has_moderator else ""
    return Handling(situation.answering(message, f"{why} {passing}".strip()), is_for_moderators=True)


def _handler(situation: Situation, message: KeptMessage) -> Handler | None:
    """The function that deals with a PM, if it is a request to the host and so no action."""
    words, rules = "\n".join(message.own_lines), situation.game.rules
    seat = situation.game.state.seat_held_by(message.sender)
    if message.problem or seat is None or message.said_as in ("lookalike", "question"):
        return None
    if situation.opened.by_email and disowns(words):
        return _not_theirs
    if message.said_as == "order":
        return sent_by_pm if is_day_action(situation, message, seat) else None
    owes_a_shot = seat.key in (owed.key for owed in shots_owed(situation.game))
    if owes_a_shot and (_SHOOT.fullmatch(undressed(words)) or _says(PASS, undressed(words))):
        return _last_shot
    if _HOWL.fullmatch(words) and rules.howls:
        return _howl
    if is_day_action(situation, message, seat):
        return sent_by_pm
    return _asked_for(situation, words) or (_confirmed if _is_late_confirmation(situation, message, seat) else None)


def _asked_for(situation: Situation, words: str) -> Handler | None:
    rules = situation.game.rules
    requests: dict[str, Handler] = {
        _ROLE: _role,
        r"(?:who(?:'s| is) )?(?:alive|living)|players": _alive,
        r"(?:vote ?)?count|vc|tally": _count,
        r"help": _help,
    }
    if rules.surrender != "off":
        requests[r"(?:i )?(?:surrender|give up)"] = _surrender
    if rules.confirmations != "off" and situation.game.state.phase in ("day", "night") and says_done(words):
        return _done
    return next((handler for pattern, handler in requests.items() if _says(pattern, words)), None)


def _is_late_confirmation(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    """True for a PM in mid-game that only names the sender's role, as a substitute's may. It is no unclear action."""
    game = situation.game
    said = other_words(game, seat, "\n".join(message.own_lines)) if game.state.phase in ("day", "night") else []
    return bool(said) and "?" not in message.text and all(names_role(game, seat, words) for words in said)


def _confirmed(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    return _saying(situation, message, "confirmed")


def _not_theirs(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    return _saying(situation, message, "disowned")


def asks_for_the_role(words: str) -> bool:
    return _says(_ROLE, words)


def _says(pattern: str, words: str) -> bool:
    return re.fullmatch(_PLEASE.format(pattern), words.replace("’", "'"), re.IGNORECASE) is not None


def _saying(situation: Situation, message: KeptMessage, kind: str, **view: Any) -> HostMove:
    return situation.answering(message, situation.words(kind, **view))


def _doing(situation: Situation, message: KeptMessage, plan: Plan, kind: str) -> HostMove:
    return HostMove(f"a request of {message.sender}", plan).adding(situation.answer(message, situation.words(kind)))


def _help(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    voting = ["how-to-vote"] if situation.game.rules.voting == "private" else []
    return situation.answering(message, f"{situation.requests} {situation.words('how-to-act', *voting)}", "help")


def _role(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    role_pm = role_pms(situation.opened, seat.name).outgoing[0]
    answer = replace(situation.answer(message, "", "role"), body=role_pm.body, also_states="role")
    return situation.sending(f"an answer to {seat.name}", [answer])


def _alive(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    names = [living.name for living in situation.game.state.living]
    return situation.answering(message, situation.words("alive", players=names), "alive")


def _count(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    if situation.game.state.phase != "day" or not situation.has_public_count:
        return situation.answering(message, situation.words("no-count"), "count")
    text = render_count(situation.loaded.count, situation.opened.pm_renderer())
    return situation.sending(f"an answer to {seat.name}", [replace(situation.answer(message, "", "count"), body=text)])


def _done(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    state = situation.game.state
    if seat.key in state.done:
        return _saying(situation, message, "done-before")
    move = _doing(situation, message, phases.done(situation.opened, [seat.name]), "done")
    if situation.game.rules.confirmations != "public" or not situation.may_chatter:
        return move
    names = [one.name for one in state.living if one.key in (*state.done, seat.key)]
    return move.adding(situation.notice(situation.key(Key.WHO_IS_DONE, seat.name), "done", players=names))


def _surrender(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    if seat.key in situation.game.state.surrendered:
        return _saying(situation, message, "surrendered-before")
    return _doing(situation, message, players.surrender(situation.opened, seat.name), "surrendered")


def _howl(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove | None:
    found = _HOWL.fullmatch("\n".join(message.own_lines))
    plan = players.howl(situation.opened, seat.name, found[1] if found else "")
    if not situation.may_chatter or paused(situation.game):
        return None
    return _doing(situation, message, plan, "howled")


def _last_shot(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    found = _SHOOT.fullmatch(undressed("\n".join(message.own_lines)))
    typed = found[1] if found and not is_nobody(found[1]) else None
    try:
        target = sure_seat(typed, situation.game).name if typed is not None else None
    except ModtoolError:
        return _saying(situation, message, "shot-unclear", name=typed)
    return shot(situation, seat, target).adding(situation.answer(message, situation.words("carried-out")))
