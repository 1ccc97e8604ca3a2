"""The English that players put around an order. What is not listed here is asked about, so a gap costs a question."""

import re

from modtool.words.agreeing import AGREEMENT

NAME = "[\ue000-\uf8ff]"  # a player's name, hidden behind one private character
HOST = "\U000f0000"  # likewise a moderator's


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
_I = r"(?:i|we)(?:'?ll|'?d|'?m|'re|'ve| will| shall| would| am| are| have)?"
_PHASE = r"(?:night|day|n|d) ?\d{1,3}"
_TONIGHT = rf"(?:for |on )?(?:tonight|tonite|today|this (?:night|time|round)|the night|now|{_PHASE})"
_POWER = r"(?:(?:night )?(?:action|ability|power|role|order|submission)s?|shot|bullet)"
_CHOICE = rf"(?:{_POWER}|target|choice|pick|move|answer|decision|ballot)"
_MY = rf"(?:(?:my|our|the|this|that|tonight'?s|today'?s|final|new|last|previous|earlier|first|{_PHASE}) )"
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
ADDRESSING = _any(_HELLO, _THANKS, "sorry", "good luck")  # a name after these is no target
# Before an order, these say that it takes the place of what came before.
CHANGE = _any(
    r"(?:(?:no )?wait(?: no(?= (?!action|one|kill|lynch|vote)))?|no(?=,)|nope|actually|instead|oops|whoops|edit|ebwop)",
    r"correction|update|on (?:second thoughts?|reflection)|change of (?:plans?|heart|mind)|you know what|i meant?",
    rf"(?:{_I} )?changed? (?:my|our) minds?|make (?:it|that)",
)
# "Never mind" points at whatever was said last. "Cancel my action" says what it means.
TAKE_BACK = _any(
    r"never ?mind(?: that)?|nvm|nm|(?:i )?take (?:it|that) back",
    rf"{_CANCEL} (?:that|it|this|the above|{_MY}+{_MESSAGE})",
    r"cancel|withdrawn?|disregard",
)
WITHDRAWAL = _any(rf"{_CANCEL} {_MY}*(?:{_CHOICE}|vote)")
# Words that lead up to an order and add nothing to it.
LEAD = _any(
    _HELLO,
    _MODERATOR,
    _PLEASE,
    _FILLER,
    _TONIGHT,
    rf"{_I}(?: think| guess| suppose)?|imma|let'?s|let me|also|sorry|yes|yeah|definitely|still",
    r"(?:would )?(?:like|love|want|wish|going|choose|decided|have) to|gonna|wanna|be(?= \w+ing)|go ahead and|will",
)
# Words after which a name alone is the target.
CHOOSING = _any(
    rf"{_MY}*{_CHOICE}(?: {_TONIGHT})?(?: is(?: to)?| will be|(?= ?[:=-]))",
    rf"(?:us(?:e|ing)|put(?:ting)?) {_MY}*{_POWER} (?:on|to)",
    r"(?:choos(?:e|ing)|pick(?:ing)?|select|target(?:ing)?|go(?:ing)? (?:with|for))",
)
TAIL = re.compile(
    rf"[ ,]+(?:{_PLEASE}|{_THANKS}|{_TONIGHT}|{_MODERATOR}|for me|again|then|too|as well|lol|i guess|it is"
    rf"|(?P<change>instead|after all|actually|(?:instead of|rather than|(?:and )?not) {NAME}))$",
    re.IGNORECASE,
)
# Each is rewritten in the plain form that the games read. The first also marks a change.
MOVING = re.compile(
    rf"(?:chang|switch|mov)(?:e|ing)?(?: it| that| {_MY}+(?:{_CHOICE}|(?P<verb>\w+)))?"
    rf"(?: from {NAME})?(?: over)? to (?=\S)",
    re.IGNORECASE,
)
VERB_AS_NOUN = re.compile(
    rf"(?:us(?:e|ing) |put(?:ting)? )?{_MY}+(?P<verb>\w+)(?: {_TONIGHT})?(?: (?:is|goes)(?: on| to| for)?| on|:) ",
    re.IGNORECASE,
)
_WILL_NOT = r"(?:won'?t(?: be)?|not(?: going to| gonna)?|don'?t(?: want to)?|do not(?: want to)?|rather not)"
NO_ACTION = _any(
    rf"{_WILL_NOT} (?:act(?:ing)?|do(?:ing)? anything|(?:us|tak|submitt?)(?:e|ing)? (?:my |an |any )?{_POWER})",
    rf"(?:hold|sav|keep|holster)(?:e|ing)? my {_POWER}|hold(?:ing)? fire|sit(?:ting)? (?:this one |tonight )?out",
    r"stay(?:ing)? (?:in|home|at home|put)|passing|skipping|idling|holstering|doing nothing",
)
DECLINING = re.compile(rf"{_WILL_NOT} (?P<verb>\w+)(?: (?:for )?any(?:one|body))?", re.IGNORECASE)

# Wherever they stand, these make an order less than a plain one.
DOUBT = _words(
    r"if unless when whenever otherwise else depending depends provided providing assuming suppose_that case until "
    r"as_long_as should whether fallback failing back-?up_(?:target|choice|plan) plan_b second_choice tomorrow next "
    r"later future yesterday last_night said says told tells wrote asked asks suggest\w* wants example e\.g "
    r"hypothetically ignore disregard jok\w+ kidding jk_lol pretend\w* fake\w* draft placeholder not_final "
    r"cancel\w* withdraw\w* remov\w+ retract\w* undo old previous\w* option"
)
# These do so in the order's own sentence, or after it.
HEDGE = _words(
    r"maybe perhaps might may could probably possibly thinking leaning considering tempted unsure sure either or "
    r"was were originally planned almost not never no nah don'?t won'?t can'?t cannot wouldn'?t shouldn'?t except but"
)
SECOND_THOUGHT = _words(
    r"actually wait instead rather though however change\w* scratch forget leave hold back other "
    r"someone somebody anyone nobody alone mistake wrong bad_idea mind jk pick choice target"
)
NARRATION = _words("was were but")  # harmless in an earlier sentence: "Work was mad."
ADDING = _words("also too as_well")
AMENDING = _words("also too as_well instead_of rather_than not from")
PAST = re.compile(r"\b(?:i|we)(?:'ve| have| had)?(?: already| just)? (?!need|decided|changed)\w+ed\b", re.IGNORECASE)
# How a reason for the choice begins.
REASON = _any(
    r"because|since|as|cause|cuz|bc|coz|(?:i (?:think|bet|reckon|feel|hope)|hopefully|pretty sure)(?: that)?",
    rf"(?:he|she|they|{NAME})(?:'s|'re|'ve| is| are| was| has| have| (?:seem|look|feel|sound|claim)(?:s|ed)?)",
    r"his|her|their|(?:just |it'?s )?(?:a |my )?(?:gut|hunch)",
    r"i (?:don'?t )?(?:trust|suspect|like|believe)|i (?:want|need) to know",
)
# In a reason these are about the target, and take nothing from the order.
OPINION = _words(r"probably maybe might may could was were pretty_sure not never no don'?t can'?t yesterday")
PHASE = re.compile(r"\b(?P<kind>night|day|n|d) ?(?P<number>\d{1,3})\b", re.IGNORECASE)
