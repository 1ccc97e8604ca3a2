"""The first post and the lock, when the forum or the game does not go the usual way."""

from datetime import timedelta

import pytest

from modtool.venues.forum.accounts.phpbb import PhpbbAccount

SEND = ("--send", "--yes")
DAWN = ("night", "actions.txt", "--commit", "--open-day", *SEND)


@pytest.fixture
def topic(game, monkeypatch):
    """Its starter may lock it."""

    def set_locked(account, thread, locked):
        game.forum.topics[thread].is_locked = locked
        return True

    monkeypatch.setattr(PhpbbAccount, "set_locked", set_locked)
    game.modtool.write("actions.txt", "Dan: kill Eve\nAnn: investigate Dan")
    return game.forum.topics[game.thread]


def test_an_opening_is_a_reply_once_the_first_post_is_too_old_to_edit(game, topic):
    game.forum.edit_time = timedelta(minutes=1)
    game.file(phase="day")
    game("opening", *SEND)
    assert len(game.posted) == 1 and topic.posts[0].source == "Welcome to the harbour."


def test_a_first_post_that_can_no_longer_be_edited_holds_nothing_up(game, topic):
    game.file(phase="day")
    game("opening", *SEND)
    game.forum.edit_time = timedelta(0)
    game.vote("Cat", "Ann", "Bob", "Dan")
    assert "could not be brought up to date" in game("end-day", "--commit", *SEND).stderr and topic.is_locked
    assert "first post" not in game(*DAWN).stderr
    assert len(game.received("Ann")) == 1 and not topic.is_locked


def test_the_first_post_is_edited_before_anything_is_asked_about_a_pm(game, topic):
    """The time of its edit is public, and must not tell how many players were sent a result."""
    game.file(phase="night")
    game("opening", *SEND)
    game.forum.requests.clear()
    game(*DAWN)
    modes = [request.query.get("mode") for request in game.forum.requests]
    assert "edit" in modes and not {"reply", "edit"} & set(modes[modes.index("compose") :])


def test_what_a_lost_connection_left_undone_is_done_by_the_next_send(game, topic):
    game.file(phase="night")
    game("opening", *SEND)
    game.forum.spoils = lambda request: (False, 503) if game.posted else None
    game(*DAWN, status=1)
    game.forum.spoils = lambda request: None
    game("send", "--yes")
    assert "Day 2" in topic.posts[0].source and (len(game.posted), len(game.received("Ann"))) == (1, 1)


def test_a_night_that_was_undone_is_unlocked_by_the_next_send(game, topic):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game("end-day", "--commit", *SEND)
    game("undo")
    assert topic.is_locked
    game("send", "--yes")
    assert not topic.is_locked and "disregard" in game.posted[-1]
