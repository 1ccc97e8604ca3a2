"""Everything that the thread shows, gathered once. What it shows depends on who is taken to run the game."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from modtool.day.announcements import own_lines
from modtool.errors import ModtoolError
from modtool.game.reader import MAX_PLAYERS, name_problem
from modtool.game.state import same_name
from modtool.infer.count_rows import TITLE
from modtool.infer.mentions import People
from modtool.infer.mod_notices import ModNotice, read_notice, read_notices
from modtool.infer.player_list import ListedSeat, listed_seats
from modtool.infer.posted_counts import PostedCount, read_count
from modtool.markup import spoken_text
from modtool.notes import Blank, fix
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post, grouped
from modtool.settings import Rules
from modtool.votes.commands import vote_lines

MAX_MODERATORS = 6
MAX_AUTHORS = 500
_RULES_POSTS = 4  # the rules are in the moderator's first few posts
_POSTS_PER_COUNT = 100  # with fewer counts than this, they may be in other people's posts

_MAY_HOLD_COUNT = re.compile(r"(?i)not voting|no vote|vote ?count|tally|\balive\b|to lynch|\(\d\)")
_MAY_TURN_THE_DAY = re.compile(r"(?i)\b(?:day|night|cycle) \w+ ?(?:begins|starts|has begun|has started|<)")
_NOT_VOTING = re.compile("(?i)not voting")
_RULES = re.compile(r"(?i)\W*(?:\w+ ){0,2}rules\W*")
_CREDIT = re.compile(
    r"(?i)[^\w\0]*(?:(?:co|back.?up)\W?)?(?:mod(?:erator)?s?|hosts?|gms?|(?:moderated|hosted) by)\b[^\0]{0,12}\0"
)


@dataclass(frozen=True)
class Evidence:
    posts: Sequence[Post]
    rules: Rules
    moderators: dict[str, Phrase]  # each with the reason to think so
    listed: Sequence[ListedSeat]
    opening: Sequence[ModNotice]  # edited as the game goes on, so not evidence of the moment they were posted
    notices: Sequence[ModNotice]  # with the opening ones
    people: People

    @cached_property
    def later(self) -> Sequence[ModNotice]:
        return self.notices[len(self.opening) :]

    @cached_property
    def counts(self) -> list[PostedCount]:
        """The posted counts, including one of no votes that opens the game, since it lists the players."""
        first = [notice.count for notice in self.opening[1:][-1:] if notice.count and not notice.count.has_votes]
        return [*first, *(notice.count for notice in self.later if notice.count)]

    @cached_property
    def whole_counts(self) -> list[PostedCount]:
        """The counts that name everyone alive, as they have a row for who is not voting."""
        return [count for count in self.counts if count.not_voting]

    @property
    def last_whole_count(self) -> int:
        """The number of the last whole count's post; -1 if there is none."""
        return self.whole_counts[-1].post.number if self.whole_counts else -1

    @cached_property
    def players_posts(self) -> list[Post]:
        return [post for post in self.posts if post.author not in self.moderators]

    @cached_property
    def posts_by(self) -> dict[str, list[Post]]:
        return grouped((post.author, post) for post in self.players_posts)

    @cached_property
    def counted_in(self) -> dict[str, list[int]]:
        return grouped((name, count.post.number) for count in self.counts for name in count.named)

    @cached_property
    def death_posts(self) -> dict[str, list[int]]:
        """The posts that speak of each person as dead."""
        return grouped((death.name, notice.number) for notice in self.later for death in notice.deaths)

    @cached_property
    def vote_like(self) -> list[int]:
        """The players' posts that have a vote's keyword in them."""
        keyword = re.compile("|".join(map(re.escape, self.rules.vote_words)), re.IGNORECASE)
        return [post.number for post in self.players_posts if self.rules.bare_name_votes or keyword.search(post.html)]

    @cached_property
    def rules_posts(self) -> Sequence[ModNotice]:
        return self.notices[: max(_RULES_POSTS, len(self.opening))]

    def votes_by(self, name: str, since: int = 0) -> list[int]:
        posts = self.posts_by.get(name, ())
        return [post.number for post in posts if post.number >= since and vote_lines(post.html, self.rules)]


