"""Whole games of random play, through the commands, from `new` to a win."""

import random

import pytest

from modtool.game.events.phases import Day
from modtool.game.events.seats import Death
from modtool.game.ledger import Ledger
from modtool.roles.catalogue import abilities_of

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"]
GAMES = [
    ("classic", "newd3"),
    ("blitz", "2 goon, cop, 1-shot vigilante, doctor, lover vt, lover vt, universal-backup, vengeful"),
    ("red-vote", "goon, mafia roleblocker, sk, tycoon, celebrity, tracker, bus-driver, hider, vt"),
    ("village", "village + psychic"),
    ("table", "random-mix"),
]


class Table:
    def __init__(self, modtool, chance):
        self.modtool, self.chance, self.posts, self.lynched = modtool, chance, [], {}

    @property
    def game(self):
        return Ledger.open(self.modtool.folder / "game.toml").game

    def post(self, author, html):
        self.posts.append(f"{author}: {html}")
        self.modtool.thread(*self.posts)

    def day(self):
        game = self.game
        living = [seat.name for seat in game.state.living]
        favourite = self.chance.choice(living)
        votes = {name: self.chance.choice([favourite, favourite, *living[:2]]) for name in living}
        if game.rules.voting == "private":
            self.modtool.write("ballots.txt", "".join(f"{voter}: vote {target}\n" for voter, target in votes.items()))
            return self.modtool("end-day", "ballots.txt", "--now", "--commit").stderr
        for voter, target in votes.items():
            self.post(voter, f'<b><font color="red">Vote: {target}</font></b>')
        self.lynched[game.state.number] = self.modtool.json("votecount")["outcome"]
        notes = self.modtool("end-day", "--now", "--commit").stderr
        if "record shot" in notes:
            shooter = notes.split("record shot ")[1].split()[0]
            notes = self.modtool("record", "shot", shooter, self.chance.choice(self.game.state.living).name).stderr
            if "game is over" not in notes:
                self.modtool("record", "night")
        return notes

    def night(self):
        game, lines = self.game, []
        for seat in game.state.living:
            others = [other.name for other in game.state.living if other is not seat]
            usable = [ability for ability in abilities_of(game, seat) if ability.targets <= len(others)]
            if usable and self.chance.random() < 0.9:
                ability = self.chance.choice(usable)
                lines.append(f"{seat.name}: {ability.verb} {', '.join(self.chance.sample(others, ability.targets))}")
        self.modtool.write("actions.txt", "\n".join(lines))
        if self.modtool.json("night", "actions.txt")["questions"]:
            self.modtool.write("actions.txt", "")  # the rules have no answer; a quiet night needs none
        deaths = self.modtool.json("night", "actions.txt")["deaths"]
        notes = self.modtool("night", "actions.txt", "--commit").stderr
        assert sorted(deaths) == sorted({s.name for s in game.state.living} - {s.name for s in self.game.state.living})
        if "game is over" not in notes:
            self.post("Mod", "A new day.")
            self.modtool("record", "day")
        return notes


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("preset", "setup"), GAMES, ids=[preset for preset, _ in GAMES])
def test_a_random_game_ends_in_a_win_that_the_ledger_bears_out(modtool, monkeypatch, preset, setup, seed):
    table = Table(modtool, random.Random(f"{preset} {seed}"))
    monkeypatch.setattr("modtool.cli.new.new_seed", lambda: table.chance.randbytes(32).hex())
    table.post("Mod", "Welcome.")
    modtool("new", "thread.jsonl", *NAMES, "--preset", preset, "--setup", setup)
    modtool("deal")
    dealt = modtool.read("game.toml")
    modtool("record", table.game.rules.start)
    states = []
    for _ in range(40):
        notes = table.day() if modtool.state.phase == "day" else table.night()
        states.append(modtool.state)
        if "game is over" in notes:
            break
    modtool.write("last-post.txt", modtool("end-game", "--commit").stdout)
    assert "Verified" in modtool("verify", "last-post.txt").stdout
    modtool("check")

    game = table.game
    teams = {seat.team for seat in game.state.living}
    winners = game.events[-1].teams
    assert teams == {"town"} if winners == ("town",) else set(winners) <= teams
    replayed = [state for _, state in game.replay()]
    assert all(state in replayed for state in states)
    lynched = {
        (state.number, event.player)
        for event, state in game.replay()
        if isinstance(event, Death) and event.cause == "lynch"
    }
    for day in game.events_of(Day) if table.lynched else ():
        recount = modtool.json("votecount", "--day", day.number)["outcome"]
        assert {(day.number, name) for name in recount["targets"]} == {
            pair for pair in lynched if pair[0] == day.number
        }
        assert table.lynched[day.number] in (None, recount)
    while modtool.read("game.toml") != dealt:
        modtool("undo")
