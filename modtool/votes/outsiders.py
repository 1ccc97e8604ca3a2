"""Is an author who is not on the roster a spectator, or a player under another name?"""

import re
from collections import Counter
from dataclasses import replace

from rapidfuzz.distance import OSA

from modtool.game.state import Seat, State, same_name
from modtool.game.timeline import Timeline
from modtool.markup import spoken_text
from modtool.votes.ballot import Ballot
from modtool.votes.names import fold, match_name

_POSTS_OF_A_PLAYER = 3  # in one day
_PLAIN_WORD = re.compile(r"[a-z\d]+")


class Outsiders:
    """Judges outsiders' votes by all posts in hand, so a doubt that rests on a seat's silence ends when it posts."""

    def __init__(self, day: Timeline) -> None:
        posts = (*day.earlier, *day.posts)
        self._first = {post.author: post.number for post in reversed(posts)}
        self._last = {same_name(post.author): post.number for post in posts}
        self._today = Counter(post.author for post in day.posts)
        moderators = set(map(same_name, day.game.moderators))
        self._announcements = [post for post in posts if same_name(post.author) in moderators]
        self._named_in: dict[str, int | None] = {}

    def judged(self, ballot: Ballot, state: State) -> Ballot:
        """Makes the vote a doubt, unless every seat is seen in other hands and nothing ties its author to the game."""
        author, named = ballot.post.author, self._naming(ballot.post.author)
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
        if author not in self._named_in:
            name = re.compile(rf"(?<!\w){re.escape(same_name(author))}(?!\w)")
            word = max(_PLAIN_WORD.findall(author.lower()), key=len, default="")  # spares most posts the parsing
            posts = (post for post in self._announcements if word in post.html.lower())
            naming = (post.number for post in posts if name.search(spoken_text(post.html).casefold()))
            self._named_in[author] = next(naming, None)
        return self._named_in[author]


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
