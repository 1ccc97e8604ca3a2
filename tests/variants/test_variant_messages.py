"""Private messages in Russian Roulette, One Night and a private vote. The cases are model-labelled."""

import pytest

from modtool.day.private_ballots import count_ballots
from modtool.variants import mechanics_of
from tests.helpers import FIVE, START, make_game
from tests.night.nights import inbox, night_game
from tests.variants.tables import NIGHT, SEED, deal_event

ROULETTE = night_game("Ann goon, Bob goon, Cat, Dan, Eve, Fay, Gus, Hal, Ivy", preset="roulette")
HANDS = {"Ann": ["seer"], "Bob": ["robber"], "Cat": ["troublemaker"], "Dan": ["werewolf"], "Eve": ["werewolf"]}
ONE_NIGHT = make_game(FIVE, [deal_event(HANDS, ["villager"] * 3), NIGHT], {"preset": "one-night"}, seed=SEED)
BALLOT = make_game(FIVE, rules={"preset": "village", "voting": "private"})


def understood(game, sender, texts):
    report = mechanics_of(game).night(game, inbox(game, sender, texts))
    if any(question.code == "night.unclear" for question in report.questions):
        return "asks"
    return ", ".join(verdict.understood for verdict in report.verdicts if verdict.status == "counted")


@pytest.mark.parametrize(
    ("sender", "texts", "expected"),
    [
        ("Cat", ["Hi Mod, I'll fire. Wish me luck!"], "fire"),
        ("Cat", ["I'm pulling the trigger :)"], "fire"),
        ("Cat", ["Too risky for me. I'm bowing out tonight, thanks"], "bow out"),
        ("Cat", ["fire", "Changed my mind, bow out please"], "bow out"),
        ("Cat", ["Fire! No wait, bow out."], "bow out"),
        ("Cat", ["[quote]You may fire or bow out.[/quote]\nfire"], "fire"),
        ("Cat", ["bow out", "thanks!"], "bow out"),
        ("Cat", ["fire", "never mind"], "asks"),
        ("Cat", ["I won't fire"], "asks"),
        ("Cat", ["hold fire"], "asks"),
        ("Cat", ["fire or bow out, you pick"], "asks"),
        ("Cat", ["Fire.\nBow out."], "asks"),
        ("Ann", ["Evening! We'll load Cat and Dan. Cheers"], "load Cat, Dan"),
        ("Ann", ["Load: Cat\nHate: Dan\n\nThanks,\nAnn"], "load Cat and hate Dan"),
        ("Ann", ["load Cat", "never mind"], "take no action"),
        ("Ann", ["load Cat", "load Dan too"], "asks"),
        ("Ann", ["load Cat and Dan", "load Eve instead of Dan"], "asks"),
        ("Ann", ["Load Cat and Dan. Actually, load Eve."], "asks"),
        ("Ann", ["load Cat but not Dan or Eve"], "asks"),
    ],
)
def test_roulette(sender, texts, expected):
    assert understood(ROULETTE, sender, texts) == expected


@pytest.mark.parametrize(
    ("sender", "texts", "expected"),
    [
        ("Ann", ["Hi! I'd like to look at Bob's card please."], "view Bob"),
        ("Ann", ["Right, I'll view center 1 and 3. Thanks!"], "view center 1 and center 3"),
        ("Ann", ["view Bob", "Sorry, actually view Dan"], "view Dan"),
        ("Ann", ["view Bob", "No, view Dan"], "view Dan"),
        ("Ann", ["view Bob", "nvm"], "take no action"),
        ("Ann", ["view center 1 or 2"], "asks"),
        ("Ann", ["view Bob. If he is a wolf, view Dan"], "asks"),
        ("Bob", ["I'm robbing Cat tonight, she's too calm"], "rob Cat"),
        ("Bob", ["I won't rob anyone"], "take no action"),
        ("Bob", ["I won't rob Cat"], "asks"),
        ("Bob", ["rob Cat\nAnn: view Dan"], "asks"),
        ("Cat", ["> Whom do you swap?\nSwap Dan and Eve, thank you"], "swap Dan and Eve"),
    ],
)
def test_one_night(sender, texts, expected):
    assert understood(ONE_NIGHT, sender, texts) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Hi Mod, my vote is for Bob. Thanks!"], "Bob"),
        (["I'm voting Bob today, he's been dodging"], "Bob"),
        (["[b]VOTE: Bob[/b]"], "Bob"),
        (["vote Cat", "Please change my vote to Bob"], "Bob"),
        (["vote Cat", "unvote, vote Bob"], "Bob"),
        (["vote Cat", "UNVOTE: Cat\nVOTE: Bob"], "Bob"),
        (["vote Cat", "[quote]vote Cat[/quote]Actually Bob"], "Bob"),
        (["vote Bob", "thank you!"], "Bob"),
        (["the loud one", "vote Bob"], "Bob"),
        (["vote Cat", "never mind"], ""),
        (["vote Cat", "Please withdraw my vote"], ""),
        (["vote Cat", "I won't vote today"], ""),
        (["vote Cat", "I won't vote Bob"], "asks"),
        (["vote Cat", "unvote if he claims"], "asks"),
        (["vote Cat", "put me with the majority"], "asks"),
        (["vote Bob, vote Cat"], "asks"),
        (["Dan: vote Bob"], "asks"),
    ],
)
def test_a_private_vote(texts, expected):
    count = count_ballots(BALLOT, inbox(BALLOT, "Ann", texts), START)
    targets = ", ".join(wagon.target for wagon in count.wagons)
    assert (targets if count.settled else "asks") == expected
