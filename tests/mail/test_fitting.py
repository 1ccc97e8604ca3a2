"""Fitting a text to limits that are known, in BBCode and in Markdown."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.app.mail.fitting import Fitter
from modtool.render.dialects import dialect_for
from modtool.venues.measures import amount


def parts(text, engine="phpbb", **limits):
    return [part for part, _ in Fitter({"longest": 300, **limits}, dialect_for(engine)).parts(text)]


@pytest.mark.parametrize(
    ("engine", "limits", "text", "fitted"),
    [
        ("discourse", {"links": 1}, "[Ann](https://a.example/t/game/4/7) [B\\]](https://a.example/t/4/8)", "Ann B\\]"),
        (
            "discourse",
            {"links": 0},
            "[your chat](https://a.example/t/den/9)",
            "your chat ( `https://a.example/t/den/9` )",
        ),
        ("discourse", {"images": 0}, "See ![map](https://a.example/m.png)", "See  https://a.example/m.png "),
        ("discourse", {"mentions": 1}, "@Ann and @Bob, not a@b.example", "@Ann and `@Bob`, not a@b.example"),
        ("xenforo", {"mentions": 0}, "@Ann [plain]@Bob[/plain]", "[plain]@Ann[/plain] [plain]@Bob[/plain]"),
        ("phpbb", {"links": 0}, "[code]https://a.example[/code]", "[code]https://a.example[/code]"),
        ("phpbb", {"quote depth": 1}, '[quote]a[quote="Al B"]b[/quote][/quote]', '[quote]a\nAl B: "b"\n[/quote]'),
    ],
)
def test_what_becomes_of_things_past_a_limit(engine, limits, text, fitted):
    assert parts(text, engine, **limits) == [fitted]


def test_a_block_of_code_is_not_cut_if_it_can_stay_whole():
    block = "[code]\n" + "seed 123\n" * 30 + "[/code]"
    assert parts("so " * 20 + f"\n{block}")[1] == block


def test_a_subject_keeps_its_end():
    fitter = Fitter({"subject": 30, "shortest subject": 5}, dialect_for("phpbb"))
    assert fitter.subject("The long night at the harbour: role for Ann") == "The long nigh... role for Ann"
    assert fitter.subject("Hi") == "Hi..."


SHAPES = ["{} ", "[url={}]a chat[/url]", "[img]{}[/img]", "[b]see {} now[/b]\n", "[url]{}[/url]"]


@given(
    st.lists(st.tuples(st.sampled_from(SHAPES), st.integers(0, 30)), max_size=12), st.integers(0, 3), st.integers(0, 3)
)
def test_every_address_arrives_once_and_whole_within_the_limits(things, links, images):
    addresses = [f"https://a.example/{number}x" for number in range(len(things))]
    text = "".join("so " * words + shape.format(one) for one, (shape, words) in zip(addresses, things, strict=True))
    fitted = parts(text, links=links, images=images)
    assert all(len(one) <= 300 and amount("links", one) <= links and amount("images", one) <= images for one in fitted)
    assert re.findall(r"https://a\.example/\d+x", " ".join(fitted).replace("[i][/i]", "")) == addresses


@pytest.mark.parametrize("tag", ["[list]", "[list=1]", "[LIST]"])
@pytest.mark.parametrize("item", ["[*]{}\n", "[*] [b]{}[/b]", "[*]so[list][*]{}[/list]\n"])
def test_a_list_that_is_cut_goes_on_with_an_item(tag, item):
    for length in range(20, 130, 7):
        words = [f"w{number}" for number in range(length)]
        fitted = parts(f"{tag}\n{item.format(' '.join(words)) * 3}[/list]")
        assert re.findall(r"w\d+", " ".join(fitted)) == words * 3 and max(map(len, fitted)) <= 300
        for part in fitted:
            assert not re.search(r"(?i)\[list(=1)?\](?!\s*\[\*\])|\[\*\]\s*\[(\*|/list)\]", part), part


@pytest.mark.parametrize("length", [125, 130, 150, 240, 260])
@pytest.mark.parametrize("end", ["", "\n\nGood luck."])
def test_a_long_text_is_cut_so_that_no_part_needs_dots(length, end):
    text = "[b]Hello[/b] " + "there " * 42 + "\n\n" + "waves " * (length - 42) + end
    fitted = parts(text, "mybb", longest=700, shortest=300)
    assert " ".join(fitted).split() == text.split()
    assert all(amount("shortest", one) >= 300 and len(one) <= 700 for one in fitted)
