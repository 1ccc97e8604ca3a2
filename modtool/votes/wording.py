"""Is a command a vote, by its place, its mark and its words? Whom it names is for `targets` to say."""

import re
from dataclasses import dataclass, replace

from modtool.markup.lines import MAX_DEPTH
from modtool.settings import Rules
from modtool.votes import surroundings
from modtool.votes.ballot import Verdict
from modtool.votes.english import COMMON, CONCLUSIONS, CONDITIONS, FILLERS, HEDGES, LINKS, OTHER_BUSINESS, TOPICS
from modtool.votes.marks import marks_in_words
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import VoteCommand
from modtool.words.signs import is_signed, undressed

_BY_HOUSE_RULES = ("not-marked", "syntax")
_LONGEST_LEAD = 6  # words before the keyword, in a line that is still worth a verdict
_NOT_AFTER_UNVOTE = COMMON - LINKS - CONDITIONS - {"no"}  # "Unvote him" is an order; "Unvote no lynch" is not
_CLAUSE_END = re.compile(r"[.!,(]")
_CLOSING_MARK = re.compile(r'[\])]|"(?!\w)')
_QUESTION = re.compile(r"[^.!?]*\?")
_TYPED_TAG = re.compile(r"(?i)\[/?(?P<bold>b)\b|[\[{][/\\](?:un?)?v|(?<!\[un)(?<!\[)vote[\]}]:? ?\w")


@dataclass(frozen=True)
class Wording:
    verdict: Verdict = "counted"
    reason: str = ""
    doubt: bool = False
    yields_to_name: bool = False  # "vote Count Orlok" is no request for a count if he is playing
    is_near_miss: bool = False  # it lacks only the mark or the wording that the house rules ask for

    @property
    def may_count(self) -> bool:
        return self.verdict == "counted" or self.doubt


BROKEN_TAG = Wording("counted", "a tag in it is broken", doubt=True)


def judge(command: VoteCommand, rules: Rules) -> Wording | None:
    """Judges a command's wording: the first objection that is final, or the gravest. None for mere prose."""
    if command.form == "other":
        return Wording("syntax", "it looks like a command that the rules lack", doubt=True)
    is_prose = len(_clause(command)) > _LONGEST_LEAD and not _is_formal(command)
    if command.form == "slip" and command.kind == "unvote":  # "Dan is unvoting early"
        is_prose = is_prose or not (command.marked and (command.starts_sentence or command.separator))
    if is_prose or not (command.marked or _looks_like_a_command(command)):
        return None
    objections = list(filter(None, (check(command, rules) for check in _CHECKS)))
    gravest = min(objections, key=lambda w: (w.may_count, w.verdict == "counted"), default=Wording())
    return replace(gravest, is_near_miss=bool(objections) and all(one.verdict in _BY_HOUSE_RULES for one in objections))


def is_firm(command: VoteCommand) -> bool:
    """Whether it is written as only a vote is, so that what follows is meant as a name."""
    if command.form is None:
        return command.style.colour is not None and len(command.typed.split()) <= 3
    words = words_of(command.typed)
    short = command.marked and 0 < len(words) <= 2 and words[0] not in COMMON
    return short or (_is_formal(command) and (command.marked or FILLERS.issuperset(_clause(command))))


def _clause(command: VoteCommand) -> list[str]:
    """The words before the keyword, back to a comma or a "so"."""
    words = words_of(command.lead.rpartition(",")[2])
    return words[max((place + 1 for place, word in enumerate(words) if word in CONCLUSIONS), default=0) :]


def _is_formal(command: VoteCommand) -> bool:
    return command.separator[:1] in (":", ";", "=") or command.form == "typed-tag" or _is_signed(command)


def _is_signed(command: VoteCommand) -> bool:
    """Whether it opens with a sign, other than the slash of "vote/unvote" or an address such as "@Abbot"."""
    follows_a_word = command.before.removesuffix(command.lead)[-1:].isalnum()
    return is_signed(command.text) and not (follows_a_word or command.text.startswith("@"))


