"""What is declared of a job or an event is true of it."""

import inspect
import shlex
import subprocess
import sys
from typing import get_args

import pytest

from modtool.app.record import all_jobs
from modtool.app.review.steps import has_public_summary
from modtool.cli.record import record
from modtool.game.events import Event, event_types
from modtool.game.events.seats import Cause
from modtool.game.model import Game, Player
from modtool.host.mail.order_words import as_order, read_order
from modtool.settings import Rules
from tests.helpers import ROOT

GAME = Game(players=tuple(Player(name=name) for name in ("Ann", "Bob", "Cat", "Dan", "Old Tom", "Tom", "Post Man")))


@pytest.mark.parametrize("job", all_jobs().values(), ids=lambda job: job.name)
def test_each_example_means_the_same_as_a_command_and_as_an_order(job):
    command = record.get_command(None, job.name)
    lines = [line.strip() for line in command.help.split("\n") if line.startswith("  modtool record")]
    for example, line in zip(job.examples, lines, strict=True):
        taken = command.make_context(job.name, shlex.split(line)[3:]).params
        assert {name: list(taken[name]) if type(taken[name]) is tuple else taken[name] for name in example} == example
        assert read_order(line, GAME).arguments == read_order(as_order(job, example), GAME).arguments == example


@pytest.mark.parametrize("job", all_jobs().values(), ids=lambda job: job.name)
def test_a_function_takes_what_is_declared(job):
    function = job.resolved(job.function)
    declared = {one.name for one in job.parameters} | ({"format"} if job.texts else set())
    assert set(inspect.signature(function).parameters) == {"opened", *declared} and job.event_class


def test_every_cause_of_death_can_be_chosen():
    assert set(all_jobs()["death"].parameters[1].choices) == set(get_args(Cause))


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("death old tom cause missed votes", {"player": "old tom", "cause": "missed-votes"}),
        ("shot Post Man Old Tom post #7", {"shooter": "Post Man", "target": "Old Tom", "post": 7}),
        ("ruling 17 vote end day day 2", {"post": 17, "vote": "END DAY", "day": 2}),
        ("Ruling 17 –ignore.", {"post": 17, "ignore": True}),
        ('alias "Tug Old" Tom', {"nickname": "Tug Old", "player": "Tom"}),
        ("ruling 17 vote Bob or Cat", None),
        ("ruling 17 vote Bob vote Cat", None),
        ("modifier Bob vote-weight 101", None),
        ("death Dna", None),
        ("day thread /etc/passwd", None),
    ],
)
def test_an_order_is_read_only_if_every_word_has_its_place(line, arguments):
    order = read_order(line, GAME)
    assert (order and order.arguments) == arguments


def test_an_event_must_say_how_secret_it_is():
    with pytest.raises(TypeError, match="secrecy"):
        type("Whisper", (event_types()["death"],), {"type": "whisper"})
    assert "whisper" not in event_types() and not hasattr(Event, "secrecy")


def test_what_tells_a_role_or_a_hidden_vote_is_not_public():
    rules = Rules(public_votes=False, confirmations="private", surrender="private")
    outlined = ["dawn", "deal", "dusk", "howl", "round"]
    secret = [
        "become",
        "day-action",
        "done",
        "draw",
        "guns",
        "mark",
        "modifier",
        "ruling",
        "second-vote",
        "settings",
        "surrender",
        "unmark",
        "use",
    ]
    assert [name for name in outlined + secret if event_types()[name].is_public(rules)] == []
    assert [name for name in secret if has_public_summary([name], rules)] == []


@pytest.mark.parametrize(("format", "also_unused"), [("bbcode", ()), ("json", ("jinja2", "modtool.render.count"))])
def test_a_recount_suggests_a_ruling_without_loading_what_it_does_not_use(modtool, format, also_unused):
    modtool.game()
    modtool.thread("Ann: <b>Vote: Teapot</b>")
    script = f"import sys; sys.path[0] = {str(ROOT)!r}; from modtool.cli import main; main(standalone_mode=False); "
    command = [sys.executable, "-c", f"{script}print(*sys.modules)", "votecount", "--format", format]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "modtool record ruling" in result.stderr
    assert [name for name in result.stdout.split() if ".record." in name] == ["modtool.app.record.jobs"]
    assert {"modtool.roles.setups", "modtool.render.messages", *also_unused} & set(result.stdout.split()) == set()
