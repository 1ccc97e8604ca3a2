"""Pages that come by the bookmarklet at different times, while the thread changes."""

import random
import re
from dataclasses import replace

import pytest

from modtool.app.day.handed_pages import Shelf
from modtool.errors import ModtoolError
from modtool.venues import Reading, bookmarklet, saved
from tests.venues.forum.board import SITES, Board, ids_of, numbers_of, read_thread
from tests.venues.forum.browsing import packed

DAY = 86_400


class Moderator:
    def __init__(self, board, folder):
        self.board, self.shelf, self.now = board, Shelf(board.url, folder), 1_800_000_000

    def hand(self, *pages):
        for page in pages:
            self.hand_html(self.board.origin + self.board.link(page), self.board.html(page))

    def hand_html(self, url, html):
        self.now += 10
        page = bookmarklet.unpack(packed(url, html, self.now), "", self.now)
        assert self.shelf.is_for(page)
        self.shelf.keep(page)

    @property
    def lack(self):
        return self.shelf.held(self.now).lack

    def follow_links(self):
        """The pages that were asked for."""
        asked = []
        while lack := self.lack:
            assert lack.link == self.board.origin + self.board.link(lack.next) and len(asked) < 3 * self.board.last, (
                asked
            )
            asked.append(lack.next)
            self.hand(lack.next)
        return asked

    @property
    def thread(self):
        return read_thread(str(self.shelf.folder), self.shelf.reading)


@pytest.fixture
def moderator(request, tmp_path):
    board = Board(getattr(request, "param", "phpbb"), 18)
    yield Moderator(board, tmp_path / "pages")
    board.close()


@pytest.mark.parametrize("moderator", SITES, indirect=True)
def test_the_links_lead_to_the_posts_that_the_forum_itself_gives(moderator):
    board = moderator.board
    moderator.hand(1)
    assert moderator.lack.stretches == [(2, 2 if board.dress == "discourse" else 4)]
    with pytest.raises(saved.PagesMissing, match="page 2"):
        moderator.thread  # noqa: B018
    assert sorted(moderator.follow_links()) == [2, 3, 4] and board.requests == []
    kept, live = (
        [(post.number, post.author, post.html, post.url) for post in thread.posts]
        for thread in (moderator.thread, read_thread(board.url))
    )
    assert kept == live and moderator.thread.revisions == ()


@pytest.mark.parametrize("posts", [18, 20])
def test_the_next_day_needs_only_the_page_that_was_last_and_the_new_ones(moderator, posts):
    moderator.board.add(posts - 18)
    moderator.hand(1, 2, 3, 4)
    assert moderator.lack is None
    moderator.now += DAY
    assert moderator.shelf.held(moderator.now).is_stale
    moderator.board.add(28 - posts)
    moderator.hand(6)
    assert moderator.follow_links() == [5, 4] and ids_of(moderator.thread) == moderator.board.ids


@pytest.mark.parametrize("moderator", ["mybb", "phpbb", "smf-2.1", "xenforo-2"], indirect=True)
@pytest.mark.parametrize(("before", "after", "page"), [(16, 8, 2), (10, 5, 2), (5, 12, 1), (16, 12, 1)])
def test_the_end_is_asked_for_again_when_the_pages_change_their_size(moderator, before, after, page):
    board = moderator.board
    board.per_page = before
    moderator.hand(*range(1, board.last + 1))
    board.add(2)
    board.per_page = after
    moderator.hand(page)
    assert moderator.follow_links()[0] == board.last and ids_of(moderator.thread) == board.ids


def test_a_day_needs_no_page_from_before_it(moderator):
    moderator.shelf = replace(moderator.shelf, reading=Reading(since_number=12, since_id=moderator.board.ids[11]))
    moderator.hand(4)
    assert moderator.lack.stretches == [(3, 3)] and moderator.follow_links() == [3]
    assert numbers_of(moderator.thread)[0] == 11 and moderator.shelf.held(0).earlier.stretches == [(1, 2)]


def test_an_edit_and_a_deletion_are_known_but_not_what_a_script_redraws(moderator):
    board = moderator.board
    moderator.hand(1, 2, 3, 4, 4)
    board.posts[15].html = f'<span class="zoomed">{board.posts[15].html}</span>'
    board.posts[16].html = "<b>Vote: Dan</b>"
    gone = board.posts.pop()
    moderator.hand(4)
    changes = [(one.before.id, one.after and one.after.html) for one in moderator.thread.revisions]
    assert changes == [(board.ids[16], "<b>Vote: Dan</b>"), (gone.id, None)] and ids_of(moderator.thread) == board.ids


