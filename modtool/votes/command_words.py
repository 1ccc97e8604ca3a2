"""Finds the words that commands are made of in a phrase, however they are spelt or spaced. No roster is needed."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from string import digits

from rapidfuzz.distance import OSA

from modtool.settings import Rules
from modtool.votes.english import CASTING, COMMON, LEAVING
from modtool.votes.spelling import WORD, fold, is_no_lynch
from modtool.words.endings import forms_of
from modtool.words.passing import is_pass

_MOST_PIECES = 24  # of a phrase; a word that is spaced out has one for each letter
_NEGATIONS = ("un", "de", "no")


@dataclass(frozen=True)
class CommandWords:
    """The words of commands that a phrase has. Each set holds them as `fold` leaves them."""

    text: str  # the phrase's words, each in one piece
    voting: frozenset[str]  # the rules' own keywords in any form, or a slip of one
    casting: frozenset[str]
    leaving: frozenset[str]
    standing_aside: frozenset[str]  # these may mean No Lynch as well as an unvote

    @property
    def keywords(self) -> frozenset[str]:
        """The voting words, without the forms that mostly prose has."""
        return frozenset(word for word in self.voting if not word.endswith(("ing", "ed")))

    @property
    def all(self) -> frozenset[str]:
        return self.casting | self.leaving | self.standing_aside


def command_words(text: str, rules: Rules) -> CommandWords:
    votes, unvotes = _forms(rules.vote_words), _forms(rules.unvote_words)
    either = _forms(rules.vote_words + rules.unvote_words)
    whole = _whole_words(WORD.findall(text)[:_MOST_PIECES], either)
    words = list(map(fold, whole))
    casting = {word for word in words if word in CASTING or _is_like(word, votes)}
    leaving = {word for word in words if _leaves(word, votes, unvotes)}
    aside = {word for word in words if _stands_aside(word, rules)}
    voting = {word for word in casting | leaving if _is_like(word, either)}
    for first, second in pairwise(words):
        if (first in ("no", "not") and second in casting) or (first in casting and second == "off"):
            leaving |= {first, second}
        if first in ("no", "not", "do") and _stands_aside(f"{first} {second}", rules):
            aside |= {first, second}
    return CommandWords(" ".join(whole), *map(frozenset, (voting, casting, leaving, aside)))


def _stands_aside(words: str, rules: Rules) -> bool:
    return is_pass(words) or is_no_lynch(words.removeprefix("vt"), rules)  # "VTNL" is a vote to no lynch


@lru_cache(maxsize=4096)
def _leaves(word: str, votes: frozenset[str], unvotes: frozenset[str]) -> bool:
    """Whether the word takes a vote back, as "unvote", "retract", "unlynch", "novote" and "nullvote" do."""
    if _is_like(word, unvotes) or any(word.removesuffix(ending) in LEAVING for ending in ("", *votes)):
        return True
    return word[:2] in _NEGATIONS and (word[2:] in CASTING or word[2:] in votes) and not word.endswith("ed")


@lru_cache(maxsize=8)
def _forms(keywords: tuple[str, ...]) -> frozenset[str]:
    """The keywords with their -ing and -ed forms. Only prose has the plural."""
    own = frozenset(filter(None, map(fold, keywords)))
    return own | {form for keyword in own for form in forms_of(keyword) if form.endswith(("ing", "ed"))}


@lru_cache(maxsize=4096)
def _is_like(word: str, keywords: frozenset[str]) -> bool:
    """Whether it is a keyword with one slip at most, and not the start of another word: "vpte", but not "voter"."""
    slips = (len(one) > 3 and OSA.distance(word, one) == 1 and not word.startswith(one) for one in keywords)
    return (
        "".join(letter for letter, _ in groupby(word.rstrip(digits))) in keywords
        or word in keywords
        or (word not in COMMON and any(slips))
    )


def _whole_words(pieces: list[str], keywords: frozenset[str]) -> list[str]:
    """Puts together a command's word that was spaced out, and sets a keyword apart from a name run into it."""
    words: list[str] = []
    known = _may_be_spaced_out(keywords)
    while pieces:
        joined = accumulate(map(fold, pieces)) if len(pieces[0]) < 4 else ()
        size = max((size for size, word in enumerate(joined, 1) if word in known), default=1)
        word, pieces = "".join(pieces[:size]), pieces[size:]
        words += _set_apart(word, keywords)
    return words


@lru_cache(maxsize=4096)
def _set_apart(word: str, keywords: frozenset[str]) -> tuple[str, ...]:
    cut = max((len(one) for one in keywords if word.lower().startswith(one)), default=0)
    return (word[:cut], word[cut:]) if 0 < cut < len(word) - 2 else (word,)


@lru_cache(maxsize=8)
def _may_be_spaced_out(keywords: frozenset[str]) -> frozenset[str]:
    return keywords | LEAVING | {negation + keyword for negation in _NEGATIONS for keyword in keywords}
