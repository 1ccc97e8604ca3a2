"""A choice lapses when its target dies. It had replaced its sender's earlier choice, which does not come back."""

from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.order import order
from modtool.submissions.submission import Submission


def has_lapsed(submission: Submission, target: Seat, game: Game) -> bool:
    """True if it was sent in time and while the target lived, and they have died since."""
    if target.alive or submission.is_late(game) or submission.is_early(game):
        return False
    deaths = (one for one in game.events_of(Death) if game.state.seat_named(one.player).key == target.key)
    return any(death.time and order(submission.when, death.time) == "before" for death in deaths)
