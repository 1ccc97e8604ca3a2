"""What somebody who is not logged in can see."""

from contextlib import closing

from modtool.errors import ModtoolError, Outage
from modtool.progress import Progress
from modtool.venues.forum import addresses
from modtool.venues.forum.client import Client
from modtool.venues.forum.clock import ForumClock
from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.reading.visit import Visit


def guest_can_read(url: str, clock: ForumClock) -> bool:
    """Asks for the thread's first page with no session, and keeps nothing. Raises Outage if there is no answer."""
    address = addresses.address_of(url := addresses.checked(url))
    home = address.home if address else url
    with closing(Visit(Client(home, clock), Progress(), [], may_log_in=False)) as visit:
        try:
            page = visit.page(f"{home}.json" if addresses.engine_by_shape(url) is DISCOURSE else home, home)
        except Outage:
            raise
        except ModtoolError:
            return False
    return bool(page.entries)
