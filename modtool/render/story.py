"""A post made of several texts, with the moderator's own story among them."""

from modtool.render.dialects import printable
from modtool.render.templates import Marked


def own_story(story: str | None) -> Marked:
    """Takes the moderator's story as their own markup, so nothing in it is escaped."""
    told = printable(story or "").strip()
    return Marked(f"{told}\n" if told else "")


def one_post(*parts: str) -> Marked:
    """Joins the parts that are not empty, with a blank line between them."""
    return Marked("\n".join(part for part in parts if part.strip()))
