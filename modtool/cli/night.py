"""modtool night"""

from dataclasses import replace
from pathlib import Path

import click

from modtool.cli.common import (
    command_line,
    commit_option,
    copy_option,
    format_option,
    game_option,
    note,
    now,
    open_ledger,
    paste,
    paste_json,
    renderer_for,
    warn,
)
from modtool.cli.flow import note_preview, note_win, require_playable, require_sound_roles
from modtool.cli.outbox import deliver, message_renderer
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.game.ledger import Ledger
from modtool.game.model import Game
from modtool.night.entries import read_entries
from modtool.night.history import role_changes, with_events
from modtool.night.report import Report
from modtool.render.night import NightTexts, night_texts
from modtool.render.night_report import account, blank_file, report_json
from modtool.variants import mechanics_of


@click.command()
@click.argument("actions", required=False, type=click.Path(path_type=Path))
@commit_option
@click.option("--blank", is_flag=True, help="Print an actions file for tonight, to fill in.")
@click.option("--again", is_flag=True, help="Write the last committed night's post and messages again.")
@format_option("json")
@copy_option
@game_option
def night(
    actions: Path | None, commit: bool, blank: bool, again: bool, format: str | None, copy: bool, game_path: Path
) -> None:
    """Resolve the night's actions.

    ACTIONS is a text file with a line for each action, such as "Ann: protect Bob", or a CSV. You see what each
    action did and why, and nothing changes. With --commit the night is recorded, the dawn post is printed and
    each player's message is written.

    Your own rulings go in the same file, as "mod: kill Bob". They are: force, cancel, allow, kill, save, first,
    "result NAME: words" and "tell NAME: words". Russian Roulette and One Night take only some of them.

    \b
    Examples:
      modtool night --blank > actions.txt
      modtool night actions.txt
      modtool night actions.txt --commit
    """
    if [actions is not None, blank, again].count(True) != 1:
        raise click.UsageError("Give an actions file, or --blank to start one, or --again.")
    if actions is None and (commit or format == "json"):
        raise click.UsageError("--commit and --format json need an actions file.")
    ledger = open_ledger(game_path)
    require_sound_roles(ledger)
    require_playable(ledger.game)
    if again:
        _publish(ledger, _texts(ledger, ledger.game, format), copy)
        return
    _require_night(ledger)
    if actions is None:
        paste(blank_file(with_events(ledger.game, role_changes(ledger.game))), copy)
        return
    entries = read_entries(read_text(actions), str(actions), ledger.game, now())
    if not entries:
        warn(f"{actions} holds no actions. If it should, save it and check its name.")
    elif commit and not any(entry.seat or entry.by_moderator for entry in entries):
        raise ModtoolError(f"No line of {actions} starts with a player, so nothing was recorded. Is it the right file?")
    report = mechanics_of(ledger.game).night(ledger.game, entries)
    if commit:
        _commit(ledger, report, format, copy)
    else:
        _preview(ledger, report, format)


def _require_night(ledger: Ledger) -> None:
    state = ledger.game.state

    def command(*words: str) -> str:
        return command_line(ledger.path, *words)

    if state.phase == "over":
        raise ModtoolError("The game is over, so there is no night to resolve.")
    if state.phase != "night":
        end_day = f"End the day with `{command('end-day')}`, or start" if state.phase == "day" else "Start"
        raise ModtoolError(f"It is not night. {end_day} the night with: {command('record', 'night')}")
    if state.ended:
        raise ModtoolError(
            f"Night {state.number} is already committed. See its texts with `{command('night', '--again')}`, "
            f"take it back with `{command('undo')}`, or go on with `{command('record', 'day')}`."
        )


def _preview(ledger: Ledger, report: Report, format: str | None) -> None:
    if format == "json":
        paste_json(report_json(report, committed=False))
    else:
        note(account(report))
    if report.questions:
        note("Add your rulings to the actions file, and run this again.")
        return
    after = ledger.preview(report.events)
    if format != "json":
        paste(_texts(ledger, after, format).post)
    note_win(ledger, game=after)
    note_preview()


def _commit(ledger: Ledger, report: Report, format: str | None, copy: bool) -> None:
    note(account(report))
    if report.questions:
        raise ModtoolError("The night needs your ruling, so nothing was recorded. See the questions above.")
    moment, state = now(), ledger.game.state
    events = [replace(event, time=moment) for event in report.events]
    # A broken template must stop the command before anything is written.
    texts = _texts(ledger, ledger.preview(events), format)
    what = f"night {report.night}" if report.dawn in report.events else f"a round of night {report.night}"
    ledger = ledger.append(events, f"{what} killed {', '.join(report.deaths) or 'nobody'}")
    note(f"Recorded: {what}.")
    if report.silent and not (state.deadline and moment >= state.deadline):
        warn("no deadline has passed, and not everyone has submitted. To wait for them: modtool undo")
    if format == "json":
        paste_json(report_json(report, committed=True))
    _publish(ledger, replace(texts, post="") if format == "json" else texts, copy)
    note_win(ledger)


def _texts(ledger: Ledger, game: Game, format: str | None) -> NightTexts:
    markup = None if format == "json" else format
    public = renderer_for(game, ledger.path, markup)
    return night_texts(game, public, message_renderer(ledger, markup), message_renderer(ledger, "text"))


def _publish(ledger: Ledger, texts: NightTexts, copy: bool) -> None:
    if texts.post:
        paste(texts.post, copy)
    try:
        deliver(texts.messages, texts.folder, ledger)
    except ModtoolError as error:
        again = command_line(ledger.path, "night", "--again")
        raise ModtoolError(f"{error}\nThe night is recorded. Write its messages with: {again}") from None
