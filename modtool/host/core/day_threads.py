"""Where each day has a thread of its own, the moderator opens it and sends the host its address."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from modtool.app.core.kept import KeptMessage, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.errors import ModtoolError
from modtool.game.events.phases import Day
from modtool.game.model import Game
from modtool.game.schedule import next_phase
from modtool.game.timeline import days_of, thread_of
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation
from modtool.venues import same_thread

# phpBB shows a link to itself without the forum's own address.
_ADDRESS = re.compile(r"(?i)(?:thread:? +)?(https?://\S+|\w+\.php\?\S+)")
_THREAD = "the next day's thread"  # it is stored too, as what a PM answers
HOW_TO_SEND = (
    "send me its address alone on the first line of a PM. "
    "If your forum shows a link as its page's title, format the address as code."
)
_ASKING = f"Open the next day's thread, and {HOW_TO_SEND}"


def address_in(game: Game, message: KeptMessage) -> str | None:
    found = _ADDRESS.fullmatch(next(iter(message.own_lines), ""))
    return urljoin(game.thread or game.signup_thread or "", found[1]) if found else None


def accepted(situation: Situation, message: KeptMessage, address: str) -> HostMove:
    """Takes an address for the next day's thread. It is read at once, so that a slip shows now and not at dawn."""
    game = situation.game
    if not is_needed(game):
        raise ModtoolError("No new thread is needed now.")
    used = filter(None, [game.thread, *(thread_of(game, day) for day in days_of(game))])
    if any(same_thread(address, thread) for thread in used):
        raise ModtoolError("The game has used that thread already.")
    require_readable(situation, address, beside=game.thread)
    noted = situation.to_moderators(_key(message), _THREAD, f"The next day is in {address}")
    texts = [*noted, situation.answer(message, "Done.")]
    return situation.sending(_THREAD, texts, settles=(replace(message, answers=_THREAD),))


def require_readable(situation: Situation, address: str, beside: str | None) -> None:
    if urlsplit(address).netloc != urlsplit(beside or "").netloc:
        raise ModtoolError("That thread is not on the game's forum.")
    situation.opened.read(address, situation.game.rules)


def in_next_days_thread(opened: OpenGame) -> OpenGame:
    """The open game with the next day's thread, where one is needed. Raises if none has been given."""
    if not is_needed(opened.game):
        return opened
    if address := _given(opened):
        return replace(opened.with_same_posts(), thread=address)
    raise ModtoolError(f"Each day of this game has a new thread. {_ASKING}")


def asking_ahead(situation: Situation) -> Iterator[HostMove]:
    """Asks for the next day's thread, so that dawn need not wait for it."""
    if is_needed(situation.game) and not _given(situation.opened):
        yield from situation.telling_once("asking for a thread", situation.key(Key.THREAD_WANTED), _THREAD, _ASKING)


def is_needed(game: Game) -> bool:
    return game.rules.day_threads and bool(game.events_of(Day)) and next_phase(game) == "day"


def _given(opened: OpenGame) -> str | None:
    game, period = opened.game, period_of(opened.game)
    mail = [one for one in kept_messages(opened) if one.period == period]
    taken = [one for one in mail if one.answers == _THREAD]
    if mail and not taken:
        keys = {receipt.key for receipt in receipts(opened.records)}  # a crash may have left only the answer
        taken = [one for one in mail if _key(one) in keys]
    return address_in(game, taken[-1]) if taken else None


def _key(message: KeptMessage) -> str:
    return Key.THREAD_GIVEN.value.format(message.number)
