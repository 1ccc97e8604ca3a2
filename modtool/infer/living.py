"""Who is alive on each day."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from modtool.infer.days import FoundDay
from modtool.infer.evidence import Evidence
from modtool.infer.mod_notices import ModNotice
from modtool.infer.seats import Seating
from modtool.phrasebook import Phrase, phrase

_POSTS_TO_TURN_UP = 10  # for each seat
_PARTING_POSTS = 2  # the dead may say goodbye


class LifeSign(IntEnum):
    """What the thread shows of a seat on one day, from surely dead to surely alive."""

    TOLD_DEAD = 0
    ANNOUNCED = 1
    LEFT_OUT = 2  # silent, and in none of the day's whole counts
    MENTIONED = 3  # silent since being named as the day began
    DISPUTED = 4  # said to be dead, but the counts go on naming it, or it plays on, or it is not said when
    SILENT = 5
    SPOKE = 6
    COUNTED = 7
    PLAYING = 8
    TOLD_ALIVE = 9


@dataclass(frozen=True)
class FoundDeath:
    seat: str  # its last holder
    post: int
    why: Phrase
    lynched: bool = False


@dataclass
class DayRoster:
    """One day's living, and what happened to them."""

    day: FoundDay
    until: int  # the next day's first post, or one past the thread's last
    living: list[str] = field(default_factory=list)  # as the day began
    before: list[FoundDeath] = field(default_factory=list)  # deaths since the day before
    during: list[FoundDeath] = field(default_factory=list)
    resets: list[int] = field(default_factory=list)
    dusk: int | None = None
    stated: ModNotice | None = None  # where the moderator says how many live or how many votes it takes
    guessed: list[str] = field(default_factory=list)  # seats that might as well be alive as dead

    @property
    def agrees(self) -> bool:
        return not self.stated or len(self.living) in sizes_stated(self.stated)


def sizes_stated(notice: ModNotice) -> tuple[int, ...]:
    """How many are alive, by the moderator's word."""
    by_majority = (2 * notice.majority - 1, 2 * notice.majority - 2) if notice.majority else ()
    return (notice.alive,) if notice.alive and (not by_majority or notice.alive in by_majority) else by_majority


