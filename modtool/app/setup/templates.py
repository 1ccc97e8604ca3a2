"""The templates that a moderator can reword."""

from pathlib import Path

from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError, did_you_mean
from modtool.files import write_file
from modtool.notes import Note, fix, info
from modtool.render.templates import shipped_templates


def templates_by_name() -> dict[str, Path]:
    return {name.removesuffix(".j2"): path for name, path in shipped_templates().items()}


def copy_template(opened: OpenGame, name: str) -> list[Note]:
    """Copies a shipped template beside the game file. A name without its format copies that of every format."""
    shipped, wanted = templates_by_name(), name.lower().removesuffix(".j2")
    chosen = [path for known, path in shipped.items() if wanted in (known, known.split(".")[0])]
    if not chosen:
        raise ModtoolError(f'There is no template "{name}".{did_you_mean(name, shipped)}', fix("List them", "template"))
    copies = {path: opened.path.parent / "templates" / path.name for path in chosen}
    for copy in copies.values():
        if copy.exists():
            raise ModtoolError(f"{copy} is already there. Edit it, or delete it to get a fresh copy.")
    for path, copy in copies.items():
        write_file(copy, path.read_bytes())
    return [info("texts.template-copied", file=copy) for copy in copies.values()]
