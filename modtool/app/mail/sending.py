"""Sending what waits in the outbox, from the moderator's forum account."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from modtool.app.core import outbox
from modtool.app.core.identity import member_for
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.mail import fit, game_thread, mailbox, other_copy, untried
from modtool.app.mail.courier import Courier, Overtaken
from modtool.app.mail.sent_copies import make_room
from modtool.app.mail.shared_account import note_game
from modtool.app.plans import Plan, commit, with_chat_links
from modtool.app.texts.owed import follow_ledger
from modtool.app.texts.statements import replacement_in
from modtool.errors import ModtoolError, Outage
from modtool.game.events.deal import Deal
from modtool.game.events.seats import Replace
from modtool.notes import Note, fix, info, warning
from modtool.phrasebook import Link, phrase
from modtool.venues import account_for, is_url
from modtool.venues.venue import Absent, BoxFull, Member, NotSent, RecipientRefused, SessionExpired

T = TypeVar("T", bound=Outgoing)


@dataclass
class SendReport:
    """How a sending went. A note about a PM has the value `pm_to`, and one that names members has `whose`."""

    wanted: list[Receipt]
    notes: list[Note] = field(default_factory=list)
    left: list[Receipt] = field(default_factory=list)  # what was to go and has not
    to_paste: list[Receipt] = field(default_factory=list)  # the posts, where only the private messages can be sent
    stopped_by: ModtoolError | None = None  # an outage, or an expired session

    @property
    def may_name(self) -> list[str | None]:
        """Whom `stopped_by` may name, since a refusal quotes the venue."""
        is_refusal = isinstance(self.stopped_by, NotSent) and not isinstance(self.stopped_by, SessionExpired)
        return [text.recipient for text in self.left if is_refusal and text.recipient]


def with_account(opened: OpenGame) -> OpenGame:
    """The game with the account that is logged in to its forum, or its mailbox. Texts are made in their markup."""
    if not opened.has_file:
        raise ModtoolError(
            "Only a saved game can use your account.", fix("Save it", "new", given=[opened.thread or ""])
        )
    if login := mailbox.login_for(opened):
        return mailbox.with_mailbox(opened, login)
    url = opened.forum_url
    if url is None:
        raise ModtoolError(phrase("game.no-forum", file=opened.path))
    return replace(opened, venue=account_for(url, opened.now))


def send(
    opened: OpenGame, keys: Collection[str] | None = None, *, has_looked: bool = False, makes_room: bool = True
) -> SendReport:
    """Send the texts with these keys, or all that wait. It is safe to stop at any moment and to run again.

    `has_looked` says that `other_copy.look` has just been called.
    """
    courier = Courier(opened := opened.reopened())
    with opened.records.locked("sending"):
        note_game(opened)
        mailbox.note_mailbox(opened)
        follow_ledger(opened)
        mailbox.follow_addresses(opened)
        asked = [one for one in outbox.unsent(opened) if (keys is None or one.key in keys) and not one.needs_approval]
        wanted = sendable(opened, asked)
        report = SendReport(wanted, to_paste=[one for one in asked if one not in wanted and (keys or not one.offered)])
        for post in report.to_paste:
            outbox.update(opened, post, "waiting", problem=None, offered=True, was_offered=True)
        try:
            if wanted and not has_looked:
                other_copy.look(opened)
            allowed = other_copy.allowed_out(opened, wanted)
            report.notes += untried.send_a_test(courier)
            _send_all(courier, allowed, report)
            if allowed != wanted:
                other_copy.require_none(opened)
            report.notes += [*make_room(opened), *mailbox.follow_up(opened)] if makes_room else []
        except ModtoolError as error:
            report.stopped_by = error
        finally:
            opened.progress.finish()
    wanted_keys = {receipt.key for receipt in wanted}
    report.left = [one for one in outbox.unsent(opened.with_same_posts()) if one.key in wanted_keys]
    return report


def sendable(opened: OpenGame, texts: Sequence[T]) -> list[T]:
    """Those that the venue can take. With a mailbox and no forum account, that is the private messages."""
    return [one for one in texts if opened.can_post or (one.recipient and not one.is_for_a_chat)]


def commit_and_send(
    opened: OpenGame,
    plan: Plan,
    once_committed: Callable[[Plan], None],
    ask: Callable[[Sequence[Outgoing]], None] = lambda texts: None,
) -> SendReport:
    """Check a plan against the venue, record it, and send its texts. `ask` is shown those first, and may raise."""
    has_looked, plan = _check_before_announcing(opened, plan), with_chat_links(opened, plan)
    follow_ledger(opened)
    sent = [] if plan.events else outbox.already_sent(opened, plan.outgoing, plan.folder)
    ask([text for text in (*plan.outgoing, *plan.corrections) if text not in sent])
    once_committed(commit(opened, plan))
    return send(opened, [text.key for text in (*plan.outgoing, *plan.corrections)], has_looked=has_looked)


def _check_before_announcing(opened: OpenGame, plan: Plan) -> bool:
    """Raises if the forum is further on than this folder, or lacks an account that the plan would announce.

    False if the forum could not be asked. The plan may then be recorded, and sending checks again.
    """
    try:
        other_copy.look(opened)
        other_copy.require_none(opened)
        fit.require_fit(opened, plan)
        _require_accounts(opened, plan)
    except (Outage, SessionExpired):
        return False
    return True


def _require_accounts(opened: OpenGame, plan: Plan) -> None:
    after = opened.with_same_posts(plan.events)
    names = [event.by for event in plan.events if isinstance(event, Replace)]
    if any(isinstance(event, Deal) for event in plan.events):
        names = [seat.name for seat in after.game.state.seats]
    notes: list[Note] = []
    if refusals := _members(Courier(after), names, notes)[1]:
        raise ModtoolError(phrase("mail.not-announced", why=list(refusals.values())), *notes[0].fixes)


def sent_before(opened: OpenGame, outgoing: Sequence[Outgoing]) -> list[Note]:
    """Says why nothing goes for each of a committed plan's texts that its reader has had."""
    again = [fix("Send it all the same", "send", again=[outgoing[0].key])] if len(outgoing) == 1 else []
    return [info("mail.sent-before", *again, **_about(text)) for text in outbox.already_sent(opened, outgoing)]


