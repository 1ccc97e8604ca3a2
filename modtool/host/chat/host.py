"""The host of a channel: it stays connected, and gives the lobby its turns."""

import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from modtool.errors import Outage
from modtool.host.backing_off import backed_off
from modtool.host.chat.lobby import Lobby
from modtool.host.chat.settings import ChannelFolder
from modtool.host.log import sole_host
from modtool.venues.irc.address import channel_address, checked_nick
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.sasl import SaslLogin

FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 1.0, 120.0


def host_channel(
    url: str,
    nick: str,
    account: str | None,
    ask_password: Callable[[], str],
    preset: str,
    signup_time: timedelta,
    now: Callable[[], datetime],
    echo: Callable[[str], None],
) -> None:
    """Host a channel until interrupted. Only the first connection must succeed: a failure then is likely a slip."""
    address, nick = channel_address(url), checked_nick(nick)
    login = None if account is None else SaslLogin.at(address, account, ask_password)
    connection, folder = ChannelConnection(address, nick, now, login), ChannelFolder(Path(), address)
    lobby = Lobby(connection, folder, preset, signup_time, now, echo)
    with sole_host(folder.records, f"{address.channel} from here"), closing(connection):
        connection.open()
        if connection.nick != nick:
            echo(f"This network allows a nick only {len(connection.nick)} characters.")
        echo(f"In {address.channel} as {connection.nick}. Stop with Ctrl-C.")
        _stay(connection, lobby, echo)


def _stay(connection: ChannelConnection, lobby: Lobby, echo: Callable[[str], None]) -> None:
    faults = 0
    while True:
        began = time.monotonic()
        try:
            if faults:
                connection.open()
                echo("Connected again.")
            lobby.arrive()
            while True:
                lobby.step()
                connection.listen(0 if connection.unread else 1.01 - time.time() % 1)  # deadlines fall on whole seconds
        except (Outage, OSError) as outage:
            connection.close()
            faults = 1 if time.monotonic() - began > MAX_RETRY_SECONDS else faults + 1
            pause = backed_off(FIRST_RETRY_SECONDS, faults - 1, MAX_RETRY_SECONDS, doublings=10)
            echo(f"{outage} Trying again in {pause:.0f} s.")
            time.sleep(pause)
