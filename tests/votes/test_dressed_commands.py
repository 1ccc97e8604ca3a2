"""However a command is dressed, it is read as before or put to the moderator. It is never lost or given to another."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.game.state import NO_LYNCH
from tests.helpers import IS_THOROUGH
from tests.votes.test_reading import count

PLAYERS = ["Ann", "Bob", "Cat", "Derek", "Greta"]
MANY = settings(max_examples=5000 if IS_THOROUGH else 150)

SIGNS = [
    "",
    "",
    "#",
    "##",
    "## ",
    "# # ",
    "/",
    "/ ",
    "!",
    "! ",
    ".",
    "$",
    "+",
    "\\",
    "@VoteBot ",
    "@tally_bot, ",
    "@Mod ",
]
CASES = [str, str.lower, str.upper, str.title, str.swapcase]
GAPS = [" ", ": ", ":", " : ", "  ", "&nbsp;", " - ", "; ", " = "]
COLOURS = ["red", "#c00", "orange", "blue", "lime", "white", "#fefefe", "transparent"]
MARKS = [
    *("<b>{}</b>", "<strong>{}</strong>", "<b><i>{}</i></b>", "<i>{}</i>", "<u>{}</u>", "<h3>{}</h3>", "<b>[{}]</b>"),
    *("[b]{}[/b]", "[B]{}[/b", "**{}**", "<b>{}[/b]</b>", "<b>*{}*</b>", '<b style="font-size: 5%">{}</b>'),
    *(f'<span style="color: {colour}">{{}}</span>' for colour in COLOURS),
]
TAGS = [
    "[{0}]{1}[/{0}]",
    "[{0}]{1}",
    "[{0}] {1} [/{0}]",
    "[{0}]{1}[{0}]",
    "[{0}={1}]",
    "{0}]{1}[/{0}]",
    "[{0} {1}[/{0}]",
]
TAGS += ["[{0}]{1}[/b]", "{{{0}}}{1}{{/{0}}}", "<b>[{0}]{1}[/{0}]</b>", "[ {0} ]{1}[/ {0} ]"]
BEFORE = ["", "", "ok ", "I ", "Fine, ", "lol ", "Definitely ", "for real: ", "I guess I ", "Sorry all, "]
AFTER = ["", "", ".", "!!!", " now", " lol", " for now", ", sorry", " I guess", " please", " until he posts", " :)"]
PROSE = st.sampled_from(["", "", "That was odd. ", "That was odd.<br>", "<blockquote>Why?</blockquote>"])


@st.composite
def dressed(draw, keywords, name=""):
    """The command in some way that sets it apart from prose."""
    pick = lambda options: draw(st.sampled_from(options))  # noqa: E731
    keyword, case = pick(keywords), pick(CASES)
    if draw(st.integers(0, 5)) == 0:
        tag, inside = (keyword, name) if name or pick([True, False]) else (pick(["vote", "v"]), keyword)
        return draw(PROSE) + pick(TAGS).format(case(tag.replace(" ", "")), inside)
    spelt = pick([keyword] * 4 + [" ".join(keyword.replace(" ", "")), f"{keyword[:2]} {keyword[2:]}"])
    words = case(spelt) + (pick(GAPS) + case(name) if name else "")
    sign, before = pick([(pick(SIGNS), ""), ("", pick(BEFORE))])
    if sign.strip() and pick([True, False, False]):
        return draw(PROSE).removesuffix("That was odd. ") + sign + words + pick(AFTER)
    return draw(PROSE) + pick(MARKS).format(before + sign + words + pick(AFTER)) + pick(["", "<br>More later."])


def day(*lines, **rules):
    return count(
        *(line if ": " in line[:7] else f"{line[:3]}: <b>Vote: Bob</b>" for line in lines), players=PLAYERS, **rules
    )


def is_sure_of(counted, target):
    return counted.settled and counted.outcome is not None and counted.outcome.targets == (target,)


@MANY
@given(dressed(["unvote", "unvote", "null", "retract", "abstain", "no vote", "withdraw"]))
def test_a_way_off_a_wagon_makes_no_settled_hammer(html):
    assert not is_sure_of(day("Ann", f"Ann: {html}", "Cat", "Bob"), "Bob")


@MANY
@given(dressed(["vote"], "Greta") | dressed(["vote"], "no lynch"))
def test_a_vote_that_moves_makes_no_settled_hammer_where_it_was(html):
    assert not is_sure_of(day("Ann", f"Ann: {html}", "Cat", "Bob"), "Bob")


@MANY
@given(dressed(["vote"], "Bob"))
def test_a_hammering_vote_hammers_or_is_asked_about(html):
    counted = day("Cat", "Bob", f"Ann: {html}")
    assert is_sure_of(counted, "Bob") or not counted.settled
    assert {ballot.target for ballot in counted.ballots if ballot.counted and not ballot.doubt} <= {"Bob", None}


BETWEEN = ["or", "/ or /", "<br>or<br>", "/", "&amp;", "+", "and", "and/or", ", or maybe", "(or", "... no,", ", wait,"]
SECOND = st.tuples(st.sampled_from(BETWEEN), st.sampled_from(["Derek", "derek", "Der", "Vote: Derek"]))


@MANY
@given(SECOND, st.sampled_from(["<b>Vote: Bob {} {}</b>", "<b>Vote: Bob</b> {} {}", "<b>Vote: Bob</b> {} <b>{}</b>",
    "<b>Vote:</b> Bob {} {}", '<span class="bbvote">VOTE: Bob {} {}</span>', "[vote]Bob {} {}[/vote]"]))  # fmt: skip
def test_a_vote_with_a_second_name_hammers_neither(second, frame):
    line = f"Ann: {frame.format(*second)}"
    assert not is_sure_of(day("Cat", "Bob", line), "Bob")
    assert not is_sure_of(day("Cat: <b>Vote: Derek</b>", "Bob: <b>Vote: Derek</b>", line), "Derek")


@pytest.mark.parametrize(
    "html",
    [
        *("<b>Vig vote: Bob</b>", "Vig <b>vote: Bob</b>", '<b>Vig</b> <span class="bbvote">VOTE: Bob</span>'),
        *("<b>Vote: Bob</b> for mayor", "<b>Vote: Bob (vig)</b>", "Vig poll:<br><b>Vote: Bob</b>"),
        *("<b>Treasurer vote: Bob</b>", "Treasurer <b>Vote: Bob</b>", "<b>Vote: Bob Ross</b>", "<b>Vote: Bob[/b]</b>"),
        *("[vote]Bob[/v]", '<b style="color: #fff">Vote: Bob</b>', '<b style="opacity: .02">Vote: Bob</b>'),
        '<div style="background: black"><b style="color: #050505">Vote: Bob</b></div>',
        *("Fake <b>vote: Bob</b>", "<b>Vote: Bob?</b>", "<b>Vote: Bob</b><br>just kidding", "<b>@Abbot, vote Bob</b>"),
        *(
            "<b>@Tally Bot, vote for Bob</b>",
            '<font size="1"><b>Vote: Bob</b></font>',
            "<b>Vote: Bob</b><br>No.<br><b>Vote: Derek</b>",
        ),
    ],
)
def test_a_hammer_that_a_moderator_would_look_at_twice(html):
    counted = day("Cat", "Bob", f"Ann: {html}")
    assert counted.doubts
    assert not counted.settled


def test_a_vote_tag_left_as_typed_is_broken_where_the_forum_shows_others():
    assert is_sure_of(day("Ann: [vote]Bob[/vote]", "Cat", "Bob"), "Bob")
    assert not day("Ann: [vote]Bob[/vote]", 'Cat: <span class="bbvote">VOTE: Bob</span>', "Bob").settled


def test_a_garbled_vote_may_be_refused_with_its_unvote():
    assert not day("Ann", "Ann: <b>Unvote, Vote: Gretchen the Great</b>", "Cat", "Bob").settled


@pytest.mark.parametrize("between", ["", "<s><b>Vote: Derek</b></s><br>", "<b>Vote count please</b><br>"])
def test_an_unvote_that_may_be_refused_overrides_no_earlier_doubt(between):
    garbled = f"Ann: <b>Unvote</b><br>{between}<b>Vote: Greta if so</b>"
    assert not day("Ann: Vote: Bob", garbled, "Cat", "Bob").settled


@pytest.mark.parametrize(("rules", "vote", "near_miss"), [
    ({"preset": "blitz"}, "<b>Vote: Bob</b>", "<b>Vote Greta</b>"),
    ({"preset": "blitz"}, "<b>Vote: Bob</b>", "<i>Unvote</i>"),
    ({"preset": "red-vote"}, "<font color=red>vote Bob</font>", "<font color=orange>unvote Bob</font>"),
])  # fmt: skip
def test_a_line_that_a_house_rule_refuses_is_asked_about_only_if_a_result_rests_on_it(rules, vote, near_miss):
    lines = [f"Ann: {vote}", f"Ann: {near_miss}", f"Cat: {vote}", f"Bob: {vote}"]
    assert not day(*lines[:3], **rules).doubts
    assert [doubt.post.number for doubt in day(*lines, **rules).doubts] == [3]
    assert not day(*lines, **rules).settled
    assert is_sure_of(day(*lines, f"Derek: {vote}", **rules), "Bob")


def test_standing_aside_in_a_vote_tag_is_no_lynch_or_an_unvote():
    [doubt] = day("Ann: [vote]nobody[/vote]").doubts
    assert {doubt.target, *doubt.alternatives} == {NO_LYNCH, None}


@pytest.mark.parametrize(
    "html",
    [
        *("Cat, why did you <b>vote Bob</b>? Odd.", "Come on people, <b>vote Bob</b> already"),
        *("Cat, <b>vote Bob</b> with me", "Yesterday I did <b>Vote: Bob</b> and regret it"),
        *("I will <b>vote Bob</b> in the morning", "MVP poll! <b>Vote: Bob</b>", "<b>Vote: Bob</b> for best avatar"),
        *("<b>Vote: Bob</b><br><br>EDIT: I meant Derek", "<b>Vote: Bob</b> (in spirit)"),
        *("Side poll, who gets the vig shot:<br><b>Vote: Bob</b>", "<b>Vote: Bob</b> &lt;- what I'll do tomorrow"),
    ],
)
def test_a_vote_inside_talk_makes_no_settled_hammer(html):
    assert not day("Cat", "Bob", f"Ann: {html}").settled


@pytest.mark.parametrize(
    "html",
    [
        *("Cat, please <b>unvote</b>, he's at L-1", "Can someone <b>unvote</b> so he can claim"),
        *("Don't you dare <b>unvote</b>", "<b>Unvote Bob</b>? Why would I?", "You should all <b>unvote</b>"),
        "Should I <b>unvote</b>?",
    ],
)
def test_a_plea_or_a_question_takes_no_vote_back_unasked(html):
    assert not day("Ann", f"Ann: {html}", "Cat", "Bob").settled


@pytest.mark.parametrize(
    "words",
    [
        *("Greta gets my vote", "Put me down for Greta", "Bob -&gt; Greta", "+1 Greta", "Greta, vote", "Vote Greta?"),
        *("I'm off Bob", "I'm no longer voting Bob", "Mod, can you take my vote off?", "I should unvote", "-1 Bob"),
    ],
)
def test_marked_words_about_ones_own_vote_are_asked_about_if_a_hammer_rests_on_them(words):
    assert not day("Ann", f"Ann: <b>{words}</b>").doubts
    assert not day("Ann", f"Ann: <b>{words}</b>", "Cat", "Bob").settled


@pytest.mark.parametrize(
    "words",
    ["Noted", "Mod: I want a votecount", "Greta doesn't vote", "Bob has my vote", "Why vote Greta?"],
)
def test_other_marked_words_about_votes_hold_no_hammer(words):
    assert is_sure_of(day("Ann", f"Ann: <b>{words}</b>", "Cat", "Bob"), "Bob")


@pytest.mark.parametrize("after", [" /s", "<br>wait no", "<br>EDIT: meant Derek", " actually, no", " Scratch that."])
def test_a_vote_that_is_unsaid_at_once_makes_no_settled_hammer(after):
    assert not day("Cat", "Bob", f"Ann: <b>Vote: Bob</b>{after}").settled


@pytest.mark.parametrize(
    "html",
    [
        *("{}<br>Actually hmm. Derek is worse. Make that Derek.", "{}<br>nah, can't do it. Taking that back."),
        *("{}<br><br>edit: wait no, ignore that", "{}<br>lol jk", "{}<br>^ that's what I'll do tomorrow"),
        *("{}<br>On second thought, no.", "{}<br>forget it"),
        *("Greta said<br>{}<br>and gave no reason", "Who's the funniest player? {}", "Fake hammer incoming: {}"),
    ],
)
def test_a_vote_that_its_post_disowns_makes_no_settled_hammer(html):
    assert not day("Cat", "Bob", "Ann: " + html.format("<b>Vote: Bob</b>")).settled


@pytest.mark.parametrize(
    "html",
    [
        *("<b>UNVOTE PEOPLE</b>", "Greta <b>unvote</b> now please", "Greta, <b>unvote</b>", "<b>Unvote</b>, somebody"),
        *("I'm off the wagon, remove my vote please mod", "<b>V/Greta</b>", "<b>Greta it is</b>"),
        "I am off this wagon now and for good, REMOVE MY VOTE PLEASE MOD",
    ],
)
def test_what_may_move_a_vote_off_a_wagon_is_asked_about_at_its_hammer(html):
    assert not day("Ann", f"Ann: {html}", "Cat", "Bob").settled
