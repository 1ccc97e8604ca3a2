"""Finds the vote-like lines of a post."""

import re
from dataclasses import dataclass
from typing import Literal

from modtool.markup import Style, styled_lines
from modtool.settings import Rules


@dataclass(frozen=True)
class Command:
    kind: Literal["vote", "unvote"]
    text: str
    typed: str


def find_commands(html: str, rules: Rules) -> list[Command]:
    words = "|".join(map(re.escape, (*rules.unvote_words, *rules.vote_words)))
    keyword = re.compile(rf"(?<!\w)({words})(?!\w)", re.IGNORECASE)
    commands = []
    for line in styled_lines(html) if keyword.search(html) else ():
        styles = [run.style for run in line.runs for _ in run.text]
        found = [word for word in keyword.finditer(line.text) if _is_marked(styles[word.start()], rules)]
        for word, end in zip(found, [*(word.start() for word in found[1:]), None], strict=False):
            kind: Literal["vote", "unvote"] = "unvote" if word[1].lower() in rules.unvote_words else "vote"
            commands.append(Command(kind, line.text[word.start() : end], line.text[word.end() : end].strip(" :,.")))
    return commands


def vote_lines(html: str, rules: Rules) -> tuple[str, ...]:
    """The text of the post's marked commands."""
    return tuple(command.text for command in find_commands(html, rules))


def _is_marked(style: Style, rules: Rules) -> bool:
    marks = {"bold": style.bold, "tag": style.vote_tag, "heading": style.heading, "plain": True}
    return style.spoken and any(marks.get(mark, style.colour == mark) for mark in rules.vote_marks)
