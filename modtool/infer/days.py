"""Where each day begins. No one sign is enough, as moderators word things freely and copy old posts."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import dropwhile, groupby

from modtool.errors import ModtoolError
from modtool.infer.mod_notices import ModNotice
from modtool.notes import fix
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post

MAX_DAYS = 100
NIGHT_SILENCE = timedelta(hours=18)

_ENOUGH = 4  # the weight of signs that makes a dawn
_SAYS_SO = phrase("infer.opened-there")


@dataclass(frozen=True)
class FoundDay:
    number: int
    start: int
    why: Phrase
    numbered: bool = False  # the moderator gave its number
    announced: bool = False  # the moderator said in words that it began here


@dataclass(frozen=True)
class _Pause:
    """Moderators' posts with no player's between them."""

    notices: tuple[ModNotice, ...]
    silence: timedelta  # between the players' posts on either side
    played_on: bool  # a vote follows


@dataclass
class _Today:
    """What has been seen of a day so far."""

    day: FoundDay
    counted: bool = False  # a count has shown votes
    dusk: bool = False
    alive: int | None = None
    last_count: ModNotice | None = None
    dusk_since_count: bool = False
    longest_pause: _Pause | None = None  # since the last count

    def see(self, notices: Iterable[ModNotice]) -> None:
        for notice in notices:
            self.alive = notice.alive or self.alive
            if notice.count:
                self.counted |= notice.shows_votes
                self.last_count, self.dusk_since_count, self.longest_pause = notice, False, None
            if notice.ends_day or notice.at_night:
                self.dusk = self.dusk_since_count = True

    def has_more_alive_than(self, notice: ModNotice) -> bool:
        return bool(self.alive and notice.alive and notice.alive < self.alive)


def find_days(posts: Sequence[Post], notices: Sequence[ModNotice], votes: Sequence[int]) -> list[FoundDay]:
    """The days that the thread shows. `votes` are the numbers of the players' posts that may hold a vote."""
    pauses = list(_pauses(posts, notices, votes))
    opening = pauses.pop(0).notices if notices and notices[0].post is posts[0] else ()
    days = [_first_day(posts[0], opening, notices[len(opening) :])]
    today = _Today(days[0])
    for pause in pauses:
        voted = bisect_left(votes, pause.notices[0].number) - bisect_left(votes, today.day.start)
        counted = today.counted or any(notice.shows_votes for notice in pause.notices)
        day = _opened_again(pause, today)
        if not day and (voted or counted):
            day = _dawn(pause, today) or _after_a_night(pause, today) or _missed_dawn(pause, today)
        if not day:
            today.see(pause.notices)
            today.longest_pause = _longer(today.longest_pause, pause)
            continue
        # With next to no play since the last dawn, that one was a step of the same night.
        if day.number == today.day.number or not (counted or voted > 2 or day.numbered or len(days) == 1):
            day = replace(day, number=days.pop().number)
        days.append(day)
        if len(days) > MAX_DAYS:
            raise ModtoolError(f"The thread seems to have over {MAX_DAYS} days.", fix("Start a game file", "new"))
        today = _Today(day)
        # What a day's first post says of the night or of the day before is no part of that day.
        first = [n for n in pause.notices if n.number == day.start and not (n.ends_day or n.shows_votes)]
        today.see(replace(notice, at_night=False) for notice in first)
        today.see(notice for notice in pause.notices if notice.number > day.start)
    return days


def _pauses(posts: Sequence[Post], notices: Sequence[ModNotice], votes: Sequence[int]) -> Iterator[_Pause]:
    by_number = {notice.number: notice for notice in notices}
    for official, group in groupby(range(len(posts)), key=lambda index: posts[index].number in by_number):
        places = list(group)
        if official:
            before, after = posts[max(places[0] - 1, 0)].time, posts[min(places[-1] + 1, len(posts) - 1)].time
            yield _Pause(
                tuple(by_number[posts[index].number] for index in places),
                silence=after - before if before and after else timedelta(0),
                played_on=bool(votes) and votes[-1] > posts[places[-1]].number,
            )


def _longer(earlier: _Pause | None, later: _Pause) -> _Pause:
    return earlier if earlier and earlier.silence > later.silence else later


def _first_day(first: Post, opening: Sequence[ModNotice], later: Sequence[ModNotice]) -> FoundDay:
    """The thread's first day, which need not be day 1. Its first counts tell, as the opening post may be edited."""
    labels = [notice.label for notice in later if notice.count][:2]
    number = labels[0] if len(set(labels)) == 1 else None
    if not labels:
        number = _day_of_the_thread(opening, later)
    for notice in reversed(opening[1:]):
        if notice.opens_day in (0, number or 1) or notice.heading == (number or 1):
            return FoundDay(number or 1, notice.number, _SAYS_SO, bool(number or notice.opens_day), announced=True)
    return FoundDay(number or 1, first.number, phrase("infer.thread-begins"), bool(number))


