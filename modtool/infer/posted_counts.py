"""The vote counts that a moderator has posted, made by hand or by a program."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from modtool.day.announcements import own_lines
from modtool.game.state import NO_LYNCH
from modtool.game.timeline import Timeline
from modtool.infer.count_rows import NOT_VOTING, TITLE, PostedRow, RowName, blocks_of_rows
from modtool.infer.mentions import People
from modtool.posts import Post
from modtool.settings import Rules

_AS_OF = re.compile(
    r"(?i)\b(?:as (?:of|at)|up (?:to|until)|through|(?:current|accurate|correct) to|up to and including) "
    r"(?:(?:post|reply|p) ?#?|#|(?=\d+(?! ?\w)))(\d{1,6})\b(?![:/.-]\d)"
)


@dataclass(frozen=True)
class PostedWagon:
    typed: str  # the target as it is written
    target: str | None  # a key or NO_LYNCH; None for a name that fits nobody
    total: int | None  # as the moderator gave it
    voters: tuple[str, ...]  # keys, as often as each is listed
    strangers: tuple[str, ...]  # voters whose names fit nobody


@dataclass(frozen=True)
class PostedCount:
    post: Post
    wagons: tuple[PostedWagon, ...]
    not_voting: PostedWagon | None  # None where the count has no such row
    other_lines: tuple[str, ...]  # those of the post that are no part of the count
    as_of: int | None  # the last post that it claims to cover

    @property
    def votes(self) -> dict[str, str | None]:
        """Each voter's target. A name on a wagon that is also left under Not Voting is taken to be voting."""
        idle: dict[str, str | None] = dict.fromkeys(self.not_voting.voters if self.not_voting else ())
        return idle | {voter: wagon.target for wagon in self.wagons if wagon.target for voter in wagon.voters}

    @property
    def rows(self) -> tuple[PostedWagon, ...]:
        return (*self.wagons, self.not_voting) if self.not_voting else self.wagons

    @property
    def named(self) -> list[str]:
        """Everyone in it, as a voter or as a target."""
        targets = [wagon.target for wagon in self.wagons if wagon.target and wagon.target != NO_LYNCH]
        return list(dict.fromkeys([*(voter for row in self.rows for voter in row.voters), *targets]))

    @property
    def leader(self) -> PostedWagon | None:
        voted_on = [wagon for wagon in self.wagons if wagon.voters or wagon.strangers]
        return max(voted_on, key=lambda wagon: len(wagon.voters), default=None)

    @property
    def has_votes(self) -> bool:
        return self.leader is not None


def read_count(
    post: Post, lines: Sequence[str], people: People, rules: Rules, likely: Collection[str]
) -> PostedCount | None:
    """The post's first count. A shortened name is looked for among the `likely` people before the others."""
    titled = any(TITLE.search(line) for line in lines)
    for rows in blocks_of_rows(lines, people, rules):
        in_full = any(entry.key in people.keys for row in rows for entry in (row.target, *row.voters))
        if not in_full and not (titled and any(row.total for row in rows)):
            continue
        read = list(_read_rows(rows, people, likely))
        wagons = tuple(wagon for row, wagon in read if row.target.key != NOT_VOTING)
        idle = next((wagon for row, wagon in read if row.target.key == NOT_VOTING), None)
        voted_on = [wagon for wagon in wagons if wagon.target and wagon.voters]
        totalled = [wagon for wagon in voted_on if wagon.total == len(wagon.voters)]
        if (idle and idle.voters) or (voted_on and (titled or idle)) or totalled:
            taken = frozenset(index for row, _ in read for index in row.lines)
            others = tuple(line for index, line in enumerate(lines) if index not in taken)
            return PostedCount(post, wagons, idle, others, _as_of(post, lines))
    return None


def _as_of(post: Post, lines: Sequence[str]) -> int | None:
    found = next(filter(None, map(_AS_OF.search, lines)), None)
    return int(found[1]) if found and 0 < int(found[1]) <= post.number else None


def _read_rows(
    rows: list[PostedRow], people: People, likely: Collection[str]
) -> Iterator[tuple[PostedRow, PostedWagon]]:
    """Reads a count's rows, without those that turn out to be something else, such as a list of absences."""
    in_full = {entry.key for row in rows for entry in row.voters if entry.key}
    circles = [{*likely, *in_full}, set(people.keys)]

    def key_of(entry: RowName, taken: Collection[str] = ()) -> str | None:
        guesses = (people.meant(entry.typed, circle.difference(taken)) for circle in circles)
        return entry.key or next(filter(None, guesses), None)

    for row in rows:
        keys = [key_of(entry, in_full) for entry in row.voters]
        voters = tuple(filter(None, keys))
        strangers = tuple(entry.typed for entry, key in zip(row.voters, keys, strict=True) if not key)
        if row.target.key == NOT_VOTING:
            yield row, PostedWagon("", None, row.total, voters, strangers)
        elif row.voters and row.total == len(row.voters) and (voters or row.target.key):
            yield row, PostedWagon(row.target.typed, key_of(row.target), row.total, voters, strangers)
        elif (len(voters) > len(strangers) or (row.target.key and not row.voters)) and (target := key_of(row.target)):
            yield row, PostedWagon(row.target.typed, target, row.total, voters, strangers)


def last_posted_count(day: Timeline) -> Post | None:
    """The post that the day's last count is current to: the one that it names, or else its own."""
    count = next(posted_counts(day, reversed(day.posts)), None)
    if count is None:
        return None
    covered = count.post.number if count.as_of is None else count.as_of
    return next((post for post in reversed(day.posts) if post.number <= covered), day.posts[0])


def posted_counts(day: Timeline, posts: Iterable[Post]) -> Iterator[PostedCount]:
    """The moderators' counts of that day among these posts."""
    people = People(day.closing.seats)
    dead = {seat.key for seat in day.opening.seats if not seat.alive}
    first_word = next((post.number for post in day.posts if not day.game.is_moderator(post.author)), None)
    for post in posts:
        if day.game.is_moderator(post.author):
            living = [seat.key for seat in day.state_at(post.number).living]
            if count := read_count(post, own_lines(post.html), people, day.game.rules, living):
                # A day may be recorded as starting before the final count of the day before.
                too_soon = first_word is None or post.number < first_word
                if not (count.leader and (too_soon or count.leader.target in dead)):
                    yield count
