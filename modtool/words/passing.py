"""The words for choosing nothing. Each pattern is a group, so it can stand inside a longer one."""

import re
from functools import lru_cache

from modtool.words.endings import forms_of

_FORMS = sorted(form for form in forms_of("pass skip idle holster abstain sleep") if not form.endswith(("ed", "ion")))
_POWER = r"(?:my |an |any )?(?:(?:night )?(?:action|ability|power|role)s?|shot|bullet)"

WILL_NOT = r"(?i:won'?t(?: be)?|not(?: going to| gonna)?|do(?:es)?(?:n'?t| not)(?: want to)?|rather not)"
NOBODY = r"(?i:no[ -]?(?:body|one)|none)"  # in the place of a name
PASS = (  # in the place of a whole order
    rf"(?i:{'|'.join(reversed(_FORMS))}|abstention|(?:do(?:es|ing)? ?)?nothing|{NOBODY}"
    r"|(?:tak(?:es?|ing) )?no[ -]?(?:(?:night ?)?actions?|shot)|stay(?:s|ing)? (?:in|(?:at )?home|put)"
    rf"|{WILL_NOT} (?:act(?:ing)?|do(?:ing)? anything|(?:us|tak|submitt?)(?:e|ing)? {_POWER})"
    rf"|(?:hold|sav|keep|holster)(?:e|ing)? {_POWER}|hold(?:ing)? fire|sit(?:ting)? (?:this one |tonight )?out)"
)


def is_nobody(words: str) -> bool:
    return re.fullmatch(NOBODY, " ".join(words.split())) is not None


@lru_cache(maxsize=4096)
def is_pass(words: str) -> bool:
    """Whether the words, with nothing around them, choose nothing: "pass", "No action", "holstering", "nobody"."""
    return re.fullmatch(PASS, " ".join(words.split())) is not None
