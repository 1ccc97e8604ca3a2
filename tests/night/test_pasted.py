"""What comes along when messages are pasted into an actions file must not act."""

import pytest

from tests.helpers import FIVE

ROLES = ["goon", "doctor", "vanilla-townie", "vanilla-townie", "vanilla-townie"]
NIGHT = {"type": "night", "number": 2}


@pytest.fixture
def night(modtool):
    def run(text, *events):
        modtool.game([{"name": n, "role": r} for n, r in zip(FIVE, ROLES, strict=True)], [*events, NIGHT])
        modtool.write("actions.txt", text)
        return modtool.json("night", "actions.txt")

    return run


@pytest.mark.parametrize(
    "later",
    [
        "> Ann: kill Dan",
        '[quote="Ann"]Ann: kill Dan[/quote]',
        "[quote]\nAnn: kill Dan\n[/quote]",
        "Ann: if I get blocked, kill Dan",
        "Ann: backup target: kill Dan",
        "Ann: tomorrow night, kill Dan",
    ],
)
def test_a_quoted_or_conditional_order_does_not_replace_the_real_one(night, later):
    report = night(f"Ann: kill Cat\n{later}")
    assert (report["deaths"], len(report["rejected"])) == (["Cat"], 1)


def test_a_file_that_is_all_quotes_counts(night):
    assert night("> Ann: kill Dan\n> Ann: kill Cat")["deaths"] == ["Cat"]


@pytest.mark.parametrize("heading", ["Night {} - Friday", "Night {} (final)", "== Night {} actions, so far"])
def test_a_heading_may_have_a_note(night, heading):
    assert night(f"{heading.format(1)}\nBob: protect Cat\n{heading.format(2)}\nAnn: kill Cat")["deaths"] == ["Cat"]


def test_words_addressed_to_the_moderator_are_no_ruling(night):
    report = night("Bob: protect Cat\nMod, kill Cat")
    assert (report["deaths"], report["settled"]) == ([], False)


def test_a_player_who_was_replaced_no_longer_acts(night):
    report = night("Zed: kill Cat\nAnn: kill Dan", {"type": "replace", "player": "Ann", "by": "Zed"})
    assert (report["deaths"], "replaced by Zed" in report["rejected"][0]["reason"]) == (["Cat"], True)


def test_last_nights_file_is_pointed_out(night, modtool):
    assert not any("last night" in note for note in night("Ann: kill Cat\nBob: protect Cat")["notes"])
    modtool("night", "actions.txt", "--commit")
    modtool("record", "night")
    assert any("last night" in note for note in modtool.json("night", "actions.txt")["notes"])
