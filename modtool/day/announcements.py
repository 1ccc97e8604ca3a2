"""Something that a moderator has said in the thread, and that the game file does not know of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from modtool.day.clock import DayClock
from modtool.day.doubts import result_of
from modtool.day.outcome import Outcome
from modtool.game.events import Event
from modtool.game.model import Game
from modtool.game.timeline import Timeline, is_over
from modtool.markup import styled_lines
from modtool.notes import Note, question
from modtool.posts import Post
from modtool.votes.ballot import Ballot

MAX_LINE = 2000

_ATTRIBUTION = re.compile(r"(?i)\b(?:wrote|said|posted by|quote from)\b|^\S+:$")
_UNRENDERED = re.compile(r"(?i)\[/?(?:[bius]|color|size|area|url|post|list|center)(?:=[^\]]{0,200})?\]")
_NOT_WORDS = re.compile(r"\[/?\w+(?:=[^\[\]]*)?\]|\]\(http[^()\s]*\)|:[a-z_]+:|[\W_]")  # markup, smileys, signs
_BOX_TITLE = re.compile(r"(?i)vote ?count|tally")


@dataclass(frozen=True)
class Announcement:
    note: Note  # its fixes record it, or set it aside
    days: tuple[Timeline, ...]  # the day as it would be, in each way that the words can be taken

    def told(self, ballots: Sequence[Ballot], outcome: Outcome | None, clock: DayClock) -> Note:
        """The note, as a question if the day would have ended otherwise."""
        clocks = (DayClock(day, clock.read_at, clock.now, clock.close) for day in self.days)
        if any(result_of(other.play(ballots).outcome) != result_of(outcome) for other in clocks):
            return question("host.could-decide-the-day", *self.note.fixes, announced=self.note)
        return self.note


def unanswered(day: Timeline, kind: type[Event]) -> list[Post]:
    """The running day's posts since the game file's last event of that kind. One at a named post answers that post."""
    events = ((step.post, event) for step in day.steps for event in step.events if isinstance(event, kind))
    first = max((place + (event.after_id is None) for place, event in events), default=0)
    return [] if is_over(day) else [post for post in day.posts if post.number >= first]


def moderators_posts(game: Game, posts: Sequence[Post], word: re.Pattern[str]) -> Iterator[Post]:
    """The moderators' posts whose HTML, in lower case, has that word, the latest first. The others go unparsed."""
    moderators = set(filter(game.is_moderator, {post.author for post in posts}))
    return (post for post in reversed(posts) if post.author in moderators and word.search(post.html.lower()))


def written_lines(post: Post) -> list[str]:
    """The lines that a moderator wrote. A forum may have merged them into a post that modtool sent."""
    generated = _bare_lines(post.generated)
    return [line for line in own_lines(post.html) if not generated or _NOT_WORDS.sub("", line) not in generated]


@lru_cache(maxsize=1024)
def _bare_lines(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset(_NOT_WORDS.sub("", line) for text in texts for line in text.splitlines())


@lru_cache(maxsize=1024)
def own_lines(html: str) -> tuple[str, ...]:
    """The lines of a post, without what it strikes or quotes. A box that quotes nobody stays: it may be a count."""
    lines = styled_lines(html)
    quotes = [line.text for line in lines if line.runs[0].style.quoted]
    borrowed = any(_ATTRIBUTION.search(text) and not _BOX_TITLE.search(text) for text in quotes)
    texts = (
        "".join(" " if run.style.struck or (borrowed and run.style.quoted) else run.text for run in line.runs)
        for line in lines
    )
    split_lines = (_UNRENDERED.sub(" ", text[:MAX_LINE]).split() for text in texts)
    return tuple(" ".join(words) for words in split_lines if words)
