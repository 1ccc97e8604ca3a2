import pytest

from modtool.desk.core.state import Desk
from tests.browser import CHROMIUM
from tests.desk.accessibility import Inspector
from tests.desk.client import Client
from tests.desk.visitor import visiting


@pytest.fixture
def _state(modtool, request):
    """In the folder of the fixture `modtool`, and on the held clock of the fixture `game` if the test has that."""
    state = Desk(modtool.folder)
    if "game" in request.fixturenames:
        clock = request.getfixturevalue("game").clock
        state.now, state.sleep = clock.now, clock.sleep
    return state


@pytest.fixture(scope="session")
def _inspector(request):
    return CHROMIUM and Inspector(request.getfixturevalue("chromium"))


@pytest.fixture
def client(_state, _inspector):
    """The desk with no browser. Where Chromium is installed, its pages are checked for accessibility all the same."""
    yield Client(_state, _inspector)
    for host in list(_state.hosts.values()):
        host.stop(seconds=5)


@pytest.fixture
def desk(_state, chromium):
    """The desk in a browser, for what needs its script or its layout."""
    with visiting(chromium, _state) as visitor:
        yield visitor
