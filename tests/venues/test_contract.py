"""What every venue must do, by what it says that it can.

It runs against each forum engine's stand-in, an IRC server, mail servers and the venue in memory; or against a real
forum, if one is named as the manual says.
"""

import os
import secrets
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from modtool.host.chat.settings import ChannelSettings
from modtool.markup import spoken_text
from modtool.settings import rules_for
from modtool.venues import Reading, ThreadReader, account_for
from modtool.venues.email.venue import MailboxVenue
from modtool.venues.forum.accounts.sessions import session_for
from modtool.venues.irc.address import channel_address
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.members import SeatClaim, SeatHolders
from modtool.venues.irc.speaker import Speaker
from modtool.venues.irc.venue import ChannelVenue, Transcript
from modtool.venues.logins import log_in, log_out
from modtool.venues.venue import Absent, CannotTell, NotSent, RecipientRefused, TooSoon, Venue
from tests.venues.email.servers import needs_mail_servers
from tests.venues.email.table import MailTable
from tests.venues.forum.stand_in_forum import PASSWORD
from tests.venues.forum.stand_ins import STAND_INS
from tests.venues.in_memory import Board, MemoryVenue
from tests.venues.irc.ngircd import HOST, Network, needs_ngircd

REAL_THREAD = os.environ.get("MODTOOL_TEST_THREAD")
NAMES = ["Ann", "Anna", "Zoë", "Mr. O'Neil", "x_y"]
RICH = """[b]Day 2[/b] begins :) for [color=#BF0000]Zoë[/color] & Mr. O'Neil <3 :D (8) (c) — Ελένη, 狼 🐺
[list][*]one [i]thing[/i]
[*][TJ]Rook[/list]
[quote=Ann]I am "town"[/quote]
[code][b]Vote: Bob[/b][/code]
[spoiler=Rules]none[/spoiler] [size=120]big[/size]
[hr]
[url=https://example.org/a?b=1&c=2]the rules[/url] www.example.org
https://example.org/a/very/long/address/that/forums/shorten/when/they/show/it/to/their/members?page=2
Your partner is {name}. {mark}"""


def now():
    return datetime.now(UTC)


def patiently(action, *arguments):
    for _ in range(5):
        try:
            return action(*arguments)
        except TooSoon as refusal:
            assert refusal.seconds < 100, refusal
            time.sleep(refusal.seconds)
    raise AssertionError("the flood limit never ended")


def is_found(find, *arguments):
    """For a text much like one that was sent, "cannot tell" is as right as "no"."""
    try:
        return find(*arguments) is not None
    except CannotTell:
        return False


# A table is a venue with NAMES as its members, and with what a test needs to act as one of them.


@dataclass
class Table:
    """Each member has a venue of their own, from `seat`."""

    thread: str
    user: str
    seat: object
    rules = rules_for()

    def write_to(self, venue, sender, text):
        player = self.seat(sender)
        patiently(player.send_pm, player.find_member(venue.name, None), "Hello", text)

    def last_pm_to(self, name):
        player = self.seat(name)
        return spoken_text(player.open_pm(next(player.inbox())).html)


class Channel:
    user, rules = HOST, rules_for(**ChannelSettings().for_a_game())

    def __init__(self, network, folder):
        self.thread, self.clients = str(folder / "thread.jsonl"), {name: network.client(name) for name in NAMES[:2]}
        self.connection = ChannelConnection(channel_address(f"irc://127.0.0.1:{network.port}/village"), HOST, now)
        self.connection.open()
        # The other seats' holders are away.
        seating = SeatHolders(SeatClaim(name, name, f"~{name.lower()}@127.0.0.1") for name in NAMES)
        transcript = Transcript(folder / "thread.jsonl")
        speaker = Speaker(self.connection, now)
        self.venue = ChannelVenue(HOST, speaker, seating, transcript, now, self.read_lines, lambda claims: None)
        self.venue.follow_seats()

    def seat(self, name):
        return self.venue

    def read_lines(self):
        while self.connection.unread:
            line = self.connection.unread.popleft()
            self.venue.receive(self.venue.seating.seat_of(line.member), line.text, line.time)

    def write_to(self, venue, sender, text):
        self.clients[sender].send(f"PRIVMSG {HOST} :{text}\r\nPING :sent")
        self.clients[sender].expect("PONG")

    def last_pm_to(self, name):
        self.clients[name].send("PING :heard")
        self.clients[name].expect("PONG")
        return self.clients[name].from_the_host(private=True)


