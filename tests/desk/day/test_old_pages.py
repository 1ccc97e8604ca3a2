"""Games whose pages came from the browser a while ago, while the forum has gone on."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from modtool.app.core.open_game import OpenGame
from modtool.app.day.handed_pages import Shelf
from modtool.venues import bookmarklet
from tests.desk.day.test_bookmarklet import Forum
from tests.helpers import DAY_ONE
from tests.venues.forum.browsing import packed

ZONE = {"timezone": "America/Bogota"}


def ago(minutes):
    return datetime.now(UTC) - timedelta(minutes=minutes)


class Table(Forum):
    def __init__(self, modtool, dress):
        super().__init__(dress)
        self.modtool = modtool
        self.shelf = Shelf(self.url, OpenGame(modtool.folder / "game.toml", datetime.now).saved_pages_of(self.url))

    def start(self, rules=None, **day):
        self.modtool.game(thread=self.url, rules=ZONE | (rules or {}), events=[DAY_ONE | day])

    def vote(self, voter, target, minutes_ago):
        self.add(html=f"<b>Vote: {target}</b>", author=voter)
        self.posts[-1].time = ago(minutes_ago)

    def sent(self, page, at):
        return packed(self.origin + self.link(page), self.html(page), at)

    def hand(self, *pages, minutes_ago=0):
        at = ago(minutes_ago).timestamp()
        for page in pages:
            self.shelf.keep(bookmarklet.unpack(self.sent(page, at), "", at))

    def click(self, client, page):
        """Hands the page to the desk, as the page where the bookmark lands does."""
        token = client.open("day/saved").find("[name=token]")
        form = {"token": token["value"], "page": self.sent(page, time.time())}
        form["referrer"] = self.origin + bookmarklet.LEAVING_PATH
        return client.open(client.fetch("/handed", method="POST", data=form, headers={"X-Live": "1"}).json["next"])


@pytest.fixture
def table(modtool, request):
    table = Table(modtool, getattr(request, "param", "phpbb"))
    yield table
    table.close()


def test_a_hammer_stands_only_on_pages_that_are_newer_than_it(table, modtool, client):
    table.posts[3].html, table.posts[3].author = "<b>Vote: Bob</b>", "Eve"
    del table.posts[-1]
    table.start()
    table.hand(1, 2, 3, minutes_ago=120)
    table.posts[3].html = "<b>Vote: Ann</b>"
    table.vote("Dan", "Bob", minutes_ago=30)
    text = table.click(client, 3).text
    assert "all that it needs" not in text and "needs pages 1 to 2 again" in text and "before post 13" in text
    assert client.controls("Open page 2")[0]["href"] == table.origin + table.link(2)
    assert "not settled" in client.open("end-day").text
    refusal = modtool("end-day", "--commit", status=1).stderr
    assert "pages 1-2" in refusal and table.link(2) in refusal and modtool.state["Bob"].alive
    assert "needs page 1 again" in table.click(client, 2).text
    assert "all that it needs" in table.click(client, 1).text and "Hammered" not in client.text


@pytest.mark.parametrize("way_on", ["again", "whole"])
@pytest.mark.parametrize("ending", ["hammer", "deadline", "early"])
def test_no_ending_rests_on_old_pages(table, modtool, ending, way_on):
    table.start({"at_deadline": "plurality"}, **({"deadline": ago(60)} if ending == "deadline" else {}))
    table.hand(1, 2, 3, minutes_ago=120)
    earlier = f'\n[[events]]\ntype = "whole"\npost = 13\ntime = {ago(110).isoformat()}\n'
    modtool.write("game.toml", modtool.read("game.toml") + earlier)
    table.vote("Dan", "Bob" if ending == "hammer" else "Eve", minutes_ago=30)
    table.hand(3)
    end_day = ("end-day", "--commit", *["--now"] * (ending == "early"))
    assert "pages 1-2" in modtool(*end_day, status=1).stderr
    table.hand(2, 1) if way_on == "again" else modtool("record", "whole")
    modtool(*end_day)
    assert not modtool.state["Bob"].alive


def test_a_result_needs_no_page_of_an_earlier_day_again(table, modtool):
    table.start(post=11)
    table.hand(1, 2, 3, minutes_ago=120)
    table.vote("Dan", "Bob", minutes_ago=30)
    table.hand(3)
    assert modtool.json("votecount")["settled"] and "Bob" in modtool("end-day").stdout


@pytest.mark.parametrize("job", [("day",), ("reset",)])
@pytest.mark.parametrize("kept_as", ["handed", "files"])
def test_what_is_recorded_from_now_on_comes_after_the_posts_that_were_not_known(table, modtool, job, kept_as):
    def keep():
        table.hand(1, 2, 3) if kept_as == "handed" else table.save(modtool.folder / "pages", 1, 2, 3)

    modtool.game(thread=table.url if kept_as == "handed" else "pages", rules=ZONE, events=[DAY_ONE])
    keep()
    table.vote("Dan", "Eve", minutes_ago=30)
    said = modtool("record", *job).stderr
    assert "The forum is not asked" in said and "votes up to post" not in said
    assert "Catch up" in modtool("record", "lock", "--post", 20, status=1).stderr
    table.vote("Eve", "Ann", minutes_ago=-5)
    keep()
    count = modtool("votecount").stdout
    assert "Ann (1)" in count and "Eve (" not in count and "Bob (" not in count


def test_an_event_that_is_named_later_goes_before_one_that_went_by_its_time(table, modtool):
    table.start()
    table.hand(1, 2, 3)
    table.vote("Dan", "Eve", minutes_ago=30)
    table.vote("Eve", "Ann", minutes_ago=20)
    modtool("record", "deadline", "in 24 hours")
    table.hand(3)
    modtool("record", "reset", "--post", 15)
    count = modtool("votecount").stdout
    assert "Ann (1)" in count and "Eve (" not in count


@pytest.mark.parametrize("table", ["vbulletin-3"], indirect=True)  # which shows no seconds
def test_a_vote_that_may_be_on_either_side_of_an_event_holds_the_result(table, modtool):
    table.start()
    table.hand(1, 2, 3)
    modtool("record", "reset")
    [reset] = OpenGame(modtool.folder / "game.toml", datetime.now).game.events[1:]
    game = modtool.read("game.toml")
    modtool.write("game.toml", game[: game.rindex("\ntime = ")] + f"\ntime = {reset.time:%Y-%m-%dT%H:%M}:30Z\n# end\n")
    for voter in ("Dan", "Eve", "Ann"):
        table.vote(voter, "Cat", minutes_ago=-5)
    table.posts[-3].time = reset.time.replace(second=0, microsecond=0)
    table.vote("Bob", "Cat", minutes_ago=-6)
    table.hand(4, 3, 2, 1)
    assert "post 14 may have come before or after" in modtool("end-day", status=1).stderr


def test_the_desk_warns_before_it_starts_a_day_on_kept_pages(table, client):
    table.start()
    table.hand(1, 2, 3, minutes_ago=120)
    assert "posts after post 13 are not known" in client.open("record/day").press("Continue").text
