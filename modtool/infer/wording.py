"""How moderators announce things. Each function reads one sentence; NAME stands for a person in it."""

import re
from collections.abc import Iterator

from modtool.infer.mentions import NAME, Masked

_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_N = rf"(\d{{1,3}}|{'|'.join(reversed(_WORDS))})\b"
_DAY = rf"\b(?:day(?: phase)? ?#?|d(?=\d)){_N}"
_NIGHT = rf"\b(?:night(?: phase)? ?#?|n(?=\d)){_N}"
_BEGINS = (
    r"[ ,:-]{0,3}(?:(?:has|have|is|now|officially|finally|hereby) ){0,3}"
    r"(?:begins?|begun|beginning|starts?|started|opens?|opened"
    r"|dawns|dawned|commences?|commenced|breaks|falls|fallen|underway)\b"
    r"(?! (?:in|at|on|when|once|after|as soon|tomorrow|soon|shortly|incoming)\b)"
)
_NOW = r"\b(?:it(?: is|['’]?s)(?: now)?|now it(?: is|['’]?s)|welcome to|(?:start|dawn|beginning) of|begin|start) "
_ENDED = r"(?: has| is)?(?: now)? (?:over|ended|come to a close|ends (?:with|without|and)|ends in (?:a )?no)\b"
_VOTED_OUT = r"lynched|eliminated|executed|exiled|hanged|hung|banished|voted (?:out|off)"
_KILLED = (
    r"\w*killed|died|dies|dead|shot|murdered|slain|stabbed|poisoned|eaten|mauled|perished|body|corpse"
    r"|removed from the game"
)
_TEAMS = r"town|townie|towny|villager|mafia|werewolf|serial killer"


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# A plan, a rule or a question reports nothing.
_NOT_YET = _pattern(
    r"\b(?:will|would|shall|may|might|can|could|should|must|if|unless|until|when|once|before)\b",
    r"\b(?:going to|then|not|never)\b",
    r"\?|n['’]t\b|['’]ll\b",
)
_DAY_OPENS = _pattern(
    _DAY + _BEGINS, _NOW + _DAY, rf"^\W*(?:the |a new )?(?:day|dawn|morning){_BEGINS}", rf"{_NOW}day(?:time)?\W*$"
)
_DAY_ALONE = _pattern(rf"^\W*{_DAY}\W*$")
_NIGHT_FALLS = _pattern(_NIGHT + _BEGINS, _NOW + r"night\b", rf"\bnight{_BEGINS}", rf"(?:{_DAY}|\bday){_ENDED}")
_NIGHT_IS_ON = _pattern(
    rf"(?:{_NIGHT}|\bnight)(?:['’]s)? (?:ends|will end|will last|deadline)", r"\bnight actions\b", rf"^\W*{_NIGHT}\W*$"
)
_NIGHT_IS_OVER = _pattern(
    rf"(?:{_NIGHT}|\bnight){_ENDED}",
    rf"\b(?:{_KILLED})\b.{{0,40}}?(?:{_NIGHT}|\b(?:last|the|at|over) ?night\b)",
    r"\bnight.?killed\b",
    rf"\b(?:no.?one|nobody) (?:\w+ ){{0,2}}(?:{_KILLED})\b",
)
_GAME_IS_OVER = _pattern(
    r"\bgame(?: is| has)?(?: now)? (?:over|ended)\b",
    rf"\b(?:{_TEAMS}|village|scum|(?:were)?wolves)(?: team)?(?: has| have)? (?:wins?|won|victory)\b(?! ?con)",
    r"\b(?:endgamed|survive[sd] and (?:wins?|won))\b",
)
_LYNCH = _pattern(rf"\b(?:{_VOTED_OUT})\b")
_DEATH = _pattern(rf"\b(?:{_VOTED_OUT}|{_KILLED})\b")
_FLIP = _pattern(
    r"^[^\w\0]*\0[^\w\0]{1,4}(?:was|were) (?:an?|the)\b", rf"^[^\w\0]*\0 ?[,(:-] ?(?:[\w-]+ ){{0,2}}(?:{_TEAMS})\b"
)
_DATED = _pattern(_DAY, _NIGHT)
_LABEL = _pattern(r"(?:count|\bvc|tally)\W{0,4}d?(\d\d?)[.-]\d", _DAY)
_TO_COME = _pattern(
    r"\b(?:will|shall|to) (?:\w+ )?(?:begin|start|open|dawn)", r"\b(?:begins|starts|opens) (?:in|at|on)\b"
)
_ALIVE = _pattern(
    rf"\b{_N} (?:(?:players?|people|of you|are|still|left) ){{0,3}}(?:alive|living|remaining)\b(?<!\d remaining)",
    rf"\bwith {_N} (?:players|people|remaining|left)\b",
    r"\b(?:alive|living)(?: players)? ?[:(] ?(\d{1,3})\b",
)
_NEEDED = r"(?:(?:votes?|are|is|needed|required) ){0,3}(?:to|for) (?:an? )?"
_MAJORITY = _pattern(
    rf"(?<![/\d-])\b{_N} {_NEEDED}(?:lynch|elim|execut|exile|hang|hammer|banish|majority)(?!\w* \0)",
    rf"\bmajority(?: is|:) {_N}",
)
_NO_LYNCH_MAJORITY = _pattern(rf"\b{_N} {_NEEDED}(?:\w+ (?:or|and) (?:to |for )?)?no.?(?:lynch|elim|exe|exile)")
_NO_LYNCH = _pattern(r"\bno.?(?:lynch|elim|exe|exile)")
_HALF = _pattern(
    r"(?<!than )(?<!than a )(?<!over )(?:\bhalf\b|\b50 ?%)(?!(?:(?!not)[^,;]){0,45}?(?:\+|plus).?(?:1|one)\b)"
)
_LYNCH_WORD = _pattern(rf"\d {_NEEDED}(lynch|eliminate|execute|exile|banish)\b")
_NEWCOMER = _pattern(
    r"^[^\w\0]*(\w[\w.'-]*(?: [\w.'-]+){0,2}?) (?:replaces|has replaced|is replacing|subs in for) \0",
    r"\0 (?:is|was|has been) replaced by (\w[\w'-]*(?: (?-i:[A-Z])[\w'-]*){0,2})",
)
_RESET = _pattern(r"\bvote(?:s| ?counts?)? (?:(?:have|has|been|are|is|now|all|hereby) ){0,4}(?:reset|cleared)\b")
_LEAVING = _pattern(r"replac|\bsub(?:s|bed|bing|stitut\w+)?\b")
_SOMEONE = r"\0(?:,? (?:and |& )?\0){0,5}"
_REPLACED_BY = _pattern(
    rf"({_SOMEONE})[^\0]{{0,30}}?\b(?:replaced|subbed(?: out)?|substituted) (?:by|with|for)\b[^\0]{{0,30}}({_SOMEONE})"
)
_REPLACES = _pattern(
    rf"({_SOMEONE})[^\0]{{0,40}}?\b(?:replaces?|replaced|replacing|(?:sub(?:s|bed|bing)?|in|substitutes) for"
    rf"|(?:takes?|taking|taken|took) over)\b[^\0]{{0,25}}({_SOMEONE})"
)


