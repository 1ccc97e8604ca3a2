"""From sign-ups in a thread of their own to the deal, and offers of a seat to the reserves."""

import pytest

from modtool.words.yes_or_no import answer_in
from tests.host.test_host import BOSS, TIMED, auto, tell
from tests.host.test_signups import asked, choose, dealt
from tests.played import CAST

RESERVES = ["Uma", "Vic", "Wes"]


def last_pm(game, name):
    return game.forum.pms(name)[-1]


def reply(game, name, *texts, to=None):
    for text in texts:
        game.write_to_mod(name, text, f"Re: {(to or last_pm(game, name)).subject}")
    auto(game)


def offer(game, player):
    tell(game, f"replace {player}", "Order")
    auto(game)
    preview = last_pm(game, "Boss").body
    tell(game, "approve")
    auto(game)
    return preview


def running(game, spectators=(), **rules):
    for name in ("Boss", *RESERVES):
        game.forum.add_member(name)
    rules = TIMED | {"day_length": "9 days"} | rules
    game.file(CAST, "day", rules, moderators=BOSS, title="Harbour", reserves=RESERVES, spectators=list(spectators))
    auto(game)


def names(game):
    return [seat.name for seat in game.state.seats]


def test_from_a_thread_of_sign_ups_to_the_first_day(game):
    for name in ("Boss", "Ann", "Bob", "Cat", "Sam", *RESERVES):
        game.forum.add_member(name)
    queue = game.forum.start_thread("Boss", "Sign-ups", "Come and play.")
    game.file([], setup="goon, 2 vt", moderators=BOSS, signup_thread=queue)
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace(f'thread = "{game.thread}"\n', ""))

    def sign(*posts, minutes=1):
        for post in posts:
            game.clock.advance(minutes=1)
            game.forum.reply(post[:3], queue, post[5:])
        game.clock.advance(minutes=minutes)
        auto(game)
        return [post.source for post in game.forum.posts(queue) if post.author == "Mod"]

    opening, listed = sign("Ann: /in", "Sam: /spectate", "Vic: /in if you need me")
    assert "Sign-ups are open" in opening and "1. Ann" in listed and "1. Sam" in listed and "Vic" not in listed
    assert "/in if you need me" in asked(game).body
    told = game.received("Boss")
    assert "2. Bob" in sign("Bob: /in")[-1] and game.received("Boss") == told
    choose(game, "Leave the list")
    tell(game, "reserve Vic")
    _, listed = sign("Cat: /in", "Uma: /in", "Sam: [b]@Mod is there a chat for us?[/b]")
    assert "3. Cat" in listed and "1. Vic\n2. Uma" in listed and "a chat for us" in "".join(game.received("Boss"))
    tell(
        game, "There will be one.", next(f"Re: {pm.subject}" for pm in game.forum.pms("Boss") if "by Sam" in pm.subject)
    )
    assert "There will be one." in sign()[-1]
    choose(game, "Leave the list")
    assert not dealt(game) and "no thread yet" in asked(game).body
    tell(game, "https://elsewhere.example/viewtopic.php?t=1")
    auto(game)
    assert "not on the game's forum" in game.received("Boss")[-1]
    tell(game, game.thread)
    auto(game)
    file = game.opened.game
    assert (dealt(game), file.reserves, file.spectators) == (["Ann", "Bob", "Cat"], ("Vic", "Uma"), ("Sam",))
    assert "Roles are given by PM" in game.posted[-1] and len(sign()) == 3

    game.say("Ann", "/confirm")
    sign("Bob: /out", "Vic: /out", "Wes: /reserve")
    assert "12 hours: Uma, Wes." in game.received("Boss")[-1] and game.opened.game.reserves == ("Uma", "Wes")
    tell(game, "approve")
    auto(game)
    reply(game, "Uma", "no")
    reply(game, "Wes", "Yes, I'll take it!")
    assert names(game) == ["Ann", "Wes", "Cat"]
    game.write_to_mod("Wes", "confirm")
    assert "2. Wes" in sign("Cat: /confirm")[1] and game.state.phase == "day"

    sign("Ann: [b]Vote: Cat[/b]", "Wes: [b]Vote: Cat[/b]", "Vic: /spectate")
    assert game.opened.game.spectators == ("Sam",)
    assert "2. Vic" in sign(minutes=30)[1] and game.opened.game.spectators == ("Sam", "Vic")
    assert len(game.state.living) == 3 and "Vote: Cat" in game.received("Boss")[-1]


def test_a_list_that_cannot_be_edited_is_posted_anew_within_the_cap(game):
    for name in ("Boss", *RESERVES):
        game.forum.add_member(name)
    game.file([], rules={"posts_per_hour": 2}, setup="goon, 4 vt", moderators=BOSS)
    for name in RESERVES:
        game.say(name, "/in")
        auto(game)
        last = game.forum.posts(game.thread)[-1]
        if last.author == "Mod":
            last.source = last.source.replace("Players", "Our players")
    assert ["2. Vic" in post for post in game.posted] == [False, False, True]
    game.clock.advance(hours=1)
    auto(game)
    assert "3. Wes" in game.posted[-1]


