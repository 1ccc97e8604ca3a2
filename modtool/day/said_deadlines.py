"""What a moderator's posts say of the running phase's deadline."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from modtool.day.announcements import moderators_posts, own_lines
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.order import When
from modtool.posts import Post
from modtool.settings import Rules
from modtool.times import TwoTimes, has_zone, parse_duration, parse_moment

_MAY_SPEAK_OF_IT = re.compile(
    r"(?i)deadline|\beod|\bend|clos|last|exten|shorten|until|fall|due|clock|timer|countdown|paus|hour|\bhrs?\b|min"
    r"|days|week|you have|(?:extra|more|another|\d) ?(?:day|[dh]\b|hr)"
)
_DEADLINE = re.compile(
    r"(?i)\b(?:deadline|eod ?\d?\b|end of (?:the )?day(?: \d+)?|nightfall|(?:and|it) (?:ends|will end)"
    r"|you have(?= \d)|(?:you(?: all)? (?:have|get)|giv(?:e|ing) you(?: all)?)(?= until)"
    r"|actions (?:are )?due"
    r"|(?:day|night|cycle|phase|voting|votes)(?: \w+)? "
    r"(?:(?:will |now )*(?:ends?|closes?|lasts?)|is (?=extended|shortened)))"
    r"|\bextend(?:ing|ed)? (?:the |this |to)?(?:day|night|deadline)|\bextension"
)
# A rule for every phase, a possibility, a refusal, or another kind of deadline.
_NOT_THIS_ONE = re.compile(
    r"(?i)\b(?:if|unless|each|every|may|can|request\w*|confirm\w*|prod\w*|replac\w*|never)\b|\?"
    r"|(?:\bno|\bnot|n['’]t)(?: \w+){0,3} (?:exten|mov|chang|paus|more time|extra)"
)
_OTHER_PHASE = {
    "day": re.compile(r"(?i)\b(?:night(?!fall)|actions?)\b"),
    "night": re.compile(r"(?i)\b(?:day \d|the day|eod|vot)"),
}
_LEAD_IN = re.compile(
    r"(?i)(?:\W|(?:for |of )?day \d+|\b(?:is|now|will|be|set|for|has|been|was|still|moved?s?|changed|extended|shortened"
    r"|pushed|back|to|at|on|until|about|around|roughly|expired|today(?!\W+(?:at )?\d))\b)*"
)
_END_OF_TIME = re.compile(
    r"[.!] (?=[A-Z][a-z]* [a-z])|[()]|,(?!.*\d)|, in | (?:and|to|so|or|from now|left|remaining)\b"
)
_A_LENGTH = (
    r"(?P<length>\d{1,3} ?(?:more |extra )?(?:h|hours?|hrs?|d|days?|min\w*)|(?:an? )?(?:extra |more )?(?:day|hour))\b"
)
_MORE_TIME = re.compile(rf"(?i)(?:\bby |(?<!UTC)(?<!GMT)\+|\banother |\b(?=an extra|\d+ (?:more|extra))){_A_LENGTH}")
_MOVED = re.compile(
    r"(?i)\b(?:exten[ds]\w*|shorten\w*|postpon\w+|push\w+|paus\w+|froze\w*|suspend\w+|moved|lifted|removed|ignore|stopped)\b"
)
_THE_CLOCK = re.compile(r"(?i)\b(?:clock|timer|countdown)\b|\bgame(?: is|['’]s)? (?:now )?paused|\bpausing\b")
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


def said_deadlines(game: Game, phase: str, posts: Sequence[Post]) -> Iterator[SaidDeadline]:
    """The latest first. `phase` is "day" or "night"."""
    for post in moderators_posts(game, posts, _MAY_SPEAK_OF_IT):
        lines = filter(_MAY_SPEAK_OF_IT.search, own_lines(post.html))
        sentences = [one for line in lines for one in _SENTENCE.split(line)]
        sentences = [one for one in sentences if not (_NOT_THIS_ONE.search(one) or _OTHER_PHASE[phase].search(one))]
        texts = (one[found.end() :] for one in sentences for found in _DEADLINE.finditer(one))
        if found := [said for text in texts if (said := _time_in(text, post, game.rules))]:
            yield replace(found[-1], times=tuple(when for said in found for when in said.times))
        elif moved := next(filter(_moves_it, sentences), None):
            yield SaidDeadline(post, moves_by=_length_in(moved))


def _moves_it(sentence: str) -> bool:
    """More time is given in so many words, or something is done to the deadline or the clock."""
    more = _MORE_TIME.search(sentence)
    if more and not more[0].lower().startswith("by") and (more["length"][0].isdigit() or "extra" in more[0].lower()):
        return True
    return bool(_MOVED.search(sentence) and (_DEADLINE.search(sentence) or _THE_CLOCK.search(sentence)))


def _length_in(sentence: str) -> timedelta | None:
    found = _MORE_TIME.search(sentence)
    words = re.sub(r"extra |more |^an? ", "", found["length"].lower()) if found else ""
    length = parse_duration(words if words[:1].isdigit() else f"1 {words}")
    return length and (-length if "shorten" in sentence.lower() else length)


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
