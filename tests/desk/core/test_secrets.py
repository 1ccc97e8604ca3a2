"""With its secrets hidden, the desk is the same in two games that differ only in their secrets."""

import difflib
import re
import shutil
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count, islice
from random import Random
from uuid import uuid4

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from modtool.app.core.kept import keep_typed, takes_submissions
from modtool.desk.core.state import Desk
from modtool.variants import mechanics_of
from tests.desk.moderator import NINE
from tests.desk.onlooker import Onlooker
from tests.helpers import IS_THOROUGH
from tests.played import ForumGame, HeldClock
from tests.venues.forum.stand_in import StandIn

# Hal is voted out and Ida is killed by night. Their flips are public, so they have the same role in both games.
LYNCHED, KILLED = "Hal", "Ida"
OTHERS = NINE[:7]
MAFIA = ["goon", "godfather", "mafia rolecop"]
TOWN = ["townie", "townie", "cop", "doctor", "tracker", "governor", "vengeful townie", "day cop", "lynchproof townie"]
DECK = "2 werewolf, seer, robber, troublemaker, witch, drunk, insomniac, tanner, minion, 2 villager"


@dataclass(frozen=True)
class Kind:
    """Of game. With no setup, it is closed, and each of the two has its own."""

    rules: dict
    story: tuple[str, ...]
    plain_role: str | None = "townie"
    setup: str | None = None
    secret_rules: dict = field(default_factory=dict)


BY_DAY = ("begin", "vote", "end_day", "act", "dawn")
KINDS = {
    "classic": Kind(
        {}, BY_DAY, secret_rules={"doctor_capacity": "every", "chats": ["mafia: https://chat.example/den"]}
    ),
    "red-vote": Kind({"preset": "red-vote", "vote_marks": ["bold"], "messages_by": "pm"}, BY_DAY),
    "secret votes": Kind({"public_votes": False}, BY_DAY),
    "village": Kind({"preset": "village"}, ("begin", "act", "dawn", "vote", "end_day"), "villager", "village"),
    "table": Kind({"preset": "table"}, ("begin", "act", "dawn", "vote", "end_day"), "villager", "classic-mix"),
    "roulette": Kind({"preset": "roulette"}, ("begin", "act", "dawn", "vote"), setup="2 goon, 7 vanilla-townie"),
    "one-night": Kind({"preset": "one-night"}, ("begin", "act", "dawn", "act", "dawn", "vote", "end_day"), None, DECK),
}
# Each is a kind of game, how many steps of its story are played, and whether the moderator is logged in.
SCENES = [("classic", 2, False), ("village", 4, False), ("one-night", 2, True)]
if IS_THOROUGH:
    SCENES += [("classic", 0, True), ("classic", 4, True), ("red-vote", 5, False), ("secret votes", 2, True)]
    SCENES += [("village", 3, True), ("table", 2, True), ("roulette", 2, False), ("one-night", 7, True)]


class Forum(StandIn):
    """It numbers PMs apart from posts, as a real one does."""

    def send_pm(self, *arguments, **options):
        post_ids, self._ids = self._ids, count(1001 + len(self.all_pms))
        try:
            return super().send_pm(*arguments, **options)
        finally:
            self._ids = post_ids


