"""Who plays, by the sign-ups so far, and who has yet to confirm."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from modtool.app.mail.inbox import is_entry
from modtool.app.setup.confirmations import is_as_a_player, signups_in
from modtool.app.setup.signups import own_signup_thread, signup_thread, ticked_off
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.core.situation import Situation
from modtool.host.core.ways_on import if_possible
from modtool.posts import Post
from modtool.roles.setups import setup_of
from modtool.signups import Signups, UnclearSignup


def places_at_the_table(situation: Situation) -> int | None:
    setup = setup_of(situation.game)
    if setup is None and not situation.auto:
        return None
    if setup is None:
        raise ModtoolError(f'{situation.opened.path} names no setup to deal. Add at its top: setup = "NAME"')
    kept = signup_thread(situation.opened)
    return ((kept and kept.places) or situation.game.rules.max_players) if setup.fits_roster else setup.players


def has_its_players(situation: Situation) -> bool:
    players, setup = situation.game.players, setup_of(situation.game)
    return bool(players and setup and (setup.fits_roster or len(players) >= setup.players))


def signups_so_far(situation: Situation, entrants: tuple[str, ...] = ()) -> Signups:
    """The sign-ups in the thread and by PM. There are none where a lobby has taken its own."""
    opened, game = situation.opened, situation.game
    if game.rules.venue.has_lobby:
        return signups_in(replace(opened, inbox=False), (), game.moderators)
    found = signups_in(opened, _signup_posts(situation), game.moderators, entrants=entrants)
    if not (game.state.has_roles and game.thread and own_signup_thread(opened)):
        return found
    more = signups_in(opened, opened.read(opened.source_of(game), game.rules).posts, game.moderators)
    # What a player has since confirmed in the game's thread clears up no withdrawal in the other.
    queries = {one.said.key: one for one in (*found.queries, *more.queries)}
    return replace(found, confirmed=found.confirmed | more.confirmed, queries=tuple(queries.values()))


def _signup_posts(situation: Situation) -> Sequence[Post]:
    opened, own = situation.opened, own_signup_thread(situation.opened)
    return opened.read(opened.located(own) if own else opened.source_of(opened.game), opened.game.rules).posts


def at_the_table(situation: Situation) -> tuple[list[str], list[UnclearSignup]]:
    """Who would be dealt to, with those on the roster first, and the doubts that could change that."""
    game, code = situation.game, situation.game.rules.entry_code
    by_code = tuple(one.sender for one in situation.messages if is_entry(code, one.subject) and not one.is_unproven)
    signups, names = signups_so_far(situation, by_code), [player.name for player in game.players]
    setup = setup_of(game)
    takes_more = not situation.auto and setup is not None and setup.fits_roster  # until the moderator says start
    if is_open := takes_more or not has_its_players(situation):
        entrants = [name for name in by_code if same_name(name) not in signups.taken_off] if code else signups.players
        names = list({same_name(name): name for name in (*names, *entrants) if not game.is_moderator(name)}.values())
        names = names[: places_at_the_table(situation)]
    seated = set(map(same_name, names))
    return names, [one for one in signups.queries if (is_open and not code) or same_name(one.said.author) in seated]


def unconfirmed(situation: Situation) -> tuple[list[str], list[UnclearSignup]]:
    """Who has yet to confirm, and what the players have written since the deal that is not clear."""
    game, signups = situation.game, signups_so_far(situation)
    confirmed = {*signups.confirmed, *map(same_name, ticked_off(situation.opened))}
    return (
        [seat.name for seat in game.state.living if same_name(seat.name) not in confirmed],
        [one for one in signups.queries if is_as_a_player(game, one.said.author, one.said.when)],
    )


def has_confirmed(situation: Situation, name: str) -> bool:
    """By PM or in the thread."""
    found = if_possible(partial(unconfirmed, situation)) if situation.game.state.has_roles else None
    return found is not None and name not in found[0]
