from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from modtool.settings.setting import setting

AtDeadline = Literal["nobody", "plurality", "quorum"]
NoLynchAtDeadline = Literal["wins", "wins-ties", "ignored"]
Tie = Literal["nobody", "all", "first", "random"]
Share = Literal["off", "third", "majority", "two-thirds", "all"]


@dataclass(frozen=True)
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
