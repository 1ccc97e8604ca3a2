"""A game by e-mail from the command line, on real mail servers."""

import pytest

from tests.venues.email.mail_game import ago
from tests.venues.email.servers import DOMAIN, code_in, needs_mail_servers, text_of
from tests.venues.irc.ngircd import eventually

pytestmark = needs_mail_servers


def forged(game, name, text, subject="mafia night action", **headers):
    return game.servers.person("Mal").writes(game.mod, subject, text, From=game[name].address, **headers)


def test_roles_go_out_actions_come_in_and_the_dawn_is_left_to_paste(mail_game):
    game = mail_game.at_night()
    for name, mail in game.roles.items():
        assert (mail["To"], mail["Cc"], mail["Bcc"]) == (game[name].address, None, None)
        assert mail["Subject"] == f"[mafia] Harbour: role for {name}" and "[b]" not in text_of(mail)
    assert "Cop" in text_of(game.roles["Ann"]) and len({code_in(one) for one in game.roles.values()}) == 5
    game("pms", "--send", "--yes")
    game.replies("Ann", "investigate Dan\n\nThanks,\nAnn\n\nSent from my iPhone")
    game.replies("Bob", "protect Eve")
    game["Dan"].writes(game.mod, "tonight", f"kill Cat\nmy code is {code_in(game.roles['Dan']).lower()}")

    dawn = game("night", "--inbox", "--commit", "--send", "--yes")
    assert game.dead == ["Cat"] and "[b]" in dawn.stdout and "Cat" in dawn.stdout and "paste" in dawn.stderr
    assert "Dan" in text_of(game["Ann"].waits_for("ight 1"))
    assert "Nothing waits" in game("send", "--yes").stderr
    assert [len(player.mail) for player in game.players.values()] == [2, 1, 1, 1, 1]
    assert game.mod.count("ALL", "Sent") == 6 and game.mod.count("SEEN") == 0


def test_with_a_forum_account_the_posts_go_there_and_no_pm_does(mail_game):
    game = mail_game
    game.forum.log_in("Mod")
    game.at_night()
    game.replies("Dan", "kill Cat")
    game.replies("Ann", "investigate Bob")
    assert not game("night", "--inbox", "--commit", "--send", "--yes").stdout
    assert "[b]" in game.forum.posts(game.thread)[-1].source and "Cat" in game.forum.posts(game.thread)[-1].source
    assert "[b]" not in text_of(game["Ann"].waits_for("ight 1")) and not game.forum.pms("Ann")


def test_a_game_that_began_by_pm_stays_there_and_one_that_began_by_email_needs_its_mailbox(mail_game):
    game = mail_game
    game.forum.log_in("Mod")
    game.at_night()
    game("login", game.mod.address, "--logout")
    assert game.mod.address in game.dawn(status=1).stderr

    game.file("night", name="other.toml")
    game("pms", "Ann", "--send", "--yes", "--game", "other.toml")
    game.log_in()
    game("pms", "Bob", "--send", "--yes", "--game", "other.toml")
    assert len(game.forum.pms("Bob")) == 1 and len(game["Bob"].mail) == 1

    game.replies("Dan", "kill Cat")  # the codes outlast the login
    game.dawn()
    assert game.dead == ["Cat"]


@pytest.mark.parametrize("name", ["Dan", "Eve"])
@pytest.mark.parametrize("subject", ["mafia night action", "hello"])
def test_a_forged_sender_counts_for_nothing_and_is_put_before_the_moderator_whatever_the_role(mail_game, name, subject):
    game = mail_game.at_night()
    game.replies("Dan", "kill Cat")
    forged(game, name, "kill Ann", subject)
    held = game.dawn(status=1).stderr
    assert "forged" in held and name in held and ("kill Ann" in held) == (subject != "hello") and not game.dead
    game.replies(name, "kill Cat" if name == "Dan" else "not mine")
    game.dawn()
    assert game.dead == ["Cat"]


def test_only_a_choice_or_not_mine_settles_a_mail_with_no_code_and_its_sender_is_told(mail_game):
    game = mail_game.at_night()
    game.replies("Dan", "kill Cat")
    game["Dan"].writes(game.mod, "mafia night 1", "Change of plan: kill Eve")
    game.replies("Dan", "Thanks!")
    game("night", "--inbox", "--answer", "--yes", status=None)
    assert "kill Eve" in game.dawn(status=1).stderr and game["Dan"].waits_for("your code is not in it")
    game.replies("Dan", "Sorry, that wasn't me.")
    game.dawn()
    assert game.dead == ["Cat"]


