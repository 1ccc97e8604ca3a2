"""Reminding whoever has not acted. Each living player has a turn, so no wait tells how many are reminded."""

from collections.abc import Iterator
from datetime import timedelta

from modtool.app.core.outgoing import Outgoing
from modtool.app.core.submissions import submissions_in
from modtool.app.night.resolve import night_report
from modtool.app.texts.replies import reply_to, worded
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation
from modtool.host.core.ways_on import if_possible
from modtool.host.timetable import begin_reminders, has_reminded, length_of_the_turns
from modtool.times import show_time

TIME_TO_ACT = timedelta(minutes=1)  # at the least, between the last turn and the deadline


def moves(situation: Situation) -> Iterator[HostMove]:
    """The reminders and then their turns, which are taken even if there are none. Once for each deadline."""
    game, opened, deadline = situation.game, situation.opened, situation.game.state.deadline
    if not (deadline and game.state.takes_night_actions and game.state.has_roles and game.rules.venue.has_long_texts):
        return
    left, length = deadline - situation.now, deadline - (situation.begun or situation.now)
    if left > min(game.rules.remind_before, length / 2) or has_reminded(opened):
        return
    if left < length_of_the_turns(opened) + TIME_TO_ACT:
        return
    if texts := [one for one in if_possible(lambda: _reminders(situation)) or () if one.key not in situation.keys]:
        yield situation.sending("reminders to act", texts)
    yield situation.sending("", job=begin_reminders)


def _reminders(situation: Situation) -> list[Outgoing]:
    opened, deadline = situation.opened, situation.game.state.deadline or situation.now
    report, texts = night_report(opened, submissions_in(opened, None)), []
    view = {"night": report.night, "deadline": show_time(deadline, situation.game.rules.zone)}
    for seat in situation.game.state.living:
        lacks = {"no-action-yet": seat.name in report.silent and seat.name not in report.only_kill}
        lacks["no-kill-yet"] = seat.name in report.without_a_kill
        if kinds := [kind for kind in lacks if lacks[kind]]:
            subject, *said = (worded(opened, kind, "chats", **view) for kind in ("reminder-subject", *kinds, "act-by"))
            key = situation.key(Key.CALL_TO_ACT, round(deadline.timestamp()), seat.name)
            texts.append(reply_to(opened, key, seat.name, subject, " ".join(said)))
    return texts
