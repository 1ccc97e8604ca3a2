"""A day's posts -> ballots."""

from collections.abc import Iterator

from modtool.game.state import NO_LYNCH, same_name
from modtool.game.timeline import Timeline
from modtool.posts import Post
from modtool.votes.ballot import Ballot
from modtool.votes.commands import find_commands
from modtool.votes.names import is_no_lynch, match_name


def read_ballots(day: Timeline) -> list[Ballot]:
    """One ballot for every vote-like line, counted or not, in post order."""
    return [ballot for post in day.posts if not day.game.is_moderator(post.author) for ballot in _read(post, day)]


def _read(post: Post, day: Timeline) -> Iterator[Ballot]:
    state, author = day.state_at(post.number), same_name(post.author)
    voter = next((seat.key for seat in state.seats if author in map(same_name, (seat.name, *seat.formerly))), None)
    if voter and (ruling := day.rulings.get(post.id)):
        target = ruling.target and (
            NO_LYNCH if ruling.target.upper() == NO_LYNCH else state.seat_named(ruling.target).key
        )
        verdict = ruling.counts_as == "nothing"
        yield Ballot(
            post,
            voter,
            "vote" if target else "unvote",
            "",
            "",
            target,
            "ruled-out" if verdict else "counted",
            "you ruled so",
        )
        return
    for command in find_commands(post.html, day.game.rules):
        line = (post, voter, command.kind, command.text, command.typed)
        if voter is None:
            yield Ballot(*line, None, "not-a-player", f"{post.author} is not playing")
        elif command.kind == "unvote":
            yield Ballot(*line, None, "counted", "an unvote")
        elif is_no_lynch(command.typed, day.game.rules):
            yield Ballot(*line, NO_LYNCH, "counted", "No Lynch")
        else:
            match = match_name(command.typed, state.seats)
            if not match.candidates:
                match = match_name(command.typed.partition(" ")[0], state.seats)
            if match.seat:
                yield Ballot(*line, match.seat.key, "counted", match.reason)
            else:
                keys = tuple(seat.key for seat in match.candidates)
                yield Ballot(*line, None, "ambiguous" if keys else "unknown", match.reason, True, keys)