def _about(text: Outgoing) -> dict[str, Any]:
    """The values of a note about this text."""
    return {"text": text.title, "pm_to": text.recipient}


def tick_off(opened: OpenGame, key: str, *, sent: bool) -> Note:
    """Take the moderator's word on a text: they have sent it by hand, or it did not arrive and may go again."""
    if key == other_copy.KEY and sent:
        other_copy.go_on(opened)
        return info("mail.goes-on-from-here")
    follow_ledger(opened)
    text = next((one for one in outbox.receipts(opened.records) if one.key == key and not one.void), None)
    if text is None:
        raise ModtoolError(f'The outbox has nothing called "{key}".', fix("See what waits", "send"))
    settled: dict[str, Any] = {"problem": None, "offered": False, "was_offered": False, "needs_approval": False}
    if sent:
        outbox.update(opened, text, "sent by hand", **settled)
        return info("mail.sent-by-hand", **_about(text))
    if text.has_arrived:  # or no part would be left to send
        settled |= {"links": (), "earlier_links": [*text.earlier_links, *text.links], "is_correction": False}
    outbox.update(opened, text, "waiting", is_forced=True, **settled)
    return info("mail.to-go-again", **_about(text))


def _send_all(courier: Courier, wanted: Sequence[Receipt], report: SendReport) -> None:
    """Send the posts before the PMs, or the time of a post would tell how many players were sent something."""
    opened = courier.opened
    members, problems = _checked_beforehand(courier, wanted, report)
    posts = [receipt for receipt in wanted if receipt.recipient is None and receipt.key not in problems]
    for place, receipt in enumerate(posts, 1):
        first = outbox.unannounced(opened)[:1] if receipt.step else []
        if first and first[0].step != receipt.step and first[0].made <= receipt.made and first[0].is_stuck:
            report.notes.append(warning("mail.waits-its-turn", text=receipt.title, earlier=first[0].title))
            continue
        game_thread.prepare_for_a_post(courier)
        report.notes += _send_one(courier, receipt, None)
        opened.progress.step("Sending", len(wanted) - place)
    if opened.can_post and (game_thread.upkeep_of(courier).is_due or not wanted) and not other_copy.found(opened):
        report.notes += game_thread.tend(courier)
    unannounced = {one.step for one in outbox.unannounced(opened)}
    pms = [one for one in wanted if one.recipient and one.key not in problems]
    pms = [one for one in pms if one.step not in unannounced or opened.game.is_moderator(one.recipient or "")]
    unknown = [one.recipient or "" for one in pms if one.recipient not in members and not one.is_for_a_chat]
    found, refusals = _members(courier, unknown, report.notes)
    for place, receipt in enumerate(_shuffled(pms, opened.game.seed), 1):
        if receipt.is_for_a_chat:
            report.notes += _send_one(courier, receipt, None)
        elif (name := receipt.recipient or "") in refusals:
            _fail(opened, receipt, refusals[name])
        elif opened.logged_in.is_within_reach(member := (members | found)[name]):
            report.notes += _send_one(courier, receipt, member)
            untried.require_first_pm_read_back(courier)
        opened.progress.step("Sending", len(pms) - place)
    if opened.logged_in.hides_full_boxes and any(one.kind is Kind.ROLE_PM for one in pms):
        report.notes.append(info("mail.may-be-held-back"))


