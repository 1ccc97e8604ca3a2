"""When each text may leave after a dawn or at the night's reminders, so that no wait tells how many players got one.

A forum takes one text at a time. So every player has a turn, whether or not there is anything for them, and all else
waits until the last turn is over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, receipts
from modtool.app.core.outgoing import Kind, digest
from modtool.game.events.night import Dawn, Round
from modtool.venues import is_remote

USUAL_LIMIT = 15  # seconds: for a flood limit that is first met during the turns, and is still being learned
REQUEST_SECONDS = 5  # for the requests that send one text to another computer, and read it back

IN_TURNS = (Kind.RESULT, Kind.CALL_TO_ACT)

_RECORD, _REMINDERS = "turns", "reminders"


@dataclass(frozen=True)
class _LimitAtDawn:
    """The flood limit as known at a dawn. What is learned later depends on how many results were sent."""

    dawn: float
    seconds: float


@dataclass(frozen=True)
class _Reminding:
    """When the turns for a night's reminders began, and the flood limit as known then."""

    deadline: float
    start: float
    seconds: float


def begin_reminders(opened: OpenGame) -> None:
    began = _Reminding(_deadline(opened), opened.now().timestamp(), opened.logged_in.pace())
    opened.records.write(_REMINDERS, [began])


def has_reminded(opened: OpenGame) -> bool:
    return any(one.deadline == _deadline(opened) for one in opened.records.read(_REMINDERS, _Reminding))


def length_of_the_turns(opened: OpenGame) -> timedelta:
    """The longest that they may take."""
    each = max(opened.logged_in.pace(), USUAL_LIMIT) + REQUEST_SECONDS
    return timedelta(seconds=(len(opened.game.state.living) + 1) * each)


def _deadline(opened: OpenGame) -> float:
    return opened.game.state.deadline.timestamp() if opened.game.state.deadline else 0


def _drawn(names: set[str], lot: object) -> dict[str, int]:
    return {name: turn for turn, name in enumerate(sorted(names, key=lambda name: digest(lot, name)), 1)}


@dataclass(frozen=True)
class Timetable:
    """The players' turns. Times are seconds since 1970."""

    start: float
    turns: dict[str, int]  # by player, from 1
    limit: float
    opened: OpenGame
    is_for_reminders: bool = False

    @classmethod
    def of(cls, opened: OpenGame) -> "Timetable":
        """The timetable of the latest dawn, round of One Night, or reminders."""
        game, records = opened.game, opened.records
        dawn = next((event for event in reversed(game.events) if isinstance(event, Dawn | Round)), None)
        for began in records.read(_REMINDERS, _Reminding):
            if not (dawn and dawn.time) or dawn.time.timestamp() < int(began.start):
                turns = _drawn({seat.name for seat in game.state.living}, (game.seed, began.deadline))
                return cls(began.start, turns, began.seconds, opened, is_for_reminders=True)
        if dawn is None or dawn.time is None:
            return cls(0, {}, 0, opened)
        kept = [one for one in records.read(_RECORD, _LimitAtDawn) if one.dawn == dawn.time.timestamp()]
        if not kept:
            records.write(_RECORD, kept := [_LimitAtDawn(dawn.time.timestamp(), opened.logged_in.pace())])
        posted = [one.tried for one in receipts(records) if one.kind is Kind.DAWN and one.tried and not one.void]
        dead = [victim.player for victim in dawn.victims] if isinstance(dawn, Dawn) and game.rules.tell_dead else []
        lot = (game.seed, len(game.events_of(Dawn)), len(game.events_of(Round)))
        turns = _drawn({*(seat.name for seat in game.state.living), *dead}, lot)
        return cls(max([kept[0].dawn + 1, *posted]), turns, kept[0].seconds, opened)

    @property
    def end(self) -> float:
        return self._at(len(self.turns) + 1)

    def turn_of(self, text: Receipt) -> float:
        return self._at(self.turns.get(text.recipient or "", 0))

    def with_a_turn(self, waiting: Sequence[Receipt]) -> list[Receipt]:
        """The results or reminders, and for a player who has none, an answer that was waiting at the start."""
        results = [text for text in waiting if text.kind in IN_TURNS]
        results.sort(key=lambda text: self.turns.get(text.recipient or "", 0))
        answers = [one for one in waiting if one.kind is Kind.ANSWER and one.made <= self.start]
        free = self.turns.keys() - {text.recipient for text in results}
        firsts = {one.recipient: one for one in reversed(answers) if one.recipient in free}
        return [*firsts.values(), *results]

    def _at(self, turn: int) -> float:
        pace, requests = self.opened.logged_in.pace(), REQUEST_SECONDS if is_remote(self.opened.forum_url) else 0
        limit = self.limit or (pace and max(pace, USUAL_LIMIT))
        seconds = limit + max(requests, bool(limit))  # a text that comes on the very second may be turned away
        return self.start + turn * seconds if seconds and self.turns else 0
