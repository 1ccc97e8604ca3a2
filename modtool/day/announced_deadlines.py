"""A deadline that the moderator has announced in the thread, and that the game file lacks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from modtool.day.announcements import Announcement, unanswered
from modtool.day.said_deadlines import SaidDeadline, said_deadlines
from modtool.game.events.phases import Deadline, Phase
from modtool.game.timeline import Timeline
from modtool.notes import Blank, fix, warning
from modtool.order import order
from modtool.times import show_time

_AS_SHOWN = re.compile(r"[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} \d{4}, \d\d:\d\d")  # by `show_time`
_TIME_TO_TELL = timedelta(hours=1)


def announced_deadline(day: Timeline) -> Announcement | None:
    """The latest word on it counts, unless the game file has spoken since. `day` has the players' extensions in."""
    recorded = [event for step in day.steps for event in step.events if isinstance(event, Deadline)]
    has_agreed = False
    for said in said_deadlines(day, unanswered(day, Deadline)):
        # A count repeats what the file has, and so is no answer to what a moderator wrote before it.
        is_from_the_file = bool(_AS_SHOWN.search(said.post.html))
        if not (is_from_the_file and has_agreed) and not _is_known(said, day, recorded):
            return _announcement(day, said)
        if not is_from_the_file:
            return None
        has_agreed = True
    return None


def _is_known(said: SaidDeadline, day: Timeline, recorded: Sequence[Deadline]) -> bool:
    """A time is, if the game file has it. That the deadline moves is, if it has just been moved."""
    if said.times:
        known = {day.deadline, *(event.deadline for event in day.game.events if isinstance(event, Phase | Deadline))}
        return any(due and when.earliest <= due <= when.latest for when in said.times for due in known)
    is_by_vote = day.deadline != day.closing.deadline
    lately = (order(said.post.when, event.time + _TIME_TO_TELL) != "after" for event in recorded if event.time)
    return day.deadline is None or is_by_vote or any(lately)


def _announcement(day: Timeline, said: SaidDeadline) -> Announcement:
    held, shown = day.deadline, partial(show_time, zone=day.game.rules.zone)
    named = said.named or ((held + said.moves_by,) if held and said.moves_by else ())
    ends = [moment for when in said.times for moment in (when.earliest, when.latest)]
    readings: Sequence[datetime | None] = ends or named or [None]
    take = [fix(f"The deadline is {shown(due)}", "record deadline", when=_typed(due)) for due in named]
    keep = f"It stays {shown(held)}" if held else "There is no deadline"
    note = warning(
        f"Post {said.post.number} {'gives a' if ends else 'moves the'} deadline, "
        f"but the game file has {shown(held) if held else 'none'}.",
        *(take or [fix("Give the deadline", "record deadline", when=Blank("WHEN"))]),
        fix(keep, "record deadline", when=_typed(held) if held else "none"),
    )
    return Announcement(note, tuple(replace(day, deadline=due) for due in readings))


def _typed(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes" if moment.second == 0 else "seconds")
