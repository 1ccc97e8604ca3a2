"""Looking after the sign-up thread: the list that is posted there, and who joins or leaves it once roles are dealt."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from modtool.activity.requests import words_for_the_moderator
from modtool.app.core.identity import name_in_the_game
from modtool.app.core.outgoing import Kind, Outgoing, digest
from modtool.app.core.reserves import is_taking_part
from modtool.app.mail.kept_posts import rewrite
from modtool.app.setup.confirmations import is_as_a_player, pointed_out, signup_rulings, time_of_deal
from modtool.app.setup.side_lists import (
    Standing,
    keep_side_lists,
    last_seen,
    put_on_list,
    side_lists,
    standing_in,
    with_a_chats_link,
)
from modtool.app.setup.signups import own_signup_thread
from modtool.errors import ModtoolError, Outage
from modtool.game.events.phases import Phase
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation, moment
from modtool.order import order
from modtool.posts import Post
from modtool.signups import read_signups
from modtool.words.signing_up import SignupKind

BETWEEN_LOOKS = timedelta(minutes=30)  # at a thread of its own, once the game has begun
BEFORE_AN_OFFER = timedelta(minutes=5)
_ONE_LOOK = timedelta(minutes=2)
MAX_PASSED_ON = 6  # PMs to the moderators in an hour; each may hold many posts

LISTING = re.compile(r"(?i)(reserve|spectator|unlist):? +[\"“]?(.+?)[\"”]?")
_ORDERS: dict[str, tuple[SignupKind, str]] = {
    "reserve": ("reserve", "a reserve"),
    "spectator": ("spectate", "a spectator"),
    "unlist": ("out", "neither a reserve nor a spectator"),
}
_HAS_A_LINK = "{} has been sent the link to a private chat, and so cannot be a reserve."
_HOW = 'To change the lists, write "reserve NAME", "spectator NAME" or "unlist NAME".'


def ordered(situation: Situation, word: str, typed: str) -> HostMove:
    """The move for "reserve Uma", "spectator Uma" or "unlist Uma"."""
    game, (kind, what) = situation.game, _ORDERS[word.lower()]
    listed = {same_name(name): name for name in (*game.reserves, *game.spectators)}
    if kind == "out" and game.state.has_roles and same_name(typed) not in listed:
        raise ModtoolError(f"{typed} is on neither list. They have: {', '.join(listed.values()) or 'nobody'}.")
    if kind == "out" and same_name(typed) not in listed:
        raise ModtoolError("Until the deal, people leave the sign-ups by posting /out.")
    name = listed.get(same_name(typed)) or name_in_the_game(situation.opened, typed)
    if kind != "out" and is_taking_part(game, name):
        raise ModtoolError(f"{name} has a part in this game already.")
    if kind == "reserve" and same_name(name) in with_a_chats_link(situation.opened):
        raise ModtoolError(_HAS_A_LINK.format(name))
    return situation.sending(f"{name} is {what}", job=partial(put_on_list, name=name, kind=kind))


def keeping_posted(
    situation: Situation, players: Sequence[str], places: int | None, lists: dict[str, list[str]]
) -> Iterator[HostMove]:
    """Edits the host's last list, or else posts a new one. A list that the forum refused is not tried again."""
    opened, last = situation.opened, situation.standing(Kind.SIGNUP_LIST)[-1:]
    for stuck in (one for one in last if one.is_stuck):
        why = f"I could not post the list of sign-ups, and no longer keep it. {stuck.problem}\nIt is in the outbox."
        yield from situation.telling_once("no list", situation.key(Key.UNDELIVERED, stuck.key), "the sign-ups", why)
    if not (players or last or any(lists.values())) or any(one.state not in ("sent", "sent by hand") for one in last):
        return
    body = opened.renderer().render("signups", players=players, places=places, unconfirmed=None, **lists)
    if last and last[0].body == body:
        return
    if last and situation.game.rules.venue.edits_posts:
        yield situation.sending("the list of sign-ups", job=partial(rewrite, post=last[0], body=body))
    elif situation.may_chatter:
        key = situation.key(Key.SIGNUP_LIST, 1 + sum(one.kind is Kind.SIGNUP_LIST for one in situation.receipts))
        text = Outgoing(key=key, body=body, thread=own_signup_thread(opened) or situation.game.thread)
        yield situation.sending("the list of sign-ups", [text])


