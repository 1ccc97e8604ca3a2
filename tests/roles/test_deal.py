import hashlib
import hmac
import re
from collections import Counter

import pytest

from modtool.game.ledger import Ledger
from modtool.roles.deal import make_deal, recorded_cards, setup_problems
from modtool.roles.setups import parse_setup, setup_of
from tests.helpers import FIVE, ROOT, make_game

SEED = "0123456789abcdef" * 4
SETUP = "goon, cop, 1-shot vigilante, 2 vanilla-townie"


def game_in(modtool):
    return Ledger.open(modtool.folder / "game.toml").game


def roles(modtool):
    return {seat.name: seat.role for seat in game_in(modtool).state.seats}


def test_the_example_in_the_docs_is_pinned():
    """The expected values come from the page's own words, without modtool's code."""
    page = (ROOT / "docs/fairness.md").read_text(encoding="utf-8")
    block = re.search(r"BEGIN MODTOOL REVEAL 1\n(seed.*?)commitment = (\w+);", page, re.DOTALL)
    deck = re.search(r"variant = (.*);", block[1])[1].split(", ")
    numbers = (int(hmac.new(SEED.encode(), b"deal 1:%d" % n, "sha256").hexdigest(), 16) for n in range(1, 6))
    cards = [deck.pop(number % len(deck)) for number in numbers]

    deal = make_deal(make_game(), parse_setup(SETUP), SEED)
    assert deal.commitment == block[2] == hashlib.sha256("".join(block[1].split()).encode()).hexdigest()
    assert recorded_cards(deal) == cards == re.findall(r"seat = \w+, (.*);", page)


def test_a_deal_with_variants_and_fixed_seats_is_pinned():
    game = make_game([*FIVE, "Zoë", "a--b", "Old Cat", "Ivy"])
    deal = make_deal(game, parse_setup("newd3"), SEED, {"Bob": "mafia", "Zoë": "tracker"})
    assert deal.commitment == "77e9d4ed1f8dd2b1de85c6e84c4474b1677ec7fd679b5026a3091664973bf49e"
    assert {seat.player: seat.role for seat in deal.seats if seat.role != "vanilla-townie"} == {
        "Bob": "goon",
        "Zoë": "tracker",
        "Old Cat": "roleblocker",
        "Ivy": "jailkeeper",
    }


@pytest.mark.parametrize(
    ("setup", "wishes", "outcomes", "limit"),
    [
        ("goon, cop, doctor, vt", {}, 24, 49.7),
        ("goon, cop, doctor, vt | goon, tracker, watcher, vt", {}, 48, 82.7),
        ("goon, cop, doctor, vt", {"Ann": "town"}, 18, 40.8),
        ("goon, cop, doctor, vt", {"Bob": "cop"}, 6, 20.5),
    ],
)
def test_every_deal_is_as_likely_as_the_next(setup, wishes, outcomes, limit):
    """`limit` is the chi-squared value that a fair deal passes once in a thousand."""
    game, setup, each = make_game(FIVE[:4]), parse_setup(setup), 40
    seen = Counter(tuple(recorded_cards(make_deal(game, setup, str(n), wishes))) for n in range(outcomes * each))
    assert len(seen) == outcomes
    assert sum((count - each) ** 2 / each for count in seen.values()) < limit


def test_a_game_without_a_seed_gets_one_and_it_stays_secret(modtool):
    modtool.game(events=(), setup=SETUP)
    result, game = modtool("deal"), game_in(modtool)
    assert re.fullmatch("[0-9a-f]{64}", game.seed)
    assert game.events[0].commitment in result.stdout
    assert game.seed not in result.output and "cop" not in result.output and "Warning" not in result.stderr
    assert setup_problems(game) == []


def test_a_typed_seed_is_warned_of(modtool):
    modtool.game(events=(), setup=SETUP, seed="hunter2")
    assert "Whoever guesses it" in modtool("deal").stderr


def test_dealing_again_must_be_asked_for_and_leaves_nothing_of_the_first(modtool):
    modtool.game([{"name": "Ann", "modifiers": ["hated"]}, *FIVE[1:]], events=(), seed=SEED)
    modtool("deal", "--setup", "goon, 2 lover cop, 2 1-shot vig")
    modtool("pms")
    lovers = {seat.key: seat.partner for seat in game_in(modtool).state.seats if seat.partner}
    assert len(lovers) == 2 and all(lovers[partner] == key != partner for key, partner in lovers.items())
    before = modtool.read("game.toml")
    assert "--again" in modtool("deal", status=1).stderr
    assert modtool.read("game.toml") == before

    assert "deal 2" in modtool("deal", "--again", "--setup", "goon, 4 vt").stdout
    assert [(s.modifiers, s.partner) for s in game_in(modtool).state.seats] == [(("hated",), None)] + [((), None)] * 4
    assert not (modtool.folder / "pms").exists()


def test_fixed_seats(modtool):
    modtool.game([{"name": "Ann", "role": "vigilante"}, {"name": "Bob", "team": "mafia"}, *FIVE[2:]], events=())
    modtool("deal", "--setup", SETUP, "--fix", "cat=Cop")
    assert list(roles(modtool).values()) == ["vigilante", "goon", "cop", "vanilla-townie", "vanilla-townie"]
    assert game_in(modtool).state["Ann"].modifiers == ("1-shot",)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Which roles"),
        (["--setup", "matrix6"], "for 9 players, but the roster has 5"),
        (["--setup", "goon, 4 wizard"], 'no role "wizard"'),
        (["--setup", "goon, lover cop, 3 vt"], "no partner"),
        (["--setup", "goon, enabler, 3 vt"], "cannot be played"),
        (["--setup", SETUP, "--fix", "Ann=doctor"], "Ann: the setup has no town doctor"),
        (["--setup", SETUP, "--fix", "Anne=cop"], 'Did you mean "Ann"'),
        (["--setup", SETUP, "--fix", "Ann=goon", "--fix", "Bob=mafia"], "Fix fewer"),
        (["--setup", "mafia cop, cop, 3 vt", "--fix", "Ann=cop"], "mafia cop or town cop"),
    ],
)
def test_bad_input_writes_nothing(modtool, arguments, complaint):
    before = modtool.game(events=()).read_bytes()
    assert complaint in modtool("deal", *arguments, status=1).stderr
    assert [path.read_bytes() for path in modtool.folder.iterdir()] == [before]


def test_a_setup_brings_its_settings_and_conditions(modtool):
    modtool.game(events=())
    modtool("deal", "--setup", "vengeful")
    game = game_in(modtool)
    assert not game.rules.nights
    assert setup_of(game).town_wins_on_lynch_of == "godfather"
    modtool.game(events=(), rules={"nights": True})
    assert "nights = false" in modtool("deal", "--setup", "vengeful").stderr
    assert game_in(modtool).rules.nights


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (SEED, SEED[::-1], "no longer fits the commitment"),
        ('role = "cop"', 'role = "doctor"', "not those that the seed gives"),
        ('name = "Eve"', 'name = "Eve"\nrole = "tracker"', "not the one dealt"),
        ('name = "Eve"', 'name = "Eve"\n[[players]]\nname = "Fay"', "joined after the deal"),
    ],
)
def test_edits_that_break_a_deal_stop_the_pms(modtool, old, new, complaint):
    modtool.game(events=(), setup=SETUP, seed=SEED)
    modtool("deal")
    modtool.write("game.toml", modtool.read("game.toml").replace(old, new))
    assert complaint in modtool("pms", status=1).stderr
