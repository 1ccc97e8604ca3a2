"""Declared absences: those in the ledger, and the notices that players post."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from modtool.day.announced_deadlines import moments_meant
from modtool.errors import ModtoolError
from modtool.game.events.seats import Away
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.markup import spoken_text
from modtool.posts import Post
from modtool.settings import Rules
from modtool.times import TwoTimes, parse_duration, parse_moment

Span = tuple[datetime, datetime]

_HINT = re.compile(
    r"v[/\\]?la\b|access|away|of town|vacation|holiday|unavailable|offline"
)  # far quicker than with (?i)
_VLA = re.compile(r"(?i)\bv[/\\]?la\b|\blimited access\b")
_IN_WORDS = re.compile(
    r"(?i)(?:(?<!if )\bI(?:['’]?m| am|['’]?ll be| will be)(?: going(?: to be)?)?|^(?:going to|gonna|will) be) "
    r"(?:away|out of town|on (?:vacation|holiday)|unavailable|offline)\b(?! from the)"
)
# What may stand before "V/LA" in a notice of one's own.
_OWN = re.compile(
    r"(?i)(?:\bI(?:['’]?m| am|['’]?ll| will| have| need)\b(?: \w+){0,5}|\bme(?: down)? (?:as|on)|^|\bmod)\W*"
    r"(?:(?:going|declaring|requesting|btw|fyi|also|still|will|be|on|semi)\W+)*$"
)
_DENIED = re.compile(r"(?i)\b(?:not|no longer|off|back from|was)\W+(?:on\W+)?$")
_OVER = re.compile(r"(?i)\W*(?:(?:\w+ ){0,2}(?:over|ended|done)\W*$|noted|or not)")
_ADDRESS = re.compile(r"@?[^:,]{1,30}[:,] *")
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_VAGUENESS = re.compile(r"(?i)^(?:(?:the|next(?= \d| week)|about|around) )+(?:\d+(?:-| to ))?|^\d+-(?=\d+ day)")
_ARTICLE = re.compile(r"(?i)^an? ")
_TIME_WORD = re.compile(r"(?i)\d|day|tomorrow|tonight|^(?:mon|tue|wed|thu|fri|sat|sun)")
_END = re.compile(r"(?i)\b(?:until|till?|through|thru|to|for)\b(?= ((?:[\w/:.-]+,? ?){1,6}))")
_DATE_RANGE = re.compile(
    r"(?i)(?:from )?\b((?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*) (\d\d?)(?:st|nd|rd|th)?"
    r" ?(?:-|–|to|through|until) ?(?:the )?(\d\d?)(?:st|nd|rd|th)?\b"
)
_START = re.compile(r"(?i)\b(?:from|starting)\b(?= ((?:[\w/:.-]+,? ?){1,4}))")


@dataclass(frozen=True)
class AbsenceNotice:
    post: Post
    text: str
    since: datetime | None
    until: datetime | None  # None where the notice names no end that can be read


def absences_of(game: Game, name: str) -> list[Span]:
    spans: list[Span] = []
    for away in game.events_of(Away):
        if same_name(away.player) == same_name(name):
            overlapped = [span for span in spans if span[0] <= away.until and away.since <= span[1]]
            spans = [span for span in spans if span not in overlapped]
            spans.append((min([away.since, *(start for start, _ in overlapped)]), away.until))
    return spans


def read_when(typed: str, rules: Rules, now: datetime, *, end: bool) -> datetime:
    """Reads a time, a length of time, or a day with no hour, which means the whole of that day."""
    try:
        return parse_moment(typed, rules.zone, now, rules.date_order)
    except TwoTimes:
        raise
    except ModtoolError:
        if moment := _whole_day(typed, rules, now, end=end):
            return moment
    raise ModtoolError(
        f'Cannot read "{typed[:100]}" as a day. Write it like "Monday", "Jan 5", "2026-01-05 20:00" or "3 days".'
    )


def _whole_day(typed: str, rules: Rules, now: datetime, *, end: bool) -> datetime | None:
    if ends := moments_meant(f"{typed} 23:59", rules, now):
        return ends[-1] if end else ends[0].replace(hour=0, minute=0)
    return None


def find_notices(posts: Iterable[Post], rules: Rules) -> Iterator[AbsenceNotice]:
    """Posts in which the author says that they will be away."""
    for post in posts:
        lines = spoken_text(post.html).splitlines() if _HINT.search(post.html.lower()) else []
        sentences = (sentence[:300] for line in lines for sentence in _SENTENCE_END.split(line))
        if text := next(filter(_declares_absence, sentences), None):
            yield _notice(post, text, rules)


def is_recorded(notice: AbsenceNotice, game: Game) -> bool:
    """Whether an absence of theirs was recorded after the notice, or already reaches as far as it asks."""
    posted = notice.post.time
    needed = notice.until or posted
    return any(
        posted is None or needed is None or (away.time and away.time >= posted) or away.until >= needed
        for away in game.events_of(Away)
        if same_name(away.player) == same_name(notice.post.author)
    )


def _declares_absence(sentence: str) -> bool:
    if found := _VLA.search(sentence):
        before, after = sentence[: found.start()][-80:], sentence[found.end() :]
        is_over = _DENIED.search(before) or _OVER.match(after)
        addressed = _ADDRESS.fullmatch(before) and _END.search(after)
        return bool(_OWN.search(before) or addressed) and not is_over and not sentence.endswith("?")
    return bool(_IN_WORDS.search(sentence))


def _notice(post: Post, text: str, rules: Rules) -> AbsenceNotice:
    if post.time is None:
        return AbsenceNotice(post, text, None, None)
    keyword = _VLA.search(text) or _IN_WORDS.search(text)
    when = _DATE_RANGE.sub(r"from \1 \2 until \1 \3", text[keyword.end() if keyword else 0 :])
    start = _named_moment(_START, when, rules, post.time, end=False)
    since = max(start or post.time, post.time)
    until = _named_moment(_END, when, rules, since, end=True)
    if until is None and "weekend" in text.casefold():
        until = read_when("Sunday", rules, since, end=True)
    return AbsenceNotice(post, text, since, until if until and since < until < since + timedelta(days=90) else None)


def _named_moment(lead: re.Pattern[str], text: str, rules: Rules, now: datetime, *, end: bool) -> datetime | None:
    """The longest run of words after `lead` that reads as a time."""
    for found in lead.finditer(text):
        words = _VAGUENESS.sub("", found[1]).split()
        for size in range(len(words), 0, -1):
            typed = _ARTICLE.sub("1 ", " ".join(words[:size]).rstrip(".,"))
            if _TIME_WORD.search(typed) and (end or not parse_duration(typed)):
                if named := moments_meant(typed, rules, now):
                    return named[-1 if end else 0]  # a player's hour is not worth a question
                if moment := _whole_day(typed, rules, now, end=end):
                    return moment
    return None
