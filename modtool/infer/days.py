"""Where each day begins. No one sign is enough, as moderators word things freely and copy old posts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import groupby

from modtool.infer.notices import Notice
from modtool.posts import Post

NIGHT_SILENCE = timedelta(hours=18)
_ENOUGH = 4  # the weight of signs that makes a dawn


@dataclass(frozen=True)
class FoundDay:
    number: int
    start: int
    why: str
    numbered: bool = False  # the moderator gave its number
    announced: bool = False  # the moderator said in words that it began here
    sure: bool = True


@dataclass(frozen=True)
class _Pause:
    """Moderators' posts with no player's between them."""

    notices: tuple[Notice, ...]
    silence: timedelta  # between the players' posts on either side
    played_on: bool  # several votes follow


def find_days(posts: Sequence[Post], notices: Sequence[Notice], votes: Sequence[int]) -> list[FoundDay]:
    """`votes` are the numbers of the players' posts that may hold a vote."""
    pauses = list(_pauses(posts, notices, votes))
    opening = pauses.pop(0).notices if notices and notices[0].post is posts[0] else ()
    days = [_first_day(posts, opening, notices)]
    today: list[Notice] = [notice for notice in opening if notice.number >= days[0].start > posts[0].number]
    passed: list[_Pause] = []  # since the last count
    for pause in pauses:
        day = days[-1]
        voted = bisect_left(votes, pause.notices[0].number) - bisect_left(votes, day.start)
        counted = any(notice.count and notice.count.has_votes for notice in (*today, *pause.notices))
        if again := _opened_again(pause, day, today):
            days[-1] = replace(day, start=again.number, why=_says_so(again), announced=True)
            today, passed = [notice for notice in pause.notices if notice.number >= again.number], []
        elif (voted or counted) and (dawn := _dawn(pause, day, today) or _missed_dawn(pause, passed, day, today)):
            if counted or voted > 2 or dawn.numbered or len(days) == 1:
                days.append(dawn)
            else:
                days[-1] = replace(dawn, number=day.number)
            today, passed = [notice for notice in (*today, *pause.notices) if notice.number > dawn.start], []
            today[:0] = [_after_dawn(notice) for notice in pause.notices if notice.number == dawn.start]
        else:
            today += pause.notices
            passed = [pause] if any(notice.count for notice in pause.notices) else [*passed, pause]
    return days


def _after_dawn(notice: Notice) -> Notice:
    """Without what the post says of the day before."""
    closing = notice.ends_day or (notice.count and notice.count.has_votes)
    return Notice(notice.post) if closing else replace(notice, at_night=False)


def _pauses(posts: Sequence[Post], notices: Sequence[Notice], votes: Sequence[int]) -> Iterator[_Pause]:
    by_number = {notice.number: notice for notice in notices}
    for official, group in groupby(range(len(posts)), key=lambda index: posts[index].number in by_number):
        places = list(group)
        if official:
            before, after = posts[max(places[0] - 1, 0)].time, posts[min(places[-1] + 1, len(posts) - 1)].time
            silence = after - before if before and after else timedelta(0)
            played_on = len(votes) - bisect_left(votes, posts[places[-1]].number) > 2
            yield _Pause(tuple(by_number[posts[index].number] for index in places), silence, played_on)


def _says_so(notice: Notice) -> str:
    return "the moderator opens it there"


def _first_day(posts: Sequence[Post], opening: Sequence[Notice], notices: Sequence[Notice]) -> FoundDay:
    """A thread may hold a later day alone. Its first counts tell; the opening post may have been edited since."""
    labels = [notice.label for notice in notices[len(opening) :] if notice.count][:2]
    number = labels[0] if labels and labels[0] and len(set(labels)) == 1 else None
    if not labels and len(opening) == 1 and opening[0].opens_day == opening[0].label:
        number = opening[0].opens_day
    for notice in reversed(opening[1:]):
        if notice.opens_day in (0, number or 1):
            return FoundDay(number or 1, notice.number, _says_so(notice), bool(number or notice.opens_day), True)
    return FoundDay(number or 1, posts[0].number, "the thread begins there", bool(number))


