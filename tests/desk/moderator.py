"""A moderator who has only the browser, and goes where each page points."""

from modtool.app.open_game import OpenGame
from tests.desk.nights import click

NINE = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"]


class Moderator:
    """One who does not send copies each text from the outbox to the forum, and ticks it off."""

    def __init__(self, desk, game, sends=True):
        self.desk, self.game, self.sends = desk, game, sends

    @property
    def opened(self):
        [path] = self.game.modtool.folder.glob("*/game.toml")
        return OpenGame(path, self.game.clock.now)

    @property
    def living(self):
        return [seat.name for seat in self.opened.game.state.living]

    def holders(self, role):
        return [seat.name for seat in self.opened.game.state.living if seat.role == role]

    def go_to(self, name):
        return click(self.desk, self.desk.page.get_by_label("This game").get_by_role("link", name=name))

    def next_step(self, name):
        """What the game's front page puts first must be this."""
        button = self.go_to("Now").page.locator("#next .primary")
        assert name in button.inner_text(), self.desk.text
        return click(self.desk, button)

    def start(self, players, preset="classic"):
        for name in players:
            self.game.forum.add_member(name)
        self.desk.open().press("Start a game").press("From a list of names")
        self.desk.fill(title="Harbour", moderators="Mod", names="\n".join(players), preset=preset)
        return self.desk.press("Make the game")

    def give_thread(self):
        self.desk.press("Give the thread").fill(thread=self.game.thread).press("Save")

    def deal_and_open(self):
        self.desk.press("Deal the roles").press("Preview the deal")
        self.confirm()
        self.go_to("Set up").press("Send the role PMs").press("Preview the PMs")
        self.confirm()
        self.go_to("Set up").press("Put up the opening post").press("Put it up")
        self.confirm()
        self.go_to("Set up").press("Start the game").press("Continue")
        self.confirm()

    def confirm(self):
        """On a preview."""
        self.game.clock.advance(minutes=2)
        assert "This is a preview" in self.desk.text, self.desk.text
        click(self.desk, self.desk.page.locator(".bar .primary"))
        if not self.sends:
            self._paste_everything()
        self.game.clock.advance(minutes=2)
        return self.desk

    def end_night(self):
        self.desk.press("Dawn").press("Preview the")
        return self.confirm()

    def vote_out(self, target):
        self.game.vote(target, *(name for name in self.living if name != target))
        self.next_step("End the day").press("Preview")
        return self.confirm()

    def finish(self):
        """Gives the text of the report."""
        self.next_step("End the game").press("Preview the last post")
        self.confirm()
        self.next_step("See the report")
        assert self.opened.game.state.phase == "over"
        return self.desk.page.frame_locator("iframe").locator("body").inner_text()

    def _paste_everything(self):
        page = self.desk.page
        ticks = page.get_by_role("button", name="Tick off as sent")
        while "Nothing waits" not in self.desk.text:
            if not ticks.count():
                self.desk.press("Show who gets them")
            holder = ticks.first.locator("xpath=ancestor::*[self::li or self::section][1]")
            heading, text = holder.inner_text().split("\n")[0], self._copied(holder)
            if heading.startswith("To "):
                self.game.forum.send_pm("Mod", heading.removeprefix("To "), "Harbour", text)
            else:
                self.game.say("Mod", text)
            click(self.desk, ticks.first)

    def _copied(self, holder):
        button = holder.get_by_role("button", name="Copy the text").element_handle()
        button.click()
        button.wait_for_selector("xpath=self::*[text()='Copied']")
        return self.desk.page.evaluate("navigator.clipboard.readText()")
