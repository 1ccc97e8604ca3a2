"""Recording days, nights and their clock."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from modtool.app.core import outbox
from modtool.app.core.flow import phase_deadline, phase_events, typed_deadline
from modtool.app.core.loader import Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import messages_now
from modtool.app.plans import Plan, recording, sending
from modtool.app.record import rule_to_set
from modtool.app.record.places import placement, voted_out
from modtool.errors import ModtoolError, WrongUse
from modtool.game.events import Event
from modtool.game.events.phases import Day, Deadline, Done, Pause
from modtool.game.model import Game
from modtool.game.schedule import PhaseName, after_playing, paused, rules_of_next, time_played
from modtool.game.state import Seat, same_name
from modtool.game.timeline import days_of, is_lynch, thread_of
from modtool.notes import Blank, Note, fix, info, objection
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.render.announcements import render_phase
from modtool.render.marked import own_story
from modtool.roles.wins import shots_owed
from modtool.times import parse_duration, show_duration, show_time
from modtool.variants import mechanics_of
from modtool.words.agreeing import says_done


def _begin(
    phase: PhaseName,
    opened: OpenGame,
    *,
    number: int | None = None,
    deadline: str | None = None,
    post: int | None = None,
    format: str | None = None,
    story: str | None = None,
) -> Plan:
    """Starts a day or a night. If the game was opened with another thread, a day's votes are in that one."""
    elsewhere = _day_in_another_thread(opened, "record day") if phase == "day" else None
    where = placement(opened, post, elsewhere)
    if post is None and opened.game.rules.day_threads and where.posts and elsewhere:
        where = replace(where, post=where.posts[0].number, notes=())  # the whole of a new thread is its day's
    doomed = voted_out(replace(opened, thread=None) if elsewhere else opened)

    game = opened.game
    due, notes = phase_deadline(deadline, rules_of_next(game, phase, number), phase, where.place.time, opened.now())
    events = phase_events(game, phase, due, number, _own_thread(opened) if phase == "day" else None)
    after = opened.ledger.preview(where.place.holding(events))
    text = render_phase(after, opened.renderer(format), opened.now())
    told = [info("record.deadline-is", due=show_time(due, game.rules.zone))] if due else []
    told += _roles_untold(opened)
    if skipped := _skipped_by(game, phase, doomed):
        what, job = skipped
        undo = fix("If this is a slip, do not post it, and take it back", "undo")
        told.append(objection(what, undo, fix("Then go on", job)))
    if phase == "day" and (so_far := where.guessed_after):
        told.append(objection("record.votes-lost", fix("First take it back", "undo"), so_far=so_far))
    plan = where.recording(events, f"{phase} {after.state.number} runs", *told)
    opening = outbox.post(f"{phase}-{after.state.number}/start", text, after, story=own_story(story))
    return replace(plan, outgoing=(opening,), notes=(*plan.notes, *notes))


day, night = partial(_begin, "day"), partial(_begin, "night")


def day_after(opened: OpenGame, dawn: Game, deadline: str | None) -> tuple[list[Event], list[Note]]:
    """The events that open the day, from the thread's next post. `dawn` is the game with its night resolved."""
    where = placement(opened, None, _day_in_another_thread(opened, "night", actions=Blank("ACTIONS"), open_day=True))
    due, notes = phase_deadline(deadline, rules_of_next(dawn, "day"), "day", where.place.time, opened.now())
    events = phase_events(dawn, "day", due, thread=_own_thread(opened))
    return where.place.holding(events), [*where.notes, *notes]


def _day_in_another_thread(opened: OpenGame, job: str, **arguments: object) -> Day | None:
    """The coming day, unless its votes are in the same thread as yesterday's. `job` is the one that starts it."""
    game, days = opened.game, days_of(opened.game)
    today = Day(number=0, thread=_own_thread(opened))
    moves = not days or thread_of(game, days[-1]) != thread_of(game, today)
    if game.rules.day_threads and game.events_of(Day) and not (opened.thread and moves):
        give_it = fix("Open it on the forum, and give its address", job, **arguments, thread=Blank("NEW_THREAD"))
        raise ModtoolError(phrase("record.needs-new-thread", setting=SettingKey("day_threads")), give_it)
    return today if moves else None


def _own_thread(opened: OpenGame) -> str | None:
    game, days = opened.game, days_of(opened.game)
    given = opened.thread and opened.as_stored(opened.thread)
    if given != (game.vote_thread or game.thread):
        return given
    return None if given or not days else days[-1].thread  # a game that names no thread stays in yesterday's


