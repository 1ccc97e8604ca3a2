"""The jobs say what to write in the game file, where the desk has a page for it."""

import re

from modtool.app.core.house_rules import label_of
from modtool.schema import keys_of
from modtool.settings import Rules

_LINE_TO_WRITE = re.compile(r"\b([Aa]dd|[Ss]et) under \[rules\](?:, for example)?: (\w+) = .*")
_SETTING_NAMED = re.compile(r"`(timezone|date_order|language)`|(?<=the setting is )(\w+)")
_SETTING_WRITTEN = re.compile(rf'\b({"|".join(keys_of(Rules))}) = (true|false|\d+|"[\w -]+")')
_PAGES = {
    "under [rules]": "under Set up, House rules",
    "your [rules]": "your house rules",
    "from [rules]": "from the house rules",
    "under [[players]]": "under Roles by hand",
    "under [[roles]]": "under Your own roles",
    "in [[roles]]": "under Your own roles",
    "use --mod NAME": "name the moderators under Set up",
    'Add --setup NAME or --setup "2 goon, cop, 6 townie".': "Choose a setup first.",
    'Add one, as in target = "Bob".': "Give their target under Roles by hand.",
    'Add like = "vanilla-townie" or another role, abilities, or text.': "Say what it works like, or what it can do.",
    'Add like = "mafia", or a key such as wins = "numbers".': "Say which team it is like, or how it wins.",
    "Or give the players' names after the thread, or a setup if they have yet to sign up.": (
        "Or start the game from a list of names."
    ),
}


def without_toml(text: str) -> str:
    text = _LINE_TO_WRITE.sub(_rule_to_change, text)
    text = _SETTING_WRITTEN.sub(_in_words, text)
    text = _SETTING_NAMED.sub(lambda found: f'"{label_of(found[1] or found[2])}"', text)
    for written, shown in _PAGES.items():
        text = text.replace(written, shown)
    return text


def _in_words(found: re.Match[str]) -> str:
    value = {"true": "yes", "false": "no"}.get(found[2], found[2].strip('"'))
    return f'"{label_of(found[1])}: {value}"'


def _rule_to_change(found: re.Match[str]) -> str:
    verb = "Change" if found[1].istitle() else "change"
    return f'{verb} "{label_of(found[2])}" under [rules].'
