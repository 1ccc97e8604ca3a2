"""`votecount --format json`. It is for the moderator, and may hold secrets."""

from typing import Any

from modtool.day.count import Count
from modtool.day.privileges import announced_pardons
from modtool.schema import as_value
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
    pardoned = announced_pardons(count.day.game, count.day.number)
    return {
        "day": count.day.number,
        "last_post": count.last_post.number if count.last_post else None,
        "alive": len(count.state.living),
        "thresholds": vars(count.thresholds),
        "votes": [
            {"post": v.post, "voter": name(v.voter), "target": name(v.target)} | ({"second": True} if v.second else {})
            for v in count.votes
        ],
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
            **({"spared": [name(key) for key in outcome.spared]} if outcome.spared else {}),
            **({"pardoned": [name(key) for key in pardoned]} if pardoned else {}),
            **({"early": True} if outcome.early else {}),
        },
        "deadline": count.day.deadline and count.day.deadline.isoformat(),
        "locked": count.locked,
        "motions": [
            {"motion": motion.name, "voters": [name(key) for key in motion.voters], "needs": motion.needs}
            for motion in count.motions
        ],
        "extended_at": list(count.extended_at),
        "secret_votes": [{"voter": name(voter), "target": name(key)} for voter, key in count.secret_votes.items()],
        "changed_rules": {
            key: as_value(value) for key, value in count.rules.changed_from(count.day.game.rules).items()
        },
        "doubts": [verdict(ballot) for ballot in count.doubts],
        "settled": count.settled,
        "edits": [
            {"post": edit.post.number, "author": edit.post.author, "before": edit.before, "after": edit.after}
            for edit in count.edits
        ],
        **({} if explained is None else {"verdicts": [verdict(ballot) for ballot in explained]}),
    }
