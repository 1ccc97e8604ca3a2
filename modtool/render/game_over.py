"""The post that ends a game. It is the one public text that tells everything."""

from dataclasses import dataclass

from modtool.game.events.night import DayAction, Deed, Result
from modtool.game.events.seats import Death, Howl
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.history import PastNight, past_nights, starting_seat
from modtool.render.marked import Marked
from modtool.render.news import in_words
from modtool.render.templates import Renderer
from modtool.render.theme import end_passages
from modtool.render.words import words_for
from modtool.roles.casting import cast_of, in_character
from modtool.roles.knowledge import team_title, title_of
from modtool.roles.seats import team_of
from modtool.roles.verify import reveal_text
from modtool.roles.wins import Win
from modtool.variants import Script, mechanics_of


@dataclass(frozen=True)
class FateView:
    name: str
    earlier: tuple[str, ...]  # who held the seat before
    role: str | None
    became: str | None
    team: str | None
    won: bool
    died: str | None  # "day 2"
    cause: str | None


@dataclass(frozen=True)
class NightView:
    number: int
    actions: tuple[Deed, ...]
    results: tuple[Result, ...]
    told: tuple[Result, ...]  # the same, each in the words that its player got
    rulings: tuple[str, ...]
    deaths: tuple[str, ...]


def render_game_over(game: Game, win: Win, renderer: Renderer) -> Marked:
    deaths = {
        state.seat_named(event.player).key: (f"{state.phase} {state.number}", event.cause)
        for event, state in game.replay()
        if isinstance(event, Death)
    }
    view = {
        "teams": [team_title(game, team) for team in win.teams],
        "players": [_fate(game, seat, win, *deaths.get(seat.key, (None, None))) for seat in game.state.seats],
        "winners": list(dict.fromkeys(seat.name for seat in game.state.seats if seat.key in win.players)),
        "nights": [night_view(night, game, renderer) for night in past_nights(game)],
        "day_actions": [
            {"day": state.number, "action": event} for event, state in game.replay() if isinstance(event, DayAction)
        ],
        "howls": [{"player": howl.player, "text": howl.text} for howl in game.events_of(Howl)],
        "reveal": _as_code(reveal_text(game), renderer),
        "words": words_for(game.rules),
    }
    script = mechanics_of(game).game_over(game, Script("game-over", view))
    return end_passages(game, win.teams, renderer).around(renderer.render(script.template, **script.view))


def _as_code(reveal: str, renderer: Renderer) -> Marked:
    """Puts the reveal in a code block. It has no character that could end the block, so it needs no escaping."""
    return Marked(renderer.dialect.code.format(text=reveal.strip()) if reveal else "")


def _fate(game: Game, seat: Seat, win: Win, died: str | None, cause: str | None) -> FateView:
    team = team_of(game, seat)
    first, last = (title_of(game, it) if team else None for it in (starting_seat(game, seat), seat))
    became = last if last != first else None
    role = in_character(cast_of(game).get(seat.key), first or "") or None
    return FateView(seat.name, seat.names[1:], role, became, team, seat.key in win.players, died, cause)


def night_view(night: PastNight, game: Game, renderer: Renderer) -> NightView:
    deaths = tuple(night.state[key].name for key in night.deaths)
    dawn, told = night.dawn, in_words(night.dawn, game, renderer).results
    return NightView(night.number, dawn.actions, dawn.results, told, dawn.rulings, deaths)
