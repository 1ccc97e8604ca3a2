"""The first post of a running game. It repeats what has been announced, and tells nothing new."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from modtool.game.events.night import Dawn
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.render.announcements import death_view
from modtool.render.opening import opening_post
from modtool.render.templates import Marked, Renderer
from modtool.render.words import words_for


@dataclass(frozen=True)
class GraveView:
    name: str
    flip: str  # as it was announced; empty where nothing was revealed
    phase: str
    number: int
    cause: str | None  # None for a death that dawn told of


@dataclass(frozen=True)
class DayLinkView:
    number: int
    url: str | None


def render_first_post(game: Game, renderer: Renderer, day_links: Mapping[int, str | None]) -> Marked:
    """Writes the first post as it should be now. Before the game it is the opening post alone."""
    opening, state = opening_post(game, renderer), game.state
    if state.phase == "setup":
        return opening
    return renderer.render(
        "first-post",
        phase=state.phase,
        number=state.number,
        alive=[seat.name for seat in state.living],
        dead=list(_graves(game)),
        days=[DayLinkView(number, url) for number, url in day_links.items()],
        opening=opening,
        words=words_for(game.rules),
    )


def _graves(game: Game) -> Iterator[GraveView]:
    """Lists the dead as they were announced. For a night, its dawn says what was shown and in what order."""
    graves: dict[str, GraveView] = {}  # by seat, since a player may die in two
    for place, (event, state) in enumerate(game.replay()):
        if isinstance(event, Death):
            before = replace(game, events=game.events[:place])
            death = death_view(before, event)
            grave = GraveView(death.name, death.flip, state.phase, state.number, death.cause)
            graves[state.seat_named(event.player).key] = grave
        elif isinstance(event, Dawn):
            for victim in event.victims:
                graves.pop(seat := state.seat_named(victim.player).key, None)
                graves[seat] = GraveView(victim.player, victim.flip or "", "night", state.number, None)
        elif isinstance(event, Phase):
            yield from graves.values()
            graves = {}
    yield from graves.values()
