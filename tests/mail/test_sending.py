"""Each text goes exactly once, to exactly the right person."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.app.core import outbox
from modtool.app.mail.fitting import Fitter
from modtool.render.dialects import dialect_for
from modtool.venues.forum.accounts import account_for
from tests.helpers import IS_THOROUGH
from tests.played import CAST, ROLES
from tests.venues.forum.stand_in_forum import Response

THIRTEEN = ["Ann", "Anna", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida", "Zoë", "Mr. O'Neil", "[x] Kit"]
SWEPT = THIRTEEN if IS_THOROUGH else THIRTEEN[:2] + THIRTEEN[-3:]
SEND = ("--send", "--yes")


def dealt(game, names=THIRTEEN):
    goons = len(names) // 4
    game.file(names, setup=f"{goons} goon, cop, doctor, {len(names) - goons - 2} vanilla-townie", seed="a" * 64)
    game("deal")
    game("send", "--done", "deal-1/commitment")


def assert_one_role_pm_each(game):
    for seat in game.state.seats:
        (pm,) = game.forum.pms(seat.name)
        assert pm.subject == f"Role for {seat.name}" and seat.role.replace("-", " ") in pm.body.lower()
    assert len(game.forum.all_pms) == len(game.state.seats)


def test_a_whole_game_needs_no_paste(game):
    game.forum.flood_seconds = 15
    game.file(list(ROLES), setup="goon, cop, doctor, 2 vanilla-townie", title="Harbour")
    fixes = [word for name, role in ROLES.items() for word in ("--fix", f"{name}={role}")]
    results = [game("deal", *fixes, *SEND), game("pms", *SEND), game("opening", *SEND), game("record", "day", *SEND)]
    game.vote("Cat", "Ann", "Bob")
    results.append(game("votecount", *SEND))
    game.vote("Cat", "Dan")
    results.append(game("end-day", "--commit", *SEND))
    game.write_to_mod("Dan", "Hi!\nI'll kill Eve tonight. Thanks")
    game.write_to_mod("Ann", "investigate Dan")
    results.append(game("night", "--inbox", "--commit", "--open-day", *SEND))
    game.vote("Dan", "Ann", "Bob")
    results += [game("end-day", "--commit", *SEND), game("end-game", "--commit", *SEND)]

    assert [result.stdout for result in results] == [""] * 9 and "flood limit" in results[1].stderr
    assert set(game.receipts.values()) == {"sent"} and game.state.phase == "over"
    assert {name: len(game.received(name)) for name in ROLES} == {"Ann": 2, "Bob": 1, "Cat": 1, "Dan": 1, "Eve": 1}
    assert "Dan" in game.received("Ann")[1] and len(game.posted) == 7
    first = game.forum.posts(game.thread)[0].source
    assert first.startswith("Welcome to the harbour.") and re.search(r"Eve.*Vanilla Townie", first)


def test_it_shows_who_gets_what_and_asks_once(game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    refused = game("end-day", "--commit", "--send", input="n\n", status=1)
    assert (game.posted, len(game.state.living)) == ([], 5) and "Nothing was recorded or sent" in refused.stderr
    asked = game("pms", "--send", input="y\n").stderr
    assert asked.count("[y/N]") == 1 and re.search(r'PM to Ann, "Role for Ann":\n.*Cop', asked)
    assert_one_role_pm_each(game)
    assert "Already sent" in game("pms", "--send").stderr
    assert_one_role_pm_each(game)


@pytest.mark.parametrize("words", ["end-day --send", "votecount --send --format text", "votecount --send --explain"])
def test_what_cannot_be_sent_is_wrong_usage(game, words):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game(*words.split(), "--yes", status=2)
    assert game.posted == []


def test_nothing_is_recorded_without_a_login(game):
    game.file(phase="day", thread="http://127.0.0.1:9/viewtopic.php?t=4")
    assert "modtool login" in game("record", "death", "Cat", *SEND, status=1).stderr
    assert len(game.state.living) == 5


@pytest.mark.parametrize("after", [False, True], ids=["before it arrives", "after it arrives"])
@pytest.mark.parametrize("nth", [1, 2, 3, 4])
def test_a_reply_lost_at_any_step_of_the_role_pms(game, nth, after):
    """The nth request from each PM's form on is spoiled, with its retries, once for every PM."""
    dealt(game, SWEPT)
    game("pms")
    spoiled, forum, real = set(), game.forum, outbox.store

    def spoiling(records, receipts):
        for key in {one.key for one in receipts if one.state == "sending"} - spoiled:
            spoiled.add(key)
            for retry in range(5):
                forum.fail(nth + retry, after=after, status=500 if len(spoiled) % 2 else None)
        real(records, receipts)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outbox, "store", spoiling)
        statuses = []
        while len(spoiled) < len(SWEPT) and len(statuses) < len(SWEPT):
            statuses.append(game("send", "--yes", status=None).exit_code)
            forum._faults.clear()
    game("send", "--yes")
    assert 1 in statuses and len(spoiled) == len(SWEPT)
    assert_one_role_pm_each(game)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("after", [False, True], ids=["before the write", "after the write"])
