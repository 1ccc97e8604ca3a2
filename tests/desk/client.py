"""A moderator at the desk, through Flask's test client: links, forms and buttons, with no browser and no script."""

import io
import re
from urllib.parse import urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup, NavigableString, Tag
from flask import Flask
from werkzeug.datastructures import FileStorage, MultiDict

from modtool.desk.server import create_app
from modtool.render.templates import CompiledTemplates

# Each test has a desk of its own, which would compile every page's template again.
Flask.jinja_options = {"bytecode_cache": CompiledTemplates()}

_ROOT = "http://127.0.0.1:8000"
_INLINE = {"a", "b", "i", "u", "s", "em", "strong", "span", "mark", "code", "small", "time", "abbr", "label", "button"}


def _is_shown(element):
    """Whether its parent shows it."""
    is_folded = element.parent.name == "details" and not element.parent.has_attr("open") and element.name != "summary"
    if not isinstance(element, Tag):
        return type(element) is NavigableString and not is_folded
    return not (is_folded or element.has_attr("hidden") or element.name in ("script", "datalist", "textarea"))


def _is_in_sight(element):
    return all(_is_shown(part) for part in [element, *element.parents][:-1])


def text_of(element):
    """What a person reads there: nothing hidden or folded away, and a line for each block."""

    def words(node):
        if not isinstance(node, Tag):
            return re.sub(r"\s+", " ", node)
        inside = "".join(words(child) for child in node.children if _is_shown(child))
        return inside if node.name in _INLINE else f"\n{inside}\n"

    return "\n".join(line for part in words(element).split("\n") if (line := " ".join(part.split())))


def _name_of(control):
    return " ".join((control.get("aria-label") or control.get_text()).split())


def _sent_by(form):
    values = MultiDict()
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "textarea":
            values.add(field["name"], field.text.removeprefix("\n").replace("\n", "\r\n"))
        elif field.name == "select":
            if chosen := field.find("option", selected=True) or field.option:
                values.add(field["name"], chosen.get("value", chosen.text))
        elif field.get("type") == "file":
            for name, data in field.files or [("", b"")]:
                values.add(field["name"], FileStorage(io.BytesIO(data), name))
        elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            values.add(field["name"], field.get("value", ""))
    return values


def _breaks_the_policy(element):
    """A browser would refuse it: an inline script or style, or anything loaded from elsewhere."""
    source = element.get("href" if element.name == "link" else "src")
    is_inline = element.name == "style" or any(name == "style" or name.startswith("on") for name in element.attrs)
    return is_inline or (element.name == "script" if source is None else not re.match("/(?!/)", source))


def _choose(chosen, among, mark):
    for one in among:
        del one[mark]
    chosen[mark] = ""


