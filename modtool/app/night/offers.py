"""What each player may do tonight, for a moderator to pick from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from modtool.app.core.open_game import OpenGame
from modtool.game.model import Game
from modtool.night.actors import actors_of, is_compulsory, living, usable, why_not_target
from modtool.night.history import role_changes, with_events
from modtool.submissions.lines import read_submissions
from modtool.submissions.quoted_text import quoted, quoted_if_needed
from modtool.variants import mechanics_of
from modtool.variants.one_night.rounds import open_round
from modtool.variants.roulette.orders import BOW_OUT, FIRE, HATE, LOAD, allowance, is_goon, to_act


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


def offers(opened: OpenGame) -> list[Offer]:
    game = with_events(opened.game, role_changes(opened.game))
    if game.rules.mechanics == "roulette":
        return list(_gun_offers(game, opened.now()))
    return list(_card_offers(game) if game.rules.mechanics == "one-night" else _ability_offers(game))


def refusal_of(game: Game, line: str, now: datetime) -> str | None:
    """Why the night would not count this line, were it the only one."""
    report = mechanics_of(game).night(game, read_submissions(line, "the action", game, now))
    if any(verdict.status == "counted" for verdict in report.verdicts):
        return None
    return next((verdict.reason for verdict in report.verdicts), "it holds no action")


def _ability_offers(game: Game) -> Iterator[Offer]:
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


def _gun_offers(game: Game, now: datetime) -> Iterator[Offer]:
    for seat in to_act(game):
        if not is_goon(game, seat):
            yield from (Offer(seat.name, FIRE), Offer(seat.name, BOW_OUT))
            continue
        orders = (f"{verb} {target.name}" for verb in (LOAD, HATE) for target in game.state.living)
        if legal := tuple(order for order in orders if not refusal_of(game, f"{seat.name}: {order}", now)):
            yield Offer(seat.name, "", (legal, *[("", *legal)] * (allowance(game) - 1)))
        yield Offer(seat.name, "no action")


def _card_offers(game: Game) -> Iterator[Offer]:
    names = {seat.key: seat.name for seat in game.state.seats}

    def in_words(place: str) -> str:
        holder, _, card = place.rpartition(".")
        return names.get(place) or f"{names.get(holder, holder)} {card}".strip()

    for turn in open_round(game).turns:
        player, verb = names[turn.player], turn.step.verb or ""
        if turn.options:
            yield Offer(player, verb, (tuple(", ".join(map(in_words, option)) for option in turn.options),))
        yield Offer(player, f"no {verb}")
