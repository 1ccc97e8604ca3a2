"""Signs that the moderator announced something that was not understood: a new day, a death, a reset."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

from modtool.day.count import Count, count_day
from modtool.game.timeline import days_of
from modtool.infer.corrections import Corrections
from modtool.infer.days import NIGHT_SILENCE
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoster
from modtool.infer.mod_notices import ModNotice, read_notice
from modtool.infer.wording import deaths
from modtool.markup import styled_lines
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post, Thread
from modtool.votes.commands import vote_lines
from modtool.votes.english import COMMON
from modtool.votes.spelling import words_of

SHORT_NIGHT = timedelta(hours=6)
_REMARK_WORDS = 5

_ROUTINE = re.compile(
    r"(?i)\bprod|\bv/?la\b|replac(?:ement|e out|ing out)|\bdeadline"
    r"|\bexten[ds]|\bvote ?count|\bvc\b|\bfixed\b|\bnoted\b|\bremind|\bwarn"
)
_NEWS = re.compile(
    r"(?i)\b(?:night\w*|dawn|dusk|morning|sun\w*|phase|round|cycle|chapter|day (?:\d|is|has|cont)\w*"
    r"|dead|death|die[sd]|\w*kill\w*|shot|flip\w*|role|out|leaves|left|gone|joins?|welcome|event|revote"
    r"|votes|voting|vote again|majority|begins?|begun|start\w*|over|actions?|confirmed|stop|replaces)\b"
    r"|^\W*no.?(?:lynch|elim\w*)(?: today)?\W*$"
)
_NEW_DAY = re.compile(r"(?i)\b(?:new|next|another) day\b")
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:will|would|if|unless|or be|or get)\b|['’]ll\b|\?")
_DISPLAY = re.compile(r"(?i)<h[1-6]\b|<img\b(?![^<>]*(?:smil|emoji|emoticon))")


def missed_news(count: Count, evidence: Evidence, roster: DayRoster, told: Corrections) -> Iterator[Phrase]:
    hammer = count.outcome.post if count.outcome and count.outcome.by == "hammer" else None
    yield from _play_resumed(count, evidence, roster, hammer)
    yield from _not_understood(count, evidence, roster, told, hammer)
    if not roster.stated and evidence.last_whole_count < roster.day.start and not (told.alive or told.dead):
        yield from _deaths_overnight(count, evidence, roster)


def _deaths_overnight(count: Count, evidence: Evidence, roster: DayRoster) -> Iterator[Phrase]:
    """Signs of a missed death, on a day that has no count or figure to reveal one."""
    dawn = next((notice for notice in evidence.later if notice.number == roster.day.start), None)
    nameless = dawn and any(deaths.is_nameless(sentence.text) for sentence in dawn.sentences)
    if dawn and nameless and all(death.post != dawn.number for death in roster.before) and not roster.guessed:
        yield phrase("infer.nameless-death", post=dawn.number)
    game = count.day.game
    if any(day.number == roster.day.number - 1 for day in days_of(game)) and not any(f.lynched for f in roster.before):
        before = count_day(game, Thread(tuple(evidence.posts), ""), count.now, roster.day.number - 1).outcome
        speakers = {post.author for post in count.day.posts}
        for seat in count.state.living:
            if before and seat.key in before.targets and speakers.isdisjoint(seat.names):
                yield phrase("infer.death-not-told", player=seat.name, post=before.post)


def _play_resumed(count: Count, evidence: Evidence, roster: DayRoster, hammer: int | None) -> Iterator[Phrase]:
    """Signs of play after the day's end: a vote after a moderator's post or a night's silence, or talk after both."""
    end = hammer if hammer is not None else roster.dusk
    if end is None:
        return
    lynched = count.outcome.targets if count.outcome else ()
    playing = {name for seat in count.state.living if seat.key not in lynched for name in seat.names}
    seated = {name for seat in count.state.seats for name in seat.names}
    posts = [post for post in evidence.posts if end <= post.number < roster.until]
    announced, silence, talkers = hammer is None, timedelta(0), set()
    for before, post in pairwise(posts):
        silence = max(silence, _between(before, post))
        if post.author not in seated:  # perhaps a moderator who was not recognised
            announced = True
        elif post.author in playing and (announced or silence >= NIGHT_SILENCE):
            if announced and silence >= SHORT_NIGHT:
                talkers.add(post.author)
            if vote_lines(post.html, evidence.rules) or 2 * len(talkers) > len(count.state.living):
                yield phrase("infer.play-goes-on", post=end, later=post.number)
                return


def _between(earlier: Post, later: Post) -> timedelta:
    return later.time - earlier.time if earlier.time and later.time else timedelta(0)


