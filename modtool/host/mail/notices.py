"""What the moderators are told once, though the game need not wait: requests in the thread, and what went wrong."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile

from modtool.activity.absences import find_notices, is_recorded
from modtool.activity.requests import Request, words_for_the_moderator
from modtool.app.core.identity import name_changes
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, digest
from modtool.app.core.remarks import heading
from modtool.app.mail import other_copy
from modtool.app.mail.passed_on import all_passed_on, id_of, of_requests, still_waiting
from modtool.errors import ModtoolError, Outage
from modtool.game.events.phases import Phase
from modtool.game.timeline import days_of, thread_of
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation
from modtool.host.day.chores import is_left_to_the_host
from modtool.host.mail import forwards
from modtool.host.mail.answering import MAX_PASSED_ON_EACH
from modtool.host.setup.signup_list import freshly_read
from modtool.order import When, order
from modtool.posts import Post, grouped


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
        if stuck.is_stuck and stuck.problem and _is_missed(stuck):
            yield from _undelivered(situation, stuck)


def _telling(situation: Situation, key: str, subject: str, text: str) -> Iterator[HostMove]:
    return situation.telling_once(f"a word to the moderators: {subject}", key, subject, text)


def _is_missed(stuck: Receipt) -> bool:
    return (stuck.audience == "seat" or stuck.kind is Kind.MODERATORS_WORDS) and not holds_the_game(stuck)


def holds_the_game(stuck: Receipt) -> bool:
    """True for a needed post or a role PM. Holding for any other PM would let a player stop the game."""
    return stuck.urgency == "needed" and (stuck.recipient is None or stuck.kind is Kind.ROLE_PM)


def is_tried_again(stuck: Receipt) -> bool:
    """True if it certainly did not arrive, and is worth another try without the moderator's word."""
    is_wanted = stuck.urgency != "later" or stuck.audience == "moderators"
    return stuck.state == "failed" and is_wanted and not holds_the_game(stuck)


def _undelivered(situation: Situation, stuck: Receipt) -> Iterator[HostMove]:
    """Tells of a PM that did not reach a player. Of answers, only of the first to each player in a phase."""
    about = stuck.key if stuck.urgency != "later" else (stuck.recipient, stuck.phase)
    again = " I try again every hour." if is_tried_again(stuck) else ""
    if stuck.bounced_from:
        again = f' If the address is wrong, write "email {stuck.recipient} " and the right one.'
    text = f"I could not deliver {stuck.title}.\n{stuck.problem}\nThe game goes on. That text is in the outbox.{again}"
    return _telling(situation, situation.key(Key.UNDELIVERED, digest(about)), "not delivered", text)


def _requests_in_the_thread(situation: Situation) -> Iterator[HostMove]:
    recent = dict(_recent_posts(situation))
    asked = {id_of(request): request for posts in recent.values() for request in _requests_in(situation, posts)}
    told = situation.dealt_with(Kind.REQUESTS_PASSED_ON)
    lately = situation.lately_passed_on(Kind.REQUESTS_PASSED_ON, {name: one.post.author for name, one in asked.items()})
    is_forwarded = other_copy.forwarded(situation.opened)
    due = {
        name: request
        for name, request in asked.items()
        if name not in told
        and not is_forwarded(_quoted(request), request.post.when)
        and lately[request.post.author] < MAX_PASSED_ON_EACH
        and not is_left_to_the_host(situation, request)
    }
    if due:  # the moderator may have seen to some at the desk
        settled = {one.id for one in all_passed_on(situation.opened)} - {
            one.id for one in still_waiting(situation.opened)
        }
        due = {name: request for name, request in due.items() if name not in settled}
    threads = {id(post): thread for thread, posts in recent.items() for post in posts} if due else {}
    by_author = grouped(((threads[id(one.post)], one.post.author), one) for one in due.values())
    each = [
        (of_requests(situation.opened, theirs, thread), {id_of(one): _quoted(one) for one in theirs})
        for (thread, _), theirs in by_author.items()
    ]
    if each:
        yield forwards.move(situation, Key.REQUESTS_PASSED_ON, "asked in the thread", each)


def _requests_in(situation: Situation, posts: list[Post]) -> Iterator[Request]:
    """What is addressed to the moderator, and each living player's word that they will be away."""
    game = situation.game
    requests = [request for post in posts for request in words_for_the_moderator(post, game)]
    yield from requests
    for notice in find_notices(posts, game.rules):
        seat, is_told = game.state.seat_held_by(notice.post.author), any(notice.text in one.text for one in requests)
        if seat and seat.alive and not is_told and not is_recorded(notice, game):
            yield Request(notice.post, notice.text)


def _quoted(request: Request) -> str:
    return f"In {heading(request.post)}\n> {request.text}"


def _recent_posts(situation: Situation) -> Iterator[tuple[str | None, list[Post]]]:
    """Each thread, with the players' posts of this phase and the last: one may have come just as that ended."""
    opened, game = situation.opened, situation.game
    since = next((one.time for one in game.events_of(Phase)[-2:-1] if one.time), None)
    has_just_begun = situation.begun is not None and situation.now - situation.begun < timedelta(minutes=10)
    days = days_of(game)[-2 if has_just_begun else -1 :]
    for name in dict.fromkeys([game.thread, *(thread_of(game, day) for day in days), *freshly_read(situation)]):
        try:
            posts = opened.read(opened.located(name), game.rules).posts if name else ()
        except Outage:
            raise
        except ModtoolError:  # whatever needs that thread says so, and a night does not
            continue
        recent = takewhile(lambda post: not since or order(post.when, When.at(since)) != "before", reversed(posts))
        yield name, [post for post in recent if not game.is_moderator(post.author)][::-1]
