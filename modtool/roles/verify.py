"""The reveal: the block that a moderator publishes after the game, and the check that anyone can make of it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.game.draws import draw_one
from modtool.game.events.deal import Deal, Draw
from modtool.game.model import Game
from modtool.roles.cards import coded, decoded
from modtool.roles.deal import recorded_cards, target_draws, terms_of
from modtool.roles.facts import traitor_draws
from modtool.roles.terms import Terms, commitment, dealt_cards, statement

MAX_LIST = 1_000

_BEGIN, _END = "BEGIN MODTOOL REVEAL 1", "END MODTOOL REVEAL"
# What a forum, a quote or an editor may put into the block, none of which the block itself uses.
_NOISE = re.compile(r"\[[^\[\]]{0,200}\]|</?[a-z][^<>]{0,200}>|[\s>\\`*\xad\u200b-\u200f\u2060\ufeff]")
_STATEMENT = re.compile(r"([a-z]+)=([A-Za-z0-9%+/,-]*)")
_DEAL_NUMBER = re.compile("[1-9][0-9]{0,3}")
_LENGTHS = {"seed": 1, "deal": 1, "setup": 1, "commitment": 1, "fixed": 2, "seat": 2}
_LISTS = ("variant", "players", "spare", "draw")

Statement = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class RevealedDeal:
    terms: Terms
    commitment: str
    seats: tuple[tuple[str, ...], ...]  # a player and a card, in code
    spare: tuple[str, ...]


@dataclass(frozen=True)
class Reveal:
    seed: str
    deals: tuple[RevealedDeal, ...]  # the last one was played
    draws: tuple[Draw, ...]


def reveal_text(game: Game) -> str:
    """The block to publish, with the seed and every role. Empty where nothing was left to chance."""
    seed, deals = game.seed, game.events_of(Deal)
    draws = [draw for deal in deals[-1:] for draw in target_draws(game, deal)]
    draws += [*traitor_draws(game), *game.events_of(Draw)]
    if not seed or not (deals or draws):
        return ""
    lines = [_BEGIN, statement("seed", [coded(seed)])]
    for deal in deals:
        terms = terms_of(deal)
        lines += [*terms.statements(), statement("commitment", [deal.commitment])]
        lines += [statement("seat", pair) for pair in zip(terms.players, recorded_cards(deal), strict=False)]
        lines += [statement("spare", deal.spare)] if deal.spare else []
    lines += [statement("draw", map(coded, (draw.purpose, draw.result, *draw.options))) for draw in draws]
    return "\n".join([*lines, _END]) + "\n"


def read_reveal(text: str, file: str) -> Reveal:
    """Finds the block in whatever was copied with it."""
    sections: list[list[Statement]] = [[]]
    for key, values in _statements(_block(text, file), file):
        sections += [[]] if key == "deal" else []
        sections[0 if key in ("seed", "draw") else -1].append((key, values))
    if strays := [key for key, _ in sections[0] if key not in ("seed", "draw")]:
        raise _damaged(file, f'"{strays[0]}" belongs to no deal')
    draws = [list(map(decoded, values)) for values in _all(sections[0], "draw")]
    if any(len(values) < 3 for values in draws):
        raise _damaged(file, "a draw has no options")
    return Reveal(
        decoded(_one(sections[0], "seed", file)[0]),
        tuple(_deal(section, file) for section in sections[1:]),
        tuple(Draw(purpose=purpose, result=result, options=tuple(options)) for purpose, result, *options in draws),
    )


def _damaged(file: str, how: str) -> ModtoolError:
    return ModtoolError(f"The reveal in {file} is damaged: {how}. Copy it again, from {_BEGIN} to {_END}.")


def _block(text: str, file: str) -> str:
    as_typed = html.unescape(text).replace("±", "+-")  # a forum's typographer joins the two
    pieces = _NOISE.sub("", as_typed).split(_BEGIN.replace(" ", ""))[1:]
    if not pieces:
        raise ModtoolError(f'{file} has no line "{_BEGIN}". Copy the block from the closing post into it.')
    end = _END.replace(" ", "")
    blocks = {piece.partition(end)[0] for piece in pieces if end in piece}
    if len(blocks) != 1:
        raise _damaged(file, "there are several that differ" if blocks else "its end is missing")
    return blocks.pop()


def _statements(block: str, file: str) -> Iterator[Statement]:
    for text in filter(None, block.split(";")):
        found = _STATEMENT.fullmatch(text)
        key, values = (found[1], tuple(found[2].split(","))) if found else ("", ())
        if len(values) > MAX_LIST or not (key in _LISTS or len(values) == _LENGTHS.get(key)):
            raise _damaged(file, f'"{text[:60]}" cannot be read')
        yield key, values


def _all(section: list[Statement], key: str) -> tuple[tuple[str, ...], ...]:
    return tuple(values for name, values in section if name == key)


def _one(section: list[Statement], key: str, file: str) -> tuple[str, ...]:
    found = _all(section, key)
    if len(found) != 1:
        raise _damaged(file, f'"{key}" is {"given twice" if found else "missing"}')
    return found[0]


def _deal(section: list[Statement], file: str) -> RevealedDeal:
    number, players = _one(section, "deal", file)[0], _one(section, "players", file)
    fixed = tuple((player, wish) for player, wish in _all(section, "fixed"))
    if not _DEAL_NUMBER.fullmatch(number):
        raise _damaged(file, f'"{number[:20]}" is not the number of a deal')
    if len(set(players)) < len(players) or len(dict(fixed).keys() & set(players)) < len(fixed):
        raise _damaged(file, "a player stands twice, or a fixed seat is nobody's")
    setup, variants = _one(section, "setup", file)[0], _all(section, "variant")
    return RevealedDeal(
        Terms(number=int(number), setup=setup, variants=variants, players=players, fixed=fixed),
        _one(section, "commitment", file)[0],
        _all(section, "seat"),
        tuple(card for cards in _all(section, "spare") for card in cards),
    )


def failures(reveal: Reveal, posted: str | None = None) -> list[str]:
    """What does not follow from the seed. `posted` is the commitment from before the game."""
    found = [failure for deal in reveal.deals for failure in _deal_failures(reveal.seed, deal)]
    if [deal.terms.number for deal in reveal.deals] != list(range(1, len(reveal.deals) + 1)):
        found.append("An earlier deal is left out.")
    if posted is not None and posted not in (deal.commitment for deal in reveal.deals[-1:]):
        found.append("The commitment that you gave is not that of the deal that was played.")
    for draw in reveal.draws:
        if (due := draw_one(reveal.seed, draw.purpose, draw.options)) != draw.result:
            found.append(f'The draw "{draw.purpose}" gives {due}, not {draw.result}.')
    return found if reveal.deals or reveal.draws else ["The reveal holds no deal and no draw."]


def _deal_failures(seed: str, deal: RevealedDeal) -> Iterator[str]:
    terms = deal.terms
    if commitment(seed, terms) != deal.commitment:
        yield f"Deal {terms.number}: the seed, roster, setup or fixed seats are not those of the commitment."
        return
    cards = dealt_cards(seed, terms)
    if [player for player, _ in deal.seats] != list(terms.players):
        yield f"Deal {terms.number}: the seats are not those of the roster."
        return
    for (player, shown), due in zip(deal.seats, cards, strict=False):
        if shown != due:
            yield f"Deal {terms.number}: the seed gives {decoded(player)} {decoded(due)}, not {decoded(shown)}."
    if list(deal.spare) != cards[len(terms.players) :]:
        yield f"Deal {terms.number}: the spare cards are not those that the seed gives."
