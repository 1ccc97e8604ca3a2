"""The PMs that give the dead and the spectators the link to their chat, once they may have it."""

from collections.abc import Iterator

from modtool.activity.prods import who_may_replace
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Outgoing
from modtool.app.texts.replies import reply_to, worded
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.roles.knowledge import DEAD, SPECTATORS, onlookers_link
from modtool.roles.wins import shots_owed

FOLDER = "chat-links"  # for a step that has no other PMs


def invited(game: Game) -> dict[str, str]:
    """Who may have a link, with that link. Nobody does while the rules keep seats open to those who watch."""
    rules, state = game.rules, game.state
    may_take_a_seat = rules.spectators_replace_until is not None and who_may_replace(rules, state.number) == "anyone"
    if not rules.chats or state.phase == "setup" or may_take_a_seat:
        return {}
    reserves = (name for name in game.reserves if state.seat_held_by(name) is None)
    in_play = {same_name(name) for name in (*(one.name for one in (*state.living, *shots_owed(game))), *reserves)}
    links = dict.fromkeys(game.spectators, onlookers_link(game, SPECTATORS) or onlookers_link(game, DEAD))
    links |= dict.fromkeys((seat.name for seat in state.seats if not seat.alive), onlookers_link(game, DEAD))
    return {name: link for name, link in links.items() if link and same_name(name) not in in_play}


def invitation_key(name: str) -> str:
    return f"chat-link/{name}"


def invitation(opened: OpenGame, name: str, link: str) -> Outgoing:
    subject, text = (worded(opened, kind, "chats") for kind in ("invitation-subject", "invitation"))
    return reply_to(opened, invitation_key(name), name, subject, f"{text} {link}", link)


def invitations(opened: OpenGame, game: Game, but: set[str]) -> Iterator[Outgoing]:
    """Those that `game` calls for, without the ones of these keys."""
    for name, link in invited(game).items() if game.state.phase != "over" else ():
        if invitation_key(name) not in but:
            yield invitation(opened, name, link)
