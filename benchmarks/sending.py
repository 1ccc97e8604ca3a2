"""How many requests sending and reading PMs cost a forum, on the stand-in for each engine.

python -m benchmarks.sending
"""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from modtool.app.core.kept import kept_messages
from modtool.app.core.outgoing import Outgoing
from modtool.app.mail import other_copy
from modtool.app.mail.inbox import read_inbox
from modtool.app.mail.sending import send, with_account
from modtool.app.plans import commit, sending
from tests.helpers import Modtool
from tests.played import ForumGame, HeldClock
from tests.venues.forum.stand_ins import STAND_INS

MOST_FOR_A_PM = 6
MOST_FOR_A_LOOK = 1  # for each list
LISTS = {"discourse": 3}  # it lists archived PMs apart, and those to oneself only among the sent
MOST_FOR_THE_CHECK = 7  # for another copy of the game, once in each command that sends
PLAYERS = ["Ann", "Anna", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida", "Jo", "Zoë", "Mr. O'Neil"]


@contextmanager
def game_on(engine):
    clock = HeldClock()
    with tempfile.TemporaryDirectory() as folder, STAND_INS[engine]("Mod", now=clock.now) as forum:
        os.environ.update(MODTOOL_CACHE_DIR=f"{folder}/store", MODTOOL_CONFIG_DIR=f"{folder}/config")
        game = ForumGame(Modtool(Path(folder)), forum, clock)
        game.file(PLAYERS, phase="night")
        for name in PLAYERS[:3]:
            game.say(name, "Good night.")
        send(with_account(game.opened))  # an untried engine's test PM goes once in a game
        yield game


def requests_for(game, job):
    """As a new command would do it, with nothing remembered but what is on disk."""
    before = len(game.forum.requests)
    job(with_account(game.opened))
    return len(game.forum.requests) - before


def check_and_send(game):
    """The requests of each of the two, in one command."""
    opened, before = with_account(game.opened), len(game.forum.requests)
    other_copy.look(opened)
    checked = len(game.forum.requests)
    send(opened, has_looked=True)
    return checked - before, len(game.forum.requests) - checked


def dearest_pm(game):
    """The check, and from finding the member to reading the PM back.

    Every other one is opened at once, which moves phpBB's copy.
    """
    costs = []
    for place, name in enumerate(PLAYERS):
        text = Outgoing(key=name, recipient=name, subject=f"Role for {name}", body=f"Hello {name}. You are a townie.")
        commit(game.opened, sending(game.opened, [text]))
        game.forum.on_request = lambda request, name=name, place=place: game.forum.deliver(name) if place % 2 else None
        costs.append(check_and_send(game))
        assert game.received(name) == [text.body] and game.receipts[name] == "sent"
        game.clock.advance(minutes=1)
    return [max(each) for each in zip(*costs, strict=True)]


def dearest_look(game):
    """Of five, a minute apart, once every player's PM has been read."""
    for name in PLAYERS:
        game.write_to_mod(name, "I pass tonight.")
    game.clock.advance(minutes=2)
    requests_for(game, read_inbox)
    assert len(kept_messages(game.opened)) == len(PLAYERS)
    costs = []
    for _ in range(5):
        game.clock.advance(minutes=1)
        costs.append(requests_for(game, read_inbox))
    return max(costs)


def main():
    is_over = False
    for engine in STAND_INS:
        with game_on(engine) as game:
            (check, pm), look = dearest_pm(game), dearest_look(game)
        print(f"{engine}: {pm} requests for a PM, {check} for the check, {look} for an unchanged inbox", flush=True)
        is_over |= pm > MOST_FOR_A_PM or check > MOST_FOR_THE_CHECK or look > MOST_FOR_A_LOOK * LISTS.get(engine, 1)
    limits = f"{MOST_FOR_A_PM}, {MOST_FOR_THE_CHECK} and {MOST_FOR_A_LOOK} a list"
    print(f"The limits are {limits}: {'exceeded' if is_over else 'kept'}.")
    return int(is_over)


if __name__ == "__main__":
    sys.exit(main())
