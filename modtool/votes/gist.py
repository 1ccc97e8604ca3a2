"""A phrase that the net caught, without its dress. Most are plain talk, and go no further. No roster is needed."""

import re
from typing import NamedTuple

from modtool.settings import Rules
from modtool.votes.command_words import CommandWords, command_words
from modtool.votes.english import FILLERS, OTHER_BUSINESS, TALK
from modtool.votes.marks import is_marked
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import Phrase
from modtool.words.signs import is_signed, undressed

_OWN_TAG = re.compile(r"(?i)[\[{](?:[/\\](?=\w{4}))?(?![/\\]|(?:[bius]|color|size|font|url|quote|spoiler|post)\b)")
_END_TAG = re.compile(r"(?<=.)[\[{][/\\].*")
_ADDRESS = re.compile(r"(?i)(?:@ ?(?:mod(?:erator)?s?\b|(?P<name>[\w-]+))|mod(?:erator)?s?(?= ?[:,]))\W*")
_ONLY_COMMANDS_HAVE = re.compile(r"# ?# ?[^\W\d]")
_ROW_OF_A_COUNT = re.compile(r"(?i)^not voting ?[:(\[]|[(\[]\d+[)\]]")


class Gist(NamedTuple):
    text: str  # without the dress, and without an address
    addressee: str | None  # the name after its "@"
    said: list[str]  # its words, without fillers
    found: CommandWords
    has_sign: bool  # or a typed tag
    is_sure_sign: bool  # one that only commands have
    is_set_off: bool  # by a sign, or by a mark that votes have


def gist_of(phrase: Phrase, rules: Rules) -> Gist | None:
    """None where it is no command, whoever is playing."""
    text = undressed(_OWN_TAG.sub(" ", _END_TAG.sub("", phrase.text)).lstrip("* ")).strip("]}* ")
    address = _ADDRESS.match(text)
    text = text[address.end() :] if address else text
    said = [word for word in words_of(text) if word not in FILLERS]
    if not text or not OTHER_BUSINESS.isdisjoint(said[:2]) or _ROW_OF_A_COUNT.search(text):
        return None
    is_sure_sign = bool(_ONLY_COMMANDS_HAVE.match(phrase.text))
    if not is_sure_sign and ("?" in text or not TALK.isdisjoint(said)):
        return None
    has_sign = is_signed(phrase.text) or phrase.text.startswith(("[", "{", "**"))
    is_set_off, found = has_sign or is_marked(phrase.style, rules), command_words(text, rules)
    may_be_a_name = is_set_off and (has_sign or ":" in text or text.isalnum())  # alone, or after a label
    if not (found.all or may_be_a_name or is_sure_sign):
        return None
    return Gist(text, address["name"] if address else None, said, found, has_sign, is_sure_sign, is_set_off)
