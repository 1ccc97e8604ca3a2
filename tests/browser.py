"""Headless Chromium for the pages that modtool writes."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# The browser's own toolbar is made of web pages, which cost a second of CPU for each window.
_NO_TOOLBAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,RenderDocument"


@pytest.fixture(scope="session")
def chromium():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=[*_OFFLINE, "--disable-gpu", _NO_TOOLBAR])
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """Opens local files only. The test fails if a script fails, a dialog opens or the page asks for anything else."""
    context = chromium.new_context(viewport={"width": 1000, "height": 900}, offline=True)
    context.set_default_timeout(10_000)
    faults = []
    context.route(
        lambda url: not url.startswith("file:"), lambda route: (faults.append(route.request.url), route.abort())
    )
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert not faults