def _not_understood(
    count: Count, evidence: Evidence, roster: DayRoster, told: Corrections, hammer: int | None
) -> Iterator[Phrase]:
    """The last post that may hold news which was not understood, if no count shows what became of earlier votes."""
    if not count.votes:
        return
    checked = max((n.number for n in evidence.later if n.shows_votes and n.number < roster.until), default=-1)
    span = range(max(count.votes[0].post, checked) + 1, hammer or roster.dusk or roster.until)
    news = _NewsFilter(count, evidence, roster, told)
    suspects = [notice for notice in evidence.later if notice.number in span and news.is_news(notice)]
    suspects += _by_outsiders(count, evidence, told, span)
    if suspects:
        yield phrase("infer.not-understood", post=max(notice.number for notice in suspects))


def _by_outsiders(count: Count, evidence: Evidence, told: Corrections, span: range) -> Iterator[ModNotice]:
    """Announcements by someone who holds no seat, and may be standing in for the moderator."""
    known = {*evidence.moderators, *told.dead, *(name for seat in count.state.seats for name in seat.names)}
    for post in count.day.posts:
        if post.number in span and post.author not in known:
            notice = read_notice(post, evidence.people, evidence.rules, set())
            if notice.opens_day is not None or notice.heading or notice.ends_day or notice.resets or notice.deaths:
                yield notice


class _NewsFilter:
    """Tells whether a post may be news. The nearer the count is to a death, the less that takes."""

    def __init__(self, count: Count, evidence: Evidence, roster: DayRoster, told: Corrections) -> None:
        self._count = count
        self._explained = {*told.players, *told.dead, *(death.seat for death in (*roster.before, *roster.during))}
        self._living = {name for seat in count.state.living for name in seat.names} - self._explained
        # For each post that follows a long silence, who spoke last before it.
        self._last_word = {b.number: a.author for a, b in pairwise(count.day.posts) if _between(a, b) >= SHORT_NIGHT}
        self._moderators = evidence.moderators

    def is_news(self, notice: ModNotice) -> bool:
        if self._is_plain_news(notice):
            return True
        if not self._count.wagons or self._is_understood(notice):
            return False
        wagon, majority = self._count.wagons[0], self._count.thresholds.majority
        reports = [s for s in notice.sentences if not _ROUTINE.search(s.text) and not _LOOKS_AHEAD.search(s.text)]
        eventful = notice.daybreak or any(_NEWS.search(sentence.text) for sentence in reports)
        eventful |= any(_NEW_DAY.search(s.text) and not _LOOKS_AHEAD.search(s.text) for s in notice.sentences)
        named = self._living.intersection(name for sentence in reports for name in sentence.names)
        if not self._count.outcome:  # one more death would lower the majority
            return bool(eventful and named and majority and wagon.votes + 1 >= majority)
        if notice.number < min(vote.post for vote in wagon.voters):
            return False
        keys = {wagon.target, *(vote.voter for vote in wagon.voters)}
        involved = any(named.intersection(seat.names) for seat in self._count.state.living if seat.key in keys)
        return eventful or involved or bool(notice.count) or self._stands_out(notice)

    def _is_understood(self, notice: ModNotice) -> bool:
        is_explained = notice.mentioned and self._explained.issuperset(notice.mentioned)
        return bool(notice.resets or notice.handovers or is_explained)

    def _is_plain_news(self, notice: ModNotice) -> bool:
        tomorrow = self._count.day.number + 1
        heading_for_tomorrow = re.compile(rf"\W*[^\W\d]+ {tomorrow}(?: \w+)?\W*$")
        numbered = any(heading_for_tomorrow.match(sentence.text) for sentence in notice.sentences)
        if notice.ends_day or notice.opens_day == tomorrow or any(d.name in self._living for d in notice.deaths):
            return True
        overnight = self._last_word.get(notice.number) in self._moderators
        return (numbered or overnight) and not _is_routine(notice)

    def _stands_out(self, notice: ModNotice) -> bool:
        """Whether it has a picture or a heading, is long and follows a silence, or is in another language."""
        words = [word for sentence in notice.sentences for word in words_of(sentence.text) if word.isalpha()]
        foreign = len(words) > 2 and sum(word in COMMON for word in words) * 8 < len(words)
        story = notice.number in self._last_word and len(words) > _REMARK_WORDS
        return not _is_routine(notice) and bool(foreign or story or _DISPLAY.search(notice.post.html))


def _is_routine(notice: ModNotice) -> bool:
    """Whether it is a count, a prod, an answer to a question or the like."""
    if notice.count or notice.handovers or any(_ROUTINE.search(sentence.text) for sentence in notice.sentences):
        return True
    return any(line.runs[0].style.quoted and "?" in line.text for line in styled_lines(notice.post.html))
