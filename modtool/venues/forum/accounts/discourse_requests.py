"""Asking Discourse as its own pages do: the session, the JSON of a topic, and what its refusals mean."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote

from modtool.phrasebook import phrase
from modtool.venues import read_back
from modtool.venues.forum.accounts.flood import Flooded
from modtool.venues.forum.accounts.member_account import MemberAccount
from modtool.venues.forum.client import PassingFault
from modtool.venues.forum.web_page import WebPage, quotable
from modtool.venues.venue import CannotTell, LoginRefused, Measure, NotSent, OverLimit, TooSoon

DAILY_LIMIT_SECONDS = 300  # a longer wait is no flood limit

_POSTS_AT_ONCE = 20
_SAME_TEXT_SECONDS = 300
_APP_CODE, _BACKUP_CODE = "1", "2"  # its numbers for the kinds of second factor
_BACKUP_CODE_LENGTH = 32
# Its English words for each limit. The group is the limit, and has no match where none is allowed.
_LIMITS: dict[Measure, str] = {
    "subject": r"Title (?:is limited to|is too long \(maximum is) (\d+)",
    "shortest subject": r"Title is too short \(minimum is (\d+)",
    "longest": r"(?:is limited to|is too long \(maximum is) (\d+) char",
    "shortest": r"is too short \(minimum is (\d+)",
    "links": r"can only put (\d+|one) link|can't (?:put|include) links",
    "mentions": r"can only mention (\d+|one) |can't mention other",
    "images": r"can only put (\d+|one) (?:embedded|image)|can't (?:embed media|put images)",
}
Json = dict[str, Any]


class TooManyInARow(NotSent):
    """Discourse wants an edit of the member's last post in place of another reply."""


class DiscourseRequests(MemberAccount):
    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        # No kind of second factor is named at first: an account that only has a passkey would be refused for that.
        fields = {"login": user, "password": password}
        answer = self._request("session", fields)
        if answer.data.get("reason") in ("invalid_second_factor", "invalid_second_factor_method"):
            if answer.data.get("totp_enabled") is False and not answer.data.get("backup_enabled"):
                raise LoginRefused(phrase("account.security-key"))
            code = ask_code()
            kind = _BACKUP_CODE if len(code) == _BACKUP_CODE_LENGTH else _APP_CODE
            answer = self._request("session", fields | {"second_factor_token": code, "second_factor_method": kind})
        if "user" not in answer.data or "error" in answer.data:
            code = "forum.login-refused" if "error" in answer.data or answer.status == 429 else "forum.login-elsewhere"
            raise LoginRefused(phrase(code, said=self._said(answer, password)))
        return str(answer.data["user"]["username"])

    def _own_name(self, page: WebPage) -> str | None:
        return str(page.data.get("current_user", {}).get("username", "")) or None

    def log_out(self) -> None:
        self._request(f"session/{quote(self._called)}", {}, "DELETE")

    def _is_guest(self, page: WebPage) -> bool:
        is_nobody = page.status == 404 and page.url.endswith("session/current.json")
        return is_nobody or page.data.get("error_type") == "not_logged_in"

    def _get(self, link: str) -> WebPage:
        page = super()._get(link)
        if page.status == 429:  # which must not pass for "no such member"
            raise PassingFault(f"{self._root} asks for a pause", _wait_asked(page))
        return page

    def _request(self, link: str, fields: Mapping[str, str], method: str = "POST") -> WebPage:
        headers = {"X-Requested-With": "XMLHttpRequest", "Accept": "application/json"}
        token = self._web.get("session/csrf.json", headers).data.get("csrf", "")
        return self._web.post(link, list(fields.items()), headers | {"X-CSRF-Token": str(token)}, method)

    def _write(self, link: str, fields: Mapping[str, str], method: str = "POST") -> Json:
        answer = self._request(link, fields, method)
        if self._is_guest(answer):
            raise self._expired()
        if 400 <= answer.status < 500:
            raise self._refusal(answer)
        if answer.status != 200 or not answer.data:
            raise CannotTell(f"{self._root} gave an answer that modtool does not know (HTTP {answer.status}).")
        return answer.data

    def _refusal(self, page: WebPage) -> NotSent:
        words, plain = self._words(page), super()._refusal(page)
        if page.status == 429:
            if (wait := _wait_asked(page)) <= DAILY_LIMIT_SECONDS:
                return Flooded(wait)
            return TooSoon(f"The forum's rate limit asks for a pause.{self._said(page)}", wait)
        for measure, pattern in _LIMITS.items():
            if found := re.search(pattern, words):
                return OverLimit(plain.message, measure, 1 if found[1] == "one" else int(found[1] or 0))
        if "consecutive replies" in words:
            return TooManyInARow(plain.message)
        if "too similar to what you recently posted" in words:
            return TooSoon("The forum takes the same text only once in five minutes.", _SAME_TEXT_SECONDS)
        return plain

    def _words(self, page: WebPage) -> str:
        return quotable(" ".join(map(str, page.data.get("errors") or [page.data.get("error", "")])))

    def _json(self, link: str, key: str) -> Json:
        """The JSON at the link, which must have this key."""
        page = self._get(link)
        if page.status in (403, 404) and not link.startswith("session/"):
            self._me()  # a guest is told the same, and may be logged in again
            page = self._get(link)
        if key not in page.data:
            raise self._unknown_page(page, "an answer")
        return page.data

    def _me(self) -> Json:
        return dict(self._json("session/current.json", "current_user")["current_user"])

    def _shows(self, text: str, body: str) -> bool:
        return read_back.letters(text) == read_back.letters(body)  # Discourse gives the Markdown itself

    def _topic(self, topic_id: object) -> Json:
        return self._json(f"t/{topic_id}.json?include_raw=true", "post_stream")

    def _topic_posts(self, topic: Json) -> Iterator[Json]:
        """The topic's posts, newest first."""
        if "stream" not in topic["post_stream"]:
            raise CannotTell("This topic is too long for Discourse to list its posts.")
        known = {post["id"]: post for post in topic["post_stream"]["posts"]}
        ids = topic["post_stream"]["stream"][::-1]
        for at, post_id in enumerate(ids):
            if post_id not in known:
                wanted = "".join(f"&post_ids[]={one}" for one in ids[at : at + _POSTS_AT_ONCE])
                more = self._json(f"t/{topic['id']}/posts.json?include_raw=true{wanted}", "post_stream")
                known |= {post["id"]: post for post in more["post_stream"]["posts"]}
            if post_id in known:
                yield known[post_id]


def time_of(item: Json, key: str = "created_at") -> datetime:
    return datetime.fromisoformat(item.get(key) or item["created_at"])


def is_staff(user: Json) -> bool:
    return bool(user.get("staff") or user.get("admin") or user.get("moderator"))


def _wait_asked(page: WebPage) -> float:
    return float(page.data.get("extras", {}).get("wait_seconds", 15)) + 1
