"""Actions by day, sent by PM or made in bold in the thread. The host resolves them only with --auto."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from modtool.app.day_actions import day_action
from modtool.app.inbox import KeptMessage
from modtool.app.replies import reply_to
from modtool.day.count import Count
from modtool.errors import ModtoolError, Outage
from modtool.game.state import Seat
from modtool.host.phase_ends import with_new_roles
from modtool.host.situation import HostMove, Situation, own_words
from modtool.markup import styled_lines
from modtool.night.by_day import actions_on, read_day_action
from modtool.posts import Post
from modtool.votes.holders import seat_of_author

MAX_REFUSALS_EACH = 3  # in a day; after those, a bad attack gets no answer

_IN_THE_OPEN = re.compile(r"(?i)\W*(attack|ita|shoot|kill|challenge)\b:? +[^?]+")


def is_day_action(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    """Only a PM that holds nothing else: it takes effect at once, so there is no asking afterwards."""
    words, state = _order_in(message, seat), situation.game.state
    if not situation.auto or state.phase != "day" or len(words) != 1 or "?" in words[0] or not seat.alive:
        return False
    with suppress(ModtoolError):
        return bool(read_day_action(situation.game, seat, words[0]))
    return False


def _order_in(message: KeptMessage, seat: Seat) -> list[str]:
    """Their role PM tells them to put their own name first."""
    return [re.sub(rf"(?i)^{re.escape(seat.name)} *: *", "", line) for line in own_words(message)]


def sent_by_pm(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove:
    """It takes effect when it was sent, so that a hammer which came later cannot overtake it."""
    count, words = situation.loaded.last_count, _order_in(message, seat)[0]
    done = situation.answer(message, "It is done.")
    is_pardon = read_day_action(situation.game, seat, words).does("pardon")
    if is_pardon and _is_after_twilight(situation, message):
        return _too_late(situation, message)
    if count is None or count.last_post is None or is_pardon:
        return _resolved(situation, seat, words, None).adding(done)
    sent_by = message.sent.timestamp() + message.time_slack
    later = (post.number for post in count.day.posts if post.time and post.time.timestamp() > sent_by)
    place = next(later, count.last_post.number + 1)
    if earlier := next(made_in_the_thread(situation, before=place), None):
        return earlier
    if _is_after_the_vote(count, place, message.sent):
        return _too_late(situation, message)
    return _resolved(situation, seat, words, _before_the_deadline(situation, count, place)).adding(done)


def _too_late(situation: Situation, message: KeptMessage) -> HostMove:
    answer = situation.answer(message, "That came too late, so it does not count.")
    return situation.sending(f"an answer to {message.sender}", [answer])


def _is_after_twilight(situation: Situation, message: KeptMessage) -> bool:
    length = situation.game.rules.pardon_time
    begun = [one.tried for key, one in situation.made.items() if key.startswith(situation.vote_over) and one.tried]
    return bool(length and begun and message.time > max(begun) + length.total_seconds())


def _before_the_deadline(situation: Situation, count: Count, place: int) -> int:
    """What is recorded at a late post is no part of the vote, and this action was in time."""
    deadline = count.day.deadline
    if deadline is None or situation.now <= deadline:
        return place
    in_time = [post.number for post in count.day.posts if post.time and post.time <= deadline]
    return min(place, max(in_time, default=place))


def _is_after_the_vote(count: Count, post: int, time: datetime | None) -> bool:
    outcome, deadline = count.outcome, count.day.deadline
    if outcome and outcome.post and (outcome.by == "hammer" or outcome.early):
        return post > outcome.post
    return bool(time and deadline and time > deadline)


def made_in_the_thread(situation: Situation, before: int | None = None) -> Iterator[HostMove]:
    """In the order of their posts, up to the end of the vote."""
    game, count = situation.game, situation.loaded.count
    done = {(action.post or 0, player) for action, player, _ in actions_on(game, game.state.number)}
    last_done = max((number for number, _ in done), default=0)
    for post in count.day.posts:
        key = f"answer/post/{post.id}"
        if (before and post.number >= before) or _is_after_the_vote(count, post.number, post.time):
            return
        if post.number < last_done or key in situation.made:
            continue
        words, seat = _bold_command(post), seat_of_author(post.author, game.state)
        if not (words and seat and seat.alive) or (post.number, seat.key) in done:
            continue
        try:
            yield _resolved(situation, seat, words[0], post.number)
        except Outage:
            raise
        except ModtoolError:
            # Anyone may pretend to shoot. Only an attack, which the rules give to all, is answered.
            is_attack = words[1].lower() in ("attack", "ita") and game.rules.attacks_from_day is not None
            if is_attack and _refusals_today(situation, seat) < MAX_REFUSALS_EACH:
                text = f'"{words[0]}" does not count. You have one attack a day, on a living player named in full.'
                yield situation.sending(
                    "a refused attack", [reply_to(situation.opened, key, seat.name, "your attack", text)]
                )


def _refusals_today(situation: Situation, seat: Seat) -> int:
    since = situation.begun.timestamp() if situation.begun else 0
    theirs = [one for one in situation.receipts if one.recipient == seat.name and one.made >= since]
    return sum(one.key.startswith("answer/post/") for one in theirs)


def _bold_command(post: Post) -> re.Match[str] | None:
    if not re.search(r"(?i)\b(?:attack|ita|shoot|kill|challenge)\b", post.html):
        return None
    for line in styled_lines(post.html):
        is_bold = all(run.style.bold and run.style.spoken for run in line.runs if run.text.strip())
        if is_bold and (found := _IN_THE_OPEN.fullmatch(line.text.strip())):
            return found
    return None


def _resolved(situation: Situation, seat: Seat, words: str, post: int | None) -> HostMove:
    plan = with_new_roles(situation.opened, day_action(situation.opened, seat.name, words, post=post))
    return HostMove("an action by day", plan, is_final=True)
