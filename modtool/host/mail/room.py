"""Asking whether the host may delete the copies of its own PMs. The game goes on meanwhile."""

from functools import partial

from modtool.app.core.outgoing import Kind
from modtool.app.mail.inbox import scarce_room
from modtool.app.mail.sent_copies import is_room_scarce
from modtool.app.setup.edits import change_settings
from modtool.host.core.situation import Question, Situation
from modtool.phrasebook import phrase

_ABOUT = "clear-sent-pms"
_YES, _NO = "Delete them as needed", "Leave them"


def question(situation: Situation) -> Question | None:
    """It is asked once. If another question takes its place, it comes back only when the inbox is short of room."""
    if _is_settled(situation):
        return None
    asked = [tuple(one.choices) == (_YES, _NO) for one in situation.standing(Kind.QUESTION)]
    is_needed = is_room_scarce(situation.opened) and not (any(asked) and scarce_room(situation.opened) is None)
    return unanswered(situation) if is_needed or asked[-1:] == [True] else None


def _is_settled(situation: Situation) -> bool:
    game = situation.game
    return game.rules.clear_sent_pms or game.state.phase == "over" or bool(situation.times_answered(_ABOUT))


def unanswered(situation: Situation) -> Question | None:
    if _is_settled(situation):
        return None
    allow = partial(change_settings, typed={"clear_sent_pms": True})
    options = (
        situation.option(_YES, "I delete older copies of my PMs when room is short", job=allow),
        situation.option(_NO, "I delete nothing, and do not ask again"),
    )
    text = phrase("mail.may-i-clear", name=situation.name, otherwise=situation.opened.logged_in.when_sent_is_full)
    summary = "the sent PMs are short of room."
    return Question(_ABOUT, summary, text.__str__, options, is_hold=False, is_aside=True, is_preview=True)
