"""Posted and enforced rules cannot differ."""

from dataclasses import fields, replace
from datetime import time, timedelta
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import pytest

from modtool.render.dialects import dialect_for
from modtool.render.opening import opening_post
from modtool.render.rulebook import ABOUT_ONE_ROLE
from modtool.render.templates import Renderer
from modtool.settings import Rules, preset_names, rules_for
from modtool.settings.day import RuleChange
from modtool.settings.hosting import HostSettings
from tests.helpers import make_game

EXEMPT = {
    "preset": "it only supplies other settings",
    "open_setup": "unset, it reads as one of its two values",
    "chats": "the links are secret",
    "date_order": "it is about reading the forum",
    "language": "it is about reading the forum",
    "usual_setup": "the setup is stated",
    "min_players": "the players are listed",
    "max_players": "the players are listed",
    "night_start_from": "it only supplies `start`, which is stated",
    "werewolves": "it is about reading the setup",
    "detective": "it is about reading the setup",
    "joat_powers": "it is about reading the setup",
    "traitor_knows": "it would betray a traitor, whose PM states it",
    "lone_traitor": "it would betray a traitor, whose PM states it",
    "flip_sanity": "it would betray a cop's sanity",
    "limits": "it would betray a role, whose PM states its limits",
    "cop_and_seer": "it would betray a seer or a werewolf pack",
    "leaderless_cult": "it would betray a cult, whose PMs state it",
    "poison_kills": "it would betray a poisoner, whose PM states it",
    "story": "it is flavour",
    "shortest_phase": "it bounds the moderator's choice, which is stated",
    "longest_phase": "it bounds the moderator's choice, which is stated",
}
NAMING_PLAYERS = {
    "hands": [("Ann: 2",), ("Bob: 2",)],
    "changes": [(RuleChange(from_day=2, hammer=False),), (RuleChange(from_alive=2, hammer=False),)],
}
ONE_NIGHT = """center_cards hand_size hands six_rounds seer_views lone_wolf artifacts curator_shows dagger
    minion_must_live minion_is_prey tanner_denies_wolves tanner_denies_village tanner_denies_minion"""
ROULETTE = "bullets bullets_traded bullets_per_hated loads_per_night guns_stay_loaded silent_townie"
# What must hold for a setting to have any effect.
MATTERS_WITH = {
    **{name: {"mechanics": "one-night", "artifacts": ("dagger",)} for name in ONE_NIGHT.split()},
    **{name: {"mechanics": "roulette"} for name in ROULETTE.split()},
    **{name: {"at_deadline": "quorum"} for name in ["quorum", "no_lynch_at_deadline", "tie"]},
    **{name: {"extend_votes": "majority"} for name in ["extension", "max_extensions"]},
    **{name: {"open_setup": True} for name in ABOUT_ONE_ROLE},
    "prod_answer": {"prod_after": timedelta(days=1)},
    "attack_chance": {"attacks_from_day": 1},
    "subject_word": {"messages_by": "email"},
}
GAME = make_game(setup="goon, cop, 3 vt")
RENDERER = Renderer(dialect_for(None))
HOSTS_OWN = {field.name for field in fields(HostSettings)}  # no rules for players, and the entry code is a secret
SAMPLES = {bool: [True, False], int: [2, 7], str: ["zork", "quux"], time: [time(5)], timedelta: [timedelta(hours=5)]}


def values_of(kind):
    if get_origin(kind) in (Union, UnionType):
        return [value for choice in get_args(kind) for value in values_of(choice)]
    if get_origin(kind) is tuple:
        return [(value,) for value in values_of(get_args(kind)[0])]
    return list(get_args(kind)) if get_origin(kind) is Literal else [None] if kind is NoneType else SAMPLES[kind]


def post(rules):
    return opening_post(replace(GAME, rules=rules), RENDERER)


@pytest.mark.parametrize(
    "setting", [f for f in fields(Rules) if f.name not in EXEMPT.keys() | HOSTS_OWN], ids=lambda f: f.name
)
def test_every_value_of_a_setting_gives_another_post(setting):
    for base in (Rules(), rules_for("red-vote")):
        base = replace(base, **MATTERS_WITH.get(setting.name, {}))
        values = {getattr(base, setting.name), *(NAMING_PLAYERS.get(setting.name) or values_of(setting.type))}
        posts = [post(replace(base, **{setting.name: value})) for value in values]
        assert len({text.partition("[b]Further rules")[0].strip() for text in posts}) == len(values)
        if base.preset == "classic":  # the other has settings that one such as `nights` leaves idle
            assert not any("Further rules" in text for text in posts)


@pytest.mark.parametrize("preset", preset_names())
def test_the_shipped_templates_have_a_sentence_for_each_setting_of_a_preset(preset):
    assert "Further rules" not in post(rules_for(preset))


def test_a_closed_games_rules_hint_at_no_role(modtool):
    modtool.game(setup="goon, traitor, hider, 2 vt", events=(), rules={"traitor_shot": "recruits", "hider": "classic"})
    ran = modtool("opening")
    assert "traitor" not in ran.stdout and "hiding" not in ran.stdout
    assert "leaves out hider, traitor_shot" in ran.stderr


