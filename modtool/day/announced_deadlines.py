"""A deadline that the moderator has announced in the thread, and that the game file lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise

from modtool.day.announcements import Announcement, unanswered
from modtool.day.said_deadlines import SaidDeadline, said_deadlines
from modtool.game.events.phases import Deadline, Phase
from modtool.game.model import Game
from modtool.game.timeline import Timeline
from modtool.notes import Blank, Note, fix, warning
from modtool.order import order
from modtool.phrasebook import phrase
from modtool.posts import Post
from modtool.times import show_time, typeable

_EXACT = timedelta(minutes=5)
_TIME_TO_TELL = timedelta(hours=1)


def announced_deadline(day: Timeline) -> Announcement | None:
    """A deadline that a moderator has posted today and the game file lacks. `day` has the players' extensions."""
    posted = said_deadlines(day.game, "day", unanswered(day, Deadline))
    said = _unrecorded(day.game, posted, day.deadline, day.closing.deadline)
    if said is None:
        return None
    ends = [moment for when in said.times for moment in (when.earliest, when.latest)]
    readings: Sequence[datetime | None] = ends or _named(said, day.deadline) or [None]
    return Announcement(_note(day.game, said, day.deadline), tuple(replace(day, deadline=due) for due in readings))


def announced_for_the_night(game: Game, posts: Sequence[Post]) -> Note | None:
    """The same for a night. Any such post may change it, since nobody knows what would have been sent in time."""
    last = next((event for event in reversed(game.events) if isinstance(event, Phase | Deadline)), None)
    if last is None or game.state.phase != "night" or (last.post is None and last.time is None):
        return None
    if last.post is None and last.time:
        since = [post for post in posts if order(post.when, last.time) == "after"]
    else:
        since = [post for post in posts if post.number >= (last.post or 0) + (last.after_id is None)]
    # What repeats the game file may be a dawn that was taken back.
    posted = (said for said in said_deadlines(game, "night", since) if not said.is_from_the_file)
    said = _unrecorded(game, posted, game.state.deadline, game.state.deadline)
    return _note(game, said, game.state.deadline) if said else None


def _unrecorded(
    game: Game, posted: Iterable[SaidDeadline], deadline: datetime | None, recorded: datetime | None
) -> SaidDeadline | None:
    """The latest word on it, unless the game file agrees. The `deadline` is later than that `recorded` after a vote."""
    known = [event.deadline for event in game.events if isinstance(event, Phase | Deadline)]
    moved_by = [
        after - before for before, after in pairwise([*known, deadline]) if before and after and after != before
    ]

    def is_known(said: SaidDeadline) -> bool:
        if said.times:
            dues = list(filter(None, (deadline, *known)))
            fits = [one for one in said.times if any(one.earliest <= due <= one.latest for due in dues)]
            if not said.is_a_move or deadline != recorded or _is_just_recorded(game, said.post):
                return bool(fits)
            return any(one.latest - one.earliest < _EXACT for one in fits)  # a rough time may fit the old deadline too
        has_just_moved = said.moves_by in moved_by[-1:] and _is_just_recorded(game, said.post)
        return deadline is None or deadline != recorded or has_just_moved

    has_agreed = False
    for said in posted:
        # A count repeats what the file has, and so is no answer to what a moderator wrote before it.
        if not (said.is_from_the_file and has_agreed) and not is_known(said):
            return said
        if not said.is_from_the_file:
            return None
        has_agreed = True
    return None


def _is_just_recorded(game: Game, post: Post) -> bool:
    times = (event.time for event in game.events_of(Deadline) if event.time)
    return any(order(post.when, time + _TIME_TO_TELL) != "after" for time in times)


def _named(said: SaidDeadline, held: datetime | None) -> tuple[datetime, ...]:
    return said.named or ((held + said.moves_by,) if held and said.moves_by else ())


def _note(game: Game, said: SaidDeadline, held: datetime | None) -> Note:
    shown = partial(show_time, zone=game.rules.zone)
    take = [fix(f"The deadline is {shown(due)}", "record deadline", when=typeable(due)) for due in _named(said, held)]
    keep = f"It stays {shown(held)}" if held else "There is no deadline"
    return warning(
        "host.deadline-given" if said.times else "host.deadline-moved",
        *(take or [fix("Give the deadline", "record deadline", when=Blank("WHEN"))]),
        fix(keep, "record deadline", when=typeable(held) if held else "none"),
        post=said.post.number,
        held=shown(held) if held else phrase("host.no-deadline"),
    )