def after_the_deal(situation: Situation) -> Iterator[HostMove]:
    game = situation.game
    yield from looking(situation)
    if game.state.phase != "over" and own_signup_thread(situation.opened) and situation.standing(Kind.SIGNUP_LIST):
        lists = side_lists(situation.opened, last_seen(situation.opened).standing)
        yield from keeping_posted(situation, [seat.name for seat in game.state.seats], None, lists)


def looking(situation: Situation, *, is_for_an_offer: bool = False) -> Iterator[HostMove]:
    """Takes new reserves and spectators into the game file, and passes on what is not clear."""
    opened, game = situation.opened, situation.game
    own = own_signup_thread(opened)
    is_in_use = own or game.signup_thread or game.reserves or game.spectators or Key.SIGN_UPS.value in situation.keys
    if not (is_in_use and (own or game.thread)) or game.state.phase == "over":
        return
    seen, is_rationed = last_seen(opened), own is not None and game.state.phase != "setup"
    if is_rationed and situation.now - moment(seen.time) < (BEFORE_AN_OFFER if is_for_an_offer else BETWEEN_LOOKS):
        return
    standing, unread = seen.standing, dict[str, str]()
    try:
        posts = opened.read(opened.located(own or game.thread or ""), game.rules).posts
    except Outage:
        raise
    except ModtoolError as error:
        text = f"I cannot read the sign-up thread, so I miss new reserves and spectators. {error}\n{_HOW}"
        if own:  # whatever needs the game's own thread says so
            yield from situation.telling_once("no sign-ups", Key.SIGN_UPS_UNREAD.value, "the sign-up thread", text)
    else:
        standing, unread = _read(situation, posts, is_apart=own is not None)
    new = [name for name, kind in standing.items() if kind == "reserve" != seen.standing.get(name)]
    barred = [name for name in new if same_name(name) in with_a_chats_link(opened)]
    unread |= {f"link/{name}": f"{name} offers to replace in. {_HAS_A_LINK.format(name)}" for name in barred}
    texts = _passing_on(situation, unread)
    if texts or is_rationed or standing != seen.standing:
        yield situation.sending("the sign-ups are read", texts, job=partial(keep_side_lists, standing=standing))


def freshly_read(situation: Situation) -> list[str]:
    """The sign-up thread, if it is one of its own and this look reads it anyway."""
    if (own := own_signup_thread(situation.opened)) is None:
        return []
    is_due = situation.now - moment(last_seen(situation.opened).time) < _ONE_LOOK
    return [own] if is_due or situation.game.state.phase == "setup" else []


def _passing_on(situation: Situation, unread: dict[str, str]) -> list[Outgoing]:
    """One PM for each moderator, with those of these posts that have not been passed on."""
    told = situation.dealt_with(Kind.SIGN_UPS_PASSED_ON)
    due = {key: words for id, words in unread.items() if (key := digest(id)) not in told}
    if not due or len({one.made for one in situation.made_lately(Kind.SIGN_UPS_PASSED_ON)}) >= MAX_PASSED_ON:
        return []
    key = situation.key(Key.SIGN_UPS_PASSED_ON, "+".join(due))
    return situation.to_moderators(key, "in the sign-ups", "\n\n".join(due.values()))


def _read(situation: Situation, posts: Sequence[Post], is_apart: bool) -> tuple[Standing, dict[str, str]]:
    """Requests are passed on as any are. So are the players' own posts, but for those in a thread apart, in play."""
    game, rulings = situation.game, signup_rulings(situation.opened)
    outsiders = {name for name in {post.author for post in posts} if not is_taking_part(game, name)}
    read = [post for post in posts if post.author in outsiders]
    found = read_signups(read, game.moderators, 0, rulings=rulings)
    unread = {one.said.id: f"Check {pointed_out(one)}\n{_HOW}" for one in found.queries}
    if is_apart and game.state.phase != "setup":  # until then, the question about the start has these
        players = [post for post in posts if is_as_a_player(game, post.author, post.when) and _is_in_play(game, post)]
        names, dealt, read = [seat.name for seat in game.state.living], time_of_deal(game), [*read, *players]
        queries = read_signups(players, game.moderators, roster=names, dealt=dealt, rulings=rulings).queries
        unread |= {one.said.id: f"Check {pointed_out(one)}" for one in queries}
    for post in (post for post in read if f"post/{post.id}" in unread):
        if any(words_for_the_moderator(post, game)):
            del unread[f"post/{post.id}"]
    return standing_in(found), unread


def _is_in_play(game: Game, post: Post) -> bool:
    begun = next((one.time for one in game.events_of(Phase)), None)
    return begun is None or order(post.when, begun) != "before"
