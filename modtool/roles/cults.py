"""What becomes of a cult once its leader is dead."""

from collections.abc import Sequence

from modtool.game.events.night import Become
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.definitions import TOWN, team_in
from modtool.roles.seats import abilities_of, team_of


def is_cultist(game: Game, seat: Seat) -> bool:
    return team_in(game, team_of(game, seat) or TOWN).wins == "half"


def lost_leader(game: Game, seat: Seat, also_dead: Sequence[str] = ()) -> Seat | None:
    """The leader of the seat's cult, if it had one and has none alive."""
    if not is_cultist(game, seat):
        return None
    leaders = [
        member
        for member in game.state.seats
        if team_of(game, member) == team_of(game, seat) and any("recruit" in a.does for a in abilities_of(game, member))
    ]
    if any(leader.alive and leader.key not in also_dead for leader in leaders):
        return None
    return next(iter(leaders), None)


def doomed_cultists(game: Game, also_dead: Sequence[str] = ()) -> list[Seat]:
    """The cultists who die with their leader, once the seats with these keys are dead too."""
    if game.rules.leaderless_cult != "dies":
        return []
    return [seat for seat in game.state.living if seat.key not in also_dead and lost_leader(game, seat, also_dead)]


def is_heir(game: Game, seat: Seat) -> bool:
    """Whether no living member joined before the seat. Of those who began in the cult, the roster's first."""
    converts = (then.seat_named(one.player).key for one, then in game.replay_of(Become) if one.cause == "converted")
    joined = {key: place for place, key in enumerate(converts)}
    members = [member for member in game.state.living if team_of(game, member) == team_of(game, seat)]
    return min(members, key=lambda member: joined.get(member.key, -1)).key == seat.key
