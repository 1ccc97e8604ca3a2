"""A change of mind wins over an older action by any two routes, and an order that matters is never guessed."""

import os
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from modtool.app.core.kept import KeptMessage, keep, keep_typed, period_of
from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import submissions_in
from modtool.app.night.resolve import night_report
from tests.night.nights import players

EVENING = datetime(2026, 3, 2, 18, tzinfo=UTC)
CAST = players("Ida doctor, Jon, Kim, Lou goon, Mia goon, Ned, Oli")
ROUTES = ["inbox", "picker", "moderators_pm", "file", "paste", "paste_from_the_west", "paste_from_the_east"]


class Evening:
    """A phase with a deadline at minute 120. Each route takes the minute at which its words are sent."""

    def __init__(self, modtool, phase="night", cast=CAST, **rules):
        begun = {"type": phase, "number": 1, "time": EVENING - timedelta(days=3), "deadline": at(120)}
        self.modtool, self.now, self.saved = modtool, EVENING, None
        self.opened = OpenGame(modtool.game(cast, [begun], rules), lambda: self.now, inbox=True)

    def inbox(self, minute, who, words, **more):
        sent = at(int(minute)).timestamp()
        pm = KeptMessage(id=f"{who}{minute}", period=period_of(self.opened.game), sender=who, text=words, time=sent)
        keep(self.opened, [pm := replace(pm, **{"time_slack": 59, **more})])
        return pm

    def picker(self, minute, who, words):
        self.enter(minute, f"{who}: {words}")

    def moderators_pm(self, minute, who, words):
        pm = self.inbox(minute, "Mod", f"{who}: {words}")
        keep(self.opened, [replace(pm, id=f"typed/{pm.id}", sender="", is_typed=True)])

    def file(self, minute, who, words):
        self.modtool.write("sent.txt", (self.modtool.read("sent.txt") if self.saved else "") + f"{who}: {words}\n")
        self.saved = at(minute)

    def paste(self, minute, who, words, hours_ahead=0, pasted_at=None):
        shown = at(minute) + timedelta(hours=hours_ahead)
        self.enter(pasted_at or minute + 1, f"From: {who}\nSent: {shown:%a %b %d, %Y %H:%M}\n\n{words}\n")

    def paste_from_the_west(self, *sent):
        self.paste(*sent, hours_ahead=-8)

    def paste_from_the_east(self, *sent):
        self.paste(*sent, hours_ahead=9)

    def enter(self, minute, text):
        self.now = at(minute)
        keep_typed(self.opened, text)

    def _file_at_the_end(self):
        self.now, path = at(200), self.modtool.folder / "sent.txt"
        if self.saved:
            os.utime(path, (time.time() - (self.now - self.saved).total_seconds(),) * 2)
        return path if self.saved else None

    def report(self):
        return night_report(self.opened, submissions_in(self.opened, self._file_at_the_end()))

    def count(self):
        file = self._file_at_the_end()
        return load_count(replace(self.opened, thread=file and str(file)), Scope()).count

    def answer(self, asked, label):
        [line] = [
            one.arguments["line"] for question in asked.time_questions for one in question.fixes if label in one.label
        ]
        self.enter(201, line)


def at(minute):
    return EVENING + timedelta(minutes=minute)


def changed_mind(evening, routes, first, second):
    for route, minute, sent in zip(routes, (10, 40), (first, second), strict=True):
        getattr(evening, route)(minute, *sent)


@pytest.mark.parametrize("routes", list(product(ROUTES, repeat=2)), ids=" then ".join)
def test_the_later_action_counts_or_the_moderator_is_asked(modtool, routes):
    night = Evening(modtool)
    night.inbox(5, "Lou", "kill Kim")
    changed_mind(night, routes, ("Ida", "protect Jon"), ("Ida", "protect Kim"))
    if night.report().questions:
        assert routes[1].startswith("paste")
        night.answer(night.report(), '"protect Kim" came last')
    assert (night.report().questions, night.report().deaths) == ((), {})


@pytest.mark.parametrize("routes", [("inbox", "picker"), ("file", "inbox"), ("inbox", "paste_from_the_west")])
def test_a_teams_last_word_counts(modtool, routes):
    night = Evening(modtool)
    changed_mind(night, routes, ("Lou", "kill Jon"), ("Mia", "kill Kim"))
    if "paste" in routes[1]:
        night.answer(night.report(), '"kill Kim" came last')
    assert (night.report().questions, list(night.report().deaths)) == ((), ["Kim"])


@pytest.mark.parametrize("routes", [("inbox", "picker"), ("file", "inbox"), ("inbox", "paste_from_the_west")])
def test_the_later_ballot_counts(modtool, routes):
    day = Evening(modtool, "day", voting="private", hammer=False, at_deadline="plurality")
    changed_mind(day, routes, ("Ida", "vote Jon"), ("Ida", "vote Kim"))
    if "paste" in routes[1]:
        assert not day.count().settled
        day.answer(day.count(), '"vote Kim" came last')
    assert day.count().settled_outcome.dead == ("Kim",)


