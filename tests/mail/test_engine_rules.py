"""Games on Discourse and XenForo, whose own rules the stand-ins keep."""

import re
from contextlib import ExitStack

import pytest

from modtool.host.open_question import answer, open_question
from modtool.venues import account_for
from modtool.venues.venue import OverLimit
from tests.host.test_host import TIMED, auto, dead, look
from tests.played import CAST, ROLES, ForumGame
from tests.venues.forum.stand_in_forum import PASSWORD, Response
from tests.venues.forum.stand_ins import STAND_INS

SEND = ("--send", "--yes")
SEED = "b" * 64


@pytest.fixture
def on(game, monkeypatch):
    """Moves the game to another engine: on("xenforo", has_short_urls=False)."""
    monkeypatch.setenv("MODTOOL_PASSWORD", PASSWORD)
    with ExitStack() as stack:

        def move(engine, **settings):
            forum = stack.enter_context(STAND_INS[engine]("Mod", "Boss", now=game.clock.now, **settings))
            return ForumGame(game.modtool, forum, game.clock)

        yield move


def login(game, **keys):
    return game("login", game.thread, "--user", "Mod", **keys).stderr


def table(game, size, **more):
    names = [f"Player{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:size]]
    game.file(names, setup=f"2 goon, {size - 2} vanilla-townie", seed=SEED, **more)


def with_a_role(game):
    return [pm.to for pm in game.forum.all_pms if "Your role" in pm.body]


def in_the_bosss_thread(game):
    game.thread = game.forum.start_thread("Boss")


def last_question(game):
    return next(pm for pm in reversed(game.forum.pms("Mod")) if "uestion" in pm.subject)


def reply_in(game, pm, author, text, **keys):
    game.clock.advance(seconds=10)
    game.forum.reply_in(pm, author, text, **keys)


def inbox(game):
    account = account_for(game.thread, game.clock.now)
    return [(row.sender, row.subject, account.open_pm(row)) for row in account.inbox()]


# Logging in


@pytest.mark.parametrize(("kinds", "code"), [({"1"}, "123456"), ({"2", "3"}, "ab12" * 8), ({"4"}, None)])
def test_discourse_takes_an_apps_code_or_a_backup_code_and_asks_none_for_a_passkey(on, kinds, code):
    game = on("discourse")
    game.forum.second_factors["Mod"], game.forum.users["Mod"].code = kinds, code
    assert "Logged in as Mod" in login(game, input=code and f"{code}\n")


def test_a_security_key_alone_is_explained(on):
    game = on("discourse")
    game.forum.second_factors["Mod"] = {"3"}
    assert "Add an authenticator app" in login(game, status=1)


def test_login_tells_the_accounts_limits_and_whether_the_game_fits(on):
    game = on("discourse", max_length=9_000)
    game.forum.trust_levels["Mod"] = 1
    in_the_bosss_thread(game)
    table(game, 9)
    game.forum.send_pm("Mod", "Boss", "Lunch", "At noon?")
    said = login(game)
    for words in ("trust level 1", "20 PMs in 24 hours, and has started 1", "3 times in a row", "for 1 day"):
        assert words in said
    assert "9000 characters and 10 mentions" in said and "it can send all 9 role PMs" in said
    table(game, 21)
    assert "needs 21 new PMs" in (said := login(game)) and "game fits" not in said
    game.forum.staff.add("Mod")
    assert "it can send all 21 role PMs" in login(game)


@pytest.mark.parametrize("engine", STAND_INS)
def test_no_deal_is_made_for_a_thread_that_takes_no_post(on, engine):
    game = on(engine)
    table(game, 5)
    assert "This game fits" in login(game)
    game.forum.topics[game.thread].is_locked = True
    assert "cannot post in the game's thread" in login(game)
    assert "Nothing was recorded" in game("deal", *SEND, status=1).stderr and not game.state.has_roles


def test_login_says_nothing_of_a_game_on_another_forum(on):
    first = on("discourse")
    table(first, 21)
    assert "This game" not in login(on("xenforo"))


def test_a_new_discourse_account_is_not_got_silenced(on):
    game = on("discourse")
    game.forum.trust_levels["Mod"] = 0
    game.forum.topics.clear()
    in_the_bosss_thread(game)
    game.file(phase="day")
    assert "until it has trust level 1" in login(game)
    assert "until it has trust level 1" in game("votecount", *SEND, status=1).stderr
    assert not game.forum.silenced and game.posted == []


# PMs a day


def test_twenty_players_all_get_their_role_on_discourse(on):
    game = on("discourse")
    table(game, 20)
    game("deal", *SEND)
    game("pms", *SEND)
    assert len(set(with_a_role(game))) == 20


def test_a_deal_whose_role_pms_cannot_all_go_sends_none(on):
    game = on("discourse")
    table(game, 21)
    assert "pms_a_day" in game("deal", *SEND, status=1).stderr and not game.state.has_roles
    assert "needs 21 new PMs" in game("deal").stderr and game.state.has_roles
    assert "needs 21 new PMs" in game("pms", *SEND, status=1).stderr
    assert "no role PM was sent" in game("pms").stderr + game("send", "--yes", status=1).stderr
    assert with_a_role(game) == [] and game.posted == []

    game.forum.pms_a_day = 30
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace("[rules]", "[rules]\npms_a_day = 30"))
    game("pms", *SEND)
    assert len(set(with_a_role(game))) == 21


