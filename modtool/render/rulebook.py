"""The rules of the opening post, written from the settings in force."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import time, timedelta
from typing import Any, Literal, get_origin

from modtool.render.dialects import Dialect
from modtool.render.house_rules import change_views
from modtool.render.marked import Marked
from modtool.render.templates import Renderer
from modtool.render.words import words_for
from modtool.settings import Rules, rules_for
from modtool.settings.hosting import HostSettings
from modtool.times import show_duration

# Settings that are no rule for players, and the changes, which have a template of their own.
# The template cannot read them, and they are never listed.
UNSTATED = frozenset(
    {"preset", "chats", "date_order", "language", "story", "shortest_phase", "longest_phase", "open_setup"}
    | {"werewolves", "detective", "joat_powers", "traitor_knows", "lone_traitor"}  # they would betray a role
    | {"flip_sanity", "leaderless_cult", "poison_kills", "limits", "cop_and_seer"}
    | {"usual_setup", "min_players", "max_players", "changes", "night_start_from"}
    | {field.name for field in fields(HostSettings)}
)

# Settings that only matter with a certain role in the game, so that stating one hints at it.
ABOUT_ONE_ROLE = frozenset(
    {"loop_order", "block_vs_jail", "doctor_capacity", "guard_capacity", "jail_capacity", "jail_scope", "strongman"}
    | {"doctor_vs_guard", "guard_healable", "vest_order", "hider", "weak_test", "ninja", "traitor_shot"}
    | {"tracked_target", "multitasking", "last_mafia_multitasks"}
)


class _WatchedRules:
    """The settings as the template sees them. It notes which were read, so that none can go unmentioned."""

    def __init__(self, rules: Rules) -> None:
        self._values = {name: value for name, value in vars(rules).items() if name not in UNSTATED}
        self._read = {"lynch_word", "town_name", "mafia_name"}  # they show in `words`

    def __getitem__(self, name: str) -> Any:
        self._read.add(name)
        value = self._values[name]
        return _spelled(value) if isinstance(value, timedelta | time) else value

    def unmentioned(self, renderer: Renderer) -> Iterator[dict[str, str]]:
        """Gives every changed setting that the template has not read so far."""
        for field in fields(Rules):
            value = self._values.get(field.name, field.default)
            if field.name not in self._read and value != field.default:
                name = field.name.replace("_", " ")
                is_word = isinstance(value, bool) or value in (None, ())
                spelled = renderer.term("setting", value) if is_word else _spelled(value)
                spelled = spelled.replace("-", " ") if get_origin(field.type) is Literal else spelled
                yield {"name": name, "meaning": field.metadata["meaning"], "value": spelled}


class _HowToVote:
    """The ways to mark a vote, and each kind of vote as it is posted. To show one is to state its settings."""

    def __init__(self, rules: _WatchedRules, marks: tuple[str, ...], renderer: Renderer) -> None:
        self._rules, self._marks, self._renderer = rules, marks, renderer

    def __getitem__(self, name: str) -> Marked | list[Marked]:
        rules, dialect, term = self._rules, self._renderer.dialect, self._renderer.term
        if name == "marks":
            return [term("mark", mark) for mark in rules["vote_marks"] if mark in self._marks]
        vote, unvote = (next(iter(rules[f"{word}_words"]), word).capitalize() for word in ("vote", "unvote"))
        colon = "" if rules["vote_syntax"] == "keyword" else ":"
        typed = {
            "vote": f"{vote}{colon} {term('example')}",
            "unvote": unvote,
            "end_day": f"{vote}: End Day",
            "unvote_end_day": f"{unvote}: End Day",
            "extend": f"{vote}: Extend",
            "unvote_extend": f"{unvote}: Extend",
        }
        mark = next((mark for mark in self._marks if mark not in ("tag", "heading")), "plain")
        form = {"bold": dialect.bold, "plain": "{text}"}.get(mark, dialect.colour)
        return Marked(form.format(text=dialect.escape(typed[name]), colour=mark))


def rules_text(rules: Rules, renderer: Renderer, **view: Any) -> Marked:
    watched = _WatchedRules(rules)
    marks = _offered_marks(rules, renderer.dialect)
    how_to = _HowToVote(watched, marks, renderer)
    worded = renderer.render("rules", rules=watched, words=words_for(rules), vote_marks=marks, how_to=how_to, **view)
    others = renderer.render("rules-other", others=list(watched.unmentioned(renderer)))
    if rules.changes:
        changes = renderer.render("rules-changes", changes=change_views(rules), words=words_for(rules))
        worded = Marked(f"{worded}\n{changes}")
    return Marked(f"{worded}\n{others}".rstrip("\n"))


def _offered_marks(rules: Rules, dialect: Dialect) -> tuple[str, ...]:
    """Gives the vote marks to offer: the moderator's own, or those of the preset that this forum can show."""
    if rules.vote_marks != rules_for(rules.preset).vote_marks:
        return rules.vote_marks
    lacking = {*(() if dialect.has_vote_tag else ("tag",)), *(() if dialect.has_colour else ("red",))}
    return tuple(mark for mark in rules.vote_marks if mark not in lacking) or rules.vote_marks


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelled, value))
    if isinstance(value, timedelta):
        return show_duration(value, exact=True)
    return f"{value:%H:%M}" if isinstance(value, time) else str(value)
