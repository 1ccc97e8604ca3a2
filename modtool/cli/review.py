"""Going through a count's doubts at a terminal, one key each."""

import sys

import click

from modtool.app.core.loader import Loaded
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import described
from modtool.app.day.doubts import possible_targets
from modtool.app.plans import Plan
from modtool.app.record.votes import alias, ruling_on
from modtool.cli.output import carry_out, say
from modtool.day.count import Count
from modtool.errors import ModtoolError
from modtool.game.state import NO_LYNCH
from modtool.votes.ballot import Ballot

_TARGET_KEYS = "123456789bcdefghjklmoprtvwxyz"


def review_doubts(loaded: Loaded) -> None:
    """Asks about each doubt in turn, and records each answer at once."""
    if loaded.inferred:
        raise ModtoolError("Rulings are kept in a game file, and there is none. Make it with: modtool new URL")
    if loaded.game.rules.voting == "private":
        raise ModtoolError("A ballots file needs no rulings. Correct its doubtful lines, and count again.")
    if not sys.stdin.isatty():
        raise ModtoolError("--review needs a terminal. Without it, each doubt comes with the command that settles it.")
    doubts = list({ballot.post.id: ballot for ballot in loaded.count.doubts}.values())
    for place, ballot in enumerate(doubts, 1):
        say(f"\nDoubt {place} of {len(doubts)}: {described(ballot, loaded.count)}")
        key, target, is_nickname = _ask(ballot, loaded.count)
        if key in ("q", ""):
            return
        if key != "s":
            opened = loaded.opened.reopened()
            carry_out(opened, _answer(opened, loaded.count, ballot, target, is_nickname, unvote=key == "u"))


def _ask(ballot: Ballot, count: Count) -> tuple[str, str | None, bool]:
    """The key that was pressed, the target that it stands for, and whether that names a nickname's owner."""
    living = [seat.key for seat in count.state.living]
    offered = (possible_targets(ballot) or [*living, NO_LYNCH]) if ballot.voter else []
    is_nickname = False
    while True:
        targets = dict(zip(_TARGET_KEYS, offered, strict=False))
        say("  " + "  ".join(f"[{key}] {count.name(target)}" for key, target in targets.items()))
        say("  [a] all players  [n] save as a nickname  [u] unvote  [i] ignore  [s] skip  [q] quit")
        key = click.getchar().lower()
        if key in ("q", "s", "", "u", "i", *targets):
            return key, targets.get(key), is_nickname
        if key == "a" or (key == "n" and ballot.typed):
            is_nickname = key == "n"
            offered = living if is_nickname else [*living, NO_LYNCH]
            say(f'  Who is "{ballot.typed}"?' if is_nickname else "  Whom does it count for?")


def _answer(
    opened: OpenGame, count: Count, ballot: Ballot, target: str | None, is_nickname: bool, *, unvote: bool
) -> Plan:
    if is_nickname and target:
        return alias(opened, ballot.typed, opened.game.state[target].name)
    kept = count.beside(ballot)
    if not (target or unvote):
        return ruling_on(opened, ballot.post, count.rest_of_post(ballot))
    takes_back = ballot.takes_back if unvote else None
    return ruling_on(opened, ballot.post, target, unvote=unvote, takes_back=takes_back, also=kept)
