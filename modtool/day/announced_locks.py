"""A lock, or the end of one, that the moderator has announced in the thread and the game file lacks."""

import re
from dataclasses import replace
from itertools import takewhile

from modtool.day.announcements import Announcement, moderators_posts, unanswered, written_lines
from modtool.game.events.votes import Lock
from modtool.game.timeline import Step, Timeline, is_over
from modtool.notes import fix, warning
from modtool.posts import Post

_VOTES = r"(?<!not )\bvot(?:es?|ing)\b(?! ?count)"
_FOR_GOOD = (
    r"(?:lock(?:ed|s)?|final|frozen|permanent|binding|irre[vt]\w+|unchang\w*able|stuck|(?:set )?in stone"
    r"|for (?:good|keeps))\b(?! (?:vote ?)?count| tally)"
)
_MOVE = (
    r"\b(?:(?:un|re)-?vot|chang|mov|retract|switch|swap|withdr|remov|und[oi]|revok|rescind|cancel|hop(?!e)"
    r"|tak\w+.{1,20}(?:back|\boff\b|\baway\b))"
)
_MAY_SPEAK_OF_IT = re.compile(rf"{_MOVE}|\b(?:{_FOR_GOOD}|(?:un|vote-?)?lock|stick|fr[oe]|first|once)")
_STAYS = re.compile(
    rf"(?i){_VOTES}.{{0,40}}\b{_FOR_GOOD}|\bstuck with\b.{{0,20}}{_VOTES}"
    rf"|{_VOTES}(?: \w+){{0,2}} sticks?\b(?! to)|\bvote-?lock"
    rf"|\b(?:lock(?:ed|ing)?|freez\w+|frozen)\b(?: \w+){{0,2}} {_VOTES}"
    r"|\bfirst vote (?:\w+ ){0,4}(?:counts|stands|last)|\bonly (?:\w+ ){0,2}first vote"
    r"|\bonly vote once|\bvote only once|\bno (?:more )?(?:take.?backs|switching)"
)
_A_VOTE = re.compile(rf"(?i){_VOTES}|\b(?:un|re)-?vot")
_NO = r"(?:\b(?:no(?! lynch)|nobody|(?:can)?not|never|disabled|forbidden|banned|ignored|stop)\b|n['’]t)"
_MAY_NOT_MOVE = re.compile(
    rf"(?i){_NO}(?: (?:more|one|longer|can|may|be|allowed|able|to|vote))*[ -]{_MOVE}(?!\w*ed\b)"
    rf"|{_NO}(?: longer)? be {_MOVE}"
    rf"|{_MOVE}(?!\w*ed\b)\w*(?: (?!and\b)\w+){{0,4}} \w*?{_NO}(?! need)"
)
_UNLOCKS = re.compile(
    r"(?i)\bvot\w+\b.{0,20}(?:\bunlocked|(?:\bnot|n['’]t|\bno longer|\bnever)(?: be)? (?:lock|final|frozen))"
    r"|\bunlock\w* (?:\w+ )?vot|\bno (?:locked vot|vote ?lock)|\block\w*(?: \w+)? (?:is|are) (?:lifted|off|not)"
)
# A rule for another time, or about something else, locks nothing now.
_NOT_NOW = re.compile(
    r"(?i)\b(?:if|unless|otherwise|without|edit\w*|hammer\w*|majority|threshold|deadline|twilight|night|tomorrow"
    r"|thread|topic|(?<!n't )(?<!not )count|ends?"
    r"|(?:in|at|during|until) (?:[lm][yie]?lo|elo))\b"
    r"|\b(?:after|once|when) (?:\w+ ){0,4}(?:lynch|reached)|\bany (?:further|new)\b"
    r"|n(?:ot|['’]t) (?:\w+ly )?(?:have|need|requir|necess|mandat|compuls|oblig)|\?"
)
_A_CHANGE = re.compile(r"(?i)\W*(?:(?:on|from) day (?P<day>\d{1,3})|with (?P<alive>\d{1,3}) or fewer alive)\b")
_ABOUT_TOMORROW = re.compile(r"(?i)\b(?:tomorrow|from now on|rest of the game)\b")
_SENTENCE = re.compile(r"[^.!?\n]+\??")


def announced_lock(day: Timeline) -> Announcement | None:
    """The moderators' latest word on a lock, if it is newer than the game file's and differs from it."""
    recorded = [event for step in day.steps for event in step.events if isinstance(event, Lock)]
    before = () if recorded or is_over(day) else reversed(day.earlier)
    last_night = list(takewhile(lambda post: day.game.is_moderator(post.author), before))[::-1]
    for post in moderators_posts(day.game, [*last_night, *unanswered(day, Lock)], _MAY_SPEAK_OF_IT):
        if (locks := _says_locked(post, day, is_earlier=post in last_night)) is not None:
            is_locked = not recorded[-1].off if recorded else day.game.rules_at(day.closing).locked_votes
            return None if locks == is_locked else _announcement(day, post, locks)
    return None


def _says_locked(post: Post, day: Timeline, *, is_earlier: bool) -> bool | None:
    """Whether the post locks or unlocks votes; None if it does neither. One from before the day must look ahead."""
    for line in reversed(written_lines(post)):
        if not _MAY_SPEAK_OF_IT.search(line.lower()) or _is_for_later(line, day):
            continue
        for sentence in reversed(_SENTENCE.findall(line)):
            rest = _ABOUT_TOMORROW.sub("", sentence) if is_earlier else sentence
            if _NOT_NOW.search(rest) or (is_earlier and rest == sentence):
                continue
            if _UNLOCKS.search(rest):
                return False
            if _locks(rest):
                return True
    return None


def _locks(sentence: str) -> bool:
    return bool(_STAYS.search(sentence) or (_A_VOTE.search(sentence) and _MAY_NOT_MOVE.search(sentence)))


def _is_for_later(line: str, day: Timeline) -> bool:
    """True for a line that begins as "From day 3" or "With 5 or fewer alive" does, until that time has come."""
    found = _A_CHANGE.match(line)
    if found is None:
        return False
    return int(found["day"]) != day.number if found["day"] else int(found["alive"]) < len(day.closing.living)


def _announcement(day: Timeline, post: Post, locks: bool) -> Announcement:
    start = max(post.number, day.posts[0].number) if day.posts else post.number
    step = Step(start, (Lock(off=not locks),), day.state_at(start))
    steps = tuple(sorted((*day.steps, step), key=lambda step: step.post))
    lock = fix("Lock the votes from that post", "record lock", post=start)
    unlock = fix("Let votes move", "record lock", post=start, off=True)
    note = warning("host.votes-locked" if locks else "host.votes-unlocked", lock, unlock, post=post.number)
    return Announcement(note, (replace(day, steps=steps),))
