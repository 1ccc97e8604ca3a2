"""A moderator at the desk, in headless Chromium."""

from contextlib import contextmanager
from urllib.parse import urljoin

from modtool.desk.server import serving
from tests.desk.accessibility import check_tab, is_new_kind

_ELEMENTS = "[...document.querySelectorAll('main *')].map(one => [one.localName, [...one.classList]])"


class Visitor:
    """Each move waits for its page, and checks it."""

    def __init__(self, page, address):
        self.page, self.address = page, address

    def open(self, path="/"):
        """A path with no leading slash is a page of the folder's own game."""
        self.page.goto(urljoin(self.address, path if path.startswith("/") else f"/g/game.toml/{path}"))
        return self._arrive()

    def press(self, name, place=0):
        """A button or link that leads to another page. Its name may be given in part."""
        main = self.page.locator("main")
        with self.page.expect_navigation():
            main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name)).nth(place).click()
        return self._arrive()

    def fill(self, **values):
        """By the fields' names. True ticks a box."""
        for name, value in values.items():
            field = self.page.locator(f'[name="{name}"]:not([type=hidden])').first
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.get_attribute("type") == "radio":
                self.page.locator(f'[name="{name}"][value="{value}"]').check()
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)
        return self

    def reveal(self, name="Show"):
        button = self.page.get_by_role("button", name=name).first.element_handle()
        button.click()
        button.wait_for_selector("xpath=self::*[@aria-expanded='true']")
        return self

    @property
    def text(self):
        return self.page.locator("main").inner_text()

    @property
    def html(self):
        return self.page.content()

    def check_accessibility(self):
        check_tab(self.page, self.page.url)

    def _arrive(self):
        self.page.wait_for_selector("main:not(:has([data-working]))", timeout=60_000)
        self.page.wait_for_load_state()
        if is_new_kind(self.page.evaluate(_ELEMENTS)):
            self.check_accessibility()
        return self


@contextmanager
def visiting(browser, state, **options):
    """Fails on an error in the console, a fault in the server, or a request to anywhere but the desk."""
    faults = []

    def note_console(message):
        is_own_status = "status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not is_own_status:
            faults.append(message.text)

    with serving(state) as address:
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        context.set_default_timeout(15_000)
        root = urljoin(address, "/")
        context.route(lambda url: not url.startswith(root), lambda r: (faults.append(r.request.url), r.abort()))
        page = context.new_page()
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(error))
        context.request.get(address, max_redirects=0)
        try:
            yield Visitor(page, address)
        finally:
            context.close()
    assert not faults
