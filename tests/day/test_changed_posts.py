"""A vote that may be newer than its post never decides a day silently, and one that was seen in time costs nothing."""

from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime

import pytest

from modtool.app.core.loader import Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.day.doubts import count_notes
from modtool.app.plans import commit
from modtool.app.record import job_of
from modtool.app.record.votes import lock
from modtool.day.count import count_day
from tests.helpers import DAY_ONE, FIVE, START, make_game, make_thread
from tests.venues.forum.board import NOW, Board, Reply

DEADLINE = NOW + timedelta(minutes=1)
MERGE = '<hr class="mycode_hr" />'


class Day:
    """On MyBB. Of seven players, two vote for Ann and one for Bob. Then Eve, who was on Ann, has the last post."""

    def __init__(self, modtool, board, **rules):
        self.board, self.now = board, NOW
        board.meddle = lambda page: Reply(board.html(1), headers={"Date": format_datetime(self.now, usegmt=True)})
        board.per_page = 20
        board.add(html="Go", author="Mod")
        for author, target in [("Cat", "Ann"), ("Dan", "Bob"), ("Eve", "Ann")]:
            self.vote(author, target)
        self.last = board.posts[-1]
        rules = {"at_deadline": "plurality", **rules}
        self.path = modtool.game([*FIVE, "Fay", "Gus"], [DAY_ONE | {"deadline": DEADLINE}], rules, thread=board.url)

    def vote(self, author, target):
        self.board.add(html=f"<b>Vote: {target}</b>", author=author)

    def merge(self, html, marked=True):
        self.last.html, self.last.edited = self.last.html + MERGE + html, marked

    def look(self):
        return load(OpenGame(self.path, lambda: self.now), Scope(refresh=True))

    def at_the_end(self):
        self.now = DEADLINE + timedelta(minutes=1)
        return load(OpenGame(self.path, lambda: self.now), Scope(close=True, refresh=True))

    def answer(self, label):
        loaded = self.at_the_end()
        assert not loaded.count.settled
        [chosen] = [fix for note in count_notes(loaded) for fix in note.fixes if fix.label == label]
        commit(loaded.opened, job_of(chosen).plan(loaded.opened, chosen.arguments))

    @property
    def dead(self):
        outcome = self.at_the_end().count.settled_outcome
        return outcome.dead if outcome else "unsettled"


@pytest.fixture
def board():
    board = Board("mybb", 0)
    yield board
    board.close()


@pytest.mark.parametrize("setting", ["latest", "first", "void"])
def test_a_merged_vote_that_was_seen_in_time_just_counts(modtool, board, setting):
    day = Day(modtool, board, edited_votes=setting)
    day.look()
    day.merge("<b>Vote: Bob</b>")
    assert day.look().count.edits == ()
    day.merge("Too late to say more.")
    assert day.dead == ("Bob",)


def test_no_ruling_on_when_a_vote_was_written_hides_a_doubt_about_its_name(modtool, board):
    day = Day(modtool, board)
    day.merge("<b>Vote: Bob</b><br><b>Vote: Tugboat</b>")
    labels = [fix.label for note in count_notes(day.at_the_end()) for fix in note.fixes]
    assert "count it for someone else" in labels and "count it as it is now" not in labels


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(("label", "dead"), [("count it as it is now", "Bob"), ("count it as it was before", "Ann")])
def test_a_merged_vote_first_seen_after_the_deadline_is_asked_about(modtool, board, marked, label, dead):
    day = Day(modtool, board)
    if marked:
        day.look()
    day.merge("<b>Vote: Bob</b>", marked)
    day.answer(label)
    assert day.dead == (dead,)


def test_a_vote_cannot_be_merged_in_behind_a_lock(modtool, board):
    day = Day(modtool, board)
    opened = day.look().opened
    commit(opened, lock(opened))
    day.now += timedelta(seconds=30)
    day.merge("<b>Vote: Bob</b>")
    day.look()
    day.answer("count it as it was before")
    assert day.dead == ("Ann",)


def test_a_merge_with_no_edit_mark_came_before_the_next_post(modtool, board):
    day = Day(modtool, board)
    day.merge("<b>Vote: Bob</b>", marked=False)
    board.add(html="Noted.", author="Fay")
    assert day.dead == ("Bob",)


