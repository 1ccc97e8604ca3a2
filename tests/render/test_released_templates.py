"""A moderator's copy of a released template tells the same facts, alone or beside the others of its release."""

import shutil
from pathlib import Path

import pytest

from modtool.render.templates import shipped_templates

RELEASED = Path(__file__).with_name("released")  # those whose shipped successors lean most on their views
COPIES = [*RELEASED.glob("*/*.j2"), *RELEASED.iterdir()]
NAMES = """
audit commitment dawn day day-attack day-pm day-pm-subject deaths first-post game-over history host howl irc
night-news night-pm night-pm-subject nightfall one-night-artifact one-night-dawn one-night-game-over one-night-news
one-night-opening one-night-pm one-night-role-pm one-night-round one-night-rules-night one-night-rules-winning
one-night-table opening pardon prod replacement reply report.css report.html role-pm role-pm-subject roulette-bullets
roulette-guns roulette-role-pm roulette-rules-night roulette-rules-winning rule-change rules rules-changes rules-night
rules-other rules-winning setup sheet.html signups story-one-night story-roulette story-table story-village surrender
threads thresholds votecount-footer votecount.bbcode votecount.markdown votecount.text win-condition
"""
ROLES = {"Ann": "cult-leader", "Bob": "cop", "Cat": "traitor", "Dan": "goon", "Eve": "goon"}
CAST = [{"name": name, "role": role} for name, role in (ROLES | dict.fromkeys("FGHIJ", "vt")).items()]


def test_every_released_name_is_still_shipped():
    assert {f"{name}.j2" for name in NAMES.split()} <= shipped_templates().keys()


@pytest.mark.parametrize("copy", sorted(COPIES), ids=lambda path: path.relative_to(RELEASED).as_posix())
def test_an_old_copy_tells_the_same_facts(modtool, copy):
    if copy.is_dir():
        shutil.copytree(copy, modtool.folder / "templates")
    else:
        shutil.copy(copy, modtool.folder)

    def told(*command):
        return modtool(*command, "--format", "text").stdout

    modtool.game(CAST, [{"type": "night", "number": 1}], {"traitor_knows": "team"})
    for words in ("Your partner: Eve", "send me: Dan: kill PLAYER", "How you win: The mafia wins"):
        assert words in told("pms", "Dan")
    if copy.parent.name != "first" != copy.name:  # its role PM had no place for this
        assert "Your team, which does not know you: Dan, Eve." in told("pms", "Cat")
    assert "Hello YOUR NAME" in told("opening")

    told("night", modtool.write("actions.txt", "Ann: recruit Bob\nBob: investigate Dan"), "--commit")
    (result,) = (path.read_text(encoding="utf-8") for path in modtool.folder.glob("night-1/*Bob.txt"))
    for words in ("Dan is not town", "You are now: Cultist", "privately with Ann", "at least half of the living"):
        assert words in result
    assert "Your partner: Ann" in told("pms", "Bob") and "Dan is not town" in told("pms", "Bob")

    modtool.game()
    modtool.thread(*(f"{name}: <b>Vote: Bob</b>" for name in ("Ann", "Cat", "Dan")))
    assert "Bob is lynched. Dan hammered in post 4." in told("votecount")


def test_an_old_footer_tells_of_a_hammer_that_no_post_made(modtool):
    shutil.copy(RELEASED / "first/votecount-footer.j2", modtool.folder)
    modtool.game([*"ABCDEF"])
    modtool.thread(*(f"{name}: <b>Vote: A</b>" for name in "BCD"))
    modtool("record", "death", "F", "--cause", "modkill")
    assert "The votes on A became enough in post 4." in modtool("votecount").stdout