def test_the_host_deals_once_the_days_earlier_pms_no_longer_count(on):
    game = on("discourse")
    table(game, 9, moderators=["Mod", "Boss"])
    for number in range(12):
        game.forum.archived.add((game.forum.send_pm("Mod", "Boss", "Lunch", f"At {number}?").id, "Mod"))
    for _ in range(3):
        auto(game)
    (question,) = [pm.body for pm in game.forum.pms("Boss") if "uestion" in pm.subject]
    assert "there is room from" in question and not game.state.has_roles and game.posted == []
    game.clock.advance(hours=24)
    auto(game)
    assert len(set(with_a_role(game))) == 9


def test_the_host_takes_no_sign_ups_for_too_large_a_game_until_the_limit_is_raised(on):
    game = on("discourse", pms_a_day=60)
    game.file([], setup="4 goon, 18 vanilla-townie", seed=SEED)
    auto(game)
    assert "needs 22 new PMs" in last_question(game).body and game.posted == []
    reply_in(game, last_question(game), "Mod", "2")
    auto(game)
    assert "/in" in game.posted[0]


# A moderator who shares the host's account


def held_at_a_flip(game, **heading):
    game.file(CAST, "day", TIMED, seed=SEED, **heading)
    game.vote("Cat", "Bob", "Dan", "Eve")
    look(game), look(game)
    assert dead(game) == []


@pytest.mark.parametrize("title", ["Quay", "wolves!! 🐺🐺"])
@pytest.mark.parametrize(("engine", "settings"), [("discourse", {}), ("xenforo", {"writes_to_itself": True})])
def test_the_host_is_steered_from_its_own_account(on, engine, settings, title):
    held_at_a_flip(game := on(engine, **settings), title=title)
    assert len(game.forum.pms("Mod")) == 2  # the test and the question, neither of which it has answered
    reply_in(game, last_question(game), "Mod", "approve")
    look(game)
    assert dead(game) == ["Cat"]
    deadline = game.state.deadline
    game.write_to_mod("Mod", "extend 2 hours")
    look(game), look(game)
    assert (game.state.deadline - deadline).total_seconds() == 7200


def test_a_question_to_its_own_account_that_goes_in_parts_is_not_taken_for_orders(on):
    held_at_a_flip(game := on("discourse", max_length=300), title="wolves!!")
    parts = [pm for pm in game.forum.pms("Mod") if "uestion 1" in pm.subject]
    assert len(parts) > 1 and len(game.forum.pms("Mod")) == len(parts) + 1
    reply_in(game, parts[-1], "Mod", "1")
    look(game)
    assert dead(game) == ["Cat"]


