"""The preset, its house rules, and the rules that change in the course of a game."""

from typing import Any

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core import house_rules
from modtool.app.core.house_rules import HouseRule
from modtool.app.core.open_game import OpenGame
from modtool.app.setup import edits
from modtool.desk.core.edit_forms import editing, typed_lines
from modtool.desk.core.flow import ask_first, go
from modtool.desk.core.forms import FieldMistake, number, posted, required, typed
from modtool.desk.core.routes import game_page, here
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.name_lists import pairs_in, words_in


@game_page("rules", knows_secrets=True)
def rules(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    by_key = {rule.key: rule for rule in house_rules.house_rules(game.rules)}
    if posted():
        changed = [rule for rule in by_key.values() if _is_retyped(rule, game)]
        with editing(opened):
            edits.change_settings(opened, {rule.key: _value_of(rule, game) for rule in changed})
        labels = "; ".join(rule.label for rule in changed)
        return go(here("rules"), f"Saved: {labels}." if changed else "Nothing was changed.")
    common = [by_key.pop(key) for key in house_rules.COMMON]
    groups: dict[str, list[HouseRule]] = {}
    for rule in by_key.values():
        groups.setdefault(rule.group, []).append(rule)
    shown = {"common": common, "groups": groups, "secret": house_rules.secret_settings(game)}
    return render_template("rules.html", game=game, presets=house_rules.PRESETS, **shown)


@game_page("rules/preset")
def preset(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        with editing(opened):
            edits.change_preset(opened, required("preset"))
        return go(here("rules"), f"The preset is now {typed('preset')}. Your own changes still hold.")
    return render_template("rules_preset.html", game=opened.game, presets=house_rules.PRESETS)


@game_page("rules/changes")
def changes(opened: OpenGame) -> ResponseReturnValue:
    changeable = house_rules.changeable_rules(opened.game.rules)
    if posted():
        loss = "To have it again, you would have to enter it again."
        if typed("remove"):
            ask_first(opened, "Remove this change?", loss, "Remove it")
        with editing(opened):
            if (place := number("remove")) is None:
                edits.add_rule_change(opened, _typed_change(changeable, opened.game))
            else:
                edits.remove_rule_change(opened, place)
        return go(here("rules/changes"), "Saved.")
    listed = [house_rules.change_in_words(change) for change in opened.game.rules.changes]
    return render_template("rules_changes.html", listed=listed, changeable=changeable)


def _typed_change(changeable: list[HouseRule], game: Game) -> dict[str, Any]:
    when = typed("when") if typed("when") in house_rules.WHEN else abort(400)
    if not (count := number("count", 1000)):
        raise FieldMistake("count", "Give the day's number, or the number of players.")
    if not (settings := {rule.key: _value_of(rule, game) for rule in changeable if typed(rule.key)}):
        raise ModtoolError("Choose at least one rule that is different then.")
    return {str(when): count, **settings}


def _is_retyped(rule: HouseRule, game: Game) -> bool:
    """Whether the form changes the rule. A secret one that was never shown is not in the form."""
    if rule.key not in request.form:
        return False
    value = _value_of(rule, game)
    return set(value or ()) != set(rule.value) if rule.kind == "several" else (value or None) != (rule.value or None)


def _value_of(rule: HouseRule, game: Game) -> str | list[str] | None:
    if rule.kind == "several":
        return [word for word in request.form.getlist(rule.key) if word]
    if rule.kind != "lines":
        return typed(rule.key)
    lines = typed_lines(rule.key)
    if rule.key in house_rules.PAIRS:
        return pairs_in(lines)
    return words_in(lines, [*rule.value, *(game.state.names if rule.key in house_rules.OF_PLAYERS else ())])
