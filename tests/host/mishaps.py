"""A host that is started anew for each look, and suffers kills, outages and lost replies."""

from itertools import count
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.host.forum_host import forum_host

MISHAPS = ["kill", "lost reply", "outage"]


class Killed(BaseException):
    """Like SIGKILL, it gets past every handler that the host has."""


class UnluckyHost:
    def __init__(self, game, chance, monkeypatch, auto):
        self.game, self.chance, self.auto = game, chance, auto
        self.suffered, self._writes_left = [], None
        put_in_place = Path.replace

        def write_or_die(draft, target):
            if self._writes_left is not None:
                self._writes_left -= 1
                if self._writes_left < 0:
                    self.suffered.append("kill")
                    raise Killed
            return put_in_place(draft, target)

        monkeypatch.setattr(Path, "replace", write_or_die)
        self._mishaps = {"kill": self._kill, "lost reply": self._lose_a_reply, "outage": self._outage}

    def look(self):
        self.game.clock.advance(seconds=2)
        return forum_host(self.game.opened, auto=self.auto).look()

    def catch_up(self):
        """One look at which something may go wrong, and then, if it did, a sound one."""
        before = len(self.suffered)
        rarest_first = sorted(self.chance.sample(MISHAPS, len(MISHAPS)), key=self.suffered.count)
        self._mishaps[rarest_first[0]]()
        try:
            self.look()
        except (Killed, ModtoolError):
            assert len(self.suffered) > before, "it failed with no mishap"
        finally:
            self._writes_left, self.game.forum.spoils = None, lambda request: None
        if len(self.suffered) > before:
            self.look()

    def _kill(self):
        self._writes_left = self.chance.randint(0, 16)

    def _lose_a_reply(self):
        sends, lost = count(), self.chance.randint(0, 1)

        def spoils(request):
            if request.method == "POST" and next(sends) == lost:
                self.suffered.append("lost reply")
                return True, self.chance.choice([None, 502])
            return None

        self.game.forum.spoils = spoils

    def _outage(self):
        requests, first = count(), self.chance.randint(0, 14)

        def spoils(request):
            number = next(requests)
            if number == first:
                self.suffered.append("outage")
            return (False, 503) if number >= first else None

        self.game.forum.spoils = spoils
