"""Words that are typed at night arrive whole, whatever marks they hold."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.night.actors import Offer
from modtool.submissions.lines import read_submissions
from modtool.variants import mechanics_of
from tests.helpers import START, make_game
from tests.played import CAST

PLAYERS = [*CAST, {"name": "Fay", "role": "messenger"}]
NIGHT = [{"type": "night", "number": 1}]
GAME = make_game(PLAYERS, NIGHT)
AWKWARD = 'He said "go" # twice // at 19:30, **5" tall'
BITS = ['"', '""', "“", "”", "#", " # ", " // ", " ", "x", ": ", ",", ";", "[b]", "**", " @ 19:30", "kill Cat"]


def delivered(line):
    report = mechanics_of(GAME).night(GAME, read_submissions(line, "the line", GAME, START))
    return [notice.about for notice in report.dawn.notices], [note for note in report.notes if "delivered" in str(note)]


@given(st.lists(st.sampled_from(BITS), min_size=1, max_size=12).map("".join).filter(str.strip))
def test_any_picked_message_is_delivered_as_typed(words):
    line = Offer("Fay", "message", (("Bob",),), takes_words=True).line(["Bob"], words)
    assert delivered(line) == ([" ".join(words.split())], [])


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ('"say "no" # loudly"', 'say "no" # loudly'),
        ("“say “no” # loudly”", "say “no” # loudly"),
        ('"5" tall # or so"', '"5" tall # or so"'),
        ('"hello" # she is the "cop"', "hello"),
    ],
)
def test_marks_inside_a_line_of_the_actions_file(typed, words):
    assert delivered(f"Fay: message Bob: {typed}")[0] == [words]


def test_a_message_a_ruling_and_a_story_reach_the_players(client, game):
    game.file(PLAYERS, phase="night")
    form = client.open("night?secrets=1").find(".picker:has([name=words])")
    client.enter(form.select_one("[name=words]"), AWKWARD).press("Enter", within=form)
    form = client.find(".picker:has([name=words])")  # nobody was chosen, and the words are still there
    client.enter(form.select_one("select"), "Bob").press("Enter", within=form)
    client.open("night/rulings?secrets=1").fill(player="Cat", kind="tell", words=AWKWARD).press("Keep the ruling")
    client.open("night/rulings?secrets=1").fill(player="Eve", kind="tell", words='"Boo"').press("Keep the ruling")
    client.open("night/dawn").fill(story=AWKWARD).press("Preview the dawn").press("Record and send")
    assert AWKWARD in game.received("Bob")[0] and AWKWARD in game.received("Cat")[0] and AWKWARD in game.posted[0]
    assert '"Boo"' in game.received("Eve")[0]


def test_an_action_in_words_is_shown_whole(client, modtool):
    medium = {"name": "medium", "team": "town", "text": "Ask the dead one question."}
    modtool.game([*CAST, {"name": "Fay", "role": "medium"}], NIGHT, roles=[medium])
    form = client.open("night?secrets=1").find(".picker:has([name=words])")
    client.enter(form.select_one("[name=words]"), 'I ask "who" # and why').press("Enter", within=form)
    assert "# and why" in client.find(".note.question").text


@pytest.mark.parametrize("name", ["Fan #one", "#hash", "Town // Hero"])
def test_a_target_whose_name_looks_like_a_comment(modtool, name):
    modtool.game([*CAST, {"name": name, "role": "vanilla-townie"}], NIGHT)
    modtool.write("actions.txt", f"Dan: kill {name} # at last")
    assert modtool.json("night", "actions.txt")["deaths"] == [name]
