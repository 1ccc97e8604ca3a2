"""Recording what players do by day, and what happens to them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from modtool.activity.absences import absences_of, read_when
from modtool.activity.prods import prods_of, who_may_replace
from modtool.app.core import outbox
from modtool.app.core.checks import require_running_day, require_sound_roles
from modtool.app.core.flow import new_role_notes, what_follows
from modtool.app.core.identity import notice_new_name
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, recording, sending
from modtool.app.record import rule_to_set
from modtool.app.record.places import Placement, placement, voted_out
from modtool.app.texts.chat_invitations import invited
from modtool.app.texts.role_texts import check_roles, role_texts
from modtool.errors import ModtoolError, WrongUse
from modtool.game.events import Event
from modtool.game.events.night import DayAction, Use
from modtool.game.events.seats import Away, Cause, Death, Howl, ModifierChange, Prod, Replace, Surrender
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.night.actors import Action
from modtool.night.by_day import ATTACK, actions_on, pardoned_today, read_day_action, resolve_day_action
from modtool.night.history import day_shot, follow_on
from modtool.notes import NEXT, Note, fix, info, objection, secret
from modtool.phrasebook import SettingKey, phrase
from modtool.render.announcements import render_deaths
from modtool.render.messages import Message
from modtool.render.night import day_message
from modtool.render.prod import render_prod
from modtool.roles.definitions import MAFIA, WEREWOLF_PACK, modifier_named
from modtool.roles.seats import has_team, team_of
from modtool.roles.wins import shots_owed
from modtool.settings import Rules
from modtool.times import ORDINAL, show_time


def death(
    opened: OpenGame, player: str, *, cause: Cause | None = None, post: int | None = None, format: str | None = None
) -> Plan:
    notice_new_name(opened, player)
    game = opened.game
    seat = game.state.seat_named(player)
    if cause == "left" and not seat.alive:
        text = render_deaths(game, [Death(player=seat.name, cause=cause)], opened.renderer(format))
        already = info("record.already-dead", player=seat.name)
        return sending(opened, [outbox.post(f"left/{seat.name}", text, game)], [already])
    if cause is None and seat in voted_out(opened):
        cause = "lynch"
    return killing(placement(opened, post), [], Death(player=game.state.living_seat(player).name, cause=cause), format)


def shot(
    opened: OpenGame, shooter: str, target: str | None = None, *, post: int | None = None, format: str | None = None
) -> Plan:
    """Spends a day kill or a vengeful shot. With no target, nobody dies."""
    game = opened.game
    seat = game.state.seat_named(shooter)
    if seat.key in (owed.key for owed in shots_owed(game)):
        use = Use(player=seat.name, ability="vengeful")
    elif not seat.alive or game.state.phase != "day":
        raise ModtoolError(f"{seat.name} cannot shoot now: a day kill needs a living player and a running day.")
    else:
        use = day_shot(game, seat)
    where = placement(opened, post)
    if target is None:
        following = what_follows(opened.ledger.preview([use]))
        return where.recording([use], f"{seat.name}'s shot is spent on nobody", *following)
    return killing(where, [use], Death(player=game.state.living_seat(target).name, cause="shot"), format)


def killing(where: Placement, before: Sequence[Event], first: Death, format: str | None) -> Plan:
    """Records the events `before`, then a death and those that follow from it, and announces the deaths."""
    opened, game = where.opened, where.opened.game
    events = [*before, first, *follow_on(game, [first])]
    dead = [event.player for event in events if isinstance(event, Death)]
    told = [*new_role_notes(events), *what_follows(opened.ledger.preview(where.place.holding(events)))]
    if game.state.phase == "day" and first.cause != "lynch" and (so_far := where.guessed_after):
        told.insert(0, objection("record.votes-stand", fix("First take it back", "undo"), so_far=so_far))
    plan = where.recording(events, f"{' and '.join(dead)} {'is' if len(dead) == 1 else 'are'} dead", *told)
    return _announced(plan, f"death/{first.player}", render_deaths(game, events, opened.renderer(format)), game)


def replacement(
    opened: OpenGame, player: str, substitute: str | None = None, *, post: int | None = None, format: str | None = None
) -> Plan:
    """Gives a seat to a substitute. With no post it holds from now on, so no vote that is cast changes."""
    notice_new_name(opened, player)
    game = opened.game
    seat, where = game.state.living_seat(player), placement(opened, post)
    author = next((one.author for one in where.posts if one.number == post), None)
    substitute = author if substitute is None else substitute.strip()
    if substitute is None:
        raise WrongUse(phrase("record.name-the-substitute"))
    if game.is_moderator(substitute):
        raise ModtoolError(f"{substitute} is a moderator, so cannot take a seat.")
    if same_name(substitute) == same_name(seat.name):
        raise ModtoolError(f"{seat.name} already holds that seat.")
    event, told = Replace(player=seat.name, by=substitute), _substitute_notes(game, seat, substitute)
    plan = where.recording([event], f"{substitute} replaces {seat.name}", *told)
    text = opened.renderer(format).render("replacement", player=seat.name, substitute=substitute)
    return _announced(plan, f"replacement/{len(game.events_of(Replace)) + 1}", text, game)


def with_role_pm(opened: OpenGame, replacement: Plan) -> Plan:
    """The replacement with the substitute's role PM, if the game has roles."""
    if not opened.game.state.has_roles:
        return replacement
    after = opened.with_same_posts([*opened.assumed, *replacement.events])
    check_roles(after)
    substitute = next(event.by for event in replacement.events if isinstance(event, Replace))
    role_pm = role_texts(after, after.game, [after.game.state.seat_named(substitute)])
    told = tuple(note for note in replacement.once_committed if note.code != "core.only-fixes")
    return replace(replacement, outgoing=(*replacement.outgoing, *role_pm), once_committed=told)


