"""The first post stays current."""

import json

from modtool.app.texts.role_texts import first_post
from tests.helpers import opened

ROLES = {"Ann": "cop", "Bob": "vt", "Cat": "vt", "Dan": "doctor", "Eve": "goon", "Fay": "vt", "Gus": "vt"}
CAST = [{"name": name, "role": role} for name, role in ROLES.items()]
VOTES = [f"{name}: <b>Vote: Bob</b>" for name in ("Ann", "Cat", "Dan", "Eve")]


def linked_thread(modtool, *lines):
    modtool.thread(*lines)
    rows = map(json.loads, modtool.read("thread.jsonl").splitlines())
    linked = (json.dumps(row | {"url": f"https://forum.example/p{row['number']}"}) for row in rows)
    modtool.write("thread.jsonl", "\n".join(linked))


def play_to_day_two(modtool):
    modtool.game(CAST)
    linked_thread(modtool, *VOTES)
    modtool("end-day", "--commit")
    modtool("night", modtool.write("actions.txt", "Eve: kill Ann"), "--commit")
    modtool("record", "day")
    linked_thread(modtool, *VOTES, "Mod: Day 2 begins.")


def test_before_the_game_it_is_the_opening_post(modtool):
    path = modtool.game(CAST, events=())
    post = first_post(opened(path))
    assert (post.key, post.thread, post.body) == ("first-post", "thread.jsonl", modtool("opening").stdout)
    assert post.body.startswith("[b]Welcome to the game")


def test_it_has_the_living_the_dead_and_a_link_to_each_day(modtool):
    play_to_day_two(modtool)
    assert modtool("opening", "--format", "text").stdout.startswith(
        "It is Day 2.\n\n"
        "Alive (5): Cat, Dan, Eve, Fay, Gus\n\n"
        "Dead (2):\n- Bob, Vanilla Townie, lynched on Day 1\n- Ann, Town Cop, died on Night 1\n\n"
        "Go to: Day 1 <https://forum.example/p1>, Day 2 <https://forum.example/p6>\n\n"
        "Welcome to the game"
    )


def test_a_flip_that_dawn_hid_stays_hidden(modtool):
    play_to_day_two(modtool)
    modtool.write("game.toml", modtool.read("game.toml").replace(', flip = "Town Cop"', ""))
    assert "- Ann, died on Night 1" in modtool("opening").stdout


def test_it_does_without_the_thread(modtool):
    play_to_day_two(modtool)
    (modtool.folder / "thread.jsonl").unlink()
    text = modtool("opening").stdout
    assert "It is Day 2." in text and "Go to" not in text