class Story:
    """One of the two games. All that `self.secret` decides is something that the players may not know."""

    def __init__(self, game, kind, seed, sends):
        self.game, self.kind, self.secret, self.sends = game, kind, Random(seed), sends
        self._deal()
        if not sends:
            game("login", game.thread, "--logout")
        # These three are drawn anew at each launch.
        state = Desk(game.modtool.folder, game.clock.now, game.clock.sleep, key="k", cookie="c", token="t")
        self.desk = Onlooker(state, game.thread)

    def play(self, steps):
        start = self.game.clock.time
        for place, step in enumerate(("send_roles", *self.kind.story[:steps]), 1):
            getattr(self, step)()
            self.game.clock.time = start + timedelta(hours=place)  # sending more PMs takes longer
        self._write_unclearly()
        if self.sends and self.game.state.phase == "night":
            self.game("host", "--once")  # it answers the players, and may have a question
            self.game.clock.time = start + timedelta(hours=steps + 2)

    def _deal(self):
        kind, secret, game = self.kind, self.secret, self.game
        setup = kind.setup or ", ".join([*secret.choices(MAFIA, k=2), *secret.sample(TOWN, 5), "2 townie"])
        rules = kind.rules | {name: value for name, value in kind.secret_rules.items() if secret.random() < 0.5}
        game.file(NINE, rules=rules, setup=setup, seed=f"{secret.getrandbits(256):064x}", title="Harbour")
        game.forum.add_member("Uma")
        game("deal", *(f"--fix={name}={kind.plain_role}" for name in (LYNCHED, KILLED) if kind.plain_role))

    def send_roles(self):
        self.desk.open("pms").press("Preview the PMs")
        self._commit()

    def begin(self):
        self.desk.open("setup").press("Start the game").press("Continue")
        self._commit()

    def vote(self):
        """All who are needed vote for Hal. Where votes are secret, the others differ."""
        rules, living = self.game.opened.game.rules, [seat.name for seat in self.game.state.living]
        is_secret = not rules.public_votes
        voters = self.secret.sample(living, len(living)) if rules.voting == "private" else living
        for place, voter in enumerate(voters[:-2]):
            target = self.secret.choice(OTHERS) if is_secret and place == 0 else LYNCHED
            if rules.voting == "private":
                self._write(voter, f"vote {target}")
            elif is_secret or place < 5:
                self.game.vote(target, voter)
        if self.secret.random() < 0.5 and not self.kind.setup:
            self.game("record", "modifier", self.secret.choice(OTHERS), "--add", "hated")

    def end_day(self):
        self.desk.open("end-day")
        if self.desk.page.select("[name=early]"):
            self.desk.fill(early=True)
        self.desk.press("Preview")
        self.desk.read_in_private("Show the preview")  # or a governor would send the moderator back to it
        self._commit()

    def act(self):
        """The team kills Ida. Whoever else can act does so or not, in a way that changes no death."""
        acted = set()
        game = self.game.opened.game
        for offer in sorted(mechanics_of(game).offers(game), key=lambda offer: offer.verb != "kill"):
            is_kill = offer.verb == "kill"
            if offer.player not in acted and offer.blanks and (is_kill or self.secret.random() < 0.6):
                harmless = ([one for one in blank if not re.search("^$|Hal|Ida|load", one)] for blank in offer.blanks)
                picked = [KILLED] if is_kill else [self.secret.choice(blank or [""]) for blank in harmless]
                if offer.allows(picked) and len(set(picked)) == len(picked):
                    self._write(offer.player, offer.line(picked, "").partition(": ")[2])
                    acted.add(offer.player)
        self.acted = acted

    def dawn(self):
        game = self.game.opened.game
        for player, _, words in (line.partition(": ") for line in mechanics_of(game).passes(game)):
            if player not in self.acted:
                self._write(player, words)
        self.desk.open("night/dawn").press("Preview the")
        self._commit()

    def _write_unclearly(self):
        for sender in self.secret.sample(OTHERS, self.secret.randrange(3)):
            self._write(sender, self.secret.choice(["kill Ann or Bob", "vote Zebra", "What does my role do?", "done"]))

    def _write(self, sender, words):
        if self.sends:
            self.game.forum.send_pm(sender, "Mod", "Harbour", words)
        elif takes_submissions(self.game.opened.game):
            keep_typed(self.game.opened, f"{sender}: {words}")

    def _commit(self):
        before = self.game.modtool.read("game.toml"), self.game.receipts
        self.desk.click(self.desk.find(".bar .primary"))
        assert (self.game.modtool.read("game.toml"), self.game.receipts) != before, self.desk.reveal().text


def seen_in(game, monkeypatch, scene, seed, walk):
    """All that the desk answers in one game, and the game's file. Each has a new forum, and the same folder."""
    name, steps, sends = scene
    folder = game.modtool.folder
    for path in folder.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for kept in ("CACHE", "CONFIG"):
        monkeypatch.setenv(f"MODTOOL_{kept}_DIR", str(folder.with_name(uuid4().hex)))
    game.clock.time = HeldClock().time
    with Forum("Mod", now=game.clock.now) as forum:
        story = Story(ForumGame(game.modtool, forum, game.clock), KINDS[name], seed, sends)
        story.play(steps)
        story.desk.walk(walk)
    return story.desk.seen, game.modtool.read("game.toml")


def differences(one, other):
    for (asked, answer), (also_asked, other_answer) in zip(one, other, strict=False):
        if asked != also_asked:
            yield f"The walks part at {asked} and {also_asked}."
            return
        if lines := list(difflib.unified_diff(answer.splitlines(), other_answer.splitlines(), n=0))[2:]:
            yield from [asked, *lines[:8]]


@pytest.mark.parametrize("scene", SCENES, ids=str)
@settings(max_examples=1, phases=[Phase.generate])
@given(seeds=st.lists(st.integers(0, 2**32), min_size=3, max_size=3, unique=True))
def test_two_games_that_differ_only_in_their_secrets_give_the_same_pages(game, monkeypatch, scene, seeds):
    monkeypatch.setattr("modtool.desk.core.work.PATIENCE_SECONDS", 600)
    # The players are told the commitment, so the two games must share one, though their seeds differ.
    monkeypatch.setattr("modtool.roles.deal.commitment", lambda seed, terms: "0" * 64)
    walk, *secrets = (f"{scene} {seed}" for seed in seeds)
    (one, its_file), (other, the_others) = (seen_in(game, monkeypatch, scene, seed, walk) for seed in secrets)
    assert its_file != the_others
    if one != other:
        pytest.fail("\n".join(islice(differences(one, other), 60)), pytrace=False)
    assert len(one) == len(other) > 100 and sum("This is a preview" in answer for _, answer in one) > 3