def _looks_like_a_command(command: VoteCommand) -> bool:
    if command.form == "typed-tag" or command.style.vote_tag:
        return True
    lead, words = words_of(command.lead), words_of(command.typed or command.rest)
    if _is_formal(command):
        return bool(words_of(command.text)[len(lead) + 1 :]) or (command.kind == "unvote" and FILLERS.issuperset(lead))
    if not FILLERS.issuperset(lead):
        return False
    first_sentence = words_of(_CLAUSE_END.split(command.typed)[0])
    return len(first_sentence) <= 3 and COMMON.isdisjoint(first_sentence[:1]) and bool(words or not lead)


def _place(command: VoteCommand, rules: Rules) -> Wording | None:
    style = command.style
    if style.quoted:
        return Wording("quoted", "it is inside a quote")
    if style.code:
        return Wording("code", "it is inside a code box")
    if style.struck:
        return Wording("struck", "it is struck through")
    if style.too_deep:
        return Wording("syntax", f"its tags are nested more than {MAX_DEPTH} deep", doubt=True)
    if command.in_broken_quote:
        return Wording("quoted", "a quote tag is broken, so these may be someone else's words", doubt=True)
    would_count = command.marked or "plain" in rules.vote_marks or "[" in command.text
    if sign := surroundings.hearsay(command):
        return Wording("quoted", sign, doubt=would_count)
    if surroundings.is_example(command):
        return Wording("not-a-vote", "it may only show how to vote", doubt=would_count)
    if surroundings.is_in_another_poll(command):
        return Wording("not-a-vote", "it may be a vote in another poll", doubt=would_count)
    if command.after_open_quote:
        return Wording("counted", "a quote tag further up is never closed", doubt=True)
    if style.hard_to_see or style.spoiler:
        return Wording("counted", "it can hardly be seen" if style.hard_to_see else "it is inside a spoiler", True)
    return None


def _mark(command: VoteCommand, rules: Rules) -> Wording | None:
    is_marked, loose = command.marked or "plain" in rules.vote_marks, rules.vote_syntax == "loose"
    if (tag := _broken_tag(command)) and (is_marked or tag in rules.vote_marks):
        counts = is_marked or loose or tag == "tag"
        return BROKEN_TAG if counts else replace(BROKEN_TAG, verdict="not-marked")
    if is_marked:
        return None
    # A lenient moderator may count a line that is a vote in all but its mark.
    return Wording("not-marked", f"it is not {marks_in_words(rules)}", doubt=loose and _is_set_apart(command))


def _is_set_apart(command: VoteCommand) -> bool:
    """Whether more than its mark sets it apart from prose. A plain "vote Bob" is most often a plea to the others."""
    is_lone_unvote = command.kind == "unvote" and not (words_of(command.before) or words_of(command.typed))
    name_stands_out = not command.typed and bool(command.rest)
    is_dressed = _is_formal(command) or undressed(command.before) != command.before.strip()
    return is_lone_unvote or name_stands_out or command.style.stands_out or (is_dressed and len(_clause(command)) < 2)


def _broken_tag(command: VoteCommand) -> str | None:
    """The mark that a tag would have made which the forum left as it was typed."""
    if command.form == "typed-tag":
        return None if command.marked and "[" not in command.typed else "tag"
    found = _TYPED_TAG.search(f"{command.before[-4:]}{command.text}{command.rest[:4]}")
    return found and ("bold" if found["bold"] else "tag")


