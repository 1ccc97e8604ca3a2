"""A game on a stand-in forum, with a clock that the test holds."""

from datetime import UTC, datetime, timedelta

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from tests.helpers import game_text

ROLES = {"Ann": "cop", "Bob": "doctor", "Cat": "vanilla-townie", "Dan": "goon", "Eve": "vanilla-townie"}
CAST = [{"name": name, "role": role} for name, role in ROLES.items()]


class HeldClock:
    def __init__(self):
        self.time = datetime(2027, 3, 1, 12, tzinfo=UTC)

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += timedelta(seconds=seconds)

    def advance(self, **length):
        self.time += timedelta(**length)


class ForumGame:
    """Mod is logged in and has opened the thread."""

    def __init__(self, modtool, forum, clock):
        self.modtool, self.forum, self.clock = modtool, forum, clock
        self.thread = forum.start_thread("Mod", body="Welcome to the harbour.")
        forum.log_in("Mod")

    def __call__(self, *words, **options):
        return self.modtool(*words, **options)

    def file(self, players=CAST, phase=None, rules=None, name="game.toml", **heading):
        """`phase` is "day" or "night", begun now; None leaves the game unstarted."""
        for player in players:
            member = player if isinstance(player, str) else player["name"]
            if member not in self.forum.users:
                self.forum.add_member(member)
        events = [{"type": phase, "number": 1, "post": 1, "time": self.clock.now()}] if phase else []
        self.modtool.write(name, game_text(players, events, rules, **{"thread": self.thread, **heading}))
        self.clock.advance(minutes=2)

    def say(self, author, body):
        self.clock.advance(seconds=5)
        return self.forum.reply(author, self.thread, body)

    def vote(self, target, *voters):
        for voter in voters:
            self.say(voter, f"[b]Vote: {target}[/b]")

    def write_to_mod(self, sender, body, subject="Hello", to="Mod"):
        self.clock.advance(seconds=5)
        return self.forum.send_pm(sender, to, subject, body)

    @property
    def opened(self):
        return OpenGame(self.modtool.folder / "game.toml", self.clock.now, sleep=self.clock.sleep)

    @property
    def state(self):
        return self.modtool.state

    @property
    def posted(self):
        """What the account has added to the thread."""
        return [post.source for post in self.forum.posts(self.thread)[1:] if post.author == "Mod"]

    def received(self, name):
        return [pm.body for pm in self.forum.pms(name) if pm.sender == "Mod"]

    @property
    def receipts(self):
        return {receipt.key: receipt.state for receipt in receipts(self.opened.records) if not receipt.void}
