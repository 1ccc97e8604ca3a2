"""A verb's endings."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def forms_of(verb: str) -> frozenset[str]:
    """The verb as it may be inflected, rightly or nearly so: "swap", "swaps", "swapped", "swaping"."""
    stems = {verb, verb.removesuffix("e"), verb + verb[-1:], re.sub("y$", "i", verb)}
    return frozenset({verb, f"{verb}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing", "ion"))})
