"""Which of the game's chats are threads on its forum, and whether a guest can read one. No other link is fetched."""

from collections.abc import Iterator
from dataclasses import dataclass

from modtool.app.core.open_game import OpenGame
from modtool.errors import Outage
from modtool.notes import Note, secret_objection
from modtool.roles.knowledge import LinkedChat, chat_entries, linked_chats
from modtool.venues import ForumClock, address_of, forum_of, guest_can_read, names_a_post, same_thread

PRIVATE_FOR_SECONDS = 600  # how long a thread that turned a guest away is taken to stay so

_GUESTS = "chat-guests"


@dataclass(frozen=True)
class _GuestCheck:
    url: str
    is_open: bool
    time: float


def is_on_the_forum(opened: OpenGame, url: str) -> bool:
    forum = opened.forum_url
    return forum is not None and forum_of(url) == forum_of(forum) and bool(address_of(url) or names_a_post(url))


def forum_chats(opened: OpenGame) -> list[LinkedChat]:
    """The chats that are read for orders. The game's own thread is never one, since answers are posted there."""
    game = opened.game
    if not (game.rules.chats and game.state.has_roles) or game.state.phase == "over":
        return []
    if opened.by_email and not opened.can_post:  # a chat is closed to guests
        return []
    public = [thread for thread in (game.thread, game.vote_thread, opened.forum_url) if thread]
    in_use = (chat for chat in linked_chats(game) if any(seat.alive for seat in chat.members))
    threads = (chat for chat in in_use if is_on_the_forum(opened, chat.url))
    return [chat for chat in threads if not any(same_thread(chat.url, one) for one in public)]


def open_to_guests(opened: OpenGame, *, again: bool = True) -> Iterator[Note]:
    """An objection for each chat that a guest can read. Without `again`, the forum is asked only once about each."""
    for name, url in chat_entries(opened.game) if not opened.offline else ():
        try:
            if is_on_the_forum(opened, url) and _is_open(opened, url, again):
                yield secret_objection("mail.chat-is-open", chat=name, link=url)
        except Outage:
            if opened.can_post:
                raise
            yield secret_objection("mail.chat-unchecked", chat=name, link=url)


def _is_open(opened: OpenGame, url: str, again: bool) -> bool:
    checks, now = {one.url: one for one in opened.records.read(_GUESTS, _GuestCheck)}, opened.now().timestamp()
    last = checks.get(url)
    if last is None or (again and (last.is_open or not 0 <= now - last.time < PRIVATE_FOR_SECONDS)):
        checks[url] = last = _GuestCheck(url, guest_can_read(url, ForumClock.of(opened.now)), now)
        with opened.records.locked():
            opened.records.write(_GUESTS, checks.values())
    return last.is_open
