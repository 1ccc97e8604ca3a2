"""Nothing needs the command line."""

import click

from modtool.cli import main
from modtool.desk.core.routes import page_for
from modtool.desk.core.state import Desk
from modtool.desk.server import create_app
from modtool.notes import fix


def commands(group=main, prefix=""):
    for name in group.list_commands(None):
        yield prefix + name
        if isinstance(command := group.get_command(None, name), click.Group):
            yield from commands(command, f"{name} ")


def test_every_command_has_a_page(tmp_path):
    """Every fix names a command, so it has one too."""
    jobs = {*commands()} - {"desk"}
    app = create_app(Desk(tmp_path))
    with app.test_request_context("/g/game.toml/"):
        pages = {job: page_for(fix("", job)) for job in jobs}
    assert {"send", "record ruling"} <= jobs
    assert [job for job, page in pages.items() if not (page and app.url_map.bind("").test(page))] == []