def _lead(command: VoteCommand, rules: Rules) -> Wording | None:
    words = words_of(command.lead)
    if (command.style.vote_tag and command.separator == ":") or set(words) <= FILLERS:
        has_label = command.kind == "vote" and surroundings.is_labelled(command)
        return Wording("counted", "there is a word before the keyword", doubt=True) if has_label else None
    if command.lead[-1].isalnum() and words[-1] not in FILLERS:
        is_known = words[-1] in OTHER_BUSINESS or not HEDGES.isdisjoint(words)
        return Wording("not-a-vote", "it is another keyword", doubt=command.marked and not is_known)
    clause, named = _clause(command), words_of(command.typed)
    formal = _is_formal(command) and command.kind == "vote"
    if not HEDGES.isdisjoint(clause[-3:] if formal else clause):
        return Wording("not-a-vote", "it talks about a vote")
    if formal and FILLERS.issuperset(clause):
        return None
    ends_there = len(named) <= 2 and COMMON.isdisjoint(named)
    own_clause = FILLERS.issuperset(clause) and len(words) > 1  # a lone word before a comma is someone spoken to
    if formal or (own_clause and ends_there):
        return Wording("counted", "there are words before the keyword", doubt=True)
    return Wording("not-a-vote", "it reads as a sentence", doubt=ends_there and "my" not in clause)


def _sentence(command: VoteCommand, rules: Rules) -> Wording | None:
    """Why a keyword without a vote's punctuation may be just a word, if it may."""
    if command.form is None or _is_formal(command):
        return None
    words, is_vote = words_of(command.typed), command.kind == "vote"
    if TOPICS.intersection(words[:1]):
        return Wording("not-a-vote", "it is about the count", yields_to_name=True)
    closed_off = is_vote and _CLOSING_MARK.match(command.typed)
    if closed_off or _QUESTION.match(command.typed):
        return Wording("not-a-vote", "it reads as a sentence")
    if is_vote and not command.typed and not command.starts_sentence:
        return Wording("not-a-vote", "only the keyword is marked, in mid-sentence", doubt=not command.separator)
    if "please" in words[:4] or (not is_vote and _NOT_AFTER_UNVOTE.intersection(words[:1])):
        return Wording("not-a-vote", "it may be a plea to others", doubt=True)
    return None


def _afterthought(command: VoteCommand, rules: Rules) -> Wording | None:
    after_name = words_of(command.typed)[1:] if command.kind == "vote" else []
    if command.kind == "vote" and surroundings.is_taken_back(command):
        return Wording("counted", "it may have been taken back", doubt=True)
    if (command.form is None and COMMON.intersection(after_name)) or _is_asked(command):
        return Wording("counted", "it is more than a name", doubt=True)
    if surroundings.has_condition(command):
        return Wording("counted", "it comes with a condition", doubt=True)
    if words_of(command.above)[-1:] == ["or"]:
        return Wording("counted", "it is offered as one of two", doubt=True)
    if surroundings.is_part_of_a_sentence(command):
        return Wording("counted", "the words around it may make it mere talk of a vote", doubt=True)
    return None


def _is_asked(command: VoteCommand) -> bool:
    return command.kind == "vote" and len(command.typed.split()) == 1 and command.typed.rstrip("!").endswith("?")


def _syntax(command: VoteCommand, rules: Rules) -> Wording | None:
    if rules.vote_on_own_line and not command.starts_line:
        return Wording("syntax", "it does not start a line")
    if command.form is None or command.style.vote_tag or command.form == "typed-tag":
        return None
    if rules.vote_syntax == "loose":
        return Wording("syntax", "it may only tell of a plan", doubt=True) if command.form == "plan" else None
    word = next(iter(rules.vote_words if command.kind == "vote" else rules.unvote_words), command.kind)
    if command.form != "proper":
        return Wording("syntax", f'the keyword is "{word}"')
    if command.kind == "vote" and rules.vote_syntax == "colon" and not command.separator.startswith(":"):
        return Wording("syntax", f'the rules ask for "{word.rstrip(":").capitalize()}: Name", with the colon')
    wordy = _clause(command) or words_of(command.typed)[:1] == ["for"]
    if command.kind == "vote" and wordy and not _is_formal(command):
        return Wording("syntax", f'the rules ask for "{word}" and the name, with no other words')
    return None


_CHECKS = (_place, _mark, _lead, _sentence, _syntax, _afterthought)
