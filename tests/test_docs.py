"""The manual's commands run, its links lead somewhere, and its references match the code."""

import json
import re
import shlex
import shutil
from datetime import datetime, timedelta

import click
import pytest

from modtool.cli import STAGES, main
from tests import references
from tests.helpers import FIXTURES, ROOT, Modtool
from tests.venues.forum.board import Board

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALKTHROUGH = ROOT / "docs/walkthrough.md"
THREAD_URL = r"https://forum.example/viewtopic.php\?t=(\d)"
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


@pytest.mark.parametrize("group", [(), ("record",)])
def test_no_commands_summary_is_cut_short(modtool, group):
    assert [line for line in modtool(*group, "--help").stdout.splitlines()[1:] if line.endswith("...")] == []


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


class Reader:
    """Follows a page as a moderator would. Its comments say what happens between the commands:

    example                      start in an empty folder
    example: NAME                start in a copy of fixtures/NAME; ", after N commands" runs that much of its play.txt
    no game file                 delete game.toml
    sign-ups                     the players post /in
    AUTHOR: HTML                 a post appears in the game's thread
    add to the game file         the block that follows goes at its end
    the game file's rules        the block that follows replaces its [rules]
    FILE                         the block that follows is saved under that name
    """

    def __init__(self, forum, monkeypatch, tmp_path_factory):
        self.forum, self.monkeypatch, self.folders = forum, monkeypatch, tmp_path_factory

    def follow(self, page):
        steps = r"(?s)<!-- (?!The rest)(.*?) -->(?:\n```(?:text|toml)\n(.*?)```)?|```console\n(.*?)```"
        for comment, block, console in re.findall(steps, text_of(page)):
            if console:
                self.type_commands(console)
            elif block:
                self.save(comment, block)
            elif comment.startswith("example"):
                self.start(comment)
            elif comment == "no game file":
                (self.modtool.folder / "game.toml").unlink()
            elif comment == "sign-ups":
                for author in ["Quill", *PLAYERS]:
                    self.forum["3"].add(html="/in", author=author)
            else:
                self.post(*comment.split(": ", 1))

    def start(self, comment):
        fixture, commands = re.fullmatch(r"example(?:: (\w+))?(?:, after (\d+) commands)?", comment).groups()
        self.modtool = Modtool(self.folders.mktemp("example"))
        self.monkeypatch.chdir(self.modtool.folder)
        if fixture:
            shutil.copytree(FIXTURES / fixture, self.modtool.folder, dirs_exist_ok=True)
        if commands:
            for line in self.modtool.read("play.txt").splitlines()[: int(commands)]:
                self.modtool(*shlex.split(line)[1:])

    def save(self, comment, block):
        if comment == "add to the game file":
            self.modtool.write("game.toml", self.modtool.read("game.toml") + "\n" + block)
        elif comment == "the game file's rules":
            self.modtool.write("game.toml", re.sub(r"\[rules\]\n(.+\n)*", block, self.modtool.read("game.toml")))
        else:
            self.modtool.write(comment, block)

    def post(self, author, html):
        if not (self.modtool.folder / "thread.jsonl").is_file():
            self.forum["4"].add(html=html, author=author)
            return
        saved = self.modtool.read("thread.jsonl")
        last = json.loads(saved.splitlines()[-1])
        post_id = str(int(last["id"]) + 1)
        url = last["url"].replace(last["id"], post_id)
        post = last | {"number": last["number"] + 1, "id": post_id, "author": author, "html": html, "url": url}
        post["time"] = (datetime.fromisoformat(last["time"]) + timedelta(hours=1)).isoformat()
        self.modtool.write("thread.jsonl", saved + json.dumps(post) + "\n")

    def type_commands(self, console):
        for typed in console.split("$ modtool ")[1:]:
            command, *answers = typed.splitlines()
            command = re.sub(THREAD_URL, lambda found: self.forum[found[1]].url, command)
            fails = any(answer.startswith("Error:") for answer in answers)
            printed = self.modtool(*shlex.split(command), status=int(fails)).output
            for answer in answers:
                assert answer in printed, f"modtool {command}"


@pytest.fixture
def reader(forum, monkeypatch, tmp_path_factory):
    monkeypatch.setattr("modtool.app.setup.new_game.new_seed", lambda: SEED)
    monkeypatch.setattr("pyperclip.copy", lambda text: None)
    return Reader(forum, monkeypatch, tmp_path_factory)


def test_the_game_in_the_terminal_runs_to_its_end(reader):
    reader.follow(WALKTHROUGH)
    assert reader.modtool.state.phase == "over"
    assert (reader.modtool.folder / "report.html").is_file()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "<!-- example" in text_of(page) and page != WALKTHROUGH],
    ids=lambda page: page.name,
)
def test_the_examples_print_what_the_page_shows(reader, page):
    reader.follow(page)


def test_every_file_that_a_page_names_exists():
    named = {name for page in PAGES for name in re.findall(r"`((?:modtool|tests|fixtures)/[a-z_/.]+)`", text_of(page))}
    assert len(named) > 10
    assert [name for name in named if not (ROOT / name).exists()] == []