def at_a_forum(thread, user, password, folders, monkeypatch):
    def seat(name):
        monkeypatch.setenv("MODTOOL_CONFIG_DIR", str(folders.mktemp("config")))
        log_in(thread, name, lambda: password, now)
        return account_for(thread)

    return Table(thread, user, seat)


@pytest.fixture
def table(request, tmp_path_factory, monkeypatch):
    if request.param == "real":
        user, password = os.environ["MODTOOL_TEST_USER"], os.environ["MODTOOL_TEST_PASSWORD"]
        yield at_a_forum(REAL_THREAD, user, password, tmp_path_factory, monkeypatch)
    elif request.param == "memory":
        board = Board(["Mod", *NAMES], now)
        board.post("Mod", "Welcome.")
        yield Table("the-board", "Mod", lambda name: MemoryVenue(board, name))
    elif request.param == "email":
        yield MailTable(request.getfixturevalue("mail_servers"), NAMES, now)
    elif request.param == "irc":
        folder = tmp_path_factory.mktemp("irc")
        with Network(folder, folder) as network:
            channel = Channel(network, folder)
            with closing(channel.connection):
                yield channel
    else:
        with STAND_INS[request.param]("Mod", "Closed", *NAMES) as forum:
            forum.users["Closed"].takes_pms = False
            thread = forum.start_thread("Mod")
            for number in range(24):
                forum.reply("Ann", thread, f"Post number {number}")
            yield at_a_forum(thread, "Mod", PASSWORD, tmp_path_factory, monkeypatch)


FORUMS = ["real"] if REAL_THREAD else list(STAND_INS)
OTHERS = {} if REAL_THREAD else {"memory": MemoryVenue, "irc": ChannelVenue, "email": MailboxVenue}
NEEDS = {"irc": [needs_ngircd], "email": [needs_mail_servers]}


def at_every_venue(**can):
    """Run a test at each venue that says this of itself."""
    kinds = dict.fromkeys(FORUMS, Venue) | OTHERS
    names = [name for name, kind in kinds.items() if kind.can == kind.can._replace(**can)]
    cases = [pytest.param(name, marks=NEEDS.get(name, [])) for name in names]
    return pytest.mark.parametrize("table", cases, indirect=True)


at_every_forum = pytest.mark.parametrize("table", FORUMS, indirect=True)


@at_every_venue()
def test_what_is_sent_reaches_its_readers_and_what_they_write_comes_in(table):
    venue, since, mark = table.seat(table.user), now(), secrets.token_hex(4)
    poster = venue.for_threads
    assert poster.can == table.rules.venue  # as a game's file tells it
    ann, post, pm = venue.find_member("Ann", None), f"Day breaks over Zoë. {mark}", f"You are the cop. {mark}"
    assert venue.find_again(ann, None) == ann and venue.is_within_reach(ann)

    def object_to_it():
        raise NotSent("It is no longer owed.")

    with pytest.raises(NotSent, match="no longer owed"), poster.checking_last(object_to_it):
        poster.reply(table.thread, f"Withdrawn {mark}")
    with pytest.raises(NotSent, match="no longer owed"), venue.checking_last(object_to_it):
        venue.send_pm(ann, "No", "Gone")

    assert not is_found(poster.find_post, table.thread, f"Withdrawn {mark}", since, ())
    assert venue.find_pm(ann, "No", "Gone", since, ()) is None
    assert patiently(poster.reply, table.thread, post) or poster.find_post(table.thread, post, since, ())
    assert patiently(venue.send_pm, ann, "Your role", pm) or venue.find_pm(ann, "Your role", pm, since, ())
    assert table.last_pm_to("Ann").strip() == pm

    written = [("Ann", f"kill Bob {mark}"), ("Anna", f"protect Ann {mark}")]
    for sender, text in written:
        table.write_to(venue, sender, text)
    venue = table.seat(table.user)
    venue.catch_up()
    rows = list(islice(venue.inbox(), 2))[::-1]
    assert [row.sender for row in rows] == ["Ann", "Anna"] and rows[0].id != rows[1].id
    assert all(mark in spoken_text(venue.open_pm(row).html) for row in rows)
    assert all(since - timedelta(seconds=2) <= row.time + row.time_slack and row.time <= now() for row in rows)


