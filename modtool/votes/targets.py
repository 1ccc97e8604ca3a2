"""Whom a vote is for: finds the name among the words that follow the keyword."""

import re
from dataclasses import dataclass, replace

from modtool.game.state import NO_LYNCH, Seat
from modtool.settings import Rules
from modtool.votes.ballot import Verdict
from modtool.votes.english import COMMAND_WORDS, COMMON, HEDGES, LINKS, LYNCH_VERBS, NON_NAMES, SELF
from modtool.votes.holders import NameMatcher
from modtool.votes.name_rules import Fit
from modtool.votes.names import Match
from modtool.votes.spelling import WORD, fold, is_no_lynch, words_of
from modtool.votes.vote_command import VoteCommand
from modtool.votes.wording import is_firm
from modtool.words.passing import is_nobody

_MOST_WORDS = 6  # in a name
_SEAT_OF = re.compile(r"(?<=\w)(?:['’]?s)? (?:slot|seat|replacement|sub)\b", re.IGNORECASE)
_TYPED_END_TAG = re.compile(r"(?<=\w)\s?\[[/\\].*")
_REASONS = re.compile(r"(?i)\b(?:because|cause|cuz|since|for|as)\b(?! now| well).*")
# What offers another name in the first one's place, or beside it, whatever the marks and the line breaks.
_A_CHOICE = re.compile(
    r"(?i)\W*?(?:(?:edit|ebwop|oops|sorry)\W+)?\b(?:(?:and/)?or|wait|no|actually|rather|maybe"
    r"|(?:i )?meant?|make that)\b\W+"
    r"(?:(?:maybe|perhaps|rather|wait|vote)\W+)*(?P<instead>[^\n.,!?()/]{1,40})"
    r"|[^\w\n]*?(?:\band |[/&+|] ?)(?P<beside>[^\n.,!?()]{1,40}?)(?: too| as well)? *(?:[\n.!?()]|$)"
)
_BEFORE_A_NAME = re.compile(
    rf"(?:for|on|out|(?:to )?(?:{'|'.join(sorted(LYNCH_VERBS))})|to)(?:\s*:\s*|\s+)", re.IGNORECASE
)


@dataclass(frozen=True)
class Target:
    typed: str
    key: str | None
    verdict: Verdict
    reason: str
    doubt: bool = False
    alternatives: tuple[str | None, ...] = ()


def find_target(command: VoteCommand, voter: Seat | None, matcher: NameMatcher, rules: Rules) -> Target:
    text, firm = _words_to_read(command, matcher), is_firm(command)
    if voter and firm and fold(text) in SELF and matcher.match(text).fit not in (Fit.EXACT, Fit.WHOLE):
        return Target(text, voter.key, "counted", f'"{text}" is the voter')
    texts = [_SEAT_OF.sub(",", _TYPED_END_TAG.sub("", text)), text]
    if rules.vote_syntax == "loose" and (preposition := _BEFORE_A_NAME.match(text)):
        whole = _leading_name(text, matcher)
        is_part_of_the_name = whole and whole.verdict == "counted" and not whole.doubt
        texts.insert(len(texts) if is_part_of_the_name else 0, text[preposition.end() :] or command.rest)
    # Without a vote's punctuation, a doubtful name among more words than this is a sentence.
    longest = 4 if command.marked and command.starts_sentence else 2
    for words in dict.fromkeys(texts):
        target = _no_lynch(words, matcher, rules) or _leading_name(words, matcher)
        if target and (firm or not (target.verdict == "counted" and target.doubt) or len(words.split()) <= longest):
            return _unless_a_command_word(_unless_a_second_name(target, words, command, matcher), matcher)
    return _without_leading_name(_TYPED_END_TAG.sub("", text), command, matcher)


def _unless_a_command_word(target: Target, matcher: NameMatcher) -> Target:
    """Makes a doubt of a name that is a command's word: a vote for "end" is none for Brenda."""
    is_command = target.key != NO_LYNCH and COMMAND_WORDS.issuperset(set(words_of(target.typed)) - {"the"} or {""})
    if not is_command or matcher.match(target.typed).fit in (Fit.EXACT, Fit.WHOLE):
        return target
    players = (*([target.key] if target.verdict == "counted" else []), *target.alternatives)
    return Target(target.typed, None, "unknown", f'"{target.typed}" may be a command, and no name', True, players)


