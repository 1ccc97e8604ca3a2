"""What a moderator's posts say of the running phase's deadline."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from modtool.day.announcements import moderators_posts, own_lines, written_lines
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.order import When
from modtool.posts import Post
from modtool.settings import Rules
from modtool.times import TwoTimes, has_zone, parse_duration, parse_moment
from modtool.votes.english import NUMBER_WORDS

_MOVES = (
    r"exten[ds]|prolong|shorten|postpon|delay|push|paus|froze|freez|suspend|on hold|mov(?:ed|ing)|lift|remov|scrap"
    r"|cancel|ignore|stopp|reset|chang(?:ed|ing)|is off|['’]s off|longer|later|earlier|sooner|shorter"
)
_MAY_SPEAK_OF_IT = re.compile(
    rf"(?i){_MOVES}|deadline|\beod|\bend|clos|last|til|fall|due|in by|hour|\bhrs?\b|min|days|week|you have"
    r"|(?:extra|more|another|additional|\d) ?(?:day|time|[dh]\b|hr)"
)
_DEADLINE = re.compile(
    r"(?i)\b(?:deadline|eod ?\d?\b|end of (?:the )?day(?: \d+)?|nightfall|(?:and|it) (?:ends|will end)"
    r"|you have(?= \d)|(?:have|get|got|giv(?:e|ing) you(?: \w+)?)(?= (?:until|till?) )"
    r"|(?:actions|votes) (?:\w+ ){0,2}(?:due|in by)"
    r"|(?:day|night|cycle|phase|voting|votes)(?: \w+)? (?:will |now )*(?:ends?|closes?|lasts?|runs?)\b"
    r"|(?:day|night|cycle|phase|voting)(?: \d+)?(?: \w+){0,3} (?=extended|shortened))"
)
# A rule for every phase, a possibility, a refusal, or another kind of deadline.
_OTHER_KIND = r"(?:confirm|prod|replac|respon|sign.?up)"
_NOT_THIS_ONE = re.compile(
    r"(?i)\b(?:if|unless|each|every|may|can(?! have| take)|never)\b|\?|\brequest\w* (?:\w+ )?exten|extension request"
    rf"|\b{_OTHER_KIND}\w* (?:deadline|timer|clock|phase)|\b(?:to|be|being|get) {_OTHER_KIND}|\bprod"
    r"|(?:\bno|\bnot|n['’]t)(?: \w+){0,3} (?:exten|mov|chang|paus|more time|extra|longer)"
)
_OTHER_PHASE = {
    "day": re.compile(r"(?i)(?<!day )(?<!row )(?<!last )\bnight\b|\bactions?\b"),
    "night": re.compile(r"(?i)\b(?:day \d|the day|eod|vot)|^\W*day\b"),
}
_LEAD_IN = re.compile(
    r"(?i)(?:\W|(?:for |of )?day \d+|\b(?:is|now|will|be|set|for|has|been|was|still|moved?s?|changed|extended|shortened"
    r"|pushed|back|to|at|on|until|till?|about|around|roughly|expired|today(?!\W+(?:at )?\d))\b)*"
)
_END_OF_TIME = re.compile(
    r"[.!] (?=[A-Z][a-z]* [a-z])|[()]|,(?!.*\d)|, in | (?:and|to|so|or|from now|left|remaining)\b"
    r"|,? (?:instead|same time|morning|afternoon|evening|night)\b"
)
_A_LENGTH = (
    rf"(?P<length>(?:\d{{1,3}}|an?|{'|'.join(NUMBER_WORDS)}) ?(?:more |extra |additional )?"
    r"(?:h|hours?|hrs?|d|days?|min\w*|weeks?))\b"
)
_LENGTH = re.compile(rf"(?i)\b{_A_LENGTH}|\b(?:extra|another) (?P<unit>day|hour|week)\b")
_MORE_TIME = re.compile(
    rf"(?i)(?:(?<!UTC)(?<!GMT)\+|\b(?:another|extra|additional|add(?:ed|ing)?) ){_A_LENGTH}"
    r"|\b(?:more|extra|additional) (?:time|days?|hours?|hrs?|min\w*|weeks?)\b(?! (?:left|remain|to go|until))"
    r"|\b(?:take|have|get|giv\w+|add\w*)(?: \w+){0,2} another (?:day|hour|week)|\bextension"
    r"|\b(?:can have|giv\w+ you(?: \w+)?) (?:until|till?)\b|\buntil further notice"
)
_MOVED = re.compile(rf"(?i)\b(?:{_MOVES})")
# What a verb of moving must be near, to be about the deadline.
_THE_CLOCK = re.compile(
    r"(?i)\b(?:deadline|eod|clock|timer|countdown|nightfall|dawn)"
    r"|\b(?:(?:to)?day|(?:to)?night|phase|cycle|game|voting)(?: \d+)?(?:['’]s)?(?: \w+){0,5} "
    r"(?:exten|prolong|shorten|postpon|paus|suspend|on hold|(?<!no )longer|shorter)"
    r"|(?:exten|prolong|shorten|postpon|paus)\w* (?:\w+ )?(?:(?:to)?day|(?:to)?night|phase|game|it\b|by\b)|\bpausing\b"
)
_MOVED_BY = re.compile(rf"(?i)\W*(?:\w+ ){{0,3}}?(?:{_MOVES})\w*(?: back)? \d")  # as in "extended 24h"
# A time as `show_time` gives it. Whatever has one is a copy of the game file, such as a count that was pasted.
_SHOWN_TIME = re.compile(r"[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} \d{4}, \d\d:\d\d")
_SENTENCE = re.compile(r"(?<=[a-z)\d][.!?]) (?=[A-Z][a-z]* [a-z])")
_MOST_CUTS = 5
_LONGEST_TIME = 120
_MINUTE = timedelta(minutes=1)
_FURTHEST_ZONE = timedelta(hours=14)


@dataclass(frozen=True)
class SaidDeadline:
    """What one post says of the deadline."""

    post: Post
    times: tuple[When, ...] = ()  # as exactly as each was given; there are none if it only says that it moves
    named: tuple[datetime, ...] = ()  # the moment that it names, or the two that "8pm EST" does in summer
    moves_by: timedelta | None = None
    is_a_move: bool = False  # it says that the deadline is another than it was
    is_from_the_file: bool = False  # it repeats what the game file had then


def said_deadlines(game: Game, phase: str, posts: Sequence[Post]) -> Iterator[SaidDeadline]:
    """What each of the moderators' posts says of the deadline of a "day" or a "night", the latest first."""
    for post in moderators_posts(game, posts, _MAY_SPEAK_OF_IT):
        written = written_lines(post)
        if said := _said_in(post, written, phase, game.rules):
            yield replace(said, is_from_the_file=any(map(_SHOWN_TIME.search, written)))
        # Of modtool's own lines only a time counts, in case the game file has lost what the players were told.
        shown = [line for line in own_lines(post.html) if line not in written and _SHOWN_TIME.search(line)]
        if (said := _said_in(post, shown, phase, game.rules)) and said.times:
            yield replace(said, is_from_the_file=True, is_a_move=False)