def _day_of_the_thread(opening: Sequence[ModNotice], later: Sequence[ModNotice]) -> int | None:
    """The one day that the opening posts announce, unless the thread goes on to tell of earlier ones."""
    numbers = {n.label for n in opening if n.label and n.label == (n.opens_day or n.heading)}
    if len(numbers) != 1:
        return None
    number, dusk = numbers.pop(), False
    for notice in (*opening[1:], *later):
        other = notice.opens_day or notice.heading
        if other and (other < number or (other == number and (dusk or notice.deaths) and notice not in opening)):
            return None
        dusk |= notice.ends_day
    return number


def _opened_again(pause: _Pause, today: _Today) -> FoundDay | None:
    """The real start of a day that was taken to have begun: after confirmations, or a night with open talk."""
    day = today.day
    if day.announced or today.counted:
        return None
    for notice in pause.notices:
        if notice.shows_votes or (notice.ends_day and notice.opens_day != day.number):
            break
        if notice.opens_day == day.number or (notice.opens_day == 0 and day.number == 1 and not today.dusk):
            return FoundDay(day.number, notice.number, _SAYS_SO, day.numbered or bool(notice.opens_day), announced=True)
    return None


def _dawn(pause: _Pause, today: _Today) -> FoundDay | None:
    """Adds up the signs of a new day, and starts it at the most telling of them."""
    number, here = today.day.number, pause.notices
    opens = [n for n in here if n.opens_day is not None and (n.opens_day != number or not n.count)]
    numbered = [n for n in opens if n.opens_day == number + 1][:1]
    morning = [n for n in here if _gives_nights_result(n, number)]
    relabelled = [n for n in here if number + 1 in (n.label, n.heading)][:1]
    dusk, deaths, fewer = _signs_of_a_night(pause, today)
    weights = (
        4 if numbered else 2 * bool(opens),
        3 if any(n.ends_night == number for n in morning) else 2 * bool(morning),
        3 if any(n.heading == number + 1 and not n.count for n in here) else 2 * bool(relabelled),
        dusk + bool(deaths) + bool(fewer),
        2 if pause.silence >= NIGHT_SILENCE and (dusk or deaths or opens or morning) else 0,
    )
    if sum(weights) < _ENOUGH:
        return None
    starts = (
        (numbered or opens, _SAYS_SO),
        (morning, phrase("infer.nights-result")),
        ([notice for notice in relabelled if not notice.shows_votes], phrase("infer.first-numbered")),
        (deaths or fewer, phrase("infer.fewer-alive")),
    )
    for notices, why in starts:
        if notices:
            return FoundDay(number + 1, notices[-1].number, why, bool(numbered or relabelled), bool(opens))
    return None


def _gives_nights_result(notice: ModNotice, day: int) -> bool:
    recent = notice.ends_night is not None and (notice.ends_night == 0 or notice.ends_night >= day - 1)
    return recent and (notice.ends_day or not notice.shows_votes)


def _signs_of_a_night(pause: _Pause, today: _Today) -> tuple[bool, list[ModNotice], list[ModNotice]]:
    """Whether the day has ended; then the notices since that tell of a kill, and those that have fewer alive."""
    from_dusk = _from_dusk(pause)
    since = from_dusk[1:] if from_dusk and not today.dusk else pause.notices
    deaths = [n for n in since if any(not death.lynched for death in n.deaths) and not n.ends_day]
    fewer = [n for n in since if today.has_more_alive_than(n) and not n.shows_votes]
    return today.dusk or bool(from_dusk), deaths, fewer


def _from_dusk(pause: _Pause) -> list[ModNotice]:
    return list(dropwhile(lambda notice: not (notice.ends_day or notice.at_night), pause.notices))


def _after_a_night(pause: _Pause, today: _Today) -> FoundDay | None:
    """A new day where one ends, the moderator posts after a silence or with news of a morning, and voting resumes."""
    night = _from_dusk(pause)[1:]
    news = any(n.daybreak or n.opens_day == 0 for n in night if not n.ends_day)
    if night and pause.played_on and (news or pause.silence >= NIGHT_SILENCE):
        return FoundDay(today.day.number + 1, pause.notices[-1].number, phrase("infer.after-a-night"))
    return None


def _missed_dawn(pause: _Pause, today: _Today) -> FoundDay | None:
    """A new day that only a count shows. It began at the longest silence since the count before."""
    count, last = next((notice for notice in pause.notices if notice.count), None), today.last_count
    if not count or not today.longest_pause:
        return None
    longest = _longer(today.longest_pause, pause)
    quiet = longest.silence >= NIGHT_SILENCE
    relabelled = count.label == today.day.number + 1 and (not last or last.label != count.label)
    smaller = today.has_more_alive_than(count) or bool(last and 0 < _size(count) < _size(last) - 1)
    dusk = today.dusk_since_count
    if not ((relabelled and (dusk or smaller)) or (dusk and smaller and quiet)):
        return None
    start = (today.longest_pause if longest is pause and count.shows_votes else longest).notices[-1]
    why = phrase("infer.quietest", post=count.number)
    return FoundDay(today.day.number + 1, start.number, why, relabelled)


def _size(notice: ModNotice) -> int:
    return len(notice.count.named) if notice.count and notice.count.not_voting else 0
