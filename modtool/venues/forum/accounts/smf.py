"""A member's account on Simple Machines Forum 2.1."""

import html
import re
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import ClassVar
from urllib.parse import quote

from bs4 import Tag

from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.venues.forum.accounts.finding import SeenPost
from modtool.venues.forum.accounts.flood import Flooded
from modtool.venues.forum.accounts.forms import FormAccount, WebForm, form_with
from modtool.venues.forum.accounts.limit_notices import BrokenLimit, numbers_in
from modtool.venues.forum.accounts.local_times import MemberClock, TimeSpan, clock_shown, order_in
from modtool.venues.forum.engines.smf import SMF
from modtool.venues.forum.lookups import member_id, number_in, text_of, value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import (
    BoxFull,
    CannotTell,
    InboxRow,
    Limits,
    Measure,
    Member,
    NotSent,
    PmText,
    SentPm,
    TooSoon,
)

_SECONDS_BETWEEN_LOGINS = 3.2
_HOURLY_LIMIT_SECONDS = 600  # the forum does not say when the hour is up
_LATER = "a.nav_page:has(.next_page)"


class SmfAccount(FormAccount):
    engine = "smf"
    title = "SMF"
    is_tried = True
    limits = Limits(post=20_000, pm=20_000, subject=100)
    reader = SMF
    pm_page = "index.php?action=pm;sa=send"
    reply_page = "index.php?action=post;topic={}.0"
    first_page = "index.php?topic={}.msg0"
    last_page = "index.php?topic={}.msg999999999"  # a plain offset past a full last page shows no posts
    earlier_link = "a.nav_page:has(.previous_page)"
    queued_mark = ".approvebg"
    own_name_at = ("#profile_menu_top .textmenu", "#profile_menu_top")
    logout_link = "a[href*='action=logout']"
    notices = ("#fatal_error .padding", ".errorbox #error_list", ".errorbox", ".windowbg > span.error", ".login .error")
    recipient_refusal = "recipients"
    recipient_notice = ".windowbg > span.error"
    limit_notices: ClassVar[Mapping[str, Measure]] = {r"maximum allowed length \((?P<limit>\d+)": "longest"}
    has_one_set_of_limits = True
    listing_marks_read = True
    caveats = (phrase("forum.smf-inbox-and-limit"),)

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        if re.search(r">SMF (1\.|2\.0)[^<]*(&copy;|©|</a>)", page.text):
            raise ModtoolError(phrase("forum.earlier-version", engine="SMF 2.1"))
        return page.resolve(_variable(page, "smf_scripturl")).rpartition("/")[0] + "/"

    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        page = self._try_password(user, password)
        if page.soup.select_one("#login_WaitTime_broken"):  # turned away before the password was looked at
            time.sleep(_SECONDS_BETWEEN_LOGINS)
            page = self._try_password(user, password)
        if form := form_with(page, "tfa_code"):
            page = self._send_login(form, {"tfa_code": ask_code(), "tfa_backup": None, "submit": "Log in"})
        name = self._name_after_login(page, user, password, "passwrd")
        self._times.keep_zone(self._settings().get("timezone"))
        return name

    def _try_password(self, user: str, password: str) -> WebPage:
        form = self._login_form("index.php?action=login", "passwrd")
        return self._send_login(form, {"user": user, "passwrd": password, "cookielength": "3153600"})

    def _is_guest(self, page: WebPage) -> bool:
        member = re.search(r"var smf_member_id = (\d+)", page.text)
        return member[1] == "0" if member else super()._is_guest(page)

    def _refusal(self, page: WebPage) -> NotSent:
        said = self._words(page)
        if page.soup.select_one("[id$=_WaitTime_broken]"):
            # It counts whole seconds, and a refusal starts the wait anew.
            seconds = re.search(r"\d+", said)
            return Flooded(limit=int(seconds[0] if seconds else 5) + 1.5)
        if page.soup.select_one("#pm_too_many_per_hour"):
            return TooSoon(f"The forum takes no more PMs for now.{self._said(page)}", _HOURLY_LIMIT_SECONDS)
        if "inbox is full" in said:
            return BoxFull(f"The recipient's inbox is full.{self._said(page)}")
        return super()._refusal(page)

    def _foreign_breach(self, page: WebPage, body: str) -> BrokenLimit | None:
        """Of the faults that it lists above a form, only the length has a number."""
        numbers = numbers_in(page.says("#error_list"))
        return BrokenLimit("longest", numbers[0]) if len(numbers) == 1 and numbers[0] < 2 * len(body) else None

    def _submit(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        # With "last_msg", a player posting meanwhile would bring the form back.
        answer = super()._submit(form, {**changes, "last_msg": None, "message_mode": "0"})
        if not re.search("done=sent" if "recipient_to[]" in changes else "topic|board", answer.leads_to or ""):
            raise CannotTell(f"{self._root} gave an answer that modtool does not know.")
        return answer

    # Posts

    def _edit_form(self, link: str) -> WebForm:
        return self._form(f"index.php?action=post;msg={link.rpartition('msg')[2]};topic={number_in(link, 'topic')}.0")

    def may_lock(self, thread: str) -> bool:
        return self._lock_link(thread) is not None

    def set_locked(self, thread: str, locked: bool) -> bool:
        link = self._lock_link(thread)
        if link is None:
            return False
        if ("sa=lock" in link) != locked:  # it is that way already
            return True
        return self._get(link).link(f"a[href*='action=lock;'][href*='sa={'unlock' if locked else 'lock'}']") is not None

    def _lock_link(self, thread: str) -> str | None:
        page = self._get(f"index.php?topic={self._thread_id(thread)}.0")
        for body in page.soup.select(".post, .signature"):  # players write links too
            body.extract()
        return page.link("a[href*='action=lock;']")

    def _posts(self, thread: str) -> Iterator[SeenPost]:
        topic = self._thread_id(thread)
        page, older = self._get(self.last_page.format(topic)), self.earlier_link
        if page.link(self.earlier_link) and page.soup.select_one(".keyinfo:not(:has(.page_number))"):
            # The opening post is on the last page: this member has the newest post shown first.
            page, older = self._get(f"index.php?topic={topic}.0"), _LATER
        yield from reversed(self._posts_on(page, topic))
        if link := page.link(older):
            for page in self._pages(link, older):
                yield from reversed(self._posts_on(page, topic))

    def _posts_on(self, page: WebPage, topic: str) -> list[SeenPost]:
        found = sorted(SMF.posts(page.soup), key=lambda pair: int(pair[0]))
        if not found:
            raise self._unknown_page(page, "the thread")
        clock, posts = self._page_clock(page), []
        for post_id, post in found:
            made = clock.read(text_of(post.select_one(".postinfo a.smalltext")))
            posts.append(self._seen(topic, post_id, post, made.latest, _body(post, post_id) or ""))
        return posts

    # PMs

    def find_member(self, name: str, thread: str | None) -> Member:
        page = self._get("index.php?action=help")  # for its token
        token = f"{_variable(page, 'smf_session_var')}={_variable(page, 'smf_session_id')}"
        search = quote(re.sub(r"""['"&<>;]""", "*", name), safe="")  # these are stored as entities
        answer = self._web.get(f"index.php?action=suggest;suggest_type=member;search={search};{token};xml")
        items = re.findall(r'<item id="(\d+)">\s*<!\[CDATA\[(.*?)]]>', answer.text)
        return self._the_one(name, [Member(number, html.unescape(shown)) for number, shown in items], thread)

    def _member_numbered(self, member: Member) -> Member | None:
        quoted = self._form(f"{self.pm_page};u={member.id}").fields.get("to", "")
        return Member(member.id, quoted[1:-1]) if quoted else None

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        # By id, since a name would be looked up among login names too.
        fields = {"to": "", "bcc": "", "recipient_to[]": to.id, "subject": subject, "message": body}
        self._submit(self.pm_form(), fields)

    def sent(self) -> Iterator[SentPm]:
        for pm_id, row, sent, page in self._rows("sent"):
            to = tuple(Member(number_in(a["href"], "u"), text_of(a)) for a in row.select(".pm_from_to a[href]"))
            link = f"{self._root}index.php?action=pm;f=sent;pmid={pm_id}#msg{pm_id}"
            text = partial(self._listed_text, page, pm_id, link)
            yield SentPm(link, to, _subject(row), *sent, text)

    def _listed_text(self, listing: WebPage, pm_id: str, link: str) -> str:
        return _body(listing.soup, pm_id) or self._sent_text(link.partition("#")[0], f"div#msg_{pm_id}").strip()

    def inbox(self) -> Iterator[InboxRow]:
        for pm_id, row, sent, _ in self._rows("inbox"):
            sender, sender_id = text_of(row.select_one(".pm_from_to")), member_id(row, (".pm_from_to a@href",))
            yield InboxRow(pm_id, sender, _subject(row), *sent, sender_id)

    def open_pm(self, row: InboxRow) -> PmText | None:
        page = self._get(f"index.php?action=pm;f=inbox;pmsg={row.id}")
        body = self._part(page, f"div#msg_{row.id}", "a PM")
        links = page.soup.select(f".keyinfo:has(#subject_{row.id}) .postinfo a[href*='action=profile']")
        to = tuple(Member(number_in(link["href"], "u"), text_of(link)) for link in links)
        return PmText(body.decode_contents().strip(), to=to)

    def _rows(self, folder: str) -> Iterator[tuple[str, Tag, TimeSpan, WebPage]]:
        for page in self._pages(f"index.php?action=pm;f={folder};sort=date;desc;start=0", _LATER):
            if page.soup.select_one("form[action*='sa=pmactions;conversation']"):
                raise ModtoolError(
                    "This account shows its PMs as conversations, which hides all but the last of each. "
                    'On the forum, under My Messages and Change Settings, choose "All at once" or "One at a time".'
                )
            rows = page.soup.select("#personal_messages tr:has(input[name='pms[]'])")
            self._part(page, "#personal_messages th.pm_time", "the list of PMs")
            self._room = _room(page)
            for row in rows:
                sent = self._page_clock(page).read(text_of(row.select_one(".pm_time")))
                yield value(row, ("input[name='pms[]']@value",)) or "", row, sent, page

    def _page_clock(self, page: WebPage) -> MemberClock:
        shown = text_of(self._part(page, "time[datetime]:not(:empty)", "the forum's clock"))
        offset, order = clock_shown(shown, page.date, value(page.soup, ("html@lang",)))
        return self._times.clock(page, self._times.zone(page.date, offset), order)

    def _settings(self) -> dict[str, str]:
        form = form_with(self._web.get("index.php?action=profile;area=theme"), "timezone")
        return form.fields if form else {}

    def _chosen_date_order(self) -> str | None:
        return order_in("".join(re.findall("%(.)", self._settings().get("time_format", ""))), "de", "mbB", "yY")


def _variable(page: WebPage, name: str) -> str:
    found = re.search(rf'var {name} = "([^"]*)"', page.text)
    return found[1] if found else ""


def _body(within: Tag, message_id: str) -> str | None:
    body = within.select_one(f"div#msg_{message_id}")
    return body.decode_contents().strip() if body else None


def _subject(row: Tag) -> str:
    link = row.select_one(".pm_subject > a")
    return " ".join("".join(link.find_all(string=True, recursive=False)).split()) if link else ""


def _room(page: WebPage) -> int | None:
    """The free places, from "12 messages, 24% full."."""
    found = re.search(r"(\d+)\D+([\d.]+)%", text_of(page.soup.select_one(".capacity_bar + span")))
    if not found or not float(found[2]):
        return None
    return max(0, round(int(found[1]) * 100 / float(found[2])) - int(found[1]))
