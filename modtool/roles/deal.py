"""Deals a setup to a game's seats, and finds what is wrong with a setup or a recorded deal."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.draws import Draws, draw_one
from modtool.game.events.deal import Deal, DealtSeat, Draw, setting_values
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.phrasebook import Phrase, SettingKey, Words, phrase
from modtool.roles.cards import Card, card_of, coded
from modtool.roles.definitions import (
    MAFIA,
    TOWN,
    WEREWOLF_PACK,
    find_role,
    modifier_named,
    role_named,
    team_named,
    team_rules,
)
from modtool.roles.seats import day_abilities, has, team_called
from modtool.roles.setups import Setup, last_deal, setup_of, variant_codes
from modtool.roles.terms import Terms, commitment, dealt_cards
from modtool.roles.typed_roles import LocalWords, find_team, has_bare_jack, local_words, names_a_team, parse_card
from modtool.settings import setting_phrase

_RANDOM_SEED = re.compile("[0-9a-f]{64}")


def is_guessable(seed: str) -> bool:
    """Whether the seed cannot have come from `new_seed`."""
    return not _RANDOM_SEED.fullmatch(seed) or len(set(seed)) < 8


def make_deal(game: Game, setup: Setup, seed: str, wishes: Mapping[str, str] | None = None) -> Deal:
    """The game's next deal. `wishes` has a typed role or team for a seat's key, beside those under [[players]]."""
    seats, before = game.state.seats, last_deal(game)
    if problem := next(_misfits(game, setup), None):
        raise ModtoolError(problem)
    fixed = _fixed_seats(game, setup, wishes or {})
    terms = Terms(
        number=before.number + 1 if before else 1,
        setup=coded(setup.name),
        variants=setup.codes,
        players=tuple(coded(seat.name) for seat in seats),
        fixed=tuple((coded(seat.name), fixed[seat.key]) for seat in seats if seat.key in fixed),
    )
    codes = dealt_cards(seed, terms)
    cards = {seat.key: card_of(code) for seat, code in zip(seats, codes, strict=False)}
    partners = _lovers(game, cards, Draws(seed, f"lovers {terms.number}"))
    targets = _targets(game, cards, seed, terms.number)
    earlier = {game.first_seat_of(dealt.player).key: dealt.modifiers for dealt in (before.seats if before else ())}
    return Deal(
        number=terms.number,
        setup=setup.name,
        variants=tuple(", ".join(variant) for variant in terms.variants),
        settings=setup.settings,
        seed=None if game.seed else seed,
        commitment=commitment(seed, terms),
        seats=tuple(
            DealtSeat(
                player=seat.name,
                role=cards[seat.key].role,
                team=cards[seat.key].team,
                modifiers=cards[seat.key].modifiers,
                partner=partners.get(seat.key),
                target=targets.get(seat.key),
                fixed=fixed.get(seat.key),
                loses=earlier.get(seat.key, ()),
            )
            for seat in seats
        ),
        spare=tuple(codes[len(seats) :]),
    )


def terms_of(deal: Deal) -> Terms:
    return Terms(
        number=deal.number,
        setup=coded(deal.setup),
        variants=variant_codes(deal),
        players=tuple(coded(seat.player) for seat in deal.seats),
        fixed=tuple((coded(seat.player), seat.fixed) for seat in deal.seats if seat.fixed),
    )


def recorded_cards(deal: Deal) -> list[str]:
    return [*(Card(seat.team, seat.role, seat.modifiers).code for seat in deal.seats), *deal.spare]


def _fixed_seats(game: Game, setup: Setup, wishes: Mapping[str, str]) -> dict[str, str]:
    fixed = {}
    for seat in game.start.seats:
        try:
            if typed := wishes.get(seat.key):
                if seat.role or seat.team:
                    raise ModtoolError(phrase("setup.already-fixed"))
                fixed[seat.key] = _typed_wish(typed, game, setup)
            elif seat.role:
                fixed[seat.key] = _written_wish(seat, game, setup)
            elif seat.team:
                fixed[seat.key] = coded(_written_team(seat.team, game, setup))
        except ModtoolError as error:
            name = game.state[seat.key].name
            raise ModtoolError(phrase("setup.about-player", player=name, message=error.message)) from None
    return fixed


def _words_in(setup: Setup, game: Game) -> LocalWords:
    has_pack = any(card.team == WEREWOLF_PACK for card in setup.cards)
    return replace(local_words(game), wolves=WEREWOLF_PACK if has_pack else MAFIA)


def _written_team(team: str, game: Game, setup: Setup) -> str:
    return find_team(team, game.roles, _words_in(setup, game)) or team_named(team)


def _typed_wish(typed: str, game: Game, setup: Setup) -> str:
    local = _words_in(setup, game)
    team, role = find_team(typed, game.roles, local), find_role(typed, game.roles)
    if team and not (role and any(card.role == role.name for card in setup.cards)):
        return coded(team)
    card = parse_card(typed, game.roles, local)
    return _meant(card, setup, team_given=names_a_team(typed, game.roles, local))


def _written_wish(seat: Seat, game: Game, setup: Setup) -> str:
    role = role_named(seat.role or "", game.roles)
    # A modifier that the setup never gives that role is the seat's own, and no part of the card.
    dealt = {name for card in setup.cards if card.role == role.name for name in card.modifiers}
    modifiers = sorted(modifier.name for modifier in map(modifier_named, seat.modifiers) if modifier.name in dealt)
    team = _written_team(seat.team or role.team, game, setup)
    return _meant(Card(team, role.name, tuple(modifiers)), setup, bool(seat.team))


def _meant(wish: Card, setup: Setup, team_given: bool) -> str:
    """The setup's card that is meant: "roleblocker" will do where the only one is mafia."""
    cards = {card for card in setup.cards if card.role == wish.role}
    cards = {c for c in cards if set(wish.modifiers) <= set(c.modifiers) and (c.team == wish.team or not team_given)}
    if wish in cards and all(card.team == wish.team for card in cards):
        return wish.code
    if not cards:
        raise ModtoolError(f"the setup has no {wish.typed}. Fix a role that it has.")
    if len(cards) > 1:
        raise ModtoolError(f"that could be {' or '.join(sorted(card.typed for card in cards))}. Say which.")
    return cards.pop().code