def _shuffled(pms: Sequence[Receipt], seed: str | None) -> list[Receipt]:
    """Put PMs in an order drawn by lot, so that the wait for one does not tell who else has been sent one."""

    def lot(receipt: Receipt) -> bytes:
        return hashlib.sha256(f"{seed}/{receipt.made}/{receipt.recipient}".encode()).digest()

    return sorted(pms, key=lambda one: (one.made, bool(one.question), lot(one)))


def _checked_beforehand(
    courier: Courier, wanted: Sequence[Receipt], report: SendReport
) -> tuple[dict[str, Member], dict[str, str]]:
    """Look up whoever is to be announced or sent a role. Gives their accounts, and by key why a text cannot go.

    While any is not found, or the day has no room for them all, no role PM leaves, nor a post made with them.
    """
    game = courier.opened.game
    role_pms = [one for one in wanted if one.kind is Kind.ROLE_PM]
    announcing = {one.key: event.by for one in wanted if (event := replacement_in(one, game))}
    seated = [name for name in announcing.values() if game.state.seat_held_by(name)]
    members, refusals = _members(courier, [*(one.recipient or "" for one in role_pms), *seated], report.notes)
    problems = {key: refusals[name] for key, name in announcing.items() if name in refusals}
    if causes := [refusals[name] for name in dict.fromkeys(one.recipient for one in role_pms) if name in refusals]:
        code = "email.no-role-mails" if courier.opened.by_email else "mail.no-role-pms"
        report.notes.append(warning(code, file=courier.opened.path))
    elif role_pms and (over := fit.over_the_quota(courier.opened, fit.pms_to_start(courier.opened, wanted))):
        causes = list(map(str, over))
        report.notes.append(warning("account.no-role-pms", why=over))
    if causes:
        together = {one.made for one in role_pms}
        posts = [
            one for one in wanted if one.recipient is None and one.made in together and one.kind is not Kind.DAY_END
        ]
        problems |= dict.fromkeys((one.key for one in (*role_pms, *posts)), " ".join(causes))
    elif role_pms and is_url(thread := game.thread or "") and _is_unchecked(courier.opened, thread):
        courier.venue.first_post(thread)  # raises if it is not there, and each role PM names it
    for receipt in (receipt for receipt in wanted if receipt.key in problems):
        _fail(courier.opened, receipt, problems[receipt.key])
    return members, problems


