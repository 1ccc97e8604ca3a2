"""What a player's words ask for: an ability, its targets, and what it encloses, such as a message or a gift."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.game.model import Game, once_per_game
from modtool.game.state import Seat
from modtool.night.actors import Actor, Actors
from modtool.notes import Note, info
from modtool.roles.definitions import find_role
from modtool.roles.seats import Ability
from modtool.submissions.clauses import Grammar
from modtool.submissions.phrases import after_leads, without_tail
from modtool.submissions.quoted_text import quoted, unquoted
from modtool.submissions.submission import Origin, seat_if_sure, sure_seat
from modtool.votes.names import fold, match_in
from modtool.words.endings import has_any, verb_pattern
from modtool.words.passing import is_nobody, is_pass

_SELF = {"me", "myself", "self", "himself", "herself", "themselves"}
_LINK = re.compile(r"(?:on|to|at|for|behind|with|target(?:ing)?):? ", re.IGNORECASE)
_BETWEEN = re.compile(r" ?(?:[,;&/+]|<?->|[>→]) ?(?:and )?| (?:and|with|to|onto|for) ", re.IGNORECASE)
_POWER = re.compile(r"(?:my|the)?(?:vest|bulletproof|power|ability|gun|ascetic)")
_MARKS = " ,;:=>→-–—"
_FREE = Ability(name="manual", verb="act", does=("manual",))
_BEFORE_TEXT = re.compile(r' ?[:：] ?|,? (?=["“])')
_GAP = re.compile(r"[,:]? (?:to )?", re.IGNORECASE)
_I_WILL = r"(?:i(?:['’]ll| will)? )?"
_MAX_GAPS = 12


@dataclass(frozen=True)
class Order:
    ability: Ability | None  # None for "no action"
    targets: tuple[Actor, ...] = ()
    declined: bool = False  # "no kill", "protect nobody"
    words: str = ""
    enclosure: str = ""
    carrier: Actor | None = None  # whom it names to make the team kill

    def __str__(self) -> str:
        """The order as it follows "you", such as "protect Bob"."""
        if self.ability is None:
            return "take no action"
        if self.declined:
            return f"do not {self.ability.verb}"
        order = " ".join([self.ability.verb, " and ".join(target.name for target in self.targets)]).strip()
        if self.carrier:
            return f"have {self.carrier.name} {order}"
        return f"{order}: {self.enclosure}" if self.enclosure else order


def read_orders(text: str, actor: Actor, actors: Actors, game: Game) -> list[Order]:
    """The one or two orders in the words. Raises ModtoolError with the reason if they cannot be read."""
    if actor.role and actor.role.manual and not _verb_in(text, actor.abilities) and not _passes(text):
        return [Order(_FREE, words=text)]
    if enclosed := enclosed_order(text, actor, actors, game):
        return [enclosed]
    text = _without_role(style_first(text, actor), actor)
    try:
        return [_order(text, actor, actors, game)]
    except ModtoolError:
        for gap in _BETWEEN.finditer(text):
            first, second = text[: gap.start()], text[gap.end() :]
            if _verb_in(first, actor.abilities) and _verb_in(second, actor.abilities):
                return [_order(first, actor, actors, game), _order(second, actor, actors, game)]
        raise


def grammar_of(actor: Actor, actors: Actors, game: Game) -> Grammar:
    def read(text: str) -> list[Order]:
        return read_orders(text, actor, actors, game)

    def has_verb(text: str) -> bool:
        return has_any(text, _verbs(actor)) or _verb_in(text, actor.abilities) is not None

    def is_verbatim(text: str) -> bool:
        try:
            return any(
                order.words or (order.enclosure and order.ability and not order.ability.gives) for order in read(text)
            )
        except ModtoolError:
            return False

    return Grammar(read, has_verb, is_verbatim=is_verbatim)


def enclosed_order(text: str, actor: Actor, actors: Actors, game: Game) -> Order | None:
    """Reads a message or a gift. It comes first, so that no word of a message is taken for an order."""
    found = _verb_in(text, actor.abilities)
    if not found or not has_enclosure(found[0]) or is_nobody(_bare(found[1])):
        return None
    seat, enclosure = target_and_enclosure(found[1], found[0], game)
    return Order(found[0], (actors[seat.key],), enclosure=enclosure)


def _verbs(actor: Actor) -> list[str]:
    return [verb for ability in actor.abilities for verb in (ability.verb, *ability.words)]


def _bare(text: str) -> str:
    return without_tail(text.rstrip(".!"))[0].strip(f"{_MARKS}.!")


def _passes(text: str) -> bool:
    return any(map(is_pass, after_leads(_bare(text))))


def _without_role(text: str, actor: Actor) -> str:
    """Drops the role of "Name, role, verb Target", if each word of it belongs to the sender's own."""
    if not (actor.role and (found := re.match(r"(?:\(([^()]+)\)[,:]?|([^,:]+)[,:]) *(.+)", text))):
        return text
    label, rest = found[1] or found[2], found[3]
    has_order = _verb_in(rest, actor.abilities) or (_passes(rest) and not is_nobody(_bare(rest)))
    if _verb_in(label, actor.abilities) and not has_order:
        return text  # "Doctor: Bob", "Kill: nobody"
    own = " ".join(["as the", actor.team, *actor.modifiers, actor.role.title, *_verbs(actor)]).casefold()
    is_own = {*re.findall(r"\w+", label.casefold())} <= {*re.findall(r"\w+", own)}
    return rest if fold(label) == fold(actor.role.title) or (is_own and has_order) else text


