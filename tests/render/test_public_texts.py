"""Change any secret, and every public text keeps its bytes.

A secret may change what happens: who is hammered and when, or who dies at night. Two games are compared for as long as
the same things happen in both.
"""

import re
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.app.core.loader import Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.day.end_day import end_day
from modtool.app.day.news import news_of
from modtool.app.day.votecount import votecount
from modtool.app.night.resolve import end_night, night_report, read_actions
from modtool.app.plans import commit, recording
from modtool.app.record import phases
from modtool.app.review.history import load_votes, report_page
from modtool.app.review.status import status
from modtool.app.texts.role_texts import first_post
from modtool.game.events.votes import SecondVote
from tests.helpers import START, Modtool, make_thread

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus"]
NOW = START + timedelta(hours=30)
# Only the flips of those who die are public, so these two keep their roles: Bob may be voted out, and Gus is killed.
FLIPPED = {"Bob": "vt", "Gus": "vt"}
HIDDEN = [name for name in NAMES if name not in FLIPPED]
DECKS = [
    ["goon", "vt", "vt", "vt", "vt"],
    ["godfather", "cop", "doctor", "miller", "vt"],
    ["goon", "mason", "mason", "tracker", "roleblocker"],
]
MODIFIERS = ["double-voter", "hated", "loved", "lynchproof"]
VERBS = {"cop": "investigate", "doctor": "protect", "tracker": "track"}
BOLD, UNMARKED = "{}: <b>Vote: {}</b>", "{}: Vote: {}"  # an unmarked vote is a doubt

secrets = st.fixed_dictionaries(
    {
        "roles": st.sampled_from(DECKS).flatmap(st.permutations),
        "modifiers": st.dictionaries(st.sampled_from(HIDDEN), st.sampled_from(MODIFIERS)),
        "weights": st.dictionaries(st.sampled_from(HIDDEN), st.sampled_from([0, 3]), max_size=1),
        "second vote": st.none() | st.sampled_from(NAMES[:3]),
        "visited": st.sampled_from(NAMES[:2]),
        "seed": st.text("0123456789abcdef", min_size=64, max_size=64),
    }
)
votes = st.lists(
    st.builds(str.format, st.sampled_from([BOLD, BOLD, UNMARKED]), st.sampled_from(NAMES), st.sampled_from(NAMES[:3])),
    max_size=6,
)
NO_SECRET = {
    "roles": DECKS[0],
    "modifiers": {},
    "weights": {},
    "second vote": None,
    "visited": "Ann",
    "seed": "5eed" * 16,
}
NEARLY = [BOLD.format(voter, "Cat") for voter in ("Ann", "Dan", "Eve")]


def write_game(folder, secret):
    roles = dict(zip(HIDDEN, secret["roles"], strict=True)) | FLIPPED
    players = [
        {"name": name, "role": roles[name], "team": "mafia" if roles[name] in ("goon", "godfather") else "town"}
        | ({"modifiers": [secret["modifiers"][name]]} if name in secret["modifiers"] else {})
        | {"vote_weight": secret["weights"].get(name, 1)}
        for name in NAMES
    ]
    rules = {"shown_weights": "none", "chats": [f"mafia: https://chat.example/{secret['seed']}"]}
    folder.game(players, events=(), rules=rules, seed=secret["seed"])
    return next(player["name"] for player in players if player["team"] == "mafia")


def overviews(game):
    """All that can be asked for at any moment."""
    loaded, shown = load(game, Scope(talk=True)), status(game)
    return {
        "first post": first_post(game).body,
        "count": [votecount(loaded, format).post for format in ("bbcode", "markdown", "text")],
        "status": (shown.facts, shown.next_step),
        "watch": [(news.note, news.is_alert) for news in news_of(loaded)],
        "history": [load_votes(game).text(format=format) for format in ("text", "csv")],
        "report": report_page(game)[0],
    }


