"""What a phrase may mean that the net caught and the reader cannot account for. None counts without a ruling."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from modtool.game.state import NO_LYNCH, Seat
from modtool.settings import Rules
from modtool.votes.command_words import CommandWords, command_words
from modtool.votes.english import COMMON, FILLERS, FIRST_PERSON, NOTHING, OTHER_BUSINESS, SMALL_WORDS
from modtool.votes.holders import NameMatcher
from modtool.votes.net import Gist, gist_of
from modtool.votes.spelling import fold, words_of
from modtool.votes.targets import Target
from modtool.votes.vote_command import CaughtWords
from modtool.words.passing import is_nobody

_MOST_UNKNOWN = 5  # words beside a keyword, in a phrase that is still more like a command than a sentence
_MOST_BEFORE = 2  # of them before it
_AWAY = frozenset(("off", "no", "not", "dont", "never"))
_REASON = "it looks like a command that the rules lack"


def meanings(phrase: CaughtWords, voter: Seat | None, matcher: NameMatcher, rules: Rules) -> Target | None:
    """What a phrase may mean: a doubt if it is dressed and worded as a command, a long shot if nearly, else None."""
    gist = gist_of(phrase, rules)
    if gist is None or (gist.addressee and not matcher.is_moderator(gist.addressee)):
        return None
    words = _Words(gist.found, matcher, voter)
    if not gist.has_sign and words.head_a_list(phrase):
        return None
    as_a_command = _as_a_command(phrase, gist, words) if gist.is_worded else None
    return as_a_command or (_as_own_vote(gist, words) if gist.is_personal else None)


def _as_own_vote(gist: Gist, words: "_Words") -> Target | None:
    """A long shot, if it has the keyword or a name, and one word at most that is neither these nor an everyday one."""
    said = words_of(gist.text)
    if FIRST_PERSON.isdisjoint(said):
        is_brief = not any(map(str.isalpha, words.unknown))
    else:
        is_brief = len(set(words.unknown) - COMMON) <= 1
    if not (is_brief and (gist.found.voting or words.named)):
        return None
    keys = [seat.key for seat in words.named if seat.alive]
    may_leave = not keys or words.leave or gist.text.startswith("-") or not _AWAY.isdisjoint(said)
    return Target(gist.text, None, "syntax", "it may tell of its author's vote", False, (*keys, *[None] * may_leave))


def _as_a_command(phrase: CaughtWords, gist: Gist, words: "_Words") -> Target | None:
    text, has_sign, is_sure_sign, is_set_off = gist.text, gist.has_sign, gist.is_sure_sign, gist.is_set_off
    said, matcher = gist.said, words.matcher
    labelled = _after_a_label(text, has_sign, words.found, matcher) if is_set_off else None
    is_bare_name = is_set_off and phrase.is_last_line and gist.is_one_word and not has_sign and bool(words.named)
    if not (words.found.all or labelled or is_bare_name or is_sure_sign):
        return None

    is_dressed = phrase.is_dressed and (phrase.starts_sentence or words.have_keyword)
    is_worded = len(words.unknown) <= _MOST_UNKNOWN if words.have_keyword else is_set_off and not words.unknown
    doubt = is_sure_sign or (is_dressed and bool(labelled or (words.make_a_command and is_worded)))
    is_near = words.make_a_command and phrase.starts_sentence and (not words.unknown or (is_dressed and words.leave))
    is_an_answer = not is_set_off and (is_nobody(" ".join(said)) or said == ["nothing"])
    if not (doubt or is_bare_name or (is_near and not is_an_answer)):
        return None
    if labelled and not (words.named or words.leave):
        return Target(labelled, None, "unknown", f'{_REASON}; "{labelled}" fits no player', doubt)
    return Target(labelled or text, None, "syntax", _REASON, doubt, words.readings)


def new_vote_in(text: str, matcher: NameMatcher, rules: Rules) -> list[Seat]:
    """Whom the words after an unvote may vote for, with a keyword that the reader does not know."""
    words = _Words(command_words(text, rules), matcher, None)
    return [seat for seat in words.named if seat.alive] if words.found.casting and not words.unknown else []


@dataclass(frozen=True)
class _Words:
    """A phrase's words beside the roster. Names are slow to seek, so each question is answered only when asked."""

    found: CommandWords
    matcher: NameMatcher
    voter: Seat | None

    @cached_property
    def _named_and_others(self) -> tuple[list[Seat], list[str]]:
        return self.matcher.without_names(self.found.text)

    @cached_property
    def named(self) -> list[Seat]:
        seats, others = self._named_and_others
        return [*seats, *([self.voter] if self.voter and "self" in others else [])]

    @cached_property
    def unknown(self) -> list[str]:
        return [word for word in self._named_and_others[1] if word not in self.found.all | FILLERS | SMALL_WORDS]

    @cached_property
    def _before(self) -> list[str]:
        """The words before the first word of a command, as typed."""
        return list(takewhile(lambda word: fold(word) not in self.found.all, self.found.text.split()))

    @property
    def have_keyword(self) -> bool:
        return not self.found.keywords.isdisjoint(words_of(self.found.text)[len(self._before) :][:3])

    @property
    def leave(self) -> bool:
        return bool(self.found.leaving)

    @cached_property
    def make_a_command(self) -> bool:
        """Whether the words make a command. A name, a pronoun, an owner or a "to" before the verb makes them prose."""
        before = list(map(fold, self._before))
        lead = [word for word in before if word not in FILLERS | SMALL_WORDS]
        if len(lead) > _MOST_BEFORE or not COMMON.isdisjoint(lead):
            return False
        if lead and ("to" in before or not "".join(self._before).isalnum() or not set(lead) <= set(self.unknown)):
            return False
        return bool(self.found.leaving or self.found.standing_aside or (self.found.casting and self.named))

    def head_a_list(self, phrase: CaughtWords) -> bool:
        """Whether they are the heading of a list of reads, as "Null" is, or of those not voting."""
        said = words_of(self.found.text)
        if not ((NOTHING & self.found.leaving and not self.found.casting) or said[:2] == ["not", "voting"]):
            return False
        return bool(phrase.text.endswith(":") or self.named or self.matcher.without_names(phrase.following[:40])[0])

    @property
    def readings(self) -> tuple[str | None, ...]:
        """What the phrase may vote for. One name after a word for leaving is the old vote, as in "Retract Bob"."""
        moves = bool(self.unknown) or not {"to", "onto"}.isdisjoint(words_of(self.found.text))
        is_old_vote = self.leave and len(self.named) == 1 and not moves
        keys = [seat.key for seat in self.named if seat.alive and not is_old_vote]
        aside = bool(self.found.standing_aside)
        return (*keys, *[NO_LYNCH] * aside, *[None] * (self.leave or aside or not keys))


def _after_a_label(text: str, has_sign: bool, found: CommandWords, matcher: NameMatcher) -> str | None:
    """The name after a word that may be a keyword: "DOUBLE: Bob", "!v Bob", "[X] Bob"."""
    label, *rest = re.split(r"[\]}=: ]+(?:for )?" if has_sign else ": ?", text, maxsplit=1)
    is_word = len(words_of(label)) <= 2 and not any(map(str.isdigit, label))
    if not (is_word and rest and 0 < len(rest[0].split()) <= 4):
        return None
    if fold(label).removesuffix("vote") in COMMON | OTHER_BUSINESS or matcher.clear_seat(label):
        return None
    is_keyword = fold(label) in (found.keywords if has_sign else found.casting)
    return rest[0] if is_keyword or matcher.clear_seat(rest[0]) else None
