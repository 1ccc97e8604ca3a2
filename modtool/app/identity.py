"""Which forum account each player and moderator is. A name is only what that account is called today.

Posts and PMs come in under the names that the game file uses, so nothing further in needs to know of a new name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from modtool.errors import ModtoolError
from modtool.forum.accounts.account import InboxRow, Member, NotSent, RecipientRefused, SessionExpired
from modtool.forum.addresses import forum_of
from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.notes import Note, warning
from modtool.posts import Post, Thread
from modtool.votes.names import is_no_lynch, match_name

if TYPE_CHECKING:
    from modtool.app.open_game import OpenGame

MAX_SENT_SEARCHED = 250

_RECORD = "accounts"
_SEARCHES = "account-searches"
_JUST_NOTICED_SECONDS = 600  # a replacement's own look-up may be the first to show a new name


@dataclass(frozen=True)
class KnownAccount:
    forum: str  # ids mean nothing on another
    name: str  # by which the game knows it
    id: str
    called: str  # on the forum, when it was last seen there
    renamed_by: float = 0  # when it was first seen under another name, in seconds since 1970
    is_namesake: bool = False  # an outsider who has the name of someone in the game

    @property
    def is_renamed(self) -> bool:
        return not self.is_namesake and same_name(self.called) != same_name(self.name)


@dataclass(frozen=True)
class _Search:
    """A search for unknown accounts that need not be made again."""

    forum: str
    name: str | None = None  # None for that of the sent PMs


@dataclass(frozen=True)
class NameChange:
    """What the moderators must be told once."""

    key: str
    note: Note

    @property
    def text(self) -> str:
        return self.note.text[0].upper() + self.note.text[1:]


class _Register:
    """The known accounts of one game on one forum. The first account that is seen under a name keeps that name."""

    def __init__(self, opened: "OpenGame", url: str) -> None:
        self._opened, self._game, self.forum = opened, opened.ledger.game, forum_of(url)
        self._names = {same_name(name): name for name in _names_in(self._game)}
        self._entries = {same_name(event.by): event for event in self._game.events_of(Replace)}
        stored = opened.records.read(_RECORD, KnownAccount)
        self.known = {same_name(one.name): one for one in stored if one.forum == self.forum}
        self._changed: set[str] = set()

    def is_in_game(self, name: str) -> bool:
        return same_name(name) in self._names

    def is_unknown(self, name: str) -> bool:
        return self.is_in_game(name) and same_name(name) not in self.known

    def accounts_with(self, member_id: str) -> list[KnownAccount]:
        """One account has two names if it has come back, under a new one, in another seat. The earlier is first."""
        return [one for name in self._names if (one := self.known.get(name)) and one.id == member_id]

    def learn(self, member: Member, *, name: str | None = None, is_current: bool = True) -> None:
        """`name` is the game's for it, if that is known otherwise. A stored post's name need not be current."""
        key = same_name(name or member.name)
        if self.is_unknown(key) and all(self._may_share(key, one.name) for one in self.accounts_with(member.id)):
            self._put(KnownAccount(self.forum, self._names[key], member.id, self._names[key]))
        own = self.accounts_with(member.id)
        for one in own:
            if is_current and member.name and same_name(one.called) != same_name(member.name):
                self._put(replace(one, called=member.name, renamed_by=one.renamed_by or self._opened.now().timestamp()))
        if not own and self.is_in_game(member.name) and same_name(namesake := _namesake(member)) not in self.known:
            self._put(KnownAccount(self.forum, namesake, member.id, member.name, is_namesake=True))

    def name_outsider(self, member: Member) -> str:
        self.learn(member)
        self.save()
        return self.name_of(member)

    def name_of(self, member: Member, time: datetime | None = None) -> str:
        """The name by which the game knows the author of something that was written then."""
        if not member.id:
            return self._name_without_id(member.name, time)
        if own := self.accounts_with(member.id):
            entered = [one for one in own if self._has_entered(one.name, time)]
            name = (entered or own[:1])[-1].name
            return member.name if same_name(name) == same_name(member.name) else name
        return _namesake(member) if self.is_in_game(member.name) else member.name

    def _name_without_id(self, shown: str, time: datetime | None) -> str:
        """Guests' posts have no id, and some forums show none to guests. The names that were last seen decide."""
        if not self.is_in_game(shown):
            renamed = (one for one in self.known.values() if one.is_renamed and self.is_in_game(one.name))
            return next((one.name for one in renamed if same_name(one.called) == same_name(shown)), shown)
        one = self.known.get(same_name(shown))
        is_anothers = one and one.is_renamed and time and time.timestamp() > one.renamed_by
        return _namesake(Member("unknown", shown)) if is_anothers else shown

    def rival_of(self, name: str, member: Member) -> str | None:
        """Another name that this account plays or moderates under, and that it cannot have as well."""
        for one in self.accounts_with(member.id):
            if same_name(one.name) == same_name(name):
                continue
            if self.is_unknown(name) or (self._is_playing(name) and self._is_playing(one.name)):
                return one.name
        return None

    def may_mean_another(self, name: str) -> bool:
        """A substitute was recorded under the name of an earlier player, whose account had given that name up."""
        key = same_name(name)
        entry, one = self._entries.get(key), self.known.get(key)
        if not (entry and entry.time and one and one.is_renamed):
            return False
        was_in_game = [same_name(other) for other in _names_in(self._game)].count(key) > 1
        return was_in_game and one.renamed_by < entry.time.timestamp() + _JUST_NOTICED_SECONDS

    def save(self) -> None:
        if not self._changed:
            return
        records = self._opened.records
        with records.locked(_RECORD):  # a lock of its own, since a job may read the thread while it holds the game's
            stored = {(one.forum, same_name(one.name)): one for one in records.read(_RECORD, KnownAccount)}
            for key in sorted(self._changed):
                if stored.setdefault((self.forum, key), self.known[key]).id == self.known[key].id:
                    stored[self.forum, key] = self.known[key]
            records.write(_RECORD, stored.values())
        self._changed.clear()
        self._opened.forget_names()

    def _put(self, account: KnownAccount) -> None:
        self.known[same_name(account.name)] = account
        self._changed.add(same_name(account.name))

    def _may_share(self, name: str, earlier: str) -> bool:
        is_moderator = self._game.is_moderator
        return name in self._entries or (is_moderator(name) and not self._is_playing(earlier))

    def _is_playing(self, name: str) -> bool:
        seat = self._game.state.seat_held_by(name)
        return bool(seat and seat.alive)

    def _has_entered(self, name: str, time: datetime | None) -> bool:
        entry = self._entries.get(same_name(name))
        return not (entry and entry.time and time and time < entry.time)


