"""Who plays, and who took over whose seat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from modtool.infer.evidence import Evidence
from modtool.infer.posted_counts import PostedCount
from modtool.phrasebook import Phrase, phrase

_NEVER = 10**12
_POSTS_TO_ANNOUNCE = 10  # a substitute may speak before the moderator does


@dataclass(frozen=True)
class Handover:
    leaver: str
    substitute: str
    post: int | None
    why: Phrase


@dataclass
class Seating:
    """Seats as they are put together. Each is a list of its holders, in order."""

    evidence: Evidence
    seats: list[list[str]] = field(default_factory=list)
    handovers: list[Handover] = field(default_factory=list)
    returns: list[Handover] = field(default_factory=list)  # a dead player comes back in another seat

    def seat_of(self, name: str) -> list[str] | None:
        return next((seat for seat in self.seats if name in seat), None)

    def add(self, name: str) -> list[str]:
        seat = self.seat_of(name)
        if seat is None:
            seat = [name]
            self.seats.append(seat)
        return seat

    def join(self, handover: Handover) -> None:
        old, new = self.add(handover.leaver), self.add(handover.substitute)
        if old is not new:
            old += new
            self.seats.remove(new)
            self.handovers.append(handover)
        elif handover.post is not None and self.last_seen([handover.substitute]) > self.last_seen(old[-1:]):
            old.remove(handover.substitute)
            old.append(handover.substitute)

    def counts_of(self, names: Sequence[str]) -> set[int]:
        return {number for name in names for number in self.evidence.counted_in.get(name, ())}

    def posts_of(self, names: Sequence[str]) -> list[int]:
        return sorted(post.number for name in names for post in self.evidence.posts_by.get(name, ()))

    def first_seen(self, names: Sequence[str]) -> int:
        return min((*self.counts_of(names), *self.posts_of(names)), default=_NEVER)

    def last_seen(self, names: Sequence[str]) -> int:
        return max((*self.counts_of(names), *self.posts_of(names)), default=-1)

    def played_together(self, one: str, other: str) -> bool:
        """Whether the counts name both for long. One that is only half corrected may name two holders of a seat."""
        first, second = self.seat_of(one) or [one], self.seat_of(other) or [other]
        ours, theirs = self.counts_of(first), self.counts_of(second)
        shared = len(ours & theirs)
        return first is not second and (shared > 3 or (shared > 0 and 2 * shared > len(ours | theirs)))

    def announced_dead(self, names: Sequence[str], start: int = 0, end: int = _NEVER) -> bool:
        return any(start <= post <= end for name in names for post in self.evidence.death_posts.get(name, ()))


def find_seats(evidence: Evidence, replaced: Sequence[tuple[str, str]], alive: Sequence[str]) -> Seating:
    seating = Seating(evidence)
    for name in _players(evidence):
        seating.add(name)
    for leaver, substitute in replaced:
        seating.join(Handover(leaver, substitute, None, phrase("infer.replaced")))
    seated = {substitute for _, substitute in replaced}
    for rule in (_announced, _listed_together, _swapped_in_counts, _named_together, _filling_a_vacancy):
        for handover in rule(seating):
            overruled = handover.substitute in seated or handover.leaver in alive
            if not overruled and (rule is _announced or handover.substitute not in alive):
                seating.join(handover)
    for name in alive:
        seating.add(name)
    given = {*alive, *(name for pair in replaced for name in pair)}
    seating.seats = [seat for seat in seating.seats if given & set(seat) or not _is_no_player(seat, seating)]
    return seating


def _players(evidence: Evidence) -> list[str]:
    listed = [seat.name for seat in evidence.listed if seat.name in evidence.people]
    if evidence.whole_counts:
        first = evidence.whole_counts[0].post.number
        dead = {death.name for notice in evidence.notices if notice.number <= first for death in notice.deaths}
        listed = [name for name in listed if name in evidence.counted_in or name in dead]
    elif not listed:
        listed = [name for name in evidence.posts_by if name in evidence.people and evidence.votes_by(name)]
    return [*listed, *evidence.counted_in]


def _announced(seating: Seating) -> Iterator[Handover]:
    for notice in seating.evidence.later:
        for leaver, substitute in notice.handovers:
            handover = Handover(leaver, substitute, notice.number, phrase("infer.in-post", post=notice.number))
            died = seating.announced_dead([substitute], end=notice.number - 1)
            if died and seating.seat_of(leaver) and seating.played_together(leaver, substitute):
                if all(known.substitute != substitute for known in seating.returns):
                    seating.returns.append(handover)
            elif leaver != substitute and not seating.played_together(leaver, substitute):
                yield handover


def _listed_together(seating: Seating) -> Iterator[Handover]:
    for line in seating.evidence.listed:
        yield from _in_turn(seating, line.authors, phrase("infer.in-opening"))


def _named_together(seating: Seating) -> Iterator[Handover]:
    """Handovers from talk of replacement in unknown words, about just two people, of whom one is new."""
    for notice in seating.evidence.later:
        names = set(notice.leaving)
        if len(names) == 2 and any(seating.first_seen([name]) >= notice.number for name in names):
            yield from _in_turn(seating, sorted(names), phrase("infer.in-post", post=notice.number))


def _in_turn(seating: Seating, names: Sequence[str], why: Phrase) -> Iterator[Handover]:
    for earlier, later in pairwise(sorted(names, key=lambda name: seating.first_seen([name]))):
        old, new = seating.seat_of(earlier) or [earlier], seating.seat_of(later) or [later]
        if old is not new and not seating.played_together(earlier, later) and _took_turns(seating, old, new):
            yield Handover(earlier, later, None, why)


def _took_turns(seating: Seating, old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the leaver stopped posting, but for a goodbye, once the substitute had begun."""
    posts = seating.posts_of(new)
    return not posts or sum(number > posts[min(2, len(posts) - 1)] for number in seating.posts_of(old)) < 3


