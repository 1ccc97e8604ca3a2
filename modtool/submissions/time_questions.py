"""The order in which submissions were made, and what is asked where that, or whether one was in time, could matter.

The moderator answers with a ruling that calls each submission by a number: "mod: 48213 before 77301",
"mod: 48213 in time" or "mod: 48213 late". That is a line like any other, so every front can enter it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from itertools import chain, combinations, islice, pairwise, product
from textwrap import shorten

from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.notes import Fix, Note, question
from modtool.order import Order, When, is_repeated, order
from modtool.submissions.submission import Submission, moderator_line
from modtool.submissions.verdicts import entering

_PLACES = 10_000  # more than one entry has lines
# Each trial plays the whole night or day again, so only so many unknowns are tried: alone, and in every combination.
MAX_TRIED_ALONE, MAX_COMBINED = 60, 5

_RULING = re.compile(r"(?i)(\d{5}) before (\d{5})\.?|(\d{5}|pasted) (in time|late)\.?")


def in_the_inbox(sent: When) -> When:
    """Spaces out a PM's place, to leave room for the lines of a moderator's PM in the same inbox."""
    return replace(sent, place=sent.place * _PLACES)


def in_an_entry(submissions: Sequence[Submission], entered: When) -> list[Submission]:
    """Dates what the moderator entered at one go. A line with no time of its own happens when it is entered."""
    stream, first = entered.stream or "", entered.place * _PLACES
    return _dated(submissions, entered, lambda place: entered.placed(stream, first + place), f"{stream} {first}")


def in_a_file(submissions: Sequence[Submission], saved: datetime) -> list[Submission]:
    """Dates a file's lines by when it was last saved. Only the last line is known to be that new.

    Rulings and pasted messages may have been added anywhere, so beside those not even the last line is.
    """
    at_some_time = When().seen_by(saved)
    has_only_actions = not any(one.by_moderator or one.is_message for one in submissions)

    def typed_at(place: int) -> When:
        is_newest = has_only_actions and place == len(submissions) - 1
        return (When.at(saved) if is_newest else at_some_time).placed("file", place)

    return _dated(submissions, When.at(saved), typed_at, "file")


def _dated(
    submissions: Sequence[Submission], entered: When, typed_at: Callable[[int], When], source: str
) -> list[Submission]:
    """Gives each its `when`. `submissions` are in their source's own order."""
    has_times = any(one.time and not one.is_message for one in submissions)
    dated = []
    for place, one in enumerate(submissions):
        if one.is_message:
            when = replace(one.when, stream=one.when.stream and f"{one.when.stream} in {source}")
        elif one.time:
            when = When.shown(one.time) if is_repeated(one.time) else When.shown(one.time).placed(source, place)
        else:  # among lines with times, it keeps the place that it was given
            when = When().placed(source, place) if has_times else typed_at(place)
        is_in_the_future = order(when, entered.latest) == "after"
        dated.append(replace(one, when=when if is_in_the_future else when.seen_by(entered.latest), entered=entered))
    return dated


def order_of(one: Submission, other: Submission) -> Order:
    """Which came first. Two pastes may show different zones, so their clocks must agree with the order of pasting."""
    known = order(one.when, other.when)
    if known != "unknown" or one.is_zone_known or other.is_zone_known or one.entered == other.entered:
        return known
    if not (one.time and other.time and one.entered and other.entered):
        return known
    by_clock = order(When.shown(one.time), When.shown(other.time))
    return by_clock if by_clock == order(one.entered, other.entered) else "unknown"


def in_likely_order(submissions: Iterable[Submission]) -> list[Submission]:
    """Sorts them oldest first, by all that is known. Where that is not enough, times are taken as shown."""
    given = list(submissions)
    streams: dict[str | None, list[int]] = {}
    for index in sorted(range(len(given)), key=lambda index: given[index].when.place):
        streams.setdefault(given[index].when.stream, []).append(index)
    moments = [_likely_moment(one) for one in given]
    for stream, indexes in streams.items():
        for earlier, later in reversed(list(pairwise(indexes))) if stream else ():
            if order(given[earlier].when, given[later].when) == "before":
                moments[earlier] = max(min(moments[earlier], moments[later]), given[earlier].when.earliest)
        for earlier, later in pairwise(indexes) if stream else ():
            if order(given[earlier].when, given[later].when) == "before":
                moments[later] = max(moments[earlier], moments[later])
    ranks = {index: rank for rank, index in enumerate(chain.from_iterable(streams.values()))}
    return [given[index] for index in sorted(ranks, key=lambda index: (moments[index], ranks[index]))]


