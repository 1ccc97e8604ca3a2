"""modtool host"""

import time
from datetime import timedelta

import click

from modtool.app.core.open_game import OpenGame
from modtool.cli.login import ask_for_the_mailbox_password, ask_password
from modtool.cli.options import now, opens_game
from modtool.cli.output import say
from modtool.host.forum_host import forum_host, seconds_between_looks
from modtool.settings import preset_names

SIGNUP_SECONDS = 60


@click.command()
@click.argument("channel", required=False)
@click.option("--auto", is_flag=True, help="Run the whole game, and ask only where a ruling is needed.")
@click.option("--once", is_flag=True, help="Look once and stop, for cron or the Task Scheduler.")
@click.option("--nick", metavar="NAME", help="On IRC: the host's nick.")
@click.option(
    "--account",
    metavar="NAME",
    help="On IRC: log in to this account by SASL. Its password is asked for, or read from MODTOOL_PASSWORD.",
)
@click.option(
    "--signup-time",
    type=click.IntRange(1, 3600),
    metavar="SECONDS",
    help=f"On IRC: how long sign-ups last. [default: {SIGNUP_SECONDS}]",
)
@click.option(
    "--preset",
    type=click.Choice(preset_names(), case_sensitive=False),
    metavar="NAME",
    help="On IRC: the rules, village or table. [default: village]",
)
@opens_game()
def host(
    opened: OpenGame,
    channel: str | None,
    auto: bool,
    once: bool,
    nick: str | None,
    account: str | None,
    signup_time: int | None,
    preset: str | None,
) -> None:
    """Keep the game running while you are away.

    From your forum account it posts counts and reminders, sends prods, answers night actions, and prepares each
    flip and dawn for you to approve by PM. It needs `modtool login`, and can be stopped at any moment.

    Given a CHANNEL, it joins that on IRC and runs one game of Werewolf after another, each in a folder of its own.

    \b
    Examples:
      modtool host
      modtool host --auto
      modtool host ircs://irc.example.org:6697/werewolf --nick Narrator
    """
    if channel is None:
        if nick or account or signup_time or preset:
            raise click.UsageError(
                "--nick, --account, --signup-time and --preset are for IRC. Give the channel's address too."
            )
        _on_a_forum(opened, auto, once)
    elif once or not nick:
        raise click.UsageError("On IRC the host stays connected under a nick. Give --nick NAME, and no --once.")
    else:
        _on_irc(channel, nick, account, preset or "village", timedelta(seconds=signup_time or SIGNUP_SECONDS))


def _on_irc(channel: str, nick: str, account: str | None, preset: str, signup_time: timedelta) -> None:
    from modtool.host.chat.host import host_channel

    try:
        host_channel(channel, nick, account, ask_password, preset, signup_time, now, say)
    except KeyboardInterrupt:
        say("\nStopped. Run this again in the same folder to carry on.")


def _on_a_forum(opened: OpenGame, auto: bool, once: bool) -> None:
    ask_for_the_mailbox_password(opened)
    running = forum_host(opened, auto=auto, echo=say)
    with running.in_charge():
        if once:
            running.look()
            return
        say("Hosting the game. Stop with Ctrl-C.")
        try:
            running.run(seconds_between_looks(opened), time.sleep)
        except KeyboardInterrupt:
            say("\nStopped. Run this again to carry on: nothing is lost or sent twice.")
