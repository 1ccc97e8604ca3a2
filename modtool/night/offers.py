"""What each player may do tonight, for a moderator to pick from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from modtool.game.model import Game
from modtool.night.actors import actors_of, is_compulsory, living, usable, why_not_target
from modtool.submissions.quoted_text import quoted, quoted_if_needed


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
