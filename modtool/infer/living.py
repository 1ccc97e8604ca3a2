"""Who is alive on each day."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from modtool.infer.days import FoundDay
from modtool.infer.evidence import Evidence
from modtool.infer.notices import Notice
from modtool.infer.seats import Seating

_POSTS_TO_TURN_UP = 10  # for each seat
_PARTING_POSTS = 2  # the dead may say goodbye


class Sign(IntEnum):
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
class Fate:
    seat: str  # its last holder
    post: int
    why: str
    lynched: bool = False


@dataclass
class DayRoll:
    """One day's living, and what happened to them."""

    day: FoundDay
    until: int  # the next day's first post, or one past the thread's last
    living: list[str] = field(default_factory=list)  # as the day began
    before: list[Fate] = field(default_factory=list)  # deaths since the day before
    during: list[Fate] = field(default_factory=list)
    resets: list[int] = field(default_factory=list)
    dusk: int | None = None
    stated: Notice | None = None  # where the moderator says how many live or how many votes it takes
    guessed: list[str] = field(default_factory=list)  # seats that might as well be alive as dead

    @property
    def agrees(self) -> bool:
        return not self.stated or len(self.living) in sizes_stated(self.stated)


def sizes_stated(notice: Notice) -> tuple[int, ...]:
    """How many are alive, by the moderator's word."""
    by_majority = (2 * notice.majority - 1, 2 * notice.majority - 2) if notice.majority else ()
    return (notice.alive,) if notice.alive and (not by_majority or notice.alive in by_majority) else by_majority


class Roll:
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

    def call(self, chosen: int, alive: Sequence[str], dead: Sequence[str]) -> list[DayRoll]:
        """`alive` and `dead` are the moderator's word on the day of number `chosen`."""
        rolls: list[DayRoll] = []
        living = list(self._posts)
        for index, day in enumerate(self._days):
            told: dict[str | None, Sign] = {}
            if day.number <= chosen:
                told |= {self._seat(name, self._end(index) - 1): Sign.TOLD_ALIVE for name in alive}
            if day.number == chosen:
                told |= {self._seat(name, self._end(index) - 1): Sign.TOLD_DEAD for name in dead}
            rolls.append(roll := self._day(index, living, told))
            living = [seat for seat in roll.living if seat not in (fate.seat for fate in roll.during)]
        return rolls

    def _seat(self, name: str, post: int) -> str | None:
        for handover in self._returns:
            if name == handover.substitute and post >= (handover.post or 0):
                return self._holder.get(handover.leaver)
        return self._holder.get(name)

    def _end(self, index: int) -> int:
        return self._days[index + 1].start if index + 1 < len(self._days) else self._evidence.posts[-1].number + 1

    def _day(self, index: int, living: list[str], told: dict[str | None, Sign]) -> DayRoll:
        day, end = self._days[index], self._end(index)
        first_word = min((n for posts in self._posts.values() for n in posts if n >= day.start), default=end)
        since = self._days[index - 1].start + 1 if index else 0
        opens_game = [notice for notice in self._evidence.opening[1:] if notice.number == day.start]
        notices = [*opens_game, *(n for n in self._evidence.later if since <= n.number < end)]
        overnight = [n for n in notices if n.number < first_word]
        # A count with votes in it, posted before anyone has spoken, is the last of the day before.
        today = [n for n in notices if n.number >= (first_word if n.shows_votes else day.start)]
        roll = DayRoll(
            day, end, dusk=_dusk([n for n in today if n.number >= first_word], self._evidence.vote_like, end)
        )
        in_play = [n for n in today if n.number >= first_word and (roll.dusk is None or n.number < roll.dusk)]
        roll.during = self._deaths_by_day(in_play, [s for s in living if told.get(s) is None])
        roll.resets = [notice.number for notice in in_play if notice.resets]
        first_death = min((fate.post for fate in roll.during), default=end)
        whole_day = [notice for notice in today if notice.number < first_death]
        roll.stated = _stated(whole_day if index else [*self._evidence.opening[1:][-1:], *whole_day], day.start)

        signs = {seat: self._sign(seat, day, overnight, whole_day) for seat in living}
        signs |= {fate.seat: Sign.PLAYING for fate in roll.during}
        signs |= {seat: sign for seat, sign in told.items() if seat in signs and seat}
        ranked = sorted(living, key=lambda seat: (signs[seat], self._posts[seat][-1:]))
        dead = _how_many_dead([signs[seat] for seat in ranked], sizes_stated(roll.stated) if roll.stated else ())
        roll.living = [seat for seat in living if seat not in ranked[:dead]]
        roll.before = [self._fate(seat, signs[seat], day, overnight) for seat in ranked[:dead]]
        if 0 < dead < len(ranked) and signs[ranked[dead - 1]] == signs[ranked[dead]]:
            roll.guessed = [seat for seat in ranked if signs[seat] == signs[ranked[dead]]]
        elif not roll.stated:
            doubtful = (Sign.MENTIONED, Sign.DISPUTED)
            roll.guessed = [
                s for s in ranked if signs[s] in doubtful or (s in roll.living and self._is_absent(s, signs))
            ]
        return roll

    def _is_absent(self, seat: str, signs: dict[str, Sign]) -> bool:
        """Known only from the opening post, long after the others have begun to play."""
        late = len(self._evidence.posts) > _POSTS_TO_TURN_UP * len(self._posts)
        return late and signs[seat] == Sign.SILENT and not self._posts[seat] and not self._counts[seat]

    def _obituary(self, seat: str, notices: Sequence[Notice], day: int) -> Fate | None:
        for notice in reversed(notices):
            for death in notice.deaths:
                if self._seat(death.name, notice.number) == seat:
                    return Fate(seat, notice.number, f"post {notice.number}", death.lynched)
        for notice in self._evidence.opening:
            for death in notice.deaths:
                if self._holder.get(death.name) == seat and death.phase is not None and death.phase < day:
                    return Fate(seat, notice.number, "the opening post", death.lynched)
        if seat in self._dead_by_now and self._days[0].number > 1 and not self._posts[seat]:
            return Fate(seat, self._days[0].start, "the opening post")  # of a thread for a later day
        return None

    def _sign(self, seat: str, day: FoundDay, overnight: Sequence[Notice], today: Sequence[Notice]) -> Sign:
        posts = sum(number >= day.start for number in self._posts[seat])
        counts = [notice.number for notice in today if notice.count]
        whole = [notice.number for notice in today if notice.count and notice.count.not_voting]
        counted = sum(number >= counts[0] for number in self._counts[seat]) if counts else 0
        announced = self._obituary(seat, overnight, day.number)
        if posts > _PARTING_POSTS and (counted or not announced or posts > 3 * _PARTING_POSTS):
            return Sign.PLAYING if counted or not whole else Sign.SPOKE
        if announced:
            still = counted and (counted > 1 or posts or counts[-1] in self._counts[seat])
            plays_on = not whole and (posts > _PARTING_POSTS or self._has_voted(seat, day))
            return Sign.DISPUTED if still or plays_on else Sign.ANNOUNCED
        if counted and not self._posts[seat]:
            return Sign.SILENT
        if counted:
            return Sign.COUNTED if posts or counts[-1] in self._counts[seat] or counted > 1 else Sign.SILENT
        if whole and (not posts or len(whole) > 1):
            return Sign.LEFT_OUT
        if posts:
            return Sign.SPOKE
        unseen = not self._posts[seat] and not self._counts[seat]
        if unseen and self._evidence.counts and day is not self._days[0]:
            return Sign.LEFT_OUT
        if seat in self._dead_by_now:
            return Sign.DISPUTED
        last_word = max(self._posts[seat], default=-1)
        since = (notice for notice in overnight if notice.number > last_word and not notice.leaving)
        named = any(self._seat(name, n.number) == seat for n in since for name in n.mentioned if name not in n.spared)
        return Sign.MENTIONED if named and day is not self._days[0] else Sign.SILENT

    def _has_voted(self, seat: str, day: FoundDay) -> bool:
        return not set(self._evidence.votes_by(seat, day.start)).isdisjoint(self._posts[seat])

    def _fate(self, seat: str, sign: Sign, day: FoundDay, overnight: Sequence[Notice]) -> Fate:
        if sign == Sign.TOLD_DEAD:
            return Fate(seat, day.start, "--dead")
        why = "in none of the day's counts" if sign == Sign.LEFT_OUT else "silent since"
        return self._obituary(seat, overnight, day.number) or Fate(seat, day.start, why)

    def _deaths_by_day(self, notices: Sequence[Notice], living: Sequence[str]) -> list[Fate]:
        """A death in the middle of a day: the victim was there, is not seen again, and the others play on."""
        fates: dict[str, Fate] = {}
        first = notices[0].number if notices else 0
        for notice in notices:
            for death in notice.deaths:
                seat = self._seat(death.name, notice.number)
                if seat not in living or not seat or seat in fates or death.lynched:
                    continue
                seen = (*self._posts[seat], *self._counts[seat])
                was_there = any(self._start_of(first) <= number <= notice.number for number in seen)
                # One who has not been seen today may be removed for just that, unless the death is old news.
                was_there |= not self._evidence.counts and self._evidence.obituaries[death.name][0] == notice.number
                posts = sum(number > notice.number for number in self._posts[seat])
                counts = sum(number > notice.number for number in self._counts[seat])
                if was_there and posts <= _PARTING_POSTS and counts <= (0 if posts else 1):
                    fates[seat] = Fate(seat, notice.number, f"post {notice.number}")
        return list(fates.values())

    def _start_of(self, post: int) -> int:
        return max(day.start for day in self._days if day.start <= post or day is self._days[0])


