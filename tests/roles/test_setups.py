from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.roles.cards import Card, card_of
from modtool.roles.definitions import shipped_roles
from modtool.roles.odds import town_win_rate
from modtool.roles.setups import parse_setup, shipped_setups
from modtool.roles.typed_roles import parse_card
from modtool.settings import Rules
from tests.helpers import make_game


@pytest.mark.parametrize(
    ("typed", "count", "code"),
    [
        ("2 goon", 2, "mafia/goon"),
        ("2x Mafia Goons", 2, "mafia/goon"),
        ("goon x2", 2, "mafia/goon"),
        ("3 mafia", 3, "mafia/goon"),
        ("2 werewolves", 2, "mafia/werewolf"),
        ("5 VTs", 5, "town/vanilla-townie"),
        ("5 vanilla townies", 5, "town/vanilla-townie"),
        ("1-shot vigilante", 1, "town/vigilante/1-shot"),
        ("2 shot vig", 1, "town/vigilante/2-shot"),
        ("2 one-shot vigilantes", 2, "town/vigilante/1-shot"),
        ("1-shot bulletproof", 1, "town/vanilla-townie/1-shot-bulletproof"),
        ("mafia-roleblocker", 1, "mafia/roleblocker"),
        ("Roleblocker (Mafia)", 1, "mafia/roleblocker"),
        ("vanilla cop", 1, "town/vanilla-cop"),
        ("odd-night mafia role cop", 1, "mafia/role-cop/odd-night"),
        ("mason doctor", 1, "town/doctor/mason"),
        ("2 goon lovers", 2, "mafia/goon/lover"),
        ("serial killer", 1, "serial-killer/serial-killer"),
        ("2 groupies", 2, "mafia/Groupie"),
    ],
)
def test_typed_roles(typed, count, code):
    own = make_game(roles=[{"name": "Groupie", "like": "roleblocker", "team": "mafia"}]).roles
    assert parse_setup(f"{typed},", own).codes == ((code,) * count,)


def test_every_shipped_role_can_be_typed():
    assert all(parse_card(name) == Card(role.team, name) for name, role in shipped_roles().items())


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("matrix7", 'Did you mean "matrix6"'),
        ("2 goon, 1-shot vigilanty", 'Did you mean "vigilante"'),
        ("2 goon cop doctor", "commas"),
        ("goon, town mafia cop", "no role"),
        ("goon, 2 vt | goon, 3 vt", "same number"),
        ("999 goon", "limit"),
        (",", "no roles"),
        ("cop," * 3000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_setups(typed, complaint):
    with pytest.raises(ModtoolError, match=complaint):
        parse_setup(typed)


@given(st.text(), st.text(), st.lists(st.text(), max_size=2))
def test_a_code_gives_its_card_back(team, role, modifiers):
    card = Card(team, role, tuple(modifiers))
    assert card_of(card.code) == card


def test_published_win_rates():
    rates = {setup.name: str(town_win_rate(setup, Rules(**setup.rule_values))) for setup in shipped_setups()}
    assert rates == {
        "mountainous-11": "244/693",
        "mountainous-12": "203/768",
        "mountainous-13": "1186/3003",
        "mountainous-15": "526/2145",
        "nightless": "1/3",
        "white-flag": "1436/3003",
        "vengeful": "2/5",
        "c9": "8/35",
        **dict.fromkeys(("cop-9er", "matrix6", "newd3"), "94/315"),
    }


@pytest.mark.parametrize(("players", "rate"), [(12, "35.21%"), (14, "39.49%"), (19, "36.92%"), (21, "39.52%")])
def test_a_start_at_night(players, rate):
    assert f"{float(town_win_rate(parse_setup(f'2 goon, {players - 2} vt'), Rules(start='night'))):.2%}" == rate


@given(st.integers(1, 20), st.integers(1, 160))
def test_nightless_odds_have_a_closed_form(mafia, lead):
    setup = parse_setup(f"{mafia} goon, {mafia + lead} vt")
    assert town_win_rate(setup, Rules(nights=False)) == Fraction(lead, 2 * mafia + lead)


def test_matrix6_is_the_rows_and_columns():
    town, goon = "town/vanilla-townie", "mafia/goon"
    rows = [
        ("town/jailkeeper", town, goon),
        ("mafia/roleblocker", "town/cop", "town/doctor"),
        (f"{town}/1-shot-bulletproof", goon, "town/tracker"),
    ]
    lines = [*rows, *zip(*rows, strict=True)]
    assert list(map(Counter, parse_setup("Matrix 6").codes)) == [Counter([goon, *[town] * 5, *line]) for line in lines]


def test_the_commands_show_what_there_is(modtool):
    listing = modtool("setups").stdout
    assert "under random play without powers" in listing
    assert "47.82% (1436/3003)" in listing
    assert "skips one vote: 35.21%" in modtool("setups", "mountainous-12").stdout
    assert "only worked out for town against mafia" in modtool("setups", "goon, sk, 7 vt").stdout
    modtool.game(roles=[{"name": "Groupie", "like": "roleblocker", "verb": "adore"}])
    assert all(name in modtool("roles").stdout for name in ("Groupie", "N-shot", *shipped_roles()))
    assert "(adore) Stop a player" in modtool("roles", "mafia", "groupie").stdout
    assert 'Did you mean "doctor"' in modtool("roles", "docter", status=1).stderr
