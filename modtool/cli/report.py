"""modtool report"""

from pathlib import Path

import click

from modtool.cli.chronicles import Wanted, load_chronicle, secrets_option
from modtool.cli.common import note, warn
from modtool.cli.counting import Source, source_options
from modtool.errors import ModtoolError
from modtool.files import read_bytes, write_file
from modtool.render.report import render_report

MAX_REPORT_BYTES = 100_000_000

_MARK = b'<meta name="generator" content="modtool report">'


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="[default: report.html beside the game file; with --secrets, report-secrets.html]",
)
@secrets_option
@source_options(corrections=True)
def report(source: Source, out: Path | None, secrets: bool) -> None:
    """Write the game as one web page, with charts of the wagons.

    The page loads nothing from anywhere, and is safe to share: it has roles and nights only once the game is
    over, or with --secrets.

    \b
    Examples:
      modtool report
      modtool report "https://forum.example/viewtopic.php?t=4" --out game.html
    """
    path = out or source.game_path.with_name("report-secrets.html" if secrets else "report.html")
    if path.exists() and _MARK not in read_bytes(path, MAX_REPORT_BYTES)[:2000]:
        raise ModtoolError(f"{path} exists and is not a report, so it stays as it is. Name another file with --out.")
    loaded = load_chronicle(source, Wanted(secrets)).confirmed()
    chronicle = loaded.chronicle
    page = render_report(chronicle, loaded.renderer(None), votes=loaded.shows_votes, secrets=secrets)
    write_file(path, page.encode(errors="replace"))
    loaded.tell_assumptions()
    loaded.tell_doubts()
    note(f"Wrote {path}. Open it in a browser.")
    if secrets and chronicle.game.state.phase != "over":
        warn("it shows every role and night. Do not share it while the game runs.")
