"""Codes from an authenticator app (RFC 6238). The database holds only a salt: the secret takes the pepper."""

import base64
import hmac
import secrets
from datetime import datetime

import pyotp
from django.conf import settings
from django.db.models import Q

from casino.house.models import Account

STEP_SECONDS = 30
# A code spent over an hour in the future was spent under a wrong clock, and holds no later one back.
WRONG_CLOCK_STEPS = 120


def new_salt() -> str:
    return secrets.token_hex(16)


def app(account: Account, salt: str) -> pyotp.TOTP:
    """What the person's phone holds. Under another pepper it is another secret, so no code of theirs fits."""
    key = hmac.digest(settings.PIN_PEPPER.encode(), f"totp:{account.username}:{salt}".encode(), "sha256")
    return pyotp.TOTP(base64.b32encode(key[:20]).decode(), interval=STEP_SECONDS)


def step_of(code: str, account: Account, salt: str, *, now: datetime) -> int | None:
    """Which half minute the code is for. The phone's clock may be one out, either way."""
    typed, codes = "".join(code.split()).encode(errors="replace"), app(account, salt)
    here = int(now.timestamp()) // STEP_SECONDS
    steps = (here + 1, here, here - 1)
    return next(
        (step for step in steps if hmac.compare_digest(typed, codes.generate_otp(step).encode())), None
    )


def spend(code: str, account: Account, *, now: datetime) -> bool:
    """True once for each code, even if it is sent twice at the same moment."""
    step = step_of(code, account, account.totp_salt, now=now)
    if step is None:
        return False
    unspent = Q(totp_step__lt=step) | Q(totp_step__gt=step + WRONG_CLOCK_STEPS)
    return bool(Account.objects.filter(unspent, pk=account.pk).update(totp_step=step))
