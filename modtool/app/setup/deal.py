"""Dealing the roles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.app.core.checks import require_roster
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PM, ROLE_PMS, post
from modtool.app.plans import Plan, recording
from modtool.errors import ModtoolError, WrongUse
from modtool.game.draws import new_seed
from modtool.game.events.deal import Deal
from modtool.game.events.variants import Guns, Round
from modtool.game.ledger import keys_text
from modtool.game.model import Game
from modtool.notes import NEXT, Note, fix, info, objection, secret, warning
from modtool.roles.catalogue import WEREWOLF_PACK, has_team, role_problems
from modtool.roles.deal import is_guessable, make_deal, may_have_governor, setup_doubts, unmet_settings
from modtool.roles.local_words import WOLF_WORD
from modtool.roles.setups import Setup, last_deal, setup_for
from modtool.schema import as_value
from modtool.variants import mechanics_of


def deal(
    opened: OpenGame,
    setup: str | None = None,
    fixed: Sequence[str] = (),
    *,
    again: bool = False,
    format: str | None = None,
) -> Plan:
    """Each of `fixed` is "PLAYER=ROLE" or "PLAYER=TEAM"."""
    require_roster(opened)
    game = opened.game
    _refuse_too_late(game, again)
    chosen, seed = _chosen_setup(game, setup), game.seed or new_seed()
    chosen = replace(chosen, settings=(*chosen.settings, *_dealt_with(game)))
    event = make_deal(game, chosen, seed, _wishes(game, fixed))
    after = opened.ledger.preview([event])
    if mistakes := [message for _, message in role_problems(after)] or mechanics_of(after).problems(after):
        raise ModtoolError(f"That setup cannot be played: {mistakes[0]}")
    text = opened.renderer(format).render("commitment", commitment=event.commitment, deal=event.number)
    return replace(
        recording(opened, [event], f"deal {event.number}"),
        outgoing=(post(f"deal-{event.number}/commitment", text, game),),
        once_committed=(*_notes(after, event, chosen, seed, bool(opened.venue)), _what_follows(opened)),
        voids=(ROLE_PMS, ROLE_PM),
    )


def _refuse_too_late(game: Game, again: bool) -> None:
    if any(isinstance(event, Round | Guns) for event in game.events):
        raise ModtoolError("Players have acted on their roles, so it is too late to deal.", fix("Go back", "undo"))
    if len(game.state.living) < len(game.players):
        raise ModtoolError("A player has died, so it is too late to deal.", fix("Start a new game", "new"))
    if last_deal(game) and not again:
        raise ModtoolError(
            "The roles are already dealt. If you throw that deal away, players will see that you did.",
            fix("See the commitment", "opening"),
            fix("Deal again", "deal", again=True),
        )


def _chosen_setup(game: Game, typed: str | None) -> Setup:
    before = last_deal(game)
    if not typed and game.setup and before and game.setup != before.setup:
        raise ModtoolError("The game file names another setup than was dealt. Say which with --setup.")
    if text := typed or (before.setup if before else game.setup or game.rules.usual_setup):
        return setup_for(game, text)
    if all(seat.role for seat in game.state.seats):
        raise ModtoolError("Every player already has a role in the game file.", fix("Write their PMs", "pms"))
    which = 'Which roles? Add --setup NAME or --setup "2 goon, cop, 6 townie".'
    raise ModtoolError(which, fix("See the names", "setups"))


def _dealt_with(game: Game) -> list[str]:
    return keys_text({name: as_value(getattr(game.rules, name)) for name in mechanics_of(game).dealt_with}).splitlines()


def _wishes(game: Game, fixed: Sequence[str]) -> dict[str, str]:
    wishes: dict[str, str] = {}
    for wish in fixed:
        name, _, role = wish.rpartition("=")
        if not (name.strip() and role.strip()):
            raise WrongUse(f'Write --fix like "Ann=cop" or "Ann=town", not "{wish}".')
        seat = game.state.seat_named(name)
        if seat.key in wishes:
            raise WrongUse(f"{seat.name} is fixed twice.")
        wishes[seat.key] = role.strip()
    return wishes


def _notes(game: Game, event: Deal, setup: Setup, seed: str, is_sent: bool) -> Iterator[Note]:
    title = setup.title or "the setup"
    reminder = "" if is_sent else " Post the commitment before the game."
    yield info(f"Dealt {title} to {len(event.seats)} players.{reminder}")
    if fixed := [seat.player for seat in event.seats if seat.fixed]:
        yield secret(f"Fixed by you, as players will see after the game: {', '.join(fixed)}.")
    if event.number > 1:
        yield warning("any role PM that you have already sent is void. The new one will say that it replaces it.")
    for line in unmet_settings(game, setup):
        yield warning(f"{setup.title} is played with {line}, but your [rules] say otherwise, and they hold.")
    yield from map(objection, setup_doubts(game, setup))
    yield from _meanings(game, setup)
    if is_guessable(seed):
        yield objection(
            "the seed was not made by modtool. Whoever guesses it can work out every role from the commitment. "
            "Unless this is a trial, delete the seed's line before you deal.",
            fix("Take the deal back", "undo"),
        )


def _what_follows(opened: OpenGame) -> Note:
    if opened.venue:
        return info("", fix(NEXT, "pms", send=True), fix("Then post the opening", "opening", send=True))
    return info("", fix(NEXT, "pms"), fix("Then write the opening post", "opening"))


def _meanings(game: Game, setup: Setup) -> Iterator[Note]:
    """How the words were taken that mean other things on other forums, and what the roles need."""
    if may_have_governor(game) and game.rules.pardon_time is None:
        yield warning('a governor needs time before each flip. Set under [rules], for example: pardon_time = "2 hours"')
    if has_team(game, WEREWOLF_PACK):
        yield secret("The werewolves are a team of their own, with their own chat, kill and win.")
    elif WOLF_WORD.search(setup.name) and game.rules.mafia_name == "mafia":
        yield info('The werewolves play as the mafia. To rename it, set under [rules]: mafia_name = "wolf pack"')
