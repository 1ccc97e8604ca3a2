"""Which forum account each player and moderator is. A name is only what that account is called today.

Posts and PMs come in under the names that the game file uses, so nothing further in needs to know of a new name.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING

from modtool.app.core.known_accounts import RECORD, KnownAccount, Register
from modtool.errors import ModtoolError, Outage
from modtool.game.model import Game, NewName
from modtool.game.state import Spelling, same_name
from modtool.notes import Note, warning
from modtool.posts import Post, Thread
from modtool.venues.venue import InboxRow, Member, NotSent, RecipientRefused, SessionExpired
from modtool.votes.ballot import Ballot
from modtool.votes.names import is_no_lynch, match_name

if TYPE_CHECKING:
    from modtool.app.core.open_game import OpenGame
    from modtool.submissions.submission import Submission  # slow to import, and a recount has no use for it

MAX_SENT_SEARCHED = 250
MAX_NAMES_LOOKED_UP = 50  # in one phase's pasted PMs, or in one day's votes
MAX_ACCOUNT_NAME = 60  # characters

_SEARCHES = "account-searches"


@dataclass(frozen=True)
class _Search:
    """A search for unknown accounts that need not be made again."""

    forum: str
    name: str | None = None  # None for that of the sent PMs


def member_for(opened: "OpenGame", name: str) -> Member:
    """The account that a PM for this player, moderator or outsider goes to. Raises RecipientRefused if none does."""
    account, thread = opened.logged_in, opened.game.thread
    if opened.by_email:
        return account.find_member(name, thread)
    register = _with_past_recipients(opened)
    if known := register.known.get(same_name(name)):
        member = account.find_again(Member(known.id, known.called), thread)
    else:
        member = _found(opened, name)
    register.learn(member)
    register.save()
    if rival := register.rival_of(name, member):
        raise RecipientRefused(f"{rival} and {name} are the same account on the forum.")
    if register.may_mean_another(name) and (holder := _holder_of(opened, name)):
        raise RecipientRefused(
            f'"{name}" may mean two accounts. Record the substitute as "{member.name}" if it is the one that has '
            f'played in this game, or else as "{register.name_outsider(holder)}".'
        )
    return member


def _found(opened: "OpenGame", name: str) -> Member:
    """Where a forum hides its list of members, only a post shows an account. A reserve's is among the sign-ups."""
    game, account = opened.game, opened.thread_account
    if game.signup_thread:
        with suppress(RecipientRefused):
            return account.find_member(name, game.thread)
    return account.find_member(name, game.signup_thread or game.thread)


def name_in_the_game(opened: "OpenGame", typed: str) -> str:
    """What to record a substitute as. Raises if the forum has no such member, or the name may mean two accounts."""
    if opened.by_email:
        typed = opened.logged_in.find_member(typed, None).name
    if not opened.can_post:
        return typed
    register = _with_past_recipients(opened)
    known = register.known.get(same_name(typed))
    if known is None:
        return _found(opened, typed).name
    if known.is_renamed and (holder := _holder_of(opened, typed)) and holder.id != known.id:
        raise RecipientRefused(
            f'"{typed}" may mean two accounts. Write "{known.called}" for the one that has played in this game, '
            f'or "{register.name_outsider(holder)}" for the other.'
        )
    return known.name


def notice_new_name(opened: "OpenGame", typed: str) -> None:
    """Ask the forum about a name that fits no player: one who has not written since may have taken it."""
    if opened.can_post and not match_name(typed, opened.game.state.seats).sure:
        with suppress(Outage, SessionExpired):
            if member := _holder_of(opened, typed.strip()):
                register = _with_past_recipients(opened)
                register.learn(member)
                register.save()


def notice_pasted_senders(opened: "OpenGame", pasted: Iterable["Submission"]) -> bool:
    """Ask the forum, once, about each sender of this phase who fits no player. True if any was asked about."""
    if not opened.can_post or opened.offline:
        return False
    unseated = (one for one in pasted if one.is_message and not (one.seat or one.by_moderator))
    names = list(dict.fromkeys(one.sender for one in unseated if not one.is_early(opened.game)))
    return bool(names) and _look_up_once(opened, _with_past_recipients(opened), names[:MAX_NAMES_LOOKED_UP])


def notice_voted_names(opened: "OpenGame", ballots: Sequence[Ballot]) -> None:
    """Ask the forum, once, about each name in a vote that is no player's own: one of them may have taken it."""
    if not opened.can_post or opened.offline:
        return
    game = opened.game
    standing = {one.voter: one for one in ballots if one.counted}.values()
    votes = [*standing, *(one for one in reversed(ballots) if one.voter and one.doubt)]
    names = [
        name
        for name in dict.fromkeys(name for vote in votes if not vote.motion for name in _names_voted(vote))
        if same_name(name) not in game.state.known_names and not is_no_lynch(name, game.rules)
    ]
    for name in names[:MAX_NAMES_LOOKED_UP]:
        with suppress(ModtoolError):  # words that break the forum's search must not hold the day
            _look_up_once(opened, _with_past_recipients(opened), [name])


def _names_voted(ballot: Ballot) -> list[str]:
    """The name in a vote, alone and with the rest of its line: a vote for Bob Ross counts for Bob, as a doubt."""
    to_the_end = ballot.typed + ballot.text.rpartition(ballot.typed)[2].rstrip() if ballot.typed else ""
    return [name for name in (ballot.typed, to_the_end) if 0 < len(name) <= MAX_ACCOUNT_NAME]


