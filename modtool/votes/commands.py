"""A post's vote-like lines, each with a judgement of its wording. No roster is needed so far."""

from modtool.settings import Rules
from modtool.votes.pieces import Command
from modtool.votes.scanning import find_commands
from modtool.votes.wording import Wording, judge

Judged = list[tuple[Command, Wording]]


def judged_commands(html: str, rules: Rules) -> Judged:
    return [(command, wording) for command in find_commands(html, rules) if (wording := judge(command, rules))]


def vote_lines(html: str, rules: Rules) -> tuple[str, ...]:
    """The text of the post's marked commands."""
    return tuple(command.text for command, wording in judged_commands(html, rules) if wording.verdict == "counted")
