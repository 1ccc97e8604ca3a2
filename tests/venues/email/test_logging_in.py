"""Logging in to a mailbox: encryption, certificates, and where the password goes."""

import os
import socket
import threading
from pathlib import Path

import keyring
import pytest

from modtool.venues.email import kept
from modtool.venues.email.servers import Server, servers_of
from tests.mail.test_login import MemoryKeyring
from tests.venues.email.servers import DOMAIN, PASSWORD, needs_mail_servers

ADDRESS = f"mod@{DOMAIN}"


def log_in(modtool, imap, smtp, *more, password=PASSWORD, status=0):
    return modtool("login", imap, "--smtp", smtp, "--user", ADDRESS, *more, input=f"{password}\n", status=status).stderr


@pytest.fixture
def elsewhere(monkeypatch):
    """The servers are taken to be on another computer."""
    monkeypatch.setattr("modtool.venues.email.servers.is_loopback", lambda url: False)


@pytest.fixture
def trusted(mail_servers, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(mail_servers.folder / "authority.pem"))
    return mail_servers


@needs_mail_servers
@pytest.mark.parametrize("services", [("imaps", "smtps"), ("imap", "starttls")])
def test_roles_go_by_tls_from_the_start_or_by_starttls(mail_game, trusted, elsewhere, services):
    mail_game.log_in(*(trusted.url(service) for service in services))
    assert all("with ESMTPSA" in str(mail.get_all("Received")) for mail in mail_game.at_night().roles.values())


@needs_mail_servers
@pytest.mark.parametrize("services", [("imaps", "smtp"), ("imap", "smtps")])
@pytest.mark.parametrize("is_loopback", [True, False])
def test_a_certificate_that_is_not_trusted_is_refused(modtool, mail_servers, services, is_loopback, monkeypatch):
    monkeypatch.setattr("modtool.venues.email.servers.is_loopback", lambda url: is_loopback)
    assert "certificate" in log_in(modtool, *map(mail_servers.url, services), status=1)
    assert not kept.kept_mailboxes()


@needs_mail_servers
def test_a_certificate_for_another_name_is_refused(modtool, trusted):
    assert "certificate" in log_in(modtool, trusted.url("imaps", "localhost"), trusted.url("smtp"), status=1)


@needs_mail_servers
def test_a_server_elsewhere_that_sends_without_tls_is_refused(modtool, trusted, elsewhere):
    assert "no encryption" in log_in(modtool, trusted.url("imaps"), trusted.url("smtp"), status=1)


def test_an_imap_server_elsewhere_without_tls_is_not_sent_the_password(modtool, elsewhere):
    heard = []

    def serve():
        with listener.accept()[0] as connection, connection.makefile("rb") as lines:
            connection.sendall(b"* OK ready\r\n")
            for line in lines:
                heard.append(line)
                connection.sendall(b"* CAPABILITY IMAP4rev1\r\n" + line.split()[0] + b" OK done\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        imap = f"imap://127.0.0.1:{listener.getsockname()[1]}"
        assert "no encryption" in log_in(modtool, imap, "smtp://127.0.0.1:1", status=1)
    assert heard and not any(b"LOGIN" in line or PASSWORD.encode() in line for line in heard)


@needs_mail_servers
def test_a_wrong_password_is_told_and_nothing_is_kept(modtool, trusted):
    assert "app password" in log_in(modtool, trusted.url("imaps"), trusted.url("smtps"), password="wröng", status=1)
    assert not kept.kept_mailboxes()


@needs_mail_servers
def test_the_password_is_kept_only_in_the_keyring_and_only_when_asked(mail_game, monkeypatch):
    keyring.set_keyring(ring := MemoryKeyring())
    game, servers = mail_game, mail_game.servers
    game.file("night")
    monkeypatch.setattr(kept, "_typed", {})  # as at the next command
    assert "--keep-password" in game("pms", "--send", "--yes", status=1).stderr and not ring.kept
    game("login", game.mod.address, "--keep-password", input=f"{PASSWORD}\n")
    monkeypatch.setattr(kept, "_typed", {})
    game.send_roles()
    files = [*Path(os.environ["MODTOOL_CONFIG_DIR"]).rglob("*"), *game.modtool.folder.rglob("*")]
    assert not any(PASSWORD.encode() in path.read_bytes() for path in files if path.is_file())
    assert list(ring.kept.values()) == [PASSWORD]
    game("login", servers.url("imap"), "--logout")
    assert not ring.kept and not kept.kept_mailboxes()


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["mod@example.org"], "IMAP and SMTP servers"),
        (["mod@hotmail.co.uk"], "lets no program in with a password"),
        (["imaps://127.0.0.1:1", "--user", "mod@example.org"], "IMAP and SMTP servers"),
        (["imaps://127.0.0.1:1", "--smtp", "https://127.0.0.1", "--user", "mod@example.org"], "smtps://"),
        (["imaps://mod:secret@127.0.0.1:1", "--smtp", "127.0.0.1:1", "--user", "mod@example.org"], "no password in it"),
        (["imaps://127.0.0.1:1", "--smtp", "127.0.0.1:1", "--user", "mod"], "whole address"),
    ],
)
def test_a_slip_is_told_before_the_password_is_asked_for(modtool, words, says):
    told = modtool("login", *words, status=1).stderr
    assert says in told and "Password:" not in told and "secret" not in told


def test_a_known_providers_servers_follow_from_the_address():
    assert servers_of("Mod@GMail.com") == ("imaps://imap.gmail.com", "smtps://smtp.gmail.com")
    imap, smtp = map(Server.of, servers_of("mod@icloud.com"), ("imap", "smtp"))
    assert (imap.user, imap.begins_with_tls, smtp.port, smtp.needs_starttls) == ("mod", True, 587, True)
