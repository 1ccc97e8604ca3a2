"""An invented game, told through its thread alone."""

from dataclasses import replace
from datetime import timedelta

from tests.helpers import START, make_thread

SEVEN = ["Ann", "Bob", "Cat", "Dan", "Eve", "Finnegan", "Gus"]
OPENING = "Orchard Mafia<br>Players:<br>" + "<br>".join(f"{n}. {name}" for n, name in enumerate(SEVEN, 1))


def vote(voter, target):
    return f"{voter}: <b>Vote: {target}</b>"


def tally(label, wagons, idle, alive=None, by="Mod"):
    rows = [f"{target} ({len(voters)}): {', '.join(voters)}" for target, voters in wagons.items()]
    footer = [f"With {alive} alive, it takes {alive // 2 + 1} to lynch."] if alive else []
    return f"{by}: " + "<br>".join([f"<b>Vote Count {label}</b>", *rows, f"Not voting: {', '.join(idle)}", *footer])


# Posts 2 to 9. Gus is hammered in post 8.
DAY_ONE = [
    "Mod: Day 1 begins.",
    vote("Ann", "Gus"),
    vote("Bob", "Gus"),
    tally("1.1", {"Gus": ["Ann", "Bob"]}, ["Cat", "Dan", "Eve", "Finnegan", "Gus"], 7),
    vote("Gus", "Ann"),
    vote("Cat", "Gus"),
    vote("Finnegan", "Gus"),
    "Mod: Gus was lynched. He was a Villager.<br>Night 1 begins.",
]
DAWN = "Mod: Finnegan was killed in the night.<br>Day 2 begins."  # post 10
WAGON_ON_EVE = [vote("Ann", "Eve"), vote("Bob", "Eve"), vote("Cat", "Eve")]


def posts_of(*lines, opening=OPENING, minutes=60, night_before=None):
    """Post 1 is the opening post. Two days pass before the post numbered `night_before`."""
    first, *others = make_thread(*lines).posts
    return [
        replace(
            post,
            url=f"https://forum.example/p/{post.id}",
            time=START + timedelta(minutes=minutes * post.number, days=2 * (post.number >= (night_before or 0))),
        )
        for post in (replace(first, html=opening), *others)
    ]


def living(report):
    return sorted([*report["not_voting"], *(voter for wagon in report["tally"] for voter in wagon["voters"])])


def wagons(report):
    return {wagon["target"]: wagon["voters"] for wagon in report["tally"]}


def votes_on(target, *voters):
    return [vote(voter, target) for voter in voters]
