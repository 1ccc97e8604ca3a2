import pytest

from tests.venues.email.mail_game import mail_game  # noqa: F401
from tests.venues.email.servers import mail_servers  # noqa: F401


@pytest.fixture(autouse=True)
def _no_password_from_outside(monkeypatch):
    monkeypatch.delenv("MODTOOL_PASSWORD", raising=False)