_NO_NAME = _pattern(
    r"(?:he|she|they|it|you|we|i|him|her|them|me|the|an?|no|nobody|none|some\w*|every\w*|any\w*|who|this|that|there"
    r"|and|but|so|now|in|out|by|for|as|at|on|if|is|or|to|with|due|day|night|town|mafia|scum|one|both|also|well)\b"
)
# Where an announcement has a name, even if it is not written in full.
_NAME_PLACES = _pattern(
    r"\b(?:replaces|replaced(?: by)?|replacing|replacement for|in for) (?P<after>[^\W_][\w.]*\w)",
    r"^\W*(?P<before>\w[\w.]*(?: \w+){0,2}?)(?=(?:,| -| \() ?[^\0]{0,50}\b(?:"
    + f"{_VOTED_OUT}|{_KILLED})| (?:(?:was|is|has|been|found) ){{1,3}}(?:{_VOTED_OUT}|{_KILLED})"
    + rf"| was (?:an? |the )?(?:[\w-]+ ){{0,2}}(?:{_TEAMS})\b)",
)


def name_places(text: str) -> Iterator[tuple[int, int]]:
    return (found.span(found.lastgroup or 0) for found in _NAME_PLACES.finditer(text))


def may_be_a_name(typed: str) -> bool:
    return not _NO_NAME.match(typed)


