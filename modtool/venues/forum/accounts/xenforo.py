"""A member's account on XenForo 2. Never run against the real software."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import takewhile
from urllib.parse import quote, unquote

from bs4 import Tag

from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.venues import read_back
from modtool.venues.forum.accounts.finding import SeenPost
from modtool.venues.forum.accounts.flood import Flooded
from modtool.venues.forum.accounts.forms import FormAccount, WebForm, form_with
from modtool.venues.forum.accounts.member_account import newest_first
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.addresses import address_of, same_site
from modtool.venues.forum.client import Client, Headers
from modtool.venues.forum.engines.xenforo import XENFORO_2
from modtool.venues.forum.lookups import integer, member_id, text_of, value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import (
    CannotTell,
    InboxRow,
    Limits,
    Measure,
    Member,
    NotSent,
    OverLimit,
    PmText,
    RecipientRefused,
    SentPm,
)

_NEXT = "a.pageNav-jump--next, head link[rel=next]"
_LOGIN = "a:is(.p-navgroup-link--logIn, [href$='login/']):not(.bbWrapper a)"
_STARTED = ".structItem-startDate time@datetime"
_LONG = "index.php?"
_MEASURES: dict[str, Measure] = {"characters": "longest", "images": "images", "links": "links", "smilies": "smilies"}


class _Routes(Client):
    """Asks for a route by its short URL. If the board's server knows none, it goes over to the long ones."""

    before_route = ""

    def get(self, link: str, headers: Headers = None) -> WebPage:
        if not link or "://" in link:
            return super().get(link, headers)
        long = _LONG + link.replace("?", "&", 1)
        page = super().get(long if self.before_route else link, headers)
        if self.before_route or page.status not in (403, 404) or _is_xenforos(page):
            return page
        other = super().get(long, headers)
        self.before_route = _LONG if _is_xenforos(other) else ""
        return other if self.before_route else page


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
    earlier_link = "a.pageNav-jump--prev, head link[rel=prev]"
    queued_mark = ".messageNotice--moderated"
    own_name_at = (".p-navgroup-link--user .p-navgroup-linkText",)
    notices = (".blockMessage--error", ".p-body-pageContent > .blockMessage")
    recipient_refusal = "following recipients|valid recipient|with yourself"
    listing_marks_read = True
    caveats = (phrase("forum.xenforo-marks-read"),)

    _web: _Routes

    def __init__(self, session: ForumSession, now: Callable[[], datetime]) -> None:
        super().__init__(session, now)
        self._web = _Routes(self._root, self._web.clock, session, is_acting=True)
        self._thread_ids: dict[str, str] = {}
        self._addressed: tuple[Member, WebForm] | None = None

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        login = page.link(_LOGIN)
        return re.sub(r"index\.php.*|[^/]+/$", "", login) if login else super().root_of(page)

    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        form = self._login_form("login/", "password")
        page = self._send_login(form, {"login": user, "password": password, "remember": "1"})
        if "two-step" in page.url and (second := form_with(page, "code")):
            page = self._send_login(second, {"code": ask_code(), "trust": "1", "confirm": "1"})
        return self._name_after_login(page, user, password)

    def log_out(self) -> None:
        token = value(self._web.get("").soup, ("html@data-csrf", "input[name=_xfToken]@value"))
        self._web.get(f"logout/?t={quote(token or '')}")

    def _is_guest(self, page: WebPage) -> bool:
        if said := value(page.soup, ("html@data-logged-in",)):
            return said != "true"
        return not _is_xenforos(page) or bool(page.link(_LOGIN) or form_with(page, "login"))  # a theme may not say

    def _thread_id(self, thread: str) -> str:
        """A board may call its threads otherwise in their addresses. The usual routes then still lead to them."""
        if address_of(thread, [self.reader]) or not same_site(thread, self._root):
            return super()._thread_id(thread)
        if thread not in self._thread_ids:
            key = re.fullmatch(r"thread-(\d+)", value(self._get(thread).soup, ("html@data-content-key",)) or "")
            self._thread_ids[thread] = key[1] if key else super()._thread_id(thread)
        return self._thread_ids[thread]

    def _refusal(self, page: WebPage) -> NotSent:
        words, plain = self._words(page), super()._refusal(page)
        if found := re.search(r"wait at least (\d+) second", words):
            return Flooded(int(found[1]) + 1)
        if found := re.search(rf"message with no more than (\d[\d,]*) ({'|'.join(_MEASURES)})", words):
            return OverLimit(plain.message, _MEASURES[found[2]], integer(found[1]))
        return plain

    def _submit(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        answer = super()._submit(form, {**changes, "message_html": None})  # without that, it takes the BBCode
        if re.search(r"[/?]login(/|$)", answer.leads_to or ""):
            raise CannotTell(f"{self._root} answered with its login page.")
        return answer

    # Posts

    def _edit_form(self, link: str) -> WebForm:
        return self._form(f"posts/{link.rstrip('/').rpartition('/')[2]}/edit")

    def _posts_on(self, page: WebPage, topic: str) -> list[SeenPost]:
        posts = [
            self._seen(topic, post_id, post, _time(post, *XENFORO_2.time), body.decode_contents())
            for post_id, post in XENFORO_2.posts(page.soup)
            if (body := _body(post))
        ]
        posts = [replace(one, link=one.link.replace(self._root, self._root + self._web.before_route)) for one in posts]
        if not posts:
            raise self._unknown_page(page, "the thread")
        # Some kinds of thread repeat their first post above every page.
        return posts[1:] if page.link(self.earlier_link) and page.soup.select_one(".message--article") else posts

    # PMs

    def find_member(self, name: str, thread: str | None) -> Member:
        return self._if_it_takes_pms(self._the_one(name, self._searched_for(name), thread))

    def _searched_for(self, name: str) -> list[Member]:
        """A member may hide their profile. The search still leads to its address, which has their name and id."""
        page = self._get(f"members/?username={quote(name, safe='')}")
        address = re.search(r"/([^/]+)\.(\d+)/$", unquote(page.url))
        is_theirs = address and read_back.letters(address[1]) == read_back.letters(name)
        return _shown_on(page) or ([Member(address[2], name)] if address and is_theirs else [])

    def _member_numbered(self, member: Member) -> Member | None:
        found = _shown_on(self._get(f"members/{member.id}/")) or self._searched_for(member.name)
        return next((one for one in found if one.id == member.id), None)

    def find_again(self, member: Member, thread: str | None) -> Member:
        return self._if_it_takes_pms(super().find_again(member, thread))

    def _if_it_takes_pms(self, member: Member) -> Member:
        """Opens the form for a PM to them. A board that would refuse the PM may say so in its place."""
        if "," in member.name:
            raise RecipientRefused(f'The forum would take "{member.name}" for two members.')
        page = self._get(f"{self.pm_page}?to={quote(member.name, safe='')}")
        if (form := form_with(page, "message")) is None:
            self.pm_form()  # raises if this account may write to nobody
            raise RecipientRefused(f"{member.name} takes no PMs from this account.{self._said(page)}")
        self._addressed = None if form.has_captcha else (member, form)
        return member

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        name, addressed, self._addressed = self._name_for_sending(to), self._addressed, None
        form = addressed[1] if addressed and addressed[0].id == to.id else self.pm_form()
        self._submit(form, {"recipients": name, "title": subject, "message": body})

    def _conversations(self) -> Iterator[tuple[datetime, str, Tag]]:
        """Each one's last time, link and row, latest first."""
        for page in self._pages("conversations/", _NEXT):
            rows = page.soup.select(".structItem--conversation")
            if not rows and not _is_an_empty_list(page):
                raise self._unknown_page(page, "the list of conversations")
            for row in rows:
                link = page.resolve(value(row, ("a.structItem-title@href",)) or "")
                yield _time(row, "time.structItem-latestDate@datetime"), link.removesuffix("unread"), row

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
        subject, started = text_of(row.select_one("a.structItem-title")), _time(row, _STARTED)
        return [SentPm(link, to, subject, started, timedelta(0), partial(self._opening_text, link))]

    def _opening_text(self, link: str) -> str:
        return next(self._messages(link))[2].html

    def inbox(self) -> Iterator[InboxRow]:
        return newest_first((latest, partial(self._received, link, row)) for latest, link, row in self._conversations())

    def _received(self, link: str, row: Tag) -> list[InboxRow]:
        """What others wrote in a conversation, or all of one that the account has with itself.

        A message's id is the conversation's, and its place there.
        """
        number = re.search(r"(\d+)/$", link)
        subject, started = text_of(row.select_one("a.structItem-title")), _time(row, _STARTED)
        starter = str(row.get("data-author"))
        listed = {member.name: member.id for member in map(_member, row.select(".username[data-user-id]"))}
        first = InboxRow(f"{number and number[1]}/0", starter, subject, started, timedelta(0), listed.get(starter, ""))
        rows = [first := replace(first, to=tuple(Member(id, name) for name, id in listed.items()))]
        if integer(value(row, (".structItem-cell--meta dd",))) != 0:
            rows = [
                replace(first, id=f"{number and number[1]}/{place}", sender=sender.name, sender_id=sender.id, time=time)
                for place, (sender, time, _) in enumerate(self._messages(link))
            ]
            rows[1:] = [replace(one, subject=f"Re: {subject}") for one in rows[1:]]
        # A member who has left or been deleted may be shown with no id, or only as a writer.
        names = [*map(text_of, row.select(".username")), *(one.sender for one in rows)]
        is_with_itself = bool(listed) and all(map(self._is_me, names))
        return [one for one in rows if is_with_itself or not self._is_me(one.sender)]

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
                body = _body(message)
                text = PmText(body.decode_contents() if body else "", bool(message.select(".message-lastEdit")))
                sender = Member(member_id(message, XENFORO_2.author_id), str(message["data-author"]))
                yield sender, _time(message, *XENFORO_2.time), text


def _member(name: Tag) -> Member:
    return Member(str(name["data-user-id"]), text_of(name))


def _shown_on(profile: WebPage) -> list[Member]:
    return [_member(tag) for tag in profile.soup.select(".memberHeader-name .username[data-user-id]")]


def _is_xenforos(page: WebPage) -> bool:
    return page.soup.select_one("html#XF, html[data-logged-in]") is not None


def _is_an_empty_list(page: WebPage) -> bool:
    """Where a theme does not name the page, it must at least link to no conversation."""
    if template := value(page.soup, ("html@data-template",)):
        return template == "conversation_list"
    links = (str(link["href"]) for link in page.soup.select("a[href]"))
    return page.status == 200 and not any(
        re.search(r"(?:conversations|direct-messages)/[^/]*\d/", one) for one in links
    )


def _body(post: Tag) -> Tag | None:
    return next(filter(None, map(post.select_one, XENFORO_2.body)), None)


def _time(within: Tag, *lookups: str) -> datetime:
    try:
        return datetime.fromisoformat(value(within, lookups) or "")
    except ValueError:
        raise ModtoolError("Cannot read the forum's times. Switch the account to another of its styles.") from None
