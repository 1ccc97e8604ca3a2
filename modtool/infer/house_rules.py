"""The house rules that a thread makes plain. A setting that was chosen, as by a preset, is left alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, get_args

from modtool.day.announcements import MAX_LINE
from modtool.infer.evidence import Evidence
from modtool.infer.mentions import NAME, People
from modtool.infer.mod_notices import ModNotice
from modtool.markup import Line, Style, styled_lines
from modtool.posts import Post
from modtool.settings import Rules
from modtool.settings.day import Mark
from modtool.votes.commands import vote_lines
from modtool.votes.english import LYNCH_VERBS

VOTING_VERBS = ("vote", *sorted(LYNCH_VERBS))
SIGNS = "#/!"
_SAMPLE = 150  # posts: a habit shows in far fewer

_COMMAND = re.compile(rf"(?:(?:I )?([{SIGNS}]{{0,2}}[^\W\d_]{{2,15}})(?: ?: ?| for | ))?@?\0([.!,:?]*)")
_SIGNED = re.compile(rf"(?<!\S)([{SIGNS}]{{1,2}}[^\W\d_]{{1,15}}):? @?\0")
_MAY_HOLD_ONE = re.compile(
    rf"(?i)<(?:b|strong|font)\b|bold|colou?r|(?<![^\s>])[{SIGNS}]{{1,2}}\w|{'|'.join(VOTING_VERBS)}"
)

NO_HAMMER = re.compile(
    r"(?i)\bno (?:hammers?|hammering|maj(?:ority)? (?:lynch|elim|rule)\w*)\b(?! ?(?:test|yet|vote))"
    r"|\b(?:hammers?|hammering|maj|majority)(?: lynch\w*)?(?: is| are|:)? "
    r"(?:turned )?(?:off|disabled|not (?:in effect|enabled|used))\b"
    r"|\bplurality.only\b|\b(?:days?|majority) (?:(?:does|do|will) not|doesn['’]t|don['’]t|won['’]t|never) "
    r"ends? (?:early|the day)"
)
PLURALITY = re.compile(r"(?i)\bplurality\b|\b(?:most|highest(?: number of)?|top)[ -]vote[sd]?\b")
_ONLY_SOMETIMES = re.compile(
    r"(?i)\b(?:if|unless|until|when|before|after|during|except|first|today|[lme]ylo|(?:day |d)(?:\d|one))"
)
_ABOUT_VOTING = re.compile(r"(?i)\bvot(?:e|ing)")
_SOMEBODY = r"[\[<(]?(?:\0|(?:(?:player|user)\W?)?name\b|player\b|x+\b|someone\b|so.and.so)"
_NO_MARK_NEEDED = re.compile(
    r"(?i)\b(?:no need|need not|not need|n['’]t (?:need|have)|not have)\b.{0,20}\bbold|\bplain text"
)
_REFUSED = re.compile(r"(?i)\b(?:not|never|invalid|ignored)\b|n['’]t\b")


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


def house_rules(evidence: Evidence) -> Rules:
    sentences = list(sentences_of(evidence.rules_posts))
    found = _way_of_voting(evidence, sentences) | _thresholds(evidence, sentences)
    if word := next((notice.lynch_word for notice in reversed(evidence.notices) if notice.lynch_word), None):
        found["lynch_word"] = word
    usual, given = Rules(), evidence.rules
    return replace(given, **{key: value for key, value in found.items() if getattr(given, key) == getattr(usual, key)})


def sentences_of(notices: Iterable[ModNotice]) -> Iterator[str]:
    return (sentence.text for notice in notices for sentence in notice.sentences)


def _thresholds(evidence: Evidence, sentences: Sequence[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    one_less = any(n.majority and n.no_lynch_majority == n.majority - 1 for n in evidence.later)
    if one_less or any(notice.half_for_no_lynch for notice in evidence.rules_posts):
        found["no_lynch_majority"] = "half"
    against = [text for text in sentences_of(evidence.opening) if NO_HAMMER.search(text)]
    counts_to_a_majority = any(notice.majority for notice in evidence.notices)
    if against and not counts_to_a_majority and not any(map(_ONLY_SOMETIMES.search, against)):
        found["hammer"] = False
        if any(map(PLURALITY.search, sentences)):
            found["at_deadline"] = "plurality"
    return found


def _way_of_voting(evidence: Evidence, sentences: Sequence[str]) -> dict[str, Any]:
    """The commonest way that the usual rules miss, if the moderator asks for it or it can be nothing but a vote."""
    rules = evidence.rules
    habits, voters = unread_habits(evidence.players_posts, evidence.people, rules)
    users = {habit: len({post.author for post in shown}) for habit, shown in habits.items()}
    for habit in sorted(users, key=lambda habit: -users[habit]):
        prevails = users[habit] > len(voters)
        unmistakable = habit.is_unmistakable and users[habit] > 1
        must_be_bold = habit.mark == "plain" and any(_asks_for_bold(text) for text in sentences)
        wanted = (_is_asked_for(habit, sentences) or unmistakable) and not must_be_bold
        if prevails and wanted and habit.mark in get_args(Mark):
            return _settings(habit, rules)
    return {}


def _asks_for_bold(text: str) -> bool:
    return "bold" in text.lower() and bool(_ABOUT_VOTING.search(text)) and not _NO_MARK_NEEDED.search(text)


def _is_asked_for(habit: VoteHabit, sentences: Sequence[str]) -> bool:
    about_voting = [text.lower() for text in sentences if _ABOUT_VOTING.search(text) and not _REFUSED.search(text)]
    if not habit.word:
        with_keyword = any(re.search(rf"vote:? ?{_SOMEBODY}", text) for text in about_voting)
        return not with_keyword and any("name" in text and re.search(rf"\b{habit.mark}", text) for text in about_voting)
    if habit.mark == "plain" and not habit.is_signed:
        return any(map(_NO_MARK_NEEDED.search, sentences))
    return any(re.search(rf"(?<!\w){re.escape(habit.word)}:? ?{_SOMEBODY}", text) for text in about_voting)


def _settings(habit: VoteHabit, rules: Rules) -> dict[str, Any]:
    if not habit.word:  # in any other mark, a name alone is only emphasis
        return {"bare_name_votes": True, "vote_marks": (habit.mark,)}
    marks = tuple(dict.fromkeys((*rules.vote_marks, habit.mark)))
    verb = habit.word.lstrip(SIGNS)
    sign = habit.word.removesuffix(verb)
    undoing = tuple(dict.fromkeys((f"{sign}un{verb}", f"{sign}unvote")))
    if habit.mark == "plain" and sign:  # with no mark, only the sign tells a vote from talk of one
        return {"vote_marks": marks, "vote_words": (habit.word,), "unvote_words": undoing, "vote_syntax": "keyword"}
    return {
        "vote_marks": marks,
        "vote_words": tuple(dict.fromkeys((*rules.vote_words, habit.word))),
        "unvote_words": tuple(dict.fromkeys((*rules.unvote_words, *undoing))),
    }
