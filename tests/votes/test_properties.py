from hypothesis import given
from hypothesis import strategies as st

from modtool.day.count import count_day
from tests.helpers import START, make_game, make_thread

PLAYERS = ["Ann", "Rob", "Robin", "CoolDog", "ChalkDust"]
TYPED = st.sampled_from([*PLAYERS, "Ann", "Ann", "Ro", "CD", "dog", "Annie", "Robni", "Teapot", "No Lynch", "unvote"])
VOTES = st.tuples(st.sampled_from(PLAYERS), TYPED.map("<b>Vote: {}</b>".format))
DAYS = st.lists(VOTES, min_size=4, max_size=20)


def result(posts, players=PLAYERS):
    count = count_day(make_game(players), make_thread(*(f"{author}: {html}" for author, html in posts)), START)
    doubts = [(ballot.post.number, ballot.reason, ballot.alternatives) for ballot in count.doubts]
    return count.votes, count.wagons, count.outcome, count.settled, doubts


@given(DAYS, st.data())
def test_a_quoted_or_struck_vote_never_changes_a_result(posts, data):
    noise = st.tuples(st.sampled_from(["blockquote", "s"]), VOTES).map(lambda n: f"<{n[0]}>{n[1][1]}</{n[0]}>")
    assert result([(author, data.draw(noise) + html + data.draw(noise)) for author, html in posts]) == result(posts)


@given(st.lists(VOTES, max_size=8), DAYS)
def test_a_vote_after_a_certain_hammer_never_changes_a_result(before, after):
    clear = [(author, html) for author, html in before if not result([(author, html)])[-1]]
    hammered = [*clear, *((author, "<b>Vote: Robin</b>") for author in PLAYERS)]
    assert result(hammered)[2].by == "hammer"
    assert result([*hammered, *after]) == result(hammered)


@given(DAYS, st.permutations(PLAYERS))
def test_the_order_of_the_roster_never_changes_a_result(posts, players):
    assert result(posts, players) == result(posts)
