"""What a person takes from a post or a PM. All that the simulation assumes of modtool's wording is here."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from tests.simulation.ledger import Ledger

TITLES = {"cop": "Cop", "doctor": "Doctor", "goon": "Goon", "vanilla-townie": "Vanilla Townie"}
_TITLE = "|".join(TITLES.values())


@dataclass
class Text:
    """Something that modtool sent, and the forum delivered."""

    time: datetime
    to: str | None  # a person, or None for a thread
    subject: str
    source: str
    thread: str | None
    ledger: Ledger  # as it stood at that moment

    @cached_property
    def words(self):
        """Without the markup, and without what it quotes."""
        own = re.sub(r"(?s)\[quote.*\[/quote\]", "", self.source)
        return re.sub(r"\[/?(?:b|i|u|color|size|url|code|list|noparse)\b[^\]]*\]", "", own).replace("\u200b", "")

    def _last(self, pattern):
        return next(reversed(re.findall(pattern, self.words)), None)

    @property
    def is_correction(self):
        return bool(re.search(r"(?i)\bcorrect(ion|ed|s)\b", f"{self.subject} {self.words}"))

    @property
    def deaths(self):
        """Each name with how they died, and their flip."""
        how = "lynched|removed|died in the night"
        return re.findall(rf"(?m)^(\w+) (?:has been )?({how})\b(?:[^\n]*?({_TITLE}))?", self.words)

    @property
    def begins(self):
        found = self._last(r"(?m)^(Day|Night) (\d+) begins")
        return found and (found[0].lower(), int(found[1]))

    @property
    def dawn(self):
        found = self._last(r"(?m)^Night (\d+) is over")
        return found and int(found)

    @property
    def winner(self):
        found = self._last(r"(?i)game is over.*won by (?:the )?(\w+)")
        return "nobody" if "game is over. Nobody wins" in self.words else found and found.lower()

    @property
    def replacements(self):
        return re.findall(r"(?m)^(\w+) replaces (\w+)", self.words)

    @property
    def deadline(self):
        found = self._last(r"(?i)(?:deadline(?: is| is now|:| moves to)|moderator by) \w{3} (\d+ \w+ \d+, \d+:\d+) UTC")
        return found and datetime.strptime(found, "%d %b %Y, %H:%M").replace(tzinfo=UTC)

    @property
    def holds_the_game(self):
        return "on hold" in self.words

    @property
    def role(self):
        title = self._last(rf"(?:Your role|You are now)\b.*?({_TITLE})")
        return next((role for role in TITLES if TITLES[role] == title), None)

    @property
    def partners(self):
        return re.findall(r"\w+", re.sub(r"\(.*?\)", "", self._last(r"Your partners?: (.*)") or ""))

    @property
    def titles(self):
        return set(re.findall(rf"\b(?:{_TITLE})\b", self.words))

    @property
    def results(self):
        """By night: who was investigated, and whether they are town."""
        found = re.findall(r"(?is)night (\d+)(?:(?!night \d).)*?\b(\w+) is (not )?town", self.words)
        return {int(night): (name, not is_not) for night, name, is_not in found}

    @property
    def understood(self):
        """The name in the action that an answer says counts."""
        return self._last(r"(?i)\byou (?:kill|protect|investigate) (\w+)")

    @property
    def claims_to_pass_on(self):
        return bool(re.search(r"(?i)pass(?:ed|ing) (?:it |your PM )?on|is with the moderator", self.words))

    @property
    def passes_on(self):
        """Whose words a forward holds, and where they were: "PM", "thread" or "chat"."""
        found = re.search(r"(?i)(PM|thread|chat) (?:from|by) (\w+) \(no\. \d+\)$", self.subject)
        return found and (found[2], found[1])

    @property
    def refuses(self):
        return bool(re.search(r"Nothing was done|has lapsed", self.words))

    @property
    def previews_an_undo(self):
        return "I would take back" in self.words

    @property
    def post_to_rule_on(self):
        """The number to give in a ruling, if the question says that one can be ordered."""
        return self._last(r"write: ruling (\d+) vote NAME")

    @property
    def reports_failure(self):
        return bool(re.search(r"(?i)\b(could not|cannot) (deliver|send|reach)|does not take|is full", self.words))

    @property
    def asks_for_it_again(self):
        return bool(re.search(r"Nothing was done.*send it again", self.words))

    @property
    def left_unreplaced(self):
        """The player whose replacement the moderator is to order again, since no host was there to take it."""
        return self.asks_for_it_again and self._last(r'(?s)"replace (\w+) .*before I was first started')

    @property
    def asks_for_an_action_again(self):
        return self.asks_for_it_again and bool(re.search(r'carried out "\w+: ', self.words))

    @property
    def unconfirmed(self):
        return re.findall(r"\w+", self._last(r"have not confirmed[^:]*: ([^.]*)") or "")

    @property
    def choices(self):
        if not re.search(r"(?i)reply\b.*\bnumber", self.words):
            return []
        listed = re.findall(r"(?m)^(\d+)\. (.*)", self.words)
        first = max((place for place, (number, _) in enumerate(listed) if number == "1"), default=0)
        return [label for _, label in listed[first:]]

    @property
    def is_question(self):
        return bool(self.choices or re.search(r"(?i)(?<!re: )question \d+( \(.*\))?$", self.subject))