def _without_leading_name(text: str, command: VoteCommand, matcher: NameMatcher) -> Target:
    if not is_firm(command):
        inner = _inner_name(text, matcher) if command.marked and len(text.split()) == 2 else None
        return inner or Target(text, None, "not-a-vote", "it reads as a sentence")
    if fold(text) in ("mod", "themod"):
        return Target(text, None, "not-a-vote", "the moderator cannot be voted for")
    if inner := _inner_name(text, matcher):
        return inner
    if NON_NAMES.intersection(words_of(text)[:1]) and not any(map(str.isdigit, text)):
        return Target(text, None, "not-a-vote", "it is about how to vote, or about the deadline")
    return Target(text, None, "unknown", f'"{text}" fits no player' if text else "it names nobody", doubt=True)


def _words_to_read(command: VoteCommand, matcher: NameMatcher) -> str:
    """The marked words, unless the name lies outside the mark, or the mark ends in the middle of it."""
    if not fold(command.typed) and fold(command.rest):
        return (command.typed + command.rest).strip()
    if command.rest[:1].isalnum() and _fits_better(command.typed + command.rest.split()[0], command.typed, matcher):
        return command.typed + command.rest
    return command.typed or command.rest.strip()


def _fits_better(longer: str, shorter: str, matcher: NameMatcher) -> bool:
    first, second = matcher.match(longer).fit, matcher.match(shorter).fit
    return first is not None and (second is None or first <= second)


def _openings(text: str) -> list[tuple[str, str]]:
    """The text's first word, first two words and so on, each with what is left; the longest first."""
    ends = [word.end() for word in WORD.finditer(text)]
    ends = [*ends[:_MOST_WORDS], *([len(text)] if len(ends) <= _MOST_WORDS else [])]
    return [(text[:end], text[end:]) for end in sorted(set(ends), reverse=True)]


def _no_lynch(text: str, matcher: NameMatcher, rules: Rules) -> Target | None:
    opening = next(((words, left) for words, left in _openings(text) if is_no_lynch(words, rules)), None)
    if opening is None:
        return None
    words, left = opening
    player = _leading_name(text, matcher)
    match = matcher.match(player.typed) if player else None
    if player and match and match.fit is not None and len(fold(player.typed)) >= len(fold(words)):
        if match.fit <= Fit.WHOLE or len(fold(player.typed)) > len(fold(words)):
            return player
        if match.fit == Fit.CLEAR and player.verdict == "counted":
            reason = f'"{words}" means No Lynch, unless {player.reason}'
            return Target(words, NO_LYNCH, "counted", reason, True, (player.key, *player.alternatives))
    may_be_an_unvote = is_nobody(words.strip(" .!")) or fold(words) == "abstain"
    if may_be_an_unvote and fold(words) not in map(fold, rules.no_lynch_words):
        return Target(words, NO_LYNCH, "counted", f'"{words}" is taken for No Lynch, not an unvote', True, (None,))
    if _runs_on(left):
        return Target(words, NO_LYNCH, "counted", f'"{words}" means No Lynch, but more words follow', doubt=True)
    return Target(words, NO_LYNCH, "counted", f'"{words}" means No Lynch')


def _runs_on(left: str) -> bool:
    """Is the phrase unfinished, as "New" is in "New England"?"""
    return left[:1] == " " and left[1:2].isalnum() and words_of(left)[0] not in LINKS


def _leading_name(text: str, matcher: NameMatcher) -> Target | None:
    """The target that the text opens with. The longest name decides, so "Big Jim" is not a player called Big."""
    found = _names_at_start(text, matcher)
    if not found:
        return None
    match, words, left = next((entry for entry in found if entry[0].fit != Fit.GUESS), found[0])
    if match.seat:
        closest = min((entry for entry in found if entry[0].seat == match.seat), key=lambda entry: entry[0].fit or 0)
        # A loose fit of the longer opening does not account for its further words.
        match, words, left = closest if match.fit == Fit.LOOSE else (*closest[:2], left)
    others = [m.seat for m, _, _ in found if m.seat and m.seat != match.seat and m.fit == Fit.EXACT]
    if others and match.fit != Fit.EXACT:
        match = _questioned(replace(match, candidates=(*match.candidates, *others)), f"it starts with {others[0].name}")
    elif _runs_on(left):
        match = _questioned(match, "more words follow")
    return _target(words, match, matcher)


def _names_at_start(text: str, matcher: NameMatcher) -> list[tuple[Match, str, str]]:
    """Each opening that could be a name, with its match and what is left; the longest first."""
    found = []
    for words, left in reversed(_openings(text)):
        if match := _name(words, left, matcher):
            found.append((match, words.strip(), left))
            if match.fit == Fit.EXACT and not matcher.has_longer_name(words) and fold(left):
                break
    return found[::-1]


