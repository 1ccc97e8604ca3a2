"""Recording what the moderator decides about votes."""

from dataclasses import replace

from modtool.app.core.loader import Scope, load, reading_from, refuse_another_days_thread
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, recording
from modtool.app.record import rule_to_set
from modtool.app.record.places import placement
from modtool.day.privileges import has_secret_vote
from modtool.day.wholeness import gaps_in
from modtool.errors import ModtoolError, WrongUse
from modtool.game.events.votes import Alias, Lock, Reset, Ruling, SecondVote, Tiebreak, Whole
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, NOT_PLAYERS
from modtool.game.timeline import find_day
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.posts import Post, listed
from modtool.votes.motions import motion_named
from modtool.votes.names import is_no_lynch


def reset(opened: OpenGame, *, pardon: bool = False, post: int | None = None) -> Plan:
    return placement(opened, post).recording([Reset(pardon=pardon)], "the votes are cleared")


def lock(opened: OpenGame, *, off: bool = False, post: int | None = None) -> Plan:
    if opened.game.rules.voting == "private":
        raise ModtoolError(phrase("record.no-lock-in-private", how=rule_to_set("locked_votes", "true")))
    summary = "votes may move" if off else "votes are locked for the rest of the day"
    return placement(opened, post).recording([Lock(off=off)], summary)


def second_vote(opened: OpenGame, player: str, target: str | None = None, *, post: int | None = None) -> Plan:
    game = opened.game
    seat = game.state.living_seat(player)
    if not has_secret_vote(game, seat):
        give = fix("Give them one", "record modifier", player=seat.name, add=["second-vote"])
        raise ModtoolError(f"{seat.name} has no secret second vote.", give)
    name = _shown(game, _target(game, target)) if target else None
    summary = f"{seat.name}'s secret second vote is on {name or 'nobody'}"
    return placement(opened, post).recording([SecondVote(player=seat.name, target=name)], summary)


def ruling(
    opened: OpenGame,
    post: int,
    *,
    vote: str | None = None,
    also: str | None = None,
    take_back: str | None = None,
    unvote: bool = False,
    ignore: bool = False,
    day: int | None = None,
    deleted: str | None = None,
) -> Plan:
    """Says how a post counts. `deleted` is the id of a post that had this number, and is gone from the forum."""
    unvote = unvote or take_back is not None
    if (vote is not None) + unvote + ignore != 1:
        raise WrongUse(phrase("record.choose-a-ruling"))
    if also and ignore:
        raise WrongUse(phrase("record.further-vote"))
    game = opened.game
    its_day = find_day(game, day, None if day else post)
    refuse_another_days_thread(opened, game, its_day)
    thread = opened.read(opened.source_of(game, its_day), game.rules, until_number=post, **reading_from(its_day))
    gone = [revision.before for revision in thread.revisions if not revision.after and revision.before.id == deleted]
    found = next((candidate for candidate in (gone if deleted else thread.posts) if candidate.number == post), None)
    if found is None and deleted:
        raise ModtoolError(f'No deleted post {post} has the id "{deleted}". Use the id that the count shows.')
    if found is None:
        raise ModtoolError(f"Day {its_day.number} has no post {post}. Give the number that the count shows.")
    if not ignore and game.is_moderator(found.author):
        raise ModtoolError(f"Post {post} is by {found.author}, a moderator, so it holds no vote. Check the number.")
    target, further, taken = (None if it is None else _target_or_motion(game, it) for it in (vote, also, take_back))
    return ruling_on(opened, found, target, unvote=unvote, takes_back=taken, also=further)


def ruling_on(
    opened: OpenGame,
    post: Post,
    target: str | None,
    *,
    unvote: bool = False,
    takes_back: str | None = None,
    also: str | None = None,
) -> Plan:
    """Records a ruling on this post. `target` is a seat's key, which holds whoever takes the seat later."""
    if target:
        event = Ruling(post=post.number, post_id=post.id, counts_as="vote", target=target)
        meaning = f"a vote for {_shown(opened.game, target)}"
    else:
        event = Ruling(post=post.number, post_id=post.id, counts_as="unvote" if unvote else "nothing")
        meaning = "an unvote" if unvote else "nothing"
    if takes_back:
        event, meaning = replace(event, takes_back=takes_back), f"an unvote of {_shown(opened.game, takes_back)}"
    if also:
        event, meaning = replace(event, also=also), f"{meaning}, and then a vote for {_shown(opened.game, also)}"
    return recording(opened, [event], f"post {post.number} by {post.author} counts as {meaning}")


def alias(opened: OpenGame, nickname: str, player: str) -> Plan:
    name = opened.game.state.seat_named(player).name
    return recording(opened, [Alias(alias=nickname, player=name)], f'"{nickname}" means {name}')


def tiebreak(opened: OpenGame, player: str) -> Plan:
    name = _shown(opened.game, _target(opened.game, player))
    return recording(opened, [Tiebreak(target=name)], f"a tie today falls on {name}")


def whole(opened: OpenGame) -> Plan:
    """Records that a thread with gaps, or a saved one that stops early, lacks no vote."""
    state = opened.game.state
    if state.phase not in ("setup", "day") or state.ended:
        raise ModtoolError("No day is running.", fix("See what comes next", "status"))
    loaded = load(opened, Scope())
    loaded.require_thread()
    if opened.game.rules.voting == "private":
        raise ModtoolError("This game's votes are private, so no thread decides its days.")
    if not loaded.thread.posts:
        raise ModtoolError(f"No post of {loaded.thread.source} can be read. Check that it is the right thread.")
    last, gaps = loaded.thread.posts[-1], gaps_in(loaded.count, loaded.thread)
    event = Whole(post=last.number, post_id=last.id, time=opened.now(), gaps=tuple(map(str, gaps)))
    without = f", without {listed(gaps)}" if gaps else ""
    return recording(opened, [event], f"the thread is whole as it stands at post {last.number}{without}")


def _target_or_motion(game: Game, typed: str) -> str:
    """A seat's key, No Lynch or a motion. A player's name wins over a motion's, unless that is in capitals."""
    if typed in NOT_PLAYERS:
        return typed
    try:
        return _target(game, typed)
    except ModtoolError:
        if motion := motion_named(typed, game.rules_at(game.state)):
            return motion
        raise


def _target(game: Game, typed: str) -> str:
    try:
        return game.state.seat_named(typed).key
    except ModtoolError:
        if is_no_lynch(typed, game.rules):
            return NO_LYNCH
        raise


def _shown(game: Game, target: str) -> str:
    return target if target in NOT_PLAYERS else game.state[target].name
