"""The wide net: each phrase that stands out enough to be meant for the moderator, and its gist. No roster is needed."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from modtool.markup import Line, styles_in
from modtool.settings import Rules
from modtool.votes.command_words import CommandWords, command_words
from modtool.votes.english import FILLERS, FIRST_PERSON, OTHER_BUSINESS, OTHER_PEOPLE, TALK, TOPICS
from modtool.votes.keywords import keywords_of
from modtool.votes.marks import MarkedLine, is_marked
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import REACH, CaughtWords
from modtool.words.signs import SIGN, TO_A_BOT, is_signed, undressed

_SHORT_POST = 40  # characters; such a post may be a command and nothing else
_OPENING = rf"{SIGN}|@ ?\w|(?i:mod(?:erator)?s? ?[:,])"
_TYPED_TAG = r"[\[{] ?[a-zA-Z]{1,12}[]}= ]|\*\*\S|\b[a-zA-Z]{1,12}\]"
_ASKS = re.compile(r"(?i:\b(?:\w+ ){1,3}my vote\b(?=(?: \w+){0,3},? (?:please|pls|mod)\b))")  # "move my vote, mod"
_DRESS = re.compile(rf"^(?:{_OPENING})|{_TYPED_TAG}|{TO_A_BOT}")
_MAY_OPEN_A_LINE = re.compile(rf">\s*+(?:{_OPENING})")

_OWN_TAG = re.compile(r"(?i)[\[{](?:[/\\](?=\w{4}))?(?![/\\]|(?:[bius]|color|size|font|url|quote|spoiler|post)\b)")
_END_TAG = re.compile(r"(?<=.)[\[{][/\\].*")
_ADDRESS = re.compile(r"(?i)(?:@ ?(?:mod(?:erator)?s?\b|(?P<name>[\w-]+))|mod(?:erator)?s?(?= ?[:,]))\W*")
_ONLY_COMMANDS_HAVE = re.compile(r"# ?# ?[^\W\d]")
_ROW_OF_A_COUNT = re.compile(r"(?i)^not voting ?[:(\[]|[(\[]\d+[)\]]")
_ON_OR_OFF = re.compile(r"(?i)\b(?:me|i['’]?m|i am) (?:on|onto|off|down)\b|[-=]>|→|^[+-]1 ")
_BESIDE_A_NAME = ("v", "it", "is")  # as in "V/Bob" and "Bob it is"
_SPOKEN_TO = re.compile(r"^[-~]|[@:,!]|\.\.|…")
_MOST_WORDS = 9  # in a phrase that is about its author's vote and nothing else


def may_catch(html: str, rules: Rules) -> bool:
    """Whether the post may hold a phrase. This quick look spares most posts the parsing."""
    if (
        len(html) < _SHORT_POST
        or "]" in html
        or "}" in html
        or "**" in html
        or "@" in html
        or "y vote" in html.lower()
        or _MAY_OPEN_A_LINE.search(f">{html}")
    ):
        return True
    if "<" in html and any(style.stands_out for style in styles_in(html)):
        return True
    return keywords_of(rules.vote_words, rules.unvote_words).may_be_in(html, in_prose="plain" in rules.vote_marks)


def may_hold_phrase(line: Line, *, is_whole_post: bool) -> bool:
    is_short = is_whole_post and len(line.text) < _SHORT_POST
    return is_short or any(run.style.stands_out for run in line.runs) or _dress_in(line.text) is not None


def _dress_in(text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
    """The first sign, typed tag, address or request. A request is slow to look for, so few lines are tried."""
    request = _ASKS.search(text, start, end) if "my vote" in text.lower() else None
    return min(filter(None, (_DRESS.search(text, start, end), request)), key=re.Match.start, default=None)


def _opens_plainly(text: str, rules: Rules) -> bool:
    """Whether the line starts with a keyword, in a game whose votes need no mark."""
    return "plain" in rules.vote_marks and text.lower().startswith((*rules.vote_words, *rules.unvote_words))


def phrases(line: MarkedLine, rules: Rules, below: str, *, is_whole_post: bool) -> Iterator[CaughtWords]:
    """The author's own phrases that are marked or emphasised, or have a sign, a typed tag or an address."""
    for start, end in line.stretches():
        style = line.style_at(start)
        dress = None if style.stands_out else _dress_in(line.text, start, end)
        is_dressed = (
            style.stands_out or is_marked(style, rules) or dress is not None or _opens_plainly(line.text, rules)
        )
        start = dress.start() if dress else start
        text = line.text[start:end].strip()[:REACH]
        is_own = style.spoken or rules.bare_name_votes  # a name that is quoted or struck still gets a verdict
        if not (text and is_own and (is_dressed or (is_whole_post and text == line.text))):
            continue
        if dress or text.endswith(":"):  # the name may lie outside the mark
            end = len(line.text)
            text = line.spoken(start, start + REACH).strip()
        starts_sentence = dress is not None or not line.text[max(start - 2, 0) : start].rstrip()[-1:].isalnum()
        yield CaughtWords(
            start, end, text, style, is_dressed, starts_sentence, f"{line.spoken(end, end + REACH)}\n{below}".strip()
        )


