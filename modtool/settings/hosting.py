from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from modtool.settings.setting import setting


class Capabilities(NamedTuple):
    """What a venue can do, and how games go there."""

    has_markup: bool = False
    has_long_texts: bool = False  # rules, counts, reminders and a history can be posted there
    has_moderator: bool = False  # somebody rules on doubts, and is passed the players' words
    has_lobby: bool = False  # it takes its own sign-ups, and limits commands as they come
    is_timed_to_the_second: bool = False  # so each PM is answered at once, and none waits for a turn
    keeps_messages: bool = False  # a PM waits there for a reader who is away, and what was sent can be found again
    edits_posts: bool = False


FORUM = Capabilities(has_markup=True, has_long_texts=True, has_moderator=True, keeps_messages=True, edits_posts=True)
CHAT = Capabilities(has_lobby=True, is_timed_to_the_second=True)


@dataclass(frozen=True)
class HostSettings:
    """The host"""

    count_every_posts: int = setting(25, "The host posts a count that has changed after this many posts.", least=1)
    count_every: timedelta = setting(timedelta(hours=12), "Or after this long, if there have been fewer posts.")
    remind_before: timedelta = setting(
        timedelta(hours=2),
        "How long before a deadline the host posts a reminder. Empty for none.",
        may_be_zero=True,
        empty=timedelta(0),
    )
    posts_per_hour: int = setting(
        10, "Past this many posts in an hour, the host puts off counts, reminders and howls.", least=1
    )
    confirm_within: timedelta = setting(
        timedelta(hours=24), "How long the host waits for players to confirm their roles before it asks you."
    )
    live: bool = setting(
        False, "The game is played in a chat: it is timed to the second, its texts are short, and nobody moderates."
    )
    entry_code: str | None = setting(None, "Players join by sending the host a PM with this code as its subject.")
    unattended: bool = setting(
        False,
        "The host does without you: it waits for no confirmations, and ignores an unclear PM. "
        "It waits confirm_within for your word on an unclear sign-up.",
    )

    @property
    def venue(self) -> Capabilities:
        """What the game's venue can do. The game file tells it, so no connection is needed."""
        return CHAT if self.live else FORUM
