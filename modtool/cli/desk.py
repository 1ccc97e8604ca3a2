"""modtool desk"""

from pathlib import Path

import click

from modtool.cli.output import paste, say


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="[default: the same as last time, if it is free]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def desk(folder: Path, port: int | None, no_browser: bool) -> None:
    """Run your games from a page in your browser.

    FOLDER holds a game, or a folder for each game. The page opens only on this computer, by the address printed.

    \b
    Example:
      modtool desk
    """
    # Imported here, so that listing the commands does not load Flask.
    import webbrowser

    from modtool.desk.core.state import Desk
    from modtool.desk.server import serving, wait_until_closed

    state = Desk(folder)
    with serving(state, port) as address:
        paste(address)
        say("The desk is open. Keep that address to yourself. Stop with Ctrl-C.")
        if not no_browser:
            webbrowser.open(address)
        try:
            wait_until_closed(state)
        except KeyboardInterrupt:
            say("\nThe desk is closed.")
