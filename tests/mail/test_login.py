import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts import account_for
from modtool.venues.forum.accounts.sessions import ForumSession, Login, session_for
from modtool.venues.logins import NeedsCode, log_in
from modtool.venues.venue import SessionExpired
from tests.venues.forum.stand_in import StandIn
from tests.venues.forum.stand_in_forum import PASSWORD, Response, redirect, set_cookie
from tests.venues.forum.stand_ins import STAND_INS


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.kept = {}

    def get_password(self, service, user):
        return self.kept.get((service, user))

    def set_password(self, service, user, password):
        self.kept[service, user] = password

    def delete_password(self, service, user):
        del self.kept[service, user]


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    monkeypatch.setenv("MODTOOL_PASSWORD", PASSWORD)
    keyring.set_keyring(ring := MemoryKeyring())
    return ring


@pytest.fixture
def forum(request):
    with STAND_INS[getattr(request, "param", "phpbb")]("Mod", "Ann", "Bob") as forum:
        forum.thread = forum.start_thread("Mod")
        yield forum


@pytest.fixture
def login(modtool, forum):
    return lambda *more, **keys: modtool("login", forum.thread, "--user", "mod", *more, **keys).stderr


def on(*engines):
    return pytest.mark.parametrize("forum", engines, indirect=True)


def session_files():
    return list(Path(os.environ["MODTOOL_CONFIG_DIR"]).rglob("*.json"))


def passwords_sent(forum):
    return sum(bool({"password", "passwrd"} & set(request.form)) for request in forum.requests)


@on(*STAND_INS)
def test_login_says_what_the_account_can_do(forum, login, modtool, ring):
    said, account = login(), account_for(forum.thread)
    assert f"Logged in as Mod at {forum.url}" in said
    assert "can send PMs" in said and "can post in this thread" in said and "can keep the thread's first post" in said
    assert ("can lock" in said) == (account.engine == "smf")
    assert ("untried" in said) == (account.engine in ("discourse", "xenforo"))
    [file] = session_files()
    assert PASSWORD not in said + file.read_text(encoding="utf-8")
    assert ring.kept == {} and list(modtool.folder.iterdir()) == []
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == file.parent.stat().st_mode & 0o077 == 0


@on(*STAND_INS)
def test_a_wrong_password_is_tried_once(forum, login, monkeypatch):
    monkeypatch.setenv("MODTOOL_PASSWORD", "not-the-one")
    said = login(status=1)
    assert "did not let you in" in said and "password" in said.lower() and "not-the-one" not in said
    assert passwords_sent(forum) == 1 and not session_for(forum.thread)


@on("smf", "discourse", "xenforo")
def test_a_second_factor_is_asked_for(forum, login):
    forum.users["Mod"].code = "123456"
    with pytest.raises(NeedsCode):
        log_in(forum.url, "Mod", lambda: PASSWORD, forum.now)
    assert "did not let you in" in login(input="654321\n", status=1) and not session_for(forum.url)
    assert "Logged in as Mod" in login(input="123 456\n")


@on(*STAND_INS)
def test_logging_out_ends_the_session_on_both_sides(forum, login, modtool, ring):
    login("--keep-password")
    [file] = session_files()
    stolen = file.read_bytes()
    assert "logged out" in modtool("login", forum.url, "--logout").stderr
    assert session_files() == [] and ring.kept == {}
    file.write_bytes(stolen)
    with pytest.raises(SessionExpired):
        list(account_for(forum.url).inbox())


def test_the_name_and_password_are_asked_for(forum, modtool, monkeypatch):
    monkeypatch.delenv("MODTOOL_PASSWORD")
    result = modtool("login", forum.url, input=f"Mod\n{PASSWORD}\n")
    assert "Logged in" in result.stderr and PASSWORD not in result.output


def test_a_form_is_not_sent_back_in_the_second_of_its_making(forum, login):
    forum.has_form_delay = True
    assert "Logged in" in login()


def test_a_captcha_gets_the_paste_route(forum, login):
    forum.users["Mod"].failed_logins = 3
    said = login(status=1)
    assert "CAPTCHA" in said and "paste" in said and passwords_sent(forum) == 1


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (Response("<html><title>Just a moment...</title></html>", 403), "bot challenge"),
        (Response("<html><title>Just a moment...</title></html>"), "bot challenge"),
        (Response("<html><body>Powered by vBulletin</body></html>"), "not a forum that modtool can log in to"),
    ],
)
def test_a_challenge_or_another_engine_gets_the_paste_route(forum, login, page, words):
    forum.on_request = lambda request: page
    said = login(status=1)
    assert words in said and "paste" in said and len(forum.requests) == 1


def test_without_a_session_the_error_says_what_to_do(forum):
    with pytest.raises(ModtoolError) as error:
        account_for(forum.thread)
    assert [(fix.job, fix.arguments) for fix in error.value.fixes] == [("login", {"url": forum.thread})]
    with pytest.raises(ModtoolError, match="paste"):
        account_for(f"{forum.url}showthread.php?t=5")
    assert forum.requests == []


