"""Writing characters and story into the game file, and what the moderator needs to know of each."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from modtool.app.core.open_game import OpenGame
from modtool.app.core.toml_text import with_key, with_table, without_table
from modtool.app.setup.edits import WrongValue, about, converted, save, with_the_cast_kept
from modtool.errors import ModtoolError
from modtool.game.draws import new_seed
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.game.theme import Character, Flaw, Story, by_seat, character_flaws, story_flaws
from modtool.phrasebook import Phrase, phrase
from modtool.render.marked import Marked
from modtool.render.theme import character_view, filled_in, portrait, render_character
from modtool.roles.casting import cast_of, part_of, seat_of
from modtool.roles.setups import setup_of
from modtool.schema import as_table, keys_of

Outlook = Literal["waits", "past", "hidden"]  # a "hidden" story would tell what the flip does not


def typed_character(game: Game, place: int | None, typed: Mapping[str, Any]) -> Character:
    """Checks a character, which takes the place of the one at `place`. Empty values are left out."""
    values = converted(Character, {key: one for key, one in typed.items() if one})
    character = Character(name=values.pop("name", ""), **values)
    others = tuple(one for index, one in enumerate(game.characters) if index != place)
    _refuse(character_flaws(replace(game, characters=others), character))
    with about("role"):
        part_of(game, character)
    return character


def typed_story(game: Game, typed: Mapping[str, Any]) -> Story:
    values = converted(Story, {key: one for key, one in typed.items() if one})
    if "when" not in values:
        raise WrongValue("when", "Choose when it is told.")
    story = Story(text=values.pop("text", ""), **values)
    _refuse(story_flaws(game, story))
    return by_seat(game, story)


def _refuse(flaws: Iterator[Flaw]) -> None:
    for key, why in flaws:
        raise WrongValue(key, why)


def write_character(opened: OpenGame, place: int | None, character: Character) -> None:
    """Adds a character, or changes the one at that place. Its stories follow it to a new name."""
    game, text = opened.game, with_the_cast_kept(opened)
    if not (game.seed or (game.state.has_roles and game.characters)):  # a new seed would draw them all again
        text = with_key(text, (), "seed", new_seed())
    if place is not None:
        old, seat = game.characters[place], seat_of(game, game.characters[place])
        if seat and not character.player and part_of(game, character) == part_of(game, old):
            character = replace(character, drawn=seat.key)
        for index in _stories_of(game, old):
            text = with_key(text, ("stories", index), "character", character.name)
    save(opened, _with_entry(text, "characters", place, character))


def remove_character(opened: OpenGame, place: int) -> None:
    """Removes a character, with the stories of its death."""
    text = without_table(with_the_cast_kept(opened), ("characters", place))
    for index in reversed(_stories_of(opened.game, opened.game.characters[place])):
        text = without_table(text, ("stories", index))
    save(opened, text)


def write_story(opened: OpenGame, place: int | None, story: Story) -> None:
    save(opened, _with_entry(opened.ledger.content.text, "stories", place, story))


def remove_story(opened: OpenGame, place: int) -> None:
    save(opened, without_table(opened.ledger.content.text, ("stories", place)))


def _with_entry(text: str, kind: str, place: int | None, entry: Character | Story) -> str:
    values = as_table(entry)
    if place is None:
        return with_table(text, kind, values)
    for key in keys_of(type(entry)):
        text = with_key(text, (kind, place), key, values.get(key))
    return text


def _stories_of(game: Game, character: Character) -> list[int]:
    return [
        index for index, one in enumerate(game.stories) if same_name(one.character or "") == same_name(character.name)
    ]


def parts_in_the_setup(game: Game) -> list[Seat]:
    """A seat for each role that the game has, or may be dealt."""
    with suppress(ModtoolError):  # the page of the roles says what is wrong with the setup
        if setup := setup_of(game):
            return [card.seat(card.typed) for card in sorted(setup.cards, key=lambda card: card.code)]
    return [replace(seat, name=seat.role or seat.team or "") for seat in game.state.seats if seat.role or seat.team]


def goes_to_nobody(game: Game, character: Character) -> bool:
    """Whether no seat is left for it, or before the deal, none of the setup's roles is its own."""
    if game.players and all(seat.role or seat.team for seat in game.state.seats):
        return seat_of(game, character) is None
    return _has_no_part(game, character)


def _has_no_part(game: Game, character: Character) -> bool:
    seats, part = parts_in_the_setup(game), part_of(game, character)
    return bool(seats and character.role) and not any(part.fits(game, seat) for seat in seats)


def theme_doubts(game: Game) -> Iterator[Phrase]:
    """What may not be meant, while it can be mended without a correction. It tells nothing of what was dealt."""
    if not game.characters:
        return
    if idle := [one.name for one in game.characters if _has_no_part(game, one)]:
        yield phrase("setup.character-has-no-part", characters=idle)
    with suppress(ModtoolError):
        setup = setup_of(game)
        if len(game.characters) < (setup.players if setup else len(game.players)):
            yield phrase("setup.too-few-characters")


def outlook(game: Game, story: Story) -> Outlook:
    if story.when == "end":
        return "past" if game.state.phase == "over" else "waits"
    if story.when == "death":
        if story.character and (game.rules.flip != "role" or game.rules.character_flip == "none"):
            return "hidden"
        characters = (one for one in game.characters if same_name(one.name) == same_name(story.character or ""))
        seat = game.state[story.player] if story.player else seat_of(game, next(characters))
        return "past" if seat and not seat.alive else "waits"
    has_come = any((event.type, state.number) == (story.when, story.number) for event, state in game.replay())
    return "past" if has_come or game.state.number > (story.number or 0) else "waits"


def character_preview(opened: OpenGame, character: Character) -> tuple[Marked, Marked]:
    """What its role PM says of it, and what follows its flip."""
    own = render_character(character_view(character), opened.pm_renderer(), is_theirs=True)
    return own, portrait(opened.game, character, opened.renderer())


def story_preview(opened: OpenGame, story: Story) -> Marked:
    """The story, with an example in each blank whose name is not known yet."""
    game, renderer = opened.game, opened.renderer()
    seat = game.state[story.player] if story.player else None
    player = seat.name if seat else str(renderer.term("sample", "other"))
    own = cast_of(game).get(seat.key) if seat else None
    return filled_in(story.text, [player], [story.character or (own.name if own else player)], renderer)
