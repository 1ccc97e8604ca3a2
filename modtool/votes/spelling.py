"""Names as they are typed: case, accents, spacing and punctuation set aside."""

import re
import unicodedata
from functools import lru_cache

from modtool.settings import Rules

WORD = re.compile(r"[^\W_]++(?:['’][^\W_]++)*+")

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"})
_NO_LYNCH = re.compile(
    r"(?:no|not|dont)(?:lynch|elim|elimination|eliminate|exe|exec|execution|execute|exile|hang|kill|lunch|cuddle"
    r"|lim|yeet|chop|banish)(?:ing|e?s)?(?:today)?|nl|noone|nobody|sleep|skip|abstain"
)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The letters and digits alone, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(filter(str.isalnum, letters))


@lru_cache(maxsize=4096)
def parts_of(name: str) -> tuple[str, ...]:
    """The folded words of a name, split also where its case changes or digits begin: "BigJim42" has three."""
    name = unicodedata.normalize("NFKC", name).replace("'", "").replace("’", "")
    spaced = []
    for before, letter, after in zip(f" {name}", name, f"{name[1:]} ", strict=False):
        new_word = letter.isupper() and (before.islower() or after.islower())
        spaced += [" " * (new_word or letter.isdigit() != before.isdigit()), letter if fold(letter) else " "]
    return tuple(map(fold, "".join(spaced).split()))


def words_of(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def is_no_lynch(typed: str, rules: Rules) -> bool:
    return _is_no_lynch(fold(typed), rules.no_lynch_words, rules.lynch_word)


@lru_cache(maxsize=4096)
def _is_no_lynch(folded: str, no_lynch_words: tuple[str, ...], lynch_word: str) -> bool:
    own_words = map(fold, (*no_lynch_words, f"no {lynch_word}"))
    return bool(folded) and (folded in own_words or _NO_LYNCH.fullmatch(folded) is not None)
