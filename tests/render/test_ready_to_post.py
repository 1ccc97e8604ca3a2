"""Texts that need no editing before they are posted."""

from datetime import timedelta

import pytest

from modtool.app.night.resolve import end_night, night_report, read_actions
from modtool.render.dialects import dialect_for
from modtool.render.opening import opening_post
from modtool.render.templates import Renderer
from tests.helpers import DAY_ONE, START, make_game, opened

ROLES = {"Ann": "cop", "Bob": "vt", "Cat": "mason", "Dan": "mason", "Eve": "goon", "Fay": "mafia roleblocker"}
CAST = [
    *(
        {"name": name, "role": role.split()[-1], "team": "mafia" if name > "E" else "town"}
        for name, role in ROLES.items()
    ),
    *({"name": name, "role": "vt"} for name in ("Gus", "Hal", "Ida")),
]
HAMMER = [f"{name}: <b>Vote: Bob</b>" for name in ("Ann", "Cat", "Dan", "Eve", "Fay")]
URL = "https://forum.example/viewtopic.php?t=4"
STORY = "[i]The fog lifts.[/i]"


@pytest.fixture
def night(modtool):
    modtool.game(CAST)
    modtool.thread(*HAMMER)
    modtool("end-day", "--commit")
    modtool.write("actions.txt", "Eve: kill Ann")
    return modtool


def test_a_role_pm_has_the_thread_and_the_partners_roles(modtool):
    modtool.game(CAST, events=(), thread=URL)
    text = modtool("pms", "Eve").stdout
    assert f"[url={URL}]this thread[/url]" in text and ": Fay (Mafia Roleblocker)\n" in text and text.count("Fay") == 1
    assert "Dan (" not in modtool("pms", "Cat").stdout

    modtool.game(CAST, events=(), rules={"partner_roles": False})
    text = modtool("pms", "Eve").stdout
    assert "Fay" in text and "Roleblocker" not in text and "thread.jsonl" not in text


def test_a_count_shows_who_is_away(modtool):
    modtool.game()
    modtool.thread()
    modtool("record", "away", "Ann", "3 days")
    assert "Ann is away until" in modtool("votecount").stdout
    modtool.write("game.toml", modtool.read("game.toml").replace("[rules]", "[rules]\nshow_absences = false"))
    assert "away" not in modtool("votecount").stdout


def test_an_absence_that_is_over_is_not_shown(modtool):
    over = {"type": "away", "player": "Ann", "since": START - timedelta(4000), "until": START - timedelta(3999)}
    modtool.game(events=[DAY_ONE, over])
    modtool.thread()
    assert "away" not in modtool("votecount").stdout


def test_the_moderator_is_told_of_late_votes(modtool):
    modtool.game(events=[DAY_ONE | {"deadline": START + timedelta(hours=2.5)}])
    modtool.thread("Ann: <b>Vote: Bob</b>", "Dan: <b>Vote: Cat</b>")
    assert (
        'post 3 by Dan\n  "Vote: Cat"\n  Not counted: it was posted after the deadline' in modtool("votecount").stderr
    )

    modtool.game(CAST)
    modtool.thread(*HAMMER, *["Ann: <b>Unvote</b>"] * 7)
    told = modtool("votecount").stderr
    assert "the day ended with the hammer in post 6" in told and "And 2 more came late, up to post 13." in told


def test_an_elimination_is_announced_once_and_after_the_story(modtool):
    modtool.game(CAST)
    modtool.thread(*HAMMER)
    text = modtool("end-day", "--commit", "--story", STORY).stdout
    assert text.count("lynched") == 1
    assert f"Fay hammered in post 6.\n\n{STORY}\n\n[b]Bob[/b] has been lynched." in text


