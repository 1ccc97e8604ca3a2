"""A post's link does wherever its number does."""

import pytest

from modtool.posts import Post, Thread
from modtool.venues import Reading
from modtool.venues.forum.addresses import linked_post
from tests.venues.forum.board import SITES, read_thread

HOME = "https://forum.example/t/harbour/4"


@pytest.mark.parametrize("dress", SITES)
def test_every_engines_own_link_finds_its_post(serve, dress):
    thread = read_thread(serve(dress, posts=4).url, Reading(timezone="America/New_York"))
    assert [linked_post(post.url, thread) for post in thread.posts] == list(thread.posts)


@pytest.mark.parametrize(
    ("engine", "path", "number"),
    [
        ("phpbb", "viewtopic.php?f=2&t=4&p=11&sid=0#p30", 3),
        ("phpbb", "viewtopic.php?t=30", None),
        ("smf", "index.php?msg=30", 3),
        ("smf", "index.php/topic,4.msg30.html", 3),
        ("mybb", "thread-4-post-30.html", 3),
        ("xenforo", "threads/harbour.4/page-2#post-30", 3),
        ("xenforo", "threads/harbour.4/post-30", 3),
        ("xenforo", "threads/harbour.4/page-30", None),
        ("invision", "topic/4-harbour/#findComment-30", 3),
        ("proboards", "thread/4/harbour?page=2&scrollTo=30", 3),
        ("discourse", "t/harbour/4/3?u=ann", 3),
        ("discourse", "t/another/5/3", None),
    ],
)
def test_other_shapes_of_link(engine, path, number):
    thread = Thread(tuple(Post(n, str(10 * n), "Ann", None, "") for n in (1, 2, 3)), HOME, engine)
    found = linked_post(f"https://forum.example/{path}", thread)
    assert (found and found.number) == number
    assert linked_post(f"https://elsewhere.example/{path}", thread) is None


def test_the_commands_take_a_link(modtool):
    def link(number):
        return f"https://forum.example/viewtopic.php?p={100 + number}#p{100 + number}"

    modtool.game()
    modtool.thread("Ann: <b>Vote: Bob</b>", "Cat: <b>Vote: Bob</b>", "Dan: <b>Vote: Ann</b>")
    early = modtool("votecount", "--until", link(2)).stdout
    assert early == modtool("votecount", "--until", 2).stdout != modtool("votecount").stdout
    assert "post 3 by Cat counts as nothing" in modtool("record", "ruling", link(3), "--ignore").output
    assert "from post 4" in modtool("record", "reset", "--post", link(4)).output
    assert "is not in" in modtool("record", "reset", "--post", link(9), status=1).stderr
    assert "not to one post" in modtool("record", "reset", "--post", HOME[:22], status=1).stderr
    assert "neither" in modtool("record", "reset", "--post", "last", status=2).stderr


def test_start_takes_a_link_where_there_is_no_game_file(modtool):
    modtool.thread("Ann: <b>Vote: Bob</b>", "Mod: Go on.", "Bob: <b>Vote: Cat</b>", "Cat: <b>Vote: Ann</b>")
    alive = [word for name in ("Ann", "Bob", "Cat") for word in ("--alive", name)]
    counts = [
        modtool("votecount", "thread.jsonl", *alive, "--start", start).stdout
        for start in (3, "https://forum.example/posts/103/", 1)
    ]
    assert counts[0] == counts[1] != counts[2]
