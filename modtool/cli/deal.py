"""modtool deal, modtool verify"""

import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from modtool.cli.common import (
    command_line,
    copy_option,
    format_option,
    game_option,
    note,
    open_ledger,
    paste,
    renderer_for,
    warn,
)
from modtool.cli.flow import require_sound_roles
from modtool.cli.outbox import ROLE_PM, ROLE_PMS, discard
from modtool.errors import ModtoolError
from modtool.files import MAX_TYPED_BYTES, decode, read_text
from modtool.game.draws import new_seed
from modtool.game.events.deal import Deal
from modtool.game.events.variants import Guns, Round
from modtool.game.ledger import Ledger, keys_text
from modtool.game.model import Game
from modtool.roles.cards import card_of, decoded
from modtool.roles.catalogue import role_problems
from modtool.roles.deal import balance_notes, is_guessable, make_deal, unmet_settings
from modtool.roles.setups import Setup, find_setup, last_deal, setup_for
from modtool.roles.verify import Reveal, RevealedDeal, failures, read_reveal
from modtool.schema import as_value
from modtool.variants import mechanics_of


@click.command()
@click.option("--setup", "typed", metavar="SETUP", help="A name from `modtool setups`, or roles. [default: the game's]")
@click.option("--fix", "fixes", multiple=True, metavar="PLAYER=ROLE", help="Give a player this role, or this team.")
@click.option("--again", is_flag=True, help="Replace the deal. Players will see that you did.")
@game_option
@format_option()
@copy_option
def deal(
    typed: str | None, fixes: tuple[str, ...], again: bool, game_path: Path, format: str | None, copy: bool
) -> None:
    """Deal the roles, and print the commitment to post.

    The deal follows from the game's secret seed. After the game, players can check it with `modtool verify`,
    which also shows them any seat that you fixed.

    \b
    Examples:
      modtool deal --setup matrix6
      modtool deal --setup "2 goon, cop, 1-shot vigilante, 5 vanilla-townie" --fix Ann=town
    """
    ledger = ledger_with_players(game_path)
    game = ledger.game
    _refuse_too_late(game, again)
    setup, seed = _setup(game, typed), game.seed or new_seed()
    setup = replace(setup, settings=(*setup.settings, *_dealt_with(game)))
    event = make_deal(game, setup, seed, _wishes(game, fixes))
    after = ledger.preview([event])
    if mistakes := [message for _, message in role_problems(after)] or mechanics_of(after).problems(after):
        raise ModtoolError(f"That setup cannot be played: {mistakes[0]}")
    text = renderer_for(game, game_path, format).render("commitment", commitment=event.commitment, deal=event.number)
    for name in (ROLE_PMS, ROLE_PM):
        discard(game_path.parent / name)
    ledger.append([event], f"deal {event.number}")
    paste(text, copy)
    _tell(after, event, setup, seed)
    note(f"Next: {command_line(game_path, 'pms')}, then {command_line(game_path, 'opening')}")


def ledger_with_players(path: Path) -> Ledger:
    """A game that has a roster, and no mistake in its roles."""
    ledger = open_ledger(path)
    if not ledger.game.players:
        raise ModtoolError(f"{ledger.path} has no players yet. Add them with: modtool signups THREAD --commit")
    require_sound_roles(ledger)
    return ledger


def _refuse_too_late(game: Game, again: bool) -> None:
    if any(isinstance(event, Round | Guns) for event in game.events):
        raise ModtoolError("Players have acted on their roles, so it is too late to deal. To go back: modtool undo")
    if len(game.state.living) < len(game.players):
        raise ModtoolError("A player has died, so it is too late to deal. Start a new game with: modtool new")
    if last_deal(game) and not again:
        raise ModtoolError(
            "The roles are already dealt; `modtool opening` shows the commitment. "
            "To throw that deal away, add --again: players will see that you did."
        )


def _setup(game: Game, typed: str | None) -> Setup:
    before = last_deal(game)
    if text := typed or (before.setup if before else game.setup or game.rules.usual_setup):
        if not typed and game.setup and before and game.setup != before.setup:
            raise ModtoolError("The game file names another setup than was dealt. Say which with --setup.")
        return setup_for(game, text)
    if all(seat.role for seat in game.state.seats):
        raise ModtoolError("Every player already has a role in the game file. Write their PMs with: modtool pms")
    raise ModtoolError('Which roles? Add --setup NAME (see `modtool setups`) or --setup "2 goon, cop, 6 townie".')


def _dealt_with(game: Game) -> list[str]:
    return keys_text({name: as_value(getattr(game.rules, name)) for name in mechanics_of(game).dealt_with}).splitlines()


