"""Signs that a day is played by other rules than those it was counted by."""

import re
from collections.abc import Iterator, Sequence

from modtool.day.count import Count
from modtool.day.outcome import Outcome
from modtool.day.said_deadlines import said_deadlines
from modtool.infer.evidence import Evidence
from modtool.infer.house_rules import NO_HAMMER, PLURALITY, sentences_of
from modtool.infer.mod_notices import ModNotice
from modtool.infer.vote_habits import unread_habits
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post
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


def other_rules(count: Count, evidence: Evidence) -> Iterator[Phrase]:
    today = {post.number for post in count.day.posts}
    notices = [notice for notice in evidence.notices if notice.number in today]
    yield from _votes_in_another_form(count, evidence, notices)
    yield from _votes_elsewhere(evidence)
    yield from _another_threshold(count, evidence, notices)
    yield from _past_the_deadline(count)
    if count.outcome and count.outcome.by == "hammer":
        yield from _maybe_no_hammer(evidence, notices)
        yield from _hammer_ignored(count, count.outcome)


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
        if any(sign.search(sentence.text) for sentence in notice.sentences for sign in signs):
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
