"""The role catalogue as the rest of modtool uses it. The data is in the .toml files beside this one."""

# ruff: noqa: F401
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
from modtool.roles.knowledge import Chat, Flip, KnownRole, chats_of, flip_of, known_to_holder, team_title, title_of
from modtool.roles.problems import role_problems
from modtool.roles.seats import (
    Ability,
    abilities_of,
    day_abilities,
    has,
    has_team,
    joined_team,
    lovers_of,
    modifiers_of,
    passives_of,
    role_of,
    team_called,
    team_of,
    vote_weight,
)
from modtool.roles.teams import CULT, WEREWOLF_PACK, Team, team_rules