@pytest.mark.parametrize("engine", ["discourse", "xenforo"])
def test_what_the_account_writes_to_a_player_is_no_order(on, engine):
    game = on(engine)
    game.forum.add_member("Ann")
    pm = game.forum.send_pm("Mod", "Ann", "Role for Ann", "pause")
    reply_in(game, pm, "Mod", "close day")
    if engine == "discourse":
        game.forum.leave(pm, "Ann")
    assert inbox(game) == []


def test_a_reply_in_a_pm_of_several_texts_answers_only_the_one_that_it_was_written_to(on):
    game = on("discourse", pms_a_day=1)
    account = account_for(game.thread, game.clock.now)
    for name in ("Ann", "Bob", "Cat"):
        account.send_pm(account.find_member("Boss", None), f"Quay: a PM from {name}", f"{name} asks.")
    (pm,) = game.forum.all_pms
    reply_in(game, pm, "Boss", "Tell him no.", to=2)
    reply_in(game, pm, "Boss", "Yes, you are the cop.")
    assert [subject for _, subject, _ in inbox(game)] == ["Re: Quay", "Re: Quay: a PM from Bob"]


@pytest.mark.parametrize("refuses_beforehand", [True, False])
def test_roles_go_out_on_a_xenforo_that_takes_no_pm_to_oneself(on, refuses_beforehand):
    game = on("xenforo", refuses_beforehand=refuses_beforehand)
    game.file(CAST)
    assert ("second account" in login(game)) == refuses_beforehand
    assert "second account" in game("pms", *SEND).stderr and sorted(with_a_role(game)) == list(ROLES)
    assert "second account" not in game("opening", *SEND).stderr


def test_there_the_host_is_answered_at_the_desk(on):
    held_at_a_flip(game := on("xenforo"))
    answer(game.opened, open_question(game.opened), 1)
    look(game)
    assert dead(game) == ["Cat"]


def test_or_from_a_second_account(on):
    held_at_a_flip(game := on("xenforo"), moderators=["Mod", "Boss"])
    reply_in(game, game.forum.pms("Boss")[-1], "Boss", "approve")
    look(game)
    assert dead(game) == ["Cat"]
    game.write_to_mod("Ann", "Is the doctor able to protect himself?")
    assert "no PM can go" not in look(game) and "protect himself" in game.received("Boss")[-1]


def test_with_no_test_a_first_pm_that_cannot_be_read_back_stops_the_rest(on):
    game = on("xenforo")
    game.file(CAST)
    game.forum.on_request = lambda request: [setattr(pm, "body", "Garbled.") for pm in game.forum.all_pms] and None
    assert "no other was sent" in game("pms", *SEND, status=1).stderr and len(game.forum.all_pms) == 1


# XenForo's members, themes and addresses


def test_a_hidden_profile_of_a_player_who_has_not_posted(on):
    game = on("xenforo")
    game.file(CAST)
    game.forum.users["Ann"].hides_profile = True
    game("pms", *SEND)
    assert sorted(with_a_role(game)) == list(ROLES)


def test_no_role_leaves_while_xenforo_says_that_a_player_takes_no_pms(on):
    game = on("xenforo")
    game.file(CAST)
    game.forum.users["Cat"].takes_pms = False
    assert "Cat takes no PMs" in game("pms", *SEND, status=1).stderr and with_a_role(game) == []


@pytest.mark.parametrize("board", [{"has_own_theme": True}, {"has_short_urls": False}, {"threads_route": "topics"}])
def test_a_game_on_a_xenforo_with_a_theme_or_addresses_of_its_own(on, board):
    game = on("xenforo", **board)
    game.file(phase="night")
    for number in range(12):
        game.say("Ann", f"Post {number}")
    assert "Logged in as Mod" in login(game)
    game("opening", *SEND)
    game("pms", *SEND)
    reply_in(game, game.forum.pms("Dan")[0], "Dan", "kill Eve")
    game("night", "--inbox", "--commit", *SEND)
    assert dead(game) == ["Eve"] and len(game.posted) == 1 and "Alive" in game.forum.posts(game.thread)[0].source
    game.forum.expire_sessions()
    assert "no longer logged in" in game("record", "death", "Cat", *SEND, status=1).stderr


