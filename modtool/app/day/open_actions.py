"""Actions by day that a player has posted in bold, and that nobody has recorded."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from modtool.app.core.loader import Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.day.count import Count
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.game.timeline import find_day, lay_out
from modtool.markup import styled_lines
from modtool.night.by_day import actions_on, read_day_action
from modtool.night.history import uses_left
from modtool.notes import Blank, Note, fix, secret_objection
from modtool.order import When, order
from modtool.posts import Post
from modtool.roles.seats import Ability, day_abilities
from modtool.votes.holders import seat_of_author

_IN_THE_OPEN = re.compile(r"(?i)\W*(attack|ita|shoot|kill|challenge)\b:? +[^?]+")


def bold_command(post: Post) -> re.Match[str] | None:
    if not re.search(r"(?i)\b(?:attack|ita|shoot|kill|challenge)\b", post.html):
        return None
    for line in styled_lines(post.html):
        is_bold = all(run.style.bold and run.style.spoken for run in line.runs if run.text.strip())
        if is_bold and (found := _IN_THE_OPEN.fullmatch(line.text.strip())):
            return found
    return None


def last_post_of_the_vote(count: Count) -> int | None:
    """The number of the post that ended the vote, if one did."""
    outcome = count.outcome
    return outcome.post if outcome and (outcome.by == "hammer" or outcome.early) else None


def is_after_the_vote(count: Count, post: Post) -> bool:
    if count.day.game.rules.voting == "thread" and (last := last_post_of_the_vote(count)):
        return post.number > last
    return bool(post.time and count.day.deadline and order(When.at(post.time), count.day.deadline) == "after")


def unused_today(game: Game, seat: Seat) -> list[Ability]:
    used = {event.ability for event, player, _ in actions_on(game, game.state.number) if player == seat.key}
    abilities = [one for one in day_abilities(game, seat) if one.has("day") and one.name not in used]
    return [one for one in abilities if uses_left(game, seat).get(one.name, 1)]


def may_act_in_the_open(game: Game, seat: Seat) -> bool:
    return any("pardon" not in ability.does for ability in unused_today(game, seat))


def posts_of_the_vote(opened: OpenGame, count: Count) -> list[Post]:
    """The day's posts until its vote ended. They are read here if the votes are private."""
    game = opened.game
    posts: Sequence[Post] = count.day.posts
    if game.rules.voting == "private":
        day, thread = find_day(game), load(replace(opened, thread=None), Scope()).thread
        posts = lay_out(game, day, thread.posts).posts
        # The day before ended on no post, so only the time tells where this one began.
        posts = [post for post in posts if not (day.time and order(post.when, When.at(day.time)) == "before")]
    return [post for post in posts if not is_after_the_vote(count, post)]


def commands_of(game: Game, seat: Seat, posts: Sequence[Post]) -> Iterator[tuple[Post, str]]:
    for post in posts:
        if (found := bold_command(post)) and seat_of_author(post.author, game.state) == seat:
            yield post, found[0]


def unrecorded_actions(opened: OpenGame, count: Count) -> Iterator[Note]:
    """An objection for each posted action that is not recorded, by a player who could act. Others may pretend."""
    game = opened.game
    able = [seat for seat in game.state.living if may_act_in_the_open(game, seat)] if game.state.has_roles else []
    if not (able or (game.state.has_roles and game.rules.attacks_from_day is not None)):
        return
    try:
        posts = posts_of_the_vote(opened, count)
    except ModtoolError as error:
        yield secret_objection("day.actions-unread", error=error.message)
        return
    for seat in game.state.living:
        for post, words in commands_of(game, seat, posts):
            if (is_clear := _is_allowed(game, seat, words)) or seat in able:
                meant = words if is_clear else Blank("WORDS")
                record = fix(
                    "If it counts, first record it", "record action", player=seat.name, words=meant, post=post.number
                )
                yield secret_objection(
                    "day.action-unrecorded", record, player=seat.name, words=words[:80], post=post.number
                )


def _is_allowed(game: Game, seat: Seat, words: str) -> bool:
    with suppress(ModtoolError):
        return bool(read_day_action(game, seat, words))
    return False
