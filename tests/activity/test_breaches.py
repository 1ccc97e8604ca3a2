import re

import pytest

from tests.activity.scenes import ago, day, death, night, posts_at, vote
from tests.helpers import FIVE, game_text
from tests.venues.forum.conftest import serve  # noqa: F401

HAMMER = [vote(name, "Eve") for name in ("Ann", "Bob", "Cat")]


def breaches(modtool, *more):
    found = re.findall(
        r"post (\d+) by .*\n    (.*)", modtool("activity", *more).stdout.partition("Possible breaches")[2]
    )
    return [(int(post), what) for post, what in found]


@pytest.mark.parametrize(
    ("rules", "posts"),
    [
        ({}, [8, 9, 11, 12, 13]),
        ({"twilight": "living"}, [5, 8, 9, 11, 12, 13]),
        ({"twilight": "nobody"}, [5, 6, 8, 9, 11, 12, 13]),
        ({"night_posts": True}, [8, 11, 12, 13]),
        ({"dead_may_post": True}, [8, 9, 13]),
        ({"dead_may_post": True, "night_posts": True}, [13]),
        ({"last_words": "all"}, [9, 11, 12, 13]),
        ({"last_words": "all", "twilight": "living"}, [8, 9, 11, 12, 13]),
    ],
)
@pytest.mark.parametrize("recorded_at", [4, 7], ids=["at the hammer", "at the announcement"])
def test_who_may_post_when(modtool, rules, posts, recorded_at):
    dusk = [death("Eve", recorded_at), night(1, recorded_at)]
    modtool.game(events=[day(1, 1), *dusk, death("Dan", 10, "night"), day(2, 10)], rules=rules)
    later = ["Eve: bah", "Ann: oh", "Mod: Night.", "Eve: boo", "Bob: psst", "Mod: Day 2.", "Eve: boo", "Dan: boo"]
    modtool.thread(*HAMMER, *later, "Passerby: hello", "Ann: hm")
    assert [post for post, _ in breaches(modtool)] == posts


def test_twilight_lasts_until_a_recorded_night_is_announced(modtool):
    fell = {"type": "night", "number": 1, "post": 5, "after_id": "104", "time": ago(5)}
    modtool.game(events=[day(1, 1), fell])
    modtool.posts(posts_at((9, "Mod: Go."), *((8, line) for line in HAMMER), (4.9, "Ann: oh"), (2, "Bob: psst")))
    assert breaches(modtool) == [(6, "posted at night")]


def test_a_game_that_starts_at_night_and_one_that_is_over(modtool):
    modtool.game(events=[night(1, 3)], rules={"start": "night"})
    modtool.thread("Passerby: /in", "Mod: Night 1.", "Ann: psst")
    assert breaches(modtool) == [(4, "posted at night")]
    modtool.game(events=[day(1, 1), death("Ann", 2, "modkill"), {"type": "game-over", "post": 3}])
    assert breaches(modtool) == [(2, "posted, but is not a player")]


def test_only_the_leaver_is_out_of_place_around_a_handover(modtool):
    modtool.game(events=[day(1, 1), {"type": "replace", "player": "Ann", "by": "Yan", "post": 4}])
    modtool.thread("Ann: bye", "Yan: hello", "Mod: Yan replaces Ann.", "Ann: one more thing", "Yan: hm")
    assert breaches(modtool) == [(5, "posted after being replaced")]


def coloured(colour, text):
    return f'<span style="color: {colour}">{text}</span>'


@pytest.mark.parametrize(
    ("rules", "html", "what"),
    [
        ({}, coloured("blue", "<b>hi</b>"), None),
        ({"reserved_colours": ["blue"]}, coloured("#0000bf", "hi"), "blue text, which is reserved"),
        ({"preset": "blitz"}, coloured("green", "<b>hi</b>"), "bold green text"),
        ({"preset": "blitz"}, coloured("green", "hi"), None),
        ({"preset": "blitz"}, f"<blockquote>{coloured('green', '<b>hi</b>')}</blockquote>", None),
        ({"preset": "red-vote"}, "So " + coloured("red", "vote Bob") + " it is", None),
        ({"preset": "red-vote"}, coloured("red", "angry"), "red text that is no vote"),
        ({"preset": "red-vote"}, coloured("blue", "calm"), "blue text that is no vote"),
        ({"preset": "red-vote"}, coloured("black", "pasted"), None),
        ({}, '<span style="font-size: 30%">psst</span>', 'tiny text: "psst"'),
        ({}, coloured("transparent", "psst"), "invisible"),
        ({}, coloured("#FFFFFF", "psst"), "invisible"),
        ({}, '<font color="white">psst</font>', "invisible"),
        ({}, '<span style="background-color: white; color: black">pasted</span>', None),
        ({"hidden_text": True}, coloured("transparent", "psst"), None),
    ],
)
def test_colours_and_hidden_text(modtool, rules, html, what):
    modtool.game(rules=rules)
    modtool.thread(f"Ann: {html}", f"Mod: {html}")
    assert [(post, text[: len(what or "")]) for post, text in breaches(modtool)] == ([(2, what)] if what else [])


@pytest.mark.parametrize(("edits", "listed"), [("never", 2), ("quick", 2), ("allowed", 0)])
def test_edits_and_deletions_come_with_links(modtool, serve, edits, listed):  # noqa: F811
    board = serve(posts=0)
    for author in ("Mod", *FIVE, *FIVE):
        board.add(html="hm", author=author)
    modtool.write("game.toml", game_text(thread=board.url, rules={"edits": edits}))
    assert not breaches(modtool)
    board.posts[1].html = "second thoughts"
    del board.posts[2]
    output = modtool("activity", "--refresh").stdout
    assert len(re.findall(r"viewtopic.php\?p=\d+.*\n    (?:edited the post|the post was deleted)", output)) == listed


def test_a_long_list_is_cut_unless_all_is_asked_for(modtool):
    modtool.game()
    modtool.thread(*["Passerby: hello"] * 40)
    assert (len(breaches(modtool)), len(breaches(modtool, "--all"))) == (30, 40)


@pytest.mark.parametrize("public", [True, False])
def test_who_may_claim(modtool, public):
    modtool.game(rules={"preset": "red-vote", "public_votes": public})
    modtool.thread(*(f"{name}: {coloured('red', 'vote Eve')}" for name in ("Ann", "Bob")))
    assert ("claim a role:\n  Eve (2 votes)" in modtool("activity").stdout) == public
