"""What the moderator must know beside the count: doubts, edited votes, and whether the result is safe to post."""

import sys

import click

from modtool.cli.common import command_line, note, warn
from modtool.cli.counting import Counted
from modtool.errors import ModtoolError
from modtool.forum import is_url
from modtool.game.events.seats import Death
from modtool.game.events.votes import Alias, Reset, Ruling
from modtool.game.ledger import Ledger
from modtool.game.state import NO_LYNCH
from modtool.posts import Post
from modtool.rules.count import Count
from modtool.rules.play import unit_of
from modtool.votes.ballot import Ballot

# The player may well think that these counted.
_REFUSED_BY_A_RULE = ("self-vote", "no-lynch-banned", "barred", "voteless", "edited")
_VERSION_COUNTED = {
    "latest": "The post counts as it is now",
    "first": "The post counts as first seen",
    "void": "Neither version counts",
}


def tell_moderator(counted: Counted) -> None:
    """Everything for standard error, the gravest last so that it stays on the screen."""
    count = counted.count
    counted.tell_assumptions()
    for edit in count.edits:
        after = "the post was deleted" if edit.after is None else " / ".join(edit.after) or "no vote"
        warn(f"a vote changed after it was first seen, in {heading(edit.post)}")
        note(f"  before: {' / '.join(edit.before) or 'no vote'}\n  after:  {after}")
        note(f"  {_VERSION_COUNTED[counted.game.rules.edited_votes]} (the setting is edited_votes).")
    private = counted.game.rules.voting == "private"
    if not counted.game.rules.public_votes:
        _tell_tally(count)
    for ballot in count.ballots:
        if not ballot.counted and not ballot.doubt and (private or ballot.verdict in _REFUSED_BY_A_RULE):
            note(described(ballot, count))
    for ballot in count.doubts:
        note(f"\nDoubt: {described(ballot, count)}")
        for meaning, words in _settlements(ballot, counted) if counted.ledger and not private else ():
            note(f"  {meaning}:  {command_line(counted.source.game_path, 'record', *words)}")
    if count.doubts and not counted.ledger:
        command = command_line(counted.source.game_path, "new", counted.thread.source)
        note(f"\nTo rule on doubts, first save the game: {command}")
    _tell_if_cut_short(counted)
    _tell_secrets(count)
    for event in (event for step in count.day.steps for event in step.events if isinstance(event, Death | Reset)):
        if (event.post, event.post_id, event.time) == (None, None, None):
            warn(f"the {event.type} on line {event.line} has no post, so it takes effect with the event before it.")
    for misgiving in count.misgivings:
        warn(misgiving)
    authors = {post.author for post in count.day.posts if not counted.game.is_moderator(post.author)}
    if len(authors) > 2 and not any(ballot.voter for ballot in count.ballots) and count.ballots:
        warn("nobody who votes here is on the roster. Is this the right thread for this game file?")
    if not count.settled:
        warn(f"this count is NOT SETTLED, so it announces no result. {why_unsettled(counted)}")


def _tell_tally(count: Count) -> None:
    note("For your eyes only:")
    for wagon in count.wagons:
        note(f"  {count.name(wagon.target)} ({wagon.votes}): {', '.join(count.name(v.voter) for v in wagon.voters)}")
    note(f"  Not voting: {', '.join(map(count.name, count.not_voting)) or 'nobody'}")


def _tell_secrets(count: Count) -> None:
    majority, outcome = count.thresholds.majority, count.outcome
    for secret in outcome.secrets if outcome else ():
        note(f"For your eyes only: {secret}")
    if outcome and outcome.by != "hammer" and count.day.game.rules.hated_at_deadline:
        extra = [f"{seat.name} +{seat.hated - seat.loved}" for seat in count.state.living if seat.hated > seat.loved]
        note(f"For your eyes only: Hated that count as votes at the deadline: {', '.join(extra) or 'none'}.")
    for wagon in count.wagons if majority and not count.outcome else ():
        needed = majority if wagon.target == NO_LYNCH else count.thresholds.to_lynch(count.state[wagon.target])
        if majority and needed and majority <= wagon.votes < needed:
            note(f"For your eyes only: {count.name(wagon.target)} has a majority, but is Loved and takes {needed}.")


def why_unsettled(counted: Counted) -> str:
    count = counted.count
    if count.misgivings:
        return "Mend what is said above."
    if count.hangs_on_times:
        advice = (
            counted.thread.time_advice
            or "Some posts have no time. Rule out any that were late with: modtool record ruling"
        )
        return f"The result depends on which votes came before the deadline. {advice}"
    if count.outcome and count.outcome.by == "tie":
        tied = " and ".join(map(count.name, count.outcome.tied))
        command = command_line(counted.source.game_path, "record", "tiebreak", "NAME")
        return f"{tied} are tied, and the game has no seed to draw from. Choose with: {command}"
    if counted.game.rules.voting == "private":
        return f"Correct or delete those lines in {counted.thread.source}."
    if counted.inferred and not counted.inferred.sure:
        return "What was assumed about the game is not certain. Check it, and correct it as shown above."
    return "An open doubt could change how the day ends. Rule on it as shown, or with: modtool votecount --review"


def _tell_if_cut_short(counted: Counted) -> None:
    count = counted.count
    last, deadline = count.last_post, count.day.deadline
    by_deadline = count.outcome is not None and count.outcome.by != "hammer" and not count.day.closed
    if by_deadline and not is_url(counted.thread.source) and last and last.time and deadline and last.time < deadline:
        warn(
            f"the saved thread ends at post {last.number}, before the deadline. Be sure that no later post is missing."
        )


