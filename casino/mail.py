"""Sending mail, for a casino and for a witness alike. With no server named, nothing is connected to."""

import smtplib
import ssl
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.core.validators import validate_email

from casino.refusals import Invalid, Refused
from casino.tls.names import is_loopback

SERVER_VARIABLE, SENDER_VARIABLE = "PITBOOK_MAIL_SERVER", "PITBOOK_MAIL_FROM"
TIMEOUT_S = 10
MAX_ADDRESS = 254
PORTS = {"smtp": 587, "smtp+starttls": 587, "smtps": 465, "smtp+plain": 25}


class NotSent(Refused):
    """The server cannot be used just now, whatever the message."""


class Rejected(NotSent):
    """The server works, but would not take this message or this address."""


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    # A quoted name could hold anything, and no real address has one.
    return len(text) <= MAX_ADDRESS and text.isprintable() and '"' not in text


@dataclass(frozen=True)
class Server:
    scheme: str
    host: str
    port: int
    sender: str
    user: str
    password: str = field(repr=False)

    @classmethod
    def named(cls, url: str, sender: str) -> "Server":
        """No refusal quotes the URL, which can hold a password."""
        try:
            parts = urlsplit(url.strip())
            port = parts.port or PORTS[parts.scheme]
            if not parts.hostname or parts.scheme not in PORTS or parts.path.strip("/") or parts.query:
                raise ValueError
            parts.hostname.encode("idna")
        except (KeyError, ValueError):
            raise Invalid(f"{SERVER_VARIABLE} must look like smtp://USER:PASSWORD@HOST:587.") from None
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        if password and parts.scheme == "smtp+plain":
            raise Invalid(f"{SERVER_VARIABLE} would send its password unencrypted. Begin it with smtp://.")
        if not (user + password).isascii():
            raise Invalid(f"The user and password in {SERVER_VARIABLE} can hold only ASCII characters.")
        sender = sender.strip() or user
        if not is_address(sender):
            raise Invalid(f"Set {SENDER_VARIABLE} to the address that mail is sent from.")
        return cls(parts.scheme, parts.hostname, port, sender, user, password)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def starts_tls(self) -> bool:
        return self.scheme == "smtp+starttls" or (self.scheme == "smtp" and not is_loopback(self.host))

    def send(
        self, to: str, subject: str, body: str, *, key: str, files: Sequence[tuple[str, bytes, str]] = ()
    ) -> None:
        """`key` is the message's id, by which a mailbox knows one that a crash made us send again."""
        backend = EmailBackend(
            self.host,
            self.port,
            self.user,
            self.password,
            use_tls=self.starts_tls,
            use_ssl=self.scheme == "smtps",
            timeout=TIMEOUT_S,
        )
        headers = {"Message-ID": f"<{key}@pitbook.invalid>", "Auto-Submitted": "auto-generated"}
        message = EmailMessage(
            " ".join(subject.split()), body, self.sender, [to], attachments=list(files), headers=headers
        )
        try:
            backend.open()
            backend.send_messages([message])
        except (OSError, ValueError) as error:
            raise self._failure(error) from error
        finally:
            # The message has gone, or not, whatever the server says to QUIT.
            with suppress(OSError):
                backend.close()

    def _failure(self, error: Exception) -> NotSent:
        server = f"The mail server {self}"
        match error:
            case ssl.SSLCertVerificationError():
                return NotSent(f"{server} has a certificate that is not trusted: {error.verify_message}.")
            case smtplib.SMTPAuthenticationError():
                return NotSent(f"{server} refused the user and password in {SERVER_VARIABLE}.")
            case smtplib.SMTPNotSupportedError():
                return NotSent(f"{server} lacks what is needed: {error}")
            case smtplib.SMTPRecipientsRefused():
                return Rejected(
                    f"{server} refused the address: {_said(*next(iter(error.recipients.values())))}"
                )
            case smtplib.SMTPDataError():
                return Rejected(f"{server} refused the message: {_said(error.smtp_code, error.smtp_error)}")
            case smtplib.SMTPResponseException():
                return NotSent(f"{server} answered: {_said(error.smtp_code, error.smtp_error)}")
            case OSError():
                return NotSent(f"{server} cannot be reached: {error.strerror or error}.")
        return Rejected(f"The message cannot be written: {error}.")


def _said(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"{code} {''.join(each if each.isprintable() else ' ' for each in text[:200]).rstrip('. ')}."
