"""Every vote of the game, by day or by player. It holds what a public count holds, and no more."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from modtool.activity.chronicle import Cycle
from modtool.day.count import Count
from modtool.day.privileges import shown_weight
from modtool.day.tally import Tally
from modtool.game.state import NO_LYNCH
from modtool.render.count import PostView, count_view
from modtool.render.marked import Marked
from modtool.render.templates import Renderer
from modtool.render.words import words_for

CSV_COLUMNS = ("day", "post", "time", "voter", "action", "target", "votes", "previous", "hammer", "url")


@dataclass(frozen=True)
class MoveView:
    """One change to a vote. Names are of whoever held the seats then."""

    day: int
    post: PostView | None  # None for a vote sent in private
    time: datetime | None
    seat: str  # the voter's key
    voter: str
    action: str  # "vote", "unvote", or "cleared" by a death or a reset
    wagon: str | None  # the target's key
    target: str | None
    previous: str | None
    sizes: dict[str, int]  # of every wagon just after it, by key
    hammer: bool

    @property
    def place(self) -> int:
        return self.post.number if self.post else 0

    @property
    def votes(self) -> int | None:
        return self.sizes.get(self.wagon, 0) if self.wagon else None


def moves_of(count: Count) -> Iterator[MoveView]:
    day, game, tally = count.day, count.day.game, Tally()
    posts = {post.number: post for post in day.posts}
    outcome = count_view(count).outcome
    hammer = count.votes[-1] if outcome and outcome.voter and count.votes else None
    state = None
    for vote in count.votes:
        current = day.state_at(vote.post)
        if current is not state:
            state = current
            tally.weigh({seat.key: shown_weight(game, seat) for seat in state.seats})
            names = {seat.key: seat.name for seat in state.seats} | {NO_LYNCH: words_for(game.rules).no_lynch}
        before, post = tally.target_of(vote.voter, vote.second), posts.get(vote.post)
        tally.cast(vote)
        yield MoveView(
            day=day.number,
            post=PostView(vote.post, post.url if post else None),
            time=post.time if post else None,
            seat=vote.voter,
            voter=post.author if post and not vote.cleared and current[vote.voter].formerly else names[vote.voter],
            action="cleared" if vote.cleared else "vote" if vote.target else "unvote",
            wagon=vote.target,
            target=names.get(vote.target or ""),
            previous=names.get(before or ""),
            sizes=tally.sizes(),
            hammer=vote is hammer,
        )


def moves_in(cycle: Cycle) -> list[MoveView]:
    return list(moves_of(cycle.count.for_players) if cycle.count else _private_moves(cycle))


def _private_moves(cycle: Cycle) -> Iterator[MoveView]:
    """Gives a day's private votes. Only those that stood at the end are recorded."""
    game, state = cycle.day.game, cycle.day.closing
    sizes: Counter[str] = Counter()
    for vote in cycle.private_votes:
        voter = state.seat_named(vote.voter)
        key = NO_LYNCH if vote.target == NO_LYNCH else state.seat_named(vote.target).key
        sizes[key] += shown_weight(game, voter)
        target = words_for(game.rules).no_lynch if key == NO_LYNCH else state[key].name
        yield MoveView(state.number, None, None, voter.key, voter.name, "vote", key, target, None, dict(sizes), False)


def render_history(cycles: Sequence[Cycle], seats: Sequence[str], by: str, renderer: Renderer) -> Marked:
    """Writes the vote history of the seats with these keys."""
    days = {cycle.day.number: [move for move in moves_in(cycle) if move.seat in seats] for cycle in cycles}
    moves = [move for day in days.values() for move in day]
    return renderer.render(
        "history",
        by=by,
        days=[{"number": number, "moves": day} for number, day in days.items()],
        players=[
            {"name": cycles[-1].day.closing[key].name, "moves": [move for move in moves if move.seat == key]}
            for key in seats
        ],
    )


def history_csv(cycles: Sequence[Cycle], seats: Sequence[str], by: str) -> str:
    moves = [move for cycle in cycles for move in moves_in(cycle) if move.seat in seats]
    if by == "player":
        moves.sort(key=lambda move: seats.index(move.seat))
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for move in moves:
        post, url = (move.post.number, move.post.url) if move.post else (None, None)
        voter, target, previous = map(_as_text, (move.voter, move.target, move.previous))
        time, hammer = move.time and move.time.isoformat(), "yes" if move.hammer else ""
        writer.writerow((move.day, post, time, voter, move.action, target, move.votes, previous, hammer, url))
    return sheet.getvalue()


def _as_text(cell: str | None) -> str | None:
    """Guards a cell that starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if cell and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