@pytest.mark.parametrize("nth", [1, 2, 3])
def test_a_sender_killed_at_any_step_of_the_role_pms(game, monkeypatch, nth, after):
    """A PM takes three marks in the outbox. The sender dies at the nth mark of every PM, once."""
    dealt(game, SWEPT)
    real, marks = outbox.store, Counter()

    def dying(records, receipts):
        before = {one.key: (one.state, one.problem) for one in outbox.receipts(records)}
        marked = [one.key for one in receipts if (one.state, one.problem) != before.get(one.key, ("waiting", None))]
        marks.update(marked)
        dies = any(marks[key] == nth for key in marked)
        if after or not dies:
            real(records, receipts)
        if dies:
            raise Killed

    monkeypatch.setattr(outbox, "store", dying)
    deaths = 0
    for words in [("pms", *SEND), *[("send", "--yes")] * len(SWEPT)]:
        try:
            game(*words)
        except Killed:
            deaths += 1
    assert deaths == len(SWEPT) and set(game.receipts.values()) == {"sent", "sent by hand"}
    assert_one_role_pm_each(game)


def test_no_role_pm_leaves_until_every_recipient_is_found(game):
    dealt(game)
    del game.forum.users["Anna"]
    error = game("pms", *SEND, status=1).stderr
    assert "Anna" in error and "no role PM was sent" in error and game.forum.all_pms == []
    game.forum.add_member("Anna").id = 99
    game("send", "--yes")
    assert_one_role_pm_each(game)


def test_the_order_of_role_pms_does_not_depend_on_the_roles(game):
    orders = []
    for name, roles in (("a.toml", list(ROLES.values())), ("b.toml", list(ROLES.values())[::-1])):
        game.clock.time = game.clock.time.replace(minute=0, second=0)
        game.file([{"name": n, "role": role} for n, role in zip(ROLES, roles, strict=True)], name=name, seed="s")
        game("pms", "--game", name, *SEND)
        orders.append([(pm.to, pm.subject) for pm in game.forum.all_pms])
        game.forum.all_pms.clear()
    assert orders[0] == orders[1]


def test_dawn_is_posted_before_any_result_is_sent(game):
    game.forum.flood_seconds = 15
    game.file(phase="night")
    game.modtool.write("actions.txt", "Ann: investigate Dan\nDan: kill Eve")
    game("night", "actions.txt", "--commit", *SEND)
    assert game.forum.posts(game.thread)[-1].time < game.forum.pms("Ann")[0].time


def test_a_refused_result_does_not_stop_the_dawn(game):
    game.file(phase="night")
    game.forum.users["Ann"].takes_pms = False
    game.modtool.write("actions.txt", "Ann: investigate Dan\nDan: kill Eve")
    error = game("night", "actions.txt", "--commit", *SEND, status=1).stderr
    assert "Ann" in error and len(game.posted) == 1 and game.receipts["night-1/result/Ann"] == "failed"
    game("send", "--done", "night-1/result/Ann")
    assert "Nothing waits" in game("send").stderr


def test_a_queued_post_is_not_called_sent(game):
    game.file(phase="day")
    game.forum.topics[game.thread].is_moderated = True
    assert "moderation queue" in game("record", "death", "Cat", *SEND).stderr
    game("send", "--yes")
    assert game.receipts == {"death/Cat": "held by the forum"} and len(game.posted) == 1


def test_an_expired_session_is_named_and_loses_nothing(game):
    game.file(phase="day")
    game.forum.expire_sessions()
    assert "modtool login" in game("record", "prod", "Cat", *SEND, status=1).stderr
    game.forum.log_in("Mod")
    game("send", "--yes")
    assert len(game.received("Cat")) == 1


def test_a_pm_that_leaves_no_copy_is_asked_about_and_not_repeated(game):
    game.file(phase="day")
    empty = '<div id="username_logged_in"></div><form id="viewfolder"><ul class="pmlist"></ul></form>'
    page = f'<html><body id="phpbb"><a href="./ucp.php?mode=logout&amp;sid=1">Out</a>{empty}</body></html>'
    game.forum.on_request = lambda asked: Response(page) if asked.query.get("folder") in ("outbox", "sentbox") else None
    game("record", "prod", "Cat", *SEND, status=1)
    game.clock.advance(hours=1)
    assert "modtool send --again prod/Cat/1" in game("send", "--yes", status=1).stderr
    assert len(game.received("Cat")) == 1


def test_what_was_pasted_by_hand_is_not_sent_again(game):
    game.file(phase="day")
    game.say("Mod", game("record", "death", "Cat").stdout)
    game("record", "death", "Eve")
    game("send", "--yes")
    assert game.receipts == {"death/Cat": "sent by hand", "death/Eve": "sent"} and len(game.posted) == 2


