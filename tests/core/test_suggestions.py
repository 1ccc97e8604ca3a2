"""A suggested command means the same in sh, cmd and PowerShell, whatever a player typed."""

import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.cli.suggestions import command_line
from modtool.notes import fix

AWKWARD = st.text("ab -=@#~*?[](){};,&|<>^%!$`\\'\"‘’‚“”„–\n\t", max_size=6)


@pytest.mark.parametrize("name", ["Ann", "Old Tom", "[TJ] Al", "O'Neil", "it’s", "Tom & Jo", "Zoë", "=x", "a;b"])
def test_a_name_stays_whole(name):
    assert shlex.split(command_line(fix("Send it", "pms", player=name))) == ["modtool", "pms", name]


@given(AWKWARD)
def test_nothing_that_a_shell_acts_on_is_left(typed):
    command = command_line(fix("Teach it", "record alias", nickname=typed, player="Bob"))
    assert shlex.split(command)[-2:] in ([typed, "Bob"], ["NICKNAME", "Bob"])
    assert not re.search(r"[$`!%“”„\n]", command)
    assert re.fullmatch(r"[\w =-]*", re.sub(r'"[^"]*"', "", command))


def test_an_address_keeps_its_signs():
    url = "https://forum.example/viewtopic.php?f=2&t=4&hilit=a%20b"
    assert command_line(fix("Count", "votecount", thread=url)) == f'modtool votecount "{url}"'


@pytest.mark.parametrize("name", ["Uma", "-Uma-", "--help", "$(Uma)", "U%m%a", 'U"&ma', "Uma„;x"])
def test_the_command_offered_for_a_newcomer_seats_them(modtool, name):
    modtool.game()
    modtool.thread(*[f"{name}: <b>Vote: Bob</b>"] * 3)
    command = re.search("modtool (record replace .*)", modtool("votecount").stderr)[1]
    modtool(*shlex.split(command.replace("OLD_PLAYER", "Eve")))
    assert modtool.state["Eve"].name == name


def test_a_substitute_needs_a_name_or_a_post(modtool):
    modtool.game()
    modtool.thread()
    assert "Name the substitute" in modtool("record", "replace", "Eve", status=2).stderr
