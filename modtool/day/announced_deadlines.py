"""What a moderator's posts say of the running phase's deadline, and whether the game file lacks it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise

from modtool.day.announcements import Announcement, moderators_posts, unanswered, written_lines
from modtool.errors import ModtoolError
from modtool.game.events.phases import Deadline, Phase
from modtool.game.model import Game
from modtool.game.timeline import Timeline
from modtool.notes import Blank, Fix, Note, fix, warning
from modtool.order import When, order
from modtool.phrasebook import phrase
from modtool.posts import Post
from modtool.settings import Rules
from modtool.times import NUMBER_WORDS, TwoTimes, has_zone, parse_duration, parse_moment, show_time, typeable

_MOVES = (
    r"exten[ds]|prolong|shorten|postpon|delay|push|paus|froze|freez|suspend|on hold|mov(?:ed|ing)|lift|remov|scrap"
    r"|cancel|ignore|stopp|reset|chang(?:ed|ing)|is off|['’]s off|longer|later|earlier|sooner|shorter"
)
_MAY_SPEAK_OF_IT = re.compile(
    rf"{_MOVES}|deadline|\beod|\bend|clos|last|til|fall|due|in by|hour|\bhrs?\b|min|days|week|you have"
    r"|(?:extra|more|another|additional|\d) ?(?:day|time|[dh]\b|hr)"
)
_A_LENGTH = (
    rf"(?P<length>(?:\d{{1,3}}|an?|{'|'.join(NUMBER_WORDS)}) ?(?:more |extra |additional )?"
    r"(?:h|hours?|hrs?|d|days?|min\w*|weeks?))\b"
)
_DEADLINE = re.compile(
    r"(?i)\b(?:deadline|eod ?\d?\b|end of (?:the )?day(?: \d+)?|nightfall|(?:and|it) (?:ends|will end)"
    rf"|you have(?= \d| {_A_LENGTH})|(?:have|get|got|giv(?:e|ing) you(?: \w+)?)(?= (?:until|till?) )"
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
    r"|pushed|back|to|at|on|until|till?|expired|today(?!\W+(?:at )?\d))\b)*"
)
_HEDGE = re.compile(
    r"(?i)(?:~|\b(?:about|around|roughly|approx(?:imately)?|exactly|almost|nearly"
    r"|(?:just|a little|a bit|slightly) (?:over|under))\b\.?) ?|-ish\b"
)
_AT_MOST = re.compile(r"(?:less than|under|within) (?:the next )?")
_END_OF_TIME = re.compile(
    r"(?i)[.!] (?=[a-z]+ [a-z])|[()]|,(?!.*\d)|, in | (?:and|to|so|or|from now|left|remaining)\b"
    r"|,? (?:instead|same time|morning|afternoon|evening|night)\b"
)
_LENGTH = re.compile(rf"(?i)\b{_A_LENGTH}|\b(?:extra|another) (?P<unit>day|hour|week)\b")
_TIME_LEFT = re.compile(
    rf"(?i)^\W*{_A_LENGTH}(?: left| remain(?:ing)?| to go)? (?:until|till?) (?:the )?(?:deadline|eod|nightfall)"
)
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
_MOVED_BY = re.compile(rf"(?i)\W*(?:\w+ ){{0,3}}?(?:{_MOVES})\w*(?: back)? (?:\d|{_A_LENGTH})")  # as in "extended 24h"
# A time as `show_time` gives it. Whatever has one is a copy of the game file, such as a count that was pasted.
_SHOWN_TIME = re.compile(r"[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} \d{4}, \d\d:\d\d")
# After "p.m." only a capital before small letters starts a sentence.
_SENTENCE = re.compile(
    r"(?i)(?<=[a-z)\d][.!?])(?<!approx\.)(?:(?<!\.m\.) (?=[a-z]+ [a-z])|(?-i: (?=[A-Z][a-z]* [a-z])))"
)
_MOST_CUTS = 5
_LONGEST_TIME = 120
_MINUTE = timedelta(minutes=1)
_FURTHEST_ZONE = timedelta(hours=14)

_EXACT = timedelta(minutes=5)
_TIME_TO_TELL = timedelta(hours=1)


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
        standing = written_lines(replace(post, generated=post.taken_back))
        shown = [line for line in standing if line not in written and _SHOWN_TIME.search(line)]
        if (said := _said_in(post, shown, phase, game.rules)) and said.times:
            yield replace(said, is_from_the_file=True, is_a_move=False)


def _said_in(post: Post, lines: Sequence[str], phase: str, rules: Rules) -> SaidDeadline | None:
    sentences = [one for line in lines if _MAY_SPEAK_OF_IT.search(line.lower()) for one in _SENTENCE.split(line)]
    sentences = [one for one in sentences if not (_NOT_THIS_ONE.search(one) or _OTHER_PHASE[phase].search(one))]
    sentences = [_TIME_LEFT.sub(r"deadline in \g<length> left", _HEDGE.sub("", one)) for one in sentences]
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
        amount, is_at_most = _AT_MOST.subn("", words.lower().removeprefix("in "))
        if length := parse_duration(amount):
            slack = max(length / 3, 2 * _MINUTE) + post.time_slack  # nobody means "in 3 days" to the minute
            when = When.around(post.time + length, slack)
            return SaidDeadline(post, (When(post.time, when.latest) if is_at_most else when,), (post.time + length,))
        slack = _MINUTE if is_a_move or has_zone(words) or rules.timezone else _FURTHEST_ZONE
        for typed, span in ((words, _MINUTE), (f"{words} 23:59", timedelta(days=1))):
            named = moments_meant(typed, rules, post.time)
            if named and named[-1] + slack > post.time:
                first = min((*named, *moments_meant(typed, rules, post.time - slack)))  # elsewhere, "8pm" may be sooner
                when = When(max(first - span - slack, post.time), named[-1] + slack)
                return SaidDeadline(post, (when,), named if typed == words else ())
    return None


def moments_meant(typed: str, rules: Rules, now: datetime) -> tuple[datetime, ...]:
    """The moment that the words name, or the two that they may, in order. Empty if they name none."""
    try:
        return (parse_moment(typed, rules.zone, now, rules.date_order),)
    except TwoTimes as both:
        return both.earlier, both.later
    except ModtoolError:
        return ()


def announced_deadline(day: Timeline) -> Announcement | None:
    """A deadline that a moderator has posted today and the game file lacks. `day` has the players' extensions."""
    posted = said_deadlines(day.game, "day", unanswered(day, Deadline))
    said = _unrecorded(day.game, posted, day.deadline, day.closing.deadline)
    if said is None:
        return None
    ends = [moment for when in said.times for moment in (when.earliest, when.latest)]
    readings: Sequence[datetime | None] = ends or _named(said, day.deadline) or [None]
    return Announcement(_note(day.game, said, day.deadline), tuple(replace(day, deadline=due) for due in readings))


