"""Whole games of random play, through the commands, from `new` to a win."""

import random
import re
from itertools import takewhile

import pytest

from modtool.game.events.phases import Day
from modtool.game.events.seats import Death
from modtool.game.ledger import Ledger
from modtool.night.by_day import ATTACK
from modtool.roles.knowledge import title_of
from modtool.roles.seats import abilities_of
from tests.helpers import IS_THOROUGH

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"]
LETTER = "Trust nobody."
GAMES = [
    ("classic", "newd3"),
    ("blitz", "2 goon, cop, 1-shot vigilante, doctor, lover vt, lover vt, universal-backup, vengeful"),
    ("red-vote", "goon, mafia roleblocker, sk, tycoon, celebrity, tracker, bus-driver, hider, vt"),
    ("village", "village + psychic"),
    ("table", "random-mix"),
    ("classic", "mafia goon, mafia JOAT (ninja/roleblocker), 2 werewolf goon, seer, cop, governor, informed vt, vt"),
    ("classic", "mafia 1-shot strongman, jester, survivor, lyncher, day cop, 1-shot desperado, 1-shot dayvig, doc, vt"),
    ("classic", "cult-leader, arsonist, poisoner, firefighter, poison-doctor, shield, insane cop, kill-detective, vt"),
    (
        "blitz",
        "mafia-a tailor, mafia-b goon, psychologist, traffic-analyst, role-watcher, loud checker, vig, 2 vt",
    ),
    ("classic", "goon, mafia 1-shot ninja tracker, inventor, messenger, armor-1 vt, accuracy-60 vt, doctor, 2 vt"),
    ("classic", "cult-leader, poisoner, poison-healer, messenger, inventor, naive cop, 3 vt"),
]
OWN_RULES = {
    GAMES[-2][1]: "attacks_from_day = 1\n",
    GAMES[-1][1]: 'leaderless_cult = "heir"\npoison_kills = "next-day"\n',
}
MAFIA_WINS = {"classic": "parity", "blitz": "majority", "red-vote": "majority", "village": "parity", "table": "parity"}


def winners_among(teams, mafia_wins):
    """By the manual's rules, from the team of each living player: None while the game goes on, and () for a draw."""
    threats = set(teams) - {"town", "jester", "survivor", "lyncher"}
    if not threats:
        return ("town",) if "town" in teams else ()
    if len(threats) > 1:
        return None
    (threat,) = threats
    lead = 2 * teams.count(threat) - len(teams)
    has_won = lead > 0 or "town" not in teams or (lead == 0 and (mafia_wins == "parity" or threat == "cult"))
    return (threat,) if has_won else None


def own_winners(game):
    """The seats that share the win by the manual's rules, whichever team has won."""
    died = [(event.player, event.cause) for event in game.events_of(Death)]
    for seat in game.state.seats:
        while_alive = list(takewhile(lambda death, seat=seat: death[0] != seat.name, died))
        has_won = {
            "survivor": seat.alive,
            "jester": (seat.name, "lynch") in died,
            "lyncher": (seat.target, "lynch") in while_alive,
        }
        if has_won.get(seat.team):
            yield seat


def assert_pms_name_only_partners(pms, game):
    for seat in game.state.seats:
        named = {name for name in NAMES if re.search(rf"\b{name}\b", pms[seat.name])}
        partners = {other.name for other in game.state.seats if other.team == seat.team != "town"}
        partners |= {other.name for other in game.state.seats if other.role == seat.role == "mason"}
        assert named - {seat.target, seat.partner} == partners | {seat.name}


