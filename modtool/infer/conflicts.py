"""Where the thread disagrees with the players or the rules that were worked out, in a way that could change the day."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import takewhile

from modtool.day.announced_deadlines import said_deadlines
from modtool.day.count import Count, count_day
from modtool.day.outcome import Outcome
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.infer.audit import differences_in
from modtool.infer.corrections import Corrections
from modtool.infer.evidence import Evidence
from modtool.infer.house_rules import NO_HAMMER, PLURALITY, sentences_of, unread_habits
from modtool.infer.living import DayRoster
from modtool.infer.missed_news import missed_news
from modtool.infer.mod_notices import ModNotice
from modtool.infer.seats import Seating
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post, Thread
from modtool.votes.commands import vote_lines

_MAJORITY = re.compile(r"(?i)(?<!informed )\bmajority|\bhammer|\bhalf\b|\b50 ?%")
_ABOUT_THE_VOTE = re.compile(r"(?i)\b(?:vot|lynch|elim|execut|exil|hang|hammer|reach|ends?\b)")
_NO_MAJORITY_NEEDED = re.compile(
    r"(?i)\bmajority (?:is |will )?(?:not|isn['’]t) (?:be )?(?:needed|required|necessary)"
    r"|\bno majority (?:is |will be )?(?:needed|required|necessary)|(?:\bnot|n['’]t) (?:need|require) a majority"
    r"|\bmajority of (?:the )?votes (?:at|when|by) (?:the )?(?:end|day|deadline)"
)
_RUNS_ON = re.compile(
    r"(?i)\beven (?:if|when|after|with) (?:an? |the )?majority|\bdays? .{0,20}\bfull length"
    r"|\bmajority\b.{0,30}\b(?:countdown|timer|only after)|\bonly ends? early if (?:every|all)"
    r"|\b(?:each|every) player (?:has|gets) (?:two|three|[23]) votes|\bvote for as many|\brun-?off\b|\branked.choice"
)
_VOTES_ELSEWHERE = re.compile(
    r"(?i)\bvot(?:e|es|ing)[ -](?:only )?(?:thread|topic|channel|form|booth)\b|\bsecret ballot"
    r"|\bvot(?:es are|ing is) (?:anonymous|secret|private)"
    r"|\bvot(?:e|es|ing)\b.{0,40}\b(?:(?:separate|other|another|dedicated|own) (?:thread|topic)"
    r"|(?:the|a|this) (?:thread )?(?:poll|form)|(?:to|with) (?:the |@)\w*bot"
    r"|(?:by|via|through|over|in) (?:an? |our |the )?(?:[pd]m|private message|discord|e-?mail)|privately|in private)\b"
    r"|\buse (?:the|this) (?:poll|form)\b.{0,20}\bto vote"
    r"|\b(?:[pd]m|send|submit|message) (?:\S+ ){0,3}(?:your|all) votes?\b"
)
_NOT_HERE = re.compile(
    r"(?i)(?:\bnot|n['’]t) vote (?:here|in this)|\bvotes (?:\w+ )?(?:here|in this thread) (?:\w+ not|\w+n['’]t) count"
)
_RULED_OUT = re.compile(r"(?i)\b(?:not|no|never|cannot|ignored|invalid|this is the|night|mafia|scum)\b|n['’]t\b")
_OTHER_SHARE = re.compile(
    r"(?i)\b(?:(?:two|one|a)[ -]thirds?|three[ -](?:quarters|fourths|fifths)|super.?majority|unanim\w+)\b"
    r"|(?<![\d/])(?:[12]/3|3/[45])(?![\d/])|\b(?!50|51|100)\d\d ?%"
)
_HEAVY_VOTE = re.compile(r"(?i)['’]s vote (?:now |will )?(?:counts?|is worth) (?:double|twice|(?:as |for )?(?:two|2))")
_NOT_THE_HAMMER = re.compile(r"(?i)deadline|exten|claim")


def conflicts(
    evidence: Evidence, seating: Seating, game: Game, roster: DayRoster, told: Corrections
) -> Iterator[Phrase]:
    if roster.stated and not roster.agrees and not (told.alive or told.dead):
        code = "infer.other-number-alive" if roster.stated.alive else "infer.other-majority"
        figure = roster.stated.alive or roster.stated.majority
        yield phrase(code, post=roster.stated.number, figure=figure, alive=len(roster.living))
    if roster.guessed:
        yield phrase("infer.maybe-alive", players=roster.guessed)
    # No deadline is ever worked out, so the time of day does not matter.
    thread = Thread(tuple(evidence.posts), "")
    count = count_day(game, thread, datetime.min.replace(tzinfo=UTC), roster.day.number, is_inferred=True)
    posts = {post.number for post in count.day.posts}
    today = [notice for notice in evidence.notices if notice.number in posts]
    notices = [notice for notice in evidence.later if notice.number in posts and notice.number > roster.day.start]
    if count.outcome:
        yield from _play_went_on(count, count.outcome, notices)
    else:
        yield from _outsiders(count, evidence, told)
        if not any(notice.majority and notice.no_lynch_majority == notice.majority for notice in notices):
            yield from _half_for_no_lynch(count)
    yield from _another_result(count, notices)
    yield from _count_disagrees(count, notices)
    yield from _leavers_play_on(count, evidence, seating)
    if not (roster.stated or evidence.whole_counts or told.alive or told.dead):
        yield from _roster_unconfirmed(count, evidence)
    yield from _dead_voters(count, evidence, told)
    yield from missed_news(count, evidence, roster, told)
    yield from _votes_in_another_form(count, evidence, today)
    yield from _votes_elsewhere(evidence)
    yield from _another_threshold(count, evidence, today)
    yield from _past_the_deadline(count)
    if count.outcome and count.outcome.by == "hammer":
        yield from _maybe_no_hammer(evidence, today)
        yield from _hammer_ignored(count, count.outcome)


def _dead_voters(count: Count, evidence: Evidence, told: Corrections) -> Iterator[Phrase]:
    """A vote by someone taken for dead, which suggests that a death was misread."""
    for ballot in count.ballots:
        unconfirmed = ballot.post.number > evidence.last_whole_count and ballot.post.author not in told.dead
        if ballot.verdict == "dead-voter" and ballot.target and unconfirmed:
            yield phrase("infer.dead-voter", player=ballot.post.author, post=ballot.post.number)
            return


def _play_went_on(count: Count, hammer: Outcome, notices: list[ModNotice]) -> Iterator[Phrase]:
    """A count posted after the hammer that shows none: there may be no hammer, a refused vote or a missed dawn."""
    for notice in takewhile(lambda n: not n.ends_day, (n for n in notices if n.number > (hammer.post or 0))):
        if notice.count and _majority_on(notice, count) not in hammer.targets:
            yield phrase("infer.hammer-not-shown", hammer=hammer.post, post=notice.number)
            return


def _another_result(count: Count, notices: list[ModNotice]) -> Iterator[Phrase]:
    """A posted count that shows a hammer which the votes do not make."""
    last = next((notice for notice in reversed(notices) if notice.shows_votes), None)
    target = last and _majority_on(last, count)
    if last and target and target not in (count.outcome.targets if count.outcome else ()):
        yield phrase("infer.other-hammer", post=last.number, target=count.name(target))


def _count_disagrees(count: Count, notices: list[ModNotice]) -> Iterator[Phrase]:
    """Where the last posted count differs from the votes, leaving out players who have voted again since."""
    last = next((notice for notice in reversed(notices) if notice.count), None)
    if not last:
        return
    moved = {name for vote in count.votes if vote.post > last.number for name in count.state[vote.voter].names}
    differences = differences_in(last.post, count)
    about_votes = (d for d in differences if d.kind in ("vote", "left-out", "total") and d.posted != d.counted)
    if players := [d.player for d in about_votes if d.player and (d.kind == "total" or d.player not in moved)]:
        yield phrase("infer.count-disagrees", post=last.number, players=players)


def _roster_unconfirmed(count: Count, evidence: Evidence) -> Iterator[Phrase]:
    """Signs that a list of players which no count bears out has a name too many or too few."""
    strangers = sorted({ballot.post.author for ballot in count.ballots if ballot.possible_voters})
    voted_for = {vote.target for vote in count.votes}
    loose = {seat.name for seat in evidence.listed if not (seat.authors or seat.shape[0])} - evidence.counted_in.keys()
    unheard = [seat.name for seat in count.state.living if seat.name in loose and seat.key not in voted_for]
    if not evidence.listed:
        yield phrase("infer.no-roster")
    elif strangers and (count.outcome or len(strangers) > 1):
        yield phrase("infer.roster-lacks", players=strangers)
    elif unheard and not count.outcome and 2 * count.most_votes > len(count.state.living) - len(unheard):
        yield phrase("infer.hammer-without", players=unheard)


def _leavers_play_on(count: Count, evidence: Evidence, seating: Seating) -> Iterator[Phrase]:
    """A replaced player who plays on. The new name in the counts, which never posts, may be only a nickname."""
    last_posts = {post.author: post.number for post in count.day.posts}
    for handover in seating.handovers:
        is_a_guess = handover.post is None and handover.why.code != "infer.replaced"
        never_posted = handover.substitute not in evidence.posts_by
        plays_on = last_posts.get(handover.leaver, -1) > seating.first_seen([handover.substitute])
        if is_a_guess and never_posted and plays_on:
            yield phrase("infer.maybe-nickname", leaver=handover.leaver, substitute=handover.substitute)


def _majority_on(notice: ModNotice, count: Count) -> str | None:
    """The living seat, or No Lynch, that a posted count shows as hammered."""
    leader = notice.count.leader if notice.count else None
    if not leader:
        return None
    needed = count.thresholds.no_lynch if leader.target == NO_LYNCH else count.thresholds.majority
    if needed is None or max(leader.total or 0, len(leader.voters)) < needed:
        return None
    seats = (seat.key for seat in count.state.living if leader.target in seat.names)
    return next(seats, NO_LYNCH if leader.target == NO_LYNCH else None)


def _outsiders(count: Count, evidence: Evidence, told: Corrections) -> Iterator[Phrase]:
    """Outsiders whose votes could hammer, and whom no later count passes over. They may be substitutes."""
    last_count = evidence.last_whole_count
    voting = {b.post.author for b in count.ballots if b.verdict == "not-a-player" and b.post.number > last_count}
    unknown = sorted(voting.difference(told.dead))
    majority = count.thresholds.majority
    if unknown and majority and count.most_votes + len(unknown) >= majority:
        yield phrase("infer.outsider-may-hammer", voters=unknown)


def _half_for_no_lynch(count: Count) -> Iterator[Phrase]:
    votes = next((wagon.votes for wagon in count.wagons if wagon.target == NO_LYNCH), 0)
    if count.thresholds.no_lynch and 2 * votes == len(count.state.living):
        yield phrase("infer.half-for-no-lynch")


def _votes_elsewhere(evidence: Evidence) -> Iterator[Phrase]:
    for notice in evidence.notices:
        clauses = (clause for text in sentences_of([notice]) for clause in re.split("[,;]", text))
        if any(_NOT_HERE.search(c) or (_VOTES_ELSEWHERE.search(c) and not _RULED_OUT.search(c)) for c in clauses):
            yield phrase("infer.votes-elsewhere", post=notice.number)
            return
    voted_out = (n.number for n in evidence.later if n.shows_votes or any(death.lynched for death in n.deaths))
    if (post := next(voted_out, None)) and not any(vote_lines(p.html, evidence.rules) for p in evidence.players_posts):
        yield phrase("infer.no-votes-here", post=post)


def _another_threshold(count: Count, evidence: Evidence, today: Sequence[ModNotice]) -> Iterator[Phrase]:
    """A post that suggests another number of votes. The moderator's own figure for today outranks the rules."""
    if not count.votes or any(notice.majority for notice in today if notice not in evidence.opening[:1]):
        return
    for notice in (*evidence.rules_posts, *today):
        about = [t for t in sentences_of([notice]) if _ABOUT_THE_VOTE.search(t) and not _NOT_THE_HAMMER.search(t)]
        holds_today = notice in today or (notice in evidence.opening and count.day.number == 1)
        other_figure = holds_today and notice.majority not in (None, count.thresholds.majority)
        if other_figure or any(_OTHER_SHARE.search(text) or _HEAVY_VOTE.search(text) for text in about):
            yield phrase("infer.other-threshold", post=notice.number)
            return


