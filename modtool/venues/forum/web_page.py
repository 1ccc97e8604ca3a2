"""A forum's answer to one request, and ways of looking into it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from bs4 import Tag

from modtool.venues.forum.lookups import text_of
from modtool.venues.forum.reading.parse import soup_of

MAX_QUOTED = 300


@dataclass(frozen=True, repr=False)
class WebPage:
    url: str
    status: int
    text: str
    date: datetime  # by the forum's clock
    headers: Mapping[str, str]

    @property
    def location(self) -> str | None:
        """Where it leads, if it is a redirect."""
        is_redirect = self.status in (301, 302, 303, 307, 308) and "Location" in self.headers
        return self.resolve(self.headers["Location"]) if is_redirect else None

    @cached_property
    def soup(self) -> Tag:
        return soup_of(self.text, "The forum's page")

    @cached_property
    def data(self) -> dict[str, Any]:
        """The answer as JSON; empty if it is anything else."""
        try:
            return dict(json.loads(self.text))
        except (ValueError, TypeError, RecursionError):
            return {}

    @property
    def leads_to(self) -> str | None:
        """Where it leads by a redirect, or by a notice that moves on after a moment."""
        refresh = self.soup.select_one("head meta[http-equiv=refresh i]")
        found = refresh and re.search(r"(?i)url=\s*(\S+)", str(refresh.get("content")))
        return self.location or (self.resolve(found[1]) if found else None)

    def resolve(self, link: str) -> str:
        try:
            return urljoin(self.url, link)
        except ValueError:
            return ""

    def link(self, selector: str) -> str | None:
        tag = self.soup.select_one(selector)
        return self.resolve(str(tag.get("href", ""))) if tag else None

    def says(self, *selectors: str) -> str:
        """The first visible text at one of these, fit to be quoted in a message."""
        tags = (tag for selector in selectors for tag in self.soup.select(selector))
        shown = (tag for tag in tags if not re.search(r"display: ?none", str(tag.get("style"))))
        texts = (" ".join(tag.get_text(" ").split()) for tag in shown if text_of(tag))
        return quotable(next(texts, ""))


def quotable(text: str) -> str:
    return "".join(filter(str.isprintable, text[:MAX_QUOTED]))