def _roles_untold(opened: OpenGame) -> Iterator[Note]:
    """Objects to starting a game whose role PMs were never made. The moderator may have written their own."""
    state = opened.game.state
    begins = opened.venue and state.phase == "setup" and state.has_roles
    if begins and not any(text.states == "role" for text in outbox.receipts(opened.records)):
        yield objection("record.no-role-pms", fix("Unless you have sent your own, send them", "pms", send=True))


def _skipped_by(game: Game, phase: PhaseName, doomed: Sequence[Seat]) -> tuple[Phrase, str] | None:
    """What starting this phase passes over, and the job for that. A moderator who only counts votes may skip."""
    state = game.state
    if doomed:
        return phrase("record.skips-lynch", players=[seat.name for seat in doomed], count=len(doomed)), "end-day"
    if shots_owed(game):
        return phrase("record.skips-shot"), "record shot"
    if not state.has_roles:
        return None
    if state.phase != "setup" and mechanics_of(game).win(game):
        return phrase("record.skips-win"), "end-game"
    lynched = any(is_lynch(event) and then.number == state.number for event, then in game.replay())
    if state.number and not state.ended and not (state.phase == "day" and phase == "night" and lynched):
        unresolved = phrase("record.skips-phase", phase=state.phase.capitalize(), number=state.number)
        return unresolved, "night" if state.phase == "night" else "end-day"
    return None


def deadline(opened: OpenGame, when: str, *, post: int | None = None) -> Plan:
    """Changes the deadline. `when` is a time; or +LENGTH to extend it; or "pause", "resume" or "none"."""
    game, typed, now = opened.game, when.strip(), opened.now()
    if typed.lower() == "pause":
        running = running_deadline(opened)
        if running is None or running <= now:
            raise ModtoolError("No clock is running, so there is nothing to pause.")
        left = timedelta(seconds=int(time_played(now, running, game.rules).total_seconds()))
        summary = f"the clock is paused with {show_duration(left)} left"
        return placement(opened, post).recording([Pause(left=left)], summary)
    due, notes = _new_deadline(opened, typed, now)
    summary = f"the deadline is {show_time(due, game.rules.zone)}" if due else "there is no deadline"
    return placement(opened, post).recording([Deadline(deadline=due)], summary, *notes)


def running_deadline(opened: OpenGame) -> datetime | None:
    """The deadline that holds now. Where players may vote to extend the day, only the thread tells it."""
    game = opened.game
    if game.state.phase == "day" and game.rules_at(game.state).extend_votes != "off":
        return load(opened, Scope()).count.day.deadline
    return game.state.deadline


def _new_deadline(opened: OpenGame, typed: str, now: datetime) -> tuple[datetime | None, list[Note]]:
    game = opened.game
    if typed.lower() == "resume":
        if (pause := paused(game)) is None:
            raise ModtoolError("The clock is not paused.")
        return after_playing(pause.left, now, game.rules), []
    extension = parse_duration(typed[1:]) if typed.startswith("+") else None
    if extension is None:
        return typed_deadline(typed, game.rules, now)
    if (running := running_deadline(opened)) is None:
        raise ModtoolError("There is no deadline to extend. Give a time, such as: in 24 hours")
    return after_playing(extension, running, game.rules), []


def newly_done(opened: OpenGame, players: Sequence[str] = ()) -> Plan:
    """Records as done these players, and those who have said so by PM in this phase."""
    if not (players or opened.inbox):
        raise WrongUse(phrase("record.name-who-is-done"))
    state = opened.game.state
    sent = (one for one in messages_now(opened) if not (one.problem or one.is_typed))
    senders = {same_name(one.sender) for one in sent if says_done("\n".join(one.own_lines))}
    seats = [*map(state.living_seat, players), *(seat for seat in state.living if same_name(seat.name) in senders)]
    names = list(dict.fromkeys(seat.name for seat in seats if seat.key not in state.done)) or players
    return done(opened, names) if names else sending(opened, [], [info("record.nobody-else-done")])


def done(opened: OpenGame, players: Sequence[str]) -> Plan:
    if opened.game.rules.confirmations == "off":
        raise ModtoolError(phrase("record.no-confirmations", how=rule_to_set("confirmations", '"private"')))
    events = [Done(player=opened.game.state.living_seat(player).name, time=opened.now()) for player in players]
    state = opened.ledger.preview(events).state
    if state.all_done:
        told = info("record.all-done", fix(f"End the {state.phase}", "end-day" if state.phase == "day" else "night"))
    else:
        told = info("record.not-yet-done", players=[seat.name for seat in state.living if seat.key not in state.done])
    return recording(opened, events, f"{', '.join(event.player for event in events)} confirmed", told)