@at_every_venue()
def test_posts_are_given_from_a_mark(table):
    venue = table.seat(table.user).for_threads
    texts = [f"Day {number} breaks. {secrets.token_hex(4)}" for number in (1, 2)]
    patiently(venue.reply, table.thread, texts[0])
    mark = venue.read_posts(table.thread, Reading(), ThreadReader()).posts[-1]
    other = table.seat("Ann").for_threads  # MyBB would join two replies by one member
    patiently(other.reply, table.thread, texts[1])
    posts = venue.read_posts(table.thread, Reading(since_number=mark.number, since_id=mark.id), ThreadReader()).posts
    since = [(post.author, spoken_text(post.html).strip()) for post in posts if post.number >= mark.number]
    assert since == [(venue.name, texts[0]), (other.name, texts[1])]


@at_every_venue(keeps_messages=False)
def test_where_nothing_is_kept_a_pm_waits_for_its_reader_and_is_never_found_again(table):
    venue, since = table.seat(table.user), now()
    here, away = (venue.find_member(name, None) for name in ("Ann", "Zoë"))
    assert not venue.is_within_reach(away)
    with pytest.raises(Absent):
        venue.send_pm(away, "Your role", "You are the cop.")
    assert venue.send_pm(here, "Your role", "You are the doctor.") and venue.reply(table.thread, "Night falls.")
    assert venue.find_pm(here, "Your role", "You are the doctor.", since, ()) is None
    assert venue.find_post(table.thread, "Night falls.", since, ()) is None
    assert "cop" not in table.last_pm_to("Ann") + table.last_pm_to("Anna")


@at_every_venue()
def test_members_are_found_by_their_exact_name(table):
    account = table.seat(table.user)
    members = [account.find_member(name, table.thread) for name in NAMES]
    assert [member.name for member in members] == NAMES
    assert len({member.id for member in members}) == len(NAMES)
    for name in ("An", "Zoe", "Ann, Anna", "A*", "Nobody Here"):
        with pytest.raises(RecipientRefused):
            account.find_member(name, table.thread)


@at_every_forum
def test_a_member_who_takes_no_pms_is_refused(table):
    account = table.seat(table.user)
    with pytest.raises(RecipientRefused):
        patiently(account.send_pm, account.find_member("Closed", None), "Your role", "You are the doctor.")


@at_every_venue(keeps_messages=True)
def test_a_pm_reaches_its_member_and_is_read_back(table):
    account, since, mark = table.seat(table.user), now(), secrets.token_hex(4)
    ann, anna = (account.find_member(name, None) for name in ("Ann", "Anna"))
    subject, body = f"Rôle & rules {mark}", RICH.format(name="Bob", mark=mark)
    assert account.find_pm(ann, subject, body, since, ()) is None
    patiently(account.send_pm, ann, subject, body)
    sent_by = now()

    account = table.seat(table.user)  # as after a crash
    copy = account.find_pm(ann, subject, body, since, ())
    assert copy and not copy.is_queued
    assert account.find_pm(ann, subject, body, since, [copy.link]) is None
    assert account.find_pm(ann, subject, body, since + timedelta(minutes=10), ()) is None
    assert account.find_pm(anna, subject, body, since, ()) is None
    assert not is_found(account.find_pm, ann, subject, RICH.format(name="Rob", mark=mark), since, ())

    player = table.seat("Ann")
    [row] = [row for row in islice(player.inbox(), 10) if mark in row.subject]
    assert (row.sender, row.subject) == (account.name, subject)
    assert since - timedelta(seconds=2) <= row.time + row.time_slack and row.time <= sent_by
    assert f"Your partner is Bob. {mark}" in player.open_pm(row).html


