"""A running day: ending it when the vote is settled, and asking when it is not."""

from dataclasses import replace

from modtool.app.core.loader import Loaded, Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import digest
from modtool.app.day.doubts import count_notes
from modtool.app.day.end_day import end_day
from modtool.app.plans import Plan
from modtool.game.schedule import next_phase
from modtool.host.core import clock, consequences, ways_on
from modtool.host.core.keys import Key
from modtool.host.core.phase_ends import on_approval, with_new_roles
from modtool.host.core.readings import is_ballot_of
from modtool.host.core.situation import HostMove, NextAction, Question, Situation, Waiting, moment
from modtool.host.day.day_actions import made_in_the_thread, unheeded_power, unsure_order
from modtool.render.count import render_count
from modtool.times import show_time


def next_action(situation: Situation) -> NextAction:
    game, state = situation.game, situation.game.state
    if situation.auto and state.deadline is None and (usual := clock.deadline_for(game, "day")):
        return clock.changed(situation, usual)
    is_private = game.rules.voting == "private"
    loaded = load_count(situation.opened, Scope()) if is_private else situation.loaded
    count = loaded.count
    reads_bold_actions = situation.auto and state.has_roles and not is_private
    if reads_bold_actions and (action := next(made_in_the_thread(situation), None)):
        return action
    if situation.auto and (question := unsure_order(situation)):
        return question
    if count.time_questions:
        return consequences.by_day(situation, ways_on.of_time_question(situation, count.time_questions[0]))
    # A player whose PM was unclear has been told, and has until the deadline to mend it.
    if not count.settled and (count.outcome or not is_private):
        return _unsettled(situation, loaded)
    if count.outcome is None:
        due = count.day.deadline
        until = f" until {show_time(due, game.rules.zone)}" if due else ""
        return Waiting(f"Counting the votes{until}.", due)
    if question := unheeded_power(situation, count):
        return question
    result = (count.outcome.by, count.outcome.targets)
    key = situation.key(Key.FINAL_COUNT, digest(result))
    twilight, final_count = game.rules.pardon_time, situation.receipts_by_key.get(key)
    if (twilight or not situation.auto) and final_count is None:
        return _vote_is_over(situation, loaded, key)
    if twilight and final_count:  # it lasts as long whether or not anyone could pardon, or has
        dusk = moment(final_count.tried or final_count.made) + twilight
        if situation.now <= dusk:
            return Waiting(f"It is twilight until {show_time(dusk, game.rules.zone)}.", dusk)
    return on_approval(situation, "the end of the day", result, ended_day)


def ended_day(opened: OpenGame, format: str | None = None, *, early: bool = False) -> Plan:
    deadline = clock.deadline_for(opened.game, next_phase(opened.game))
    return with_new_roles(opened, end_day(opened, early=early, deadline=deadline, format=format, has_asked=not early))


def _vote_is_over(situation: Situation, loaded: Loaded, key: str) -> HostMove:
    stop = situation.notice(key, "stop")
    body = f"{render_count(loaded.count, loaded.renderer(None))}\n{stop.body}"
    return situation.sending("the vote is over", [replace(stop, body=body)], is_final=True)


def _unsettled(situation: Situation, loaded: Loaded) -> Question:
    """Asks about the latest doubt alone, since its answer may settle the count."""
    notes = list(count_notes(loaded))
    questions = [note for note in notes if note.level == "question"]
    asked = questions[-1:] or [note for note in notes if note.level == "warning"]
    if any(fix.job == "record deadline" for note in asked for fix in note.fixes):
        return consequences.by_day(situation, ways_on.of_deadline(situation, asked[-1]))
    text = "\n".join(map(str, asked))
    options, orders = consequences.of_rulings(situation, loaded.count, [fix for note in asked for fix in note.fixes])
    text = "\n".join([text, *orders])
    ignore = None
    if situation.game.rules.voting == "private":
        latest = [ballot for ballot in loaded.count.doubts if ballot.voter == loaded.count.doubts[-1].voter]
        unclear = [one for one in situation.messages if any(is_ballot_of(ballot, one) for ballot in latest)]
        choices = list(ways_on.of_unclear_pms(situation, unclear))
        options, ignore = [*options, *choices], next(iter(choices), None)
        text += '\nOr reply with the vote as it should stand, such as "Ann: vote Bob".'
    last_resort = [] if options else ways_on.by_hand(situation) or [ways_on.looking_again(situation)]
    about, summary = f"{situation.period}/{text}", "the count is not settled."
    question = Question(about, summary, lambda: text, (*options, *last_resort), fallback=ignore)
    return consequences.by_day(situation, question) if ignore else question
