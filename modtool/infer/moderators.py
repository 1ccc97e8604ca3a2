"""Who runs the game."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from modtool.day.announcements import own_lines
from modtool.infer.count_rows import TITLE
from modtool.infer.mentions import People
from modtool.infer.mod_notices import read_notice
from modtool.infer.posted_counts import PostedCount, read_count
from modtool.markup import spoken_text
from modtool.posts import Post
from modtool.settings import Rules

_MAY_HOLD_COUNT = re.compile(r"(?i)not voting|no vote|vote ?count|tally|\balive\b|to lynch|\(\d\)")
_MAY_TURN_THE_DAY = re.compile(r"(?i)\b(?:day|night|cycle) \w+ ?(?:begins|starts|has begun|has started|<)")
_NOT_VOTING = re.compile("(?i)not voting")
_RULES = re.compile(r"(?i)\W*(?:\w+ ){0,2}rules\W*")
_CREDIT = re.compile(
    r"(?i)[^\w\0]*(?:(?:co|back.?up)\W?)?(?:mod(?:erator)?s?|hosts?|gms?|(?:moderated|hosted) by)\b[^\0]{0,12}\0"
)


def opening_posts(posts: Sequence[Post], moderators: Collection[str]) -> Sequence[Post]:
    """The moderators' posts before anyone else's."""
    return list(takewhile(lambda post: post.author in moderators, posts))


def credited(opening: Post, people: People) -> Iterator[str]:
    """The people whom the opening post calls a moderator."""
    for line in own_lines(opening.html):
        masked = people.mask(line)
        if _CREDIT.match(masked.text) and len(line) < 100:
            yield from masked.names


def rule_givers(posts: Sequence[Post]) -> Iterator[str]:
    """Whoever gives the rules in the second post. Someone else may have opened the thread for them."""
    for post in posts[1:2]:
        lines = own_lines(post.html)
        if len(lines) > 5 and any(_RULES.fullmatch(line) for line in lines[:3]):
            yield post.author


def counters(posts: Sequence[Post], outsiders: Collection[str], people: People, rules: Rules) -> Iterator[str]:
    """Outsiders who post counts. A player who posts an unofficial one is a voter in it, or in the moderator's."""
    posted: Counter[str] = Counter()
    listed: Counter[str] = Counter()
    for count in _counts_in([post for post in posts if post.author in outsiders], people, rules):
        posted[count.post.author] += 1
        listed.update(count.votes.keys())
    return (author for author, times in posted.most_common() if times > 2 * listed[author])


def announcers(posts: Sequence[Post], outsiders: Collection[str], people: People, rules: Rules) -> Iterator[str]:
    """Outsiders who open or close a day and tell of a death in the same post, after which the victim is silent."""
    last_posts = {post.author: post.number for post in posts}
    for post in posts:
        if post.author in outsiders and _MAY_TURN_THE_DAY.search(post.html):
            notice = read_notice(post, people, rules, set())
            gone = any(last_posts.get(death.name, -1) < post.number for death in notice.deaths)
            if gone and (notice.opens_day or notice.heading or notice.ends_day):
                yield post.author


def inserted_counts(posts: Sequence[Post], people: People, rules: Rules) -> set[int]:
    """The numbers of players' posts that hold a count. Some moderators edit one into each page's first post."""
    whole = [post for post in posts if _NOT_VOTING.search(post.html) and TITLE.search(post.html)]
    counts = [count for count in _counts_in(whole, people, rules) if count.not_voting]
    several_authors = len({count.post.author for count in counts}) > 2
    return {count.post.number for count in counts} if several_authors else set()


def _counts_in(posts: Sequence[Post], people: People, rules: Rules) -> Iterator[PostedCount]:
    for post in posts:
        if _MAY_HOLD_COUNT.search(post.html):
            count = read_count(post, spoken_text(post.html).split("\n"), people, rules, ())
            if count and len(count.named) > 2:
                yield count
