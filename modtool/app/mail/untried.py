"""Care on a kind of forum that modtool has never run against: no second PM leaves until one has been read back."""

from collections.abc import Iterable

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Outgoing
from modtool.app.mail.courier import Courier, Overtaken
from modtool.app.mail.fit import has_a_pm_to_spare
from modtool.app.plans import commit, sending
from modtool.errors import ModtoolError
from modtool.notes import Note, fix, info, warning
from modtool.phrasebook import phrase
from modtool.venues.venue import CannotTell, NotSent, RecipientRefused, SessionExpired, TooSoon

_KEY = "test-pm"
_TEXT = "This is a test from modtool. If you can read it, and it is not garbled, sending works on this forum."


def send_a_test(courier: Courier) -> list[Note]:
    """Send a PM to the account itself, so that the first try is no role PM. Not every forum has room for that."""
    opened, account = courier.opened, courier.opened.logged_in
    if account.is_tried or refuses_pms_to_itself(outbox.receipts(opened.records)):
        return []
    if not any(one.key == _KEY for one in outbox.receipts(opened.records)):
        if _has_a_pm_arrived(opened) or not has_a_pm_to_spare(opened):
            return []
        test = Outgoing(key=_KEY, recipient=account.name, subject="A test from modtool", body=_TEXT)
        commit(opened, sending(opened, [test]))
    for receipt in (receipt for receipt in outbox.unsent(opened) if receipt.key == _KEY):
        try:
            courier.carry(receipt, account.find_member(account.name, None))
        except (Overtaken, TooSoon):  # past the day's PMs, a post can still go
            continue
        except RecipientRefused:
            outbox.update(opened, receipt, "failed", void=True)
            return [warning("account.not-to-itself")] if len(opened.game.moderators) < 2 else []
        except SessionExpired:
            raise
        except (NotSent, CannotTell) as error:
            go_on = fix("Go on without that test, at your own risk", "send", done=[_KEY])
            raise ModtoolError(phrase("mail.test-failed", why=error.message), go_on) from None
        return [info("mail.test-arrived")]
    return []


def refuses_pms_to_itself(receipts: Iterable[outbox.Receipt]) -> bool:
    """True once the forum has refused the test for that."""
    return any(one.key == _KEY and one.void and not one.has_left for one in receipts)


def require_first_pm_read_back(courier: Courier) -> None:
    """Where there was no test, the first PM is one."""
    if courier.opened.logged_in.is_tried or _has_a_pm_arrived(courier.opened):
        return
    if any(one.recipient and one.has_left for one in outbox.unsent(courier.opened)):
        raise ModtoolError(phrase("account.first-pm-unread"))


def _has_a_pm_arrived(opened: OpenGame) -> bool:
    """A test that was ticked off counts, and a PM that was pasted does not."""
    pms = (one for one in outbox.receipts(opened.records) if one.recipient and one.has_arrived)
    return any(one.tried or one.key == _KEY for one in pms)
