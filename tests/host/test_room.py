"""The host, on a forum that limits how many sent PMs an account may keep."""

import pytest

from tests.host.test_host import auto, dead, start, tell
from tests.played import ROLES, ForumGame
from tests.venues.forum.stand_ins import STAND_INS


@pytest.fixture(autouse=True)
def _few_are_kept(monkeypatch):
    monkeypatch.setattr("modtool.app.mail.sent_copies.NEWEST_KEPT", 2)


def chatter(game):
    for name in ROLES:
        game.write_to_mod(name, "alive")
    auto(game)


def questions(game):
    return [text for text in game.received("Boss") if "May I delete" in text]


def deleted(game):
    return [pm for pm in game.forum.all_pms if pm.is_copy_deleted]


def test_mybb_with_consent_only_the_games_own_spare_copies_go(game):
    with STAND_INS["mybb"]("Mod", now=game.clock.now) as forum:
        game = ForumGame(game.modtool, forum, game.clock)
        start(game)
        by_hand = forum.send_pm("Mod", "Ann", "Lunch", "Noon?")
        game("pms", "--send", "--yes")
        forum.box_size = 20
        chatter(game)
        auto(game)
        assert len(questions(game)) == 1 and not deleted(game) and not any("on hold" in one for one in game.posted)
        tell(game, "yes")
        auto(game)
        assert deleted(game) and all("Alive (5)" in pm.body for pm in deleted(game)) and not by_hand.is_copy_deleted

        forum.box_size = 100
        chatter(game)
        forum.box_size = len(forum.pms("Mod")) + len(forum.sent_by(forum.users["Mod"])) + 1
        game.write_to_mod("Ann", "role")  # which fills the box, so that the answer has to wait for room
        auto(game), auto(game)
        assert "Your role" in game.received("Ann")[-1] and len(game.received("Ann")) == 5
        assert len(questions(game)) == 1 and not any("role for" in pm.subject.lower() for pm in deleted(game))


def crowd_the_sent_box(game):
    game.forum.box_size = 30
    for _ in range(23):
        game.forum.send_pm("Mod", "Bob", "Lunch", "Noon?")
    chatter(game)
    for name in ("Bob", "Cat", "Dan"):
        game.forum.deliver(name)
    chatter(game)


@pytest.mark.parametrize("answer", ["1", "no"])
def test_phpbb_asks_once_and_never_takes_back_what_is_unfetched(game, answer):
    start(game)
    crowd_the_sent_box(game)
    assert len(questions(game)) == 1
    auto(game)
    game.forum.deliver("Bob")
    tell(game, answer)
    auto(game), auto(game)
    assert len(questions(game)) == 1 and "Done" in game.received("Boss")[-1]
    assert {pm.to for pm in deleted(game)} == ({"Bob", "Cat", "Dan"} if answer == "1" else set())
    assert all(pm.subject != "Lunch" for pm in deleted(game))


def test_consent_is_taken_while_another_question_is_open(game):
    start(game)
    crowd_the_sent_box(game)
    subject = next(pm.subject for pm in game.forum.pms("Boss") if "May I delete" in pm.body)
    tell(game, "modkill Cat", "Order")
    auto(game)
    tell(game, "1", f"Re: {subject}")
    auto(game)
    assert game.opened.game.rules.clear_sent_pms and dead(game) == []
