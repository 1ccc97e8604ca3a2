"""What becomes of a line. A verdict ending in "?" is a doubt."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.day.count import count_day
from modtool.game.state import NO_LYNCH
from modtool.markup.lines import MAX_DEPTH
from modtool.settings import rules_for
from modtool.votes.commands import vote_lines
from modtool.votes.reading import MAX_COMMANDS
from tests.helpers import FIVE, START, make_game, make_thread

TABLE = [*FIVE, "Big Tom", "Rob", "Robin"]
DAY = {"type": "day", "number": 1, "post": 1}
UNVOTE = ("counted", None)


def count(*lines, players=TABLE, events=(), **rules):
    return count_day(make_game(players, [DAY, *events], rules), make_thread(*lines), START)


def read(*lines, **keys):
    ballots = count(*lines, **keys).ballots
    return [(ballot.verdict + "?" * ballot.doubt, ballot.target if ballot.counted else None) for ballot in ballots]


def cases(**by_verdict):
    return [(text, verdict.replace("_", "-")) for verdict, texts in by_verdict.items() for text in texts]


@pytest.mark.parametrize(
    "words",
    [
        *("Vote: Bob", "vote bob", "VOTE:BOB", "##vote Bob", "/vote Bob", "[vote Bob]", "Vote - Bob", "Vote @Bob"),
        *("I vote for Bob", "Revote: Bob", "OMGUS vote: Bob", "Voet: Bob", "RVS: Bob", 'Vote "Bob"', "Vote: Bob (L-1)"),
        *("Vote: Bob because Cat is honest", "You lied, so vote: Bob", "Vote: Bob's slot"),
    ],
)
def test_clear_wordings_count(words):
    assert read(f"Ann: <b>{words}</b>") == [("counted", "Bob")]


@pytest.mark.parametrize(
    "html",
    [
        "<b>Vote:</b> Dan, who lurks",
        "Hm. <b>Vote</b> Dan",
        "<b>Vote:</b><br>Dan",
        "<b>V</b><b>ote:</b> <b>D</b>an",
        '<font color="red">Vote:</font> <b>Dan</b>',
        "<b>Vote: <s>Bob</s> Dan</b>",
        '<b>Vote<img class="smilies" alt=":D">an</b>',
        '<span class="bbvote">VOTE: <a href="/u/4">Dan</a></span>Cat is next',
        '[vote]<a href="/u/4">Dan</a>[/vote]',
        "<b>V&#111;te: Dan</b>",
        "<blockquote>Why?</blockquote><b>Vote: Dan</b>",
    ],
)
def test_markup_does_not_hide_a_vote(html):
    assert read(f"Ann: {html}") == [("counted", "Dan")]


@pytest.mark.parametrize(
    "html",
    [
        "<b>Unvote<br>Vote Bob</b>",
        "<b>Unvote Cat, vote: Bob</b>",
        "<b>Unvote and vote Bob</b>",
        '<span class="bbvote">UNVOTE: Cat</span><span class="bbvote">VOTE: Bob</span>',
    ],
)
def test_several_commands_are_read_in_order(html):
    assert read(f"Ann: {html}") == [UNVOTE, ("counted", "Bob")]


@pytest.mark.parametrize("words", ["Unvote", "UNVOTE: Teapot", "un-vote", "Vote: unvote", "[unvote]", "Unvote for now"])
def test_unvotes(words):
    assert read(f"Ann: <b>{words}</b>") == [UNVOTE]


@pytest.mark.parametrize(
    ("html", "verdict"),
    cases(
        quoted=["<blockquote><b>Vote: Bob</b></blockquote>Why?"],
        code=["<code><b>Vote: Bob</b></code>"],
        struck=["<s><b>Vote: Bob</b></s>", "[s]<b>Vote: Bob</b>[/s]"],
        not_marked=["Vote Bob", "He lied to us all about that vote: Bob"],
        not_a_vote=[
            f"<b>{words}</b>"
            for words in (
                *("ShootVote Cat", "Vote count, please", "Intent to vote: Bob", "Don't vote Bob", "Vote Bob?"),
                *("Dan's vote is on Bob", "I won't unvote", "Vote: Mod", "Vote: the mod"),
            )
        ],
    ),
)
def test_lines_that_plainly_do_not_count_say_why(html, verdict):
    assert read(f"Ann: {html}") == [(verdict, None)]


@pytest.mark.parametrize("html", ["I may vote for Bob later.", "<b>Devoted voters</b>", "<b>Not voting (1):</b> Bob"])
def test_prose_gets_no_verdict(html):
    assert read(f"Ann: {html}") == []


@pytest.mark.parametrize(
    ("html", "verdict"),
    cases(
        ambiguous=[
            f"<b>Vote: {words}</b>"
            for words in ("Ro", "Bob or Cat", "Bob, I mean Dan", "Bob, Cat", "not Bob", "I think Bob is ok")
        ],
        unknown=["<b>Vote: Teapot</b>", "<b>Vote: Catapult</b>", "<b>Vote: a lurker</b>", "<b>Vote:</b>"],
        quoted=["[quote=Ann]<b>Vote: Bob</b>[/quote", "<b>Vote: Bob</b>[/quote] Why?"],
        not_marked=["Vote: Bob", "ok vote: Bob", "<i>Vote Bob</i>", "Vote: <b>Bob</b>"],
        not_a_vote=["<b>Cat, vote Bob</b>", "<b>Cat, unvote</b>", "<b>Vote Bob please</b>"],
        syntax=["<b>Voting Bob</b>", "<i>" * MAX_DEPTH + "<b>Vote: Bob</b>"],
    ),
    ids=lambda value: value[-40:],
)
def test_a_held_doubt_leaves_the_earlier_vote_standing(html, verdict):
    lines = ("Ann: <b>Vote: Eve</b>", f"Ann: {html}")
    assert read(*lines) == [("counted", "Eve"), (f"{verdict}?", None)]
    assert [wagon.target for wagon in count(*lines).wagons] == ["Eve"]


@pytest.mark.parametrize(
    "html",
    [
        *(f"<b>Vote: {words}</b>" for words in ("Bobby", "that rascal Bob", "Bob if he lurks", "Bob. Just kidding")),
        "<b>Vote: Bob's dog</b>",
        "<b>Vote: Bob</b>... only joking",
        "<b>Vote: Bob[/b]</b>",
        "<details><b>Vote: Bob</b></details>",
        "[b]Vote: Bob[/b",
    ],
)
def test_a_likely_vote_counts_but_is_put_to_the_moderator(html):
    assert read(f"Ann: {html}") == [("counted?", "Bob")]


@pytest.mark.parametrize(
    ("words", "players", "ballot"),
    [
        ("Big Tom", ["Big"], ("counted", "Big Tom")),
        ("Big Tmo", ["Big"], ("counted?", "Big Tom")),
        ("me", [], ("counted", "Ann")),
        ("no lynch for now", ["No"], ("counted", NO_LYNCH)),
        ("Sleep", ["Sleep"], ("counted", "Sleep")),
        ("Sleep", ["Sleepwalker"], ("counted?", NO_LYNCH)),
        ("nobody", [], ("counted?", NO_LYNCH)),
    ],
)
def test_a_name_among_lookalikes(words, players, ballot):
    assert read(f"Ann: <b>Vote: {words}</b>", players=[*TABLE, *players]) == [ballot]


RED = '<span style="color:red">{}</span>'.format


@pytest.mark.parametrize(
    ("rules", "counts", "refused", "verdict"),
    [
        ({"preset": "blitz"}, "<b>Vote: Bob</b>", "<b>Vote Bob</b>", "syntax"),
        ({"preset": "blitz"}, "<b>vote:bob</b>", RED("Vote: Bob"), "not-marked"),
        ({"preset": "red-vote"}, RED("vote Bob"), "<b>vote Bob</b>", "not-marked"),
        ({"preset": "red-vote"}, RED("vote: Bob"), RED("I vote Bob"), "syntax"),
        ({"vote_marks": ["plain"]}, "ok vote: Bob", "Vote Bob?", "not-a-vote"),
        ({"vote_marks": ["green"]}, "<font color=lime>vote Bob</font>", RED("vote Bob"), "not-marked?"),
        ({"vote_marks": ["heading"], "vote_words": ["voto"]}, "<h4>voto Bob</h4>", "voto Bob", "not-marked"),
        ({"vote_words": ["##vote"], "vote_syntax": "keyword"}, "<b>##vote Bob</b>", "<b>vote Bob</b>", "syntax"),
        ({"vote_words": ["голос"]}, "<b>ГОЛОС: Bob</b>", "голос Bob", "not-marked"),
        ({"vote_on_own_line": True}, "So:<br><b>Vote: Bob</b>", "So <b>Vote: Bob</b>", "syntax"),
        ({"bare_name_votes": True, "vote_marks": ["red"]}, f"Why, {RED('Bob')}?", f"<s>{RED('Bob')}</s>", "struck"),
    ],
)
def test_house_rules_say_what_a_vote_looks_like(rules, counts, refused, verdict):
    assert read(f"Ann: {counts}", f"Cat: {refused}", **rules) == [("counted", "Bob"), (verdict, None)]


def test_only_living_players_vote_or_are_voted():
    lines = ["Mod: <b>Vote: Bob</b>", "Guest: <b>Vote: Bob</b>", "Eve: <b>Vote: Teapot</b>", "Ann: <b>Vote: Eve</b>"]
    lines += [f"{player}: Hello" for player in TABLE]
    verdicts = read(*lines, events=[{"type": "death", "player": "Eve", "post": 2}])
    assert verdicts == [("not-a-player", None), ("dead-voter", None), ("dead-target", None)]


def test_a_substitute_takes_over_the_seat_and_its_names():
    lines = ["Ann: <b>Vote: Bob</b>", "Bob: <b>Vote: Ann</b>", "Zed: <b>Vote: Cat</b>", "Cat: <b>Vote: Zed</b>"]
    verdicts = read(*lines, events=[{"type": "replace", "player": "Bob", "by": "Zed", "post": 3}])
    assert verdicts == [("counted", "Bob"), ("not-a-player", None), ("counted", "Cat"), ("counted", "Bob")]


@pytest.mark.parametrize(
    ("seat", "events"),
    [
        ("Zed", [{"type": "replace", "player": "Zed", "by": "ChalkDust", "post": 4}]),
        ({"name": "ChalkDust", "formerly": ["Zed"]}, []),
    ],
)
def test_initials_mean_whoever_is_at_the_table_at_that_post(seat, events):
    lines = ["Zed: Hello", "Ann: <b>Vote: CD</b>", "ChalkDust: Hello", "Bob: <b>Vote: CD</b>"]
    assert read(*lines, players=[*FIVE, "CoolDog", seat], events=events) == [
        ("counted", "CoolDog"),
        ("ambiguous?", None),
    ]


def test_an_alias_holds_for_earlier_posts():
    alias = {"type": "alias", "alias": "Teapot", "player": "Bob"}
    assert read("Ann: <b>Vote: Teapot</b>", events=[alias]) == [("counted", "Bob")]


@pytest.mark.parametrize("html", ["<b>Vote: Cat</b> <b>Vote: Ro</b>", "That one."])
@pytest.mark.parametrize(
    ("ruling", "ballot"),
    [
        ({"counts_as": "vote", "target": "bob"}, ("counted", "Bob")),
        ({"counts_as": "vote", "target": "No Lynch"}, ("counted", NO_LYNCH)),
        ({"counts_as": "unvote"}, UNVOTE),
        ({"counts_as": "nothing"}, ("ruled-out", None)),
    ],
)
def test_a_ruling_replaces_whatever_the_post_says(html, ruling, ballot):
    assert read(f"Ann: {html}", events=[{"type": "ruling", "post": 2, **ruling}]) == [ballot]


def test_a_ruling_may_use_the_name_of_a_later_substitute():
    events = [
        {"type": "replace", "player": "Bob", "by": "Zed", "post": 3},
        {"type": "ruling", "post": 2, "counts_as": "vote", "target": "Zed"},
    ]
    assert read("Ann: That one.", "Zed: Hello", events=events) == [("counted", "Bob")]


def test_voting_again_properly_settles_a_doubt_unless_someone_voted_between():
    plain, bold = "Ann: Vote: Bob", "Ann: <b>Vote: Bob</b>"
    assert not count(plain, bold).doubts
    assert count(plain, "Cat: <b>Vote: Bob</b>", bold).doubts


@pytest.mark.parametrize("doubtful", ["<b>Vote: Teapot</b>", "<b>Vote: Bobby</b>", "<b>Vote: Bob or Eve</b>"])
def test_a_doubt_unsettles_the_count_only_if_it_could_change_the_outcome(doubtful):
    lines = ["Ann: <b>Vote: Bob</b>", f"Cat: {doubtful}", "Dan: <b>Vote: Bob</b>"]
    assert count(*lines[:2], players=FIVE).settled
    assert not count(*lines, players=FIVE).settled
    assert count(*lines, "Eve: <b>Vote: Bob</b>", players=FIVE).settled


def test_doubts_that_only_matter_together_unsettle_the_count():
    assert not count(
        "Ann: <b>Vote: Bob</b>", "Cat: <b>Vote: Teapot</b>", "Dan: <b>Vote: Teapot</b>", players=FIVE
    ).settled


def test_a_post_past_the_limit_is_one_doubt():
    assert read("Ann: " + "<b>Vote: Bob</b><br>" * (MAX_COMMANDS + 1)) == [("unknown?", None)]


def test_vote_lines_are_the_marked_commands_without_the_prose_around_them():
    html = "<blockquote><b>Vote: Eve</b></blockquote>Well. <b>Unvote, Vote: Bob</b> for lurking. <b>Vote count?</b>"
    assert vote_lines(html, rules_for()) == ("Unvote", "Vote: Bob")


PIECES = st.lists(
    st.sampled_from(["<b>", "</b>", "<br>", '<span class="bbvote">', "</span>", "[quote]", "[v]", "[s]", "[/s]", ", "])
    | st.sampled_from(["Vote: ", "VOTE:", "unvote", "vote ", "Bob", "Ro", " or ", "no lynch", "İ", "'s slot", " "])
    | st.text(st.characters(exclude_characters="<"), max_size=5),
    max_size=14,
).map("".join)
HOUSES = st.sampled_from([{}, {"preset": "blitz"}, {"vote_marks": ["plain"]}, {"bare_name_votes": True}])


@given(st.lists(PIECES, min_size=10, max_size=10), HOUSES)
def test_any_text_gets_reasons_and_only_real_targets(posts, rules):
    ballots = count(*(f"Ann: {html}" for html in posts), "Ann: <b>Vote: Bob</b>", **rules).ballots
    assert ballots
    for ballot in ballots:
        assert ballot.reason
        assert {ballot.target, *ballot.alternatives} <= {*TABLE, NO_LYNCH, None}


@given(st.lists(PIECES, min_size=5, max_size=5), st.sampled_from(["blockquote", "s", "code"]), HOUSES)
def test_nothing_quoted_struck_or_in_code_counts_or_raises_a_doubt(posts, tag, rules):
    counted = count(*(f"Ann: <{tag}><b>Vote: Bob</b> {html}</{tag}>" for html in posts), **rules)
    assert (counted.votes, counted.doubts) == ((), [])


@pytest.mark.parametrize(
    "html",
    [
        "She goes \u201c<b>Vote: Bob</b>\u201d and hides",
        '"Bob lies, so <b>vote Bob</b>" is no case',
        "'<b>Vote: Bob</b>', really?",
        "Dan posted this earlier: <b>Vote: Bob</b>",
        "Dan wrote:<br><b>Vote: Bob</b>",
        "I hate Dan&#39;s <b>Vote: Bob</b>.",
        "Explain your <b>Vote: Bob</b>.",
        "That <b>Vote: Bob</b> came from nowhere",
        "&gt;&gt;<b>Vote: Bob</b>",
        "&gt; He lurks. <b>Vote: Bob</b>",
        "~~ <b>Vote: Bob</b> ~~",
    ],
)
def test_a_vote_quoted_by_hand_is_held(html):
    assert read(f"Ann: {html}") == [("quoted?", None)]


@pytest.mark.parametrize(
    "before",
    ["That said,", "As I said:", "After what Dan said,", "Let's", "&gt;_&lt;", 'He is "busy".', "Gut says", "I like a"],
)
def test_words_before_a_players_own_vote_raise_no_doubt(before):
    assert read(f'Ann: {before} <b>Vote: Bob</b> for his "case"') == [("counted", "Bob")]


def test_a_vote_well_below_a_quote_that_is_never_closed_counts_as_a_doubt():
    assert read("Ann: [quote=Dan]Hello<br><b>Vote: Bob</b>") == [("quoted?", None)]
    assert read("Ann: [quote=Dan]Hello<br>He lies.<br><b>Vote: Bob</b>") == [("counted?", "Bob")]


@pytest.mark.parametrize(
    "words",
    [
        *("Moving my vote to Bob", "I'm switching vote from Dan to Bob", "Change vote back to Bob", "Vte: Bob"),
        "Vote switch: Dan -&gt; Bob",
    ],
)
def test_a_change_of_vote_counts_under_loose_wording_only(words):
    assert read(f"Ann: <b>{words}</b>") == [("counted", "Bob")]
    assert read(f"Ann: <b>{words}</b>", preset="blitz") == [("syntax", None)]


@pytest.mark.parametrize("words", ["Retracting my vote", "Cancel vote: Eve", "I take back my vote on Eve", "Unvoting."])
def test_a_withdrawal_is_an_unvote(words):
    assert read(f"Ann: <b>{words}</b>") == [UNVOTE]


@pytest.mark.parametrize(
    "html",
    [
        *("<b>I won't move my vote to Bob</b>", "<b>Switch your vote to Bob</b>", "<b>Change my vote to Bob?</b>"),
        *("<b>Remove your vote</b>", "Dan <b>unvoted</b> early", "<b>Lynch all liars</b>", "We can <b>lynch Bob</b>"),
        *("<b>Vote: extension</b>", "<q><b>Vote: Bob</b></q>", 'He typed "vote: Bob"'),
    ],
)
def test_talk_of_votes_neither_counts_nor_raises_a_doubt(html):
    counted = count(f"Ann: {html}")
    assert (counted.votes, counted.doubts) == ((), [])


@pytest.mark.parametrize(
    ("html", "meant"),
    [
        *((html, "Bob") for html in ("##Vote Bob", "So.<br>!vote Bob", "I vote <b>Bob</b>", "Fine. <b>LYNCH BOB</b>")),
        *((html, None) for html in ("/unvote", "<b>Time to withdraw my vote</b>")),
        ("<b>Going to move my vote to Bob</b>", "Bob"),
    ],
)
def test_what_may_be_meant_as_a_vote_is_held_with_its_reading(html, meant):
    [ballot] = count(f"Ann: {html}").ballots
    assert (ballot.counted, ballot.doubt, ballot.alternatives) == (False, True, (meant,))


def test_an_unvote_of_someone_else_does_not_silently_undo_the_posts_vote():
    assert read("Ann: <b>Vote: Bob</b><br>Oh, and<br><b>Unvote Dan</b>") == [("counted", "Bob"), ("ambiguous?", None)]
    assert read("Ann: <b>Vote: Bob</b><br><b>Unvote Bob</b>") == [("counted", "Bob"), UNVOTE]


@pytest.mark.parametrize(
    ("words", "player", "verdict"),
    [
        ("Vote: Quiet hours", "The Quiet Man", "counted?"),
        ("Vote: the last straw", "TheLastBaron", "counted?"),
        ("Vote Quiet old thing", "The Quiet Man", "counted?"),
        ("Vote: Quiet because he lurks", "The Quiet Man", "counted"),
        ("Vote Carpe Diem Town", "Carpe Diem Tow", "counted"),
        ("Vote: TOA", "theoldapple", "counted"),
        ("Vote: Wsite", "Wisteria", "counted"),
        ("Vote: 3K", "ThreeKings", "counted"),
        ("Vote: Apple Old", "Old Apple", "counted"),
        ("Vote may change", "May", "counted?"),
        ("Vote: the old scum", "TheOldScamper", "counted?"),
        ("Vote: the real town", "TheRealTomb Raider", "counted?"),
        ("Vote: Butterflip", "Butter", "counted?"),
        ("Vote: PIE", "Prince", "counted?"),
        ("Vote: tea", "theoldapple", "counted?"),
    ],
)
def test_a_piece_of_a_name_is_a_doubt_where_it_could_be_an_accident(words, player, verdict):
    assert read(f"Ann: <b>{words}</b>", players=[*FIVE, player]) == [(verdict, player)]


def test_a_doubtful_line_repeated_for_effect_is_one_doubt():
    assert read("Ann: " + "<b>Vote: Teapot</b><br>" * 5) == [("unknown?", None)]


def test_a_name_that_starts_like_a_request_is_not_lost():
    lines = ["Ann: <b>vote Count Orlok</b>", "Bob: <b>Vote count</b>"]
    assert read(*lines, players=[*FIVE, "Count Orlok"]) == [("counted?", "Count Orlok"), ("not-a-vote", None)]
