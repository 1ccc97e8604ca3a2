"""The text of a new game file."""

from dataclasses import fields
from typing import Any

from modtool.game.ledger import entry_text, keys_text
from modtool.game.model import Game, Heading
from modtool.schema import as_value
from modtool.settings import Rules, preset_names, rules_for

_HEADING = {
    "thread": 'Where the game is played: thread = "https://forum.example/viewtopic.php?t=4"',
    "vote_thread": 'Only if the votes go in a thread of their own: vote_thread = "https://..."',
    "signup_thread": 'Only if players sign up in a thread of its own: signup_thread = "https://..."',
    "moderators": "The forum names of the moderators. Their posts never vote.",
    "reserves": "Who is offered a seat that opens, in this order. The host keeps these two lists from the sign-ups.",
    "seed": "SECRET until the game is over. The deal and every random draw follow from it.",
    "setup": 'The roles to deal: the name of a known setup, or setup = "2 goon, cop, 6 vanilla-townie"',
}
_OFTEN_CHANGED = {"timezone": "Europe/Berlin", "lynch_word": "eliminate", "at_deadline": "plurality", "flip": "team"}


def game_file_text(game: Game) -> str:
    heading = {field.name: as_value(getattr(game, field.name)) for field in fields(Heading)}
    return "\n".join(
        [
            "# A modtool game. It holds secrets: do not post it.\n"
            "# Edit it in any text editor. Text goes in double quotes. modtool tells you the line of any mistake.\n"
            + "".join(_commented(_HEADING.get(key), {key: value}) for key, value in heading.items()),
            "[rules]\n"
            + _commented(f"One of {', '.join(preset_names())}.", {"preset": game.rules.preset})
            + keys_text(own_settings(game.rules))
            + "# A setting here overrides the preset; docs/settings.md lists them all. For example:\n"
            + "".join(f"# {keys_text({key: value})}" for key, value in _OFTEN_CHANGED.items()),
            '# One table for each player. Optional: aliases = ["Annie"], vote_weight = 2, modifiers = ["hated"]',
            *map(entry_text, game.players),
            "# What has happened, in order. modtool adds each step here, and can take the last one back.\n",
            *map(entry_text, game.events),
        ]
    )


def own_settings(rules: Rules) -> dict[str, Any]:
    """The settings that differ from the preset."""
    return {key: as_setting(value) for key, value in rules.changed_from(rules_for(rules.preset)).items()}


def as_setting(value: Any) -> Any:
    """The value as [rules] has it. TOML has no null, so "" unsets."""
    return "" if value is None else as_value(value)


def _commented(comment: str | None, values: dict[str, Any]) -> str:
    given = {key: value for key, value in values.items() if value is not None}
    return (f"# {comment}\n" if comment else "") + keys_text(given)


def settings_lines(rules: Rules) -> tuple[str, ...]:
    """The preset and the game's own settings as lines of [rules], without the two that only define roles."""
    own = {key: value for key, value in own_settings(rules).items() if key not in ("limits", "cop_and_seer")}
    return tuple(keys_text({"preset": rules.preset, **own}).splitlines())
