"""No e-mail goes twice or is lost, wherever the connection or the program breaks off."""

import shutil
import socket
import threading
from contextlib import suppress

import pytest

from modtool.venues.email.folders import Folders
from modtool.venues.email.sendings import Sendings
from tests.venues.email.servers import needs_mail_servers

pytestmark = needs_mail_servers


class Killed(BaseException):
    pass


class BadLine:
    """Stands before the real server. At `words` from modtool, once, it hangs up or gives its own answer."""

    def __init__(self, port, words, answer=b"", is_passed_on=False):
        self.port, self.words, self.answer, self.is_passed_on = port, words, answer, is_passed_on
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"smtp://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                threading.Thread(target=self._relay, args=[near], daemon=True).start()

    def _relay(self, near):
        with suppress(OSError), near, socket.create_connection(("127.0.0.1", self.port)) as far:
            near.sendall(far.recv(9999))
            while data := near.recv(99999):
                if self.words and self.words in data:
                    self.words = None
                    if self.is_passed_on:
                        far.sendall(data)
                        far.recv(9999)
                    near.sendall(self.answer)
                    return
                far.sendall(data)
                near.sendall(far.recv(9999))


@pytest.fixture
def game(mail_game, monkeypatch):
    monkeypatch.setattr("modtool.cli.options.sleep", lambda seconds: None)
    mail_game.file("night")
    return mail_game


@pytest.fixture
def bad_line(game):
    lines = []

    def put_in(*how, **more):
        lines.append(BadLine(game.servers.ports["smtp"], *how, **more))
        game.log_in(smtp=lines[-1].url)

    yield put_in
    for line in lines:
        line.listener.close()


def each_has_one_role(game):
    for name, player in game.players.items():
        player.waits_for(f"role for {name}")
    game.servers.person("Last").writes(game.mod, "After all the others", "")
    return all(len(player.mail) == 1 for player in game.players.values())


@pytest.mark.parametrize("words", [b"mail FROM", b"rcpt TO"])
def test_a_connection_that_breaks_before_the_mail_costs_nothing(game, bad_line, words):
    bad_line(words)
    game("pms", "--send", "--yes", status=1)
    game("send", "--yes")
    assert each_has_one_role(game)


@pytest.mark.parametrize("words", [b"mail FROM", b"rcpt TO", b"data\r\n", b"\r\n.\r\n"])
def test_the_providers_limit_is_waited_out(game, bad_line, words):
    bad_line(words, b"421 4.7.0 Too many messages\r\n")
    game("pms", "--send", "--yes")
    assert each_has_one_role(game)


def test_a_mail_that_the_provider_refuses_is_not_called_sent(game, bad_line):
    bad_line(b"\r\n.\r\n", b"554 5.7.1 Looks like spam\r\n")
    assert "Looks like spam" in game("pms", "--send", "--yes", status=1).stderr
    game("send", "--yes")
    assert each_has_one_role(game)


@pytest.mark.parametrize("has_arrived", [True, False])
def test_where_the_last_answer_is_lost_the_moderator_is_asked(game, bad_line, has_arrived):
    bad_line(b"\r\n.\r\n", is_passed_on=has_arrived)
    game("pms", "Ann", "--send", "--yes", status=1)
    assert "not known whether" in game("send", "--yes", status=1).stderr
    game("send", "--done" if has_arrived else "--again", "role-pm/Ann", "--yes")
    game("pms", "--send", "--yes")
    assert each_has_one_role(game)


@pytest.mark.parametrize("step", [(Sendings, "note"), (Folders, "keep_copy")])
def test_a_program_that_is_killed_before_or_after_the_mail_goes_on_by_itself(game, monkeypatch, step):
    def killed(*arguments):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(*step, killed)
        game("pms", "--send", "--yes")
    game("send", "--yes")
    assert each_has_one_role(game)


def test_a_folder_that_has_lost_its_records_sends_no_role_again_and_knows_the_codes(game):
    game.roles = game.send_roles()
    shutil.rmtree(game.opened.records.folder)
    game("pms", "--send", "--yes")
    game.replies("Dan", "kill Cat")
    game.dawn()
    assert each_has_one_role(game) and game.dead == ["Cat"]


def test_no_name_or_title_adds_a_recipient_or_a_header(game):
    spy = game.servers.person("Spy")
    game.file("night", title=f"Zoë's =?utf-8?q?=0D=0ABcc:_{spy.address}?= {'long ' * 12}game")
    for mail in game.send_roles().values():
        assert mail["Bcc"] is None and "Zoë's" in mail["Subject"] and mail.as_bytes().isascii()
    assert each_has_one_role(game) and not spy.mail