def test_the_reserves_are_asked_in_turn(game):
    running(game)
    tell(game, "replace Dan", "Order")
    auto(game)
    assert "Uma, Vic, Wes" in game.received("Boss")[-1] and not game.received("Uma")
    game.write_to_mod("Uma", "yes")
    game.clock.advance(minutes=2)
    tell(game, "approve")
    auto(game)
    first = next(pm for pm in game.forum.pms("Uma") if "would you replace Dan" in pm.subject)
    assert "12 hours" in first.body and "Goon" not in first.body and not game.received("Vic")
    reply(game, "Uma", "yes... actually no", to=first)
    assert "actually no" in game.received("Boss")[-1] and "could not tell" in game.received("Uma")[-1]
    game.clock.advance(hours=12, minutes=2)
    reply(game, "Uma", "yes", to=first)
    assert "Dan" in names(game) and "no offer that is open" in "".join(game.received("Uma"))
    reply(game, "Vic", "yes", "Actually no, sorry")
    assert "do not take" in game.received("Vic")[-1]
    reply(game, "Wes", "Sure!", "Thanks")
    assert names(game)[3] == "Wes" and "Goon" in game.received("Wes")[-1] and "replaces" in game.posted[-1]
    assert "Wes has said yes" in game.received("Boss")[-1]

    game("undo")
    auto(game)
    choose(game, "Send")
    assert names(game)[3] == "Dan"
    preview = offer(game, "Eve")
    assert "Uma, Vic." in preview and "Wes is left out" in preview
    reply(game, "Uma", "no thanks")
    reply(game, "Vic", "nope")
    assert "No reserve is left for Eve's seat" in game.received("Boss")[-1]


def test_two_seats_at_once_and_seats_that_close(game):
    running(game)
    offer(game, "Cat"), offer(game, "Eve")
    to_uma, to_vic = last_pm(game, "Uma"), last_pm(game, "Vic")
    assert ("Cat" in to_uma.subject, "Eve" in to_vic.subject, game.received("Wes")) == (True, True, [])
    game("record", "death", "Cat", "--cause", "modkill", "--send", "--yes")
    reply(game, "Uma", "yes")
    assert "no longer on offer" in game.received("Uma")[-1] and "Cat is dead" in game.received("Boss")[-1]
    reply(game, "Vic", "no")
    assert "Eve" in last_pm(game, "Uma").subject
    game.clock.advance(minutes=2)
    reply(game, "Uma", "yes", to=to_uma)
    assert "Uma" not in names(game)
    tell(game, "replace Eve with Wes", "Order")
    reply(game, "Uma", "yes", to=next(pm for pm in game.forum.pms("Uma") if "Eve" in pm.subject))
    assert names(game)[4] == "Wes" and "no longer on offer" in game.received("Uma")[-1]


def test_who_may_not_replace_is_not_asked(game):
    running(game, spectators=["Uma"], spectators_replace_until=0)
    assert "no longer let a spectator" in game("record", "offer", "Bob").stderr
    auto(game)
    assert game.received("Vic") and not game.received("Uma")
    game("record", "offer", "Bob", "--stop")
    reply(game, "Vic", "yes")
    assert "Bob" in names(game) and not game.received("Wes")


def test_a_reserve_with_a_chats_link_is_not_asked(game):
    game.forum.add_member("Sam")
    running(game, spectators=["Sam"], chats=["dead: https://chat.example/wreck?a=1&b=2"])
    assert "chat.example/wreck" in game.received("Sam")[-1]
    game.say("Sam", "/out"), game.say("Sam", "/reserve"), game.say("Uma", "/out")
    tell(game, "reserve Sam", "Order")
    auto(game)
    assert (game.opened.game.reserves, game.opened.game.spectators) == (("Vic", "Wes"), ("Sam",))
    assert ["cannot be a reserve" in text for text in game.received("Boss")] == [True, True]
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace('"Wes"', '"Sam"'))
    assert "Sam is left out, having been given the link" in game("record", "offer", "Bob").stderr


def test_a_silent_players_seat_is_offered_on_approve_and_taken_in_a_pause(game):
    running(game, prod_after="never", replace_after="2 days")
    game.clock.advance(days=3)
    for name in ("Ann", "Cat", "Dan", "Eve"):
        game.say(name, "Here.")
    auto(game)
    assert "silent player, Bob" in last_pm(game, "Boss").subject and not game.received("Uma")
    tell(game, "approve")
    tell(game, "pause", "Order")
    auto(game)
    reply(game, "Uma", "yes")
    assert names(game)[1] == "Uma" and len(game.received("Bob")) == 0


def test_one_who_does_not_confirm_is_replaced_by_one_choice(game):
    for name in ("Boss", *RESERVES):
        game.forum.add_member(name)
    game.file(CAST, moderators=BOSS, reserves=RESERVES)
    auto(game)
    for name in ("Ann", "Cat", "Dan", "Eve"):
        game.say(name, "/confirm")
    game.clock.advance(days=2)
    auto(game)
    choose(game, "Offer Bob's seat: I ask Uma, Vic, Wes")
    reply(game, "Uma", "yes")
    assert game.state.phase == "setup"
    reply(game, "Uma", "confirm")
    assert (names(game)[1], game.state.phase) == ("Uma", "day")


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        ("yes", ["Y", "Yes please!", "Hi Mod, I'd love to. Thanks, Uma", "ok, I'm in", "/in", "sure, why not :)"]),
        ("no", ["No.", "Sorry, I can't right now", "no thank you", "I'll pass. Good luck!", "/out"]),
        ("no", ["sorry cant, exams", "Nope, I'm swamped with work this week. Thanks!", "On holiday, so I'll pass"]),
        ("unclear", ["yes, exams", "busy this week", "cant right now, give me an hour", "no, exams, maybe later"]),
        ("talk", ["ok", "Thanks!", "no problem", ""]),
        ("unclear", ["yes?", "yes, if it is town", "Yes\nno wait", "yes but only from Friday", "yeah no", "not sure"]),
    ],
)
def test_only_plain_words_answer_an_offer(answer, texts):
    assert {text: answer_in(text, ["uma"]) for text in texts} == dict.fromkeys(texts, answer)