def _dusk(today: Sequence[Notice], votes: Sequence[int], end: int) -> int | None:
    """The post that ends the day, unless counting or voting goes on after it."""
    counts = [notice.number for notice in today if notice.count and not notice.ends_day]
    for notice in today:
        votes_after = bisect_left(votes, end) - bisect_right(votes, notice.number)
        if notice.ends_day and votes_after < 3 and len(counts) - bisect_right(counts, notice.number) < 2:
            return notice.number
    return None


def _stated(today: Sequence[Notice], start: int) -> Notice | None:
    """Moderators copy yesterday's footer and mend it later, so the latest of the usual figures holds."""
    stating = [notice for notice in today if notice.number >= start and sizes_stated(notice)]
    stating = [notice for notice in stating if notice.count or not notice.ends_day or notice.number == start] or stating
    if not stating:
        return None
    [(half, _)] = Counter(sizes_stated(notice)[0] // 2 for notice in reversed(stating[-3:])).most_common(1)
    agreeing = [notice for notice in stating if sizes_stated(notice)[0] // 2 == half]
    return next((notice for notice in reversed(agreeing) if notice.alive), agreeing[-1])


def _how_many_dead(signs: Sequence[Sign], sizes: Sequence[int]) -> int:
    """`signs` are in order. The moderator's figure decides among the seats that leave room for doubt."""
    likely = sum(sign <= (Sign.DISPUTED if sizes else Sign.MENTIONED) for sign in signs)
    least = sum(sign <= Sign.ANNOUNCED for sign in signs)
    most = sum(sign <= Sign.SPOKE for sign in signs)
    fitting = [len(signs) - size for size in sizes if least <= len(signs) - size <= most]
    return min(fitting, key=lambda dead: abs(dead - likely), default=likely)