# Discourse's posts


@pytest.mark.parametrize(("level", "days", "is_edited"), [(1, 2, False), (2, 2, True), (3, 31, False)])
def test_the_opening_is_a_reply_once_the_first_post_can_no_longer_be_edited(on, level, days, is_edited):
    game = on("discourse")
    game.forum.trust_levels["Mod"] = level
    game.clock.advance(days=days)
    game.file(CAST)
    assert ("can keep the thread's first post" in login(game)) == is_edited
    game("opening", *SEND)
    assert ("Ann" in game.forum.posts(game.thread)[0].source, len(game.posted)) == (is_edited, not is_edited)


def night_in_the_bosss_thread(game):
    in_the_bosss_thread(game)
    game.file(CAST, "day", TIMED, moderators=["Mod", "Boss"], seed=SEED)
    game.vote("Cat", "Bob", "Dan", "Eve")
    auto(game)
    game.write_to_mod("Ann", "investigate Dan")
    for _ in range(3):
        game.write_to_mod("Boss", "extend 1 hour")
        auto(game)
    assert len(game.posted) == 3
    game.clock.advance(hours=16)


def results(game):
    return [pm for pm in game.received("Ann") if "you learned" in pm]


@pytest.mark.parametrize(
    "words", ["No more than 3 consecutive replies are allowed.", "Höchstens 3 Antworten in Folge."]
)
def test_past_three_posts_in_a_row_the_host_adds_to_its_last(on, words):
    night_in_the_bosss_thread(game := on("discourse", too_many_in_a_row=words))
    auto(game), auto(game)
    assert len(game.posted) == 3 and game.posted[-1].count("Day 2") == 1 and len(results(game)) == 1
    game.vote("Dan", "Ann", "Bob", "Eve")
    auto(game)
    assert game.state.phase == "over"


def test_a_text_that_was_added_is_found_after_a_lost_reply(on):
    night_in_the_bosss_thread(game := on("discourse"))
    game.forum.spoils = lambda request: (True, None) if "Day 2" in request.form.get("post[raw]", "") else None
    game("host", "--once", "--auto", status=None)
    game.forum.spoils = lambda request: None
    auto(game), auto(game)
    assert game.posted[-1].count("Day 2") == 1 and len(results(game)) == 1


def test_no_result_goes_ahead_of_a_dawn_that_was_refused(on):
    night_in_the_bosss_thread(game := on("discourse"))
    game.forum.max_length = len(game.posted[-1]) + 20 + (room := 600)
    game.forum.posts(game.thread)[-1].source += "." * room
    auto(game), auto(game)
    game("send", "--yes", status=1)
    assert "Day 2" not in "".join(game.posted) and results(game) == []
    question = game.forum.pms("Boss")[-1]
    assert "once anyone else has posted" in question.body
    game.say("Boss", "Morning.")
    reply_in(game, question, "Boss", re.search(r"(\d)\W+Try again", question.body)[1])
    auto(game), auto(game)
    assert "Day 2" in game.posted[-1] and len(results(game)) == 1


def test_a_vote_that_was_changed_quietly_is_known_as_edited(on):
    game = on("discourse")
    game.file(phase="day", rules={"edited_votes": "void"})
    game.vote("Cat", "Ann")
    changed = game.say("Bob", "[b]Vote: Dan[/b]")
    game.clock.advance(minutes=3)
    game.forum.changed[changed.id] = game.clock.now()
    count = game("votecount", "--format", "text").stdout
    assert re.search(r"Cat \(1\)", count) and not re.search(r"Dan \(1\)", count)


