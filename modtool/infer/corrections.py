"""The moderator's word, which holds over what the thread suggests."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.name_lists import names_in
from modtool.game.reader import name_problem
from modtool.game.state import same_name
from modtool.infer.days import FoundDay
from modtool.infer.mentions import People
from modtool.phrasebook import phrase
from modtool.posts import Post


@dataclass(frozen=True)
class Corrections:
    moderators: tuple[str, ...] = ()
    day: int | None = None  # count that day or, where the thread numbers no day, call the latest that
    start: int | None = None  # the day's first post
    alive: tuple[str, ...] = ()
    dead: tuple[str, ...] = ()  # dead, or no player
    replaced: tuple[tuple[str, str], ...] = ()  # the leaver, then the substitute

    @property
    def players(self) -> tuple[str, ...]:
        return (*self.alive, *(name for pair in self.replaced for name in pair))

    def known_dead(self, people: People) -> Iterator[str]:
        known = {same_name(name): name for name in people.keys}
        for name in self.dead:
            if same_name(name) not in known:
                raise ModtoolError(phrase("infer.no-such-player", name=name, guess=did_you_mean(name, people.keys)))
            yield known[same_name(name)]


def spelled_out(corrections: Corrections, posts: Sequence[Post], known: Collection[str]) -> Corrections:
    """The corrections with names as the forum spells them, and each entry such as "Ann, Bob" taken apart.

    A player may not have posted yet; a moderator has.
    """
    lists = (corrections.moderators, corrections.alive, corrections.dead)
    moderators, alive, dead = (tuple(names_in(entries, known)) for entries in lists)
    authors = {same_name(post.author): post.author for post in posts}

    def spelled(name: str, correction: str) -> str:
        if problem := name_problem(name.strip()):
            raise ModtoolError(phrase("infer.bad-name", correction=phrase(correction), problem=problem))
        if same_name(name) not in authors:
            guess = did_you_mean(name, authors.values())
            written = any(name.casefold() in post.html.casefold() for post in posts)
            if correction == "infer.mod" or (guess and not written):
                raise ModtoolError(phrase("infer.never-posted", correction=phrase(correction), name=name, guess=guess))
        return authors.setdefault(same_name(name), name.strip())

    told = replace(
        corrections,
        moderators=tuple(spelled(name, "infer.mod") for name in moderators),
        alive=tuple(spelled(name, "infer.alive") for name in alive),
        dead=dead,
        replaced=tuple(
            (spelled(old, "infer.replaced"), spelled(new, "infer.replaced")) for old, new in corrections.replaced
        ),
    )
    for name in told.players:
        if name in told.moderators or (not told.moderators and name == posts[0].author):
            raise ModtoolError(phrase("infer.moderates-and-plays", name=name))
        if name in told.alive and same_name(name) in map(same_name, told.dead):
            raise ModtoolError(phrase("infer.alive-and-dead", name=name))
    return told


def corrected_days(days: list[FoundDay], told: Corrections, posts: Sequence[Post]) -> tuple[list[FoundDay], int]:
    """The days, and the number of the one to count."""
    numbers = [day.number for day in days]
    number = numbers[-1] if told.day is None else told.day
    if told.start is not None:
        if not posts[0].number <= told.start <= posts[-1].number:
            raise ModtoolError(phrase("infer.no-such-start", first=posts[0].number, last=posts[-1].number))
        before = [day for day in days if day.number < number and day.start < told.start]
        after = [day for day in days if day.number > number and day.start > told.start]
        return [*before, FoundDay(number, told.start, phrase("infer.start")), *after], number
    if number in numbers:
        return days, number
    if number > numbers[-1] and not any(day.numbered for day in days):
        return [*days[:-1], replace(days[-1], number=number)], number
    raise ModtoolError(phrase("infer.no-such-day", day=number, days=numbers))
