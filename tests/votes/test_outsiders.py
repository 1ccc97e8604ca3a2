"""Votes by authors who are not on the roster."""

import pytest

from modtool.day.count import count_day
from tests.helpers import START, make_game, make_thread

PLAYERS = ["Ann", "Bob", "Christopher", "Dan", "Eve"]
VOTE = "<b>Vote: Bob</b>"
EVERYONE_POSTS = [f"{player}: Hello" for player in PLAYERS]


def count(*lines):
    return count_day(make_game(PLAYERS), make_thread(*lines), START)


def test_a_spectator_is_no_doubt_once_every_seat_has_posted():
    counted = count(f"Zed: {VOTE}", *EVERYONE_POSTS, f"Ann: {VOTE}", f"Dan: {VOTE}")
    assert (counted.doubts, counted.settled, counted.outcome) == ([], True, None)


@pytest.mark.parametrize("author", ["Kristopher", "Chris", "christopher_2", "C.h.r.i.s.topher", "NotChristopher"])
def test_an_author_who_resembles_a_player_is_a_doubt_that_says_whom(author):
    [doubt] = count(f"{author}: {VOTE}", *EVERYONE_POSTS).doubts
    assert doubt.possible_voters == ("Christopher",) and "may be Christopher" in doubt.reason


@pytest.mark.parametrize(
    ("before", "sign"),
    [
        (["Mod: Welcome, <b>zed</b>!"], "a moderator names them in post 2"),
        (["Zed: Hello", "Zed: Reading"], "posts like a player"),
        (["Mod: <blockquote>Zed</blockquote>Zedekiah is banned"], None),
    ],
)
def test_what_else_ties_an_author_to_the_game(before, sign):
    doubts = count(*before, f"Zed: {VOTE}", *EVERYONE_POSTS).doubts
    assert [doubt.reason.endswith(sign) for doubt in doubts] == ([True] if sign else [])


def test_an_author_may_hold_a_seat_that_has_been_silent_since_they_came():
    counted = count("Eve: Bye", f"Zed: {VOTE}", *EVERYONE_POSTS[:-1], f"Ann: {VOTE}", f"Dan: {VOTE}")
    assert [doubt.possible_voters for doubt in counted.doubts] == [("Eve",)]
    assert (counted.wagons[0].votes, counted.outcome, counted.settled) == (2, None, False)


def test_an_outsider_who_could_not_change_the_outcome_leaves_the_count_settled():
    assert count(f"Ann: {VOTE}", f"Zed: {VOTE}").settled
    assert count(f"Ann: {VOTE}", f"Dan: {VOTE}", f"Dan2: {VOTE}").settled


@pytest.mark.parametrize("third", [f"Kristopher: {VOTE}", f"Yan: {VOTE}", "Eve: <b>Vote: Teapot</b>"])
def test_an_outsider_is_tried_together_with_other_doubts(third):
    assert not count(f"Ann: {VOTE}", f"Dan2: {VOTE}", third).settled
