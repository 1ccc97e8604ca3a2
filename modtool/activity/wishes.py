"""The order that would grant what a player asks for. It is only ever suggested to the moderator."""

import re
from datetime import datetime
from html import escape

from modtool.activity.absences import find_notices
from modtool.activity.requests import LEAVING
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.notes import Fix, fix
from modtool.posts import Post
from modtool.votes.names import match_name

_WANTS_OUT = re.compile(
    rf"(?im){LEAVING}|\b(?:sub|swap|take) me out\b"
    r"|^\W*(?:/out|(?:requesting |request to )?(?:replac(?:e|ing)|sub(?:bing)?) out)\b"
    r"|\b(?:need|want|like|request(?:ing)?|find(?: me)?|get(?: me)?) (?:an? |to be )"
    r"(?:replace(?:ment|d)|sub(?:stitute|bed)?)\b"
    r"|\b(?:some|any)(?:one|body)(?: else)?(?: to| who can)? take "
    r"(?:(?:over )?my (?:spot|slot|seat|place)|over for me)\b"
    r"|\bi\b.{0,20}\b(?:(?:quit|leave) (?:the|this) game|can(?:not|['’]?t) (?:keep playing|play any ?more|continue))\b"
)
_STAYS = re.compile(
    r"(?i)\b(?:not|never|no longer|no need|(?:do|wo)n['’]?t)\b[^.,;!?\n]{0,25}\b(?:replac|sub|quit|leav)"
    r"|^\W*if\b.*\b(?:replac|quit)|\b(?:lol|jk|kidding)\b"
)
_AWAY_UNTIL = re.compile(
    r"(?i)^(?!.*\b(?:not|no longer|is|are|was)\b.{0,12}\b(?:away|v/?la))"
    r".*?\b(?:v/?la|away|camping|travell?ing|offline|holiday|vacation|trip|hospital|can['’]?t post)\b"
    r"(?:[^.!?]{0,30}?\b(until|till?|through|for)|:?(?= \d)) (.{1,60})"
)
_PROD = re.compile(r"(?i)\b(?:prod|poke|nudge)\W+(?:on |for |to )?@?([^\n?!,]{1,80})")


def order_wished_for(game: Game, author: str, words: str, time: datetime) -> Fix | None:
    """A replacement, an absence or a prod. An absence lacks its end where the words give none that can be read."""
    seat = game.state.seat_held_by(author)
    if seat is None or not seat.alive:
        return None
    if _WANTS_OUT.search(words) and not _STAYS.search(words):
        return fix("", "record replace", player=seat.name)
    # Words that are meant for the moderator need not have the form of a notice.
    ends = (found for line in words.split("\n") if (found := _AWAY_UNTIL.search(line)))
    plainly = [f"V/LA {found[1] or 'for'} {found[2]}" for found in ends]
    lines = [Post(0, "", author, time, escape(line)) for line in (*plainly, *words.split("\n"))]
    if notices := list(find_notices(lines, game.rules)):
        notice = next((one for one in reversed(notices) if one.until), notices[-1])
        since = notice.since if notice.until and notice.since and notice.since > time else None
        until, start = (moment and moment.isoformat(timespec="minutes") for moment in (notice.until, since))
        return fix("", "record away", player=seat.name, until=until, start=start)
    silent = to_be_prodded(game, words)
    return fix("", "record prod", player=silent.name) if silent else None


def to_be_prodded(game: Game, words: str) -> Seat | None:
    """The living player who is named after the word "prod"."""
    for found in _PROD.finditer(words):
        named = found[1].rstrip(". ").split()
        starts = (" ".join(named[:length]).rstrip(".") for length in range(1, len(named) + 1))
        matches = (match_name(start, game.state.living) for start in starts)
        if seat := next((match.seat for match in matches if match.sure), None):
            return seat
    return None
