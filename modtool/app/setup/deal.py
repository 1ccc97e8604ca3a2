"""Dealing the roles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.app.core.checks import require_roster
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PM, ROLE_PMS, post
from modtool.app.plans import Plan, recording
from modtool.app.setup.theme import theme_doubts
from modtool.errors import ModtoolError, WrongUse
from modtool.game.draws import new_seed
from modtool.game.events.deal import Deal
from modtool.game.events.night import Guns, Round
from modtool.game.ledger import keys_text
from modtool.game.model import Game
from modtool.notes import NEXT, Note, fix, info, objection, secret, warning
from modtool.phrasebook import SettingKey, phrase
from modtool.roles.deal import is_guessable, make_deal, may_have_governor, setup_doubts, unmet_settings
from modtool.roles.definitions import WEREWOLF_PACK
from modtool.roles.problems import role_problems
from modtool.roles.seats import has_team
from modtool.roles.setups import Setup, last_deal, setup_for
from modtool.roles.typed_roles import WOLF_WORD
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
    """Plans a deal, and the post of its commitment. Each of `fixed` is "PLAYER=ROLE" or "PLAYER=TEAM"."""
    require_roster(opened)
    game = opened.game
    _refuse_too_late(game, again)
    chosen, seed = _chosen_setup(game, setup), game.seed or new_seed()
    chosen = replace(chosen, settings=(*chosen.settings, *_dealt_with(game)))
    event = make_deal(game, chosen, seed, _wishes(game, fixed))
    after = opened.ledger.preview([event])
    if mistakes := [message for _, message in role_problems(after)] or mechanics_of(after).problems(after):
        raise ModtoolError(phrase("setup.unplayable", why=mistakes[0]))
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
        raise ModtoolError(phrase("setup.other-setup-named"))
    if text := typed or (before.setup if before else game.setup or game.rules.usual_setup):
        return setup_for(game, text)
    if all(seat.role for seat in game.state.seats):
        raise ModtoolError("Every player already has a role in the game file.", fix("Write their PMs", "pms"))
    raise ModtoolError(phrase("setup.which-setup"), fix("See the names", "setups"))


def _dealt_with(game: Game) -> list[str]:
    return keys_text({name: as_value(getattr(game.rules, name)) for name in mechanics_of(game).dealt_with}).splitlines()


def _wishes(game: Game, fixed: Sequence[str]) -> dict[str, str]:
    wishes: dict[str, str] = {}
    for wish in fixed:
        name, _, role = wish.rpartition("=")
        if not (name.strip() and role.strip()):
            raise WrongUse(phrase("setup.unclear-fixed-seat", typed=wish))
        seat = game.state.seat_named(name)
        if seat.key in wishes:
            raise WrongUse(f"{seat.name} is fixed twice.")
        wishes[seat.key] = role.strip()
    return wishes


def _notes(game: Game, event: Deal, setup: Setup, seed: str, is_sent: bool) -> Iterator[Note]:
    title = setup.title or phrase("setup.the-setup")
    yield info("setup.dealt" if is_sent else "setup.dealt-and-post", setup=title, players=len(event.seats))
    if fixed := [seat.player for seat in event.seats if seat.fixed]:
        yield secret("setup.fixed-seats", names=fixed)
    if event.number > 1:
        yield warning("setup.pms-void")
    for setting in unmet_settings(game, setup):
        yield warning("setup.setting-overruled", setup=title, setting=setting)
    yield from map(objection, setup_doubts(game, setup))
    yield from map(secret, theme_doubts(game))
    yield from _meanings(game, setup)
    if is_guessable(seed):
        yield objection("setup.guessable-seed", fix("Take the deal back", "undo"))


def _what_follows(opened: OpenGame) -> Note:
    if opened.venue:
        return info("core.only-fixes", fix(NEXT, "pms", send=True), fix("Then post the opening", "opening", send=True))
    return info("core.only-fixes", fix(NEXT, "pms"), fix("Then write the opening post", "opening"))


def _meanings(game: Game, setup: Setup) -> Iterator[Note]:
    """How the words were taken that mean other things on other forums, and what the roles need."""
    if may_have_governor(game) and game.rules.pardon_time is None:
        yield warning("setup.governor-needs-time", key=SettingKey("pardon_time"), line='pardon_time = "2 hours"')
    if has_team(game, WEREWOLF_PACK):
        yield secret("setup.wolves-apart")
    elif WOLF_WORD.search(setup.name) and game.rules.mafia_name == "mafia":
        yield info("setup.wolves-as-mafia", key=SettingKey("mafia_name"), line='mafia_name = "wolf pack"')
