"""Characters, and story written ahead, as [[characters]] and [[stories]] tables have them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal, TypeVar

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.schema import Mistake

MAX_NAME = 100  # characters
MAX_TEXT = 10_000
MAX_ADDRESS = 2_000

Moment = Literal["death", "day", "dusk", "night", "dawn", "end"]
Flaw = tuple[str, str]  # a key, and what is wrong with its value

BLANK = re.compile(r"\{ ?(\w{1,30}) ?\}")
BLANKS = ("player", "character")
WITH_BLANKS = ("death", "dusk", "dawn")
NUMBERED = ("day", "dusk", "night", "dawn")

_ADDRESS = re.compile(r"(?i)https?://[^\s/?#@\[\]<>\"]+/[^\s<>\"]+")


@dataclass(frozen=True, kw_only=True)
class Character:
    """With neither `role` nor `player`, it goes to any seat."""

    name: str
    role: str | None = None  # as in a setup, or a team
    player: str | None = None  # once it is read, the key of their seat
    picture: str | None = None
    text: str | None = None
    drawn: str | None = None  # the seat that it has, so that a change to the other characters does not move it
    line: int = field(default=0, compare=False)


@dataclass(frozen=True, kw_only=True)
class Story:
    when: Moment
    number: int | None = field(default=None, metadata={"most": 1000})  # of the day or the night
    player: str | None = None
    character: str | None = None
    team: str | None = None  # which must have won
    text: str
    line: int = field(default=0, compare=False)

    @property
    def blanks(self) -> set[str]:
        return {name.casefold() for name in BLANK.findall(self.text)}


T = TypeVar("T", Character, Story)


def by_seat(game: Game, entry: T) -> T:
    """The entry with its player's seat in place of their name, which may be a nickname or a substitute's."""
    return replace(entry, player=_seat_key(game, entry.player) or entry.player) if entry.player else entry


def theme_mistakes(game: Game, characters: Sequence[int], stories: Sequence[int]) -> Iterator[Mistake]:
    """`characters` and `stories` give each one's place among the file's tables."""
    for index, character in zip(characters, game.characters, strict=True):
        yield from (Mistake(("characters", index, key), why) for key, why in character_flaws(game, character))
    for index, story in zip(stories, game.stories, strict=True):
        yield from (Mistake(("stories", index, key), why) for key, why in story_flaws(game, story))


def character_flaws(game: Game, character: Character) -> Iterator[Flaw]:
    name, picture = character.name, character.picture
    others = list(takewhile(lambda one: one is not character, game.characters))
    if not 0 < len(name) <= MAX_NAME or any(letter < " " for letter in name):
        yield "name", f"a character's name is one line of 1 to {MAX_NAME} characters."
    elif any(same_name(one.name) == same_name(name) for one in others):
        yield "name", f'there is already a character "{name}". Give this one another name.'
    if character.role and character.player:
        yield "player", "a character goes to a role or to a player, and not to both. Remove one."
    elif character.player and (seat := _seat_key(game, character.player)) is None:
        yield "player", _not_a_player(game, character.player)
    elif character.player and any(one.player and _seat_key(game, one.player) == seat for one in others):
        yield "player", f"{character.player} already has a character. Choose another player."
    if picture and (len(picture) > MAX_ADDRESS or not _ADDRESS.fullmatch(picture)):
        yield "picture", "a picture is its address on the web, such as https://example.com/marple.jpg, with no spaces."
    yield from _too_long(character.text or "")


def story_flaws(game: Game, story: Story) -> Iterator[Flaw]:
    allowed = {"death": ("player", "character"), "end": ("team",)}.get(story.when, ("number",))
    for key in ("number", "player", "character", "team"):
        if key not in allowed and getattr(story, key) is not None:
            yield key, f'a story for the moment "{story.when}" has no {key}. Remove it.'
    if story.when in NUMBERED and story.number is None:
        yield "number", "say which day or night this story is for, by its number."
    elif story.when in ("day", "dusk") and story.number == 0:
        yield "number", "there is no day 0. The first is day 1."
    if story.when == "death" and bool(story.player) == bool(story.character):
        yield "player", "a story of a death is for one player or for one character. Name exactly one."
    elif story.player and _seat_key(game, story.player) is None:
        yield "player", _not_a_player(game, story.player)
    elif story.character and all(same_name(one.name) != same_name(story.character) for one in game.characters):
        advice = did_you_mean(story.character, [one.name for one in game.characters])
        yield "character", f'there is no character "{story.character}".{advice or " Name one that you have written."}'
    if not story.text:
        yield "text", "a story needs some text."
    elif unknown := sorted(story.blanks.difference(BLANKS)):
        yield "text", f"{{{unknown[0]}}} is no blank. Write {{player}} or {{character}}, or leave out the braces."
    elif story.blanks and story.when not in WITH_BLANKS:
        yield "text", "nobody dies at that moment, so a blank has no name to stand for. Leave it out."
    yield from _too_long(story.text)


def _too_long(text: str) -> Iterator[Flaw]:
    if len(text) > MAX_TEXT:
        yield "text", f"the text is over {MAX_TEXT:,} characters long. Shorten it."


def _seat_key(game: Game, name: str) -> str | None:
    try:
        return game.first_seat_of(name).key
    except ModtoolError:
        return None


def _not_a_player(game: Game, name: str) -> str:
    advice = did_you_mean(name, game.state.names) or " Give it to someone else first."
    return f'a character or a story is for "{name}", who must then be on the roster.{advice}'
