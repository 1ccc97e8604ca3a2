"""A member's account on Discourse: its rank and its posts. Never run against the real software."""

from collections.abc import Iterator
from itertools import islice

from modtool.phrasebook import Phrase, phrase
from modtool.venues.forum.accounts.discourse_pms import DiscoursePms
from modtool.venues.forum.accounts.discourse_requests import Json, TooManyInARow, is_staff, time_of
from modtool.venues.forum.accounts.finding import SeenPost
from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.lookups import value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import Limits, Measure, NotSent, OverLimit, SentCopy, Writing

# Discourse's own defaults. A forum does not show its members whether it has changed them.
_IN_A_ROW = 3
_NEW_MEMBERS_LIMITS: dict[Measure, int | None] = {"links": 2, "mentions": 2, "images": 1}
_MENTIONS = 10
_EDIT_DAYS = {0: 1, 1: 1, 2: 30, 3: 30}  # by trust level

_SHOWN_SETTINGS: dict[Writing, dict[Measure, str]] = {
    "post": {"longest": "max_post_length", "shortest": "min_post_length"},
    "pm": {
        "longest": "max_post_length",
        "shortest": "min_personal_message_post_length",
        "subject": "max_topic_title_length",
    },
}
_JOINT = "\n\n* * * * *\n\n"  # a rule, spelt as no template spells one
_PART = "?part="


class DiscourseAccount(DiscoursePms):
    engine = "discourse"
    title = "Discourse"
    is_tried = False
    limits = Limits(post=32_000, pm=32_000, subject=255)
    reader = DISCOURSE

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        folder = value(page.soup, ("meta[name=discourse-base-uri]@content",))
        return page.resolve(f"{folder or ''}/")

    def standing(self, thread: str | None) -> list[Phrase]:
        me, settings = self._me(), self._get("site/settings.json").data
        for kind, names in _SHOWN_SETTINGS.items():
            shown = {measure: settings.get(name) for measure, name in names.items()}
            self._board_limits.state(kind, {measure: one for measure, one in shown.items() if isinstance(one, int)})
        if is_staff(me):
            return [phrase("account.staff")]
        if (level := me.get("trust_level")) is None:
            return []
        self._board_limits.state("post", {"mentions": _MENTIONS} if level else _NEW_MEMBERS_LIMITS)
        said = [phrase("account.trust-level", level=level)]
        said += [phrase("account.edit-time", days=_EDIT_DAYS[level])] if level in _EDIT_DAYS else []
        said += [phrase("account.first-day")] if level == 1 else []
        return said if thread and self.first_post(thread) else [*said, phrase("account.in-a-row", most=_IN_A_ROW)]

    def reply_form(self, thread: str) -> None:
        self._require_trust(thread)
        if not self._topic(self._thread_id(thread)).get("details", {}).get("can_create_post"):
            raise NotSent("The topic is closed, or this account may not post in it.")

    def _require_trust(self, thread: str) -> None:
        """A new member's first post is silenced unless it was typed, and only a topic of their own takes many."""
        me = self._me()
        if me.get("trust_level") == 0 and not is_staff(me) and not self.first_post(thread):
            raise NotSent(phrase("account.too-new-to-post"))

    def _reply(self, thread: str, body: str) -> SentCopy | None:
        self._require_trust(thread)
        topic_id = self._thread_id(thread)
        try:
            answer = self._write("posts.json", {"topic_id": topic_id, "raw": body})
        except NotSent as refusal:
            if last := self._to_be_edited(topic_id, refusal):
                return self._added_to(last, body)
            raise
        if answer.get("action") == "enqueued":
            return SentCopy(f"{self._root}t/{topic_id}", is_queued=True)
        post_id = answer.get("post", answer).get("id")
        return SentCopy(self._link(post_id)) if post_id else None

    def _to_be_edited(self, topic_id: str, refusal: NotSent) -> Json | None:
        """Our last post, if the reply was one too many in a row. In another language, the topic has to show that."""
        if type(refusal) not in (TooManyInARow, NotSent):
            return None
        topic, needed = self._topic(topic_id), 1 if isinstance(refusal, TooManyInARow) else _IN_A_ROW
        ours = [post for post in islice(self._topic_posts(topic), needed) if self._is_me(post["username"])]
        is_exempt = self._is_me(topic["post_stream"]["posts"][0]["username"])
        is_open = topic.get("details", {}).get("can_create_post") and not topic.get("slow_mode_seconds")
        return ours[0] if len(ours) == needed and is_open and not is_exempt else None

    def _added_to(self, post: Json, body: str) -> SentCopy:
        whole = post["raw"] + _JOINT + body
        try:
            self._write(f"posts/{post['id']}.json", {"post[raw]": whole, "post[original_text]": post["raw"]}, "PUT")
        except OverLimit as refusal:  # which the text alone is not
            raise NotSent(phrase("account.no-room-in-a-row", why=refusal.message)) from None
        return SentCopy(self._link(post["id"], post["raw"].count(_JOINT) + 2))

    def _link(self, post_id: object, part: int = 1) -> str:
        """Each text that was added to a post has a link of its own. Like any post's, it ends with the id."""
        return f"{self._root}p/{post_id}" + (f"{_PART}{part}#{post_id}" if part > 1 else "")

    def _posts(self, thread: str) -> Iterator[SeenPost]:
        """With the texts that `_added_to` put below a post, each as a post."""
        self._me()  # a guest would not see what waits in the queue
        topic = self._topic(self._thread_id(thread))
        now = self._web.forum_time or self._now()
        for queued in topic.get("pending_posts") or ():
            link = f"{self._root}t/{topic['id']}#{queued['id']}"
            yield SeenPost(link, self._called, now, queued["raw"], is_queued=True)
        for post in self._topic_posts(topic):
            author, author_id, raw = post["username"], str(post.get("user_id") or ""), post.get("raw", "")
            for part, text in reversed(list(enumerate(raw.split(_JOINT) if self._is_me(author) else [raw], 1))):
                latest = time_of(post, "updated_at" if part > 1 else "created_at")
                yield SeenPost(self._link(post["id"], part), author, latest, text, author_id=author_id)

    def post_source(self, link: str) -> str:
        post = self._json(_json_link(link), "raw")
        if post.get("can_edit") is False:  # a guest is told the same, and may be logged in again
            self._me()
            post = self._json(_json_link(link), "raw")
        if post.get("can_edit") is False:
            raise NotSent("The forum no longer lets this account edit that post.")
        return str(post["raw"])

    def _edit_post(self, link: str, body: str) -> None:
        self._me()
        self._write(_json_link(link), {"post[raw]": body}, "PUT")

    def first_post(self, thread: str) -> str | None:
        first = self._topic(self._thread_id(thread))["post_stream"]["posts"][0]
        return self._link(first["id"]) if self._is_me(first["username"]) else None


def _json_link(link: str) -> str:
    if _PART in link:
        raise NotSent("That text was added to an earlier post, and cannot be edited by itself.")
    return f"posts/{link.rpartition('/')[2]}.json"
