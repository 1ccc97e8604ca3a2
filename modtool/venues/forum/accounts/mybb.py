"""A member's account on MyBB 1.8."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from random import randrange
from typing import ClassVar
from urllib.parse import quote

from bs4 import Tag

from modtool.phrasebook import phrase
from modtool.venues import read_back
from modtool.venues.forum.accounts.finding import SeenPost
from modtool.venues.forum.accounts.flood import Flooded, ForeignRefusal
from modtool.venues.forum.accounts.forms import FormAccount, WebForm, form_with
from modtool.venues.forum.accounts.limit_notices import BrokenLimit, numbers_in, on_mybb
from modtool.venues.forum.accounts.local_times import MemberClock, TimeSpan, clock_shown
from modtool.venues.forum.accounts.member_account import same_name
from modtool.venues.forum.engines.mybb import MYBB, root_in, time_in
from modtool.venues.forum.lookups import number_in, text_of, value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.measures import amount
from modtool.venues.venue import (
    BoxFull,
    CannotTell,
    InboxRow,
    Limits,
    Measure,
    Member,
    NotSent,
    PmText,
    RecipientRefused,
    SentCopy,
    SentPm,
    SessionExpired,
)

_USUAL_QUOTA = 200  # a page shows only how many percent are used
_INBOX, _SENT = 0, 2
_RULE = re.compile(r'<hr class="mycode_hr"/?>')
# By the numbers of the choices in the member's options.
_DATE_ORDERS = dict.fromkeys("1234", "mdy") | dict.fromkeys("5678", "dmy") | {"13": "ymd"}
_TIME_IN_SUBJECT = re.compile(r" \(\d\d:\d\d:\d\d(?: #\d{4})?\)$")


class _Repeated(NotSent):
    """A refusal because the same subject and text went in the last five hours (for a post, ten minutes)."""


class MybbAccount(FormAccount):
    engine = "mybb"
    title = "MyBB"
    is_tried = True
    limits = Limits(post=65_535, pm=16_000, subject=85)  # a PM has 65,535 bytes, and a character may take four
    reader = MYBB
    pm_page = "private.php?action=send"
    reply_page = "newreply.php?tid={}"
    first_page = "showthread.php?tid={}&mode=linear"
    last_page = "showthread.php?tid={}&mode=linear&page=last"
    earlier_link = f"{MYBB.pager} a.pagination_previous"
    queued_mark = ".unapproved_post"
    own_name_at = (".welcome a[href*='uid='], .welcome a[href*='user-']",)
    logout_link = "a[href*='action=logout'][href*='logoutkey=']"
    notices = ("div.error ul", "#content > .wrapper > table.tborder td.trow1", "#content > table.tborder td.trow1")
    recipient_refusal = "recipients|cannot send (private )?messages to"
    limit_notices: ClassVar[Mapping[str, Measure]] = {
        r"message shorter than (?P<limit>\d+) characters \(currently (?P<counted>\d+)": "longest",
        r"message longer than (?P<limit>\d+)": "shortest",
        r"contained (?P<counted>\d+) images, while only (?P<limit>\d+)": "images",
        "subject of your private message is too long": "subject",
    }
    when_sent_is_full = phrase("forum.mybb-one-quota")
    caveats = (phrase("forum.mybb-pace"), when_sent_is_full)
    _last_unread: tuple[str, str, datetime] | None = None  # a foreign notice, the text that got it, and when

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        return page.resolve(root_in(page.text) or ".")

    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        form = self._login_form("member.php?action=login", "password")
        answer = self._web.post(form.action, form.filled({"username": user, "password": password, "remember": "yes"}))
        return self._name_after_login(self._web.get("index.php") if answer.leads_to else answer, user, password)

    def _refusal(self, page: WebPage) -> NotSent:
        said = self._words(page)
        if found := re.search(r"wait (\d+|one) more second", said):
            return Flooded(max(1, int(found[1].replace("one", "1"))))  # it adds a second of its own
        if re.search("already (submitted the same|posted this reply)", said):
            return _Repeated(f"The forum has just been sent the same text.{self._said(page)}")
        if "message quota" in said:
            return BoxFull(f"The recipient's box is full.{self._said(page)}")
        return super()._refusal(page)

    def _why_not(self, page: WebPage, body: str) -> NotSent:
        refusal = super()._why_not(page, body)
        # A repeat is refused on a page of its own, and the flood limit above the form.
        is_repeat = isinstance(refusal, ForeignRefusal) and not form_with(page, "message")
        return _Repeated(refusal.message) if is_repeat else refusal

    def _foreign_breach(self, page: WebPage, body: str) -> BrokenLimit | None:
        """The shortest text and the flood limit each get one number. Only the flood limit's counts down."""
        notice, earlier = self._words(page), self._last_unread
        self._last_unread = (notice, body, page.date)
        stays = earlier and earlier[:2] == (notice, body) and (page.date - earlier[2]).total_seconds() >= 2
        if stays and len(numbers := numbers_in(notice)) == 1 and numbers[0] > amount("shortest", body):
            return BrokenLimit("shortest", numbers[0])
        return on_mybb(notice, body)

    def _submit_anew(self, form: WebForm, changes: dict[str, str]) -> WebPage:
        """Sends the form. If MyBB refuses it as a repeat, puts the time of day in its subject, and then a number."""
        subject, marked = (form.fields | changes).get("subject", ""), changes
        for number in ("", *(f" #{randrange(10_000):04}" for _ in range(3))):  # for repeats within one second
            with suppress(_Repeated):
                return self._submit(form, marked)
            mark = f" ({self._web.forum_time:%H:%M:%S}{number})"
            marked = changes | {"subject": subject[: self.limits.subject - len(mark)] + mark}
        return self._submit(form, marked)

    def _is_subject(self, shown: str, sent: str) -> bool:
        cut = (sent[: self.limits.subject - len(mark)] for mark in (" (00:00:00)", " (00:00:00 #0000)"))
        return any(read_back.is_subject(shown, one, self.limits.subject) for one in (sent, *cut))

    # Posts

    def _reply(self, thread: str, body: str) -> SentCopy | None:
        answer = self._submit_anew(self.reply_form(thread), {"message": body, "submit": "Post Reply"})
        if "#pid" in (answer.leads_to or ""):
            return None  # it may be the id of an earlier post, to which this one was joined
        return SentCopy(f"{self._root}showthread.php?tid={self._thread_id(thread)}", is_queued=True)

    def find_post(self, thread: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        if copy := super().find_post(thread, body, since, ignore):
            return copy
        try:
            may_be_queued = self.reply_form(thread).page.soup.select_one(".red_alert") is not None
        except SessionExpired:
            raise
        except NotSent:
            may_be_queued = False
        if may_be_queued:
            raise CannotTell("Posts in this thread wait for the forum's staff, unseen. Ask them whether this one came.")
        return None

    def _places_for(self, thread: str, body: str, since: datetime) -> Iterator[SeenPost]:
        """Each post and each part below a rule: MyBB joins a reply to the member's last post, at that one's time."""
        length = body.lower().count("[hr]") + 1
        next_time = None
        for post in self._posts(thread):
            joined = max(post.latest, next_time or self._web.forum_time or post.latest)
            parts = _RULE.split(post.text)
            for at in range(len(parts) - 1, 0, -1):
                link = post.link.replace("#", f"&part={at + 1}#")
                yield replace(post, link=link, latest=joined, text="".join(parts[at : at + length]))
            if len(parts) == 1 and self._is_joined_another_way(post, body) and not self._is_before(joined, since):
                raise CannotTell(f"The forum may have joined this text to an earlier post. Look at {post.link}")
            yield replace(post, text="".join(parts[:length]))
            next_time = post.latest

    def _is_joined_another_way(self, post: SeenPost, body: str) -> bool:
        """Whether the text ends one of our posts, after a separator of the board's own."""
        if not self._is_me(post.author) or read_back.shows(post.text, body):
            return False
        return read_back.shows(post.text, body, after_other_text=True)

    def _edit_post(self, link: str, body: str) -> None:
        self._submit(self._edit_form(link), {"message": body, "submitbutton": "Update Post"})

    def _edit_form(self, link: str) -> WebForm:
        return self._form(f"editpost.php?pid={number_in(link, 'pid')}")

    def _posts_on(self, page: WebPage, topic: str) -> list[SeenPost]:
        found = [(post_id, post, post.select_one(".post_body")) for post_id, post in MYBB.posts(page.soup)]
        if not found:
            raise self._unknown_page(page, "the thread")
        clock, posts = self._page_clock(page), []
        for post_id, post, body in found:
            if body and "deleted_post" not in post.get_attribute_list("class"):
                made = clock.read(_written_time(post.select_one(".post_date")))
                posts.append(self._seen(topic, post_id, post, made.latest, body.decode_contents()))
        return posts

    # PMs

    def find_member(self, name: str, thread: str | None) -> Member:
        found = []
        if len(name) > 1:  # it searches for nothing shorter
            answer = self._web.get(f"xmlhttp.php?action=get_users&query={quote(name, safe='')}")
            with suppress(ValueError, TypeError, KeyError):
                found = [Member(str(user["uid"]), user["text"]) for user in json.loads(answer.text)]
        if not any(same_name(member.name, name) for member in found):  # with SQLite it finds no name that has "_"
            listed = self._get(f"memberlist.php?username={quote(name, safe='')}").soup.select("td > a[href]")
            found = [Member(_member_id(link), text_of(link)) for link in listed if _member_id(link)]
        return self._the_one(name, found, thread)

    def _member_numbered(self, member: Member) -> Member | None:
        name = _addressee(self._form(f"{self.pm_page}&uid={member.id}"))
        return Member(member.id, name) if name else None

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        if self._room is None or self._room == 0:
            next(self._rows(_SENT), None)
        if self._room == 0:  # the PM would go, but without the copy that shows that it did
            raise BoxFull(f"The PM folders of {self.name} are full. Delete some PMs on the forum, also from its trash.")
        form = self._form(f"{self.pm_page}&uid={to.id}")
        if not (name := _addressee(form)) or "," in name:
            raise RecipientRefused(f"The account of {to.name} is gone, or the forum would take its name for two.")
        changes = {"to": name, "bcc": "", "subject": subject, "message": body, "options[savecopy]": "1"}
        self._submit_anew(form, changes | {"submit": "Send Message"})

    def find_pm(self, to: Member, subject: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        copy = super().find_pm(to, subject, body, since, ignore)
        if copy is None and self._room == 0:
            raise CannotTell(f"The PM folders of {self.name} are full, so no copy is kept. Ask {to.name} if it came.")
        return copy

    def delete_sent(self, pms: Collection[SentPm]) -> None:
        form = self._form(f"private.php?fid={_SENT}", "delete")
        marks = {f"check[{number_in(pm.link, 'pmid')}]": "1" for pm in pms}
        for _ in ("into the trash", "out of it"):
            self._web.post(form.action, form.filled({**marks, "delete": "Delete"}))
        next(self._rows(_SENT), None)

    def sent(self) -> Iterator[SentPm]:
        for pm_id, shown, member, sent in self._rows(_SENT):
            subject = _TIME_IN_SUBJECT.sub("", shown)
            to = tuple(Member(_member_id(link), text_of(link)) for link in member.select("a"))
            text = partial(self._sent_text, self._pm_link(pm_id), ".post_body")
            yield SentPm(self._pm_link(pm_id), to, subject, *sent, text)

    def inbox(self) -> Iterator[InboxRow]:
        for pm_id, subject, member, sent in self._rows(_INBOX):
            yield InboxRow(pm_id, text_of(member), subject, *sent, _member_id(member.select_one("a")))

    def open_pm(self, row: InboxRow) -> PmText | None:
        page = self._get(self._pm_link(row.id))
        if body := page.soup.select_one(".post_body"):
            to = (Member(_member_id(link), text_of(link)) for link in page.soup.select(".post_head > a"))
            return PmText(body.decode_contents().strip(), to=tuple(one for one in to if one.id))
        if self._words(page):
            return None
        raise self._unknown_page(page, "a PM")

    def _pm_link(self, pm_id: str) -> str:
        return f"{self._root}private.php?action=read&pmid={pm_id}"

    def _rows(self, folder: int) -> Iterator[tuple[str, str, Tag, TimeSpan]]:
        """Each PM's id, subject, the cell that names the other member, and time."""
        for page in self._pages(f"private.php?fid={folder}", "a.pagination_next"):
            self._part(page, "form[name=pmForm]", "the list of PMs")
            self._sent_share = _share_used(page)
            self._room = None if self._sent_share is None else _room(self._sent_share)
            clock = self._page_clock(page)
            rows = [box.find_parent("tr") for box in page.soup.select("form[name=pmForm] input[name^='check[']")]
            for pm_id, row in sorted(((_pm_id(row), row) for row in rows if row), key=lambda pair: -pair[0]):
                *_, subject, member, written, _ = row.find_all("td", recursive=False)
                title = text_of(subject.select_one("a[href*='action=read']"))
                yield str(pm_id), title, member, clock.read(_written_time(written))

    def _page_clock(self, page: WebPage) -> MemberClock:
        """The clock to read the page's times by. MyBB writes them all with today's offset, summer or winter."""
        shown = text_of(self._part(page, "#current_time", "the forum's clock"))
        offset, order = clock_shown(_undotted(shown.partition(":")[2]), page.date, value(page.soup, ("html@lang",)))
        return self._times.clock(page, offset, order)

    def _chosen_date_order(self) -> str | None:
        form = form_with(self._get("usercp.php?action=options"), "dateformat")
        return _DATE_ORDERS.get(form.fields["dateformat"]) if form else None


def _addressee(form: WebForm) -> str:
    return form.fields.get("to", "").strip().removesuffix(",")


def _pm_id(row: Tag) -> int:
    return int(re.sub(r"\D", "", value(row, ("input[name^='check[']@name",)) or "") or 0)


def _member_id(link: Tag | None) -> str:
    found = link and re.search(r"(?:uid=|user-)(\d+)", str(link.get("href")))
    return found[1] if found else ""


def _written_time(cell: Tag | None) -> str:
    return _undotted(time_in(cell))


def _undotted(text: str) -> str:
    """Puts dashes for a date's dots. Elsewhere dots mean that the day is first, but MyBB offers both orders."""
    return re.sub(r"\b(\d\d)\.(\d\d)\.(\d\d)", r"\1-\2-\3", text)


def _share_used(page: WebPage) -> float | None:
    used = re.search(r"width: ?(\d+(?:\.\d+)?)", value(page.soup, (".pmspace_used@style",)) or "")
    return min(1, float(used[1]) / 100) if used else None


def _room(share_used: float) -> int:
    return 0 if share_used >= 1 else max(1, round(_USUAL_QUOTA * (1 - share_used)))
