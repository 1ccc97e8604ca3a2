import subprocess
import sys

import pytest

from modtool.app.core.outbox import receipts
from modtool.game.ledger import Ledger
from modtool.game.records import Records
from tests.night.nights import SEED, players

CAST = "Guard doctor, Star celebrity, Snap 2-shot tracker, Psycho serial-killer, Rich tycoon, Fan Groupie, Odd Oracle"
ROLES = [
    {"name": "Groupie", "like": "roleblocker", "verb": "adore"},
    {"name": "Oracle", "text": "Ask one question a night."},
]
FIRST = "Guard protects Star\nSnap tracks Guard\nPsycho kills Star\nStar sings to Rich\n"
SECOND = FIRST + "Fan, groupie, adores Guard\n"


@pytest.fixture
def table(modtool):
    modtool.game(players(CAST), [{"type": "night", "number": 1}], {"preset": "red-vote"}, ROLES, seed=SEED)
    modtool.write("actions.txt", SECOND)
    return modtool


def messages(modtool):
    return {path.stem[3:]: path.read_text(encoding="utf-8") for path in (modtool.folder / "night-1").glob("*.txt")}


def test_preview_explains_and_changes_nothing(table):
    before = table.read("game.toml")
    result = table("night", "actions.txt")
    assert "Psycho's kill on Star worked: Guard was blocked by Fan." in result.stderr
    assert "Psycho" not in result.stdout and "Star" in result.stdout
    assert table.read("game.toml") == before and not messages(table)


def test_commit_records_once_and_writes_the_texts(table):
    post = table("night", "actions.txt", "--commit", "--format", "text").stdout
    assert "Star died in the night. They were: Town Celebrity." in post
    sent = messages(table)
    assert sent.keys() == {"Guard", "Snap"}
    assert "You were blocked" in sent["Guard"] and "Guard visited nobody" in sent["Snap"]
    assert "already committed" in table("night", "actions.txt", "--commit", status=1).stderr
    table("undo")
    assert table.json("night", "actions.txt")["deaths"] == ["Star"]


def test_a_committed_night_outlasts_a_change_of_rules(table):
    post, sent = table("night", "actions.txt", "--commit").stdout, messages(table)
    changed = 'preset = "classic"\nflip = "none"\ntell_dead = true\nshow_cause = true\nmessages_by = "email"'
    table.write("game.toml", table.read("game.toml").replace('preset = "red-vote"', changed))
    assert table("night", "--again").stdout == post
    assert {name: text.split("\n\n", 1)[1] for name, text in messages(table).items()} == {
        name: text.split("\n\n", 1)[1] for name, text in sent.items()
    }


def test_the_bribe_bars_a_vote_next_day(table):
    table.write("actions.txt", FIRST)
    table("night", "actions.txt", "--commit")
    table.write("game.toml", table.read("game.toml") + '\n[[events]]\ntype = "day"\nnumber = 2\npost = 1\n')
    table.thread(*(f'{name}: <span style="color:red">vote Rich</span>' for name in ("Star", "Fan")))
    assert [wagon["voters"] for wagon in table.json("votecount")["tally"]] == [["Fan"]]


def test_a_manual_role_waits_for_a_ruling(table):
    before = table.read("game.toml")
    table.write("actions.txt", "Odd: is Psycho, by chance, armed?\n")
    assert table("night", "actions.txt").stdout == ""
    assert "needs your ruling" in table("night", "actions.txt", "--commit", status=1).stderr
    assert table.read("game.toml") == before
    table.write("actions.txt", "Odd: is Psycho armed?\nmod: result Odd: Yes [url]indeed\n")
    table("night", "actions.txt", "--commit", "--format", "bbcode")
    assert "Yes [" in messages(table)["Odd"] and "[url]indeed" not in messages(table)["Odd"]


def test_the_blank_file_reads_back_as_silence(table):
    blank = table("night", "--blank").stdout
    assert "track PLAYER (2 left)" in blank
    table.write("actions.txt", blank)
    report = table.json("night", "actions.txt")
    assert report["rejected"] == [] and report["not_submitted"] == ["Guard", "Star", "Snap", "Psycho", "Fan", "Odd"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(table, encoding):
    clean = table.json("night", "actions.txt")
    (table.folder / "actions.txt").write_bytes(SECOND.replace("\n", "\r\n").encode(encoding))
    assert table.json("night", "actions.txt") == clean


def test_a_broken_template_stops_the_commit(table):
    table.write("night-pm.j2", "{{ nonsense }}")
    table("night", "actions.txt", "--commit", status=1)
    assert not Ledger.open(table.folder / "game.toml").game.state.ended


def test_the_wrong_file_is_not_committed(table):
    table.write("actions.txt", "milk: 2 pints\neggs: 12\n")
    assert "right file" in table("night", "actions.txt", "--commit", status=1).stderr


# Ends the process, with no clean-up, in place of the Nth time that a file would be replaced.
DYING = """
import itertools, os, pathlib, sys
from modtool.cli import main
real, calls = pathlib.Path.replace, itertools.count(1)
pathlib.Path.replace = lambda *paths: os._exit(9) if next(calls) == int(sys.argv[1]) else real(*paths)
main(["night", "actions.txt", "--commit"])
"""


@pytest.mark.parametrize(("write", "is_recorded"), [(1, False), (2, False), (3, True), (4, True)])
def test_a_killed_commit_leaves_the_old_game_or_the_new_with_its_texts(table, write, is_recorded):
    table.game(
        players(CAST), [{"type": "night", "number": 1}], {"preset": "red-vote", "messages_by": "pm"}, ROLES, seed=SEED
    )
    old = table.read("game.toml")
    assert subprocess.run([sys.executable, "-c", DYING, str(write)], capture_output=True, check=False).returncode == 9
    waiting = {receipt.recipient for receipt in receipts(Records(table.folder / "game.toml"))}
    if is_recorded:
        assert waiting == {None, "Guard", "Snap"}
        assert "Star" in table("night", "--again").stdout and messages(table).keys() == {"Guard", "Snap"}
    else:
        assert (table.read("game.toml"), waiting) == (old, set())


def test_a_backup_is_told_its_new_role(modtool):
    modtool.game(players("Ann 2-shot cop, Bob universal-backup, Cat, Max goon"), [{"type": "night", "number": 1}])
    modtool.write("actions.txt", "Ann: check Max\nMax: kill Ann\n")
    modtool("night", "actions.txt", "--commit", "--format", "text")
    assert "Town 2-Shot Cop" in messages(modtool)["Bob"] and "Uses left: 1." in messages(modtool)["Bob"]


def test_an_unknown_role_and_the_wrong_phase_are_errors(modtool):
    modtool.write("actions.txt", "")
    modtool.game([{"name": "Ann", "role": "docter"}], [{"type": "night", "number": 1}])
    assert 'Did you mean "doctor"?' in modtool("night", "actions.txt", status=1).stderr
    modtool.game()
    assert "It is not night" in modtool("night", "actions.txt", status=1).stderr
