"""What each of the moderators' posts says about the game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from modtool.infer import wording
from modtool.infer.mentions import Masked, People, own_lines
from modtool.infer.posted_counts import PostedCount, read_count
from modtool.posts import Post
from modtool.settings import Rules


@dataclass(frozen=True)
class Obituary:
    name: str
    lynched: bool
    phase: int | None  # the number of the day or night, where it is given


@dataclass(frozen=True)
class Notice:
    post: Post
    count: PostedCount | None = None
    opens_day: int | None = None  # 0 where no number is given
    heading: int | None = None  # a line that says only "Day 2"
    ends_night: int | None = None  # 0 where no number is given
    ends_day: bool = False
    at_night: bool = False  # it speaks of the night's deadline or actions
    label: int | None = None  # the day that it says it belongs to
    alive: int | None = None
    majority: int | None = None
    no_lynch_majority: int | None = None
    resets: bool = False
    deaths: tuple[Obituary, ...] = ()
    handovers: tuple[tuple[str, str], ...] = ()  # the leaver, then the substitute
    leaving: tuple[str, ...] = ()  # named in talk of replacement
    mentioned: tuple[str, ...] = ()  # named outside the count

    @property
    def number(self) -> int:
        return self.post.number


def read_notices(posts: Sequence[Post], moderators: Sequence[str], people: People, rules: Rules) -> Iterator[Notice]:
    likely: set[str] = set()  # those in the last whole count, and whoever has posted since
    for post in posts:
        if post.author in moderators:
            notice = _read(post, people, rules, likely)
            if notice.count and notice.count.not_voting:
                likely = set(notice.count.named)
            yield notice
        elif post.author in people:
            likely.add(post.author)


def _read(post: Post, people: People, rules: Rules, likely: set[str]) -> Notice:
    lines = own_lines(post.html)
    count = read_count(post, lines, people, rules, likely)
    prose = [line for index, line in enumerate(lines) if not count or index not in count.lines]
    said = [sentence for line in prose for sentence in wording.sentences(people.mask(line))]
    texts = [sentence.text for sentence in said]

    def numbers(read: Callable[[str], int | None]) -> list[int]:
        return [number for number in map(read, texts) if number is not None]

    def last(read: Callable[[str], int | None]) -> int | None:
        return next(reversed(numbers(read)), None)

    notice = Notice(
        post,
        count,
        opens_day=max(numbers(wording.day_opened), default=None),
        heading=last(wording.day_heading),
        ends_night=max(numbers(wording.night_ended), default=None),
        ends_day=any(map(wording.ends_day, texts)),
        at_night=any(map(wording.speaks_of_night, texts)),
        label=next(iter(numbers(wording.day_label)), None),
        alive=last(wording.players_alive),
        majority=last(wording.majority),
        no_lynch_majority=last(wording.no_lynch_majority),
        resets=any(map(wording.resets_votes, texts)),
        deaths=tuple(obituaries(said)),
        handovers=tuple(pair for sentence in said for pair in wording.handovers(sentence)),
        leaving=tuple(name for s in said if s.names and wording.speaks_of_leaving(s.text) for name in s.names),
        mentioned=tuple(name for sentence in said for name in sentence.names),
    )
    # "3 to lynch" beside a wagon says how many more are needed.
    return replace(notice, majority=None) if len(set(numbers(wording.majority))) > 2 else notice


def obituaries(said: Sequence[Masked]) -> Iterator[Obituary]:
    for sentence in said:
        for name in wording.who_died(sentence) if sentence.names else ():
            yield Obituary(name, wording.is_lynch(sentence.text), wording.phase_named(sentence.text))
