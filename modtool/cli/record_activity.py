"""modtool record: absences and prods."""

from datetime import datetime, timedelta
from pathlib import Path

import click

from modtool.activity.absences import absences_of, read_when
from modtool.activity.prods import prods_of
from modtool.cli.common import copy_option, format_option, game_option, now, open_ledger, paste, renderer_for
from modtool.cli.recording import recorded
from modtool.errors import ModtoolError
from modtool.game.events.activity import Away, Prod
from modtool.render.prod import render_prod
from modtool.settings import Rules
from modtool.times import show_time


@click.command()
@click.argument("player")
@click.argument("until", nargs=-1, required=True)
@click.option("--from", "start", metavar="WHEN", help="When the absence begins, or began. [default: now]")
@game_option
def away(player: str, until: tuple[str, ...], start: str | None, game_path: Path) -> None:
    """Note an absence (V/LA), which earns no prod.

    UNTIL is a day, a time or a length of time; or `back`, to end an absence early.

    \b
    Examples:
      modtool record away Ann Monday
      modtool record away Ann 3 days --from "Jan 5"
    """
    ledger, moment = open_ledger(game_path), now().replace(microsecond=0)
    rules, name = ledger.game.rules, ledger.game.state.living_seat(player).name
    typed = " ".join(until).strip().removeprefix("until ").removeprefix("for ")
    if typed.lower() == "back":
        if not any(since <= moment < end for since, end in absences_of(ledger.game, name)):
            raise ModtoolError(f"{name} is not recorded as away, so there is no absence to end.")
        recorded(ledger, [Away(player=name, since=moment, until=moment, time=moment)], f"{name} is back")
        return
    since = _beginning(start, rules, moment) if start else moment
    end = read_when(typed, rules, since, end=True)
    if end <= since:
        raise ModtoolError(f"{show_time(end, rules.zone)} is before the absence begins. If it is past, add --from.")
    summary = f"{name} is away from {show_time(since, rules.zone)} until {show_time(end, rules.zone)}"
    recorded(ledger, [Away(player=name, since=since, until=end, time=moment)], summary)


def _beginning(typed: str, rules: Rules, moment: datetime) -> datetime:
    """A bare weekday may be the last or the next one: take the nearer."""
    since = read_when(typed, rules, moment, end=False)
    is_weekday = typed.strip().isalpha() and since - moment > timedelta(days=3.5)
    return since - timedelta(weeks=1) if is_weekday else since


@click.command()
@click.argument("player")
@format_option()
@copy_option
@game_option
def prod(player: str, format: str | None, copy: bool, game_path: Path) -> None:
    """Note a prod, and print the message to send.

    \b
    Example:
      modtool record prod Bob --copy
    """
    ledger = open_ledger(game_path)
    game = ledger.game
    name = game.state.living_seat(player).name
    number = len(prods_of(game, name)) + 1
    text = render_prod(game, name, number, renderer_for(game, game_path, format))
    recorded(ledger, [Prod(player=name, time=now())], f"prod {number} for {name}")
    paste(text, copy)


COMMANDS = [away, prod]
