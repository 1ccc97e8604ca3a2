"""Manners, cookies, walls and faults, through the command line."""

import gzip
import io
import socket
import time

import pytest

from modtool.cli.output import TerminalProgress
from modtool.venues import ThreadReader
from modtool.venues.forum import client
from modtool.venues.forum.reading import store, visit
from modtool.venues.forum.reading.parse import MAX_NESTING, MAX_PAGE_BYTES, MAX_TAGS
from tests.venues.forum.board import NOW, Reply

LOGIN = '<html><body><form id="login"><input type="password"></form></body></html>'
FAULTS = {
    "dropped": lambda html: Reply(sent=-1),
    "hung up in the body": lambda html: Reply(html, sent=700),
    "cut with a true length": lambda html: Reply(html[: len(html) // 2]),
    "empty": lambda html: Reply(""),
    "429": lambda html: Reply(status=429, headers={"Retry-After": "0"}),
    "503": lambda html: Reply(status=503),
}


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(client.time, "sleep", asked.append)
    return asked


def refusal(modtool, *arguments):
    result = modtool("fetch", *arguments, status=1)
    assert result.stdout == "" and result.stderr.count("\n") == 1
    return result.stderr


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried_and_a_lasting_one_names_the_page(modtool, serve, fault, pauses):
    board = serve(posts=13)
    board.meddle = lambda page: page == 2 and FAULTS[fault](board.html(2))
    assert "page 2 of" in refusal(modtool, board.url)
    assert board.requests.count(2) == 4
    board.requests.clear()
    board.meddle = lambda page: page == 2 and board.requests.count(2) < 3 and FAULTS[fault](board.html(2))
    assert modtool("fetch", board.url).stdout.count("\n") == 13


def test_our_own_pause_is_not_laid_at_the_forums_door(modtool, serve, pauses, monkeypatch):
    monkeypatch.setattr(visit, "_NOTICEABLE_SECONDS", 0)
    board = serve(posts=3)
    board.meddle = lambda page: len(board.requests) < 3 and Reply(status=503)
    assert "asks for a pause" not in modtool("fetch", board.url).stderr
    assert any(pauses)


@pytest.mark.parametrize("header", ["9", NOW.strftime("%a, %d %b %Y %H:%M:09 GMT")])
def test_retry_after_is_obeyed(modtool, serve, pauses, header):
    board = serve(posts=3)
    board.meddle = lambda page: len(board.requests) == 1 and Reply(status=429, headers={"Retry-After": header})
    assert "pause of 9 seconds" in modtool("fetch", board.url).stderr
    assert pauses == [9]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(status=404), "not found (HTTP 404)"),
        (Reply(status=403), "login wall"),
        (Reply(LOGIN), "login wall"),
        (Reply(status=403, headers={"cf-mitigated": "challenge"}), "bot challenge"),
        (Reply("<html><title>Just a moment...</title></html>", 503), "bot challenge"),
        (Reply("<html><title>Just a moment...</title></html>"), "bookmarklet"),
        (Reply('<html><div id="message"><p>No such topic.</p></div></html>'), 'The forum says: "No such topic."'),
        (Reply('<html><form id="quick_login"><input type="password"></form></html>'), "not a thread"),
        (Reply(b"\x89PNG\0\0\xff"), "not a thread"),
        (Reply('{"errors": []}'), "not a whole Discourse topic"),
        (Reply(status=302, headers={"Location": "/again"}), "loop"),
        (Reply(status=302, headers={"Location": "http://[broken"}), "another host"),
        (Reply(status=429, headers={"Retry-After": "3600"}), "in 3600 seconds"),
        (Reply(gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1), headers={"Content-Encoding": "gzip"}), "limit of 20 MB"),
        (Reply("<div>" * (MAX_NESTING + 1) + "</html>"), "limit of 1000 deep"),
        (Reply("<br>" * MAX_TAGS + "</html>"), "tags a page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_thread_gets_one_clear_message(modtool, serve, reply, said):
    board = serve()
    board.meddle = lambda page: reply
    assert said in refusal(modtool, board.url)


def test_posts_after_deep_nesting_are_kept(modtool, serve):
    board = serve(posts=3)
    board.posts[0].html = "<span>" * 900 + "deep" + "</span>" * 900
    board.posts[1].html = "<div>never closed"
    assert modtool("fetch", board.url).stdout.count("\n") == 3


def test_too_many_pages_are_refused_at_once(modtool, serve):
    board = serve()
    board.meddle = lambda page: Reply(board.html(1).replace("start=20", "start=99995").replace(">5<", ">20000<"))
    assert "limit of 10,000" in refusal(modtool, board.url)
    assert len(board.requests) == 1


def test_a_closed_port_is_unreachable(modtool):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "cannot be reached" in refusal(modtool, f"http://127.0.0.1:{unused.getsockname()[1]}/viewtopic.php?t=1")


def test_a_silent_forum_times_out(modtool, serve, monkeypatch):
    monkeypatch.setattr(client, "MAX_SILENCE_SECONDS", 0.02)
    board = serve()
    board.meddle = lambda page: time.sleep(0.3) or Reply(sent=-1)
    assert "did not answer in time" in refusal(modtool, board.url)


def test_requests_are_paced_and_signed(modtool, serve, pauses, monkeypatch):
    board = serve(posts=8)
    modtool("fetch", board.url)
    assert pauses == []
    monkeypatch.setattr(client, "is_loopback", lambda url: False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    modtool("fetch", board.url, "--refresh")
    assert len(pauses) == 2 and 0 < pauses[1] <= 1
    assert all(headers["User-Agent"].startswith("modtool/") for headers in board.headers)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only(serve, monkeypatch, terminal):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda self: terminal})()
    monkeypatch.setattr("sys.stderr", screen)
    ThreadReader(TerminalProgress()).read(serve(posts=40).url)
    assert ("Reading the thread" in screen.getvalue()) == terminal


