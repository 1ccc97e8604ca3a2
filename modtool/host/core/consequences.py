"""What each choice of a question would lead to, and which of them are worth offering."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from modtool.app.core.kept import KeptMessage
from modtool.app.core.submissions import submissions_if
from modtool.app.record import job_of
from modtool.app.record.effects import ending_after, what_follows_from
from modtool.day.count import Count
from modtool.day.private_ballots import count_ballots
from modtool.host.core import ways_on
from modtool.host.core.situation import HostMove, Option, Question, Situation
from modtool.night.report import Report
from modtool.notes import Fix
from modtool.phrasebook import Phrase, phrase
from modtool.variants import mechanics_of


def of_rulings(situation: Situation, count: Count, fixes: Sequence[Fix]) -> tuple[list[Option], list[str]]:
    """The choices for a doubt or an edit, and the orders for whatever they leave out."""
    options: list[Option] = []
    orders = []
    named = {fix.arguments.get("vote") for fix in fixes if not fix.blanks}
    for fix in fixes:
        job = job_of(fix)
        if job and job.name == "alias":
            orders.append(f'If it is a nickname, write: alias "{fix.arguments["nickname"]}" NAME')
        elif job and job.name == "ruling" and fix.blanks:
            options += _players_who_matter(situation, count, fix, named)
            orders.append(f"To count it for anyone else, write: ruling {fix.arguments['post']} vote NAME")
        else:
            options += (_by_day(situation, option) for option in ways_on.of_fix(situation, fix))
    return options, orders


def _players_who_matter(situation: Situation, count: Count, fix: Fix, named: set[str | None]) -> Iterator[Option]:
    """An option for each player with whom the day ends otherwise than with the rest."""
    living = [seat.name for seat in situation.game.state.living]
    options = dict(zip(living, ways_on.of_fix(situation, fix), strict=True))
    voted = {count.name(ballot.target) for ballot in count.ballots if ballot.target}
    voted |= {seat.name for seat in situation.game.state.living if seat.hated}
    # Those who have had no vote are alike, unless one vote is enough. Two of them show which it is.
    unvoted = [name for name in living if name not in voted]
    others = {_by_day(situation, options[name]).leads_to for name in {*unvoted[:1], *unvoted[-1:]}}
    if len(others) > 1:
        others, voted = set(), set(living)
    tried = (_by_day(situation, options[name]) for name in living if name in voted - named)
    yield from (option for option in tried if option.leads_to not in others)


def by_day(situation: Situation, question: Question) -> Question:
    return replace(question, options=tuple(_by_day(situation, option) for option in question.options))


def _by_day(situation: Situation, option: Option) -> Option:
    ending = ways_on.if_possible(lambda: _ending_after(situation, option.move()))
    return replace(option, leads_to=str(ending)) if ending else option


def _ending_after(situation: Situation, move: HostMove) -> Phrase | None:
    if move.plan.events:
        return ending_after(situation.opened, move.plan.events)
    if not (move.messages_to_store and situation.game.rules.voting == "private"):
        return None
    ballots = submissions_if(situation.opened, move.messages_to_store)
    count = count_ballots(situation.game, ballots, situation.now)
    return what_follows_from(mechanics_of(situation.game).decided(count) if count.outcome else count)


def by_night(options: Sequence[Option], report_with: Callable[[Sequence[KeptMessage]], Report]) -> tuple[Option, ...]:
    """The options, each with who would die. `report_with` resolves the night as if those messages were stored."""

    def told(option: Option) -> Option:
        changed = option.move().messages_to_store
        report = ways_on.if_possible(partial(report_with, changed)) if changed else None
        if report is None:
            return option
        dying = phrase(
            "host.then-die", players=list(report.deaths) or phrase("core.nobody"), number=len(report.deaths) or 1
        )
        return replace(option, leads_to=str(phrase("host.then-another-question") if report.questions else dying))

    return tuple(map(told, options))
