"""A mailbox as the venue of a game's private messages. The thread stays on its forum."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import partial
from html import escape

from modtool.errors import ModtoolError
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.settings.hosting import FORUM
from modtool.venues.email.bodies import body_of
from modtool.venues.email.codes import Codes, OurId, text_digest
from modtool.venues.email.envelopes import Envelope
from modtool.venues.email.folders import Folders
from modtool.venues.email.handing_over import PostOffice
from modtool.venues.email.kept import MailboxLogin
from modtool.venues.email.received import ReceivedMail, subject_of
from modtool.venues.email.senders import Correspondents, Senders, address_in
from modtool.venues.email.sendings import Sending, Sendings
from modtool.venues.email.servers import is_address
from modtool.venues.headers import one_line
from modtool.venues.venue import (
    Bounce,
    CannotTell,
    InboxRow,
    Limits,
    Member,
    NotSent,
    PmText,
    RecipientRefused,
    SentCopy,
    SentPm,
    Venue,
)

USUAL_REACH = timedelta(days=30)  # of a listing that names no time
_CLOCK_LEEWAY = timedelta(minutes=5)  # between the forum's clock and the mail server's
_SECOND = timedelta(seconds=1)


class MailboxVenue(Venue):
    can = FORUM._replace(has_markup=False, edits_posts=False)
    engine, is_tried, limits = "email", True, Limits(post=0, pm=500_000, subject=200)

    def __init__(
        self,
        login: MailboxLogin,
        key: str,
        name: str,
        game: Callable[[], Correspondents],
        now: Callable[[], datetime],
        account: Venue | None = None,
    ) -> None:
        """`name` is the moderator's in the game, and `account` theirs on the forum, if modtool can use one."""
        self.login, self.name, self.codes = login, name, Codes(key)
        self._game, self._now, self._account = game, now, account
        self._folders = Folders(login, login.password, self.codes.tag)
        self._post_office = PostOffice(login, login.password)
        self._sendings = Sendings(login.path.with_suffix("") / f"{self.codes.tag}.json")
        self._received = ReceivedMail(self._folders, login.address, self.codes, game)
        self._check: Callable[[], None] = lambda: None

    @property
    def for_threads(self) -> Venue | None:
        return self._account

    def reply(self, thread: str, body: str) -> SentCopy | None:
        raise NotSent("A post cannot go by e-mail.")

    # Members

    def find_member(self, name: str, thread: str | None) -> Member:
        addresses = {known.casefold(): Member(address, known) for known, address in self._game().addresses.items()}
        member = addresses.get(name.casefold()) or Member(address_in(name) or "", name)
        if not is_address(member.id):
            code = "email.bad-address" if member.id else "email.no-address-for"
            give = fix("Give it", "record email", name=name, address="ADDRESS")
            raise RecipientRefused(phrase(code, name=name, address=member.id), give)
        return member

    # Reading

    def inbox(self) -> Iterator[InboxRow]:
        return self.inbox_since(self._now() - USUAL_REACH)

    def inbox_since(self, moment: datetime) -> Iterator[InboxRow]:
        return self._received.rows(moment)

    def open_pm(self, row: InboxRow) -> PmText | None:
        return self._received.opened(row)

    def bounces(self, since: datetime) -> list[Bounce]:
        return self._received.bounces(since - _CLOCK_LEEWAY)

    # Sending

    @contextmanager
    def checking_last(self, check: Callable[[], None]) -> Iterator[None]:
        before, self._check = self._check, check
        try:
            yield
        finally:
            self._check = before

    def send_pm(self, to: Member, subject: str, body: str) -> SentCopy | None:
        our_id = OurId.new(self.codes.of(to.name, to.id), text_digest(to.id, subject, body))
        mail = self._mail(to, subject, body, our_id)
        sending = Sending(our_id.link, our_id.text, our_id.header(self.login.address), 0)

        def leaving() -> None:
            nonlocal sending
            self._check()
            self._sendings.note(sending := replace(sending, time=self._now().timestamp()))

        try:
            self._post_office.hand_over(to.id, mail, leaving)
        except NotSent:
            self._sendings.strike(sending)
            raise
        with suppress(ModtoolError):  # it has gone, and its receipt is about to say so
            self._sendings.note(replace(sending, is_taken=True))
        with suppress(ModtoolError):
            self._folders.keep_copy(sending.message_id, mail)
        return SentCopy(our_id.link)

    def _mail(self, to: Member, subject: str, body: str, our_id: OurId) -> bytes:
        game, mail = self._game(), EmailMessage(SMTP.clone(max_line_length=76, refold_source="none"))
        if game.subject_word.casefold() not in subject.casefold():
            subject = f"[{game.subject_word}] {subject}"
        mail["From"], mail["To"] = self.login.address, to.id
        mail["Subject"] = one_line(subject).replace("=?", "= ?")
        mail["Date"] = format_datetime(self._now().astimezone(UTC))
        mail.set_raw("Message-ID", our_id.header(self.login.address))  # or a long one would be encoded
        mail["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
        mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
        footer = game.footer(our_id.code) if to.name in game.addresses else ""
        text = f"{body.rstrip()}\n\n{footer}".strip().encode(errors="replace").decode()
        mail.set_content(text, cte="quoted-printable")
        return mail.as_bytes()

    def find_pm(self, to: Member, subject: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        text, noted = text_digest(to.id, subject, body), self._sendings.read()
        tried = [one for one in noted or () if one.text == text and one.time >= (since - _SECOND).timestamp()]
        tried = [one for one in tried if one.link not in ignore]
        if taken := [one for one in tried if one.is_taken]:
            return SentCopy(taken[-1].link)
        known = {one.link for one in noted or ()} - {one.link for one in tried}
        for folder in self._folders.of_sent_mail():
            for copy in self._folders.since(folder, since - _CLOCK_LEEWAY):
                for our_id in OurId.all_in(copy.header("message-id")):
                    if our_id.text == text and our_id.link not in (*ignore, *known):
                        return SentCopy(our_id.link)
        if tried or noted is None:
            raise CannotTell(phrase("email.may-have-left", address=to.id))
        return None

    def sent(self) -> Iterator[SentPm]:
        return self.sent_since(self._now() - USUAL_REACH)

    def sent_since(self, moment: datetime) -> Iterator[SentPm]:
        senders = Senders(self._game(), self.codes)
        for copy, _ in self._folders.newest_first(self._folders.of_sent_mail(), moment - _SECOND):
            for our_id in OurId.all_in(copy.header("message-id")):
                if senders.has_our_tag([our_id.code]):
                    to = (Member(one, next(iter(senders.at(one)), one)) for one in copy.recipients)
                    text = partial(self._sent_text, copy, senders.game.footer(our_id.code))
                    yield SentPm(our_id.link, tuple(to), subject_of(copy, senders.game), copy.received, _SECOND, text)

    def _sent_text(self, copy: Envelope, footer: str) -> str:
        text = "\n".join(body_of(self._folders.opened(copy)).lines)
        return escape(text.strip().removesuffix(footer.strip())).replace("\n", "<br>")
