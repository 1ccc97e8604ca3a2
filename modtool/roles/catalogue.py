"""The role catalogue as the rest of modtool uses it. The data is in the .toml files beside this one."""

from modtool.roles.definitions import (
    MAFIA,
    SERIAL_KILLER,
    TOWN,
    Modifier,
    Role,
    all_roles,
    effects,
    find_modifier,
    find_role,
    modifier_named,
    role_named,
    shipped_modifiers,
    shipped_roles,
    team_named,
)
from modtool.roles.knowledge import Chat, Flip, Known, chats_of, flip_of, known_to_holder, team_title, title_of
from modtool.roles.problems import role_problems
from modtool.roles.seats import (
    Ability,
    abilities_of,
    day_abilities,
    has,
    lovers_of,
    modifiers_of,
    passives_of,
    role_of,
    team_of,
    vote_weight,
)

__all__ = [
    "MAFIA", "SERIAL_KILLER", "TOWN", "Ability", "Chat", "Flip", "Known", "Modifier", "Role", "abilities_of",
    "all_roles", "chats_of", "day_abilities", "effects", "find_modifier", "find_role", "flip_of", "has",
    "known_to_holder", "lovers_of", "modifier_named", "modifiers_of", "passives_of", "role_named", "role_of",
    "role_problems", "shipped_modifiers", "shipped_roles", "team_named", "team_of", "team_title", "title_of",
    "vote_weight",
]  # fmt: skip
