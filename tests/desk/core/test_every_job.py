"""Nothing needs the command line."""

import ast

import click

from modtool.cli import main
from modtool.desk.core.routes import page_for
from modtool.desk.core.state import Desk
from modtool.desk.server import create_app
from modtool.notes import fix
from tests.helpers import ROOT


def commands(group=main, prefix=""):
    for name in group.list_commands(None):
        yield prefix + name
        if isinstance(command := group.get_command(None, name), click.Group):
            yield from commands(command, f"{name} ")


def jobs_of_fixes():
    """Those that the source spells out. Any other is a command too, since the command line prints it as one."""
    for path in (ROOT / "modtool").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("fix", "Fix"):
                yield from (job.value for job in node.args[1:2] if isinstance(job, ast.Constant))


def test_every_command_and_every_fix_has_a_page(tmp_path):
    jobs = {*commands(), *jobs_of_fixes()} - {"desk"}
    app = create_app(Desk(tmp_path))
    with app.test_request_context("/g/game.toml/"):
        pages = {job: page_for(fix("", job)) for job in jobs}
    assert {"send", "record ruling"} <= set(jobs_of_fixes())
    assert [job for job, page in pages.items() if not (page and app.url_map.bind("").test(page))] == []
