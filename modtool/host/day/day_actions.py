"""Actions by day, sent by PM or made in bold in the thread. Only a host that runs by itself resolves them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Kind
from modtool.app.day.open_actions import bold_command, is_after_the_vote, last_post_of_the_vote
from modtool.app.record.players import day_action
from modtool.app.texts.replies import other_words
from modtool.day.count import Count
from modtool.day.private_ballots import has_ballot_verb
from modtool.errors import ModtoolError, Outage
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.host.core.keys import Key
from modtool.host.core.phase_ends import with_new_roles
from modtool.host.core.situation import HostMove, Option, Question, Situation, final_move, moment
from modtool.night.by_day import actions_on, day_wording, read_day_action
from modtool.order import Order, order
from modtool.submissions.submission import Origin, Submission
from modtool.votes.holders import seat_of_author

MAX_REFUSALS_EACH = 3  # in a day; after those, a bad attack gets no answer


def is_day_action(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    """True for a PM with an action by day and nothing else but courtesy. It takes effect at once, unasked."""
    if not situation.auto or situation.game.state.phase != "day" or not seat.alive:
        return False
    with suppress(ModtoolError):
        return bool(_order_in(situation.game, message, seat))
    return False


def _order_in(game: Game, message: KeptMessage, seat: Seat) -> str:
    """The action in a PM. Raises if it holds more, or may be a ballot, as "eliminate Dan" may."""
    text = "\n".join(message.own_lines)
    origin = Origin(message.number, text, "message")
    own_words = Submission(id=message.id, sender=message.sender, seat=seat, time=None, text=text, origin=origin)
    wording = day_wording(game, own_words, seat)
    if other_words(game, seat, text, wording.words) or has_ballot_verb(wording.orders[0].split()[0], game):
        raise ModtoolError("it holds more than an action")
    return wording.orders[0]


def sent_by_pm(situation: Situation, message: KeptMessage, seat: Seat) -> HostMove | None:
    """Resolves an action as of when it was sent, so that a hammer which came later cannot overtake it.

    None where it is not known whether it was in time, until the moderator has said.
    """
    count, words = situation.loaded.last_count, _order_in(situation.game, message, seat)
    is_pardon = read_day_action(situation.game, seat, words).does("pardon")
    if not is_pardon and count and (earlier := next(made_in_the_thread(situation, _place_of(count, message)), None)):
        return earlier
    side = against_the_end(situation, message, is_pardon)
    must_ask = situation.game.rules.venue.has_moderator and not situation.times_answered(_in_time(message))
    if side == "unknown" and must_ask:
        return None
    if side == "after":
        return situation.answering(message, situation.words("too-late"))
    move = resolved(situation, seat, words, None if is_pardon else place_in_the_vote(situation, message))
    return move.adding(situation.answer(message, situation.words("carried-out")))


def place_in_the_vote(situation: Situation, message: KeptMessage) -> int | None:
    """The post from which a PM that was in time takes effect. None where the day has no posts to count."""
    count = situation.loaded.last_count
    if count is None or count.last_post is None:
        return None
    place = min(_place_of(count, message), last_post_of_the_vote(count) or _place_of(count, message))
    deadline = count.day.deadline
    if deadline is None or situation.now <= deadline:
        return place
    # What is recorded at a late post is no part of the vote.
    in_time = [post.number for post in count.day.posts if post.time and order(post.when, deadline) != "after"]
    return min(place, max(in_time, default=place))


def unsure_order(situation: Situation) -> Question | None:
    """Asks about the first action by PM that may have come before the end of the vote, or after it."""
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
    refusal = situation.answering(message, situation.words("too-late"))
    late = replace(refusal, messages_to_store=(replace(message, outcome="answered"),))
    options = (situation.option("It was in time", "it counts"), Option("It was late", lambda: late))
    return Question(_in_time(message), "it is not known when something was sent.", lambda: text, options)


def _in_time(message: KeptMessage) -> str:
    return f"in-time/{message.id}"


def _place_of(count: Count, message: KeptMessage) -> int:
    """The number of the first post that certainly came after the PM."""
    later = (post.number for post in count.day.posts if order(message.when, post.when) == "before")
    return next(later, count.last_post.number + 1 if count.last_post else 0)


def against_the_end(situation: Situation, message: KeptMessage, is_pardon: bool) -> Order:
    """Whether the PM came before the end of the vote, or for a pardon, of twilight."""
    if is_pardon:
        length, begun = situation.game.rules.pardon_time, [one.tried for one in situation.final_counts if one.tried]
        return order(message.when, moment(max(begun)) + length) if length and begun else "before"
    if (count := situation.loaded.last_count) is None:
        return "before"
    if last := next((post for post in count.day.posts if post.number == last_post_of_the_vote(count)), None):
        return order(message.when, last.when)
    return order(message.when, count.day.deadline) if count.day.deadline else "before"


def made_in_the_thread(situation: Situation, before: int | None = None) -> Iterator[HostMove]:
    """The moves for the bold actions that have not been dealt with, in order, up to the end of the vote."""
    game, count = situation.game, situation.loaded.count
    done = {(action.post or 0, player) for action, player, _ in actions_on(game, game.state.number)}
    last_done = max((number for number, _ in done), default=0)
    for post in count.day.posts:
        if (before and post.number >= before) or is_after_the_vote(count, post):
            return
        if post.number < last_done or not (words := bold_command(post)):
            continue
        key, seat = situation.key(Key.ANSWER_TO_A_POST, post.id), seat_of_author(post.author, game.state)
        if key in situation.receipts_by_key or not (seat and seat.alive) or (post.number, seat.key) in done:
            continue
        ruled_out = situation.to_player(key, seat.name, "left-out")
        leaving_out = situation.option("Leave that action out", "it is left out", outgoing=[ruled_out])
        try:
            yield replace(resolved(situation, seat, words[0], post.number), instead=leaving_out)
        except Outage:
            raise
        except ModtoolError:
            # Anyone may pretend to shoot. Only an attack, which the rules give to all, is answered.
            is_attack = words[1].lower() in ("attack", "ita") and game.rules.attacks_from_day is not None
            if is_attack and _refusals_today(situation, seat) < MAX_REFUSALS_EACH:
                refusal = situation.to_player(key, seat.name, "attack-refused", action=words[0])
                yield situation.sending("a refused attack", [refusal])


def _refusals_today(situation: Situation, seat: Seat) -> int:
    since = situation.begun.timestamp() if situation.begun else 0
    theirs = [one for one in situation.receipts if one.recipient == seat.name and one.made >= since]
    return sum(one.kind is Kind.ANSWER_TO_A_POST for one in theirs)


def resolved(situation: Situation, seat: Seat, words: str, post: int | None) -> HostMove:
    plan = with_new_roles(situation.opened, day_action(situation.opened, seat.name, words, post=post))
    return final_move(plan, "an action by day")
