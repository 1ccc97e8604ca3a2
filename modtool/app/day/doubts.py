"""What the moderator must know beside the count: doubts, edited votes, and whether the result is safe to post."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from modtool.app.core.loader import Loaded
from modtool.app.core.remarks import described, heading
from modtool.day.count import Count
from modtool.day.edits import EditedVote
from modtool.day.privileges import is_known_to_survive
from modtool.game.events.phases import Day
from modtool.game.events.seats import Death
from modtool.game.events.votes import Reset, SecondVote
from modtool.game.state import NO_LYNCH, same_name
from modtool.notes import Blank, Fix, Note, fix, info, question, secret, warning
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.votes.ballot import Ballot
from modtool.votes.names import match_name

MAX_NICKNAME = 29
MAX_GUESSES = 3
MAX_LATE_SHOWN = 5

# The player may well think that these counted.
_REFUSED_BY_A_RULE = ("self-vote", "no-lynch-banned", "barred", "voteless", "edited", "locked", "no-motion")


def count_notes(loaded: Loaded, *, with_doubts: bool = True) -> Iterator[Note]:
    """All notes on a count, the gravest last, where they stay on the screen. A page draws the doubts itself."""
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
    if count.time_questions and with_doubts:
        from modtool.submissions.verdicts import with_lines

        yield from (question(with_lines(one)) for one in count.time_questions)
    yield from (secret("day.eyes-only", secret=one) for one in _secrets(count))
    yield from _events_without_posts(count)
    yield from count.mismatches
    yield from _announced(count)
    yield from _strangers(count)
    if not count.settled:
        why = _why_unsettled(loaded)
        yield warning("day.not-settled", *why.fixes, why=why)


def _announced(count: Count) -> tuple[Note, ...]:
    """Notes on the moderator's announcements. One that holds up only the players' count needs an answer too."""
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
        yield info("day.none-recorded", fix("Start it", "record day"))


def _why_unsettled(loaded: Loaded) -> Note:
    count = loaded.count
    if count.deciding_edits:
        return info("day.rests-on-edit")
    if count.time_questions:
        return info("day.rests-on-ballot-times")
    if count.hangs_on_times:
        return info("day.rests-on-times", advice=loaded.thread.time_advice or phrase("day.inexact-times"))
    if count.outcome and count.outcome.by == "tie":
        choose = fix("Break the tie", "record tiebreak", player=Blank("NAME")).as_choice("Choose: {player}")
        return info("day.tie-without-seed", choose, tied=[count.name(key) for key in count.outcome.tied])
    if count.mismatches or _is_in_question(count):
        return info("day.mend-the-above")
    if loaded.game.rules.voting == "private":
        return info("day.ballots-in-doubt", source=loaded.thread.source)
    if loaded.inferred and not loaded.inferred.sure:
        return info("day.assumptions-unsure")
    review = fix("Go through the doubts", "votecount", review=True)
    return info("day.doubt-decides", review)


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
        choice = "if they replaced in" + (": {player}" if isinstance(old, Blank) else "")
        handover = {"player": old, "substitute": substitute, "post": post, "thread": thread}
        yield fix("if they replaced in, record that", "record replace", **handover).as_choice(choice)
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
        yield ruling("count it for someone", vote=Blank("PLAYER"), also=also).as_choice("count it for {player}")
        if 0 < len(ballot.typed) <= MAX_NICKNAME:
            alias = fix("record it as a nickname", "record alias", nickname=ballot.typed, player=Blank("PLAYER"))
            yield alias.as_choice("it is a nickname: {player}")
    rest = count.rest_of_post(ballot)
    yield _for(ruling, "ignore it", count.name(rest)) if rest else ruling("ignore it", ignore=True)


def _ruling(loaded: Loaded, post: int, label: str, **how: str | bool | None) -> Fix:
    day = loaded.count.day.number
    is_latest = day == loaded.game.state.number or not loaded.game.events
    return fix(label, "record ruling", post=post, day=None if is_latest else day, **how, thread=loaded.opened.thread)


def _doubts(loaded: Loaded) -> Iterator[Note]:
    count = loaded.count
    takes_rulings = not loaded.inferred and loaded.game.rules.voting != "private"
    for ballot in count.doubts:
        fixes = tuple(answers(ballot, loaded)) if takes_rulings else ()
        yield question("day.doubt", *fixes, vote=described(ballot, count))
    if count.doubts and loaded.inferred:
        yield info(
            "core.only-fixes", fix("To rule on doubts, first save the game", "new", given=[loaded.thread.source])
        )


def _edits(count: Count) -> Iterator[Note]:
    for edit in count.edits:
        yield warning(
            "day.vote-changed",
            post=heading(edit.post),
            before=_lines(edit.before),
            after=phrase("day.post-deleted") if edit.after is None else _lines(edit.after),
            counted=phrase(f"day.version-{count.day.game.rules.edited_votes}"),
            key=SettingKey("edited_votes"),
        )


def _lines(votes: Sequence[str] | None) -> str | Phrase:
    return " / ".join(votes or ()) or phrase("day.no-vote")


def _deciding_edits(loaded: Loaded) -> Iterator[Note]:
    """A question on each edit that the result rests on, if only in the players' count."""
    count = loaded.count if loaded.count.deciding_edits else loaded.count.for_players
    for edit in count.deciding_edits:
        yield question(_about_an_edit(edit), *(() if loaded.inferred else _rulings_on_an_edit(edit, count, loaded)))
    if count.deciding_edits and loaded.inferred:
        yield info("core.only-fixes", fix("To rule on it, first save the game", "new", given=[loaded.thread.source]))


