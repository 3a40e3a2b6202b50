"""Secrets on their way to an operation. They are checked and hashed before the write lock is taken."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from django.contrib.auth import password_validation
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError

from casino.house import hashing
from casino.house.hashing import MAX_PASSWORD
from casino.house.models import PIN_LENGTHS, House, Staff
from casino.refusals import Invalid


@dataclass(frozen=True)
class Credentials:
    """A hashed password and PIN. A blank one is left as it is. Neither enters a submission's fingerprint."""

    password_hash: str = field(default="", compare=False, repr=False)
    pin_hash: str = field(default="", compare=False, repr=False)
    pin_length: int = field(default=0, compare=False, repr=False)


@dataclass(frozen=True)
class Secret:
    """The random part of a link or token. Only its digest is stored."""

    text: str = field(default_factory=lambda: secrets.token_urlsafe(32), compare=False, repr=False)

    @property
    def digest(self) -> str:
        return hashing.token_digest(self.text)


@dataclass(frozen=True)
class Owner:
    """A person whose password has just been checked, and their code if they use two-step sign-in."""

    staff: Staff


@dataclass(frozen=True)
class Authenticator:
    """An authenticator app that is being set up: the salt of its secret, and a code that it shows."""

    salt: str = field(compare=False, repr=False)
    code: str = field(compare=False, repr=False)


def hashed(*, password: str = "", pin: str = "") -> Credentials:
    password_hash = make_password(password) if password else ""
    return Credentials(password_hash, hashing.hash_pin(pin) if pin else "", len(pin))


def chosen(*, password: str = "", pin: str = "") -> Credentials:
    """What a person typed, refused if it is easy to guess."""
    if password:
        check_password(password)
    if pin:
        check_pin(pin)
    return hashed(password=password, pin=pin)


def check_password(password: str) -> None:
    if len(password) > MAX_PASSWORD:
        raise Invalid(f"A password has at most {MAX_PASSWORD} characters.", field="new_password")
    try:
        password_validation.validate_password(password)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="new_password") from error


def pin_lengths() -> tuple[Sequence[int], str]:
    """Those that the house allows, and the same in words."""
    if (house := House.find()) and house.pin_length:
        return [house.pin_length], f"{house.pin_length} digits"
    return PIN_LENGTHS, f"{PIN_LENGTHS[0]} to {PIN_LENGTHS[-1]} digits"


def check_pin(pin: str) -> None:
    lengths, in_words = pin_lengths()
    if not re.fullmatch("[0-9]+", pin) or len(pin) not in lengths:
        raise Invalid(f"A PIN is {in_words}.", field="new_pin")
    if {int(b) - int(a) for a, b in pairwise(pin)} in ({0}, {1}, {-1}):
        raise Invalid(
            "Repeats and runs, like 1111 and 1234, are guessed first. Pick another.", field="new_pin"
        )
