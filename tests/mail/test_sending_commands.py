"""What goes out after the game has changed, what each command sends, and what is advised next."""

import requests

from modtool.venues.forum.accounts.phpbb import PhpbbAccount
from tests.played import CAST, ROLES

SEND = ("--send", "--yes")


def test_a_waiting_role_pm_does_not_go_to_a_name_that_was_put_right(game):
    game.file()
    game.forum.add_member("Anna")
    game("pms")
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace('"Ann"', '"Anna"'))
    game("pms", *SEND)
    game("send", "--yes")
    assert (len(game.received("Ann")), len(game.received("Anna"))) == (0, 1)


def test_a_waiting_result_does_not_go_to_a_player_who_was_replaced(game):
    game.file(phase="night")
    game.forum.add_member("Uma")
    game.forum.users["Ann"].takes_pms = False
    game.modtool.write("actions.txt", "Ann: investigate Dan\nDan: kill Eve")
    game("night", "actions.txt", "--commit", "--open-day", *SEND, status=1)
    game("record", "replace", "Ann", "Uma", *SEND)
    game.forum.users["Ann"].takes_pms = True
    game("send", "--yes")
    assert game.received("Ann") == [] and "Dan" in game.received("Uma")[0]


def test_a_replacement_that_is_recorded_late_sends_the_role_to_its_own_substitute(game):
    game.file(phase="day")
    for substitute in ("Uma", "Zed"):
        game.forum.add_member(substitute)
        game.say(substitute, "I can sub.")
    game("record", "replace", "Cat", "Zed", "--post", 3, *SEND)
    game("record", "replace", "Ann", "Uma", "--post", 2, *SEND)
    assert (len(game.received("Uma")), len(game.received("Zed"))) == (1, 1)


def test_a_post_that_the_staff_threw_away_can_be_sent_again(game):
    game.file(phase="day")
    topic = game.forum.topics[game.thread]
    topic.is_moderated = True
    game("record", "death", "Cat", *SEND)
    topic.posts.pop()
    topic.is_moderated = False
    game("send", "--again", *game.receipts, "--yes")
    assert len(game.posted) == 1 and set(game.receipts.values()) == {"sent"}


def test_a_lost_post_is_not_repeated_where_a_queue_may_hide_it(game, monkeypatch):
    send = requests.Session.send

    def lost(session, request, **options):
        if request.method == "POST":
            raise KeyboardInterrupt
        return send(session, request, **options)

    game.file(phase="day")
    game.forum.topics[game.thread].is_moderated = True
    game("record", "death", "Cat", *SEND)
    with monkeypatch.context() as patch:
        patch.setattr(requests.Session, "send", lost)
        game("votecount", *SEND, status=1)
    assert "Ask them whether this one came" in game("send", "--yes", status=1).stderr


def test_a_day_action_is_answered_by_pm(game):
    game.file([{"name": "Ann", "role": "cop", "modifiers": ["day"]}, *CAST[1:]], phase="day")
    assert game("record", "action", "Ann", "investigate", "Dan", *SEND).stdout == ""
    assert "Dan" in game.received("Ann")[0] and game.posted == []


def test_the_history_is_posted_once_and_never_with_secrets(game):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    game("history", "--secrets", *SEND, status=2)
    game("history", *SEND)
    game("history", *SEND)
    assert len(game.posted) == 1 and "Cat" in game.posted[0]


def test_the_sign_up_list_goes_to_the_sign_up_thread(game):
    game.file([])
    game.forum.add_member("Ann")
    thread = game.forum.start_thread("Mod", body="Sign up here.")
    game.forum.reply("Ann", thread, "/in")
    game("signups", thread, "--commit", *SEND)
    assert "Ann" in game.forum.posts(thread)[-1].source and game.posted == [] and len(game.state.seats) == 1


def test_on_another_forum_the_sheet_is_written_and_nothing_is_called_sent(game):
    game.file(thread="https://forum.example/showthread.php?t=4")
    error = game("pms", *SEND, status=1).stderr
    assert "cannot log in to this kind of forum" in error and "private.php" in game.modtool.read("pms/sheet.html")


def test_the_advice_follows_what_has_been_sent(game):
    game.file(list(ROLES), setup="goon, cop, doctor, 2 vanilla-townie")
    assert "Next: modtool pms --send" in game("deal", *SEND).stderr
    game.forum.users["Ann"].takes_pms = False
    game("pms", *SEND, status=1)
    assert "Next: modtool send" in game("status").stdout
    game.forum.users["Ann"].takes_pms = True
    game("send", "--yes")
    assert "Next: modtool opening --send" in game("status").stdout
    game("opening", *SEND)
    assert "Next: modtool record day --send" in game("status").stdout


def test_a_first_post_that_the_forum_respells_is_not_edited_again_nor_read_under_the_lock(game, monkeypatch):
    locks, source = [False], PhpbbAccount.post_source

    def respelled(account, link):
        assert not locks[-1], "a locked thread shows no edit form"
        return source(account, link).replace("[b]", "[B]")

    monkeypatch.setattr(PhpbbAccount, "post_source", respelled)
    monkeypatch.setattr(PhpbbAccount, "set_locked", lambda account, thread, locked: locks.append(locked) or True)
    game.file(phase="day")
    game("opening", *SEND)
    game.vote("Cat", "Ann", "Bob", "Dan")
    game("end-day", "--commit", *SEND)
    assert "first post" not in game("send").stderr and locks == [False, True]
    game("record", "death", "Eve")
    game("send", "--done", "death/Eve")
    assert "The first post is up to date" in game("send").stderr and locks == [False, True, False, True]


def test_a_flood_limit_in_another_language_is_waited_out(game):
    game.file()
    vars(game.forum).update(flood_seconds=60, language="de", flood_notice="So schnell kannst du nicht schreiben.")
    game("pms", *SEND)
    assert [len(game.received(name)) for name in ROLES] == [1] * 5


def test_another_refusal_in_that_language_is_quoted_in_the_end(game):
    game.file(phase="day")
    vars(game.forum).update(language="de", _breaches=lambda text: [("", "ein Wort")])
    assert "ein Wort" in game("votecount", *SEND, status=1).stderr


def test_the_advice_after_an_ended_session_is_to_send(game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.forum.expire_sessions()
    game("end-day", "--commit", *SEND, status=1)
    assert "Next: modtool send" in game("status").output


def test_a_refused_text_is_mentioned_beside_the_next_step(game):
    game.file(phase="night")
    game.forum.users["Ann"].takes_pms = False
    game.modtool.write("actions.txt", "Ann: investigate Dan")
    game("night", "actions.txt", "--commit", "--open-day", *SEND, status=1)
    advice = game("status").output
    assert "could not be sent: 1" in advice and "Next: modtool votecount" in advice


def test_a_mistake_in_the_game_file_is_named_when_sending_too(game):
    game.file(title="Harbour")
    game.modtool.write("game.toml", 'title = "Moor"\n' + game.modtool.read("game.toml"))
    told = game("pms", "--send", "--yes", status=1).stderr
    assert "given twice" in told and "names no thread" not in told
