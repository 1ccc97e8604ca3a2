"""modtool night"""

from pathlib import Path
from typing import Any

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import messages_now
from modtool.app.night.resolve import blank_actions, end_night, night_again, night_report, read_actions
from modtool.app.night.tonight import answers
from modtool.cli.options import FILE, commit_option, opens_game, phase_end_options
from modtool.cli.output import PHRASEBOOK, carry_out, commit_and_send, conclude, paste, paste_json, say, tell
from modtool.render.night_report import account, report_json


@click.command()
@click.argument("actions", required=False, type=FILE)
@commit_option
@click.option("--blank", is_flag=True, help="Print an actions file for tonight, to fill in.")
@click.option("--again", is_flag=True, help="Write the last committed night's post and messages again.")
@click.option("--open-day", is_flag=True, help="Also start the day, in the same post. --deadline implies this.")
@phase_end_options("json")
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
        return
    if blank:
        paste(blank_actions(opened), copy)
        return
    submissions, notes = read_actions(opened, actions, to_commit=commit)
    tell(notes)
    report, is_json = night_report(opened, submissions), format == "json"
    if is_json and not (answer or commit):
        paste_json(report_json(report, committed=False, words=PHRASEBOOK.words))
    else:
        say(account(report, opened.game, opened.renderer("text"), PHRASEBOOK.words))
    if answer:
        commit_and_send(opened, answers(opened, report))
    elif commit or not report.questions:
        plan = end_night(opened, report, None if is_json else format, **dawn)
        conclude(opened, plan, commit, copy, text="" if is_json else None)
        if commit and is_json:
            paste_json(report_json(report, committed=True, words=PHRASEBOOK.words))
    elif opened.inbox:
        say('Put your rulings in an actions file, and run this again with it. A line such as "Ann: pass" settles a PM.')
    else:
        say("Add your rulings to the actions file, and run this again.")
