import json

import pytest

from modtool.variants.one_night.ending import final_team
from tests.helpers import SHARED, needs_shared
from tests.variants.tables import lay, night, play_night, vote

FILE = SHARED / "night" / "one_night_cases.json"
CASES = json.loads(FILE.read_text(encoding="utf-8")) if FILE.exists() else []
TEAMS = {"town": "village", "mafia": "werewolf", "tanner": "tanner"}
IN_TWO_STEPS = {"paranormal-investigator": 0, "second-look": 1, "witch": 0, "witch-swap": 1}


def targets_in(case, turn):
    for entry in case["night"]:
        if entry["actor"] == turn.player and entry["role"] in turn.step.roles:
            targets = entry["targets"]
            if turn.step.name in IN_TWO_STEPS:
                return targets[IN_TWO_STEPS[turn.step.name] :][:1]
            if "wolf" not in entry["role"] or targets[0].startswith("center") == (turn.step.name == "lone-wolf"):
                return targets
    return []


def as_in_the_file(sight):
    if sight.kind == "card":
        return {"slot": sight.place, "card": sight.what}
    return {sight.kind: sight.what or list(sight.players)}


@needs_shared
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(modtool, case):
    def cards(owner):
        places = (place for place in case["deal"] if place.split(".")[0] == owner and place != "center.wolf")
        return " ".join(case["deal"][place] for place in places)

    rules = {"artifacts": [entry["artifact"] for entry in case["night"] if "artifact" in entry]}
    if case["variant"] == "multi-card":
        rules |= {"dagger": "inverts", "self_votes": True}
    lay(modtool, cards("center"), rules, **{name: cards(name) for name in case["seats"]})
    play_night(modtool, lambda turn: targets_in(case, turn))
    dead, winners = vote(modtool, case["votes"])
    table = night(modtool).table
    saw = {name: [as_in_the_file(s) for s in table.seen_by(name) if s.kind != "became"] for name in case["seats"]}
    assert {
        "cards": {place: card.printed for place, card in table.cards.items()},
        "saw": {name: sights for name, sights in saw.items() if sights},
        "teams": {name: TEAMS[final_team(table, name)] for name in case["seats"]},
        "dead": dead,
        "winners": winners,
        "shielded": table.shielded,
        "face_up": table.face_up,
    } == {"shielded": [], "face_up": [], **case["expect"]}
