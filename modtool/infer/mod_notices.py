"""What each of the moderators' posts says about the game."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from modtool.day.announcements import own_lines
from modtool.infer.mentions import NAME, MaskedLine, People
from modtool.infer.posted_counts import PostedCount, read_count
from modtool.infer.wording import common, deaths, figures, phases, replacements
from modtool.posts import Post
from modtool.settings import Rules

_NUMBERED_DAY = re.compile(r"(?i)\bday (?:\d|one)")


@dataclass(frozen=True)
class AnnouncedDeath:
    name: str
    lynched: bool
    phase: int | None  # the number of the day or night, where it is given


@dataclass(frozen=True)
class ModNotice:
    post: Post
    count: PostedCount | None = None
    opens_day: int | None = None  # 0 where no number is given
    heading: int | None = None  # a line that says only "Day 2"
    ends_night: int | None = None  # 0 where no number is given
    daybreak: bool = False  # the story tells of a morning
    ends_day: bool = False
    ends_game: bool = False
    at_night: bool = False  # it speaks of the night's deadline or actions
    label: int | None = None  # the day that it says it belongs to
    alive: int | None = None
    majority: int | None = None
    no_lynch_majority: int | None = None
    half_for_no_lynch: bool = False
    lynch_word: str | None = None
    resets: bool = False
    deaths: tuple[AnnouncedDeath, ...] = ()
    handovers: tuple[tuple[str, str], ...] = ()  # the leaver, then the substitute
    newcomers: tuple[str, ...] = ()  # substitutes whose names are not yet known
    leaving: tuple[str, ...] = ()  # named in talk of replacement
    mentioned: tuple[str, ...] = ()  # named outside the count
    spared: tuple[str, ...] = ()  # said to have survived
    sentences: tuple[MaskedLine, ...] = ()  # its sentences, outside the count

    @property
    def number(self) -> int:
        return self.post.number

    @property
    def shows_votes(self) -> bool:
        return self.count is not None and self.count.has_votes


def read_notices(
    posts: Sequence[Post], moderators: Collection[str], inserted: Collection[int], people: People, rules: Rules
) -> Iterator[ModNotice]:
    """Reads the moderators' posts, and only the count in each of the players' posts that are `inserted`."""
    likely: set[str] = set()  # those in the last whole count, and whoever has posted since
    rounds_are_days = True  # once a day is called a day, a round is something within one
    for post in posts:
        if post.author in moderators or post.number in inserted:
            notice = read_notice(post, people, rules, likely, rounds_are_days)
            rounds_are_days &= not ((notice.opens_day or notice.heading) and _NUMBERED_DAY.search(post.html))
            if post.author not in moderators:
                notice = ModNotice(post, notice.count, label=notice.label, alive=notice.alive, majority=notice.majority)
            if notice.count and notice.count.not_voting:
                likely = set(notice.count.named)
            yield notice
        if post.author in people:
            likely.add(post.author)


def read_notice(post: Post, people: People, rules: Rules, likely: set[str], rounds_are_days: bool = False) -> ModNotice:
    lines = own_lines(post.html)
    count = read_count(post, lines, people, rules, likely)
    prose = count.other_lines if count else lines
    sentences = [_with_short_names(s, people, likely) for line in prose for s in common.sentences(people.mask(line))]
    sentences = [MaskedLine(phases.in_usual_words(s.text, rounds_are_days), s.names) for s in sentences]
    texts = [sentence.text for sentence in sentences]
    escapes = dict(_escapes(sentences))

    def numbers(read: Callable[[str], int | None]) -> list[int]:
        return [number for number in map(read, texts) if number is not None]

    # A post that ends one day and opens the next gives the new figures last.
    two_days = any(map(phases.ends_day, texts))

    def figure(pattern: re.Pattern[str]) -> int | None:
        found = common.numbers_in(pattern, texts)
        return found[-1 if two_days else 0] if found else None

    def reports(pattern: re.Pattern[str]) -> bool:
        return any(common.reported(pattern, text) for text in texts)

    majorities = common.numbers_in(figures.MAJORITY, texts)
    return ModNotice(
        post,
        count,
        opens_day=max(numbers(phases.day_opened), default=None),
        heading=max(common.numbers_in(phases.DAY_ALONE, texts), default=None),
        ends_night=max(numbers(phases.night_ended), default=None),
        daybreak=reports(phases.DAYBREAK),
        ends_day=two_days,
        ends_game=reports(phases.GAME_IS_OVER),
        at_night=any(map(phases.NIGHT_IS_ON.search, texts)),
        label=next(iter(numbers(phases.day_label)), None),
        alive=figure(figures.ALIVE),
        # Many different figures, such as "3 to lynch" beside each wagon, say how many more are needed.
        majority=figure(figures.MAJORITY) if len(set(majorities)) <= 2 else None,
        no_lynch_majority=figure(figures.NO_LYNCH_MAJORITY),
        resets=reports(figures.RESET),
        deaths=(*_hammered(count, figure(figures.MAJORITY), len(likely)), *_announced_deaths(sentences, escapes)),
        newcomers=tuple(name for text in texts for name in replacements.newcomers(text)),
        half_for_no_lynch=any(map(figures.half_is_enough_for_no_lynch, texts)),
        lynch_word=next(filter(None, map(figures.lynch_word, texts)), None),
        handovers=tuple(pair for sentence in sentences for pair in replacements.handovers(sentence)),
        leaving=tuple(name for s in sentences if s.names and replacements.LEAVING.search(s.text) for name in s.names),
        mentioned=tuple(name for sentence in sentences for name in sentence.names),
        spared=tuple(name for name, plain in escapes.items() if plain),
        sentences=tuple(sentences),
    )


def _with_short_names(sentence: MaskedLine, people: People, likely: set[str]) -> MaskedLine:
    text, names = sentence.text, list(sentence.names)
    for start, end in reversed(list(common.name_places(text))):
        typed = text[start:end]
        if NAME not in typed and common.may_be_a_name(typed) and (name := people.meant(typed, likely, surely=True)):
            names.insert(text.count(NAME, 0, start), name)
            text = text[:start] + NAME + text[end:]
    return MaskedLine(text, tuple(names))


def _hammered(count: PostedCount | None, majority: int | None, most_alive: int) -> Iterator[AnnouncedDeath]:
    """The death that a count shows by a hammer. It tells who is dead on later days, never who is hammered today."""
    if not count or not (leader := count.leader) or leader.target not in count.named:
        return
    alive = len(count.named) if count.not_voting else max(most_alive, len(count.named))
    if len(leader.voters) >= (majority or alive // 2 + 1):
        yield AnnouncedDeath(leader.target, lynched=True, phase=None)


def _announced_deaths(sentences: Sequence[MaskedLine], spared: Collection[str]) -> Iterator[AnnouncedDeath]:
    for sentence, following in pairwise([*sentences, MaskedLine("", ())]):
        victims = deaths.who_died(sentence) if sentence.names else ()
        if not victims and len(sentence.names) == 1 and deaths.tells_a_role(following.text):
            victims = sentence.names
        for name in victims:
            if name not in spared:
                yield AnnouncedDeath(name, deaths.is_lynch(sentence.text), deaths.phase_named(sentence.text))


def _escapes(sentences: Sequence[MaskedLine]) -> Iterator[tuple[str, bool]]:
    """Who may have survived, and whether that is plain. "Killed, but..." leaves it open."""
    for sentence, following in pairwise([*sentences, MaskedLine("", ())]):
        about_them = (sentence,) if following.names else (sentence, following)
        if sentence.names and any(deaths.tells_of_escape(one.text) for one in about_them):
            yield sentence.names[-1], not deaths.sounds_final(sentence.text)
