"""Where the deadline falls among the posts, when their times are not exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from modtool.order import order
from modtool.posts import Post


@dataclass(frozen=True)
class Lateness:
    """Numbers of the first late post: at the earliest, by the times as read, and at the latest."""

    earliest: int | None = None
    likely: int | None = None
    latest: int | None = None

    def is_unsure_of(self, number: int) -> bool:
        return self.earliest is not None and self.earliest <= number and (self.latest is None or number < self.latest)

    def in_time_up_to(self, number: int) -> "Lateness":
        """The lateness once the moderator has said that this post was in time."""
        earliest, likely = (first and max(first, number + 1) for first in (self.earliest, self.likely))
        return Lateness(earliest, likely, self.latest)


def lateness(posts: Sequence[Post], deadline: datetime | None, now: datetime | None) -> Lateness:
    """Finds the first late post. Posts are in order, so one with a sure time settles all on its side."""
    if deadline is None:
        return Lateness()
    likely = next((post.number for post in posts if post.time and post.time > deadline), None)
    looks_late = (post for post in posts if likely is not None and post.number >= likely)
    latest = next((post.number for post in looks_late if order(post.when, deadline) == "after"), None)
    if now and now <= deadline and latest is None:
        return Lateness()  # whatever the times seem to say, nothing can be late yet
    earliest = None
    for post in reversed(posts):
        if (likely is None or post.number < likely) and order(post.when, deadline) == "before":
            break
        earliest = post.number
    return Lateness(earliest, likely, latest)
