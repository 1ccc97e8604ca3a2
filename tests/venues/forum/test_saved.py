import json
import quopri

import pytest

from modtool.errors import ModtoolError
from modtool.venues import Reading
from tests.venues.forum.board import ids_of, numbers_of, read_thread


@pytest.mark.parametrize("dress", ["phpbb", "smf-2.0", "vbulletin-4", "invision-4", "discourse"])
@pytest.mark.parametrize("missing", [1, 2, 3])
def test_a_missing_page_is_named(serve, tmp_path, dress, missing):
    folder = serve(dress, 13).save(tmp_path, *{1, 2, 3} - {missing})
    with pytest.raises(ModtoolError, match=f"page {missing} is missing"):
        read_thread(folder)
    assert f"page {missing} is missing" in str(read_thread(folder, Reading(allow_gaps=True)).notes[0])


def test_pages_outside_the_day_may_be_missing(serve, tmp_path):
    folder = serve(posts=28).save(tmp_path, 1, 3, 4, 6)
    assert numbers_of(read_thread(folder, Reading(since_number=11, until_number=20))) == list(range(11, 21))
    for since, until, page in ((10, 20, 2), (11, 21, 5)):
        with pytest.raises(ModtoolError, match=f"page {page} is missing"):
            read_thread(folder, Reading(since_number=since, until_number=until))


@pytest.mark.parametrize("dress", ["phpbb", "vbulletin-3"])
def test_of_two_copies_the_fuller_is_read_and_a_stale_page_is_named(serve, tmp_path, dress):
    board = serve(dress, 7)
    board.save(tmp_path, 1, 2)
    board.add(5)
    with pytest.raises(ModtoolError, match="page 2 was saved before it was full"):
        read_thread(board.save(tmp_path, 3))
    (tmp_path / "again.htm").write_text(board.html(2), encoding="utf-8")
    board.save(tmp_path, 1)
    assert ids_of(read_thread(str(tmp_path))) == board.ids


def test_pages_that_overlap_after_a_deletion_give_each_post_once(serve, tmp_path):
    board = serve(posts=13)
    board.save(tmp_path, 2, 3)
    del board.posts[2]
    thread = read_thread(board.save(tmp_path, 1))
    assert (ids_of(thread), numbers_of(thread)) == (board.ids, list(range(1, 13)))


def test_other_files_are_passed_over_but_another_thread_is_refused(serve, tmp_path):
    board = serve(posts=8)
    (tmp_path / "saved_files").mkdir()
    (tmp_path / "game.toml").write_text("format = 1", encoding="utf-8")
    (tmp_path / "index.html").write_text("<html>Welcome</html>", encoding="utf-8")
    thread = read_thread(board.save(tmp_path, 1, 2))
    assert ids_of(thread) == board.ids and "index.html" in str(thread.notes[0])
    (tmp_path / "other.html").write_text(board.html(2).replace("t=7", "t=8"), encoding="utf-8")
    with pytest.raises(ModtoolError, match="different threads"):
        read_thread(str(tmp_path))


def test_a_lone_page_that_cannot_be_numbered_says_so(serve, tmp_path):
    folder = serve("phpbb-tables", 8).save(tmp_path, 2)
    assert "may be wrong" in str(read_thread(folder, Reading(allow_gaps=True)).notes[0])


def single_file(html):
    head = b'From: <Saved>\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
    return (
        head
        + b"Content-Transfer-Encoding: quoted-printable\r\n\r\n"
        + quopri.encodestring(html.encode())
        + b"\r\n--b--"
    )


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("Zoë", lambda html: html.encode("utf-8-sig")),
        ("Zoë", lambda html: html.replace("\n", "\r\n").encode("utf-16")),
        ("Zoë’s", lambda html: html.replace("<head>", '<head><meta charset="iso-8859-1">').encode("cp1252")),
        ("Zoë", lambda html: html.replace("<head>", '<head><meta charset="no-such">').encode()),
        ("Zoë", lambda html: html.replace("<head>", '<head><meta charset="unicode_escape">').encode()),
        ("Zoë", lambda html: html.encode("cp1252")),
        ("李喆", lambda html: html.replace("<head>", '<head><meta charset="gb2312">').encode("gbk", "replace")),
        ("Zoë", lambda html: html.replace("<head>", '<head><meta charset="utf-8">').encode() + b"\xff"),
        ("Zoë", lambda html: html.encode() + b"\xff"),
        ("Юля", lambda html: html.replace("<head>", '<head><meta charset="windows-1251">').encode("cp1251", "ignore")),
        ("Zoë", single_file),
    ],
)
def test_a_page_reads_the_same_however_it_was_saved(serve, tmp_path, name, save):
    board = serve(posts=3)
    board.posts[0].author = name
    (tmp_path / "page").write_bytes(save(board.html(1)))
    assert read_thread(str(tmp_path / "page")).posts[0].author == name


def test_a_page_cut_short_is_refused(serve, tmp_path):
    html = serve(posts=4).html(1)
    (tmp_path / "page.html").write_text(html[: html.index('<div id="p106"')], encoding="utf-8")
    with pytest.raises(ModtoolError, match="cut short"):
        read_thread(str(tmp_path / "page.html"))


def test_discourse_pages_take_their_ids_from_the_topic_inside(serve, tmp_path):
    board = serve("discourse", 8)
    (tmp_path / "1.html").write_text(board.html(1, preloaded=json.dumps({"topic_7": board.topic()})), encoding="utf-8")
    with pytest.raises(ModtoolError, match="after post 5 is missing"):
        read_thread(str(tmp_path))
    (tmp_path / "2.json").write_text(board.topic(board.ids[5:]), encoding="utf-8")
    assert ids_of(read_thread(str(tmp_path))) == board.ids


def test_a_theme_with_an_unknown_pager_still_shows_its_other_pages(serve, tmp_path):
    html = serve("xenforo-2").html(2).replace("pageNav", "fancy")
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    with pytest.raises(ModtoolError, match="from page 3 to page 5 is missing"):
        read_thread(str(tmp_path), Reading(since_number=6))


@pytest.mark.parametrize(
    ("source", "said"), [("nothing.html", "does not exist"), (".", "no saved pages"), ("a.example/t/7", "https://")]
)
def test_nothing_to_read_is_said_plainly(modtool, source, said):
    assert said in modtool("fetch", source, status=1).stderr
