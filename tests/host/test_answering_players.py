"""What reaches the moderator can be answered, and the answer goes where the question came from."""

import re

import pytest

from modtool.activity.wishes import order_wished_for
from tests.host.test_host import auto, dead, start, tell
from tests.played import CAST

QUESTION = "Does a protection last two nights?"


def forward(game, name, to="Boss"):
    return next(pm for pm in reversed(game.forum.pms(to)) if f" {name} (no." in pm.subject)


def reply(game, name, text, by="Boss"):
    """As a forum's reply button does it, under a quote."""
    pm = forward(game, name, by)
    game.write_to_mod(by, f"[quote]{pm.body}[/quote]\n{text}", f"Re: {pm.subject}")
    auto(game)


def last(game, name="Boss"):
    return game.received(name)[-1]


def test_a_reply_goes_to_that_player_alone_and_settles_it_for_every_moderator(game):
    start(game)
    game.write_to_mod("Bob", QUESTION)
    game.write_to_mod("Cat", "Is there a jester?")
    auto(game), auto(game)
    assert QUESTION in forward(game, "Bob", "Mod").body and not forward(game, "Bob", "Mod").is_read
    reply(game, "Bob", "No")
    assert last(game, "Bob").endswith("The moderator writes:\nNo") and "on their way to Bob" in last(game)
    assert len(game.received("Cat")) == 1 and not game.posted
    reply(game, "Bob", "Yes, you may.", by="Mod")
    assert "answered already" in last(game, "Mod") and "you may" not in last(game, "Bob")
    tell(game, "status", "Order")
    auto(game)
    assert "wait for you: Cat." in last(game)


def test_a_bot_account_is_not_written_to(game):
    start(game, bot_account=True)
    game.write_to_mod("Bob", QUESTION)
    auto(game)
    assert QUESTION in last(game) and not game.received("Mod")


def test_a_question_in_the_thread_is_answered_there_and_a_role_waits_for_approval(game):
    start(game)
    asked = game.say("Bob", "@Mod when is the deadline?")
    game.say("Dan", "@Mod can powers be used by day?")
    auto(game)
    assert re.search(rf"\[url=[^\]]*{asked.id}\]", forward(game, "Bob").body)
    due = game.state.deadline
    reply(game, "Bob", "Deadline is in 3 hours")
    tell(game, "approve")
    auto(game)
    assert "To Bob" in game.posted[-1] and "in 3 hours" in game.posted[-1] and game.state.deadline == due
    reply(game, "Dan", "As a goon you have none.")
    assert "may tell of a role" in last(game) and "goon" not in "".join(game.posted)


def test_a_forward_has_no_role_pm_and_whole_links(game):
    start(game)
    game("pms", "--send", "--yes")
    role_pm, address = last(game, "Dan"), "https://pictures.example/" + "long/" * 20 + "shot.png"
    game.write_to_mod("Dan", f"[quote]{role_pm}\nIs this really mine?[/quote]")
    game.write_to_mod("Ann", f"{last(game, 'Ann')}\nSee [url={address}]this[/url] and [[i][/i]url=https://x.example]")
    auto(game)
    assert "really mine" in forward(game, "Dan").body and "Goon" not in forward(game, "Dan").body
    assert "investigate" not in forward(game, "Ann").body.lower()
    assert re.findall(r"(?<!\[i\]\[/i\])\[url=(.*?)\]", forward(game, "Ann").body) == [address]


def test_tell_writes_to_exactly_those_named(game):
    start(game, "night")
    game.forum.add_member("Uma")
    game("record", "replace", "Eve", "Uma")
    tell(game, "Hi!\ntell Ann and Cat: Maybe, if you ask.\nBut not twice?\ntell Eve: Thanks for playing.")
    auto(game)
    assert all(last(game, name).endswith("if you ask.\nBut not twice?") for name in ("Ann", "Cat"))
    assert "Thanks for playing" in last(game, "Eve") and not game.received("Uma")
    for order in ("tell Anne: hello", "tell Ann:", "tell Bob: Fine.\nDan: kill Bob", "tell Bob: Dan is mafia"):
        tell(game, order, "Order")
        auto(game)
    assert len(game.received("Ann")) == 1 and not game.received("Bob")
    tell(game, "approve")
    auto(game)
    assert last(game, "Bob").endswith("Dan is mafia") and len(game.received("Bob")) == 1


def test_an_order_in_reply_to_a_forward_is_never_sent_on(game):
    start(game, "night")
    game.write_to_mod("Cat", "Can we have more time?")
    auto(game)
    due = game.state.deadline
    for order in ("extend 2 hours", "Bob: protect Cat", "replce Cat with Uma", "Dan: kill Cat?", "count"):
        reply(game, "Cat", order)
    assert len(game.received("Cat")) == 1 and (game.state.deadline - due).seconds == 7200


def test_a_reply_to_a_forward_never_answers_a_question(game):
    start(game)
    game.write_to_mod("Bob", QUESTION)
    auto(game)
    tell(game, "death Dan", "Order")
    auto(game)
    for words in ("1", "approve", "yes"):
        reply(game, "Bob", words)
    assert not dead(game) and [pm.splitlines()[-1] for pm in game.received("Bob")[1:]] == ["yes"]


