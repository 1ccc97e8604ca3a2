"""Holding the sign-ups, the deal or the role PMs while the account could not see them through."""

from functools import partial

from modtool.app.mail import fit
from modtool.app.setup.edits import change_settings
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, NextAction, Question, Situation
from modtool.host.core.ways_on import looking_again
from modtool.host.setup.table import places_at_the_table
from modtool.phrasebook import Phrase


def in_place_of(situation: Situation, upcoming: NextAction) -> Question | None:
    if not (isinstance(upcoming, HostMove) and (found := _misfits(situation, upcoming))):
        return None
    options = [looking_again(situation)]
    for enough in (why.values["enough"] for why in found if "enough" in why.values):
        job = partial(change_settings, typed={"pms_a_day": str(enough)})
        options.append(situation.option(f"The forum allows {enough} PMs a day, or more", "I go on", job=job))
    text = "\n".join([*map(str, found), "No role has gone out. Once the game fits, I go on by myself."])
    # Its numbers are no part of what it is about: asking it takes one of the day's PMs.
    about = "/".join(["misfit", *(why.code for why in found)])
    return Question(about, "the game does not fit this account.", lambda: text, tuple(options), is_hold=False)


def _misfits(situation: Situation, move: HostMove) -> list[Phrase]:
    if any(text.key == situation.key(Key.SIGN_UPS) for text in move.plan.outgoing):
        return fit.misfits(situation.opened, places_at_the_table(situation) or 0, is_for_today=False)
    return fit.misfits_of(situation.opened, move.plan)
