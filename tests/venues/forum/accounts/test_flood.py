"""Learning the flood limit: as quick as the forum allows, with few tries that it turns away."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.venues.forum.accounts import account_for
from modtool.venues.forum.accounts.flood import FloodTimer
from modtool.venues.venue import TooSoon
from tests.played import HeldClock
from tests.venues.forum.stand_ins import STAND_INS


class Sender:
    """Writes in a row to a forum that does not say its limit. Each try takes `delay` to get there and back."""

    def __init__(self, delay):
        self.timer, self.delay, self.now, self.last = FloodTimer(), delay, 1e6, 0

    def write(self, count, limit):
        """Gives the seconds a write, and the refusals."""
        start, refusals = self.now, 0
        for _ in range(count):
            while True:
                tried = self.now = self.now + self.timer.left(self.now)
                self.now += self.delay
                if self.now - self.last >= limit:
                    break
                self.timer, refusals = self.timer.after_refusal(tried, self.now), refusals + 1
                self.now += 1 if not self.timer.left(self.now) else 0
            self.timer, self.last = self.timer.after_write(tried, self.now), self.now
        return (self.now - start) / count, refusals


@given(first=st.integers(0, 120), then=st.integers(0, 120), delay=st.floats(0.01, 1))
def test_any_limit_is_learnt_and_learnt_again_when_it_changes(first, then, delay):
    sender = Sender(delay)
    for limit, most_refusals in ((first, 8), (then, 12)):
        assert sender.write(30, limit)[1] <= most_refusals
        seconds, refusals = sender.write(30, limit)
        assert refusals <= 4 and seconds <= 1.5 * limit + 2 + delay


@pytest.mark.parametrize(("limit", "most_refusals"), [(3, 2), (15, 4), (30, 4), (60, 5)])
def test_the_usual_limits_cost_no_time(limit, most_refusals):
    seconds, refusals = Sender(0.05).write(13, limit)
    assert refusals <= most_refusals and seconds <= limit


def test_a_write_from_a_browser_is_not_taken_for_a_longer_limit():
    sender = Sender(0.05)
    sender.write(8, 15)
    sender.now = sender.last = sender.now + 3600
    seconds, refusals = sender.write(4, 15)
    assert refusals == 1 and seconds < 16


@pytest.mark.parametrize("engine", STAND_INS)
def test_the_limit_is_kept_for_the_next_run_and_the_next_login(engine):
    clock = HeldClock()
    with STAND_INS[engine]("Mod", "Ann", now=clock.now, flood_seconds=30) as forum:

        def send(number):
            account = account_for(forum.url, clock.now)
            ann = account.find_member("Ann", None)
            while True:
                try:
                    return account.send_pm(ann, f"Night {number}", "Nothing happened.")
                except TooSoon as flood:
                    clock.sleep(flood.seconds)

        assert forum.log_in("Mod").pace() == 0
        for number in range(3):
            send(number)
        assert 30 <= forum.log_in("Mod").pace() <= 32
        before = len(forum.requests)
        send(3)
        assert sum(request.method == "POST" for request in forum.requests[before:]) == 1
        assert (forum.all_pms[3].time - forum.all_pms[2].time).total_seconds() <= 32
