"""Powers by day, used by PM or in bold. A host that runs by itself resolves them, and none ends a day over one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from textwrap import shorten

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Kind
from modtool.app.day import open_actions
from modtool.app.record.players import day_action
from modtool.app.record.votes import second_vote
from modtool.app.texts.replies import other_words, reply_to, worded
from modtool.day.count import Count
from modtool.day.private_ballots import has_ballot_verb
from modtool.day.privileges import has_secret_vote
from modtool.errors import ModtoolError, Outage
from modtool.game.events.votes import SecondVote
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, Seat
from modtool.host.core.keys import Key
from modtool.host.core.phase_ends import with_new_roles
from modtool.host.core.situation import HostMove, Option, Question, Situation, final_move, moment
from modtool.night.by_day import actions_on, day_wording, read_day_action
from modtool.order import Order, order
from modtool.roles.seats import Ability
from modtool.submissions.submission import Origin, Submission
from modtool.votes.holders import seat_of_author
from modtool.words.endings import has_any

MAX_REFUSALS_EACH = 3  # in a day; after those, a bad attack gets no answer
MAX_QUOTED = 300  # characters of one PM or post
MAX_SHOWN = 5  # of one player's


def is_day_action(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    """True for a PM with an action by day and nothing else but courtesy. It takes effect at once, unasked."""
    if not situation.auto or situation.game.state.phase != "day" or not seat.alive:
        return False
    with suppress(ModtoolError):
        return bool(_order_in(situation.game, message, seat))
    return False


def tries_a_day_action(situation: Situation, message: KeptMessage) -> bool:
    """True if it has the verb of a power that its sender may still use today."""
    game, seat = situation.game, situation.game.state.seat_held_by(message.sender)
    if game.state.phase != "day" or not (seat and seat.alive):
        return False
    verbs = [verb for ability in open_actions.unused_today(game, seat) for verb in (ability.verb, *ability.words)]
    return bool(verbs) and has_any("\n".join(message.own_lines), verbs)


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
    side = _against_the_end(situation, message, is_pardon)
    must_ask = situation.game.rules.venue.has_moderator and not situation.times_answered(_in_time(message))
    if side == "unknown" and must_ask:
        return None
    if side == "after":
        return situation.answering(message, situation.words("too-late"))
    move = _resolved(situation, seat, words, None if is_pardon else _place_in_the_vote(situation, message))
    return move.adding(situation.answer(message, situation.words("carried-out")))


def _place_in_the_vote(situation: Situation, message: KeptMessage) -> int | None:
    """The post from which a PM that was in time takes effect. None where the day has no posts to count."""
    count = situation.loaded.last_count
    if count is None or count.last_post is None:
        return None
    place = _place_of(count, message)
    place = min(place, open_actions.last_post_of_the_vote(count) or place)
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
            if _against_the_end(situation, message, read_day_action(game, seat, words).does("pardon")) == "unknown":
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


def _against_the_end(situation: Situation, message: KeptMessage, is_pardon: bool) -> Order:
    """Whether the PM came before the end of the vote, or for a pardon, of twilight."""
    if is_pardon:
        length, begun = situation.game.rules.pardon_time, [one.tried for one in situation.final_counts if one.tried]
        return order(message.when, moment(max(begun)) + length) if length and begun else "before"
    if (count := situation.loaded.last_count) is None:
        return "before"
    number = open_actions.last_post_of_the_vote(count)
    if last := next((post for post in count.day.posts if post.number == number), None):
        return order(message.when, last.when)
    return order(message.when, count.day.deadline) if count.day.deadline else "before"


def made_in_the_thread(situation: Situation, before: int | None = None) -> Iterator[HostMove]:
    """The moves for the bold actions that have not been dealt with, in order, up to the end of the vote."""
    game, count = situation.game, situation.loaded.count
    done = {(action.post or 0, player) for action, player, _ in actions_on(game, game.state.number)}
    last_done = max((number for number, _ in done), default=0)
    for post in count.day.posts:
        if (before and post.number >= before) or open_actions.is_after_the_vote(count, post):
            return
        if post.number < last_done or not (words := open_actions.bold_command(post)):
            continue
        key, seat = situation.key(Key.ANSWER_TO_A_POST, post.id), seat_of_author(post.author, game.state)
        if key in situation.receipts_by_key or not (seat and seat.alive) or (post.number, seat.key) in done:
            continue
        ruled_out = situation.to_player(key, seat.name, "left-out")
        leaving_out = situation.option("Leave that action out", "it is left out", outgoing=[ruled_out])
        try:
            yield replace(_resolved(situation, seat, words[0], post.number), instead=leaving_out)
        except Outage:
            raise
        except ModtoolError:
            # Anyone may pretend to shoot. Only an attack, which the rules give to all, is answered.
            is_attack = words[1].lower() in ("attack", "ita") and game.rules.attacks_from_day is not None
            if is_attack and _refusals_today(situation, seat) < MAX_REFUSALS_EACH:
                refusal = situation.to_player(key, seat.name, "attack-refused", action=words[0])
                yield situation.sending("a refused attack", [refusal])
            elif not is_attack and open_actions.may_act_in_the_open(game, seat):
                yield from _put_to_its_author(situation, seat, post.id)


def _put_to_its_author(situation: Situation, seat: Seat, post_id: str) -> Iterator[HostMove]:
    """Asks in private about a bold action that could not be read. The moderator is still asked as the day ends."""
    theirs = situation.key(Key.UNCLEAR_ACTION, seat.key, "")
    if (
        theirs + post_id not in situation.keys
        and sum(key.startswith(theirs) for key in situation.keys) < MAX_REFUSALS_EACH
    ):
        subject, text = (
            worded(situation.opened, kind, "chats") for kind in ("day-action-subject", "day-action-unclear")
        )
        yield situation.sending(
            "answers to PMs", [reply_to(situation.opened, theirs + post_id, seat.name, subject, text)]
        )


def _refusals_today(situation: Situation, seat: Seat) -> int:
    since = situation.begun.timestamp() if situation.begun else 0
    theirs = [one for one in situation.receipts if one.recipient == seat.name and one.made >= since]
    return sum(one.kind is Kind.ANSWER_TO_A_POST for one in theirs)


def _resolved(situation: Situation, seat: Seat, words: str, post: int | None) -> HostMove:
    plan = with_new_roles(situation.opened, day_action(situation.opened, seat.name, words, post=post))
    return final_move(plan, "an action by day")


@dataclass(frozen=True)
class _Written:
    id: str
    text: str
    post: int | None  # where they would take effect


def unheeded_power(situation: Situation, count: Count) -> Question | None:
    """Asks about a player's words that may use a power. Late ones do not count, so nobody can hold the day."""
    game = situation.game
    for seat in game.state.living if game.state.has_roles and game.rules.venue.has_moderator else ():
        abilities = open_actions.unused_today(game, seat)
        votes_twice = game.rules.voting == "thread" and has_secret_vote(game, seat)
        posts = _in_the_thread(situation, seat, count) if open_actions.may_act_in_the_open(game, seat) else ()
        words = [*posts, *_by_pm(situation, seat, abilities)] if abilities or votes_twice else []
        about = f"{situation.period}/unheeded/{seat.key}/{sorted({one.id for one in words})}"
        if words and not situation.times_answered(about):
            post = words[-1].post
            votes = _second_votes(situation, seat, post) if votes_twice else ()
            actions = _actions(situation, seat, abilities, count, post)
            return _question(situation, seat, about, words, [*actions, *votes])
    return None


