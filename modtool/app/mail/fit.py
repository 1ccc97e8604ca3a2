"""Whether the account can run this game: asked before the deal, since one that half happens cannot be taken back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.mail import mailbox
from modtool.app.plans import Plan
from modtool.errors import ModtoolError, Outage
from modtool.game.events.deal import Deal
from modtool.notes import Note, info, objection, warning
from modtool.phrasebook import Phrase, SettingKey, Words, phrase
from modtool.roles.setups import setup_of
from modtool.times import show_time
from modtool.venues import account_for, is_url
from modtool.venues.logins import logins
from modtool.venues.venue import NotSent, RecipientRefused, SessionExpired


def misfits(opened: OpenGame, pms: int, *, is_for_today: bool = True) -> list[Phrase]:
    """Why the account could not start a game with so many role PMs. Each says what to do about it."""
    venue, game = opened.logged_in, opened.game
    found = []
    if game.state.phase == "setup" and game.thread and is_url(game.thread) and opened.can_post:
        reply_form = partial(opened.thread_account.reply_form, game.thread)
        found += [phrase("account.may-not-post", why=why) for why in _refusals(reply_form)]
    if opened.by_email:
        names = mailbox.without_an_address(opened)
        found += [phrase("email.lacks-addresses", names=names)] if names else []
    else:
        no_pms = [phrase("account.may-not-pm", why=why) for why in _refusals(venue.pm_form)]
        found += no_pms or over_the_quota(opened, pms, is_for_today=is_for_today)
    return found


def misfits_of(opened: OpenGame, plan: Plan) -> list[Phrase]:
    """The same for a plan that deals, or sends the roles before the game. Any other has none."""
    if any(isinstance(event, Deal) for event in plan.events):
        return misfits(opened, len(opened.with_same_posts(plan.events).game.state.seats))
    texts = [text for text in plan.outgoing if text.kind is Kind.ROLE_PM] if opened.game.state.phase == "setup" else []
    pms = pms_to_start(opened, texts) if texts else 0
    return misfits(opened, pms) if pms else []


def require_fit(opened: OpenGame, plan: Plan) -> None:
    if found := misfits_of(opened, plan):
        raise ModtoolError(phrase("mail.not-announced", why=found))


def with_objections(opened: OpenGame, plan: Plan) -> Plan:
    """A deal with what speaks against it, if there is an account. Its maker may mean to paste the role PMs."""
    with suppress(ModtoolError):  # nobody is logged in, or the forum does not answer. Sending checks again.
        return replace(plan, notes=(*plan.notes, *map(objection, misfits_of(_with_its_account(opened), plan))))
    return plan


def verdict(opened: OpenGame, url: str | None = None) -> list[Note]:
    """Whether a game that has yet to send its roles fits the account that has just logged in, at that `url`."""
    try:
        opened, game = _with_its_account(opened), opened.game
        if url and logins(url) != logins(opened.forum_url):
            return []
        if game.state.phase != "setup" or any(one.kind is Kind.ROLE_PM for one in _arrived(opened)):
            return []
        setup = setup_of(game)
        players = max(len(game.players), setup.players if setup else 0)
        notes = [warning(why) for why in misfits(opened, players)]
        return notes or [info("account.fits" if players else "account.fits-so-far", players=players), *_unheard(opened)]
    except Outage as error:
        return [warning("account.fit-unknown", why=error.message)]
    except ModtoolError:  # there is no such game, or it has no forum
        return []


def pms_to_start(opened: OpenGame, texts: Sequence[Outgoing]) -> int:
    """How many new PMs these texts may take. It is 0 if each can go as a reply in an earlier one."""
    written_to = {one.recipient for one in _arrived(opened) if one.links and one.kind is Kind.ROLE_PM}
    sent = outbox.already_sent(opened, texts)
    pms = [text for text in texts if text.recipient and text not in sent]
    is_new = any(text.kind is Kind.ROLE_PM and text.recipient not in written_to for text in pms)
    return len(pms) if is_new else 0


def over_the_quota(opened: OpenGame, pms: int, *, is_for_today: bool = True) -> list[Phrase]:
    quota = opened.logged_in.pm_quota() if pms else None
    if quota is None:
        return []
    most = opened.game.rules.pms_a_day or quota.usual
    values = {"pms": pms, "most": most, "enough": max(pms + len(quota.started), 50), "key": SettingKey("pms_a_day")}
    if pms > most:
        return [phrase("account.too-many-pms", **values)]
    if is_for_today and (over := pms + len(quota.started) - most) > 0:
        free = show_time(quota.started[over - 1] + timedelta(days=1, minutes=1), opened.game.rules.zone)
        return [phrase("account.too-many-pms-today", started=len(quota.started), time=free, **values)]
    return []


def has_a_pm_to_spare(opened: OpenGame) -> bool:
    """False if one more PM would leave the day's quota too small for the roles that have yet to go."""
    told = {one.recipient for one in _arrived(opened) if one.kind is Kind.ROLE_PM}
    untold = sum(seat.name not in told for seat in opened.game.state.living)
    return opened.game.state.phase != "setup" or not over_the_quota(opened, untold + 1)


def _arrived(opened: OpenGame) -> Iterator[outbox.Receipt]:
    return (one for one in outbox.receipts(opened.records) if one.has_arrived)


def _with_its_account(opened: OpenGame) -> OpenGame:
    opened.require_file()
    if not opened.venue and (login := mailbox.login_for(opened)):
        return mailbox.with_mailbox(opened, login)
    return opened if opened.venue else replace(opened, venue=account_for(opened.forum_url or "", opened.now))


def _refusals(attempt: Callable[[], object]) -> list[Words]:
    try:
        attempt()
    except SessionExpired:
        raise
    except NotSent as refusal:
        return [refusal.message]
    return []


def _unheard(opened: OpenGame) -> list[Note]:
    """Warns a moderator who has only the host's account, if that cannot write to itself."""
    venue = opened.logged_in
    try:
        if len(opened.game.moderators) < 2:
            venue.find_member(venue.name, None)
    except RecipientRefused:
        return [warning("account.not-to-itself")]
    return []
