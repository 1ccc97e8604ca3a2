"""The front page and the day's pages."""

import json
import re
from html import unescape

import pytest
from bs4 import BeautifulSoup

from modtool.desk.core import looks
from tests.desk.client import text_of
from tests.helpers import DAY_ONE, FIVE, game_text
from tests.venues.forum.board import Board, Reply


def copied(desk, name="Copy the count"):
    desk.page.get_by_role("button", name=name).click()
    desk.page.get_by_role("button", name="Copied").wait_for()
    return desk.page.evaluate("navigator.clipboard.readText()").replace("\r\n", "\n").strip()


def wagons(desk):
    rows = BeautifulSoup(desk.html, "lxml").select(".wagons > li:has(.target)")
    return {text_of(row.select_one(".target")): int(row.select_one(".tally > b").text) for row in rows}


def upload(client, board, *pages):
    """A browser saves each page of a thread under the same name."""
    return client.fill(pages=[("Mafia.html", board.html(page).encode()) for page in pages])


@pytest.fixture
def board():
    """Two pages of a game with no file, in which Ann and Cat vote for Bob."""
    board = Board("phpbb", 0)
    board.add(html="Players:<br>1. Ann<br>2. Bob<br>3. Cat<br>4. Dan<br>5. Eve<br><b>Day 1 begins.</b>", author="Mod")
    for name in FIVE:
        board.add(html="Hello.", author=name)
    for name in ("Ann", "Cat"):
        board.add(html="<b>Vote: Bob</b>", author=name)
    yield board
    board.close()


def test_a_day_is_played_from_its_start_to_its_end(desk, game):
    game.file()
    assert "The game has not begun" in desk.open("").text and "Cop" not in desk.html
    assert "Ann: Town Cop" in desk.reveal("Show the roles").text
    desk.open("record/day").fill(deadline="whenever", story="Fog rolls in.").press("Continue")
    assert desk.page.locator("#error-deadline").is_visible() and "Fog rolls in." in desk.html
    assert "2 days left" in desk.fill(deadline="in 2 days").press("Continue").press("Record and send").text
    assert "Fog rolls in." in game.posted[0]

    game.vote("Dan", "Ann")
    game.say("Bob", "I have thought it over. <img src=x>\n[b]Vote: Tugboat[/b]")
    game.say("Cat", "[b]Vote: Zebra[/b]")
    assert "I have thought it over. <img src=x>" in desk.open("").text and "2 doubts" in desk.text
    desk.page.get_by_label("Whose nickname is in post 4").select_option("Dan")
    assert '"Tugboat" means Dan' in desk.press("Remember it").text and wagons(desk) == {"Dan": 2}
    assert "doubt" not in desk.open("day").press("Ignore it").text
    assert desk.page.locator(".wagons").get_by_role("link", name="#3").get_attribute("href").startswith(game.forum.url)
    assert copied(desk) == game("votecount", "--refresh").stdout.strip()
    desk.press("Send it as Mod").press("Send as Mod")
    assert "Dan (2)" in game.posted[1]

    assert "is still open" in desk.open("end-day").press("Preview").text
    game.vote("Dan", "Eve")
    assert "HAMMER on Dan" in desk.open("").text
    desk.press("End the day").fill(story="The tide takes him.").press("Preview")
    assert (
        "Goon" not in desk.html
        and "The tide takes him." in desk.reveal("Show the preview").text
        and game.state["Dan"].alive
    )
    desk.press("Record and send")
    assert "The tide takes him." in game.posted[2] and not game.state["Dan"].alive
    assert "The game is decided" in desk.text
    assert "Eve votes Dan (3)" in desk.open("votes").text
    with desk.page.expect_download() as saving:
        desk.page.get_by_role("link", name="spreadsheet").click()
    assert saving.value.path().read_text(encoding="utf-8-sig") == game("history", "--format", "csv").stdout
    assert "checked: no differences" in desk.open("audit").text


def test_a_new_vote_appears_and_what_is_typed_stays(desk, game):
    game.file(phase="day")
    game.say("Bob", "[b]Vote: Zebra[/b]")
    desk.open("day").page.get_by_text("Count it another way").click()
    desk.fill(until="12").page.get_by_label("The target of post 2").select_option("Eve")
    game.vote("Dan", "Ann")
    desk.page.locator(".target", has_text="Dan").wait_for()
    assert desk.page.input_value("#field-until") == "12"
    desk.press("Count it")
    assert wagons(desk) == {"Eve": 1, "Dan": 1}


