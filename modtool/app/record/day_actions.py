"""An action by day, from the thread or a PM: a kill, an attack, an investigation or a pardon."""

from dataclasses import replace

from modtool.app.core import outbox
from modtool.app.core.checks import require_running_day, require_sound_roles
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.app.record.places import Placement, placement, voted_out
from modtool.app.record.players import killing
from modtool.errors import ModtoolError
from modtool.game.events.night import DayAction
from modtool.game.model import Game
from modtool.night.actors import Action
from modtool.night.by_day import ATTACK, actions_on, pardoned_today, read_day_action, resolve_day_action
from modtool.notes import NEXT, fix, info, secret
from modtool.phrasebook import phrase
from modtool.render.night import day_message


def day_action(
    opened: OpenGame, player: str, words: str, *, post: int | None = None, format: str | None = None
) -> Plan:
    """Resolves a player's own `words`, such as "investigate Bob". The plan has a post, a PM to them, or neither."""
    game = opened.game
    require_running_day(game)
    require_sound_roles(opened)
    action = read_day_action(game, game.state.living_seat(player), words)
    where = placement(opened, post)
    _require_right_moment(where, action)
    record, spent, death = resolve_day_action(game, action)
    events, reason = [*spent, record], secret("record.action-outcome", action=str(action), why=record.why)
    key = f"day-{game.state.number}/{record.ability}/{record.player}"
    if record.outcome == "pardoned":
        return where.recording(events, str(action), info("record.announced-at-dusk", fix(NEXT, "end-day")))
    if record.outcome == "learned":
        plan = where.recording(events, str(action), secret("record.for-one-player", player=record.player))
        message = day_message(game, record, opened.pm_renderer(format), opened.pm_renderer("text"))
        return replace(plan, outgoing=(outbox.pm(key, message),))
    plan = killing(where, events, death, format) if death else where.recording(events, str(action))
    text = outbox.post(key, plan.post, game, above=_announcement(opened, action, record, format))
    outgoing = (text,) if text.body else ()
    return replace(plan, outgoing=outgoing, once_committed=(reason, *plan.once_committed))


def _require_right_moment(where: Placement, action: Action) -> None:
    game, target = where.opened.game, action.targets[0]
    condemned = [seat.key for seat in voted_out(where.opened)]
    if action.does("pardon"):
        if target.seat.key not in condemned or target.seat.key in pardoned_today(game):
            raise ModtoolError(f"{target.name} is not about to be voted out, so cannot be pardoned.")
    elif condemned and where.post is None:
        raise ModtoolError(phrase("record.vote-is-over"))
    if action.ability is ATTACK and where.post is not None and (later := _attack_after(game, where.post)):
        out_of_order = f"Attacks count in the order of their posts, and {later.player}'s later one is recorded."
        raise ModtoolError(out_of_order, fix("First take that back", "undo"))


def _attack_after(game: Game, post: int) -> DayAction | None:
    attacks = (event for event, _, _ in actions_on(game, game.state.number) if event.ability == ATTACK.name)
    return next((attack for attack in attacks if (attack.post or 0) > post), None)


def _announcement(opened: OpenGame, action: Action, record: DayAction, format: str | None) -> str:
    """The words for an attack or a desperado's shot, which are made in the open. An absorbed hit reads as a miss."""
    if action.ability is not ATTACK and not action.does("challenge"):
        return ""
    view = {"player": record.player, "target": record.target, "hit": record.outcome == "killed"}
    return opened.renderer(format).render("day-attack", **view)
