"""Choices for a question that the game is stuck on. Each question must have one that works."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from modtool.app.core.kept import KeptMessage
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.mail.inbox import may_lack_pms
from modtool.app.plans import Plan, followed_by
from modtool.app.record import Job, job_of, phases, players
from modtool.app.review.game_file import forget_lost_steps, restore_lost_steps
from modtool.errors import ModtoolError, Outage
from modtool.game.events.phases import Day, Deadline
from modtool.host.core import clock
from modtool.host.core.day_threads import in_next_days_thread
from modtool.host.core.situation import HostMove, Option, Question, Situation, final_move
from modtool.notes import Fix, Note
from modtool.roles.wins import shots_owed
from modtool.variants import mechanics_of

T = TypeVar("T")


def if_possible(job: Callable[[], T]) -> T | None:
    """What the job gives, or None if the game refuses it. An outage is no refusal."""
    try:
        return job()
    except Outage:
        raise
    except ModtoolError:
        return None


def ticking(situation: Situation, texts: Sequence[Receipt], label: str, what: str = "", is_sent: bool = True) -> Option:
    return situation.option(label, what, receipt_updates=tuple((one.key, is_sent) for one in texts))


def full_inbox(situation: Situation) -> Question | None:
    about = f"{situation.period}/full-inbox"
    if not may_lack_pms(situation.opened) or situation.times_answered(about):
        return None
    text = (
        f"{situation.name}'s inbox is full, so a PM that was sent in time may be held back. "
        "Delete some of its old ones, and I go on by myself. A PM from you cannot reach me until then, "
        "but the desk's Host page can."
    )
    label = "Go on with the PMs that have come"
    return Question(about, "the inbox is full.", lambda: text, (situation.option(label),))


def lost_steps(situation: Situation, text: str) -> Question:
    jobs = {"Put them back": restore_lost_steps, "I removed them myself": forget_lost_steps}
    options = (situation.option(label, job=job) for label, job in jobs.items())
    return Question(text, "steps are gone from the game file.", lambda: text, tuple(options))


def mending(situation: Situation, error: ModtoolError) -> Question:
    text = "\n".join([*(str(note) for note in error.notes if note.level == "warning"), str(error)])
    fixes = [option for fix in error.fixes for option in of_fix(situation, fix)]
    options = [looking_again(situation), *fixes, *by_hand(situation)]
    details = f"The host cannot go on until this is mended:\n{text}"
    return Question(text, "something needs mending.", lambda: details, tuple(options))


def looking_again(situation: Situation) -> Option:
    return situation.option("I have mended it: look again", "I look again")


def of_fix(situation: Situation, fix: Fix) -> Iterator[Option]:
    """The options that carry out a fix. One that lacks a living player becomes an option for each of them."""
    job, label = job_of(fix), fix.choice or fix.label
    if job is None or (job.parameters and not fix.arguments):  # it only points at a command or a page
        return
    if job.event_class is Day and not fix.blanks and (endings := by_hand(situation)):
        yield from endings  # one tap must not pass over a lynch unawares
        label = "Skip to the next day, with no death and no night action"
    label = label[:1].upper() + label[1:]
    # A slip of one digit must not give a role away, so a substitute's role PM is left to be asked about.
    doing = partial(job_move, situation, job, only_one_text=True)
    if not fix.blanks:
        yield Option(label, partial(doing, fix.arguments))
    elif fix.blanks in ([one.name] for one in job.parameters if one.kind in ("living", "target", "ballot")):
        for seat in situation.game.state.living:
            move = partial(doing, {**fix.arguments, fix.blanks[0]: seat.name})
            yield Option(label.format(player=seat.name) if fix.choice else f"{label}: {seat.name}", move)


def job_move(
    situation: Situation,
    job: Job,
    arguments: Mapping[str, Any],
    opened: OpenGame | None = None,
    *,
    only_one_text: bool = False,
) -> HostMove:
    """The move that does a declared job. The players are told of a new deadline."""
    if job.event_class is Deadline:
        return clock.changed(situation, arguments["when"])
    plan = job.plan(opened or situation.opened, arguments, only_one_text=only_one_text)
    return final_move(plan, plan.summary or job.title.lower())


def of_deadline(situation: Situation, said: Note) -> Question:
    """Asks about a deadline that a moderator has posted, and the game file lacks."""
    options = tuple(option for fix in said.fixes for option in of_fix(situation, fix))
    text = f'{said}\nYou can also reply with the deadline, such as "deadline Friday 20:00".'
    return Question(f"{situation.period}/{said}", "the thread has another deadline.", lambda: text, options)


def by_hand(situation: Situation) -> list[Option]:
    """The options by which the moderator says how the phase ends, as a last resort."""
    state = situation.game.state
    if state.phase not in ("day", "night") or state.ended:
        return []
    ending = _start_the_night if state.phase == "day" else _start_the_day
    if not if_possible(partial(ending, situation.opened)):
        return []
    if state.phase == "night":
        return [Option("End the night with no deaths and no results", partial(situation.final, ending))]
    voting_out = partial(situation.final, _vote_out)
    moves = {f"End the day with {seat.name} voted out": partial(voting_out, seat.name) for seat in state.living}
    nobody = Option("End the day with nobody voted out", partial(situation.final, ending))
    return [nobody, *(Option(label, move) for label, move in moves.items())]


def of_time_question(situation: Situation, question: Note) -> Question:
    options = tuple(ruling(situation, fix.label, fix.arguments["line"]) for fix in question.fixes)
    about = f"{situation.period}/{[fix.arguments['line'] for fix in question.fixes]}"
    return Question(about, "it is not known when something was sent.", lambda: str(question), options)


def ruling(situation: Situation, label: str, line: str) -> Option:
    """An option that enters one line of an actions file."""
    typed = KeptMessage(
        id="", period=situation.period, sender="", text=line, time=situation.now.timestamp(), is_typed=True
    )
    return situation.option(label, messages_to_store=(typed,))


def of_unclear_pms(situation: Situation, unclear: Sequence[KeptMessage]) -> Iterator[Option]:
    """The options for PMs that could not be read. One choice settles all of a sender's."""
    senders = dict.fromkeys(message.sender for message in unclear)
    for sender in senders:
        theirs = tuple(replace(one, is_set_aside=True) for one in unclear if one.sender == sender)
        label = f"Ignore {'that PM' if len(theirs) == 1 else f'those {len(theirs)} PMs'} from {sender}"
        yield situation.option(label, messages_to_store=theirs)
    # Before the deadline, the next look would only find the edit again.
    open_to_it = [one for one in unclear if situation.is_overdue or one.claims]
    for sender in senders:
        flagged = [one for one in open_to_it if one.sender == sender and (one.problem or one.changed_to is not None)]
        if as_read := tuple(replace(one, problem=None, changed_to=None) for one in flagged):
            claims = flagged[0].claims
            label = f"Take it as {claims}'s own" if claims else f"Take what {sender} wrote as it was first read"
            yield situation.option(label, messages_to_store=as_read)


def _start_the_night(opened: OpenGame) -> Plan:
    return phases.night(opened, deadline=clock.deadline_for(opened.game, "night"))


def _start_the_day(opened: OpenGame) -> Plan:
    return phases.day(in_next_days_thread(opened), deadline=clock.deadline_for(opened.game, "day"))


def _vote_out(opened: OpenGame, name: str) -> Plan:
    death = players.death(opened, name, cause="lynch")
    after = opened.ledger.preview(death.events)
    goes_on = not (shots_owed(after) or mechanics_of(after).win(after))
    return followed_by(opened, death, _start_the_night) if goes_on else death
