"""How a death is announced."""

import re
from itertools import takewhile

from modtool.infer.mentions import NAME, MaskedLine
from modtool.infer.wording.common import DAY, KILLED, NIGHT, NOT_YET, TEAMS, VOTED_OUT, any_of, number_in, reported

_ATTACKED = r"shot|stabbed|poisoned|mauled|attacked"
_ROLES = rf"{TEAMS}|vanilla|vt|goon|scum|wolf|cop|doctor|seer|innocent"
_LYNCH = any_of(rf"\b(?:{VOTED_OUT})\b")
_DEATH = any_of(rf"\b(?:{VOTED_OUT}|{KILLED})\b")
_WAS_A_ROLE = (
    rf"(?:was|were)(?: (?:an?|the) (?-i:[A-Z\d])|\W{{1,5}}(?:(?!not|right|wrong)[\w-]+ ){{0,3}}(?:{_ROLES})\b)"
)
_FLIP = any_of(rf"^[^\w\0]*\0[^\w\0]{{1,4}}{_WAS_A_ROLE}", rf"^[^\w\0]*\0 ?[,(:-] ?(?:[\w-]+ ){{0,2}}(?:{TEAMS})\b")
_FLIP_BY_PRONOUN = any_of(rf"^\W*(?:s?he|they) {_WAS_A_ROLE}")
_LISTED_WITH = re.compile(r"(?:[,;&+/)]|\band|^) ?@?$")
_SPARED = any_of(
    r"(?:\b(?:but|yet|however|luckily|fortunately)\b[^\0]{0,50}|^(?:\W*(?:s?he|they))? (?:was |were |is |are )?)"
    r"\b(?:surviv\w+|saved?|protected|healed|lived|lives|alive|unharmed|unhurt|recover\w+|missed|failed)\b"
)
_ATTACK_WITH_A_BUT = any_of(rf"\b(?:{_ATTACKED})\b[^\0]{{0,60}}\b(?:but|yet|however)\b(?!.*\b(?:died|dead)\b)")
_VICTIM_FOLLOWS = re.compile(r"(?: of|:)? ?\0")
_NOBODY = any_of(r"\bno(?:ne|body|.?one)?\b")
_NO_RESCUE = any_of(r"failed to|no.?(?:one|body)")
_DATED = any_of(DAY, NIGHT)


def is_lynch(text: str) -> bool:
    return bool(reported(_LYNCH, text))


def who_died(sentence: MaskedLine) -> tuple[str, ...]:
    """Who a sentence says is dead. In "Ann shot Bob" it is Bob; in "Ann and Bob were shot by Cat", Ann and Bob."""
    found = reported(_DEATH, sentence.text)
    if not found:
        return sentence.names[:1] if _FLIP.search(sentence.text) else ()
    if _ATTACK_WITH_A_BUT.match(sentence.text, found.start()):
        return ()
    before = sentence.text.count(NAME, 0, found.start())
    if _VICTIM_FOLLOWS.match(sentence.text, found.end()):
        return sentence.names[before : before + 1]
    gaps = sentence.text[max(found.start() - 80, 0) : found.start()].split(NAME)[:-1]
    # In "Ann and Bob found Cat dead" the list of victims begins after "found".
    together = sum(1 for _ in takewhile(_LISTED_WITH.search, reversed(gaps[1:])))
    return sentence.names[before - together - 1 : before] if gaps else ()


def is_nameless(text: str) -> bool:
    """Whether a death is reported, but of no name that is known."""
    return NAME not in text and bool(reported(_DEATH, text)) and not _NOBODY.search(text)


def tells_a_role(text: str) -> bool:
    """Whether it gives the role of someone named just before: "He was a Villager"."""
    return bool(reported(_FLIP_BY_PRONOUN, text))


def sounds_final(text: str) -> bool:
    return any(not re.fullmatch(_ATTACKED, found[0].lower()) for found in _DEATH.finditer(text.rpartition(NAME)[2]))


def tells_of_escape(text: str) -> bool:
    """Whether the last person named, here or just before, survived: "but the doctor saved him"."""
    after_name = text.rpartition(NAME)[2]
    found = _SPARED.search(after_name)
    return bool(found and not NOT_YET.search(found[0]) and not _NO_RESCUE.search(after_name))


def phase_named(text: str) -> int | None:
    """The latest day or night that the text names, as a death is the last thing that happens to a player."""
    return max((number_in(found) or 0 for found in _DATED.finditer(text)), default=None)
