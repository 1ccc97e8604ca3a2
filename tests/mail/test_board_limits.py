"""A board's own limits are learned from its refusals, and each word of a text still arrives once."""

import json
import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count

import pytest
from bs4 import BeautifulSoup

from modtool.app.core import outbox
from modtool.app.core.outgoing import Outgoing
from modtool.app.mail.sending import send, with_account
from modtool.app.plans import commit, sending
from modtool.progress import Progress
from modtool.venues.forum.accounts import sessions
from modtool.venues.forum.accounts.smf import SmfAccount
from modtool.venues.venue import TooSoon
from tests.host.test_host import auto
from tests.host.test_signups import dealt, signing_up
from tests.mail.test_sending import SEND, Killed
from tests.played import ROLES, ForumGame
from tests.venues.forum.stand_in_forum import PASSWORD, rendered
from tests.venues.forum.stand_ins import STAND_INS

WAVES = [f"Wave{number}" for number in range(120)]
STORY = "[i]" + "\n".join(f'{wave} "breaks" & żółć.' for wave in WAVES) + "[/i]"
IN_TWO_LANGUAGES = pytest.mark.parametrize("language", [{}, {"language": "pl"}], ids=["English", "Polish"])
KEYS = count()


@pytest.fixture
def board(game):
    """Makes a game on a board with these settings."""
    with ExitStack() as stack:

        def make(engine="phpbb", phase="day", **settings):
            forum = stack.enter_context(STAND_INS[engine]("Mod", now=game.clock.now, **settings))
            made = ForumGame(game.modtool, forum, game.clock)
            if phase:
                made.file(phase=phase)
                made.say("Ann", "Hello there.")
            return made

        yield make


def queue(game, body, to=None):
    text = Outgoing(
        key=f"note/{next(KEYS)}", body=body, recipient=to, subject="News", thread=None if to else game.thread
    )
    commit(game.opened, sending(game.opened, [text]))


def deliver(game, body, to=None):
    """Gives what came of it, and how many writes were refused."""
    queue(game, body, to)
    before, asked = arrived(game, to), len(game.forum.requests)
    report = send(with_account(game.opened))
    assert not report.left and not report.stopped_by, report
    parts = arrived(game, to)[len(before) :]
    return parts, sum(request.method == "POST" for request in game.forum.requests[asked:]) - len(parts)


def arrived(game, to):
    return game.received(to) if to else [part for post in game.posted for part in post.split("\n[hr]\n")]


def waves(parts):
    return re.findall(r"Wave\d+", " ".join(parts))


def as_read(parts):
    return BeautifulSoup(rendered(" ".join(parts)), "lxml").get_text()


@IN_TWO_LANGUAGES
@pytest.mark.parametrize(
    ("engine", "to"), [("phpbb", None), ("phpbb", "Ann"), ("mybb", None), ("smf", None), ("smf", "Ann")]
)
def test_a_long_text_costs_one_refusal_and_the_next_none(board, engine, to, language):
    game = board(engine, max_length=1500, **language)
    for refusals in (1, 0):
        parts, refused = deliver(game, STORY.replace(".", ".!"[refusals]), to)
        assert (waves(parts), refused) == (WAVES, refusals) and len(parts) <= 4
        assert all(part.count("[i]") == part.count("[/i]") == 1 for part in parts)


def test_a_limit_that_was_raised_is_not_obeyed_for_ever(board):
    game = board(max_length=1500)
    deliver(game, STORY)
    game.forum.max_length = 60_000
    game.clock.advance(hours=25)
    assert deliver(game, STORY) == ([STORY], 0)


@pytest.mark.parametrize(("to", "then"), [(None, "forgotten"), ("Ann", "lowered")])
def test_a_crash_at_any_mark_while_the_limit_changes(board, monkeypatch, to, then):
    """The sender dies just before and just after each write of the outbox, and the limit changes meanwhile."""
    game, real = board(), outbox.store
    for nth in count():
        game.forum.max_length, moments, before = 2500, count(), len(arrived(game, to))
        game.forum.log_in("Mod")
        queue(game, f"{nth} {STORY}", to)

        def dying(records, receipts, nth=nth, moments=moments):
            if next(moments) == nth:
                raise Killed
            real(records, receipts)
            if next(moments) == nth:
                raise Killed

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(outbox, "store", dying)
            send(with_account(game.opened))
            break
        game.forum.max_length = 1800 if then == "lowered" else 60_000
        if then == "forgotten":
            game.forum.log_in("Mod")
        game("send", "--yes")
        assert waves(arrived(game, to)[before:]) == WAVES, nth
        game.clock.advance(minutes=5)
    assert nth > 12