@pytest.mark.parametrize(
    ("role", "rules", "told"),
    [
        ("hider", {"hider": "classic"}, "you die behind anyone who is not town"),
        ("hider", {"hider": "unreachable"}, "no action reaches you"),
        ("traitor", {"traitor_shot": "recruits"}, "you survive it and join them"),
        ("traitor", {"traitor_shot": "fails"}, "it fails"),
        ("doctor", {"doctor_capacity": "every"}, "stops every kill"),
        ("bodyguard", {"guard_healable": False}, "cannot save you"),
        ("jailkeeper", {"jail_scope": "all"}, "keeps every action away"),
        ("tracker", {"tracked_target": "submitted"}, "where an action was aimed"),
        ("roleblocker", {"loop_order": "redirect"}, "the redirect wins"),
        ("jailkeeper", {"block_vs_jail": "jail"}, "the jail wins"),
        ("goon strongman", {"strongman": "protection"}, "can be blocked"),
        ("goon 1-shot-strongman", {"strongman": "protection"}, "can be blocked"),
        ("vt 1-shot-bulletproof", {"vest_order": "vest"}, "Your vest takes a kill"),
        ("doctor weak", {"weak_test": "cop"}, "whom a cop would see"),
        ("goon ninja", {"ninja": "all"}, "none of your actions can be seen"),
    ],
)
def test_a_setting_about_one_role_is_told_to_its_holder_alone(modtool, role, rules, told):
    role, *modifiers = role.split()
    ann = {"name": "Ann", "role": role, "modifiers": modifiers}
    cast = [ann, {"name": "Bob", "role": "goon"}, {"name": "Cat", "role": "vt"}]
    modtool.game(cast, events=(), rules=rules)
    assert [told in modtool("pms", name).stdout for name in ("Ann", "Bob", "Cat")] == [True, False, False]


@pytest.mark.parametrize("setting", [f for f in fields(Rules) if f.name in ABOUT_ONE_ROLE], ids=lambda f: f.name)
def test_a_closed_post_has_only_lines_that_hold_for_every_value_of_a_withheld_setting(setting):
    def night_rules(**rules):
        text = post(Rules(**rules))
        return set(text[text.index("Night actions") : text.index("Dying and winning")].splitlines())

    values = values_of(setting.type)
    (closed,) = {frozenset(night_rules(**{setting.name: value})) for value in values}
    stated = {line for line in closed if "their role PM says" not in line}
    assert all(stated <= night_rules(open_setup=True, **{setting.name: value}) for value in values)


@pytest.mark.parametrize(("multitasking", "told"), [(True, "You may use your own"), (False, "You may not use your")])
def test_a_closed_game_leaves_multitasking_to_the_role_pm(modtool, multitasking, told):
    cast = [{"name": "Ann", "role": "roleblocker", "team": "mafia"}, *({"name": n, "role": "vt"} for n in "BC")]
    modtool.game(cast, events=(), rules={"multitasking": multitasking})
    assert "their role PM says whether" in modtool("opening").stdout and told in modtool("pms", "Ann").stdout


def test_the_exempt_settings_exist():
    assert EXEMPT.keys() <= {field.name for field in fields(Rules)}


def test_a_template_that_omits_a_setting_still_states_it(modtool):
    modtool.game(rules={"self_votes": False, "chats": ["mafia: https://chat.example/1"]})
    modtool.write("templates/rules.j2", "Be kind.")
    text = modtool("opening", "--format", "text").stdout
    assert "Be kind.\n\nFurther rules\n- Self votes: no. (Players may vote for themselves.)" in text
    assert "chat.example" not in text


def test_the_red_vote_rules_read_as_its_rulebook():
    text = post(rules_for("red-vote"))
    for rule in (
        "[color=red]Vote Name[/color]",
        "at least 33% of the living",
        "In a tie, nobody",
        "4 days",
        "08:00 UTC",
    ):
        assert rule in text


def test_an_open_setup_shows_every_variant_and_a_closed_one_nothing(modtool):
    players = [f"P{n}" for n in range(9)]
    modtool.game(players, events=(), setup="matrix6", rules={"open_setup": True})
    assert "no commitment, and multitasking = true is not yet in force" in modtool("opening").stderr
    commitment = modtool("deal").stdout
    text = modtool("opening").stdout
    assert text.endswith(commitment) and "6. Mafia Goon, Town Doctor" in text and "Sample role PM 8 of 8" in text

    modtool.game(players, events=(), setup="matrix6", rules={"open_setup": False})
    modtool("deal")
    text = modtool("opening").stdout
    assert "Vanilla Townie" in text and "Goon" not in text and "Matrix6" not in text


def test_roles_given_by_hand_are_never_shown(modtool):
    modtool.game([{"name": "Ann", "role": "tracker"}, {"name": "Bob", "role": "goon"}])
    assert "Tracker" not in modtool("opening").stdout


@pytest.mark.parametrize("preset", ["classic", "red-vote", "village", "table"])
def test_a_setup_is_closed_unless_the_moderator_opens_it(modtool, preset):
    def opening(**rules):
        players = [f"P{n}" for n in range(9)]
        modtool.game(players, events=(), setup="2 goon, gunsmith, 6 vt", rules={"preset": preset, **rules})
        return modtool("opening")

    assert "Gunsmith" in opening(open_setup=True).stdout
    assert "Gunsmith" not in opening().stdout and "open_setup = true" in opening().stderr


def test_a_presets_own_setup_is_open(modtool):
    modtool.game([f"P{n}" for n in range(9)], events=(), rules={"preset": "roulette"})
    assert "2 x Mafia Goon" in modtool("opening").stdout
