"""Mistakes in a game's own templates are found before a text needs them, and nobody is shown a code."""

import pytest

from modtool.app.setup.rewording import save_template, template_text
from modtool.errors import ModtoolError
from tests.helpers import opened
from tests.played import CAST

PAUSE = '{% if kind == "pause" %}'


@pytest.mark.parametrize(
    ("name", "draft", "reason"),
    [
        ("host", PAUSE + "Back soon, {{ name }}.{% endif %}", 'no value called "name".* It has: .*kind'),
        ("host", PAUSE + "Back by {{ deadline }}.{% endif %}", 'no value called "deadline"'),
        ("host", PAUSE + "{{ kind | blod }}{% endif %}", 'no filter called "blod"'),
        ("role-pm", "{% if replaces %}{{ partner }}{% endif %}", 'no value called "partner".* player'),
        ("signups", "{% for name in players %}{{ name }}{% endfor %}\n{{ name }}", 'no value called "name"'),
        ("role-pm", "{{ player }", r"Something in braces is mistyped .*unexpected '\}'"),
        ("howl", "{{ text }}{% endif %}", "lacks its other half.*unknown tag 'endif'"),
    ],
)
def test_the_desk_and_check_refuse_the_same(modtool, name, draft, reason):
    game = opened(modtool.game(CAST))
    with pytest.raises(ModtoolError, match=reason) as refusal:
        save_template(game, name, draft, template_text(game, name))
    modtool.write(f"{name}.j2", draft)
    said = modtool("check", status=1).stderr
    assert f"{name}.j2, line " in said and str(refusal.value).partition("”: ")[2] in said


def test_a_value_that_is_given_may_be_used_though_the_shipped_words_do_not(modtool):
    modtool.game(CAST)
    modtool.thread("Ann: <b>Vote: Bob</b>")
    modtool.write(
        "votecount.text.j2", '{{ alive | length }} live.{{ motto | default("") }} {% include "votecount-footer.j2" %}'
    )
    modtool.write("votecount-footer.j2", "Day {{ day }}.")
    assert "no mistakes" in modtool("check").stderr
    assert modtool("votecount", "--format", "text").stdout == "5 live. Day 1.\n"


def test_a_result_is_shown_as_its_player_is_told_it(modtool):
    modtool.game(CAST, [{"type": "night", "number": 1}])
    actions = modtool.write("actions.txt", "Ann: investigate Dan")
    assert '"not-town"' in modtool("night", actions, "--format", "json").stdout
    told = [modtool("night", actions, "--commit").stderr, modtool("status", "--secrets").stdout]
    told.append(modtool("end-game", "--winner", "town", "--format", "text").stdout.partition("To check")[0])
    assert all("Dan is not town." in text and "not-town" not in text for text in told)
