"""What the moderator must know beside the count: doubts, edited votes, and whether the result is safe to post."""

from collections.abc import Callable, Iterator
from functools import partial

from modtool.app.core.loader import Loaded
from modtool.app.core.remarks import described, heading
from modtool.day.count import Count
from modtool.day.edits import EditedVote
from modtool.day.privileges import is_known_to_survive
from modtool.game.events.phases import Day
from modtool.game.events.seats import Death
from modtool.game.events.votes import Reset, SecondVote
from modtool.game.state import NO_LYNCH
from modtool.notes import Blank, Fix, Note, fix, info, question, secret, warning
from modtool.votes.ballot import Ballot

MAX_NICKNAME = 29
MAX_GUESSES = 3
MAX_LATE_SHOWN = 5

# The player may well think that these counted.
_REFUSED_BY_A_RULE = ("self-vote", "no-lynch-banned", "barred", "voteless", "edited", "locked", "no-motion")
_VERSION_COUNTED = {
    "latest": "The post counts as it is now",
    "first": "The post counts as first seen",
    "void": "Neither version counts",
}


def count_notes(loaded: Loaded, *, with_doubts: bool = True) -> Iterator[Note]:
    """The gravest come last, so that they stay on the screen. A page draws the doubts itself, beside their posts."""
    count = loaded.count
    yield from reading_notes(loaded)
    yield from _not_read_again(loaded)
    yield from _edits(count)
    if not loaded.game.rules.public_votes:
        yield _secret_tally(count)
    yield from _refusals(count)
    yield from _late_votes(count)
    yield from _doubts(loaded) if with_doubts else ()
    yield from _deciding_edits(loaded)
    yield from _if_it_may_be_late(loaded)
    yield from (question(str(one)) for one in count.time_questions if with_doubts)
    yield from (secret(f"For your eyes only: {text}") for text in _secrets(count))
    yield from _events_without_posts(count)
    yield from count.mismatches
    yield from _announced(count)
    yield from _strangers(count)
    if not count.settled:
        why = why_unsettled(loaded)
        yield warning(f"this count is NOT SETTLED, so it announces no result. {why.text}", *why.fixes)


def _announced(count: Count) -> tuple[Note, ...]:
    """One that holds only the players' count needs an answer too, or that would stay provisional."""
    return count.announced if _is_in_question(count) else count.for_players.announced


def _is_in_question(count: Count) -> bool:
    return any(note.level == "question" for note in count.announced)


def reading_notes(loaded: Loaded) -> Iterator[Note]:
    count, advice = loaded.count, loaded.thread.time_advice
    # Times matter to a count only through its deadline.
    if advice and count.day.deadline and not count.hangs_on_times:
        yield warning(advice)
    yield from loaded.notes()
    if not loaded.game.events_of(Day):
        yield info("No day is recorded, so day 1 is counted from the first post.", fix("Start it", "record day"))


def why_unsettled(loaded: Loaded) -> Note:
    count = loaded.count
    if count.deciding_edits:
        return info("The result rests on a post that was changed afterwards. Rule on it as shown above.")
    if count.time_questions:
        return info("The result depends on when ballots were sent. Answer the question about that.")
    if count.hangs_on_times:
        hangs = "The result depends on which votes came before the deadline."
        if advice := loaded.thread.time_advice:
            return info(f"{hangs} {advice}")
        return info(f"{hangs} Some posts have no time, or one that is not exact. Rule on the vote above.")
    if count.outcome and count.outcome.by == "tie":
        tied = " and ".join(map(count.name, count.outcome.tied))
        choose = fix("Choose", "record tiebreak", player=Blank("NAME"))
        return info(f"{tied} are tied, and the game has no seed to draw from.", choose)
    if count.mismatches or _is_in_question(count):
        return info("Mend what is said above.")
    if loaded.game.rules.voting == "private":
        return info(f"Correct or delete those lines in {loaded.thread.source}.")
    if loaded.inferred and not loaded.inferred.sure:
        return info("What was assumed about the game is not certain. Check it, and correct it as shown above.")
    review = fix("Rule on it as shown, or", "votecount", review=True)
    return info("An open doubt could change how the day ends.", review)


def possible_targets(ballot: Ballot) -> list[str]:
    return [key for key in dict.fromkeys((ballot.target, *ballot.alternatives)) if key]


