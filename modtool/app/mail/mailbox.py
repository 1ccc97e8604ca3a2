"""A game by e-mail: its mailbox, what that is told of the game, and texts that did not reach their readers."""

import hmac
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.mail.shared_account import other_games_by_email
from modtool.errors import ModtoolError
from modtool.game.events.seats import Email
from modtool.game.records import Records
from modtool.game.state import same_name
from modtool.notes import Fix, Note, fix, warning
from modtool.phrasebook import phrase
from modtool.venues import account_for
from modtool.venues.email.codes import Codes
from modtool.venues.email.kept import MailboxLogin, kept_mailbox, kept_mailboxes
from modtool.venues.venue import Member, NotSent

if TYPE_CHECKING:
    from modtool.venues.email.senders import Correspondents

SECONDS_TO_BOUNCE = 7 * 86400  # servers give a mail up after five days
_RECORD = "mailbox"


@dataclass(frozen=True)
class _Use:
    """Kept from the first use on, since the players then have their codes, and reply to that address."""

    address: str
    key: str  # from which the codes are made


def login_for(opened: OpenGame) -> MailboxLogin | None:
    """The mailbox that the game uses. One that has begun by PM stays so, and one that has begun by e-mail must."""
    if opened.ledger.game.rules.messages_by != "email":
        return None
    if (address := address_used(opened)) is None:
        return None if began_by_pm(opened) else next(iter(kept_mailboxes()), None)
    if login := kept_mailbox(address):
        return login
    raise ModtoolError(phrase("email.log-in-again", address=address), fix("Log in", "login", url=address))


def address_used(opened: OpenGame) -> str | None:
    return next((use.address for use in opened.records.read(_RECORD, _Use)), None)


def began_by_pm(opened: OpenGame) -> bool:
    """Whether a role has gone through a forum account."""
    sent = (one for one in outbox.receipts(opened.records) if one.states == "role" and one.state == "sent")
    return any("@" not in (one.account or "") for one in sent)


def with_mailbox(opened: OpenGame, login: MailboxLogin) -> OpenGame:
    """The game with that mailbox, and with the forum account too, if there is one."""
    from modtool.venues.email.venue import MailboxVenue  # late: most games need no IMAP

    account = None
    with suppress(ModtoolError):  # the posts are then pasted
        account = account_for(opened.forum_url or "", opened.now)
    moderators = opened.ledger.game.moderators
    name = account.name if account else next(iter(moderators), login.address)

    told = partial(_correspondents, OpenGame(opened.path, opened.now), name, login.address)
    return replace(opened, venue=MailboxVenue(login, _use(opened, login).key, name, told, opened.now, account))


def _correspondents(opened: OpenGame, name: str, address: str) -> "Correspondents":
    """The moderator whom the host acts as is written to at the mailbox itself, unless they have another address."""
    from modtool.venues.email.senders import Correspondents

    opened = opened.reopened()
    game = opened.ledger.game
    addresses = game.addresses | ({} if same_name(name) in map(same_name, game.addresses) else {name: address})
    moderators = [one for one in addresses if game.is_moderator(one) or same_name(one) == same_name(name)]

    def footer(code: str) -> str:
        return opened.renderer("text").render("email-footer", code=code).strip()

    def other_tags() -> list[str]:
        others = map(Records, other_games_by_email(opened))
        return [Codes(use.key).tag for records in others for use in records.read(_RECORD, _Use)]

    return Correspondents(addresses, moderators, game.title or "", game.rules.subject_word, footer, other_tags)


def _use(opened: OpenGame, login: MailboxLogin) -> _Use:
    """The key is made and not drawn, so that an old copy of the folder comes to the same codes."""
    about = f"{opened.path.resolve()}\n{opened.ledger.game.title}".encode(errors="replace")
    made = _Use(login.address, hmac.digest(login.secret.encode(), about, "sha256").hex())
    return next(iter(opened.records.read(_RECORD, _Use)), made)


