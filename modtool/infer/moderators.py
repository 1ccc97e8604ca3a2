"""Who runs the game."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from modtool.infer.mentions import People, own_lines
from modtool.infer.posted_counts import read_count
from modtool.posts import Post
from modtool.settings import Rules

_MAY_HOLD_COUNT = re.compile(r"(?i)not voting|vote ?count|tally|\balive\b")
_CREDIT = re.compile(
    r"(?i)\W*(?:(?:co|back.?up)\W?)?(?:mod(?:erator)?s?|hosts?|gms?|(?:moderated|hosted) by)\b[^\0]{0,12}\0"
)


def opening_posts(posts: Sequence[Post], moderators: Collection[str]) -> Sequence[Post]:
    """The moderators' posts before anyone else's."""
    return posts[: next((i for i, post in enumerate(posts) if post.author not in moderators), len(posts))]


def credited(opening: Sequence[Post], people: People) -> Iterator[str]:
    """Those whom the opening post calls a moderator."""
    for line in own_lines(opening[0].html) if opening else ():
        masked = people.mask(line)
        if _CREDIT.match(masked.text) and len(line) < 100:
            yield from masked.names


def counters(posts: Sequence[Post], outsiders: Collection[str], people: People, rules: Rules) -> Iterator[str]:
    """Outsiders who post counts. A player who posts an unofficial one is named in it, or in the moderator's."""
    counts: Counter[str] = Counter()
    players: set[str] = set()
    for post in posts:
        if post.author in outsiders and _MAY_HOLD_COUNT.search(post.html):
            count = read_count(post, own_lines(post.html), people, rules, ())
            if count and len(count.named) > 2:
                counts[post.author] += 1
                players.update(count.named)
    return (author for author in counts if author not in players)
