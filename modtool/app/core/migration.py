"""Brings what earlier releases stored up to date: the first release's game file, and records of format 1.

Each is changed as it is read, and stored so with the next change to it. So looking at a game never writes.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from modtool.app.core.outgoing import NOTICES, Kind, Outgoing
from modtool.errors import FileProblems, ModtoolError
from modtool.files import unix_lines
from modtool.game.events.deal import Deal
from modtool.game.events.phases import Phase
from modtool.game.ledger import Ledger
from modtool.game.model import Game
from modtool.game.reader import read_game

if TYPE_CHECKING:
    from modtool.app.core.kept import KeptMessage

_ITS_STEP = re.compile(r"^# modtool \d{4}-\d\d-\d\d \d\d:\d\d UTC: ", re.MULTILINE)  # later ones name a version
_DONE = "# Brought up to date: limits, cop_and_seer and any teams just below keep the roles as the players know them."
_SETTINGS = {"limits": "abilities", "cop_and_seer": "alike"}


def receipt_up_to_date(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored receipt's keys. Where they are of format 1, it gains those that its key and its words show."""
    if "basis" in stored:
        return stored
    kind = Outgoing(key=stored["key"], body="").kind
    return stored | {
        "answers_a_late_pm": "Your message came after the deadline" in stored["body"],  # no template could change it
        "is_elsewhere": kind in (Kind.SIGN_UPS, Kind.HISTORY),
        "may_hold_a_story": kind not in NOTICES,
    }


def message_up_to_date(message: "KeptMessage", game: Game, period: str) -> "KeptMessage":
    """A PM of format 1, which has no outcome. A player's from before this `period` needs no answer any more."""
    is_over = message.period != period and not game.is_moderator(message.sender)
    return replace(message, outcome="answered") if is_over else message


def up_to_date(ledger: Ledger) -> Ledger:
    """The ledger with a new text, if the first release began it.

    Its players have their PMs, so what its roles meant then is written down as house rules and [[teams]].
    """
    text = _migrated(ledger.content.text, str(ledger.path))
    if text == ledger.content.text:
        return ledger
    try:
        game = read_game(unix_lines(text), str(ledger.path))
    except FileProblems:
        advice = 'Remove the line that starts "teams =", and use [[teams]].'
        raise ModtoolError(f"Cannot bring {ledger.path} up to date. {advice}") from None
    return Ledger(ledger.path, game, replace(ledger.content, text=text), migrated_from=ledger.content)


@lru_cache(maxsize=2)  # the host opens the same text all day
def _migrated(text: str, file: str) -> str:
    if _DONE in text or not _began_in_first_release(unix_lines(text), file):
        return text
    from modtool.app.core.toml_text import has_key, with_comment, with_key, with_table

    teams = _undeclared_teams(read_game(unix_lines(text), file))
    for key, value in _SETTINGS.items():
        if not has_key(text, ("rules",), key):
            text = with_key(text, ("rules",), key, value)
    text = with_comment(text, _DONE)
    for name in teams:
        text = with_table(text, "teams", {"name": name, "like": "none", "wins": "ruling"})
    return text


def _began_in_first_release(text: str, file: str) -> bool:
    """Whether that release recorded the last deal or a step after it. With no deal, the first phase stands for one."""
    if not (steps := list(_ITS_STEP.finditer(text))):
        return False
    game = read_game(text, file)
    end_of_last_step = text.count("\n", 0, text.find("\n# end", steps[-1].end())) + 1
    return any(event.line <= end_of_last_step for event in game.events_of(Deal)[-1:] or game.events_of(Phase)[:1])


def _undeclared_teams(game: Game) -> list[str]:
    """The game's teams that are shipped today, such as a cult, and were then only a name."""
    from modtool.roles.definitions import first_called, shipped_team
    from modtool.roles.seats import team_of

    named = {role.team for role in game.roles}
    for seat in {seat for state in (game.start, *(then for _, then in game.replay())) for seat in state.seats}:
        with suppress(ModtoolError):  # an unknown role has no team
            named.add(team_of(game, seat))
    shipped = {team.name for name in named if name and (team := shipped_team(name))}
    return sorted(name for name in shipped - {"town", "mafia", "serial-killer"} if not first_called(name, game.teams))
