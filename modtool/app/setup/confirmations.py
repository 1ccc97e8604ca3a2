"""Reading who has signed up and confirmed, by all that bears on it: the roster, the PMs and the moderator's rulings."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from modtool.app.core.kept import kept_messages
from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import is_entry
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.order import When, order
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post
from modtool.render.role_pm import role_script
from modtool.roles.definitions import find_role
from modtool.roles.setups import last_deal
from modtool.signups import Letter, Said, SignupRuling, Signups, UnclearSignup, read_signups
from modtool.times import show_time
from modtool.words.agreeing import confirms, only_confirms
from modtool.words.courtesy import HEDGE
from modtool.words.small_talk import words_of

_RULINGS = "signup-rulings"
_SMALL_TALK = {"a", "am", "an", "as", "card", "confirm", "confirming", "i", "im", "is", "my", "role", "the"}
_SMALL_TALK |= {"confirmed", "here", "mod", "thanks"}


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


def is_as_a_player(game: Game, author: str, when: When) -> bool:
    """Whether they hold a seat, and wrote then with its role in hand. A substitute's sign-up is from before that."""
    taken = [
        When.at(one.time) for one in game.events_of(Replace) if one.time and same_name(one.by) == same_name(author)
    ]
    since = filter(None, [time_of_deal(game), *taken])
    return bool(game.state.seat_held_by(author)) and all(order(when, one) != "before" for one in since)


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
        if not one.period.startswith("setup") or one.is_typed or one.is_request or one.is_unopened or one.answers:
            continue
        if one.is_unproven or one.is_automatic:
            continue
        seat, text = game.state.seat_held_by(one.sender), "\n".join(one.own_lines) or one.subject
        if is_entry(game.rules.entry_code, one.subject) and same_name(one.sender) not in entered:
            entered.add(same_name(one.sender))
            continue
        is_plain = bool(seat and not one.problem and only_confirms_role(game, seat, text))
        where = phrase("setup.said-in-pm", time=show_time(one.sent, game.rules.zone))
        said = Said(one.sender, f"pm/{one.id}", where, text, one.when.placed("inbox", one.number))
        yield Letter(said, is_plain, bool(seat and not one.problem and confirms_role(game, seat, text)))


def confirms_role(game: Game, seat: Seat, text: str) -> bool:
    """Whether a PM confirms in so many words, or by naming the role as its role PM asks."""
    return confirms(text, partial(names_role, game, seat))


def only_confirms_role(game: Game, seat: Seat, text: str) -> bool:
    """Whether it confirms, and has nothing else but small talk and a signature."""
    names = [words_of(name) for name in game.moderators]
    signature = words_of(seat.name)
    is_own = confirms_role(game, seat, text)
    return is_own and only_confirms(text, lambda words: words == signature or names_role(game, seat, words), names)


def names_role(game: Game, seat: Seat, words: str) -> bool:
    """Whether the words name the role that their PM shows. An answer must not bear out more than that."""
    said = set(_words(words)) - _SMALL_TALK - set(_words(seat.name))
    return any(said <= whole and said & own for whole, own in _titles(game, seat))


def confirmed_by_pm(opened: OpenGame) -> list[str]:
    """The living players who have confirmed their roles by PM."""
    if not opened.inbox:
        return []
    game, kept = opened.game, kept_messages(opened)
    held = ((game.state.seat_held_by(one.sender), one) for one in kept if one.period and not one.problem)
    keys = {
        seat.key for seat, one in held if seat and confirms_role(game, seat, "\n".join(one.own_lines) or one.subject)
    }
    return [seat.name for seat in game.state.living if seat.key in keys]


def _titles(game: Game, seat: Seat) -> Iterator[tuple[set[str], set[str]]]:
    """For each role or card: every word that may stand in its name, and those that are more than its team's."""
    if seat.role is None:
        return
    view = role_script(game, seat, {}).view
    if character := view.get("character"):
        yield (
            set(_words(f"{character.name} {view['role'].title if 'role' in view else ''}")),
            set(_words(character.name)),
        )
    cards = [(card.title, card.title, card.team) for _, card in view.get("hand", ())]
    for title, role, team in cards or [(view["role"].title, view["role"].role, view["role"].team_title)]:
        initials = {"".join(word[0] for word in words) for words in map(_words, (title, role)) if len(words) > 1}
        short = initials | _short_names(game, role)
        yield {*_words(f"{title} {role} {team}"), *short}, {*_words(role), *short}


def _short_names(game: Game, title: str) -> set[str]:
    """Such as "doc". A Jailkeeper's "jk" is left out, since it may take an action back."""
    role = find_role(title, game.roles)
    return {name for name in (role.aliases if role else ()) if name.isalpha() and not HEDGE.search(name)}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", words_of(text))
