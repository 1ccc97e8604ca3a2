"""A role PM. Its template is handed what the holder may know, and nothing else of the game."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.history import earlier_results, uses_left
from modtool.render.messages import Message
from modtool.render.templates import Renderer
from modtool.render.words import words_for
from modtool.roles.catalogue import Ability, find_role, has, known_to_holder
from modtool.roles.chat_links import Group, group_of
from modtool.roles.setups import setup_of
from modtool.variants import Script, mechanics_of

# The settings that a PM states. The others include the links to every private chat.
_STATED = (
    "nights",
    "mafia_wins",
    "last_mafia_multitasks",
    "chat_hours",
    "private_talk",
    "confirm_by",
    "messages_by",
    "subject_word",
)


@dataclass(frozen=True)
class AbilityView:
    verb: str
    targets: int
    text: str
    limits: tuple[str, ...]
    team_kill: bool
    by_day: bool
    default: str
    left: int | None  # only once a use is spent


@dataclass(frozen=True)
class ChatView:
    kind: str
    members: tuple[str, ...]
    by_day: bool
    link: str | None


@dataclass(frozen=True)
class Conditions:
    """The setup's own ways to win. Everyone knows them, in a closed setup too."""

    mafia_left: int = 0
    lynch_of: str | None = None
    shot_on_day: int | None = None


def conditions_of(game: Game) -> Conditions:
    if not (setup := setup_of(game)):
        return Conditions()
    boss = find_role(setup.town_wins_on_lynch_of) if setup.town_wins_on_lynch_of else None
    return Conditions(setup.town_wins_with_mafia_left, boss.title if boss else None, setup.lynched_townie_shoots_on_day)


def role_message(game: Game, seat: Seat, renderer: Renderer, plain: Renderer, links: Mapping[Group, str]) -> Message:
    """`plain` renders the subject, where no forum reads markup."""
    script = mechanics_of(game).role_pm(game, seat, Script("role-pm", pm_view(game, seat, links)))
    # A subject shows in notifications and lists, so it is given no part of the role.
    subject = plain.render("role-pm-subject", title=game.title, player=seat.name)
    return Message(seat.name, subject.strip(), renderer.render(script.template, **script.view), seat.email)


def pm_view(game: Game, seat: Seat, links: Mapping[Group, str]) -> dict[str, Any]:
    known = known_to_holder(game, seat)
    if known is None:
        raise ModtoolError(
            f"{seat.name} has no role. Deal the roles with `modtool deal`, or write one in the game file."
        )
    left = uses_left(game, seat)
    return {
        "sample": False,
        "title": game.title,
        "player": seat.name,
        "replaces": seat.replaced[0] if seat.replaced else None,
        "role": replace(known, abilities=(), chats=()),
        "abilities": [_ability(a, left) for a in known.abilities if game.rules.nights or not a.team_kill],
        "multitasks": game.rules.multitasking
        or game.rules.team_kill == "no-carrier"
        or has(game, seat, "multitasking"),
        "chats": [ChatView(c.kind, c.members, c.by_day, links.get(group_of(seat, c))) for c in known.chats],
        "history": earlier_results(game, seat),
        "conditions": conditions_of(game),
        "rules": {name: getattr(game.rules, name) for name in _STATED},
        "words": words_for(game.rules),
    }


def _ability(ability: Ability, left: Mapping[str, int]) -> AbilityView:
    return AbilityView(
        verb=ability.verb,
        targets=ability.targets,
        text=ability.text,
        limits=tuple(modifier.text for modifier in ability.modifiers),
        team_kill=ability.team_kill,
        by_day=ability.has("day"),
        default=ability.default,
        left=None if left.get(ability.name) == ability.shots else left.get(ability.name),
    )
