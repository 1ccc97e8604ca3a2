"""The players as a night sees them, and what they may do in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.history import used_on, uses_left
from modtool.phrasebook import Phrase, phrase
from modtool.roles.definitions import MAFIA, TOWN, Role
from modtool.roles.seats import TEAM_KILL, Ability, abilities_of, modifiers_of, passives_of, role_of, team_of
from modtool.submissions.quoted_text import quoted, quoted_if_needed


@dataclass(frozen=True, eq=False)
class Actor:
    seat: Seat
    role: Role | None
    team: str
    modifiers: frozenset[str]
    abilities: tuple[Ability, ...]
    passives: tuple[Ability, ...]
    left: dict[str, int]  # uses of the limited abilities
    last_night: dict[str, tuple[str, ...]]  # the abilities used then, with their targets' keys

    @property
    def name(self) -> str:
        return self.seat.name

    @property
    def shares_kill(self) -> bool:
        return any(ability.team_kill for ability in self.abilities)

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Action:
    actor: Actor
    ability: Ability
    targets: tuple[Actor, ...] = ()
    place: int = 0  # how many submissions came before it
    source: str = "sent"  # or "default", or "drawn"
    words: str = ""  # what a manual role wrote
    enclosure: str = ""  # a messenger's text, or the gift that an inventor chose
    named_by: Actor | None = None  # the partner who sent a team kill for its carrier

    def does(self, *effects: str) -> bool:
        return any(effect in self.ability.does for effect in effects)

    def __str__(self) -> str:
        if self.words:
            return f'{self.actor.name}\'s "{self.words}"'
        targets = " and ".join(target.name for target in self.targets)
        if " " in self.ability.verb:
            return f"{self.actor.name}'s \"{self.ability.verb} {targets}".rstrip() + '"'
        return f"{self.actor.name}'s {self.ability.verb}" + (f" on {targets}" if targets else "")


Actors = dict[str, Actor]  # by seat key, in the roster's order


def actors_of(game: Game) -> Actors:
    return {
        seat.key: Actor(
            seat=seat,
            role=role_of(game, seat),
            team=team_of(game, seat) or TOWN,
            modifiers=frozenset(modifier.name for modifier in modifiers_of(game, seat)),
            abilities=abilities_of(game, seat),
            passives=passives_of(game, seat),
            left=uses_left(game, seat),
            last_night=used_on(game, seat, game.state.number - 1),
        )
        for seat in game.state.seats
    }


def living(actors: Actors) -> list[Actor]:
    return [actor for actor in actors.values() if actor.seat.alive]


def why_not_tonight(actor: Actor, ability: Ability, game: Game) -> Phrase | None:
    night, rules = game.state.number, game.rules
    nights = [modifier.number for modifier in ability.modifiers if modifier.name.startswith("night-")]
    closed = rules.night_zero == "no-actions" or (rules.night_zero == "no-kills" and ability.lethal)
    refusals = {
        "night.day-ability": ability.has("day"),
        "night.still-a-backup": ability.has("backup"),
        "night.no-uses-left": actor.left.get(ability.name) == 0,
        "night.not-on-night-zero": night == 0 and closed and 0 not in nights and ability.does,
        "night.odd-nights": ability.has("odd-night") and night % 2 == 0,
        "night.even-nights": ability.has("even-night") and night % 2 == 1,
        "night.novice": ability.has("novice") and night < 2,
        "night.other-nights": nights and night not in nights,
        "night.two-nights-running": ability.has("non-consecutive") and ability.name in actor.last_night,
    }
    code = next((code for code, applies in refusals.items() if applies), None)
    return phrase(code, player=actor.name, verb=ability.verb, nights=nights) if code else None


def why_not_target(actor: Actor, ability: Ability, target: Actor, game: Game) -> Phrase | None:
    if target is actor and (ability.gives or (game.rules.self_target == "refused" and ability.default != "self")):
        return phrase("night.self-target", player=actor.name)
    # A traitor is no partner here: the team may not know them, and a refusal would tell.
    is_partner = target.team == actor.team and target.shares_kill
    if ability.team_kill and game.rules.partner_target == "refused" and is_partner:
        return phrase("night.partner-target", target=target.name)
    if target.seat.key in actor.last_night.get(ability.name, ()) and _must_change_target(ability, game):
        return phrase("night.same-target", player=actor.name, target=target.name)
    return None


def is_compulsory(ability: Ability, game: Game) -> bool:
    """Whether its holder may not decline it. A rule that draws a target for the silent binds only the team kill."""
    return ability.has("compulsive") or (ability.name == TEAM_KILL and game.rules.no_submission != "nothing")


def _must_change_target(ability: Ability, game: Game) -> bool:
    by_rule = game.rules.same_target == "refused" and bool({"protect", "block", "jail"} & {*ability.does})
    return by_rule or ability.has("indecisive")


def binds_the_next_night(ability: Ability, game: Game) -> bool:
    """Whether tonight's use of it limits tomorrow's, or stands in for it."""
    return _must_change_target(ability, game) or ability.has("non-consecutive") or ability.default == "previous"


def usable(actor: Actor, game: Game) -> list[Ability]:
    return [ability for ability in actor.abilities if not why_not_tonight(actor, ability, game)]


def killers(actors: Actors, team: str) -> list[Actor]:
    """The living who can carry that team's kill."""
    return [actor for actor in living(actors) if actor.team == team and actor.shares_kill]


def slot_of(actor: Actor, ability: Ability, actors: Actors, game: Game) -> str:
    """The slot that an action takes. A player has one action in each, so a later one replaces the earlier."""
    rules = game.rules
    both = rules.multitasking or "multitasking" in actor.modifiers or rules.team_kill == "no-carrier"
    if ability.team_kill and (both or (rules.last_mafia_multitasks and len(killers(actors, actor.team)) == 1)):
        return MAFIA
    return ability.name if ability.has("extra-action") else ""


@dataclass(frozen=True)
class Offer:
    """One thing that a player may do: a verb, and the legal ways to fill each of its blanks."""

    player: str
    verb: str
    blanks: tuple[tuple[str, ...], ...] = ()  # a blank that has "" may be left empty
    takes_words: bool = False  # such as a messenger's text

    def allows(self, picked: Sequence[str]) -> bool:
        pairs = zip(picked, self.blanks, strict=True)
        return len(picked) == len(self.blanks) and all(one in blank for one, blank in pairs)

    def line(self, picked: Sequence[str], words: str = "") -> str:
        order = " ".join(filter(None, [self.verb, ", ".join(filter(None, picked))]))
        said = " ".join(words.split()) if self.takes_words else ""
        if not order:  # the whole action is in words, for the moderator to rule on
            return f"{self.player}: {quoted_if_needed(said)}"
        return f"{self.player}: {order}" + (f": {quoted(said)}" if said else "")


def ability_offers(game: Game) -> Iterator[Offer]:
    alive = living(actors_of(game))
    for actor in alive:
        abilities = usable(actor, game)
        for ability in abilities:
            targets = tuple(one.name for one in alive if not why_not_target(actor, ability, one, game))
            blanks = (targets,) * ability.targets + ((ability.gives,) if ability.gives else ())
            if all(blanks):
                yield Offer(actor.name, ability.verb, blanks, takes_words=ability.tells == "message")
        if actor.role and actor.role.manual:
            yield Offer(actor.name, "", takes_words=True)
        if abilities and not any(is_compulsory(ability, game) for ability in abilities):
            yield Offer(actor.name, "no action")
