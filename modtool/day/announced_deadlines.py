"""A deadline that the moderator has announced in the thread, and that the game file lacks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from modtool.day.announcements import Announcement, moderators_posts, own_lines
from modtool.errors import ModtoolError
from modtool.game.events.phases import Deadline, Phase
from modtool.game.timeline import Timeline, is_over
from modtool.notes import Blank, fix, warning
from modtool.order import When, order
from modtool.posts import Post
from modtool.settings import Rules
from modtool.times import has_zone, parse_duration, parse_moment, show_time

_MAY_SPEAK_OF_IT = re.compile(r"(?i)deadline|\beod|\bend|clos|last|exten|you have|remain|left|nightfall")
_DEADLINE = re.compile(
    r"(?i)\b(?:deadline|eod ?\d?\b|end of (?:the )?day(?: \d+)?|nightfall|(?:and|it) (?:ends|will end)"
    r"|you have(?= \d| until)"
    r"|(?:day|cycle|phase|voting|votes)(?: \w+)? (?:(?:will |now )*(?:ends?|closes?|lasts?)|is (?=extended|shortened)))"
    r"|\bextend(?:ing|ed)? (?:the |this |to)?(?:day|deadline)|\bextension"
)
# A rule for every day, a possibility, or another kind of deadline.
_NOT_TODAYS = re.compile(
    r"(?i)\b(?:if|unless|each|every|may|can|request\w*|night(?!fall)|actions?|confirm\w*|prod\w*|replac\w*)\b|\?"
)
_LEAD_IN = re.compile(
    r"(?i)(?:\W|(?:for |of )?day \d+|\b(?:is|now|will|be|set|for|has|been|was|still|moved?s?|changed|extended|shortened"
    r"|pushed|back|to|at|on|until|about|around|roughly|expired|today(?!\W+(?:at )?\d))\b)*"
)
_END_OF_TIME = re.compile(
    r"[.!] (?=[A-Z][a-z]* [a-z])|[()]|,(?!.*\d)|, in | (?:and|to|so|or|from now|left|remaining)\b"
)
_MOVED = re.compile(r"(?i)\b(?:exten[ds]\w*|shortened|postponed|pushed|paused|frozen|suspended|moved|lifted|removed)\b")
_BY = re.compile(r"(?i)\bby (?P<length>\d[\w .]{1,30}?(?:h|hours?|hrs?|d|days?|min\w*))\b")
_SENTENCE = re.compile(r"(?<=[a-z)\d][.!?]) (?=[A-Z][a-z]* [a-z])")
_AS_SHOWN = re.compile(r"[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} \d{4}, \d\d:\d\d")  # by `show_time`
_TIME_TO_TELL = timedelta(hours=1)
_MOST_CUTS = 5
_LONGEST_TIME = 120
_MINUTE = timedelta(minutes=1)
_FURTHEST_ZONE = timedelta(hours=14)


@dataclass(frozen=True)
class SaidDeadline:
    """What one post says of it."""

    post: Post
    times: tuple[When, ...]  # as exactly as each was given; there are none if it only says that the deadline moves
    named: datetime | None  # the likeliest moment, where one was given
    moves_by: timedelta | None = None


def announced_deadline(day: Timeline) -> Announcement | None:
    """The latest word on it counts, unless the game file has spoken since. `day` has the players' extensions in."""
    recorded = [(step.post, event) for step in day.steps for event in step.events if isinstance(event, Deadline)]
    since = [post for post in day.posts if not (is_over(day) or (recorded and post.number <= recorded[-1][0]))]
    has_agreed = False
    for said in said_deadlines(day, since):
        # A count repeats what the file has, and so is no answer to what a moderator wrote before it.
        is_from_the_file = bool(_AS_SHOWN.search(said.post.html))
        if not (is_from_the_file and has_agreed) and not _is_known(said, day, [event for _, event in recorded]):
            return _announcement(day, said)
        if not is_from_the_file:
            return None
        has_agreed = True
    return None


