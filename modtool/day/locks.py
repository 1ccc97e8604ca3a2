"""A lock that the moderator has announced in the thread, and that the game file does not know of."""

import re
from collections.abc import Iterator, Sequence

from modtool.game.events.votes import Lock
from modtool.game.timeline import Timeline
from modtool.markup import spoken_text
from modtool.notes import Note, fix, warning
from modtool.posts import Post
from modtool.votes.ballot import Ballot

_SAYS_LOCKED = re.compile(
    r"(?i)\bvotes? (?:are|is) (?:now |all |hereby )?(?:locked|final|frozen)\b|\blocked votes\b|\bvote ?lock\b"
    r"|\b(?:cannot|can['’]t|may not) (?:unvote|(?:change|move|retract) (?:your|their) votes?)\b"
)
# A quick look at the HTML, which spares a long vote count the parsing.
_MAY_SAY_LOCKED = re.compile(r"(?:lock|locked|final|frozen|can|cannot|may)\b")
# A rule for another time, or the usual word on a hammer, locks nothing yet.
_NOT_NOW = re.compile(
    r"(?i)\b(?:if|once|when|whenever|after|until|unless|during|will|would|hammer\w*|majority|deadline|twilight|night"
    r"|(?:in|at) (?:[lm]y?[le]o|elo|melo)|no (?:locked|vote)|not (?:in|used))\b"
)
_A_CHANGE = re.compile(r"(?im)^\W*(?:(?:on|from) day \d+|with \d+ or fewer alive)\b.*")  # as the rules post has it
_SENTENCE = re.compile(r"[^.!?\n]+")


def unrecorded_lock(day: Timeline, ballots: Sequence[Ballot]) -> Iterator[Note]:
    """`ballots` are as played. It is told only once a vote has moved since, because until then it changes nothing."""
    if any(isinstance(event, Lock) for step in day.steps for event in step.events):
        return
    moves = _moves(ballots)
    before_the_last = (post for post in day.posts if moves and post.number < moves[-1])
    announced = next((post for post in before_the_last if _announces_a_lock(day, post)), None)
    if announced and not day.game.rules_at(day.state_at(announced.number)).locked_votes:
        moved = next(post for post in moves if post > announced.number)
        yield warning(
            f"Post {announced.number} says that votes are locked, but the vote that moved in post {moved} is counted.",
            fix("Lock them", "record lock", post=announced.number),
            fix("If they are not locked, say so", "record lock", post=announced.number, off=True),
        )


def _moves(ballots: Sequence[Ballot]) -> list[int]:
    """The posts in which a vote was changed or taken back."""
    standing: dict[str | None, str | None] = {}
    moves = []
    for ballot in (ballot for ballot in ballots if ballot.counted and not ballot.motion):
        if standing.get(ballot.voter) not in (None, ballot.target):
            moves.append(ballot.post.number)
        standing[ballot.voter] = ballot.target
    return moves


def _announces_a_lock(day: Timeline, post: Post) -> bool:
    if not day.game.is_moderator(post.author) or not _MAY_SAY_LOCKED.search(post.html.lower()):
        return False
    sentences = _SENTENCE.findall(_A_CHANGE.sub("", spoken_text(post.html)))
    return any(_SAYS_LOCKED.search(sentence) and not _NOT_NOW.search(sentence) for sentence in sentences)