def _said_in(post: Post, lines: Sequence[str], phase: str, rules: Rules) -> SaidDeadline | None:
    sentences = [one for line in filter(_MAY_SPEAK_OF_IT.search, lines) for one in _SENTENCE.split(line)]
    sentences = [one for one in sentences if not (_NOT_THIS_ONE.search(one) or _OTHER_PHASE[phase].search(one))]
    texts = (one[found.end() :] for one in sentences for found in _DEADLINE.finditer(one))
    moved = next(filter(_moves_it, sentences), None)
    if found := [said for text in texts if (said := _time_in(text, post, rules, is_a_move=bool(moved)))]:
        return replace(found[-1], times=tuple(when for said in found for when in said.times), is_a_move=bool(moved))
    return SaidDeadline(post, moves_by=_length_in(moved), is_a_move=True) if moved else None


def _moves_it(sentence: str) -> bool:
    """True if the sentence gives more time, or does something to the deadline or the clock."""
    is_moved = _MOVED.search(sentence) and (_DEADLINE.search(sentence) or _THE_CLOCK.search(sentence))
    return bool(is_moved or _MORE_TIME.search(sentence))


def _length_in(sentence: str) -> timedelta | None:
    found = _LENGTH.search(sentence)
    words = found and (found["length"] or f"1 {found['unit']}")
    length = parse_duration(re.sub(r"extra |more |additional ", "", words.lower())) if words else None
    return length and (-length if re.search("(?i)shorte|earlier|sooner", sentence) else length)


def _time_in(text: str, post: Post, rules: Rules, *, is_a_move: bool) -> SaidDeadline | None:
    """The time that the text begins with, if it was still to come. Only a reminder may be in any zone."""
    if post.time is None or _MOVED_BY.match(text):
        return None
    text = _LEAD_IN.sub("", text[:_LONGEST_TIME], count=1).rstrip(".!) ")
    cuts = [found.start() for found in _END_OF_TIME.finditer(text)][:_MOST_CUTS]
    for words in filter(None, (text[:end].strip() for end in (len(text), *reversed(cuts)))):
        if length := parse_duration(words.lower().removeprefix("in ")):
            slack = max(length / 3, 2 * _MINUTE) + post.time_slack  # nobody means "in 3 days" to the minute
            return SaidDeadline(post, (When.around(post.time + length, slack),), (post.time + length,))
        slack = _MINUTE if is_a_move or has_zone(words) or rules.timezone else _FURTHEST_ZONE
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
