"""The plainest venue that can do what a forum does. A new venue can start as a copy of it."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from html import escape, unescape

from modtool.posts import Post, Thread
from modtool.venues.venue import InboxRow, Limits, Member, PmText, RecipientRefused, SentCopy, SentPm, Venue


@dataclass(frozen=True)
class Pm:
    id: str
    sender: str
    to: str
    subject: str
    body: str
    time: datetime


@dataclass
class Board:
    """What all its members share. It has one thread."""

    members: list
    now: object
    posts: list = field(default_factory=list)
    pms: list = field(default_factory=list)

    def post(self, author, html):
        number = len(self.posts) + 1
        self.posts.append(Post(number, str(number), author, self.now(), html))
        return str(number)


class MemoryVenue(Venue):
    engine, is_tried, limits = "memory", True, Limits(post=50_000, pm=50_000, subject=100)

    def __init__(self, board, name):
        self.board, self.name = board, name

    def find_member(self, name, thread):
        if name not in self.board.members:
            raise RecipientRefused(f"Nobody is called {name}.")
        return Member(name, name)

    def read_posts(self, thread, wanted, as_guest):
        return Thread(tuple(self.board.posts), thread)

    def inbox(self):
        own = (pm for pm in reversed(self.board.pms) if pm.to == self.name)
        return (InboxRow(pm.id, pm.sender, pm.subject, pm.time, timedelta(0), pm.sender) for pm in own)

    def open_pm(self, row):
        return next(PmText(escape(pm.body).replace("\n", "<br>")) for pm in self.board.pms if pm.id == row.id)

    def reply(self, thread, body):
        return SentCopy(self.board.post(self.name, escape(body)))

    def send_pm(self, to, subject, body):
        self.board.pms.append(Pm(f"pm-{len(self.board.pms)}", self.name, to.id, subject, body, self.board.now()))

    def find_post(self, thread, body, since, ignore):
        same = (post for post in self.board.posts if (post.author, post.html) == (self.name, escape(body)))
        return next((SentCopy(post.id) for post in same if post.time >= since and post.id not in ignore), None)

    def find_pm(self, to, subject, body, since, ignore):
        same = (pm for pm in self.sent() if pm.is_for(to) and (pm.subject, pm.text()) == (subject, body))
        return next((SentCopy(pm.link) for pm in same if pm.time >= since and pm.link not in ignore), None)

    def sent(self):
        for pm in (pm for pm in reversed(self.board.pms) if pm.sender == self.name):
            yield SentPm(pm.id, (Member(pm.to, pm.to),), pm.subject, pm.time, timedelta(0), lambda pm=pm: pm.body)

    def first_post(self, thread):
        return "1" if self.board.posts[0].author == self.name else None

    def post_source(self, link):
        return unescape(self.board.posts[int(link) - 1].html)

    def edit_post(self, link, body):
        self.board.posts[int(link) - 1] = replace(self.board.posts[int(link) - 1], html=escape(body))
