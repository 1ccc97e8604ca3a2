"""Who has confirmed their role by PM, and who has said that they are done with a phase."""

import re
from collections.abc import Iterator
from functools import partial

from modtool.app.core.kept import kept_messages
from modtool.app.core.open_game import OpenGame
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.render.role_pm import role_script
from modtool.words.agreeing import confirms, only_confirms
from modtool.words.small_talk import words_of

_SMALL_TALK = {"a", "am", "an", "as", "card", "confirm", "confirming", "i", "im", "is", "my", "role", "the"}
_SMALL_TALK |= {"confirmed", "here", "mod", "thanks"}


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
    cards = [(card.title, card.title, card.team) for _, card in view.get("hand", ())]
    for title, role, team in cards or [(view["role"].title, view["role"].role, view["role"].team_title)]:
        initials = {"".join(word[0] for word in words) for words in map(_words, (title, role)) if len(words) > 1}
        yield {*_words(f"{title} {role} {team}"), *initials}, {*_words(role), *initials}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", words_of(text))
