"""What must be done before a game starts, and how far the moderator has got. Nothing here gives a role away."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from modtool.app.core.house_rules import house_rules, secret_settings
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, receipts
from modtool.app.core.outgoing import Kind
from modtool.app.texts.owed import follow_ledger, seats_told_their_role
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.phrasebook import Words
from modtool.render.opening import is_open
from modtool.roles.deal import setup_problems
from modtool.roles.setups import last_deal, setup_of
from modtool.variants import mechanics_of
from modtool.venues import is_url


@dataclass(frozen=True)
class Preparation:
    name: str
    is_done: bool
    state: str  # a sentence about where it stands
    is_optional: bool = False
    is_outdated: bool = False  # it was done, and the game has changed since


def checklist(opened: OpenGame) -> list[Preparation]:
    game = opened.game
    with suppress(ModtoolError):  # the other steps say what is wrong with the game
        follow_ledger(opened)
    texts = receipts(opened.records)
    return [
        _roster(game),
        _rules(game),
        _roles(game),
        _thread(game),
        _account(opened),
        _deal(game),
        _pms(game, seats_told_their_role(opened), texts),
        _opening([text for text in texts if text.kind is Kind.OPENING]),
        Preparation("confirmations", False, "See who has answered their role PM.", is_optional=True),
        Preparation("start", game.state.phase != "setup", "Votes count from the post that opens the day."),
    ]


def everyone_has_a_role(game: Game) -> bool:
    return bool(game.players) and all(seat.role for seat in game.state.seats)


def misfits(game: Game) -> Sequence[Words]:
    """Why the roles cannot be played as they stand. These may name a role."""
    return setup_problems(game) or (mechanics_of(game).problems(game) if everyone_has_a_role(game) else [])


def _roster(game: Game) -> Preparation:
    state = ", ".join(seat.name for seat in game.state.seats)
    state = f"{len(game.players)} on the roster: {state}" if state else "Take them from the sign-ups, or type them."
    if game.signup_thread and not game.players:
        state += " Or choose the roles, log in and switch the host on: it takes the sign-ups, and deals."
    return Preparation("roster", bool(game.players), state)


def _rules(game: Game) -> Preparation:
    secret = secret_settings(game)
    changed = sum(rule.is_changed and rule.key not in secret for rule in house_rules(game.rules))
    changed += len(game.rules.changes)
    own = {0: "as it comes", 1: "with 1 change"}.get(changed, f"with {changed} changes")
    return Preparation("rules", True, f"The preset {game.rules.preset}, {own}.")


def _roles(game: Game) -> Preparation:
    if everyone_has_a_role(game) and not last_deal(game):
        return Preparation("roles", not misfits(game), "You have typed in every player's role.")
    with suppress(ModtoolError):
        if (setup := setup_of(game)) is None:
            return Preparation("roles", False, "Pick a setup, build your own, or type in roles dealt elsewhere.")
        name = f"{setup.title or 'Your own setup'}, open," if is_open(game) else "A closed setup"
        if last_deal(game) or not misfits(game):
            return Preparation("roles", True, f"{name} for {setup.players} players.")
        if setup.players != len(game.players):
            return Preparation("roles", False, f"{name} for {setup.players}, but the roster has {len(game.players)}.")
    return Preparation("roles", False, "The setup cannot be dealt as it stands.")


def _thread(game: Game) -> Preparation:
    if not game.moderators:
        return Preparation("thread", False, "Give your name on the forum, so that your posts never count as votes.")
    if game.thread:
        return Preparation("thread", True, f"{game.thread}, moderated by {', '.join(game.moderators)}")
    if game.signup_thread:
        return Preparation("thread", False, "Give it now, or when the host asks for it, once the table is full.")
    advice = "Open a thread for the game on your forum, with any first post, and give its address."
    return Preparation("thread", False, advice, is_optional=game.rules.voting == "private")


def _account(opened: OpenGame) -> Preparation:
    if opened.by_email:
        posts = f"It posts as {opened.logged_in.name}." if opened.can_post else "You paste the posts."
        return Preparation("account", True, f"modtool sends and reads the e-mail in your mailbox. {posts}")
    if opened.venue:
        return Preparation("account", True, f"modtool posts and sends PMs as {opened.venue.name}.")
    advice = "Log in, and modtool sends the posts and PMs for you. Otherwise you copy and paste them."
    if opened.game.rules.messages_by == "email":
        advice = "Log in to your mailbox, and modtool sends and reads the e-mail. Log in to the forum, and it posts."
        return Preparation("account", False, advice, True)
    is_a_file = opened.game.thread and not is_url(opened.game.thread)
    return Preparation("account", False, "The thread is a file, so nothing is sent." if is_a_file else advice, True)


def _deal(game: Game) -> Preparation:
    if not last_deal(game):
        at_random = "Hand out the roles at random, in a way that players can check afterwards."
        is_by_hand = everyone_has_a_role(game)
        return Preparation("deal", is_by_hand, "No deal is needed." if is_by_hand else at_random)
    if misfits(game):
        return Preparation("deal", False, "The game has changed since the deal, and no longer fits it.")
    return Preparation("deal", True, "The roles are dealt.")


def _pms(game: Game, told: set[str], texts: list[Receipt]) -> Preparation:
    living = game.state.living
    untold = {seat.name for seat in living if seat.key not in told}
    if any(text.states == "role" and text.void and text.recipient in untold for text in texts):
        # How many they are could tell the size of a team.
        advice = "The game has changed since they were sent. Send the new ones, which say that they replace the old."
        return Preparation("pms", False, advice, is_outdated=True)
    sent = len(living) - len(untold)
    state = f"{sent} of {len(living)} are sent." if everyone_has_a_role(game) else "Tell each player their role."
    return Preparation("pms", bool(living) and sent == len(living), state)


def _opening(posts: list[Receipt]) -> Preparation:
    if any(post.has_arrived and not post.void for post in posts):
        return Preparation("opening", True, "It is up.")
    if any(post.void for post in posts):
        return Preparation("opening", False, "The game has changed since it went up. Update it.", is_outdated=True)
    state = "It waits in the outbox." if posts else "The players and the rules, written for you."
    return Preparation("opening", False, state)
