"""Actions by day, sent by PM or made in bold in the thread. The host resolves them only with --auto."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Kind
from modtool.app.day.open_actions import bold_command, is_after_the_vote, last_post_of_the_vote
from modtool.app.record.day_actions import day_action
from modtool.app.texts.replies import other_words, reply_to, worded
from modtool.day.count import Count
from modtool.day.private_ballots import has_ballot_verb
from modtool.errors import ModtoolError, Outage
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.host.core.phase_ends import with_new_roles
from modtool.host.core.situation import HostMove, Option, Question, Situation, moment
from modtool.night.by_day import actions_on, day_wording, read_day_action
from modtool.order import Order, order
from modtool.submissions.submission import Origin, Submission
from modtool.votes.holders import seat_of_author

MAX_REFUSALS_EACH = 3  # in a day; after those, a bad attack gets no answer


def is_day_action(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    """Only a PM that holds nothing else but courtesy: it takes effect at once, so there is no asking afterwards."""
    if not situation.auto or situation.game.state.phase != "day" or not seat.alive:
        return False
    with suppress(ModtoolError):
        return bool(_order_in(situation.game, message, seat))
    return False


def _order_in(game: Game, message: KeptMessage, seat: Seat) -> str:
    """What may be a ballot, as "eliminate Dan" may, is no action."""
    text = "\n".join(message.own_lines)
    origin = Origin(message.number, text, "message")
    own_words = Submission(id=message.id, sender=message.sender, seat=seat, time=None, text=text, origin=origin)
    wording = day_wording(game, own_words, seat)
    if other_words(game, seat, text, wording.words) or has_ballot_verb(wording.orders[0].split()[0], game):
        raise ModtoolError("it holds more than an action")
    return wording.orders[0]


def sent_by_pm(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove | None:
    """It takes effect when it was sent, so that a hammer which came later cannot overtake it.

    None where it is not known whether it was in time, until the moderator has said.
    """
    count, words = situation.loaded.last_count, _order_in(situation.game, message, seat)
    done = situation.answer(message, "It is done.")
    is_pardon = read_day_action(situation.game, seat, words).does("pardon")
    if not is_pardon and count and (earlier := next(made_in_the_thread(situation, _place_of(count, message)), None)):
        return earlier
    side = against_the_end(situation, message, is_pardon)
    if (
        side == "unknown"
        and situation.game.rules.venue.has_moderator
        and not situation.times_answered(_in_time(message))
    ):
        return None
    if side == "after":
        return _too_late(situation, message)
    return resolved(situation, seat, words, None if is_pardon else place_in_the_vote(situation, message)).adding(done)


def place_in_the_vote(situation: Situation, message: KeptMessage) -> int | None:
    """The post from which a PM that was in time takes effect. None where the day has no posts to count."""
    count = situation.loaded.last_count
    if count is None or count.last_post is None:
        return None
    place = min(_place_of(count, message), last_post_of_the_vote(count) or _place_of(count, message))
    return _before_the_deadline(situation, count, place)


def unsure_order(situation: Situation) -> Question | None:
    """About the first action by PM that may have come before the end of the vote, or after it."""
    game = situation.game
    for message in situation.open_mail:
        seat = game.state.seat_held_by(message.sender)
        if seat and message.period == situation.period and is_day_action(situation, message, seat):
            words = _order_in(game, message, seat)
            if against_the_end(situation, message, read_day_action(game, seat, words).does("pardon")) == "unknown":
                return _was_it_in_time(situation, message, words)
    return None


def _was_it_in_time(situation: Situation, message: KeptMessage, words: str) -> Question:
    text = f'{message.sender} sent "{words}" just as the vote ended. The forum does not show which came first.'
    late = replace(_too_late(situation, message), messages_to_store=(replace(message, outcome="answered"),))
    options = (Option("It was in time", partial(situation.sending, "it counts")), Option("It was late", lambda: late))
    return Question(_in_time(message), "it is not known when something was sent.", lambda: text, options)


def _in_time(message: KeptMessage) -> str:
    return f"in-time/{message.id}"


def _place_of(count: Count, message: KeptMessage) -> int:
    """The first post that certainly came after it."""
    later = (post.number for post in count.day.posts if order(message.when, post.when) == "before")
    return next(later, count.last_post.number + 1 if count.last_post else 0)


def against_the_end(situation: Situation, message: KeptMessage, is_pardon: bool) -> Order:
    """Whether it came before the end of the vote, or for a pardon, of twilight."""
    if is_pardon:
        length, begun = situation.game.rules.pardon_time, [one.tried for one in situation.final_counts if one.tried]
        return order(message.when, moment(max(begun)) + length) if length and begun else "before"
    if (count := situation.loaded.last_count) is None:
        return "before"
    if last := next((post for post in count.day.posts if post.number == last_post_of_the_vote(count)), None):
        return order(message.when, last.when)
    return order(message.when, count.day.deadline) if count.day.deadline else "before"


def _too_late(situation: Situation, message: KeptMessage) -> HostMove:
    answer = situation.answer(message, "That came too late, so it does not count.")
    return situation.sending(f"an answer to {message.sender}", [answer])


def _before_the_deadline(situation: Situation, count: Count, place: int) -> int:
    """What is recorded at a late post is no part of the vote, and this action was in time."""
    deadline = count.day.deadline
    if deadline is None or situation.now <= deadline:
        return place
    in_time = [post.number for post in count.day.posts if post.time and order(post.when, deadline) != "after"]
    return min(place, max(in_time, default=place))


def made_in_the_thread(situation: Situation, before: int | None = None) -> Iterator[HostMove]:
    """In the order of their posts, up to the end of the vote."""
    game, count = situation.game, situation.loaded.count
    done = {(action.post or 0, player) for action, player, _ in actions_on(game, game.state.number)}
    last_done = max((number for number, _ in done), default=0)
    for post in count.day.posts:
        key = f"answer/post/{post.id}"
        if (before and post.number >= before) or is_after_the_vote(count, post):
            return
        if post.number < last_done or key in situation.receipts_by_key:
            continue
        words, seat = bold_command(post), seat_of_author(post.author, game.state)
        if not (words and seat and seat.alive) or (post.number, seat.key) in done:
            continue
        try:
            ruled_out = reply_to(situation.opened, key, seat.name, "your action", worded(situation.opened, "left-out"))
            leaving_out = Option("Leave that action out", partial(situation.sending, "it is left out", [ruled_out]))
            yield replace(resolved(situation, seat, words[0], post.number), instead=leaving_out)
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
    return sum(one.kind is Kind.ANSWER_TO_A_POST for one in theirs)


def resolved(situation: Situation, seat: Seat, words: str, post: int | None) -> HostMove:
    plan = with_new_roles(situation.opened, day_action(situation.opened, seat.name, words, post=post))
    return HostMove("an action by day", plan, is_final=True)
