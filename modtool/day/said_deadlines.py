"""What a moderator's posts say of the day's deadline."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from modtool.day.announcements import moderators_posts, own_lines
from modtool.errors import ModtoolError
from modtool.game.timeline import Timeline
from modtool.order import When
from modtool.posts import Post
from modtool.settings import Rules
from modtool.times import TwoTimes, has_zone, parse_duration, parse_moment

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
_MOST_CUTS = 5
_LONGEST_TIME = 120
_MINUTE = timedelta(minutes=1)
_FURTHEST_ZONE = timedelta(hours=14)


@dataclass(frozen=True)
class SaidDeadline:
    """What one post says of it."""

    post: Post
    times: tuple[When, ...] = ()  # as exactly as each was given; there are none if it only says that it moves
    named: tuple[datetime, ...] = ()  # the moment that it names, or the two that "8pm EST" does in summer
    moves_by: timedelta | None = None


def said_deadlines(day: Timeline, posts: Sequence[Post]) -> Iterator[SaidDeadline]:
    """The latest first."""
    for post in moderators_posts(day, posts, _MAY_SPEAK_OF_IT):
        sentences = [one for line in own_lines(post.html) for one in _SENTENCE.split(line) if _DEADLINE.search(one)]
        sentences = [one for one in sentences if not _NOT_TODAYS.search(one)]
        texts = (one[found.end() :] for one in sentences for found in _DEADLINE.finditer(one))
        found = [said for text in texts if (said := _time_in(text, post, day.game.rules))]
        if found:
            yield replace(found[-1], times=tuple(when for said in found for when in said.times))
        elif moved := next(filter(_MOVED.search, sentences), None):
            by = _BY.search(moved)
            length = parse_duration(by["length"]) if by else None
            yield SaidDeadline(post, moves_by=length and (-length if "shorten" in moved.lower() else length))


def _time_in(text: str, post: Post, rules: Rules) -> SaidDeadline | None:
    """The time that the text begins with, if it was still to come."""
    if post.time is None:
        return None
    text = _LEAD_IN.sub("", text[:_LONGEST_TIME], count=1).rstrip(".!) ")
    cuts = [found.start() for found in _END_OF_TIME.finditer(text)][:_MOST_CUTS]
    for words in filter(None, (text[:end].strip() for end in (len(text), *reversed(cuts)))):
        if length := parse_duration(words.lower().removeprefix("in ")):
            slack = max(length / 3, 2 * _MINUTE) + post.time_slack  # nobody means "in 3 days" to the minute
            return SaidDeadline(post, (When.around(post.time + length, slack),), (post.time + length,))
        slack = _MINUTE if has_zone(words) or rules.timezone else _FURTHEST_ZONE
        for typed, span in ((words, _MINUTE), (f"{words} 23:59", timedelta(days=1))):
            named = _moments(typed, rules, post.time)
            if named and named[-1] + slack > post.time:
                first = min((*named, *_moments(typed, rules, post.time - slack)))  # elsewhere, "8pm" may be sooner
                when = When(max(first - span - slack, post.time), named[-1] + slack)
                return SaidDeadline(post, (when,), named if typed == words else ())
    return None


def _moments(typed: str, rules: Rules, now: datetime) -> tuple[datetime, ...]:
    try:
        return (parse_moment(typed, rules.zone, now, rules.date_order),)
    except TwoTimes as both:
        return both.earlier, both.later
    except ModtoolError:
        return ()
