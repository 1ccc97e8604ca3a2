import json
from dataclasses import replace
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from modtool.cli import output
from modtool.desk.core import showing
from modtool.night.report import changes_in, resolve_night
from modtool.render.dialects import Dialect
from modtool.render.night_report import account
from modtool.render.templates import Renderer
from modtool.roles.seats import abilities_of, passives_of
from modtool.settings.roles import NightSettings
from modtool.submissions.lines import read_submissions
from tests.helpers import SHARED, START, needs_shared
from tests.night.nights import learned, night_game, play, refused, summary

CONCERT = "Guard doctor, Star celebrity, Snap tracker, Psycho serial-killer, Rich tycoon, Fan roleblocker"
GIG = "Guard: protect Star; Snap: track Guard; Psycho: kill Star; Star: sing to Rich"

# What it shows | the cast | the actions | the outcome
CASES = f"""
the first rock concert | {CONCERT} | {GIG} | Snap learns Star; Star hears cannot-vote
the second rock concert | {CONCERT} | {GIG}; Fan: block Guard | Star dies; Snap learns nothing
a song stops even a strongman | Ann celebrity, Max strongman goon | Ann: charm Max; Max: kill Ann |
a frame beats a godfather | Ann cop, Max godfather, Ned framer | Ann: check Max; Ned: frame Max | Ann learns not-town
a role cop sees a vest | Ann role-cop, Max ninja goon | Ann: investigate Max | Ann learns ninja
a seer | Ann seer, Max werewolf, Bob villager | Ann: see Max; Max: eat Bob | Bob dies; Ann learns not-town
a psychic counts at dawn | Ann psychic, Bob vigilante, Max werewolf, Ned werewolf | Bob: kill Max | Max dies; Ann learns 1
a reporter | Ann reporter, Bob reporter, Cat, Max goon | Ann: report Max; Bob: report Cat; Max: kill Cat | Cat dies; Ann learns acted; Bob learns did-not-act
a deflector | Ann deflector, Bob, Cat, Max goon | Ann: deflect Bob, Cat; Max: kill Bob | Cat dies
a deflector moves one way | Ann deflector, Bob, Cat, Max goon | Ann: deflect Bob, Cat; Max: kill Cat | Cat dies
a redirect and then a swap | Ann redirector, Bob bus-driver, Cat, Dan, Eve, Max goon | Ann: redirect Max, Cat; Bob: swap Cat, Dan; Max: kill Eve | Dan dies
a redirector visits one | Ann redirector, Bob tracker, Cat, Max goon | Ann: redirect Max, Cat; Bob: track Ann | Bob learns Max
a swapped redirect | Ann redirector, Bob bus-driver, Cat, Dan, Eve, Max goon | Ann: redirect Cat, Dan; Bob: swap Cat, Max; Max: kill Eve | Dan dies
a babysitter saves | Ann babysitter, Bob, Max goon | Ann: protect Bob; Max: kill Bob |
a babysitter takes the child along | Ann babysitter, Bob, Max goon | Ann: babysit Bob; Max: kill Ann | Ann dies; Bob dies
an alien | Ann alien, Bob cop, Cat cop, Max goon | Ann: abduct Bob; Bob: check Max; Cat: check Bob; Max: kill Bob | Bob learns no-result; Cat learns no-result
two rolestops hold | Ann rolestopper, Bob rolestopper, Cat, Max goon | Ann: rolestop Cat; Bob: rolestop Cat; Max: kill Cat |
a strongman beats a rolestop | Ann rolestopper, Bob, Max strongman goon | Ann: rolestop Bob; Max: kill Bob | Bob dies
a blocked blocker is in no loop | Ann roleblocker, Bob roleblocker, Cat tracker, Max mafia roleblocker | Ann: block Max; Max: block Bob; Bob: block Max; Cat: track Bob | Cat learns Max
a blocked hider | Ann hider, Bob, Max goon, Ned mafia roleblocker | Ann: hide behind Bob; Ned: block Ann; Max: kill Ann | Ann dies
a gun does not kill the hider | Ann hider, Bob cop, Cat paranoid-gun-owner | Ann: hide Bob; Bob: check Cat | Bob dies; Bob learns town
lovers after a weak death | Ann weak lover cop, Bob lover, Max goon | Ann: check Max | Ann dies; Bob dies; Ann learns not-town
weak is safe at an ascetic | Ann weak cop, Max ascetic goon | Ann: check Max | Ann learns no-result
visits that tell | Ann neighborizer, Bob friendly-neighbor, Cat fruit-vendor, Dan | Ann: visit Dan; Bob: visit Dan; Cat: visit Dan | Ann hears joined; Dan hears friendly; Dan hears fruit; Dan hears neighbor
a deputy sleeps | Ann cop, Bob deputy, Max goon | Bob: check Max; Max: kill Ann | Ann dies; Bob becomes deputy; line 1 refused
an enabler | Ann cop-enabler, Bob cop, Max goon | Bob: check Max; Max: kill Ann | Ann dies; Bob learns not-town; Bob becomes cop
a backup passes over a townie | Ann, Bob universal-backup, Max goon | Max: kill Ann | Ann dies
one trade a night | Ann jack-of-all-trades, Max goon | Ann: kill Max; Ann: check Max | Ann learns not-town; Ann has 0; Ann has 1; Ann has 1; Ann has 1
one kill a team | Ann, Bob, Max goon, Ned goon | Max: kill Ann; Ned: kill Bob | Bob dies
a mafia vigilante has two kills | Ann, Bob, Max goon, Ned mafia vigilante | Max: kill Ann; Ned: shoot Bob | Ann dies; Bob dies
a traitor has no kill | Ann, Max traitor | Max: kill Ann | line 1 refused
limits spare the team kill | Ann, Max mafia even-night roleblocker | Max: kill Ann | Ann dies
wrong nights | Ann novice cop, Bob night-2 cop, Cat day vigilante, Max goon | Ann: check Max; Bob: check Max; Cat: kill Max | line 1 refused; line 2 refused; line 3 refused
compulsive | Ann compulsive vigilante, Max goon | Ann: no action | Max dies; Ann hears drawn; line 1 refused
overlapping swaps | Ann bus-driver, Bob bus-driver, Cat, Dan, Max goon | Ann: swap Cat, Dan; Bob: swap Dan, Max | asks
both forced, in order | Ann bus-driver, Bob bus-driver, Cat, Dan, Max goon | Ann: swap Cat, Dan; Bob: swap Dan, Max; Max: kill Cat; mod: force Ann; mod: force Bob | Max dies
two redirects | Ann redirector, Bob redirector, Cat, Max goon | Ann: redirect Max, Bob; Bob: redirect Max, Cat; Max: kill Ann | asks
one redirect forced | Ann redirector, Bob redirector, Cat, Max goon | Ann: redirect Max, Bob; Bob: redirect Max, Cat; Max: kill Ann; mod: force Bob | Cat dies
a swap with a commuter | Ann bus-driver, Bob commuter, Cat | Ann: swap Bob, Cat; Bob: commute | asks
two bodyguards | Ann bodyguard, Bob bodyguard, Cat, Max goon | Ann: guard Cat; Bob: guard Cat; Max: kill Cat | asks
one bodyguard chosen | Ann bodyguard, Bob bodyguard, Cat, Max goon | Ann: guard Cat; Bob: guard Cat; Max: kill Cat; mod: force Bob | Bob dies
two roles for one backup | Ann cop, Bob vigilante, Cat universal-backup, Max goon | Bob: kill Ann; Max: kill Bob | asks
who died first | Ann cop, Bob vigilante, Cat universal-backup, Max goon | Bob: kill Ann; Max: kill Bob; mod: first Bob | Ann dies; Bob dies; Cat becomes vigilante
a forced kill | Ann doctor, Bob, Cat roleblocker, Max goon | Ann: heal Bob; Cat: block Max; Max: kill Bob; Mod: force Max's kill | Bob dies
a cancelled shot is kept | Ann 1-shot vigilante, Max goon | Ann: kill Max; mod: cancel Ann | Ann has 1
kill, save, result and tell | Ann cop, Bob, Cat, Max goon | Ann: check Max; Max: kill Bob; mod: save Bob; mod: kill Cat; mod: result Ann: Fog at 9:00; mod: tell Bob: Boo | Cat dies; Ann learns Fog at 9:00; Bob hears message
an allowed line | Ann doctor, Max goon | Ann: protect Ann; Max: kill Ann; mod: allow Ann |
a ruling that cannot be read | Ann, Max goon | mod: kil Ann | asks
a ruling on nothing | Ann, Max goon | mod: cancel Max | asks
rulings that contradict | Ann, Max goon | mod: kill Ann; mod: save Ann | asks
"""  # noqa: E501
ROWS = [[cell.strip() for cell in row.split("|")] for row in CASES.strip().split("\n")]


