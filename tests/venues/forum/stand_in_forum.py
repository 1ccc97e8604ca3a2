"""What the stand-in forums share: members, threads and PMs, a server on loopback, and faults to order.

Each engine's stand-in adds the pages. `stand_in.StandIn` is the one for playing games.
"""

import html
import re
import secrets
import socket
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

from modtool.venues.forum.accounts import account_for
from modtool.venues.logins import log_in

PASSWORD = "tallow-wick-7"


@dataclass(eq=False)
class User:
    id: int
    name: str
    password: str = PASSWORD
    takes_pms: bool = True
    is_box_full: bool = False  # of other mail
    hides_profile: bool = False
    zone: str = "UTC"
    date_format: str | None = None  # for strftime; None is the engine's own
    code: str | None = None  # the second factor, on engines that have one
    failed_logins: int = 0
    last_wrote: datetime | None = None


@dataclass(eq=False)
class StoredPost:
    id: int
    author: str
    source: str
    time: datetime
    is_queued: bool = False
    subject: str = ""
    is_edited: bool = False


@dataclass(eq=False)
class Topic:
    id: int
    title: str
    posts: list = field(default_factory=list)
    is_locked: bool = False
    is_moderated: bool = False  # replies that come over HTTP wait in the queue
    is_members_only: bool = False


@dataclass(eq=False)
class Pm:
    id: int
    sender: str
    to: str
    subject: str
    body: str
    time: datetime
    is_delivered: bool = False  # the recipient has listed a folder since, and had room
    is_fetched: bool = False  # the recipient has listed a folder since, with room or without
    is_copy_deleted: bool = False  # the sender's own
    is_read: bool = False
    is_edited: bool = False
    is_withdrawn: bool = False
    also_to: tuple = ()  # the other recipients, who are only shown


@dataclass
class Request:
    method: str
    path: str
    query: dict
    form: dict
    headers: dict
    cookies: dict
    user: User | None = None
    token: str = ""  # what this visitor's forms must carry


@dataclass
class Response:
    text: str = ""
    status: int = 200
    headers: list = field(default_factory=list)


def redirect(url, *headers):
    return Response("", 302, [("Location", url), *headers])


def set_cookie(name, value):
    return ("Set-Cookie", f"{name}={value}; Path=/; HttpOnly")


def page_links(page, last, link, current):
    """A pager's numbers. `link` gives a page's address, and `current` is the class of the one that is shown."""
    return " ".join(
        f'<span class="{current}">{one}</span>' if one == page else f'<a href="{link(one)}">{one}</a>'
        for one in range(1, last + 1)
    )


def hidden(fields):
    return "".join(f'<input type="hidden" name="{name}" value="{html.escape(str(fields[name]))}">' for name in fields)


_TAGS = [
    (r"\[b\](.*?)\[/b\]", r'<strong class="text-strong">\1</strong>'),
    (r"\[i\](.*?)\[/i\]", r'<em class="text-italics">\1</em>'),
    (r"\[u\](.*?)\[/u\]", r'<span style="text-decoration:underline">\1</span>'),
    (r"\[color=([#\w]+)\](.*?)\[/color\]", r'<span style="color:\1">\2</span>'),
    (r"\[size=(\d+)\](.*?)\[/size\]", r'<span style="font-size:\1%">\2</span>'),
    (r"\[url=([^\]\s]+)\](.*?)\[/url\]", r'<a href="\1" class="postlink">\2</a>'),
    (r"\[quote=(?:&quot;)?(.*?)(?:&quot;)?\](.*?)\[/quote\]", r"<blockquote><cite>\1 wrote:</cite>\2</blockquote>"),
    (r"\[quote\](.*?)\[/quote\]", r'<blockquote class="uncited"><div>\1</div></blockquote>'),
    (r"\[code\](.*?)\[/code\]", r'<div class="codebox"><p>Code: Select all</p><pre><code>\1</code></pre></div>'),
    (r"\[list(?:=1)?\](.*?)\[/list\]", r"<ul>\1</ul>"),
    (r"\[\*\]", "<li>"),
    (r"(?<!\S)(:\)|:D)(?!\S)", r'<img class="smilies" src="smile.gif" alt="\1">'),
    ("[0-9]\ufe0f?\u20e3|[\u2139\u24c2\U0001f004-\U0001faff]\ufe0f?", r'<img alt="\g<0>" class="emoji smilies">'),
]