def sentences(line: Masked) -> Iterator[Masked]:
    names = iter(line.names)
    for text in _SENTENCE_END.split(line.text):
        yield Masked(text, tuple(next(names) for _ in range(text.count(NAME))))


def _number(found: re.Match[str] | None) -> int | None:
    word = next((group.lower() for group in found.groups() if group), None) if found else None
    if word is None:
        return None
    return int(word) if word.isdecimal() else _WORDS.index(word) if word in _WORDS else None


def _reported(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """What follows a comma may look ahead ("Day 2 begins, and will end on Friday") without undoing the report."""
    found = pattern.search(text)
    return None if not found or _NOT_YET.search(text, 0, found.end()) or text.endswith("?") else found


def day_opened(text: str) -> int | None:
    """The number of the day that this opens; 0 where it gives none."""
    found = _reported(_DAY_OPENS, text)
    if not found or re.search(r"(?i)\b(?:will|on hold|delayed)\b", text[found.end() : found.end() + 12]):
        return None
    return _number(found) or 0


def day_heading(text: str) -> int | None:
    return _number(_DAY_ALONE.search(text))


def night_ended(text: str) -> int | None:
    """The number of the night whose result this gives; 0 where it gives none."""
    found = _reported(_NIGHT_IS_OVER, text)
    return (_number(found) or 0) if found else None


def ends_day(text: str) -> bool:
    return bool(_reported(_NIGHT_FALLS, text) or (NAME in text and is_lynch(text)))


def ends_game(text: str) -> bool:
    return bool(_reported(_GAME_IS_OVER, text))


def speaks_of_night(text: str) -> bool:
    return bool(_NIGHT_IS_ON.search(text))


def is_lynch(text: str) -> bool:
    return bool(_reported(_LYNCH, text))


def who_died(sentence: Masked) -> tuple[str, ...]:
    """In "Ann shot Bob" it is Bob; in "Ann and Bob were shot by Cat" it is Ann and Bob."""
    found = _reported(_DEATH, sentence.text)
    if not found:
        return sentence.names[:1] if _FLIP.search(sentence.text) else ()
    before = sentence.text.count(NAME, 0, found.start())
    if re.match(r"(?: of|:)? ?\0", sentence.text[found.end() :]):
        return sentence.names[before : before + 1]
    near = sentence.text.count(NAME, max(found.start() - 80, 0), found.start())
    return sentence.names[before - near : before]


def phase_named(text: str) -> int | None:
    """The latest, as a death is the last thing that happens to a player."""
    return max((_number(found) or 0 for found in _DATED.finditer(text)), default=None)


def day_label(text: str) -> int | None:
    return None if _TO_COME.search(text) else _number(_LABEL.search(text))


def players_alive(text: str) -> int | None:
    return _number(_ALIVE.search(text))


def majority(text: str) -> int | None:
    return _number(_MAJORITY.search(text))


def no_lynch_majority(text: str) -> int | None:
    return _number(_NO_LYNCH_MAJORITY.search(text))


def half_is_enough_for_no_lynch(text: str) -> bool:
    return bool(_NO_LYNCH.search(text) and _HALF.search(text))


def lynch_word(text: str) -> str | None:
    found = _LYNCH_WORD.search(text)
    return found[1].lower() if found else None


def newcomers(text: str) -> Iterator[str]:
    found = _NEWCOMER.search(text)
    if found and may_be_a_name(name := found[1] or found[2]):
        yield name


def resets_votes(text: str) -> bool:
    return bool(_reported(_RESET, text))


def speaks_of_leaving(text: str) -> bool:
    return bool(_LEAVING.search(text))


def handovers(sentence: Masked) -> Iterator[tuple[str, str]]:
    """Pairs of the leaver and the substitute."""
    if len(sentence.names) < 2 or not (
        _LEAVING.search(sentence.text) or re.search(r" (?:over|in for)\b", sentence.text)
    ):
        return
    passive = list(_REPLACED_BY.finditer(sentence.text))
    for found in passive or _REPLACES.finditer(sentence.text):
        first, second = (
            sentence.names[sentence.text.count(NAME, 0, found.start(n)) : sentence.text.count(NAME, 0, found.end(n))]
            for n in (1, 2)
        )
        size = min(len(first), len(second))
        first, second = first[-size:], second[:size]
        yield from zip(first, second, strict=True) if passive else zip(second, first, strict=True)
