"""A role PM. Its template is handed what the holder may know, and nothing else of the game."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.by_day import day_results
from modtool.night.history import earlier_results, uses_left
from modtool.notes import fix
from modtool.render.dialects import safe_url
from modtool.render.marked import Marked, one_post
from modtool.render.messages import Message
from modtool.render.templates import Renderer, TeamName
from modtool.render.theme import character_view, render_character
from modtool.render.words import words_for
from modtool.roles.casting import cast_of
from modtool.roles.definitions import find_role
from modtool.roles.knowledge import GROUPS, Chat, Group, ReadLink, group_of, known_to_holder
from modtool.roles.seats import Ability, abilities_of, has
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
    blanks: str  # what follows the verb, such as " PLAYER"
    text: str
    limits: tuple[str, ...]
    team_kill: bool
    by_day: bool
    default: str
    left: int | None  # in a role PM, only once a use is spent

    @property
    def is_sent(self) -> bool:
        """False for an ability that works by itself and has no target to choose."""
        return self.default != "use" or self.targets > 0

    @property
    def text_says_default(self) -> bool:
        return "send" in self.text


@dataclass(frozen=True)
class ChatView:
    kind: str
    members: tuple[str, ...]
    by_day: bool
    link: str | None
    roles: tuple[str, ...]  # of the members in order; none where the holder is not told them
    orders_go: str = ""  # "there" or "by-pm", for a holder who acts at night and has the link

    @property
    def has_several(self) -> bool:
        return len(self.members) > 1

    @property
    def partners(self) -> list[tuple[str, str]]:
        """Pairs each member's name with their role, where the holder is told it."""
        return list(zip(self.members, self.roles, strict=False))


@dataclass(frozen=True)
class WinConditions:
    """The setup's own ways to win. Everyone knows them, in a closed setup too."""

    mafia_left: int = 0
    lynch_of: str | None = None
    shot_on_day: int | None = None


def conditions_of(game: Game) -> WinConditions:
    setup = setup_of(game)
    if not setup:
        return WinConditions()
    boss = find_role(setup.town_wins_on_lynch_of) if setup.town_wins_on_lynch_of else None
    boss_title = boss.title if boss else None
    return WinConditions(setup.town_wins_with_mafia_left, boss_title, setup.lynched_townie_shoots_on_day)


def role_message(game: Game, seat: Seat, renderer: Renderer, plain: Renderer, links: Mapping[Group, str]) -> Message:
    """Writes a seat's role PM. `plain` renders the subject, where no forum reads markup."""
    script = role_script(game, seat, links)
    # A subject shows in notifications and lists, so it is given no part of the role.
    subject = plain.render("role-pm-subject", title=game.title, player=seat.name)
    return Message(seat.name, subject.strip(), render_private(script, renderer), seat.email)


def render_private(script: Script, renderer: Renderer) -> Marked:
    """Fills in a PM, first working out what follows from its role, so that the template need not."""
    view = _without_names(script.view, renderer) if script.view.get("sample") else {"sample": False, **script.view}
    if role := view.get("role"):
        by_night = [ability for ability in view["abilities"] if not ability.by_day]
        view |= {
            "role": replace(role, facts=tuple(renderer.part("role-fact", **fact._asdict()) for fact in role.facts)),
            "team": role.team,
            "acts_at_night": bool(by_night),
            "has_kill_and_ability": {ability.team_kill for ability in by_night} == {True, False},
        }
    character = render_character(view["character"], renderer, is_theirs=True) if view.get("character") else ""
    text = renderer.render(script.template, **view | {"character": character})
    return text if character in text else one_post(f"{character}\n", text)  # a template may have no place for it


def _without_names(view: Mapping[str, Any], renderer: Renderer) -> dict[str, Any]:
    """Turns the values of a role PM into those of a sample."""
    sample, name = {**view, "player": renderer.term("sample", "player")}, renderer.term("sample", "other")
    if role := view.get("role"):
        sample["role"] = replace(role, facts=(), target=name, lovers=(name,) * len(role.lovers))
        sample["chats"] = [replace(chat, members=(name,) * len(chat.members), roles=()) for chat in view["chats"]]
    return sample


def role_script(game: Game, seat: Seat, links: Mapping[Group, str]) -> Script:
    script = mechanics_of(game).role_pm(game, seat, Script("role-pm", pm_view(game, seat, links)))
    character = cast_of(game).get(seat.key)
    return replace(script, view={**script.view, "character": character_view(character)}) if character else script


def pm_view(game: Game, seat: Seat, links: Mapping[Group, str]) -> dict[str, Any]:
    known = known_to_holder(game, seat)
    if known is None:
        raise ModtoolError(f"{seat.name} has no role.", fix("Write one in the game file, or deal the roles", "deal"))
    rules, left = game.rules, uses_left(game, seat)
    return {
        "sample": False,
        "title": game.title,
        "thread": safe_url(game.thread),
        "vote_thread": safe_url(game.vote_thread),
        "player": seat.name,
        "replaces": seat.replaced[0] if seat.replaced else None,
        "role": replace(known, abilities=(), chats=()),
        "abilities": [
            ability_view(ability, None if left.get(ability.name) == ability.shots else left.get(ability.name))
            for ability in known.abilities
            if rules.nights or not ability.team_kill
        ],
        "multitasks": rules.multitasking or rules.team_kill == "no-carrier" or has(game, seat, "multitasking"),
        "chats": [view for chat in known.chats if (view := _chat(game, seat, chat, links)).members],
        "day_history": day_results(game, seat),
        "history": earlier_results(game, seat),
        "conditions": conditions_of(game),
        "rules": {name: getattr(rules, name) for name in _STATED},
        "words": words_for(rules),
    }


def _chat(game: Game, seat: Seat, chat: Chat, links: Mapping[Group, str]) -> ChatView:
    """Describes a chat, with each partner's role as they know it themselves. Masons and neighbors learn none."""
    kind = chat.kind if chat.kind in GROUPS else TeamName(chat.kind)
    is_told = game.rules.partner_roles and isinstance(kind, TeamName)
    # One who has died, and now plays in another seat, is no partner.
    others = [other for key in chat.seats if game.state.seat_held_by((other := game.state[key]).name) is other]
    partners = [known_to_holder(game, other) for other in others] if is_told else []
    roles = tuple(partner.title if partner else "" for partner in partners)
    link, acts = links.get(group_of(seat, chat)), any(not one.has("day") for one in abilities_of(game, seat))
    orders_go = "" if not (link and acts and game.rules.nights) else "there" if isinstance(link, ReadLink) else "by-pm"
    return ChatView(kind, tuple(one.name for one in others), chat.by_day, link, roles, orders_go)


def ability_view(ability: Ability, left: int | None) -> AbilityView:
    return AbilityView(
        verb=ability.verb,
        targets=ability.targets,
        blanks=ability.blanks,
        text=ability.text,
        limits=tuple(modifier.text for modifier in ability.modifiers),
        team_kill=ability.team_kill,
        by_day=ability.has("day"),
        default=ability.default,
        left=left,
    )
