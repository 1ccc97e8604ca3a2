"""The mail that has come for a game: which it is, whom it speaks for, and what has bounced."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache, partial

from modtool.venues.email.bodies import Body, body_of, why_it_bounced
from modtool.venues.email.codes import Codes, OurId, codes_in
from modtool.venues.email.envelopes import Envelope
from modtool.venues.email.folders import Folder, Folders
from modtool.venues.email.own_words import as_html, without_codes
from modtool.venues.email.senders import Author, Correspondents, Senders
from modtool.venues.email.signatures import Signer
from modtool.venues.venue import (
    Bounce,
    InboxRow,
    Member,
    PmText,
)

_SECOND, _INSTANT = timedelta(seconds=1), timedelta(microseconds=1)
_ATTACHED = "(something is attached, which modtool does not read)"
_LIKE_AN_ACTION = re.compile(
    r"(?i)^\W*$|\b(?:(?:night|day|n|d) ?\d|action|role|vote|kill|protect|investigate|werewolf)\b"
)
_REPLY = re.compile(
    r"(?i)(?:(?:re|aw|sv|vs|antw|odp|res|r|ynt|fwd?|wg|tr|rv|回复|答复|回覆|ответ)(?:\[\d+\])? ?[:：] *)+"
)


class ReceivedMail:
    def __init__(self, folders: Folders, address: str, codes: Codes, game: Callable[[], Correspondents]) -> None:
        self._folders, self._address, self._codes, self._game = folders, address, codes, game
        self._just_listed: list[Folder] = []
        self._listed: dict[str, tuple[Envelope, Author]] = {}
        self._codes_inside: dict[str, set[str]] = {}
        self._reports: dict[str, list[Bounce]] = {}
        self._answered_by_hand: dict[str, list[Envelope]] = {}
        self._body = lru_cache(maxsize=64)(partial(_body_in, self._folders))

    def rows(self, moment: datetime) -> Iterator[InboxRow]:
        senders = Senders(self._game(), self._codes)
        self._just_listed = self._folders_of_received_mail()
        for envelope, folder in self._folders.newest_first(self._just_listed, moment - _SECOND):
            if self._is_wanted(envelope, senders) and (author := self._author(envelope, folder, senders)):
                self._listed[envelope.id] = envelope, author
                yield _row(envelope, author, senders)

    def opened(self, row: InboxRow) -> PmText:
        (envelope, author), game = self._listed[row.id], self._game()
        if not author.is_opened:
            return PmText("")
        body, name = self._body(envelope), author.claims or author.name
        signer = Signer([envelope.shown_name, name], [other for other in game.addresses if other != name])
        html = as_html(body, game.footer(self._codes.of("", "")), self._address, signer)
        return PmText(f"{html}<p>{_ATTACHED}</p>" if body.has_attachment and "<p>" not in html else html)

    def bounces(self, since: datetime) -> list[Bounce]:
        senders, is_fresh = Senders(self._game(), self._codes), bool(self._just_listed)
        folders, self._just_listed = self._just_listed or self._folders_of_received_mail(), []
        listed = (one for folder in folders for one in self._folders.since(folder, since, is_fresh=is_fresh))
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

    def _has_our_tag(self, envelope: Envelope, senders: Senders) -> bool:
        return envelope.names_the_tag or senders.has_our_tag(_codes_outside(envelope))

    def _is_wanted(self, envelope: Envelope, senders: Senders) -> bool:
        """Whether the headers show that a mail may be the game's. No other is opened."""
        if envelope.is_from_the_mail_system or OurId.all_in(envelope.header("message-id")):
            return False
        if envelope.sender == self._address.casefold() and envelope.sender not in envelope.recipients:
            return False  # the moderator's own, to somebody else
        if senders.is_another_games(_codes_outside(envelope)):
            return False
        if envelope.is_automatic:
            return self._has_our_tag(envelope, senders)
        is_known = self._has_our_tag(envelope, senders) or senders.at(envelope.sender)
        return bool(is_known or senders.is_about_the_game(envelope.subject))

    def _author(self, envelope: Envelope, folder: Folder, senders: Senders) -> Author | None:
        """None for a mail that turns out not to be for this game."""
        codes, is_ours = _codes_outside(envelope), senders.is_about_the_game(envelope.subject)
        name = senders.proven_by(codes, envelope) or self._answering_a_mail_by_hand(envelope, senders)
        if name is None and (is_ours or self._has_our_tag(envelope, senders)):
            if envelope.id not in self._codes_inside:
                self._codes_inside[envelope.id] = codes_in("\n".join(self._body(envelope).lines))
            codes |= self._codes_inside[envelope.id]
            name = senders.proven_by(codes, envelope)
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


def _body_in(folders: Folders, envelope: Envelope) -> Body:
    return body_of(folders.opened(envelope))


def _codes_outside(envelope: Envelope) -> set[str]:
    """The codes that its headers hold."""
    return codes_in(f"{envelope.answers} {envelope.subject}")


def _row(envelope: Envelope, author: Author, senders: Senders) -> InboxRow:
    to = tuple(Member("", next(iter(senders.at(one)), one)) for one in envelope.recipients)
    subject = subject_of(envelope, senders.game) if author.is_opened else ""
    row = InboxRow(envelope.id, author.name, subject, envelope.received, _SECOND - _INSTANT, to=to)
    row = replace(row, is_proven=author.is_proven, claims=author.claims)
    return replace(row, is_automatic=envelope.is_automatic, may_be_private=not author.is_opened)


def subject_of(envelope: Envelope, game: Correspondents) -> str:
    """The subject as a PM would have it: with "Re:" in any language, and without what every e-mail must hold."""
    subject = without_codes(envelope.subject)
    rest = subject[reply.end() :] if (reply := _REPLY.match(subject)) else subject
    if game.subject_word and not (game.title and rest.casefold().startswith(game.title.casefold())):
        word = re.escape(game.subject_word)
        rest = re.sub(rf"(?i)^(?:[\[(]{word}[\])]|{word}(?!\w))[ :,-]*| ?[\[(]{word}[\])]$", "", rest)
    return f"Re: {rest}" if reply else rest
