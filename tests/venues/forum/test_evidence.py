"""What the forum cannot give again outlives the cache."""

import shutil
import subprocess
import sys

import pytest

from modtool.venues import Reading, ThreadReader
from modtool.venues.forum.reading import store
from tests.helpers import FIXTURES
from tests.venues.forum.board import ids_of, read_thread


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "game.toml.records" / "threads"


@pytest.fixture
def look(folder):
    return lambda url, **reading: ThreadReader(evidence=folder).read(url, Reading(**reading))


def changes(thread):
    return [(revision.before.html, revision.after and revision.after.html) for revision in thread.revisions]


def delete_cache():
    shutil.rmtree(store.folder())


@pytest.mark.parametrize("dress", ["phpbb", "mybb", "discourse"])
@pytest.mark.parametrize("place", [0, 6, -1])
@pytest.mark.parametrize("after", ["changed", None])
@pytest.mark.parametrize("cache_goes", ["before", "after"])
def test_a_change_is_known_whenever_the_cache_was_deleted(serve, look, dress, place, after, cache_goes):
    board = serve(dress, 8)
    if dress == "discourse":
        place = place or 1  # its first post can be deleted only with the topic
    board.posts[place].html = "first"
    look(board.url)
    if cache_goes == "before":
        delete_cache()
    if after:
        board.posts[place].html = after
    else:
        del board.posts[place]
    assert changes(look(board.url, refresh=True)) == [("first", after)]
    if cache_goes == "after":
        delete_cache()
    assert changes(look(board.url)) == [("first", after)]
    assert changes(look(board.url, offline=True)) == [("first", after)]


def test_the_first_of_several_versions_stands_until_it_is_put_back(serve, look):
    board = serve(posts=3)
    board.posts[1].html = "first"
    look(board.url)
    delete_cache()
    for html in ("second", "third"):
        board.posts[1].html = html
        assert changes(look(board.url)) == [("first", html)]
    board.posts[1].html = "first"
    assert changes(look(board.url)) == []


def test_posts_before_the_day_are_not_taken_for_deleted(serve, look):
    board = serve()
    look(board.url)
    delete_cache()
    thread = look(board.url, since_number=17)
    assert thread.posts[0].number > 1 and changes(thread) == []


def test_posts_that_only_another_moderator_has_seen_are_not_taken_for_deleted(serve, look, tmp_path, monkeypatch):
    board = serve(posts=8)
    look(board.url)
    board.add(4)
    with monkeypatch.context() as other_computer:
        other_computer.setenv("MODTOOL_CACHE_DIR", str(tmp_path / "other"))
        look(board.url)
    assert changes(look(board.url, offline=True)) == []


def test_the_file_is_written_only_for_new_posts(serve, look, folder):
    board = serve(posts=8)
    look(board.url)
    (file,) = folder.iterdir()
    written = file.stat().st_mtime_ns, file.read_bytes()
    look(board.url, refresh=True)
    assert (file.stat().st_mtime_ns, file.read_bytes()) == written
    board.add(1)
    look(board.url)
    assert file.read_bytes() != written[1]


def test_originals_are_carried_over_from_the_store(serve, look):
    board = serve(posts=3)
    board.posts[0].html, board.posts[2].html = "first", "gone"
    read_thread(board.url)
    board.posts[0].html = "changed"
    del board.posts[2]
    read_thread(board.url)
    look(board.url, offline=True)
    delete_cache()
    assert changes(look(board.url)) == [("first", "changed"), ("gone", None)]


def test_a_released_store_keeps_its_changes(look):
    shutil.copytree(FIXTURES / "forums" / "threads-1", store.folder())
    thread = look("https://forum.example/board/showthread.php?tid=7", offline=True)
    assert changes(thread) == [("<b>é 0</b>", "edited"), ("<b>é 1</b>", None)]


def test_a_damaged_file_is_named_and_left_alone(serve, look, folder):
    board = serve(posts=3)
    look(board.url)
    (file,) = folder.iterdir()
    file.write_bytes(b"not a database")
    thread = look(board.url)
    assert ids_of(thread) == board.ids and file.name in str(thread.notes[0])
    assert file.read_bytes() == b"not a database"


def test_no_cookie_is_kept(serve, look, folder, tmp_path):
    (tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\thush-hush", encoding="utf-8")
    board = serve(posts=3)
    look(board.url, cookies=tmp_path / "cookies.txt")
    (file,) = folder.iterdir()
    assert "hush" in board.headers[-1]["Cookie"] and b"hush" not in file.read_bytes()


def test_processes_at_once_lose_nothing(serve, look, folder):
    board = serve()
    code = "import sys, pathlib, modtool.venues as f\n"
    code += "sys.exit(len(f.ThreadReader(evidence=pathlib.Path(sys.argv[2]))"
    command = [sys.executable, "-c", f"{code}.read(sys.argv[1]).notes))", board.url, str(folder)]
    processes = [subprocess.Popen(command) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    delete_cache()
    for post in board.posts:
        post.html = "changed"
    assert len(changes(look(board.url))) == len(board.posts)