class Table:
    def __init__(self, modtool, chance):
        self.modtool, self.chance, self.posts, self.lynched = modtool, chance, [], {}
        self.spent, self.pardoned = set(), set()

    @property
    def game(self):
        return Ledger.open(self.modtool.folder / "game.toml").game

    def post(self, author, html):
        self.posts.append(f"{author}: {html}")
        self.modtool.thread(*self.posts)

    def public(self, *arguments):
        """Runs a command whose text goes in the thread, where no living player's role may show."""
        ran, game = self.modtool(*arguments), self.game
        flipped = " ".join(title_of(game, seat) for seat in game.state.seats if not seat.alive)
        secrets = {title_of(game, seat) for seat in game.state.living}
        assert not [title for title in secrets if title in ran.stdout and title not in flipped]
        assert LETTER not in ran.stdout
        return ran.stderr

    def act_by_day(self):
        """The notes of the action that ended the game, if one did."""
        for name in NAMES:
            game = self.game
            others = [seat.name for seat in game.state.living if seat.name != name]
            attacks = [ATTACK] if game.rules.attacks_from_day else []
            for ability in (*abilities_of(game, game.state[name]), *attacks) if game.state[name].alive else ():
                by_day = ability.has("day") or ability is ATTACK
                ready = by_day and ability.verb != "pardon" and (name, 1) not in self.spent
                if ready and self.chance.random() < 0.6:
                    self.spent.add((name, ability.shots))
                    notes = self.public("record", "action", name, ability.verb, self.chance.choice(others))
                    self.post("Mod", "The day goes on.")
                    if "game is over" in notes:
                        return notes
        return None

    def pardon(self, outcome):
        governors = [seat.name for seat in self.game.state.living if seat.role == "governor"]
        condemned = {*(outcome["targets"] if outcome else ())} - {*governors}
        if governors and condemned and self.chance.random() < 0.4:
            self.public("record", "action", governors[0], "pardon", *condemned)
            self.pardoned.add((self.game.state.number, *condemned))

    def day(self):
        if notes := self.act_by_day():
            return notes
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
        self.pardon(self.lynched[game.state.number])
        notes = self.public("end-day", "--now", "--commit")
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
            usable = [ability for ability in usable if not ability.has("day")]
            if usable and self.chance.random() < 0.9:
                ability = self.chance.choice(usable)
                words = f"{ability.verb} {', '.join(self.chance.sample(others, ability.targets))}"
                words += f", {self.chance.choice(ability.gives)}" if ability.gives else ""
                words += f': "{LETTER}"' if ability.tells == "message" else ""
                lines.append(f"{seat.name}: {words}")
        self.modtool.write("actions.txt", "\n".join(lines))
        if self.modtool.json("night", "actions.txt")["questions"]:
            self.modtool.write("actions.txt", "")  # the rules have no answer; a quiet night needs none
        deaths = self.modtool.json("night", "actions.txt")["deaths"]
        notes = self.public("night", "actions.txt", "--commit")
        assert sorted(deaths) == sorted({s.name for s in game.state.living} - {s.name for s in self.game.state.living})
        if "game is over" not in notes:
            self.post("Mod", "A new day.")
            self.modtool("record", "day")
        return notes


@pytest.mark.parametrize("seed", range(3 if IS_THOROUGH else 1))
@pytest.mark.parametrize(("preset", "setup"), GAMES, ids=[f"{preset}{n}" for n, (preset, _) in enumerate(GAMES)])
def test_a_random_game_ends_in_a_win_that_the_ledger_bears_out(modtool, monkeypatch, preset, setup, seed):
    table = Table(modtool, random.Random(f"{preset} {seed}"))
    monkeypatch.setattr("modtool.app.setup.new_game.new_seed", lambda: table.chance.randbytes(32).hex())
    table.post("Mod", "Welcome.")
    modtool("new", "thread.jsonl", *NAMES, "--preset", preset, "--setup", setup)
    modtool.write(
        "game.toml", modtool.read("game.toml").replace("[rules]\n", f"[rules]\n{OWN_RULES.get(setup, '')}", 1)
    )
    modtool("deal")
    assert_pms_name_only_partners({name: modtool("pms", name).stdout for name in NAMES}, table.game)
    dealt = modtool.read("game.toml")
    modtool("record", table.game.rules.start)
    states = []
    for _ in range(40):
        notes = table.day() if modtool.state.phase == "day" else table.night()
        states.append(modtool.state)
        winners = winners_among([seat.team for seat in modtool.state.living], MAFIA_WINS[preset])
        assert ("game is over" in notes) == (winners is not None)
        if winners is not None:
            break
    modtool.write("last-post.txt", modtool("end-game", "--commit").stdout)
    assert "Verified" in modtool("verify", "last-post.txt").stdout
    modtool("check")

    game = table.game
    sharing = list(own_winners(game))
    assert game.events[-1].teams == (*winners, *(seat.team for seat in sharing))
    winning = [seat for seat in game.state.seats if seat.team in winners]
    assert set(game.events[-1].players) == {seat.key for seat in (*winning, *sharing)}
    replayed = [state for _, state in game.replay()]
    assert all(state in replayed for state in states)
    lynched = table.pardoned | {
        (state.number, event.player)
        for event, state in game.replay()
        if isinstance(event, Death) and event.cause == "lynch"
    }
    for day in (day for day in game.events_of(Day) if day.number in table.lynched):
        recount = modtool.json("votecount", "--day", day.number)["outcome"]
        assert {(day.number, name) for name in recount["targets"]} == {
            pair for pair in lynched if pair[0] == day.number
        }
        assert set(recount.pop("pardoned", ())) == {name for number, name in table.pardoned if number == day.number}
        assert table.lynched[day.number] in (None, recount)
    while modtool.read("game.toml") != dealt:
        modtool("undo")
