"""Private messages, and the files that they are sent from: labelled texts, e-mail drafts and the sheet."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.roster import is_email
from modtool.render.dialects import printable, safe_url
from modtool.render.templates import Renderer

SHEET = "sheet.html"

Compose = Callable[[str | None], str | None]  # the forum's page for a new PM, to that name or blank, if it has one


@dataclass(frozen=True)
class Message:
    recipient: str
    subject: str
    body: str
    email: str | None = None


@dataclass(frozen=True)
class SheetMessage:
    message: Message
    compose: str | None
    addressed: bool  # that page has the recipient filled in
    mailto: str | None
    draft: str | None  # the .eml file beside the sheet


def message_files(
    messages: Sequence[Message], name: str, game: Game, renderer: Renderer, compose: Compose
) -> dict[str, bytes]:
    """Makes each file of a folder of messages, by its name."""
    files, cards = {}, []
    by_email = game.rules.messages_by == "email"
    digits = max(2, len(str(len(messages))))
    for number, message in enumerate(messages, 1):
        card = sheet_message(message, game, compose)
        message = card.message
        stem = f"{number:0{digits}}-{file_name(message.recipient)}"
        label = f"To: {message.recipient}\nSubject: {message.subject}\n\n"
        files[f"{stem}.txt"] = (label + message.body).encode(errors="replace")
        draft = f"{stem}.eml" if by_email else None
        if draft:
            files[draft] = _draft(message)
        cards.append(replace(card, draft=draft))
    # Ticks are kept under this, so that none carries over to other messages.
    fingerprint = hashlib.sha256(b"\0".join([name.encode(), *files.values()])).hexdigest()[:16]
    page = renderer.page("sheet", title=game.title, name=name, cards=cards, fingerprint=fingerprint)
    return files | {SHEET: page.encode(errors="replace")}


def sheet_message(message: Message, game: Game, compose: Compose) -> SheetMessage:
    """Adds to a message the links by which it is sent by hand."""
    by_email = game.rules.messages_by == "email"
    message = _as_email(message, game.rules.subject_word) if by_email else replace(message, email=None)
    message = replace(message, recipient=_one_line(message.recipient), subject=_one_line(message.subject))
    addressed = compose(message.recipient)
    link = None if by_email else safe_url(addressed or compose(None))
    return SheetMessage(message, link, bool(addressed), _mailto(message), None)


def file_name(name: str) -> str:
    """Makes a part of a file name that is legal everywhere. Two players can share one, so add a number."""
    return re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKC", name))[:40].strip("_") or "player"


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _as_email(message: Message, word: str) -> Message:
    if message.email is not None and not (is_email(message.email) and message.email.isascii()):
        raise ModtoolError(
            f'{message.recipient}\'s email, "{message.email}", is not an address. Correct the game file.'
        )
    subject = message.subject if word.casefold() in message.subject.casefold() else f"[{word}] {message.subject}"
    return replace(message, subject=subject)


def _mailto(message: Message) -> str | None:
    return message.email and f"mailto:{quote(message.email, safe='@')}?subject={quote(message.subject, safe='')}"


def _draft(message: Message) -> bytes:
    # Only games by e-mail need these, and every count would pay for loading them.
    from email.headerregistry import Address
    from email.message import EmailMessage
    from email.policy import SMTP

    draft = EmailMessage(SMTP)
    if message.email:
        user, _, domain = message.email.partition("@")
        draft["To"] = Address(_header_text(message.recipient), user, domain)
    draft["Subject"] = _header_text(message.subject)
    draft["X-Unsent"] = "1"  # mail programs then open it ready to send
    draft.set_content(message.body, cte="quoted-printable")
    return draft.as_bytes()


def _header_text(text: str) -> str:
    """Breaks up `=?`, which would start an encoded word that can hide a line break or another address."""
    return text.replace("=?", "= ?")