def _order(text: str, actor: Actor, actors: Actors, game: Game) -> Order:
    if _passes(text) and not ability_named(text, actor):
        return Order(None, declined=True)
    negated = _verb_in(text[3:], actor.abilities) if text[:3].lower() == "no " else None
    if negated and not negated[1].strip(".!"):
        return Order(negated[0], declined=True)
    found = _verb_in(text, actor.abilities)
    if not found and len(actor.abilities) == 1 and _is_name(text, game):
        found = actor.abilities[0], text  # a bare name will do for a player with one ability
    if not found:
        raise ModtoolError(_no_such_ability(text, actor))
    ability, rest = found
    word = "" if _is_name(rest, game) else fold(_bare(rest))
    if is_nobody(word):
        return Order(ability, declined=True)
    if has_enclosure(ability):
        raise ModtoolError(how_to_write(ability))
    if "activate" in ability.does and _POWER.fullmatch(word):
        return Order(ability)
    if word in _SELF and ability.targets == 1:
        return Order(ability, (actor,))
    return Order(ability, tuple(actors[key] for key in _targets(rest, ability, game)))


def _no_such_ability(text: str, actor: Actor) -> str:
    if actor.role is None:
        return f"no such ability: {actor.name} has no role in the game file"
    if "disabled" in actor.modifiers and not actor.abilities:
        return f"no such ability: {actor.name} lost it when their enabler died"
    verbs = " or ".join(f'"{ability.verb}"' for ability in actor.abilities)
    has = f"can only {verbs}" if verbs else "has no night action"
    return f'no such ability: {actor.name} {has}, and wrote "{text[:60]}"'


def _verb_in(text: str, abilities: Sequence[Ability]) -> tuple[Ability, str] | None:
    """The ability whose verb starts the text, and what follows. Own verbs go before synonyms."""
    team_first = sorted(abilities, key=lambda ability: not ability.team_kill)
    own = sorted(((ability, ability.verb) for ability in abilities), key=lambda pair: -len(pair[1]))
    synonyms = [(ability, word) for ability in team_first for word in ability.words]
    for words in after_leads(text):
        for ability, verb in (*own, *synonyms):
            if (rest := _after_verb(words, verb)) is not None:
                return ability, rest
    return None


def _after_verb(text: str, verb: str) -> str | None:
    """What follows the verb, if the text starts with it. The "out" of "take out" may follow the name."""
    if found := re.match(verb_pattern(verb), text):
        return text[found.end() :].strip()
    head, _, particle = verb.partition(" ")
    split = particle in ("out", "up") and re.fullmatch(rf"{verb_pattern(head)} (.+) (?i:{particle})", _bare(text))
    return split[1] if split else None


def ability_named(text: str, actor: Actor) -> Ability | None:
    found = _verb_in(text, actor.abilities)
    return found[0] if found and not found[1] else None


def _targets(text: str, ability: Ability, game: Game) -> tuple[str, ...]:
    text = _names_only(text, game)
    if bool(text) != bool(ability.targets):
        raise ModtoolError(_wrong_number(ability))
    if ability.targets == 2:
        return _two_targets(text, ability, game)
    pairs, _ = _pairs(re.sub("(?i) or ", ", ", text), _BETWEEN, game)
    if pairs and not _is_name(text, game):
        raise ModtoolError(_wrong_number(ability))
    return (sure_seat(text, game).key,) if text else ()


def _is_name(text: str, game: Game) -> bool:
    return fold(text) in _folded_names(game) and match_in(game, text).rule == "name"


@once_per_game
def _folded_names(game: Game) -> set[str]:
    """To rule out a whole name without trying each rule on each player."""
    return {fold(name) for seat in game.state.seats for name in seat.all_names}


def _names_only(text: str, game: Game) -> str:
    """Drops the "on" and the "please" of "on Bob, please", unless they belong to a name."""
    if _is_name(text, game) and fold(text):
        return text
    if not any(text == seat.name for seat in game.state.seats):
        text = _bare(text)
    link = _LINK.match(text)
    return text[link.end() :] if link else text


def _two_targets(text: str, ability: Ability, game: Game) -> tuple[str, ...]:
    pairs, doubt = _pairs(text, _BETWEEN, game)
    if not pairs and not doubt:
        pairs, doubt = _pairs(text, re.compile(" "), game)
    if len(pairs) != 1:
        raise ModtoolError(doubt if doubt and not pairs else _wrong_number(ability))
    return pairs.pop()


def _wrong_number(ability: Ability) -> str:
    return f'"{ability.verb}" takes {("no target", "one target", "two targets, with a comma between")[ability.targets]}'


def _pairs(text: str, between: re.Pattern[str], game: Game) -> tuple[set[tuple[str, ...]], str | None]:
    """Every way to read the text as two names, and why the last failed way did."""
    pairs: set[tuple[str, ...]] = set()
    doubt = None
    for gap in list(between.finditer(text))[:12]:
        try:
            pairs.add((sure_seat(text[: gap.start()], game).key, sure_seat(text[gap.end() :], game).key))
        except ModtoolError as error:
            doubt = str(error)
    return pairs, doubt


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