def _is_known(said: SaidDeadline, day: Timeline, recorded: Sequence[Deadline]) -> bool:
    """A time is, if the game file has it. That the deadline moves is, if it has just been moved."""
    if said.times:
        known = {day.deadline, *(event.deadline for event in day.game.events if isinstance(event, Phase | Deadline))}
        return any(due and when.earliest <= due <= when.latest for when in said.times for due in known)
    is_by_vote = day.deadline != day.closing.deadline
    lately = (order(said.post.when, event.time + _TIME_TO_TELL) != "after" for event in recorded if event.time)
    return day.deadline is None or is_by_vote or any(lately)


def said_deadlines(day: Timeline, posts: Sequence[Post]) -> Iterator[SaidDeadline]:
    """The latest first."""
    for post in moderators_posts(day, posts, _MAY_SPEAK_OF_IT):
        sentences = [one for line in own_lines(post.html) for one in _SENTENCE.split(line) if _DEADLINE.search(one)]
        sentences = [one for one in sentences if not _NOT_TODAYS.search(one)]
        texts = (one[found.end() :] for one in sentences for found in _DEADLINE.finditer(one))
        found = [time for text in texts if (time := _time_in(text, post, day.game.rules))]
        if found:
            yield SaidDeadline(post, tuple(when for when, _ in found), found[-1][1])
        elif moved := next(filter(_MOVED.search, sentences), None):
            by = _BY.search(moved)
            length = parse_duration(by["length"]) if by else None
            yield SaidDeadline(post, (), None, length and (-length if "shorten" in moved.lower() else length))


def _time_in(text: str, post: Post, rules: Rules) -> tuple[When, datetime | None] | None:
    """The time that the text begins with, if it was still to come: how wide it is, and its moment if it names one."""
    if post.time is None:
        return None
    text = _LEAD_IN.sub("", text[:_LONGEST_TIME], count=1).rstrip(".!) ")
    cuts = [found.start() for found in _END_OF_TIME.finditer(text)][:_MOST_CUTS]
    for words in (text[:end].strip() for end in (len(text), *reversed(cuts))):
        if length := parse_duration(words.lower().removeprefix("in ")):
            # Nobody means "in 3 days" to the minute.
            return When.around(post.time + length, max(length / 3, 2 * _MINUTE) + post.time_slack), post.time + length
        slack = _MINUTE if has_zone(words) or rules.timezone else _FURTHEST_ZONE
        for typed, span in ((words, _MINUTE), (f"{words} 23:59", timedelta(days=1))) if words else ():
            with suppress(ModtoolError):
                # In another zone, "8pm" may be that of a day earlier.
                first, time = (
                    parse_moment(typed, rules.zone, now, rules.date_order) for now in (post.time - slack, post.time)
                )
                if time + slack > post.time:
                    return When(max(first - span - slack, post.time), time + slack), time if typed == words else None
    return None


def _announcement(day: Timeline, said: SaidDeadline) -> Announcement:
    zone, held = day.game.rules.zone, day.deadline
    named = said.named or (held + said.moves_by if held and said.moves_by else None)
    ends = [moment for when in said.times for moment in (when.earliest, when.latest)]
    readings: Sequence[datetime | None] = ends or [named]
    has = f"has {show_time(held, zone)}" if held else "has none"
    take = f"The deadline is {show_time(named, zone)}" if named else "Give the deadline"
    keep = f"It stays {show_time(held, zone)}" if held else "There is no deadline"
    fixes = (
        fix(take, "record deadline", when=_typed(named) if named else Blank("WHEN")),
        fix(keep, "record deadline", when=_typed(held) if held else "none"),
    )
    note = warning(
        f"Post {said.post.number} {'gives a' if ends else 'moves the'} deadline, but the game file {has}.", *fixes
    )
    return Announcement(note, tuple(replace(day, deadline=due) for due in readings))


def _typed(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes" if moment.second == 0 else "seconds")
