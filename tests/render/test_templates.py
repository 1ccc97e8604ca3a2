"""A moderator can find a sentence in a template, and reword it."""

import re

import pytest
from jinja2 import nodes

from modtool.render.dialects import dialect_for
from modtool.render.templates import Renderer, shipped_templates

LONGEST_LINE = 120
RENDERER = Renderer(dialect_for(None))
each_template = pytest.mark.parametrize("path", shipped_templates().values(), ids=lambda path: path.stem)


@each_template
def test_no_line_is_too_long(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if len(line) > LONGEST_LINE] == []


@each_template
def test_the_first_comment_names_every_variable(path):
    source = path.read_text(encoding="utf-8")
    comment = re.match(r"(?s)\{# .*?Variables: (.*?)#\}", source)
    assert RENDERER.variables_of(path.name) <= set(re.findall(r"\w+", comment[1]))


@pytest.mark.parametrize(
    "name",
    """role-pm role-ability role-chat role-fact win-condition night-pm night-news dawn deaths day nightfall opening
    first-post rules rules-night votecount-footer game-over roulette-role-pm one-night-role-pm""".split(),  # noqa: SIM905
)
def test_what_players_read_most_is_plain_sentences_with_blanks(name):
    tree = RENDERER.parsed(f"{name}.j2")
    assert not tree.find((nodes.Macro, nodes.Assign, nodes.AssignBlock, nodes.Dict, nodes.Mod))
    assert not any(isinstance(one.node, nodes.Filter | nodes.Concat) for one in tree.find_all(nodes.Filter))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("One.\n{+} Two.\nThree.", "One. Two.\nThree.\n"),
        ("One\n    {+}, two\n{+}.", "One, two.\n"),
        ("One.\n{% if false %}\n{+} Two.\n{% endif %}\n{+} Three.", "One. Three.\n"),
        ("{% if true %}\nOne.\n{% else %}\nNone.\n{% endif %}\n{+} Two.", "One. Two.\n"),
        ("One.\r\n{+} Two.\r\n", "One. Two.\n"),
        ("{+}One.", "One.\n"),
        ("One {+}\n+ Two\n  Three", "One {+}\n+ Two\n  Three\n"),
    ],
)
def test_a_marked_line_continues_the_line_before_it(tmp_path, source, text):
    (tmp_path / "mine.j2").write_bytes(source.encode())
    assert Renderer(dialect_for(None), tmp_path).render("mine") == text


@pytest.mark.parametrize(("format", "text"), [("bbcode", "[b]A {b}[/b]"), ("markdown", "**A {b}**"), ("text", "A {b}")])
def test_bold_signs_become_the_forums_own_but_not_in_a_players_text(tmp_path, format, text):
    (tmp_path / "mine.j2").write_text("{b}A {{ name }}{/b}")
    assert Renderer(dialect_for(None, format), tmp_path).render("mine", name="{b}") == text + "\n"


def test_a_players_text_cannot_join_lines():
    text = Renderer(dialect_for(None, "text")).render("howl", text="a\n{+} b\n\x01c")
    assert text.endswith("a\n{+} b\nc\n")


def test_a_mistake_after_continued_lines_names_its_own_line(modtool):
    modtool.game()
    modtool.write("templates/rules.j2", "One.\n{+} Two.\n{+} {{ nonsense }}\n")
    assert (
        "rules.j2, line 3: This line cannot be filled in. ('nonsense' is undefined)"
        in modtool("opening", status=1).stderr
    )
