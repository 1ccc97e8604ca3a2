"""A thread that changes, and a forum that muddles its pages: the right posts or an error, never less."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.venues import Reading
from tests.venues.forum.board import Reply, ids_of, numbers_of, read_thread


def before_request(board, count, change):
    board.requests.clear()

    def meddle(page):
        if len(board.requests) == count:
            change()

    board.meddle = meddle


@pytest.mark.parametrize("dress", ["phpbb", "mybb", "discourse"])
@pytest.mark.parametrize("request_number", [2, 3, 4, 5])
@pytest.mark.parametrize("place", [1, 12])
def test_a_deletion_between_requests_loses_no_other_post(serve, dress, request_number, place):
    board = serve(dress, 26)
    gone = board.ids[place]
    before_request(board, request_number, lambda: (board.posts.pop(place), board.add()))
    read = ids_of(read_thread(board.url))
    assert [one for one in board.ids[:25] if one not in read] == []
    if dress != "discourse":
        assert read == board.ids and gone not in read


def test_a_post_restored_between_requests_loses_no_other(serve):
    board = serve(posts=24)
    hidden = board.posts.pop(2)
    before_request(board, 4, lambda: board.posts.insert(2, hidden))
    assert ids_of(read_thread(board.url)) == board.ids


@settings(max_examples=15)
@given(
    st.sampled_from(["phpbb", "smf-2.1", "mybb", "nodebb"]),
    st.lists(st.tuples(st.integers(0, 8), st.lists(st.integers(0, 99), max_size=6), st.integers(0, 99)), max_size=4),
)
def test_the_store_always_ends_up_like_the_forum(serve, dress, changes):
    board = serve(dress, 13)
    for added, deleted, since in [(0, [], 0), *changes]:
        board.add(added)
        for place in deleted[: len(board.posts) - 1]:
            del board.posts[place % len(board.posts)]
        since %= len(board.posts)
        thread = read_thread(board.url, Reading(since_id=board.ids[since]))
        assert ids_of(thread) == board.ids[-len(thread.posts) :]
        assert thread.posts[-1].number == len(board.posts) - 1 + board.site.first_number
        assert board.ids[since] in ids_of(thread)
    assert ids_of(read_thread(board.url)) == board.ids


@pytest.mark.parametrize("dress", ["phpbb", "smf-2.0", "xenforo-2", "invision-5"])
def test_an_opening_post_on_every_page_is_read_once(serve, dress, tmp_path):
    board = serve(dress, 17)
    board.pins_opener = True
    for source in (board.url, board.url, board.save(tmp_path, 1, 2, 3, 4)):
        thread = read_thread(source)
        assert ids_of(thread) == board.ids
        assert numbers_of(thread) == [board.site.first_number + place for place in range(17)]


@pytest.mark.parametrize("shown", [1, 2, 4, 5])
@pytest.mark.parametrize("with_its_pager", [True, False])
def test_a_page_that_repeats_another_is_an_error_and_spoils_nothing(serve, shown, with_its_pager):
    board = serve(posts=25)
    html = board.html(shown) if with_its_pager else board.html(3, board.posts[5 * shown - 5 : 5 * shown])
    board.meddle = lambda page: page == 3 and Reply(html)
    with pytest.raises(ModtoolError, match=r"page \d"):
        read_thread(board.url)
    board.meddle = lambda page: None
    assert ids_of(read_thread(board.url)) == board.ids


def test_a_page_short_of_posts_is_an_error(serve):
    board = serve()
    board.meddle = lambda page: page == 2 and Reply(board.html(2, board.posts[5:8]))
    with pytest.raises(ModtoolError, match="missing or out of place between page 2"):
        read_thread(board.url)


def test_a_later_page_with_no_pager_is_not_taken_for_the_whole_thread(serve, tmp_path):
    board = serve("mybb")
    html = re.sub(r'(?s)<div class="pagination">.*?</div>', "", board.html(3))
    board.meddle = lambda page: Reply(html)
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    for source in (board.url, str(tmp_path)):
        with pytest.raises(ModtoolError, match="post 11"):
            read_thread(source)


def test_a_change_of_page_size_is_followed(serve):
    board = serve()
    read_thread(board.url)
    for board.per_page in (10, 50, 3):
        board.add(4)
        assert ids_of(read_thread(board.url)) == board.ids


def test_newest_first_is_refused(serve):
    board = serve(posts=4)
    board.posts.reverse()
    with pytest.raises(ModtoolError, match="newest post first"):
        read_thread(board.url)


@pytest.mark.parametrize("since", [{"since_number": 47}, {"since_id": "238"}, {"since_id": "237", "since_number": 47}])
def test_a_late_day_does_not_fetch_the_early_ones(serve, since):
    board = serve(posts=58)
    thread = read_thread(board.url, Reading(**since))
    assert numbers_of(thread) == list(range(46, 59))
    assert not set(board.requests) & set(range(2, 10))
    board.requests.clear()
    assert ids_of(read_thread(board.url)) == board.ids
    assert 11 not in board.requests


def test_discourse_asks_for_the_day_in_batches(serve):
    board = serve("discourse", 90)
    assert ids_of(read_thread(board.url, Reading(since_number=60))) == board.ids[50:]
    assert [path.count("post_ids") for path in board.requests] == [0, 20, 20]


@pytest.mark.parametrize("dress", ["phpbb", "discourse"])
def test_an_interrupted_fetch_resumes(serve, dress):
    board = serve(dress, 70)
    board.meddle = lambda page: len(board.requests) > (8 if dress == "phpbb" else 3) and Reply(status=500)
    with pytest.raises(ModtoolError):
        read_thread(board.url)
    done = board.requests[2:-4]
    board.meddle, board.requests = lambda page: None, []
    assert ids_of(read_thread(board.url)) == board.ids
    assert done and not set(done) & set(board.requests)


@pytest.mark.parametrize("dress", ["phpbb", "discourse"])
def test_refresh_finds_an_edit_and_keeps_the_first_version(serve, dress):
    board = serve(dress)
    first = replace(board.posts[7])
    read_thread(board.url)
    for board.posts[7].html in ("second", "third"):
        (revision,) = read_thread(board.url, Reading(refresh=True)).revisions
        assert (revision.before.html, revision.after.html) == (first.html, board.posts[7].html)
    assert read_thread(board.url, Reading(offline=True)).revisions == (revision,)
    board.posts[7].html = first.html
    assert read_thread(board.url, Reading(refresh=True)).revisions == ()


def test_a_new_session_id_in_a_post_is_no_edit(serve):
    board = serve(posts=3)
    for session in "ab":
        board.posts[1].html = f'<a href="./viewtopic.php?p=1&amp;sid={session * 32}#p1">x</a>'
        thread = read_thread(board.url)
    assert thread.revisions == () and "sid" not in thread.posts[1].html
