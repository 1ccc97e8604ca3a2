"""What the moderators are told once, though the game need not wait: requests in the thread, and what went wrong."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile

from modtool.activity.requests import Request, words_for_the_moderator
from modtool.app.core.identity import name_changes
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, digest
from modtool.app.mail import other_copy
from modtool.errors import ModtoolError, Outage
from modtool.game.events.phases import Phase
from modtool.game.timeline import days_of, thread_of
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation
from modtool.host.day.chores import is_left_to_the_host
from modtool.host.mail.answering import MAX_PASSED_ON_EACH
from modtool.order import When, order
from modtool.posts import Post


def moves(situation: Situation) -> Iterator[HostMove]:
    if not situation.game.rules.venue.has_moderator:
        return
    yield from _requests_in_the_thread(situation)
    for name, note in name_changes(situation.opened).items():
        yield from _telling(situation, situation.key(Key.NEW_NAME, name), "a player's name", str(note))
    if wrong_clock := situation.opened.clock_note():
        key = situation.key(Key.WRONG_CLOCK)
        yield from _telling(situation, key, "the computer's clock", f"Warning: {wrong_clock}")
    for stuck in situation.unsent:
        if stuck.is_stuck and stuck.problem and stuck.audience == "seat" and not holds_the_game(stuck):
            yield from _undelivered(situation, stuck)


def _telling(situation: Situation, key: str, subject: str, text: str) -> Iterator[HostMove]:
    return situation.telling_once(f"a word to the moderators: {subject}", key, subject, text)


def holds_the_game(stuck: Receipt) -> bool:
    """True for a needed post or a role PM. Holding for any other PM would let a player stop the game."""
    return stuck.urgency == "needed" and (stuck.recipient is None or stuck.kind is Kind.ROLE_PM)


def is_tried_again(stuck: Receipt) -> bool:
    """True if it certainly did not arrive, and is worth another try without the moderator's word."""
    is_wanted = stuck.urgency == "needed" or stuck.audience == "moderators"
    return stuck.state == "failed" and is_wanted and not holds_the_game(stuck)


def _undelivered(situation: Situation, stuck: Receipt) -> Iterator[HostMove]:
    """Tells of a PM that did not reach a player. Of answers, only of the first to each player in a phase."""
    about = stuck.key if stuck.urgency == "needed" else (stuck.recipient, stuck.phase)
    again = " I try again every hour." if is_tried_again(stuck) else ""
    text = f"I could not deliver {stuck.title}.\n{stuck.problem}\nThe game goes on. That PM is in the outbox.{again}"
    return _telling(situation, situation.key(Key.UNDELIVERED, digest(about)), "not delivered", text)


def _requests_in_the_thread(situation: Situation) -> Iterator[HostMove]:
    asked = {
        digest(post.id, request.text): request
        for post in _recent_posts(situation)
        for request in words_for_the_moderator(post, situation.game)
    }
    told = situation.dealt_with(Kind.REQUESTS_PASSED_ON)
    lately = situation.lately_passed_on(Kind.REQUESTS_PASSED_ON, {id: one.post.author for id, one in asked.items()})
    is_forwarded = other_copy.forwarded(situation.opened)
    due = {
        id: request
        for id, request in asked.items()
        if id not in told
        and not is_forwarded(_quoted(request), request.post.when)
        and lately[request.post.author] < MAX_PASSED_ON_EACH
        and not is_left_to_the_host(situation, request)
    }
    if due:
        text = "\n\n".join(map(_quoted, due.values()))
        texts = situation.to_moderators(
            situation.key(Key.REQUESTS_PASSED_ON, "+".join(due)), "asked in the thread", text
        )
        yield situation.sending("requests in the thread are passed on", texts)


def _quoted(request: Request) -> str:
    return f"{request.post.author}, in post {request.post.number}:\n> {request.text}"


def _recent_posts(situation: Situation) -> Iterator[Post]:
    """The players' posts of this phase and the last: one may have come just as that ended."""
    opened, game = situation.opened, situation.game
    since = next((one.time for one in game.events_of(Phase)[-2:-1] if one.time), None)
    has_just_begun = situation.begun is not None and situation.now - situation.begun < timedelta(minutes=10)
    days = days_of(game)[-2 if has_just_begun else -1 :]
    for name in dict.fromkeys([game.thread, *(thread_of(game, day) for day in days)]):
        try:
            posts = opened.read(opened.located(name), game.rules).posts if name else ()
        except Outage:
            raise
        except ModtoolError:  # whatever needs that thread says so, and a night does not
            continue
        recent = takewhile(lambda post: not since or order(post.when, When.at(since)) != "before", reversed(posts))
        yield from reversed([post for post in recent if not game.is_moderator(post.author)])
