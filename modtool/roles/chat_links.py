"""Which of the links in the `chats` setting belongs to which private chat."""

import re

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.definitions import CULT, MAFIA
from modtool.roles.knowledge import Chat, chats_of
from modtool.roles.seats import team_called, team_of

_ENTRY = re.compile(r"(.{1,200}?) ?[:=] ?(https?://\S+)", re.IGNORECASE)
_KINDS = (MAFIA, CULT, "mason", "neighbor")

Group = tuple[str, frozenset[str]]  # a chat's kind, and all its members


def group_of(seat: Seat, chat: Chat) -> Group:
    return chat.kind, frozenset((seat.name, *chat.members))


def all_groups(game: Game) -> set[Group]:
    return {group_of(seat, chat) for seat in game.state.seats for chat in chats_of(game, seat)}


def chat_links(game: Game) -> dict[Group, str]:
    """Each chat's link. Raises for one that could reach the wrong chat."""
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
        words = found[1].split()
        kinds = {*_KINDS, *(team_of(game, seat) for seat in game.state.seats)} - {"town"}
        for length in range(len(words), 0, -1):
            named = team_called(game, " ".join(words[:length])).replace("neighbour", "neighbor")
            member = " ".join(words[length:])
            for kind in (named, named.removesuffix("s")):
                if kind in kinds:
                    return kind, game.state.seat_named(member).name if member else None, found[2]
    raise ModtoolError(f'chats: write "{entry[:80]}" like "mafia: https://...", with a team, masons or neighbors.')