@pytest.mark.parametrize("way", ["action", 302, 307])
def test_nothing_goes_to_another_host(forum, login, way):
    with StandIn() as other:

        def lead_away(request):
            if way == "action":
                return Response(forum.answer(request).text.replace('action="./', f'action="{other.url}'))
            return Response("", way, [("Location", f"{other.url}ucp.php")]) if request.form else None

        forum.on_request = lead_away
        assert "another host" in login(status=1)
        forum.on_request = lambda request: None
        account = forum.log_in("Mod")
        forum.on_request = lambda request: redirect(other.url)
        with pytest.raises(ModtoolError, match="another host"):
            list(account.inbox())
        assert other.requests == [] and not session_for(other.url)


def test_a_session_made_over_https_never_goes_over_http():
    session = ForumSession(Login("https://forum.example/"))
    assert session.may_go_to("https://forum.example/a") and not session.may_go_to("http://forum.example/a")


def test_two_forums_on_one_host_keep_their_own_logins():
    for folder in ("", "games/"):
        ForumSession(Login(f"https://forum.example/{folder}", "phpbb", name=f"Mod of {folder}")).keep()
    assert account_for("https://www.forum.example/games/viewtopic.php?t=1").name == "Mod of games/"
    assert account_for("https://forum.example/games2/viewtopic.php?t=1").name == "Mod of "


def test_plain_http_off_this_computer_needs_consent(forum, login, monkeypatch):
    monkeypatch.setattr("modtool.venues.logins.is_loopback", lambda url: False)
    assert "--allow-http" in login(status=1) and forum.requests == []
    assert "Logged in" in login("--allow-http")


def test_requests_off_this_computer_are_paced(forum, monkeypatch):
    account, pauses = forum.log_in("Mod"), []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("time.sleep", pauses.append)
    list(account.inbox())
    assert pauses == []
    monkeypatch.setattr("modtool.venues.forum.client.is_loopback", lambda url: False)
    list(account.inbox())
    assert len(pauses) == 1


def test_reading_uses_the_session(forum, login, modtool):
    thread = forum.start_thread("Mod", body="For members.", is_members_only=True)
    assert "modtool login" in modtool("fetch", thread, status=1).stderr
    login()
    assert "For members." in modtool("fetch", thread).stdout


@on(*STAND_INS)
def test_a_kept_password_logs_in_again_and_is_dropped_once_refused(forum, login, ring):
    login("--keep-password")
    forum.expire_sessions()
    assert list(account_for(forum.url).inbox()) == [] and passwords_sent(forum) == 2
    forum.expire_sessions()
    forum.users["Mod"].password = "changed"
    for _ in range(2):
        with pytest.raises(SessionExpired):
            list(account_for(forum.url).inbox())
    assert passwords_sent(forum) == 3 and ring.kept == {}


def test_a_kept_password_whose_answer_was_lost_is_not_sent_again(forum, login, modtool, ring):
    login("--keep-password")
    forum.expire_sessions()
    forum.fail(3, after=False)  # the inbox, the login form, and then the password
    for words in ("cannot be reached", "no longer logged in"):
        with pytest.raises(ModtoolError, match=words):
            list(account_for(forum.url).inbox())
    assert passwords_sent(forum) == 2
    modtool("login", forum.url, "--logout")
    assert ring.kept == {}


def test_without_a_keyring_the_login_still_holds(forum, login):
    keyring.set_keyring(fail.Keyring())
    assert "no password can be kept" in login("--keep-password") and session_for(forum.url)


def test_a_cookie_that_is_replaced_on_each_use_survives_accounts_used_at_once(forum, login):
    login()
    seen = []

    def replace_cookie(request):
        seen.append(int(request.cookies.get("turn", 0)))
        response = forum.answer(request)
        response.headers.append(set_cookie("turn", seen[-1] + 1))
        return response

    forum.on_request = replace_cookie
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: list(account_for(forum.url).inbox()), range(9)))
    assert seen == list(range(9))


def test_an_account_in_use_does_not_undo_a_logout(forum, modtool):
    account = forum.log_in("Mod")
    modtool("login", forum.url, "--logout")
    with suppress(SessionExpired):
        list(account.inbox())
    assert session_files() == []


def test_a_damaged_session_is_replaced_by_logging_in(forum, login):
    login()
    session_files()[0].write_text('{"format": 1, "cook', encoding="utf-8")
    assert not session_for(forum.url)
    login()
    assert session_for(forum.url)


def test_reading_logs_in_again_with_a_kept_password(forum, login, modtool, ring):
    thread = forum.start_thread("Mod", body="For members.", is_members_only=True)
    login()
    forum.expire_sessions()
    assert "no longer logged in" in modtool("fetch", thread, status=1).stderr
    login("--keep-password")
    forum.expire_sessions()
    assert "For members." in modtool("fetch", thread).stdout and passwords_sent(forum) == 3
