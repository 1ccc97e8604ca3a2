from datetime import timedelta
from functools import partial
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from modtool.day.count import count_day
from modtool.game.state import NO_LYNCH
from modtool.render.count import render_count
from modtool.render.count_json import count_json
from modtool.render.dialects import dialect_for
from modtool.render.templates import Renderer
from tests.helpers import DAY_ONE, START, make_game, make_thread

NAMES = ["Ann", "Bob", "Cat", "Dan", "Marigold", "Marimba", "Gus"]
LATER = START + timedelta(days=30)
RENDERER = Renderer(dialect_for(None))

moves = st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from([*NAMES[:3], NO_LYNCH, None])), max_size=25)


def lines(moves):
    return [f"{voter}: <b>{f'Vote: {target}' if target else 'Unvote'}</b>" for voter, target in moves]


@given(moves)
def test_the_count_agrees_with_counting_by_hand(moves):
    standing, hammer = {}, None
    for number, (voter, target) in enumerate(moves, 2):
        standing[voter] = target
        if target and list(standing.values()).count(target) == 4:
            hammer = {"by": "hammer", "targets": [target], "post": number}
            break
    report = count_json(count_day(make_game(NAMES), make_thread(*lines(moves)), LATER))
    assert report["outcome"] == hammer
    counted = {voter: wagon["target"] for wagon in report["tally"] for voter in wagon["voters"]}
    assert counted == {voter: target for voter, target in standing.items() if target}
    assert [wagon["votes"] for wagon in report["tally"]] == sorted(
        (len(w["voters"]) for w in report["tally"]), reverse=True
    )


@given(
    st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(["Marigold", "Marimba", "Mari", "Ann"])), max_size=12),
    st.data(),
)
def test_no_rulings_can_change_a_settled_hammer(moves, data):
    count = count_day(make_game(NAMES), make_thread(*lines(moves)), LATER)
    ruled = [(voter, data.draw(st.sampled_from(NAMES[4:6])) if typed == "Mari" else typed) for voter, typed in moves]
    after = count_day(make_game(NAMES), make_thread(*lines(ruled)), LATER)
    if count.settled:
        assert (count.outcome and count.outcome.targets) == (after.outcome and after.outcome.targets)
    else:
        assert "is lynched" not in render_count(count, RENDERER)


@given(moves, st.lists(st.sampled_from([[], ["hated"], ["loved"]]), min_size=7, max_size=7))
def test_an_open_count_gives_away_no_secret_modifier(moves, modifiers):
    events, thread = [{**DAY_ONE, "deadline": LATER}], make_thread(*lines(moves))
    players = [{"name": name, "modifiers": own} for name, own in zip(NAMES, modifiers, strict=True)]
    plain, secret = (count_day(make_game(roster, events), thread, START) for roster in (NAMES, players))
    if not plain.outcome and not secret.outcome:
        assert render_count(plain, RENDERER) == render_count(secret, RENDERER)


@given(
    st.lists(
        st.tuples(st.sampled_from(NAMES), st.sampled_from(["Marigold", "Marimba", "Mari", "Ann", "Bob if so", None])),
        max_size=14,
    ),
    st.fixed_dictionaries({"at_deadline": st.sampled_from(["nobody", "plurality"]), "self_votes": st.booleans()}),
    st.integers(2, 16),
)
def test_leaving_out_the_doubts_that_were_overridden_settles_nothing_else(moves, rules, last_hour):
    events = [{**DAY_ONE, "deadline": START + timedelta(hours=last_hour, minutes=30)}]
    counting = partial(count_day, make_game(NAMES, events, rules), make_thread(*lines(moves)), LATER)
    with patch("modtool.day.count.spent_doubts", lambda ballots: set()):
        with_every_doubt = counting()
    assert counting().settled == with_every_doubt.settled
