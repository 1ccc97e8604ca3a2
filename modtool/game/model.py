"""What a game file says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from modtool.game.custom_roles import CustomRole, CustomTeam
from modtool.game.events import Event
from modtool.game.state import Seat, Spelling, State, same_name
from modtool.settings import Rules

if TYPE_CHECKING:
    from modtool.game.theme import Character, Story

FORMAT = 1

E = TypeVar("E", bound=Event)
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Player:
    name: str
    formerly: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    vote_weight: int = field(default=1, metadata={"most": 100})
    role: str | None = None
    team: str | None = None
    modifiers: tuple[str, ...] = ()
    partner: str | None = None
    target: str | None = None  # whom a lyncher wants voted out
    knows: str | None = None  # what an informed player is told
    email: str | None = None
    line: int = field(default=0, compare=False)


@dataclass(frozen=True, kw_only=True)
class Heading:
    """The keys above the file's first table."""

    format: int = FORMAT
    title: str | None = None
    thread: str | None = None
    vote_thread: str | None = None
    signup_thread: str | None = None
    moderators: tuple[str, ...] = ()
    reserves: tuple[str, ...] = ()  # in the order in which they are offered a seat
    spectators: tuple[str, ...] = ()
    seed: str | None = None
    setup: str | None = None
    introduction: str | None = None  # these two are the moderator's own words for the opening post
    own_rules: str | None = None


@dataclass(frozen=True)
class NewName:
    """What the forum now calls a player's account. The game file keeps the old name."""

    player: str
    called: str
    taken_by: datetime | None  # from when on another account may have had the old name, if one has


@dataclass(frozen=True, kw_only=True)
class Game(Heading):
    rules: Rules = field(default_factory=Rules)
    players: tuple[Player, ...] = ()
    roles: tuple[CustomRole, ...] = ()
    teams: tuple[CustomTeam, ...] = ()
    characters: "tuple[Character, ...]" = ()
    stories: "tuple[Story, ...]" = ()
    events: tuple[Event, ...] = ()  # in the order they happened
    new_names: tuple[NewName, ...] = ()
    new_spellings: tuple[Spelling, ...] = ()  # what those names mean in a vote or an action

    @cached_property
    def addresses(self) -> dict[str, str]:
        """Each e-mail address, by the name of whoever has it. One that was recorded replaces the roster's."""
        given = [*((player.name, player.email) for player in self.players), *self.state.emails]
        return dict({same_name(name): (name, address) for name, address in given if address}.values())

    @cached_property
    def start(self) -> State:
        keys = {same_name(name): player.name for player in self.players for name in (*player.formerly, player.name)}
        return State(
            tuple(
                Seat(
                    key=player.name,
                    name=player.name,
                    formerly=player.formerly,
                    aliases=player.aliases,
                    new_spellings=self.new_spellings,
                    vote_weight=player.vote_weight,
                    role=player.role,
                    team=player.team and player.team.casefold(),
                    modifiers=tuple(modifier.casefold() for modifier in player.modifiers),
                    partner=keys.get(same_name(player.partner or "")),
                    target=keys.get(same_name(player.target or "")),
                    email=player.email,
                )
                for player in self.players
            )
        )

    def replay(self) -> Iterator[tuple[Event, State]]:
        """Each event with the state just after it."""
        return zip(self.events, self._states[1:], strict=True)

    def replay_of(self, kind: type[E]) -> list[tuple[E, State]]:
        """Each event of that kind with the state just after it."""
        return [(event, state) for event, state in self.replay() if isinstance(event, kind)]

    @cached_property
    def _states(self) -> tuple[State, ...]:
        return tuple(accumulate(self.events, lambda state, event: event.apply(state), initial=self.start))

    @property
    def state(self) -> State:
        """The state after the last event."""
        return self._states[-1]

    def rules_at(self, state: State) -> Rules:
        return self.rules.on(state.number, len(state.living)) if self.rules.changes else self.rules

    def first_seat_of(self, name: str) -> Seat:
        """The first seat that had this name. Names in the rules or the deal do not follow a player to another seat."""
        states = (state for state in self._states if same_name(name) in state.known_names)
        return self.state[next(states, self.state).seat_named(name).key]

    def events_of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def is_moderator(self, name: str) -> bool:
        return same_name(name) in self._moderator_names

    @cached_property
    def _moderator_names(self) -> frozenset[str]:
        return frozenset(map(same_name, self.moderators))


def once_per_game(function: Callable[Concatenate[Game, P], T]) -> Callable[Concatenate[Game, P], T]:
    """Keeps a function's results for as long as the game that it was given, which never changes."""

    def remembering(game: Game, /, *given: P.args, **named: P.kwargs) -> T:
        results: dict[object, T] = vars(game).setdefault("_results", {})
        if (key := (function, given, *named.items())) not in results:
            results[key] = function(game, *given, **named)
        return results[key]

    return remembering
