"""Wherever the desk takes a list, commas and the like divide it, and a name that holds one stays whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.game.name_lists import names_in
from tests.helpers import FIVE, opened

KNOWN = ["Ann", "Old Cat", "Smith, John", "Salt and Pepper", "R&D", "AC/DC", "Mr. T.", "@home", "a;b"]


@given(
    st.lists(st.sampled_from(KNOWN), min_size=1, unique=True),
    st.sampled_from([", ", ",", "; ", "\t", "\n", ",\n", "，", " and ", " & ", " / ", " | ", ", and "]),
)
def test_known_names_come_back_whatever_stands_between_them(names, gap):
    assert names_in(gap.join(names).split("\n"), KNOWN) == names


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Ann Old Cat", ["Ann", "Old Cat"]),
        ("Ann Lee", ["Ann Lee"]),
        ("Fish and Chips", ["Fish and Chips"]),
        ("Ann, Zed and Old Cat.", ["Ann", "Zed", "Old Cat"]),
        ('"Doe, Jane", Zed', ["Doe, Jane", "Zed"]),
        ("1. Ann, 2. Smith, John", ["Ann", "Smith, John"]),
    ],
)
def test_names_that_are_not_all_known(line, names):
    assert names_in([line], KNOWN) == names


def test_the_corrections_of_a_count(client, game):
    for name in [*FIVE, "Smith, John", "Uma", "Vic"]:
        game.forum.add_member(name)
    game.vote("Bob", "Ann", "Smith, John")
    game.vote("Ann", "Bob", "Cat", "Dan")
    game.vote("Bob", "Uma", "Vic")
    client.open("/count").unfold().fill(thread=game.thread, alive="Ann, Bob; Smith, John, Uma, Vic and Eve")
    client.fill(replaced="Uma replaced Cat, Vic replaced Dan").press("Count the votes").press("Start a game from")
    [path] = game.modtool.folder.glob("*/game.toml")
    assert {seat.name for seat in opened(path).game.state.living} == {"Ann", "Bob", "Smith, John", "Uma", "Vic", "Eve"}


def test_the_command_line_takes_them_apart_too(modtool):
    modtool.thread("Ann: <b>Vote: Bob</b>", "Bob: Hm.", "Cat: Hm.")
    assert "With 4 alive" in modtool("votecount", "thread.jsonl", "--alive", "Ann, Bob, Cat, Zoe").stdout


def test_moderators_nicknames_and_earlier_names(client, game):
    game.file()
    game.forum.add_member("Smith, John")
    game.say("Smith, John", "I am helping out.")
    client.open("setup/details").fill(moderators="Mod, Smith, John, Zed").press("Save")
    assert game.opened.game.moderators == ("Mod", "Smith, John", "Zed")
    assert "one name or two" in client.open("setup/details").fill(moderators="Mod\nDoe, Jane").press("Save").text
    client.fill(moderators='Mod\n"Doe, Jane"').press("Save")
    client.open("setup/details").fill(title="Harbour").press("Save")
    assert game.opened.game.moderators == ("Mod", "Doe, Jane")

    client.open("roster/player?player=Ann").fill(aliases="Annie, Nan", formerly="Smith, John").press("Save")
    ann = game.opened.game.players[0]
    assert (ann.aliases, ann.formerly) == (("Annie", "Nan"), ("Smith, John",))


def test_the_roster_and_the_lists_among_the_rules(client, game):
    game.file()
    client.open("roster").fill(names='Fay, "Smith, John", Gus').press("Add them")
    client.fill(names="Hal | Ida").press("Add them")
    assert [seat.name for seat in game.state.seats][5:] == ["Fay", "Smith, John", "Gus", "Hal", "Ida"]
    client.open("rules?secrets=1").unfold().fill(two_votes="Ann, Smith, John", vote_words="vote, ##vote")
    client.fill(chats="mafia: https://a.example/?t=1;x,y, dead: https://b.example/").press("Save the rules")
    rules = game.opened.game.rules
    assert (rules.two_votes, rules.vote_words) == (("Ann", "Smith, John"), ("vote", "##vote"))
    assert rules.chats == ("mafia: https://a.example/?t=1;x,y", "dead: https://b.example/")