class LivingFinder:
    """Weighs what the thread shows of each seat, day by day."""

    def __init__(self, evidence: Evidence, seating: Seating, days: Sequence[FoundDay]) -> None:
        self._evidence, self._days = evidence, days
        self._holder = {name: seat[-1] for seat in seating.seats for name in seat}
        self._returns = seating.returns
        undated = [death.name for notice in evidence.opening for death in notice.deaths if death.phase is None]
        dated = {death.name for notice in evidence.opening for death in notice.deaths if death.phase is not None}
        listed = [seat.name for seat in evidence.listed if seat.dead]
        self._dead_by_now = {self._holder.get(name) for name in (*undated, *listed) if name not in dated}
        self._posts: dict[str, list[int]] = {seat[-1]: [] for seat in seating.seats}
        self._counts: dict[str, list[int]] = {seat[-1]: [] for seat in seating.seats}
        for post in evidence.posts:
            if seat := self._seat(post.author, post.number):
                self._posts[seat].append(post.number)
        for count in evidence.counts:
            for seat in {self._seat(name, count.post.number) for name in count.named}:
                self._counts.get(seat or "", []).append(count.post.number)

    def rosters(self, chosen: int, alive: Sequence[str], dead: Sequence[str]) -> list[DayRoster]:
        """Each day's roster. `alive` and `dead` are the moderator's word on the day of number `chosen`."""
        rosters: list[DayRoster] = []
        living = list(self._posts)
        for index, day in enumerate(self._days):
            told: dict[str | None, LifeSign] = {}
            if day.number <= chosen:
                told |= {self._seat(name, self._end(index) - 1): LifeSign.TOLD_ALIVE for name in alive}
            if day.number == chosen:
                told |= {self._seat(name, self._end(index) - 1): LifeSign.TOLD_DEAD for name in dead}
            roster = self._roster(index, living, told)
            rosters.append(roster)
            died = {death.seat for death in roster.during}
            living = [seat for seat in roster.living if seat not in died]
        return rosters

    def _seat(self, name: str, post: int) -> str | None:
        for handover in self._returns:
            if name == handover.substitute and post >= (handover.post or 0):
                return self._holder.get(handover.leaver)
        return self._holder.get(name)

    def _end(self, index: int) -> int:
        return self._days[index + 1].start if index + 1 < len(self._days) else self._evidence.posts[-1].number + 1

    def _roster(self, index: int, living: list[str], told: dict[str | None, LifeSign]) -> DayRoster:
        day = self._days[index]
        roster = DayRoster(day, until=self._end(index))
        overnight, at_dawn, in_play = self._notices_around(index)
        roster.dusk = _dusk(in_play, self._evidence.vote_like, roster.until)
        before_dusk = [notice for notice in in_play if roster.dusk is None or notice.number < roster.dusk]
        roster.during = self._deaths_by_day(before_dusk, [seat for seat in living if seat not in told])
        roster.resets = [notice.number for notice in before_dusk if notice.resets]

        first_death = min((death.post for death in roster.during), default=roster.until)
        before_deaths = [notice for notice in (*at_dawn, *in_play) if notice.number < first_death]
        last_opening = self._evidence.opening[1:][-1:] if index == 0 else []
        roster.stated = _stated([*last_opening, *before_deaths], day.start)

        signs = {seat: self._sign(seat, day, overnight, before_deaths) for seat in living}
        signs |= {death.seat: LifeSign.PLAYING for death in roster.during}
        signs |= {seat: told[seat] for seat in living if seat in told}
        likeliest_dead_first = sorted(living, key=lambda seat: (signs[seat], self._posts[seat][-1:]))
        ranked = {seat: signs[seat] for seat in likeliest_dead_first}
        dead = _dead_among(ranked, roster.stated)
        roster.living = [seat for seat in living if seat not in dead]
        roster.before = [self._death_overnight(seat, signs[seat], day, overnight) for seat in dead]
        roster.guessed = self._guessed(roster, ranked, len(dead))
        return roster

    def _notices_around(self, index: int) -> tuple[list[ModNotice], list[ModNotice], list[ModNotice]]:
        """The notices from yesterday's start until a player speaks today; today's among them; and today's others."""
        start, end = self._days[index].start, self._end(index)
        since = self._days[index - 1].start + 1 if index else 0
        notices = [notice for notice in self._evidence.opening[1:] if notice.number == start]
        notices += [notice for notice in self._evidence.later if since <= notice.number < end]
        first_word = min((post for posts in self._posts.values() for post in posts if post >= start), default=end)
        overnight = [notice for notice in notices if notice.number < first_word]
        # A count with votes in it, posted before anyone has spoken, is the last of the day before.
        at_dawn = [notice for notice in overnight if notice.number >= start and not notice.shows_votes]
        return overnight, at_dawn, notices[len(overnight) :]

    def _guessed(self, roster: DayRoster, ranked: dict[str, LifeSign], dead: int) -> list[str]:
        """Seats with the same sign on both sides of the line between dead and living; else any with a weak sign."""
        signs = list(ranked.values())
        if 0 < dead < len(signs) and signs[dead - 1] == signs[dead]:
            return [seat for seat, sign in ranked.items() if sign == signs[dead]]
        if roster.stated:
            return []
        is_late = len(self._evidence.posts) > _POSTS_TO_TURN_UP * len(self._posts)
        absent = [seat for seat in roster.living if is_late and ranked[seat] == LifeSign.SILENT and self._unseen(seat)]
        return [seat for seat in ranked if ranked[seat] in (LifeSign.MENTIONED, LifeSign.DISPUTED) or seat in absent]

    def _unseen(self, seat: str) -> bool:
        """Whether the seat is known only from the opening post."""
        return not self._posts[seat] and not self._counts[seat]

    def _announced_death(self, seat: str, notices: Sequence[ModNotice], day: int) -> FoundDeath | None:
        for notice in reversed(notices):
            for death in notice.deaths:
                if self._seat(death.name, notice.number) == seat:
                    return FoundDeath(seat, notice.number, phrase("infer.in-post", post=notice.number), death.lynched)
        for notice in self._evidence.opening:
            for death in notice.deaths:
                if self._holder.get(death.name) == seat and death.phase is not None and death.phase < day:
                    return FoundDeath(seat, notice.number, phrase("infer.in-opening"), death.lynched)
        if seat in self._dead_by_now and self._days[0].number > 1 and not self._posts[seat]:
            return FoundDeath(seat, self._days[0].start, phrase("infer.in-opening"))  # of a thread for a later day
        return None

    def _sign(self, seat: str, day: FoundDay, overnight: Sequence[ModNotice], today: Sequence[ModNotice]) -> LifeSign:
        posts = sum(number >= day.start for number in self._posts[seat])
        counts = [notice.number for notice in today if notice.count]
        whole = [notice.number for notice in today if notice.count and notice.count.not_voting]
        counted = sum(number >= counts[0] for number in self._counts[seat]) if counts else 0
        announced = self._announced_death(seat, overnight, day.number)
        if posts > _PARTING_POSTS and (counted or not announced or posts > 3 * _PARTING_POSTS):
            return LifeSign.PLAYING if counted or not whole else LifeSign.SPOKE
        still_counted = counted and (counted > 1 or posts or counts[-1] in self._counts[seat])
        if announced:
            plays_on = not whole and (posts > _PARTING_POSTS or self._has_voted(seat, day))
            return LifeSign.DISPUTED if still_counted or plays_on else LifeSign.ANNOUNCED
        if counted:
            return LifeSign.COUNTED if still_counted and self._posts[seat] else LifeSign.SILENT
        if whole and (not posts or len(whole) > 1):
            return LifeSign.LEFT_OUT
        return LifeSign.SPOKE if posts else self._sign_of_silence(seat, day, overnight)

    def _sign_of_silence(self, seat: str, day: FoundDay, overnight: Sequence[ModNotice]) -> LifeSign:
        """The sign of a seat that has not posted today, and of which no count or announcement tells."""
        if self._unseen(seat) and self._evidence.counts and day is not self._days[0]:
            return LifeSign.LEFT_OUT
        if seat in self._dead_by_now:
            return LifeSign.DISPUTED
        last_word = max(self._posts[seat], default=-1)
        since = (notice for notice in overnight if notice.number > last_word and not notice.leaving)
        named = any(self._seat(name, n.number) == seat for n in since for name in n.mentioned if name not in n.spared)
        return LifeSign.MENTIONED if named and day is not self._days[0] else LifeSign.SILENT

    def _has_voted(self, seat: str, day: FoundDay) -> bool:
        return not set(self._evidence.votes_by(seat, day.start)).isdisjoint(self._posts[seat])

    def _death_overnight(self, seat: str, sign: LifeSign, day: FoundDay, overnight: Sequence[ModNotice]) -> FoundDeath:
        if sign == LifeSign.TOLD_DEAD:
            return FoundDeath(seat, day.start, phrase("infer.dead"))
        why = phrase("infer.left-out" if sign == LifeSign.LEFT_OUT else "infer.silent")
        return self._announced_death(seat, overnight, day.number) or FoundDeath(seat, day.start, why)

    def _deaths_by_day(self, notices: Sequence[ModNotice], living: Sequence[str]) -> list[FoundDeath]:
        """The deaths in the middle of a day: the victim was there, is not seen again, and the others play on."""
        deaths: dict[str, FoundDeath] = {}
        first = notices[0].number if notices else 0
        start = max(day.start for day in self._days if day.start <= first or day is self._days[0])
        for notice in notices:
            for death in notice.deaths:
                seat = self._seat(death.name, notice.number)
                if seat not in living or not seat or seat in deaths or death.lynched:
                    continue
                seen = (*self._posts[seat], *self._counts[seat])
                was_there = any(start <= number <= notice.number for number in seen)
                # One who has not been seen today may be removed for just that, unless the death is old news.
                was_there |= not self._evidence.counts and self._evidence.death_posts[death.name][0] == notice.number
                posts = sum(number > notice.number for number in self._posts[seat])
                counts = sum(number > notice.number for number in self._counts[seat])
                if was_there and posts <= _PARTING_POSTS and counts <= (0 if posts else 1):
                    deaths[seat] = FoundDeath(seat, notice.number, phrase("infer.in-post", post=notice.number))
        return list(deaths.values())


