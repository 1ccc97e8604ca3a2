"""The wake order, and its division into rounds. Both follow from the deck alone, so they give no card away."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from modtool.game.model import Game
from modtool.roles.setups import last_deal
from modtool.settings import Rules
from modtool.variants.one_night.table import WOLVES


@dataclass(frozen=True)
class WakeStep:
    name: str  # recorded in `round` events, so it must never change
    roles: tuple[str, ...]  # who wakes
    verb: str | None = None  # None where there is nothing to choose
    form: str = ""  # what follows the verb
    must: bool = False
    tells: bool = False
    after: tuple[str, ...] = ()  # the steps whose outcome the player sees before choosing
    copy: bool = False  # the doppelganger's turn as that role
    joint: bool = False  # she wakes with the others

    @property
    def key(self) -> str:
        return f"doppelganger {self.name}" if self.copy else self.name


def _own(role: str, verb: str, form: str, *, tells: bool = False, must: bool = False, after: str = "") -> WakeStep:
    return WakeStep(role, (role,), verb, form, must, tells, (after,))


_AWAKE, _INVESTIGATOR = WOLVES[:3], "paranormal-investigator"
_SENTINEL = _own("sentinel", "shield", "PLAYER")
_DOPPELGANGER = _own("doppelganger", "copy", "PLAYER", must=True, tells=True)
_SECOND_LOOK = WakeStep("second-look", (_INVESTIGATOR,), "inspect", "PLAYER", tells=True, after=(_INVESTIGATOR,))
_WITCH_SWAP = WakeStep("witch-swap", ("witch",), "place", "PLAYER", must=True, after=("witch",))
_MIDDLE = (
    WakeStep("wolves", _AWAKE, tells=True, joint=True),
    WakeStep("lone-wolf", _AWAKE, "peek", "center N", tells=True, joint=True),
    _own("alpha-wolf", "convert", "PLAYER", must=True, after="wolves"),
    _own("mystic-wolf", "view", "PLAYER", tells=True, after="wolves"),
    WakeStep("minion", ("minion",), tells=True),
    WakeStep("mason", ("mason",), tells=True, joint=True),
    _own("seer", "view", "PLAYER", tells=True),
    _own("apprentice-seer", "view", "center N", tells=True),
    _own(_INVESTIGATOR, "inspect", "PLAYER", tells=True),
    _SECOND_LOOK,
    _own("robber", "rob", "PLAYER", tells=True),
    _own("witch", "view", "center N", tells=True),
    _WITCH_SWAP,
    _own("troublemaker", "swap", "PLAYER, PLAYER"),
    _own("village-idiot", "shift", "left"),
    _own("drunk", "take", "center N", must=True),
)
_LATE = (
    (WakeStep("insomniac", ("insomniac",), tells=True),),
    (_own("revealer", "reveal", "PLAYER", tells=True, after="revealer"),),
    (
        WakeStep("curator", ("curator",), "give", "PLAYER", after=("revealer", "curator")),
        WakeStep("show-artifact", ("curator",), "show", tells=True),
    ),
)
_SEEN_BY_ALL = (_SENTINEL.name, _DOPPELGANGER.name)  # a shield, and who is now a wolf

MOST_ROUNDS = 6
_SECOND_STEPS = (_SECOND_LOOK.name, _WITCH_SWAP.name)
_MOVERS = ("robber", "troublemaker", "village-idiot", "drunk")
_FIFTH_ROUND = (*_SECOND_STEPS, *_MOVERS, *(step.name for own in _LATE for step in own))
_ROUND_OF = {"sentinel": 1, "doppelganger": 2, "wolves": 2} | dict.fromkeys(_FIFTH_ROUND, 5)
_ROUND_OF_A_COPY = dict.fromkeys(_SECOND_STEPS, 4) | {"insomniac": 5, "revealer": 6, "curator": 6}


def wake_order(deck: Collection[str], rules: Rules) -> list[WakeStep]:
    seconds = (_SECOND_LOOK, _WITCH_SWAP)
    at_once = [*(step for step in _MIDDLE if not step.joint and step not in seconds), _SENTINEL, *seconds]
    steps = [_SENTINEL, _DOPPELGANGER, *(replace(step, copy=True) for step in at_once), *_MIDDLE]
    for own in _LATE:
        steps += [*own, replace(own[0], copy=True)]
    off = {"lone-wolf": not rules.lone_wolf, "show-artifact": not rules.curator_shows}
    return [
        step
        for step in steps
        if any(role in deck for role in step.roles)
        and not off.get(step.name)
        and (not step.copy or _DOPPELGANGER.name in deck)
    ]


def round_starts(steps: Sequence[WakeStep], several_cards: bool) -> list[int]:
    """Where each round's first choice is. A round ends where a chooser must first be told something."""
    starts: list[int] = []
    for index, step in enumerate(steps):
        if step.verb and (not starts or any(_sees(step, s, several_cards) for s in steps[starts[-1] : index])):
            starts.append(index)
    return starts or [len(steps)]


def _sees(step: WakeStep, earlier: WakeStep, several_cards: bool) -> bool:
    return earlier.name in (*_SEEN_BY_ALL, *step.after) or (several_cards and earlier.tells)


def night_plan(deck: Collection[str], game: Game, several_cards: bool) -> tuple[list[WakeStep], list[int]]:
    """The steps in order, and where each round's first choice is."""
    steps = wake_order(deck, game.rules)
    starts = round_starts(steps, several_cards)
    deal = last_deal(game)
    # A deal that does not record the setting was made without it, and its rounds must stay as they were played.
    is_capped = game.rules.six_rounds and (deal is None or "six_rounds" in deal.rule_values())
    if len(starts) <= MOST_ROUNDS or not is_capped:
        return steps, starts
    steps.sort(key=_one_of_six)
    choices = [index for index, step in enumerate(steps) if step.verb]
    return steps, [next(indexes) for _, indexes in groupby(choices, key=lambda index: _one_of_six(steps[index]))]


def _one_of_six(step: WakeStep) -> int:
    """The step's round, in a night that is held to six.

    The wolves meet and the witch looks early, and a copied revealer acts late. None of them passes
    a step that could change what it sees or does.
    """
    if step.copy:
        return _ROUND_OF_A_COPY.get(step.name, 3)
    return _ROUND_OF.get(step.name, 4)