def _likely_moment(submission: Submission) -> datetime:
    when = submission.when
    return max(when.earliest, min(submission.time or when.latest, when.latest))


@dataclass(frozen=True)
class _Unknown:
    """What is not known: whether `one` came before `other`, or with no other, whether it was in time."""

    one: Submission
    other: Submission | None = None


def is_time_ruling(submission: Submission) -> bool:
    return submission.by_moderator and _RULING.fullmatch(submission.text) is not None


class Timing:
    """Follows the rulings on times. Its `submissions` are the others, oldest first."""

    def __init__(self, submissions: Sequence[Submission], game: Game) -> None:
        self._game = game
        self._ruled: set[tuple[str, str]] = set()  # the ids of an earlier submission and a later
        self.submissions = [one for one in submissions if not is_time_ruling(one)]
        for ruling in submissions:
            if ruling.by_moderator and (words := _RULING.fullmatch(ruling.text)):
                if words[1]:
                    self._put_in_order(words[1], words[2])
                else:
                    self._set_against_deadline(words[3].lower(), "after" if words[4].lower() == "late" else "before")

    def questions(
        self,
        ends_otherwise: Callable[[list[Submission]], bool],
        *,
        rivals: Callable[[Seat], str],
        idle: Collection[str],
        refused: Collection[str],
    ) -> tuple[Note, ...]:
        """A question for each thing that is not known and could change the outcome.

        Order is looked at only among seats for which `rivals` gives the same key. `idle` are the ids of submissions
        that ask for nothing, and `refused` of those that a later line of the moderator's is taken to correct.
        """
        sent = [one for one in self.submissions if one.seat and one.seat.alive and one.id not in idle]
        pairs = list(_unordered(sent, rivals))
        faulty = {one.id for one in sent if one.id in refused and not one.is_late(self._game)}
        self._ruled |= {(a.id, b.id) for a, b in pairs if a.id in faulty and a.seat == b.seat and _is_in_a_file(b)}
        orders = (_Unknown(one, other) for one, other in pairs if self._order(one, other) == "unknown")
        unknowns = [
            *(_Unknown(one) for one in reversed(sent) if one.against_deadline(self._game) == "unknown"),
            *islice((unknown for unknown in orders if self._otherwise([unknown])), MAX_TRIED_ALONE),
        ]

        def matters(together: Sequence[_Unknown]) -> bool:
            otherwise = self._otherwise(together)
            return otherwise is not None and ends_otherwise(otherwise)

        deciding = [unknown for unknown in unknowns[:MAX_TRIED_ALONE] if matters([unknown])]
        if not deciding:
            first = unknowns[:MAX_COMBINED]
            groups = chain.from_iterable(combinations(first, size) for size in range(2, len(first) + 1))
            everything = [tuple(unknowns)] if len(unknowns) > len(first) else []
            deciding = next((list(group) for group in chain(groups, everything) if matters(group)), [])
        return tuple(self._asked(deciding))

    def _put_in_order(self, earlier: str, later: str) -> None:
        for one, other in product(self._numbered(earlier), self._numbered(later)):
            self._ruled = self._ruled - {(other.id, one.id)} | {(one.id, other.id)}
            self.submissions = self._with_first(self.submissions, one, other) or self.submissions

    def _set_against_deadline(self, named: str, side: Order) -> None:
        meant = filter(self._looks_in_time, self.submissions) if named == "pasted" else self._numbered(named)
        ids = {one.id for one in meant}
        self.submissions = [replace(one, ruled=side) if one.id in ids else one for one in self.submissions]

    def _numbered(self, number: str) -> list[Submission]:
        return [one for one in self.submissions if _number_of(one) == number]

    def _looks_in_time(self, one: Submission) -> bool:
        """Whether it was pasted with no zone, and is in time unless that zone is another."""
        return not one.is_zone_known and one.against_deadline(self._game) == "unknown" and not one.is_late(self._game)

    def _order(self, one: Submission, other: Submission) -> Order:
        if (one.id, other.id) in self._ruled:
            return "before"
        return "after" if (other.id, one.id) in self._ruled else order_of(one, other)

    def _with_first(self, given: list[Submission], one: Submission, other: Submission) -> list[Submission] | None:
        """Moves `other`, and all that is known to follow it, behind `one`. None if that cannot have been."""
        ids = [each.id for each in given]
        start, end = ids.index(other.id), ids.index(one.id) + 1
        if end <= start + 1:
            return given
        moved = [given[start]]
        staying: list[Submission] = []
        for each in given[start + 1 : end]:
            follows = any(self._order(earlier, each) == "before" for earlier in reversed(moved))
            (moved if follows else staying).append(each)
        return None if moved[-1].id == one.id else [*given[:start], *staying, *moved, *given[end:]]

    def _otherwise(self, unknowns: Sequence[_Unknown]) -> list[Submission] | None:
        """The submissions if each of these was not as it is taken to be."""
        given: list[Submission] | None = self.submissions
        for unknown in unknowns:
            if given and unknown.other:
                given = self._with_first(given, unknown.other, unknown.one)
            elif given:
                side: Order = "before" if unknown.one.is_late(self._game) else "after"
                given = [replace(one, ruled=side) if one.id == unknown.one.id else one for one in given]
        return given

    def _asked(self, deciding: Sequence[_Unknown]) -> Iterator[Note]:
        """The questions. Of order there is one for each player, the latest: its answer often settles the others."""
        lateness = [unknown.one for unknown in deciding if unknown.other is None]
        pasted = list(filter(self._looks_in_time, lateness))
        if pasted:
            late = (self._answer(f"{_quoted(one)} was late", f"{_number_of(one)} late") for one in pasted)
            yield question("night.no-zones", self._answer("They were all in time", "pasted in time"), *late)
        for one in (one for one in lateness if one not in pasted):
            code = "night.time-not-exact" if one.is_zone_known else "night.zone-not-known"
            answers = (self._answer(f"It was {side}", f"{_number_of(one)} {side}") for side in ("in time", "late"))
            yield question(code, *answers, sent=_quoted(one), origin=str(one.origin))
        for unknown in {one.one.seat: one for one in reversed(deciding) if one.other}.values():
            yield self._which_came_last(unknown.one, unknown.other or unknown.one)

    def _which_came_last(self, one: Submission, other: Submission) -> Note:
        answers = (
            self._answer(f"{_quoted(last)} came last", f"{_number_of(first)} before {_number_of(last)}")
            for first, last in ((one, other), (other, one))
        )
        origins = {"origin": str(one.origin), "other_origin": str(other.origin)}
        return question("night.which-came-last", *answers, sent=_quoted(one), other=_quoted(other), **origins)

    def _answer(self, label: str, ruling: str) -> Fix:
        return entering(label, moderator_line(self._game, ruling))