def answers(ballot: Ballot, loaded: Loaded) -> Iterator[Fix]:
    """Each way to settle a doubt."""
    count, thread, post = loaded.count, loaded.opened.thread, ballot.post.number
    ruling = partial(_ruling, loaded, post)
    kept = count.beside(ballot)
    also = kept and count.name(kept)
    if ballot.voter is None:
        seats = ballot.possible_voters
        old = count.name(seats[0]) if len(seats) == 1 else Blank("OLD_PLAYER")
        substitute = ballot.post.author
        yield fix("if they replaced in", "record replace", player=old, substitute=substitute, post=post, thread=thread)
    else:
        names = map(count.name, possible_targets(ballot))
        guesses = [ruling(f"count it for {name}", vote=name, also=also) for name in names]
        if ballot.takes_back:
            taken = count.name(ballot.takes_back)
            guesses.append(ruling(f"count it as an unvote of {taken}", take_back=taken, also=also))
        if None in ballot.alternatives or count.has_unvote(ballot.post):
            guesses.append(ruling("count it as an unvote", unvote=True, also=also))
        if ballot.verdict != "unknown" or len(guesses) <= MAX_GUESSES:
            yield from guesses
    if ballot.voter and ballot.verdict == "unknown":
        yield ruling("count it for someone", vote=Blank("PLAYER"), also=also)
        if 0 < len(ballot.typed) <= MAX_NICKNAME:
            yield fix("it is a nickname", "record alias", nickname=ballot.typed, player=Blank("PLAYER"))
    rest = count.rest_of_post(ballot)
    yield ruling("ignore it", vote=count.name(rest)) if rest else ruling("ignore it", ignore=True)


def _ruling(loaded: Loaded, post: int, label: str, **how: str | bool | None) -> Fix:
    day = loaded.count.day.number
    is_latest = day == loaded.game.state.number or not loaded.game.events
    return fix(label, "record ruling", post=post, day=None if is_latest else day, **how, thread=loaded.opened.thread)


def _doubts(loaded: Loaded) -> Iterator[Note]:
    count = loaded.count
    takes_rulings = not loaded.inferred and loaded.game.rules.voting != "private"
    for ballot in count.doubts:
        fixes = tuple(answers(ballot, loaded)) if takes_rulings else ()
        yield question(f"Doubt: {described(ballot, count)}", *fixes)
    if count.doubts and loaded.inferred:
        yield info("", fix("To rule on doubts, first save the game", "new", given=[loaded.thread.source]))


def _edits(count: Count) -> Iterator[Note]:
    for edit in count.edits:
        after = "the post was deleted" if edit.after is None else " / ".join(edit.after) or "no vote"
        yield warning(
            f"a vote changed after it was first seen, in {heading(edit.post)}\n"
            f"  before: {' / '.join(edit.before or ()) or 'no vote'}\n  after:  {after}\n"
            f"  {_VERSION_COUNTED[count.day.game.rules.edited_votes]} (the setting is edited_votes)."
        )


def _deciding_edits(loaded: Loaded) -> Iterator[Note]:
    """Those that hold only the players' count need a ruling too, or it would stay provisional."""
    count = loaded.count if loaded.count.deciding_edits else loaded.count.for_players
    for edit in count.deciding_edits:
        yield question(_about_an_edit(edit), *(() if loaded.inferred else _rulings_on_an_edit(edit, count, loaded)))
    if count.deciding_edits and loaded.inferred:
        yield info("", fix("To rule on it, first save the game", "new", given=[loaded.thread.source]))


def _about_an_edit(edit: EditedVote) -> str:
    if not edit.may_be_late:
        how = "deleted" if edit.after is None else "edited"
        return f"The day ends as it does with a vote that was {how}, in {heading(edit.post)}"
    was, now = "It was edited before it was first read.", " / ".join(edit.after or ()) or "It has no vote now."
    if edit.before is not None:
        was = f"It was edited, or a reply was merged into it. Before that: {' / '.join(edit.before) or 'no vote'}"
    return (
        f"The result depends on when a vote was written, in {heading(edit.post)}\n  {now}\n"
        f"  {was}\n  The change may have come after the deadline, or after later votes. The forum may show when."
    )


def _if_it_may_be_late(loaded: Loaded) -> Iterator[Note]:
    """One vote at a time, the last first: if that was in time, so were all before it."""
    count = loaded.count if loaded.count.may_be_late else loaded.count.for_players
    if (ballot := count.may_be_late) and not (loaded.inferred or count.deciding_edits):
        ruling = partial(_ruling, loaded, ballot.post.number)
        answers = (_counting(ruling, "it was in time", ballot, count), ruling("it was late", ignore=True))
        asked = f"The result depends on whether this came before the deadline, in {heading(ballot.post)}"
        yield question(f"{asked}\n  {ballot.text}", *answers)


def _counting(ruling: Callable[..., Fix], label: str, ballot: Ballot, count: Count) -> Fix:
    """The ruling that makes a post count as this ballot."""
    if ballot.target:
        return ruling(label, vote=count.name(ballot.target))
    return ruling(label, take_back=count.name(ballot.takes_back)) if ballot.takes_back else ruling(label, unvote=True)


def _rulings_on_an_edit(edit: EditedVote, count: Count, loaded: Loaded) -> Iterator[Fix]:
    outcome = count.outcome
    if edit.after is None and outcome and outcome.post and outcome.voter:
        yield _ruling(loaded, outcome.post, "let the hammer stand", vote=count.name(outcome.targets[0]))
        yield _ruling(loaded, outcome.post, "ignore the hammering vote", ignore=True)
        return
    ruling = partial(_ruling, loaded, edit.post.number, deleted=edit.post.id if edit.after is None else None)
    cast = [ballot for ballot in count.ballots if ballot.post.id == edit.post.id and ballot.counted]
    if cast:
        yield _counting(ruling, "count it as it is now", cast[-1], count)
    elif not edit.may_be_late and edit.after is not None:
        yield ruling("count it as an unvote", unvote=True)
    if edit.earlier_vote:
        yield _counting(ruling, "count it as it was before", edit.earlier_vote, count)
    if edit.after is not None or not edit.earlier_vote:
        yield ruling("count it for someone else", vote=Blank("PLAYER"))
    yield ruling("ignore it", ignore=True)


