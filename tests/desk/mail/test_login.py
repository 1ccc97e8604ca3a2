"""Logging in and out at the desk."""

import keyring

from modtool.venues.forum.accounts.sessions import session_for
from tests.mail.test_login import MemoryKeyring
from tests.venues.forum.stand_in_forum import PASSWORD
from tests.venues.forum.stand_ins import STAND_INS


def test_logging_in_asks_for_consent_and_a_code_and_never_shows_the_password(client, modtool, monkeypatch, caplog):
    def log_in(password=PASSWORD, **more):
        client.fill(password=password, **more).press("Log in")
        assert password not in client.html + client.url + caplog.text
        return client.text

    keyring.set_keyring(ring := MemoryKeyring())
    monkeypatch.setattr("modtool.venues.logins.is_loopback", lambda url: False)
    with STAND_INS["smf"]("Mod", "Ann") as forum:
        forum.users["Mod"].code = "123456"
        modtool.game(thread=forum.start_thread("Mod"))
        assert "allow automated posting" in client.open("login").text
        assert "anyone on the way" in log_in(user="Mod") and forum.requests == []
        log_in("not-the-one", allow_http=True)
        assert client.text_at("#error-password") and not session_for(forum.url)
        assert "asks for the code" in log_in() and not session_for(forum.url)
        assert "This account can send PMs" in log_in(code="123 456", keep_password=True)
        assert list(ring.kept.values()) == [PASSWORD]
        assert "can post in this thread" in client.press("Check what it can do").text
        assert "Mod is logged out" in client.open("/login").press("Log out").text
        assert not ring.kept and not session_for(forum.url)