def test_a_limit_that_only_a_later_part_breaks(board):
    game = board(max_length=1500, max_smilies=1, max_links=1)
    parts, _ = deliver(game, f"{STORY}\n:) :) https://a.example/1 and https://a.example/2", "Ann")
    assert waves(parts) == WAVES and re.findall(r"https://\S+", " ".join(parts)) == [
        f"https://a.example/{n}" for n in "12"
    ]
    assert [int(re.search(r"\((\d)/", pm.subject)[1]) for pm in game.forum.pms("Ann")] == [*range(1, len(parts) + 1)]


@IN_TWO_LANGUAGES
def test_a_count_loses_only_its_links(board, language):
    game = board(max_links=2, **language)
    game.vote("Cat", "Ann", "Bob")
    game.vote("Dan", "Cat", "Eve")
    linked = game("votecount").stdout
    assert "was changed a little" in game("votecount", *SEND).stderr
    assert linked.count("[url=") == 5 and game.posted == [re.sub(r"\[/?url[^]]*]", "", linked).strip()]


@pytest.mark.parametrize(("settings", "pms"), [({"max_links": 1}, 2), ({"allows_links": False}, 1)])
def test_no_address_that_a_player_needs_is_lost(board, settings, pms):
    game = board(**settings)
    chat = f"{game.forum.url}viewtopic.php?p=7"
    game.file(phase="day", rules={"chats": [f"mafia: {chat}"]})
    parts, _ = deliver(
        game, f"Play in [url={game.thread}]this thread[/url], and talk in [url={chat}]your chat[/url].", "Dan"
    )
    shown = " ".join(parts) if pms > 1 else as_read(parts)
    assert len(parts) == pms and game.thread in shown and chat in shown and "your chat" in shown


@IN_TWO_LANGUAGES
@pytest.mark.parametrize(
    ("engine", "settings", "body"),
    [
        ("phpbb", {"min_length": 40}, "Noted."),
        ("phpbb", {"max_smilies": 1}, "Dawn :) breaks :D again :)"),
        ("phpbb", {"max_font_size": 120}, "[size=200]Dawn[/size] breaks"),
        ("phpbb", {"max_font_size": 120, "max_smilies": 1, "min_length": 80}, "[size=200]Dawn[/size] :) :)"),
        ("phpbb", {}, "[quote]a [quote]b [quote]c [quote=Dan]deep[/quote] [/quote][/quote][/quote]"),
        ("mybb", {"min_length": 40}, "Noted."),
        ("mybb", {"max_images": 2}, "Dawn :) breaks :) again :) [img]https://a.example/sun.png[/img]"),
        ("mybb", {}, "\n".join(f"Seat {n} [img]https://a.example/{n}.png[/img]" for n in range(13))),
    ],
)
def test_a_text_keeps_its_words_and_pictures_under_other_limits(board, engine, settings, body, language):
    parts, _ = deliver(board(engine, **settings, **language), body)
    words = [re.findall(r"[a-z]{2,}", re.sub(r"\[[^]]*]|Dan", "", text)) for text in (body, " ".join(parts))]
    assert words[0] == words[1] and " ".join(parts).count("[img]") == body.count("[img]")


def test_a_flood_notice_in_another_language_teaches_no_limit(board):
    game = board("mybb", language="de", flood_seconds=45)
    for body in ("Noted.", "Noted.", "Done."):
        assert deliver(game, body, "Ann")[0] == [body]
        game.say("Bob", "Chatter.")
        assert deliver(game, body)[0] == [body]


def test_a_text_that_nothing_makes_fit_fails_with_the_forums_words(board):
    game = board(max_length=20)
    assert "allowed characters is 20" in game("votecount", *SEND, status=1).stderr
    assert game.posted == [] and set(game.receipts.values()) == {"failed"}


def test_the_first_post_is_fitted_and_the_moderators_own_links_stay(board):
    game = board(max_links=2)
    first = game.forum.posts(game.thread)[0]
    first.source = preface = "[url=https://a.example/post/1]Rules[/url] [url=https://a.example/2]More[/url]"
    game("opening", *SEND)
    assert "someone else" not in game("record", "death", "Cat", *SEND).stderr
    game("record", "night", *SEND)
    assert first.source.startswith(preface) and first.source.count("[url") == 2 and "It is Night 1" in first.source