def _wishes(game: Game, fixes: tuple[str, ...]) -> dict[str, str]:
    wishes: dict[str, str] = {}
    for fix in fixes:
        name, _, role = fix.rpartition("=")
        if not (name.strip() and role.strip()):
            raise click.UsageError(f'Write --fix like "Ann=cop" or "Ann=town", not "{fix}".')
        seat = game.state.seat_named(name)
        if seat.key in wishes:
            raise click.UsageError(f"{seat.name} is fixed twice.")
        wishes[seat.key] = role.strip()
    return wishes


def _tell(game: Game, event: Deal, setup: Setup, seed: str) -> None:
    note(f"Dealt {setup.title or 'the setup'} to {len(event.seats)} players. Post the commitment before the game.")
    if fixed := [seat.player for seat in event.seats if seat.fixed]:
        note(f"Fixed by you, as players will see after the game: {', '.join(fixed)}.")
    if event.number > 1:
        warn("any role PM that you have already sent is void. Tell its player so.")
    for line in unmet_settings(game, setup):
        warn(f"{setup.title} is played with {line}, but your [rules] say otherwise, and they hold.")
    for advice in () if setup.spare else balance_notes(setup.variants):
        warn(advice)
    if is_guessable(seed):
        warn(
            "the seed was not made by modtool. Whoever guesses it can work out every role from the commitment. "
            "Unless this is a trial: run `modtool undo`, delete the seed's line, and deal again."
        )


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--commitment", "posted", metavar="CODE", help="The commitment that was posted before the game.")
def verify(file: Path, posted: str | None) -> None:
    """Check that a game's deal and draws followed from its seed.

    FILE holds the moderator's closing post, or just its block from BEGIN MODTOOL REVEAL on. No game file is needed.

    \b
    Example:
      modtool verify reveal.txt --commitment 5d41402abc4b2a76...
    """
    if posted is not None and not re.fullmatch("[0-9a-f]{64}", posted := "".join(posted.lower().split())):
        raise click.UsageError("A commitment is 64 letters and digits. Copy all of it from the opening post.")
    name = "the text given" if str(file) == "-" else str(file)
    text = decode(sys.stdin.buffer.read(MAX_TYPED_BYTES), name).text if str(file) == "-" else read_text(file)
    reveal = read_reveal(text, name)
    if found := failures(reveal, posted):
        raise ModtoolError("\n".join(["NOT verified.", *found]))
    paste("\n".join(_report(reveal, posted)))


def _report(reveal: Reveal, posted: str | None) -> list[str]:
    lines = [line for deal in reveal.deals for line in _deal_report(deal, played=deal is reveal.deals[-1])]
    lines += [f'Draw "{draw.purpose}": {draw.result}, from {", ".join(draw.options)}' for draw in reveal.draws]
    repeated = [purpose for purpose, count in Counter(draw.purpose for draw in reveal.draws).items() if count > 1]
    lines += [f'Note: "{purpose}" was drawn more than once.' for purpose in repeated]
    if is_guessable(reveal.seed):
        lines.append("Note: the seed was not made by modtool.")
    if not reveal.deals:
        return [*lines, "The draws follow from the seed. There is no deal, so nothing shows when the seed was chosen."]
    if len(reveal.deals) > 1:
        lines.append(f"Note: the moderator dealt {len(reveal.deals)} times.")
    if fixed := reveal.deals[-1].terms.fixed:
        lines.append(f"Note: the moderator fixed {len(fixed)} of {len(reveal.deals[-1].seats)} seats.")
    lines.append("Verified: the deal and every draw listed follow from the seed.")
    if posted:
        return [*lines, "The commitment is the one that you gave."]
    return [*lines, f"That holds only if this commitment was posted before the game: {reveal.deals[-1].commitment}"]


def _deal_report(deal: RevealedDeal, played: bool) -> list[str]:
    terms, fixed = deal.terms, dict(deal.terms.fixed)
    lines = [f"Deal {terms.number}{'' if played else ' (thrown away)'}, commitment {deal.commitment}"]
    # The name is only a label: say so only where the roles bear it out.
    shipped = find_setup(decoded(terms.setup))
    if shipped and shipped.codes == terms.variants:
        lines.append(f"Setup: {shipped.title}")
    else:
        lines += [f"Note: these are not the roles of {shipped.title} as modtool has it."] if shipped else []
        for cards in terms.variants:
            lines.append("Setup: " + ", ".join(f"{n} {card_of(code).typed}" for code, n in Counter(cards).items()))
    for player, code in deal.seats:
        how = "" if player not in fixed else " (FIXED by the moderator)" if "/" in fixed[player] else " (team FIXED)"
        lines.append(f"  {decoded(player)}: {card_of(code).typed}{how}")
    return [
        *lines,
        *(f"  Next from the deck (for larger hands, then the center): {card_of(code).typed}" for code in deal.spare),
        "",
    ]
