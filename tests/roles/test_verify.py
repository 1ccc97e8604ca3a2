import re
import textwrap
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.game.draws import draw_one
from modtool.game.events.deal import Draw
from modtool.render.dialects import dialect_for
from modtool.roles.deal import make_deal
from modtool.roles.setups import parse_setup
from modtool.roles.verify import failures, read_reveal, reveal_text
from tests.helpers import make_game

SEED = "fedcba9876543210" * 4
PLAYERS = ["Ann", "[b]Zoë :)", "a--b_c_", "www.x.org", "1, 2;", "Fay", "Gus"]


def played(seed=SEED, setup=None):
    game, setup = make_game(PLAYERS, events=(), seed=seed), setup or parse_setup("c9")
    for wishes in ({}, {"Ann": "goon", "Fay": "town"}):
        game = replace(game, events=(*game.events, make_deal(game, setup, seed, wishes)))
    tied = tuple(PLAYERS[:2])
    draw = Draw(purpose="tie day 1", options=tied, result=draw_one(seed, "tie day 1", tied))
    return replace(game, events=(*game.events, draw))


GAME = played()
TEXT, POSTED = reveal_text(GAME), GAME.events[1].commitment


def test_verify_shows_all_that_the_moderator_did(modtool):
    report = modtool("verify", modtool.write("end.txt", TEXT), "--commitment", POSTED.upper()).stdout
    for told in ("Verified", "Setup: C9", "thrown away", "dealt 2 times", "Ann: mafia goon (FIXED", "team FIXED"):
        assert told in report
    assert 'Draw "tie day 1"' in report and "[b]Zoë :)" in report
    assert f"posted before the game: {POSTED}" in modtool("verify", "-", input=TEXT).stdout


@pytest.mark.parametrize(
    "copied",
    [
        lambda text: f"Mod wrote: “Good game; well played.”\n{text}\nLike · Reply",
        lambda text: text.replace("\n", " "),
        lambda text: textwrap.fill(text, 30),
        lambda text: textwrap.indent(text, "> ") + text,
        lambda text: text.replace("\n", "<br />\r\n").replace(" ", "\xa0"),
        lambda text: f"[code]{text}[/code]",
        *(dialect_for(engine).escape for engine in (None, "smf", "discourse")),
    ],
)
def test_a_reveal_survives_a_forum(copied):
    assert read_reveal(copied(TEXT), "f") == read_reveal(TEXT, "f")


def passes(text):
    with suppress(ModtoolError):
        return not failures(read_reveal(text, "f"), POSTED)
    return False


def test_any_altered_value_or_missing_line_of_a_deal_fails():
    assert passes(TEXT)
    deals = TEXT[: TEXT.index("draw =")]
    for word in re.finditer(r"[\w%+/-]+(?=[,;])", deals):
        assert not passes(TEXT[: word.start()] + "1" + TEXT[word.start() :]), word
    for line in re.finditer(r".*\n", deals):
        assert not passes(TEXT[: line.start()] + TEXT[line.end() :]), line


def test_exchanged_seats_a_hidden_deal_and_a_wrong_draw_fail(modtool):
    first, deal, draw = GAME.events
    ann, bob, *rest = deal.seats
    exchanged = (replace(ann, role="cop", team="town"), replace(bob, role="goon", team="mafia"), *rest)
    loser = next(name for name in draw.options if name != draw.result)
    for events, complaint in (
        ((first, replace(deal, seats=exchanged)), "the seed gives Ann mafia/goon"),
        ((deal,), "earlier deal is left out"),
        ((first,), "not that of the deal that was played"),
        ((draw,), "not that of the deal that was played"),
        ((first, deal, replace(draw, result=loser)), f"gives {draw.result}, not {loser}"),
    ):
        result = modtool(
            "verify", "-", "--commitment", POSTED, input=reveal_text(replace(GAME, events=events)), status=1
        )
        assert complaint in result.stderr and not result.stdout


def test_a_deal_made_afterwards_does_not_fit_the_posted_commitment():
    assert not passes(reveal_text(played(seed=SEED[::-1])))


def test_a_setup_under_a_false_name_is_pointed_out(modtool):
    rigged = replace(parse_setup("3 goon, 4 vt"), name="c9")
    assert "not the roles of C9" in modtool("verify", "-", input=reveal_text(played(setup=rigged))).stdout


def test_spare_cards_are_covered():
    text = reveal_text(played(setup=replace(parse_setup("2 goon, 8 vt"), spare=3)))
    assert not failures(read_reveal(text, "f"))
    assert failures(read_reveal(text.replace("spare = ", "spare = town/cop, "), "f"))


@given(st.integers(0, len(TEXT)), st.integers(0, 30), st.text("a1,;=/% ", max_size=4))
def test_damage_never_gives_a_traceback_or_other_seats(place, cut, added):
    text = TEXT[:place] + added + TEXT[place + cut :]
    assert not passes(text) or read_reveal(text, "f").deals == read_reveal(TEXT, "f").deals


def test_the_closing_post_verifies(modtool):
    modtool.game(PLAYERS, events=(), setup="c9")
    posted = re.search("[0-9a-f]{64}", modtool("deal").stdout)[0]
    closing = modtool("end-game", "--winner", "town", "--commit").stdout
    assert "Verified" in modtool("verify", "-", "--commitment", posted, input=closing).stdout


def test_a_game_without_chance_has_no_reveal(modtool):
    assert reveal_text(make_game(seed=SEED)) == ""
    assert "has no line" in modtool("verify", modtool.game(), status=1).stderr
