"""The English that players put around an order. What is not listed here is asked about, so a gap costs a question."""

import re
from collections.abc import Iterator

from modtool.words.agreeing import AGREEMENT
from modtool.words.passing import WILL_NOT
from modtool.words.signs import SIGN

NAME = "[\ue000-\uf8ff]"  # a player's name, hidden behind one private character
HOST = "\U000f0000"  # likewise a moderator's
MARKS = " .!…,;:()=*_~\"'-–—"
_MAX_LEADS = 12


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(phrases)})(?!\w)", re.IGNORECASE)


def _words(listed: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{'|'.join(listed.split()).replace('_', ' ')})(?![\w'])", re.IGNORECASE)


_MODERATOR = rf"(?:{HOST}|mods?|moderator|host|gm|narrator|boss)"
_HELLO = (
    r"(?:hi+|hiya|hello|hey+|heya|yo|howdy|dear|greetings|(?:good )?(?:morning|evening|afternoon))"
    rf"(?: there| again)?(?: {_MODERATOR})?"
)
_THANKS = (
    r"(?:many )?(?:thanks?(?: you| u)?|thx|thnx|tyvm|ty|tia|ta|cheers)"
    rf"(?: (?:so|very) much| a lot| a bunch| again| in advance)?(?: {_MODERATOR})?"
)
_CANCEL = r"(?:cancel|scratch|scrap|strike|forget|ignore|disregard|undo|withdraw|retract|remove|rescind)(?:l?ing)?"
_PLEASE = r"(?:pretty )?please|pl[sz]|kindly"
_I = r"(?:i|we)(?:['’]?ll|['’]?d|['’]?m|'re|'ve| will| shall| would| am| are| have)?"
_PHASE = r"(?:night|day|n|d) ?\d{1,3}"
_TONIGHT = rf"(?:for |on )?(?:tonight|tonite|today|this (?:night|time|round)|the night|now|{_PHASE})"
_POWER = r"(?:(?:night )?(?:action|ability|power|role|order|submission)s?|shot|bullet)"
_CHOICE = rf"(?:{_POWER}|target|choice|pick|move|answer|decision|ballot)"
_MY = rf"(?:(?:my|our|the|this|that|tonight'?s|today'?s|final|new|{_PHASE}) )"
_MY_OLD = rf"(?:{_MY}|(?:last|previous|earlier|first) )"
_MESSAGE = r"(?:pm|dm|message|one)"
_FILLER = r"ok(?:ay)?|k|alright|all right|right|well|so|and|um+|uh+|hm+|oh|ugh|eh|lol|haha|anyway|then|now|just|fine"

# Whole clauses that ask for nothing.
COURTESY = _any(
    _HELLO,
    _MODERATOR,
    rf"(?:(?:{_FILLER}|great|cool) )?{_THANKS}(?: for (?:the|this|that|your|my|a|an|\w+ing)\b[\w' ]{{0,40}})?",
    _PLEASE,
    _FILLER,
    rf"/?(?:{AGREEMENT})",
    r"(?:best|kind|warm)?(?: ?regards| wishes)|best|sincerely|yours|bye|later|xx*|xoxo|gl(?:hf)?|gg|p\.?s",
    r"good ?(?:luck|night)(?: (?:to )?(?:all|everyone))?|night|nighty? night|sleep well|fingers crossed|wish me luck",
    r"(?:see you|see ya|cya)(?: all)?(?: tomorrow| later| soon| in the morning| at dawn| on the other side)?",
    r"have (?:fun|a (?:good|nice|great|lovely) \w+)",
    r"(?:i )?hope (?:you(?:'re| are)|all is|all's) (?:doing )?(?:well|ok)",
    r"(?:(?:i'?m )?(?:so )?sorry|apologies)(?: (?:for|about) (?:the|being|all the) (?:so )?\w+(?: reply| pm)?)?",
    r"sorry (?:if )?(?:this is|it'?s|i'?m) (?:so |a bit )?late|(?:i )?hope (?:this is|it'?s|i'?m) not too late",
    r"(?:this is )?(?:a |such a )?(?:great|fun|nice|good|awesome) (?:game|setup|flavou?r|role)(?: so far)?",
    r"(?:i'?m )?(?:really )?(?:lov(?:e|ing)|enjoying) (?:it|(?:the|this) \w+)(?: so far)?",
    r"looking forward to (?:it|this)",
    r"(?:this|the) game is (?:a blast|(?:so |really )?(?:great|fun))|(?:i )?hope (?:this|that) (?:works|is ok(?:ay)?)",
    r"(?:please )?let me know (?:if (?:that|this)(?:'s| is| works)(?: ok(?:ay)?| fine| clear)?|(?:the|my) result)",
    r"great|cool|perfect|awesome|nice|sounds good|no problem|no worries|much appreciated|here goes|that'?s (?:all|it)",
    rf"(?:here(?:'s| is) )?{_MY}*{_CHOICE}(?: {_TONIGHT})?|{_TONIGHT}",
    r"i'?ll (?:do|carry|perform|make) (?:it|the kill)(?: out)?(?: myself)?|sent from my [\w -]{1,30}",
)
OPENING = re.compile(rf"(?P<addressed>(?:{_HELLO} )?{_MODERATOR}|{_TONIGHT})|{_HELLO}", re.IGNORECASE)
# Talk that is for the moderator, and bears on no order, has a topic and no word but these. None of them can point at
# a player or an earlier order, refuse or set a condition, so a word that is missing here costs only a question.
TOPIC = _words(
    r"holidays? vacation away v/?la travel\w* trip abroad offline busy sick ill unwell exams? work(?:ing)? school "
    r"internet wi-?fi laptop computer phone access around online available back_(?:on|by|in) weekend late "
    r"deadline extension time_?zone starts? ends? questions? flavou?r story thread forum replace_me replacement "
    r"birthday christmas how_are_you"
)
EVERYDAY = _words(
    r"(?:won'?t|not|can'?t)_be ^(?:when|what|how|where)(?:'s)?(?=.*\?) i(?:'?m|'ll|'ve)? am is are will may might be "
    r"been have has get got can could does going a an the this my your of on in at to for from until till and so "
    r"just fyi btw heads_up quick very really bit little few couple all more next long limited down broken great "
    r"nice love happy sorry time game days? nights? weeks? hours? today tonight tomorrow "
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day \d+(?:st|nd|rd|th|[ap]m)?"
)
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
    rf"{_CANCEL} (?:that|it|this|the above|{_MY_OLD}+{_MESSAGE})",
    r"cancel|withdrawn?|disregard",
)
WITHDRAWAL = _any(rf"{_CANCEL} {_MY_OLD}*(?:{_CHOICE}|vote)")
# Words that lead up to an order and add nothing to it.
LEAD = _any(
    _HELLO,
    _MODERATOR,
    _PLEASE,
    _FILLER,
    _TONIGHT,
    rf"{_I}(?: think| guess| suppose)?|imma|let'?s|let me|also|sorry|yes|yeah|definitely|still",
    r"(?:would )?(?:like|love|wants?|wish|going|chooses?|decided|have) to|gonna|wanna|go ahead and|will",
    r"(?:be|is)(?= \w+ing)",
)
_SIGN = re.compile(SIGN)
# Words after which a name alone is the target.
CHOOSING = _any(
    rf"{_MY}*{_CHOICE}(?: {_TONIGHT})?(?: is(?: to)?| will be|(?= ?[:=-]))",
    rf"(?:us(?:e|ing)|put(?:ting)?) {_MY}*{_POWER} (?:on|to)",
    r"(?:choos(?:e|ing)|pick(?:ing)?|select|target(?:ing)?|go(?:ing)? (?:with|for))",
)
_TAIL = re.compile(
    rf"[ ,]+(?:{_PLEASE}|{_THANKS}|{_TONIGHT}|{_MODERATOR}|for me|it is|(?P<aside>again|then|too|as well|lol|i guess)"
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

# Wherever they stand, these make an order less than a plain one.
DOUBT = _words(
    r"if unless when whenever otherwise else depending depends provided providing assuming suppose_that case until "
    r"as_long_as should whether fallback failing back-?up_(?:target|choice|plan) plan_b second_choice tomorrow next "
    r"later future last_night said says told tells wrote asked asks suggest\w* wants example e\.g "
    r"hypothetically ignore disregard jok\w+ kidding jk_lol pretend\w* fake\w* draft placeholder not_final "
    r"cancel\w* withdraw\w* remov\w+ retract\w* undo old previous\w* option "
    r"perhaps possibly thinking leaning considering tempted unsure not_sure either or originally planned almost nah "
    r"won'?t cannot wouldn'?t shouldn'?t except"
)
# So do these, but in an opinion they are about the player: "he is probably not lying".
HEDGE = _words(r"probably maybe might may could not never no don'?t can'?t yesterday")
SECOND_THOUGHT = _words(
    r"actually wait instead rather though however change\w* scratch forget leave hold back other "
    r"someone somebody anyone nobody alone mistake wrong bad_idea mind jk pick choice target"
)
ADDING = _words("also too as_well")
PAST = re.compile(r"\b(?:i|we)(?:'ve| have| had)?(?: already| just)? (?!need|decided|changed)\w+ed\b", re.IGNORECASE)
# How a reason for the choice begins.
REASON = _any(
    r"because|since|as|cause|cuz|bc|coz|(?:i (?:think|bet|reckon|feel|hope)|hopefully|pretty sure)(?: that)?",
    rf"(?:he|she|they|{NAME})(?:'s|'re|'ve| is| are| was| has| have| (?:seem|look|feel|sound|claim)(?:s|ed)?)",
    r"his|her|their|(?:just |it'?s )?(?:a |my )?(?:gut|hunch)",
    r"i (?:don'?t )?(?:trust|suspect|like|believe)|i (?:want|need) to know",
)
PHASE = re.compile(r"\b(?P<kind>night|day|n|d) ?(?P<number>\d{1,3})\b", re.IGNORECASE)


def after_lead(text: str) -> str | None:
    """What follows the first sign or words that add nothing, if it begins with any."""
    lead = _SIGN.match(text) or LEAD.match(text)
    return text[lead.end() :].lstrip(MARKS) if lead else None


def after_leads(text: str) -> Iterator[str]:
    """The text, and then what is left of it as each lead-in is taken off."""
    rest: str | None = text
    for _ in range(_MAX_LEADS):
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
