import pytest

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
