"""Signs that a day is played by other rules than those it was counted by."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.infer.evidence import Evidence
from modtool.infer.habits import unread_habits
from modtool.infer.house_rules import NO_HAMMER, PLURALITY, sentences_of
from modtool.infer.mentions import own_lines
from modtool.infer.notices import Notice
from modtool.rules.count import Count
from modtool.rules.outcome import Outcome
from modtool.settings import Rules
from modtool.times import parse_moment

_YOUR_RULES = "To set your own rules, start a game file with: modtool new"
_MAJORITY = re.compile(r"(?i)\bmajority|\bhammer|\bhalf\b|\b50 ?%")
_DEADLINE = re.compile(
    r"(?i)\b(?:deadline|eod ?\d?\b|(?:day|cycle|phase|voting)(?: \w+)? (?:ends|will end|closes|lasts|will last)"
    r"|(?:and|it) (?:ends|will end)|you have(?= \d))"
)
_LEAD_IN = re.compile(
    r"(?i)(?:\W|(?:for |of )?day \d+|\b(?:is|now|will|be|set|for|has|been|moved|extended(?= to)|to|at|on)\b)*"
)
_END_OF_TIME = re.compile(r"[.!] (?=[A-Z][a-z]* [a-z])|\(|,(?!.*\d)| (?:and|to|so|or|from now)\b")
_MOST_CUTS = 4
_LONGEST_TIME = 120


def other_rules(count: Count, evidence: Evidence) -> Iterator[str]:
    today = {post.number for post in count.day.posts}
    notices = [notice for notice in evidence.notices if notice.number in today]
    yield from _votes_in_another_form(count, evidence, notices)
    yield from _past_the_deadline(count, notices)
    if count.outcome and count.outcome.by == "hammer":
        yield from _maybe_no_hammer(evidence, notices)
        yield from _hammer_ignored(count, count.outcome)


def _hammer_ignored(count: Count, hammer: Outcome) -> Iterator[str]:
    after = (ballot for ballot in count.ballots if ballot.verdict == "after-hammer")
    voters = {ballot.voter for ballot in after if ballot.target and ballot.target not in hammer.targets}
    if len(voters) >= max(3, len(count.state.living) // 3):
        yield f"{len(voters)} players vote on after post {hammer.post}, as if it were no hammer. {_YOUR_RULES}"


def _votes_in_another_form(count: Count, evidence: Evidence, notices: Sequence[Notice]) -> Iterator[str]:
    """Many write it, or it says "lynch" or the like and could decide the day."""
    living = {name for seat in count.day.opening.living for name in seat.names}
    end = count.outcome.post if count.outcome else None
    posts = [post for post in count.day.posts if post.author in living and (end is None or post.number <= end)]
    habits, voters = unread_habits(posts, evidence.people, count.day.game.rules)
    last_count = max((notice.number for notice in notices if notice.count), default=-1)
    last_votes = {name: vote.post for vote in count.votes for name in count.state[vote.voter].names}
    doubted = {ballot.post.number for ballot in count.doubts}
    largest = count.wagons[0].votes if count.wagons else 0
    for habit, shown in habits.items():
        fresh = {
            p.author
            for p in shown
            if p.number > max(last_count, last_votes.get(p.author, -1)) and p.number not in doubted
        }
        users = len({post.author for post in shown})
        decisive = fresh and largest + len(fresh) >= (count.thresholds.majority or 0)
        emphasis = habit.mark == "bold" and not habit.word  # people are often addressed so
        common = users > 1 + emphasis and 2 * users > len(voters) and (fresh or not voters)
        if common or ((decisive or not voters) and habit.says_vote and (habit.is_signed or habit.mark != "plain")):
            yield f"Post {shown[-1].number} has {habit}, which may be a vote but is not counted. {_YOUR_RULES}"
            return


def _maybe_no_hammer(evidence: Evidence, today: Sequence[Notice]) -> Iterator[str]:
    by_majority = any(n.majority for n in evidence.notices) or any(
        map(_MAJORITY.search, sentences_of(evidence.notices))
    )
    for notice in (*evidence.rules_posts, *today):
        if any(NO_HAMMER.search(s.text) or (not by_majority and PLURALITY.search(s.text)) for s in notice.said):
            yield f"Post {notice.number} suggests that a majority may not end the day. {_YOUR_RULES}"
            return


def _past_the_deadline(count: Count, notices: Sequence[Notice]) -> Iterator[str]:
    """A deadline is never applied, as its zone or an extension could be misread. It is a reason to look."""
    vote = count.votes[-1].post if count.votes else -1
    cast = next((post.time for post in count.day.posts if post.number == vote), None)
    for notice in reversed([notice for notice in notices if notice.number < vote]):
        texts = [line[found.end() :] for line in own_lines(notice.post.html) for found in _DEADLINE.finditer(line)]
        times = [time for text in texts if (time := _time_in(text, notice, count.day.game.rules))]
        if times and cast and cast > max(times):
            yield (
                f"The vote in post {vote} seems to come after the deadline in post {notice.number}. "
                "Count up to the last post in time with --until POST, or start a game file with: modtool new"
            )
        if times or any(re.search(r"(?i)\d|exten|paus|froz|suspen", text) for text in texts):
            return


def _time_in(text: str, notice: Notice, rules: Rules) -> datetime | None:
    """The time that the text begins with, if it was still to come."""
    text, posted = _LEAD_IN.sub("", text[:_LONGEST_TIME], count=1).rstrip(".!) "), notice.post.time
    cuts = [found.start() for found in _END_OF_TIME.finditer(text)][:_MOST_CUTS]
    for end in (len(text), *reversed(cuts)):
        with suppress(ModtoolError):
            if posted and (time := parse_moment(text[:end], rules.zone, posted, rules.date_order)) > posted:
                return time
    return None
