"""How much of a thread is wanted, and how to read it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Reading:
    since_number: int | None = None  # the day's first post: earlier pages are not needed
    since_id: str | None = None  # wins over the number; the post may have been deleted
    until_number: int | None = None  # later pages of a saved thread are not needed
    allow_gaps: bool = False  # a missing saved page is a note, not an error
    refresh: bool = False  # read every page again, from `since`
    offline: bool = False
    cookies: Path | None = None
    timezone: str | None = None
    date_order: str | None = None
    language: str | None = None

    def starts_by(self, number: int, post_id: str) -> bool:
        """Whether this post is at or before the first one wanted."""
        if self.since_id == post_id:
            return True
        by_number = self.since_number is not None and number <= self.since_number
        if self.since_id and self.since_id.isdecimal() and post_id.isdecimal():
            # Ids rise with time, which places a deleted post too.
            return int(post_id) < int(self.since_id) and (by_number or self.since_number is None)
        return by_number