def gather(posts: Sequence[Post], rules: Rules, given: Sequence[str], more_names: Sequence[str] = ()) -> Evidence:
    """Reads the thread for evidence. `given` are moderators for certain, and `more_names` are players."""
    authors = [author for author in dict.fromkeys(post.author for post in posts) if not name_problem(author)]
    if len(authors) > MAX_AUTHORS:
        raise ModtoolError(
            f"Over {MAX_AUTHORS} people post in this thread, which is too many to tell who plays.",
            fix("Start a game file from a roster", "new", given=[Blank("ROSTER_FILE")]),
        )
    names = [*authors, *more_names]
    moderators = dict.fromkeys(given, phrase("infer.mod")) or {posts[0].author: phrase("infer.opened-thread")}
    evidence = _read(posts, rules, moderators, names)
    # One at a time, as each one's posts may show that the next is a player.
    while len(moderators) < MAX_MODERATORS and (other := next(_other_moderators(evidence, more_names), None)):
        moderators = dict([*moderators.items(), other])
        evidence = _read(posts, rules, moderators, names)
    end = _end_of_game(evidence)
    if end is not None:
        posts = [post for post in posts if post.number <= end]
        evidence = _read(posts, rules, moderators, names)
    inserted = _counts_in_players_posts(evidence)
    if inserted:
        evidence = _read(posts, rules, moderators, names, inserted)
    for _ in range(2):  # a substitute who has not posted may replace a player who never did
        if unposted := [name for name in _never_posted(evidence) if name not in names]:
            names += unposted
            evidence = _read(posts, rules, moderators, names, inserted)
    return evidence if end is None else _with_game_over(evidence)


def _counts_in_players_posts(evidence: Evidence) -> set[int]:
    """The numbers of players' posts with a count in them, if those have more counts than the moderators' own.

    Some moderators edit one into each page's first post.
    """
    if len(evidence.counts) * _POSTS_PER_COUNT >= len(evidence.posts):
        return set()
    whole = [post for post in evidence.players_posts if _NOT_VOTING.search(post.html) and TITLE.search(post.html)]
    posts = [count.post for count in _counts_in(whole, evidence) if count.not_voting]
    numbers, authors = {post.number for post in posts}, {post.author for post in posts}
    return numbers if len(authors) > 2 and len(numbers) > len(evidence.counts) else set()


def _end_of_game(evidence: Evidence) -> int | None:
    """The post that ends the game. After it the dead talk again, and the moderator retells every day and night."""
    if not any(notice.shows_votes for notice in evidence.later):
        return None
    in_play = max(n.number for n in evidence.later if n.shows_votes or (n.majority and not n.ends_game))
    end = next((n.number for n in evidence.later if n.ends_game and n.number >= in_play and not n.opens_day), None)
    votes_go_on = end is not None and sum(bool(evidence.votes_by(name, end)) for name in evidence.counted_in) > 3
    return None if votes_go_on else end


def _with_game_over(evidence: Evidence) -> Evidence:
    """The evidence with its last post taken only as the game's end: its roles are no news of a death or a dawn."""
    *earlier, last = evidence.notices
    game_over = ModNotice(last.post, last.count if last.shows_votes else None, ends_day=True, ends_game=True)
    return replace(evidence, notices=(*earlier, game_over))


def _other_moderators(evidence: Evidence, players: Collection[str]) -> Iterator[tuple[str, Phrase]]:
    first, people = evidence.posts[0], evidence.people
    voters = Counter(voter for count in evidence.counts for voter in count.votes)
    playing = {*players, *(name for name, times in voters.items() if times > 1 or len(evidence.counts) == 1)}
    playing.update(name for seat in evidence.listed for name in seat.authors)
    playing.update(name for notice in evidence.later for pair in notice.handovers for name in pair)
    outsiders = {name for name in evidence.posts_by if name in people and name not in playing}
    signs = {
        "infer.posts-counts": _counters(evidence, outsiders),
        "infer.credited": _credited(first, people),
        "infer.announces": _announcers(evidence, outsiders) if playing else (),
        "infer.posted-rules": [post.author for post in evidence.posts[1:2] if _gives_rules(post)],
        "infer.opened-thread": [first.author] if first.number <= 1 else (),
    }
    # A moderator's rules may show a vote as an example, but a moderator does not go on voting.
    for why, names in signs.items():
        for name in names:
            if name in outsiders and len(evidence.votes_by(name)) <= 1 + len(evidence.posts_by[name]) // 10:
                yield name, phrase(why)


