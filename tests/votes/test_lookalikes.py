"""What looks like a vote and is not understood is a doubt, so that it makes no silent hammer."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.day.count import count_day
from modtool.day.doubts import largest_possible_wagons, other_readings, result_of
from modtool.day.play import PlayedDay
from modtool.game.state import NO_LYNCH
from modtool.votes.english import COMMAND_WORDS
from tests.helpers import DAY_ONE, FIVE, START, make_game, make_thread
from tests.votes.test_reading import count, read


def held(html, **keys):
    [ballot] = count(f"Ann: {html}", **keys).ballots
    assert (ballot.counted, ballot.doubt) == (False, True)
    return set(ballot.alternatives)


@pytest.mark.parametrize(
    "html",
    [
        *(f"<b>{words}</b>" for words in ("##null", "Null", "Retract", "Withdrawn.", "UV", "No vote", "Clear my vote")),
        *("<b>##whatever</b>", "<b>Unlynch Bob</b>", "<b>Not voting</b>", "##null", "/unlynch", "Unvote"),
        *("@TallyBot unvote", "<b>Retract Bob</b>", "<b>De-vote Bob</b>", "<b>Scratch that vote</b>"),
        *("@bot remove my vote", "**Unvote**", "<b>Taking my vote off Bob</b>", "<b>Unnominate Bob</b>"),
        *("<b>UNVOOOTE</b>", "<b>Unvoted.</b>", "<b>nullvote</b>", "<b>Unv0te</b>", "@Mod please remove my vote"),
    ],
)
def test_what_may_take_a_vote_back(html):
    assert None in held(html)
    wagon = ["Ann: <b>Vote: Bob</b>", f"Ann: {html}", "Cat: <b>Vote: Bob</b>", "Dan: <b>Vote: Bob</b>"]
    assert not count(*wagon, players=FIVE).settled


@pytest.mark.parametrize(
    "words", ["Abstain", "Abstain Vote", "I abstain.", "Abstaining from voting", "VTNL", "##pass", "Skip", "No lynch."]
)
def test_standing_aside_may_be_an_unvote_or_no_lynch(words):
    assert held(f"<b>{words}</b>") == {None, NO_LYNCH}


@pytest.mark.parametrize(
    "html",
    [
        *(f"<b>{word} Cat</b>" for word in ("DOUBLE:", "VOTE2:", "Doublevote:", "##pick", "Execute", "V:", "Accuse:")),
        *("<b>Switch to Cat</b>", "<b>VTL Cat</b>", "hey @bot vote Cat", "Should I write <b>Vote: Cat</b>?"),
        *("@bot lynch Cat", "@bot please vote Cat", "<a href='/u/9'>@TallyBot</a> /vote Cat", "Hm. @bot vote Cat"),
        *("[X] Cat", "<b>[x] Lynch Cat</b>", "<b>Nominate Cat</b>", "<b>My vote goes to Cat</b>", "+vote Cat"),
        *("<b>DOUBLE:</b> Cat", "!v Cat", "/lynch Cat", ".vote Cat"),
        *("@TallyBot vote Cat", "Hm.<br><a href='/u/9'>@bot</a> vote for Cat"),
        *("Use <b>Vote: Cat</b> to vote", "To vote, type:<br><b>Vote: Cat</b>", "In bold, e.g. <b>Vote: Cat</b>"),
        *("<b>Vote: Cat</b> is how you do it", "You write [vote]Cat[/vote]", "Do it like this: <b>Vote: Cat</b>"),
    ],
)
@pytest.mark.parametrize("rules", [{}, {"vote_marks": ["bold", "tag"]}])
def test_what_may_be_a_vote_for_a_player(html, rules):
    assert held(html, **rules) == {"Cat"}


@pytest.mark.parametrize("html", ["@bot abstain", "@TallyBot no lynch"])
def test_standing_aside_by_telling_a_bot(html):
    assert held(html) == {None, NO_LYNCH}


@pytest.mark.parametrize("html", ["vote cat or bob", "vote Cat since she lurks so"])
def test_a_wordy_vote_where_votes_need_no_mark(html):
    assert "Cat" in held(html, vote_marks=["plain"])


def test_a_self_vote_without_a_name():
    assert held("<b>Self-vote</b>") == {"Ann"}


def test_a_vote_to_a_bot_where_votes_need_no_mark():
    assert held("@TallyBot vote Cat", vote_marks=["plain"]) == {"Cat"}


@pytest.mark.parametrize("html", ["<b>DOUBLE: Teapot</b>", "@bot vote for Teapot"])
def test_an_unknown_name_does_not_hide_an_unknown_command(html):
    assert read(f"Ann: {html}") == [("unknown?", None)]


def test_a_second_keyword_beside_a_vote():
    assert read("Ann: <b>Vote: Bob</b>, <b>DOUBLE: Cat</b>") == [("counted", "Bob"), ("syntax?", None)]


@pytest.mark.parametrize(
    "html",
    [
        *(f"<b>{words}</b>" for words in ("FoS: Bob", "Town: Bob", "##shoot Bob", "Dan: Bob", "Verdict: Bob is fine")),
        *("<b>Null</b><br>Bob", "I will <b>pass</b>", "/confirm", "/shrug", "#12 Bob", "@Mod vote count please"),
        *("<b>Moving to London</b>", "<b>Retract that claim</b>"),
        *("@Dan please vote Bob", "@Abbot good point", "[x] read the thread", "<b>My vote goes to waste</b>"),
        *("<blockquote><b>##null</b></blockquote>", "@Dan why did you vote Bob?"),
    ],
)
def test_other_business_raises_no_doubt(html):
    counted = count(f"Ann: {html}")
    assert (counted.votes, counted.doubts) == ((), [])


@pytest.mark.parametrize(
    "html",
    [
        *(f"<b>Vote: Bob</b>{rest}" for rest in (" if he lurks", ", unless he claims", " (but only if he lies)")),
        *(f"{lead} <b>Vote: Bob</b>" for lead in ("If he does not claim,", "Hm. Unless he talks:", "I would", "Don't")),
        *("<b>Vote:</b> Bob if he lurks", "If he lurks:<br><b>Vote: Bob</b>", "[vote]Bob[/vote] if he lurks"),
    ],
)
def test_a_condition_outside_the_mark_makes_no_settled_hammer(html):
    assert read(f"Ann: {html}") == [("counted?", "Bob")]
    assert not count("Cat: <b>Vote: Bob</b>", "Dan: <b>Vote: Bob</b>", f"Ann: {html}", players=FIVE).settled


@pytest.mark.parametrize(
    "html",
    [
        *("<b>Vote: Bob</b>. If he is town, sorry.", "If only. <b>Vote: Bob</b>", "<b>Vote: Bob</b> if I haven't yet"),
        *("Too quiet. [vote]Bob[/vote]", "I go with [v]Bob[/v] today", "Why not <b>Vote: Bob</b>"),
        *(f"<b>Vote {verb} Bob</b>" for verb in ("lynch", "Lynch:", "to eliminate:", "out", "exile")),
    ],
)
def test_clear_votes_need_no_ruling(html):
    assert read(f"Ann: {html}") == [("counted", "Bob")]


def test_a_verb_is_no_part_of_a_nickname_but_may_be_part_of_a_name():
    players = [*FIVE, "CopperKettle", "Lynch Bob"]
    lines = ["Ann: <b>Vote lynch Kettle</b>", "Cat: <b>Vote Lynch Bob</b>"]
    assert read(*lines, players=players) == [("counted", "CopperKettle"), ("counted", "Lynch Bob")]


@pytest.mark.parametrize("html", ["[vote]Tugboat[/vote] at last", "[b]Vote: Tugboat[/b]"])
def test_an_end_tag_is_no_part_of_a_nickname(html):
    assert [doubt.typed for doubt in count(f"Ann: {html}").doubts] == ["Tugboat"]


@given(st.sampled_from(sorted(COMMAND_WORDS)), st.sampled_from(["W{}ell", "{}inger", "Big {}"]))
def test_a_command_word_is_never_a_piece_of_a_name(word, shape):
    assert count(f"Ann: <b>##VOTE {word}</b>", players=[*FIVE, shape.format(word)]).votes == ()


def test_a_player_may_be_called_by_a_command_word():
    assert read("Ann: <b>Vote: end</b>", players=[*FIVE, "End"]) == [("counted", "End")]


LINES = st.sampled_from(["Vote: Bob", "Vote: Cat", "Unvote", "Vote: Teapot", "Vote: Bobby", "DOUBLE: Bob", "##null"])


@given(st.lists(st.tuples(st.sampled_from([*FIVE, "Guest"]), LINES), max_size=8))
def test_no_reading_of_the_doubts_beats_the_largest_possible_wagon(posts):
    counted = count(*(f"{author}: <b>{words}</b>" for author, words in posts), players=FIVE, hammer=False)
    for reading in other_readings(counted.ballots):
        wagons = PlayedDay(counted.day, reading, None, False).tally.wagons()
        assert all(wagon.votes <= max(largest_possible_wagons(counted.ballots), default=0) for wagon in wagons)


def test_a_vote_whose_bold_tag_is_never_closed_makes_no_silent_hammer():
    wagon = ["Ann: <b>Vote: Bob</b>", "Ann: [b]Vote: Cat", "Cat: <b>Vote: Bob</b>", "Dan: <b>Vote: Bob</b>"]
    assert not count(*wagon, players=FIVE).settled


UNSURE = st.sampled_from(["Vote: Bobby", "Vote: Catty", "Vote: Bob or Cat", "##null", "Unvote, Vote: Catty"])
SURE = st.sampled_from(["Vote: Bob", "Vote: Cat", "Unvote"])


@given(st.lists(st.tuples(st.sampled_from(FIVE), UNSURE), min_size=2, max_size=3), st.data(), st.booleans())
def test_a_settled_day_ends_the_same_whichever_answers_are_given(unsure, data, close):
    sure = data.draw(st.lists(st.tuples(st.sampled_from(FIVE), SURE), min_size=3, max_size=7))
    thread = make_thread(*(f"{author}: <b>{words}</b>" for author, words in data.draw(st.permutations(sure + unsure))))

    def counted(*rulings):
        game = make_game(events=[DAY_ONE, *rulings], rules={"at_deadline": "plurality", "tie": "nobody"})
        return count_day(game, thread, START, close=close)

    def rulings_on(doubt):
        meant = [*doubt.alternatives, *([doubt.target] if doubt.counted else [])]
        answers = [{"counts_as": "vote", "target": key} if key else {"counts_as": "unvote"} for key in meant]
        return [{"type": "ruling", "post": doubt.post.number, **one} for one in (*answers, {"counts_as": "nothing"})]

    first = counted()
    for rulings in product(*map(rulings_on, first.doubts)) if first.settled else ():
        assert result_of(counted(*rulings).outcome) == result_of(first.outcome)
