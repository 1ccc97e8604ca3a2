"""What nights and abilities did, in any kind of game. Outcomes are stored, so a later rule cannot change them."""

from dataclasses import dataclass, replace
from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.state import State

DayOutcome = Literal["killed", "backfired", "missed", "absorbed", "learned", "pardoned", "cured"]


@dataclass(frozen=True, kw_only=True)
class Deed:
    """An action that was taken, and how it went."""

    player: str
    ability: str
    verb: str
    targets: tuple[str, ...] = ()  # as submitted
    reached: tuple[str, ...] = ()  # where they differ from the targets
    worked: bool = True
    why: str | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """What an information action learned: a word, or a list of names or abilities."""

    player: str
    ability: str
    reads: str | None = None
    target: str | None = None  # the name that the player is told
    result: str | tuple[str, ...]
    written: bool = False  # by the moderator
    sent: bool = True


@dataclass(frozen=True, kw_only=True)
class Notice:
    """Something that a player is told without having asked."""

    player: str
    kind: Literal[
        "fruit", "friendly", "neighbor", "joined", "cannot-vote", "blocked", "drawn", "message", "visited", "letter",
        "gift",
    ]  # fmt: skip
    about: str | None = None  # a player; the moderator's `message`; a player's `letter`; how to use a `gift`
    sent: bool = True


@dataclass(frozen=True, kw_only=True)
class Victim:
    """A death as the dawn post tells it. What the settings hid that night is absent."""

    player: str
    flip: str | None = None
    cause: str | None = None


class Dawn(Event):
    """The night is resolved. Whoever it killed has a `death` just before this."""

    type = "dawn"
    secrecy = "summary"
    victims: tuple[Victim, ...] = ()
    actions: tuple[Deed, ...] = ()
    results: tuple[Result, ...] = ()
    notices: tuple[Notice, ...] = ()
    rulings: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        if state.phase != "night" or state.ended:
            raise ModtoolError("A night is resolved once, after it has begun. Remove this entry or add the night.")
        entries: tuple[Deed | Result | Notice, ...] = (*self.actions, *self.results, *self.notices)
        for entry in entries:
            state.seat_named(entry.player)
        for notice in self.notices:
            if notice.kind == "cannot-vote":
                seat = state.seat_named(notice.player)
                state = state.changed(seat, cannot_vote=(*seat.cannot_vote, state.seat_named(notice.about or "").key))
        return replace(state, ended=True)


class Use(Event):
    """One use of a limited ability is spent, by night or by day."""

    type = "use"
    secrecy = "secret"
    player: str
    ability: str

    def apply(self, state: State) -> State:
        state.seat_named(self.player)
        return state


class Become(Event):
    """A player's role and modifiers are now these. `spent` lists the new role's uses that are already gone."""

    type = "become"
    secrecy = "secret"
    player: str
    role: str
    team: str | None = None
    modifiers: tuple[str, ...] = ()
    spent: tuple[str, ...] = ()
    cause: Literal["backup", "enabler", "recruited", "converted"] | None = None

    def apply(self, state: State) -> State:
        modifiers = tuple(map(str.casefold, self.modifiers))
        seat = state.seat_named(self.player)
        return state.changed(seat, role=self.role, team=self.team or seat.team, modifiers=modifiers)


class DayAction(Event):
    """A player used an ability by day. Whoever it killed has a `death` just after this."""

    type = "day-action"
    secrecy = "secret"
    player: str
    ability: str
    target: str
    outcome: DayOutcome
    why: str = ""
    results: tuple[Result, ...] = ()

    def apply(self, state: State) -> State:
        state.living_seat(self.player)
        state.living_seat(self.target)
        return state


class Guns(Event):
    """The mafia's bullets, and whose guns are loaded, as a night of Russian Roulette ends."""

    type = "guns"
    secrecy = "secret"
    bullets: int
    loaded: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        for name in self.loaded:
            state.seat_named(name)
        return state


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One turn's choice. Cards and players go by the roster's names."""

    card: str  # where the card that acts was dealt
    step: str
    targets: tuple[str, ...] = ()


class Round(Event):
    """One round of One Night's choices is closed, and they can no longer change."""

    type = "round"
    secrecy = "summary"
    choices: tuple[Choice, ...] = ()
    lines: tuple[str, ...] = ()  # those of the actions file that it used up
    file: str | None = None  # that file's name

    def apply(self, state: State) -> State:
        if state.phase != "night" or state.ended:
            raise ModtoolError("A round belongs to a night that is running. Remove this entry or add the night.")
        return state
