"""`votecount --format json`. It is for the moderator, and may hold secrets."""

from typing import Any

from modtool.rules.count import Count
from modtool.votes.ballot import Ballot


def count_json(count: Count, explained: list[Ballot] | None = None) -> dict[str, Any]:
    def name(key: str | None) -> str | None:
        return key and count.name(key)

    def verdict(ballot: Ballot) -> dict[str, Any]:
        return {
            "post": ballot.post.number,
            "voter": name(ballot.voter) or ballot.post.author,
            "typed": ballot.typed,
            "counted_as": name(ballot.target) if ballot.counted else None,
            "reason": ballot.reason,
            "verdict": ballot.verdict,
            "candidates": [name(key) for key in ballot.alternatives if key],
        }

    outcome = count.outcome
    return {
        "day": count.day.number,
        "last_post": count.last_post.number if count.last_post else None,
        "alive": len(count.state.living),
        "thresholds": vars(count.thresholds),
        "votes": [{"post": v.post, "voter": name(v.voter), "target": name(v.target)} for v in count.votes],
        "tally": [
            {"target": name(wagon.target), "votes": wagon.votes, "voters": [name(vote.voter) for vote in wagon.voters]}
            for wagon in count.wagons
        ],
        "not_voting": [name(key) for key in count.not_voting],
        "outcome": outcome
        and {
            "by": outcome.by,
            "targets": [name(key) for key in outcome.targets],
            "post": outcome.post,
            **({"tied": [name(key) for key in outcome.tied]} if outcome.tied else {}),
        },
        "doubts": [verdict(ballot) for ballot in count.doubts],
        "settled": count.settled,
        "edits": [
            {"post": edit.post.number, "author": edit.post.author, "before": edit.before, "after": edit.after}
            for edit in count.edits
        ],
        **({} if explained is None else {"verdicts": [verdict(ballot) for ballot in explained]}),
    }