def _hammer_ignored(count: Count, hammer: Outcome) -> Iterator[Phrase]:
    after = (ballot for ballot in count.ballots if ballot.verdict == "after-hammer")
    voters = {ballot.voter for ballot in after if ballot.target and ballot.target not in hammer.targets}
    if len(voters) >= max(3, len(count.state.living) // 3):
        yield phrase("infer.hammer-ignored", voters=len(voters), post=hammer.post)


def _votes_in_another_form(count: Count, evidence: Evidence, notices: Sequence[ModNotice]) -> Iterator[Phrase]:
    """A way of voting that is not counted, if many use it, or it says "lynch" or the like and could decide the day."""
    living = {name for seat in count.day.opening.living for name in seat.names}
    end = count.outcome.post if count.outcome else None
    posts = [post for post in count.day.posts if post.author in living and (end is None or post.number <= end)]
    habits, voters = unread_habits(posts, evidence.people, count.day.game.rules)
    for habit, shown in habits.items():
        fresh = _authors_not_superseded(shown, count, notices)
        users = len({post.author for post in shown})
        decisive = fresh and count.most_votes + len(fresh) >= (count.thresholds.majority or 0)
        emphasis = habit.mark == "bold" and not habit.word  # people are often addressed so
        common = users > 1 + emphasis and 2 * users > len(voters) and (fresh or not voters)
        if common or (habit.is_unmistakable and (decisive or not voters)):
            form = phrase("infer.keyword-vote" if habit.word else "infer.bare-vote", word=habit.word)
            yield phrase("infer.other-form", post=shown[-1].number, form=form, mark=habit.mark)
            return


def _authors_not_superseded(posts: Sequence[Post], count: Count, notices: Sequence[ModNotice]) -> set[str]:
    """The authors of those posts that no posted count or vote of their own has followed, and that are no doubts."""
    last_count = max((notice.number for notice in notices if notice.count), default=-1)
    last_votes = {name: vote.post for vote in count.votes for name in count.state[vote.voter].names}
    doubted = {ballot.post.number for ballot in count.doubts}
    latest = [post for post in posts if post.number > max(last_count, last_votes.get(post.author, -1))]
    return {post.author for post in latest if post.number not in doubted}


def _maybe_no_hammer(evidence: Evidence, today: Sequence[ModNotice]) -> Iterator[Phrase]:
    by_majority = any(notice.majority for notice in evidence.notices)
    by_majority = by_majority or any(map(_tells_of_a_hammer, sentences_of(evidence.notices)))
    for notice in (*evidence.rules_posts, *today):
        signs = (NO_HAMMER, _RUNS_ON, *(() if by_majority else (PLURALITY, _NO_MAJORITY_NEEDED)))
        if any(sign.search(text) for text in sentences_of([notice]) for sign in signs):
            yield phrase("infer.maybe-no-hammer", post=notice.number)
            return


def _tells_of_a_hammer(text: str) -> bool:
    return bool(_MAJORITY.search(text) and _ABOUT_THE_VOTE.search(text) and not _NO_MAJORITY_NEEDED.search(text))


def _past_the_deadline(count: Count) -> Iterator[Phrase]:
    """A vote after a deadline that the moderator posted. None is applied, as its zone could be misread."""
    vote = count.votes[-1].post if count.votes else -1
    cast = next((post.time for post in count.day.posts if post.number == vote), None)
    said = next(said_deadlines(count.day.game, "day", [post for post in count.day.posts if post.number < vote]), None)
    if said and said.named and cast and cast > said.named[0]:
        yield phrase("infer.past-the-deadline", vote=vote, post=said.post.number)