@pytest.mark.parametrize(
    ("words", "settles"),
    [
        ("Thanks! Bob", False),
        ("cheers Bob", False),
        ("What a lovely story that was.\nBob", False),
        ("protect Bob", True),
        ("protect Eve. Thanks, Bob", True),
    ],
)
def test_to_sign_with_ones_name_is_no_choice(mail_game, words, settles):
    game = mail_game.at_night()
    forged(game, "Bob", "protect Ann")
    game.replies("Bob", words)
    report = game.dawn(status=0 if settles else 1).stderr
    assert settles or "protect Ann" in report


def test_an_order_may_stand_in_the_subject(mail_game):
    game = mail_game.at_night()
    game["Dan"].writes(game.mod, f"mafia {code_in(game.roles['Dan'])} kill Cat", "\n\nSent from my iPhone")
    game.dawn()
    assert game.dead == ["Cat"]


def test_the_moderators_own_line_settles_a_mail_with_no_code(mail_game):
    game = mail_game.at_night()
    game["Dan"].writes(game.mod, "mafia", "kill Eve")
    game("night", "--inbox", "--commit", game.modtool.write("night.txt", "Dan: kill Eve"))
    assert game.dead == ["Eve"]


def test_no_code_but_their_own_speaks_for_a_player(mail_game):
    game = mail_game.at_night()
    theirs, tag = game.roles["Eve"], code_in(game.roles["Eve"])[:4]
    forged(game, "Dan", f"kill Ann {code_in(theirs)}", In_Reply_To=theirs["Message-ID"])
    forged(game, "Dan", f"kill Ann {tag}-BBBB-BBBB")
    game["Eve"].replies(game.mod, game.roles["Dan"], "kill Ann")
    game.servers.person("Dan").writes(game.mod, "Re: Harbour: role for Dan", "kill Ann")
    game.servers.person("Partner").replies(game.mod, game.roles["Dan"], "kill Ann", Cc=game["Dan"].address)
    shown = game("night", "--inbox", status=None)
    assert "Ann" not in shown.stdout and shown.stderr.count("may be forged, since") == 5


def test_a_reply_counts_from_a_second_address_and_to_a_mail_that_was_sent_by_hand(mail_game):
    game = mail_game.at_night()
    game.servers.person("Daniel").replies(game.mod, game.roles["Dan"], "kill Cat")
    game.mod.files(by_hand := game.mod.writes(game["Bob"], "Mafia: your role", "You are the doctor."), "Sent")
    game["Bob"].replies(game.mod, by_hand, "protect Cat")
    assert "kill Cat" in game.dawn().stderr and not game.dead


def test_other_mail_is_not_opened_marked_or_stored(mail_game):
    game = mail_game.at_night()
    game.servers.person("Bank").writes(game.mod, "Your statement", "You owe 4,711 crowns.")
    game.servers.person("Aunt").writes(game.mod, "Sunday", "Bring the parsnips. We play mafia.")
    game["Eve"].writes(game.mod, "Biopsy", "It is benign.")
    game.replies("Eve", "not mine")
    game.replies("Dan", "kill Cat")
    said = game.dawn().output + game.all_that_is_stored
    assert not any(word in said for word in ("statement", "4,711", "bank.", "aunt.", "parsnips", "Biopsy", "benign"))
    assert game.mod.count("SEEN") == 0 and game.mod.count("ALL") == 5 and game.dead == ["Cat"]


@pytest.mark.parametrize("folder", ["Junk", "Archive", "Trash", "Games"])
def test_an_action_counts_once_in_whichever_folder_it_is(mail_game, folder):
    game = mail_game.at_night()
    mail = f"From: {game['Dan'].address}\r\nMessage-ID: <1@x>\r\nSubject: {code_in(game.roles['Dan'])}\r\n\r\nkill Cat"
    game.mod.files(mail.encode(), folder)
    game.mod.files(mail.encode(), "Copies")
    assert game.dawn().stderr.count("The message from Dan") == 1 and game.dead == ["Cat"]


def test_its_time_is_when_the_server_received_it(mail_game):
    game = mail_game.at_night(deadline=ago(seconds=20))

    def came(name, text, received, dated):
        headers = f"In-Reply-To: {game.roles[name]['Message-ID']}\r\nDate: {dated:%a, %d %b %Y %H:%M:%S +0000}"
        game.mod.files(f"From: {game[name].address}\r\n{headers}\r\n\r\n{text}".encode(), received=received)

    came("Dan", "kill Cat", ago(seconds=30), ago(days=-1))
    came("Dan", "kill Eve", ago(seconds=40), ago(seconds=25))
    came("Bob", "protect Cat", ago(seconds=10), ago(seconds=45))
    forged(game, "Dan", "kill Ann")  # too late to hold the night
    game.dawn()
    assert game.dead == ["Cat"]


