"""An invented forum on loopback, in any engine's dress, whose posts and faults a test can change between requests."""

import json
import re
import threading
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import jinja2

from modtool.venues import Reading, ThreadReader
from tests.helpers import FIXTURES

PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader(FIXTURES / "forums"), autoescape=True)
NOW = datetime(2026, 1, 20, 18, tzinfo=UTC)
ZONE = timezone(timedelta(hours=-5))
SESSION = "5e55" * 8
AUTHORS = ["Ann", "Zoë", "Zoë", "[b]ob <&>", "Dan"]
PER_PAGE = 5


@dataclass(frozen=True)
class Site:
    engine: str
    home: str
    later: str  # a later page, by its number {n} or its {offset}
    post: str
    past_end: str = "last"
    first_number: int = 1


_PHPBB = Site("phpbb", "viewtopic.php?t=7", "viewtopic.php?t=7&start={offset}", "viewtopic.php?p={id}#p{id}")
_SMF = Site("smf", "index.php?topic=7.0", "index.php?topic=7.{offset}", "index.php?topic=7.msg{id}#msg{id}", "last", 0)
_VBULLETIN = "showthread.php?p={id}#post{id}"
SITES = {
    "phpbb": _PHPBB,
    "phpbb-3.0": _PHPBB,
    "phpbb-tables": _PHPBB,
    "mafiascum": replace(_PHPBB, engine="mafiascum", first_number=0),
    "tapatalk": Site("tapatalk", "groups/g/m-t7.html", "groups/g/m-t7-s{offset}.html", "groups/g/" + _PHPBB.post),
    "forumotion": Site("forumotion", "t7-m", "t7p{offset}-m", "viewtopic?p={id}#{id}"),
    "smf-2.0": _SMF,
    "smf-2.1": _SMF,
    "mybb": Site(
        "mybb",
        "showthread.php?tid=7",
        "showthread.php?tid=7&page={n}",
        "showthread.php?tid=7&pid={id}#pid{id}",
        "first",
    ),
    "xenforo-1": Site("xenforo", "threads/m.7/", "threads/m.7/page-{n}", "posts/{id}/", "redirect"),
    "xenforo-2": Site("xenforo", "index.php?threads/m.7/", "index.php?threads/m.7/page-{n}", "index.php?posts/{id}/"),
    "vbulletin-3": Site("vbulletin", "showthread.php?t=7", "showthread.php?t=7&page={n}", _VBULLETIN),
    "vbulletin-4": Site("vbulletin", "7-mafia-99.html", "7-mafia-99-{n}.html", _VBULLETIN),
    "vbulletin-5": Site("vbulletin", "games/7-m", "games/7-m/page{n}", "games/7-m?p={id}#post{id}"),
    "invision-4": Site(
        "invision",
        "index.php?/topic/7-m/",
        "index.php?/topic/7-m/&page={n}",
        "index.php?/topic/7-m/&do=findComment&comment={id}",
    ),
    "invision-5": Site(
        "invision", "topic/7-m/", "topic/7-m/page/{n}/", "topic/7-m/?do=findComment&comment={id}", "redirect"
    ),
    "nodebb": Site("nodebb", "topic/7/m", "topic/7/m?page={n}", "post/{id}", "missing"),
    "proboards": Site("proboards", "thread/7/m", "thread/7/m?page={n}", "post/{id}/thread"),
    "discourse": Site("discourse", "t/m/7", "t/m/7?page={n}", "t/m/7/{number}"),
}


@dataclass
class Written:
    id: str
    author: str
    time: datetime
    html: str
    edited: bool = False
    place: int = 0


@dataclass
class Reply:
    text: str = ""
    status: int = 200
    headers: dict | None = None
    sent: int | None = None  # hang up after this many bytes of the body; -1 before the headers


