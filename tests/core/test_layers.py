"""What the import contracts cannot see: who builds a command line, and whether every job loads alike."""

import ast
import re
from collections import Counter
from functools import cache

import pytest

from modtool.cli import STAGES
from tests.fixes import is_sound
from tests.helpers import ROOT

SOURCES = sorted((ROOT / "modtool").rglob("*.py"))
COMMANDS = "|".join(name for stage in STAGES.values() for name in stage)
FLAG_OR_COMMAND = re.compile(rf"(?<![\w-])--[a-z]|`(modtool )?({COMMANDS}) |\bmodtool ({COMMANDS})\b")


@cache
def trees():
    return {path: ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES}


def texts_in(path):
    """A module's strings without its docstrings, or the lines of any other file."""
    if path.suffix != ".py":
        return [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    nodes = list(ast.walk(trees()[path]))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and id(node) not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_only_the_command_line_names_a_flag_or_a_command():
    files = (path for kind in ("py", "toml", "html") for path in (ROOT / "modtool").rglob(f"*.{kind}"))
    below = [path for path in files if not path.is_relative_to(ROOT / "modtool/cli")]
    assert [(path.name, text) for path in below for text in texts_in(path) if FLAG_OR_COMMAND.search(text)] == []


def test_a_fix_that_no_test_brings_about_is_sound_too():
    """tests/fixes.py checks all the others as they are made."""
    calls = [node for tree in trees().values() for node in ast.walk(tree) if isinstance(node, ast.Call)]
    fixes = [call for call in calls if getattr(call.func, "id", None) in ("fix", "_step")]
    named = [(call.args[1].value, call.keywords) for call in fixes if isinstance(call.args[1], ast.Constant)]
    assert len(named) > 50
    assert [job for job, given in named if not is_sound(job, [one.arg for one in given if one.arg])] == []


@pytest.mark.parametrize("command", ["votecount", "status", "history", "activity", "audit", "report", "end-day"])
def test_every_job_refuses_another_days_thread(modtool, command):
    days = [{"type": "day", "number": number, "post": 1, "thread": f"day{number}.jsonl"} for number in (1, 2)]
    modtool.game(events=days)
    for number in (1, 2):
        modtool.thread("Ann: <b>Vote: Bob</b>").rename(f"day{number}.jsonl")
    result = modtool(command, "day1.jsonl", status=int(command != "status"))
    assert "That is the thread of day 1" in result.stderr and "1 vote" not in result.stdout


def test_no_class_name_is_defined_twice():
    names = Counter(node.name for tree in trees().values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []
