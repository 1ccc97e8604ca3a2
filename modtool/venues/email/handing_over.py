"""Handing an e-mail to the provider, by SMTP."""

import smtplib
import ssl
import weakref
from collections.abc import Callable
from contextlib import suppress

from modtool.errors import ModtoolError, Outage
from modtool.phrasebook import phrase
from modtool.venues.email.folders import password_for, refused
from modtool.venues.email.kept import MailboxLogin
from modtool.venues.email.servers import TIMEOUT_SECONDS, Server, said
from modtool.venues.venue import BoxFull, NotSent, RecipientRefused, TooSoon

SECONDS_AFTER_TOO_MANY = 60
_CLOSING = 421
_OUR_NAME = "[127.0.0.1]"  # the computer's own would stand in each mail's headers


class PostOffice:
    def __init__(self, login: MailboxLogin, password: Callable[[], str | None]) -> None:
        self._login, self._password, self._server = login, password, Server.of(login.smtp, "smtp")
        self._smtp: smtplib.SMTP | None = None
        self._hang_up: Callable[[], object] = lambda: None

    def connect(self) -> smtplib.SMTP:
        server, password = self._server, password_for(self._login, self._password)
        place, tls = (server.host, server.port, _OUR_NAME), ssl.create_default_context()
        try:
            if server.begins_with_tls:
                smtp: smtplib.SMTP = smtplib.SMTP_SSL(*place, timeout=TIMEOUT_SECONDS, context=tls)
            else:
                smtp = smtplib.SMTP(*place, timeout=TIMEOUT_SECONDS)
            self._hang_up = weakref.finalize(self, smtp.close)
            if server.needs_starttls:
                smtp.starttls(context=tls)
            smtp.ehlo_or_helo_if_needed()
            if smtp.has_extn("auth"):
                smtp.login(server.user or self._login.address, password)
        except smtplib.SMTPNotSupportedError:
            raise Outage(phrase("email.no-tls", host=server.host, port=server.port)) from None
        except smtplib.SMTPAuthenticationError as error:
            raise (
                refused(self._login, server, error.smtp_error) if error.smtp_code >= 500 else server.failure(error)
            ) from None
        except UnicodeEncodeError:
            raise ModtoolError(phrase("email.accented-password")) from None
        except OSError as error:  # which all of smtplib's are
            raise server.failure(error) from None
        self._smtp = smtp
        return smtp

    def close(self) -> None:
        self._hang_up()
        self._smtp = None

    def hand_over(self, to: str, mail: bytes, at_the_last_moment: Callable[[], None]) -> None:
        """Send a mail to one address. Nothing of it has left before `at_the_last_moment`, or if NotSent is raised."""
        try:
            smtp = self._addressed(to)
            at_the_last_moment()
            try:
                code, words = smtp.data(mail)
            except smtplib.SMTPDataError as error:
                code, words = error.smtp_code, said(error.smtp_error).encode()
            except OSError as error:
                raise self._server.failure(error) from None
            if code not in range(200, 600):  # no answer that says either
                raise self._server.failure(OSError(said(words)))
            self._require_taken(code, words)
        except BaseException:
            self.close()
            raise

    def _addressed(self, to: str) -> smtplib.SMTP:
        """A connection that is ready for the mail. One that was open before may have been dropped since."""
        with suppress(OSError):
            if self._smtp and self._smtp.mail(self._login.address)[0] == 250:
                return self._with_recipient(self._smtp, to)
        self.close()
        smtp = self.connect()
        try:
            self._require_taken(*smtp.mail(self._login.address))
            return self._with_recipient(smtp, to)
        except OSError as error:
            raise self._server.failure(error) from None

    def _with_recipient(self, smtp: smtplib.SMTP, to: str) -> smtplib.SMTP:
        code, words = smtp.rcpt(to)
        # A trouble with one address must not make the others wait. 4.7 is the provider's own policy, such as its pace.
        if code not in range(200, 300) and code != _CLOSING and not words.startswith(b"4.7."):
            refusal = BoxFull if words[1:6] == b".2.2 " else RecipientRefused
            raise refusal(phrase("email.address-refused", host=self._server.host, address=to, why=said(words)))
        self._require_taken(code, words)
        return smtp

    def _require_taken(self, code: int, words: bytes) -> None:
        why = phrase("email.not-taken", host=self._server.host, why=said(words))
        if code in range(400, 500):
            raise TooSoon(why, SECONDS_AFTER_TOO_MANY)
        if code not in range(200, 300):
            raise NotSent(why)
