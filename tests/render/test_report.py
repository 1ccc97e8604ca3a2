import re
from itertools import pairwise

import pytest

from tests.activity.scenes import day, death, night, vote
from tests.helpers import FIVE, game_text
from tests.render.long_game import THREAD, write_long_game

SECRET = [
    {"name": "Ann", "role": "cop", "team": "town", "modifiers": ["loved"]},
    {"name": "Bob", "role": "doctor", "team": "town", "modifiers": ["hated"]},
    {"name": "Cat", "role": "townie", "team": "town"},
    {"name": "Dan", "role": "townie", "team": "town"},
    {"name": "Eve", "role": "goon", "team": "mafia"},
]
DAWN = {"type": "dawn", "actions": [{"player": "Bob", "ability": "protect", "verb": "protect", "targets": ["Ann"]}]}


def report(modtool, *words):
    modtool("report", "--out", "page.html", *words)
    return re.sub(r"As of .*", "", modtool.read("page.html"))


def test_the_page_is_the_same_whatever_the_secrets(modtool):
    modtool.thread(vote("Ann", "Bob"), vote("Bob", "Ann"), "Mod: Night.", "Mod: Day 2.", vote("Cat", "Bob"))
    modtool.game(events=[day(1, 1), night(1, 4), day(2, 5)])
    plain = report(modtool)
    modtool.game(SECRET, [day(1, 1), night(1, 4), DAWN, day(2, 5)], seed="a secret seed")
    assert report(modtool) == plain and "3 to lynch" in plain
    asked = report(modtool, "--secrets")
    assert (
        "For moderators only" in asked and "Doctor" in asked and "protect Ann" in asked and "secret seed" not in asked
    )
    modtool("end-game", "--winner", "town", "--commit")
    over = report(modtool)
    assert "For moderators only" not in over and "Doctor" in over and "won by the town" in over


def test_secret_votes_draw_no_chart(modtool):
    modtool.game(rules={"public_votes": False})
    modtool.thread(vote("Ann", "Bob"))
    assert "Ann votes Bob" not in report(modtool) and "Ann votes Bob" in report(modtool, "--secrets")


def test_the_threshold_falls_with_a_death_in_mid_day(modtool):
    modtool.game([*FIVE, "Fay"], [day(1, 1), death("Fay", 3, "modkill")])
    modtool.thread(vote("Ann", "Bob"), "Mod: Fay is out.", vote("Cat", "Bob"))
    first, second = re.search(r'class="level majority" d="M\S+ ([\d.]+)H[\d.]+V([\d.]+)H100"', report(modtool)).groups()
    assert float(first) < float(second)


@pytest.mark.parametrize("events", [[], [night(0, 1)], [day(1, 1)]])
def test_a_game_with_no_thread_still_has_a_page(modtool, events):
    modtool.write("game.toml", game_text(events=events))
    assert "Eve" in report(modtool)


def test_only_a_report_is_overwritten(modtool):
    text = modtool.game().read_text(encoding="utf-8")
    modtool.thread()
    assert "not a report" in modtool("report", "--out", "game.toml", status=1).stderr
    modtool("report", "--secrets")
    assert modtool.read("game.toml") == text and not (modtool.folder / "report.html").exists()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_a_long_game_in_a_browser(modtool, page, width, scheme):
    write_long_game(modtool.folder, [*FIVE, "W" * 60, "Fay", "Gus", "Hal"])
    modtool("report")
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto((modtool.folder / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
    assert (red < 60) == (scheme == "dark")
    for number in range(1, 5):
        count, part = modtool.json("votecount", "--day", number), page.locator(f"#day-{number}")
        assert part.locator(".needed").text_content() == f"{count['thresholds']['majority']} to lynch"
        assert part.locator(".hammer").get_attribute("href") == f"{THREAD}&p={count['outcome']['post']}"
        assert part.locator(".label span").first.text_content() == count["outcome"]["targets"][0]
        assert part.locator(".track a").count() == len(count["votes"])
        ring, line = part.locator(".hammer circle").bounding_box(), part.locator(".level").bounding_box()
        assert abs(ring["y"] + ring["height"] / 2 - line["y"] - line["height"] / 2) < 1.5
        tops = sorted(label.bounding_box()["y"] for label in part.locator(".label").all())
        assert all(below - above >= 18 for above, below in pairwise(tops))


def test_names_stay_text_in_a_browser(modtool, page):
    name = '"><img src=x onerror=alert(1)>'
    modtool.game([name, "Bob", "Cat"], title="</title><script>alert(2)</script>")
    modtool.thread(vote(name, "Bob"), vote("Cat", "Bob"))
    modtool("report")
    page.goto((modtool.folder / "report.html").as_uri())
    assert page.locator("img, script").count() == 0
    assert page.locator(".voter").first.text_content() == name