def test_open_pages_share_one_look_at_the_forum(client, modtool, board, monkeypatch):
    monkeypatch.setattr(looks, "LOOPBACK_SECONDS", 3600)
    modtool.game(thread=board.url)
    board.add(html="<b>Vote: Bob</b>", author="Dan")
    for _ in range(12):
        board.add(html="Twilight.", author="Eve")
    assert "HAMMER on Bob" in client.open("").text

    def updates():
        for page in ("", "day", "", "day"):
            yield client.fetch(f"/g/game.toml/{page}", headers=live)

    live = {"X-Live": "1"}
    board.requests.clear()
    assert all("HAMMER on Bob" in answer.text for answer in updates()) and board.requests == []
    client.open("day")
    assert 0 < len(board.requests) <= 2  # the hammer has been checked, so the day is not read again

    board.meddle = lambda page: Reply("Forbidden", 403)
    assert "only what the game file knows" in client.open("").text
    board.requests.clear()
    assert not any("HAMMER" in answer.text for answer in updates()) and board.requests == []


def test_a_thread_is_counted_with_no_game_corrected_and_saved(client, modtool, board):
    modtool.game(players=["Other", "People", "Entirely"])
    assert "beginning with https://" in client.open("/count").fill(thread="game.toml").press("Count the votes").text
    client.fill(thread=board.url).press("Count the votes")
    assert wagons(client) == {"Bob": 2} and "5 alive: Ann, Bob, Cat, Dan, Eve." in client.text
    assert "[b]Bob (2):[/b]" in client.copied(client.controls("Copy the count")[0]) and "--" not in client.text
    client.unfold()
    assert '"Evee" is no player' in client.fill(dead="Evee").press("Count again").text and "--" not in client.text
    assert "4 alive" in client.fill(dead="Eve").press("Count the votes").text
    client.press("Start a game from this thread")
    assert wagons(client) == {"Bob": 2} and "4 alive" in client.text
    assert "With 4 alive" in modtool("votecount", "--game", "harbour-mafia/game.toml").stdout


def test_saved_pages_stand_in_for_a_forum_that_blocks_programs(client, modtool, board):
    board.meddle = lambda page: Reply("Forbidden", 403)
    modtool.game(thread=board.url)
    assert "--" not in client.open("day").text
    client.press("Count from pages in your browser").unfold()
    client.fill(pages=[("cat.html", b"<p>Meow</p>")])
    assert "cat.html" in client.press("Keep these pages").text and not (modtool.folder / "saved-pages").exists()
    assert "page 2 is missing" in upload(client, board, 1).press("Keep these pages").text
    board.requests.clear()
    upload(client.open("day/saved"), board, 2).press("Keep these pages")
    assert wagons(client) == {"Bob": 2} and "from your saved pages, up to post 8" in client.text
    board.add(html="<b>Vote: Bob</b>", author="Dan")
    upload(client.open("day/saved"), board, 2).press("Keep these pages").press("End the day", place=1)
    client.press("Preview").press("Record")
    assert not modtool.state["Bob"].alive and board.requests == []
    assert "403" in client.open("day/saved").press("Discard the pages").press("Discard them").text

    client.open("/count").unfold()
    assert wagons(upload(client, board, 2, 1).press("Count the saved pages")) == {"Bob": 3}
    assert wagons(client.press("Start a game from this thread")) == {"Bob": 3}


