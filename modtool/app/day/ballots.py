"""Today's private votes as they are kept beside the game: what became of each, and adding to them."""

from dataclasses import dataclass

from modtool.app.core.checks import require_running_day
from modtool.app.core.kept import KeptMessage, keep_typed
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import verdict_on
from modtool.app.core.submissions import still_counting, submissions_in
from modtool.app.night.tonight import kept_tonight
from modtool.day.private_ballots import count_ballots
from modtool.errors import ModtoolError
from modtool.game.state import NO_LYNCH
from modtool.notes import fix
from modtool.submissions.lines import read_submissions
from modtool.submissions.submission import Submission
from modtool.submissions.time_questions import Timing


@dataclass(frozen=True)
class BallotEntry:
    message: KeptMessage
    submission: Submission
    verdict: str | None  # None once the moderator has withdrawn it
    is_doubt: bool


def require_private_vote(opened: OpenGame) -> None:
    game = opened.game
    if game.rules.voting != "private":
        raise ModtoolError("This game's votes are cast in its thread.", fix("Open the count", "votecount"))
    require_running_day(game, fix("See earlier votes", "history"))


def ballot_entries(opened: OpenGame) -> list[BallotEntry]:
    """Today's ballots and rulings: the doubts first, and then the newest."""
    kept = kept_tonight(opened)
    sent = still_counting(kept)
    count, counted = count_ballots(opened.game, sent, opened.now()), Timing(sent, opened.game).submissions
    ballots = {submission.id: ballot for submission, ballot in zip(counted, count.ballots, strict=True)}
    entries = []
    for message, submission in reversed(kept):
        ballot = ballots.get(submission.id)
        is_ruling = not ballot and submission.id in {one.id for one in sent}
        verdict = str(verdict_on(ballot, count)) if ballot else "Your ruling." if is_ruling else None
        entries.append(BallotEntry(message, submission, verdict, is_doubt=bool(ballot and ballot.doubt)))
    return sorted(entries, key=lambda entry: not entry.is_doubt)


def keep_vote(opened: OpenGame, voter: str, target: str | None) -> None:
    """Keeps a vote, or with no target an unvote, if it would count."""
    require_private_vote(opened)
    game = opened.game
    named = target if target in (None, NO_LYNCH) else game.state.living_seat(target or "").name
    line = f"{game.state.living_seat(voter).name}: {f'vote {named}' if named else 'unvote'}"
    typed = read_submissions(line, "The vote", game, opened.now())
    ballots = count_ballots(game, [*submissions_in(opened, None), *typed], opened.now()).ballots
    if not typed or not ballots[-1].counted or ballots[-1].doubt:
        raise ModtoolError(f"That vote would not count: {ballots[-1].reason if typed else 'it cannot be read'}.")
    keep_typed(opened, line)
