"""What the set-up's pages list, the values that they propose, and a new house's checklist."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache
from itertools import count
from zoneinfo import available_timezones

from django.db.models import Q, QuerySet
from django.urls import reverse

from casino.backup import recovery
from casino.house import hashing
from casino.house.lookups import showing
from casino.house.models import Day, Float, House, Invitation, Staff
from casino.house.queries import active_staff
from casino.house.roles import CASINO_MANAGERS, WORKERS, Role
from casino.records.models import SetupChange
from office.accounts.credentials import Secret
from office.accounts.queries import ExpiredLink
from office.safeguards.queries import second_copy
from office.setup import presets
from surveillance.cards.models import Place, Pouch
from surveillance.cards.operations import stock_pouches
from tables.floor.models import Table
from tables.payouts import queries as payouts
from tables.payouts.models import HouseGame

MOST_BUTTONS = 8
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
    found = Staff.objects.filter(active=state != "left").select_related("account")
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


@dataclass(frozen=True)
class ChecklistStep:
    title: str
    detail: str
    done: bool
    # (label, URL)
    links: list[tuple[str, str]] = field(default_factory=list)
    # Each gets a button by which to choose a PIN on the spot.
    people: list[Staff] = field(default_factory=list)


def checklist(viewer: Staff) -> list[ChecklistStep]:
    """What a new house does before it opens its first table."""
    staff = list(active_staff().select_related("account"))
    tables = list(Table.objects.filter(active=True).select_related("wheel"))
    found = [] if House.get().practice else [_recovery_key_step(viewer), _second_copy_step()]
    found += [_tables_step(tables), _staff_step(staff), _pins_step(staff)]
    if wheels := [table for table in tables if table.has_wheel]:
        found.append(_seals_step(wheels))
    if any(table.packs for table in tables):
        found.append(_pouches_step(viewer))
    detail = "Then the pit board shows each table's next step."
    return [
        *found,
        ChecklistStep(
            "Start the gaming day",
            detail,
            Day.objects.exists(),
            [("Start the day", _submission_url("start-day", next=reverse("board")))],
        ),
    ]


def _recovery_key_step(viewer: Staff) -> ChecklistStep:
    links = [("Keep the key", reverse("recovery-key"))] if viewer.holds(CASINO_MANAGERS) else []
    detail = "A casino manager prints the key that opens the backups. Until then they are not encrypted."
    return ChecklistStep("Keep the recovery key", detail, recovery.is_kept(), links)


def _second_copy_step() -> ChecklistStep:
    copy = second_copy()
    return ChecklistStep(
        "A second copy of the backups",
        "On another disk or machine, so that losing this one costs at most an hour.",
        bool(copy and not copy.shares_disk),
        [("Choose where it goes", reverse("setup-second-copy"))],
    )


def _tables_step(tables: list[Table]) -> ChecklistStep:
    links = [("Chips and notes", reverse("setup-chips")), ("Tables", reverse("setup-tables"))]
    detail = "Add a currency with its chips and notes, then a table with the par of its float."
    return ChecklistStep("Tables and floats", detail, bool(tables), links)


def _staff_step(staff: list[Staff]) -> ChecklistStep:
    # A manager can stand in for the pit boss, but nobody for these.
    needed = {Role.INSPECTOR: {Role.PIT_BOSS}, Role.DEALER: set(), Role.CASHIER: set()}
    needed[Role.SURVEILLANCE] = {Role.DUTY_MANAGER}
    if House.get().signers == House.Signers.SMALL:
        del needed[Role.INSPECTOR]
    lacking = [
        role.label.lower()
        for role, stand_ins in needed.items()
        if not any(person.holds({role, *stand_ins}) for person in staff)
    ]
    links = [
        ("Add a person", _submission_url("add-staff")),
        ("Import a spreadsheet", reverse("setup-import")),
    ]
    return ChecklistStep("Staff", f"Opening a table also takes: {', '.join(lacking)}.", not lacking, links)


def _pins_step(staff: list[Staff]) -> ChecklistStep:
    without = [p for p in staff if p.holds(WORKERS) and not hashing.pin_is_usable(p.account.pin_hash)]
    links = [(f"All {len(without)} without a PIN", reverse("setup-staff", query={"show": "no-pin"}))]
    return ChecklistStep(
        "Each person chooses a PIN",
        "Tap a name and hand them this screen. For someone who is not here, get a link under Staff.",
        len(staff) > 1 and not without,
        links if len(without) > MOST_BUTTONS else [],
        without[:MOST_BUTTONS],
    )


def _seals_step(wheels: list[Table]) -> ChecklistStep:
    unknown = [table.name for table in wheels if not hasattr(table, "wheel")]
    links = [
        (f"Seals on {name}", _submission_url("seals-setup", table=name, next=reverse("setup")))
        for name in unknown
    ]
    return ChecklistStep(
        "Seals now on each wheel", "The first unsealing is checked against them.", not unknown, links
    )


def _pouches_step(viewer: Staff) -> ChecklistStep:
    stocked = Pouch.objects.exclude(place=Place.CANCELLED).exists()
    links = [("Enter the pouches", _submission_url("pouch-stock", next=reverse("setup")))]
    detail = "A card table opens with a pouch. Surveillance takes them into its store, and issues them."
    return ChecklistStep("Card pouches", detail, stocked, links if viewer.holds(stock_pouches.roles) else [])


def _submission_url(code: str, **query: str) -> str:
    return reverse("submission", args=[code], query=query)