@pytest.mark.parametrize("subject", [None, "Order"])
def test_an_absence_and_a_prod_come_ready_to_approve(game, subject):
    start(game)
    game.say("Cat", "Heads up: I'll be V/LA until Friday.")
    auto(game)
    assert "Cat is away from" in last(game)
    tell(game, "approve", subject)
    auto(game)
    game.write_to_mod("Ann", "Could you prod Eve please? She has said nothing.")
    auto(game)
    tell(game, "Approve, thanks", subject)
    auto(game)
    events = game.opened.game.events[-2:]
    assert [(one.type, one.player) for one in events] == [("away", "Cat"), ("prod", "Eve")]
    assert events[0].until.strftime("%a %d") == "Fri 05" and len(game.received("Eve")) == 1
    tell(game, "approve", f"Re: {forward(game, 'Ann').subject}")
    auto(game)
    assert "recorded already" in last(game) and len(game.received("Eve")) == 1


def test_an_unclear_vote_is_put_to_its_author_once(game):
    start(game)
    game.say("Ann", "[b]Vote: Tugboat[/b]")
    game.say("Bob", "[b]Vote: Kettle[/b]")
    game.vote("Cat", "Bob")
    auto(game), auto(game)
    (asked,) = game.received("Ann")
    assert '"Vote: Tugboat"' in asked and "does not count" in asked
    assert not (game.received("Bob") or game.received("Boss") or game.posted)
    game.write_to_mod("Ann", "Oh, I meant Dan!")
    auto(game)
    assert "post it there" in last(game, "Ann") and "post 2 by Ann counts as a vote for Dan" in last(game)
    reply(game, "Ann", "approve")
    assert "Dan (1)" in game("votecount").stdout


def test_a_question_in_a_team_chat_is_answered_there(game):
    den = game.forum.start_thread("Mod", body="The den.")
    start(game, "night", chats=[f"mafia: {den}"], players=[*CAST, {"name": "Fay", "role": "goon"}])
    game.forum.reply("Dan", den, "@Mod may we skip the kill?")
    auto(game)
    reply(game, "Dan", "Yes, you may.")
    assert "Yes, you may." in game.forum.posts(den)[-1].source and not game.posted


def test_a_request_to_replace_out_brings_the_offer_to_the_reserves(game):
    game.forum.add_member("Uma")
    start(game)
    game.write_to_mod("Cat", "I don't want to replace out, but I am busy.")
    game.write_to_mod("Eve", "So sorry, I need a replacement.")
    auto(game)
    assert "replace" not in forward(game, "Cat").body.split("alone.")[1]
    assert "write: replace Eve with NAME" in forward(game, "Eve").body
    tell(game, "reserve Uma", "Order")
    auto(game)
    game.say("Bob", "Sorry all, I have to replace out.")
    auto(game)
    assert "Uma" in forward(game, "Bob").body and not game.received("Uma")
    reply(game, "Bob", "approve\nGet well soon, Bob.")
    assert "would you replace Bob?" in last(game, "Uma") and "Get well soon" in game.posted[-1]


SLIPS = [
    "tell Cat: She has been prodded. Mod, remember that.",
    "tell Cat: Dan is doing the kill tonight",
    "tell Cat: Enjoy the trip\nalso prod Eve",
    "tell Cat: Enjoy the trip. Prod Eve",
    "tell the mafia: Hurry up",
]


def test_what_may_be_a_slip_is_previewed(game):
    start(game)
    game.say("Eve", "@Mod how long is a night?")
    auto(game)
    reply(game, "Eve", "Only one of you makes the kill, your pick")
    for slip in SLIPS:
        tell(game, slip, "Order")
        auto(game)
        assert "I have not sent this yet" in last(game), slip
    tell(game, "tell Bob: You may protect Ann twice.", "Order")
    auto(game)
    assert not (game.posted or game.received("Cat") or game.received("Dan")) and game.received("Bob")


@pytest.mark.parametrize(
    ("words", "wish"),
    [
        ("sub me out pls", "replace"),
        ("I'll be camping until Tuesday, no signal", "away"),
        ("work exploded. can you find someone to take my spot?", "replace"),
        ("V/LA 3 days", "away"),
        ("can you poke Eve?", "prod"),
        ("If Dan keeps this up I'm going to replace out lol", None),
        ("Eve is away until Friday, I think", None),
    ],
)
def test_a_wish_is_known_in_the_words_that_players_use(game, words, wish):
    start(game)
    order = order_wished_for(game.opened.game, "Ann", words, game.clock.now())
    assert (order and order.job) == (wish and f"record {wish}") and (wish != "away" or order.arguments["until"])


def test_a_casual_yes_grants_a_wish_and_is_not_sent_on(game):
    game.forum.add_member("Uma")
    start(game)
    tell(game, "reserve Uma", "Order")
    game.say("Cat", "@Mod please prod Eve")
    game.write_to_mod("Bob", "i need to replace out")
    auto(game)
    assert "could not act" not in last(game, "Bob")
    reply(game, "Cat", "yep prod her"), reply(game, "Bob", "ok")
    assert game.received("Eve") and not (game.posted or game.received("Uma")) and "Uma" in last(game)
