"""The host needs nothing of a venue but its interface."""

from dataclasses import replace

from modtool.app.core.open_game import OpenGame
from modtool.host.log import HostLog
from modtool.host.loop import Host
from modtool.venues.venue import Member
from tests.helpers import game_text
from tests.played import CAST, ROLES, HeldClock
from tests.venues.in_memory import Board, MemoryVenue


def test_a_whole_game_is_hosted_at_a_venue_that_the_product_has_never_met(modtool):
    clock, rules = HeldClock(), {"day_length": "24 hours", "night_length": "12 hours"}
    board = Board(["Mod", *ROLES], clock.now)
    board.post("Mod", "Welcome.")
    modtool.write("game.toml", game_text(CAST, (), rules, thread="the-board", seed="a" * 64))
    opened = OpenGame(modtool.folder / "game.toml", clock.now, sleep=clock.sleep)
    host = Host(replace(opened, venue=MemoryVenue(board, "Mod")), True, HostLog(opened))

    def then(*, votes=(), pms=(), hours=0.1):
        clock.advance(minutes=1)
        for voter, target in votes:
            board.post(voter, f"<b>Vote: {target}</b>")
        for sender, words in pms:
            MemoryVenue(board, sender).send_pm(Member("Mod", "Mod"), "Hello", words)
        clock.advance(hours=hours)
        host.look()

    def received(name):
        return [pm.body for pm in board.pms if pm.to == name]

    then()
    assert [len(received(name)) for name in ROLES] == [1] * 5 and "Cop" in received("Ann")[0]
    assert board.posts[0].html.startswith("Welcome.") and "Eve" in board.posts[0].html
    then(pms=[(name, "confirm") for name in ROLES])
    then(votes=[(voter, "Cat") for voter in ("Ann", "Bob", "Dan")])
    assert any("Cat" in post.html and "Vanilla Townie" in post.html for post in board.posts[1:])
    then(pms=[("Dan", "kill Eve"), ("Ann", "investigate Dan"), ("Bob", "protect Ann")])
    assert "kill Eve" in received("Dan")[-1]
    then(hours=12)
    assert "Dan" in received("Ann")[-1] and [seat.name for seat in modtool.state.living] == ["Ann", "Bob", "Dan"]
    then(votes=[("Ann", "Dan"), ("Bob", "Dan")])
    assert modtool.state.phase == "over" and "won by the Town" in board.posts[-1].html
    assert len({(pm.to, pm.body) for pm in board.pms if pm.sender == "Mod"}) == sum(len(received(n)) for n in ROLES)
