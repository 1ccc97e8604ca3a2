"""A moderator who has only the desk, and goes where each page points."""

from modtool.app.core.open_game import OpenGame
from tests.desk.client import text_of

NINE = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"]


class Moderator:
    """One who does not send copies each text from the outbox to the forum, and ticks it off."""

    def __init__(self, client, game, sends=True):
        self.client, self.game, self.sends = client, game, sends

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
        return self.client.press(name, within='[aria-label="This game"]')

    def next_step(self, name):
        """What the game's front page puts first must be this."""
        button = self.go_to("Now").find("#next .primary")
        assert name in text_of(button), self.client.text
        return self.client.click(button)

    def start(self, players, preset="classic"):
        for name in players:
            self.game.forum.add_member(name)
        self.client.open().press("Start a game").press("From a list of names")
        self.client.fill(title="Harbour", moderators="Mod", names="\n".join(players), preset=preset)
        return self.client.press("Make the game")

    def give_thread(self):
        self.client.press("Give the thread").fill(thread=self.game.thread).press("Save")

    def deal_and_open(self):
        self.client.press("Deal the roles").press("Preview the deal")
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
        assert "This is a preview" in self.client.text, self.client.text
        self.client.click(self.client.find(".bar .primary"))
        if not self.sends:
            self._paste_everything()
        self.game.clock.advance(minutes=2)
        return self.client

    def end_night(self):
        self.client.press("Dawn").press("Preview the")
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
        return text_of(self.client.framed())

    def _paste_everything(self):
        while "Nothing waits" not in self.client.text:
            if "Tick off as sent" not in self.client.text:
                self.client.press("Show who gets them")
                continue
            tick = self.client.controls("Tick off as sent")[0]
            holder = tick.find_parent(["li", "section"])
            heading = text_of(holder).split("\n")[0]
            text = self.client.copied(self.client.controls("Copy the text", holder)[0])
            if heading.startswith("To "):
                self.game.forum.send_pm("Mod", holder.b.text.removeprefix("To "), "Harbour", text)
            else:
                self.game.say("Mod", text)
            self.client.click(tick)