def member_for(opened: "OpenGame", name: str) -> Member:
    """The account that a PM for this player, moderator or outsider goes to. Raises RecipientRefused if none does."""
    account, thread = opened.logged_in, opened.game.thread
    register = _with_past_recipients(opened)
    if known := register.known.get(same_name(name)):
        member = account.find_again(Member(known.id, known.called), thread)
    else:
        member = account.find_member(name, thread)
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


def name_of(opened: "OpenGame", member: Member) -> str:
    """The name by which the game knows that account."""
    return _Register(opened, opened.forum_url or "").name_of(member)


def with_senders(opened: "OpenGame", rows: Iterable[InboxRow]) -> Iterator[InboxRow]:
    """The inbox's rows, each from the name by which the game knows its sender."""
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
    register = _Register(opened, url)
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
    """The game, with each renamed player's new name as a nickname, since that is what the others now see and type."""
    game = opened.ledger.game
    if not (opened.records.has(_RECORD) and opened.forum_url):
        return game
    seats, added = game.state.seats, defaultdict(list)
    ruled_on = {same_name(alias) for seat in seats for alias in seat.aliases}
    for one in _Register(opened, opened.forum_url).known.values():
        seat = game.state.seat_held_by(one.name)
        if not (seat and one.is_renamed) or same_name(one.called) in ruled_on or is_no_lynch(one.called, game.rules):
            continue
        # A name that was already taken to mean somebody else now fits both, and so is a doubt.
        meant = match_name(one.called, seats)
        for key in {seat.key, meant.seat.key if meant.seat and meant.sure else seat.key}:
            added[key].append(one.called)
    players = (replace(player, aliases=(*player.aliases, *added.get(player.name, ()))) for player in game.players)
    return replace(game, players=tuple(players)) if added else game


def name_changes(opened: "OpenGame") -> list[NameChange]:
    """Each account in the game that has a new name, and each outsider who has one of the game's names."""
    if not (opened.records.has(_RECORD) and opened.forum_url):
        return []
    register = _Register(opened, opened.forum_url)
    return [
        NameChange(f"{one.id}/{same_name(one.called)}", _namesake_note(one) if one.is_namesake else _rename_note(one))
        for one in register.known.values()
        if (one.is_namesake and register.is_in_game(one.called) and not register.accounts_with(one.id))
        or (one.is_renamed and register.accounts_with(one.id)[-1:] == [one])
    ]


def _rename_note(account: KnownAccount) -> Note:
    return warning(
        f"the account of {account.name} is now called {account.called}. Its posts and PMs still count as "
        f"{account.name}'s, it gets {account.name}'s PMs, and the players may use either name."
    )


def _namesake_note(account: KnownAccount) -> Note:
    return warning(
        f"another account has taken the name {account.called}. It is an outsider to the game, which calls it "
        f'"{account.name}": its votes and actions do not count, and it gets none of {account.called}\'s PMs.'
    )


def _namesake(member: Member) -> str:
    return f"{member.name} (account {member.id})"


def _names_in(game: Game) -> list[str]:
    """In the order in which they came into the game."""
    first = (name for player in game.players for name in (*player.formerly, player.name))
    return [*game.moderators, *first, *(event.by for event in game.events_of(Replace))]


def _with_past_recipients(opened: "OpenGame") -> _Register:
    """Where PMs went out before their accounts were noted, the forum's copies say who got them, whatever the names."""
    from modtool.app.outbox import receipts  # late: it needs the open game, which needs this

    register = _Register(opened, opened.forum_url or "")
    searches = opened.records.read(_SEARCHES, _Search)
    if _Search(register.forum) in searches:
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


def _look_up_the_rest(opened: "OpenGame", register: _Register) -> None:
    """Once for each name, so that someone who has never written cannot be replaced unnoticed by a namesake."""
    game = opened.game
    seated = [seat.name for seat in game.state.living] if game.state.phase != "setup" else []
    unknown = [_Search(register.forum, name) for name in (*game.moderators, *seated) if register.is_unknown(name)]
    searches = opened.records.read(_SEARCHES, _Search) if unknown else []
    if wanted := [search for search in unknown if search not in searches]:
        for member in filter(None, (_holder_of(opened, search.name or "") for search in wanted)):
            register.learn(member)
        register.save()
        opened.records.write(_SEARCHES, [*searches, *wanted])


def _holder_of(opened: "OpenGame", name: str) -> Member | None:
    try:
        return opened.logged_in.find_member(name, None)
    except SessionExpired:
        raise
    except NotSent:
        return None
