"""Keeping what the moderator picks, pastes or rules by night or in a private vote, and withdrawing it again.

Each job takes the `period` that the moderator was looking at, so that nothing lands in a later night or round.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from modtool.app.core.identity import notice_pasted_senders
from modtool.app.core.kept import keep, keep_typed, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import submissions_in
from modtool.app.night.resolve import night_report
from modtool.app.night.tonight import kept_tonight
from modtool.app.plans import Stale
from modtool.errors import ModtoolError, Outage
from modtool.night.actors import actors_of
from modtool.night.history import with_roles_passed_on
from modtool.night.open_night import read_rulings
from modtool.phrasebook import phrase
from modtool.submissions.lines import read_submissions
from modtool.submissions.quoted_text import quoted_if_needed
from modtool.submissions.submission import moderator_line
from modtool.submissions.time_questions import is_time_ruling
from modtool.submissions.verdicts import withdrawn_by
from modtool.variants import mechanics_of
from modtool.venues.venue import SessionExpired


def keep_picked(opened: OpenGame, period: str, player: str, verb: str, picked: Sequence[str], words: str = "") -> None:
    """Keeps one of a player's offers, filled in, if the night would count it."""
    _require_period(opened, period)
    offers = mechanics_of(opened.game).offers(with_roles_passed_on(opened.game))
    fitting = [one for one in offers if (one.player, one.verb) == (player, verb) and one.allows(picked)]
    if not fitting:
        raise ModtoolError(f"Nothing was entered for {player}. Choose from each list first.")
    line = fitting[0].line(picked, words)
    verdicts = night_report(opened, read_submissions(line, "the action", opened.game, opened.now())).verdicts
    if not any(verdict.status == "counted" for verdict in verdicts):
        reason = verdicts[0].reason if verdicts else "it holds no action"
        raise ModtoolError(phrase("night.not-entered", player=player, reason=reason))
    keep_typed(opened, line)


def keep_pasted(opened: OpenGame, period: str, text: str, source: str = "What you pasted") -> None:
    """Keeps lines, rulings or whole PMs, as a file of actions or ballots would hold them."""
    _require_period(opened, period)
    read = read_submissions(text, source, opened.game, opened.now())
    with suppress(Outage, SessionExpired):  # the next look at the inbox asks again
        if notice_pasted_senders(opened, read):
            read = read_submissions(text, source, opened.game, opened.now())
    is_night = opened.game.state.phase == "night"
    if not any(one.seat or (one.by_moderator if is_night else is_time_ruling(one)) for one in read):
        when, example = ("tonight", "protect") if is_night else ("today", "vote")
        raise ModtoolError(
            f'{source} has nothing from a player for {when}. Write lines such as "Ann: {example} Bob", '
            "or paste each PM with the header that names its sender."
        )
    keep_typed(opened, text)


def keep_ruling(opened: OpenGame, period: str, kind: str, player: str, verb: str = "", words: str = "") -> None:
    """Keeps a ruling, if it can be followed beside tonight's others."""
    _require_period(opened, period)
    game, words = opened.game, " ".join(words.split())
    if bool(words) != (kind in ("result", "tell")):
        raise ModtoolError("Only a result or a message takes words." if words else "Give the words to be read.")
    words = quoted_if_needed(words)
    line = moderator_line(game, f"{kind} {player} {verb}".strip() + (f": {words}" if words else ""))
    read = read_submissions(line, "The ruling", game, opened.now())
    if not read[0].text.endswith(words):
        raise ModtoolError(f'That would be read as "{read[0].text}". Word it another way.')
    _, questions = read_rulings(
        [*submissions_in(opened, None), *read], actors_of(game), game, mechanics_of(game).rulings
    )
    if read[0].id in withdrawn_by(questions):
        raise ModtoolError(phrase("night.ruling-refused", reason=questions[-1].values["reason"]))
    keep_typed(opened, line)


def withdraw(opened: OpenGame, period: str, id: str, *, withdrawn: bool = True) -> None:
    """Stops one PM, line or ruling from counting. It stays kept, so that it can be put back."""
    _require_period(opened, period)
    message = next((message for message, one in kept_tonight(opened) if one.id == id), None)
    if message is None:
        raise Stale("That is not among tonight's actions, so nothing was changed.")
    if message.is_typed:
        others = [other for other in message.withdrawn if other != id]
        keep(opened, [replace(message, withdrawn=(*others, id) if withdrawn else tuple(others))])
    else:
        keep(opened, [replace(message, is_set_aside=withdrawn)])


def _require_period(opened: OpenGame, period: str) -> None:
    if period != period_of(opened.game) or opened.game.state.ended:
        raise Stale("That night, or that round of it, is over, so nothing was changed.")
