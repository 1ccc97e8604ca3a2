"""A mailbox as the venue of a game's private messages. The thread stays on its forum."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import lru_cache, partial
from html import escape

from modtool.errors import ModtoolError
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.settings.hosting import FORUM
from modtool.venues.email.bodies import Body, body_of, why_it_bounced
from modtool.venues.email.codes import Codes, OurId, codes_in, text_digest
from modtool.venues.email.envelopes import Envelope
from modtool.venues.email.folders import Folder, Folders
from modtool.venues.email.handing_over import PostOffice
from modtool.venues.email.kept import MailboxLogin
from modtool.venues.email.own_words import as_html, without_codes
from modtool.venues.email.senders import Author, Correspondents, Senders, address_in
from modtool.venues.email.sendings import Sending, Sendings
from modtool.venues.email.servers import is_address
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
_SECOND, _INSTANT = timedelta(seconds=1), timedelta(microseconds=1)
_UNOPENED = "left unopened, since its subject is not about the game"
_ATTACHED = "(something is attached, which modtool does not read)"
_LIKE_AN_ACTION = re.compile(
    r"(?i)^\W*$|\b(?:(?:night|day|n|d) ?\d|action|role|vote|kill|protect|investigate|werewolf)\b"
)
_REPLY = re.compile(
    r"(?i)(?:(?:re|aw|sv|vs|antw|odp|res|r|ynt|fwd?|wg|tr|rv|回复|答复|回覆|ответ)(?:\[\d+\])? ?[:：] *)+"
)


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
        self._check: Callable[[], None] = lambda: None
        self._listed: dict[str, tuple[Envelope, Author]] = {}
        self._codes_inside: dict[str, set[str]] = {}
        self._reports: dict[str, list[Bounce]] = {}
        self._answered_by_hand: dict[str, list[Envelope]] = {}
        self._body = lru_cache(maxsize=64)(partial(_body_in, self._folders))

    @property
    def for_threads(self) -> Venue | None:
        return self._account

    def close(self) -> None:
        self._folders.close()
        self._post_office.close()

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
        senders = Senders(self._game(), self.codes)
        for envelope, folder in self._newest_first(self._folders_of_received_mail(), moment - _SECOND):
            if self._is_wanted(envelope, senders) and (author := self._author(envelope, folder, senders)):
                self._listed[envelope.id] = envelope, author
                yield _row(envelope, author, senders)

    def open_pm(self, row: InboxRow) -> PmText | None:
        (envelope, author), game = self._listed[row.id], self._game()
        if not author.is_opened:
            return PmText(_UNOPENED)
        body, names = self._body(envelope), [envelope.shown_name, author.claims or author.name]
        html = as_html(body.lines, game.footer(self.codes.of("", "")), self.login.address, names)
        return PmText(f"{html}<p>{_ATTACHED}</p>" if body.has_attachment and "<p>" not in html else html)

    def bounces(self, since: datetime) -> list[Bounce]:
        senders, folders = Senders(self._game(), self.codes), self._folders_of_received_mail()
        listed = (one for folder in folders for one in self._folders.since(folder, since - _CLOCK_LEEWAY))
        reports = [one for one in listed if one.is_from_the_mail_system and self._has_our_tag(one, senders)]
        for report in (one for one in reports if one.id not in self._reports):
            mail = self._folders.opened(report)
            ids = OurId.all_in(re.sub(r"=\r?\n", "", mail.decode(errors="replace")))
            self._reports[report.id] = [Bounce(one.link, why) for why in [why_it_bounced(mail)] if why for one in ids]
        return [bounce for report in reports for bounce in self._reports[report.id]]

    def _folders_of_received_mail(self) -> list[Folder]:
        """A mail that is in several is taken from the first."""
        folders = (one for one in self._folders.all() if one.use not in ("sent", "drafts"))
        return sorted(folders, key=lambda one: (one.use != "other", one.name.upper() != "INBOX"))

    def _newest_first(self, folders: Sequence[Folder], since: datetime) -> list[tuple[Envelope, Folder]]:
        found: dict[str, tuple[Envelope, Folder]] = {}
        for folder in folders:
            for one in sorted(self._folders.since(folder, since), key=lambda one: one.received):
                found.setdefault(one.id, (one, folder))
        return sorted(found.values(), key=lambda one: one[0].place, reverse=True)

    def _has_our_tag(self, envelope: Envelope, senders: Senders) -> bool:
        return envelope.names_the_tag or senders.has_our_tag(_codes_outside(envelope))

    def _is_wanted(self, envelope: Envelope, senders: Senders) -> bool:
        """Whether the headers show that a mail may be the game's. No other is opened."""
        if envelope.is_from_the_mail_system or OurId.all_in(envelope.header("message-id")):
            return False
        if envelope.sender == self.login.address.casefold() and envelope.sender not in envelope.recipients:
            return False  # the moderator's own, to somebody else
        if senders.is_another_games(_codes_outside(envelope)):
            return False
        if envelope.is_automatic:
            return senders.has_our_tag(_codes_outside(envelope))
        is_known = self._has_our_tag(envelope, senders) or senders.at(envelope.sender)
        return bool(is_known or senders.is_about_the_game(envelope.subject))

    def _author(self, envelope: Envelope, folder: Folder, senders: Senders) -> Author | None:
        """None for a mail that turns out not to be for this game."""
        codes, is_ours = _codes_outside(envelope), senders.is_about_the_game(envelope.subject)
        name = senders.proven_by(codes, envelope.sender) or self._answering_a_mail_by_hand(envelope, senders)
        if name is None and (is_ours or self._has_our_tag(envelope, senders)):
            if envelope.id not in self._codes_inside:
                self._codes_inside[envelope.id] = codes_in("\n".join(self._body(envelope).lines))
            codes |= self._codes_inside[envelope.id]
            name = senders.proven_by(codes, envelope.sender)
        author = Author(name, is_proven=True) if name else senders.unproven(envelope, codes)
        if (name or author.claims) in senders.game.moderators and (folder.use != "other" or envelope.is_automatic):
            return None  # an order that they have deleted, or may still be writing
        if senders.is_another_games(codes):
            return None
        if name or is_ours or senders.has_our_tag(codes):
            return author
        is_opened = bool(_LIKE_AN_ACTION.search(envelope.subject))
        return replace(author, is_opened=is_opened) if senders.at(envelope.sender) else None

    def _answering_a_mail_by_hand(self, envelope: Envelope, senders: Senders) -> str | None:
        """The player who answers a mail about the game that the moderator sent to them alone, by hand."""
        players = [name for name in senders.at(envelope.sender) if name not in senders.game.moderators]
        if players and envelope.id not in self._answered_by_hand:
            ids = list(dict.fromkeys(envelope.answers.split()))[:5]
            self._answered_by_hand[envelope.id] = [one for id in ids for one in self._folders.sent_under(id)]
        theirs = (one for one in self._answered_by_hand.get(envelope.id, ()) if one.recipients == [envelope.sender])
        return players[0] if any(senders.is_about_the_game(one.subject) for one in theirs) else None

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
        mail["Subject"] = "".join(filter(str.isprintable, " ".join(subject.split()))).replace("=?", "= ?")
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
        for copy, _ in self._newest_first(self._folders.of_sent_mail(), moment - _SECOND):
            for our_id in OurId.all_in(copy.header("message-id")):
                if senders.has_our_tag([our_id.code]):
                    to = (Member(one, next(iter(senders.at(one)), one)) for one in copy.recipients)
                    text = partial(self._sent_text, copy, senders.game.footer(our_id.code))
                    yield SentPm(our_id.link, tuple(to), _subject(copy, senders.game), copy.received, _SECOND, text)

    def _sent_text(self, copy: Envelope, footer: str) -> str:
        return escape("\n".join(self._body(copy).lines).strip().removesuffix(footer.strip())).replace("\n", "<br>")


