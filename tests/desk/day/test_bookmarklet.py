"""The bookmarklet in Chromium, on a forum that answers modtool's own requests with a challenge."""

import json
import re
import socket
import time
import zlib
from base64 import b64decode
from contextlib import contextmanager, suppress
from datetime import timedelta
from html import escape
from urllib.parse import unquote, urljoin

import pytest

from modtool.desk.core.guard import LANDING
from modtool.desk.core.state import Desk
from modtool.desk.server import serving
from tests.desk.visitor import Visitor
from tests.helpers import DAY_ONE, FIVE
from tests.venues.forum.board import SESSION, Board, Reply
from tests.venues.forum.browsing import packed

CHALLENGE = "<html><head><title>Just a moment...</title></head><body>Verify you are human</body></html>"
STRICT = {
    "Content-Security-Policy": "default-src 'none'; form-action 'none'; connect-src 'none'; frame-src 'none'; "
    "base-uri 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
PRIVATE = (
    '<input type="hidden" name="form_token" value="TOKEN"><p>New PM: PREVIEW</p><script>var key = "TOKEN"</script>'
)


class Forum(Board):
    """Three pages of a game in which Ann and Cat vote for Bob. It is another site than the desk."""

    def __init__(self, dress="phpbb"):
        super().__init__(dress, 0)
        self.origin = self.origin.replace("127.0.0.1", "localhost")
        self.url, self.policy, self.instead = self.origin + self.link(1), {}, None
        self.add(
            html="Players:<br>1. Ann<br>2. Bob<br>3. Cat<br>4. Dan<br>5. Eve<br><b>Day 1 begins.</b>", author="Mod"
        )
        for name in FIVE * 2:
            self.add(html="Héllo.", author=name)
        for name in ("Ann", "Cat"):
            self.add(html="<b>Vote: Bob</b>", author=name)

    def answer(self, path):
        if "modtool" in self.headers[-1]["User-Agent"]:
            self.requests.append("modtool")
            return Reply(CHALLENGE, 403)
        if path == "/favicon.ico":
            return Reply(status=204)
        reply = super().answer(path)
        text = self.instead(path) if self.instead else reply.text.replace("</body>", f"{PRIVATE}</body>")
        return Reply(text, headers={"Content-Type": "text/html; charset=utf-8"} | self.policy)


class Reader(Visitor):
    """Has a bookmark, and also visits the forum."""

    bookmark = None

    def take_bookmark(self):
        self.bookmark = self.page.get_by_role("link", name="Hand to modtool").get_attribute("href")
        return self

    def leave_by(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=name).click()
        return self

    def hand(self, url=None):
        """Clicks the bookmark. The browser is told to go to its address, as the bookmarks bar tells it."""
        from playwright.sync_api import Error

        if url:
            self.page.goto(url)
        with suppress(Error):  # a script's address loads no page, which counts as a failure
            self.page.context.new_cdp_session(self.page).send("Page.navigate", {"url": self.bookmark})
        return self.landed()

    def landed(self):
        self.page.wait_for_url(lambda url: url.startswith(urljoin(self.address, "/")))
        return self._arrive()

    def follow_links(self):
        asked = []
        while found := re.search(r"Open ((?:page|post) \d+)", self.text):
            assert found[1] not in asked
            asked.append(found[1])
            self.leave_by(found[0]).hand()
        return asked

    @property
    def wagons(self):
        return self.page.locator("#count").inner_text()


@pytest.fixture
def forum(request):
    forum = Forum(getattr(request, "param", "phpbb"))
    yield forum
    forum.close()


@pytest.fixture(autouse=True)
def _own_ports(monkeypatch):
    """The usual ones may be a real desk's, or another test's."""
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        monkeypatch.setattr("modtool.desk.core.ports.USUAL_PORTS", [one.getsockname()[1], two.getsockname()[1]])


@pytest.fixture
def at_desk(chromium, modtool):
    """Starts a desk as its command does, in one browser that outlasts it."""
    context = chromium.new_context()
    context.set_default_timeout(20_000)
    reader = Reader(context.new_page(), "")

    @contextmanager
    def started():
        with serving(Desk(modtool.folder), None) as reader.address:
            yield reader.open("/" + reader.address.rpartition("/")[2])

    yield started
    context.close()


@pytest.fixture
def reader(at_desk, forum):
    """Has typed the thread's address, met the challenge and taken the bookmark."""
    with at_desk() as reader:
        yield reader.fill(thread=forum.url).press("Count the votes").take_bookmark()


def kept(modtool):
    return "".join(file.read_text(encoding="utf-8") for file in modtool.folder.rglob("saved-pages/*/*"))


@pytest.mark.parametrize("policy", [{}, STRICT], ids=["no policy", "strict"])
def test_from_a_challenge_to_the_end_of_the_day(at_desk, forum, modtool, policy):
    forum.policy, addresses = policy, []
    assert "bookmarklet" in modtool("votecount", forum.url, status=1).stderr
    with at_desk() as reader:
        assert "keeps programs out" in reader.fill(thread=forum.url).press("Count the votes").take_bookmark().text
        assert reader.address.partition("key=")[2] not in unquote(reader.bookmark)
        forum.requests.clear()
        assert "still lacks pages 2 to 3" in reader.leave_by("Open the thread").hand().text
        assert reader.follow_links() == ["page 3", "page 2"] and re.search(r"Bob\D+1 more needed\s+2", reader.wagons)
        assert forum.requests == [1, 3, 2] and len(reader.page.context.pages) == 1
        assert "Bob (2)" in modtool("votecount", forum.url).stdout
        reader.press("Start a game from this thread")
    assert "H\\u00e9llo" in kept(modtool) and not re.search(f"TOKEN|PREVIEW|{SESSION}", kept(modtool))
    assert f'thread = "{forum.url}"' in modtool.read("harbour-mafia/game.toml")

    forum.add(3, html="Hmm.", author="Eve")
    forum.add(html="<b>Vote: Bob</b>", author="Dan")
    with at_desk() as reader:  # with a new key, and the old bookmark
        reader.page.on("framenavigated", lambda frame: addresses.append(frame.url))
        reader.open("/g/harbour-mafia/day").leave_by("Open the end of the thread").hand()
        assert reader.follow_links() == ["page 4"] and "Hammered" in reader.wagons
        assert not any("modtool-hands-over" in path for path in forum.paths)
        count = modtool("votecount", "--game", "harbour-mafia/game.toml").stdout
        assert f"{forum.origin}/board/viewtopic.php?p={forum.ids[-1]}" in count
        reader.press("End the day", place=1).press("Preview").press("Record")
    assert 'type = "night"' in modtool.read("harbour-mafia/game.toml") and forum.requests == [1, 3, 2, 3, 4]
    in_history = [zlib.decompress(b64decode(url.partition("#")[2])).decode() for url in addresses if ".html#" in url]
    assert len(in_history) == 2 and not re.search(f"TOKEN|{SESSION}", "".join(in_history))
    assert not any("127.0.0.1" in str(headers) for headers in forum.headers)


def test_only_the_bookmark_on_the_forum_itself_is_believed(reader, forum, modtool):
    forged = urljoin(reader.address, LANDING) + "#" + packed(forum.url, forum.html(1), time.time())
    other = Forum()
    other.instead = forum.instead = lambda path: (
        f'<a href="{forged}" referrerpolicy="unsafe-url">Plain</a> <a href="{forged}" rel="noreferrer">Masked</a>'
    )
    try:
        for site, link, said in (
            (other.origin + "/modtool-hands-over", "Plain", "another site sent it"),
            (other.url, "Masked", "Did you just click the bookmark?"),
            (forum.url, "Plain", "Did you just click the bookmark?"),  # as a player might post it
        ):
            reader.page.goto(site)
            assert said in reader.leave_by(link).landed().text and kept(modtool) == ""
    finally:
        other.close()
    assert "still lacks pages 2 to 3" in reader.press("I clicked the bookmark").text


def test_a_page_of_no_use_is_not_kept_and_the_desk_says_why(reader, forum, modtool):
    hostile = forum.html(1).replace("t=7", "t=8").replace("Harbour Mafia", escape("<img src=x>Other"))
    for html, link, said in (
        (CHALLENGE, forum.url, "check for programs"),
        ('<body><form><input type="password"></form></body>', forum.url, "asks you to log in"),
        ("<body>Board index</body>", forum.url, "shows no posts"),
        (forum.html(1), f"{forum.url}&user_select%5B%5D=2", "only some of the posts"),
        (forum.html(1).replace("<html", '<html class="translated-ltr"'), forum.url, "translated"),
        (forum.html(1).replace("t=7", "t=8", 1), forum.url, "the posts of another"),
        (hostile, forum.url, "was not kept"),
        (hostile, forum.url.replace("t=7", "t=8"), "None of your games has this thread"),
    ):
        forum.instead = lambda path, html=html: html
        assert said in reader.hand(link).text and kept(modtool) == ""
    assert "<img src=x>Other" in reader.text and reader.page.locator("main img").count() == 0
    assert "still lacks pages 2 to 3" in reader.press("Keep it").text and "t%3D8" in reader.page.url


def test_an_old_or_huge_page_is_not_kept(reader, forum, modtool):
    reader.page.goto(forum.url)
    reader.page.evaluate("Object.defineProperty(performance, 'timeOrigin', {value: Date.now() - 3 * 3600e3})")
    assert "loaded 3 hours ago" in reader.hand().text
    reader.leave_by("Open it again")
    reader.page.evaluate("document.body.title = Array.from({length: 2e5}, Math.random).join()")
    assert "too large" in reader.hand().text
    reader.page.goto(urljoin(reader.address, LANDING) + "#" + packed(forum.url, " " * 20_000_001, time.time()))
    assert "limit of 20 MB" in reader.landed().text and kept(modtool) == ""


def test_a_browser_that_has_not_opened_the_desk_is_told_so(reader, forum, modtool):
    reader.page.context.clear_cookies()
    assert "not open in this browser" in reader.hand(forum.url).text and kept(modtool) == ""


def test_a_stray_click_does_not_stop_a_game_from_asking_its_forum(reader, forum, modtool):
    url = forum.url.replace("t=7", "t=9")
    modtool.game(thread=url)
    forum.instead = lambda path: forum.html(3).replace("t=7", "t=9")
    assert "no longer asks the forum" in reader.hand(url).text and kept(modtool) == ""
    assert "still lacks pages 1 to 2" in reader.press("Keep it").text
    assert "still lacks" in reader.open("day").press("Add the missing pages").text


@pytest.mark.parametrize("forum", ["discourse"], indirect=True)
def test_a_thread_that_scrolls_without_end(reader, forum, modtool):
    def around(path):
        """Discourse gives a browser the posts around the one asked for, and the ids of all."""
        number = int((re.findall(r"/7/(\d+)", path) or [1])[0])
        topic = json.loads(forum.topic(forum.ids[max(0, number - 6) :][:7]))
        topic["post_stream"]["stream"] = forum.ids
        data = json.dumps({"topic_7": json.dumps(topic), "currentUser": "PREVIEW"})
        return forum.html(1, posts=forum.posts[:1], preloaded=data)

    forum.instead, forum.policy = around, STRICT
    assert "still lacks posts 8 to 13" in reader.hand(forum.url).text
    assert reader.follow_links() == ["post 13"] and re.search(r"Bob\D+1 more needed\s+2", reader.wagons)
    del forum.posts[11]
    assert re.search(r"Bob\D+2 more needed\s+1", reader.hand(forum.url).wagons) and "PREVIEW" not in kept(modtool)


def test_a_deadline_ends_no_day_until_a_page_shows_a_later_post(reader, forum, modtool):
    deadline = forum.posts[-1].time + timedelta(minutes=3)
    modtool.game(thread=forum.url, rules={"at_deadline": "plurality"}, events=[DAY_ONE | {"deadline": deadline}])
    reader.hand(forum.url).follow_links()
    assert "nothing in them shows that no later post came" in reader.text
    assert "nothing in it shows" in modtool("end-day", status=1).stderr
    forum.add(html="<b>Vote: Ann</b>", author="Cat")
    assert "nothing in them" not in reader.open("").press("Catch up").leave_by("Open the end of the thread").hand().text
    assert "Bob" in modtool("end-day", "--commit").stdout and not modtool.state["Bob"].alive


def test_a_new_game_meets_the_challenge_with_the_bookmarklet(client, forum):
    client.open("/new?source=running").fill(thread=forum.url).press("Save the game")
    assert client.controls("Hand to modtool") and "keeps programs out" in client.text
    client.open("/new").fill(title="Harbour", moderators="Mod", thread=forum.url).press("Read the sign-ups")
    assert client.controls("Hand to modtool") and "/g/harbour/day/saved" in client.url


def test_a_second_desk_takes_another_port_and_each_keeps_its_own(tmp_path):
    def start(name):
        return serving(Desk(tmp_path / name), None)

    with start("one") as one, start("two") as two:
        assert urljoin(one, "/") != urljoin(two, "/")
    with start("two") as again:
        assert urljoin(again, "/") == urljoin(two, "/")
