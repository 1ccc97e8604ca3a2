"""Putting an unclear vote to its author, who can mend it long before it matters."""

from collections.abc import Iterator

from modtool.app.core.remarks import MAX_QUOTED
from modtool.day.count import Count
from modtool.day.doubts import spent_doubts
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation
from modtool.host.core.ways_on import if_possible
from modtool.votes.ballot import Ballot

MAX_ASKED_EACH = 4  # in one day


def moves(situation: Situation) -> Iterator[HostMove]:
    texts, count = [], _count_of(situation)
    for name, ballot in open_doubts(situation).items():
        theirs = situation.key(Key.UNCLEAR_VOTE, name, "")
        key = situation.key(Key.UNCLEAR_VOTE, name, ballot.post.id)
        if (
            count
            and key not in situation.keys
            and sum(one.startswith(theirs) for one in situation.keys) < MAX_ASKED_EACH
        ):
            counted = count.name(ballot.target) if ballot.counted and ballot.target else None
            view = {"action": " ".join(ballot.text.split())[:MAX_QUOTED], "name": counted, "number": ballot.post.number}
            kind = "vote-in-doubt-counts" if ballot.counted else "vote-in-doubt"
            texts.append(situation.to_player(key, name, kind, **view))
    if texts:
        yield situation.sending("a word to whoever cast an unclear vote", texts)


def open_doubts(situation: Situation) -> dict[str, Ballot]:
    """Each living player's latest doubt that they have not voted over, while a new vote would still count."""
    count = _count_of(situation)
    if count is None or not count.doubts or count.settled_outcome:
        return {}
    if count.day.deadline and situation.now >= count.day.deadline:
        return {}
    spent, state = spent_doubts(count.ballots), situation.game.state
    doubts = (one for place, one in enumerate(count.ballots) if one.doubt and one.voter and place not in spent)
    seats = ((state.seat_held_by(ballot.post.author), ballot) for ballot in doubts)
    return {seat.name: ballot for seat, ballot in seats if seat and seat.alive and seat.key == ballot.voter}


def _count_of(situation: Situation) -> Count | None:
    """The count as the players could make it, so that being asked tells no secret."""
    game = situation.game
    if game.state.phase != "day" or game.state.ended or game.rules.voting == "private":
        return None
    count = if_possible(lambda: situation.loaded.last_count) if game.rules.venue.has_long_texts else None
    return count and (count.without_secrets or count)