def test_private_ballots_come_every_way_and_stay_off_the_page(client, game):
    game.file(phase="day", rules={"voting": "private", "public_votes": False})
    game.write_to_mod("Ann", "I vote for Dan")
    game.write_to_mod("Eve", "vote Zebra")
    client.open("").press("Enter the ballots")
    assert "not settled" not in client.text and "Zebra" not in client.html and "vote for Dan" not in client.html
    assert "not settled" in client.press("Show the ballots").text
    client.fill(voter="Bob", target="Dan").press("Enter the vote").press("Send it as Mod").press("Send as Mod")
    assert "posted exactly this" in client.press("Send it as Mod").text
    assert "nothing from a player" in client.fill(ballots="Hello there").press("Keep these ballots").text
    client.fill(ballots="Dan: vote Ann").press("Keep these ballots")
    assert wagons(client) == {"Dan": 2, "Ann": 1} and "Zebra" in client.text
    assert "not settled" not in client.press("Withdraw").text
    client.press("Send it as Mod").press("Send as Mod")
    assert ["provisional" in text for text in game.posted] == [True, False]
    client.fill(file=[("a.csv", b"Cat,vote Dan\n")])
    assert wagons(client.press("Keep these ballots")) == {"Dan": 3, "Ann": 1}
    assert "Dan" not in client.open("end-day").text
    client.press("Preview").press("Record and send")
    assert not game.state["Dan"].alive
    assert "votes Dan" not in client.open("votes").text and "Cat votes Dan" in client.press("Show them").text


def test_secret_votes_in_a_thread_are_on_no_page_until_asked_for(client, modtool):
    modtool.game(rules={"public_votes": False})
    modtool.thread("Ann: <b>Vote: Bob</b>", "Cat: <b>Vote: Zebra</b>")
    for page in ("", "day", "day/lines", "end-day", "activity", "votes", "audit"):
        html = unescape(client.open(page).html)
        assert not re.search(r"Zebra|Vote: Bob|Bob \(1\)|class=\"target\"|votes <b>", html), page
    assert "Zebra" in client.open("day").press("Show the votes").text


def test_earlier_days_and_activity(client, game):
    game.file(phase="day")
    game.vote("Dan", "Ann", "Bob")
    game("record", "day")
    game.clock.advance(days=3)
    game.vote("Ann", "Cat")
    game.say("Bob", "I will be V/LA for 3 days")
    assert wagons(client.open("day")) == {"Ann": 1} and wagons(client.press("Day 1")) == {"Dan": 2}
    assert "Bob votes Dan (2), post 3" in client.find(".plot").text
    assert "not in day 2" in client.open("day?until=999").text_at("#error-until")
    assert wagons(client.fill(until="2").press("Show")) == {"Dan": 1}
    assert "Counted for Ann" in client.open("day/lines").text
    client.open("").press("See who is due").press("Prod them").press("Continue").press("Record and send")
    assert len(game.received("Ann")) == 1
    assert "Bob is away from" in client.open("activity").press("Record the absence").press("Record it").text
    game.modtool.write("game.toml", game_text(thread=game.thread, events=[{"type": "night", "number": 1}]))
    assert "Night 1" in client.open("").text and "--" not in client.text and "`" not in client.text


def test_a_correction_is_called_by_its_field(client, board):
    client.open("/count").fill(thread=board.url).press("Count the votes").unfold()
    assert "If not:" not in client.text and "start a game from the thread and change its rules" in client.text
    refusal = client.fill(alive="Ann", dead="Ann").press("Count again").text
    assert "Ann is given as both “Alive” and “Dead”" in refusal
    assert "Moderated by Mod (“Moderators”)" in client.fill(alive="", dead="", moderators="Mod").press("Count").text


def test_a_note_links_only_its_post_and_leaves_names_and_quotations_as_they_are(client, modtool):
    modtool.game(players=["ann", "Bob", "Cat"])
    modtool.thread("Bob: <b>@Mod: is &lt;i&gt;this&lt;/i&gt;  https://evil.example/x --dead allowed?</b>")
    rows = [json.loads(line) for line in modtool.read("thread.jsonl").splitlines()]
    rows = [{**row, "url": f"https://forum.example/p{row['number']}"} for row in rows]
    modtool.write("thread.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    waiting = client.open("").find("#waiting")
    assert 'Post 2 by Bob open "@Mod: is <i>this</i> https://evil.example/x --dead allowed?"' in text_of(waiting)
    assert [link["href"] for link in waiting.select("li p a")] == ["https://forum.example/p2"]
    assert "ann is due" in text_of(waiting)


def test_an_events_line_is_shown_only_with_the_secrets(client, modtool, _state):
    modtool.game(events=[DAY_ONE, {"type": "reset", "post": 90}])
    modtool.thread("Ann: <b>Vote: Bob</b>")
    assert 'The "reset" event is at post 90' in client.open("day").text
    shown = client.open(f"day?secrets={_state.showing}").text
    assert re.search(r'The "reset" event on line \d+ of the game file is at post 90', shown)
