"""A member's account on XenForo 2, with its usual short URLs. Never run against the real software."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import takewhile
from urllib.parse import quote

from bs4 import Tag

from modtool.phrasebook import phrase
from modtool.venues.forum.accounts.flood import Flooded
from modtool.venues.forum.accounts.forms import FormAccount, WebForm, form_with
from modtool.venues.forum.accounts.local_times import unreadable_time
from modtool.venues.forum.accounts.member_account import SeenPost, newest_first
from modtool.venues.forum.engines.xenforo import XENFORO_2
from modtool.venues.forum.lookups import integer, member_id, text_of, value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import CannotTell, InboxRow, Limits, Member, NotSent, PmText, RecipientRefused, SentPm

_BODY = ".message-body .bbWrapper"
_NEXT = "a.pageNav-jump--next"


class XenforoAccount(FormAccount):
    engine = "xenforo"
    title = "XenForo"
    is_tried = False
    limits = Limits(post=10_000, pm=10_000, subject=100)
    reader = XENFORO_2
    pm_page = "conversations/add"
    reply_page = "threads/{}/reply"
    first_page = "threads/{}/"
    last_page = "threads/{}/page-999999"
    earlier_link = "a.pageNav-jump--prev"
    queued_mark = ".messageNotice--moderated"
    own_name_at = (".p-navgroup-link--user .p-navgroup-linkText",)
    notices = (".blockMessage--error", ".p-body-pageContent > .blockMessage")
    recipient_refusal = "following recipients|valid recipient"
    listing_marks_read = True
    caveats = (phrase("forum.xenforo-marks-read"),)

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        login = page.link("a[href$='login/']")
        return login.removesuffix("login/").partition("index.php")[0] if login else super().root_of(page)

    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        form = self._login_form("login/", "password")
        page = self._send_login(form, {"login": user, "password": password, "remember": "1"})
        if "two-step" in page.url and (second := form_with(page, "code")):
            page = self._send_login(second, {"code": ask_code(), "trust": "1", "confirm": "1"})
        return self._name_after_login(page, user, password)

    def log_out(self) -> None:
        token = value(self._web.get("").soup, ("html@data-csrf",))
        self._web.get(f"logout/?t={quote(token or '')}")

    def _is_guest(self, page: WebPage) -> bool:
        return not page.soup.select_one("html[data-logged-in=true]")

    def _refusal(self, page: WebPage) -> NotSent:
        found = re.search(r"wait at least (\d+) second", self._words(page))
        return Flooded(int(found[1]) + 1) if found else super()._refusal(page)

    def _submit(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        answer = super()._submit(form, {**changes, "message_html": None})  # without that, it takes the BBCode
        if re.search(r"/login(/|$)", answer.leads_to or ""):
            raise CannotTell(f"{self._root} answered with its login page.")
        return answer

    # Posts

    def _edit_form(self, link: str) -> WebForm:
        return self._form(f"{link}edit")

    def _posts_on(self, page: WebPage, topic: str) -> list[SeenPost]:
        posts = [
            self._seen(topic, post_id, post, _time(post, ".message-attribution time"), body.decode_contents())
            for post_id, post in XENFORO_2.posts(page.soup)
            if (body := post.select_one(_BODY))
        ]
        if not posts:
            raise self._unknown_page(page, "the thread")
        # Some kinds of thread repeat their first post above every page.
        return posts[1:] if page.link(self.earlier_link) and page.soup.select_one(".message--article") else posts

    # PMs

    def find_member(self, name: str, thread: str | None) -> Member:
        return self._the_one(name, self._profile(f"members/?username={quote(name, safe='')}"), thread)

    def _member_numbered(self, member: Member) -> Member | None:
        return next((one for one in self._profile(f"members/{member.id}/") if one.id == member.id), None)

    def _profile(self, link: str) -> list[Member]:
        """The member whose profile this is, unless it is hidden."""
        return [_member(tag) for tag in self._get(link).soup.select(".memberHeader-name .username[data-user-id]")]

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        if "," in (name := self._name_for_sending(to)):
            raise RecipientRefused(f'The forum would take "{name}" for two members.')
        self._submit(self.pm_form(), {"recipients": name, "title": subject, "message": body})

    def _conversations(self) -> Iterator[tuple[datetime, str, Tag]]:
        """Each one's last time, link and row, latest first."""
        for page in self._pages("conversations/", _NEXT):
            self._part(page, "html[data-template=conversation_list]", "the list of conversations")
            for row in page.soup.select(".structItem--conversation"):
                link = page.resolve(value(row, ("a.structItem-title@href",)) or "")
                yield _time(row, "time.structItem-latestDate"), link.removesuffix("unread"), row

    def sent(self) -> Iterator[SentPm]:
        return self._sent_since(datetime.fromtimestamp(0, UTC))

    def _sent_since(self, since: datetime) -> Iterator[SentPm]:
        """The PMs sent since then. The list has the players' conversations too, and is left at the first old one."""
        recent = takewhile(lambda one: not self._is_before(one[0], since), self._conversations())
        pms = newest_first((latest, partial(self._started, link, row)) for latest, link, row in recent)
        return takewhile(lambda pm: not self._is_before(pm.time, since), pms)

    def _started(self, link: str, row: Tag) -> list[SentPm]:
        """The conversation's first message, if this account wrote it."""
        if not self._is_me(str(row.get("data-author"))):
            return []
        members = [_member(tag) for tag in row.select(".structItem-parts .username[data-user-id]")]
        to = tuple([member for member in members if not self._is_me(member.name)] or members[:1])
        subject, started = text_of(row.select_one("a.structItem-title")), _time(row, ".structItem-startDate time")
        return [SentPm(link, to, subject, started, timedelta(0), partial(self._opening_text, link))]

    def _opening_text(self, link: str) -> str:
        return next(self._messages(link))[2].html

    def inbox(self) -> Iterator[InboxRow]:
        return newest_first((latest, partial(self._received, link, row)) for latest, link, row in self._conversations())

    def _received(self, link: str, row: Tag) -> list[InboxRow]:
        """What others wrote in a conversation. A message's id is the conversation's, and its place there."""
        number = re.search(r"(\d+)/$", link)
        subject, started = text_of(row.select_one("a.structItem-title")), _time(row, ".structItem-startDate time")
        starter = str(row.get("data-author"))
        listed = {member.name: member.id for member in map(_member, row.select(".username[data-user-id]"))}
        first = InboxRow(f"{number and number[1]}/0", starter, subject, started, timedelta(0), listed.get(starter, ""))
        rows = [first := replace(first, to=tuple(Member(id, name) for name, id in listed.items()))]
        if integer(value(row, (".structItem-cell--meta dd",))) != 0:
            rows = [
                replace(first, id=f"{number and number[1]}/{place}", sender=sender.name, sender_id=sender.id, time=time)
                for place, (sender, time, _) in enumerate(self._messages(link))
            ]
        return [one for one in rows if not self._is_me(one.sender)]

    def open_pm(self, row: InboxRow) -> PmText | None:
        number, place = row.id.split("/")
        messages = enumerate(self._messages(f"conversations/{number}/"))
        return next((text for at, (_, _, text) in messages if at == int(place)), None)

    def _messages(self, link: str) -> Iterator[tuple[Member, datetime, PmText]]:
        """Each one's sender, time and text, oldest first."""
        for page in self._pages(link, _NEXT):
            messages = page.soup.select("article.message[data-author]:has(.message-body)")
            if not messages:
                raise self._unknown_page(page, "a conversation")
            for message in messages:
                body = message.select_one(_BODY)
                text = PmText(body.decode_contents() if body else "", bool(message.select(".message-lastEdit")))
                sender = Member(member_id(message, XENFORO_2.author_id), str(message["data-author"]))
                yield sender, _time(message, ".message-attribution time"), text


def _member(name: Tag) -> Member:
    return Member(str(name["data-user-id"]), text_of(name))


def _time(within: Tag, selector: str) -> datetime:
    stamp = value(within, (f"{selector}@datetime",)) or ""
    try:
        return datetime.fromisoformat(stamp)
    except ValueError:
        raise unreadable_time(stamp) from None
