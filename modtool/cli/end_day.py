"""modtool end-day"""

import click

from modtool.cli.common import command_line, commit_option, copy_option, format_option, now, open_ledger, paste
from modtool.cli.counting import Counted, Source, load_count, source_options
from modtool.cli.doubts import tell_moderator
from modtool.cli.flow import deadline_option, note_new_roles, note_preview, note_win, phase_events, require_playable
from modtool.cli.recording import Place, recorded
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.ledger import Ledger
from modtool.game.schedule import next_phase
from modtool.night.history import follow_on
from modtool.render.announcements import render_deaths, render_phase
from modtool.render.count import render_count
from modtool.rules.dusk import closing_events
from modtool.rules.outcome import Outcome
from modtool.rules.wins import shots_owed
from modtool.variants import mechanics_of


@click.command("end-day")
@commit_option
@click.option("--now", "early", is_flag=True, help="End the day as its deadline would, without waiting for it.")
@deadline_option
@format_option()
@copy_option
@source_options()
def end_day(source: Source, commit: bool, early: bool, deadline: str | None, format: str | None, copy: bool) -> None:
    """Close the vote: final count, flip and next deadline.

    It shows the post and changes nothing, until you add --commit. It refuses while the count is not settled.
    Where votes are sent in private, give the ballots file as THREAD.

    \b
    Examples:
      modtool end-day
      modtool end-day --commit --copy
    """
    ledger = open_ledger(source.game_path)
    state = ledger.game.state
    if state.phase != "day" or state.ended:
        raise ModtoolError(f"No day is running. See what comes next with: {command_line(ledger.path, 'status')}")
    require_playable(ledger.game)
    counted, mechanics = load_count(source, close=early), mechanics_of(ledger.game)
    outcome = _final_outcome(counted)
    place = Place.after(counted.count.last_post if ledger.game.rules.voting == "thread" else None)
    events = _events(counted, ledger, outcome, place, deadline)

    after, renderer = ledger.preview(events), counted.renderer(format)
    parts = [render_count(counted.count, renderer), render_deaths(ledger.game, events, renderer)]
    if not after.state.ended and not mechanics.win(after):
        goes_on = (after.state.phase, after.state.number) == ("day", state.number)
        parts.append(render_phase(after, renderer, now(), goes_on=goes_on))
    paste("\n".join(filter(None, parts)), copy and commit)
    if commit:
        dead = ", ".join(s.name for s in counted.count.state.living if not after.state[s.key].alive)
        ledger = recorded(ledger, events, f"the vote of day {state.number} killed {dead or 'nobody'}")
        note_new_roles(ledger, events)
        note_win(ledger)
    else:
        note_win(ledger, after)
        note_preview()


def _final_outcome(counted: Counted) -> Outcome:
    tell_moderator(counted)
    count = counted.count
    if not count.settled:
        raise ModtoolError("The day cannot end while its count is not settled. See the warning above.")
    if count.outcome is None:
        why = "the deadline has not passed" if count.day.deadline else "it has no deadline"
        raise ModtoolError(
            f"Day {count.day.number} is still open: nobody is hammered, and {why}. To end it, add --now."
        )
    return count.outcome


def _events(counted: Counted, ledger: Ledger, outcome: Outcome, place: Place, deadline: str | None) -> list[Event]:
    deaths, closing = closing_events(counted.count, outcome)
    events = place.holding([*deaths, *follow_on(ledger.game, deaths), *closing])
    after = ledger.preview(events)
    # A vengeful shot comes first, since it changes who is there for the next phase.
    if after.state.ended and not shots_owed(after) and not mechanics_of(after).win(after):
        events += place.holding(phase_events(after, next_phase(after), place.time, deadline))
    return events
