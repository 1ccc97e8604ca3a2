import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import Modtool

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _own_post_store(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MODTOOL_CACHE_DIR", str(tmp_path_factory.mktemp("store")))


@pytest.fixture
def modtool(tmp_path, monkeypatch):
    """The command line, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Modtool(tmp_path)
