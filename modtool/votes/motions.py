"""Votes to end the day early or to extend it. They stand beside a player's vote for a lynch."""

import re
from collections.abc import Iterator
from dataclasses import replace

from modtool.game.state import END_DAY, EXTEND, State
from modtool.markup import styled_lines
from modtool.posts import Post
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.marks import MarkedLine, broken_quote, is_marked, marks_in_words
from modtool.votes.spelling import fold, words_of
from modtool.votes.targets import Target

_THE_DAY = r"(?: ?(?:the |this )?(?:day|deadline|phase))?"
_PHRASES = {
    END_DAY: rf"(?:end|shorten){_THE_DAY}(?: early| now)?|early end|nightfall",
    EXTEND: rf"extend{_THE_DAY}|(?:an? )?(?:deadline |day )?extension",
}
_LEAD = r"(?:(?:i )?(?:vote|request) )?(?:to |for )?"
_WITHDRAWAL = r"(?:un ?|(?:retract|withdraw|cancel|oppose) (?:my )?)"
_MOST_WORDS = 8  # in a marked phrase that may yet be such a vote


def allowed_motions(rules: Rules) -> dict[str, str]:
    """Each motion that the rules allow, with the share of the living that carries it."""
    shares = {END_DAY: rules.end_day_votes, EXTEND: rules.extend_votes}
    return {motion: share for motion, share in shares.items() if share != "off"}


def motion_named(typed: str, rules: Rules) -> str | None:
    return _find(rf"{_LEAD}(?:%s)", typed, rules)


def motion_target(typed: str, state: State, rules: Rules) -> Target | None:
    """What follows a vote's keyword, where that is a motion. With further words it is a doubt."""
    motion = _find(rf"{_LEAD}(?:%s)(?: .*)?", typed, rules)
    if motion is None:
        return None
    namesakes = tuple(seat.key for seat in state.living if fold(typed) in map(fold, seat.all_names))
    if namesakes:
        reason = f'"{typed}" is a player, and also a vote on the length of the day'
        return Target(typed, None, "ambiguous", reason, True, (*namesakes, motion))
    if motion_named(typed, rules):
        return Target(typed, motion, "counted", "it is a vote on the length of the day")
    return Target(typed, motion, "counted", "it is a vote on the length of the day, but more words follow", True)


def with_bare_motions(ballots: list[Ballot], post: Post, voter: str | None, rules: Rules) -> list[Ballot]:
    """Adds what a post says of a motion with no keyword, as in a bold "Extend"."""
    if not allowed_motions(rules):
        return ballots
    as_given = ballots
    for bare in _bare_motions(post, voter, rules):
        same_words = [ballot for ballot in ballots if _is_read_from(ballot, bare, ballot in as_given)]
        if not any(ballot.counted for ballot in same_words):
            ballots = [*(ballot for ballot in ballots if ballot not in same_words), bare]
        elif ballots != as_given:  # it was read already, but stands after one that has been added
            later = _whole_motions(same_words)
            ballots = [*(ballot for ballot in ballots if ballot not in later), *later]
    return ballots


def _is_read_from(ballot: Ballot, bare: Ballot, may_be_part: bool) -> bool:
    """Whether the ballot was read from the bare motion's words. A withdrawal is not the vote that it takes back."""
    words, line = fold(ballot.text), fold(bare.text)
    if bare.takes_back and ballot.target == bare.takes_back:
        return False
    return bool(words) and (words in line if may_be_part else words == line)


def _whole_motions(ballots: list[Ballot]) -> list[Ballot]:
    """The motions that a line really says: "Vote: Extend" is only a piece of "Unvote: Extend"."""
    texts = {fold(ballot.text) for ballot in ballots}
    return [ballot for ballot in ballots if ballot.motion and sum(fold(ballot.text) in text for text in texts) == 1]


def motion_lines(post: Post, rules: Rules) -> list[str]:
    """The text of a post's motions, if the rules allow any on any day."""
    if not (allowed_motions(rules) or any(change.end_day_votes or change.extend_votes for change in rules.changes)):
        return []
    both_allowed = replace(rules, end_day_votes="all", extend_votes="all")
    return [ballot.text for ballot in _bare_motions(post, None, both_allowed) if ballot.counted]


def _bare_motions(post: Post, voter: str | None, rules: Rules) -> Iterator[Ballot]:
    lines = styled_lines(post.html)
    for line in (MarkedLine(line, rules) for line in lines if line.runs):
        for start, end in line.stretches():
            style, text = line.style_at(start), line.text[start:end].strip()
            marked = is_marked(style, rules) or "plain" in rules.vote_marks
            if not style.spoken or not (marked or text == line.text.strip()):
                continue
            ballot = _read(Ballot(post, voter, "vote", text, text, None, "counted", ""), marked, rules)
            if ballot and (style.invisible or style.spoiler or "?" in text or broken_quote(lines)):
                yield replace(ballot, reason="it is hidden, a question, or near a broken quote", doubt=True)
            elif ballot:
                yield ballot


def _read(line: Ballot, marked: bool, rules: Rules) -> Ballot | None:
    if motion := motion_named(line.text, rules):
        if marked:
            return replace(line, target=motion, reason="it is a vote on the length of the day")
        unmarked = f"it is not {marks_in_words(rules)}"
        return replace(line, verdict="not-marked", reason=unmarked, doubt=True, alternatives=(motion,))
    if motion := _find(rf"{_WITHDRAWAL}(?:%s)", line.text, rules):
        reason = "it takes back a vote on the length of the day"
        return replace(line, kind="unvote", takes_back=motion, reason=reason, doubt=not marked)
    is_short = marked and len(words_of(line.text)) <= _MOST_WORDS
    if is_short and (motion := _find(r"(?:.* )?(?!end(?! (?:the )?day))(?:%s)(?: .*)?", line.text, rules)):
        reason = "it speaks of the length of the day, but is no plain vote"
        return replace(line, verdict="not-a-vote", reason=reason, doubt=True, alternatives=(motion,))
    return None


def _find(frame: str, typed: str, rules: Rules) -> str | None:
    """The allowed motion whose phrase, put in place of the frame's %s, is what was typed."""
    words = " ".join(words_of(typed[:200]))
    return next((motion for motion in allowed_motions(rules) if re.fullmatch(frame % _PHRASES[motion], words)), None)