def _dusk(today: Sequence[ModNotice], votes: Sequence[int], end: int) -> int | None:
    """The post that ends the day, unless counting or voting goes on after it."""
    counts = [notice.number for notice in today if notice.count and not notice.ends_day]
    for notice in today:
        votes_after = bisect_left(votes, end) - bisect_right(votes, notice.number)
        if notice.ends_day and votes_after < 3 and len(counts) - bisect_right(counts, notice.number) < 2:
            return notice.number
    return None


def _stated(today: Sequence[ModNotice], start: int) -> ModNotice | None:
    """The notice that says how many live: the latest with the usual figure, as old footers get copied."""
    stating = [notice for notice in today if notice.number >= start and sizes_stated(notice)]
    stating = [notice for notice in stating if notice.count or not notice.ends_day or notice.number == start] or stating
    if not stating:
        return None
    [(half, _)] = Counter(sizes_stated(notice)[0] // 2 for notice in reversed(stating[-3:])).most_common(1)
    agreeing = [notice for notice in stating if sizes_stated(notice)[0] // 2 == half]
    return next((notice for notice in reversed(agreeing) if notice.alive), agreeing[-1])


def _dead_among(ranked: dict[str, LifeSign], stated: ModNotice | None) -> list[str]:
    """Picks the dead from `ranked`, which is in order. The moderator's figure decides among the doubtful seats."""
    signs = ranked.values()
    sizes = sizes_stated(stated) if stated else ()
    likely = sum(sign <= (LifeSign.DISPUTED if sizes else LifeSign.MENTIONED) for sign in signs)
    least = sum(sign <= LifeSign.ANNOUNCED for sign in signs)
    most = sum(sign <= LifeSign.SPOKE for sign in signs)
    fitting = [len(signs) - size for size in sizes if least <= len(signs) - size <= most]
    how_many = min(fitting, key=lambda dead: abs(dead - likely), default=likely)
    return list(ranked)[:how_many]
