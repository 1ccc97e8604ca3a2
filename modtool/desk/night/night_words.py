"""The night's questions and reasons speak of an actions file. These say the same of the desk."""

import re

from markupsafe import Markup, escape

_RULING = re.compile(r'"mod: (force|cancel|allow|kill|save|first|result|tell) ([^"]+?)(?:: your words)?"')
_REWORDED = (
    (r'a line such as "mod: ', 'a ruling such as "mod: '),
    (r'add "mod: ', 'rule "mod: '),
    (r'"mod: ', '"'),
    (r"\bremove it\b", "withdraw it"),
    (r"\bRemove (it|the earlier line)\b", r"Withdraw \1"),
    (r"Keep only the one that counts", "Correct it to say what counts"),
    (r"If you typed it, move it above the first message\. If not,", "Correct it to the sender's own action, or"),
    (r"Choose in the actions file yourself, .*", "Enter the choice yourself."),
    (r'Add their line, or (to [\w ]+): ".*: (no \w+)"', r'Enter their choice, or "\2" \1'),
)


def reworded(text: str) -> str:
    for pattern, words in _REWORDED:
        text = re.sub(pattern, words, text)
    return text


def rulings_in(text: str, players: list[str]) -> list[tuple[str, str]]:
    """The kind and the player of each ruling that a text suggests."""
    return [(kind, player) for kind, player in _RULING.findall(text) if player in players]


def marked(text: str, words: str) -> Markup:
    """With the words that an action was read from picked out, unless they are all of it."""
    before, found, after = text.partition(words) if words else (text, "", "")
    if not found or found == text:
        return escape(text)
    return Markup("{}<mark>{}</mark>{}").format(before, found, after)
