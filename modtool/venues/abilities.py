"""Finding out what a forum account may do, with nothing sent."""

from collections.abc import Callable, Iterator

from modtool.errors import ModtoolError, Outage
from modtool.notes import Note, info, warning
from modtool.phrasebook import phrase
from modtool.venues.forum.accounts.member_account import MemberAccount
from modtool.venues.forum.addresses import address_of


def abilities_of(account: MemberAccount, url: str) -> list[Note]:
    """What the account can do on its forum, and in the thread if `url` is that of one."""
    thread = url if address_of(url, [account.reader]) else None
    notes = [*_standing(account, thread), _tried("mail.send-pms", account.pm_form)]
    notes.append(_tried("mail.read-back-pms", account.check_sent_pms))
    if not account.listing_marks_read:
        notes.append(_tried("mail.read-inbox", lambda: next(account.inbox(), None)))
    if (room := account.inbox_room()) is not None:
        notes.append(info("mail.inbox-room", room=room))
    if thread:
        notes.append(_tried("mail.post", lambda: account.reply_form(thread)))
        notes.append(_answered("mail.edit-first-post", lambda: _first_post_source(account, thread)))
        notes.append(_answered("mail.lock", lambda: account.may_lock(thread)))
    notes += _limits_of_a_post(account)
    if not account.is_tried:
        notes.append(warning("mail.untried", engine=account.title))
    return [*notes, *map(warning, account.caveats), info("mail.automated-posting")]


def _standing(account: MemberAccount, thread: str | None) -> Iterator[Note]:
    try:
        yield from map(info, account.standing(thread))
        if quota := account.pm_quota():
            yield info("account.pms-a-day", most=quota.usual, started=len(quota.started))
    except ModtoolError as error:
        yield warning("account.standing-unknown", why=error.message)


def _limits_of_a_post(account: MemberAccount) -> Iterator[Note]:
    limits, is_known = account.limits_on("post"), account.knows_the_longest("post")
    most = [phrase("account.characters", most=limits["longest"])] if is_known else []
    most += [phrase("account.links", most=limits["links"])] if "links" in limits else []
    most += [phrase("account.mentions", most=limits["mentions"])] if "mentions" in limits else []
    if most:
        yield info("account.text-limits", most=most)
    if not is_known:
        yield info("account.length-unknown")


def _first_post_source(account: MemberAccount, thread: str) -> str | None:
    """The first post's markup, if it is ours. Only its edit form shows whether it may still be edited."""
    link = account.first_post(thread)
    return link and account.post_source(link)


def _tried(doing: str, attempt: Callable[[], object]) -> Note:
    return _answered(doing, lambda: [attempt()])


def _answered(doing: str, question: Callable[[], object]) -> Note:
    try:
        return info("mail.can" if question() else "mail.cannot", doing=phrase(doing))
    except Outage as error:
        return warning("mail.may-be-able", doing=phrase(doing), why=error.message)
    except ModtoolError as error:
        return warning("mail.is-refused", doing=phrase(doing), why=error.message)
