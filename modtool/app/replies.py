"""Answering players' PMs: what was understood of an action, and who has confirmed."""

import re
from collections.abc import Sequence

from modtool.app.inbox import KeptMessage
from modtool.app.open_game import OpenGame
from modtool.app.outbox import Outgoing
from modtool.app.plans import Plan, sending
from modtool.app.submissions import messages_now
from modtool.game.state import same_name
from modtool.night.report import Report
from modtool.submissions.messages import confirms

NO_ACTION_FOUND = "I found no action in your PM, so it changes nothing."

_DONE = re.compile(r"(?i)\W*(?:I(?:['’]m| am) )?(?:done|ready)\W*")


def says_done(text: str) -> bool:
    own = "\n".join(line for line in text.split("\n") if not line.startswith(">"))
    return confirms(text) or bool(_DONE.fullmatch(own))


def reply_to(opened: OpenGame, key: str, recipient: str, subject: str, text: str, link: str | None = None) -> Outgoing:
    """`text` is plain, and may hold what a player wrote. `link` is the one address in it that can be followed."""
    about = f"{opened.game.title}: {subject}" if opened.game.title else subject[0].upper() + subject[1:]
    renderer = opened.pm_renderer()
    lines = [
        renderer.link(line.removesuffix(link).rstrip(), link) if link and line.endswith(link) else line
        for line in text.split("\n")
    ]
    body = renderer.render("reply", player=recipient, lines=lines)
    return Outgoing(key=key, recipient=recipient, subject=about, body=body)


def understood(report: Report, message: KeptMessage) -> str:
    """What its sender may be told of a PM that came by night."""
    return report.reply_to(str(message.number)) or NO_ACTION_FOUND


def answers(opened: OpenGame, report: Report) -> Plan:
    """One PM for each of tonight's, saying what was understood of it."""
    from_players = [one for one in messages_now(opened) if one.sender and not opened.game.is_moderator(one.sender)]
    return sending(opened, [answer_to(opened, message, understood(report, message)) for message in from_players])


def answer_to(opened: OpenGame, message: KeptMessage, text: str) -> Outgoing:
    return reply_to(opened, f"answer/{message.number}", message.sender, f"your PM of {_when(opened, message)}", text)


def _when(opened: OpenGame, message: KeptMessage) -> str:
    """Not its number, which would tell a player how many PMs the others have sent."""
    return f"{message.sent.astimezone(opened.game.rules.zone):%H:%M %Z}"


def newly_done(opened: OpenGame, players: Sequence[str]) -> list[str]:
    """Those of these players, and of those who have confirmed by PM, who are not yet recorded as done."""
    state = opened.game.state
    seats = [state.living_seat(name) for name in (*players, *confirmed_by_pm(opened))]
    return list(dict.fromkeys(seat.name for seat in seats if seat.key not in state.done))


def confirmed_by_pm(opened: OpenGame) -> list[str]:
    """The living players who have confirmed by PM in this phase."""
    if not opened.inbox:
        return []
    senders = {same_name(one.sender) for one in messages_now(opened) if says_done(one.text) and not one.problem}
    return [seat.name for seat in opened.game.state.living if same_name(seat.name) in senders]
