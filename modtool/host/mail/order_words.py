"""Reading a moderator's line as a job with its arguments. It is the job's command, and the dashes may be left out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from modtool.app.record import Job, Parameter, job_named
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, NOT_PLAYERS, same_name
from modtool.venues import is_url
from modtool.votes.english import FILLERS, LINKS, SMALL_WORDS

_MOST_WORDS = 200
_WORD = re.compile(r'["“]([^"“”]+)["”](?!\S)|(\S+)')
_OPENING = re.compile(r"(?i)(?:(?:modtool )?record )?([a-z-]+)(?: (.+)|\.?)")
_SEVERAL = ("players", "modifiers")
_NAMES = ("living", "players", "seat", "target", "ballot")
_CHAT = FILLERS | LINKS | SMALL_WORDS
_IsName = Callable[[str], bool]


class _TypedWord(NamedTuple):
    text: str
    is_quoted: bool


class JobOrder(NamedTuple):
    job: Job
    arguments: dict[str, Any]
    is_sure: bool  # false if it may be chat, or mean something else

    @property
    def names(self) -> list[str]:
        """The players that it names, as they were typed."""
        given = (self.arguments.get(one.name, []) for one in self.job.parameters if one.kind in _NAMES)
        names = (name for value in given for name in (value if isinstance(value, list) else [value]))
        return [name for name in names if name not in NOT_PLAYERS]


def job_in(line: str) -> Job | None:
    """The job whose name the line begins with."""
    found = _OPENING.fullmatch(line)
    return job_named(found[1].lower()) if found else None


def read_order(line: str, game: Game) -> JobOrder | None:
    """The order in a line. None unless every word has its place in it. Raises if it can be read in two ways."""
    readings = list(islice(_orders(line, lambda name: same_name(name) in game.state.known_names), 2))
    if len(readings) > 1:
        raise ModtoolError("That order can be read in two ways. Put quotation marks round each name in it.")
    return next(iter(readings), None)


def unknown_names(line: str, game: Game) -> list[str]:
    """The fewest names that keep the line from being an order."""
    readings, known = islice(_orders(line, bool), _MOST_WORDS), game.state.known_names
    return min(([name for name in one.names if same_name(name) not in known] for one in readings), key=len, default=[])


def _orders(line: str, is_name: _IsName) -> Iterator[JobOrder]:
    found, job = _OPENING.fullmatch(line), job_in(line)
    if not (found and job):
        return
    words = [_TypedWord(quoted or plain, bool(quoted)) for quoted, plain in _WORD.findall(found[2] or "")]
    places = [one for one in job.parameters if one.word is None]
    if len(words) > _MOST_WORDS or (places and not words):
        return
    quoted = {word.text for word in words if word.is_quoted}
    for reading in _readings(job, places, words, {}, is_name):
        free = (reading.get(one.name, "") for one in job.parameters if one.kind == "text")
        may_be_chat = any(text not in quoted and (" " in text or text.lower() in _CHAT) for text in free)
        yield JobOrder(job, reading, is_sure=bool(words) and not may_be_chat)


def as_order(job: Job, arguments: Mapping[str, Any]) -> str:
    """The line that gives this order."""
    words = [job.name]
    for one in (one for one in job.parameters if one.name in arguments):
        value = arguments[one.name]
        for each in value if one.kind in _SEVERAL else [value]:
            words += filter(None, [one.word, "" if one.kind == "tick" else str(each)])
    return " ".join(words)


def _readings(
    job: Job, places: Sequence[Parameter], words: Sequence[_TypedWord], given: dict[str, Any], is_name: _IsName
) -> Iterator[dict[str, Any]]:
    """Each way to use up the words: first the parameters that go by their place, and then those that are named."""
    if places:
        one, later = places[0], places[1:]
        if one.place == "optional" or one.name in given:
            yield from _readings(job, later, words, given, is_name)
        still_to_come = places if one.kind in _SEVERAL else later
    elif not words:
        yield given
        return
    elif (named := _named_by(words[0], job)) and (named.name not in given or named.kind in _SEVERAL):
        one, words, still_to_come = named, words[1:], ()
    else:
        return
    for value, length in _values(one, job, words, is_name):
        value = [*given.get(one.name, ()), value] if one.kind in _SEVERAL else value
        yield from _readings(job, still_to_come, words[length:], given | {one.name: value}, is_name)


def _values(one: Parameter, job: Job, words: Sequence[_TypedWord], is_name: _IsName) -> Iterator[tuple[Any, int]]:
    """Each value for the parameter that the first words could be, with how many words it takes."""
    if one.kind == "tick":
        yield True, 0
        return
    for length, word in enumerate(words, 1):
        text = " ".join(each.text for each in words[:length])
        bare = text.rstrip(".,!") or text
        if one.kind in _NAMES:
            others = {"target": [NO_LYNCH], "ballot": NOT_PLAYERS}.get(one.kind, ())
            names = (name for name in (text, bare) if is_name(name))
            if name := next(names, bare.upper() if bare.upper() in others else None):
                yield name, length
        elif one.kind == "choice":
            yield from ((choice, length) for choice in one.choices if choice == bare.lower().replace(" ", "-"))
        elif one.kind in ("number", "post"):
            if re.fullmatch(r"#?[0-9]{1,18}", bare) and (one.kind == "post" or int(bare.lstrip("#")) <= one.most):
                yield int(bare.lstrip("#")), length
            elif one.kind == "post" and is_url(text):
                yield text, length
            return
        elif _named_by(word, job):  # free words end where the next parameter begins
            return
        else:
            yield text if one.kind in ("message", "story") else bare, length


def _named_by(word: _TypedWord, job: Job) -> Parameter | None:
    typed = None if word.is_quoted else word.text.lower().lstrip("-–—").removesuffix(".")  # a forum may join dashes
    return next((one for one in job.parameters if one.word and one.word == typed), None)
