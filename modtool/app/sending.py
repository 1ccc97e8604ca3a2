"""Sending what waits in the outbox, from the moderator's forum account."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from modtool.app import game_thread, outbox
from modtool.app.courier import Courier
from modtool.app.open_game import OpenGame
from modtool.app.outbox import FIRST_POST, Outgoing, Receipt
from modtool.app.plans import commit, sending
from modtool.app.shared_account import note_game
from modtool.errors import ModtoolError, Outage
from modtool.forum import is_url
from modtool.forum.accounts import account_for
from modtool.forum.accounts.account import (
    Account,
    BoxFull,
    CannotTell,
    Member,
    NotSent,
    RecipientRefused,
    SessionExpired,
)
from modtool.game.state import same_name
from modtool.game.timeline import days_of
from modtool.notes import Note, fix, info, warning

_TEST = "test-pm"
_TEST_TEXT = "This is a test from modtool. If you can read it, and it is not garbled, sending works on this forum."


@dataclass
class SendReport:
    notes: list[Note] = field(default_factory=list)
    left: list[Receipt] = field(default_factory=list)  # what was to go and has not
    stopped_by: ModtoolError | None = None  # an outage, or an expired session


def with_account(opened: OpenGame) -> OpenGame:
    """The game with the account that is logged in to its forum. Texts are then made in that forum's markup."""
    if not opened.has_file:
        raise ModtoolError(
            "Only a saved game can use your account.", fix("Save it", "new", given=[opened.thread or ""])
        )
    threads = [opened.game.thread, *(day.thread for day in reversed(days_of(opened.game))), opened.thread]
    url = next((thread for thread in threads if thread and is_url(thread)), None)
    if url is None:
        raise ModtoolError(f'{opened.path} names no thread on a forum. Add at its top: thread = "URL"')
    return replace(opened, account=account_for(url, opened.now))


def send(opened: OpenGame, keys: Collection[str] | None = None) -> SendReport:
    """Send the texts with these keys, or all that wait. It is safe to stop at any moment and to run again."""
    opened, report = opened.reopened(), SendReport()
    courier = Courier(opened, opened.logged_in)
    with opened.records.locked("sending"):
        note_game(opened)
        wanted = [receipt for receipt in outbox.unsent(opened) if keys is None or receipt.key in keys]
        try:
            _test_an_untried_engine(courier, report)
            _send_all(courier, wanted, report)
        except ModtoolError as error:
            report.stopped_by = error
        finally:
            opened.progress.finish()
    wanted_keys = {receipt.key for receipt in wanted}
    report.left = [receipt for receipt in outbox.unsent(opened) if receipt.key in wanted_keys]
    return report


def tick_off(opened: OpenGame, key: str, *, sent: bool) -> Note:
    """The moderator's own word on a text: they have sent it by hand, or it did not arrive and may go again."""
    if not sent and any(one.key == key and one.has_arrived for one in outbox.receipts(opened.records) if not one.void):
        outbox.mark(opened, key, "waiting", links=())  # or no part would be left to send
    state: outbox.Delivery = "sent by hand" if sent else "waiting"
    receipt = outbox.mark(opened, key, state, problem=None, offered=False, was_offered=False)
    if receipt is None:
        raise ModtoolError(f'The outbox has nothing called "{key}".', fix("See what waits", "send"))
    return info(f"Noted: {receipt.title} {'was sent by hand' if sent else 'will be sent again'}.")


def _send_all(courier: Courier, wanted: Sequence[Receipt], report: SendReport) -> None:
    """All that is public comes first, or its time would tell how many players were sent something."""
    opened = courier.opened
    posts = [receipt for receipt in wanted if receipt.recipient is None]
    for place, receipt in enumerate(posts, 1):
        game_thread.prepare_for_a_post(courier)
        report.notes += _send_one(courier, receipt, None)
        opened.progress.step("Sending", len(wanted) - place)
    if game_thread.needs_tending(courier) or not wanted:
        report.notes += game_thread.tend(courier)
    members = _recipients(courier, wanted, report)
    pms = _shuffled([receipt for receipt in wanted if receipt.key in members], opened.game.seed)
    for place, receipt in enumerate(pms, 1):
        report.notes += _send_one(courier, receipt, members[receipt.key])
        opened.progress.step("Sending", len(pms) - place)


def _shuffled(pms: Sequence[Receipt], seed: str | None) -> list[Receipt]:
    """So that the wait for a PM does not tell who else has been sent one."""

    def lot(receipt: Receipt) -> bytes:
        return hashlib.sha256(f"{seed}/{receipt.made}/{receipt.recipient}".encode()).digest()

    return sorted(pms, key=lambda one: (one.made, lot(one)))


