"""What a player with a power by day has written, and nobody has acted on. The day does not end over it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from textwrap import shorten

from modtool.app.day.open_actions import commands_of, may_act_in_the_open, posts_of_the_vote, unused_today
from modtool.app.record.votes import second_vote
from modtool.day.count import Count
from modtool.day.privileges import has_secret_vote
from modtool.errors import ModtoolError
from modtool.game.events.votes import SecondVote
from modtool.game.state import NO_LYNCH, Seat
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Option, Question, Situation, final_move
from modtool.host.day.day_actions import against_the_end, place_in_the_vote, resolved
from modtool.night.by_day import read_day_action
from modtool.order import order
from modtool.roles.seats import Ability

MAX_QUOTED = 300  # characters of one PM or post
MAX_SHOWN = 5  # of one player's


@dataclass(frozen=True)
class _Written:
    id: str
    text: str
    post: int | None  # where they would take effect


def unheeded_power(situation: Situation, count: Count) -> Question | None:
    """Asks about a player's words that may use a power. Late ones do not count, so nobody can hold the day."""
    game = situation.game
    for seat in game.state.living if game.state.has_roles and game.rules.venue.has_moderator else ():
        abilities = unused_today(game, seat)
        votes_twice = game.rules.voting == "thread" and has_secret_vote(game, seat)
        posts = _in_the_thread(situation, seat, count) if may_act_in_the_open(game, seat) else ()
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
    for post, words in commands_of(situation.game, seat, posts_of_the_vote(situation.opened, count)):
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
        if is_open and against_the_end(situation, message, may_pardon) != "after":
            text = " / ".join([message.subject, *message.own_lines])
            # A twilight of no set length lasts until the answer, so there all of a player's PMs are one matter.
            is_bounded = situation.game.rules.pardon_time or against_the_end(situation, message, False) != "after"
            yield _Written(message.id if is_bounded else "twilight", text, place_in_the_vote(situation, message))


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
                move = partial(resolved, situation, seat, words, None if is_pardon else post)
                yield Option(f"It means: {words}", move)


def _second_votes(situation: Situation, seat: Seat, post: int | None) -> Iterator[Option]:
    def recording(target: str | None) -> HostMove:
        return final_move(second_vote(situation.opened, seat.name, target, post=post))

    state = situation.game.state
    no_lynch = [NO_LYNCH] if situation.game.rules_at(state).no_lynch else []
    for target in (*(one.name for one in state.living), *no_lynch, None):
        yield Option(f"It is a second vote for {target or 'nobody'}", partial(recording, target))
