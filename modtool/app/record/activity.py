"""Recording absences and prods."""

from dataclasses import replace
from datetime import datetime, timedelta

from modtool.activity.absences import absences_of, read_when
from modtool.activity.prods import prods_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import pm
from modtool.app.plans import Plan, recording
from modtool.errors import ModtoolError
from modtool.game.events.activity import Away, Prod
from modtool.phrasebook import phrase
from modtool.render.messages import Message
from modtool.render.prod import render_prod
from modtool.settings import Rules
from modtool.times import show_time


def away(opened: OpenGame, player: str, until: str, *, start: str | None = None) -> Plan:
    """Records an absence. `until` is a day, a time or a length of time; or "back", to end one early."""
    game, now = opened.game, opened.now().replace(microsecond=0)
    rules, name = game.rules, game.state.living_seat(player).name
    typed = until.strip().removeprefix("until ").removeprefix("for ")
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
    """When an absence begins. A bare weekday is the last or the next one, whichever is nearer."""
    since = read_when(typed, rules, now, end=False)
    is_weekday = typed.strip().isalpha() and since - now > timedelta(days=3.5)
    return since - timedelta(weeks=1) if is_weekday else since


def prod(opened: OpenGame, player: str, *, format: str | None = None) -> Plan:
    game = opened.game
    seat = game.state.living_seat(player)
    number = len(prods_of(game, seat.name)) + 1
    text = render_prod(game, seat.name, number, opened.renderer(format))
    subject = opened.pm_renderer("text").render("prod-subject", title=game.title, player=seat.name)
    message = Message(seat.name, " ".join(subject.split()), text, seat.email)
    plan = recording(opened, [Prod(player=seat.name, time=opened.now())], f"prod {number} for {seat.name}")
    return replace(plan, outgoing=(pm(f"prod/{seat.name}/{number}", message),))
