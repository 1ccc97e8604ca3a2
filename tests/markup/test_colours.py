import pytest
from tinycss2.color4 import parse_color

from modtool.markup import styled_lines
from modtool.markup.colours import colour_called

CALLED = {
    "red": ["Red", "#f00", "FF0000", "#BF0000", "#800000", "#FF4040", "darkred", "rgb(100%, 0%, 0%)", "hsl(0,75%,60%)"],
    "orange": ["orange", "#FF8000"],
    "pink": ["hotpink", "#FFBFBF", "#FF0080", "palevioletred"],
    "brown": ["#804000", "saddlebrown"],
    "green": ["lime", "forestgreen", "#00BF00"],
    "blue": ["#0040FF", "navy"],
    "purple": ["#8000BF", "blueviolet"],
    "grey": ["black", "#fff", "#200000"],
    "transparent": ["transparent", "#ff000000"],
    None: ["inherit", "", "#12", "rgb(1)", "var(--text)"],
}


@pytest.mark.parametrize(("value", "name"), [(value, name) for name in CALLED for value in CALLED[name]])
def test_a_colour_has_the_name_that_a_person_would_give_it(value, name):
    assert colour_called(value) == name


@pytest.mark.parametrize("name", ["salmon", "lightcoral", "coral", "tomato", "brown", "peru", "khaki", "rebeccapurple"])
def test_a_colour_is_called_the_same_by_name_and_by_number(name):
    red, green, blue = (round(channel * 255) for channel in parse_color(name).coordinates)
    spellings = (name, f"#{red:02x}{green:02x}{blue:02x}", f"rgb({red}, {green}, {blue})", f"rgb({red} {green} {blue})")
    (called,) = set(map(colour_called, spellings))
    assert called is not None


@pytest.mark.parametrize(
    "odd",
    ["x:" + "(" * 3000, "x:" + "9" * 9000, "x:url(a;color:blue)", "/* color:blue; */", "color:hsl(1e999,1e999%,none)"],
    ids=lambda css: css[:20],
)
def test_odd_css_leaves_the_rest_of_the_style_readable(odd):
    (line,) = styled_lines(f'<span style="font-weight: /**/ BOLD !important;{odd}">Vote: Bob</span>')
    assert line.runs[0].style.bold and line.runs[0].style.colour != "blue"


@pytest.mark.parametrize(
    "value", ["hsl(1e999 50% 50%)", "hsl(0 1e999% 1e999%)", "hwb(0 1e999% 1e999%)", "rgb(1e999 0 0)"]
)
def test_a_colour_past_every_scale_does_not_stop_the_reading(value):
    (line,) = styled_lines(f'<span style="color: {value}">Vote: Bob</span>')
    assert line.text == "Vote: Bob"
