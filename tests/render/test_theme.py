"""Characters and story in the texts of the commands."""

import re

import pytest

from modtool.app.plans import commit
from modtool.app.record.phases import day
from modtool.game.ledger import keys_text
from modtool.render.templates import shipped_templates
from tests.helpers import DAY_ONE
from tests.played import CAST

MARPLE = {"name": "Miss <Marple>", "role": "cop", "picture": "https://x.example/m(1).png", "text": "You [i]knit[/i]."}
DEATHS = [
    {"when": "death", "character": "miss <marple>", "text": "HERS"},
    {"when": "death", "player": "Ann", "text": "PLAIN {character}."},
    {"when": "death", "player": "Ann", "text": "TELLING: the cop is dead."},
]
NIGHT = {"type": "night", "number": 1}


def add(modtool, **tables):
    added = "".join(f"\n[[{kind}]]\n{keys_text(one)}" for kind, some in tables.items() for one in some)
    modtool.write("game.toml", modtool.read("game.toml") + added)


@pytest.mark.parametrize(
    ("rules", "how", "told"),
    [
        ({}, "modkill", {"Marple", "HERS", "PLAIN", "TELLING"}),
        ({"character_flip": "all"}, "night", {"Marple", "HERS", "PLAIN", "TELLING", "png", "knit"}),
        ({"character_flip": "none"}, "night", {"PLAIN", "TELLING"}),
        ({"character_flip": "all", "flip": "team"}, "night", {"PLAIN"}),
        ({"character_flip": "all", "flip": "none"}, "modkill", {"PLAIN"}),
        ({"character_flip": "all", "leaver_flip": "none"}, "left", set()),
    ],
)
def test_a_death_tells_no_more_than_its_flip(modtool, rules, how, told):
    modtool.game(CAST, [NIGHT if how == "night" else DAY_ONE], rules)
    modtool.thread()
    add(modtool, characters=[MARPLE], stories=DEATHS)
    command = ["night", modtool.write("actions.txt", "Dan: kill Ann"), "--commit"]
    post = modtool(*(command if how == "night" else ["record", "death", "Ann", "--cause", how])).stdout
    assert set(re.findall("Marple|HERS|PLAIN|TELLING|png|knit", post)) == told
    assert ("Marple" in modtool("opening").stdout) == ("Marple" in told)


def test_own_markup_stays_but_names_are_text_and_an_older_template_loses_nothing(modtool):
    modtool.game([*CAST[:4], {"name": "[b]Eve", "role": "townie"}])
    modtool.thread()
    add(modtool, characters=[MARPLE], stories=[{"when": "death", "player": "[b]Eve", "text": "[u]{player}[/u]"}])
    assert modtool("record", "death", "[b]Eve").stdout.startswith("[u][[i][/i]b]Eve[/u]\n")
    assert "![picture](https://x.example/m%281%29.png)" in modtool("pms", "Ann", "--format", "markdown").stdout
    older = re.sub(r"(?s)\{% if character %\}.*?endif %\}", "", shipped_templates()["role-pm.j2"].read_text("utf-8"))
    modtool.write("role-pm.j2", older)
    assert (
        "Miss <Marple>\nhttps://x.example/m%281%29.png\nYou knit." in modtool("pms", "Ann", "--format", "text").stdout
    )
    for secrets, shown in (([], 0), (["--secrets"], 1)):
        modtool("report", "--out", "report.html", *secrets)
        assert modtool.read("report.html").count("Miss &lt;Marple&gt;, Town Cop") == shown


def test_a_waiting_post_follows_its_story_and_a_correction_does_not_repeat_it(game):
    game.file(phase="night")
    stories = [{"when": "dawn", "number": 1, "text": "Fog."}, {"when": "day", "number": 2, "text": "Rain."}]
    add(
        game.modtool,
        stories=stories + [{"when": "death", "player": one, "text": f"Poor {one}."} for one in ("Cat", "Eve")],
    )
    for victim in ("Cat", "Eve"):
        game("undo", status=None)
        game("night", game.modtool.write("actions.txt", f"Dan: kill {victim}"), "--commit", "--send", "--yes")
    wrong, right = game.posted
    assert wrong.startswith("Fog.\n\nPoor Cat.\n\n[b]Night 1")
    assert re.match(r"\[b\]Correction.*\n\nPoor Eve.\n\n\[b\]Night 1", right)
    commit(game.opened, day(game.opened))
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace("Rain.", "Sun."))
    game("send", "--yes")
    assert game.posted[-1].startswith("Sun.\n\n[b]Day 2 begins.")


def test_each_mistake_is_named_by_its_line(modtool):
    modtool.game(CAST)
    characters = [{"name": "A", "picture": "C:/a.png"}, {"name": "a"}, {"name": "B", "player": "Anne"}]
    stories = [{"when": "noon", "text": "x"}, {"when": "day", "number": 1, "text": "{player}"}]
    stories += [{"when": "death", "character": "Z", "text": "{nmae}"}]
    add(modtool, characters=[*characters, {"name": "C", "role": "coop"}], stories=stories)
    lines, said = modtool.read("game.toml").split("\n"), modtool("check", status=1).stderr
    assert {lines[int(number) - 1] for number in re.findall(r"line (\d+)", said)} == {
        *('picture = "C:/a.png"', 'name = "a"', 'player = "Anne"', "[[characters]]"),
        *('when = "noon"', 'text = "{player}"', 'character = "Z"', 'text = "{nmae}"'),
    }
