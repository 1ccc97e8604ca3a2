"""What the installed servers do not say, from a scripted one. Its lines are written from the IRCv3 specifications."""

import logging
import socket
import threading
from base64 import b64decode
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime

import pytest

from modtool.errors import Outage
from modtool.venues.irc.address import channel_address
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.sasl import SaslLogin

WELCOME = ":s 001 Bot :Hello"
USUAL = {
    "USER": WELCOME,
    "JOIN": ":Bot!b@h JOIN #a\n:s 366 Bot #a :End",
    "WHO": ":s 352 Bot #a a h s Ann H :0 Ann\n:s 352 Bot #a b h s [Bob] H :0 Bob\n:s 315 Bot #a :End",
}
ECHOING = {"CAP LS": ":s CAP * LS :echo-message", "CAP REQ": ":s CAP * ACK :echo-message"}
WITH_SASL = {
    "CAP LS": ":s CAP * LS * :multi-prefix\n:s CAP * LS :sasl=EXTERNAL,PLAIN",
    "USER": "",
    "CAP REQ": ":s CAP * ACK :multi-prefix sasl",
    "AUTHENTICATE PLAIN": "AUTHENTICATE +",
    "CAP END": WELCOME,
}


@contextmanager
def scripted(script):
    """Gives the address of a server that answers lines by how they start, and the lines that it has got."""
    answers, got = USUAL | script, []

    def serve():
        with suppress(OSError), listener.accept()[0] as client, client.makefile(encoding="utf-8") as lines:
            for line in lines:
                got.append(line.strip())
                said = [answer for start, answer in answers.items() if line.startswith(start)]
                said += [":s PONG s :modtool"] if line.startswith("PING") else []
                client.sendall("".join(f"{one}\n" for one in said).replace("\n", "\r\n").encode())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"irc://127.0.0.1:{listener.getsockname()[1]}/a", got


@contextmanager
def connected(script, nick="Bot", login=None):
    with scripted(script) as (url, got):
        connection = ChannelConnection(channel_address(url), nick, lambda: datetime.now(UTC), login)
        with closing(connection):
            connection.open()
            yield connection, got


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (":s 707 Bot Ann :Too fast", "targets"),
        (":s 716 Bot ann :is in +g mode\n:s 717 Bot Ann :has been informed", "blocked"),
        (":s 401 Bot Ann :No such nick", "blocked"),
        (":s 987 Bot :Something new", "blocked"),
        (":s FAIL PRIVMSG SOMETHING_NEW :No", "blocked"),
        (":s NOTICE Bot :*** Message to Ann throttled due to flooding", "flood"),
        (":s NOTICE Bot :Your message to Ann was blocked", "blocked"),
        (":s 301 Bot Ann :Away", None),
        (":s 718 Bot Eve e@h :is messaging you", None),
        (":s 716 Bot {bob} :is in +g mode", None),
        (":Eve!e@h NOTICE Bot :*** Message to Ann throttled due to flooding", None),
    ],
)
def test_what_counts_as_a_refusal(answer, cause, monkeypatch):
    monkeypatch.setattr("modtool.venues.irc.connection.FLOOD_PAUSES", (0,))
    with connected({"PRIVMSG Ann": answer}) as (connection, _):
        refusal = connection.say("Hello", connection.members.named("Ann"))
        assert (refusal and refusal.cause) == cause
        assert connection.say("Hello", connection.members.named("[Bob]")) is None


def test_where_lines_come_back_one_that_does_not_has_not_arrived(monkeypatch):
    monkeypatch.setattr("modtool.venues.irc.connection.ECHO_SECONDS", 0.1)
    with connected(ECHOING | {"PRIVMSG #a": ":Bot!b@h PRIVMSG #a :Hello"}) as (connection, _):
        assert connection.say("Hello") is None and not connection.unread
        assert connection.say("Hello", connection.members.named("Ann"))


def test_a_channel_that_would_show_the_hosts_lines_to_operators_alone():
    with connected({"MODE": ":s 324 Bot #a +mnz", "PING": ":Op!o@h MODE #a +v Bot"}) as (connection, got):
        assert connection.say("First")
        connection.catch_up()
        assert connection.say("Second") is None
        assert [line for line in got if line.startswith("PRIVMSG")] == ["PRIVMSG #a :Second"]


