"""Recording what happens to players."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.activity.prods import who_may_replace
from modtool.app.core import outbox
from modtool.app.core.flow import new_role_notes, what_follows
from modtool.app.core.identity import notice_new_name
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, recording, sending
from modtool.app.record.places import Placement, placement, voted_out
from modtool.errors import ModtoolError, WrongUse
from modtool.game.events import Event
from modtool.game.events.night import Use
from modtool.game.events.seats import Cause, Death, Howl, ModifierChange, Replace, Surrender
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.night.history import day_shot, follow_on
from modtool.notes import Note, fix, info, objection
from modtool.render.announcements import render_deaths
from modtool.roles.catalogue import MAFIA, WEREWOLF_PACK, has_team, modifier_named, team_of
from modtool.roles.wins import shots_owed


def death(
    opened: OpenGame, player: str, *, cause: Cause | None = None, post: int | None = None, format: str | None = None
) -> Plan:
    notice_new_name(opened, player)
    game = opened.game
    seat = game.state.seat_named(player)
    if cause == "left" and not seat.alive:
        text = render_deaths(game, [Death(player=seat.name, cause=cause)], opened.renderer(format))
        already = info(f"{seat.name} was already dead, so there is nothing to record.")
        return sending(opened, [outbox.post(f"left/{seat.name}", text, game)], [already])
    if cause is None and seat in voted_out(opened):
        cause = "lynch"
    return killing(placement(opened, post), [], Death(player=game.state.living_seat(player).name, cause=cause), format)


def shot(
    opened: OpenGame, shooter: str, target: str | None = None, *, post: int | None = None, format: str | None = None
) -> Plan:
    """With no target, the shot is spent and nobody dies."""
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
    opened, game = where.opened, where.opened.game
    events = [*before, first, *follow_on(game, [first])]
    dead = [event.player for event in events if isinstance(event, Death)]
    told = [*new_role_notes(events), *what_follows(opened.ledger.preview(where.place.holding(events)))]
    if game.state.phase == "day" and first.cause != "lynch" and (last := where.guessed_after):
        told.insert(0, objection("record.votes-stand", fix("First take it back", "undo"), post=last.number))
    plan = where.recording(events, f"{' and '.join(dead)} {'is' if len(dead) == 1 else 'are'} dead", *told)
    return _announced(plan, f"death/{first.player}", render_deaths(game, events, opened.renderer(format)), game)


def replacement(
    opened: OpenGame, player: str, substitute: str | None = None, *, post: int | None = None, format: str | None = None
) -> Plan:
    """With no post it holds from now on, so that no vote which is already cast changes."""
    notice_new_name(opened, player)
    game = opened.game
    seat, where = game.state.living_seat(player), placement(opened, post)
    substitute = _author_at(where) if substitute is None else substitute.strip()
    if game.is_moderator(substitute):
        raise ModtoolError(f"{substitute} is a moderator, so cannot take a seat.")
    if same_name(substitute) == same_name(seat.name):
        raise ModtoolError(f"{seat.name} already holds that seat.")
    event, told = Replace(player=seat.name, by=substitute), _substitute_notes(game, seat, substitute)
    plan = where.recording([event], f"{substitute} replaces {seat.name}", *told)
    text = opened.renderer(format).render("replacement", player=seat.name, substitute=substitute)
    return _announced(plan, f"replacement/{len(game.events_of(Replace)) + 1}", text, game)


def _author_at(where: Placement) -> str:
    author = next((post.author for post in where.posts if post.number == where.post), None)
    if author is None:
        raise WrongUse("Name the substitute, or give one of their posts with --post.")
    return author


def _substitute_notes(game: Game, seat: Seat, substitute: str) -> Iterator[Note]:
    elsewhere = {same_name(name) for other in game.state.seats if other.key != seat.key for name in other.names}
    if same_name(substitute) in elsewhere:
        knows = f"{substitute} has held another seat in this game, and knows its secrets."
        yield objection(knows, fix("If that is a slip, take it back", "undo"))
    allowed = who_may_replace(game.rules, game.state.number)
    if allowed == "nobody":
        too_late = f"the rules allow no replacement after night {game.rules.replace_until} (replace_until)."
        modkill = fix("Then remove the player", "record death", player=seat.name, cause="modkill")
        yield objection(too_late, fix("To keep to them, take it back", "undo"), modkill)
    elif allowed == "no-spectator":
        barred = f"by now the rules let no spectator replace in. Be sure that {substitute} has not been one."
        yield objection(barred, fix("If they have, take it back", "undo"))
    if seat.role:
        yield info("", fix("Send their role", "pms", player=substitute))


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
        raise WrongUse("Give --add, --remove or --vote-weight.")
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
        raise ModtoolError('This game has no surrender. To allow it, set under [rules]: surrender = "private"')
    name = game.state.living_seat(player).name
    events = [Surrender(player=name, time=opened.now())]
    plan = recording(opened, events, f"{name} has surrendered", *what_follows(opened.ledger.preview(events)))
    if game.rules.surrender != "public":
        return plan
    return _announced(plan, f"surrender/{name}", opened.renderer(format).render("surrender", player=name), game)


def howl(opened: OpenGame, player: str, message: str, *, format: str | None = None) -> Plan:
    game = opened.game
    if not game.rules.howls:
        raise ModtoolError("This game has no howls. To allow them, set under [rules]: howls = true")
    seat = game.state.living_seat(player)
    if team_of(game, seat) != (WEREWOLF_PACK if has_team(game, WEREWOLF_PACK) else MAFIA):
        raise ModtoolError(f"{seat.name} is no wolf, so cannot howl.")
    plan = recording(opened, [Howl(player=seat.name, text=message, time=opened.now())], "a howl")
    text = opened.renderer(format).render("howl", text=" ".join(message.split()))
    return _announced(plan, f"howl/{len(game.events_of(Howl)) + 1}", text, game)


def _announced(plan: Plan, key: str, text: str, game: Game) -> Plan:
    return replace(plan, outgoing=(outbox.post(key, text, game),))