def test_a_tab_that_was_loaded_earlier_does_not_undo_a_later_one(moderator):
    board = moderator.board
    old = board.html(4)
    board.add(1)
    moderator.hand(1, 2, 3, 4)
    moderator.shelf.keep(
        bookmarklet.unpack(packed(board.origin + board.link(4), old, moderator.now - 60), "", moderator.now)
    )
    assert moderator.lack is None and ids_of(moderator.thread) == board.ids


def test_no_post_falls_between_pages_of_different_sittings(moderator):
    moderator.hand(1)
    moderator.now += DAY
    del moderator.board.posts[2]
    moderator.hand(2, 3, 4)
    assert moderator.follow_links() == [1] and ids_of(moderator.thread) == moderator.board.ids


@pytest.mark.parametrize("moderator", ["discourse"], indirect=True)
def test_the_posts_that_discourse_has_drawn_do_not_show_where_the_topic_ends(moderator):
    html = moderator.board.html(1).replace('<div id="post_', '<div data-post-id="90X" id="post_')
    moderator.hand_html(moderator.board.url, re.sub(r'X" id="post_(\d)', r'\1" id="post_\1', html))
    assert moderator.lack.link == f"{moderator.board.url}/6"


@pytest.mark.parametrize(
    "sent", ["", "é", "AAAA", packed("javascript:x", "<p>", 1), packed("http://[", "<p>", 1), packed("http://a", 7, 1)]
)
def test_what_is_no_page_is_refused_in_words(sent):
    with pytest.raises(ModtoolError):
        bookmarklet.unpack(sent, "", 1)


@pytest.mark.parametrize("moderator", ["nodebb"], indirect=True)
@pytest.mark.parametrize("came_by", ["topic/7/m/17", "recent"])
def test_a_page_that_was_scrolled_to_does_not_pass_for_the_last(moderator, came_by):
    board = moderator.board
    sent = packed(f"{board.url}/17", board.html(4), 1, first_url=f"{board.origin}/board/{came_by}")
    with pytest.raises(bookmarklet.NotKept, match="as you scroll") as refusal:
        bookmarklet.unpack(sent, "", 1)
    assert refusal.value.again == board.origin + board.link(4)


def test_a_page_from_the_cache_or_still_loading_is_refused(moderator):
    for flag, said in (("is_cached", "a copy of that page from earlier"), ("is_loading", "not finished loading")):
        with pytest.raises(bookmarklet.NotKept, match=said):
            bookmarklet.unpack(packed(moderator.board.url, moderator.board.html(1), 1, **{flag: True}), "", 1)


def test_a_damaged_file_is_asked_for_again(moderator):
    moderator.hand(1, 2, 3, 4)
    [file] = [one for one in moderator.shelf.folder.iterdir() if b'"number":3' in one.read_bytes()]
    file.write_bytes(file.read_bytes()[:200])
    assert moderator.follow_links() == [3] and ids_of(moderator.thread) == moderator.board.ids


def test_saved_files_and_handed_pages_make_one_thread(moderator):
    board = moderator.board
    board.save(moderator.shelf.folder, 1, 2, 3, 4)
    moderator.now = max(file.stat().st_mtime for file in moderator.shelf.folder.iterdir()) + DAY
    board.add(4)
    moderator.hand(5)
    assert moderator.follow_links() == [4] and ids_of(moderator.thread) == board.ids


@pytest.mark.parametrize("moderator", ["phpbb", "xenforo-2", "smf-2.1", "vbulletin-3", "proboards"], indirect=True)
@pytest.mark.parametrize("seed", range(4))
def test_whatever_changes_the_links_end_with_the_thread_as_it_is(moderator, seed):
    chance, board = random.Random(seed), moderator.board
    board.pins_opener = board.dress == "phpbb" and seed % 2
    for _ in range(6):
        moderator.now += DAY
        board.add(chance.randrange(7))
        for _ in range(chance.choice([0, 0, 1, 2])):
            del board.posts[chance.randrange(1, len(board.posts))]
        board.per_page = chance.choice([board.per_page] * 3 + [4, 7])
        moderator.hand(*chance.sample(range(1, board.last + 1), chance.randrange(2)), board.last)
        moderator.follow_links()
        assert ids_of(moderator.thread) == board.ids
        assert numbers_of(moderator.thread) == [at + board.site.first_number for at in range(len(board.ids))]
