"""Real OpenSMTPD and Dovecot on loopback, and people who read and write mail there."""

import imaplib
import os
import re
import shutil
import smtplib
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP, default
from email.utils import formatdate, make_msgid
from itertools import count
from pathlib import Path
from uuid import uuid4

import pytest
import trustme

from tests.venues.irc.ngircd import eventually, free_port

PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/lib/dovecot"])
PROGRAMS = {name: shutil.which(name, path=PATH) for name in ("dovecot", "smtpd", "unshare", "submission-login")}
CAN_RUN = all(PROGRAMS.values()) and not subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode
needs_mail_servers = pytest.mark.skipif(not CAN_RUN, reason="it needs Dovecot and OpenSMTPD, and to be run as root")

PASSWORD = "correct horse"
DOMAIN = "mail.test"

_WRITTEN = count(1_700_000_000)  # a wrong clock, which only tells the order of mails that come within one second

DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/dovecot.log
protocols = imap submission
hostname = {domain}
submission_relay_host = 127.0.0.1
submission_relay_port = {smtp}
listen = 127.0.0.1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.key
auth_failure_delay = 0
mail_location = maildir:{folder}/mail/%n
mail_fsync = never
mail_max_userip_connections = 0
first_valid_uid = 1
passdb {{
  driver = static
  args = password={password_word}
}}
userdb {{
  driver = static
  args = uid=nobody gid=nogroup home={folder}/mail/%n
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  service_count = 0
  inet_listener imap {{
    port = {imap}
  }}
  inet_listener imaps {{
    port = {imaps}
  }}
}}
service submission-login {{
  inet_listener submission {{
    port = {starttls}
  }}
  inet_listener submissions {{
    port = {smtps}
    ssl = yes
  }}
}}
"""

# "refused" is no address at all. Mail for "gone" is taken, and then comes back.
SMTPD = """
table everyone {{ "@" = "nobody" }}
smtp limit max-mails 1000
filter strangers phase rcpt-to match rcpt-to regex "^refused" reject "550 5.1.1 No such user"
filter crowded phase rcpt-to match rcpt-to regex "^full" reject "452 4.2.2 Mailbox full"
filter checks chain {{ strangers, crowded }}
listen on 127.0.0.1 port {smtp} hostname {domain} filter checks
action deliver maildir "{folder}/mail/%{{dest.user:lowercase}}" virtual <everyone>
action fail mda "/bin/sh -c 'echo This account is closed; exit 67'" virtual <everyone>
match from any for rcpt-to regex "^gone" action fail
match from any for domain {domain} action deliver
"""


class MailServers:
    """Anyone at DOMAIN has a mailbox. Dovecot does the TLS for sending too, which fails in Debian 12's OpenSMTPD."""

    def __enter__(self):
        self.folder = folder = Path(tempfile.mkdtemp(prefix="mail"))  # pytest's own is closed to other users
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        (folder / "mail").chmod(0o777)
        self.ports = {name: free_port() for name in ("imap", "imaps", "smtp", "starttls", "smtps")}
        authority = trustme.CA()
        certificate = authority.issue_cert(
            "127.0.0.1", key_type=trustme.KeyType.RSA
        )  # OpenSMTPD 6.8 fails with the others
        authority.cert_pem.write_to_path(folder / "authority.pem")
        certificate.cert_chain_pems[0].write_to_path(folder / "server.pem")
        certificate.private_key_pem.write_to_path(folder / "server.key")
        (folder / "server.key").chmod(0o600)
        word = "{PLAIN.HEX}" + PASSWORD.encode().hex()
        values = {"folder": folder, "domain": DOMAIN, "password_word": word, **self.ports}
        (folder / "dovecot.conf").write_text(DOVECOT.format(**values), encoding="utf-8")
        (folder / "smtpd.conf").write_text(SMTPD.format(**values), encoding="utf-8")
        # OpenSMTPD's queue and socket have fixed paths, so it gets a view of its own of those two folders.
        apart = 'mount -t tmpfs none /var/spool && mount -t tmpfs none /run && exec "$0" -d -f "$1"'
        commands = [
            [PROGRAMS["dovecot"], "-F", "-c", folder / "dovecot.conf"],
            [PROGRAMS["unshare"], "--mount", "sh", "-c", apart, PROGRAMS["smtpd"], folder / "smtpd.conf"],
        ]
        with (folder / "log").open("wb") as log:
            self.processes = [subprocess.Popen(command, stdout=log, stderr=log) for command in commands]
        eventually(lambda: all(map(_is_open, self.ports.values())), lambda: (folder / "log").read_text("utf-8"))
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, service, host="127.0.0.1"):
        return f"{'smtp' if service == 'starttls' else service}://{host}:{self.ports[service]}"

    def person(self, name):
        """Someone with a new, empty mailbox."""
        return Person(self, name, f"{re.sub(r'[^a-z]', '', name.lower())}.{uuid4().hex[:8]}@{DOMAIN}")