def test_outsiders_ctcp_and_broken_lines_are_passed_over():
    lines = [":Uma!u@h PRIVMSG Bot :help", ":Ann!a@h PRIVMSG Bot :\x01VERSION\x01", ":Uma!u@h QUIT", ":s PRIVMSG", " "]
    lines += [":Ann!a@h PRIVMSG bot :" + "role\x01x\x01" * 50]
    with connected({"PING": "\n".join(lines)}) as (connection, got):
        connection.catch_up()
        assert [(line.nick, line.text, line.is_private) for line in connection.unread] == [("Ann", "role", True)]
        assert got[-1] == "PING :modtool"


@pytest.mark.parametrize(("casemapping", "is_same"), [("rfc1459", True), ("ascii", False)])
def test_the_servers_own_limits(casemapping, is_same):
    support = f":s 005 Bot NICKLEN=3 LINELEN=300 MODES=1 CASEMAPPING={casemapping} TARGMAX=PRIVMSG:1 :are supported"
    with connected({"USER": f"{WELCOME}\n{support}"}, nick="Botanist") as (connection, _):
        assert (connection.nick, connection.modes_per_command) == ("Bot", 1)
        assert 150 < connection.room(private=True) < 220
        assert bool(connection.members.named("{bob}")) == is_same


@pytest.mark.parametrize(("password", "last"), [("pässword 1", "AUTHENTICATE AG"), ("x" * 295, "AUTHENTICATE +")])
def test_sasl_comes_before_registering_and_is_not_logged(password, last, caplog):
    caplog.set_level(logging.DEBUG)
    login = SaslLogin("bot", password)
    with connected(WITH_SASL | {last: ":s 900 Bot b bot :Hello\n:s 903 Bot :Done"}, login=login) as (_, got):
        chunks = [line.split()[1] for line in got[: got.index("CAP END")] if line.startswith("AUTHENTICATE")][1:]
    assert b64decode("".join(chunks).removesuffix("+")).decode() == f"\0bot\0{password}"
    assert "PLAIN" in caplog.text and chunks[0] not in caplog.text and password not in repr(login)


@pytest.mark.parametrize(
    ("script", "said"),
    [({}, "offers no SASL"), (WITH_SASL | {"AUTHENTICATE AG": ":s 904 Bot :Failed"}, "its password")],
)
def test_a_host_that_cannot_log_in_does_not_join(modtool, monkeypatch, script, said):
    monkeypatch.setenv("MODTOOL_PASSWORD", "hunter2")
    with scripted(script) as (url, got):
        error = modtool("host", url, "--nick", "Bot", "--account", "bot", status=1).stderr
    assert said in error and "hunter2" not in error and "JOIN #a" not in got


def test_no_password_goes_in_clear_to_another_computer(modtool):
    with scripted(WITH_SASL) as (url, got):
        elsewhere = url.replace("127.0.0.1", "127.1")  # which is not known for loopback
        assert "Use ircs://" in modtool("host", elsewhere, "--nick", "Bot", "--account", "bot", status=2).stderr
    assert got == []


def test_a_server_that_drops_the_host_for_flooding_gets_the_pace_even_on_loopback():
    with connected({"PRIVMSG": "ERROR :Closing link (Excess Flood)"}) as (connection, _):
        assert connection.seconds_per_line == 0
        with pytest.raises(Outage, match="Excess Flood"):
            connection.say("Hello")
        assert connection.seconds_per_line == 2


def test_accounts_are_learned_in_each_way_that_a_server_tells_them():
    script = {
        "USER": f"{WELCOME}\n:s 005 Bot WHOX PREFIX=(qov)~@+ :are supported",
        "WHO": "",
        "WHO #a %cuhnfa": ":s 354 Bot #a a h Ann H~ ann\n:s 354 Bot #a b h Bob H+ 0\n"
        ":s 354 Bot #a e h Eve H 0\n:s 315 Bot #a :End",
        "PING": ":Cat!c@h JOIN #a cat :Cat\n:Dan!d@h JOIN #a * :Dan\n:Dan!d@h ACCOUNT dan\n"
        "@account=eve :Eve!e@h PRIVMSG Bot :role",
    }
    with connected(script) as (connection, _):
        connection.catch_up()
        accounts = {member.nick: member.account for member in connection.members}
        operators = [member.nick for member in connection.members if member.is_operator]
    assert accounts == {"Bot": None, "Ann": "ann", "Bob": None, "Eve": "eve", "Cat": "cat", "Dan": "dan"}
    assert operators == ["Ann"]
