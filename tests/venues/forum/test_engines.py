"""The contract that every engine keeps."""

import subprocess
import sys
from pkgutil import resolve_name

import pytest

from modtool.venues import Reading, ThreadReader, compose_url
from modtool.venues.forum.engines import ENGINES
from modtool.venues.forum.reading.page import PageClock
from modtool.venues.forum.reading.parse import parse_page
from tests.venues.forum.board import PAGES, SESSION, SITES, ids_of, numbers_of, read_thread
from tests.venues.forum.stand_ins import STAND_INS

every_engine = pytest.mark.parametrize("dress", SITES)
IN_ZONE = Reading(timezone="America/New_York")


def test_every_engine_has_a_fixture(serve):
    board = serve(posts=3)
    recognised = set()
    for board.dress in SITES:
        recognised.add(parse_page(board.html(1), "page", None, PageClock(0, False)).engine.label)
    assert recognised == {engine.label for engine in ENGINES}


@every_engine
def test_reads_every_post_through_several_pages(serve, dress):
    board = serve(dress)
    board.posts[8].edited = True
    board.posts[9].html = '<blockquote><a href="?action=profile" class="username">Eve</a> #3 at 1:02</blockquote>'
    thread = read_thread(board.url, IN_ZONE)
    assert (thread.engine, thread.source, thread.title) == (board.site.engine, board.url, "Harbour Mafia")
    assert [(p.id, p.author, p.time) for p in thread.posts] == [(p.id, p.author, p.time) for p in board.posts]
    assert [p.html for p in thread.posts[:9]] == [p.html for p in board.posts[:9]]
    assert numbers_of(thread) == [board.site.first_number + place for place in range(23)]
    assert thread.posts[1].url == f"{board.origin}/board/{board.site.post.format(id=103, number=2)}"
    assert (thread.notes, thread.time_advice, thread.revisions) == ((), None, ())
    if dress == "discourse" or "post.edited" in PAGES.loader.get_source(PAGES, f"{dress}.html")[0]:
        assert [post.id for post in thread.posts if post.edited] == [board.posts[8].id]
    assert ThreadReader().known_engine(board.url) == board.site.engine


@every_engine
def test_any_url_of_the_thread_gives_all_of_it(serve, dress):
    board = serve(dress, 12)
    post = f"{board.origin}/board/{board.site.post.format(id=board.ids[6], number=7)}"
    later = board.origin + board.link(3)
    for url in (post, f"{later}{'&' if '?' in later else '?'}sid={SESSION}#unread".replace(f"?sid={SESSION}", "")):
        thread = read_thread(url)
        assert (ids_of(thread), thread.source) == (board.ids, board.url)
        assert ids_of(read_thread(url, Reading(offline=True))) == board.ids


@every_engine
def test_a_recount_takes_two_requests_at_most(serve, dress):
    board = serve(dress, 9)
    read_thread(board.url)
    for new in (0, 1, 2):  # the last opens a page
        board.add(new)
        board.requests.clear()
        assert ids_of(read_thread(board.url)) == board.ids
        assert len(board.requests) <= 2


@every_engine
def test_a_deleted_post_is_noticed_and_no_other_is_lost(serve, dress):
    board = serve(dress, 16)
    read_thread(board.url)
    gone = board.posts.pop(6)
    board.add(1)
    thread = read_thread(board.url)
    assert ids_of(thread) == board.ids
    assert [(r.before.id, r.before.html, r.after) for r in thread.revisions] == [(gone.id, gone.html, None)]
    assert thread.revisions[0].before.number == thread.posts[5].number + 1


@every_engine
def test_a_thread_of_one_page_grows(serve, dress):
    board = serve(dress, 2)
    assert ids_of(read_thread(board.url)) == board.ids
    board.add(5)
    assert ids_of(read_thread(board.url)) == board.ids


@every_engine
def test_saved_pages_read_like_the_forum(serve, dress, tmp_path):
    board = serve(dress, 12)
    thread = read_thread(board.save(tmp_path, 1, 2, 3), IN_ZONE)
    assert [(p.author, p.html, p.time) for p in thread.posts] == [(p.author, p.html, p.time) for p in board.posts]
    assert numbers_of(thread) == [board.site.first_number + place for place in range(12)]
    assert ThreadReader().known_engine(str(tmp_path)) == board.site.engine


@pytest.mark.parametrize(
    ("url", "engine"),
    [
        ("https://a.example/viewtopic.php?f=2&t=7&start=25", "phpbb"),
        ("https://forum.mafiascum.net/viewtopic.php?t=7", "mafiascum"),
        ("https://a.example/index.php/topic,7.15.html", "smf"),
        ("https://a.example/?topic=7.msg3", "smf"),
        ("https://a.example/thread-7-page-2.html", "mybb"),
        ("https://a.example/threads/day-1.5.7/post-9", "xenforo"),
        ("https://a.example/forums/threads/7-Mafia/page2", "vbulletin"),
        ("https://a.example/t/7/12", "discourse"),
        ("https://a.example/about", None),
        ("https://[broken", None),
        ("no such file", None),
    ],
)
def test_an_engine_is_told_from_the_shape_of_a_url(url, engine):
    assert ThreadReader().known_engine(url) == engine


def test_a_pm_is_addressed_only_where_a_name_will_do():
    xenforo, smf = "https://a.example/index.php?threads/m.7/", "https://a.example/f/index.php?topic=7.0"
    assert compose_url("xenforo", xenforo, "A&B é") == "https://a.example/index.php?conversations/add&to=A%26B%20%C3%A9"
    assert compose_url("discourse", "https://a.example/t/m/7", "ann") == "https://a.example/new-message?username=ann"
    assert compose_url("phpbb", "https://a.example/viewtopic.php?t=7", "A&B").endswith("mode=compose&username=A%26B")
    assert compose_url("xenforo", xenforo, "Ann, Bob") is None
    assert compose_url("smf", smf, "Ann") is None
    assert compose_url(None, "thread.jsonl", "Ann") is None
    assert compose_url("smf", smf) == "https://a.example/f/index.php?action=pm;sa=send"


def test_every_engine_that_writes_has_a_stand_in():
    assert {resolve_name(engine.account).engine for engine in ENGINES if engine.account} == set(STAND_INS)


def test_reading_a_thread_loads_no_account(serve):
    code = "import sys, modtool.venues as f; f.ThreadReader().read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, serve(posts=3).url], text=True).split()
    assert [name.rpartition(".")[2] for name in loaded if ".forum.accounts." in name] == ["sessions"]
