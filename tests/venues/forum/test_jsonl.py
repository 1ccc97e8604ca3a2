import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.posts import Post, Thread
from modtool.venues import Reading
from modtool.venues.forum.reading.jsonl import to_lines
from tests.venues.forum.board import numbers_of, read_thread

ROWS = [{"number": n, "id": f"{n}0", "author": "Zoë", "time": "2026-01-02T19:48:00+00:00", "html": "a"} for n in (1, 2)]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


def read(tmp_path, data, name="thread.jsonl", **reading):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_thread(str(tmp_path / name), Reading(**reading))


@pytest.mark.parametrize("dress", ["xenforo-1", "smf-2.0"])
def test_what_fetch_prints_reads_back_the_same(modtool, serve, dress):
    board = serve(dress, 7)
    board.posts[1].edited = True
    again, live = read(modtool.folder, modtool("fetch", board.url).stdout), read_thread(board.url)
    assert (again.posts, again.engine, bool(again.time_advice)) == (live.posts, live.engine, True)


@given(st.text(), st.text())
def test_any_text_survives(tmp_path, author, html):
    thread = Thread((Post(1, "1", author, None, html),), "")
    assert read(tmp_path, "\n".join(to_lines(thread))).posts == thread.posts


@pytest.mark.parametrize("name", ["thread.jsonl", "thread.txt"])
@pytest.mark.parametrize(
    "data",
    [
        "\r\n\r\n".join(LINES).encode("utf-16"),
        "\n".join(LINES).encode("utf-8-sig"),
        "\r".join(LINES).encode("cp1252"),
        json.dumps(ROWS, indent=2).encode(),
        "\n".join([LINES[1], LINES[0], LINES[1]]).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data, name):
    assert read(tmp_path, data, name).posts == read(tmp_path, "\n".join(LINES)).posts


@pytest.mark.parametrize(
    "line",
    [
        LINES[1][:-9],
        "7",
        '{"a":' * 5000,
        *(json.dumps(ROWS[1] | wrong) for wrong in ({"number": "two"}, {"author": None}, {"html": 1}, {"time": "1/2"})),
        json.dumps(ROWS[0] | {"author": "Ann"}),
    ],
    ids=lambda line: line[:70],
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(ModtoolError, match=r"thread\.jsonl, line 3"):
        read(tmp_path, f"{LINES[0]}\n\n{line}")


def test_a_gap_in_the_numbers_is_a_note(tmp_path):
    thread = read(tmp_path, "\n".join(json.dumps(ROWS[0] | {"number": n, "id": n}) for n in (1, 2, 4, 8)))
    assert numbers_of(thread) == [1, 2, 4, 8] and str(thread.notes[0]).endswith(": 3, 5-7.")


def test_a_time_with_no_zone_is_in_doubt_until_one_is_set(tmp_path):
    line = json.dumps(ROWS[0] | {"time": "2026-01-02 19:48"})
    assert "timezone" in str(read(tmp_path, line).time_advice)
    thread = read(tmp_path, line, timezone="Europe/Berlin")
    assert (thread.posts[0].time.isoformat(), thread.time_advice) == ("2026-01-02T18:48:00+00:00", None)
