import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from modtool.errors import ModtoolError
from modtool.venues import Reading, ThreadReader
from modtool.venues.forum.reading import store
from tests.helpers import FIXTURES
from tests.venues.forum.board import NOW, Reply, ids_of, read_thread


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-40], lambda data: data.replace(b"Ann", b"Eve"), lambda _: b"[]\n"]
)
def test_a_damaged_store_is_rebuilt(serve, damage):
    board = serve(posts=8)
    whole = read_thread(board.url)
    (file,) = store.folder().iterdir()
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ModtoolError, match="damaged"):
        read_thread(board.url, Reading(offline=True))
    again = read_thread(board.url)
    assert again.posts == whole.posts and "damaged" in str(again.notes[0])
    assert read_thread(board.url).notes == ()


def test_a_store_that_cannot_be_written_is_only_a_warning(serve, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MODTOOL_CACHE_DIR", str(tmp_path / "file"))
    board = serve(posts=8)
    thread = read_thread(board.url)
    assert ids_of(thread) == board.ids and "MODTOOL_CACHE_DIR" in str(thread.notes[0])


def test_runs_at_once_do_no_harm(serve):
    board = serve()
    with ThreadPoolExecutor(3) as pool:
        assert list(map(ids_of, pool.map(read_thread, [board.url] * 3))) == [board.ids] * 3
    assert ids_of(read_thread(board.url, Reading(offline=True))) == board.ids


def test_offline_asks_nothing_and_says_how_old_it_is(serve):
    board = serve()
    with pytest.raises(ModtoolError, match="once from the forum"):
        read_thread(board.url, Reading(offline=True))
    read_thread(board.url, Reading(since_number=17))
    board.requests.clear()
    thread = read_thread(board.url, Reading(offline=True, since_number=17))
    assert thread.read_at == NOW and "old, read on Tue 20 Jan 2026, 18:00 UTC" in str(thread.notes[0])
    with pytest.raises(ModtoolError, match="far enough"):
        read_thread(board.url, Reading(offline=True, since_number=3))
    assert board.requests == []


def test_a_failed_recount_leaves_the_last_whole_reading_for_offline(serve):
    board = serve(posts=8)
    before = read_thread(board.url)
    board.add(20)
    board.meddle = lambda page: page == 4 and Reply(status=404)
    with pytest.raises(ModtoolError):
        read_thread(board.url)
    assert read_thread(board.url, Reading(offline=True)).posts == before.posts


def test_one_command_does_not_fetch_the_day_twice(serve):
    board = serve()
    for pages_to_refresh in (0, 5):  # the second command's first reading is mostly from the store
        reader = ThreadReader()
        reader.read(board.url)
        board.requests.clear()
        reader.read(board.url)
        assert board.requests == []
        reader.read(board.url, Reading(refresh=True))
        assert len({min(page, 5) for page in board.requests}) == pages_to_refresh


def test_a_second_reading_in_one_job_shows_what_it_has_fetched(serve):
    board, reader = serve(), ThreadReader()
    read_thread(board.url)
    reader.read(board.url)
    board.add(2)
    assert ids_of(reader.read(board.url, Reading(refresh=True))) == board.ids


def test_one_job_parses_saved_pages_once(serve, tmp_path):
    board, reader = serve(), ThreadReader()
    folder = board.save(tmp_path, 1, 2, 3, 4, 5)
    reader.read(folder, Reading(since_number=11))
    shutil.rmtree(folder)
    assert ids_of(reader.read(folder, Reading(allow_gaps=True))) == board.ids


def test_a_renamed_thread_keeps_its_store(serve):
    board = serve("xenforo-1", 8)
    read_thread(board.url)
    assert ids_of(read_thread(board.url.replace("m.7", "day-two.7"), Reading(offline=True))) == board.ids


def test_format_1_still_loads():
    shutil.copytree(FIXTURES / "forums" / "threads-1", store.folder())
    thread = read_thread("https://forum.example/board/showthread.php?tid=7", Reading(offline=True))
    assert [(post.number, post.author, post.html) for post in thread.posts] == [
        (1, "Ann", "edited"),
        (2, "Zoë", "<b>é 2</b>"),
    ]
    assert thread.posts[0].time.isoformat() == "2026-01-17T18:00:00+00:00"
    assert [(r.before.html, bool(r.after)) for r in thread.revisions] == [("<b>é 0</b>", True), ("<b>é 1</b>", False)]


def test_a_vote_deleted_from_an_early_page_is_reported_by_the_count(modtool, serve):
    board = serve(posts=0)
    board.add(1, "Day one.", "Mod")
    board.add(1, "<b>Vote: Bob</b>", "Ann")
    board.add(9, "Hm.", "Cat")
    modtool.game(thread=board.url)
    assert modtool.json("votecount")["tally"][0]["voters"] == ["Ann"]
    del board.posts[1]
    result = modtool("votecount", "--format", "json")
    assert json.loads(result.stdout)["last_post"] == 10
    assert "deleted" in result.output