def test_dawn_and_the_day_are_one_step_and_one_post(night):
    path = night.folder / "game.toml"
    game = opened(path)
    report = night_report(game, read_actions(game, night.folder / "actions.txt")[0])
    plan = end_night(game, report, open_day=True)
    assert [text.key for text in plan.outgoing if text.recipient is None] == ["night-1/dawn-and-day"]

    assert "--open-day" in night("night", "actions.txt").stderr
    night.write("story.txt", f"{STORY}\r\nA gull cries.\r\n")
    text = night("night", "actions.txt", "--commit", "--open-day", "--story", "story.txt").stdout
    assert text.startswith(f"{STORY}\nA gull cries.\n\n[b]Night 1 is over.")
    assert "[b]Ann[/b] died" in text and "Day 2 begins" in text and "With 7 alive" in text
    assert (night.state.phase, night.state.number) == ("day", 2)
    assert night("night", "--again", "--story", "story.txt").stdout == text

    night.thread(*HAMMER, "Mod: Dawn.", "Cat: <b>Vote: Eve</b>")
    assert night.json("votecount")["tally"] == [{"target": "Eve", "votes": 1, "voters": ["Cat"]}]
    night("undo")
    assert (night.state.phase, night.state.ended) == ("night", False)


def test_a_deadline_at_dawn_opens_the_day(night):
    assert "Deadline:" in night("night", "actions.txt", "--commit", "--deadline", "in 3 days").stdout
    assert night.state.phase == "day" and night.state.deadline


def test_in_two_steps_nothing_is_announced_twice(night):
    dawn, day = night("night", "actions.txt", "--commit").stdout, night("record", "day", "--story", STORY).stdout
    assert "Ann" in dawn and "Day 2" not in dawn and "Ann" not in day and day.startswith(f"{STORY}\n\n[b]Day 2")
    assert night("night", "--again").stdout == dawn


def test_no_day_opens_after_a_night_that_decides_the_game(modtool):
    modtool.game([CAST[0], CAST[1], CAST[4]], events=[{"type": "night", "number": 1}])
    ran = modtool("night", modtool.write("actions.txt", "Eve: kill Ann"), "--commit", "--open-day")
    assert "Day" not in ran.stdout and "end-game" in ran.stderr and modtool.state.phase == "night"


def test_a_story_file_that_is_missing_records_nothing(night):
    assert "story.txt" in night("night", "actions.txt", "--commit", "--story", "story.txt", status=1).stderr
    assert not night.state.ended


@pytest.mark.parametrize(
    ("engine", "rules", "offered"),
    [
        ("phpbb", {}, "in bold or in red:"),
        (None, {}, "in bold or in red:"),
        ("mafiascum", {}, "in bold, in red or in a vote tag:"),
        ("discourse", {}, "in bold:"),
        ("xenforo", {"vote_marks": ["bold", "tag"]}, "in bold or in a vote tag:"),
    ],
)
def test_the_rules_offer_only_what_the_forum_has(engine, rules, offered):
    assert f"Vote in the thread, {offered}" in opening_post(make_game(rules=rules), Renderer(dialect_for(engine)))


@pytest.mark.parametrize(("format", "fence"), [("bbcode", "[code]\n"), ("markdown", "```text\n"), ("text", "\n")])
def test_the_reveal_is_posted_as_code(modtool, format, fence):
    modtool.game(["A -b", "8)", "x_y_z", "[b]", "Eve"], events=(), setup="goon, 4 vt")
    modtool("deal")
    text = modtool("end-game", "--winner", "town", "--format", format).stdout
    assert f"{fence}BEGIN MODTOOL REVEAL" in text
    for copied in (text, text.replace("+-", "±"), text.replace("+", "&#43;").replace("\n", "<br>&#8203;")):
        modtool("verify", modtool.write("reveal.txt", copied))


def test_the_last_post_has_every_vote_or_says_why_not(night):
    text = night("end-game", "--winner", "town", "--story", STORY, "--commit").stdout
    assert text.startswith(STORY) and "- post 6: Fay votes Bob (5) [b](HAMMER)[/b]" in text

    (night.folder / "thread.jsonl").unlink()
    ran = night("end-game")
    assert "won by the Town" in ran.stdout and "no vote history" in ran.stderr
