"""Text that is ready for the forum, and how a post is put together from it."""

from modtool.render.dialects import printable


class Marked(str):
    """Text that is already in the dialect, and must not be escaped again."""


def own_story(story: str | None) -> Marked:
    """Takes the moderator's story as their own markup, so nothing in it is escaped."""
    told = printable(story or "").strip()
    return Marked(f"{told}\n" if told else "")


def one_post(*parts: str) -> Marked:
    """Joins the parts that are not empty, with a blank line between them."""
    return Marked("\n".join(part for part in parts if part.strip()))
