"""Who sits in which seat at a post, as far as the roster and the thread so far can tell."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property

from rapidfuzz.distance import OSA

from modtool.game.events.seats import Replace
from modtool.game.state import Seat, State, same_name
from modtool.game.timeline import Timeline
from modtool.markup import spoken_text
from modtool.posts import Post
from modtool.votes.ballot import Ballot
from modtool.votes.english import COMMAND_WORDS, COMMON
from modtool.votes.name_rules import Fit, rule_that_fits
from modtool.votes.names import Match, fold, match_name
from modtool.votes.spelling import WORD

_POSTS_OF_A_PLAYER = 3  # in one day
_PLAIN_WORD = re.compile(r"[a-z\d]+")


class NameMatcher:
    """Matches typed names against everyone whom a vote could name. It remembers its answers."""

    def __init__(
        self, seats: tuple[Seat, ...], moderators: tuple[Seat, ...], gone: set[str], to_come: set[str]
    ) -> None:
        self.seats, self.gone, self.to_come = tuple(seats), gone, to_come
        self.moderators = tuple(moderators)  # players vote for them in jest; they take part in matching as the dead do
        self._names = {name for seat in (*seats, *moderators) for name in seat.all_names}
        self.match, self.has_fit = cache(self._match), cache(self._has_fit)

    def _match(self, typed: str) -> Match:
        match = match_name(typed, self.seats + self.moderators, self.gone, self.to_come)
        if match.seat in self.moderators and match.fit == Fit.GUESS:
            return match_name(typed, self.seats, self.gone, self.to_come)
        return match

    def _has_fit(self, typed: str, weakest: Fit) -> bool:
        """Could it be anyone's name, down to that grade? Far quicker than a match that finds nobody."""
        folded = fold(typed)
        return bool(typed) and (typed in self._names or any(rule_that_fits(folded, n, weakest) for n in self._names))

    def clear_seat(self, typed: str) -> Seat | None:
        """The seat that this names beyond doubt."""
        match = self.match(typed) if self.has_fit(typed, Fit.CLEAR) else None
        return match.seat if match and match.sure and (match.fit or 0) <= Fit.CLEAR else None

    def is_moderator(self, typed: str) -> bool:
        return any(rule_that_fits(fold(typed), seat.name, Fit.CLEAR) for seat in self.moderators)

    def without_names(self, text: str) -> tuple[list[Seat], list[str]]:
        """The seats that the text clearly names, in order, and its other words as `fold` leaves them."""
        found, seats, others = WORD.findall(text), [], []
        while found:
            sizes = range(min(len(found), 3) if self.has_longer_name(found[0]) else 1, 0, -1)
            named = ((size, self.seat_in_a_sentence(" ".join(found[:size]))) for size in sizes)
            size, seat = next((entry for entry in named if entry[1]), (1, None))
            seats += [seat] if seat and seat not in seats else []
            others += [] if seat else [fold(found[0])]
            del found[:size]
        return seats, others

    def seat_in_a_sentence(self, words: str) -> Seat | None:
        """The seat that words in a sentence name. A short word, or one that commands use, must be the whole name."""
        folded = fold(words)
        weakest = Fit.WHOLE if len(folded) < 3 or folded in COMMON or folded in COMMAND_WORDS else Fit.CLEAR
        return self.clear_seat(words) if self.has_fit(words, weakest) else None

    def has_longer_name(self, start: str) -> bool:
        return fold(start) in self._starts

    @cached_property
    def _starts(self) -> set[str]:
        names = (fold(name) for seat in self.seats for name in seat.all_names)
        return {name[:size] for name in names for size in range(len(name))}


class Attendance:
    """Remembers who posted last. Where a handover is not recorded, that shows who holds the seat."""

    def __init__(self, moderators: Iterable[str], earlier: Sequence[Post]) -> None:
        self._moderators = tuple(Seat(name, name, alive=False) for name in moderators)
        latest = {post.author: post.number for post in earlier}
        self._latest = {same_name(author): number for author, number in latest.items()}
        self._matcher: NameMatcher | None = None

    def note(self, post: Post) -> None:
        self._latest[same_name(post.author)] = post.number

    def matcher(self, state: State) -> NameMatcher:
        gone: set[str] = set()
        to_come: set[str] = set()
        for seat in state.shared_seats:
            holders = (seat.name, *seat.formerly)
            seen = {name: self._latest[same_name(name)] for name in holders if same_name(name) in self._latest}
            if seen:
                gone |= seen.keys() - {max(seen, key=seen.__getitem__)}
                to_come |= set(holders) - seen.keys()
        last = self._matcher  # an unchanged one is kept, with the matches that it has made
        if last is None or (last.seats, last.gone, last.to_come) != (state.seats, gone, to_come):
            last = self._matcher = NameMatcher(state.seats, self._moderators, gone, to_come)
        return last


