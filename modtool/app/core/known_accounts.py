"""The record of which forum account goes by which name in a game."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.venues import forum_of
from modtool.venues.venue import Member

if TYPE_CHECKING:
    from modtool.app.core.open_game import OpenGame

RECORD = "accounts"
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


class Register:
    """The known accounts of one game on one forum. The first account that is seen under a name keeps that name."""

    def __init__(self, opened: "OpenGame", url: str) -> None:
        self._opened, self._game, self.forum = opened, opened.ledger.game, forum_of(url)
        self._names = {same_name(name): name for name in _names_in(self._game)}
        self._entries = {same_name(event.by): event for event in self._game.events_of(Replace)}
        stored = opened.records.read(RECORD, KnownAccount)
        self.known = {same_name(one.name): one for one in stored if one.forum == self.forum}
        self._changed: set[str] = set()

    def is_in_game(self, name: str) -> bool:
        return same_name(name) in self._names

    def is_unknown(self, name: str) -> bool:
        return self.is_in_game(name) and same_name(name) not in self.known

    def accounts_with(self, member_id: str) -> list[KnownAccount]:
        """The entries for an account, earliest first. It has two if it came back, renamed, in another seat."""
        return [one for name in self._names if (one := self.known.get(name)) and one.id == member_id]

    def learn(self, member: Member, *, name: str | None = None, is_current: bool = True) -> None:
        """Note an account that was seen. `name` is the game's for it, if known. A stored post's need not be current."""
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
        """The game's name for an author with no id, such as a guest. The names that were last seen decide."""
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
        """True if a substitute was recorded under a name that an earlier player's account had given up."""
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
        with records.locked(RECORD):  # a lock of its own, since a job may read the thread while it holds the game's
            stored = {(one.forum, same_name(one.name)): one for one in records.read(RECORD, KnownAccount)}
            for key in sorted(self._changed):
                if stored.setdefault((self.forum, key), self.known[key]).id == self.known[key].id:
                    stored[self.forum, key] = self.known[key]
            records.write(RECORD, stored.values())
        self._changed.clear()
        self._opened.forget_names()

    def _put(self, account: KnownAccount) -> None:
        self.known[same_name(account.name)] = account
        self._changed.add(same_name(account.name))

    def _may_share(self, name: str, earlier: str) -> bool:
        """Whether the game file suggests that one account has both names. Else it has taken another's."""
        seat = self._game.state.seat_held_by(name)
        if name in self._entries or (seat and same_name(earlier) in map(same_name, seat.formerly)):
            return True
        return self._game.is_moderator(name) and not self._is_playing(earlier)

    def _is_playing(self, name: str) -> bool:
        seat = self._game.state.seat_held_by(name)
        return bool(seat and seat.alive)

    def _has_entered(self, name: str, time: datetime | None) -> bool:
        entry = self._entries.get(same_name(name))
        return not (entry and entry.time and time and time < entry.time)


def _namesake(member: Member) -> str:
    return f"{member.name} (account {member.id})"


def _names_in(game: Game) -> list[str]:
    """The moderators', players' and reserves' names, in the order in which they came into the game."""
    first = (name for player in game.players for name in (*player.formerly, player.name))
    names = [*game.moderators, *first, *(event.by for event in game.events_of(Replace))]
    return [*names, *(name for name in game.reserves if same_name(name) not in map(same_name, names))]
