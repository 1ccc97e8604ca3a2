"""The manual's commands run, its links lead somewhere, and its references match the code."""

import re
import shlex

import click
import pytest

from modtool.cli import STAGES, main
from tests import references
from tests.forum.board import Board
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PLAYERS = ["Ann", "Bob", "Dan", "Eve", "Rosalind", "Rosario", "Gus"]
SEED = "5f2703a5211db19a9020f7443f6a440fbc95cda90b7c2d53912f5ce47d050056"


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", references.PAGES)
def test_a_reference_is_not_stale(name):
    assert text_of(ROOT / "docs" / name) == references.fresh(name), "run: python -m tests.references"


def all_commands(group=main):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (command := group.get_command(context, name))
        if isinstance(command, click.Group):
            yield from all_commands(command)


@pytest.mark.parametrize("command", list(all_commands()), ids=lambda command: command.name)
def test_each_commands_help_has_an_example(command):
    assert re.search(rf"Examples?:\n\s+modtool (record )?{command.name}\b", command.help)


def test_the_help_groups_the_commands_by_stage(modtool):
    assert re.findall(r"^(\w.*):$", modtool("--help").stdout, re.MULTILINE) == ["Options", *STAGES]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_named_exists(page):
    for line in re.findall(r"(?m)(?:^(?:\$ |\s{4,})?|`)modtool ([a-z][a-z-]+\b[^`\n#]*)", text_of(page)):
        if line.split()[0] not in main.list_commands(None) and f"`modtool {line}" not in text_of(page):
            continue  # a sentence that starts with the program's name
        command = main
        for word in line.split():
            if isinstance(command, click.Group) and word.isascii() and word[0].islower():
                command = command.get_command(None, word)
                assert command, line
            elif word.startswith("--"):
                assert word in {"--help", *(flag for option in command.params for flag in option.opts)}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text_of(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_links_every_page_and_shows_the_demos_real_count(modtool, monkeypatch):
    readme = text_of(PAGES[0])
    assert all(f"(docs/{page.name})" in readme for page in PAGES[1:])
    monkeypatch.chdir(ROOT)
    arguments = re.search(r"bin/modtool (votecount .*)", readme)[1]
    assert f"```text\n{modtool(*arguments.split()).stdout}```" in readme


@pytest.fixture
def forum():
    boards = {"3": Board("phpbb", 0), "4": Board("phpbb", 0)}
    yield boards
    for board in boards.values():
        board.close()


def test_the_walk_through_a_game(modtool, forum, monkeypatch):
    """A comment in the page is a post that appears on the forum at that point, or the name of the file that follows."""
    monkeypatch.setattr("modtool.cli.new.new_seed", lambda: SEED)
    monkeypatch.setattr("pyperclip.copy", lambda text: None)
    steps = re.findall(
        r"(?s)<!-- (.*?) -->(?:\n```text\n(.*?)```)?|```console\n(.*?)```", text_of(ROOT / "docs/walkthrough.md")
    )
    for comment, content, console in steps:
        if content:
            modtool.write(comment, content)
        elif comment == "sign-ups":
            for author in ["Quill", *PLAYERS]:
                forum["3"].add(html="/in", author=author)
        elif comment:
            author, html = comment.split(": ", 1)
            forum["4"].add(html=html, author=author)
        for typed in console.split("$ modtool ")[1:]:
            command, *answers = typed.splitlines()
            command = re.sub(r"https://forum.example/viewtopic.php\?t=(\d)", lambda found: forum[found[1]].url, command)
            printed = modtool(*shlex.split(command)).output
            assert all(answer in printed for answer in answers), printed
    assert modtool.state.phase == "over"
    assert (modtool.folder / "report.html").is_file()
