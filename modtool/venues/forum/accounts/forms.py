"""An account that uses a forum's own pages, and fills in their forms as a browser would."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from bs4 import Tag

from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.venues.forum.accounts.finding import SeenPost
from modtool.venues.forum.accounts.flood import ForeignRefusal
from modtool.venues.forum.accounts.limit_notices import BrokenLimit, in_english
from modtool.venues.forum.accounts.member_account import MAX_LIST_PAGES, MemberAccount
from modtool.venues.forum.lookups import member_id, value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import CannotTell, LoginRefused, Measure, NotSent, OverLimit, SentCopy

_NOT_SENT = ("submit", "button", "image", "reset", "file")
_CAPTCHAS = (
    "[name=confirm_code], [name=qa_answer], [name=imagestring], [name*='_vv['], [name^=captcha], "
    ".g-recaptcha, .h-captcha, .cf-turnstile, [data-sitekey], [data-xf-init*=captcha]"
)


@dataclass(frozen=True, repr=False)
class WebForm:
    page: WebPage
    tag: Tag

    @property
    def action(self) -> str:
        return self.page.resolve(str(self.tag.get("action", "")))

    @property
    def has_captcha(self) -> bool:
        return self.tag.select_one(_CAPTCHAS) is not None

    @property
    def fields(self) -> dict[str, str]:
        return dict(self._untouched())

    def offers(self, name: str) -> bool:
        return self.tag.find(None, {"name": name}) is not None

    def filled(self, changes: Mapping[str, str | None]) -> list[tuple[str, str]]:
        """Every field as the page has it, but for `changes`, where None leaves a field out."""
        kept = [(name, text) for name, text in self._untouched() if name not in changes]
        return kept + [(name, text) for name, text in changes.items() if text is not None]

    def _untouched(self) -> Iterator[tuple[str, str]]:
        for control in self.tag.select("input[name], textarea[name], select[name]"):
            if not control.has_attr("disabled") and (text := _value(control)) is not None:
                yield str(control["name"]), text


def form_with(page: WebPage, field: str) -> WebForm | None:
    """The last form that has this field, since a page's header may have a small one like it."""
    forms = [WebForm(page, tag) for tag in page.soup.select("form")]
    return next((form for form in reversed(forms) if form.offers(field)), None)


def _value(control: Tag) -> str | None:
    if control.name == "textarea":
        return control.get_text().replace("\r\n", "\n").removeprefix("\n")
    if control.name == "select":
        option = control.select_one("option[selected]") or control.select_one("option")
        return str(option.get("value", option.get_text())) if option else None
    kind = str(control.get("type", "")).lower()
    if kind in ("checkbox", "radio"):
        return str(control.get("value", "on")) if control.has_attr("checked") else None
    return None if kind in _NOT_SENT else str(control.get("value", ""))


