"""The variants of roles that a setting chooses, and the draws of a role. The cases are model-labelled."""

import pytest

from tests.night.nights import SEED
from tests.roles.test_teams import cast

TOWNIES = "Cat vt, Dan vt, Eve vt, Fay vt, Gus vt, Hal vt"


def begin(modtool, roles, **rules):
    modtool.game(cast(f"{roles}, {TOWNIES}"), [{"type": "night", "number": 1}], rules=rules, seed=SEED)
    modtool.thread()


def night(modtool, *lines):
    """Plays the night, and begins the day."""
    modtool("night", modtool.write("actions.txt", "\n".join(lines)), "--commit")
    modtool("record", "day")


def dead(modtool):
    return " ".join(seat.name for seat in modtool.state.seats if not seat.alive)


@pytest.mark.parametrize(("told", "flip"), [(True, "Town Insane Cop"), (False, "Town Cop")])
def test_a_flip_may_hide_a_sanity(modtool, told, flip):
    begin(modtool, "Ann insane cop, Max goon", flip_sanity=told)
    assert f"They were: {flip}." in modtool("record", "death", "Ann", "--format", "text").stdout


@pytest.mark.parametrize("by_night", [True, False])
@pytest.mark.parametrize(
    ("rule", "deaths", "role"),
    [("stops", "Ann", "cultist"), ("heir", "Ann", "cult-leader"), ("dies", "Ann Dan", "cultist")],
)
def test_a_cult_whose_leader_dies(modtool, by_night, rule, deaths, role):
    begin(modtool, "Ann cult-leader, Max goon", leaderless_cult=rule)
    assert ("leader dies" in modtool("pms", "Ann").stdout) == (rule != "stops")
    night(modtool, "Ann: recruit Dan")
    if by_night:
        modtool("record", "night")
        night(modtool, "Ann: recruit Cat", "Max: kill Ann")
        assert modtool.state["Cat"].role == ("vanilla-townie" if rule == "dies" else "cultist")
    else:
        modtool("record", "death", "Ann")
    assert (dead(modtool), modtool.state["Dan"].role) == (deaths, role)


@pytest.mark.parametrize("start", ["day", "night"])
@pytest.mark.parametrize(("cured", "deaths"), [("Cat", ""), ("Dan", "Cat")])
def test_poison_that_kills_as_the_day_ends(modtool, start, cured, deaths):
    begin(modtool, "Ann poison-healer, Max poisoner", poison_kills="next-day", start=start)
    assert "end of the next day" in modtool("pms", "Max").stdout
    night(modtool, "Max: poison Cat")
    assert modtool("record", "action", "Ann", "cure", cured).stdout == ""
    assert ("Cat has died" in modtool("end-day", "--now", "--commit", "--format", "text").stdout) == bool(deaths)
    night(modtool)
    assert dead(modtool) == deaths


def test_verify_checks_a_lynchers_target_and_a_traitors_partner(modtool):
    names = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal"]
    modtool.game(names, (), rules={"traitor_knows": "one"}, setup="2 goon, traitor, lyncher, 4 vt", seed=SEED)
    modtool("deal", "--fix=Ann=lyncher", "--fix=Bob=traitor")
    target = modtool.state["Ann"].target

    def verified(status):
        modtool.write("post.txt", modtool("end-game", "--winner", "town").stdout)
        return modtool("verify", "post.txt", status=status).output

    report = verified(0)
    assert f'"deal 1: target of Ann": {target},' in report and '"known to the traitor Bob"' in report
    other = next(seat.name for seat in modtool.state.seats if seat.team == "town" and seat.name != target)
    modtool.write("game.toml", modtool.read("game.toml").replace(f'target = "{target}"', f'target = "{other}"'))
    assert f"gives {target}, not {other}" in verified(1)
