"""What every engine's account must do. It runs against each stand-in, and against a real forum if one is named.

docs/accounts.md says how to name one.
"""

import os
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from modtool.venues.forum.accounts import account_for
from modtool.venues.forum.accounts.sessions import session_for
from modtool.venues.logins import log_in, log_out
from modtool.venues.venue import CannotTell, RecipientRefused, TooSoon
from tests.venues.forum.stand_in_forum import PASSWORD
from tests.venues.forum.stand_ins import STAND_INS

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


@dataclass
class Table:
    thread: str
    user: str
    password: str
    folders: object
    monkeypatch: object

    def seat(self, name):
        self.monkeypatch.setenv("MODTOOL_CONFIG_DIR", str(self.folders.mktemp("config")))
        log_in(self.thread, name, lambda: self.password, now)
        return account_for(self.thread)


@pytest.fixture(params=["real"] if REAL_THREAD else STAND_INS)
def table(request, tmp_path_factory, monkeypatch):
    if REAL_THREAD:
        user, password = os.environ["MODTOOL_TEST_USER"], os.environ["MODTOOL_TEST_PASSWORD"]
        yield Table(REAL_THREAD, user, password, tmp_path_factory, monkeypatch)
        return
    with STAND_INS[request.param]("Mod", "Closed", *NAMES) as forum:
        forum.users["Closed"].takes_pms = False
        thread = forum.start_thread("Mod")
        for number in range(24):
            forum.reply("Ann", thread, f"Post number {number}")
        yield Table(thread, "Mod", PASSWORD, tmp_path_factory, monkeypatch)


def test_members_are_found_by_their_exact_name(table):
    account = table.seat(table.user)
    members = [account.find_member(name, table.thread) for name in NAMES]
    assert [member.name for member in members] == NAMES
    assert len({member.id for member in members}) == len(NAMES)
    for name in ("An", "Zoe", "Ann, Anna", "A*", "Nobody Here"):
        with pytest.raises(RecipientRefused):
            account.find_member(name, table.thread)


def test_a_member_who_takes_no_pms_is_refused(table):
    account = table.seat(table.user)
    with pytest.raises(RecipientRefused):
        patiently(account.send_pm, account.find_member("Closed", None), "Your role", "You are the doctor.")


def test_a_pm_reaches_its_member_and_is_read_back(table):
    account, since, mark = table.seat(table.user), now(), secrets.token_hex(4)
    ann, anna = (account.find_member(name, None) for name in ("Ann", "Anna"))
    subject, body = f"Rôle & rules {mark}", RICH.format(name="Bob", mark=mark)
    assert account.find_pm(ann, subject, body, since, ()) is None
    patiently(account.send_pm, ann, subject, body)
    sent_by = now()

    account = account_for(table.thread)  # as after a crash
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


@pytest.mark.parametrize("name", ["Zoë", "Mr. O'Neil"])
def test_a_pm_reaches_a_member_with_an_awkward_name(table, name):
    account, since, body = table.seat(table.user), now(), f"You are the cop. {secrets.token_hex(4)}"
    member = account.find_member(name, None)
    patiently(account.send_pm, member, "Your role", body)
    assert account.find_pm(member, "Your role", body, since, ())


def test_posts_are_read_back_each_under_its_own_link(table):
    account, since, links = table.seat(table.user), now(), []
    for body in (RICH.format(name="Bob", mark=secrets.token_hex(4)), f"Night falls. {secrets.token_hex(16)}"):
        assert not is_found(account.find_post, table.thread, body, since, links)
        answer = patiently(account.reply, table.thread, body)
        copy = account.find_post(table.thread, body, since, links)
        assert copy and not copy.is_queued and answer in (None, copy)
        links.append(copy.link)
        assert not is_found(account.find_post, table.thread, body, since, links)
    assert account.find_post(table.thread, "Something else entirely.", since, ()) is None


def test_the_first_post_is_edited_by_its_author_alone(table):
    account, body = table.seat(table.user), f"[b]Alive:[/b] Zoë & O'Neil <3\n\n{secrets.token_hex(4)}"
    link = account.first_post(table.thread)
    patiently(account.edit_post, link, body)
    assert account.post_source(link) == body
    assert table.seat("Ann").first_post(table.thread) is None


def test_a_thread_is_locked_only_where_it_can_be_opened_again(table):
    account = table.seat(table.user)
    assert account.set_locked(table.thread, True) == (account.engine == "smf")
    assert account.set_locked(table.thread, False) == (account.engine == "smf")
    account.reply_form(table.thread)


def test_logging_out_ends_the_session(table):
    table.seat(table.user)
    assert [note.level for note in log_out(table.thread, now)] == ["info"]
    assert not session_for(table.thread)