class Client:
    """Has the moves of `Visitor`. `page` is the page's soup, and `answer` the response. A fault in a view is raised."""

    def __init__(self, state, inspector=None):
        self._inspector = inspector
        app = create_app(state)
        app.testing = True
        self._http, self.url = app.test_client(), _ROOT
        self._http.get(f"{_ROOT}/?key={state.key}")

    def open(self, path="/"):
        """A path with no leading slash is a page of the folder's own game."""
        return self._go(path if path.startswith("/") else f"/g/game.toml/{path}")

    def press(self, name, place=0, within="main"):
        """A button or link that leads to another page. Its name may be given in part."""
        return self.click(self.controls(name, within)[place])

    def controls(self, name="", within="main"):
        """The buttons and links in sight whose name has these words. `within` is a selector or an element."""
        parts = self.page.select(within) if isinstance(within, str) else [within]
        named = (
            one for part in parts for one in part.select("a[href], button") if name.lower() in _name_of(one).lower()
        )
        found = [one for one in named if _is_in_sight(one)]
        assert found, f"There is no {name!r} to press on {self.url}:\n{self.text}"
        return found

    def click(self, control):
        if control.name == "a":
            return self._go(control["href"])
        assert not control.has_attr("disabled") and control.get("type") != "button", control
        form = control.find_parent("form")
        values, action = _sent_by(form), form.get("action") or self.url
        if control.has_attr("name"):
            values.add(control["name"], control.get("value", ""))
        if form.get("method") == "post":
            return self._go(action, method="POST", data=values, content_type=form.get("enctype"))
        return self._go(f"{urlsplit(action).path}?{urlencode(list(values.items(multi=True)))}")

    def fill(self, **values):
        """By the fields' names. True ticks a box."""
        for name, value in values.items():
            self.enter(self.find(f'[name="{name}"]:not([type=hidden])'), value)
        return self

    def enter(self, field, value):
        """A list or a set of radio buttons takes only what it offers. A file field takes pairs of a name and bytes."""
        assert _is_in_sight(field.parent) or field.get("type") == "file", f"{field['name']} is out of sight"
        if value is False:
            del field["checked"]
        elif field.get("type") == "radio":
            group = field.find_parent("form").select(f'[type=radio][name="{field["name"]}"]')
            [chosen] = [field] if value is True else [one for one in group if one["value"] == value]
            _choose(chosen, group, "checked")
        elif value is True:
            field["checked"] = ""
        elif field.name == "select":
            offered = [one for one in field("option") if value in (one.get("value"), one.text)]
            assert offered, f"{field['name']} does not offer {value!r}"
            _choose(offered[0], field("option"), "selected")
        elif field.name == "textarea":
            field.string = f"\n{value}"
        elif field.get("type") == "file":
            field.files = value
        else:
            field["value"] = value
        return self

    def tick(self, label):
        """The box with this label."""
        [box] = [one.input for one in self.page.select("label.tick") if text_of(one) == label and _is_in_sight(one)]
        return self.enter(box, True)

    def reveal(self, name="Show"):
        """Fetches a secret into the page, as the page's script does."""
        button = self.controls(name, "body")[0]
        button.find_next_sibling().append(BeautifulSoup(self.fetch(button["data-reveal"]).text, "html.parser"))
        button.string = re.sub("^Show", "Hide", button.text)
        return self

    def copied(self, button):
        """What a button for copying puts on the clipboard."""
        return button["data-copy"] if button.has_attr("data-copy") else self.fetch(button["data-copy-from"]).text

    def unfold(self):
        """Opens all that is folded away."""
        for details in self.page("details"):
            details["open"] = ""
        return self

    def find(self, selector):
        found = self.page.select_one(selector)
        assert found is not None, f"There is no {selector} on {self.url}:\n{self.text}"
        return found

    def text_at(self, selector):
        """Of a part that is in sight."""
        part = self.find(selector)
        assert _is_in_sight(part), selector
        return text_of(part)

    def framed(self):
        """The page inside this page's frame."""
        return BeautifulSoup(self.fetch(self.find("iframe")["src"]).text, "lxml").body

    def fetch(self, address, **options):
        """A request that leaves the page as it is."""
        return self._http.open(urljoin(self.url, address), **options)

    @property
    def text(self):
        return text_of(self.page.main)

    @property
    def html(self):
        return str(self.page)

    def _go(self, address, **options):
        """Follows redirections, and waits for work that goes on in the background."""
        self.url = urljoin(self.url, address).partition("#")[0]
        assert self.url.startswith(_ROOT), f"{self.url} is not on the desk"
        self.answer = self.fetch(self.url, **options)
        if self.answer.location:
            if work := re.search(r"[?&]work=(\w+)", self.answer.location):
                self._http.application.extensions["desk"].work.get(work[1]).page.exception()
            return self._go(self.answer.location)
        self.page = BeautifulSoup(self.answer.text, "lxml")
        if self.page.main:
            assert self.page(_breaks_the_policy) == []
            if self._inspector:
                self._inspector.check(self)
        return self
