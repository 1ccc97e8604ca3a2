"""A player is an account: it keeps its seat under a new name, and whoever takes the old name gets nothing."""

import pytest

from modtool.app.core import identity
from modtool.app.core.kept import period_of
from modtool.app.mail.sending import with_account
from modtool.app.mail.shared_account import whose_message
from modtool.app.night.tonight import keep_pasted
from modtool.venues.venue import RecipientRefused
from tests.helpers import make_game
from tests.played import ForumGame
from tests.venues.forum.stand_ins import STAND_INS

SEND = ("--send", "--yes")


def lose_name(game, old, new):
    game.clock.advance(minutes=2)
    game.forum.rename(old, new)
    game.forum.add_member(old)


def tally(game):
    return {row["target"]: row["voters"] for row in game.modtool.json("votecount")["tally"]}


def victims(game):
    return list(game.modtool.json("night", "--inbox")["deaths"])


def test_votes_follow_the_account(game):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    assert tally(game) == {"Cat": ["Ann"]}
    lose_name(game, "Ann", "Annika")
    game.vote("Dan", "Annika")
    game.vote("Eve", "Ann")
    assert tally(game) == {"Dan": ["Ann"]}
    told = game("votecount").stderr
    assert "Ann is now called Annika" in told and "has taken the name Ann" in told
    assert game.modtool.json("votecount", "--offline")["tally"][0]["target"] == "Dan"


@pytest.mark.parametrize("sender, deaths", [("Daniel", ["Eve"]), ("Dan", [])])
def test_a_pasted_pm_is_that_of_the_account_which_has_the_name_today(game, sender, deaths):
    game.file(phase="night")
    victims(game)
    lose_name(game, "Dan", "Daniel")
    for name in ("Daniel", "Dan"):
        game.write_to_mod(name, "alive")
    victims(game)
    game.clock.advance(minutes=2)
    game.modtool.write("actions.txt", f"Hello\nSent: {game.clock.now():%a %b %d, %Y %H:%M}\nFrom: {sender}\n\nkill Eve")
    assert list(game.modtool.json("night", "actions.txt")["deaths"]) == deaths
    assert ("two accounts" in game("night", "actions.txt").output) == (sender == "Dan")


@pytest.mark.parametrize("route", ["file", "desk", "kept while logged out"])
def test_a_pasted_pm_is_the_first_sign_of_a_new_name(game, route):
    game.file(phase="night")
    game("pms", *SEND)
    game.forum.rename("Dan", "Walrus")
    game.forum.add_member("Stranger")
    game.clock.advance(minutes=2)
    pms = {"Walrus": "kill Eve", "Stranger": "kill Cat", "Nobody": "kill Cat", "Eve": "no action"}
    sent = f"{game.clock.now():%a %b %d, %Y %H:%M}"
    text = "\n".join(f"Hello\nSent: {sent}\nFrom: {sender}\n\n{words}\n" for sender, words in pms.items())
    if route == "file":
        game.modtool.write("actions.txt", text)
    else:
        opened = with_account(game.opened) if route == "desk" else game.opened
        keep_pasted(opened, period_of(opened.game), text)
    night = ("night", *{"file": ["actions.txt", "--inbox"], "desk": ["--inbox", "--offline"]}.get(route, ["--inbox"]))
    assert list(game.modtool.json(*night)["deaths"]) == ["Eve"]
    asked = len(game.forum.requests)
    game(*night)
    about_them = [place for place, request in enumerate(game.forum.requests) if "Stranger" in str(request)]
    assert about_them and max(about_them) < asked


@pytest.mark.parametrize("step", [("death", "Walrus"), ("replace", "Walrus", "Uma")])
def test_the_moderator_may_use_a_new_name_under_which_nothing_is_written_yet(game, step):
    game.forum.add_member("Uma")
    game.file(phase="day")
    game("pms", *SEND)
    game.forum.rename("Ann", "Walrus")
    game("record", *step, *SEND)
    assert "Ann" not in [seat.name for seat in game.state.living]


