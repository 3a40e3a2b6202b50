from datetime import datetime

from django.db.models import QuerySet

from casino.house.models import Account, ApiToken, Invitation, Reset, Staff
from casino.refusals import Refused
from office.accounts.credentials import Secret


class ExpiredLink(Refused):
    status = 410
    code = "dead_link"


def invitation(secret: Secret, *, now: datetime) -> tuple[Invitation, Staff]:
    """The unused, unexpired invitation with this secret, and whom it is for."""
    live = Invitation.objects.filter(digest=secret.digest, expires_at__gt=now, staff__active=True)
    found = live.select_related("staff__account", "issued_by").first()
    if found is None or found.staff is None:
        raise ExpiredLink(
            "This link has been used, has been replaced or has run out. Ask a manager for a new one."
        )
    return found, found.staff


def has_doubtful_password(staff: Staff) -> bool:
    """Whether it was chosen at an unwitnessed reset. Whoever chose it could change the next PIN with it."""
    return staff.account.has_usable_password() and Reset.objects.filter(staff=staff, witnessed=False).exists()


def live_tokens(staff: Staff, *, now: datetime) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(account__staff=staff, expires_at__gt=now)


def anyone_has_two_step() -> bool:
    return Account.objects.exclude(totp_salt="").exists()


def staff_by_number(typed: str) -> Staff | None:
    """Staff numbers are unique whatever their case, so a tablet's capital letter does no harm."""
    return Staff.objects.filter(number__iexact=typed.strip()).first() if typed.isprintable() else None