def _is_unchecked(opened: OpenGame, thread: str) -> bool:
    """True if the account could tell whether the thread is there, and has not posted in it yet."""
    return opened.can_post and not any(one.thread == thread and one.links for one in outbox.receipts(opened.records))


def _fail(opened: OpenGame, receipt: Receipt, problem: str) -> None:
    if not receipt.has_left:
        outbox.update(opened, receipt, "failed", problem=problem)


def _members(courier: Courier, names: Iterable[str], notes: list[Note]) -> tuple[dict[str, Member], dict[str, str]]:
    """Look up each name. Gives the accounts, and for each of the others why it has none, which it also notes."""
    members: dict[str, Member] = {}
    refusals: dict[str, str] = {}
    for name in dict.fromkeys(names):
        try:
            members[name] = courier.patiently(partial(member_for, courier.opened, name))
        except RecipientRefused as refusal:
            refusals[name] = str(refusal)
            notes.append(warning("mail.no-pm-for", *refusal.fixes, whose=[name], why=refusal.message))
    return members, refusals


def _send_one(courier: Courier, receipt: Receipt, to: Member | None) -> Iterator[Note]:
    """Send a text, and note how it went. A trouble that concerns all the texts is raised."""
    try:
        if to and (bounced := mailbox.has_bounced(receipt, to)):
            _fail(courier.opened, receipt, str(bounced))
            raise bounced
        done = _carried(courier, receipt, to)
    except (SessionExpired, Outage):
        raise
    except Absent:
        return
    except NotSent as refusal:
        code = "mail.no-room" if isinstance(refusal, BoxFull) else "mail.not-sent"
        by_hand = fix("If you send it by hand, tick it off", "send", done=[receipt.key])
        yield warning(code, *refusal.fixes, by_hand, why=refusal.message, **_about(receipt))
    except ModtoolError as error:
        is_there = fix("If it is there, or once you have pasted it, tick it off", "send", done=[receipt.key])
        again = fix("If it is not there, send it again", "send", again=[receipt.key])
        outbox.update(courier.opened, receipt, problem=str(error))
        yield warning("mail.may-have-arrived", is_there, again, why=error.message, **_about(receipt))
    else:
        if done:
            yield _outcome(done)
        if done and done.parts and done.has_arrived:
            yield info("mail.in-parts" if len(done.parts) > 1 else "mail.fitted", parts=len(done.parts), **_about(done))


def _carried(courier: Courier, receipt: Receipt, to: Member | None) -> Receipt | None:
    """Carry a text, in its new words if it is made anew while it waits. None if it is withdrawn instead."""
    current: Receipt | None = receipt
    while current:
        try:
            return _carried_as_it_is(courier, current, to)
        except Overtaken:
            waiting = (one for one in outbox.unsent(courier.opened.with_same_posts()) if not one.needs_approval)
            anew = next((one for one in waiting if (one.key, one.made) == (receipt.key, receipt.made)), None)
            current = None if anew is None or anew.is_the_same_text_as(current) else anew
    return None


def _carried_as_it_is(courier: Courier, receipt: Receipt, to: Member | None) -> Receipt | None:
    if receipt.kind is not Kind.OPENING or not courier.venue.can.edits_posts:
        return courier.carry(receipt, to)
    if not receipt.has_left and (edited := game_thread.put_opening_first(courier, receipt)):
        return edited
    done = courier.carry(receipt, to)
    if done:
        game_thread.adopt_opening(courier, done)
    return done


def _outcome(receipt: Receipt) -> Note:
    if receipt.state == "held by the forum":
        return warning("mail.queued", **_about(receipt))
    if receipt.state == "sent by hand" or (receipt.tried is None and receipt.kind is not Kind.OPENING):
        return info("mail.found-there", **_about(receipt))
    return info("mail.sent", link=None if receipt.recipient else Link(receipt.links[0]), **_about(receipt))
