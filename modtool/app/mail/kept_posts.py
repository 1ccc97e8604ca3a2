"""Bringing a post of ours up to date, and nothing else that stands in it."""

import re

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, TextPart
from modtool.app.mail.courier import Courier
from modtool.errors import ModtoolError, Outage
from modtool.venues.venue import NotSent, SessionExpired


def rewrite(opened: OpenGame, post: Receipt, body: str) -> None:
    """Put `body` in the place of the post's words. Where that cannot be done, its receipt no longer stands."""
    with opened.records.locked("sending"):
        try:
            written = _edit(Courier(opened), post, body)
        except (Outage, SessionExpired):
            raise
        except ModtoolError:
            outbox.update(opened, post, void=True)
        else:
            outbox.update(opened, post, body=body, parts=[TextPart("", written, "")] * (written != body.strip()))


def _edit(courier: Courier, post: Receipt, body: str) -> str:
    """Gives the words as they were fitted. The forum may have joined other posts to it, or a moderator added to it."""
    if len(post.links) != 1:
        raise NotSent("It is not one post that is known.")
    source = courier.venue.post_source(link := post.links[0])
    old = _place_of(post.as_sent[0].body, source)
    above, below = (source[: old.start()], source[old.end() :]) if old else ("", "")
    new = _place_of(fitted := courier.in_one_post(body.strip(), above + below), source)
    if new and not (old and len(old[0]) > len(new[0])):  # the edit was made, and its receipt was not
        return fitted
    if old is None:
        raise NotSent("Somebody has changed it.")

    def edit(words: str) -> str:
        courier.venue.edit_post(link, above + words + below)
        return words

    return courier.editing(body.strip(), above + below, edit)


def _place_of(words: str, source: str) -> re.Match[str] | None:
    """The last place of these words, whatever the forum has made of the spaces between them."""
    pattern = r"\s+".join(map(re.escape, words.split())) + r"(?!\S)"
    return next(reversed(list(re.finditer(pattern, source))), None)
