"""A verb's endings."""

import re
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=1024)
def forms_of(verb: str) -> frozenset[str]:
    """The verb as it may be inflected, rightly or nearly so: "swap", "swaps", "swapped", "swaping"."""
    stems = {verb, verb.removesuffix("e"), verb + verb[-1:], re.sub("y$", "i", verb)}
    return frozenset({verb, f"{verb}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing", "ion"))})


@lru_cache(maxsize=1024)
def verb_pattern(verb: str) -> str:
    """A verb of one word or more, with any ending. Whether it is given as "adore" or "adores", either matches."""
    words = (
        {form for base in {word, word.removesuffix("s"), word.removesuffix("es")} if base for form in forms_of(base)}
        for word in re.findall(r"[^\s-]+", verb)
    )
    body = "[ -]?".join(f"(?:{'|'.join(map(re.escape, sorted(forms)))})" for forms in words)
    return rf"(?<!\w)(?i:{body})(?!\w)"


def has_any(text: str, verbs: Iterable[str]) -> bool:
    return any(re.search(verb_pattern(verb), text) for verb in verbs)
