"""The public posts that move a game along: a phase begins, someone dies, and the first post sums it up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from modtool.activity.breaches import earns_last_words
from modtool.game.events import Event
from modtool.game.events.night import Dawn
from modtool.game.events.phases import Dusk, Phase
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.schedule import voting_opens
from modtool.game.timeline import find_day, thread_of
from modtool.night.by_day import pardoned_today
from modtool.render.count import PostView, day_view
from modtool.render.marked import Marked, one_post
from modtool.render.opening import opening_post
from modtool.render.templates import Renderer
from modtool.render.theme import Fallen, Passages, death_stories, flip_in_character, portraits, stories_of
from modtool.render.words import words_for
from modtool.roles.knowledge import flip_of, title_of
from modtool.times import show_time
from modtool.variants import mechanics_of


@dataclass(frozen=True)
class DeathView:
    name: str
    cause: str | None
    flip: str  # empty where nothing is revealed
    last_words: bool  # they may post one more line


def render_phase(game: Game, renderer: Renderer, now: datetime, *, goes_on: bool = False) -> Marked:
    """Writes the opening of the current day or night; with `goes_on`, of the same day after a lynch."""
    state, rules = game.state, game.rules
    opens = voting_opens(rules, state.deadline) if state.phase == "day" else None
    voting_thread = (thread_of(game, find_day(game)) if state.phase == "day" else None) or ""
    opening = renderer.render(
        "day" if state.phase == "day" else "nightfall",
        **vars(day_view(state, rules, state.deadline, now)),
        goes_on=goes_on,
        vote_thread=game.vote_thread and {"url": voting_thread if voting_thread.startswith("http") else None},
        private_votes=rules.voting == "private",
        voting_opens=opens and show_time(opens, rules.zone),
        confirmations=rules.confirmations != "off",
    )
    return opening if goes_on else phase_passages(game, renderer).around(opening)


def phase_passages(game: Game, renderer: Renderer) -> Passages:
    return Passages(stories_of(game, "day" if game.state.phase == "day" else "night", game.state.number, renderer))


def render_deaths(game: Game, events: Sequence[Event], renderer: Renderer) -> Marked:
    """Announces the deaths among the events, with their story. `game` is as it stands before them."""
    return death_passages(game, events, renderer).around(render_flips(game, events, renderer))


def render_flips(game: Game, events: Sequence[Event], renderer: Renderer) -> Marked:
    deaths = [death_view(game, event) for event in events if isinstance(event, Death)]
    return renderer.render("deaths", deaths=deaths, words=words_for(game.rules)) if deaths else Marked("")


def death_passages(game: Game, events: Sequence[Event], renderer: Renderer) -> Passages:
    """The story of these deaths, and of the day's end if that is among the events. Nobody dies twice."""
    deaths = [(event.cause, _fallen(game, event)) for event in events if isinstance(event, Death)]
    dead, voted_out = [one for _, one in deaths if one.seat.alive], [one for cause, one in deaths if cause == "lynch"]
    ends_day = any(isinstance(event, Dusk) for event in events)
    dusk = stories_of(game, "dusk", game.state.number, renderer, voted_out) if ends_day else []
    return Passages([*dusk, *death_stories(game, dead, renderer)], portraits(game, dead, renderer))


def render_day_end(
    before: Game, events: Sequence[Event], after: Game | None, renderer: Renderer, now: datetime
) -> Marked:
    """Writes what follows the final count: the pardons, the deaths, and the next phase if it begins at once."""
    parts = [render_pardons(before, renderer), render_deaths(before, events, renderer)]
    if after and not after.state.ended and not mechanics_of(after).win(after):
        goes_on = (after.state.phase, after.state.number) == ("day", before.state.number)
        parts.append(render_phase(after, renderer, now, goes_on=goes_on))
    return one_post(*parts)


def death_view(game: Game, death: Death) -> DeathView:
    fallen = _fallen(game, death)
    last_words = death.cause == "lynch" and earns_last_words(game, fallen.seat)
    return DeathView(fallen.seat.name, death.cause, flip_in_character(game, fallen), last_words)


def _fallen(game: Game, death: Death) -> Fallen:
    seat, rules = game.state.seat_named(death.player), game.rules
    if death.cause == "left" and rules.leaver_flip != "as-dead":
        return Fallen(seat, title_of(game, seat) if rules.leaver_flip == "role" else "")
    return Fallen(seat, flip_of(game, seat).text)


def render_pardons(game: Game, renderer: Renderer) -> Marked:
    players = [game.state[key].name for key in pardoned_today(game)]
    return renderer.render("pardon", players=players, words=words_for(game.rules)) if players else Marked("")


@dataclass(frozen=True)
class GraveView:
    name: str
    flip: str  # as it was announced; empty where nothing was revealed
    phase: str
    number: int
    cause: str | None  # None for a death that dawn told of


def render_first_post(game: Game, renderer: Renderer, day_links: Mapping[int, str | None]) -> Marked:
    """Writes the first post as it should be now, from what has been announced. Before the game it is the opening."""
    opening, state = opening_post(game, renderer), game.state
    if state.phase == "setup":
        return opening
    return renderer.render(
        "first-post",
        phase=state.phase,
        number=state.number,
        alive=[seat.name for seat in state.living],
        dead=list(_graves(game)),
        days=[PostView(number, url) for number, url in day_links.items()],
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
                seat = state.seat_named(victim.player)
                graves.pop(seat.key, None)
                flip = flip_in_character(game, Fallen(seat, victim.flip or ""))
                graves[seat.key] = GraveView(victim.player, flip, "night", state.number, None)
        elif isinstance(event, Phase):
            yield from graves.values()
            graves = {}
    yield from graves.values()
