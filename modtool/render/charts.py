"""Where things go in a day's charts. Across is in percent, so that a chart fits any screen; down is in pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from modtool.day.count import Count
from modtool.day.outcome import thresholds
from modtool.game.state import NO_LYNCH
from modtool.render.count import count_view
from modtool.render.history import MoveView, moves_of
from modtool.render.words import words_for

NAMED_WAGONS = 5  # more lines than this cannot be told apart; the rest are drawn faintly
_TOP, _PLOT, _LABEL = 26, 200, 19

_Course = list[tuple[int, int]]  # a number of votes, from each post that changed it: (post, votes)
_Shape = dict[str, Any]  # something for the template to draw


@dataclass(frozen=True)
class _Scale:
    first: int
    last: int
    most: int

    def x(self, post: int) -> float:
        # The margin leaves room for a vote in the last post.
        return round(97 * (min(max(post, self.first), self.last) - self.first) / max(self.last - self.first, 1), 2)

    def y(self, votes: int) -> float:
        return round(_TOP + _PLOT * (1 - votes / self.most), 1)

    def path(self, points: _Course, nudge: float = 0) -> str:
        """Draws a line of steps through (post, votes)."""
        (post, votes), *rest = points
        steps = "".join(f"H{self.x(post)}V{self.y(votes) + nudge:g}" for post, votes in rest)
        return f"M{self.x(post)} {self.y(votes) + nudge:g}{steps}H100"


def chart_of(count: Count) -> dict[str, Any]:
    view, moves = count_view(count), tuple(moves_of(count))
    posts, hammered = count.day.posts, view.outcome.post if view.outcome else None
    first = posts[0].number if posts else 0
    last = hammered.number if hammered else posts[-1].number if posts else first
    ending = {wagon.target: count.shown_votes(wagon) for wagon in count.wagons}
    courses, levels = _wagon_courses(moves, last, ending), _levels(count, first, last)
    most = max((votes for points in (*courses.values(), *levels.values()) for _, votes in points), default=1)
    scale = _Scale(first, last, max(most, 2))
    leader = max(ending.values(), default=0)
    ranked = sorted(courses, key=lambda key: (ending.get(key) != leader, -_peak(courses[key]), -ending.get(key, 0)))
    styles = {key: place for place, key in enumerate(ranked[:NAMED_WAGONS], 1)}
    hammer_size = next((wagon.votes for wagon in view.wagons if wagon.hammered), 0)
    return {
        "count": view,
        "height": _TOP + _PLOT + 44,
        "base": _TOP + _PLOT,
        "grid": tuple((votes, scale.y(votes)) for votes in range(0, scale.most + 1, scale.most // 11 + 1)),
        "ticks": tuple(_ticks(count, scale)),
        "levels": tuple(_threshold_line(kind, course, scale) for kind, course in levels.items()),
        "lines": tuple(_lines(count, {key: courses[key] for key in ranked}, styles, moves, scale)),
        "hammer": (scale.x(hammered.number), scale.y(hammer_size), hammered) if hammered else None,
        "lanes": tuple(_lanes(count, styles, moves, scale)),
        "moves": moves,
    }


def _threshold_line(kind: str, course: _Course, scale: _Scale) -> _Shape:
    """Draws the line of a threshold. `kind` is "majority", "no_lynch" or "deadline"."""
    _, opening_votes = course[0]
    return {"kind": kind, "votes": opening_votes, "path": scale.path(course), "y": scale.y(opening_votes)}


def _peak(points: _Course) -> int:
    return max(votes for _, votes in points)


def _wagon_courses(moves: Sequence[MoveView], last: int, ending: dict[str, int]) -> dict[str, _Course]:
    courses: dict[str, _Course] = {}
    for post, sizes in (*((move.place, move.sizes) for move in moves), (last, ending)):
        for key in dict.fromkeys((*courses, *sizes)):
            points = courses.setdefault(key, [(post, 0)])
            if points[-1][1] != sizes.get(key, 0):
                points.append((post, sizes.get(key, 0)))
    return courses


def _levels(count: Count, first: int, last: int) -> dict[str, _Course]:
    """Gives the thresholds that players are told. They go by the number alive, never by a secret Loved or Hated."""
    day = count.day
    steps = [step for step in day.steps if step.post <= last and len(step.state.living) >= len(count.state.living)]
    every = [(first, day.opening), *((step.post, step.state) for step in steps)]
    # A step that changes nothing here may be a secret one, so it gets no point.
    states = [next(same) for _, same in groupby(every, key=lambda one: len(one[1].living))]
    needed = [(post, thresholds(len(state.living), day.game.rules_at(state))) for post, state in states]
    levels = {
        kind: [(post, getattr(then, kind)) for post, then in needed]
        for kind in ("majority", "no_lynch", "deadline")
        if getattr(count.thresholds, kind)
    }
    if levels.get("no_lynch") == levels.get("majority") or all(vote.target != NO_LYNCH for vote in count.votes):
        levels.pop("no_lynch", None)
    return levels


def _lines(
    count: Count, courses: dict[str, _Course], styles: dict[str, int], moves: Sequence[MoveView], scale: _Scale
) -> Iterator[_Shape]:
    # Wagons of one size would hide each other, so each is drawn a little apart.
    nudges = {key: (0, 3, -3, 6, -6)[style - 1] for key, style in styles.items()}
    ends = {key: scale.y(points[-1][1]) + nudges.get(key, 0) for key, points in courses.items()}
    labels = _spread({key: ends[key] for key in styles})
    for key, points in courses.items():
        nudge = nudges.get(key, 0)
        joins = (move for move in moves if move.wagon == key and key in styles)
        yield {
            "name": words_for(count.day.game.rules).no_lynch if key == NO_LYNCH else count.name(key),
            "style": styles.get(key, 0),  # from 1, for its colour and its shape; 0 for a faint one
            "path": scale.path(points, nudge),
            "dots": [{"x": scale.x(move.place), "y": scale.y(move.votes or 0) + nudge, "move": move} for move in joins],
            "peak": _peak(points),
            "votes": points[-1][1],
            "y": ends[key],  # where it ends
            "label_y": labels.get(key, 0),
        }


def _spread(wanted: dict[str, float]) -> dict[str, float]:
    """Places labels as near their lines as they can be without touching."""
    keys = sorted(wanted, key=wanted.__getitem__)
    placed = dict(wanted)
    for above, below in pairwise(keys):
        placed[below] = max(placed[below], placed[above] + _LABEL)
    floor: float = _TOP + _PLOT + _LABEL
    for key in reversed(keys):
        placed[key] = min(placed[key], floor)
        floor = placed[key] - _LABEL
    return placed


def _lanes(count: Count, styles: dict[str, int], moves: Sequence[MoveView], scale: _Scale) -> Iterator[_Shape]:
    """Draws each voter's votes, for as long as they stood. `last` is the one that stands."""
    for seat in count.day.opening.living:
        own = [move for move in moves if move.seat == seat.key]
        edges = pairwise([*(scale.x(move.place) for move in own), 100])
        stretches = tuple(
            {"x": start, "width": round(end - start, 2), "style": styles.get(move.wagon, 0), "move": move}
            for move, (start, end) in zip(own, edges, strict=True)
            if move.wagon
        )
        last = stretches[-1] if own and own[-1].wagon else None
        yield {"name": count.name(seat.key), "stretches": stretches, "last": last}


def _ticks(count: Count, scale: _Scale) -> Iterator[_Shape]:
    posts = [post for post in count.day.posts if post.number <= scale.last]
    for place in sorted({(len(posts) - 1) * quarter // 4 for quarter in range(5)}) if posts else ():
        post = posts[place]
        local = post.time and post.time.astimezone(count.day.game.rules.zone)
        yield {"x": scale.x(post.number), "post": post.number, "date": f"{local.day} {local:%b}" if local else ""}
