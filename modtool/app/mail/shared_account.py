"""Who else uses the forum account, so that no PM for another game or for its owner is taken for an order."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.errors import ModtoolError
from modtool.files import read_text, write_file
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.render.splitting import shortened
from modtool.venues import forum_of, same_thread, sessions
from modtool.venues.read_back import letters
from modtool.venues.venue import InboxRow

_SECONDS_TO_ARRIVE = 120
_BY_EMAIL = "email"

# The subject of a reply to a PM that modtool wrote for a game with a title.
_REPLY = re.compile(r"(?i)(?:\w{2,4}: *)+(.+): (?:role for |night \d+ for |a prod$)")


def note_game(opened: OpenGame) -> None:
    """Leave word with the account that this game uses it. Only the game file's path is kept."""
    path = str(opened.path.resolve())
    note = _folder(opened) / hashlib.sha256(path.encode(errors="replace")).hexdigest()[:16]
    if (opened.forum_url or opened.by_email) and not note.exists():
        write_file(note, path.encode(errors="replace"))


def other_games(opened: OpenGame) -> Iterator[Game]:
    """The other games that are running on the same account of the same forum."""
    here = opened.forum_url or ""
    for note in sorted(_folder(opened).glob("*")):
        with suppress(ModtoolError):  # a game that has been moved or deleted
            other = OpenGame(Path(read_text(note)), opened.now)
            game, there = other.game, other.forum_url or ""
            is_a_copy = same_thread(here, there) and (game.seed == opened.game.seed or game.title == opened.game.title)
            is_this = other.path == opened.path.resolve() or is_a_copy
            if not is_this and forum_of(here) == forum_of(there) and game.state.phase != "over":
                yield game


def other_games_by_email(opened: OpenGame) -> list[Path]:
    """The files of the other games that have used a mailbox on this computer."""
    paths = (Path(read_text(note)) for note in sorted(_folder_of(_BY_EMAIL).glob("*")))
    return [path for path in paths if path != opened.path.resolve()]


def whose_message(game: Game, others: list[Game], sender: str, subject: str) -> Literal["ours", "theirs", "unclear"]:
    """Which game a PM is for. It is "theirs" only if another of the games is sure to take it.

    A player who is in two of them must name one in the subject, as a reply to their role PM does.
    """
    rivals = [other for other in others if _takes_part(sender, other)]
    named = [one for one in (game, *others) if one.title and same_name(one.title) in same_name(subject)]
    # "Harbour Mafia II" also holds "Harbour Mafia".
    longest = [one for one in named if len(one.title or "") == max(len(other.title or "") for other in named)]
    if len(longest) == 1 and not _names_another(longest[0], subject):
        if longest[0] is game:
            return "ours"
        return "theirs" if longest[0] in rivals or not _takes_part(sender, game) else "unclear"
    return "unclear" if rivals or _names_another(game, subject) else "ours"


def is_own_copy(opened: OpenGame, row: InboxRow, known: list[str]) -> bool:
    """True for a PM that the host has just sent to its own account. `known` has the subject of each earlier one."""
    venue = opened.logged_in
    if opened.by_email or same_name(row.sender) != same_name(venue.name):  # a mailbox lists none of its own
        return False
    own = (
        one
        for one in receipts(opened.records)
        if one.has_left and same_name(one.recipient or "") == same_name(row.sender)
    )
    longest = venue.limits.subject  # a forum may also tidy a subject's capitals and punctuation
    alike = [
        one for one in own for part in one.as_sent if letters(shortened(part.subject, longest)) == letters(row.subject)
    ]
    is_just_sent = any(abs((one.tried or 0) - row.time.timestamp()) <= _SECONDS_TO_ARRIVE for one in alike)
    return is_just_sent and known.count(row.subject) < len(alike)


def _takes_part(name: str, game: Game) -> bool:
    return game.is_moderator(name) or any(same_name(name) == same_name(seat.name) for seat in game.state.living)


def _names_another(game: Game, subject: str) -> bool:
    reply = _REPLY.match(subject)
    # A long title is shortened in the middle.
    return reply is not None and "..." not in subject and same_name(reply[1]) != same_name(game.title or "")


def _folder(opened: OpenGame) -> Path:
    account = opened.logged_in
    return _folder_of(_BY_EMAIL if opened.by_email else f"{account.engine}/{account.name}")


def _folder_of(account: str) -> Path:
    return sessions.folder().with_name("games") / hashlib.sha256(account.encode()).hexdigest()[:16]