@pytest.mark.parametrize(("cast", "actions", "outcome"), [pytest.param(*row[1:], id=row[0]) for row in ROWS])
def test_case(cast, actions, outcome):
    assert summary(play(cast, actions)) == outcome


def test_a_broken_loop_is_reported():
    report = play("Ann jailkeeper, Max mafia roleblocker", "Ann: jail Max; Max: block Ann")
    assert ["Max's block on Ann goes first" in loop for loop in report.loops] == [True]


def test_hand_written_deaths_wake_backups():
    before = [{"type": "death", "player": "Ann"}]
    report = play(
        "Ann cop, Bob deputy, Cat universal-backup, Max goon", "Bob: check Max; Cat: check Bob", before=before
    )
    assert learned(report) == {"Bob": "not-town", "Cat": "town"}


def test_a_draw_without_a_seed_asks():
    assert summary(play("Ann compulsive cop, Bob, Max goon", "", seed=None)) == "asks"


def shared_cases():
    path = SHARED / "night" / "cases.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else []


def staged(case):
    """The case's game and its actions."""
    keys = ("role", "team", "modifiers", "partner")
    roster = [{"name": name} | {k: p[k] for k in keys if k in p} for name, p in case["players"].items()]
    game, before = night_game(roster), []
    for seat, player in zip(game.state.seats, case["players"].values(), strict=True):
        own = next(iter((*(a for a in abilities_of(game, seat) if not a.team_kill), *passives_of(game, seat))), None)
        if "uses_left" in player:
            before[:0] = [{"type": "use", "player": seat.name, "ability": own.name}] * (own.shots - player["uses_left"])
        if "last_acted" in player:
            deed = {"player": seat.name, "ability": own.name, "verb": own.verb}
            before += [{"type": "night", "number": player["last_acted"]}, {"type": "dawn", "actions": [deed]}]
        if not player.get("alive", True):
            before.append({"type": "death", "player": seat.name})
    text = "\n".join(f"{a['actor']}: {a['ability']} {', '.join(a['targets'])}" for a in case["actions"])
    game = night_game(roster, case["night"], before)
    return game, read_submissions(text, "actions.txt", game, START)


