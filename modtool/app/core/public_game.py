"""The game as its players know it, for whatever others may see. All that is not named here is left out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, TypeVar

from modtool.app.core import known_accounts
from modtool.app.core.house_rules import secret_settings
from modtool.app.core.open_game import OpenGame
from modtool.game.events import Event
from modtool.game.events.deal import Deal
from modtool.game.events.night import Dawn, Round
from modtool.game.events.phases import Done, Dusk
from modtool.game.ledger import Ledger
from modtool.game.model import Game, Player
from modtool.game.records import Records
from modtool.settings import rules_for

T = TypeVar("T")

_UNKNOWN_ROLE = "secret"


def public_game(game: Game) -> Game:
    """The game as players know it. Once there are roles, every player has the same unknown one."""
    role, preset = _UNKNOWN_ROLE if game.state.has_roles else None, rules_for(game.rules.preset)
    return Game(
        title=game.title,
        thread=game.thread,
        vote_thread=game.vote_thread,
        signup_thread=game.signup_thread,
        moderators=game.moderators,
        reserves=game.reserves,
        spectators=game.spectators,
        introduction=game.introduction,
        own_rules=game.own_rules,
        rules=replace(game.rules, **{name: getattr(preset, name) for name in secret_settings(game)}),
        players=tuple(
            Player(name=one.name, formerly=one.formerly, aliases=one.aliases, email=one.email, role=role)
            for one in game.players
        ),
        events=tuple(replace(event, line=0) for event in _public_events(game)),
        new_names=game.new_names,
        new_spellings=game.new_spellings,
    )


def _public_events(game: Game) -> Iterator[Event]:
    for event in game.events:
        when = {one.name: getattr(event, one.name) for one in fields(Event)}
        # A phase ends once everyone is done, so that much is known.
        if event.is_public(game.rules) or (isinstance(event, Done) and game.state.all_done):
            yield event
        elif isinstance(event, Dawn | Dusk | Round):
            yield type(event)(**when)
        elif isinstance(event, Deal):
            yield Deal(number=event.number, commitment=event.commitment, setup="", variants=(), seats=(), **when)


@dataclass(frozen=True)
class _PublicRecords(Records):
    def read(self, name: str, kind: Callable[..., T]) -> list[T]:
        if name != known_accounts.RECORD:
            raise RuntimeError(f"The record {name} may hold secrets, and the public game does not have it.")
        return super().read(name, kind)

    def write(self, name: str, entries: Iterable[Any]) -> None:
        raise RuntimeError("Nothing is recorded from the public game.")


@dataclass(frozen=True)
class PublicGame(OpenGame):
    """An open game that can only be looked at. It has neither the file's text, nor the outbox, nor the players' PMs."""

    @cached_property
    def ledger(self) -> Ledger:
        self.require_file()
        whole = Ledger.open(self.path)
        return Ledger(self.path, public_game(whole.game), replace(whole.content, text=""))

    @property
    def records(self) -> Records:
        return _PublicRecords(self.path)
