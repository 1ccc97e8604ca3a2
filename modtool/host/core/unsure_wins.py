"""A win that the rules would call, but for a living player whose team only the moderator can judge."""

from dataclasses import dataclass
from functools import partial

from modtool.app.core.flow import possible_endings, why_unsure
from modtool.app.core.open_game import OpenGame
from modtool.app.review.end_game import end_game
from modtool.host.core.situation import HostMove, NextAction, Option, Question, Situation, final_move
from modtool.variants import mechanics_of

_PLAYED_ON = "played-on"


@dataclass(frozen=True)
class _PlayedOn:
    """The moderator has said that nobody has won while just these seats are in play."""

    seats: str


def before(situation: Situation, upcoming: NextAction) -> NextAction:
    """Asks who has won in place of the upcoming action. Moves that can be taken back go ahead meanwhile."""
    game, state = situation.game, situation.game.state
    unsure = mechanics_of(game).unsure_win(game)
    if unsure is None or (isinstance(upcoming, HostMove) and not (upcoming.is_final and upcoming.plan.events)):
        return upcoming
    now = _PlayedOn(", ".join(seat.key for seat in state.living if seat.key not in state.surrendered))
    if now in situation.opened.records.read(_PLAYED_ON, _PlayedOn):
        return upcoming

    def remember(opened: OpenGame) -> None:
        opened.records.write(_PLAYED_ON, [now])

    go_on = situation.option("Nobody has won yet: go on", "the game goes on", job=remember)
    endings = [
        Option(f"End the game: {label}", partial(_ended, situation, winners))
        for label, winners in possible_endings(game, unsure).items()
    ]
    text = str(why_unsure(game, unsure))
    options = (go_on, *endings)
    return Question(text + now.seats, "a ruling is needed.", lambda: text, options, is_hold=False, is_aside=True)


def _ended(situation: Situation, winners: list[str]) -> HostMove:
    return final_move(end_game(situation.opened, winners))