def answer(game, entries, **rules):
    report = resolve_night(replace(game, rules=replace(game.rules, **rules)), entries)
    notices = {}
    for notice in report.dawn.notices:
        notices.setdefault(notice.player, []).append(":".join(filter(None, [notice.kind, notice.about])))
    optional = {
        "rejected": [line - 1 for line in refused(report)],
        "uses_left": {player: left for player, _, left in report.uses_left},
        "becomes": {change.player: change.role for change in changes_in(report)},
        "notices": notices,
        "questions": report.questions,
    }
    return {"dead": sorted(report.deaths), "results": learned(report)} | {k: v for k, v in optional.items() if v}


@needs_shared
@pytest.mark.parametrize("case", shared_cases(), ids=lambda case: case["id"])
def test_shared_case(case):
    assert answer(*staged(case)) == case["expect"]


@needs_shared
def test_shared_cases_depend_on_just_the_settings_that_they_list():
    cases, kinds, differences = shared_cases(), get_type_hints(NightSettings), set()
    nights = [staged(case) for case in cases]
    for listed in {name for case in cases for name in case["depends_on"]}:
        name = listed.replace("-", "_")
        default = getattr(NightSettings, name)
        choices = get_args(kinds[name]) if get_origin(kinds[name]) is Literal else (True, False)
        other = "classic" if name == "hider" else next(choice for choice in choices if choice != default)
        for case, night in zip(cases, nights, strict=True):
            if (answer(*night, **{name: other}) != case["expect"]) != (listed in case["depends_on"]):
                differences.add((case["id"], listed))
    # A kill that nobody carries brings no visitor for the gun owner to shoot, which that case leaves out.
    assert differences <= {("pgo-and-killer-both-die", "team-kill")}


@pytest.mark.parametrize(
    ("cast", "actions", "answer"),
    [
        ("Ann bodyguard, Bob bodyguard, Cat, Max goon", "Ann: guard Cat; Bob: guard Cat; Max: kill Cat", "force Bob"),
        ("Ann shield, Bob shield, Cat, Max goon", "Ann: shield Max; Bob: shield Max; Max: kill Cat", "force Bob"),
        ("Ann bus-driver, Bob bus-driver, Cat, Max goon", "Ann: swap Cat, Max; Bob: swap Max, Ann", "cancel Ann"),
        ("Ann bus-driver, Bob, Cat ascetic, Max goon", "Ann: swap Cat, Max", "force Ann"),
        ("Ann redirector, Bob redirector, Max goon", "Ann: redirect Max, Bob; Bob: redirect Max, Ann", "force Bob"),
        ("Ann cop, Bob vigilante, Cat universal-backup, Max goon", "Bob: kill Ann; Max: kill Bob", "first Bob"),
        ("Ann doctor, Max goon", "Ann: protect Ann; mod: force Ann", "allow Ann"),
    ],
)
def test_a_question_offers_a_ruling_that_settles_it_and_each_front_words_it(cast, actions, answer):
    report = play(cast, actions)
    [question] = report.questions
    assert answer in [" ".join(fix.arguments.values()) for fix in question.fixes]
    assert not play(cast, f"{actions}; mod: {answer}").questions
    assert f'"mod: {answer.split()[0]} ' in account(
        report, night_game(cast), Renderer(Dialect()), output.PHRASEBOOK.words
    )
    assert "mod:" not in showing.PHRASEBOOK.words(question)
