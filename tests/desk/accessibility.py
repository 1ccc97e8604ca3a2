"""Checks the desk's pages with axe, in Chromium. That is slow, so each kind of page is checked once."""

from functools import cache
from importlib.resources import files

_RUN = "axe.run({resultTypes: ['violations'], preload: false, iframes: false}).then(found => found.violations)"
_SHOW = """html => {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const style of document.querySelectorAll("style[data-href]")) {
    style.sheet.disabled = !page.querySelector(`link[href="${style.dataset.href}"]`);
  }
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.body.replaceWith(page.body);
}"""
_checked = set()


@cache
def _axe():
    return (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")


def is_new_kind(elements):
    """A kind of page is the set of tags and classes in its main part. Each element is a tag and a list of classes."""
    kind = frozenset((tag, *classes) for tag, classes in elements)
    is_new = kind not in _checked
    _checked.add(kind)
    return is_new


def check_tab(tab, url):
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(_axe())
    assert [(one["id"], one["nodes"][0]["html"]) for one in tab.evaluate(_RUN)] == [], url


class Inspector:
    """Lays out the pages of a `Client` in one tab, which loads axe and the desk's styles only once."""

    def __init__(self, browser):
        self._tab = browser.new_page(offline=True)
        for file in (files("modtool.desk") / "static").iterdir():
            if file.name.endswith(".css"):
                style = self._tab.add_style_tag(content=file.read_text(encoding="utf-8"))
                style.evaluate("(style, href) => style.dataset.href = href", f"/static/{file.name}")

    def check(self, client):
        if is_new_kind((one.name, one.get("class", ())) for one in client.page.main(True)):
            self._tab.evaluate(_SHOW, client.answer.text)
            check_tab(self._tab, client.url)