def _recipients(courier: Courier, wanted: Sequence[Receipt], report: SendReport) -> dict[str, Member]:
    """The account that each PM goes to, by its key. While any player's is not found, no role PM leaves."""
    members: dict[str, Member] = {}
    refusals: dict[str, str] = {}
    for name in dict.fromkeys(receipt.recipient for receipt in wanted if receipt.recipient):
        try:
            members[name] = _member(courier, name, members)
        except RecipientRefused as refusal:
            refusals[name] = str(refusal)
    report.notes += map(warning, refusals.values())
    problems = {receipt.key: refusals[receipt.recipient] for receipt in wanted if receipt.recipient in refusals}
    role_pms = [receipt.key for receipt in wanted if receipt.key.startswith("role-pm/")]
    if causes := [problems[key] for key in role_pms if key in problems]:
        problems |= dict.fromkeys(role_pms, " ".join(causes))
        advice = f"Each name in {courier.opened.path} must be as the forum writes it, and its owner must take PMs."
        report.notes.append(warning(f"no role PM was sent. {advice}"))
    for receipt in (receipt for receipt in wanted if receipt.key in problems and not receipt.has_left):
        outbox.mark(courier.opened, receipt.key, "failed", problem=problems[receipt.key])
    return {
        receipt.key: members[receipt.recipient]
        for receipt in wanted
        if receipt.recipient and receipt.key not in problems
    }


def _member(courier: Courier, name: str, others: dict[str, Member]) -> Member:
    member = courier.patiently(lambda: courier.account.find_member(name, courier.opened.game.thread))
    for other, theirs in others.items():
        if theirs.id == member.id and same_name(other) != same_name(name):
            raise RecipientRefused(f"{other} and {name} are the same account on the forum.")
    return member


def _send_one(courier: Courier, receipt: Receipt, to: Member | None) -> Iterator[Note]:
    """What concerns this text alone is a note, and the others go on. What concerns them all is raised."""
    try:
        done = _carried(courier, receipt, to)
    except (SessionExpired, Outage):
        raise
    except NotSent as refusal:
        room = " Send it again once there is room." if isinstance(refusal, BoxFull) else ""
        by_hand = fix("If you send it by hand, tick it off", "send", done=[receipt.key])
        yield warning(f"{receipt.title} was not sent. {refusal}{room}", by_hand)
    except ModtoolError as error:
        is_there = fix("If it is there, or once you have pasted it, tick it off", "send", done=[receipt.key])
        again = fix("If it is not there, send it again", "send", again=[receipt.key])
        outbox.note_problem(courier.opened, receipt.key, str(error))
        yield warning(f"it is not known whether {receipt.title} has arrived. {error}", is_there, again)
    else:
        yield from [_outcome(done)] if done else []


def _carried(courier: Courier, receipt: Receipt, to: Member | None) -> Receipt | None:
    if receipt.key != FIRST_POST:
        return courier.carry(receipt, to)
    if not receipt.has_left and (edited := game_thread.put_opening_first(courier, receipt)):
        return edited
    done = courier.carry(receipt, to)
    if done:
        game_thread.adopt_opening(courier, done)
    return done


def _outcome(receipt: Receipt) -> Note:
    if receipt.state == "held by the forum":
        return warning(f"{receipt.title} waits in the forum's moderation queue. Ask its staff to approve it.")
    if receipt.state == "sent by hand":
        return info(f"Already on the forum, so not sent again: {receipt.title}.")
    return info(f"Sent: {receipt.title}." + ("" if receipt.recipient else f"  {receipt.links[0]}"))


def _test_an_untried_engine(courier: Courier, report: SendReport) -> None:
    """Where the code has never met the real software, its first try must not be a role PM."""
    account: Account = courier.account
    if account.is_tried:
        return
    test = Outgoing(key=_TEST, recipient=account.name, subject="A test from modtool", body=_TEST_TEXT)
    commit(courier.opened, sending(courier.opened, [test]))
    for receipt in (receipt for receipt in outbox.unsent(courier.opened) if receipt.key == _TEST):
        try:
            courier.carry(receipt, account.find_member(account.name, None))
        except (RecipientRefused, CannotTell) as error:
            untried = "Sending is untried on this kind of forum, and a test PM to your own account did not work"
            go_on = fix("If the forum only allows no PMs to oneself, go on at your own risk", "send", done=[_TEST])
            raise ModtoolError(f"{untried}, so nothing else was sent. {error}", go_on) from None
        report.notes.append(info("Sending is untried on this kind of forum. A test PM to your own account arrived."))
