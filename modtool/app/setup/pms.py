"""The role PMs, and the first post of the thread."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.app.core.chats import open_to_guests
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PM, ROLE_PMS
from modtool.app.plans import Plan, sending
from modtool.app.texts.role_texts import check_roles, first_post, role_texts
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.notes import Note, fix, info, objection, secret, warning
from modtool.phrasebook import SettingKey
from modtool.render.opening import is_open, withheld_settings
from modtool.roles.deal import unmet_settings
from modtool.roles.knowledge import chat_links, chats_of, group_of
from modtool.roles.problems import written_doubts
from modtool.roles.setups import last_deal, setup_of


def role_pms(opened: OpenGame, player: str | None = None, format: str | None = None) -> Plan:
    """Plans the role PMs of the living, or one player's. A substitute's has their uses left and earlier results."""
    notes, game = check_roles(opened), opened.game
    seats = game.state.living if player is None else (_holder(game, player),)
    outgoing = role_texts(opened, game, seats, format)
    notes += [warning("setup.pm-for-the-dead", player=seat.name) for seat in seats if not seat.alive]
    notes += _unlinked_chats(game, seats)
    notes += open_to_guests(opened, again=game.state.phase == "setup")
    notes += map(objection, written_doubts(game))
    if player is not None:
        notes.append(info("setup.pm-for-one", player=seats[0].name))
    return replace(sending(opened, outgoing, notes), folder=ROLE_PMS if player is None else ROLE_PM)


def opening(opened: OpenGame, format: str | None = None) -> Plan:
    notes = check_roles(opened)
    game, setup = opened.game, setup_of(opened.game)
    if setup and game.rules.open_setup is None and not is_open(game):
        notes.append(info("setup.setup-kept-secret", key=SettingKey("open_setup"), line="open_setup = true"))
    if withheld := withheld_settings(game):
        notes.append(secret("setup.settings-left-out", keys=withheld))
    if setup and not last_deal(game):
        later = unmet_settings(game, setup)
        code = "setup.not-dealt-nor-in-force" if later else "setup.not-dealt"
        notes.append(warning(code, fix("Deal", "deal"), settings=later, count=len(later)))
    return sending(opened, [first_post(opened, format)], notes)


def _holder(game: Game, name: str) -> Seat:
    seat = game.state.seat_named(name)
    if same_name(name) not in map(same_name, seat.present_names):
        raise ModtoolError(f"{name} has been replaced by {seat.name}.", fix("Write their PM", "pms", player=seat.name))
    return seat


def _unlinked_chats(game: Game, seats: Sequence[Seat]) -> Iterator[Note]:
    links = chat_links(game)
    unlinked = {chat.kind for seat in seats for chat in chats_of(game, seat) if group_of(seat, chat) not in links}
    if unlinked and game.rules.messages_by != "email":
        entries = ", ".join(f'"{kind}: https://..."' for kind in sorted(unlinked))
        yield warning("setup.chat-without-link", key=SettingKey("chats"), line=f"chats = [{entries}]")
