"""While sign-ups run in a thread of their own, the game's need not exist. The host asks for it before the deal."""

from functools import partial

from modtool.app.setup.edits import change_heading
from modtool.app.setup.signups import own_signup_thread
from modtool.host.core.day_threads import HOW_TO_SEND, require_readable
from modtool.host.core.situation import HostMove, Question, Situation


def is_wanted(situation: Situation) -> bool:
    return not situation.game.thread and own_signup_thread(situation.opened) is not None


def question(situation: Situation) -> Question:
    text = f"The table is ready, and the game has no thread yet. Open one, with any first post, and {HOW_TO_SEND}"
    job = partial(change_heading, typed={"thread": own_signup_thread(situation.opened)})
    same = situation.option("Play in the sign-up thread", "the game is played in the sign-up thread", job=job)
    return Question("the game's thread", "the game needs a thread.", lambda: text, (same,), is_hold=False)


def accepted(situation: Situation, address: str) -> HostMove:
    require_readable(situation, address, beside=own_signup_thread(situation.opened))
    job = partial(change_heading, typed={"thread": address})
    return situation.sending(f"the game is played in {address}", job=job)
