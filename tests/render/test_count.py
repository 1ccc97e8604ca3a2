import re
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.render.dialects import dialect_for, printable
from tests.helpers import DAY_ONE, FIVE, FIXTURES, make_thread

VOTES = ("Ann: <b>Vote: Bob</b>", "Cat: <b>Vote: Bob</b>", "Bob: <b>Vote: Ann</b>")


@pytest.fixture
def open_day(modtool):
    modtool.game()
    modtool.posts(make_thread(*VOTES).posts)
    return modtool


@pytest.mark.parametrize(
    ("format", "wagon"),
    [
        ("bbcode", "[b]Driftwood (3):[/b] [url=https://forum.example/viewtopic.php?p=503#p503]Anchor Annie[/url], "),
        ("markdown", "- **Driftwood (3):** [Anchor Annie](https://forum.example/viewtopic.php?p=503#p503), "),
        ("text", "Driftwood (3): Anchor Annie (#3), Foghorn (#7), [SS]Ebb (#9) (L-1)"),
    ],
)
def test_the_demo_in_each_format(modtool, format, wagon):
    lines = modtool("votecount", "--game", FIXTURES / "demo" / "game.toml", "--format", format).stdout.splitlines()
    assert lines[2].startswith(wagon)
    assert "(L-1)" in lines[2]
    assert "With 7 alive, it takes 4 to lynch or for No Lynch." in lines


def test_it_shows_the_deadline_in_the_games_zone_with_the_time_left(open_day):
    open_day.game(events=[{**DAY_ONE, "deadline": "2026-01-03T20:00:00+00:00"}], rules={"timezone": "UTC-5"})
    text = open_day("votecount", "--until", 4, "--format", "text").stdout
    assert "Deadline: Sat 3 Jan 2026, 15:00 UTC-05:00 (2 days 4 hours left).\nAs of post 4.\n" in text
    assert "Not voting (2): Dan, Eve" in text


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("eliminate", ["(E-2)", "No Elimination", "Bob is eliminated"]),
        ("vote out", ["3 to vote out", "Bob is voted out"]),
        ("hang/hanged/hanging", ["No Hanging", "Bob is hanged"]),
    ],
)
def test_lynch_can_be_any_word(open_day, word, expected):
    open_day.game(rules={"lynch_word": word})
    open_day.thread(*VOTES, "Dan: <b>Vote: Bob</b>")
    text = open_day("votecount").stdout + open_day("votecount", "--until", 4).stdout
    assert all(part in text for part in expected)
    assert "lynch" not in text.lower()


def test_a_public_hated_changes_the_marks(open_day):
    players = [{"name": "Ann", "modifiers": ["hated"]}, *FIVE[1:]]
    open_day.game(players, rules={"loved_hated": "public"})
    text = open_day("votecount", "--format", "text").stdout
    assert "Ann (1): Bob (#4) (L-1)" in text
    assert "It takes 2 to lynch Ann." in text


@pytest.mark.parametrize(
    ("engine", "name", "eight"),
    [
        ("phpbb", "[[i][/i]b]ob", "(8)"),
        ("smf", "[nobbc][b]ob[/nobbc]", "[nobbc](8)[/nobbc]"),
        ("xenforo", "[plain][b]ob[/plain]", "(8)"),
        ("vbulletin", "[noparse][b]ob[/noparse]", "(8)"),
        ("discourse", r"\[b\]ob", "(8)"),
    ],
)
def test_each_engine_gets_its_own_dialect(modtool, engine, name, eight):
    modtool.game(["[b]ob", *(f"Player {letter}" for letter in "ABCDEFG")])
    path = modtool.thread()
    path.write_text(path.read_text(encoding="utf-8").replace("{", f'{{"engine": "{engine}", '), encoding="utf-8")
    line = next(line for line in modtool("votecount").stdout.splitlines() if "Not voting" in line)
    assert name in line
    assert eight in line


hostile = st.lists(st.sampled_from([*"[]/*_`<>\\(): a8\x1b\u202e", "[b]", "[/nobbc]", "[/PLAIN]", "[url=x]"])).map(
    "".join
)


@given(hostile)
def test_text_stays_text_in_bbcode(text):
    escaped = dialect_for("phpbb").escape(text)
    assert escaped.replace("[i][/i]", "") == printable(text)
    assert not re.search(r"\[[/\w]", escaped.replace("[i][/i]", "|"))


@given(hostile, st.sampled_from([("smf", "nobbc"), ("xenforo", "plain")]))
def test_text_cannot_leave_its_literal_tag(text, dialect):
    engine, tag = dialect
    escaped, literal = dialect_for(engine).escape(text), re.compile(rf"(?i)\[{tag}\](.*?)\[/{tag}\]")
    assert literal.sub(r"\1", escaped) == printable(text)
    assert "[" not in literal.sub("", escaped)


@given(hostile)
def test_text_stays_text_in_markdown(text):
    escaped = dialect_for("discourse").escape(text)
    assert re.sub(r"\\(.)", r"\1", escaped) == printable(text)
    assert not re.search(r"[\[\]*_`<>\\]", re.sub(r"\\.", "", escaped))


def test_a_post_cannot_steer_the_terminal(open_day):
    posts = make_thread("Ann: <b>Vote: \x1b]0;x\x07\x1b[2Jnobody\x9b</b>").posts
    open_day.posts([*posts, replace(posts[1], number=3, id="3", author="\x1b[31mOutsider")])
    for flags in ([], ["--explain"], ["--format", "json"]):
        assert not re.search("[\x1b\x07\x9b]", open_day("votecount", *flags).output)


class TestOverrides:
    def test_a_copied_template_is_used_and_not_overwritten(self, open_day):
        open_day("template", "votecount.bbcode")
        path = "templates/votecount.bbcode.j2"
        open_day.write(path, open_day.read(path).replace("Vote count", "The tally"))
        assert open_day("votecount").stdout.startswith("[b]The tally, Day 1[/b]")
        assert "already there" in open_day("template", "votecount", status=1).stderr

    @pytest.mark.parametrize(
        "mistake",
        [
            "{% for x in %}",
            "{{ wagonz }}",
            "{{ seed }}",
            "{{ wagons[0].role }}",
            "{{ 1 / 0 }}",
            "{{ day | blod }}",
            "{{ wagons.__class__.__mro__ }}",
            '{% include "../game.toml" %}',
            '{% include "game.toml" %}',
        ],
    )
    def test_a_mistake_names_its_line(self, open_day, mistake):
        open_day.write("votecount.bbcode.j2", f"one\ntwo\n{mistake}\n")
        result = open_day("votecount", status=1)
        assert "votecount.bbcode.j2, line 3: " in result.stderr
        assert result.stdout == ""


def test_copy_puts_the_count_on_the_clipboard(open_day, monkeypatch):
    clipboard = []
    monkeypatch.setitem(sys.modules, "pyperclip", SimpleNamespace(copy=clipboard.append))
    assert [open_day("votecount", "--copy").stdout] == clipboard


def test_with_no_clipboard_the_count_is_still_printed(open_day, monkeypatch):
    import pyperclip

    monkeypatch.setattr(pyperclip, "copy", pyperclip.init_no_clipboard()[0])
    result = open_day("votecount", "--copy")
    assert "Bob (2)" in result.stdout
    assert "no clipboard" in result.stderr
