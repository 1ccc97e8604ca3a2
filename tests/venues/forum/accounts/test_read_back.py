import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.venues.read_back import shows
from tests.venues.forum.stand_in_forum import rendered

LONG = "https://example.org/a/very/long/address/of/a/page"


@pytest.mark.parametrize(
    ("html", "bbcode"),
    [
        ('Hi <img alt="Big Grin"> there', "Hi :D there"),
        ("Vote:Dev", "Vote:Dev"),
        ("[spoiler=Role]cop[/spoiler]", "[spoiler=Role]cop[/spoiler]"),
        ("<div>Spoiler: Role <button>Show</button><div>cop</div></div>", "[spoiler=Role]cop[/spoiler]"),
        ("[b]ob is dead", "[[i][/i]b]ob is dead"),
        ("[b]ob is dead", "[nobbc][b]ob[/nobbc] is dead"),
        ("[b]ob is dead", "[\u200bb]ob is dead"),
        (f'<a href="{LONG}">https://example.org/a ... /page</a>', LONG),
        ('<a href="http://www.example.org">http://www.example.org</a>', "www.example.org"),
        ("Ends in 2 days, 3 hours.", "Ends in [countdown]2026-01-05 21:00[/countdown]."),
        ("Zoe\u0308 © 2026", "Zoë (c) 2026"),
    ],
)
def test_what_a_forum_makes_of_a_text_still_matches(html, bbcode):
    assert shows(html, bbcode)


@pytest.mark.parametrize(
    ("sent", "other"),
    [
        ("Your partner is [b]Ann[/b].", "Your partner is [b]Anna[/b]."),
        ("Your partner is Zoë.", "Your partner is Zoe."),
        ("Your partner is [TJ]Rook.", "Your partner is Rook."),
        ("[quote=Ann]Hello[/quote]", "[quote=Bob]Hello[/quote]"),
        ("[list][*]Ann[*]Bob[/list]", "[list][*]Ann[*]Bob[*]Cat[/list]"),
        ("Day 1 :)", "Day 11 :)"),
        ("You have 1\ufe0f\u20e3 shot.", "You have 2\ufe0f\u20e3 shot."),
    ],
)
def test_texts_that_differ_in_one_name_do_not_match(sent, other):
    assert not shows(rendered(other), sent) and not shows(rendered(sent), other)


@pytest.mark.parametrize("emoji", ["1\ufe0f\u20e3", "\u2139\ufe0f", "\u24c2\ufe0f", "\U0001f43a"])
def test_an_emoji_that_is_drawn_as_a_picture_keeps_its_letter(emoji):
    html = rendered(text := f"{emoji} You are the cop.")
    assert "<img" in html and shows(html, text)


PIECES = ["[b]", "[/b]", "[quote=Ann]", "[/quote]", "[code]", "[/code]", "[list][*]", "[/list]", " :D ", "\n", "<&>"]


@given(st.lists(st.sampled_from(PIECES) | st.text("aZë狼1 .'[]", max_size=6), max_size=12))
def test_any_text_matches_its_own_rendering(pieces):
    assert shows(rendered("".join(pieces)), "".join(pieces))