def test_the_mafias_last_plan_counts_in_russian_roulette(modtool):
    night = Evening(modtool, cast=CAST[1:], mechanics="roulette")
    night.picker(5, "Kim", "fire")
    changed_mind(night, ("inbox", "paste_from_the_west"), ("Lou", "load Kim"), ("Mia", "load Ned"))
    night.answer(night.report(), '"load Ned" came last')
    assert "Kim" not in night.report().deaths and not night.report().questions


def test_an_older_pm_that_is_pasted_later_does_not_replace_a_pick(modtool):
    night = Evening(modtool)
    night.inbox(5, "Lou", "kill Kim")
    night.picker(30, "Ida", "protect Kim")
    night.paste(10, "Ida", "protect Jon", hours_ahead=2, pasted_at=50)
    night.answer(night.report(), '"protect Kim" came last')
    assert (night.report().questions, night.report().deaths) == ((), {})


def test_an_old_line_does_not_win_because_its_file_was_saved_again(modtool):
    night = Evening(modtool)
    night.file(10, "Ida", "protect Jon")
    night.inbox(20, "Ida", "protect Kim")
    night.file(30, "Lou", "kill Kim")
    assert "Which came last?" in str(night.report().questions[0])


def test_a_line_corrects_an_unclear_pm_without_a_question(modtool):
    night = Evening(modtool)
    night.inbox(5, "Ida", "protect Jon")
    night.inbox(10, "Ida", "no, the other one")
    night.file(30, "Ida", "protect Kim")
    night.file(31, "Lou", "kill Kim")
    assert (night.report().questions, night.report().deaths) == ((), {})


def test_nobody_is_asked_about_an_order_that_changes_nothing(modtool):
    night = Evening(modtool)
    night.inbox(5, "Lou", "kill Ned")
    changed_mind(night, ("inbox", "paste_from_the_west"), ("Ida", "protect Jon"), ("Ida", "protect Kim"))
    assert (night.report().questions, list(night.report().deaths)) == ((), ["Ned"])


def test_the_inbox_orders_two_pms_of_the_hour_that_autumn_repeats(modtool):
    night = Evening(modtool)
    night.inbox(40, "Lou", "kill Jon", time_slack=3659)
    night.inbox(10, "Lou", "kill Kim", time_slack=3659)
    assert (night.report().questions, list(night.report().deaths)) == ((), ["Kim"])


@pytest.mark.parametrize(("answer", "dead"), [("was in time", ["Kim"]), ("was late", ["Jon"])])
def test_a_kill_in_the_deadlines_own_minute_is_asked_about(modtool, answer, dead):
    night = Evening(modtool)
    night.inbox(119, "Lou", "kill Jon")
    night.inbox(120, "Lou", "kill Kim")
    night.answer(night.report(), answer)
    assert (night.report().questions, list(night.report().deaths)) == ((), dead)


@pytest.mark.parametrize("phase", ["night", "day"])
@pytest.mark.parametrize("fault", [{}, {"problem": "its sender withdrew it"}, {"changed_to": ""}, {"changed_to": "x"}])
def test_nothing_that_came_after_the_deadline_holds_the_phase(modtool, phase, fault):
    evening = Evening(modtool, phase, voting="private", hammer=False, at_deadline="plurality")
    evening.inbox(10, "Lou", "kill Jon" if phase == "night" else "vote Jon")
    evening.inbox(121, "Lou", "maybe Kim or else Ned", **fault)
    evening.inbox(122, "Nobody Known", "kill Kim", **fault)
    if phase == "night":
        assert (evening.report().questions, list(evening.report().deaths)) == ((), ["Jon"])
    else:
        assert evening.count().settled_outcome.dead == ("Jon",)


def test_a_changed_pm_from_someone_with_nothing_to_choose_holds_nothing(modtool):
    night = Evening(modtool)
    night.inbox(10, "Jon", "kill Kim", changed_to="")
    night.inbox(11, "A Leaver", "kill Kim")
    assert night.report().questions == ()
    night.inbox(12, "Lou", "kill Kim", changed_to="")
    assert night.report().questions


def test_the_command_line_says_which_line_answers_the_question(modtool):
    Evening(modtool)
    pms = "".join(f"From: Lou\nSent: Feb 28, 2026 18:30\n\nkill {name}\n\n" for name in ("Jon", "Kim"))
    modtool.write("sent.txt", pms)
    asked = modtool("night", "sent.txt", "--commit", status=1).stderr
    line = asked.split('"kill Jon" came last: add the line "')[1].split('"')[0]
    modtool.write("sent.txt", f"{line}\n{pms}")
    assert modtool.json("night", "sent.txt", "--commit")["deaths"] == ["Jon"]
