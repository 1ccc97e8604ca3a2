"""Jobs that record what has happened, and how one is declared.

A `Job` is all that the fronts know of one: its command, its form on the desk and its order by PM are made from it.
It registers itself, from any module of this folder. Those that a recount may suggest must be in jobs.py, which
imports none of their functions.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, cast

from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.errors import ModtoolError as ModtoolError
from modtool.game.events import Event, event_types
from modtool.game.state import State
from modtool.notes import Fix
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.settings import Rules

_JOBS: dict[str, "Job"] = {}

# The job itself reads "words", which need no quotation marks. A "story" may be in a file, and a "message" may not.
TypedKind = Literal["text", "words", "message", "story", "deadline", "date", "modifiers", "tick", "number", "post"]
# A "seat" may be dead. A "target" is living or No Lynch, and a "ballot" is any seat, No Lynch or a motion.
ListedKind = Literal["living", "players", "seat", "target", "ballot", "choice"]
# Text names one in this folder, to be imported when it is needed: "module:name", or "module" if it has the job's name.
Function = Callable[..., Plan] | str


class Parameter(NamedTuple):
    """One argument of a job's function."""

    name: str
    # The first two go by their place in a command or an order. A form folds a "rare" one away.
    place: Literal["required", "optional", "named", "rare"]
    kind: TypedKind | ListedKind
    label: str
    help: str = ""
    choices: Mapping[str, str] = {}  # for a "choice": each with its label
    most: int = 1000  # for a "number"
    called: str = ""  # its word, where Python does not allow that as a name

    @property
    def word(self) -> str | None:
        """What stands before its value in a command or an order. None if it goes by its place."""
        return None if self.place in ("required", "optional") else self.called or self.name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Job:
    name: str
    function: Function  # it is given the open game, and the parameters by name
    event: str = ""  # the type of the event that it records, if not its name. That event's secrecy is the job's.
    group: str  # the heading over its form
    title: str
    summary: str  # what it does, in a line
    help: str
    parameters: tuple[Parameter, ...]
    examples: tuple[Mapping[str, Any], ...]  # of its arguments
    # Whether it writes a post or a PM, and so takes a `format`; and whether others may see the preview of that.
    texts: Literal["public", "secret"] | None = None
    with_pms: Function | None = None  # given the open game and the plan, it adds the PMs that follow
    reads: Literal["thread", "inbox"] | None = None
    is_about_a_count: bool = False  # it says how a day's votes are read or counted
    can_be_copied: bool = False
    may_decide: bool = False  # it can decide a phase or the game in a way that no count shows
    blamed: str | None = None  # the parameter that its refusals are about
    has_open_form: bool = False  # neither its form nor a refusal tells a secret, even where its event is one
    only_if: Callable[[Rules], bool] | None = None  # for a job that needs a house rule
    so_far: Callable[[State], tuple[str, ...]] | None = None  # given the state, the seats that it is recorded for

    def __post_init__(self) -> None:
        _JOBS[self.name] = self

    @property
    def event_class(self) -> type[Event]:
        return event_types()[self.event or self.name]

    def is_allowed(self, rules: Rules) -> bool:
        return self.only_if is None or self.only_if(rules)

    def is_secret(self, rules: Rules) -> bool:
        """True if filling in its form, or being refused, could give a secret away."""
        return self.is_allowed(rules) and not (self.has_open_form or self.event_class.is_public(rules))

    def plan(self, opened: OpenGame, arguments: Mapping[str, Any], *, only_one_text: bool = False) -> Plan:
        """Calls the function. The arguments may also give a `thread` in place of the game's."""
        given = dict(arguments)
        if (thread := given.pop("thread", opened.thread)) != opened.thread:
            opened = replace(opened, thread=thread)
        plan = self.resolved(self.function)(opened, **given)
        return self.resolved(self.with_pms)(opened, plan) if self.with_pms and not only_one_text else plan

    def resolved(self, function: Function) -> Callable[..., Plan]:
        if callable(function):
            return function
        module, _, name = function.partition(":")
        found = pkgutil.resolve_name(f"{__name__}.{module}:{name or self.name.replace('-', '_')}")
        return cast(Callable[..., Plan], found)


def rule_to_set(key: str, value: str) -> Phrase:
    """How to set a house rule that a job needs. `value` is as the game file has it."""
    return phrase("record.set-rule", key=key, value=value, setting=SettingKey(key))


def all_jobs() -> dict[str, Job]:
    """Every job that is declared in this folder, by its name."""
    for module in ("jobs", *(found.name for found in pkgutil.iter_modules(__path__))):
        importlib.import_module(f"{__name__}.{module}")
    return _JOBS


def job_named(name: str) -> Job | None:
    importlib.import_module(f"{__name__}.jobs")
    return _JOBS.get(name) or all_jobs().get(name)


def job_of(fix: Fix) -> Job | None:
    """The job that a fix names, if it is one of these."""
    command, _, name = fix.job.partition(" ")
    return job_named(name) if command == "record" and name else None
