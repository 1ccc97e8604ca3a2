"""Starting, answering and stopping the host from the desk."""

import threading

from modtool.host.forum_host import forum_host
from modtool.host.log import is_running


def sees(desk, words):
    desk.page.locator("main", has_text=words).wait_for(timeout=60_000)


def test_the_host_is_started_answered_and_stopped(desk, game):
    game.forum.add_member("Boss")
    game.file(phase="day", moderators=["Mod", "Boss"])
    game.vote("Bob", "Ann", "Cat", "Dan")
    desk.open("host").press("Start the host")
    sees(desk, "The final count of day 1")
    assert "assisting" in desk.text and "Doctor" not in desk.html and "Boss" not in desk.html
    sees(desk.reveal("Show its question"), "The host has a question")
    assert "Doctor" in desk.text and "Reply to this PM" not in desk.text and len(game.state.living) == 5
    desk.press("Approve it")
    sees(desk, "The end of day 1")
    assert len(game.state.living) == 4
    assert "Boss" in desk.reveal("Show the whole log").text
    desk.press("Stop the host")
    sees(desk, "Start the host")
    assert not is_running(game.opened.records)


def test_it_says_why_a_host_cannot_start_and_stops_one_from_elsewhere(desk, game):
    game.file(phase="day", moderators=["Boss"])
    assert "must not count as votes" in desk.open("host").press("Start the host").text

    game.file(phase="day")
    other, has_ended = forum_host(game.opened, auto=False), threading.Event()

    def run():
        with other.in_charge():
            other.run(1, has_ended.wait)

    threading.Thread(target=run, daemon=True).start()
    try:
        sees(desk.open("host"), "outside this desk")
        sees(desk.press("Stop the host"), "Start the host")
    finally:
        has_ended.set()
