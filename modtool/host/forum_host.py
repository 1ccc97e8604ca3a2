"""The host of a game on a forum."""

from collections.abc import Callable
from dataclasses import replace

from modtool.app.core.open_game import OpenGame
from modtool.app.mail.sending import with_account
from modtool.errors import ModtoolError
from modtool.host.alerts import Alerts
from modtool.host.log import HostLog
from modtool.host.loop import Host
from modtool.venues import is_loopback

LOOK_SECONDS = 60.0
LOOPBACK_LOOK_SECONDS = 2.0


def forum_host(opened: OpenGame, *, auto: bool, echo: Callable[[str], None] = lambda line: None) -> Host:
    opened.require_file()  # a game that was only worked out from its thread is never hosted
    try:
        opened = with_account(replace(opened, uses_saved_pages=False))  # saved pages would never show a new post
    except ModtoolError as error:  # nobody sees this where the system starts the host every few minutes
        alerts = Alerts(opened, echo)
        alerts.after_fault(error)
        alerts.wait()
        raise
    return Host(opened, auto, HostLog(opened, echo))


def seconds_between_looks(opened: OpenGame) -> float:
    return LOOPBACK_LOOK_SECONDS if is_loopback(opened.forum_url or "") else LOOK_SECONDS
