"""A member's account on Discourse, through the JSON that its own pages use. Never run against the real software."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import quote

from modtool.phrasebook import phrase
from modtool.venues import read_back
from modtool.venues.forum.accounts.flood import Flooded
from modtool.venues.forum.accounts.member_account import MAX_LIST_PAGES, MemberAccount, SeenPost, newest_first
from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.lookups import value
from modtool.venues.forum.web_page import WebPage, quotable
from modtool.venues.venue import (
    CannotTell,
    InboxRow,
    Limits,
    LoginRefused,
    Member,
    NotSent,
    PmText,
    RecipientRefused,
    SentCopy,
    SentPm,
    TooSoon,
)

_POSTS_AT_ONCE = 20
_DAILY_LIMIT_SECONDS = 300  # a longer wait is no flood limit
_SAME_TEXT_SECONDS = 300
_TAKES_PMS = "can_send_private_message_to_user"
_HEADING = "Subject: "  # a reply has no title of its own
_EXACT = timedelta(0)
Json = dict[str, Any]


class DiscourseAccount(MemberAccount):
    engine = "discourse"
    title = "Discourse"
    is_tried = False
    limits = Limits(post=32_000, pm=32_000, subject=255)
    reader = DISCOURSE
    caveats = (phrase("forum.discourse-daily-limit"),)

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        folder = value(page.soup, ("meta[name=discourse-base-uri]@content",))
        return page.resolve(f"{folder or ''}/")

    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        fields = {"login": user, "password": password}
        answer = self._request("session", fields)
        if answer.data.get("reason") == "invalid_second_factor":  # said only once the password has proved right
            answer = self._request("session", fields | {"second_factor_token": ask_code(), "second_factor_method": "1"})
        if "user" not in answer.data or "error" in answer.data:
            code = "forum.login-refused" if "error" in answer.data else "forum.login-elsewhere"
            raise LoginRefused(phrase(code, said=self._said(answer, password)))
        return str(answer.data["user"]["username"])

    def _own_name(self, page: WebPage) -> str | None:
        return str(page.data.get("current_user", {}).get("username", "")) or None

    def log_out(self) -> None:
        self._request(f"session/{quote(self._called)}", {}, "DELETE")

    def _is_guest(self, page: WebPage) -> bool:
        is_nobody = page.status == 404 and page.url.endswith("session/current.json")
        return is_nobody or page.data.get("error_type") == "not_logged_in"

    def _request(self, link: str, fields: Mapping[str, str], method: str = "POST") -> WebPage:
        headers = {"X-Requested-With": "XMLHttpRequest", "Accept": "application/json"}
        token = self._web.get("session/csrf.json", headers).data.get("csrf", "")
        return self._web.post(link, list(fields.items()), headers | {"X-CSRF-Token": str(token)}, method)

    def _write(self, link: str, fields: Mapping[str, str], method: str = "POST") -> Json:
        answer = self._request(link, fields, method)
        if self._is_guest(answer):
            raise self._expired()
        if answer.status == 429:
            wait = float(answer.data.get("extras", {}).get("wait_seconds", 15)) + 1
            if wait <= _DAILY_LIMIT_SECONDS:
                raise Flooded(wait)
            raise TooSoon(f"The forum's rate limit asks for a pause.{self._said(answer)}", wait)
        if answer.status == 422 and "too similar to what you recently posted" in self._words(answer):
            raise TooSoon("The forum takes the same text only once in five minutes.", _SAME_TEXT_SECONDS)
        if 400 <= answer.status < 500:
            raise self._refusal(answer)
        if answer.status != 200 or not answer.data:
            raise CannotTell(f"{self._root} gave an answer that modtool does not know (HTTP {answer.status}).")
        return answer.data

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

    # Posts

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

    def reply_form(self, thread: str) -> None:
        self._me()
        if not self._topic(self._thread_id(thread)).get("details", {}).get("can_create_post"):
            raise NotSent("The topic is closed, or this account may not post in it.")

    def _reply(self, thread: str, body: str) -> SentCopy | None:
        self._me()
        topic_id = self._thread_id(thread)
        answer = self._write("posts.json", {"topic_id": topic_id, "raw": body})
        if answer.get("action") == "enqueued":
            return SentCopy(f"{self._root}t/{topic_id}", is_queued=True)
        post_id = answer.get("post", answer).get("id")
        return SentCopy(f"{self._root}p/{post_id}") if post_id else None

    def _posts(self, thread: str) -> Iterator[SeenPost]:
        self._me()  # a guest would not see what waits in the queue
        topic = self._topic(self._thread_id(thread))
        now = self._web.forum_time or self._now()
        for queued in topic.get("pending_posts") or ():
            link = f"{self._root}t/{topic['id']}#{queued['id']}"
            yield SeenPost(link, self._called, now, queued["raw"], is_queued=True)
        for post in self._topic_posts(topic):
            link, author_id = f"{self._root}p/{post['id']}", str(post.get("user_id") or "")
            yield SeenPost(link, post["username"], _time(post), post.get("raw", ""), author_id=author_id)

    def post_source(self, link: str) -> str:
        return str(self._json(f"posts/{link.rpartition('/')[2]}.json", "raw")["raw"])

    def _edit_post(self, link: str, body: str) -> None:
        self._me()
        self._write(f"posts/{link.rpartition('/')[2]}.json", {"post[raw]": body}, "PUT")

    def first_post(self, thread: str) -> str | None:
        first = self._topic(self._thread_id(thread))["post_stream"]["posts"][0]
        return f"{self._root}p/{first['id']}" if self._is_me(first["username"]) else None

    # PMs

    def pm_form(self) -> None:
        if self._me().get("can_send_private_messages") is False:
            raise NotSent("The forum lets a member start PMs only from a higher trust level.")

    def find_member(self, name: str, thread: str | None) -> Member:
        user = self._user(name)
        return _if_it_takes_pms(self._the_one(name, [Member(str(user["id"]), user["username"])] if user else []), user)

    def _user(self, name: str) -> Json:
        link = f"u/{quote(name, safe='').replace('.', '%2E')}.json"
        user = self._get(link).data.get("user") or {}
        if user.get(_TAKES_PMS) is False:  # a guest is told the same, and may be logged in again
            self._me()
            user = self._get(link).data.get("user") or {}
        return dict(user)

    def _member_numbered(self, member: Member) -> Member | None:
        """Looks under the old name first: only that finds a hidden profile, and says who takes PMs."""
        user = self._user(member.name)
        if user and str(user["id"]) == member.id:
            return _if_it_takes_pms(Member(member.id, user["username"]), user)
        cards = self._get(f"user-cards.json?user_ids={member.id}").data.get("users", ())
        return next((Member(member.id, card["username"]) for card in cards if str(card["id"]) == member.id), None)

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        name = self._name_for_sending(to)  # finding the member has also shown that the session holds
        fields = {"archetype": "private_message", "target_recipients": name, "title": subject, "raw": body}
        try:
            self._write("posts.json", fields)
        except TooSoon as limit:
            earlier = self._earlier_pm(to, subject) if limit.seconds > _DAILY_LIMIT_SECONDS else None
            if earlier is None:
                raise
            self._write("posts.json", {"topic_id": earlier, "raw": f"{_HEADING}{subject}\n\n{body}"})

    def _earlier_pm(self, to: Member, subject: str) -> str | None:
        """The id of an earlier PM of the same game to that member, if they have invited nobody else to it."""
        for listed in self._listed("private-messages-sent"):
            is_theirs = [member.id for member in _recipients(listed)] == [to.id]
            if not is_theirs or _game_named(listed["title"]) != _game_named(subject):
                continue
            details = self._topic(listed["id"]).get("details", {})
            others = [str(u["id"]) for u in details.get("allowed_users", ()) if not self._is_me(u["username"])]
            if others == [to.id] and not details.get("allowed_groups") and details.get("can_create_post"):
                return str(listed["id"])
        return None

    def sent(self) -> Iterator[SentPm]:
        listed = self._listed("private-messages-sent")
        return newest_first((_time(topic, "bumped_at"), partial(self._sent_in, topic)) for topic in listed)

    def _sent_in(self, listed: Json) -> list[SentPm]:
        """The PM that it started, and the later ones that `_send_pm` put there as replies."""
        to, opening = _recipients(listed), partial(self._opening_text, listed["id"])
        pms = [SentPm(f"{self._root}t/{listed['id']}", to, listed["title"], _time(listed), _EXACT, opening)]
        for post in self._topic_posts(self._topic(listed["id"])) if listed["highest_post_number"] > 1 else ():
            heading, _, body = post.get("raw", "").partition("\n\n")
            if self._is_me(post["username"]) and heading.startswith(_HEADING):
                link, subject = f"{self._root}p/{post['id']}", heading.removeprefix(_HEADING)
                pms.append(SentPm(link, to, subject, _time(post), _EXACT, partial(str, body)))
        return pms

    def _listed(self, folder: str) -> Iterator[Json]:
        """Each PM topic, latest first, with the `names` of the members whom its page lists by id."""
        for number in range(MAX_LIST_PAGES):
            answer = self._json(f"topics/{folder}/{quote(self._called)}.json?page={number}", "topic_list")
            names = {str(user["id"]): user["username"] for user in answer.get("users", ())}
            yield from (topic | {"names": names} for topic in answer["topic_list"]["topics"])
            if not answer["topic_list"].get("more_topics_url"):
                return
        raise CannotTell(f"The list of PMs goes on past the limit of {MAX_LIST_PAGES} pages.")

    def _opening_text(self, topic_id: int) -> str:
        first = self._topic(topic_id)["post_stream"]["posts"][0]
        return str(first["raw"]) if self._is_me(first["username"]) else ""

    def inbox(self) -> Iterator[InboxRow]:
        listed = self._listed("private-messages")
        return newest_first((_time(topic, "bumped_at"), partial(self._messages, topic)) for topic in listed)

    def _messages(self, topic: Json) -> list[InboxRow]:
        """What others wrote in a PM. Only one with replies has to be fetched."""
        starter = topic["last_poster_username"]
        starter_id = next((number for number, name in topic["names"].items() if name == starter), "")
        posts = [{"post_number": 1, "username": starter, "user_id": starter_id, "created_at": topic["created_at"]}]
        if topic["highest_post_number"] > 1:
            posts = list(self._topic_posts(self._topic(topic["id"])))[::-1]
        ids = (str(one["user_id"]) for one in topic.get("participants", ()))
        to = {Member(id, topic["names"][id]) for id in ids if id in topic["names"]} | {Member("", self._called)}
        rows = []
        for post in posts:
            pm_id, sender_id = f"{topic['id']}/{post['post_number']}", str(post.get("user_id") or "")
            rows.append(InboxRow(pm_id, post["username"], topic["title"], _time(post), _EXACT, sender_id, tuple(to)))
        return [row for row in rows if not self._is_me(row.sender)]

    def open_pm(self, row: InboxRow) -> PmText | None:
        page = self._get(f"posts/by_number/{row.id}.json")
        if "cooked" not in page.data:
            self._me()
            if page.status not in (403, 404):
                raise self._unknown_page(page, "a PM")
            page = self._get(page.url)
        if "cooked" not in page.data or page.data.get("user_deleted"):
            return None
        return PmText(page.data["cooked"], page.data.get("version", 1) > 1)


def _if_it_takes_pms(member: Member, user: Json) -> Member:
    if user.get(_TAKES_PMS) is False:
        raise RecipientRefused(f"{member.name} takes no PMs from this account.")
    return member


def _time(item: Json, key: str = "created_at") -> datetime:
    return datetime.fromisoformat(item[key])


def _recipients(listed: Json) -> tuple[Member, ...]:
    others = listed.get("participants") or listed["posters"]  # a PM to oneself has no others
    return tuple(Member(number, listed["names"].get(number, "")) for number in (str(one["user_id"]) for one in others))


def _game_named(subject: str) -> str:
    """The letters of the game's title, which stands before the subject's last colon."""
    return read_back.letters(subject.rpartition(": ")[0])
