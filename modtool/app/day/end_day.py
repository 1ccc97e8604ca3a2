"""Closing the vote: the final count, the flips and the next phase."""

from dataclasses import replace

from modtool.app.core.checks import require_playable, require_running_day
from modtool.app.core.flow import forecast, new_role_notes, phase_deadline, phase_events, possible_pardons, what_follows
from modtool.app.core.loader import Loaded, Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import post, receipts
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.day.doubts import count_notes
from modtool.app.day.open_actions import unrecorded_actions
from modtool.app.plans import Plan, if_steps_are_gone, recording
from modtool.app.record.places import Place
from modtool.day.dusk import closing_events
from modtool.day.outcome import Outcome
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.phases import Dusk
from modtool.game.model import Game
from modtool.game.schedule import next_phase, rules_of_next
from modtool.night.by_day import dying_of_poison, pardoned_today
from modtool.night.history import follow_on
from modtool.notes import Note, fix
from modtool.render.announcements import render_day_end
from modtool.render.count import render_count
from modtool.render.marked import one_post, own_story
from modtool.roles.wins import shots_owed
from modtool.variants import mechanics_of


def end_day(
    opened: OpenGame,
    *,
    early: bool = False,
    deadline: str | None = None,
    format: str | None = None,
    story: str | None = None,
    has_asked: bool = False,
) -> Plan:
    """The plan that ends the day. `early` ends it as its deadline would. `deadline` is the next phase's, as typed.

    `has_asked` says that the moderator has already been asked about actions in the thread.
    """
    game, day = opened.game, opened.game.state.number
    require_running_day(game)
    require_playable(game)
    loaded = load_count(opened, Scope(close=early))
    events, deadline_notes = _events(loaded, _final_outcome(loaded), deadline)
    after = opened.ledger.preview(events)
    dead = [seat.name for seat in loaded.count.state.living if not after.state[seat.key].alive]
    summary = f"the vote of day {day} killed {', '.join(dead) or 'nobody'}"
    unrecorded = () if has_asked else unrecorded_actions(opened, loaded.count)
    return replace(
        recording(opened, events, summary, *new_role_notes(events), *what_follows(after)),
        outgoing=(_post(loaded, events, after, format, story),),
        notes=(*count_notes(loaded), *deadline_notes, *if_steps_are_gone(opened)),
        if_previewed=(*unrecorded, *possible_pardons(game, events), *forecast(after)),
        about=f"The end of day {day}",
    )


def _final_outcome(loaded: Loaded) -> Outcome:
    count = loaded.count
    if not count.settled:
        unsettled = "The day cannot end while its count is not settled. See the warning above."
        raise ModtoolError(unsettled, notes=count_notes(loaded))
    if count.outcome is None:
        why = "the deadline has not passed" if count.day.deadline else "it has no deadline"
        end_it = fix("End it all the same", "end-day", thread=loaded.opened.thread, early=True)
        still_open = f"Day {count.day.number} is still open: nobody is hammered, and {why}."
        raise ModtoolError(still_open, end_it, notes=count_notes(loaded))
    return count.outcome


def _events(loaded: Loaded, outcome: Outcome, deadline: str | None) -> tuple[list[Event], list[Note]]:
    game, now = loaded.game, loaded.opened.now()
    place = Place.after(loaded.count.last_post if game.rules.voting == "thread" else None, now)
    outcome = replace(outcome, targets=tuple(key for key in outcome.targets if key not in pardoned_today(game)))
    deaths, closing = closing_events(loaded.count, outcome)
    if any(isinstance(event, Dusk) for event in closing):
        deaths += dying_of_poison(game, deaths)
    events = place.holding([*deaths, *follow_on(game, deaths), *closing])
    after = loaded.opened.ledger.preview(events)
    # A vengeful shot comes first, since it changes who is there for the next phase.
    if not after.state.ended or shots_owed(after) or mechanics_of(after).win(after):
        return events, []
    if game.rules.day_threads and next_phase(after) == "day":
        return events, []  # the next day needs its thread
    due, notes = phase_deadline(deadline, rules_of_next(after, next_phase(after)), next_phase(after), now, now)
    if next_phase(after) == "day" and place.after_id:  # the vote ends with the posts counted, but a day begins now
        place = replace(place, by_time=loaded.thread.may_have_gone_on)
    return [*events, *place.holding(phase_events(after, next_phase(after), due))], notes


def _post(loaded: Loaded, events: list[Event], after: Game, format: str | None, story: str | None) -> Outgoing:
    game, renderer = loaded.game, loaded.renderer(format)
    ending = render_day_end(game, events, after, renderer, loaded.opened.now())
    count = "" if ending and _is_count_posted(loaded) else render_count(loaded.count, renderer, final=True)
    above = one_post(count, own_story(story))
    return post(f"day-{game.state.number}/end/{len(game.events)}", ending, game, above=above)


def _is_count_posted(loaded: Loaded) -> bool:
    """True if the host has posted this very count when the vote ended, whatever has been said in the thread since."""
    texts = (one for one in receipts(loaded.opened.records) if one.kind is Kind.FINAL_COUNT and not one.void)
    if not (last := [one for one in texts if one.has_arrived][-1:]):
        return False
    lines = render_count(replace(loaded.count, last_post=None), loaded.renderer(None)).splitlines()
    return set(lines) <= set(last[0].body.splitlines())