def _lovers(game: Game, cards: Mapping[str, Card], draws: Draws) -> dict[str, str]:
    """Each lover's partner, unless the moderator wrote one."""
    single = [s.key for s in game.start.seats if not s.partner and has(game, cards[s.key].seat(), "lover")]
    if len(single) % 2:
        raise ModtoolError("One lover would have no partner. Give the setup an even number of lovers.")
    order = draws.shuffled(single)
    return {key: game.state[order[place ^ 1]].name for place, key in enumerate(order)}


def _targets(game: Game, cards: Mapping[str, Card], seed: str, number: int) -> dict[str, str]:
    """Each lyncher's target: the one that the moderator wrote, else a townie."""
    lynchers = [s for s in game.start.seats if team_rules(cards[s.key].team, game.teams).wins == "target-voted-out"]
    townies = [game.state[key].name for key, card in cards.items() if card.team == TOWN]
    if lynchers and not townies:
        raise ModtoolError("A lyncher needs a townie as their target. Add one to the setup.")
    drawn = {seat.key: draw_one(seed, _of_target(game.state[seat.key].name, number), townies) for seat in lynchers}
    return drawn | {seat.key: game.state[seat.target].name for seat in lynchers if seat.target}


def _of_target(lyncher: str, deal: int) -> str:
    return f"deal {deal}: target of {lyncher}"


def target_draws(game: Game, deal: Deal) -> Iterator[Draw]:
    """The lynchers' targets as the deal records them, but for those that the moderator wrote."""
    townies = tuple(sorted(seat.player for seat in deal.seats if seat.team == TOWN))
    for seat in deal.seats:
        if seat.target and not game.start[game.first_seat_of(seat.player).key].target:
            yield Draw(purpose=_of_target(seat.player, deal.number), options=townies, result=seat.target)


