"""The town's exact chance under random play without powers."""

from fractions import Fraction
from functools import cache

from modtool.roles.cards import Card
from modtool.roles.definitions import MAFIA, TOWN
from modtool.roles.setups import Setup
from modtool.settings import Rules


def town_win_rate(setup: Setup, rules: Rules) -> Fraction | None:
    """The town's chance if lynches and kills are random. None with a third party or spare cards."""
    if setup.spare or any(card.team not in (TOWN, MAFIA) for cards in setup.variants for card in cards):
        return None
    return sum((_rate(cards, setup, rules) for cards in setup.variants), Fraction()) / len(setup.variants)


def _rate(cards: tuple[Card, ...], setup: Setup, rules: Rules) -> Fraction:
    """The chance with these cards, counted as bosses (the mafia whose lynch wins the game), other mafia and town."""
    lead = 0 if rules.mafia_wins == "parity" else 1
    last_counted = (setup.lynched_townie_shoots_on_day or 0) + 1  # later days are all alike

    def result(mafia: int, town: int) -> Fraction | None:
        if mafia <= setup.town_wins_with_mafia_left:
            return Fraction(1)
        return Fraction(0) if mafia >= town + lead else None

    def dusk(bosses: int, others: int, town: int, number: int) -> Fraction:
        if (over := result(bosses + others, town)) is not None:
            return over
        return day(bosses, others, town - rules.nights, min(number + 1, last_counted))

    def revenge(bosses: int, others: int, town: int, number: int) -> Fraction:
        tables = ((bosses - 1, others, town), (bosses, others - 1, town), (bosses, others, town - 1))
        shots = zip((bosses, others, town), tables, strict=True)
        wins = sum((count * dusk(*left, number) for count, left in shots if count), Fraction())
        return wins / (bosses + others + town)

    @cache
    def day(bosses: int, others: int, town: int, number: int) -> Fraction:
        if (over := result(bosses + others, town)) is not None:
            return over
        after_mislynch = revenge if number == setup.lynched_townie_shoots_on_day else dusk
        wins = bosses + town * after_mislynch(bosses, others, town - 1, number)
        if others:
            wins += others * dusk(bosses, others - 1, town, number)
        return wins / (bosses + others + town)

    mafia = [card for card in cards if card.team == MAFIA]
    bosses = sum(card.role == setup.town_wins_on_lynch_of for card in mafia)
    table = (bosses, len(mafia) - bosses, len(cards) - len(mafia))
    return dusk(*table, 0) if rules.start == "night" else day(*table, 1)
