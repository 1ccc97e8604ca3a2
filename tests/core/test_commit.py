"""Nothing recorded is lost, and what is committed is what was previewed."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.app.core import outbox
from modtool.app.mail.sending import tick_off
from modtool.app.plans import Stale, commit
from modtool.app.record import votes
from modtool.game import ledger
from modtool.game.records import Records
from tests.helpers import DAY_ONE, FIVE, ROOT, Modtool, opened
from tests.played import CAST

NIGHT_ONE = {"type": "night", "number": 1}
SETUP = ("--setup", "goon, cop, 3 vanilla-townie")


def hammer(modtool, name):
    modtool.thread(*(f"{voter}: <b>Vote: {name}</b>" for voter in ("Ann", "Dan", "Eve")))


def aliases(modtool):
    return set(modtool.state["Bob"].aliases)


def outbox_of(modtool):
    return {(one.key, one.state, one.void) for one in outbox.receipts(Records(modtool.folder / "game.toml"))}


def pms_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.txt")}


def test_of_commands_at_once_each_is_recorded_or_refused(modtool):
    modtool.game()

    def record(nickname):
        command = [sys.executable, "-m", "modtool", "record", "alias", nickname, "Bob"]
        return subprocess.run(command, env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True, check=False)

    nicknames = ["Skiff", "Yawl", "Ketch", "Punt"]
    with ThreadPoolExecutor() as pool:
        runs = dict(zip(nicknames, pool.map(record, nicknames), strict=True))
    assert aliases(modtool) == {name for name, run in runs.items() if run.returncode == 0} != set()
    assert all(b"Nothing was recorded" in run.stderr for run in runs.values() if run.returncode)


def test_of_plans_made_from_one_file_only_the_first_commits(modtool):
    game = opened(modtool.game())
    plans = [votes.alias(game, f"Boat {letter}", "Bob") for letter in "abcdefgh"]

    def attempt(plan):
        try:
            commit(game, plan)
        except Stale:
            return None
        return plan.events[0].alias

    with ThreadPoolExecutor(len(plans)) as pool:
        accepted = set(filter(None, pool.map(attempt, plans)))
    assert len(accepted) == 1 and aliases(modtool) == accepted


@settings(max_examples=10)
@given(st.lists(st.booleans(), min_size=2, max_size=6))
def test_every_step_is_in_the_game_file_or_among_the_undone(tmp_path_factory, undoes):
    modtool, standing, undone = Modtool(tmp_path_factory.mktemp("game")), [], []
    file = ("--game", modtool.game())
    for number, is_undo in enumerate(undoes):
        if is_undo and standing:
            modtool("undo", *file)
            undone.append(standing.pop())
        else:
            modtool("record", "alias", f"Boat{number}", "Bob", *file)
            standing.append(f"Boat{number}")
    assert aliases(modtool) == set(standing)
    assert re.findall(r'alias = "(\w+)"', modtool.read("game.toml.undone") if undone else "") == undone
    assert "gone" not in modtool("check", *file).stderr


@pytest.fixture
def overwritten(modtool):
    """An editor has saved its old copy over two recorded steps."""
    old = modtool.game().read_text(encoding="utf-8")
    modtool.thread("Ann: <b>Vote: Bob</b>")
    modtool("record", "death", "Eve")
    modtool("record", "alias", "Zoë", "Bob")
    modtool.write("game.toml", old + "# my notes\n")
    return modtool


@pytest.mark.parametrize("command", ["votecount", "status", "check", "history", "record reset", "end-day --now"])
def test_every_command_tells_of_steps_that_an_editor_overwrote(overwritten, command):
    told = overwritten(*command.split()).stderr
    assert "Eve is dead" in told and '"Zoë" means Bob' in told and "modtool check --lost restore" in told


def test_lost_steps_can_be_put_back(overwritten):
    overwritten("check", "--lost", "restore")
    assert (overwritten.state["Eve"].alive, aliases(overwritten)) == (False, {"Zoë"})
    assert "# my notes" in overwritten.read("game.toml") and "gone" not in overwritten("status").stderr
    assert "Zoë" in overwritten("undo").stderr


def test_lost_steps_can_be_given_up_and_are_still_kept(overwritten):
    overwritten("check", "--lost", "forget")
    assert overwritten.state["Eve"].alive and "gone" not in overwritten("status").stderr
    assert 'player = "Eve"' in overwritten.read("game.toml.undone")


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace('alias = "Zoë"', 'alias = "Zoe"').encode(),
        lambda text: re.sub(r"(?m)^#.*\n", "", text).encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
    ids=["corrected", "comments removed", "UTF-16", "Windows-1252"],
)
def test_a_step_that_was_only_edited_is_not_lost(modtool, edit):
    path = modtool.game()
    modtool("record", "alias", "Zoë", "Bob")
    path.write_bytes(edit(modtool.read("game.toml")))
    modtool("record", "alias", "狼", "Bob")
    assert "gone" not in modtool("check").stderr


def test_a_new_game_does_not_inherit_the_records_of_the_last(modtool):
    modtool("new", *FIVE, "--mod", "Mod")
    modtool("deal", *SETUP)
    (modtool.folder / "game.toml").rename(modtool.folder / "old.toml")
    modtool("new", *FIVE, "--mod", "Mod")
    assert "gone" not in modtool("check").stderr and outbox_of(modtool) == set()


@pytest.mark.parametrize("second", ["second.toml", "game.toml"])
@pytest.mark.parametrize("first_has_owner", [True, False])
def test_a_second_game_leaves_the_first_ones_pms_alone(modtool, second, first_has_owner):
    modtool("new", *FIVE, "--mod", "Mod")
    modtool("deal", *SETUP)
    modtool("pms")
    if not first_has_owner:
        modtool.write("pms/.modtool", modtool.read("pms/.modtool").split("\n", 1)[1])
    first = pms_in(modtool.folder / "pms")
    (modtool.folder / "game.toml").rename(modtool.folder / "first.toml")
    names = FIVE if first_has_owner else ["Ann", "Gil", "Hob", "Ivy", "Jem"]
    for words in (("new", *names, "--mod", "Mod"), ("deal", *SETUP), ("pms",), ("deal", "--again"), ("pms",)):
        modtool(*words, "--game", second)
    own = modtool.folder / f"pms-{second.removesuffix('.toml')}"
    assert len(pms_in(own)) == 5
    modtool("undo", "--game", second)
    assert pms_in(modtool.folder / "pms") == first and len(first) == 5 and not own.exists()


def test_a_game_keeps_its_folder_of_pms_when_it_is_moved(modtool, monkeypatch, tmp_path_factory):
    modtool.game(CAST, ())
    modtool("pms")
    moved = shutil.copytree(modtool.folder, tmp_path_factory.mktemp("moved") / "game")
    monkeypatch.chdir(moved)
    modtool("pms")
    assert [path.parent.name for path in moved.glob("*/sheet.html")] == ["pms"]


@pytest.mark.parametrize(
    ("phase", "command"),
    [
        (DAY_ONE, "end-day --commit"),
        (DAY_ONE, "record death Cat"),
        (DAY_ONE, "record night"),
        (DAY_ONE, "record prod Cat"),
        (DAY_ONE, "end-game --winner town --commit"),
        (NIGHT_ONE, "night actions.txt --commit"),
        (NIGHT_ONE, "night actions.txt --commit --format json"),
    ],
)
def test_nothing_is_shown_for_posting_when_the_write_fails(modtool, monkeypatch, phase, command):
    def full_disk(path, data):
        raise OSError(28, "No space left on device")

    before = modtool.game(CAST, [phase]).read_bytes()
    hammer(modtool, "Bob")
    modtool.write("actions.txt", "Dan: kill Bob\nAnn: investigate Dan")
    monkeypatch.setattr(ledger, "write_file", full_disk)
    assert modtool(*command.split(), status=1).stdout == ""
    assert (modtool.folder / "game.toml").read_bytes() == before
    assert outbox_of(modtool) == set() and not list(modtool.folder.glob("*/sheet.html"))


@pytest.mark.parametrize(
    ("phase", "command", "change", "difference"),
    [
        (DAY_ONE, "end-day", lambda modtool: hammer(modtool, "Cat"), "Cat dies"),
        (DAY_ONE, "end-day", lambda m: m.game([*CAST[:1], {"name": "Bob", "role": "tracker"}, *CAST[2:]]), "Tracker"),
        (NIGHT_ONE, "night actions.txt", lambda m: m.write("actions.txt", "Dan: kill Cat"), "Cat dies"),
        (NIGHT_ONE, "night actions.txt", lambda m: m.write("actions.txt", "Dan: kill Bob\nAnn: check Eve"), "Eve"),
    ],
    ids=["the thread", "a flip", "the kill", "a result"],
)
def test_a_commit_that_differs_from_its_preview_stops(modtool, phase, command, change, difference):
    modtool.game(CAST, [phase])
    hammer(modtool, "Bob")
    modtool.write("actions.txt", "Dan: kill Bob")
    modtool(*command.split())
    change(modtool)
    for _ in range(2):
        refusal = modtool(*command.split(), "--commit", status=1)
        assert re.search(f"now: .*{difference}", refusal.stderr) and not refusal.stdout
    assert len(modtool.state.living) == 5
    modtool(*command.split())
    modtool(*command.split(), "--commit")
    assert len(modtool.state.living) == 4


def test_talk_and_another_deadline_do_not_stop_a_commit(modtool):
    modtool.game(CAST)
    hammer(modtool, "Bob")
    modtool("end-day")
    modtool.thread(*(f"{voter}: <b>Vote: Bob</b>" for voter in ("Ann", "Dan", "Eve")), "Bob: oh no")
    modtool("record", "alias", "Doc", "Bob")
    modtool("end-day", "--commit", "--deadline", "in 3 days")
    assert not modtool.state["Bob"].alive


def test_the_outbox_keeps_one_receipt_for_each_text(modtool):
    modtool("new", *FIVE, "--mod", "Mod")
    modtool("deal", *SETUP)
    modtool("pms")
    tick_off(opened(modtool.folder / "game.toml"), "role-pm/Ann", sent=True)
    modtool("pms")
    waiting = {(f"role-pm/{name}", "waiting", False) for name in FIVE[1:]}
    commitment = ("deal-1/commitment", "waiting", False)
    assert outbox_of(modtool) == {commitment, ("role-pm/Ann", "sent by hand", False), *waiting}
    modtool("undo")
    assert outbox_of(modtool) == {("role-pm/Ann", "sent by hand", True), ("retraction/role-pm/Ann", "waiting", False)}
    modtool("deal", *SETUP)  # the same seed gives the same deal
    modtool("pms")
    assert outbox_of(modtool) == {commitment, ("role-pm/Ann", "sent by hand", False), *waiting}
    modtool("deal", "--again")
    modtool("pms")
    assert ("role-pm/Ann", "waiting", False) in outbox_of(modtool)


@pytest.mark.parametrize(
    ("content", "advice"), [("{", "is damaged"), ('{"format": 3}', "newer modtool"), ("[]", "is damaged")]
)
def test_a_record_that_cannot_be_read_is_named(modtool, content, advice):
    modtool.game()
    modtool.write("game.toml.records/journal.json", content)
    error = modtool("status", status=1).stderr
    assert "journal.json" in error and advice in error
