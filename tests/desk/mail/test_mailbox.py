"""A game by e-mail at the desk, on real mail servers."""

import keyring

from modtool.venues.email import kept, servers
from tests.mail.test_login import MemoryKeyring
from tests.venues.email.servers import PASSWORD, needs_mail_servers, text_of

pytestmark = needs_mail_servers


def test_a_known_provider_needs_only_the_address_and_a_password(client, mail_game, monkeypatch):
    game, real = mail_game, mail_game.servers
    game("login", game.mod.address, "--logout")
    game.file(rules={"messages_by": "pm"})
    monkeypatch.setitem(servers._PROVIDERS, r"mail\.test", (real.url("imap"), real.url("smtp")))
    keyring.set_keyring(ring := MemoryKeyring())
    client.open("login").press("Use your mailbox")
    assert "IMAP" not in client.text
    client.fill(address=game.mod.address, password="not-the-one").press("Log in")
    assert "app password" in client.text_at("#error-password")
    client.fill(password=PASSWORD).press("Log in")
    assert PASSWORD not in client.html + client.url and list(ring.kept.values()) == [PASSWORD]
    assert "go through it" in client.press("Use e-mail for this game").text
    assert "You paste the posts" in client.open("setup").text
    client.open("mailbox").press("Log out")
    assert not ring.kept and not kept.kept_mailboxes()


def test_another_provider_is_asked_for_its_servers(client, mail_game):
    game, real = mail_game, mail_game.servers
    game("login", game.mod.address, "--logout")
    game.file(addresses={"Eve": None})
    client.open("mailbox").fill(address=game.mod.address, password=PASSWORD, keep_password=False).press("Log in")
    assert "does not know the mail servers" in client.text_at("#error-imap")
    client.fill(imap=real.url("imap"), smtp=real.url("smtp"), password=PASSWORD).press("Log in")
    assert "no e-mail address for Eve" in client.text
    client.press("Give one")
    client.fill(name="Eve", address=game["Eve"].address).click(client.find("main button.primary"))
    assert "no e-mail address" not in client.open("mailbox").text


def test_a_night_is_read_from_the_mailbox_and_its_dawn_is_left_to_paste(client, mail_game):
    game = mail_game.at_night()
    game.replies("Dan", "kill Cat")
    game.replies("Ann", "investigate Dan")
    game["Bob"].writes(game.mod, "mafia", "protect <script>Cat</script>")
    assert "may be forged" in client.open("night").press("Show the actions").text and "<script>Cat" not in client.html
    client.press("Withdraw the message from Bob")
    client.press("End the night")
    client.press("Preview the dawn")
    client.press("Record and send any e-mails")
    assert game.dead == ["Cat"] and "Dan" in text_of(game["Ann"].waits_for("ight 1 for Ann"))
    assert "paste the post yourself" in client.text and client.controls("Copy the text")
    assert [button.text for button in client.controls("Send")] == ["Send every e-mail"]
