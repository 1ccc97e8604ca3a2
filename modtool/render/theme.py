"""The moderator's own words: characters, and the story whose time has come.

These stand around what the templates write, so they also reach a game that has its own copy of a template.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.game.theme import BLANK, Character, Moment, Story
from modtool.render.dialects import safe_url
from modtool.render.marked import Marked, one_post, own_story
from modtool.render.templates import Renderer
from modtool.roles.casting import cast_of, in_character, shown_character, shows_role
from modtool.roles.knowledge import flip_of
from modtool.roles.seats import role_of, team_called

_LINK_TAG = re.compile(r"(?i)\[url=\"?([^\[\]\"]{1,2000})\"?\]([^\[\]]{0,2000})\[/url\]")
_TAG = re.compile(r"(?i)\[/?([a-z]{1,20})(?:[= ][^\[\]]{0,2000})?\]")
_CLOSING_TAG = re.compile(r"(?i)\[/([a-z]{1,20})\]")


@dataclass(frozen=True)
class CharacterView:
    name: str
    picture: str | None
    description: str | None


@dataclass(frozen=True)
class Fallen:
    """A death as it is announced."""

    seat: Seat
    flip: str


@dataclass(frozen=True)
class Passages:
    """The moderator's own words for one announcement."""

    above: Sequence[str] = ()
    below: Sequence[str] = ()

    def __iter__(self) -> Iterator[str]:
        return iter((*self.above, *self.below))

    def around(self, announcement: str) -> Marked:
        return one_post(*self.above, announcement, *self.below)


def own_words(text: str | None, renderer: Renderer) -> Marked:
    """The moderator's text with its markup. Plain text gets it without the tags that it would only show."""
    text = text or ""
    if renderer.dialect.format == "text":
        paired = {name.lower() for name in _CLOSING_TAG.findall(text)}
        text = _LINK_TAG.sub(lambda found: renderer.dialect.link(found[2], found[1]), text)
        text = _TAG.sub(lambda found: "" if found[1].lower() in paired else found[0], text).replace("[*]", "- ")
    return own_story(text)


# Characters


def character_view(character: Character) -> CharacterView:
    return CharacterView(character.name, character.picture, character.text)


def render_character(view: CharacterView, renderer: Renderer, *, is_theirs: bool) -> Marked:
    """Writes a character for its player's PM, or for everyone."""
    address = safe_url(view.picture)
    picture = Marked(renderer.dialect.picture.format(url=address) if address else "")
    text = Marked(own_words(view.description, renderer).strip())
    return renderer.part("character", name=view.name, picture=picture, text=text, is_theirs=is_theirs)


def flip_in_character(game: Game, fallen: Fallen) -> str:
    return in_character(shown_character(game, fallen.seat, fallen.flip), fallen.flip)


def portrait(game: Game, character: Character, renderer: Renderer) -> Marked:
    """What follows a flip that names this character. It is empty where the rules show no more than the name."""
    shown = game.rules.character_flip
    picture = character.picture if shown in ("picture", "all") else None
    view = CharacterView(character.name, picture, character.text if shown == "all" else None)
    return own_story(render_character(view, renderer, is_theirs=False) if view.picture or view.description else "")


def portraits(game: Game, dead: Sequence[Fallen], renderer: Renderer) -> list[Marked]:
    shown = filter(None, (shown_character(game, one.seat, one.flip) for one in dead))
    return list(filter(None, (portrait(game, character, renderer) for character in shown)))


# Story


def stories_of(game: Game, when: Moment, number: int, renderer: Renderer, dead: Sequence[Fallen] = ()) -> list[Marked]:
    """The story for that moment of a day or a night. One with a blank is told only if somebody has died."""
    due = (one for one in game.stories if (one.when, one.number) == (when, number) and (dead or not one.blanks))
    return [_told(game, story, dead, renderer) for story in due]


def death_stories(game: Game, dead: Sequence[Fallen], renderer: Renderer) -> list[Marked]:
    due = ((story, one) for one in dead for story in game.stories if _is_for(game, story, one))
    return [_told(game, story, [one], renderer) for story, one in due]


def end_passages(game: Game, winners: Sequence[str], renderer: Renderer) -> Passages:
    due = (
        one for one in game.stories if one.when == "end" and (not one.team or team_called(game, one.team) in winners)
    )
    return Passages([own_words(story.text, renderer) for story in due])


def filled_in(text: str, players: Sequence[str], characters: Sequence[str], renderer: Renderer) -> Marked:
    """A story with these names in its blanks. The names stay text."""
    blanks = {"player": players, "character": characters}
    with_blanks = own_words(text, renderer)
    return Marked(BLANK.sub(lambda found: renderer.listed(blanks[found[1].casefold()]), with_blanks))


def _told(game: Game, story: Story, dead: Sequence[Fallen], renderer: Renderer) -> Marked:
    """Where a flip hides the character, the player's name stands for it."""
    characters = [(shown_character(game, one.seat, one.flip) or one.seat).name for one in dead]
    return filled_in(story.text, [one.seat.name for one in dead], characters, renderer)


def _is_for(game: Game, story: Story, fallen: Fallen) -> bool:
    """Whether it is this death's story, and tells no more than the flip does."""
    seat, shown = fallen.seat, shown_character(game, fallen.seat, fallen.flip)
    if story.character:
        return shown is not None and same_name(shown.name) == same_name(story.character)
    if story.player != seat.key:
        return False
    is_role_shown = shows_role(game, seat, fallen.flip)
    if not is_role_shown and fallen.flip != flip_of(game, seat).text:
        return False  # it was written for a flip that shows more than this one
    character, role = cast_of(game).get(seat.key), role_of(game, seat)
    hidden = [character.name if character and not shown else None, role.title if role and not is_role_shown else None]
    return not _names_any(story.text, filter(None, hidden))


def _names_any(text: str, names: Iterable[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(same_name(name))}(?!\w)", same_name(text)) for name in names)
