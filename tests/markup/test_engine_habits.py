import pytest

from modtool.markup import styled_lines


def style_of(html):
    return styled_lines(html)[0].runs[0].style


@pytest.mark.parametrize(
    ("css", "is_spoiler"),
    [
        ("color:#000000 !important; background:#000000 !important", True),
        ("color: black; background-color: black", True),
        ("color: white; background-color: black", False),
    ],
)
def test_text_in_the_colour_of_its_background_is_a_spoiler(css, is_spoiler):
    assert style_of(f'<div style="{css}">Vote: Bob</div>').spoiler is is_spoiler


def test_vbulletins_highlight_is_bold_red():
    style = style_of('<span class="highlight">Vote: Bob</span>')
    assert style.bold and style.red
