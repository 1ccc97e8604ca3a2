"""A reserve's answer to the offer of a seat. Only what is accounted for word by word is a yes or a no."""

import re
from collections.abc import Collection
from typing import Literal

from modtool.words.courtesy import CLOSING, PLEASE, THANKS
from modtool.words.small_talk import MAX_CLAUSE, is_small_talk, sentences_in

Answer = Literal["yes", "no", "talk", "unclear"]

_SEAT = r"(?:it|the (?:seat|spot|slot|offer))"
_YES = (
    r"yes+|yeah|yep|yup|y|sure(?: thing)?|absolutely|definitely|of course|gladly|with pleasure|why not"
    rf"|(?:i )?accept(?: {_SEAT})?|(?:im |i am )?in|count me in|(?:ill|i will|i can) (?:take {_SEAT}|do it|play|"
    r"(?:replace|sub) in)|(?:id |i would )?(?:love|be happy|be glad|happy|glad) to(?: play)?"
)
_NO = (
    r"no+|nope|nah|n|not (?:this time|now|right now)|(?:ill |i will |i )?(?:have to )?(?:pass|decline)|count me out"
    r"|(?:i )?(?:cant|cannot)(?: play| make it| do it)?(?: right now| now| this time| after all)?"
    r"|(?:im |i am )?(?:out|too busy|not available)"
)
_LEAD = r"(?:(?:ok|okay|oh|well|and|so|sorry|sadly|actually) ){0,3}"
_REASON = (
    r"(?:(?:because of|due to|(?:i have|ive got|got|(?:im |i am )?(?:too |so )?(?:busy|swamped) with)) )?"
    r"(?:(?:a lot of|too much|my) )?(?:exams?|finals|work|school|uni|college|real life|family stuff|other games)"
    r"|(?:im |i am )?(?:(?:too |so |really )?(?:busy|swamped|sick|ill)|away|travell?ing|on (?:holiday|vacation))"
    r"|(?:i have |ive got |got )?no time"
)
_TAIL = rf"(?: (?:{PLEASE}|{THANKS}|sorry|then)){{0,3}}"
_WORDS: dict[Answer, str] = {"yes": _YES, "no": _NO}
_SAYS = {one: re.compile(rf"{_LEAD}(?:{words})(?: (?:{words})){{0,2}}{_TAIL}") for one, words in _WORDS.items()}
_FOR_NOW = r"(?: (?:right now|atm|at the moment|(?:this|all) (?:week|month)))?"
_IS_REASON = re.compile(rf"{_LEAD}(?:{_REASON}){_FOR_NOW}{_TAIL}")
_CLOSING = re.compile(CLOSING)


def answer_in(text: str, names: Collection[str] = ()) -> Answer:
    """What the words answer. `names` may be greeted or signed with, as `words_of` has them."""
    said: set[Answer] = set()
    has_reason = False  # for declining: beside anything but a no, it leaves the answer open
    for clause in (clause for sentence in sentences_in(text) for clause in sentence):
        if clause.is_asked or clause.is_cited or len(clause.words) > MAX_CLAUSE:
            return "unclear"
        if answer := next((one for one in _SAYS if _SAYS[one].fullmatch(clause.words)), None):
            said.add(answer)
        elif _IS_REASON.fullmatch(clause.words):
            has_reason = True
        elif not (clause.words in names or _CLOSING.fullmatch(clause.words) or is_small_talk(clause, names)):
            return "unclear"
    if has_reason and said != {"no"}:
        return "unclear"
    return "talk" if not said else said.pop() if len(said) == 1 else "unclear"
