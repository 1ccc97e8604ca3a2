"""A game's sign-ups and confirmations with all that bears on them: its roster, its PMs and the moderator's rulings."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from modtool.app.core.kept import kept_messages
from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import is_entry
from modtool.app.setup.confirmations import confirmed_by_pm, confirms_role, only_confirms_role
from modtool.game.events.phases import Phase
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.order import When
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post
from modtool.roles.setups import last_deal
from modtool.signups import Letter, Said, SignupRuling, Signups, UnclearSignup, read_signups
from modtool.times import show_time

_RULINGS = "signup-rulings"


def signups_in(
    opened: OpenGame,
    posts: Sequence[Post],
    moderators: Collection[str],
    places: int | None = None,
    entrants: Iterable[str] = (),
) -> Signups:
    """Reads the sign-ups. `entrants` count as on the roster. Once play has begun, the confirmed may post anything."""
    game = opened.game_or_blank
    found = read_signups(
        posts,
        moderators,
        places,
        roster=[*(seat.name for seat in game.state.living), *entrants],
        dealt=time_of_deal(game),
        letters=_letters(opened) if opened.inbox else (),
        rulings=signup_rulings(opened) if opened.has_file else (),
    )
    found = replace(found, confirmed=found.confirmed.union(map(same_name, confirmed_by_pm(opened))))
    if not game.events_of(Phase):
        return found
    waiting = {same_name(seat.name) for seat in game.state.living} - found.confirmed
    latest = {same_name(query.said.author): query for query in found.queries}
    return replace(found, queries=tuple(query for key, query in latest.items() if key in waiting))


def time_of_deal(game: Game) -> When | None:
    """When the roles were dealt: None before that, and any time if they were written in by hand."""
    if not game.state.has_roles:
        return None
    deal = last_deal(game)
    return When.at(deal.time) if deal and deal.time else When()


def signup_rulings(opened: OpenGame) -> list[SignupRuling]:
    return opened.records.read(_RULINGS, SignupRuling)


def keep_signup_rulings(opened: OpenGame, rulings: Iterable[SignupRuling]) -> None:
    with opened.records.locked():
        opened.records.write(_RULINGS, [*signup_rulings(opened), *rulings])


def pointed_out(query: UnclearSignup) -> Phrase:
    """Says how an unclear post or PM was taken."""
    if query.taken_as:
        code = "setup.taken-as-both" if query.confirms else "setup.taken-as-command"
    else:
        code = "setup.taken-as-confirming" if query.confirms else "setup.taken-as-talk"
    return phrase(code, where=query.said.where, author=query.said.author, text=query.said.shown, command=query.taken_as)


def _letters(opened: OpenGame) -> Iterator[Letter]:
    """The PMs from before the game, but for entries by code and requests that the host has answered."""
    game = opened.game
    entered: set[str] = set()
    for one in kept_messages(opened):
        if not one.period.startswith("setup") or one.is_typed or one.is_request or one.is_unopened:
            continue
        seat, text = game.state.seat_held_by(one.sender), "\n".join(one.own_lines) or one.subject
        if is_entry(game.rules.entry_code, one.subject) and same_name(one.sender) not in entered:
            entered.add(same_name(one.sender))
            continue
        is_plain = bool(seat and not one.problem and only_confirms_role(game, seat, text))
        where = phrase("setup.said-in-pm", time=show_time(one.sent, game.rules.zone))
        said = Said(one.sender, f"pm/{one.id}", where, text, one.when.placed("inbox", one.number))
        yield Letter(said, is_plain, bool(seat and not one.problem and confirms_role(game, seat, text)))