def public_texts(secret, lines):
    """Yields what has happened so far, and what players can then read."""
    with tempfile.TemporaryDirectory() as name:
        folder = Modtool(Path(name))
        killer = write_game(folder, secret)

        def game():
            return OpenGame(folder.folder / "game.toml", lambda: NOW)

        def posted(plan):
            commit(game(), plan)
            return plan.post

        def ending(**scope):
            count = load(game(), Scope(**scope)).count
            outcome = count.settled_outcome
            return outcome and (outcome.by, outcome.targets, outcome.post), count

        folder.thread()
        yield "before the game", first_post(game()).body
        yield "day 1", posted(phases.day(game(), post=1, deadline="in 3 days"))
        if secret["second vote"]:
            commit(
                game(), recording(game(), [SecondVote(player="Fay", target=secret["second vote"], post=2)], "a vote")
            )
        folder.thread(*lines)
        ended, count = ending()
        # Where a vote that everyone sees as a hammer is none, that too has happened for all to see.
        held = ended is None and (count.without_secrets or count).settled_outcome is not None
        yield (ended, held and repr(secret)), overviews(game())

        folder.thread(*(line for line in lines[:1] if "<b>" in line))
        ended, _ = ending(close=True)
        yield ended, posted(end_day(game(), early=True))
        powers = [(name, VERBS[role]) for name, role in zip(HIDDEN, secret["roles"], strict=True) if role in VERBS]
        visits = "".join(f"{name}: {verb} {secret['visited']}\n" for name, verb in powers if name != secret["visited"])
        actions = folder.write("actions.txt", f"{killer}: kill Gus\n{visits}")
        report = night_report(game(), read_actions(game(), actions)[0])
        yield "night 1", (status(game()).facts, first_post(game()).body)
        yield report.deaths, posted(end_night(game(), report, open_day=True))
        yield "day 2", overviews(game())


def stages_compared(one, other, lines):
    """The texts of two games are the same for as long as the same has happened in public."""
    compared = 0
    for (happened, texts), (happened_too, other_texts) in zip(
        public_texts(one, lines), public_texts(other, lines), strict=True
    ):
        if happened != happened_too:
            break
        assert texts == other_texts, happened
        compared += 1
    return compared


@settings(max_examples=4)
@given(secrets, secrets, votes)
def test_no_public_text_depends_on_a_secret(one, other, lines):
    assert stages_compared(one, other, lines) >= 2


@pytest.mark.parametrize(
    ("secret", "lines"),
    [
        ({"modifiers": {"Ann": "double-voter"}}, [*NEARLY[:2], UNMARKED.format("Eve", "Cat")]),
        ({"modifiers": {"Cat": "hated"}}, [*NEARLY[:2], UNMARKED.format("Eve", "Cat")]),
        ({"modifiers": {"Cat": "loved"}}, [*NEARLY, UNMARKED.format("Fay", "Cat")]),
        ({"second vote": "Cat"}, [*NEARLY[:2], UNMARKED.format("Eve", "Cat")]),
        ({"weights": {"Ann": 0}, "roles": DECKS[1][::-1]}, NEARLY),
    ],
)
def test_a_secret_that_bears_on_the_hammer_shows_in_no_text_of_the_day(secret, lines):
    assert stages_compared(NO_SECRET, NO_SECRET | secret, lines) >= 5


def test_with_secrets_the_alert_names_whom_one_more_vote_would_hammer(modtool):
    write_game(modtool, NO_SECRET | {"modifiers": {"Ann": "double-voter"}})
    modtool.thread()
    modtool("record", "day", "--post", "1")
    on_bob = [BOLD.format(voter, "Bob") for voter in ("Ann", "Cat")]
    on_fay = [BOLD.format(voter, "Fay") for voter in ("Dan", "Eve")]
    for lines in (on_bob + on_fay, on_fay + on_bob):
        modtool.thread(*lines)
        loaded = load(OpenGame(modtool.folder / "game.toml", lambda: NOW), Scope(talk=True, secrets=True))
        alerts = [str(news.note) for news in news_of(loaded) if "L-1" in str(news.note)]
        assert alerts == ["L-1: one more vote on Bob ends the day"]


def test_a_gap_in_the_thread_marks_the_count_whatever_the_secrets(modtool):
    texts = set()
    for modifiers in ({}, {"Cat": "loved"}, {"Ann": "double-voter"}):
        write_game(modtool, NO_SECRET | {"modifiers": modifiers})
        posts = make_thread("Gus: Hello.", *NEARLY).posts
        modtool.posts([posts[0], *posts[2:]])
        texts.add(modtool("votecount").stdout)
    assert len(texts) == 1 and "provisional" in texts.pop()


def test_a_closed_setup_leaves_no_trace_in_the_opening_post(modtool):
    texts = set()
    for setup in ("goon, 6 vt", "2 goon, cop, 2 mason, 2 vt", "godfather, sk, miller, 1-shot vigilante, 3 vt"):
        modtool.game(NAMES, events=(), setup=setup)
        modtool("deal")
        texts.add(re.sub("[0-9a-f]{64}", "", modtool("opening").stdout))
    assert len(texts) == 1
