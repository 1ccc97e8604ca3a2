"""What the moderator gets for words that are no order, and what a "yes" then stands for."""

import pytest

from tests.host.test_answering_players import last
from tests.host.test_host import auto, dead, start, tell


def answer_to(game, text, subject="Order"):
    tell(game, text, subject)
    auto(game)
    return game.forum.pms("Boss")[-1]


@pytest.mark.parametrize("quotes", [False, True])
@pytest.mark.parametrize("minutes", [0, 10])
def test_a_yes_to_one_suggestion_carries_out_no_other(game, minutes, quotes):
    start(game)
    auto(game)
    deadline = game.state.deadline
    tell(game, "put it on hold for a bit", "Order")
    game.clock.advance(minutes=minutes)
    tell(game, "give them another day", "Order")
    auto(game)
    first, second = game.forum.pms("Boss")[-2:]
    assert 'order is "pause"' in first.body and 'order is "extend 1 day"' in second.body
    answer_to(game, f"[quote]{first.body}[/quote]yes" if quotes else "yes", f"Re: {first.subject}")
    assert game.state.deadline == deadline and 'order itself, such as "pause"' in last(game)


def test_a_yes_that_quotes_the_last_suggestion_takes_it(game):
    start(game)
    tell(game, "put it on hold for a bit", "Order")
    second = answer_to(game, "give them another day")
    assert "Done: the deadline" in answer_to(game, f"[quote]{second.body}[/quote]yes", f"Re: {second.subject}").body


def test_a_yes_to_a_suggestion_approves_no_preview(game):
    start(game)
    answer_to(game, "modkill Cat")
    suggested = answer_to(game, "give them another day")
    answer_to(game, "status")
    assert "not clear what you agree to" in answer_to(game, "yes", f"Re: {suggested.subject}").body
    assert dead(game) == []


@pytest.mark.parametrize(
    ("phase", "words", "answer"),
    [
        ("day", "whats the count", "Not voting"),
        ("day", "who hasn't voted yet?", "Not voting"),
        ("day", "When is the deadline?", 'Write "help" for the orders'),
        ("day", "what is the count and extend a day", "Nothing was done"),
        ("night", "are all the actions in?", "Not submitted"),
        ("day", "argh I messed up. can you redo the night with Bob on Cat?", 'nearest order is "undo the night"'),
        ("day", "just send that along", "You can write"),
        ("day", "Cat says she's on holiday for 2 days, mark her away", "Cat is away from"),
        ("day", "Cat said they'll be away until Monday", "Cat is away from"),
        ("day", "the loud guy is Bob, count Eve's vote for him", 'nearest order is "ruling 3 vote Bob"'),
    ],
)
def test_everyday_words(game, phase, words, answer):
    start(game, phase)
    if "loud" in words:
        game.say("Bob", "[b]Vote: Ann[/b]"), game.say("Eve", "[b]Vote: the loud guy[/b]")
    auto(game)
    assert answer in answer_to(game, words).body


@pytest.mark.parametrize("words", ["yes send it", "looks good", "ok, sure", "Sounds right, thanks"])
def test_plain_agreement_approves_a_preview(game, words):
    start(game)
    preview = answer_to(game, "modkill Cat")
    answer_to(game, words, f"Re: {preview.subject}")
    assert dead(game) == ["Cat"]


def test_a_kind_word_about_another_answer_approves_nothing(game):
    start(game)
    answer_to(game, "modkill Cat")
    status = answer_to(game, "status")
    assert 'write "approve"' in answer_to(game, "looks good", f"Re: {status.subject}").body and dead(game) == []


def test_sure_answers_a_players_question(game):
    start(game)
    game.write_to_mod("Ann", "May I use a spreadsheet?")
    auto(game)
    tell(game, "Sure")
    auto(game)
    assert game.received("Ann")[-1].strip().endswith("Sure")
