"""Looking after the chats: who is owed a link, and whether a guest can read one or the host cannot."""

from collections.abc import Iterator
from functools import partial

from modtool.app.core.chats import forum_chats, open_to_guests
from modtool.app.core.outgoing import digest
from modtool.app.mail.chat_threads import do_without, unread_chats
from modtool.app.texts.chat_invitations import invitations
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Question, Situation
from modtool.host.core.ways_on import if_possible
from modtool.notes import Note
from modtool.phrasebook import phrase
from modtool.roles.setups import last_deal


def about_guests(warning: Note) -> str:
    return f"guests/{warning.values['link']}"


def moves(situation: Situation, *, is_running: bool) -> Iterator[HostMove]:
    """The warnings, and then the links. Those wait while the moderator is asked anything, as after an undo."""
    if not (situation.game.rules.chats and situation.game.rules.venue.has_moderator):
        return
    yield from if_possible(lambda: list(_warnings(situation))) or ()
    made = set(situation.receipts_by_key)
    if is_running and (links := if_possible(lambda: list(invitations(situation.opened, situation.game, made)))):
        yield situation.sending("the link to the chat for those who watch", links)


def _warnings(situation: Situation) -> Iterator[HostMove]:
    """Each trouble, once. Of guests there is no word where the moderator has been asked."""
    for note in open_to_guests(situation.opened, again=False) if situation.game.state.phase != "over" else ():
        if not (situation.times_answered(f"caution/{about_guests(note)}") or _will_be_asked(situation)):
            key = situation.key(Key.OPEN_CHAT, digest(note.values["link"]))
            yield from situation.telling_once("a guest can read a chat", key, "a chat is not private", str(note))
    yield from _who_needs_access(situation)
    for mark in unread_chats(situation.opened):
        key, text = situation.key(Key.UNREAD_CHAT, digest(mark.url)), str(phrase("mail.chat-unread", why=mark.problem))
        yield from situation.telling_once("a chat cannot be read", key, "a chat cannot be read", text)


def _who_needs_access(situation: Situation) -> Iterator[HostMove]:
    """Only the forum's staff can let players into a private board, and until the deal nobody knows whom."""
    key, is_dealt = situation.key(Key.ACCESS_TO_CHATS), situation.auto and last_deal(situation.game)
    if is_dealt and situation.game.state.phase == "setup" and key not in situation.keys:
        chats = forum_chats(situation.opened)
        if lines := [f"{', '.join(seat.name for seat in chat.members)}: {chat.url}" for chat in chats]:
            text = "\n".join(["See that these can read and post in their chat, and later any substitute:", *lines])
            yield from situation.telling_once("who needs access to a chat", key, "access to the chats", text)


def _will_be_asked(situation: Situation) -> bool:
    return situation.auto and situation.game.state.phase == "setup"


def unread_chat(situation: Situation) -> Question | None:
    """Holds the dawn, since a chat that cannot be read is not an empty one."""
    for mark in unread_chats(situation.opened):
        text = f"{phrase('mail.chat-unread', why=mark.problem)}\nOnce I can read it, I go on by myself."
        option = situation.option("End the night with the orders that I have", job=partial(do_without, url=mark.url))
        return Question(
            f"{situation.period}/unread/{mark.url}", "something cannot be read.", partial(str, text), (option,)
        )
    return None