@pytest.mark.parametrize("how", ["link", "redirect"])
def test_another_host_is_never_asked(modtool, serve, how):
    board, other = serve(), serve()
    replies = {
        "link": Reply(board.html(1).replace('href="/board', f'href="{other.origin}/board')),
        "redirect": Reply(status=302, headers={"Location": other.url}),
    }
    board.meddle = lambda page: replies[how]
    assert "another host" in refusal(modtool, board.url)
    assert other.requests == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cookies_open_a_members_thread_and_are_kept_nowhere(modtool, serve, encoding):
    board = serve(posts=8)
    board.meddle = lambda page: board.headers[-1]["Cookie"] != "member=hush-hush" and Reply(LOGIN)
    assert "--cookies" in refusal(modtool, board.url)
    lines = ["# Netscape HTTP Cookie File", "", "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\thush-hush"]
    lines += [".bank.example\tTRUE\t/\tFALSE\t0\tother\tx", "127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\tx"]
    (modtool.folder / "cookies.txt").write_bytes("\r\n".join(lines).encode(encoding))
    result = modtool("fetch", board.url, "--cookies", "cookies.txt")
    assert result.stdout.count("\n") == 8
    assert "hush" not in result.output + "".join(file.read_text("utf-8") for file in store.folder().iterdir())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("member=hush-hush", "line 1"),
        ("\n127.0.0.1\tFALSE\t/\tFALSE\thush\tmember\thush", "line 2"),
        ("a.example\tFALSE\t/\tFALSE\t0\tmember\thush-hush", "no cookies for 127.0.0.1"),
        ("127.0.0.1\tFALSE\t/\tFALSE\t1\tmember\thush-hush", "only expired"),
    ],
)
def test_a_useless_cookie_file_is_named_but_not_quoted(modtool, serve, text, said):
    message = refusal(modtool, serve().url, "--cookies", modtool.write("cookies.txt", text))
    assert said in message and "hush" not in message


@pytest.mark.parametrize(
    "line",
    [
        "127.0.0.1\tTRUE\t/\tFALSE\t0\tmember\thush",
        "127.0.0.1  FALSE  /  FALSE  4102444800.5  member  hush ",
        " #HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t\tmember\thush",
    ],
)
def test_a_cookie_is_sent_however_it_was_exported(modtool, serve, line):
    board = serve(posts=3)
    modtool("fetch", board.url, "--cookies", modtool.write("cookies.txt", line))
    assert board.headers[-1]["Cookie"] == "member=hush"


def test_a_password_in_the_url_is_refused_unseen(modtool, serve):
    board = serve()
    assert "hush" not in refusal(modtool, board.url.replace("//", "//ann:hush@"))
    assert board.requests == []


def test_offline_with_nothing_stored_names_the_flag(modtool, serve):
    assert "without --offline" in refusal(modtool, serve().url, "--offline")
