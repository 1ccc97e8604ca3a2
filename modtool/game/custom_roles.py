"""Roles and teams as [[roles]] and [[teams]] tables define them. The shipped ones are written the same way."""

from dataclasses import dataclass, field
from typing import Literal

Effect = Literal[
    "kill", "protect", "guard", "block", "jail", "rolestop", "swap", "redirect", "deflect", "commute", "hide", "frame",
    "charm", "visit", "investigate", "track", "watch", "follow", "voyeur", "detect", "report", "count", "manual",
    "shield", "tailor", "mark", "ward", "unmark", "trigger", "recruit", "activate", "challenge", "pardon",
]  # fmt: skip
Reading = Literal[
    "team", "werewolf", "role", "gun", "vanilla", "vanilla-townie", "tried-to-kill", "yet-to-kill", "contact", "chat",
    "arrival", "mafia", "pack",
]  # fmt: skip
WayToWin = Literal["numbers", "half", "alone", "voted-out", "target-voted-out", "survival", "ruling"]


@dataclass(frozen=True, kw_only=True)
class CustomAbility:
    does: tuple[Effect, ...]
    verb: str | None = None
    text: str | None = None
    reads: Reading = "team"  # what `investigate` or `watch` learns
    tells: Literal["nothing", "fruit", "friendly", "neighbor", "message"] = "nothing"  # what the target hears of it
    targets: int | None = field(default=None, metadata={"most": 2})  # for `manual`; other effects fix their own
    default: Literal["nothing", "use", "self", "previous"] = "nothing"  # when nothing is submitted
    mark: str | None = None  # the mark that `mark`, `ward`, `unmark` or `trigger` is about
    kills_after: int | None = field(default=None, metadata={"least": 1, "most": 100})  # nights until a mark kills
    gives: tuple[str, ...] = ()  # roles; a mark holds one use of the ability of the one that is chosen
    becomes: str | None = None  # the role that `recruit` leaves its target with
    team_kill: bool = False  # a way to make the team's kill, for a holder who shares one
    modifiers: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CustomRole:
    name: str
    like: str | None = None  # a shipped role that gives whatever this one leaves out
    team: str | None = None
    verb: str | None = None  # for the first ability
    flavour: str | None = None
    text: str | None = None
    abilities: tuple[CustomAbility, ...] = ()
    modifiers: tuple[str, ...] = ()
    knows: str | None = None  # what an informed holder is told
    enables: str | None = None
    gun: bool | None = None  # what a gunsmith finds, where the team does not settle it
    line: int = field(default=0, compare=False)


@dataclass(frozen=True, kw_only=True)
class CustomTeam:
    name: str
    like: str | None = None  # a shipped team that gives whatever this one leaves out, or "none"
    chat: bool | None = None  # its members know each other, and talk in private
    kill: bool | None = None  # they share one kill a night
    wins: WayToWin | None = None
    line: int = field(default=0, compare=False)
