"""What the desk refuses, and what it does when things go wrong."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urljoin, urlsplit

import pytest
import requests

from modtool.desk.core.guard import MAX_UPLOAD_BYTES
from modtool.desk.core.routes import RULES
from modtool.desk.core.state import Desk
from modtool.desk.server import serving
from tests.helpers import ROOT, game_text


class Owner(requests.Session):
    """A plain HTTP client that has opened the desk's address."""

    def __init__(self, address):
        super().__init__()
        self.trust_env, self.address = False, address
        self.first = self.get(address)

    def at(self, path):
        return urljoin(self.address, path if path.startswith("/") else f"/g/game.toml/{path}")

    def fields(self, path):
        """The hidden ones of a page's forms."""
        return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.get(self.at(path)).text))


@contextmanager
def owning(state):
    with serving(state) as address, Owner(address) as owner:
        yield owner


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """So that a busy machine does not get the page of progress."""
    monkeypatch.setattr("modtool.desk.core.work.PATIENCE_SECONDS", 120)


@pytest.fixture
def owner(game):
    game.file(phase="day", title="Harbour")
    game("record", "death", "Eve")
    with owning(Desk(game.modtool.folder, game.clock.now, game.clock.sleep)) as owner:
        yield owner


def every_page():
    return [rule.replace("<game>", "game.toml").replace("<name>", "rules") for rule in RULES]


def test_only_its_owner_gets_in(owner):
    port, secret = urlsplit(owner.address).port, re.search(r"/hidden/\w+", owner.get(owner.at("wording/role-pm")).text)
    assert urlsplit(owner.address).hostname == "127.0.0.1" and "Harbour" in owner.first.text
    assert "key=" not in owner.first.url and "HttpOnly" in owner.first.history[0].headers["Set-Cookie"]
    with requests.Session() as stranger:
        stranger.trust_env = False
        refused = [stranger.get(owner.at(path)) for path in [*every_page(), secret[0], "/?key=wrong", "/?key=é"]]
        refused += [stranger.get(owner.at("steps"), cookies={f"desk-{port}": "wrong"})]
        for host in (f"forum.example:{port}", "127.0.0.1", f"localhost.forum.example:{port}"):
            refused += [stranger.get(owner.address, headers={"Host": host}, cookies=owner.cookies.get_dict())]
        assert not stranger.cookies
    assert {answer.status_code for answer in refused} == {403}
    assert not any("Harbour" in answer.text or "token" in answer.text for answer in refused)


def test_a_post_needs_the_token_and_a_fresh_page(owner, game):
    form = owner.fields("undo?secrets=1")
    for token in ({}, {"token": "wrong"}):
        assert {owner.post(owner.at(path), token).status_code for path in every_page()} == {403}
    assert owner.post(owner.at("undo"), form | {"token": ""}, params=form).status_code == 403
    game("record", "death", "Cat")
    assert "Recorded since: Cat is dead" in owner.post(owner.at("undo"), form).text
    assert len(game.state.living) == 3
    owner.post(owner.at("undo"), owner.fields("undo?secrets=1"))
    assert len(game.state.living) == 4


def test_a_get_changes_nothing_and_every_page_has_the_policy(owner, game):
    def kept():
        files = (path for path in game.modtool.folder.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if path.parent.name != "threads"}  # those are what was read

    before = kept()
    as_a_form = owner.fields("undo?secrets=1") | {"player": "Bob", "commit": "send", "lost": "forget", "story": "Hello"}
    for path in [*every_page(), "/nowhere"]:
        answer = owner.get(owner.at(path), params=as_a_form | {"do": "start" if "host" in path else "send"})
        policy = answer.headers["Content-Security-Policy"]
        assert answer.status_code < 500 and answer.headers["Cache-Control"] == "no-store", path
        assert "default-src 'none'" in policy and not re.search(r"\*|http|eval|script-src[^;]*unsafe", policy), path
    assert len(every_page()) > 40 and kept() == before and game.posted == [] and game.forum.all_pms == []


def test_an_upload_has_a_limit(owner):
    def upload(size):
        return owner.post(owner.at("/verify"), owner.fields("/verify"), files={"file": ("post.txt", b"x" * size)})

    assert upload(MAX_UPLOAD_BYTES - 1000).status_code == 200
    refusal = upload(MAX_UPLOAD_BYTES + 1)
    assert refusal.status_code == 413 and "up to 5 MB" in refusal.text
    assert "or a form at the desk | 5 MB |" in (ROOT / "docs/formats.md").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="making a symbolic link needs a privilege")
