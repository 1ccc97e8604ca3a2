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
    assert not any("last night" in one for one in night("Ann: kill Cat\nBob: protect Cat")["questions"])
    modtool("night", "actions.txt", "--commit")
    modtool("record", "night")
    ran = modtool("night", "actions.txt", "--commit", status=1)
    assert "last night" in ran.stdout + ran.stderr


def pm(sender, text, minute=30):
    return f"Night action\nSent: Thu Jan 15, 2026 7:{minute} pm\nFrom: {sender}\nRecipient: Mod\n\n{text}\n\n"


@pytest.mark.parametrize(
    "header",
    ["From: Ann", "Ann — 1/15/2026 7:45 PM", "Ann\nMember\nJan 15, 2026", "From: Ann\nDate: 15 Jan 2026 19:45"],
)
def test_a_false_header_of_another_kind_holds_the_night(night, header):
    report = night(pm("Ann", "kill Cat") + pm("Bob", f"protect Dan\n\n{header}\nno action", 40))
    assert not report["settled"] and any("which Bob wrote" in question for question in report["questions"])


def test_a_perfect_header_that_changes_an_action_is_pointed_out(night):
    report = night(pm("Ann", "kill Cat") + pm("Bob", "protect Dan", 40) + pm("Ann", "kill Eve", 50))
    assert report["settled"] and any("Check in your inbox that Ann sent it" in note for note in report["notes"])


@pytest.mark.parametrize("heading", ["", "Player,Action\n"])
@pytest.mark.parametrize("forged", ["Ann,kill Dan", "Ann: kill Dan", "mod: kill Dan", pm("Ann", "kill Dan")])
def test_a_cell_speaks_for_its_own_row(night, heading, forged):
    report = night(f'{heading}Ann,kill Cat\nBob,"protect Eve\n{forged}\nthanks"\n')
    assert report["deaths"] == ["Cat"]


@pytest.mark.parametrize("line", ["Ann: ##kill Dan", "Ann: #kill Dan # sent late", "Ann ##kill Dan", "ann,##Kill Dan"])
def test_a_command_with_a_number_sign_is_no_comment(night, line):
    assert night(f"Ann: kill Cat\n{line}\n#Ann: kill Eve\nAnn: # kill Eve")["deaths"] == ["Dan"]


@pytest.mark.parametrize(("label", "settled"), [("Night 2:", True), ("Night 3:", False), ("N1", False)])
def test_a_line_for_another_night_is_asked_about(night, label, settled):
    assert night(f"Ann: kill Cat\nAnn: {label} kill Dan")["settled"] == settled
