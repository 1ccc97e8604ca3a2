"""What ending any phase involves: the moderator's word where it is needed, owed shots, the win and the next phase."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from modtool.app.core.flow import possible_endings, why_unsure
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, followed_by
from modtool.app.record import phases, players
from modtool.app.review.end_game import end_game
from modtool.app.setup.pms import role_pms
from modtool.game.events.night import Become
from modtool.game.schedule import next_phase
from modtool.game.state import Seat
from modtool.host.core.clock import deadline_for
from modtool.host.core.day_threads import in_next_days_thread
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, NextAction, Option, Question, Situation, Waiting, final_move
from modtool.host.core.ways_on import full_inbox
from modtool.roles.wins import shots_owed
from modtool.variants import mechanics_of

Ending = Callable[[OpenGame, str | None], Plan]  # the job that ends something, given the game and a format
_PLAYED_ON = "played-on"


def on_approval(situation: Situation, what: str, about: object, ending: Ending) -> NextAction:
    """Ends something at once if the host runs by itself, and otherwise asks the moderator to approve."""
    if question := full_inbox(situation):
        return question
    if situation.auto:
        return situation.final(ending, None)

    def prepared() -> str:
        plan = ending(situation.opened, "text")
        pms = [situation.as_shown(text) for text in plan.outgoing if text.recipient]
        told = map(str, plan.objections)
        return "\n\n".join([f"{what.capitalize()} is ready. This would be posted:", plan.post.strip(), *pms, *told])

    if situation.game.rules.day_threads:
        ending(situation.opened, None)  # it says so if the next day's thread is missing
    option = Option("Approve it", partial(situation.final, ending, None))
    decided = f"{what}/{len(situation.game.events)}/{about}"
    return Question(decided, f"{what} is ready.", prepared, (option,), is_hold=False, is_ready=True)


def with_new_roles(opened: OpenGame, plan: Plan) -> Plan:
    """The plan, with a role PM for each player whose role it changes. A night's results need none."""
    for name in dict.fromkeys(event.player for event in plan.events if isinstance(event, Become)):
        plan = followed_by(opened, plan, partial(role_pms, player=name))
    return plan


def between_phases(situation: Situation) -> NextAction | None:
    """The next action for an owed shot, a win or a phase that has ended. None while a phase is running."""
    game = situation.game
    if owed := shots_owed(game):
        return _owed_shot(situation, owed[0])
    if situation.game.state.has_roles and (win := mechanics_of(game).win(game)):
        return on_approval(situation, "the last post", win, lambda opened, format: end_game(opened, format=format))
    if not game.state.ended:
        return None
    return on_approval(situation, f"the start of the {next_phase(game)}", "", begin_next_phase)


def next_phase_begun(situation: Situation) -> HostMove:
    return situation.final(begin_next_phase)


def begin_next_phase(opened: OpenGame, format: str | None = None) -> Plan:
    game = opened.game
    if game.state.phase == "setup" and mechanics_of(game).acts_before_the_game:
        return phases.night(opened, number=0, deadline=deadline_for(game, "night"), format=format)
    begin = phases.day if next_phase(game) == "day" else phases.night
    return begin(in_next_days_thread(opened), deadline=deadline_for(game, next_phase(game)), format=format)


def shot(situation: Situation, shooter: Seat, target: str | None) -> HostMove:
    return final_move(with_new_roles(situation.opened, players.shot(situation.opened, shooter.name, target)))


def _owed_shot(situation: Situation, shooter: Seat) -> NextAction:
    key = situation.key(Key.CALL_TO_SHOOT, shooter.name)
    if key not in situation.receipts_by_key:
        return situation.sending("a shot is owed", [situation.to_player(key, shooter.name, "last-shot")])
    due = situation.receipts_by_key[key].made + situation.game.rules.confirm_within.total_seconds()
    if situation.now.timestamp() <= due:
        return Waiting("Waiting for a player's last action.")
    living = situation.game.state.living
    options = [Option(f"They shoot {seat.name}", partial(shot, situation, shooter, seat.name)) for seat in living]
    passing = Option("They pass", partial(shot, situation, shooter, None))
    text = f"{shooter.name} may take someone with them, and has not answered."
    return Question(key, "a last action is missing.", lambda: text, (passing, *options), fallback=passing)


@dataclass(frozen=True)
class _PlayedOn:
    """The moderator has said that nobody has won while just these seats are in play."""

    seats: str


def unless_won(situation: Situation, upcoming: NextAction) -> NextAction:
    """The upcoming action, or a question if only the moderator can judge a win. Moves that can be undone go ahead."""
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
        Option(f"End the game: {label}", partial(situation.final, end_game, winners))
        for label, winners in possible_endings(game, unsure).items()
    ]
    text = str(why_unsure(game, unsure))
    options = (go_on, *endings)
    return Question(text + now.seats, "a ruling is needed.", lambda: text, options, is_hold=False, is_aside=True)