def test_no_file_outside_the_folder_is_reached(modtool):
    thread = modtool.thread("Ann: <b>Vote: Bob</b> OUTSIDE")
    outside = modtool.game(title="OUTSIDE")
    wording = modtool.write("templates/day.j2", "OUTSIDE")
    folder = modtool.folder / "desk"
    threads = {"up": "../../thread.jsonl", "whole": str(thread), "link": "linked.jsonl", "pages": "pages"}
    for name in (*threads, "sound", "wording", "records"):
        modtool.write(f"desk/{name}/game.toml", game_text(thread=threads.get(name, "thread.jsonl")))
        modtool.write(f"desk/{name}/thread.jsonl", modtool.read("thread.jsonl").replace("OUTSIDE", "inside"))
    (folder / "pages/pages").mkdir()
    links = {"game.toml": outside, "linked": modtool.folder, "link/linked.jsonl": thread, "pages/pages/1.html": thread}
    links |= {"wording/templates": wording.parent, "records/game.toml.records": wording.parent}
    for name, target in links.items():
        (folder / name).symlink_to(target)

    with owning(Desk(folder)) as owner:
        assert owner.get(owner.at("/g/sound/story")).status_code == 200
        for name in (*threads, "wording", "records"):
            assert "leads outside" in owner.get(owner.at(f"/g/{name}/story")).text, name
        assert "OUTSIDE" not in owner.get(owner.at("/g/wording/wording/day")).text + owner.first.text
        for typed in ("../../thread.jsonl", thread, "../link/linked.jsonl"):
            assert "in the game&#39;s folder" in owner.get(owner.at("/g/sound/story"), params={"thread": typed}).text
        for path in ("/g/game.toml/", "/g/linked/", "/g/%2e%2e/", "/static/..%2fguard.py", "/g/sound/wording/..%2fx"):
            assert owner.get(owner.at(path)).status_code == 404, path


def test_players_html_is_shown_as_text(desk, modtool):
    name = "<img src=x onerror=alert(1)>"
    modtool.game(["Ann", "Bob", name, "[img]https://forum.example/a.png[/img]", "Eve"], title="<script>x()</script>")
    modtool.thread(
        'Ann: <b>Vote: Nobody Known</b><script>x()</script><img src="https://forum.example/b.png">'
        '<a href="javascript:x()" onclick="x()">here</a><iframe src="https://forum.example/"></iframe> &lt;i&gt;said',
        f"{name}: <b>Vote: Bob</b>",
    )
    modtool("opening", "--format", "bbcode")
    for path in ("", "day/lines", "votes", "wording/opening", "end-game", "day"):
        assert name in desk.open(path).text, path
        assert desk.page.locator("main :is(img, script, iframe, [onclick], [href^=javascript])").count() == 0, path
    assert "<i>said" in desk.page.locator("main").text_content()


def test_a_forum_that_is_down_or_slow_does_not_stop_the_desk(desk, game, monkeypatch):
    game.file(phase="day")
    game.vote("Bob", "Ann")
    game.forum.spoils = lambda request: (False, 503)
    assert "The forum is not answering" in desk.open("story").text

    may_answer = threading.Event()
    game.forum.spoils = lambda request: may_answer.wait(120) and None
    monkeypatch.setattr("modtool.desk.core.work.PATIENCE_SECONDS", 0.2)
    try:
        desk.page.get_by_role("link", name="Try again").click()
        desk.page.get_by_role("progressbar").wait_for()
        working = desk.page.url
        assert "Nothing waits" in desk.open("outbox").text
        desk.page.goto(working)
        desk.check_accessibility()
    finally:
        may_answer.set()
    desk.page.get_by_role("link", name="Download").wait_for(timeout=60_000)


def test_the_other_commands_do_not_import_the_desks_libraries(modtool):
    modtool.game()
    modtool.thread("Ann: <b>Vote: Bob</b>")
    program = """
import sys
from modtool.cli import main
for words in (["--help"], ["votecount"], *([name, "--help"] for name in main.list_commands(None))):
    main(words, standalone_mode=False)
sys.exit(", ".join({"flask", "waitress", "werkzeug"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "Bob (1)" in re.sub(r"\[.*?\]", "", done.stdout), done.stderr


def test_the_command_prints_its_address_alone_and_ends_when_the_desk_is_closed(modtool):
    command = [sys.executable, "-m", "modtool", "desk", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        try:
            address = process.stdout.readline()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?key=[\w-]{40,}\n", address)
            with Owner(address.strip()) as owner:
                assert "Start a game" in owner.first.text
                assert "The desk is closed" in owner.post(owner.at("/close"), owner.fields("/close")).text
            assert process.wait(60) == 0
        finally:
            process.kill()
