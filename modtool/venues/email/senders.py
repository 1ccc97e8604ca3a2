"""Which mail is the game's, and for whom it speaks."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from modtool.venues.email.codes import Codes, tag_of
from modtool.venues.email.envelopes import Envelope


@dataclass(frozen=True)
class Correspondents:
    """What the mailbox is told of its game. It is asked for anew at each use, since the game file may change."""

    addresses: Mapping[str, str]  # by name: everyone who plays, has played, moderates or is a reserve
    moderators: Collection[str]
    title: str
    subject_word: str
    footer: Callable[[str], str]  # of a mail to the holder of that code
    other_tags: Callable[[], Collection[str]] = tuple  # of the other games that use the mailbox


@dataclass(frozen=True)
class Author:
    name: str  # in the game, if that is proven. Otherwise one that nobody in the game can have.
    claims: str = ""  # whose it seems to be, where it is not proven
    is_proven: bool = False
    is_opened: bool = True  # false for what may be private mail from someone in the game


@dataclass(frozen=True)
class Senders:
    game: Correspondents
    codes: Codes

    @cached_property
    def _by_code(self) -> dict[str, str]:
        return {self.codes.of(name, address): name for name, address in self.game.addresses.items()}

    @cached_property
    def _by_address(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, address in self.game.addresses.items():
            names.setdefault(address.casefold(), []).append(name)
        return names

    @cached_property
    def _other_tags(self) -> set[str]:
        return set(self.game.other_tags()) - {self.codes.tag}

    def at(self, address: str) -> list[str]:
        """Who in the game has that address."""
        return self._by_address.get(address.casefold(), [])

    def has_our_tag(self, codes: Collection[str]) -> bool:
        return any(tag_of(code) == self.codes.tag for code in codes)

    def is_another_games(self, codes: Collection[str]) -> bool:
        return bool(codes) and not self.has_our_tag(codes) and any(tag_of(one) in self._other_tags for one in codes)

    def is_about_the_game(self, subject: str) -> bool:
        words = filter(None, (self.game.title, self.game.subject_word))
        return any(re.search(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", subject) for word in words)

    def proven_by(self, codes: Collection[str], envelope: Envelope) -> str | None:
        """Whose these codes show a mail to be.

        People answer from a second address, so a player's code is enough. But one may have seen another's, in a mail
        to their team, so it proves nothing from the address of someone else in the game, or in a mail that
        is written to that player too. A moderator's needs their address as well.
        """
        holders = {self._by_code[one] for one in codes if one in self._by_code}
        if at_the_address := self.at(envelope.sender):
            return next((name for name in at_the_address if name in holders), None)
        others = {*self.game.moderators, *(name for address in envelope.recipients for name in self.at(address))}
        return holders.pop() if len(holders) == 1 and not holders & others else None

    def unproven(self, envelope: Envelope, codes: Collection[str]) -> Author:
        """The author of a mail that speaks for nobody."""
        shown = [name for name in self.game.addresses if name.casefold() == envelope.shown_name.casefold()]
        holders = [self._by_code[one] for one in sorted(codes) if one in self._by_code]
        claims = next(iter([*self.at(envelope.sender), *holders, *shown]), "")
        return Author(f"<{envelope.sender if '@' in envelope.sender else 'no address'}>", claims)


def address_in(name: str) -> str | None:
    """The address of an author who is not proven to be anyone, so that the moderator can answer them."""
    return name[1:-1] if re.fullmatch("<.+@.+>", name) else None