def _opened_again(pause: _Pause, day: FoundDay, today: Sequence[Notice]) -> Notice | None:
    """The real start of a day that was taken to have begun: after confirmations, or a night with open talk."""
    if day.announced or any(notice.count and notice.count.has_votes for notice in today):
        return None
    for notice in pause.notices:
        if notice.count and notice.count.has_votes:
            return None
        if notice.opens_day == day.number or (
            notice.opens_day == 0 and day.number == 1 and not any(n.ends_day for n in today)
        ):
            return None if any(n.ends_day for n in pause.notices) else notice
    return None


def _dawn(pause: _Pause, day: FoundDay, today: Sequence[Notice]) -> FoundDay | None:
    here = pause.notices
    opens = [n for n in here if n.opens_day is not None and (n.opens_day != day.number or not n.count)]
    morning = [n for n in here if n.ends_night is not None and (n.ends_night == 0 or n.ends_night >= day.number - 1)]
    morning = [n for n in morning if not n.count or not n.count.has_votes or n.ends_day]
    relabelled = [n for n in here if day.number + 1 in (n.label, n.heading)]
    dusk = [n for n in (*today, *here) if n.ends_day or n.at_night]
    since_dusk = [n for n in here if not dusk or n.number > dusk[0].number]
    deaths = [n for n in since_dusk if any(not death.lynched for death in n.deaths) and not n.ends_day]
    fewer = [n for n in since_dusk if _fewer_alive(n, today) and not (n.count and n.count.has_votes)]
    numbered = any(n.opens_day == day.number + 1 for n in opens)
    weights = (
        4 if numbered else 2 * bool(opens),
        3 if any(n.ends_night == day.number for n in morning) else 2 * bool(morning),
        2 * bool(relabelled),
        bool(dusk) + bool(deaths) + bool(fewer),
        2 * (pause.silence >= NIGHT_SILENCE and bool(dusk or deaths or opens or morning)),
    )
    signs = opens or morning or relabelled or deaths or fewer
    if not signs and pause.silence >= NIGHT_SILENCE and pause.played_on and any(n in dusk for n in here[:-1]):
        return FoundDay(day.number + 1, here[-1].number, "play goes on there after a night")
    if sum(weights) < _ENOUGH or not signs or (signs[0].count and signs[0].count.has_votes and signs is relabelled):
        return None
    first = next(
        (n for n in opens if n.opens_day == day.number + 1), signs[-1] if signs is not relabelled else signs[0]
    )
    why = _says_so(first) if opens else "the night's result is there" if signs is not relabelled else "its first count"
    return FoundDay(day.number + 1, first.number, why, numbered or bool(relabelled), bool(opens))


def _fewer_alive(notice: Notice, today: Sequence[Notice]) -> bool:
    before = next((earlier.alive for earlier in reversed(today) if earlier.alive), None)
    return bool(before and notice.alive and notice.alive < before)


def _missed_dawn(pause: _Pause, passed: Sequence[_Pause], day: FoundDay, today: Sequence[Notice]) -> FoundDay | None:
    """Play goes on after a day has ended, so the next began at the longest silence since."""
    count = next((notice for notice in pause.notices if notice.count), None)
    last = next((notice for notice in reversed(today) if notice.count), None)
    if not count or not passed:
        return None
    longest = max((*passed, pause), key=lambda candidate: candidate.silence)
    dusk = any(n.ends_day or n.at_night for candidate in passed for n in candidate.notices)
    relabelled = count.label == day.number + 1 and (not last or last.label != count.label)
    smaller = _fewer_alive(count, today) or bool(last and len(_named(count)) < len(_named(last)) - 1)
    if dusk + relabelled + smaller + (longest.silence >= NIGHT_SILENCE) < 3 and not (relabelled and (dusk or smaller)):
        return None
    if longest is pause and longest.silence < NIGHT_SILENCE:
        longest = passed[-1]
    why = f"the count in post {count.number} is of a new day, and the thread was quiet until then"
    return FoundDay(day.number + 1, longest.notices[-1].number, why, relabelled)


def _named(notice: Notice) -> list[str]:
    return notice.count.named if notice.count and notice.count.not_voting else []


def usual(numbers: Sequence[int]) -> int | None:
    """The commonest; among equals, the latest."""
    return Counter(reversed(numbers)).most_common(1)[0][0] if numbers else None
