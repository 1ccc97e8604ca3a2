"""Lines that look like votes, though the rules in hand do not read them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from modtool.day.announcements import MAX_LINE
from modtool.infer.mentions import NAME, People
from modtool.markup import Line, Style, styled_lines
from modtool.posts import Post
from modtool.settings import Rules
from modtool.votes.commands import vote_lines

VOTING_VERBS = ("vote", "lynch", "eliminate", "elim", "execute", "exe", "exile", "hang", "banish", "yeet")
SIGNS = "#/!"
_SAMPLE = 150  # posts: a habit shows in far fewer

_COMMAND = re.compile(rf"(?:(?:I )?([{SIGNS}]{{0,2}}[^\W\d_]{{2,15}})(?: ?: ?| for | ))?@?\0([.!,:?]*)")
_SIGNED = re.compile(rf"(?<!\S)([{SIGNS}]{{1,2}}[^\W\d_]{{1,15}}):? @?\0")
_MAY_HOLD_ONE = re.compile(
    rf"(?i)<(?:b|strong|font)\b|bold|colou?r|(?<![^\s>])[{SIGNS}]{{1,2}}\w|{'|'.join(VOTING_VERBS)}"
)


@dataclass(frozen=True)
class VoteHabit:
    word: str  # before the name, in lower case; empty for a name alone
    mark: str  # "bold", a colour, or "plain"

    @property
    def is_signed(self) -> bool:
        return self.word.startswith(tuple(SIGNS))

    @property
    def says_vote(self) -> bool:
        return self.word.lstrip(SIGNS) in VOTING_VERBS

    @property
    def is_unmistakable(self) -> bool:
        return self.says_vote and (self.is_signed or self.mark != "plain")


def unread_habits(posts: Sequence[Post], people: People, rules: Rules) -> tuple[dict[VoteHabit, list[Post]], set[str]]:
    """The latest posts that show each habit, and the authors of the votes that the rules do read."""
    habits: dict[VoteHabit, list[Post]] = {}
    voters = set()
    for post in posts[-_SAMPLE:]:
        if vote_lines(post.html, rules):
            voters.add(post.author)
        elif _MAY_HOLD_ONE.search(post.html):
            for habit in dict.fromkeys(h for line in styled_lines(post.html) for h in _on_line(line, people)):
                habits.setdefault(habit, []).append(post)
    return habits, voters


def _mark(style: Style) -> str | None:
    return (style.colour or ("bold" if style.bold else "plain")) if style.spoken else None


def _masked(text: str, people: People) -> str:
    """The text with its names masked, and also a nickname that ends a short command."""
    masked = people.mask(text).text
    lead, space, last = masked.rpartition(" ")
    if NAME not in masked and " " not in lead and people.meant(last.strip(".!,"), people.keys, surely=True):
        return lead + space + NAME
    return masked


def _on_line(line: Line, people: People) -> Iterator[VoteHabit]:
    for mark, runs in groupby(line.runs, lambda run: _mark(run.style)):
        text = "".join(run.text for run in runs)[:MAX_LINE].strip()
        if not mark or (mark == "plain" and len(text) > 60 and not any(sign in text for sign in SIGNS)):
            continue
        text = _masked(text, people) if mark != "plain" or text.startswith(tuple(SIGNS)) else people.mask(text).text
        if signed := _SIGNED.search(text):
            yield VoteHabit(signed[1].lower(), mark)
        elif (command := _COMMAND.fullmatch(text)) and not command[2].endswith((":", "?")):
            habit = VoteHabit((command[1] or "").lower(), mark)
            if mark != "plain" or habit.says_vote:
                yield habit