def _name(words: str, left: str, matcher: NameMatcher) -> Match | None:
    """Matches the words as a name. A phrase that breaks off at an everyday word must be one in full, or nearly."""
    last = fold(words.rpartition(" ")[2])
    breaks_off = (last in COMMON and (" " in words or fold(left))) or (len(fold(words)) == 1 and _runs_on(left))
    if not breaks_off:
        match = matcher.match(words)
        return match if match.fit is not None else None
    ends_a_phrase = " " in words and not fold(left)
    if not matcher.has_fit(words, Fit.LIKELY if ends_a_phrase else Fit.WHOLE):
        return None
    match = matcher.match(words)
    names = match.seat.names if match.seat and ends_a_phrase else ()
    is_nearly_whole = match.rule in ("typo", "respelt") and any(abs(len(fold(n)) - len(fold(words))) < 2 for n in names)
    return match if match.rule == "name" or is_nearly_whole else None


def _questioned(match: Match, why: str) -> Match:
    return replace(match, reason=f"{match.reason}, but {why}", sure=False, fit=Fit.GUESS, guessed=True)


def _unless_a_second_name(first: Target, words: str, command: VoteCommand, matcher: NameMatcher) -> Target:
    """Makes a doubt of a vote with a second name, unless that is among its reasons or in another sentence."""
    if first.verdict not in ("counted", "dead-target"):
        return first
    left = words.partition(first.typed)[2]
    outside = "" if words.endswith(command.rest.strip() or "\0") else command.rest
    following = f"{left} {outside}\n{command.below}"

    def others_in(text: str, most_words: int) -> list[Seat]:
        named = matcher.without_names(" ".join(WORD.findall(text)[:most_words]))[0]
        return [seat for seat in named if seat.alive and seat.key != first.key]

    choice = _A_CHOICE.match(following)
    offered = choice and matcher.clear_seat(choice["beside"] or "")
    if choice and choice["instead"]:
        is_or = "or" in words_of(following[: choice.start("instead")])
        openings = (words for words, left in _openings(choice["instead"].strip()) if is_or or len(left.split()) < 2)
        offered = next(filter(None, map(matcher.seat_in_a_sentence, openings)), None)
    rival = [offered] if offered and offered.alive and offered.key != first.key else []
    inside = others_in(_REASONS.sub("", left), _MOST_WORDS) if command.typed else []
    if not (rival or inside):
        return first
    seats = [*rival, *inside]
    own = (first.key,) if first.verdict == "counted" else ()
    meant = tuple(dict.fromkeys((*own, *first.alternatives, *(seat.key for seat in seats))))
    if rival or not matcher.without_names(left)[1]:
        return Target(f"{first.typed}{left}", None, "ambiguous", f"it also names {seats[0].name}", True, meant)
    return replace(
        first, reason=f"{first.reason}, but it also names {seats[0].name}", doubt=True, alternatives=meant[len(own) :]
    )


def _inner_name(text: str, matcher: NameMatcher) -> Target | None:
    """A name after other words, as in "that rascal Bob"."""
    found: dict[Seat, tuple[Match, str]] = {}
    for word in list(WORD.finditer(text))[1:_MOST_WORDS]:
        for words, left in _openings(text[word.start() :])[-3:]:
            if len(fold(words)) > 2 and fold(words) not in COMMAND_WORDS and (seat := matcher.clear_seat(words)):
                found.setdefault(seat, (matcher.match(words), left))
    if not found:
        return None
    match, left = next(iter(found.values()))
    if len(found) > 1 or _runs_on(left) or not HEDGES.isdisjoint(words_of(text.removesuffix(left))):
        reason = f"it only mentions {' and '.join(seat.name for seat in found)}"
        return _target(text, Match(None, tuple(found), None, reason), matcher)
    return _target(text, _questioned(match, "other words come first"), matcher)


def _target(typed: str, match: Match, matcher: NameMatcher) -> Target:
    living = tuple(dict.fromkeys(seat.key for seat in match.candidates if seat.alive and seat != match.seat))
    seat = match.seat or (None if living else match.candidates[0])
    if seat is None:
        return Target(typed, None, "ambiguous", match.reason, True, living)
    unsure = bool(living) or match.guessed
    if seat.alive:
        return Target(typed, seat.key, "counted", match.reason, unsure, living)
    if seat in matcher.moderators:
        return Target(typed, None, "not-a-vote", f"{match.reason}, and {seat.name} is a moderator", unsure, living)
    reason = f"{seat.name} is dead" if match.fit == Fit.EXACT and not living else f"{match.reason}; {seat.name} is dead"
    return Target(typed, seat.key, "dead-target", reason, unsure, living)