def _about_an_edit(edit: EditedVote) -> Phrase:
    if not edit.may_be_late:
        code = "day.ends-by-deletion" if edit.after is None else "day.ends-by-edit"
        return phrase(code, post=heading(edit.post), before=_lines(edit.before), after=_lines(edit.after))
    now = " / ".join(edit.after or ()) or phrase("day.no-vote-now")
    was = phrase("day.edited-unseen" if edit.before is None else "day.edited-from", before=_lines(edit.before))
    return phrase("day.when-written", post=heading(edit.post), now=now, was=was)


def _if_it_may_be_late(loaded: Loaded) -> Iterator[Note]:
    """A question on the last vote that may be late. If that was in time, so were all before it."""
    count = loaded.count if loaded.count.may_be_late else loaded.count.for_players
    if (ballot := count.may_be_late) and not (loaded.inferred or count.deciding_edits):
        ruling = partial(_ruling, loaded, ballot.post.number)
        answers = (_counting(ruling, "it was in time", ballot, count), ruling("it was late", ignore=True))
        yield question("day.maybe-late", *answers, post=heading(ballot.post), words=ballot.text)


def _for(ruling: Callable[..., Fix], label: str, name: str) -> Fix:
    """The ruling that makes a post a vote for this player, whom its label does not name."""
    return ruling(label, vote=name).as_choice(f"{label}: a vote for {name}")


def _counting(ruling: Callable[..., Fix], label: str, ballot: Ballot, count: Count) -> Fix:
    """The ruling that makes a post count as this ballot."""
    if ballot.target:
        return _for(ruling, label, count.name(ballot.target))
    return ruling(label, take_back=count.name(ballot.takes_back)) if ballot.takes_back else ruling(label, unvote=True)


def _rulings_on_an_edit(edit: EditedVote, count: Count, loaded: Loaded) -> Iterator[Fix]:
    outcome = count.outcome
    if edit.after is None and outcome and outcome.post and outcome.voter:
        yield _for(partial(_ruling, loaded, outcome.post), "let the hammer stand", count.name(outcome.targets[0]))
        yield _ruling(loaded, outcome.post, "ignore the hammering vote", ignore=True)
        return
    ruling = partial(_ruling, loaded, edit.post.number, deleted=edit.post.id if edit.after is None else None)
    in_the_post = [ballot for ballot in count.ballots if ballot.post.id == edit.post.id]
    cast = [ballot for ballot in in_the_post if ballot.counted]
    ends_in_doubt = any(ballot.doubt and not ballot.counted for ballot in in_the_post[-1:])
    if cast and not ends_in_doubt:  # or that ruling would settle the doubt unasked
        yield _counting(ruling, "count it as it is now", cast[-1], count)
    elif not cast and not edit.may_be_late and edit.after is not None:
        yield ruling("count it as an unvote", unvote=True)
    if edit.earlier_vote:
        yield _counting(ruling, "count it as it was before", edit.earlier_vote, count)
    if edit.after is not None or not edit.earlier_vote:
        yield ruling("count it for someone else", vote=Blank("PLAYER")).as_choice("count it for {player}")
    yield ruling("ignore it", ignore=True)


