"""How long each player has been silent, and what the rules make of that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Literal

from modtool.activity.absences import Span, absences_of
from modtool.activity.chronicle import Chronicle
from modtool.game.events.phases import Deadline, Pause, Phase
from modtool.game.events.seats import Prod, Replace
from modtool.game.model import Game
from modtool.game.schedule import weekends_from
from modtool.game.state import Seat, same_name
from modtool.posts import Post, grouped
from modtool.settings import Rules

Due = Literal["prod-on-request", "prod", "answer", "replace-silent", "replace-unanswered", "replace-prodded"]


@dataclass(frozen=True)
class PlayerActivity:
    seat: Seat
    posts: int  # by the seat's present holder
    today: int  # on the latest day, by whoever held the seat
    last: Post | None
    silence: timedelta | None  # None where the posts have no times
    away_until: datetime | None
    prods: int
    answer_left: timedelta | None  # for a prod that has had no answer
    due: Due | None

    @property
    def needs_moderator(self) -> bool:
        return self.due not in (None, "prod-on-request", "answer")


def prods_of(game: Game, name: str) -> list[datetime]:
    return sorted(prod.time for prod in game.events_of(Prod) if prod.time and same_name(prod.player) == same_name(name))


def activity_of_players(chronicle: Chronicle) -> list[PlayerActivity]:
    """Each living player's activity, in the roster's order."""
    by_seat = grouped((entry.seat.key, entry.post) for entry in chronicle.posts if entry.seat)
    today = Counter(entry.seat.key for entry in chronicle.recent_posts if entry.seat and entry.phase == "day")
    hours = _day_hours(chronicle)
    living = chronicle.state.living
    return [_activity(chronicle, seat, by_seat.get(seat.key, []), today[seat.key], hours) for seat in living]


def who_may_replace(rules: Rules, day: int) -> Literal["anyone", "no-spectator", "nobody"]:
    if rules.replace_until is not None and day > rules.replace_until:
        return "nobody"
    barred = rules.spectators_replace_until is not None and day > rules.spectators_replace_until
    return "no-spectator" if barred else "anyone"


def _activity(chronicle: Chronicle, seat: Seat, posted: list[Post], today: int, hours: list[Span]) -> PlayerActivity:
    game, now = chronicle.game, chronicle.now
    holders = set(map(same_name, (seat.name, *seat.formerly)))
    posts = [post for post in posted if same_name(post.author) in holders]
    last = posts[-1] if posts else None
    absences = absences_of(game, seat.name)
    owed = _without(hours, absences)
    arrivals = [chronicle.clock.when(e) for e in game.events_of(Replace) if same_name(e.by) == same_name(seat.name)]
    since = max((time for time in (last and last.time, *arrivals) if time and time <= now), default=None)
    is_timed = last.time is not None if last else all(cycle.start for cycle in chronicle.cycles[-1:])
    silence = _length(owed, since) if is_timed else None

    prods = [time for time in prods_of(game, seat.name) if time <= now]
    unanswered = next((time for time in prods if since is None or time > since), None) if is_timed else None
    answer_left = game.rules.prod_answer - _length(owed, unanswered) if unanswered else None
    away_until = next((end for start, end in absences if start <= now < end), None)
    excused = away_until or silence is None or chronicle.state.phase == "over"
    due = None if excused else _due(game.rules, silence or timedelta(0), len(prods), answer_left)
    return PlayerActivity(seat, len(posts), today, last, silence, away_until, len(prods), answer_left, due)


def _due(rules: Rules, silence: timedelta, prods: int, answer_left: timedelta | None) -> Due | None:
    if answer_left is not None:
        return "answer" if answer_left > timedelta(0) else "replace-unanswered"
    if rules.replace_after is not None and silence >= rules.replace_after:
        return "replace-silent"
    if rules.prod_after != "never" and silence >= rules.prod_after:
        return "replace-prodded" if rules.max_prods is not None and prods >= rules.max_prods else "prod"
    on_request = rules.prod_on_request_after is not None and silence >= rules.prod_on_request_after
    return "prod-on-request" if on_request else None


def _day_hours(chronicle: Chronicle) -> list[Span]:
    """When a vote was open and the clock was running."""
    days = [(day.start, min(day.end or chronicle.now, chronicle.now)) for day in chronicle.cycles if day.start]
    weekends = weekends_from(days[0][0], chronicle.game.rules) if days else ()
    return _without(days, [*_pauses(chronicle), *takewhile(lambda weekend: weekend[0] < chronicle.now, weekends)])


def _pauses(chronicle: Chronicle) -> Iterator[Span]:
    stopped = None
    for event in chronicle.game.events:
        if isinstance(event, Deadline | Phase):
            moment = chronicle.clock.when(event)
            if stopped:
                yield stopped, moment or stopped
            stopped = moment if isinstance(event, Pause) else None
    if stopped:
        yield stopped, chronicle.now


def _without(spans: list[Span], holes: Sequence[Span]) -> list[Span]:
    for first, last in (hole for hole in holes if hole[0] < hole[1]):
        pieces = (piece for start, end in spans for piece in ((start, min(end, first)), (max(start, last), end)))
        spans = [(start, end) for start, end in pieces if start < end]
    return spans


def _length(spans: Sequence[Span], since: datetime | None) -> timedelta:
    lengths = (end - max(start, since or start) for start, end in spans)
    return sum((length for length in lengths if length > timedelta(0)), timedelta(0))
