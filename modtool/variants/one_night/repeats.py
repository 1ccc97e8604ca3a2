"""Tells a line that an earlier round has read from the same words sent again."""

from collections import Counter
from collections.abc import Collection, Sequence

from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.submissions.submission import Submission


def as_recorded(submission: Submission) -> str:
    """How a `round` event remembers a submission. Stored games hold this form, so it must never change."""
    seat = submission.seat
    return f"{seat.key}: {same_name(submission.text)}" if seat else same_name(submission.origin.typed)


def not_yet_read(game: Game, submissions: Sequence[Submission]) -> list[Submission]:
    return _beyond(game.events_of(Round), submissions)


def sent_again(game: Game, submissions: Sequence[Submission], choosers: Collection[str]) -> list[Submission]:
    """In a new file, the earlier words of a player who has a choice to make and has written nothing else."""
    unread = not_yet_read(game, submissions)
    awaited = set(choosers) - {one.seat.key for one in unread if one.seat}
    kept = [closed for closed in game.events_of(Round) if _is_kept(closed, submissions)]
    return [one for one in _beyond(kept, submissions) if one.seat and one.seat.key in awaited]


def _is_kept(closed: Round, submissions: Sequence[Submission]) -> bool:
    """Whether this is the file that the round was read from, or a copy. One line alike does not show a copy."""
    has_every_line = Counter(closed.lines) <= Counter(map(as_recorded, submissions))
    has_another_name = closed.file is not None and any(one.file != closed.file for one in submissions)
    return has_every_line and not (has_another_name and len(closed.lines) == 1)


def _beyond(rounds: Sequence[Round], submissions: Sequence[Submission]) -> list[Submission]:
    used = Counter(line for closed in rounds for line in closed.lines)
    fresh = []
    for submission in submissions:
        used[as_recorded(submission)] -= 1
        if submission.names_round or used[as_recorded(submission)] < 0:
            fresh.append(submission)
    return fresh
