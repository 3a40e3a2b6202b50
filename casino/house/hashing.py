"""How passwords, PINs and tokens are stored."""

import hashlib
import hmac

from django.conf import settings
from django.contrib.auth.hashers import Argon2PasswordHasher, check_password, make_password

MAX_PASSWORD = 200


class PasswordHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's minimum: a PIN is checked at every signature, so it has to be quick."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


def _peppered(text: str) -> str:
    # Four digits fall to any offline search. The pepper, which is not in the database, prevents one.
    return hmac.new(settings.PIN_PEPPER.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def _pepper_mark() -> str:
    return _peppered("mark")[:8]


def hash_pin(pin: str) -> str:
    return f"{_pepper_mark()}:{make_password(_peppered(pin))}"


def pin_is_usable(stored: str) -> bool:
    """False if there is no PIN, or if it was chosen under a pepper that this machine lacks."""
    return stored.startswith(f"{_pepper_mark()}:")


def pin_matches(pin: str, stored: str) -> bool:
    return check_password(_peppered(pin), stored.partition(":")[2])


def token_digest(token: str) -> str:
    """Tokens are long and random, so a plain digest is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