def _question(situation: Situation, seat: Seat, about: str, words: list[_Written], uses: list[Option]) -> Question:
    quoted = "\n".join(f"> {shorten(one.text, MAX_QUOTED)}" for one in words[-MAX_SHOWN:])
    text = f"The vote is over. {seat.name} has a power by day, and nothing has been done about this:\n{quoted}"
    going_on = situation.option("That uses no power: go on", "I go on")
    summary = "a player's words may change the day."
    return Question(about, summary, lambda: text, (going_on, *uses), is_hold=False, fallback=going_on)


def _in_the_thread(situation: Situation, seat: Seat, count: Count) -> Iterator[_Written]:
    posts = open_actions.posts_of_the_vote(situation.opened, count)
    for post, words in open_actions.commands_of(situation.game, seat, posts):
        if situation.key(Key.ANSWER_TO_A_POST, post.id) not in situation.receipts_by_key:
            yield _Written(f"post {post.id}", words, post.number)


def _by_pm(situation: Situation, seat: Seat, abilities: list[Ability]) -> Iterator[_Written]:
    """The PMs that were passed on, since the seat's second vote was last recorded."""
    state, may_pardon = situation.game.state, any("pardon" in one.does for one in abilities)
    recorded = [
        event.time
        for event, then in situation.game.replay()
        if isinstance(event, SecondVote) and event.time and then.seat_named(event.player).key == seat.key
    ]
    for message in situation.messages:
        is_theirs = message.outcome == "passed on" and state.seat_held_by(message.sender) == seat
        is_open = is_theirs and not any(order(message.when, time) == "before" for time in recorded)
        if is_open and _against_the_end(situation, message, may_pardon) != "after":
            text = " / ".join([message.subject, *message.own_lines])
            # A twilight of no set length lasts until the answer, so there all of a player's PMs are one matter.
            is_bounded = situation.game.rules.pardon_time or _against_the_end(situation, message, False) != "after"
            yield _Written(message.id if is_bounded else "twilight", text, _place_in_the_vote(situation, message))


def _actions(
    situation: Situation, seat: Seat, abilities: list[Ability], count: Count, post: int | None
) -> Iterator[Option]:
    game, condemned = situation.game, count.outcome.dead if count.outcome else ()
    for ability in abilities:
        is_pardon = "pardon" in ability.does
        for target in (one for one in game.state.living if not is_pardon or one.key in condemned):
            words = f"{ability.verb} {target.name}"
            with suppress(ModtoolError):
                read_day_action(game, seat, words)
                move = partial(_resolved, situation, seat, words, None if is_pardon else post)
                yield Option(f"It means: {words}", move)


def _second_votes(situation: Situation, seat: Seat, post: int | None) -> Iterator[Option]:
    recording = partial(situation.final, second_vote, seat.name, post=post)
    state = situation.game.state
    no_lynch = [NO_LYNCH] if situation.game.rules_at(state).no_lynch else []
    for target in (*(one.name for one in state.living), *no_lynch, None):
        yield Option(f"It is a second vote for {target or 'nobody'}", partial(recording, target))
