"""Which of the links in the `chats` setting belongs to which private chat."""

import re

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.catalogue import MAFIA, Chat, chats_of, team_named

_ENTRY = re.compile(r"(\w+)(?: (.{1,100}?))? ?[:=] ?(https?://\S+)", re.IGNORECASE)
_KINDS = (MAFIA, "mason", "neighbor")

Group = tuple[str, frozenset[str]]  # a chat's kind, and all its members


def group_of(seat: Seat, chat: Chat) -> Group:
    return chat.kind, frozenset((seat.name, *chat.members))


def all_groups(game: Game) -> set[Group]:
    return {group_of(seat, chat) for seat in game.state.seats for chat in chats_of(game, seat)}


def chat_links(game: Game) -> dict[Group, str]:
    """A link that could reach the wrong chat is an error."""
    groups = all_groups(game) if game.rules.chats else set()
    links: dict[Group, str] = {}
    for entry in game.rules.chats:
        kind, member, url = _entry(game, entry)
        meant = [group for group in groups if group[0] == kind and (member is None or member in group[1])]
        if len(meant) > 1:
            raise ModtoolError(f'chats: there are several {kind} chats. Name a member of each: "{kind} Ann: {url}".')
        for group in meant:
            if group in links or url in links.values():
                raise ModtoolError(f'chats: "{entry}" repeats a chat or a link. Give each chat one link of its own.')
            links[group] = url
    return links


def _entry(game: Game, entry: str) -> tuple[str, str | None, str]:
    if found := _ENTRY.fullmatch(" ".join(entry.split())):
        kind = team_named(found[1]).replace("neighbour", "neighbor").removesuffix("s")
        if kind in _KINDS:
            return kind, game.state.seat_named(found[2]).name if found[2] else None, found[3]
    raise ModtoolError(f'chats: write "{entry[:80]}" like "mafia: https://...", with mafia, masons or neighbors.')
