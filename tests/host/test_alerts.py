"""Alerts, as a web server on loopback receives them."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from modtool.host.forum_host import forum_host
from modtool.venues.alerts import address_from
from tests.host.test_host import auto, dead, start, tell
from tests.played import ROLES

TOKEN = "sesame-7391"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        alert, phone = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        phone.is_answering.wait(20)
        phone.alerts += [f"{alert['title']}: {alert['message']}"] * (phone.status == 200)
        self.send_response(phone.status)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Phone(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"json://127.0.0.1:{self.server_port}/{TOKEN}"
        self.alerts, self.status, self.is_answering = [], 200, threading.Event()
        self.is_answering.set()

    def news(self):
        new, self.alerts = self.alerts, []
        return "\n".join(new)


@pytest.fixture
def phone():
    with Phone() as phone:
        threading.Thread(target=phone.serve_forever, args=[0.02], daemon=True).start()
        yield phone
        phone.shutdown()


def turn_on(game, phone):
    assert TOKEN not in game("login", "--alerts", phone.address).stderr
    assert "This is a test" in phone.news()


def test_each_cause_is_told_once_and_gives_nothing_away(game, phone):
    def after(**pause):
        game.clock.advance(**pause)
        auto(game)
        news = phone.news()
        assert not any(word in news for word in (*ROLES, "goon", "kill", "Zed", "bulletproof"))
        return news

    start(game, "night")
    turn_on(game, phone)
    game.write_to_mod("Bob", "protect Ann")
    assert after(minutes=1) == ""
    game.write_to_mod("Ann", "Is anyone bulletproof?")
    assert "written to you" in after(minutes=1)
    game.write_to_mod("Ann", "Well, is anyone?")
    assert after(hours=2) == ""
    game.write_to_mod("Cat", "Can I be replaced?")
    assert "written to you" in after(minutes=1)

    game.write_to_mod("Dan", "kill Zed")
    phone.status = 500
    assert after(hours=23) == "" and "alert could not be sent" in game.modtool.read("game.toml.records/host.log")
    phone.status = 200
    assert "has a question" in after(minutes=2)
    assert after(hours=2) == ""
    tell(game, "1")
    game.forum.users["Eve"].takes_pms = False
    after(minutes=1)
    game.write_to_mod("Eve", "alive")
    assert "could not be delivered" in after(minutes=1)
    game.forum.box_size = len(game.forum.pms("Mod"))
    assert "box is full" in after(minutes=1)
    assert after(hours=2) == ""
    assert not any(TOKEN.encode() in file.read_bytes() for file in game.modtool.folder.rglob("*") if file.is_file())


def test_on_a_shared_account_the_hosts_own_pms_are_no_sign_that_the_moderator_has_looked(game, phone):
    game.file(phase="day", moderators=["Mod"], rules={"prod_after": "never"})
    turn_on(game, phone)
    for _ in range(3):
        game.clock.advance(hours=2)
        game.write_to_mod("Ann", "Is anyone bulletproof?")
        auto(game)
    assert phone.news().count("written to you") == 1


def test_an_ended_session_is_told_at_once_and_another_fault_when_it_lasts(game, phone):
    def fails(**pause):
        game.clock.advance(**pause)
        game("host", "--once", status=1)
        return phone.news()

    start(game)
    turn_on(game, phone)
    for _ in range(2):
        game.forum.expire_sessions()
        assert "logged the host out" in fails(hours=2) and fails(hours=2) == ""
        game.forum.log_in("Mod")
        auto(game)
    game.modtool.write("game.toml", game.modtool.read("game.toml") + "[[oops")
    assert [fails(minutes=10) for _ in range(2)] == ["", ""]
    assert "unable to go on" in fails(minutes=10) and fails(hours=2) == ""


def test_the_game_does_not_wait_for_an_alert(game, phone):
    start(game, "night")
    turn_on(game, phone)
    phone.is_answering.clear()
    host = forum_host(game.opened, auto=True)
    with host.in_charge():
        game.write_to_mod("Eve", "I am away tomorrow.")
        game.write_to_mod("Dan", "kill Cat")
        host.look()
        game.clock.advance(hours=25)
        host.look()
        assert (dead(game), phone.alerts) == (["Cat"], [])
        phone.is_answering.set()
    assert "written to you" in phone.news()


def test_an_address_is_kept_only_if_it_works_and_is_never_quoted(modtool, phone, caplog):
    phone.status = 404
    for typed, said in [(phone.address, "not kept"), (TOKEN, "ntfy.sh/TOPIC"), (f"{TOKEN}@mail.example", "mailtos")]:
        refusal = modtool("login", "--alerts", typed, status=1).stderr
        assert said in refusal and TOKEN not in refusal + caplog.text
    assert "No address" in modtool("login", "--alerts", "test", status=1).stderr
    phone.status = 200
    modtool("login", "--alerts", f" <{phone.address}> ")
    modtool("login", "--alerts", "test")
    assert len(phone.alerts) == 2 and "Alerts are off" in modtool("login", "--alerts", "off").stderr
    modtool("login", "--alerts", "test", status=1)
    modtool("login", status=2)


def test_addresses_as_people_copy_them():
    """They are only read, so nothing leaves."""
    hook = f"webhooks/{'1' * 18}/{'a' * 68}"
    copied = {
        "Discord": [f"https://discord.com/api/{hook}", f"https://ptb.discord.com/api/v10/{hook}"],
        "ntfy": ["ntfy.sh/harbour-4f9", "https://ntfy.sh/harbour-4f9", "http://www.ntfy.sh/harbour-4f9"],
        "Telegram": ["tgram://123456:AAbb-c/42", "https://api.telegram.org/bot123456:AAbb-c/sendMessage?chat_id=42"],
        "E-Mail": ["mailtos://quill:abcdefgh@gmail.com"],
    }
    for service, addresses in copied.items():
        assert {address_from(one).service for one in addresses} == {service}


def test_the_host_does_not_load_apprise_before_it_has_an_alert():
    check = "import sys, modtool.host.forum_host; sys.exit('apprise' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