def heading(post: Post, unit: str = "post") -> str:
    return f"{unit} {post.number} by {post.author}" + (f"  {post.url}" if post.url else "")


def described(ballot: Ballot, count: Count) -> str:
    if not ballot.counted:
        verdict = "Not counted"
    else:
        verdict = f"Counted for {count.name(ballot.target)}" if ballot.target else "Counted as an unvote"
    text = ballot.text if len(ballot.text) <= 200 else ballot.text[:197] + "..."
    return (
        f'{heading(ballot.post, unit_of(count.day.game.rules))}\n  "{text}"\n  {verdict}: {ballot.reason.rstrip(".")}.'
    )


def _candidates(ballot: Ballot) -> list[str]:
    return [key for key in dict.fromkeys((ballot.target, *ballot.alternatives)) if key]


def _may_unvote(ballot: Ballot) -> bool:
    return ballot.kind == "unvote" or None in ballot.alternatives


def _settlements(ballot: Ballot, counted: Counted) -> list[tuple[str, tuple[str | int, ...]]]:
    count = counted.count
    latest = count.day.number == counted.game.state.number or not counted.game.events
    ruling: tuple[str | int, ...] = ("ruling", ballot.post.number, *(() if latest else ("--day", count.day.number)))
    thread = ("--thread", counted.source.thread) if counted.source.thread else ()
    if ballot.voter is None:
        old = count.name(ballot.possible_voters[0]) if len(ballot.possible_voters) == 1 else "OLD_PLAYER"
        sub: tuple[str | int, ...] = (
            "replace",
            old,
            ballot.post.author,
            "--post",
            ballot.post.number,
            *thread,
        )
        return [("if they replaced in", sub), ("ignore it", (*ruling, "--ignore", *thread))]
    names = [count.name(key) for key in _candidates(ballot)]
    choices = [(f"count it for {name}", (*ruling, "--vote", name, *thread)) for name in names]
    if _may_unvote(ballot):
        choices.append(("count it as an unvote", (*ruling, "--unvote", *thread)))
    if ballot.verdict == "unknown":
        choices = choices if len(choices) <= 3 else []
        choices.append(("count it for someone", (*ruling, "--vote", "PLAYER", *thread)))
        if 0 < len(ballot.typed) < 30 and not ballot.typed.startswith("-"):
            choices.append(("it is a nickname", ("alias", ballot.typed, "PLAYER")))
    return [*choices, ("ignore it", (*ruling, "--ignore", *thread))]


def review(counted: Counted) -> None:
    """Ask about each doubt, and record each answer at once."""
    ledger, count = counted.ledger, counted.count
    if ledger is None:
        raise ModtoolError("Rulings are kept in a game file, and there is none. Make it with: modtool new URL")
    if ledger.game.rules.voting == "private":
        raise ModtoolError("A ballots file needs no rulings. Correct its doubtful lines, and count again.")
    if not sys.stdin.isatty():
        raise ModtoolError("--review needs a terminal. Without it, each doubt comes with the command that settles it.")
    doubts = list({ballot.post.id: ballot for ballot in count.doubts}.values())
    for place, ballot in enumerate(doubts, 1):
        note(f"\nDoubt {place} of {len(doubts)}: {described(ballot, count)}")
        answer = _ask(ballot, count, ledger)
        if answer is None:
            return
        ledger = answer


def _ask(ballot: Ballot, count: Count, ledger: Ledger) -> Ledger | None:
    """None when the moderator quits."""
    everyone = [*(seat.key for seat in count.state.living), NO_LYNCH]
    keys = (_candidates(ballot) or everyone) if ballot.voter else []
    nickname = False
    while True:
        targets = dict(zip("123456789bcdefghjklmoprtvwxyz", keys, strict=False))
        note("  " + "  ".join(f"[{key}] {count.name(target)}" for key, target in targets.items()))
        note("  [a] all players  [n] save as a nickname  [u] unvote  [i] ignore  [s] skip  [q] quit")
        key = click.getchar().lower()
        if key in ("q", "s", ""):
            return ledger if key == "s" else None
        if key == "a" or (key == "n" and ballot.typed):
            nickname = key == "n"
            keys = everyone[: -1 if nickname else None]
            note(f'  Who is "{ballot.typed}"?' if nickname else "  Whom does it count for?")
        elif key in targets or key in ("u", "i"):
            break
    # The ledger knows the seat by its first name for good, whoever holds it later.
    target = targets.get(key)
    if nickname and target:
        event: Alias | Ruling = Alias(alias=ballot.typed, player=target)
        summary = f'"{ballot.typed}" means {count.name(target)}'
    else:
        event, summary = ruling_on(ballot.post, target, unvote=key == "u", shown=target and count.name(target))
    note(f"  Recorded: {summary}.")
    return ledger.append([event], summary)


def ruling_on(post: Post, target: str | None, *, unvote: bool, shown: str | None) -> tuple[Ruling, str]:
    counts_as = "vote" if target else "unvote" if unvote else "nothing"
    meaning = f"a vote for {shown}" if target else "an unvote" if unvote else "nothing"
    ruling = Ruling(post=post.number, post_id=post.id, counts_as=counts_as, target=target)  # type: ignore[arg-type]
    return ruling, f"post {post.number} by {post.author} counts as {meaning}"