def _swapped_in_counts(seating: Seating) -> Iterator[Handover]:
    """Handovers where one name leaves the counts for good, with no death, just as another enters them."""
    for before, after in pairwise(seating.evidence.whole_counts):
        for name in after.named:
            new = seating.seat_of(name) or []
            if min(seating.counts_of(new), default=0) > before.post.number:
                leavers = [old for old in _gone(seating, before, after) if _took_turns(seating, old, new)]
                if leavers:
                    old = min(leavers, key=lambda seat: _leaver_rank(seating, seat, after.post.number))
                    why = phrase("infer.in-counts", before=before.post.number, after=after.post.number)
                    yield Handover(old[-1], new[0], None, why)


def _gone(seating: Seating, before: PostedCount, after: PostedCount) -> Iterator[list[str]]:
    for name in before.named:
        seat = seating.seat_of(name)
        left = seat and max(seating.counts_of(seat)) < after.post.number
        if seat and left and not seating.announced_dead(seat, before.post.number, after.post.number):
            yield seat


def _leaver_rank(seating: Seating, seat: Sequence[str], until: int) -> tuple[bool, int]:
    """Ranks the likeliest leaver lowest: one whose replacement was sought, then the one quiet for longest."""
    return not _replacement_sought(seating, seat, until), max(seating.posts_of(seat), default=-1)


def _replacement_sought(seating: Seating, seat: Sequence[str], until: int) -> bool:
    posts = seating.posts_of(seat)
    since = max([0, *posts[-2:-1], *(h.post or 0 for h in seating.handovers if h.substitute in seat)])
    return any(since < notice.number <= until and seat[-1] in notice.leaving for notice in seating.evidence.later)


def _filling_a_vacancy(seating: Seating) -> Iterator[Handover]:
    """Handovers where someone whom no count names plays on, while one seat is vacant or its holder never posts."""
    evidence = seating.evidence
    for name, posts in evidence.posts_by.items():
        is_outsider = name in evidence.people and not seating.seat_of(name)
        votes = evidence.votes_by(name) if is_outsider else []
        if not votes:
            continue
        arrived = posts[0].number
        quiet = [s for s in seating.seats if _took_turns(seating, s, [name]) and not seating.announced_dead(s)]
        unheard = [seat for seat in quiet if not seating.posts_of(seat[-1:])]
        if evidence.last_whole_count > votes[0]:
            # The counts pass this voter over, so it takes steady play to be more than a spectator.
            vacant = [seat for seat in unheard if len(votes) > 2 and seating.last_seen(seat) > votes[0]]
        else:
            vacant = [seat for seat in unheard if evidence.people.meant(seat[-1], [name])]
            vacant = vacant or [
                seat for seat in quiet if _replacement_sought(seating, seat, arrived + _POSTS_TO_ANNOUNCE)
            ]
        if len(vacant) == 1:
            yield Handover(vacant[0][-1], name, None, phrase("infer.joined-in", post=arrived))


def _is_no_player(seat: Sequence[str], seating: Seating) -> bool:
    """Whether it never posts and the counts soon drop it. Such a name was a remark or a misspelling."""
    if seating.posts_of(seat) or seating.announced_dead(seat):
        return False
    whole, counted_in = seating.evidence.whole_counts, seating.counts_of(seat)
    return bool(whole) and whole[0].post.number not in counted_in and len(counted_in) < 3
