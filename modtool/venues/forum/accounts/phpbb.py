"""A member's account on phpBB 3.3."""

import heapq
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from typing import ClassVar
from urllib.parse import quote

from bs4 import Tag

from modtool.phrasebook import phrase
from modtool.times import zone_named
from modtool.venues.forum.accounts.finding import SeenPost
from modtool.venues.forum.accounts.flood import Flooded
from modtool.venues.forum.accounts.forms import FormAccount, WebForm, form_with
from modtool.venues.forum.accounts.limit_notices import BrokenLimit, on_phpbb
from modtool.venues.forum.accounts.local_times import MemberClock, order_in
from modtool.venues.forum.engines.phpbb import PHPBB
from modtool.venues.forum.lookups import number_in, text_of, value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import (
    InboxRow,
    Limits,
    Measure,
    Member,
    NotSent,
    PmText,
    RecipientRefused,
    SentCopy,
    SentPm,
    Writing,
)

_NAMES = ".username, .username-coloured"
_USUAL_QUOTE_DEPTH = 3  # deeper quotes are deleted without a word
_OFFSET = re.compile(r"\bUTC(?:[+-]\d\d?(?::\d\d)?)?")


class PhpbbAccount(FormAccount):
    engine = "phpbb"
    title = "phpBB"
    is_tried = True
    limits = Limits(post=60_000, pm=60_000, subject=120)
    reader = PHPBB
    pm_page = "ucp.php?i=pm&mode=compose"
    reply_page = "posting.php?mode=reply&t={}"
    first_page = "viewtopic.php?t={}&st=0&sk=t&sd=a&start=0"  # oldest first, whatever the member prefers
    last_page = "viewtopic.php?t={}&st=0&sk=t&sd=a&start=999999999"
    earlier_link = ".pagination a[rel=prev]"
    queued_mark = ".post-notice.unapproved"
    own_name_at = (f"#username_logged_in :is({_NAMES})",)
    logout_link = "a[href*='mode=logout'][href*='sid=']"
    notices = ("form p.error", "form div.error", "#message p", "#viewfolder p > strong")
    recipient_refusal = "be added"
    limit_notices: ClassVar[Mapping[str, Measure]] = {
        r"contains (?P<counted>\d+) characters.*maximum number of allowed characters is (?P<limit>\d+)": "longest",
        r"enter at least (?P<limit>\d+) character": "shortest",
        r"URLs allowed is (?P<limit>\d+)": "links",
        r"smilies allowed is (?P<limit>\d+)": "smilies",
        r"fonts up to size (?P<limit>\d+)": "font size",
        r"(?P<none>)\[url]": "links",  # any language names the tag that is not allowed
        r"(?P<none>)(?:\[img]|images may only be up to|determine the dimensions of the image)": "images",
    }
    has_one_flood_timer = has_one_set_of_limits = True
    hides_full_boxes = True
    when_sent_is_full = phrase("forum.phpbb-drops-oldest")
    caveats = (phrase("forum.phpbb-full-inboxes"),)

    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        form = self._login_form("ucp.php?mode=login", "password")
        _let_age(form)
        page = self._send_login(form, {"username": user, "password": password, "autologin": "on", "login": "Login"})
        name = self._name_after_login(page, user, password)
        self._times.keep_zone(self._settings().get("tz"))
        return name

    def _submit(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        _let_age(form)
        return super()._submit(form, {**changes, "post": "Submit"})

    def _refusal(self, page: WebPage) -> NotSent:
        return Flooded() if "so soon after" in self._words(page) else super()._refusal(page)

    def _foreign_breach(self, page: WebPage, body: str) -> BrokenLimit | None:
        return on_phpbb(self._words(page), body)

    def limits_on(self, kind: Writing) -> dict[Measure, int]:
        return {"quote depth": _USUAL_QUOTE_DEPTH, **super().limits_on(kind)}

    # Posts

    def _reply(self, thread: str, body: str) -> SentCopy | None:
        # With the id of the last post seen, a player posting meanwhile would bring the form back.
        answer = self._submit(self.reply_form(thread), {"message": body, "topic_cur_post_id": None})
        if answer.location is None:
            return SentCopy(f"{self._root}viewtopic.php?t={self._thread_id(thread)}", is_queued=True)
        post_id = number_in(answer.location, "p")
        return SentCopy(PHPBB.post_url.format(root=self._root, id=post_id)) if post_id else None

    def _edit_form(self, link: str) -> WebForm:
        return self._form(f"posting.php?mode=edit&p={number_in(link, 'p')}")

    def _posts_on(self, page: WebPage, topic: str) -> list[SeenPost]:
        posts = [
            self._seen(topic, post_id, post, self._post_time(page, post), body.decode_contents())
            for post_id, post in PHPBB.posts(page.soup)
            if (body := post.select_one("div.content")) and "deleted" not in post.get_attribute_list("class")
        ]
        if not posts:
            raise self._unknown_page(page, "the thread")
        return posts

    def _post_time(self, page: WebPage, post: Tag) -> datetime:
        if exact := value(post, (".author time@datetime",)):
            return datetime.fromisoformat(exact).astimezone(UTC)
        return self._page_clock(page).read(text_of(post.select_one(".author")).rpartition("»")[2]).latest

    # PMs

    def find_member(self, name: str, thread: str | None) -> Member:
        # A thread shows each member's present name, so it knows nobody whom the PM form does not.
        form = self._form(f"{self.pm_page}&username={quote(name, safe='')}")
        if not _addressed(form):
            raise RecipientRefused(f'The forum does not take a PM to "{name}".{self._said(form.page)}')
        return self._the_one(name, [_recipient(form)])

    def _member_numbered(self, member: Member) -> Member:
        return _recipient(self._form_for(member))

    def _form_for(self, to: Member) -> WebForm:
        form = self._form(f"{self.pm_page}&u={to.id}")
        if _addressed(form) != [to.id]:
            raise RecipientRefused(f"The forum does not take a PM to {to.name}.{self._said(form.page)}")
        return form

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        self._submit(self._form_for(to), {"subject": subject, "message": body})

    def sent(self) -> Iterator[SentPm]:
        # A PM moves from the first folder to the second on delivery, so asked in this order none is missed.
        folders = map(self._sent_rows, ("outbox", "sentbox"))
        pms = heapq.merge(*folders, key=lambda pm: int(number_in(pm.link, "p")), reverse=True)
        return (next(same) for _, same in groupby(pms, key=lambda pm: pm.link))

    def _sent_rows(self, folder: str) -> Iterator[SentPm]:
        for pm_id, row, clock in self._rows(folder):
            to = tuple(map(_member, row.select(_NAMES)))
            sent = clock.read(text_of(row.select_one("dd.info")).partition(":")[2])
            subject = text_of(row.select_one("a.topictitle"))
            text = partial(self._sent_text, self._pm_link(pm_id), f"#post-{pm_id} .content")
            yield SentPm(self._pm_link(pm_id), to, subject, *sent, text, is_underway=folder == "outbox")

    def delete_sent(self, pms: Collection[SentPm]) -> None:
        # The forum deletes only from the form's own folder, so nothing in the outbox can be taken from its recipient.
        form = self._form("ucp.php?i=pm&folder=sentbox", "cur_folder_id")
        marks = {f"marked_msg_id[{place}]": number_in(pm.link, "p") for place, pm in enumerate(pms)}
        order = {**marks, "mark_option": "delete_marked", "submit_mark": "Go"}
        asked = self._web.post(form.action, form.filled(order))
        if (sure := form_with(asked, "confirm")) is None:
            raise self._refusal(asked)
        self._web.post(sure.action, sure.filled({"confirm": value(sure.tag, ("[name=confirm]@value",))}))
        next(self._rows("sentbox"), None)

    def inbox(self) -> Iterator[InboxRow]:
        # "release" lets in the PMs that were held back while the inbox was full.
        for pm_id, row, clock in self._rows("inbox&release=1"):
            sent = clock.read(text_of(row.select_one(".list-inner")).rpartition("»")[2])
            subject = "" if row.select_one("span.error") else text_of(row.select_one("a.topictitle"))
            sender = _member(row.select_one(_NAMES))
            yield InboxRow(pm_id, sender.name, subject, *sent, sender.id)

    def open_pm(self, row: InboxRow) -> PmText | None:
        page = self._get(self._pm_link(row.id))
        pm = page.soup.find(id=f"post-{row.id}")
        if pm and (body := pm.select_one(".content")):
            named = pm.select(f"p.author :is({_NAMES})")  # the sender comes first
            is_edited = pm.select_one("div.notice") is not None
            return PmText(body.decode_contents(), is_edited, tuple(map(_member, named[1:])))
        if page.says("#message p"):
            return None
        raise self._unknown_page(page, "a PM")

    def _pm_link(self, pm_id: str) -> str:
        return f"{self._root}ucp.php?i=pm&mode=view&p={pm_id}"

    def _rows(self, folder: str) -> Iterator[tuple[str, Tag, MemberClock]]:
        first = f"ucp.php?i=pm&folder={folder}&st=0&sk=t&sd=d"
        for page in self._pages(first, ".pagination a[rel=next]"):
            marks = page.soup.select("input[name='marked_msg_id[]']")
            rows = page.soup.select(".pmlist li.row")
            if not page.soup.select_one("form#viewfolder") or len(rows) != len(marks):
                raise self._unknown_page(page, "the list of PMs")
            if folder.startswith("inbox"):
                self._room = _room(page)
            elif folder == "sentbox":
                self._sent_share = next((min(1, used / most) for used, most in _filling(page) if most), None)
            clock = self._page_clock(page)
            for mark, row in zip(marks, rows, strict=True):
                yield str(mark["value"]), row, clock

    def _page_clock(self, page: WebPage) -> MemberClock:
        """A language pack words the footer's zone as it likes: with its name in any tag, or with none."""
        tagged = [tag for tag in page.soup.select("span[title], abbr[title]") if _OFFSET.fullmatch(text_of(tag))]
        footer = tagged[-1] if tagged else page.soup.select_one("#nav-footer, #page-footer")
        if not footer or not (offset := _OFFSET.search(footer.get_text(" "))):
            raise self._unknown_page(page, "the account's time zone")
        zone = self._times.zone(page.date, zone_named(offset[0]), str(footer.get("title", "")))
        return self._times.clock(page, zone)

    def _settings(self) -> dict[str, str]:
        form = form_with(self._web.get("ucp.php?i=ucp_prefs&mode=personal"), "dateformat")
        return form.fields if form else {}

    def _chosen_date_order(self) -> str | None:
        return order_in(re.sub(r"\\.", "", self._settings().get("dateformat", "")), "dj", "mnMF", "yY")


def _let_age(form: WebForm) -> None:
    """Waits if the form was made in this very second, since phpBB would refuse it."""
    made = form.fields.get("creation_time", "")
    if made.isdecimal() and int(made) >= form.page.date.timestamp():
        time.sleep(1.05)


def _member(name: Tag | None) -> Member:
    """The member whom a name links to. A guest or a deleted member has no link, and so no id."""
    return Member(number_in(name and name.get("href"), "u"), text_of(name))


def _recipient(form: WebForm) -> Member:
    listed = (member for member in map(_member, form.tag.select(_NAMES)) if [member.id] == _addressed(form))
    return next(listed, Member(_addressed(form)[0], text_of(form.tag.select_one(f".recipients :is({_NAMES})"))))


def _addressed(form: WebForm) -> list[str]:
    return [found[1] for name in form.fields if (found := re.fullmatch(r"address_list\[u]\[(\d+)]", name))]


def _room(page: WebPage) -> int | None:
    """The free places. 0 while any PMs are held back."""
    if page.link("#viewfolder .notice a[href*='release=1']"):
        return 0
    return next((max(0, most - used) for used, most in _filling(page)), None)


def _filling(page: WebPage) -> Iterator[tuple[int, int]]:
    """The two counts in "Folder is 4% full (2 out of 50 stored)"."""
    for line in page.soup.select("#viewfolder p"):
        if found := re.search(r"%\D*(\d+)\D+(\d+)", text_of(line)):
            yield int(found[1]), int(found[2])