def _late_votes(count: Count) -> Iterator[Note]:
    """The votes that came too late, since their authors will ask. Private ones are among the refusals."""
    if count.day.game.rules.voting == "private":
        return
    late = [ballot for ballot in count.ballots if ballot.verdict in ("late", "after-hammer") and not ballot.doubt]
    yield from (info(described(ballot, count)) for ballot in late[:MAX_LATE_SHOWN])
    if more := late[MAX_LATE_SHOWN:]:
        yield info("day.more-late", number=len(more), post=more[-1].post.number)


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
    wagons = []
    for wagon in count.wagons:
        voters = [count.name(vote.voter) for vote in wagon.voters]
        wagons.append(phrase("day.secret-wagon", target=count.name(wagon.target), votes=wagon.votes, voters=voters))
    idle = [count.name(key) for key in count.not_voting] or phrase("core.nobody")
    return secret("day.secret-tally", lines=[*wagons, phrase("day.not-voting", players=idle)])


def _secrets(count: Count) -> Iterator[str | Phrase]:
    majority, outcome = count.thresholds.majority, count.outcome
    if count.settled and not count.for_players.settled:
        yield phrase("day.provisional-by-secret")
    if outcome:
        yield from outcome.secrets
    for key in outcome.spared if outcome else ():
        if not is_known_to_survive(count.day.game, count.state, key):
            yield phrase("day.lynchproof", player=count.name(key))
    for voter, target in count.secret_votes.items():
        yield phrase("day.second-vote", voter=count.name(voter), target=count.name(target))
    yield from _lapsed_second_votes(count)
    if outcome and outcome.by != "hammer" and count.day.game.rules.hated_at_deadline:
        extra = [f"{seat.name} +{seat.hated - seat.loved}" for seat in count.state.living if seat.hated > seat.loved]
        yield phrase("day.hated-votes", players=extra or phrase("core.none"))
    if outcome or not majority:
        return
    for wagon in count.wagons:
        needed = majority if wagon.target == NO_LYNCH else count.thresholds.to_lynch(count.state[wagon.target])
        if needed and majority <= wagon.votes < needed:
            yield phrase("day.loved", player=count.name(wagon.target), votes=needed)


def _lapsed_second_votes(count: Count) -> Iterator[Phrase]:
    recorded = [event for step in count.day.steps for event in step.events if isinstance(event, SecondVote)]
    seat_named = count.day.closing.seat_named
    for voter, vote in {seat_named(vote.player).key: vote for vote in recorded}.items():
        target = vote.target and (NO_LYNCH if vote.target.upper() == NO_LYNCH else seat_named(vote.target).key)
        if count.secret_votes.get(voter) != target:
            yield phrase("day.second-vote-lapsed", line=vote.line)


def _not_read_again(loaded: Loaded) -> Iterator[Note]:
    posts, stored_until = loaded.count.day.posts, loaded.thread.stored_until
    if posts and stored_until is not None and posts[0].number <= stored_until and not loaded.count.day.closed:
        again = fix("Look for late changes", "votecount", thread=loaded.opened.thread, refresh=True)
        yield info("day.not-read-again", again, post=stored_until)


def _events_without_posts(count: Count) -> Iterator[Note]:
    for event in (event for step in count.day.steps for event in step.events if isinstance(event, Death | Reset)):
        if (event.post, event.post_id, event.time) == (None, None, None):
            yield warning("day.event-unplaced", type=event.type, line=event.line)


def _strangers(count: Count) -> Iterator[Note]:
    authors = {post.author for post in count.day.posts}
    players = [author for author in authors if not count.day.game.is_moderator(author)]
    if len(players) > 2 and count.ballots and not any(ballot.voter for ballot in count.ballots):
        yield warning("day.wrong-thread")


def ballots_by(player: str, count: Count) -> list[Ballot]:
    """A player's or an outsider's vote-like lines, or everyone's if no name is given."""
    if not player:
        return list(count.ballots)
    outsiders = [ballot for ballot in count.ballots if ballot.voter is None]
    if theirs := [ballot for ballot in outsiders if same_name(ballot.post.author) == same_name(player)]:
        return theirs
    seat = match_name(player, count.state.seats).seat or count.state.seat_named(player)
    return [ballot for ballot in count.ballots if ballot.voter == seat.key]