def with_senders(opened: "OpenGame", rows: Iterable[InboxRow]) -> Iterator[InboxRow]:
    """The inbox's rows, each from the name by which the game knows its sender."""
    if opened.by_email:  # whose senders are no accounts
        yield from rows
        return
    register = _with_past_recipients(opened)
    _look_up_the_rest(opened, register)
    for row in rows:
        sender = Member(row.sender_id, row.sender)
        if sender.id:
            register.learn(sender)
            register.save()
        yield replace(row, sender=register.name_of(sender, row.time + row.time_slack))


def with_authors(opened: "OpenGame", url: str, thread: Thread) -> Thread:
    """The thread, each post by the name by which the game knows its author."""
    register = Register(opened, url)
    is_live = thread.read_at is not None and not thread.is_offline and not thread.cache_age
    stored_until = -1 if thread.stored_until is None else thread.stored_until
    seen = dict.fromkeys((post.author_id, post.author, is_live and post.number > stored_until) for post in thread.posts)
    for member_id, shown, is_current in seen:
        if member_id:
            register.learn(Member(member_id, shown), is_current=is_current)
    with suppress(ModtoolError):  # a thread can be counted in a folder that cannot be written
        register.save()
    if not any(one.is_renamed or one.is_namesake for one in register.known.values()) and all(
        register.name_of(Member(member_id, shown)) == shown for member_id, shown, _ in seen
    ):
        return thread

    def named(post: Post) -> Post:
        author = register.name_of(Member(post.author_id, post.author), post.time)
        return post if author == post.author else replace(post, author=author)

    revisions = (replace(r, before=named(r.before), after=r.after and named(r.after)) for r in thread.revisions)
    return replace(thread, posts=tuple(map(named, thread.posts)), revisions=tuple(revisions))


def with_new_names(opened: "OpenGame") -> Game:
    """The game, with each renamed player's new name, since that is what the others now see and type."""
    game = opened.ledger.game
    if not (opened.records.has(RECORD) and opened.forum_url):
        return game
    known = Register(opened, opened.forum_url).known.values()
    new_names = tuple(_new_name(one, known) for one in known if one.is_renamed)
    spellings = tuple(spelling for new in new_names for spelling in _spellings(new, game))
    return replace(game, new_names=new_names, new_spellings=spellings) if new_names else game


def _spellings(new: NewName, game: Game) -> list[Spelling]:
    seats = game.state.seats
    own = [seat for seat in seats if same_name(new.player) in map(same_name, seat.names)]
    is_ruled_on = any(same_name(new.called) == same_name(alias) for seat in seats for alias in seat.aliases)
    if not own or is_ruled_on or is_no_lynch(new.called, game.rules):
        return []
    # A name that was already close to somebody else now fits both, and so is a doubt.
    close = match_name(new.called, seats).seat
    others = close.names if close and close not in own else ()
    return [Spelling(new.called, name) for name in (new.player, *others)]


def _new_name(renamed: KnownAccount, known: Iterable[KnownAccount]) -> NewName:
    is_taken = any(one.id != renamed.id and same_name(one.called) == same_name(renamed.name) for one in known)
    return NewName(renamed.name, renamed.called, datetime.fromtimestamp(renamed.renamed_by, UTC) if is_taken else None)


def name_changes(opened: "OpenGame") -> dict[str, Note]:
    """A note of each player's new name, and of each outsider who has a player's, by a key for telling it once."""
    if not (opened.records.has(RECORD) and opened.forum_url):
        return {}
    register = Register(opened, opened.forum_url)
    return {
        f"{one.id}/{same_name(one.called)}": warning(
            "game.namesake" if one.is_namesake else "game.renamed", name=one.name, called=one.called
        )
        for one in register.known.values()
        if (one.is_namesake and register.is_in_game(one.called) and not register.accounts_with(one.id))
        or (one.is_renamed and register.accounts_with(one.id)[-1:] == [one])
    }


def _with_past_recipients(opened: "OpenGame") -> Register:
    """The register, once it has learnt from the forum's copies who got the PMs that went before it was kept."""
    from modtool.app.core.outbox import receipts  # late: it needs the open game, which needs this

    register = Register(opened, opened.forum_url or "")
    searches = opened.records.read(_SEARCHES, _Search)
    if opened.by_email or _Search(register.forum) in searches:
        return register
    recipients = ((link, one.recipient) for one in receipts(opened.records) for link in one.links)
    names = {link: name for link, name in recipients if name and register.is_unknown(name)}
    for pm in islice(opened.logged_in.sent(), MAX_SENT_SEARCHED) if names else ():
        if (name := names.get(pm.link)) and len(pm.to) == 1 and pm.to[0].id:
            register.learn(pm.to[0], name=name)
            names = {link: other for link, other in names.items() if other != name}
        if not names:
            break
    register.save()
    opened.records.write(_SEARCHES, [*searches, _Search(register.forum)])
    return register


def _look_up_the_rest(opened: "OpenGame", register: Register) -> None:
    """Look up each unknown player once, so that a namesake cannot take the place of one who has never written."""
    game = opened.game
    seated = [seat.name for seat in game.state.living] if game.state.phase != "setup" else []
    _look_up_once(opened, register, [name for name in (*game.moderators, *seated) if register.is_unknown(name)])


def _look_up_once(opened: "OpenGame", register: Register, names: Sequence[str]) -> bool:
    searches = opened.records.read(_SEARCHES, _Search) if names else []
    if wanted := [search for name in names if (search := _Search(register.forum, name)) not in searches]:
        for member in filter(None, (_holder_of(opened, search.name or "") for search in wanted)):
            register.learn(member)
        register.save()
        opened.records.write(_SEARCHES, [*searches, *wanted])
    return bool(wanted)


def _holder_of(opened: "OpenGame", name: str) -> Member | None:
    try:
        return opened.thread_account.find_member(name, None)
    except SessionExpired:
        raise
    except NotSent:
        return None