def _substitute_notes(game: Game, seat: Seat, substitute: str) -> Iterator[Note]:
    elsewhere = {same_name(name) for other in game.state.seats if other.key != seat.key for name in other.names}
    if same_name(substitute) in elsewhere:
        yield objection("record.second-seat", fix("If that is a slip, take it back", "undo"), substitute=substitute)
    if same_name(substitute) in map(same_name, invited(game)):
        yield objection("record.has-the-link", fix("If they have read it, take it back", "undo"), substitute=substitute)
    allowed = who_may_replace(game.rules, game.state.number)
    if allowed == "nobody":
        undo, night = fix("To keep to them, take it back", "undo"), game.rules.replace_until
        modkill = fix("Then remove the player", "record death", player=seat.name, cause="modkill")
        yield objection("record.too-late-to-replace", undo, modkill, night=night, setting=SettingKey("replace_until"))
    elif allowed == "no-spectator":
        yield objection("record.no-spectators", fix("If they have, take it back", "undo"), substitute=substitute)
    if seat.role:
        yield info("core.only-fixes", fix("Send their role", "pms", player=substitute))


def modifier(
    opened: OpenGame,
    player: str,
    *,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    vote_weight: int | None = None,
    post: int | None = None,
) -> Plan:
    if not (add or remove or vote_weight is not None):
        raise WrongUse(phrase("record.name-a-modifier"))
    seat = opened.game.state.living_seat(player)
    gained = tuple(modifier_named(name).name for name in add)
    lost = tuple(modifier_named(name).name for name in remove)
    changes = [*(f"gains {name}" for name in gained), *(f"loses {name}" for name in lost)]
    if vote_weight is not None:
        changes.append(f"has a vote that counts {vote_weight}")
    event = ModifierChange(player=seat.name, add=gained, remove=lost, vote_weight=vote_weight)
    return placement(opened, post).recording([event], f"{seat.name} {' and '.join(changes)}")


def surrender(opened: OpenGame, player: str, *, format: str | None = None) -> Plan:
    game = opened.game
    if game.rules.surrender == "off":
        raise ModtoolError(phrase("record.no-surrender", how=rule_to_set("surrender", '"private"')))
    name = game.state.living_seat(player).name
    events = [Surrender(player=name, time=opened.now())]
    plan = recording(opened, events, f"{name} has surrendered", *what_follows(opened.ledger.preview(events)))
    if game.rules.surrender != "public":
        return plan
    return _announced(plan, f"surrender/{name}", opened.renderer(format).render("surrender", player=name), game)


