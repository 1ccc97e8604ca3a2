"""What the night, or a private vote, makes of one player's PM."""

from modtool.app.inbox import KeptMessage
from modtool.app.loader import Scope, load_count
from modtool.app.night import night_report
from modtool.app.replies import understood
from modtool.app.submissions import submissions_in, submissions_of
from modtool.day.private_ballots import count_ballots
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.host.situation import Situation
from modtool.submissions.verdicts import NOT_ACCEPTED, PASSED_ON
from modtool.submissions.wording import names_another_player, without_title

HOW_TO_VOTE = "To vote, write: vote NAME"


def takes_submissions(game: Game) -> bool:
    takes_ballots = game.state.phase == "day" and game.rules.voting == "private" and not game.state.ended
    return game.state.takes_night_actions or takes_ballots


def as_read(situation: Situation, message: KeptMessage, seat: Seat) -> str | None:
    """What its sender may be told. None while no action or ballot is taken."""
    opened, game = situation.opened, situation.game
    if not takes_submissions(game):
        return None
    if game.state.phase == "day":
        return _ballot_as_read(situation, message, seat)
    reply = understood(night_report(opened, submissions_in(opened, None)), message)
    return NOT_ACCEPTED if game.rules.live and reply == PASSED_ON else reply


def subject_may_count(situation: Situation, request: KeptMessage) -> bool:
    """Whether the subject above a request to the host is an action or a ballot, or may be meant as one."""
    opened, game = situation.opened, situation.game
    if not takes_submissions(game):
        return False
    [(_, subject)] = submissions_of(opened, [request])
    if not (subject.text and subject.seat and subject.seat.alive):
        return False
    try:
        if game.state.phase == "day":
            return "not-a-vote" not in (one.verdict for one in count_ballots(game, [subject], situation.now).ballots)
        return "ignored" not in (verdict.status for verdict in night_report(opened, [subject]).verdicts)
    except ModtoolError:  # the game cannot be resolved as it stands, and the moderator will be told why
        return True


def subject_names_a_player(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    return names_another_player(without_title(message.subject, situation.game), seat, situation.game)


def _ballot_as_read(situation: Situation, message: KeptMessage, seat: Seat) -> str:
    if not seat.alive:
        return "You are dead, so that does not count."
    count = load_count(situation.opened, Scope()).count
    ballot = next((ballot for ballot in count.ballots if ballot.post.number == message.number), None)
    if ballot is None:
        return f"I found no vote in that. {HOW_TO_VOTE}"
    if not ballot.counted or ballot.doubt:
        return f"That does not count as it stands: {ballot.reason.rstrip('.')}. {HOW_TO_VOTE}"
    return f"Understood: you vote for {count.name(ballot.target)}." if ballot.target else "Understood: you do not vote."