def test_a_new_name_can_be_voted_for_unless_it_could_mean_another_player(game):
    game.file(phase="day")
    game.vote("Eve", "Ann", "Cat")
    tally(game)
    game.forum.rename("Ann", "Walrus")
    game.forum.rename("Cat", "Bobby")
    game.vote("Walrus", "Bob")
    game.vote("Bobby", "Dan")
    count = game.modtool.json("votecount")
    assert {row["target"]: row["voters"] for row in count["tally"]} == {"Eve": ["Ann", "Cat"], "Ann": ["Bob"]}
    assert [sorted(doubt["candidates"]) for doubt in count["doubts"]] == [["Bob", "Cat"]]
    assert "could be Bob or Cat" in game("record", "death", "Bobby", status=1).stderr


@pytest.mark.parametrize("leaver, substitute", [("Ann", "Uma"), ("Uma", "Vic")])
def test_a_vote_for_a_new_name_outlasts_a_replacement(game, leaver, substitute):
    for name in ("Uma", "Vic"):
        game.forum.add_member(name)
    game.file(phase="day")
    if leaver == "Uma":
        game("record", "replace", "Ann", "Uma")
    game.say(leaver, "Hello.")
    tally(game)
    game.forum.rename(leaver, "Walrus")
    game.say("Walrus", "I have to leave.")
    game.vote("Walrus", "Bob")
    game("record", "replace", leaver, substitute)
    game.vote("Walrus", "Cat")
    assert tally(game) == {substitute: ["Bob", "Cat"]}
    assert f"replaced by {substitute}" in game("pms", "Walrus", status=1).stderr


def test_a_new_name_follows_its_player_out_of_one_seat_and_into_another(game):
    game.forum.add_member("Uma")
    game.file(phase="night")
    victims(game)
    game.forum.rename("Dan", "Walrus")
    game.write_to_mod("Walrus", "I have to leave.")
    victims(game)
    game("record", "replace", "Dan", "Uma")
    game.modtool.write("actions.txt", "Walrus: kill Eve")
    assert "Walrus was replaced by Uma" in game("night", "actions.txt").output
    game("record", "replace", "Cat", "Dan")
    game.modtool.write("actions.txt", "Uma: kill Walrus")
    assert list(game.modtool.json("night", "actions.txt")["deaths"]) == ["Dan"]


def test_a_namesake_neither_hammers_nor_holds_the_day(game):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    game.vote("Dan", "Bob", "Eve")
    tally(game)
    lose_name(game, "Ann", "Annika")
    game.vote("Dan", "Ann")
    game("host", "--auto", "--once")
    assert game.state.phase == "day" and len(game.state.living) == 5
    game.vote("Dan", "Annika")
    game("host", "--auto", "--once")
    assert not game.state.seat_named("Dan").alive


def test_a_substitute_who_has_the_old_name_of_a_dead_player(game):
    game.file(phase="night")
    game("pms", "Ann", *SEND)
    game("record", "death", "Ann", *SEND)
    lose_name(game, "Ann", "Annika")
    refusal = game("record", "replace", "Dan", "Ann", *SEND, status=1).stderr
    assert f"Ann (account {game.forum.users['Ann'].id})" in refusal
    assert not any("Goon" in text for name in ("Ann", "Annika") for text in game.received(name))


def test_two_players_swap_names(game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob")
    tally(game)
    for old, new in (("Ann", "x"), ("Bob", "Ann"), ("x", "Bob")):
        game.forum.rename(old, new)
    game.vote("Dan", "Ann")
    assert tally(game) == {"Cat": ["Ann"], "Dan": ["Bob"]}


@pytest.mark.parametrize("entry", ['"Annika"', '"Annika"\nformerly = ["Ann"]'])
def test_the_moderator_writes_the_new_name_into_the_game_file(game, entry):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    tally(game)
    game.forum.rename("Ann", "Annika")
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace('"Ann"', entry))
    assert identity.member_for(with_account(game.opened), "Annika").name == "Annika"
    assert tally(game) == {"Cat": ["Annika"]} and "now called" not in game("votecount").stderr