def _is_open(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Person:
    def __init__(self, servers, name, address):
        self.servers, self.name, self.address = servers, name, address

    @property
    def _maildir(self):
        return self.servers.folder / "mail" / self.address.partition("@")[0]

    @property
    def mail(self):
        """What has reached their inbox, oldest first."""
        for _ in range(3):  # Dovecot may be moving a file from "new" to "cur"
            with suppress(FileNotFoundError):
                files = {path.name.partition(":")[0]: path for kind in ("new", "cur") for path in self._files(kind)}
                ordered = sorted(files.values(), key=lambda path: path.stat().st_mtime_ns)
                return [message_from_bytes(path.read_bytes(), policy=default) for path in ordered]
        raise AssertionError("the mailbox keeps changing")

    def _files(self, kind):
        return (self._maildir / kind).glob("*")

    def waits_for(self, words, count=1):
        """The newest mail with these words in its subject or text, once that many have come."""

        def found():
            theirs = [one for one in self.mail if words in f"{one['Subject']}\n{text_of(one)}"]
            return theirs[-1:] if len(theirs) >= count else None

        return eventually(found, lambda: f"{words!r} among {[text_of(one) for one in self.mail]}")[0]

    def writes(self, to, subject, text, **headers):
        """Send a mail, and wait until it has come. A header's dashes are written as underscores."""
        mail = EmailMessage(SMTP)
        named = {"From": f"{self.name} <{self.address}>", "To": to.address, "Subject": subject}
        named |= {"Message-ID": make_msgid(domain=DOMAIN), "Date": formatdate(next(_WRITTEN))}
        for name, value in (named | {name.replace("_", "-"): value for name, value in headers.items()}).items():
            mail[name] = value
        mail.set_content(text)
        with smtplib.SMTP("127.0.0.1", self.servers.ports["smtp"], "client.test") as smtp:
            smtp.sendmail(self.address, [to.address], mail.as_bytes())
        eventually(lambda: any(one["Message-ID"] == mail["Message-ID"] for one in to.mail), lambda: subject)
        return mail

    def replies(self, to, mail, text, **headers):
        """Answer above the quoted mail, as most mail programs do."""
        quote = "".join(f"> {line}\n" for line in text_of(mail).splitlines())
        body = f"{text}\n\nOn Mon, 4 Jan 2027 at 15:00, <{to.address}> wrote:\n{quote}"
        threading = {"In_Reply_To": mail["Message-ID"], "References": mail["Message-ID"]}
        return self.writes(to, f"Re: {mail['Subject']}", body, **threading | headers)

    @contextmanager
    def imap(self):
        with imaplib.IMAP4("127.0.0.1", self.servers.ports["imap"]) as imap:
            imap.login(self.address, PASSWORD)
            yield imap

    def files(self, mail, folder="INBOX", received=None):
        """Put a mail straight into one of their folders, as their server or its filters would."""
        with self.imap() as imap:
            imap.create(folder)
            when = imaplib.Time2Internaldate(received or datetime.now(UTC))
            assert imap.append(folder, None, when, mail if isinstance(mail, bytes) else mail.as_bytes())[0] == "OK"

    def count(self, search, folder="INBOX"):
        with self.imap() as imap:
            imap.select(folder, readonly=True)
            return len(imap.search(None, search)[1][0].split())


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n") if mail.get_body(("plain",)) else ""


def code_in(mail):
    return re.search(r"Your code: (\S+)", text_of(mail))[1]


@pytest.fixture(scope="session")
def mail_servers():
    with MailServers() as servers:
        yield servers
