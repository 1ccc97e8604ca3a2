"""What is said of the votes: how many it takes, and that they are reset."""

from modtool.infer.wording.common import NUMBER, any_of

ALIVE = any_of(
    rf"\b{NUMBER} (?:(?:players?|people|of you|are|still|left) ){{0,3}}(?:alive|living|remaining)\b(?<!\d remaining)",
    rf"\bwith {NUMBER} (?:players|people|remaining|left)\b",
    r"\b(?:alive|living)(?: players)? ?[:(] ?(\d{1,3})\b",
)
_NEEDED = r"(?:(?:votes?|are|is|needed|required) ){0,3}(?:to|for) (?:an? )?"
MAJORITY = any_of(
    rf"(?<![/\d-])\b{NUMBER} {_NEEDED}(?:lynch|elim|execut|exile|hang|hammer|banish|majority)(?!\w* \0)",
    rf"\bmajority(?: is|:) {NUMBER}",
)
NO_LYNCH_MAJORITY = any_of(rf"\b{NUMBER} {_NEEDED}(?:\w+ (?:or|and) (?:to |for )?)?no.?(?:lynch|elim|exe|exile)")
_NO_LYNCH = any_of(r"\bno.?(?:lynch|elim|exe|exile)")
_HALF = any_of(
    r"(?<!than )(?<!than a )(?<!over )(?:\bhalf\b|\b50 ?%)(?!(?:(?!not)[^,;]){0,45}?(?:\+|plus).?(?:1|one)\b)"
)
_LYNCH_WORD = any_of(rf"\d {_NEEDED}(lynch|eliminate|execute|exile|banish)\b")
_WIPED = r"reset|cleared|wiped|erased|voided"
RESET = any_of(
    rf"\bvote(?:s| ?counts?)? (?:(?:have|has|been|are|is|were|now|all|hereby) ){{0,4}}(?:{_WIPED})\b",
    rf"\b(?:{_WIPED}|resets|resetting|clears|clearing|wipes|wiping) (?:(?:all|of|the|everyone['’]s) ){{1,3}}votes\b",
)


def half_is_enough_for_no_lynch(text: str) -> bool:
    return bool(_NO_LYNCH.search(text) and _HALF.search(text))


def lynch_word(text: str) -> str | None:
    found = _LYNCH_WORD.search(text)
    return found[1].lower() if found else None