def _read(
    posts: Sequence[Post],
    rules: Rules,
    moderators: dict[str, Phrase],
    names: Sequence[str],
    inserted: Collection[int] = (),
) -> Evidence:
    barred = set(map(same_name, moderators))
    spelled = {same_name(name): name for name in reversed(names) if same_name(name) not in barred}
    authors = People.named(sorted({post.author for post in posts}.intersection(spelled.values())))
    opening = list(takewhile(lambda post: post.author in moderators, posts))
    listed = listed_seats(opening or posts[:1], authors)
    listed = [replace(seat, name=seat.authors[0]) if seat.authors else seat for seat in _in_full(listed, authors)]
    listed = [seat for seat in listed if same_name(seat.name) not in barred]
    people = People.named(spelled.values())
    notices = list(read_notices(posts, moderators, inserted, people, rules))
    return Evidence(posts, rules, moderators, listed, notices[: len(opening)], notices, people)


def _in_full(listed: Sequence[ListedSeat], authors: People) -> Iterator[ListedSeat]:
    """The listed seats, with a short name matched to the author whom it stands for."""
    unlisted = set(authors.keys).difference(name for seat in listed for name in seat.authors)
    for seat in listed:
        author = None if seat.authors else authors.meant(seat.name, unlisted, surely=True)
        unlisted -= {author}
        yield replace(seat, authors=(author,)) if author else seat


def _never_posted(evidence: Evidence) -> list[str]:
    """Players who are known from the counts, from a replacement or, before any whole count, from the opening post."""
    idle = [count.not_voting for count in evidence.counts if count.not_voting]
    names = [name for row in idle for name in row.strangers if name.count(" ") < 4]
    names += [name for notice in evidence.later for name in notice.newcomers]
    if not idle:
        names += [seat.name for seat in evidence.listed if not seat.authors]
    return [name for name in dict.fromkeys(names) if not name_problem(name)][:MAX_PLAYERS]


def _credited(opening: Post, people: People) -> Iterator[str]:
    """The people whom the opening post calls a moderator."""
    for line in own_lines(opening.html):
        masked = people.mask(line)
        if _CREDIT.match(masked.text) and len(line) < 100:
            yield from masked.names


def _gives_rules(post: Post) -> bool:
    """Whether the post has the rules. Someone else may have opened the thread for its author."""
    lines = own_lines(post.html)
    return len(lines) > 5 and any(_RULES.fullmatch(line) for line in lines[:3])


def _counters(evidence: Evidence, outsiders: Collection[str]) -> Iterator[str]:
    """Outsiders who post counts. A player who posts an unofficial one is a voter in it, or in the moderator's."""
    posted: Counter[str] = Counter()
    listed: Counter[str] = Counter()
    for count in _counts_in([post for post in evidence.posts if post.author in outsiders], evidence):
        posted[count.post.author] += 1
        listed.update(count.votes.keys())
    return (author for author, times in posted.most_common() if times > 2 * listed[author])


def _announcers(evidence: Evidence, outsiders: Collection[str]) -> Iterator[str]:
    """Outsiders who open or close a day and tell of a death in the same post, after which the victim is silent."""
    last_posts = {post.author: post.number for post in evidence.posts}
    for post in evidence.posts:
        if post.author in outsiders and _MAY_TURN_THE_DAY.search(post.html):
            notice = read_notice(post, evidence.people, evidence.rules, set())
            gone = any(last_posts.get(death.name, -1) < post.number for death in notice.deaths)
            if gone and (notice.opens_day or notice.heading or notice.ends_day):
                yield post.author


def _counts_in(posts: Sequence[Post], evidence: Evidence) -> Iterator[PostedCount]:
    for post in posts:
        if _MAY_HOLD_COUNT.search(post.html):
            count = read_count(post, spoken_text(post.html).split("\n"), evidence.people, evidence.rules, ())
            if count and len(count.named) > 2:
                yield count
