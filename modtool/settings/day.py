"""The settings of the day: how votes are read and counted, how long phases last, and what changes on the way."""

from dataclasses import dataclass, field
from datetime import time, timedelta
from typing import Any, Literal

from modtool.settings.setting import group, setting

Mark = Literal["bold", "red", "tag", "plain", "heading", "green", "blue", "orange", "yellow", "purple"]
AtDeadline = Literal["nobody", "plurality", "quorum"]
NoLynchAtDeadline = Literal["wins", "wins-ties", "ignored"]
Tie = Literal["nobody", "all", "first", "random"]
Share = Literal["off", "third", "majority", "two-thirds", "all"]
CONDITIONS = ("on_day", "from_day", "from_alive")


@group
class ReadingSettings:
    """What a vote looks like"""

    vote_marks: tuple[Mark, ...] = setting(
        ("bold", "red", "tag"), "What marks a vote. Any one of these is enough.", is_needed=True
    )
    vote_words: tuple[str, ...] = setting(("vote",), 'The keywords of a vote, such as "vote", "##vote" or "voto".')
    unvote_words: tuple[str, ...] = setting(("unvote",), "The keywords that take a vote back.")
    no_lynch_words: tuple[str, ...] = setting((), "More ways to write No Lynch; the common ones are always known.")
    vote_syntax: Literal["loose", "keyword", "colon"] = setting(
        "loose", 'Any clear wording; the keyword and then the name; or exactly "Vote: Name".'
    )
    vote_on_own_line: bool = setting(False, "A vote counts only at the start of a line.")
    bare_name_votes: bool = setting(False, "A marked name is a vote, with no keyword.")


@group
class CountingSettings:
    """How votes are counted"""

    voting: Literal["thread", "private"] = setting(
        "thread", "Votes are posted in the thread, or sent to the moderator and counted from a ballots file."
    )
    day_threads: bool = setting(False, "Each day has a new thread, which you give when you start the day.")
    public_votes: bool = setting(True, "The count shows the wagons. If not, it shows only the result.")
    hammer: bool = setting(True, "A majority of the living ends the day at once, and locks the count.")
    no_lynch: bool = setting(True, "Players may vote No Lynch.")
    no_lynch_majority: Literal["majority", "half"] = setting(
        "majority", "What No Lynch needs to end the day: more than half the living, or half."
    )
    self_votes: bool = setting(True, "Players may vote for themselves.")
    locked_votes: bool = setting(False, "A vote is final: it cannot be moved or taken back.")
    two_votes: tuple[str, ...] = setting((), "The players who have two separate votes. Everyone is told.")
    lynchproof: tuple[str, ...] = setting((), "The players who survive being voted out. Everyone is told.")
    at_deadline: AtDeadline = setting(
        "nobody", "Who dies at the deadline: nobody, the leader, or the leader if they have the quorum."
    )
    quorum: int = setting(33, "The quorum, in percent of the living, rounded up.", least=1, most=100)
    no_lynch_at_deadline: NoLynchAtDeadline = setting(
        "wins", "No Lynch can win the deadline vote; also wins any tie that it is in; or needs its majority."
    )
    tie: Tie = setting(
        "nobody", "Who dies in a tie: nobody, all of them, the first to reach the total, or one drawn from the seed."
    )
    end_day_votes: Share = setting("off", "How many of the living must vote End Day to bring the deadline at once.")
    extend_votes: Share = setting("off", "How many of the living must vote Extend to move the deadline.")
    extension: timedelta = setting(timedelta(hours=24), "How far such a vote moves the deadline.")
    max_extensions: int = setting(1, "How often the players may extend one day.", least=1, most=20)
    claim_threshold: Literal["none", "half-quorum"] | int = setting(
        "none", "The votes a player needs before claiming a role: a number, or more than half the quorum.", empty="none"
    )
    loved_hated: Literal["public", "told", "secret"] = setting(
        "secret", "Who knows that a player is Loved or Hated: everyone, that player, or only the moderator."
    )
    shown_weights: Literal["written", "all", "none"] = setting(
        "written", 'Which vote weights players see: those given by "vote_weight" but not by a role, all, or none.'
    )
    hated_at_deadline: bool = setting(False, "At the deadline each Hated counts as a vote.")
    edited_votes: Literal["latest", "first", "void"] = setting(
        "latest", "What counts when a vote is edited or deleted: the post as it is now, as first seen, or neither."
    )
    lynch_word: str = setting("lynch", 'The verb that players read, such as "eliminate".', is_needed=True)


