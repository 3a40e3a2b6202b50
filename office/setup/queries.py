"""What the set-up's pages list, and the values that they propose."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from functools import cache
from itertools import count
from zoneinfo import available_timezones

from django.db.models import Q, QuerySet

from casino.house import hashing
from casino.house.lookups import showing
from casino.house.models import Float, House, Invitation, Staff
from casino.house.queries import all_staff
from casino.house.roles import WORKERS
from casino.records.models import SetupChange
from office.accounts.credentials import Secret
from office.accounts.queries import ExpiredLink
from office.setup import presets
from tables.floor.models import Table
from tables.payouts import queries as payouts
from tables.payouts.models import HouseGame

LATEST_CHANGES = 20


def require_first_start_link(secret: Secret, *, now: datetime) -> None:
    if House.objects.exists():
        raise ExpiredLink("This casino has been set up, so this link no longer works. Sign in instead.")
    if not Invitation.objects.filter(staff=None, digest=secret.digest, expires_at__gt=now).exists():
        raise ExpiredLink(
            "This link is not the latest, or has run out. "
            "For a new one, start “pitbook serve” again or run “pitbook manage first_start”."
        )


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory", "posixrules"})


def zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


def next_float_number() -> str:
    taken = set(Float.objects.values_list("number", flat=True))
    return next(str(number) for number in count(1) if str(number) not in taken)


def next_table_name(game: str) -> str:
    taken = {name.upper() for name in Table.objects.values_list("name", flat=True)}
    return next(name for n in count(1) if (name := f"{presets.TABLE_PREFIXES[game]}{n}") not in taken)


def usual_from_day(game: HouseGame, now: datetime) -> date | None:
    """That of a change which already waits, else the next while a table is in play. None means at once."""
    following = payouts.present_day(game, now) + timedelta(days=1) if payouts.tables_playing(game) else None
    return payouts.pending_change_day(game, now) or following


def tables_by_rules() -> defaultdict[str, list[Table]]:
    found = defaultdict[str, list[Table]](list)
    for table in Table.objects.all():
        found[table.rules].append(table)
    return found


def find_staff(words: str, *, state: str) -> list[tuple[Staff, str]]:
    """Each with their `pin_state`. A blank `state` finds everyone who works here."""
    found = all_staff().filter(active=state != "left").select_related("account")
    if words:
        role = Q(role_codes__folded_contains=words.replace(" ", "_"))
        found = found.filter(Q(name__folded_contains=words) | Q(number__folded_contains=words) | role)
    return [(person, own) for person in found if state in ("", own := pin_state(person))]


def pin_state(person: Staff) -> str:
    if not person.active:
        return "left"
    if person.account.pin_locked:
        return "locked"
    if hashing.pin_is_usable(person.account.pin_hash):
        return "chosen"
    return "no-pin" if person.holds(WORKERS) else "not needed"


def find_changes(words: str) -> QuerySet[SetupChange]:
    changes = SetupChange.objects.all()
    if not words:
        return changes
    named = Q(subject__folded_contains=words) | Q(by_name__folded_contains=words)
    return changes.filter(named | showing(changes, "text", words))


def latest_changes_to(person: Staff) -> QuerySet[SetupChange]:
    # A row from before 0.7 has only its subject's name, which for a person ends in their staff number.
    older = Q(about=None, subject__endswith=f" ({person.number})")
    return SetupChange.objects.filter(Q(about=f"staff-{person.pk}") | older).order_by("-pk")[:LATEST_CHANGES]
