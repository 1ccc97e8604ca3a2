"""What a game by e-mail costs, on Dovecot and OpenSMTPD, for a usual game and mailbox and for ten times both.

python -m benchmarks.mailbox
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from imapclient import IMAPClient

from modtool.app.mail.inbox import read_inbox
from modtool.app.mail.sending import with_account
from tests.helpers import Modtool, game_text, opened
from tests.venues.email.mail_game import ago
from tests.venues.email.servers import PASSWORD, MailServers

MOST_GROWTH = 12
LEAST_SECONDS = 0.1  # that any job is taken to cost
MOST_FOR_A_LOOK = 4  # requests, with two folders


def cpu_seconds(job):
    began = time.process_time()
    job()
    return time.process_time() - began


def requests_for(job):
    connect, clients = IMAPClient.__init__, []

    def counted(client, *arguments, **options):
        connect(client, *arguments, **options)
        clients.append(client._imap)

    with patch.object(IMAPClient, "__init__", counted):
        job()  # the host's first look
        before = sum(client.tagnum for client in clients)
        job()
    return sum(client.tagnum for client in clients) - before


def measure(servers, folder, size):
    os.environ.update(MODTOOL_CACHE_DIR=f"{folder}/store", MODTOOL_CONFIG_DIR=f"{folder}/config")
    modtool, mod, game = Modtool(folder), servers.person("Mod"), ("--game", folder / "game.toml")
    players = [servers.person(f"Player{number:03}") for number in range(13 * size)]
    cast = [
        {"name": one.name, "role": "doctor" if one is not players[0] else "goon", "email": one.address}
        for one in players
    ]
    night = {"type": "night", "number": 1, "time": ago(minutes=5)}
    modtool.write("game.toml", game_text(cast, [night], {"messages_by": "email"}))
    modtool("login", servers.url("imap"), "--smtp", servers.url("smtp"), "--user", mod.address, input=f"{PASSWORD}\n")
    with mod.imap() as imap:
        imap.create("Junk")
        for number in range(300 * size):
            imap.append("INBOX", None, None, f"From: shop@mail.test\r\nSubject: Offer {number}\r\n\r\nBuy.".encode())
    figures = {"sending the roles": cpu_seconds(lambda: modtool("pms", "--send", "--yes", *game))}
    for player in players[1:]:
        player.replies(mod, player.waits_for("Your code"), f"protect {players[0].name}")
    figures["reading the night"] = cpu_seconds(lambda: modtool("night", "--inbox", *game))
    hosted = with_account(opened(folder / "game.toml"))
    return figures, requests_for(lambda: read_inbox(hosted.reopened(), as_host=True))


def main():
    with MailServers() as servers, tempfile.TemporaryDirectory() as folder:
        measure(servers, Path(folder, "warm"), 1)  # so that no import is timed
        (usual, _), (tenfold, requests) = (measure(servers, Path(folder, str(size)), size) for size in (1, 10))
    growths = {job: tenfold[job] / max(usual[job], LEAST_SECONDS) for job in usual}
    for job, growth in growths.items():
        print(f"{job}: {usual[job]:.2f} s, {tenfold[job]:.2f} s, {growth:.1f} times")
    print(f"a look at which nothing is new: {requests} requests")
    return max(growths.values()) > MOST_GROWTH or requests > MOST_FOR_A_LOOK


if __name__ == "__main__":
    sys.exit(main())
