"""A real InspIRCd on loopback, with the modules by which players and channels refuse messages."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.venues.irc.ngircd import Network, eventually

INSPIRCD = shutil.which("inspircd") or shutil.which("inspircd", path="/usr/sbin")
needs_inspircd = pytest.mark.skipif(not INSPIRCD, reason="inspircd is not installed")

MODULES = "cap ircv3 ircv3_echomessage namesx services_account callerid muteban silence"
CONFIG = """
<server name="irc.test" description="A test" network="Test">
<admin name="Test" nick="Test" email="test@example.org">
<bind address="127.0.0.1" port="{port}" type="clients">
<connect allow="*" localmax="99" globalmax="99" resolvehostnames="no" useident="no" {flood_limit}>
<dns server="127.0.0.1" timeout="1">
<path datadir="{folder}" logdir="{folder}" runtimedir="{folder}">
<limits maxnick="16">
"""


class InspircdNetwork(Network):
    flood_limit = 'threshold="1000" commandrate="1000000"'

    def _start_server(self, folder, certificate):
        config = CONFIG.format(port=self.port, folder=folder, flood_limit=self.flood_limit)
        config += "".join(f'<module name="{name}">\n' for name in MODULES.split())
        (path := folder / "inspircd.conf").write_text(config, encoding="utf-8")
        self._start([INSPIRCD, "--nofork", "--nopid", "--runasroot", "--config", path], folder)

    def __enter__(self):
        eventually(lambda: "is now running" in self.output(), self.output)
        return self

    def clients_named(self, names):
        """Connect them all at once, since this server lets clients in only on the second."""
        with ThreadPoolExecutor(len(names)) as pool:
            return dict(zip(names, pool.map(self.client, names), strict=True))
