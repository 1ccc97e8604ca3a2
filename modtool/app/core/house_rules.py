"""Every setting, described for a form."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import Field, dataclass, fields
from datetime import time, timedelta
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.render.opening import is_open
from modtool.render.rulebook import ABOUT_ONE_ROLE
from modtool.schema import as_value, keys_of
from modtool.settings import Rules, rules_for
from modtool.settings.day import RuleChange
from modtool.variants import foreign_settings

COMMON = (
    "day_length", "night_length", "timezone", "start", "hammer", "at_deadline", "tie", "no_lynch", "flip",
    "lynch_word", "vote_marks", "prod_after",
)  # fmt: skip
PRESETS = {
    "classic": "Common forum practice: a majority ends the day, and nobody dies at the deadline without one.",
    "blitz": "Short days and strict votes. Somebody always dies at the deadline.",
    "red-vote": "Votes are red, the deadline needs a quorum, and a role claim needs enough votes.",
    "village": "Werewolf by post: a day of talk, a private vote, and a night.",
    "table": "Werewolf with a table's settings, which are fixed once the game starts.",
    "roulette": "Russian Roulette: blitz days, and guns in place of the night kill.",
    "one-night": "One Night: cards change hands in one night, and one secret vote decides.",
}
WHEN = {"on_day": "on day {}", "from_day": "from day {}", "from_alive": "with {} or fewer alive"}

_LABELS = {
    "timezone": "Time zone",
    "start": "The game starts by",
    "hammer": "A majority ends the day",
    "at_deadline": "Who dies at the deadline",
    "tie": "Who dies in a tie",
    "no_lynch": "No Lynch is allowed",
    "flip": "What a death reveals",
    "character_flip": "What a death shows of a character",
    "lynch_word": "The word for voting someone out",
    "vote_marks": "What marks a vote",
    "joat_powers": "A jack-of-all-trades' powers",
    "block_vs_jail": "Block against jail",
    "doctor_vs_guard": "Doctor against bodyguard",
    "loved_hated": "Who knows of Loved and Hated",
    "no_submission": "When a player sends nothing",
    "max_prods": "Most prods",
    "min_posts": "Fewest posts in a day",
    "max_posts": "Most posts in a day",
    "min_players": "Fewest players",
    "max_players": "Most players",
    "max_extensions": "Most extensions",
    "chats": "Links to private chats",
    "mechanics": "Kind of game",
    "night_zero": "Night 0",
    "two_votes": "Players with two votes",
    "count_every": "Count every (time)",
    "count_every_posts": "Count every (posts)",
}
# In place of a meaning that speaks of the game file's own spelling.
_EXPLANATIONS = {
    "timezone": 'For deadlines, and for a forum that names none: "Europe/Berlin" or "UTC-5". Empty means UTC.',
    "day_length": "Leave it empty to give each deadline by hand.",
    "night_length": "Leave it empty to give each deadline by hand.",
    "chats": 'Each goes only into its members\' PMs. Write "mafia: https://..." or "dead: https://...".',
    "joat_powers": "The powers of a jack-of-all-trades for whom the setup lists none.",
    "story": 'The name of a set of ready-made sentences for the announcements, such as "village".',
    "subject_word": "The word that the subject of every e-mail must hold.",
    "prod_after": "The silence that earns a prod, without nights, pauses and absences. Leave it empty for no prods.",
    "voting": "Votes are posted in the thread, or sent to the moderator in private.",
}
_EXAMPLES = {timedelta: "Such as 48 hours, or 5 days", time: "Such as 20:00", int: "A number"}
_WORDS = {bool: ("yes", "no"), NoneType: ("",)}
PAIRS = ("chats", "hands")  # lists of "name: value"
OF_PLAYERS = ("two_votes", "lynchproof")

Typed = str | list[str]


@dataclass(frozen=True, kw_only=True)
class HouseRule:
    key: str
    group: str
    label: str
    explanation: str
    kind: Literal["choice", "several", "lines", "text"]  # `several` is any of the choices; `lines` is a free list
    choices: tuple[str, ...]  # "" leaves it unset
    example: str  # of a value, where that needs saying
    value: Typed  # as a form shows it
    usual: Typed  # the preset's

    @property
    def is_changed(self) -> bool:
        return self.value != self.usual


def house_rules(rules: Rules) -> list[HouseRule]:
    """The settings that bear on this kind of game, by group."""
    groups = [group for group in Rules.__bases__ if group not in foreign_settings(rules.mechanics)]
    return [_described(field, group.__doc__ or "", rules) for group in groups for field in fields(group)]


def _described(field: Field[Any], group: str, rules: Rules) -> HouseRule:
    kinds: Any = get_args(field.type) if get_origin(field.type) in (Union, UnionType) else (field.type,)
    is_list = get_origin(field.type) is tuple
    kinds = get_args(field.type)[:1] if is_list else kinds
    is_closed = all(kind in (bool, NoneType) or get_origin(kind) is Literal for kind in kinds)
    return HouseRule(
        key=field.name,
        group=group,
        label=label_of(field.name),
        explanation=_EXPLANATIONS.get(field.name) or field.metadata["meaning"],
        kind=("several" if is_closed else "lines") if is_list else ("choice" if is_closed else "text"),
        choices=tuple(word for kind in kinds for word in _WORDS.get(kind, get_args(kind))) if is_closed else (),
        example=next((text for kind, text in _EXAMPLES.items() if kind in kinds), ""),
        value=_typed(getattr(rules, field.name)),
        usual=_typed(getattr(rules_for(rules.preset), field.name)),
    )


def changeable_rules(rules: Rules) -> list[HouseRule]:
    """The settings that can be different on some days."""
    return [rule for rule in house_rules(rules) if rule.key in keys_of(RuleChange)]


def change_in_words(change: RuleChange) -> tuple[str, list[str]]:
    """Says when a change holds, and what is different then."""
    when = [words.format(getattr(change, key)) for key, words in WHEN.items() if getattr(change, key)]
    return ", ".join(when).capitalize(), settings_in_words(change.settings)


def settings_in_words(settings: Mapping[str, Any]) -> list[str]:
    values = {key: _typed(value) for key, value in settings.items()}
    shown = {key: value if isinstance(value, str) else ", ".join(value) or "nobody" for key, value in values.items()}
    return [f"{label_of(key)}: {value}" for key, value in shown.items()]


def label_of(key: str) -> str:
    return _LABELS.get(key, key.replace("_", " ").capitalize())


def _typed(value: Any) -> Typed:
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return "" if value in (None, timedelta(0)) else str(as_value(value))


def secret_settings(game: Game) -> set[str]:
    """The keys of the settings to hide: the chats' links, and in a closed game those that could hint at a role."""
    with suppress(ModtoolError):  # a setup that cannot be read is told to nobody
        if is_open(game) or not (game.setup or game.rules.usual_setup or game.state.has_roles):
            return {"chats"}
    return {"chats", *ABOUT_ONE_ROLE}