def test_a_vote_that_was_first_seen_edited_counts_if_that_was_before_the_deadline(modtool, board):
    day = Day(modtool, board)
    day.last.edited = True
    day.look()
    assert day.dead == ("Ann",)


def test_a_changed_vote_that_decides_nothing_is_not_asked_about(modtool, board):
    day = Day(modtool, board)
    day.vote("Fay", "Ann")
    day.vote("Gus", "Eve")
    day.board.posts[-1].edited = True
    assert day.dead == ("Ann",)


def test_each_part_of_a_merged_post_may_have_been_the_last_in_time(modtool, board):
    day = Day(modtool, board)
    day.look()
    day.merge("<b>Vote: Bob</b>")
    day.merge("<b>Vote: Ann</b>")
    assert day.dead == "unsettled"


def test_a_post_that_was_first_seen_edited_may_have_held_any_vote(modtool, board):
    day = Day(modtool, board)
    day.vote("Fay", "Ann")
    board.posts[-1].edited = True
    assert day.dead == "unsettled"


def test_that_vote_may_have_been_for_a_player_who_has_none_now(modtool, board):
    day = Day(modtool, board)
    del board.posts[2]
    day.last.edited = True
    assert day.dead == "unsettled"


def test_a_name_that_fits_nobody_may_mean_a_player_who_has_no_votes():
    game = make_game(rules={"at_deadline": "plurality"})
    thread = make_thread("Bob: <b>Vote: Quxley</b>", "Cat: <b>Vote: Ann</b>")
    assert not count_day(game, thread, START, close=True).settled


@pytest.mark.parametrize("changed_to", ["<b>Vote: Bob</b>", "Nothing to see."])
def test_a_vote_cannot_be_edited_off_a_hammer_between_two_looks(modtool, board, changed_to):
    day = Day(modtool, board)
    day.look()
    day.vote("Fay", "Ann")
    day.vote("Gus", "Ann")
    day.last.html, day.last.edited = changed_to, True
    assert not day.look().count.settled
    day.answer("count it as it was before")
    assert day.at_the_end().count.settled_outcome.by == "hammer"


@pytest.mark.parametrize(("counts_as", "dead"), [(None, None), ("vote", ("Bob",)), ("nothing", ())])
def test_a_vote_in_the_deadlines_own_minute_waits_for_a_ruling(counts_as, dead):
    ruling = {"type": "ruling", "post": 2, "counts_as": counts_as} | ({"target": "Bob"} if counts_as == "vote" else {})
    events = [DAY_ONE | {"deadline": START + timedelta(hours=2)}, *([ruling] if counts_as else [])]
    thread = make_thread("Ann: <b>Vote: Bob</b>")
    thread = replace(thread, posts=tuple(replace(post, to_the_minute=True) for post in thread.posts))
    count = count_day(make_game(events=events, rules={"at_deadline": "plurality"}), thread, START + timedelta(hours=3))
    assert (count.settled_outcome and count.settled_outcome.dead, bool(count.may_be_late)) == (dead, dead is None)


@pytest.mark.parametrize("is_seen_in_time", [False, True])
def test_a_doubt_about_a_name_says_if_the_vote_may_also_be_late(modtool, board, is_seen_in_time):
    day = Day(modtool, board)
    day.merge("<b>Vote: Zebedee</b>", marked=False)
    if is_seen_in_time:
        day.look()
    (doubt,) = [str(note) for note in count_notes(day.at_the_end()) if str(note).startswith("Doubt")]
    assert "Zebedee" in doubt and ("after the deadline" in doubt) != is_seen_in_time


@pytest.mark.parametrize(
    ("fays_vote", "is_edited", "dead"),
    [("<b>Vote: Ann</b>", True, "unsettled"), ("Vote: Bob", False, "unsettled"), ("<b>Vote: Ann</b>", False, ("Ann",))],
)
def test_a_merged_vote_that_decides_only_with_an_edit_or_a_doubt_is_asked_about(
    modtool, board, fays_vote, is_edited, dead
):
    day = Day(modtool, board)
    board.add(html=fays_vote, author="Fay")
    board.posts[-1].edited = is_edited
    day.vote("Gus", "Cat")
    day.last = board.posts[-1]
    day.merge("<b>Vote: Ann</b>", marked=False)
    assert day.dead == dead
