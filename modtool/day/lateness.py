"""Where the deadline falls among the posts, when their times are not exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from modtool.posts import Post


@dataclass(frozen=True)
class Lateness:
    """Numbers of the first late post: at the earliest, by the times as read, and at the latest."""

    earliest: int | None = None
    likely: int | None = None
    latest: int | None = None


def lateness(posts: Sequence[Post], deadline: datetime | None, now: datetime | None) -> Lateness:
    """Posts are in the order they were made, so one with a sure time settles all on its side."""
    if deadline is None:
        return Lateness()
    likely = next((post.number for post in posts if post.time and post.time > deadline), None)
    latest = next((post.number for post in posts if post.time and post.time - post.time_slack > deadline), None)
    if now and now <= deadline and latest is None:
        return Lateness()  # whatever the times seem to say, nothing can be late yet
    earliest = None
    for post in reversed(posts):
        if post.time and post.time + post.time_slack <= deadline and (likely is None or post.number < likely):
            break
        earliest = post.number
    return Lateness(earliest, likely, latest)
