"""Posts that only staff see, posts that we are not shown, and text that changes with no edit."""

import json
from html import escape

import pytest
from bs4 import BeautifulSoup

from modtool.errors import ModtoolError
from modtool.posts import Gap
from modtool.venues import Reading
from tests.venues.forum.board import Reply, ids_of, read_thread

# The second post's element, and the classes or the notice that it gets.
STAFF_ONLY = [
    ("phpbb", "#p103", "deleted"),
    ("phpbb", "#p103", '<p class="post-notice unapproved"></p>'),
    ("mafiascum", "#p103", '<p class="post-notice deleted"></p>'),
    ("phpbb-3.0", "#p103", '<a href="./mcp.php?i=queue&amp;mode=approve_details"></a>'),
    ("mybb", "#post_103", "unapproved_post"),
    ("smf-2.1", "div:has(> .poster):has(#msg_103)", "approvebg"),
    ("xenforo-2", "#js-post-103", '<div class="messageNotice messageNotice--moderated"></div>'),
    ("xenforo-1", "#post-103", "moderated"),
    ("vbulletin-3", "#td_post_103", '<img src="images/misc/moderated.gif">'),
    ("vbulletin-4", "#post_103", "postbitdeleted"),
    ("vbulletin-5", "li:has(#post103)", "b-post--unapproved"),
    ("invision-4", "#elComment_103", "ipsModerated"),
    ("nodebb", "li[data-pid='103']", "deleted"),
]


def send(board, change):
    page = BeautifulSoup(board.html(1), "html.parser")
    change(page)
    board.meddle = lambda number: Reply(str(page))


@pytest.mark.parametrize(("dress", "selector", "mark"), STAFF_ONLY)
def test_a_post_that_only_staff_see_is_left_out_and_is_no_gap(serve, dress, selector, mark):
    board = serve(dress, 3)
    notice = mark if mark.startswith("<") else f'<i class="post message {mark}"></i>'
    board.posts[2].html = f"A player cannot forge it: {notice}"

    def put_the_mark(page):
        post = page.select_one(selector)
        if mark.startswith("<"):
            post.append(BeautifulSoup(mark, "html.parser"))
        else:
            post["class"] = [*post.get("class", []), mark]

    send(board, put_the_mark)
    thread = read_thread(board.url)
    assert (ids_of(thread), thread.gaps) == (["100", "106"], ())


@pytest.mark.parametrize(
    ("dress", "selector"),
    [
        ("phpbb-3.0", "#p103 .content"),
        ("vbulletin-3", "#post_message_103"),
        ("vbulletin-4", "#post_message_103"),
        ("xenforo-2", "#js-post-103 .message-body"),
        ("nodebb", "li[data-pid='103']"),
    ],
)
def test_a_post_that_we_are_not_shown_is_a_gap(serve, dress, selector):
    board = serve(dress, 3)
    send(board, lambda page: page.select_one(selector).extract())
    assert read_thread(board.url).gaps == read_thread(board.url, Reading(offline=True)).gaps == (Gap(2, 2),)


@pytest.mark.parametrize(
    ("marks", "gaps"),
    [({"hidden": True, "cooked_hidden": True}, (Gap(2, 2),)), ({"post_type": 4}, ()), ({"deleted_at": "2026"}, ())],
)
def test_discourse_tells_a_hidden_post_from_one_that_is_gone(serve, marks, gaps):
    board = serve("discourse", 3)
    topic = json.loads(board.topic())
    topic["post_stream"]["posts"][1] |= marks
    board.meddle = lambda page: Reply(json.dumps(topic))
    thread = read_thread(board.url)
    assert (ids_of(thread), thread.gaps) == (["100", "106"], gaps)


@pytest.mark.parametrize("gaps", [{"before": {"106": [103]}}, {"after": {"100": [103]}}])
def test_discourse_is_asked_for_the_posts_of_an_ignored_member(serve, gaps):
    board = serve("discourse", 3)
    topic = json.loads(board.topic(["100", "106"]))
    topic["post_stream"] |= {"stream": [100, 106], "gaps": gaps}
    board.meddle = lambda page: "post_ids" not in board.paths[-1] and Reply(json.dumps(topic))
    assert ids_of(read_thread(board.url)) == board.ids


def drawn(board, total, preloaded):
    posts = "".join(
        f'<article id="post_{post.place + 1}" data-post-id="{post.id}"><div class="names"><a data-user-card="Ann"></a>'
        f'</div><div class="cooked">{post.html}</div></article>'
        for post in board.posts
    )
    return (
        f'<html><body><section id="topic" data-topic-id="7"><div class="timeline-replies">1 / {total}</div>{posts}'
        f'</section><div id="data-preloaded" data-preloaded="{escape(json.dumps(preloaded))}"></div></body></html>'
    )


@pytest.mark.parametrize("opened_first", ["topic_5", "topic_7"])
def test_a_saved_discourse_page_is_read_as_it_was_on_the_screen(serve, modtool, opened_first):
    board = serve("discourse", 2)
    preloaded = {opened_first: board.topic()}
    board.posts[1].html = "edited since"
    board.add()
    thread = read_thread(str(modtool.write("page.html", drawn(board, 3, preloaded))))
    assert [post.html for post in thread.posts] == [post.html for post in board.posts]


def test_the_saved_start_of_a_discourse_topic_is_not_the_whole(serve, modtool):
    board = serve("discourse", 3)
    huge = json.loads(board.topic(board.ids)) | {"posts_count": 10_040}
    huge["post_stream"]["isMegaTopic"] = True
    for name, text in (("drawn.html", drawn(board, 40, {})), ("huge.json", json.dumps(huge))):
        with pytest.raises(ModtoolError, match="after post 3 is missing"):
            read_thread(str(modtool.write(name, text)))


@pytest.mark.parametrize(
    "html",
    [
        '<span class="countdown">{} minutes</span>',
        "<blockquote><cite><span>({} minutes ago)</span> Ann Wrote:</cite>Hm.</blockquote>",
        '<div class="quoteheader">Quote from: Ann on day {}</div>',
        '<div class="inline-attachment"><dl><dd>Viewed {} times</dd></dl></div>',
    ],
)
def test_what_the_forum_draws_anew_is_no_edit(serve, html):
    board = serve(posts=3)
    for number, words, edits in ((9, "Vote", 0), (8, "Vote", 0), (7, "Unvote", 1)):
        board.posts[1].html = html.format(number) + words
        assert len(read_thread(board.url, Reading(refresh=True)).revisions) == edits
