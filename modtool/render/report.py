"""The game as a web page. Roles and nights are handed to the template only where they may be shown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from modtool.activity.chronicle import Chronicle, Cycle
from modtool.game.events.phases import Day, GameOver
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.history import past_nights, starting_seat
from modtool.render.charts import chart_of
from modtool.render.count import PostView
from modtool.render.dialects import safe_url
from modtool.render.game_over import night_view
from modtool.render.history import moves_in
from modtool.render.templates import Renderer
from modtool.render.words import words_for
from modtool.roles.casting import cast_of, in_character
from modtool.roles.knowledge import team_title, title_of
from modtool.times import show_time


@dataclass(frozen=True)
class ReportDeath:
    key: str
    name: str
    phase: str
    number: int
    cause: str | None
    by_day: int | None  # where the ledger has only the day that it came before


def render_report(chronicle: Chronicle, renderer: Renderer, *, votes: bool, secrets: bool) -> str:
    game, state = chronicle.game, chronicle.state
    ending = next(reversed(game.events_of(GameOver)), None)
    reveals = secrets or ending is not None
    cycles = [cycle for cycle in chronicle.cycles if cycle.posts or game.state.phase != "setup"]
    losses = list(_deaths(chronicle))
    posted = Counter((post.seat.key, post.number) for post in chronicle.posts if post.seat and post.phase == "day")
    totals = Counter(post.seat.key for post in chronicle.posts if post.seat)
    players = [
        {
            "name": seat.name,
            "earlier": seat.names[1:],
            "roles": _roles(game, seat) if reveals else (),
            "won": ending is not None and seat.key in ending.players,
            "loss": next((loss for loss in losses if loss.key == seat.key), None),
            "posts": [posted[seat.key, c.day.number] if c.day.opening[seat.key].alive else None for c in cycles],
            "total": totals[seat.key],
        }
        for seat in state.seats
    ]
    threads = chronicle.threads
    addresses = (safe_url(thread.source) for thread in threads)
    return renderer.page(
        "report",
        title=game.title or next((thread.title for thread in threads if thread.title), None),
        thread=next(filter(None, addresses), None),
        moderators=game.moderators,
        as_of=show_time(chronicle.now, game.rules.zone),
        phase=state.phase,
        number=state.number,
        winners=[team_title(game, team) for team in ending.teams] if ending else [],
        night_leads=game.rules.start == "night",
        secret=secrets and ending is None,
        votes=votes,
        players=players,
        days=[_day(cycle, cycle is chronicle.today, votes) for cycle in cycles],
        losses=losses,
        nights=[night_view(night, game, renderer) for night in past_nights(game)] if reveals else [],
        words=words_for(game.rules),
        web_address=safe_url,
    )


def _day(cycle: Cycle, is_open: bool, votes: bool) -> dict[str, Any]:
    first = cycle.day.posts[0] if cycle.day.posts else None
    return {
        "number": cycle.day.number,
        "alive": len(cycle.day.opening.living),
        "posts": sum(post.phase == "day" and post.seat is not None for post in cycle.posts),
        "first_post": PostView(first.number, first.url) if first else None,
        "is_open": is_open,
        "chart": chart_of(cycle.count.for_players) if votes and cycle.count else None,
        "private_votes": moves_in(cycle) if votes and not cycle.count else [],
    }


def _deaths(chronicle: Chronicle) -> Iterator[ReportDeath]:
    """Lists the deaths. One that is recorded without a cause gets that of its day's count, if it has one."""
    game, before = chronicle.game, chronicle.game.start
    lynched = {c.day.number: c.settled_outcome.dead for c in chronicle.counts if c.settled_outcome}
    dawns = {(day.post, day.thread): day.number for day in game.events_of(Day) if day.post}
    for event, state in game.replay():
        if isinstance(event, Death):
            seat, by_day = before.living_seat(event.player), state.phase == "day"
            cause = event.cause or ("lynch" if by_day and seat.key in lynched.get(state.number, ()) else None)
            dawn = dawns.get((event.post or 0, event.thread), 0) if by_day and cause in (None, "night") else 0
            before_day = dawn if dawn > state.number else None
            yield ReportDeath(seat.key, seat.name, state.phase, state.number, cause, before_day)
        before = state


def _roles(game: Game, seat: Seat) -> tuple[str, ...]:
    """Gives a seat's role as dealt, and then as it ended if that differs."""
    titles = (title_of(game, it) or team_title(game, it.team or "") for it in (starting_seat(game, seat), seat))
    first, *later = dict.fromkeys(titles)
    return tuple(filter(None, [in_character(cast_of(game).get(seat.key), first), *later]))
