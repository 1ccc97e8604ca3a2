from dataclasses import fields

import pytest

from modtool.settings.roles import NightSettings
from tests.night.nights import play, refused, summary

SHOTS = "Bob, Vic vigilante, Max goon | Max: kill Bob; Vic: kill Bob; Ann:"
WOLVES = "Ann, Bob, Max goon, Ned goon, Oli goon | Max: kill Ann; Ned: kill Ann; Oli: kill Bob"

# The setting | the cast | the actions | the outcome by default | the outcome with the setting
CASES = f"""
multitasking true | Ann cop, Bob, Max mafia roleblocker | Max: kill Bob; Max: block Ann | | Bob dies
last_mafia_multitasks true | Ann, Bob, Max mafia roleblocker | Max: block Ann and kill Bob | asks | Bob dies
team_kill no-carrier | Ann roleblocker, Bob, Max goon | Ann: block Max; Max: kill Bob | | Bob dies
team_choice majority | {WOLVES} | Bob dies | Ann dies
team_choice unanimous | {WOLVES} | Bob dies |
partner_target refused | Max goon, Ned goon | Max: kill Ned | Ned dies | line 1 refused
self_target allowed | Ann doctor | Ann: protect Ann | line 1 refused |
no_submission random-kill | Ann cop, Max goon | | | Ann dies; Max hears drawn
no_submission random | Ann cop, Bob | | | Ann learns town; Ann hears drawn
resolution tiers | Ann jailkeeper, Bob cop, Max mafia roleblocker | Ann: jail Max; Max: block Bob; Bob: check Ann | Bob learns town | Bob learns no-result
loop_order redirect | Ann roleblocker, Bob cop, Max mafia redirector | Ann: block Max; Max: redirect Ann, Bob; Bob: check Ann | Bob learns town | Bob learns no-result
block_vs_jail jail | Ann jailkeeper, Vic vigilante, Max mafia roleblocker | Ann: jail Max; Max: block Ann; Vic: kill Max | Max dies |
tied_loop first-submitted | Ann jailkeeper, Bob jailkeeper, Max goon | Ann: jail Bob; Bob: jail Ann; Max: kill Bob | Bob dies |
doctor_capacity every | Ann doctor, {SHOTS} protect Bob | Bob dies |
guard_capacity every | Ann bodyguard, {SHOTS} guard Bob | Ann dies; Bob dies | Ann dies
jail_capacity one | Ann jailkeeper, {SHOTS} jail Bob | | Bob dies
jail_scope all | Ann jailkeeper, Bob cop, Cat | Ann: jail Cat; Bob: check Cat | Bob learns town | Bob learns no-result
strongman protection | Ann roleblocker, Max strongman goon | Ann: block Max; Max: kill Ann | Ann dies |
doctor_vs_guard guard | Ann doctor, Bob, Cat bodyguard, Max goon | Ann: heal Bob; Cat: guard Bob; Max: kill Bob | | Cat dies
guard_healable false | Ann doctor, Bob, Cat bodyguard, Max goon | Ann: heal Cat; Cat: guard Bob; Max: kill Bob | | Cat dies
vest_order vest | Ann doctor, Bob 1-shot bulletproof, Max goon | Ann: heal Bob; Max: kill Bob | Bob has 1 | Bob has 0
hider unreachable | Ann hider, Bob cop, Max goon | Ann: hide Max; Bob: check Ann | Bob learns town | Bob learns no-result
hider classic | Ann hider, Max goon | Ann: hide Max | | Ann dies
weak_test cop | Ann weak doctor, Bob miller | Ann: protect Bob | | Ann dies
blocked_shot refunded | Ann 1-shot vigilante, Max mafia roleblocker | Ann: kill Max; Max: block Ann | Ann has 0 | Ann has 1
ninja all | Ann tracker, Max mafia ninja roleblocker, Bob | Ann: track Max; Max: block Bob | Ann learns Bob | Ann learns nothing
traitor_shot fails | Max goon, Ned traitor | Max: kill Ned | Ned dies |
traitor_shot recruits | Max goon, Ned traitor | Max: kill Ned | Ned dies | Max hears joined; Ned becomes traitor
tracked_target submitted | Ann tracker, Bob bus-driver, Cat, Dan, Eve doctor | Ann: track Eve; Bob: swap Cat, Dan; Eve: heal Cat | Ann learns Dan | Ann learns Cat
tell_blocked true | Ann doctor, Max mafia roleblocker | Ann: heal Max; Max: block Ann | | Ann hears blocked
tell_dead true | Ann fruit-vendor, Bob, Max goon | Ann: visit Bob; Max: kill Bob | Bob dies | Bob dies; Bob hears fruit
"""  # noqa: E501
ROWS = [[cell.strip() for cell in row.split("|")] for row in CASES.strip().split("\n")]


@pytest.mark.parametrize(("setting", "cast", "actions", "usual", "changed"), ROWS, ids=[row[0] for row in ROWS])
def test_setting(setting, cast, actions, usual, changed):
    name, value = setting.split()
    assert summary(play(cast, actions)) == usual
    assert summary(play(cast, actions, **{name: value})) == changed


def test_every_setting_has_a_case():
    below = {"same_target", "night_zero", "reported_target", "show_cause"}
    assert {row[0].split()[0] for row in ROWS} | below == {field.name for field in fields(NightSettings)}


@pytest.mark.parametrize(("rule", "lines"), [("allowed", []), ("refused", [1])])
def test_same_target(rule, lines):
    deed = {"player": "Ann", "ability": "protect", "verb": "protect", "targets": ["Bob"]}
    before = [{"type": "night", "number": 1}, {"type": "dawn", "actions": [deed]}]
    assert list(refused(play("Ann doctor, Bob", "Ann: protect Bob", night=2, before=before, same_target=rule))) == lines


@pytest.mark.parametrize(("rule", "lines"), [("no-actions", [1, 2]), ("no-kills", [2]), ("all-actions", [])])
def test_night_zero(rule, lines):
    assert list(refused(play("Ann cop, Max goon", "Ann: check Max; Max: kill Ann", night=0, night_zero=rule))) == lines


@pytest.mark.parametrize(("rule", "name"), [("submitted", "Cat"), ("final", "Max")])
def test_reported_target(rule, name):
    report = play("Ann cop, Bob bus-driver, Cat, Max goon", "Ann: check Cat; Bob: swap Cat, Max", reported_target=rule)
    assert [(result.target, result.result) for result in report.dawn.results] == [(name, "not-town")]


@pytest.mark.parametrize(("shown", "cause"), [(False, None), (True, "mafia")])
def test_show_cause(shown, cause):
    assert play("Ann, Max goon", "Max: kill Ann", show_cause=shown).dawn.victims[0].cause == cause


def test_ties_are_drawn_and_recorded():
    wolves = play("Ann, Bob, Max goon, Ned goon", "Max: kill Ann; Ned: kill Bob", team_choice="majority")
    assert [event.result for event in wolves.events if event.type == "draw"] == list(wolves.deaths)
    loop = play("Ann jailkeeper, Bob jailkeeper", "Ann: jail Bob; Bob: jail Ann", tied_loop="random")
    winners = [f"{deed.player}'s jail on {deed.targets[0]}" for deed in loop.dawn.actions if deed.worked]
    assert [event.result for event in loop.events if event.type == "draw"] == winners != []
