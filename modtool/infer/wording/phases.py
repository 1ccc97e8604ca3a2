"""How days, nights and the game are said to begin and end."""

import re

from modtool.infer.mentions import NAME
from modtool.infer.wording.common import (
    DAY,
    KILLED,
    NIGHT,
    NOT_YET,
    NUMBER,
    TEAMS,
    VOTED_OUT,
    any_of,
    number_in,
    reported,
)
from modtool.infer.wording.deaths import is_lynch

_BEGINS = (
    r"[ ,:-]{0,3}(?:(?:has|have|is|now|officially|finally|hereby) ){0,3}"
    r"(?:begins?|begun|beginning|starts?|started|opens?|opened"
    r"|dawns|dawned|commences?|commenced|breaks|falls|fallen|underway)\b"
    r"(?! (?:in|at|on|when|once|after|as soon|tomorrow|soon|shortly|incoming)\b)"
)
_NOW = r"\b(?:it(?: is|['’]?s)(?: now)?|now it(?: is|['’]?s)|welcome to|(?:start|dawn|beginning) of|begin|start) "
_ENDED = r"(?: has| is)?(?: now)? (?:over|ended|come to a close|ends (?:with|without|and)|ends in (?:a )?no)\b"
_DAY_OPENS = any_of(
    DAY + _BEGINS, _NOW + DAY, rf"^\W*(?:the |a new )?(?:day|dawn|morning){_BEGINS}", rf"{_NOW}day(?:time)?\W*$"
)
_VOTING_OPENS = any_of(
    r"\b(?:you|players) (?:may|can) (?:now (?:\w+ and )?vote|(?:now )?(?:start|begin) voting)\b",
    r"\bvoting (?:is|has) (?:now )?(?:open|opened|begun|started)\b(?! until)",
    rf"^\W*(?:the )?game(?: is (?:now )?on|{_BEGINS}(?: now)?)\W*$",
)
DAYBREAK = any_of(r"^\W*good morning\b", r"\bsun (?:rises|has risen|comes up)\b", r"\b(?:wakes? up|awakens?)\b")
_TIME_IS_UP = any_of(
    r"^\W*time(?: is|['’]s) up\b",
    rf"^\W*end of {DAY}\W*$",
    r"^\W*(?:the )?(?:deadline has (?:passed|been reached)|voting (?:is|has) (?:now )?(?:closed|over|ended))\W*$",
    rf"^\W*(?:no.?one|nobody) (?:was|is|has been) (?:{VOTED_OUT})(?: today)?\W*$",
)
DAY_ALONE = any_of(rf"^\W*{DAY}\W*$")
_NIGHT_FALLS = any_of(NIGHT + _BEGINS, _NOW + r"night\b", rf"\bnight{_BEGINS}", rf"(?:{DAY}|\bday){_ENDED}")
_NUMBERED_NIGHT_FALLS = any_of(NIGHT + _BEGINS, _NOW + NIGHT)
NIGHT_IS_ON = any_of(
    rf"(?:{NIGHT}|\bnight)(?:['’]s)? (?:ends|will end|will last|deadline)",
    r"\bnight actions\b",
    rf"^\W*{NIGHT}\W*$",
    r"^\W*send (?:(?:in|me|your) ){1,3}actions\b",
)
_NIGHT_IS_OVER = any_of(
    rf"(?:{NIGHT}|\bnight){_ENDED}",
    rf"\b(?:{KILLED})\b.{{0,40}}?(?:{NIGHT}|\b(?:last|the|at|over) ?night\b)",
    r"\bnight.?killed\b",
    rf"\b(?:no.?one|nobody) (?:\w+ ){{0,2}}(?:{KILLED})\b",
)
GAME_IS_OVER = any_of(
    r"\bgame(?: is| has)?(?: now)? (?:over|ended)\b",
    rf"\b(?:{TEAMS}|village|scum|(?:were)?wolves)(?: team)?(?: has| have)? (?:wins?|won|victory)\b(?! ?con)",
    r"\b(?:endgamed|survive[sd] and (?:wins?|won))\b",
)
_LABEL = any_of(r"(?:count|\bvc|tally)\W{0,4}d?(\d\d?)[.-]\d", DAY)
_TO_COME = any_of(
    r"\b(?:will|shall|to) (?:\w+ )?(?:begin|start|open|dawn)", r"\b(?:begins|starts|opens) (?:in|at|on)\b"
)
_POSTPONED = any_of(r"\b(?:will|on hold|delayed)\b")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_NTH_DAY = any_of(rf"\b(?:the )?({'|'.join(_ORDINALS)}|\d\d?(?=st|nd|rd|th))(?:st|nd|rd|th)? (day|night)\b(?! of)")
_ROMAN_DAY = re.compile(rf"\b(Day|Night|DAY|NIGHT) ({'|'.join(_ROMAN)})(?=\W*$|[:,]| (?i:begins|starts|has|is)\b)")
_START_OR_END = any_of(r"^\W*([se])od ?(\d\d?)(?=\W*$|:(?! ?\d))")
_CYCLE = any_of(rf"\bcycle(?= ?#?{NUMBER})")
_ROUND = any_of(rf"\b(?:round|turn)(?= ?#?{NUMBER})")


def in_usual_words(text: str, rounds_are_days: bool) -> str:
    """Turns "Cycle 2", "the second day", "Day II" and the like into "day 2"."""
    text = _CYCLE.sub("day", _ROUND.sub("day", text) if rounds_are_days else text)
    text = _NTH_DAY.sub(lambda m: f"{m[2]} {_place(m[1].lower(), _ORDINALS)}", text)
    text = _ROMAN_DAY.sub(lambda m: f"{m[1]} {_place(m[2], _ROMAN)}", text)
    return _START_OR_END.sub(lambda m: f"{'start' if m[1] in 'sS' else 'end'} of day {m[2]}", text)


def _place(word: str, in_order: tuple[str, ...]) -> int | str:
    return in_order.index(word) + 1 if word in in_order else word


def day_opened(text: str) -> int | None:
    """The number of the day that this opens; 0 where it gives none."""
    found = reported(_DAY_OPENS, text)
    if not found and (voting := _VOTING_OPENS.search(text)):
        return None if NOT_YET.search(text[: voting.start()] + text[voting.end() :]) else 0
    if not found or _POSTPONED.search(text[found.end() : found.end() + 12]):
        return None
    return number_in(found) or 0


def night_begun(text: str) -> int | None:
    """The number of the night that this opens."""
    return number_in(reported(_NUMBERED_NIGHT_FALLS, text))


def night_ended(text: str) -> int | None:
    """The number of the night whose result this gives; 0 where it gives none."""
    found = reported(_NIGHT_IS_OVER, text)
    return (number_in(found) or 0) if found else None


def ends_day(text: str) -> bool:
    return bool(reported(_NIGHT_FALLS, text) or reported(_TIME_IS_UP, text) or (NAME in text and is_lynch(text)))


def day_label(text: str) -> int | None:
    return None if _TO_COME.search(text) else number_in(_LABEL.search(text))