@group
class PhaseSettings:
    """Days, nights and the end"""

    day_length: timedelta | None = setting(None, "How long a day lasts. Unset, each deadline is given by hand.")
    vote_length: timedelta | None = setting(
        None, "A time for voting that follows the day's talk. Votes sent before it do not count.", may_be_zero=True
    )
    night_length: timedelta | None = setting(None, "How long a night lasts.")
    phase_hour: time | None = setting(
        None, "Deadlines worked out from those lengths move to the nearest such hour, UTC."
    )
    weekends_count: bool = setting(True, "The clock runs on Saturday and Sunday, for deadlines and prods.")
    shortest_phase: timedelta | None = setting(None, "The least that a day or a night may be set to.", may_be_zero=True)
    longest_phase: timedelta | None = setting(None, "The most that a day or a night may be set to.")
    confirmations: Literal["off", "private", "public"] = setting(
        "off", "A phase ends once all the living have said that they are done; public shows who has."
    )
    start: Literal["day", "night"] = setting("day", "The first phase.")
    night_start_from: int | None = setting(
        None, 'With fewer players than this the game starts by day, unless you set "start" yourself.', least=1
    )
    nights: bool = setting(True, "The game has nights. If not, it is nightless.")
    lynches_per_day: int = setting(1, "A day goes on, with the votes cleared, until this many lynches.", least=1)
    flip: Literal["role", "team", "none"] = setting("role", "What is revealed of a dead player.")
    leaver_flip: Literal["as-dead", "role", "none"] = setting(
        "as-dead", "What is revealed of a player who leaves: as much as of the dead, the role, or nothing."
    )
    character_flip: Literal["none", "name", "picture", "all"] = setting(
        "name", "What a flip that shows the role shows of a character: nothing, its name, also its picture, or all."
    )
    last_words: Literal["none", "town", "all"] = setting("none", "Which lynched players may post one more line.")
    missed_votes: int | None = setting(None, "A player dies after this many days in a row without a vote.", least=1)
    surrender: Literal["off", "private", "public"] = setting(
        "off", "A team loses once all its living members have surrendered; public shows who has."
    )
    howls: bool = setting(False, "The mafia may have the moderator post a message without a name.")
    story: str | None = setting(None, "Narration for the announcements, from the template story-NAME.j2.")
    fixed_settings: bool = setting(False, "You are warned when a setting changes after the game has begun.")
    mafia_wins: Literal["parity", "majority"] = setting(
        "parity", "The mafia wins when it is half of the living, or more than half."
    )


@dataclass(frozen=True, kw_only=True)
class RuleChange:
    """A [[rules.changes]] table: when it holds, and the settings that are different then."""

    on_day: int | None = field(default=None, metadata={"least": 1})
    from_day: int | None = field(default=None, metadata={"least": 1})
    from_alive: int | None = field(default=None, metadata={"least": 1})  # with this many alive, or fewer

    hammer: bool | None = None
    no_lynch: bool | None = None
    no_lynch_majority: Literal["majority", "half"] | None = None
    self_votes: bool | None = None
    locked_votes: bool | None = None
    at_deadline: AtDeadline | None = None
    quorum: int | None = field(default=None, metadata={"least": 1, "most": 100})
    no_lynch_at_deadline: NoLynchAtDeadline | None = None
    tie: Tie | None = None
    two_votes: tuple[str, ...] | None = None
    lynchproof: tuple[str, ...] | None = None
    end_day_votes: Share | None = None
    extend_votes: Share | None = None
    lynches_per_day: int | None = field(default=None, metadata={"least": 1})
    day_length: timedelta | None = None
    night_length: timedelta | None = None

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None and key not in CONDITIONS}

    @property
    def has_condition(self) -> bool:
        return any(getattr(self, key) is not None for key in CONDITIONS)

    def holds(self, day: int, alive: int) -> bool:
        """Whether every condition that it has is met."""
        is_its_day = self.on_day in (None, day) and day >= (self.from_day or 0)
        return is_its_day and (self.from_alive is None or alive <= self.from_alive)
