"""A lock, or the end of one, that the moderator has announced in the thread and the game file lacks."""

import re
from dataclasses import replace
from itertools import takewhile

from modtool.day.announcements import Announcement, moderators_posts, own_lines, unanswered
from modtool.game.events.votes import Lock
from modtool.game.timeline import Step, Timeline, is_over
from modtool.notes import fix, warning
from modtool.posts import Post

_MAY_SPEAK_OF_IT = re.compile(r"(?i)lock|final|fr[oe]e?z|perman|bind|unvot|chang|switch|retract|mov(?:e|ing)|take")
_MOVING = (
    r"(?:un-?vot\w+|vote (?:chang|switch)\w+"
    r"|(?:chang|mov|retract|switch|withdraw|remov|tak)\w* (?:back )?(?:\w+ )?votes?)"
)
_LOCKS = re.compile(
    r"(?i)\bvot\w+\b.{0,40}\b(?:lock(?:ed|s)?|final|frozen|permanent|binding)\b(?! (?:vote ?)?count| tally)"
    r"|\b(?:lock(?:ed|ing)?|freez\w+|frozen)\b(?: \w+){0,2} vot|\bvote-?lock"
    rf"|(?:\bno(?: more)?|\bnot(?: be)?(?: allowed| able)?(?: to)?|\bcannot|n['’]t|\bno longer) {_MOVING}"
    rf"|{_MOVING} (?:is |are |will )?(?:now )?(?:not|no longer|disabled|forbidden|banned)"
    r"|\bvotes?\b.{0,20}(?:\bnot|\bcannot|n['’]t|no longer) be (?:chang|mov|retract|switch|withdr|tak)"
)
_UNLOCKS = re.compile(
    r"(?i)\bvot\w+\b.{0,20}(?:\bunlocked|(?:\bnot|n['’]t|\bno longer|\bnever)(?: be)? (?:lock|final|frozen))"
    r"|\bunlock\w* (?:\w+ )?vot|\bno (?:locked vot|vote ?lock)|\block\w*(?: \w+)? (?:is|are) (?:lifted|off|not)"
)
# A rule for another time, or about something else, locks nothing now.
_NOT_NOW = re.compile(
    r"(?i)\b(?:if|unless|hammer\w*|majority|threshold|deadline|twilight|night|tomorrow|thread|topic|count|ends?"
    r"|(?:in|at|during|until) (?:[lm][yie]?lo|elo))\b"
    r"|\bn(?:ot|['’]t) (?:have|need)|\?"
)
_A_CHANGE = re.compile(r"(?i)\W*(?:(?:on|from) day (?P<day>\d{1,3})|with (?P<alive>\d{1,3}) or fewer alive)\b")
_ABOUT_TOMORROW = re.compile(r"(?i)\b(?:tomorrow|from now on|rest of the game)\b")
_SENTENCE = re.compile(r"[^.!?\n]+\??")


def announced_lock(day: Timeline) -> Announcement | None:
    """The latest word on it counts, unless the game file has spoken since."""
    recorded = [event for step in day.steps for event in step.events if isinstance(event, Lock)]
    before = () if recorded or is_over(day) else reversed(day.earlier)
    last_night = list(takewhile(lambda post: day.game.is_moderator(post.author), before))[::-1]
    for post in moderators_posts(day.game, [*last_night, *unanswered(day, Lock)], _MAY_SPEAK_OF_IT):
        if (locks := _says_locked(post, day, is_earlier=post in last_night)) is not None:
            is_locked = not recorded[-1].off if recorded else day.game.rules_at(day.closing).locked_votes
            return None if locks == is_locked else _announcement(day, post, locks)
    return None


def _says_locked(post: Post, day: Timeline, *, is_earlier: bool) -> bool | None:
    """None where the post says neither. One from before the day must look ahead."""
    for line in (line for line in reversed(own_lines(post.html)) if not _is_for_later(line, day)):
        for sentence in reversed(_SENTENCE.findall(line)):
            rest = _ABOUT_TOMORROW.sub("", sentence) if is_earlier else sentence
            if _NOT_NOW.search(rest) or (is_earlier and rest == sentence):
                continue
            if _UNLOCKS.search(rest) or _LOCKS.search(rest):
                return not _UNLOCKS.search(rest)
    return None


def _is_for_later(line: str, day: Timeline) -> bool:
    """A change of the rules, as the rules post words it, whose time has not come."""
    found = _A_CHANGE.match(line)
    if found is None:
        return False
    return int(found["day"]) != day.number if found["day"] else int(found["alive"]) < len(day.closing.living)


def _announcement(day: Timeline, post: Post, locks: bool) -> Announcement:
    start = max(post.number, day.posts[0].number) if day.posts else post.number
    step = Step(start, (Lock(off=not locks),), day.state_at(start))
    steps = tuple(sorted((*day.steps, step), key=lambda step: step.post))
    lock, unlock = (
        fix("Lock the votes from that post", "record lock", post=start),
        fix("Let votes move", "record lock", post=start, off=True),
    )
    said = "are locked, but the game file has no lock" if locks else "may move, but the game file has them locked"
    return Announcement(
        warning(f"Post {post.number} says that votes {said}.", lock, unlock), (replace(day, steps=steps),)
    )
