"""What a team's words order, and who makes its kill."""

from datetime import UTC, datetime

import pytest

from modtool.game.reader import read_game
from modtool.night.chat_orders import orders_in
from modtool.night.report import resolve_night
from modtool.order import When
from modtool.submissions.messages import submission_of_message
from tests.helpers import game_text
from tests.venues.forum.stand_in_forum import rendered

ROLES = {"Ann": "tracker", "Bob": "cop", "Cat": "vanilla-townie", "Dan": "vanilla-townie", "Gus": "vanilla-townie"}
CAST = [{"name": name, "role": role} for name, role in (ROLES | {"Eve": "goon", "Fay": "goon"}).items()]
CAST.append({"name": "Hal", "role": "roleblocker", "team": "mafia"})


def night(**rules):
    return read_game(game_text(CAST, [{"type": "night", "number": 1}], rules), "game.toml")


GAME = night()
SAID = {
    "Fine by me. [b]Kill: Cat[/b]": "Kill: Cat",
    "[b]Kill:[/b] Cat": "Kill: Cat",
    "Kill: [b]Cat[/b]": "Kill: Cat",
    "Dan is close, so [b]kill Cat[/b] because she is not protected": "kill Cat",
    "##Kill Cat": "Kill Cat",
    "fine by me ## kill Cat": "kill Cat",
    "/kill Cat": "kill Cat",
    "**kill Cat**": "kill Cat",
    "[b]Kill Cat. Fay makes the kill.[/b] Good night!": "Kill Cat. Fay makes the kill.",
    "[s][b]Kill Dan[/b][/s] [b]Kill Cat[/b]": "Kill Cat",
    "[b]No kill[/b]": "No kill",
    "[b]Cancel my action[/b]": "Cancel my action",
    "[b]Target: Cat[/b]": "Target: Cat",
    "[b]I'll make the kill[/b]": "I'll make the kill",
    # Tries, which the night then finds unclear
    "[b]Kill: Tugboat[/b]": "Kill: Tugboat",
    "##unkill": "unkill",
    "Don't [b]kill Cat[/b]": "Don't kill Cat",
    "Should we [b]kill Cat[/b]?": "Should we kill Cat?",
    "If Dan claims, [b]kill Cat[/b]": "If Dan claims, kill Cat",
    "[b]Kill Cat[/b] unless she claims": "Kill Cat unless she claims",
}
LOOKALIKES = [
    "kill Cat",
    "Agreed, let's kill Cat.",
    "[i]Kill: Cat[/i]",
    "[b]Cat[/b]",
    "[b]Hal blocks Bob tonight, ok[/b]",
]
TALK = [
    "Dan is getting close, but Cat is the safer choice.",
    "I have [b]nothing[/b] on Dan, and [b]Bob[/b] is the cop.",
    "We need a [b]kill[/b] that tells them little.",
    "[quote][b]Kill: Cat[/b][/quote]Why?",
    "> **kill Cat**",
    "[s]kill Cat[/s]",
    "kill Cat?",
    "[b]Night 1[/b]",
    "/me sharpens a knife",
]


def said(text, **how):
    words = orders_in(rendered(text), GAME, GAME.state.seat_named("Eve"), **how)
    return words.order, bool(words.lookalike)


def test_only_marked_words_are_orders_and_a_lookalike_is_noticed():
    assert {text: said(text)[0] for text in SAID} == SAID
    assert {text: said(text) for text in LOOKALIKES} == dict.fromkeys(LOOKALIKES, ("", True))
    assert {text: said(text) for text in TALK} == dict.fromkeys(TALK, ("", False))
    assert said("Hi! Kill Cat, thanks", is_pm=True) == ("Hi! Kill Cat, thanks", False)
    assert said("Cat", is_pm=True) == ("", False)


def kills(game, *lines):
    """The kills that are made, or "ask"."""
    sent = []
    for place, line in enumerate(lines, 1):
        sender, text = line.split(": ", 1)
        time = datetime(2027, 3, 1, place, tzinfo=UTC)
        sent.append(
            submission_of_message(
                game, id=str(place), sender=sender, time=time, when=When.at(time), subject="", text=text
            )
        )
    report = resolve_night(game, sent)
    made = [f"{deed.player} {deed.targets[0]}" for deed in report.dawn.actions if deed.ability == "team-kill"]
    return "ask" if report.questions else ", ".join(made)


def test_a_partner_is_named_in_the_usual_words():
    wordings = """Fay kills Cat|Fay will kill Cat tonight|Kill Cat. Fay makes the kill.|Fay makes the kill on Cat
    Kill: Cat, performed by Fay|kill Cat with Fay|Kill Cat and Fay does it|Send Fay to kill Cat|Have Fay kill Cat please
    Kill Cat (Fay carries it out)|Killer: Fay. Kill: Cat|Fay to kill Cat|Kill Cat, send Fay
    Fay is doing the kill. Kill Cat|Kill Cat. Fay does it"""
    texts = [text.strip() for line in wordings.split("\n") for text in line.split("|")]
    assert {text: kills(GAME, f"Eve: {text}") for text in texts} == dict.fromkeys(texts, "Fay Cat")


@pytest.mark.parametrize(
    ("name", "typed"), [("Ilgaz", "ılgaz"), ("Zoë O'Hara", "ZOË O'HARA"), ("Ὀδυσσεύς", "ὈΔΥΣΣΕΎΣ"), ("x_X 7", "X_x 7")]
)
def test_a_partner_is_named_in_any_letter_case(name, typed):
    cast = [*CAST, {"name": name, "role": "goon"}]
    game = read_game(game_text(cast, [{"type": "night", "number": 1}]), "game.toml")
    assert kills(game, f"Eve: Kill Cat. {typed} makes the kill.") == f"{name} Cat"


@pytest.mark.parametrize(
    ("rules", "lines", "made"),
    [
        ({}, "Eve: kill Cat|Hal: Fay makes the kill", "Fay Cat"),
        ({}, "Eve: kill Cat|Fay: I'll make the kill", "Fay Cat"),
        ({}, "Eve: Fay kills Cat|Eve: actually, kill Dan", "Fay Dan"),
        ({}, "Eve: Fay kills Cat|Eve: I kill Dan", "Eve Dan"),
        ({}, "Eve: Fay kills Cat|Fay: no kill", ""),
        ({}, "Hal: Fay kills Cat and I block Bob", "Fay Cat"),
        ({}, "Eve: Fay makes the kill", "ask"),
        ({}, "Eve: Dan kills Cat", "ask"),
        ({}, "Eve: Fay kills Cat|Eve: cancel my action", "ask"),
        ({}, "Hal: block Bob|Eve: Hal kills Cat", "ask"),
        ({}, "Eve: Hal kills Cat|Hal: block Bob", "ask"),
        ({"multitasking": True}, "Hal: block Bob|Eve: Hal kills Cat", "Hal Cat"),
        ({"team_kill": "sender"}, "Eve: Fay kills Cat", ""),
        ({"team_choice": "majority"}, "Eve: Fay kills Cat", ""),
        ({"team_kill": "no-carrier"}, "Eve: Fay kills Cat", "Eve Cat"),
    ],
)
def test_who_carries_the_kill(rules, lines, made):
    assert kills(night(**rules) if rules else GAME, *lines.split("|")) == made