def test_an_opening_that_the_first_post_cannot_hold_goes_in_replies(board):
    game = board(max_length=1500)
    whole = game("opening").stdout
    game("opening", *SEND)
    assert game.forum.posts(game.thread)[0].source == "Welcome to the harbour."
    assert len(game.posted) > 1 and as_read(game.posted).split() == as_read([whole]).split()


def test_a_session_of_format_1_opens_and_learns(board):
    game = board(max_length=1500)
    for path in sessions.folder().glob("*.json"):
        stored = json.loads(path.read_bytes())
        del stored["limits"]
        path.write_text(json.dumps(stored | {"format": 1}), encoding="utf-8")
    assert waves(deliver(game, STORY)[0]) == WAVES and deliver(game, f"Again {STORY}")[1] == 0


@pytest.mark.parametrize("order", [("deal", "opening"), ("deal", "opening", "deal --again")])
def test_mybb_shows_a_commitment_once_in_a_first_post_that_it_was_joined_to(board, order):
    game = board("mybb", phase=None)
    game.file(list(ROLES), setup="goon, cop, doctor, 2 vanilla-townie")
    for words in order:
        game(*words.split(), *SEND)
    game("send", "--yes")
    game("record", "day", *SEND)
    first = game.forum.posts(game.thread)[0].source
    assert (
        "It is Day 1" in first
        and first.count(re.findall('commitment = "(.*)"', game.modtool.read("game.toml"))[-1]) == 1
    )


def test_the_sign_up_post_offers_words_that_are_long_enough_for_any_board(game):
    signing_up(game)
    auto(game)
    join, leave = re.findall(r'"(/[^"]{20,})"', game.posted[0])
    for author, words in (("Uma", join), ("Ann", join), ("Uma", leave), ("Bob", join), ("Cat", join)):
        game.say(author, words)
    auto(game)
    assert dealt(game) == ["Ann", "Bob", "Cat"]


def test_a_text_that_an_earlier_release_left_half_sent_goes_on_from_its_cut(board):
    game, body = board("smf"), "\n".join(f"{wave} {'x' * 200}" for wave in WAVES)
    queue(game, body, "Ann")
    game.forum.send_pm("Mod", "Ann", "News (1/2)", body[: body.rindex("\n", 0, 20_000)])
    [text] = outbox.unsent(game.opened)
    outbox.update(game.opened, text, "sending", tried=game.clock.now().timestamp())
    game.forum.max_length = 3000
    assert "went in 3 parts" in game("send", "--yes").stderr
    assert waves(game.received("Ann")) == WAVES and len(game.received("Ann")) == 3


def test_login_does_not_give_the_engines_usual_length_as_the_boards(board):
    game = board("smf", max_length=500)
    said = game("login", game.thread, "--user", "Mod", input=PASSWORD).stderr
    assert "20000" not in said and "How long a post may be here is not known" in said


@pytest.fixture
def hourly(board, monkeypatch):
    """An SMF board that takes three PMs, until its limit is raised."""
    game = board("smf", max_length=800)
    game.most_pms, send_pm = 3, SmfAccount.send_pm

    def limited(account, to, subject, body):
        if len(game.forum.all_pms) >= game.most_pms:
            raise TooSoon(f"No PM to {to.name}: the limit is 3 an hour.", 600)
        return send_pm(account, to, subject, body)

    monkeypatch.setattr(SmfAccount, "send_pm", limited)
    return game


def test_a_long_wait_says_why_and_how_far_it_is_and_can_be_stopped(hourly, monkeypatch):
    def stop(seconds):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("modtool.cli.options.sleep", stop)
        said = hourly("pms", *SEND, status=1).stderr
    wait = said[said.index("No PM to") :]
    assert "the limit is 3 an hour. Texts sent: 3. Still to go: 2. Trying again in 10 minutes." in wait
    assert "safe to stop" in wait and "modtool send" in wait and not any(name in wait for name in ROLES)
    hourly.most_pms = 99
    hourly("send", "--yes")
    assert [len(hourly.received(name)) for name in ROLES] == [1] * 5


@pytest.mark.parametrize("shows_numbers", [True, False])
def test_a_long_wait_counts_a_text_in_part_unless_the_number_is_secret(hourly, shows_numbers):
    said, progress, hourly.most_pms = [], Progress(), 1
    progress.wait, progress.shows_numbers = said.append, shows_numbers
    queue(hourly, STORY, "Ann")
    send(replace(with_account(hourly.opened), progress=progress, sleep=lambda _: setattr(hourly, "most_pms", 99)))
    (wait,) = (one for one in said if "an hour" in one)
    assert ("Still to go: 1, of which 1 went in part." in wait) == shows_numbers
