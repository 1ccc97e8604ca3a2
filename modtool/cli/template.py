"""modtool template"""

from pathlib import Path

import click

from modtool.cli.common import game_option, note, paste
from modtool.errors import ModtoolError, did_you_mean
from modtool.files import write_file
from modtool.render.templates import SHIPPED


@click.command()
@click.argument("name", required=False)
@game_option
def template(name: str | None, game_path: Path) -> None:
    """Copy a template beside the game file, to reword it.

    The copy is used from then on; delete it to go back. With no NAME, list the templates.

    \b
    Example:
      modtool template votecount.bbcode
    """
    shipped = {path.name.removesuffix(".j2"): path for path in sorted(SHIPPED.glob("*.j2"))}
    if name is None:
        paste("\n".join(shipped))
        return
    wanted = name.lower().removesuffix(".j2")
    chosen = [path for known, path in shipped.items() if wanted in (known, known.split(".")[0])]
    if not chosen:
        raise ModtoolError(
            f'There is no template "{name}".{did_you_mean(name, shipped)} List them with: modtool template'
        )
    copies = {path: game_path.parent / "templates" / path.name for path in chosen}
    for copy in copies.values():
        if copy.exists():
            raise ModtoolError(f"{copy} is already there. Edit it, or delete it to get a fresh copy.")
    for path, copy in copies.items():
        write_file(copy, path.read_bytes())
        note(f"Edit {copy}; it is used from now on.")
