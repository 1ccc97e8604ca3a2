"""modtool night"""

from pathlib import Path
from typing import Any

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import messages_now
from modtool.app.night.resolve import blank_actions, end_night, night_again, night_report, read_actions
from modtool.app.night.tonight import answers
from modtool.cli.options import (
    FILE,
    commit_option,
    copy_option,
    deadline_option,
    format_option,
    inbox_option,
    opens_game,
    send_option,
    story_option,
)
from modtool.cli.output import PHRASEBOOK, carry_out, commit_and_send, paste, paste_json, preview, say, tell
from modtool.night.report import Report
from modtool.render.night_report import account, report_json


@click.command()
@click.argument("actions", required=False, type=FILE)
@commit_option
@click.option("--blank", is_flag=True, help="Print an actions file for tonight, to fill in.")
@click.option("--again", is_flag=True, help="Write the last committed night's post and messages again.")
@click.option("--open-day", is_flag=True, help="Also start the day, in the same post. --deadline implies this.")
@deadline_option
@story_option
@format_option("json")
@copy_option
@send_option
@inbox_option
@click.option("--answer", is_flag=True, help="With --inbox: PM each player what was understood, and resolve nothing.")
@opens_game("option")
def night(
    opened: OpenGame,
    actions: Path | None,
    commit: bool,
    blank: bool,
    again: bool,
    answer: bool,
    format: str | None,
    copy: bool,
    **dawn: Any,
) -> None:
    """Resolve the night's actions.

    ACTIONS is a text file with a line for each action, such as "Ann: protect Bob", or a CSV. You see what each
    action did and why, and nothing changes. With --commit the night is recorded, the dawn post is printed and
    each player's message is written.

    Your own rulings go in the same file, as "mod: kill Bob". They are: force, cancel, allow, kill, save, first,
    "result NAME: words" and "tell NAME: words". Russian Roulette and One Night take only some of them.

    Whatever you have entered at the desk counts too, and then ACTIONS may be left out.

    \b
    Examples:
      modtool night --blank > actions.txt
      modtool night actions.txt
      modtool night actions.txt --commit --open-day
      modtool night --inbox --commit --send
    """
    has_actions = actions is not None or opened.inbox or (not (blank or again) and bool(messages_now(opened)))
    if [has_actions, blank, again].count(True) != 1:
        raise click.UsageError("Give an actions file or --inbox, or --blank to start one, or --again.")
    if not has_actions and (commit or format == "json"):
        raise click.UsageError("--commit and --format json need an actions file or --inbox.")
    if answer and (commit or opened.offline or not opened.inbox):
        raise click.UsageError("--answer goes with --inbox, and without --commit or --offline.")
    if again:
        carry_out(opened, night_again(opened, format, story=dawn["story"]), copy)
    elif blank:
        paste(blank_actions(opened), copy)
    else:
        submissions, notes = read_actions(opened, actions, to_commit=commit)
        tell(notes)
        report = night_report(opened, submissions)
        if answer:
            say(account(report, PHRASEBOOK.words))
            commit_and_send(opened, answers(opened, report))
        elif commit:
            _commit(opened, report, format, copy, dawn)
        else:
            _preview(opened, report, format, dawn)


def _preview(opened: OpenGame, report: Report, format: str | None, dawn: dict[str, Any]) -> None:
    if format == "json":
        paste_json(report_json(report, committed=False, words=PHRASEBOOK.words))
    else:
        say(account(report, PHRASEBOOK.words))
    if report.questions and opened.inbox:
        say('Put your rulings in an actions file, and run this again with it. A line such as "Ann: pass" settles a PM.')
    elif report.questions:
        say("Add your rulings to the actions file, and run this again.")
    elif format == "json":
        preview(opened, end_night(opened, report, **dawn), text="")
    else:
        preview(opened, end_night(opened, report, format, **dawn))


def _commit(opened: OpenGame, report: Report, format: str | None, copy: bool, dawn: dict[str, Any]) -> None:
    say(account(report, PHRASEBOOK.words))
    if format == "json":
        carry_out(opened, end_night(opened, report, **dawn), text="")
        paste_json(report_json(report, committed=True, words=PHRASEBOOK.words))
    else:
        carry_out(opened, end_night(opened, report, format, **dawn), copy)
