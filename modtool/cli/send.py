"""modtool send"""

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import approve, unsent
from modtool.app.mail import sending
from modtool.app.mail.mailbox import follow_up
from modtool.app.texts.owed import follow_ledger, require_followed
from modtool.cli.login import ask_for_the_mailbox_password
from modtool.cli.options import opens_game, yes_option
from modtool.cli.output import ask_to_send, say, tell, tell_how_it_went


@click.command()
@click.option("--done", multiple=True, metavar="KEY", help="Send nothing, and tick this text off as sent by hand.")
@click.option("--again", multiple=True, metavar="KEY", help="A text that may have arrived did not: send it again.")
@yes_option
@opens_game()
def send(opened: OpenGame, done: tuple[str, ...], again: tuple[str, ...]) -> None:
    """Send whatever still waits in the outbox.

    After a crash or a lost connection, it finds out what arrived and sends only the rest. It also shows
    and sends the correction of any text that the game file no longer bears out. It needs `modtool login`.

    \b
    Example:
      modtool send
    """
    tell(sending.tick_off(opened, key, sent=key in done) for key in (*done, *again))
    if done:
        return
    ask_for_the_mailbox_password(opened)
    opened = sending.with_account(opened)
    tell(follow_up(opened))
    follow_ledger(opened)
    if waiting := [one for one in unsent(opened) if sending.sendable(opened, [one]) or not one.offered]:
        ask_to_send(opened, waiting)
        approve(opened, waiting)
    else:
        require_followed(opened)
        say("Nothing waits in the outbox.")
    tell_how_it_went(sending.send(opened))