def test_a_dead_player_comes_back_under_a_new_name(game):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    game("record", "death", "Ann")
    game.forum.rename("Ann", "Annika")
    game.say("Bob", "I have to leave.")
    game("record", "replace", "Bob", "Annika")
    game.vote("Dan", "Annika")
    assert tally(game) == {"Dan": ["Annika"]}
    assert identity.member_for(with_account(game.opened), "Annika").id == str(game.forum.users["Annika"].id)


@pytest.mark.parametrize("engine", STAND_INS)
def test_pms_go_to_the_account(game, engine):
    with STAND_INS[engine]("Mod", now=game.clock.now) as forum:
        game = ForumGame(game.modtool, forum, game.clock)
        game.file(phase="night")
        before = identity.member_for(with_account(game.opened), "Dan")
        lose_name(game, "Dan", "Daniel")
        game("pms", "Dan", *SEND)
        assert before.id == str(forum.users["Daniel"].id)
        assert "Goon" in game.received("Daniel")[0] and game.received("Dan") == []


@pytest.mark.parametrize("has_record", [True, False], ids=["", "from before accounts were noted"])
def test_actions_follow_the_account(game, has_record):
    game.file(phase="night")
    game("pms", "Dan", *SEND)
    for path in [] if has_record else game.opened.records.folder.glob("account*.json"):
        path.unlink()
    lose_name(game, "Dan", "Daniel")
    game.write_to_mod("Eve", "Good night.")
    victims(game)
    game.forum.rename("Eve", "Walrus")
    game.write_to_mod("Walrus", "I have a new name.")
    game.write_to_mod("Daniel", "kill Walrus")
    game.write_to_mod("Dan", "kill Cat")
    assert victims(game) == ["Eve"]


def test_a_namesake_of_a_moderator_gives_no_orders(game):
    game.forum.add_member("Boss")
    game.file(phase="night", moderators=["Mod", "Boss"])
    game("host", "--auto", "--once")
    lose_name(game, "Boss", "Chief")
    game.write_to_mod("Boss", "pause")
    for _ in range(2):  # writing to Boss about the namesake is what shows the new name
        game("host", "--auto", "--once")
    assert "pause" not in game.modtool.read("game.toml")
    assert any("now called Chief" in text for text in game.received("Chief"))
    assert not any("Goon" in text or "Chief" in text for text in game.received("Boss"))


def test_one_account_cannot_take_a_second_players_name(game):
    game.file(phase="night")
    opened = with_account(game.opened)
    identity.member_for(opened, "Ann")
    game.forum.rename("Bob", "Robert")
    game.forum.rename("Ann", "Bob")
    with pytest.raises(RecipientRefused, match="same account"):
        identity.member_for(opened, "Bob")


def test_ids_and_games_of_another_forum_mean_nothing_here(game):
    with STAND_INS["phpbb"]("Mod", "Eve", "Dan", now=game.clock.now) as forum:
        there = ForumGame(game.modtool, forum, game.clock)
        there.file(phase="night", name="other.toml")
        there("night", "--inbox", "--game", "other.toml")
        there.file(phase="night")
        identity.member_for(with_account(there.opened), "Dan")
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Eve")
    assert victims(game) == ["Eve"]


@pytest.mark.parametrize(
    ("others", "subject", "whose"),
    [
        ({}, "Re: Lighthouse: role for Ann", "unclear"),
        ({"Lighthouse": "Ann"}, "Re: Lighthouse: role for Ann", "theirs"),
        ({"Lighthouse": "Zed"}, "Re: Lighthouse: role for Ann", "unclear"),
        ({"Lighthouse": "Ann"}, "Re: Lighthouse II: role for Ann", "unclear"),
        ({"Lighthouse": "Ann"}, "Re: Quay: role for Ann", "ours"),
        ({"Lighthouse": "Zed"}, "My action", "ours"),
    ],
)
def test_a_pm_is_left_only_to_a_game_that_will_take_it(others, subject, whose):
    running = [make_game([player, "Yan", "Xi"], title=title) for title, player in others.items()]
    assert whose_message(make_game(title="Quay"), running, "Ann", subject) == whose