def test_undo_says_what_has_gone_out(game):
    game.file(phase="day")
    game("record", "death", "Cat", *SEND)
    assert re.search(r"cannot be called back.*\n  the post death/Cat  http", game("undo").stderr)


def test_a_first_post_that_someone_else_changed_is_left_alone(game):
    game.file(phase="day")
    game("opening", *SEND)
    first = game.forum.posts(game.thread)[0]
    first.source = edited = first.source + "\nA note by the staff."
    assert "someone else has changed" in game("record", "death", "Cat", *SEND).stderr
    assert first.source == edited


def test_an_opening_under_anothers_first_post_is_a_reply_and_stays_current(game):
    game.forum.posts(game.thread)[0].author = "Ann"
    game.file(phase="day")
    game("opening", *SEND)
    game("record", "death", "Cat", *SEND)
    assert re.search(r"Cat.*Vanilla Townie", game.posted[0])


def test_the_thread_is_locked_at_night_and_opened_at_dawn(game, monkeypatch):
    def set_locked(account, thread, locked):
        game.forum.topics[thread].is_locked = locked
        return True

    monkeypatch.setattr(type(account_for(game.thread)), "set_locked", set_locked)
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game("end-day", "--commit", *SEND)
    assert game.forum.topics[game.thread].is_locked
    game.modtool.write("actions.txt", "Dan: kill Eve")
    game("night", "actions.txt", "--commit", "--open-day", *SEND)
    assert not game.forum.topics[game.thread].is_locked and len(game.posted) == 2


def test_an_untried_engine_first_writes_to_its_own_account(game, monkeypatch):
    monkeypatch.setattr(type(account_for(game.thread)), "is_tried", False)
    game.file(CAST)
    game("pms", *SEND)
    game("pms", "Ann", *SEND)
    assert [pm.to for pm in game.forum.all_pms].index("Mod") == 0 and len(game.forum.all_pms) == 6


def test_a_long_post_goes_in_parts(game):
    game.file(phase="day")
    story = "[i]" + "\n\n".join(f"Wave {number} breaks on the wall. " * 40 for number in range(80)) + "[/i]"
    game("record", "night", "--story", story, *SEND)
    assert len(game.posted) == 2 and all(part.count("[i]") == part.count("[/i]") for part in game.posted)


WORDS = st.text("ab \n", min_size=1, max_size=30)
MARKUP = st.recursive(
    WORDS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=6).map("".join),
        st.tuples(st.sampled_from(["b", "color=red", "url=http://a/b c"]), inner).map(
            lambda pair: f"[{pair[0]}]{pair[1]}[/{pair[0].partition('=')[0]}]"
        ),
    ),
    max_leaves=12,
).filter(lambda text: not re.search(r"(\[\w[^\]]*\][^\[]*){5}", text))


@given(st.lists(MARKUP, min_size=5, max_size=20).map("".join))
def test_parts_keep_every_word_under_its_tags(text):
    def letters_with_tags(markup):
        tags, found = [], []
        for closing, tag, letter in re.findall(r"\[(/?)([^\]]+)\]|(\S)", markup):
            if letter:
                found.append((letter, tuple(tags)))
            else:
                tags = tags[:-1] if closing else [*tags, tag]
        assert tags == []
        return found

    parts = [part for part, _ in Fitter({"longest": 300}, dialect_for("phpbb")).parts(text)]
    assert max(map(len, parts), default=0) <= 300
    assert [one for part in parts for one in letters_with_tags(part)] == letters_with_tags(text)


@pytest.mark.parametrize("engine", ["phpbb", "mybb", "smf", "xenforo", "discourse"])
@pytest.mark.parametrize("text", ["@everyone", "https://video.example/x", "www.video.example", "[/b][img]x[/img]"])
def test_a_players_text_cannot_mention_embed_or_close_a_tag(engine, text):
    escaped = dialect_for(engine).escape(text)
    live = re.sub(r"\[(nobbc|plain)\].*?\[/\1\]|\\\[", " ", escaped)
    assert not re.search(r"@\w|://|www\.\w|\[/b\]|\[img\]", live)


def test_a_substitute_is_sent_their_role_with_the_announcement(game):
    game.file(phase="day")
    game.forum.add_member("Uma")
    game("record", "replace", "Ann", "Uma", *SEND)
    (packet,) = game.received("Uma")
    assert "Cop" in packet and "Uma" in game.posted[0] and game.received("Ann") == []


def test_a_reply_that_the_forum_joins_to_the_first_post_is_kept_in_it(game):
    game.file(phase="day")
    game("opening", *SEND)
    posts = game.forum.posts(game.thread)
    game("record", "death", "Cat", *SEND)
    death = posts.pop().source
    posts[0].source += f"\n[hr]\n{death}"
    assert "someone else" not in game("record", "death", "Eve", *SEND).stderr
    assert re.search(r"Eve.*Vanilla Townie", posts[0].source) and posts[0].source.endswith(f"[hr]\n{death}")
