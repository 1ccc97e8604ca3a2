import shlex

import pytest

from tests.activity.scenes import ago, day, death, night, posts_at, vote
from tests.helpers import FIVE, FIXTURES, game_text
from tests.venues.forum.board import Reply
from tests.venues.forum.conftest import serve  # noqa: F401

ROLES = [
    {"name": "Ann", "role": "cop", "team": "town", "modifiers": ["2-shot"]},
    {"name": "Bob", "role": "doctor", "team": "town"},
    {"name": "Cat", "role": "townie", "team": "town", "modifiers": ["hated"]},
    {"name": "Dan", "role": "townie", "team": "town"},
    {"name": "Eve", "role": "goon", "team": "mafia"},
]


def next_command(modtool, *words):
    last = modtool("status", *words).stdout.splitlines()[-1]
    assert last.startswith("Next: modtool ")
    return last.removeprefix("Next: modtool ")


def test_it_leads_from_an_empty_folder_to_the_report(modtool):
    assert next_command(modtool) == "new URL"
    lines = ["Mod: Welcome."]

    def post(*more):
        lines.extend(more)
        modtool.posts(posts_at(*((0, line) for line in lines)))

    def follow(expected, *more):
        assert next_command(modtool) == expected
        return modtool(*shlex.split(expected), *more)

    post()
    modtool.game([], [])
    assert next_command(modtool) == "signups"
    modtool.game(FIVE, [])
    assert next_command(modtool) == "deal"
    modtool.game(ROLES, [])
    follow("pms")
    follow("record day")
    post("Mod: Day 1.", vote("Ann", "Dan"), vote("Bob", "Dan"))
    follow("votecount")
    post(vote("Cat", "Zzyzx"))
    assert next_command(modtool) == "votecount --review"
    modtool("record", "ruling", 5, "--vote", "Dan")
    follow("end-day", "--commit")
    assert next_command(modtool) == "night ACTIONS"
    modtool.write("night.txt", "Eve: kill Bob\nAnn: investigate Eve\n")
    assert next_command(modtool, "--actions", "night.txt") == "night night.txt"
    modtool("night", "night.txt", "--commit")
    follow("record day")
    post("Mod: Day 2.", vote("Ann", "Eve"), vote("Cat", "Eve"))
    follow("end-day", "--commit")
    follow("end-game", "--commit")
    follow("report")
    assert "Ann</b> learned: Eve is not town." in modtool.read("report.html")


def test_a_day_at_a_glance(modtool):
    modtool.game(events=[day(1, 1, deadline=ago(-26.5))])
    lines = ["Ann: <b>@Mod: may I nap?</b>", vote("Bob", "Cat"), vote("Cat", "Cat"), vote("Dan", "Zzyzx")]
    modtool.posts(posts_at((60, "Mod: Go."), *((1, line) for line in lines)))
    output = modtool("status").stdout
    for part in ("Day 1\n", "(1 day 2 hours left)", "Cat (2 votes, L-1)", "post 5 by Dan", "Eve is due a prod", "nap?"):
        assert part in output


def test_secrets_change_nothing_until_they_are_asked_for(modtool):
    modtool.thread(vote("Ann", "Cat"))
    modtool.game()
    plain = modtool("status").stdout
    modtool.game(ROLES)
    assert modtool("status").stdout == plain
    brief = modtool("status", "--secrets").stdout
    assert "Cop; investigate: 2 left" in brief and "Hated x1; hammered at 2" in brief


def test_who_owes_a_night_action_is_a_secret(modtool):
    modtool.write("game.toml", game_text(ROLES, [night(1, 1)]))
    modtool.write("night.txt", "Eve: kill Dan\nDan: protect Dan\n")
    public = modtool("status", "--actions", "night.txt").stdout
    assert "some are missing" in public and public.count("Ann") == 1 and "Refused: 1 line" in public
    assert "missing from: Ann, Bob\n" in modtool("status", "--actions", "night.txt", "--secrets").stdout
    result = modtool("status", "--actions", "lost.txt")
    assert "lost.txt does not exist" in result.stderr and "Next:" in result.stdout


@pytest.mark.parametrize("setting", ["public", "private"])
def test_confirmations_and_surrenders(modtool, setting):
    events = [day(1, 1), {"type": "done", "player": "Ann"}, {"type": "surrender", "player": "Bob"}]
    modtool.write("game.toml", game_text(events=events, rules={"confirmations": setting, "surrender": setting}))
    for words, shown in (([], setting == "public"), (["--secrets"], True)):
        output = modtool("status", *words).stdout
        assert ("Confirmed (1): Ann" in output, "Surrendered (1): Bob" in output) == (shown, shown)


def test_secret_votes(modtool):
    modtool.game(rules={"public_votes": False})
    modtool.thread(vote("Ann", "Cat"), vote("Bob", "Zzyzx"))
    output = modtool("status").stdout
    assert "Cat (1" not in output and "Zzyzx" not in output and "Open doubts: 1" in output
    assert "Cat (1 vote" in modtool("status", "--secrets").stdout


def test_a_private_game_with_no_thread_and_a_paused_clock(modtool):
    events = [day(1, 1, deadline=ago(-3.5)), death("Eve", 1, "left")]
    modtool.write("game.toml", game_text(events=events, rules={"voting": "private"}))
    assert "Alive (4): Ann, Bob, Cat, Dan" in modtool("status").stdout
    assert next_command(modtool) == "votecount BALLOTS"
    modtool("record", "deadline", "pause")
    assert "paused with 3 hours" in modtool("status").stdout
    assert next_command(modtool) == "record deadline resume"


def test_an_outage_leaves_what_the_ledger_knows(modtool, serve):  # noqa: F811
    board = serve()
    board.meddle = lambda page: Reply(status=503)
    modtool.write("game.toml", game_text(thread=board.url))
    result = modtool("status")
    assert "HTTP 503" in result.stderr and "Alive (5)" in result.stdout and "not known" in result.stdout


def test_saved_pages_of_the_latest_day_are_enough(modtool, serve):  # noqa: F811
    board = serve(posts=11)
    board.add(html="<b>Vote: Bob</b>", author="Ann")
    modtool.write(
        "game.toml", game_text(events=[day(1, 1), day(2, 11)], thread=board.save(modtool.folder / "saved", 3))
    )
    result = modtool("status")
    assert "Bob (1 vote" in result.stdout and "only the latest day" in result.stderr


def test_a_broken_game_file_points_to_check(modtool):
    modtool.write("game.toml", "format = \n")
    assert modtool("status", status=1).stderr.endswith("Next: modtool check\n")


@pytest.mark.parametrize("command", ["status", "activity", "history", "report"])
def test_no_game_file_is_needed(modtool, command):
    result = modtool(command, FIXTURES / "demo" / "thread.jsonl")
    assert "worked out from the thread" in result.stderr
    assert "Driftwood" in (modtool.read("report.html") if command == "report" else result.stdout)
