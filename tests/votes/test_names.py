import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.game.state import Seat
from modtool.settings import rules_for
from modtool.votes.names import MAX_NAME_LENGTH, is_no_lynch, match_name

ROSTER = ["Søren Ågård", "CopperKettle", "thunderingherd42", "Wisteria", "Gl4cier", "Bob", "x", "[QQ]Pike", "***"]


def seats(*names, dead=()):
    return [Seat(name, name, alive=name not in dead) for name in (*names, *dead)]


@pytest.mark.parametrize(
    ("typed", "name", "rule", "sure"),
    [
        ("soren agard", "Søren Ågård", "name", True),
        ("@copper_kettle", "CopperKettle", "name", True),
        ("X", "x", "name", True),
        ("***", "***", "name", True),
        ("kettle", "CopperKettle", "word", True),
        ("Pike", "[QQ]Pike", "word", True),
        ("Wist", "Wisteria", "start", True),
        ("CK", "CopperKettle", "initials", True),
        ("herd", "thunderingherd42", "part", True),
        ("CopKet", "CopperKettle", "clipped", True),
        ("Glacier", "Gl4cier", "respelt", True),
        ("Witseria", "Wisteria", "typo", True),
        ("tdh", "thunderingherd42", "abbreviation", False),
        ("Wiretsia", "Wisteria", "near", False),
        ("W", "Wisteria", "letters", False),
        ("Bbo", "Bob", "jumbled", False),
        ("Bobby", "Bob", "pet name", False),
        ("RustyKettle", "CopperKettle", "wrapped", False),
        ("Mister", "Wisteria", "resembles", False),
    ],
)
def test_each_rule_finds_its_kind_of_name_and_explains_itself(typed, name, rule, sure):
    match = match_name(typed, seats(*ROSTER))
    assert (match.seat.key, match.rule, match.sure) == (name, rule, sure)
    assert typed in match.reason and name in match.reason


@pytest.mark.parametrize("typed", ["Teapot", "Rob", "the", "is", "", "?!", "everyone", "Bob" * MAX_NAME_LENGTH])
def test_other_words_do_not_land_on_the_nearest_player(typed):
    assert match_name(typed, seats(*ROSTER)).candidates == ()


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Ro", ["Rob", "Robin"]),
        ("CD", ["ChalkDust", "CoolDog"]),
        ("Tom", ["Big Tom", "Tommy"]),
        ("zoe", ["Zoé", "Zoë"]),
    ],
)
def test_a_name_that_fits_two_alike_is_ambiguous(typed, names):
    match = match_name(typed, seats(*names))
    assert (match.seat, [seat.key for seat in match.candidates]) == (None, names)


@pytest.mark.parametrize(("typed", "names"), [("rob", ["Rob", "Robin"]), ("Zoë", ["Zoë", "Zoe"])])
def test_a_full_name_has_no_rival(typed, names):
    match = match_name(typed, seats(*names))
    assert (match.seat.key, match.sure) == (names[0], True)


def test_a_close_second_makes_a_match_unsure():
    match = match_name("Fox", seats("Foxglove", "redfoxes"))
    assert ([seat.key for seat in match.candidates], match.sure) == (["Foxglove", "redfoxes"], False)


def test_the_living_come_first_unless_the_dead_fit_better():
    table = seats("Robin", dead=["Rob"])
    assert match_name("Ro", table).seat.key == "Robin"
    assert match_name("Rob", table).seat.key == "Rob"


def test_earlier_holders_and_aliases_name_the_seat():
    seat = Seat("Ann", "Zed", replaced=("Ann",), aliases=("Teapot",))
    assert [match_name(typed, [seat]).seat for typed in ("ann", "zed", "teapot")] == [seat] * 3


@given(st.text(max_size=12) | st.text("bcekloprtw", max_size=5), st.permutations(ROSTER))
def test_the_order_of_the_seats_changes_nothing(typed, shuffled):
    assert match_name(typed, seats(*shuffled)) == match_name(typed, seats(*ROSTER))


@pytest.mark.parametrize(
    "typed", ["No Lynch", "no-lynch", "NOLYNCH", "NL", "No Elimination", "No Exe", "Sleep", "pass"]
)
def test_spellings_of_no_lynch(typed):
    assert is_no_lynch(typed, rules_for(no_lynch_words=("pass",)))


def test_no_lynch_follows_the_games_word_for_a_lynch():
    assert is_no_lynch("no dunk", rules_for(lynch_word="dunk"))
    assert not any(is_no_lynch(typed, rules_for()) for typed in ("no dunk", "Nolan", "Sleepy", "no", ""))


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [("Dereta", "Derek", "Greta"), ("Marla", "Marta", "Carla"), ("Jasom", "Jason", "Basom"), ("Aria", "Maria", "Arya")],
)
def test_a_name_as_near_to_one_player_as_to_another_is_not_sure(typed, one, other):
    match = match_name(typed, [Seat(one, one), Seat(other, other)])
    assert not match.sure
    assert {seat.name for seat in match.candidates} == {one, other}
