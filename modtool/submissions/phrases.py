"""The English that players put around an order. What is not listed here is asked about, so a gap costs a question."""

import re
from collections.abc import Iterator

from modtool.words.agreeing import AGREEMENT
from modtool.words.courtesy import CLOSING, FILLER, HELLO, MODERATOR, PLEASANTRY, PLEASE, THANKS
from modtool.words.passing import WILL_NOT
from modtool.words.signs import SIGN

NAME = "[\ue000-\uf8ff]"  # a player's name, hidden behind one private character
HOST = "\U000f0000"  # likewise a moderator's
MARKS = " .!…,;:()=*_~\"'-–—"
MAX_LEADS = 12


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(phrases)})(?!\w)", re.IGNORECASE)


_MODERATOR = rf"(?:{HOST}|{MODERATOR})"
_HELLO = rf"{HELLO}(?: {_MODERATOR})?"
_CANCEL = r"(?:cancel|scratch|scrap|strike|forget|ignore|disregard|undo|withdraw|retract|remove|rescind)(?:l?ing)?"
_I = r"(?:i|we)(?:['’]?ll|['’]?d|['’]?m|'re|'ve| will| shall| would| am| are| have)?"
_PHASE = r"(?:night|day|n|d) ?\d{1,3}"
_TONIGHT = rf"(?:for |on )?(?:tonight|tonite|today|this (?:night|time|round)|the night|now|{_PHASE})"
_POWER = r"(?:(?:night )?(?:action|ability|power|role|order|submission)s?|shot|bullet)"
_CHOICE = rf"(?:{_POWER}|target|choice|pick|move|answer|decision|ballot)"
_MY = rf"(?:(?:my|our|the|this|that|tonight'?s|today'?s|final|new|{_PHASE}) )"
_MY_OLD = rf"(?:{_MY}|(?:last|previous|earlier|first) )"

# Whole clauses that ask for nothing.
COURTESY = _any(
    rf"{_HELLO}|{_MODERATOR}|{PLEASE}|{PLEASANTRY}|{CLOSING}|{FILLER}|/?(?:{AGREEMENT})",
    rf"(?:(?:{FILLER}|great|cool) )?{THANKS}(?: {_MODERATOR})?",
    rf"(?:here(?:'s| is) )?{_MY}*{_CHOICE}(?: {_TONIGHT})?|{_TONIGHT}",
    r"i'?ll (?:do|carry|perform|make) (?:it|the kill)(?: out)?(?: myself)?",
)
OPENING = re.compile(rf"(?P<addressed>(?:{_HELLO} )?{_MODERATOR}|{_TONIGHT})|{_HELLO}", re.IGNORECASE)
# Before an order, these say that it takes the place of what came before.
CHANGE = _any(
    r"no wait|wait no(?= (?!action|one|kill|lynch|vote))|no(?=,)|nope|actually|instead|edit|ebwop",
    r"(?P<cry>wait|oops|whoops|you know what)",  # which may as well be said to the player who is named next
    r"correction|update|on (?:second thoughts?|reflection)|change of (?:plans?|heart|mind)|i meant?",
    rf"(?:{_I} )?changed? (?:my|our) minds?|make (?:it|that)",
)
# "Never mind" points at whatever was said last. "Cancel my action" says what it means.
TAKE_BACK = _any(
    r"never ?mind(?: that)?|nvm|nm|(?:i )?take (?:it|that) back",
    rf"{_CANCEL} (?:that|it|this|the above|{_MY_OLD}+(?:pm|dm|message|one))",
    r"cancel|withdrawn?|disregard",
)
WITHDRAWAL = _any(rf"{_CANCEL} {_MY_OLD}*(?:{_CHOICE}|vote)")
# Words that lead up to an order and add nothing to it.
LEAD = _any(
    rf"{_HELLO}|{_MODERATOR}|{PLEASE}|{FILLER}|{_TONIGHT}",
    rf"{_I}(?: think| guess| suppose)?|imma|let'?s|let me|also|sorry|yes|yeah|definitely|still",
    r"(?:would )?(?:like|love|wants?|wish|going|chooses?|decided|have) to|gonna|wanna|go ahead and|will",
    r"(?:be|is)(?= \w+ing)",
)
# Words after which a name alone is the target.
CHOOSING = _any(
    rf"{_MY}*{_CHOICE}(?: {_TONIGHT})?(?: is(?: to)?| will be|(?= ?[:=-]))",
    rf"(?:us(?:e|ing)|put(?:ting)?) {_MY}*{_POWER} (?:on|to)",
    r"(?:choos(?:e|ing)|pick(?:ing)?|select|target(?:ing)?|go(?:ing)? (?:with|for))",
)
_TAIL = re.compile(
    rf"[ ,]+(?:{PLEASE}|{THANKS}|{_TONIGHT}|{_MODERATOR}|for me|it is|(?P<aside>again|then|too|as well|lol|i guess)"
    rf"|(?P<change>instead|after all|actually|(?:instead of|rather than|(?:and )?not) {NAME}))$",
    re.IGNORECASE,
)
# Each is rewritten in the plain form that the games read. The first also marks a change.
MOVING = re.compile(
    rf"(?:chang|switch|mov)(?:e|ing)?(?: it| that| {_MY_OLD}+(?:{_CHOICE}|(?P<verb>\w+)))?"
    rf"(?: from {NAME})?(?: over)? to (?=\S)",
    re.IGNORECASE,
)
VERB_AS_NOUN = re.compile(
    rf"(?:us(?:e|ing) |put(?:ting)? )?{_MY}+(?P<verb>\w+)(?: {_TONIGHT})?(?: (?:is|goes)(?: on| to| for)?| on|:) ",
    re.IGNORECASE,
)
DECLINING = re.compile(rf"(?:{WILL_NOT} |no[ -]?)(?P<verb>\w+)(?: (?:for )?any(?:one|body))?", re.IGNORECASE)
ADDING = re.compile(r"\b(?:also|too|as well)\b", re.IGNORECASE)
PAST = re.compile(r"\b(?:i|we)(?:'ve| have| had)?(?: already| just)? (?!need|decided|changed)\w+ed\b", re.IGNORECASE)
PHASE = re.compile(r"\b(?P<kind>night|day|n|d) ?(?P<number>\d{1,3})\b", re.IGNORECASE)


def after_lead(text: str) -> str | None:
    """What follows the first sign or words that add nothing, if it begins with any."""
    lead = re.match(SIGN, text) or LEAD.match(text)
    return text[lead.end() :].lstrip(MARKS) if lead else None


def after_leads(text: str) -> Iterator[str]:
    """The text, and then what is left of it as each lead-in is taken off."""
    rest: str | None = text
    for _ in range(MAX_LEADS):
        if rest:
            yield rest
            rest = after_lead(rest)


def without_tail(text: str) -> tuple[str, set[str | None]]:
    """The words without a closing "please" or "tonight", and the kinds taken off: a "change", an "aside", or None."""
    kinds = set()
    while tail := _TAIL.search(text):
        text = text[: tail.start()]
        kinds.add(tail.lastgroup)
    return text, kinds
