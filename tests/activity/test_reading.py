"""Notices of absence and requests, as players word them."""

import pytest

from modtool.activity.absences import find_notices
from modtool.activity.chronicle import chronicle_of
from modtool.activity.requests import requests_in, unanswered, words_for_the_moderator
from modtool.settings import Rules
from tests.activity.scenes import vote
from tests.helpers import START, make_game, make_thread

COUNT = "Mod: Vote count<br>Bob (1): Dan<br>Not voting (4): Ann, Bob, Cat, Eve"


@pytest.mark.parametrize(
    ("html", "days"),
    [  # posted on Thursday 1 January
        ("<b>@Mod: V/LA until Monday night</b>", (1, 5)),
        ("Busy week. I'll be on VLA for the next 2-3 days, sorry", (1, 4)),
        ("I will be V/LA Jan 8-10", (8, 10)),
        ("I'm out of town from Saturday until Jan 6", (3, 6)),
        ("v/la for the rest of the weekend", (1, 4)),
        ("No vote until tomorrow, I am V/LA for a while", (1, None)),
        ("V/LA until 2/3", (1, None)),
        ("Bob is V/LA until Monday", None),
        ("I'm not V/LA", None),
        ("I'm back from V/LA.", None),
        ("V/LA is over", None),
        ("Are you V/LA?", None),
        ("<blockquote>V/LA until Monday</blockquote>Enjoy!", None),
    ],
)
def test_notices(html, days):
    notices = find_notices(make_thread(f"Ann: {html}").posts, Rules())
    assert [(n.since.day, n.until and n.until.day) for n in notices] == ([days] if days else [])


def waiting(*lines):
    chronicle = chronicle_of(make_game(moderators=["Mod", "Lamp"]), {1: make_thread(*lines)}, START)
    return [request.text for request in unanswered(chronicle)]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<b>@mod:</b> may I nap?", "@mod: may I nap?"),
        ("<b>Lamp, is it night yet?</b>", "Lamp, is it night yet?"),
        ("@Lamp <b>is it night yet?</b>", "@Lamp is it night yet?"),
        ("<b>Mod:</b><br>May I nap?", "Mod: May I nap?"),
        ("<b>Vote count please</b>", "Vote count please"),
        ("<b>Prod Bob</b>", "Prod Bob"),
        ("@mod may I nap?", None),
        ("<b>Vote: Mod</b>", None),
        ("<b>Prod dodge</b>", None),
        ("<b>Modest proposal</b>", None),
        ("<blockquote><b>@mod: may I nap?</b></blockquote>no", None),
    ],
)
def test_requests(html, text):
    assert waiting(f"Ann: {html}") == ([text] if text else [])


@pytest.mark.parametrize(
    "text",
    [
        *(f"@{name} may I nap?" for name in ("Moderator", "GM", "hosts")),
        *(f"{chore} please" for chore in ("Votecount", "VC", "Tally", "Prods", "Replacement", "Extension", "Sub out")),
        "/out",
    ],
)
def test_every_word_of_a_request_is_found_across_a_tag(text):
    game = make_game(moderators=["Lamp"])
    post = make_thread(f"Ann: <b>{text[:2]}<i></i>{text[2:]}</b>").posts[-1]
    assert [request.text for request in requests_in(post, game)] == [text]


@pytest.mark.parametrize(
    ("name", "html"),
    [
        ("Salt & Pepper", "Salt&nbsp;&amp; Pepper"),
        ("Zoë", "ZO&Euml;"),
        ("Lamp:D", 'Lamp<img class="smilies" alt=":D">'),
        (":D", '<img class="smilies" alt=":D">'),
    ],
)
def test_a_request_reaches_a_moderator_however_the_forum_spells_the_name(name, html):
    post = make_thread(f"Ann: <b>@{html} may I nap?</b>").posts[-1]
    assert len(list(requests_in(post, make_game(moderators=[name])))) == 1


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("Eve: no", ["nap", "please"]),
        ("Mod: Yes to both.", []),
        ("Mod: Ann, you may.", ["please"]),
        ("Lamp: <blockquote>@mod: may I nap</blockquote>Yes.", ["please"]),
        (COUNT, ["nap"]),
        (COUNT + "<br>@Ann: yes", []),
    ],
)
def test_what_answers_a_request(reply, left):
    asked = waiting(vote("Dan", "Bob"), "Ann: <b>@mod: may I nap</b>", "Cat: <b>Vote count please</b>", reply)
    assert [text.split()[-1] for text in asked] == left


@pytest.mark.parametrize(
    ("text", "is_for_them"),
    [
        *((text, True) for text in ("mod can we have more time??", "Take my vote off please mod", "Is it night, mod?")),
        *((text, True) for text in ("I have to drop out", "I am REPLACING OUT", "I'll be subbing out", "@GM hi")),
        *((text, False) for text in ("The mod can be slow.", "Well, mod errors happen.", "That is the mod's call.")),
    ],
)
def test_plain_words_to_the_moderator(text, is_for_them):
    assert bool(words_for_the_moderator(make_thread(f"Ann: {text}").posts[-1], make_game())) == is_for_them
