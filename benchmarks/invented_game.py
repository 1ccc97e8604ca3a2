"""An invented game of any size on a stand-in forum, and what its players do."""

import os
import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

from tests.helpers import Modtool
from tests.played import ForumGame, HeldClock
from tests.venues.forum.stand_in import StandIn

FIRSTS = [
    "Ashen",
    "Briny",
    "Crooked",
    "Dappled",
    "Elder",
    "Flinty",
    "Gilded",
    "Hasty",
    "Inky",
    "Jaunty",
    "Knotted",
    "Lucky",
]
LASTS = [
    "Anchor",
    "Bollard",
    "Compass",
    "Dinghy",
    "Ensign",
    "Fathom",
    "Grapnel",
    "Hawser",
    "Jib",
    "Keel",
    "Mast",
    "Oar",
]
TALK = "I think that the wagon was too quick and your read of it seems forced but who else would gain from this"
# For every thirteen players. The rest are townies.
ROLES = {"goon": 3, "cop": 1, "doctor": 1, "tracker": 1, "roleblocker": 1}
VERBS = {"goon": "kill", "cop": "investigate", "doctor": "protect", "tracker": "track", "roleblocker": "block"}
RULES = {"day_length": "30 days", "night_length": "12 hours", "prod_after": "never"}


class InventedGame(ForumGame):
    def __init__(self, modtool, forum, clock, players, posts):
        super().__init__(modtool, forum, clock)
        self.chance, self.posts_in_all = random.Random(players), posts
        self.names = self.chance.sample(["".join(pair) for pair in product(FIRSTS, LASTS)], players)
        powers = {role: number * players // 13 for role, number in ROLES.items() if number * players >= 13}
        roles = powers | {"townie": players - sum(powers.values())}
        setup = ", ".join(f"{number} {role}" for role, number in roles.items())
        for _ in range(forum.pms_a_page):  # as in any moderator's folders, so that each listing is a full page
            forum.send_pm("Mod", "Boss", "Last year's game", "Thanks!")
            forum.send_pm("Boss", "Mod", "Last year's game", "Thanks!")
        forum.deliver("Boss")
        clock.advance(days=30)
        self.file(self.names, rules=RULES, moderators=["Mod", "Boss"], title="Harbour", setup=setup, seed="5e" * 32)

    @property
    def living(self):
        return [seat.name for seat in self.state.living]

    def talk(self, share):
        """That share of the game's posts. One in twelve has a vote, and a few votes are doubts. Nobody is hammered."""
        living, votes = self.living, {}
        for turn in range(1, int(self.posts_in_all * share) + 1):
            author, target = self.chance.sample(living, 2)
            words = "\n".join(
                " ".join(self.chance.choices(TALK.split(), k=18)) + "." for _ in range(self.chance.randint(1, 4))
            )
            if turn % (4 * len(living)) == 0:
                self.say("Mod", _posted_count(votes, living))
            elif turn % 12 == 0 and Counter(votes.values())[target] < len(living) // 4:
                votes[author] = target
                self.say(author, f"{words}\n[b]Vote: {target}[/b]")
            elif turn % 200 == 7:
                self.say(author, f"{words}\nVote: {target}")
            else:
                self.say(author, f'[quote="{target}"]{words}[/quote]{words}' if turn % 3 == 0 else words)

    def hammer(self):
        target = next(seat.name for seat in self.state.living if seat.role == "vanilla-townie")
        self.vote(target, *(name for name in self.living if name != target))

    def act(self):
        """Each player with an ability sends an action, and then changes their mind."""
        townies = [seat.name for seat in self.state.living if seat.role == "vanilla-townie"]
        for seat in [*self.state.living] * 2:
            if seat.role in VERBS:
                self.write_to_mod(seat.name, f"Hi! I will {VERBS[seat.role]} {self.chance.choice(townies)}. Thanks")


def _posted_count(votes, living):
    wagons = {target: [] for target in votes.values()}
    for name in living:
        wagons.setdefault(votes.get(name, "Not voting"), []).append(name)
    return "\n".join(["[b]Vote count[/b]", *(f"{on} ({len(by)}): {', '.join(by)}" for on, by in wagons.items())])


@contextmanager
def invented_game(players, posts):
    clock = HeldClock()
    clock.time = datetime.now(UTC).replace(microsecond=0) - timedelta(days=30)
    forum = StandIn("Mod", "Boss", now=clock.now, posts_a_page=25, box_size=10_000)
    with tempfile.TemporaryDirectory() as name, forum:
        folder = Path(name).resolve()
        os.environ.update(MODTOOL_CACHE_DIR=str(folder / "store"), MODTOOL_CONFIG_DIR=str(folder / "config"))
        (folder / "game").mkdir()
        yield InventedGame(Modtool(folder / "game"), forum, clock, players, posts)
