"""A game by e-mail on the real mail servers, with its thread on a stand-in forum."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.helpers import game_text, opened
from tests.played import ROLES
from tests.venues.email.servers import PASSWORD
from tests.venues.forum.stand_in import StandIn


class MailGame:
    """Mod is logged in to their mailbox, and not to the forum."""

    def __init__(self, modtool, servers, forum):
        self.modtool, self.servers, self.forum = modtool, servers, forum
        self.thread = forum.start_thread("Mod", body="Welcome to the harbour.")
        self.mod, self.players = servers.person("Mod"), {name: servers.person(name) for name in ROLES}
        self.log_in()

    def __call__(self, *words, **options):
        return self.modtool(*words, **options)

    def __getitem__(self, name):
        return self.players[name]

    def log_in(self, imap=None, smtp=None):
        servers = [imap or self.servers.url("imap"), "--smtp", smtp or self.servers.url("smtp")]
        return self("login", *servers, "--user", self.mod.address, input=f"{PASSWORD}\n")

    def file(self, phase=None, rules=None, name="game.toml", addresses=(), deadline=None, **heading):
        """`phase` began a minute ago. `addresses` replaces some players' own."""
        given = {name: one.address for name, one in self.players.items()} | dict(addresses)
        cast = [{"name": one, "role": ROLES[one]} | ({"email": given[one]} if given[one] else {}) for one in ROLES]
        began = {"type": phase, "number": 1, "post": 1, "time": ago(minutes=1)}
        events = [began | ({"deadline": deadline} if deadline else {})] if phase else []
        heading = {"thread": self.thread, "title": "Harbour", **heading}
        self.modtool.write(name, game_text(cast, events, {"messages_by": "email", **(rules or {})}, **heading))

    def send_roles(self, *more):
        """Gives each player's role as it reached them."""
        self("pms", "--send", "--yes", *more)
        return {name: player.waits_for(f"role for {name}") for name, player in self.players.items()}

    def at_night(self, **given):
        self.file("night", **given)
        self.roles = self.send_roles()
        return self

    def replies(self, name, text, **headers):
        return self[name].replies(self.mod, self.roles[name], text, **headers)

    def dawn(self, status=0):
        return self("night", "--inbox", "--commit", status=status)

    @property
    def dead(self):
        return [seat.name for seat in self.modtool.state.seats if not seat.alive]

    @property
    def opened(self):
        return opened(self.modtool.folder / "game.toml")

    @property
    def all_that_is_stored(self):
        return "".join(path.read_text("utf-8") for path in self.opened.records.folder.glob("*.json"))


def ago(**length):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(**length)


@pytest.fixture
def mail_game(modtool, mail_servers, monkeypatch):
    monkeypatch.delenv("MODTOOL_PASSWORD", raising=False)
    with StandIn("Mod", *ROLES) as forum:
        yield MailGame(modtool, mail_servers, forum)
