"""Is an author who is not on the roster a spectator, or a player under another name?"""

import re
from collections import Counter
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from modtool.game.state import Seat, State, same_name
from modtool.game.timeline import Timeline
from modtool.markup import spoken_text
from modtool.posts import Post
from modtool.votes.names import fold, match_name

_POSTS_OF_A_PLAYER = 3  # in one day


@dataclass(frozen=True)
class Suspicion:
    reason: str
    seats: tuple[str, ...]  # that the author may hold, the likeliest first


class Outsiders:
    """Judges by all the posts in hand, so a doubt that rests on a seat's silence ends when that seat posts."""

    def __init__(self, day: Timeline) -> None:
        posts = (*day.earlier, *day.posts)
        self._first = {post.author: post.number for post in reversed(posts)}
        self._last = {same_name(post.author): post.number for post in posts}
        self._today = Counter(post.author for post in day.posts)
        moderators = set(map(same_name, day.game.moderators))
        self._announcements = [post for post in posts if same_name(post.author) in moderators]
        self._named_in: dict[str, int | None] = {}

    def suspicion(self, post: Post, state: State) -> Suspicion | None:
        """None for a spectator: every seat is seen to be in other hands, and nothing ties the author to the game."""
        author = post.author
        seats = sorted(state.living, key=lambda seat: (self._last_post(seat), seat.key))
        silent = [seat for seat in seats if self._last_post(seat) < self._first[author]]
        if alike := _resembled(author, seats):
            sign, seats = f"may be {_either(alike)}. If the roster misspells the name, correct the game file", alike
        elif (named := self._naming(author)) is not None and named < post.number:
            sign, seats = f"a moderator names them in post {named}", silent or seats
        elif self._today[author] >= _POSTS_OF_A_PLAYER:
            sign = "posts like a player"
        elif silent:
            sign, seats = f"may have taken over from {_either(silent)}, not heard from since", silent
        else:
            return None
        return Suspicion(f"{author} is not on the roster, but {sign}", tuple(seat.key for seat in seats))

    def _last_post(self, seat: Seat) -> int:
        return max(self._last.get(same_name(name), -1) for name in (seat.name, *seat.formerly))

    def _naming(self, author: str) -> int | None:
        """The first post in which a moderator writes the author's name."""
        if author not in self._named_in:
            name = re.compile(rf"(?<!\w){re.escape(same_name(author))}(?!\w)")
            word = max(re.findall(r"[a-z\d]+", author.lower()), key=len, default="")  # spares most posts the parsing
            posts = (post for post in self._announcements if word in post.html.lower())
            self._named_in[author] = next(
                (p.number for p in posts if name.search(spoken_text(p.html).casefold())), None
            )
        return self._named_in[author]


def _resembled(author: str, seats: list[Seat]) -> list[Seat]:
    """Either name may be the short one. A slip in the roster may be in any letter, the first too."""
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