@at_every_venue(keeps_messages=True)
def test_sent_pms_are_listed_newest_first_under_the_links_of_their_copies(table):
    account, since, expected = table.seat(table.user), now(), []
    for name in ("Ann", "Zoë", "Anna"):
        member, subject, body = account.find_member(name, None), f"For {name}", f"Hello. {secrets.token_hex(8)}"
        patiently(account.send_pm, member, subject, body)
        expected.insert(0, (account.find_pm(member, subject, body, since, ()).link, (member,), subject))
    next(table.seat("Zoë").inbox())  # on phpBB, that moves hers to another folder
    listed = list(islice(table.seat(table.user).sent(), 3))
    assert [(pm.link, pm.to, pm.subject) for pm in listed] == expected
    assert all(since - timedelta(seconds=2) <= pm.time + pm.time_slack and pm.time <= now() for pm in listed)


@at_every_venue(keeps_messages=True)
def test_where_sent_copies_have_a_limit_they_can_be_deleted_and_their_readers_keep_theirs(table):
    account, mark = table.seat(table.user), secrets.token_hex(4)
    for name, subject in [("Anna", "Kept"), ("Anna", "Deleted"), ("x_y", "Not fetched")]:
        patiently(account.send_pm, account.find_member(name, None), f"{subject} {mark}", "Hello.")
    next(table.seat("Anna").inbox())
    account = table.seat(table.user)
    unfetched, spare, kept = islice(account.sent(), 3)
    if (before := account.sent_share()) is None:
        assert account.engine not in ("phpbb", "mybb")
        with pytest.raises(NotSent):
            account.delete_sent([spare])
        return
    assert (unfetched.is_underway, spare.is_underway) == (account.engine == "phpbb", False)
    account.delete_sent([spare, unfetched])
    assert account.sent_share() < before
    left = [pm.link for pm in islice(account.sent(), 3) if mark in pm.subject]
    assert left == [unfetched.link] * unfetched.is_underway + [kept.link]
    for name in ("Anna", "x_y"):
        assert table.last_pm_to(name).strip() == "Hello."


@pytest.mark.parametrize("name", ["Zoë", "Mr. O'Neil"])
@at_every_venue(keeps_messages=True)
def test_a_pm_reaches_a_member_with_an_awkward_name(table, name):
    account, since, body = table.seat(table.user), now(), f"You are the cop. {secrets.token_hex(4)}"
    member = account.find_member(name, None)
    patiently(account.send_pm, member, "Your role", body)
    assert account.find_pm(member, "Your role", body, since, ())


@at_every_venue(keeps_messages=True)
def test_posts_are_read_back_each_under_its_own_link(table):
    account, since, links = table.seat(table.user).for_threads, now(), []
    for body in (RICH.format(name="Bob", mark=secrets.token_hex(4)), f"Night falls. {secrets.token_hex(16)}"):
        assert not is_found(account.find_post, table.thread, body, since, links)
        answer = patiently(account.reply, table.thread, body)
        copy = account.find_post(table.thread, body, since, links)
        assert copy and not copy.is_queued and answer in (None, copy)
        links.append(copy.link)
        assert not is_found(account.find_post, table.thread, body, since, links)
    assert account.find_post(table.thread, "Something else entirely.", since, ()) is None


@at_every_venue(edits_posts=True)
def test_the_first_post_is_edited_by_its_author_alone(table):
    account, body = table.seat(table.user), f"[b]Alive:[/b] Zoë & O'Neil <3\n\n{secrets.token_hex(4)}"
    link = account.first_post(table.thread)
    patiently(account.edit_post, link, body)
    assert account.post_source(link) == body
    assert table.seat("Ann").first_post(table.thread) is None


@at_every_venue()
def test_a_thread_is_locked_only_where_it_can_be_opened_again(table):
    account = table.seat(table.user).for_threads
    assert account.set_locked(table.thread, True) == (account.engine == "smf")
    assert account.set_locked(table.thread, False) == (account.engine == "smf")
    patiently(account.reply, table.thread, f"It is open. {secrets.token_hex(4)}")


@at_every_forum
def test_logging_out_ends_the_session(table):
    table.seat(table.user)
    assert [note.level for note in log_out(table.thread, now)] == ["info"]
    assert not session_for(table.thread)
