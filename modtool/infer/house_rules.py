"""The house rules that a thread makes plain. A setting that was chosen, as by a preset, is left alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args

from modtool.infer.evidence import Evidence
from modtool.infer.mod_notices import ModNotice
from modtool.infer.vote_habits import SIGNS, VoteHabit, unread_habits
from modtool.settings import Rules
from modtool.settings.day import Mark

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