def howl(opened: OpenGame, player: str, message: str, *, format: str | None = None) -> Plan:
    game = opened.game
    if not game.rules.howls:
        raise ModtoolError(phrase("record.no-howls", how=rule_to_set("howls", "true")))
    seat = game.state.living_seat(player)
    if team_of(game, seat) != (WEREWOLF_PACK if has_team(game, WEREWOLF_PACK) else MAFIA):
        raise ModtoolError(f"{seat.name} is no wolf, so cannot howl.")
    plan = recording(opened, [Howl(player=seat.name, text=message, time=opened.now())], "a howl")
    text = opened.renderer(format).render("howl", text=" ".join(message.split()))
    return _announced(plan, f"howl/{len(game.events_of(Howl)) + 1}", text, game)


def _announced(plan: Plan, key: str, text: str, game: Game) -> Plan:
    return replace(plan, outgoing=(outbox.post(key, text, game),))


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
    if action.ability is not ATTACK or where.post is None:
        return
    for later, _, _ in actions_on(game, game.state.number):
        if later.ability == ATTACK.name and (later.post or 0) > where.post:
            out_of_order = f"Attacks count in the order of their posts, and {later.player}'s later one is recorded."
            raise ModtoolError(out_of_order, fix("First take that back", "undo"))


def _announcement(opened: OpenGame, action: Action, record: DayAction, format: str | None) -> str:
    """The words for an attack or a desperado's shot, which are made in the open. An absorbed hit reads as a miss."""
    if action.ability is not ATTACK and not action.does("challenge"):
        return ""
    view = {"player": record.player, "target": record.target, "hit": record.outcome == "killed"}
    return opened.renderer(format).render("day-attack", **view)


def away(opened: OpenGame, player: str, until: str, *, start: str | None = None) -> Plan:
    """Records an absence. `until` is a day, a time or a length of time; or "back", to end one early."""
    game, now = opened.game, opened.now().replace(microsecond=0)
    rules, name = game.rules, game.state.living_seat(player).name
    typed = re.sub(r"(?i)^(?:until|till?|through|for) ", "", until.strip())
    if typed.lower() == "back":
        if not any(since <= now < end for since, end in absences_of(game, name)):
            raise ModtoolError(f"{name} is not recorded as away, so there is no absence to end.")
        return recording(opened, [Away(player=name, since=now, until=now, time=now)], f"{name} is back")
    since = _beginning(start, rules, now) if start else now
    end = read_when(typed, rules, since, end=True)
    if end <= since:
        raise ModtoolError(phrase("record.absence-is-past", end=show_time(end, rules.zone)))
    summary = f"{name} is away from {show_time(since, rules.zone)} until {show_time(end, rules.zone)}"
    return recording(opened, [Away(player=name, since=since, until=end, time=now)], summary)


def _beginning(typed: str, rules: Rules, now: datetime) -> datetime:
    """When an absence begins. A bare weekday or "the 6th" is the last or the next one, whichever is nearer."""
    if ORDINAL.fullmatch(typed.strip()):
        return read_when(typed, rules, now - timedelta(days=15), end=False)
    since = read_when(typed, rules, now, end=False)
    is_weekday = typed.strip().isalpha() and since - now > timedelta(days=3.5)
    return since - timedelta(weeks=1) if is_weekday else since


def prod(opened: OpenGame, player: str, *, format: str | None = None) -> Plan:
    game = opened.game
    seat = game.state.living_seat(player)
    number = len(prods_of(game, seat.name)) + 1
    text = render_prod(game, seat.name, number, opened.pm_renderer(format))
    subject = opened.pm_renderer("text").render("prod-subject", title=game.title, player=seat.name)
    message = Message(seat.name, " ".join(subject.split()), text, seat.email)
    plan = recording(opened, [Prod(player=seat.name, time=opened.now())], f"prod {number} for {seat.name}")
    return replace(plan, outgoing=(outbox.pm(f"prod/{seat.name}/{number}", message),))
