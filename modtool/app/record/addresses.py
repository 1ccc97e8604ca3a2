"""Who has which e-mail address, and recording one."""

from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, recording
from modtool.errors import ModtoolError, did_you_mean
from modtool.game.events.seats import Email
from modtool.game.roster import is_email
from modtool.game.state import same_name
from modtool.notes import info
from modtool.phrasebook import phrase


def email(opened: OpenGame, name: str, address: str) -> Plan:
    game, address = opened.game, address.strip().removeprefix("<").removesuffix(">").removeprefix("mailto:")
    if not (is_email(address) and address.isascii()):
        raise ModtoolError(phrase("email.not-an-address", address=address[:80]))
    listed = [*(seat.name for seat in game.state.seats), *game.moderators, *game.reserves, *game.spectators]
    known = next((one for one in listed if same_name(one) == same_name(name)), None)
    if not (name := known or name.strip()):
        raise ModtoolError("Give the name of whoever has that address.")
    for other, theirs in game.addresses.items():
        may_share = same_name(other) == same_name(name) or (game.is_moderator(other) and game.is_moderator(name))
        if theirs.casefold() == address.casefold() and not may_share and other in listed:
            raise ModtoolError(phrase("email.address-taken", address=address, name=other))
    stranger = [] if known else [info("email.not-in-the-game", name=name, guess=did_you_mean(name, listed))]
    return recording(
        opened, [Email(name=name, address=address, time=opened.now())], f"an e-mail address for {name}", *stranger
    )
