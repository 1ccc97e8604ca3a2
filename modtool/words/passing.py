"""The words for choosing nothing. Each pattern is a group, so it can stand inside a longer one."""

import re

from modtool.words.endings import forms_of

_VERBS = ("pass", "skip", "idle", "holster", "abstain", "sleep")
_FORMS = sorted(form for verb in _VERBS for form in forms_of(verb) if not form.endswith(("ed", "ion")))

NOBODY = r"(?i:no[ -]?(?:body|one)|none)"  # in the place of a name
PASS = (  # in the place of a whole order
    rf"(?i:{'|'.join(reversed(_FORMS))}|abstention|(?:do(?:es|ing)? ?)?nothing|do(?:es)? not act"
    rf"|(?:tak(?:es?|ing) )?no[ -]?(?:night ?)?actions?|stay(?:s|ing)? (?:in|(?:at )?home|put)|{NOBODY})"
)


def is_nobody(words: str) -> bool:
    return re.fullmatch(NOBODY, " ".join(words.split())) is not None


def is_pass(words: str) -> bool:
    """Whether the words, with nothing around them, choose nothing: "pass", "No action", "holstering", "nobody"."""
    return re.fullmatch(PASS, " ".join(words.split())) is not None
