"""Votes in a thread of their own, and a new thread for each day."""

from dataclasses import replace
from datetime import timedelta

from tests.helpers import make_thread

HAMMER = [f"{voter}: <b>Vote: Bob</b>" for voter in ("Ann", "Cat", "Dan")]


def another_thread(modtool, name, lines, hours_later=0):
    posts = make_thread(*lines).posts
    modtool.posts([replace(p, id=f"9{p.id}", time=p.time + timedelta(hours=hours_later)) for p in posts], name)


def test_votes_in_the_thread_for_talk_end_nothing_and_are_pointed_out(modtool):
    modtool.game(vote_thread="votes.jsonl")
    modtool.thread(*HAMMER)
    another_thread(modtool, "votes.jsonl", ["Ann: <b>Vote: Eve</b>"], hours_later=0.5)
    assert [wagon["target"] for wagon in modtool.json("votecount")["tally"]] == ["Eve"]
    assert "thread for talk" in modtool("end-day", "thread.jsonl", "--commit", status=1).stderr
    strays = modtool("status").stdout.partition("Votes outside the voting thread")[2]
    assert [name for name in ("by Ann", "by Cat", "by Dan") if name in strays] == ["by Cat", "by Dan"]
    assert "the voting thread" in modtool("opening").stdout
    assert "Votes count only in the voting thread" in modtool("record", "day").stdout


def test_each_day_waits_for_its_thread_and_has_all_of_it(modtool):
    modtool.game(rules={"day_threads": True, "nights": False})
    modtool.thread(*HAMMER)
    assert "record day --thread NEW_THREAD" in modtool("end-day", "--commit").stderr
    assert "new thread" in modtool("record", "day", status=1).stderr
    another_thread(modtool, "day2.jsonl", ["Ann: <b>Vote: Eve</b>"], hours_later=9)
    modtool("record", "day", "--thread", "day2.jsonl")
    assert modtool.json("votecount")["tally"] == [{"target": "Eve", "votes": 1, "voters": ["Ann"]}]
    assert modtool.json("votecount", "--day", 1)["outcome"]["targets"] == ["Bob"]
