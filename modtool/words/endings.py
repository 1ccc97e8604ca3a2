"""A verb's endings."""

import re
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=1024)
def forms_of(verbs: str) -> frozenset[str]:
    """Each verb as it may be inflected, rightly or nearly so: "swap", "swaps", "swapped", "swaping"."""
    forms: set[str] = set()
    for verb in verbs.split():
        stems = {verb, verb.removesuffix("e"), verb + verb[-1:], re.sub("y$", "i", verb)}
        forms |= {verb, f"{verb}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing", "ion"))}
    return frozenset(forms)


def word_set(listed: str, inflected: str = "") -> frozenset[str]:
    """The listed words, and the others with all their endings."""
    return frozenset(listed.split()) | forms_of(inflected)


@lru_cache(maxsize=1024)
def verb_pattern(verb: str) -> str:
    """A verb of one word or more, with any ending. Whether it is given as "adore" or "adores", either matches."""
    bases = (f"{word} {word.removesuffix('s')} {word.removesuffix('es')}" for word in re.findall(r"[^\s-]+", verb))
    body = "[ -]?".join(f"(?:{'|'.join(map(re.escape, sorted(forms)))})" for forms in map(forms_of, bases))
    return rf"(?<!\w)(?i:{body})(?!\w)"


def has_any(text: str, verbs: Iterable[str]) -> bool:
    return any(re.search(verb_pattern(verb), text) for verb in verbs)
