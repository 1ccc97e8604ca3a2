"""Checking, with no game file, that a deal and its draws followed from the seed."""

import re
from collections import Counter

from modtool.errors import ModtoolError, WrongUse
from modtool.roles.cards import card_of, decoded
from modtool.roles.deal import is_guessable
from modtool.roles.setups import find_setup
from modtool.roles.verify import Reveal, RevealedDeal, failures, read_reveal


def verify(text: str, name: str, commitment: str | None = None) -> list[str]:
    """What the closing post in `text` proves. `commitment` is the one that was posted before the game."""
    posted = None if commitment is None else "".join(commitment.lower().split())
    if posted is not None and not re.fullmatch("[0-9a-f]{64}", posted):
        raise WrongUse("A commitment is 64 letters and digits. Copy all of it from the opening post.")
    reveal = read_reveal(text, name)
    if found := failures(reveal, posted):
        raise ModtoolError("\n".join(["NOT verified.", *found]))
    return _report(reveal, posted)


def _report(reveal: Reveal, posted: str | None) -> list[str]:
    lines = [line for deal in reveal.deals for line in _deal_report(deal, played=deal is reveal.deals[-1])]
    lines += [f'Draw "{draw.purpose}": {draw.result}, from {", ".join(draw.options)}' for draw in reveal.draws]
    repeated = [purpose for purpose, count in Counter(draw.purpose for draw in reveal.draws).items() if count > 1]
    lines += [f'Note: "{purpose}" was drawn more than once.' for purpose in repeated]
    if is_guessable(reveal.seed):
        lines.append("Note: the seed was not made by modtool.")
    if not reveal.deals:
        return [*lines, "The draws follow from the seed. There is no deal, so nothing shows when the seed was chosen."]
    if len(reveal.deals) > 1:
        lines.append(f"Note: the moderator dealt {len(reveal.deals)} times.")
    if fixed := reveal.deals[-1].terms.fixed:
        lines.append(f"Note: the moderator fixed {len(fixed)} of {len(reveal.deals[-1].seats)} seats.")
    lines.append("Verified: the deal and every draw listed follow from the seed.")
    if posted:
        return [*lines, "The commitment is the one that you gave."]
    return [*lines, f"That holds only if this commitment was posted before the game: {reveal.deals[-1].commitment}"]


def _deal_report(deal: RevealedDeal, played: bool) -> list[str]:
    terms, fixed = deal.terms, dict(deal.terms.fixed)
    lines = [f"Deal {terms.number}{'' if played else ' (thrown away)'}, commitment {deal.commitment}"]
    # The name is only a label: say so only where the roles bear it out.
    shipped = find_setup(decoded(terms.setup))
    if shipped and shipped.codes == terms.variants:
        lines.append(f"Setup: {shipped.title}")
    else:
        lines += [f"Note: these are not the roles of {shipped.title} as modtool has it."] if shipped else []
        for cards in terms.variants:
            lines.append("Setup: " + ", ".join(f"{n} {card_of(code).typed}" for code, n in Counter(cards).items()))
    for player, code in deal.seats:
        how = "" if player not in fixed else " (FIXED by the moderator)" if "/" in fixed[player] else " (team FIXED)"
        lines.append(f"  {decoded(player)}: {card_of(code).typed}{how}")
    return [
        *lines,
        *(f"  Next from the deck (for larger hands, then the center): {card_of(code).typed}" for code in deal.spare),
        "",
    ]
