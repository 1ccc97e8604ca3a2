"""The house rules in any mixture, against a plain count by hand."""

from collections import Counter
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from modtool.day.count import count_day
from modtool.day.dusk import closing_events
from modtool.game.schedule import after_playing, before_playing, time_played
from modtool.game.state import END_DAY, EXTEND, NO_LYNCH
from modtool.render.count import render_count
from modtool.render.count_json import count_json
from modtool.render.dialects import dialect_for
from modtool.render.templates import Renderer
from modtool.settings import Rules
from tests.helpers import DAY_ONE, FIVE, START, make_game, make_thread

LATER = START + timedelta(days=30)
RENDERER = Renderer(dialect_for(None))
LAST_POST_IN_TIME, EXTENSION = 12, 5
DAY = {**DAY_ONE, "deadline": START + timedelta(hours=LAST_POST_IN_TIME)}

voters, targets = st.sampled_from(FIVE), st.sampled_from(["Bob", "Cat", NO_LYNCH, END_DAY, EXTEND, None])
moves = st.lists(st.tuples(voters, targets), min_size=6, max_size=22)
house_rules = st.fixed_dictionaries(
    {
        "hammer": st.booleans(),
        "locked_votes": st.booleans(),
        "two_votes": st.lists(voters, unique=True, max_size=2),
        "lynchproof": st.lists(st.sampled_from(["Bob", "Cat"]), max_size=1),
        "tie": st.sampled_from(["nobody", "all"]),
        "no_lynch_at_deadline": st.sampled_from(["wins", "wins-ties", "ignored"]),
        "end_day_votes": st.sampled_from(["majority", "all"]),
        "extend_votes": st.sampled_from(["third", "majority"]),
    }
)
NEEDED = {"third": 2, "majority": 3, "all": 5}


def counted(rules, moves, players=FIVE, events=(DAY,), now=LATER, doubtful=None):
    lines = [f"{voter}: <b>{f'Vote: {target}' if target else 'Unvote'}</b>" for voter, target in moves]
    if doubtful is not None:
        lines[doubtful] = lines[doubtful].replace("</b>", " if nobody claims</b>")
    game = make_game(players, events, {"at_deadline": "plurality", "extension": f"{EXTENSION} hours", **rules})
    return count_day(game, make_thread(*lines), now)


def voted_out_by_hand(rules, moves):
    held, ending, extending, last = {name: [] for name in FIVE}, set(), set(), LAST_POST_IN_TIME
    for post, (voter, target) in enumerate(moves, 2):
        most = 1 + (voter in rules["two_votes"])
        if post > last:
            break
        if target == END_DAY:
            ending.add(voter)
        elif target == EXTEND:
            extending.add(voter)
            last = LAST_POST_IN_TIME + EXTENSION * (len(extending) >= NEEDED[rules["extend_votes"]])
        elif not rules["locked_votes"] or (target and len(held[voter]) < most):
            held[voter] = [*held[voter], target][-most:] if target else []
        if rules["hammer"] and sum(votes.count(target) for votes in held.values()) >= 3:
            return {target}
        if len(ending) >= NEEDED[rules["end_day_votes"]]:
            break
    totals = Counter(target for votes in held.values() for target in votes)
    if rules["no_lynch_at_deadline"] == "ignored":
        del totals[NO_LYNCH]
    leaders = {target for target in totals if totals[target] == max(totals.values())}
    no_lynch_wins = NO_LYNCH in leaders and rules["no_lynch_at_deadline"] == "wins-ties"
    return set() if no_lynch_wins or (len(leaders) > 1 and rules["tie"] == "nobody") else leaders


def dead(count):
    return {death.player for death in closing_events(count, count.outcome)[0]}


@given(house_rules, moves)
def test_any_mixture_kills_whom_a_count_by_hand_does(rules, moves):
    count = counted(rules, moves)
    assert count.settled
    assert dead(count) == voted_out_by_hand(rules, moves) - {NO_LYNCH, *rules["lynchproof"]}
    shown = render_count(count, RENDERER, final=True)
    assert ("Nobody is lynched." in shown or "Nobody dies." in shown) == (not dead(count))


@given(house_rules, house_rules, moves)
def test_a_change_is_the_same_as_the_settings_while_it_holds_and_nothing_otherwise(usual, changed, moves):
    def report(rules):
        return count_json(counted(rules, moves)) | {"changed_rules": None}

    assert report({**usual, "changes": [{"from_alive": 5, **changed}]}) == report(changed)
    assert report({**usual, "changes": [{"from_day": 2, **changed}]}) == report(usual)


@given(house_rules, moves, st.integers(0, 5))
def test_a_settled_day_ends_alike_whichever_way_its_doubt_is_ruled(rules, moves, place):
    count = counted(rules, moves, doubtful=place)
    if count.settled:
        ignored = {"type": "ruling", "post": place + 2, "counts_as": "nothing"}
        assert dead(count) == dead(counted(rules, moves)) == dead(counted(rules, moves, events=[DAY, ignored]))


@given(house_rules, moves, st.sampled_from(["Bob", "Cat", "Eve"]))
def test_secrets_change_no_public_count_that_they_do_not_end(rules, moves, target):
    players = [{"name": name, "modifiers": ["lynchproof", "second-vote"]} for name in FIVE]
    plain = render_count(counted(rules, moves), RENDERER)
    assert render_count(counted(rules, moves, players), RENDERER) == plain

    day = {**DAY_ONE, "deadline": LATER}
    cast = {"type": "second-vote", "player": "Ann", "target": target, "post": 2}
    secret = counted(rules, moves, players, [day, cast], START)
    if not secret.outcome:
        assert render_count(secret, RENDERER) == render_count(counted(rules, moves, FIVE, [day], START), RENDERER)


@given(
    st.timedeltas(timedelta(0), timedelta(days=365)).map(lambda since: START + since),
    st.integers(1, 30_000),
    st.sampled_from(["UTC", "Europe/Berlin", "America/Los_Angeles"]),
)
def test_a_clock_without_weekends_runs_for_its_length_and_stops_on_a_weekday(start, minutes, zone):
    rules, length = Rules(weekends_count=False, timezone=zone), timedelta(minutes=minutes)
    end = after_playing(length, start, rules)
    assert time_played(start, end, rules) == length
    assert (end - timedelta.resolution).astimezone(rules.zone).weekday() < 5
    assert time_played(before_playing(timedelta(hours=5), end, rules), end, rules) == timedelta(hours=5)
