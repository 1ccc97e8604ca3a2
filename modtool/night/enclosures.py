"""What an order holds besides its verb and target: a messenger's text, an inventor's gift, or the style of a kill."""

import re

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Actor
from modtool.notes import Note, info
from modtool.roles.catalogue import Ability, find_role
from modtool.submissions.quoted_text import quoted, unquoted
from modtool.submissions.submission import Origin, seat_if_sure, sure_seat

_BEFORE_TEXT = re.compile(r' ?[:：] ?|,? (?=["“])')
_GAP = re.compile(r"[,:]? (?:to )?", re.IGNORECASE)
_I_WILL = r"(?:i(?:['’]ll| will)? )?"
_MAX_GAPS = 12


def has_enclosure(ability: Ability) -> bool:
    return bool(ability.gives) or ability.tells == "message"


def how_to_write(ability: Ability) -> str:
    return f'write it as "{ability.verb}{ability.blanks}"'


def target_and_enclosure(text: str, ability: Ability, game: Game) -> tuple[Seat, str]:
    """Reads the player and the message or gift from what follows the verb."""
    text = re.sub(r"(?i)^[:,]? ?(?:to )?", "", text)
    found = _gift(text, ability, game) if ability.gives else _letter(text, game)
    if not found:
        raise ModtoolError(how_to_write(ability))
    return found


def _letter(text: str, game: Game) -> tuple[Seat, str] | None:
    """Reads a name and a text. The name ends at the first colon or quotation mark that is no part of it."""
    whole = [len(seat.name) for seat in game.state.seats if text.casefold().startswith(f"{seat.name.casefold()}:")]
    gap = _BEFORE_TEXT.search(text, max(whole, default=0))
    if not gap or not (words := text[gap.end() :].strip()):
        return None
    return sure_seat(text[: gap.start()], game), unquoted(words)


def if_cut_short(letter: str, origin: Origin) -> list[Note]:
    """A note if the text may have lost an end that looked like a comment, a time or formatting."""
    endings = (letter, f'{letter}"', f"{letter}”", quoted(letter))
    if origin.unit != "line" or " ".join(origin.typed.split()).endswith(endings):
        return []
    return [info("night.letter-cut-short", origin=str(origin), letter=letter)]


def _gift(text: str, ability: Ability, game: Game) -> tuple[Seat, str] | None:
    """Reads "Bob, cop" and "a cop to Bob". Where there is only one gift, a name will do."""
    text = text.rstrip(".!")
    readings = set()
    for gap in list(_GAP.finditer(text))[:_MAX_GAPS]:
        first, second = text[: gap.start()], text[gap.end() :]
        for name, present in ((first, second), (second, first)):
            if (gift := _gift_named(present, ability, game)) and (seat := seat_if_sure(name, game)):
                readings.add((seat, gift))
    if not readings and len(ability.gives) == 1:
        return sure_seat(text, game), ability.gives[0]
    return readings.pop() if len(readings) == 1 else None


def _gift_named(typed: str, ability: Ability, game: Game) -> str | None:
    role = find_role(re.sub(r"(?i)^(?:an?|the) ", "", typed), game.roles)
    return next((gift for gift in ability.gives if role and find_role(gift, game.roles) == role), None)


def style_first(text: str, actor: Actor) -> str:
    """Turns "kill Bob (strongman)" and "using my strongman: kill Bob" into "strongman kill Bob"."""
    for ability in (ability for ability in actor.abilities if ability.verb.endswith(" kill")):
        style = re.escape(ability.verb.removesuffix(" kill"))
        head = rf"\(?(?:{_I_WILL}(?:with|using|use|as) (?:my |a |the )?)?{style}(?: shot)?(?:\)?[,:]|\)| to)"
        if found := re.fullmatch(rf"{head} {_I_WILL}(?:kill|shoot)s?:? (.+)", text, re.IGNORECASE):
            return f"{ability.verb} {found[1]}"
        tail = rf"(?:,? (?:with|using|as) (?:my |a |the )?|, | ?\(){style}(?: kill| shot)?\)?[.!]?"
        if found := re.fullmatch(rf"(?:.{{0,30}} )??(?:kill|shoot)s?:? (.+?){tail}", text, re.IGNORECASE):
            lead_in = text[: found.start(1)].rstrip(": ").rpartition(" ")[0]
            return f"{lead_in} {ability.verb} {found[1]}".strip()
    return text
