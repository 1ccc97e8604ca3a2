"""A page's own form, filled in and sent back as a browser would."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bs4 import Tag

from modtool.venues.forum.web_page import WebPage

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
        kept = [(name, value) for name, value in self._untouched() if name not in changes]
        return kept + [(name, value) for name, value in changes.items() if value is not None]

    def _untouched(self) -> Iterator[tuple[str, str]]:
        for control in self.tag.select("input[name], textarea[name], select[name]"):
            if not control.has_attr("disabled") and (value := _value(control)) is not None:
                yield str(control["name"]), value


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
