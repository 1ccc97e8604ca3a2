"""The words of a role PM and of the opening post, for the jobs that send them and for the outbox that checks them."""

from collections.abc import Sequence
from dataclasses import replace

from modtool.app.core.chats import is_on_the_forum
from modtool.app.core.checks import another_deal, require_playable, require_roster
from modtool.app.core.links import day_links
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import pm
from modtool.app.core.outgoing import FIRST_POST, Outgoing
from modtool.errors import ModtoolError
from modtool.game.events.night import Become
from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.notes import Note, warning
from modtool.phrasebook import phrase
from modtool.render.announcements import render_first_post
from modtool.render.role_pm import role_message
from modtool.roles.deal import setup_problems
from modtool.roles.knowledge import ReadLink, chat_links


def role_texts(opened: OpenGame, game: Game, seats: Sequence[Seat], format: str | None = None) -> list[Outgoing]:
    game = _as_sent(opened, game)
    renderer, plain, links = opened.pm_renderer(format), opened.pm_renderer("text"), chat_links(game)
    links |= {group: ReadLink(url) for group, url in links.items() if is_on_the_forum(opened, url)}
    return [pm(role_key(game, seat), role_message(game, seat, renderer, plain, links)) for seat in seats]


def first_post(opened: OpenGame, format: str | None = None) -> Outgoing:
    """Writes the opening post. Once the game has begun, the living, the dead and links to the days stand above it."""
    check_roles(opened)
    links = day_links(opened)  # before the renderer, since reading the thread tells which forum it is on
    text = render_first_post(_as_sent(opened, opened.game), opened.renderer(format), links)
    return Outgoing(key=FIRST_POST, body=text, thread=opened.game.thread)


def check_roles(opened: OpenGame) -> list[Note]:
    """Warns of each mistake in the roles. What is sent cannot be taken back, so before the game it raises."""
    require_roster(opened)
    problems = setup_problems(opened.game)
    if not problems:
        require_playable(opened.game)
    if problems and opened.game.state.phase == "setup":
        raise ModtoolError(phrase("core.problems", problems=problems), *another_deal(opened.game))
    return [warning("core.error", error=problem) for problem in problems]


def role_key(game: Game, seat: Seat) -> str:
    """Gives the key of a seat's role PM. A changed role gets a new key, and so does a player's second seat."""
    changed = [then.seat_named(event.player).key for event, then in game.replay() if isinstance(event, Become)]
    changes = changed.count(seat.key)
    takers = [*(player.name for player in game.players), *(event.by for event in game.events_of(Replace))]
    seats = sum(same_name(name) == same_name(seat.name) for name in takers)
    return f"role-pm/{seat.name}" + (f"/seat-{seats}" if seats > 1 else "") + (f"/{changes + 1}" if changes else "")


def _as_sent(opened: OpenGame, game: Game) -> Game:
    """Gives the game as its texts tell it. With a forum account and no mailbox they ask for PMs, which it can read."""
    is_by_pm = opened.venue and not opened.by_email
    return replace(game, rules=replace(game.rules, messages_by="pm")) if is_by_pm else game