def test_an_automatic_reply_is_no_action_and_no_confirmation(mail_game):
    game = mail_game.at_night()
    game.replies("Dan", "kill Cat")
    game.replies("Dan", "I am away. For urgent matters, kill Eve.", Auto_Submitted="auto-replied")
    assert "automatic" in game.dawn().stderr and game.dead == ["Cat"]


def test_two_games_in_one_mailbox_read_only_their_own(mail_game):
    game = mail_game
    game.file("night", name="other.toml", title="Moor")
    others = game.send_roles("--game", "other.toml")
    game.file("night")
    game("pms", "--send", "--yes")
    game["Dan"].replies(game.mod, game["Dan"].waits_for("Harbour: role"), "kill Cat")
    game["Dan"].replies(game.mod, others["Dan"], "kill Eve")
    game.dawn()
    assert game.dead == ["Cat"] and "kill Eve" not in game.all_that_is_stored


def test_no_role_leaves_while_a_player_has_no_address(mail_game):
    game = mail_game
    game.file(addresses={"Eve": None})
    assert "Eve" in game("pms", "--send", "--yes", status=1).stderr and game.mod.count("ALL") == 0
    assert not any(player.mail for player in game.players.values())
    assert "Ann's address" in game("record", "email", "Eve", game["Ann"].address, status=1).stderr
    game("record", "email", "eve", game["Eve"].address)
    game.send_roles()


def test_a_bounce_is_reported_and_the_role_goes_to_the_corrected_address(mail_game):
    game = mail_game
    game.file(addresses={"Ann": f"gone@{DOMAIN}", "Bob": f"refused@{DOMAIN}", "Cat": f"full@{DOMAIN}"})
    first = game("pms", "--send", "--yes", status=1).stderr
    assert "No such user" in first and "Mailbox full" in first and game["Eve"].waits_for("role for Eve")
    game.mod.waits_for("Delivery status notification")
    second = game("send", "--yes", status=1).stderr
    assert "This account is closed" in first + second and "record email Ann" in second
    for name in ("Ann", "Bob", "Cat"):
        game("record", "email", name, game[name].address)
    game("send", "--yes")
    assert eventually(lambda: all(player.mail for player in game.players.values()), str)
    assert [len(one.mail) for one in (game.mod, *game.players.values())] == [1] * 6


def test_whoever_got_a_role_by_a_wrong_address_loses_its_voice(mail_game):
    game, stranger = mail_game, mail_game.servers.person("Don")
    game.file("night", addresses={"Dan": stranger.address})
    game("pms", "--send", "--yes")
    game("record", "email", "Dan", game["Dan"].address)
    game("send", "--yes")
    game["Dan"].replies(game.mod, game["Dan"].waits_for("role for Dan"), "kill Cat")
    stranger.replies(game.mod, stranger.waits_for("role for Dan"), "kill Eve")
    assert stranger.address in game.dawn().stderr and game.dead == ["Cat"]


def test_a_substitute_needs_an_address_and_gets_the_role_there(mail_game):
    game, uma = mail_game.at_night(), mail_game.servers.person("Uma")
    assert "record email Uma" in game("record", "replace", "Dan", "Uma", "--send", "--yes", status=1).stderr
    game("record", "email", "Uma", uma.address)
    assert "Uma" in game("record", "replace", "Dan", "Uma", "--send", "--yes").stdout
    uma.replies(game.mod, uma.waits_for("role for Uma"), "kill Cat")
    game.replies("Dan", "kill Eve")
    game("night", "--inbox", "--commit", status=None)
    assert "Eve" not in game.dead and len(game["Dan"].mail) == 1


def test_private_ballots_count_and_one_with_no_code_unsettles_the_vote(mail_game):
    game = mail_game
    game.file("day", rules={"voting": "private"})
    game.roles = game.send_roles()
    for name in ("Ann", "Bob"):
        game.replies(name, "vote Dan")
    forged(game, "Cat", "vote Dan")
    assert "forged" in game("end-day", "--inbox", "--commit", status=1).stderr and not game.dead
    game.replies("Cat", "vote Dan")
    game("end-day", "--inbox", "--commit")
    assert game.dead == ["Dan"]


def test_the_thread_may_be_one_that_modtool_cannot_ask(mail_game):
    game = mail_game
    game.modtool.thread("Ann: Hello.")
    game.at_night(thread="thread.jsonl")
    game.replies("Dan", "kill Cat")
    assert "Cat" in game("night", "--inbox", "--commit", "--send", "--yes").stdout and game.dead == ["Cat"]