def test_a_whole_game_under_discourses_usual_settings(on):
    """The host posts in another's topic, is approved from its own account, and runs past the day's PMs."""
    game = on("discourse", shortest=(20, 10), refuses_repeats=True, pms_a_day=8)
    in_the_bosss_thread(game)
    game.file(CAST, rules=TIMED | {"pms_a_day": 8, "day_length": "2 hours", "night_length": "1 hour"}, title="Quay")
    auto(game)
    roles = {pm.to: pm for pm in game.forum.all_pms}
    for name in ROLES:
        reply_in(game, roles[name], name, "confirm")
    auto(game)
    game.vote("Cat", "Bob", "Dan", "Eve")
    look(game), look(game)
    asked = next(pm for pm in game.forum.pms("Mod") if "uestion 1" in str([pm, game.forum.pm_replies[pm.id]]))
    reply_in(game, asked, "Mod", "approve", to=len(game.forum.pm_replies[asked.id]) + 1)
    look(game)
    reply_in(game, roles["Ann"], "Ann", "investigate Dan")
    reply_in(game, roles["Dan"], "Dan", "kill Eve")
    auto(game)
    game.clock.advance(hours=1)
    auto(game), auto(game)
    assert dead(game) == ["Cat", "Eve"] and "you learned" in game.forum.pm_replies[roles["Ann"].id][-1]["raw"]
    game.vote("Dan", "Ann", "Bob")
    auto(game)
    assert game.state.phase == "over" and set(game.receipts.values()) == {"sent"}


# Discourse's PMs


def test_an_action_that_was_archived_counts_and_one_that_was_changed_quietly_is_known_as_edited(on):
    game = on("discourse")
    game.file(phase="night")
    game.forum.archived.add((game.write_to_mod("Dan", "kill Eve").id, "Mod"))
    changed = game.write_to_mod("Bob", "protect Ann")
    game.clock.advance(minutes=3)
    game.forum.changed[changed.id] = game.clock.now()
    assert [(sender, text.is_edited) for sender, _, text in inbox(game)] == [("Bob", True), ("Dan", False)]
    game("night", "--inbox", "--commit")
    assert dead(game) == ["Eve"]


def test_a_sent_pm_that_was_archived_is_still_found(on):
    game = on("discourse")
    account = account_for(game.thread, game.clock.now)
    account.send_pm(*(pm := (account.find_member("Boss", None), "Your role", "You are the cop.")))
    game.forum.archived.add((game.forum.all_pms[0].id, "Mod"))
    assert account.find_pm(*pm, game.clock.now(), ())


def test_the_same_answer_twice_waits_its_five_minutes(on):
    game = on("discourse", refuses_repeats=True)
    game.file(CAST, "night", TIMED)
    for _ in range(2):
        game.write_to_mod("Ann", "alive")
        look(game)
    first, second = game.received("Ann")
    assert first == second


def test_a_busy_discourse_is_not_taken_to_lack_a_member(on):
    game = on("discourse")
    game.file(CAST)
    busy = Response('{"errors": ["Too often."], "extras": {"wait_seconds": 9}}', 429)
    game.forum.on_request = lambda request: busy if request.path == "/u/Cat.json" else None
    assert "asks for a pause" in (said := game("pms", *SEND, status=1).stderr) and "no member" not in said


@pytest.mark.parametrize(
    ("engine", "settings", "text", "limit"),
    [
        ("discourse", {"max_length": 500}, "word " * 200, ("longest", 500)),
        ("discourse", {"shortest": (20, 10)}, "Dawn.", ("shortest", 20)),
        ("discourse", {}, " ".join(f"@user{number}" for number in range(11)), ("mentions", 10)),
        ("xenforo", {"max_length": 500}, "word " * 200, ("longest", 500)),
    ],
)
def test_a_refusal_names_the_boards_limit(on, engine, settings, text, limit):
    game = on(engine, **settings)
    with pytest.raises(OverLimit) as refusal:
        account_for(game.thread, game.clock.now).reply(game.thread, text)
    assert (refusal.value.measure, refusal.value.limit) == limit