def _misfits(game: Game, setup: Setup) -> Iterator[Words]:
    players, least, most = len(game.players), game.rules.min_players, game.rules.max_players
    if least and players < least:
        yield phrase("setup.too-few-players", least=least, players=players, key=SettingKey("min_players"))
    if most and players > most:
        yield phrase("setup.too-many-players", most=most, players=players, key=SettingKey("max_players"))
    if setup.players != len(game.players):
        name = setup.title or "The setup"
        if setup.spare:
            yield f"{name} has {len(setup.variants[0])} cards, but {players} players need {players + setup.spare}."
        else:
            yield f"{name} is for {setup.players} players, but the roster has {players}. Change one of them."


def setup_problems(game: Game) -> list[Words]:
    """What stands in the way of the deal; after it, whatever would make `verify` fail or a PM wrong."""
    try:
        if deal := last_deal(game):
            return [*_changes_since(deal, game), *_broken_deal(deal, game.seed)]
        setup = setup_of(game)
        if setup and game.players and not all(seat.role for seat in game.state.seats):
            make_deal(game, setup, "a trial")
        return list(_misfits(game, setup)) if setup and game.players else []
    except ModtoolError as error:
        return [error.message]


def _changes_since(deal: Deal, game: Game) -> Iterator[Words]:
    dealt = {game.first_seat_of(seat.player).key: seat for seat in deal.seats}
    for seat in game.start.seats:
        card = dealt.get(seat.key)
        if card is None:
            if not seat.role:
                yield f"{seat.name} joined after the deal and has no role. Deal again."
            continue
        other_role = seat.role and role_named(seat.role, game.roles) != role_named(card.role, game.roles)
        if other_role or (seat.team and card.team not in (team_named(seat.team), team_called(game, seat.team))):
            yield phrase("setup.role-not-as-dealt", player=seat.name)


def _broken_deal(deal: Deal, seed: str | None) -> Iterator[str]:
    terms, advice = terms_of(deal), "Put back what was changed, or the players' check of the deal will fail."
    if not seed:
        yield f"The seed of the deal is gone from the game file. {advice}"
    elif commitment(seed, terms) != deal.commitment:
        yield f"The seed, roster or setup of the deal on line {deal.line} no longer fits the commitment. {advice}"
    elif dealt_cards(seed, terms) != recorded_cards(deal):
        yield f"The roles in the deal on line {deal.line} are not those that the seed gives. {advice}"


def setup_doubts(game: Game, setup: Setup) -> Iterator[Phrase]:
    """What can be dealt, but may not be what the moderator meant."""
    sizes = [] if setup.spare else [Counter(card.team for card in cards) for cards in setup.variants]
    if any(len(teams) == 1 for teams in sizes):
        yield phrase("setup.one-team")
    elif any(teams[MAFIA] * 2 >= teams.total() for teams in sizes):
        yield phrase("setup.mafia-is-half")
    if has_bare_jack(setup.name):
        yield phrase("setup.usual-powers", powers=game.rules.joat_powers, key=SettingKey("joat_powers"))


def may_have_governor(game: Game) -> bool:
    """Whether any variant of the setup has a governor. So the answer does not tell which one was dealt."""
    seats = [*game.state.seats]
    with suppress(ModtoolError):  # a game with roles by hand goes on beside a setup that cannot be read
        if setup := setup_of(game):
            seats += [card.seat() for card in setup.cards]
    return any("pardon" in ability.does for seat in seats for ability in day_abilities(game, seat))


def unmet_settings(game: Game, setup: Setup) -> list[Phrase]:
    """The setup's settings that the rules in force do not have."""
    in_force = vars(game.rules).items()
    return [setting_phrase(line) for line in setup.settings if not setting_values((line,)).items() <= in_force]
