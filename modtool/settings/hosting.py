"""The settings of the place where a game is played: its clock, conduct there, and the host."""

from dataclasses import fields
from datetime import timedelta
from typing import Literal, NamedTuple

from modtool.settings.setting import group, setting

Reserved = Literal["red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"]


@group
class ForumSettings:
    """The forum"""

    timezone: str | None = setting(
        None, 'The zone of the forum\'s clock where its pages name none, and of deadlines: "Europe/Berlin", "UTC-5".'
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = setting(None, "How the forum writes a date such as 01/02/2026.")
    language: str | None = setting(None, 'The language of the forum\'s dates, such as "de", where its pages name none.')


@group
class ActivitySettings:
    """Activity and conduct"""

    prod_after: Literal["never"] | timedelta = setting(
        timedelta(hours=48),
        "The silence that earns a prod. Nights, pauses and recorded absences never count.",
        empty="never",
    )
    prod_on_request_after: timedelta | None = setting(None, "The silence after which players may ask for a prod.")
    prod_answer: timedelta = setting(timedelta(hours=48), "How long a prodded player has to post, or be replaced.")
    max_prods: int | None = setting(None, "After this many prods, a player may be replaced without another.", least=1)
    replace_after: timedelta | None = setting(None, "The silence that earns a replacement, prodded or not.")
    spectators_replace_until: int | None = setting(
        None, "The last day, with its night, on which a spectator may take a seat."
    )
    replace_until: int | None = setting(None, "The last day, with its night, on which anyone may take a seat.")
    show_absences: bool = setting(True, "The vote count lists who is away, and until when.")
    min_posts: int | None = setting(None, "The posts that a player owes in each game day.", least=1)
    max_posts: int | None = setting(None, "The most that a player may post in a game day.", least=1)
    twilight: Literal["all", "living", "nobody"] = setting(
        "all", 'Who may post between the end of the vote and the night. "living" leaves out whoever was voted out.'
    )
    night_posts: bool = setting(False, "Players may post at night.")
    dead_may_post: bool = setting(False, "Dead players may go on posting.")
    edits: Literal["never", "quick", "allowed"] = setting(
        "never", 'Whether players may edit or delete a post. "quick" allows a correction before anyone else posts.'
    )
    colours: Literal["free", "not-bold", "votes-only"] = setting(
        "free", "Players may use colour freely, only in text that is not bold, or only to vote."
    )
    reserved_colours: tuple[Reserved, ...] = setting((), "Colours that only the moderator may use.")
    hidden_text: bool = setting(False, "Players may use tiny or invisible text.")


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


@group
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
    clear_sent_pms: bool = setting(
        False, "When the account is short of room, modtool deletes its copies of this game's older PMs."
    )
    pms_a_day: int | None = setting(
        None, "How many PMs the account may start in a day, if a Discourse forum's staff have changed that.", least=1
    )
    offer_time: timedelta = setting(timedelta(hours=12), "How long a reserve has to answer the offer of a seat.")
    live: bool = setting(
        False, "The game is played in a chat: it is timed to the second, its texts are short, and nobody moderates."
    )
    bot_account: bool = setting(
        False, "Nobody reads the PMs of the host's own account, so it writes only to the other moderators."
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


# No post states these, so a change to one needs no correction. A live game has other texts.
FOR_THE_HOST_ALONE = {one.name for one in fields(HostSettings)} - {"live"}