def _unordered(sent: Sequence[Submission], rivals: Callable[[Seat], str]) -> Iterator[tuple[Submission, Submission]]:
    """Pairs, as they stand, whose order no stream shows. One player's come first, and then the latest."""
    groups: dict[str, dict[str | None, list[int]]] = {}
    for index, one in enumerate(sent):
        if one.seat and (one.is_message or one.entered):  # a line that no moderator entered stays where it was put
            groups.setdefault(rivals(one.seat), {}).setdefault(one.when.stream, []).append(index)
    pairs: list[tuple[int, int]] = []
    for streams in groups.values():
        for ones, others in combinations(streams.values(), 2):
            pairs += product(ones, others)
        for stream, indexes in streams.items():
            tied: dict[int, list[int]] = {}
            for index in indexes:
                tied.setdefault(sent[index].when.place if stream else 0, []).append(index)
            pairs += chain.from_iterable(combinations(same, 2) for same in tied.values())
    ranked = sorted((sent[one].seat != sent[other].seat, -max(one, other), -min(one, other)) for one, other in pairs)
    for _, later, earlier in ranked:
        if (sent[-earlier].seat, sent[-earlier].text) != (sent[-later].seat, sent[-later].text):
            yield sent[-earlier], sent[-later]


def _is_in_a_file(one: Submission) -> bool:
    return one.file is not None and not one.is_message


def _number_of(one: Submission) -> str:
    """Five digits to call it by, which stay the same while lines are added above it."""
    identity = f"{one.sender}\n{one.time}\n{one.text}" if one.is_message and one.file else one.id
    return f"{int(sha256(identity.encode(errors='replace')).hexdigest(), 16) % 90_000 + 10_000}"


def _quoted(one: Submission) -> str:
    words = shorten(one.text or one.subject, 80, placeholder="...")
    return f'{one.seat.name if one.seat else one.sender}\'s "{words}"'
