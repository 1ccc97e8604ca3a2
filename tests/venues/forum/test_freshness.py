"""Caches, cut pages, slow answers and refused cookies: nothing is taken for the thread that is not."""

import socket
import threading
import time
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime

import pytest

from modtool.errors import ModtoolError, Outage
from modtool.venues import Reading
from modtool.venues.forum import client
from modtool.venues.forum.accounts import forum_at
from tests.venues.forum.board import NOW, SITES, Reply, ids_of, read_thread

ERROR_PAGE = "<!DOCTYPE html><html><body><h1>Error</h1><a href='/'>Home</a></body></html>"


@pytest.mark.parametrize("dress", SITES)
def test_no_url_is_asked_for_twice_so_no_cache_can_hold_it(serve, dress):
    board = serve(dress, 8)
    for _ in range(2):
        thread = read_thread(board.url, Reading(refresh=True))
    assert len(set(board.paths)) == len(board.paths)
    assert "modtool=" not in thread.source + thread.posts[-1].url


@pytest.mark.parametrize("how", [400, 403, 404, "redirect"])
def test_a_forum_that_takes_no_unknown_parameter_is_still_read(serve, how):
    board = serve(posts=13)

    def refuse(page):
        plain, marked, _ = board.paths[-1].partition("&modtool=")
        return marked and (Reply(status=301, headers={"Location": plain}) if how == "redirect" else Reply(status=how))

    board.meddle = refuse
    assert ids_of(read_thread(board.url)) == board.ids


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Age": "0", "X-Cache": "MISS", "Cache-Control": "stale-while-revalidate=9"}, 0),
        ({"Age": "90", "X-Cache": "HIT"}, 90),
        ({"X-Discourse-Cached": "true"}, 60),
        ({"X-XF-Cache-Status": "HIT", "Age": "0"}, 300),
        ({"X-LiteSpeed-Cache": "hit"}, 86400),
        ({"Cache-Control": "max-age=0, stale-if-error=60"}, 0),
        ({"Date": format_datetime(NOW - timedelta(hours=1), usegmt=True)}, 3600),
    ],
)
def test_a_cache_that_answers_all_the_same_is_noticed(serve, headers, seconds):
    board = serve(posts=13)
    board.meddle = lambda page: page == 2 and Reply(board.html(2), headers=headers)
    assert read_thread(board.url).cache_age.total_seconds() == pytest.approx(seconds, abs=20)


def test_an_old_copy_of_a_page_leaves_nothing_in_the_store(serve):
    board = serve(posts=13)
    old = board.html(2)
    del board.posts[7]
    board.meddle = lambda page: page == 2 and Reply(old, headers={"Age": "600"})
    assert ids_of(read_thread(board.url)) != board.ids
    board.meddle = lambda page: None
    assert ids_of(read_thread(board.url)) == board.ids


@pytest.mark.parametrize("dress", ["phpbb", "smf-2.1", "mybb", "xenforo-2", "vbulletin-4", "invision-4", "nodebb"])
def test_a_page_that_breaks_off_into_an_error_page_is_refused(serve, dress, tmp_path):
    board = serve(dress, 4)
    html = board.html(1).partition("é 2")[0] + ERROR_PAGE
    board.meddle = lambda page: Reply(html)
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    for source in (board.url, str(tmp_path)):
        with pytest.raises(ModtoolError, match="cut short"):
            read_thread(source)


def test_a_cut_page_that_was_only_closed_is_refused(serve):
    board = serve(posts=4)
    board.meddle = lambda page: Reply(board.html(1).partition('<div id="p106"')[0] + "Fatal error</body></html>")
    with pytest.raises(Outage, match="cut short"):
        read_thread(board.url)


def test_a_body_in_a_script_or_a_comment_is_no_second_page(serve):
    board = serve(posts=2)
    board.posts[0].html = '<script>write("<body>")</script><!--[if IE]><body class="ie"><![endif]-->Hello'
    assert ids_of(read_thread(board.url)) == board.ids


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"HTTP/1.1 200 OK\r\nX-Slow: ",
        b"HTTP/1.1 200 OK\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
    ],
    ids=["status", "headers", "body", "chunk size"],
)
@pytest.mark.parametrize("ask", [read_thread, forum_at], ids=["reading", "logging in"])
def test_one_limit_covers_an_answer_however_it_drips(monkeypatch, start, ask):
    monkeypatch.setattr(client, "MAX_PAGE_SECONDS", 0.2)
    done = threading.Event()

    def drip(server):
        with suppress(OSError), server.accept()[0] as connection:
            connection.sendall(start)
            while not done.wait(0.02):
                connection.sendall(b"0")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, args=(server,), daemon=True).start()
        with pytest.raises(Outage, match="took over"):
            ask(f"http://127.0.0.1:{server.getsockname()[1]}/viewtopic.php?t=1")
        done.set()


def test_the_limit_covers_redirects_together(serve, monkeypatch):
    monkeypatch.setattr(client, "MAX_PAGE_SECONDS", 0.3)
    board = serve()
    board.meddle = lambda page: time.sleep(0.1) or Reply(status=302, headers={"Location": "/again"})
    with pytest.raises(Outage, match="took over"):
        read_thread(board.url)


@pytest.mark.parametrize(
    ("frame", "cookie", "said"),
    [
        ('<a href="./ucp.php?mode=login">Login</a>', "sid", "turned down"),
        ('<a href="./ucp.php?mode=logout">Logout</a>', "sid", None),
        ('<a href="./ucp.php?mode=login">Login</a>', "cf_clearance", "as a guest"),
        (None, "sid", "turned down"),
    ],
)
def test_cookies_that_do_not_log_in(modtool, serve, frame, cookie, said):
    board = serve(posts=3)
    board.posts[1].html = '<a href="/ucp.php?mode=logout">A player cannot vouch for the login.</a>'
    reply = Reply(board.html(1).replace("</body>", f"{frame}</body>")) if frame else Reply(status=403)
    board.meddle = lambda page: reply
    file = modtool.write("cookies.txt", f"127.0.0.1\tFALSE\t/\tFALSE\t0\t{cookie}\thush")
    told = modtool("fetch", board.url, "--cookies", file, status=int(said == "turned down")).stderr
    assert said in told if said else told == ""


@pytest.mark.parametrize(("dress", "largest"), [("mafiascum", 200), ("vbulletin-3", 40), ("vbulletin-4", 40)])
def test_the_largest_page_is_asked_for(serve, dress, largest):
    board = serve(dress, 2 * largest + 3)
    board.largest_page = largest
    assert ids_of(read_thread(board.url)) == board.ids
    assert len(board.requests) <= 6
    board.add(2)
    board.requests.clear()
    assert ids_of(read_thread(board.url)) == board.ids
    assert len(board.requests) == 1


@pytest.mark.parametrize("posts", [7, 22, 27, 43])
def test_posts_stored_in_small_pages_go_on_in_large_ones(serve, posts):
    board = serve("mafiascum", posts)
    read_thread(board.url)
    board.largest_page = 20
    board.add(3)
    thread = read_thread(board.url)
    assert (ids_of(thread), thread.revisions) == (board.ids, ())


def test_pages_at_addresses_of_an_unknown_shape_are_refused(serve):
    board = serve(posts=8)
    board.meddle = lambda page: Reply(board.html(1).replace("&amp;start=5", "&amp;from=5"))
    with pytest.raises(ModtoolError, match="has more pages"):
        read_thread(board.url)
