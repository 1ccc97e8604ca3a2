"""The host in a game by e-mail, on real mail servers."""

import pytest

from tests.venues.email.mail_game import ago
from tests.venues.email.servers import DOMAIN, code_in, needs_mail_servers, text_of

pytestmark = needs_mail_servers


@pytest.fixture
def game(mail_game, monkeypatch):
    monkeypatch.setattr("modtool.cli.options.sleep", lambda seconds: None)  # the turns after a dawn
    return mail_game


def look(game):
    return game("host", "--auto", "--once").stderr


def sent(game):
    return game.mod.count("ALL", "Sent")


def order(game, words):
    """As a moderator does who has no mail of the host's yet: the first try brings one to reply to."""
    game.mod.writes(game.mod, "mafia", words)
    look(game)
    game.mod.replies(game.mod, game.mod.waits_for("your code is not in it"), words)
    return look(game)


def test_a_whole_night_with_the_thread_on_the_forum(game):
    game.forum.log_in("Mod")
    game.at_night(deadline=ago(hours=-5))
    game.replies("Dan", "kill Cat")
    game.replies("Ann", "Investigate Dan please.")
    game.replies("Eve", "May I claim tomorrow?")
    look(game)
    assert "kill Cat" in text_of(game["Dan"].waits_for("your PM of"))
    forward = game.mod.waits_for("May I claim")
    assert code_in(game.roles["Eve"]) not in forward.as_string()
    game.mod.replies(game.mod, forward, "Yes, whenever you like.")
    look(game)
    assert code_in(forward) not in game["Eve"].waits_for("whenever you like").as_string()

    game.servers.person("Mal").writes(game.mod, "Re: Harbour", "close night", From=game.mod.address)
    game["Dan"].replies(game.mod, forward, "close night")  # the moderator has let that mail slip
    look(game)
    assert not game.dead and game.mod.waits_for("It said: close night")
    game.replies("Dan", "kill Cat")
    game.mod.writes(game.mod, "mafia", f"close night\n{code_in(forward)}")
    look(game)
    assert game.dead == ["Cat"] and "Dan" in text_of(game["Ann"].waits_for("ight 1 for Ann"))
    posts = [post.source for post in game.forum.posts(game.thread)[1:]]
    assert any("Cat" in post for post in posts) and not any("by PM" in post for post in posts)
    before = sent(game)
    look(game)
    assert sent(game) == before and not game.forum.pms("Ann") and not game.forum.pms("Mod")


def test_with_no_forum_account_the_game_waits_for_the_dawn_to_be_pasted(game):
    game.at_night(deadline=ago(hours=-5))
    game.replies("Dan", "kill Cat")
    game.replies("Ann", "investigate Dan")
    order(game, "close night")
    look(game)
    question = game.mod.waits_for("Please paste this")
    assert "[b]" in text_of(question) and "Cat" in text_of(question)
    assert not any("ight 1 for Ann" in mail["Subject"] for mail in game["Ann"].mail)
    game.mod.replies(game.mod, question, "1")
    look(game)
    assert "Dan" in text_of(game["Ann"].waits_for("ight 1 for Ann"))


def test_a_mail_with_no_code_is_answered_at_the_players_own_address_and_holds_the_night(game):
    game.forum.log_in("Mod")
    game.at_night(deadline=ago(hours=-5))
    stranger = game.servers.person("Mal")
    for words in ("role", "kill Ann"):
        stranger.writes(game.mod, "mafia", words, From=game["Dan"].address, Reply_To=stranger.address)
    stranger.writes(game.mod, "mafia", "Can I play?")
    look(game)
    assert "kill Ann" not in text_of(game["Dan"].waits_for("your code is not in it"))
    assert "forged" in text_of(game.mod.waits_for("kill Ann")) and game.mod.waits_for("Can I play?")
    assert not stranger.mail and len(game["Dan"].mail) == 2

    game.mod.replies(game.mod, game.mod.waits_for("Can I play?"), "Next time.")
    look(game)
    assert "code" not in text_of(stranger.waits_for("Next time."))
    game.mod.writes(game.mod, "mafia", f"close night {code_in(game.mod.waits_for('kill Ann'))}")
    look(game)
    question = game.mod.waits_for("Take it as Dan's own")
    assert not game.dead
    game.mod.replies(game.mod, question, "1")
    game.mod.replies(game.mod, question, "close night")
    look(game)
    assert game.modtool.state.phase == "day" and not game.dead


@pytest.mark.parametrize("headers", [{"Auto_Submitted": "auto-replied"}, {"X_Autoreply": "yes"}, {}])
def test_out_of_office_replies_start_no_loop(game, headers):
    game.at_night(deadline=ago(hours=-5))
    answered = {"Eve": 0, "Mod": 0}
    for _ in range(4):
        before = sent(game)
        for person in (game["Eve"], game.mod) if headers else (game["Eve"],):
            ours = [mail for mail in person.mail if mail["Message-ID"].startswith("<modtool")]
            for mail in ours[answered[person.name] :]:
                person.replies(game.mod, mail, "I am out of the office until Monday.", **headers)
            answered[person.name] = len(ours)
        look(game)
    assert sent(game) == before and len(game["Eve"].mail) == (1 if headers else 2)
    assert game.mod.waits_for("out of the office")


def test_a_role_that_bounces_holds_the_game_until_the_address_is_right(game):
    game.forum.log_in("Mod")
    game.file("night", addresses={"Ann": f"gone@{DOMAIN}"}, deadline=ago(hours=-5))
    game("pms", "--send", "--yes", status=None)
    game.mod.waits_for("Delivery status notification")
    look(game)
    look(game)
    game.mod.replies(game.mod, game.mod.waits_for("It came back"), f"email Ann {game['Ann'].address}")
    look(game)
    look(game)
    assert game["Ann"].waits_for("role for Ann")


def test_not_mine_is_understood_and_leaves_the_action_standing(game):
    game.forum.log_in("Mod")
    game.at_night(deadline=ago(hours=-5))
    game.replies("Dan", "kill Cat")
    game["Dan"].writes(game.mod, "pub", "Eight o'clock?")
    look(game)
    game["Dan"].replies(game.mod, game["Dan"].waits_for('reply "not mine"'), "not mine")
    order(game, "close night\n\nThanks,\nJane Doe\nAcme Ltd")
    assert game["Dan"].waits_for("counts for nothing") and game.dead == ["Cat"]


def test_nothing_goes_to_a_new_address_until_the_moderator_approves(game):
    game.forum.log_in("Mod")
    game.at_night(deadline=ago(hours=-5))
    new = game.servers.person("Ann")
    game.mod.writes(game.mod, "mafia", "status")
    look(game)
    game.replies("Ann", "investigate Dan")
    game.mod.replies(game.mod, game.mod.waits_for("It said"), f"email Ann {new.address}")
    look(game)
    look(game)
    question = game.mod.waits_for("Harbour: question 1")
    assert not new.mail
    game.mod.replies(game.mod, question, "1")
    look(game)
    assert new.waits_for("role for Ann") and new.waits_for("investigate Dan")