class Board:
    """`meddle(page)` runs before each answer, and may return a Reply to send instead."""

    def __init__(self, dress, posts):
        self.dress, self.site = dress, SITES[dress]
        self.posts, self.requests, self.headers = [], [], []
        self.paths = []  # as asked, with every parameter
        self.largest_page = None  # the most posts a page that a guest may ask for
        self.written = 0
        self.per_page = PER_PAGE
        self.pins_opener = False
        self.meddle = lambda page: None
        self.add(posts)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.board = self
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = self.origin + self.link(1)
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def add(self, count=1, html=None, author=None):
        for n in range(self.written, self.written + count):
            time = NOW - timedelta(days=3) + timedelta(minutes=7 * n)
            self.posts.append(
                Written(str(100 + 3 * n), author or AUTHORS[n % 5], time, html or f"<b>é {n}</b>", place=n)
            )
        self.written += count

    @property
    def ids(self):
        return [post.id for post in self.posts]

    @property
    def last(self):
        return (len(self.posts) - 1) // self.per_page + 1

    def link(self, n):
        return "/board/" + (self.site.later.format(n=n, offset=(n - 1) * self.per_page) if n > 1 else self.site.home)

    def html(self, page, posts=None, **more):
        placed = [replace(post, place=place) for place, post in enumerate(self.posts)]
        shown = placed[(page - 1) * self.per_page :][: self.per_page]
        return PAGES.get_template(f"{self.dress}.html").render(
            posts=posts or placed[: self.pins_opener and page > 1] + shown,
            page=page,
            last=self.last,
            total=len(self.posts),
            pages=sorted({1, self.last, *range(max(1, page - 1), min(self.last, page + 1) + 1)}),
            link=self.link,
            site=self.origin,
            session=SESSION,
            now=NOW,
            local=lambda time, layout: time.astimezone(ZONE).strftime(layout),
            **more,
        )

    def topic(self, ids=None):
        chosen = [post for post in self.posts if post.id in ids] if ids else self.posts[: self.per_page]
        posts = [
            {"id": int(post.id), "post_number": post.place + 1, "username": post.author, "name": "Display Name"}
            | {"created_at": post.time.isoformat(), "cooked": post.html, "version": 1 + post.edited}
            for post in chosen
        ]
        stream = {} if ids else {"stream": list(map(int, self.ids))}
        return json.dumps({"id": 7, "title": "Harbour Mafia", "post_stream": {"posts": posts} | stream})

    def save(self, folder, *pages):
        folder.mkdir(exist_ok=True)
        for page in pages:
            (folder / f"saved {99 - page}.html").write_text(self.html(page), encoding="utf-8")
        return str(folder)

    def answer(self, path):
        self.paths.append(path)
        asked_size = re.search(r"[?&]p?pp=(\d+)", path)
        if self.largest_page:
            self.per_page = min(int(asked_size[1]), self.largest_page) if asked_size else PER_PAGE
        path = re.sub(r"[?&](modtool|p?pp)=\w+", "", unquote(path))
        page = self._page_of(path)
        self.requests.append(page or path)
        if reply := self.meddle(page):
            return reply
        if path.startswith(("/board/t/m/7.json", "/board/t/7/posts.json?")):
            return Reply(self.topic(re.findall(r"post_ids\[\]=(\d+)", path)))
        if not page or (page > self.last and self.site.past_end == "missing"):
            return Reply("<html><body>No such page</body></html>", 404)
        if page > self.last and self.site.past_end == "redirect":
            return Reply(status=303, headers={"Location": self.link(self.last)})
        return Reply(self.html(page if page <= self.last else 1 if self.site.past_end == "first" else self.last))

    def _page_of(self, path):
        later = re.sub(r"\\{\w+\\}", r"(\\d+)", re.escape("/board/" + self.site.later))
        if found := re.fullmatch(later, path):
            return int(found[1]) // self.per_page + 1 if "offset" in self.site.later else int(found[1])
        for place, post in enumerate(self.posts):
            if path == "/board/" + self.site.post.format(id=post.id, number=post.place + 1).partition("#")[0]:
                return place // self.per_page + 1
        return 1 if path == self.link(1) else None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.board.headers.append(self.headers)
        reply = self.server.board.answer(self.path)
        if reply.sent == -1:
            return
        data = reply.text.encode() if isinstance(reply.text, str) else reply.text
        self.send_response_only(reply.status)
        usual = {"Date": format_datetime(NOW, usegmt=True), "Content-Length": len(data), "Content-Type": "text/html"}
        for name, value in (usual | (reply.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data[: reply.sent])


def read_thread(source, reading=Reading()):
    return ThreadReader().read(source, reading)


def ids_of(thread):
    return [post.id for post in thread.posts]


def numbers_of(thread):
    return [post.number for post in thread.posts]