def announced_for_the_night(game: Game, posts: Sequence[Post]) -> Note | None:
    """The same for a night. Any such post may change it, since nobody knows what would have been sent in time."""
    last = next((event for event in reversed(game.events) if isinstance(event, Phase | Deadline)), None)
    if last is None or game.state.phase != "night" or (last.post is None and last.time is None):
        return None
    if (last.post is None or last.by_time) and last.time:
        since = [post for post in posts if order(post.when, last.time) == "after"]
    else:
        since = [post for post in posts if post.number >= (last.post or 0) + (last.after_id is None)]
    # What repeats the game file may be a dawn that was taken back.
    posted = (said for said in said_deadlines(game, "night", since) if not said.is_from_the_file)
    said = _unrecorded(game, posted, game.state.deadline, game.state.deadline)
    return _note(game, said, game.state.deadline) if said else None


def _unrecorded(
    game: Game, posted: Iterable[SaidDeadline], deadline: datetime | None, recorded: datetime | None
) -> SaidDeadline | None:
    """The latest word on it, unless the game file agrees. The `deadline` is later than that `recorded` after a vote."""
    known = [event.deadline for event in game.events if isinstance(event, Phase | Deadline)]
    moved_by = [
        after - before for before, after in pairwise([*known, deadline]) if before and after and after != before
    ]

    def is_known(said: SaidDeadline) -> bool:
        if said.times:
            dues = list(filter(None, (deadline, *known)))
            fits = [one for one in said.times if any(one.earliest <= due <= one.latest for due in dues)]
            if not said.is_a_move or deadline != recorded or _is_just_recorded(game, said.post):
                return bool(fits)
            return any(one.latest - one.earliest < _EXACT for one in fits)  # a rough time may fit the old deadline too
        has_just_moved = said.moves_by in moved_by[-1:] and _is_just_recorded(game, said.post)
        return deadline is None or deadline != recorded or has_just_moved

    has_agreed = False
    for said in posted:
        # A count repeats what the file has, and so is no answer to what a moderator wrote before it.
        if not (said.is_from_the_file and has_agreed) and not is_known(said):
            return said
        if not said.is_from_the_file:
            return None
        has_agreed = True
    return None


def _is_just_recorded(game: Game, post: Post) -> bool:
    times = (event.time for event in game.events_of(Deadline) if event.time)
    return any(order(post.when, time + _TIME_TO_TELL) != "after" for time in times)


def _named(said: SaidDeadline, held: datetime | None) -> tuple[datetime, ...]:
    return said.named or ((held + said.moves_by,) if held and said.moves_by else ())


def _note(game: Game, said: SaidDeadline, held: datetime | None) -> Note:
    shown = partial(show_time, zone=game.rules.zone)

    def setting(due: datetime | None, label: str, choice: str) -> Fix:
        return fix(label, "record deadline", when=typeable(due) if due else "none").as_choice(choice)

    take = [setting(due, f"Set it to {shown(due)}", f"The deadline is {shown(due)}") for due in _named(said, held)]
    keep = (f"Keep it at {shown(held)}", f"It stays {shown(held)}") if held else ("Set none", "There is no deadline")
    return warning(
        "host.deadline-given" if said.times else "host.deadline-moved",
        *(take or [fix("Give the deadline", "record deadline", when=Blank("WHEN"))]),
        setting(held, *keep),
        post=said.post.number,
        held=shown(held) if held else phrase("host.no-deadline"),
    )