def _body_in(folders: Folders, envelope: Envelope) -> Body:
    return body_of(folders.opened(envelope))


def _codes_outside(envelope: Envelope) -> set[str]:
    """The codes that its headers hold."""
    return codes_in(f"{envelope.answers} {envelope.subject}")


def _row(envelope: Envelope, author: Author, senders: Senders) -> InboxRow:
    to = tuple(Member("", next(iter(senders.at(one)), one)) for one in envelope.recipients)
    subject = _subject(envelope, senders.game) if author.is_opened else ""
    row = InboxRow(envelope.id, author.name, subject, envelope.received, _SECOND - _INSTANT, to=to)
    return replace(row, is_proven=author.is_proven, claims=author.claims, is_automatic=envelope.is_automatic)


def _subject(envelope: Envelope, game: Correspondents) -> str:
    """The subject as a PM would have it: with "Re:" in any language, and without what every e-mail must hold."""
    subject = without_codes(envelope.subject)
    rest = subject[reply.end() :] if (reply := _REPLY.match(subject)) else subject
    if game.subject_word and not (game.title and rest.casefold().startswith(game.title.casefold())):
        word = re.escape(game.subject_word)
        rest = re.sub(rf"(?i)^(?:[\[(]{word}[\])]|{word}(?=$| ?[:,-]))[ :,-]*| ?[\[(]{word}[\])]$", "", rest)
    return f"Re: {rest}" if reply else rest