def _late_votes(count: Count) -> Iterator[Note]:
    """Their authors will ask. Private ones are among the refusals."""
    if count.day.game.rules.voting == "private":
        return
    late = [ballot for ballot in count.ballots if ballot.verdict in ("late", "after-hammer") and not ballot.doubt]
    yield from (info(described(ballot, count)) for ballot in late[:MAX_LATE_SHOWN])
    if more := late[MAX_LATE_SHOWN:]:
        yield info(f"And {len(more)} more came late, up to post {more[-1].post.number}.")


def _refusals(count: Count) -> Iterator[Note]:
    is_private = count.day.game.rules.voting == "private"
    for ballot in count.ballots:
        is_near_miss = (
            ballot.long_shot and bool(ballot.target or ballot.kind == "unvote") and count.rules.vote_syntax != "loose"
        )
        is_refused = is_private or is_near_miss or ballot.verdict in _REFUSED_BY_A_RULE
        if is_refused and not (ballot.counted or ballot.doubt):
            yield (secret if is_private else info)(described(ballot, count))


def _secret_tally(count: Count) -> Note:
    lines = ["For your eyes only:"]
    for wagon in count.wagons:
        voters = ", ".join(count.name(vote.voter) for vote in wagon.voters)
        lines.append(f"  {count.name(wagon.target)} ({wagon.votes}): {voters}")
    lines.append(f"  Not voting: {', '.join(map(count.name, count.not_voting)) or 'nobody'}")
    return secret("\n".join(lines))


def _secrets(count: Count) -> Iterator[str]:
    majority, outcome = count.thresholds.majority, count.outcome
    if count.settled and not count.for_players.settled:
        yield "the post calls the count provisional, as it would be but for a secret. Rule on the doubts as usual."
    if outcome:
        yield from outcome.secrets
    for key in outcome.spared if outcome else ():
        if not is_known_to_survive(count.day.game, count.state, key):
            yield f"{count.name(key)} is lynchproof and survives. The count does not say so; the day's end does."
    for voter, target in count.secret_votes.items():
        yield f"{count.name(voter)}'s secret second vote is on {count.name(target)}."
    yield from _lapsed_second_votes(count)
    if outcome and outcome.by != "hammer" and count.day.game.rules.hated_at_deadline:
        extra = [f"{seat.name} +{seat.hated - seat.loved}" for seat in count.state.living if seat.hated > seat.loved]
        yield f"Hated that count as votes at the deadline: {', '.join(extra) or 'none'}."
    if outcome or not majority:
        return
    for wagon in count.wagons:
        needed = majority if wagon.target == NO_LYNCH else count.thresholds.to_lynch(count.state[wagon.target])
        if needed and majority <= wagon.votes < needed:
            yield f"{count.name(wagon.target)} has a majority, but is Loved and takes {needed}."


def _lapsed_second_votes(count: Count) -> Iterator[str]:
    recorded = [event for step in count.day.steps for event in step.events if isinstance(event, SecondVote)]
    seat_named = count.day.closing.seat_named
    for voter, vote in {seat_named(vote.player).key: vote for vote in recorded}.items():
        target = vote.target and (NO_LYNCH if vote.target.upper() == NO_LYNCH else seat_named(vote.target).key)
        if count.secret_votes.get(voter) != target:
            yield (
                f"the second vote on line {vote.line} of the game file has no effect: it came too late, was cleared, "
                "or is against the rules. If it was sent in time, record it with the post that followed it."
            )


def _not_read_again(loaded: Loaded) -> Iterator[Note]:
    posts, stored_until = loaded.count.day.posts, loaded.thread.stored_until
    if posts and stored_until is not None and posts[0].number <= stored_until and not loaded.count.day.closed:
        again = fix("Look for late changes", "votecount", thread=loaded.opened.thread, refresh=True)
        yield info(f"Posts up to {stored_until} are counted as they were last read.", again)


def _events_without_posts(count: Count) -> Iterator[Note]:
    for event in (event for step in count.day.steps for event in step.events if isinstance(event, Death | Reset)):
        if (event.post, event.post_id, event.time) == (None, None, None):
            which = f"the {event.type} on line {event.line}"
            yield warning(f"{which} has no post, so it takes effect with the event before it.")


def _strangers(count: Count) -> Iterator[Note]:
    authors = {post.author for post in count.day.posts}
    players = [author for author in authors if not count.day.game.is_moderator(author)]
    if len(players) > 2 and count.ballots and not any(ballot.voter for ballot in count.ballots):
        yield warning("nobody who votes here is on the roster. Is this the right thread for this game file?")