def replacement_to_come(post: Post, day: Timeline) -> tuple[Replace, Seat] | None:
    """The replacement that seats this post's author later today, and that seat as it is at the post."""
    for step in day.steps:
        for event in step.events if step.post > post.number else ():
            if isinstance(event, Replace) and same_name(event.by) == same_name(post.author):
                seat = seat_of_author(post.author, step.state)
                return (event, day.state_at(post.number)[seat.key]) if seat else None
    return None


def was_replaced(author: str, state: State) -> bool:
    return any(same_name(author) in map(same_name, seat.replaced) for seat in state.seats)


def seat_of_author(author: str, state: State) -> Seat | None:
    """The seat that this author votes from. Someone who died and then replaced in has the living one."""
    wanted = same_name(author)
    held = state.seats_by_holder.get(wanted, [])
    if len(held) == 1:
        return held[0]
    return max(held, key=lambda seat: (seat.alive, same_name(seat.name) == wanted), default=None)


class Outsiders:
    """Judges outsiders' votes by all posts in hand, so a doubt that rests on a seat's silence ends when it posts."""

    def __init__(self, day: Timeline) -> None:
        posts = (*day.earlier, *day.posts)
        self._first = {post.author: post.number for post in reversed(posts)}
        self._last = {same_name(post.author): post.number for post in posts}
        self._today = Counter(post.author for post in day.posts)
        self._announcements = [post for post in posts if day.game.is_moderator(post.author)]
        self._named_in = cache(self._naming)

    def judged(self, ballot: Ballot, state: State) -> Ballot:
        """Makes the vote a doubt, unless every seat is seen in other hands and nothing ties its author to the game."""
        author, named = ballot.post.author, self._named_in(ballot.post.author)
        seats = sorted(state.living, key=lambda seat: (self._last_post(seat), seat.key))
        silent = [seat for seat in seats if self._last_post(seat) < self._first[author]]
        if alike := _resembled(author, seats):
            sign, seats = f"may be {_either(alike)}. If the roster misspells the name, correct the game file", alike
        elif named is not None and named < ballot.post.number:
            sign, seats = f"a moderator names them in post {named}", silent or seats
        elif self._today[author] >= _POSTS_OF_A_PLAYER:
            sign = "posts like a player"
        elif silent:
            sign, seats = f"may have taken over from {_either(silent)}, not heard from since", silent
        else:
            return replace(ballot, reason=f"{author} is not playing")
        reason = f"{author} is not on the roster, but {sign}"
        return replace(ballot, reason=reason, doubt=True, possible_voters=tuple(seat.key for seat in seats))

    def _last_post(self, seat: Seat) -> int:
        return max(self._last.get(same_name(name), -1) for name in (seat.name, *seat.formerly))

    def _naming(self, author: str) -> int | None:
        """The first post in which a moderator writes the author's name."""
        name = re.compile(rf"(?<!\w){re.escape(same_name(author))}(?!\w)")
        word = max(_PLAIN_WORD.findall(author.lower()), key=len, default="")  # spares most posts the parsing
        posts = (post for post in self._announcements if word in post.html.lower())
        return next((post.number for post in posts if name.search(spoken_text(post.html).casefold())), None)


def _resembled(author: str, seats: list[Seat]) -> list[Seat]:
    """The seats whose names are like the author's. Either may be the short one, and a slip may be in any letter."""
    as_seat = [Seat(author, author)]
    return [
        seat
        for seat in seats
        if match_name(author, [seat]).seat
        or match_name(seat.name, as_seat).sure
        or OSA.distance(fold(author), fold(seat.name)) <= (len(fold(author)) > 3)
    ]


def _either(seats: list[Seat]) -> str:
    names = [seat.name for seat in seats]
    return " or ".join(names if len(names) <= 3 else [*names[:2], f"one of {len(names) - 2} others"])