def rendered(source):
    text = html.escape(source).replace("&#x27;", "'")
    for pattern, markup in _TAGS:
        text = re.sub(pattern, markup, text, flags=re.S | re.I)
    return text.replace("\n", "<br>\n")


class StandInForum:
    """Use it in a `with`. The settings below may be given by keyword, or changed at any time.

    `now` is the forum's own clock, by which it dates posts, PMs and every answer's Date header.
    """

    flood_seconds = 0
    box_size = 50
    max_length = 60_000
    posts_a_page = 10
    pms_a_page = 25
    session_length = timedelta(days=365)  # since its last use
    date_format = "%b %d, %Y, %I:%M %p"

    def __init__(self, *names, now=lambda: datetime.now(UTC), **settings):
        assert all(hasattr(self, name) for name in settings), settings
        vars(self).update(settings)
        self.now = now
        self.users, self.topics, self.all_pms = {}, {}, []
        self.requests = []  # each Request, so len() counts them
        self.on_request = lambda request: None  # may give a Response to answer in the forum's place
        self.spoils = lambda request: None  # may give the `after` and `status` of a fault, as `fail` takes them
        self._sessions, self._faults = {}, {}
        self._ids = count(101)
        self._lock = threading.RLock()
        for name in names:
            self.add_member(name)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.forum = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/"

    def __enter__(self):
        self._is_open, self._listener = True, threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        return self

    def _listen(self):
        """Unlike `serve_forever`, it does not keep waking up to ask whether to stop."""
        while self._is_open:
            self._server.handle_request()

    def __exit__(self, *error):
        self._is_open = False
        socket.create_connection(self._server.server_address).close()
        self._listener.join()
        self._server.server_close()

    # What a test does as any member. None of it is a request, and no limit applies.

    def add_member(self, name, **settings):
        self.users[name] = User(len(self.users) + 2, name, **settings)
        return self.users[name]

    def rename(self, old, new):
        """The account keeps its id, its session, its posts and its PMs. Its old name is free for `add_member`."""
        assert not self.named(new), "no two members share a name"
        with self._lock:
            user = self.users[new] = self.users.pop(old)
            user.name = new
            for post in (post for topic in self.topics.values() for post in topic.posts if post.author == old):
                post.author = new
            for pm in self.all_pms:
                pm.sender, pm.to = (new if name == old else name for name in (pm.sender, pm.to))
        return user

    def log_in(self, name, now=None):
        """Store a session, as `modtool login` does, and give the account. `now` is the computer's clock."""
        log_in(self.url, name, lambda: self.users[name].password, now or self.now)
        return account_for(self.url, now or self.now)

    def start_thread(self, author, title="A game", body="The game begins.", **settings):
        """Gives the thread's URL."""
        topic = Topic(next(self._ids), title, **settings)
        self.topics[self.thread_url(topic)] = topic
        self.reply(author, self.thread_url(topic), body)
        return self.thread_url(topic)

    def reply(self, author, thread, body):
        self.topics[thread].posts.append(post := StoredPost(next(self._ids), author, body, self.now()))
        return post

    def send_pm(self, sender, to, subject, body):
        self.all_pms.append(pm := Pm(next(self._ids), sender, to, subject, body, self.now()))
        return pm

    def edit_pm(self, pm, body):
        assert not pm.is_delivered, "a delivered PM cannot be changed"
        pm.body, pm.is_edited = body, True

    def withdraw_pm(self, pm):
        assert not pm.is_delivered, "a delivered PM cannot be changed"
        pm.is_withdrawn = True

    def deliver(self, name):
        """As when the member opens their inbox. As on phpBB, new PMs that do not all fit are all held back."""
        pms = self.pms(name)
        for pm in pms:
            pm.is_fetched = True
        fits = len(pms) <= self.box_size or not any(pm.is_delivered for pm in pms)
        if fits and not self.users[name].is_box_full:
            for pm in pms:
                pm.is_delivered = True

    def pms(self, name):
        """All that was sent to this member, oldest first."""
        return [pm for pm in self.all_pms if pm.to == name]

    def posts(self, thread):
        """Oldest first, with the queued ones."""
        return self.topics[thread].posts

    def expire_sessions(self):
        self._sessions.clear()

    def fail(self, nth, *, after, status=None):
        """Spoil the nth request from now (1 is the next), before or `after` it takes effect.

        The connection is dropped with no reply, or the reply is a bare error of this `status`.
        """
        self._faults[len(self.requests) + nth] = (after, status)

    # For the engines

    def thread_url(self, topic):
        raise NotImplementedError

    def answer(self, request):
        raise NotImplementedError

    def topic(self, topic_id):
        return next((topic for topic in self.topics.values() if str(topic.id) == str(topic_id)), None)

    def post(self, post_id):
        """The post with its thread."""
        pairs = ((post, topic) for topic in self.topics.values() for post in topic.posts)
        return next((pair for pair in pairs if str(pair[0].id) == str(post_id)), (None, None))

    def pm(self, pm_id, user):
        return next((pm for pm in self.all_pms if str(pm.id) == str(pm_id) and user.name in (pm.sender, pm.to)), None)

    def named(self, name):
        return next((user for user in self.users.values() if user.name.casefold() == name.casefold()), None)

    def numbered(self, user_id):
        return next((user for user in self.users.values() if str(user.id) == str(user_id)), None)

    def visible(self, topic, user):
        return [post for post in topic.posts if not post.is_queued or (user and post.author == user.name)]

    def sent_by(self, user):
        return [pm for pm in reversed(self.all_pms) if pm.sender == user.name and not pm.is_copy_deleted]

    def written(self, time, user):
        local = time.astimezone(ZoneInfo(user.zone if user else "UTC"))
        return local.strftime((user and user.date_format) or self.date_format)

    def check_password(self, name, password):
        user = self.named(name)
        if user:
            user.failed_logins = 0 if password == user.password else user.failed_logins + 1
        return user if user and password == user.password else None

    def open_session(self, request, user):
        """Gives the header that sets its cookie."""
        key = secrets.token_hex(16)
        self._sessions[key] = (user, request.headers.get("user-agent"), self.now())
        return set_cookie("forum_sid", key)

    def close_session(self, request):
        self._sessions.pop(request.cookies.get("forum_sid"), None)

    def flood_wait(self, user):
        """The seconds left; if none, the timer starts anew."""
        left = user.last_wrote and self.flood_seconds - (self.now() - user.last_wrote).total_seconds()
        if left and left > 0:
            return left
        user.last_wrote = self.now()
        return 0

    def add_reply(self, user, topic, body):
        post = self.reply(user.name, self.thread_url(topic), body)
        post.is_queued = topic.is_moderated
        return post

    def _identify(self, request):
        key = request.cookies.get("forum_sid")
        user, agent, used = self._sessions.get(key, (None, None, None))
        if user and agent == request.headers.get("user-agent") and self.now() - used <= self.session_length:
            self._sessions[key] = (user, agent, self.now())
            request.user = user
        request.token = f"token-{key[::-1][:12] if request.user else 'guest'}"

    def _serve(self, request):
        """None drops the connection."""
        with self._lock:
            self.requests.append(request)
            after, status = self._faults.pop(len(self.requests), self.spoils(request) or (None, None))
            self._identify(request)
            response = None if after is False else self.on_request(request) or self.answer(request)
            if after is None:
                return response
            return status and Response("<html><body>Something broke.</body></html>", status)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(
            self.command,
            url.path,
            dict(parse_qsl(url.query.replace(";", "&"), keep_blank_values=True)),
            dict(parse_qsl(body, keep_blank_values=True)),
            {name.lower(): value for name, value in self.headers.items()},
            {name: morsel.value for name, morsel in SimpleCookie(self.headers.get("Cookie", "")).items()},
        )
        forum = self.server.forum
        if response := forum._serve(request):
            data = response.text.encode()
            self.send_response_only(response.status)
            self.send_header("Date", format_datetime(forum.now().astimezone(UTC), usegmt=True))
            for header in [("Content-Type", "text/html; charset=UTF-8"), ("Content-Length", len(data))]:
                self.send_header(*header)
            for header in response.headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass
