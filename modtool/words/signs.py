"""The signs that dress words as a command: "##", "/", "@VoteBot", a typed tag. Any of them may stand for any other."""

import re

TO_A_BOT = r"(?i:@[\w-]{0,40} ?bot\b[,:]?(?: please)?)"
SIGN = rf"(?:{TO_A_BOT} ?)?(?:[#/!\\$+](?: ?[#/!\\$+]){{0,2}} ?|\.)(?=[^\W\d])|{TO_A_BOT} ?"
_SIGN = re.compile(rf"\s*(?:{SIGN})")
_TYPED_TAG = re.compile(r"\[[/\\]?[a-z]{1,12}(?:=[^\[\]]{0,40})?\]|</?[a-z]{1,8}>|\*\*|__", re.IGNORECASE)


def is_signed(text: str) -> bool:
    """Whether it begins as only a command does."""
    return bool(_SIGN.match(text))


def undressed(text: str) -> str:
    """The bare words: with no sign before them, no tag that the forum left as typed, and single spaces."""
    bare = " ".join(_TYPED_TAG.sub(" ", text).split())
    sign = _SIGN.match(bare)
    return bare[sign.end() :] if sign else bare