def note_mailbox(opened: OpenGame) -> None:
    """Tie the game to its mailbox, which is about to be used."""
    if opened.by_email and not opened.records.has(_RECORD) and (login := login_for(opened)):
        with opened.records.locked():
            opened.records.write(_RECORD, [_use(opened, login)])


def has_an_address(opened: OpenGame, name: str) -> bool:
    return same_name(name) in map(same_name, opened.game.addresses)


def without_an_address(opened: OpenGame) -> list[str]:
    """The living players who cannot be written to."""
    return [seat.name for seat in opened.game.state.living if not has_an_address(opened, seat.name)]


# Texts that did not arrive


def follow_up(opened: OpenGame) -> Iterator[Note]:
    """Put back each text that has bounced, and follow the addresses that have changed."""
    if not opened.by_email:
        return
    known = _sent(opened)
    recent = [one.tried for one in known if one.tried and one.tried > opened.now().timestamp() - SECONDS_TO_BOUNCE]
    bounces = opened.logged_in.bounces(datetime.fromtimestamp(min(recent), UTC)) if recent else []
    reasons = {bounce.link: bounce.why for bounce in bounces}
    for text in known:
        if why := next((reasons[link] for link in text.links if link in reasons), None):
            problem = phrase("email.bounced", address=text.account, why=why)
            _put_back(opened, text, "failed", problem=str(problem), bounced_from=text.account, is_forced=False)
            yield warning("email.came-back", *_ways_on(text), text=text.title, pm_to=text.recipient, why=problem)
    follow_addresses(opened)


def follow_addresses(opened: OpenGame) -> None:
    """A player's role and results are owed to their new address. As that may be mistyped, all waits for approval."""
    if not opened.by_email:
        return
    addresses = {same_name(name): address for name, address in opened.game.addresses.items()}
    for text in (one for one in _sent(opened) if one.kind.value.states in ("role", "result")):
        was = text.account or ""
        if addresses.get(same_name(text.recipient or ""), was).casefold() != was.casefold():
            _put_back(opened, text, "waiting", needs_approval=True, is_forced=True)
    unsent = outbox.unsent(opened)
    moved = {one.recipient for one in unsent if one.needs_approval and one.account and one.earlier_links}
    for text in (one for one in unsent if one.recipient in moved and not one.needs_approval):
        outbox.update(opened, text, needs_approval=True)
    _try_again_with_new_addresses(opened, addresses)


def _sent(opened: OpenGame) -> list[Receipt]:
    return [one for one in outbox.receipts(opened.records) if one.state == "sent" and one.account and not one.void]


def _put_back(opened: OpenGame, text: Receipt, state: outbox.Delivery, **changes: object) -> None:
    earlier = [*text.earlier_links, *text.links]
    outbox.update(opened, text, state, links=(), earlier_links=earlier, was_offered=False, **changes)


def _try_again_with_new_addresses(opened: OpenGame, addresses: Mapping[str, str]) -> None:
    """Put back what failed before the last address was given. One that was missing has held up all the roles."""
    given = max((event.time.timestamp() + 1 for event in opened.game.events_of(Email) if event.time), default=0)
    for text in outbox.unsent(opened) if given else ():
        is_hopeless = text.bounced_from == addresses.get(same_name(text.recipient or ""), "")
        if text.state == "failed" and (text.tried or text.made) < given and not is_hopeless:
            outbox.update(opened, text, "waiting", problem=None, tried=given)


def has_bounced(text: Receipt, to: Member) -> NotSent | None:
    """Providers punish mail to an address that is known to bounce, so that takes the moderator's word."""
    if text.bounced_from != to.id or text.is_forced or text.has_left:
        return None
    return NotSent(phrase("email.bounced-before", address=to.id), *_ways_on(text))


def _ways_on(text: Receipt) -> list[Fix]:
    return [
        fix("If the address is wrong, give the right one", "record email", name=text.recipient, address="ADDRESS"),
        fix("If it works now, send the text again", "send", again=[text.key]),
    ]