class Gist(NamedTuple):
    text: str  # without the dress, and without an address
    addressee: str | None  # the name after its "@"
    said: list[str]  # its words, without fillers
    found: CommandWords
    has_sign: bool  # or a typed tag
    is_sure_sign: bool  # one that only commands have
    is_set_off: bool  # by a sign, or by a mark that votes have
    is_one_word: bool  # but for those that leave a name a name
    is_worded: bool  # as a command may be
    is_personal: bool  # it is set off or asks for something, and may tell of its author's vote in any words


def gist_of(phrase: CaughtWords, rules: Rules) -> Gist | None:
    """What a phrase says as a command. None where it is no command, whoever is playing."""
    text = undressed(_OWN_TAG.sub(" ", _END_TAG.sub("", phrase.text)).lstrip("* ")).strip("]}* ")
    address = _ADDRESS.match(text)
    text = text[address.end() :] if address else text
    said = [word for word in words_of(text) if word not in FILLERS]
    if not text or not OTHER_BUSINESS.isdisjoint(said[:2]) or _ROW_OF_A_COUNT.search(text):
        return None
    has_sign = is_signed(phrase.text) or phrase.text.startswith(("[", "{", "**"))
    is_sure_sign = bool(_ONLY_COMMANDS_HAVE.match(phrase.text))
    is_set_off = has_sign or is_marked(phrase.style, rules)
    is_talk = not is_sure_sign and ("?" in text or not TALK.isdisjoint(said))
    stands_apart = is_set_off or bool(address or _ASKS.search(text))
    if is_talk and not stands_apart:
        return None
    found = command_words(text, rules)
    is_one_word = len([word for word in said if word not in _BESIDE_A_NAME]) == 1 and not _SPOKEN_TO.search(phrase.text)
    may_be_a_name = is_set_off and (has_sign or ":" in text or is_one_word)  # alone, or after a label
    is_worded = not is_talk and bool(found.all or may_be_a_name or is_sure_sign)
    is_personal = stands_apart and _is_personal(text, found, is_addressed=address is not None)
    if not (is_worded or is_personal):
        return None
    addressee = address["name"] if address else None
    return Gist(text, addressee, said, found, has_sign, is_sure_sign, is_set_off, is_one_word, is_worded, is_personal)


def _is_personal(text: str, found: CommandWords, *, is_addressed: bool) -> bool:
    """Whether it is about its author's own vote, as "Bob gets my vote", "Put me on Bob" and "Unvote?" are."""
    words = words_of(found.text)
    if len(words) > _MOST_WORDS or not (TOPICS.isdisjoint(words) and (is_addressed or OTHER_PEOPLE.isdisjoint(words))):
        return False
    has_keyword = any(not word.endswith("ed") for word in found.voting)  # the past tells of no wish
    is_own = len(words) <= 2 or not FIRST_PERSON.isdisjoint(words)
    return (has_keyword and is_own) or bool(_ON_OR_OFF.search(text))
