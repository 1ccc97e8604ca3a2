"""Actions by day, through the command line. The numbered cases are model-labelled."""

import pytest

from modtool.game.events.deal import Draw
from modtool.game.ledger import Ledger
from modtool.roles.wins import win_of
from tests.night.nights import SEED
from tests.roles.test_teams import cast

OTHERS = "Bob vt, Cat miller, Dan armor-1, Max goon, Ned godfather"
SURE = {"attacks_from_day": 1, "attack_chance": 100}
HAMMER = [f"{voter}: <b>Vote: Bob</b>" for voter in ("Cat", "Dan", "Max", "Ned")]


def table(modtool, role, rules=None, *posts):
    modtool.game(cast(f"Ann {role}, {OTHERS}"), rules=rules, seed=SEED)
    modtool.thread("Mod: Day 1 begins.", *posts)


def act(modtool, line, status=0):
    return modtool("record", "action", *line.split(), "--format", "text", status=status)


def dead(modtool):
    return " ".join(seat.name for seat in modtool.state.seats if not seat.alive)


CASES = {
    "D1": ("day cop", {}, "Ann check Max", "Max is not town", ""),
    "D2": ("day cop", {}, "Ann investigate Ned", "Ned is town", ""),
    "D3": ("day insane cop", {}, "Ann investigate Cat", "Cat is town", ""),
    "D4": ("dayvig", {}, "Ann shoot Bob", "Bob has been shot", "Bob"),
    "D5": ("desperado", {}, "Ann shoot Ned", "Ned has been shot", "Ned"),
    "D6": ("desperado", {}, "Ann shoot Cat", "Ann has been shot", "Ann"),
    "D7": ("vt", SURE, "Ann attack Max", "and hits", "Max"),
    "D8": ("vt", SURE, "Ann attack Dan", "and misses", ""),
    "D9": ("vt", SURE, "Ann attack Dan; Bob attack Dan", "and hits", "Dan"),
    "D10": ("accuracy-0", SURE, "Ann attack Max", "and misses", ""),
}


@pytest.mark.parametrize(("role", "rules", "lines", "text", "deaths"), CASES.values(), ids=CASES)
def test_cases(modtool, role, rules, lines, text, deaths):
    table(modtool, role, rules)
    printed = [act(modtool, line).stdout for line in lines.split("; ")]
    assert text in printed[-1]
    assert dead(modtool) == deaths


REFUSALS = {
    "D11": ("cop", {}, "Ann check Max", "no ability to use by day"),
    "D12": ("day cop", {}, "Ann check Max; Ann check Bob", "already used today"),
    "D13": ("1-shot dayvig", {}, "Ann shoot Max; Ann shoot Bob", "no uses are left"),
    "D14": ("vt", {"attacks_from_day": 2}, "Ann attack Max", "cannot be used on day 1"),
    "D15": ("day doctor", {}, "Ann protect Max", "rule on it yourself"),
    "D16": ("governor", {}, "Ann pardon Bob", "not about to be voted out"),
    "D17": ("governor", {}, "Ann pardon Ann", "limited shots"),
    "D18": ("vt", SURE, "Ann attack Dan --post 3; Bob attack Max --post 2", "order of their posts"),
}


@pytest.mark.parametrize(("role", "rules", "lines", "reason"), REFUSALS.values(), ids=REFUSALS)
def test_refusals(modtool, role, rules, lines, reason):
    table(modtool, role, rules, "Bob: One.", "Ann: Two.")
    *allowed, last = lines.split("; ")
    for line in allowed:
        act(modtool, line)
    before = modtool.read("game.toml")
    assert reason in act(modtool, last, status=1).stderr
    assert modtool.read("game.toml") == before


def test_a_day_vigilante_is_not_named(modtool):
    table(modtool, "dayvig")
    assert "Ann" not in act(modtool, "Ann shoot Bob").stdout


def test_a_day_result_reaches_a_substitute_and_the_last_post(modtool):
    table(modtool, "day cop")
    assert "for Ann alone" in act(modtool, "Ann check Max").stderr
    modtool("record", "replace", "Ann", "Uma")
    assert "Max is not town" in modtool("pms", "Uma", "--format", "text").stdout
    assert "Max is not town" not in modtool("pms", "Bob", "--format", "text").stdout
    assert "Ann: investigate Max" in modtool("end-game", "--winner", "town", "--format", "text").stdout


def test_a_pardon_ends_the_day_without_a_death(modtool):
    table(modtool, "1-shot governor", {}, *HAMMER)
    assert "Ann can still pardon" in modtool("end-day").stderr
    assert act(modtool, "Ann pardon Bob").stdout == ""
    modtool("end-day")
    post = modtool("end-day", "--commit", "--format", "text").stdout
    assert "Bob has been pardoned" in post and "Governor" not in post and "They were" not in post
    assert (dead(modtool), modtool.state.phase) == ("", "night")
    assert win_of(Ledger.open(modtool.folder / "game.toml").game) is None


def test_no_shot_slips_in_after_the_hammer(modtool):
    table(modtool, "dayvig", {}, *HAMMER)
    assert "vote is over" in act(modtool, "Ann shoot Max", status=1).stderr


def test_an_attack_can_be_checked_and_not_drawn_again(modtool):
    table(modtool, "vt", {"attacks_from_day": 1})
    draws = []
    for target in ("Max", "Bob"):
        act(modtool, f"Ann attack {target}")
        draws += Ledger.open(modtool.folder / "game.toml").game.events_of(Draw)
        modtool.write("last.txt", modtool("end-game", "--winner", "town").stdout)
        assert "The draws follow from the seed" in modtool("verify", "last.txt").stdout
        modtool("undo")
    assert draws[0].result == draws[1].result
    assert draws[0].options.count("hit") / len(draws[0].options) == 0.18


def test_a_recount_of_a_pardoned_day_says_so(modtool):
    table(modtool, "governor", None, *HAMMER)
    act(modtool, "Ann pardon Bob")
    assert "pardoned" not in modtool("votecount").stdout
    modtool("end-day", "--commit")
    text = modtool("votecount", "--day", 1, "--format", "text").stdout
    assert "Nobody is lynched. The vote fell on Bob, who was pardoned." in text
    assert modtool.json("votecount", "--day", 1)["outcome"]["pardoned"] == ["Bob"]