class FormAccount(MemberAccount):
    # Links from the forum's front. {} is the thread's id.
    pm_page: ClassVar[str]
    reply_page: ClassVar[str]
    first_page: ClassVar[str]
    last_page: ClassVar[str]
    earlier_link: ClassVar[str]  # a selector of the link to the page before
    queued_mark: ClassVar[str]  # a selector of what is in or round a post that waits for the staff
    limit_notices: ClassVar[Mapping[str, Measure]] = {}  # patterns of what it says of a text that breaks a limit

    @abstractmethod
    def _edit_form(self, link: str) -> WebForm: ...

    @abstractmethod
    def _posts_on(self, page: WebPage, topic: str) -> list[SeenPost]:
        """The posts of one page of the thread with that id, oldest first."""

    def pm_form(self) -> WebForm:
        return self._form(self.pm_page)

    def reply_form(self, thread: str) -> WebForm:
        return self._form(self.reply_page.format(self._thread_id(thread)))

    def _reply(self, thread: str, body: str) -> SentCopy | None:
        self._submit(self.reply_form(thread), {"message": body})
        return None

    def post_source(self, link: str) -> str:
        return self._edit_form(link).fields["message"]

    def _edit_post(self, link: str, body: str) -> None:
        self._submit(self._edit_form(link), {"message": body})

    def first_post(self, thread: str) -> str | None:
        topic = self._thread_id(thread)
        first = self._posts_on(self._get(self.first_page.format(topic)), topic)[0]
        return first.link if self._is_me(first.author) else None

    def _posts(self, thread: str) -> Iterator[SeenPost]:
        topic = self._thread_id(thread)
        for page in self._pages(self.last_page.format(topic), self.earlier_link):
            yield from reversed(self._posts_on(page, topic))

    def _seen(self, topic: str, post_id: str, post: Tag, latest: datetime, text: str) -> SeenPost:
        """A post, with all that is read alike on every forum."""
        link = self.reader.post_url.format(root=self._root, thread=topic, id=post_id)
        author, author_id = value(post, self.reader.author) or "", member_id(post, self.reader.author_id)
        is_queued = bool(post.select_one(self.queued_mark) or post.css.closest(self.queued_mark))
        return SeenPost(link, author, latest, text, is_queued, author_id)

    def _login_form(self, link: str, field: str) -> WebForm:
        page = self._web.get(link)
        form = form_with(page, field)
        if form is None:
            raise ModtoolError(phrase("forum.no-login-form", forum=self._root, said=self._said(page)))
        if form.has_captcha:
            raise NotSent(phrase("forum.captcha-to-log-in"))
        return form

    def _send_login(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        answer = self._web.post(form.action, form.filled(changes))
        return answer if answer.location is None else self._web.get(answer.location)

    def _name_after_login(self, page: WebPage, user: str, password: str, field: str = "password") -> str:
        """The member's name on the page that the login led to. Raises LoginRefused if that is a guest's."""
        if not self._is_guest(page):
            return self._own_name(page) or user
        if (form := form_with(page, field)) and form.has_captcha:
            raise LoginRefused(phrase("forum.captcha-after-login"))
        raise LoginRefused(phrase("forum.login-refused", said=self._said(page, password)))

    def _form(self, link: str, field: str = "message") -> WebForm:
        page = self._get(link)
        form = form_with(page, field)
        if form is None:
            raise self._refusal(page)
        if form.has_captcha:
            raise NotSent(phrase("forum.captcha-to-write"))
        return form

    def _submit(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        """Sends the form, and gives the answer if it leads on, which is how these forums say yes."""
        page = self._web.post(form.action, form.filled(changes))
        if not page.leads_to and page.location is None and self._is_guest(page):
            raise self._expired()
        if page.leads_to and page.status not in (307, 308):
            return page
        if not self._words(page):
            raise CannotTell(f"{self._root} gave an answer that modtool does not know (HTTP {page.status}).")
        raise self._why_not(page, changes.get("message") or "")

    def _why_not(self, page: WebPage, body: str) -> NotSent:
        """The refusal of a form with this text."""
        refusal = self._refusal(page)  # known by its English words
        is_unread = type(refusal) is NotSent and not (value(page.soup, ("html@lang",)) or "en").lower().startswith("en")
        breach = in_english(self._words(page), self.limit_notices)
        if breach := breach or (self._foreign_breach(page, body) if is_unread else None):
            return OverLimit(f"The text does not fit the forum's limits.{self._said(page)}", *breach)
        return ForeignRefusal(refusal.message) if is_unread else refusal

    def _foreign_breach(self, page: WebPage, body: str) -> BrokenLimit | None:
        """The limit that a notice in another language is about, where that is safe to say."""
        return None

    def _pages(self, link: str, onward: str) -> Iterator[WebPage]:
        """The pages of a list, from `link` on. `onward` is the selector of the link to the next."""
        for _ in range(MAX_LIST_PAGES):
            yield (page := self._get(link))
            if not (link := page.link(onward) or ""):
                return
        raise ModtoolError(f"A list at {self._root} goes on past the limit of {MAX_LIST_PAGES} pages.")

    def _part(self, page: WebPage, selector: str, what: str) -> Tag:
        """The element that the page must have to be `what` it is taken for."""
        if (tag := page.soup.select_one(selector)) is None:
            raise self._unknown_page(page, what)
        return tag

    def _sent_text(self, link: str, selector: str) -> str:
        return self._part(self._get(link), selector, "a sent PM").decode_contents()
