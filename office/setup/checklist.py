"""What still stands between a new house and its first open table."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.urls import reverse

from casino.backup import recovery
from casino.house import hashing
from casino.house.models import Day, House, Staff
from casino.house.queries import active_staff
from casino.house.roles import CASINO_MANAGERS, WORKERS, Role
from office.safeguards.queries import second_copy
from surveillance.cards.models import Place, Pouch
from surveillance.cards.operations import stock_pouches
from tables.floor.models import Table

MOST_BUTTONS = 8


@dataclass(frozen=True)
class Step:
    title: str
    detail: str
    done: bool
    # (label, address)
    links: list[tuple[str, str]] = field(default_factory=list)
    # Each gets a button by which to choose a PIN on the spot.
    people: list[Staff] = field(default_factory=list)


def steps(viewer: Staff) -> list[Step]:
    staff = list(active_staff().select_related("account"))
    tables = list(Table.objects.filter(active=True).select_related("wheel"))
    found = [] if House.get().practice else [_recovery_key(viewer), _second_copy()]
    found += [_tables(tables), _staff(staff), _pins(staff)]
    if wheels := [table for table in tables if table.has_wheel]:
        found.append(_seals(wheels))
    if any(table.packs for table in tables):
        found.append(_pouches(viewer))
    detail = "Then the pit board shows each table's next step."
    return [
        *found,
        Step(
            "Start the gaming day",
            detail,
            Day.objects.exists(),
            [("Start the day", _do("start-day", next=reverse("board")))],
        ),
    ]


def _do(code: str, **query: str) -> str:
    return reverse("submission", args=[code]) + (f"?{urlencode(query)}" if query else "")


def _recovery_key(viewer: Staff) -> Step:
    links = [("Keep the key", reverse("recovery-key"))] if viewer.holds(CASINO_MANAGERS) else []
    detail = "A casino manager prints the key that opens the backups. Until then they are not encrypted."
    return Step("Keep the recovery key", detail, recovery.is_kept(), links)


def _tables(tables: list[Table]) -> Step:
    links = [("Chips and notes", reverse("setup-chips")), ("Tables", reverse("setup-tables"))]
    detail = "Add a currency with its chips and notes, then a table with the par of its float."
    return Step("Tables and floats", detail, bool(tables), links)


def _staff(staff: list[Staff]) -> Step:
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
    links = [("Add a person", _do("add-staff")), ("Import a spreadsheet", reverse("setup-import"))]
    return Step("Staff", f"Opening a table also takes: {', '.join(lacking)}.", not lacking, links)


def _pins(staff: list[Staff]) -> Step:
    without = [p for p in staff if p.holds(WORKERS) and not hashing.pin_is_usable(p.account.pin_hash)]
    links = [(f"All {len(without)} without a PIN", f"{reverse('setup-staff')}?show=no-pin")]
    return Step(
        "Each person chooses a PIN",
        "Tap a name and hand them this screen. For someone who is not here, get a link under Staff.",
        len(staff) > 1 and not without,
        links if len(without) > MOST_BUTTONS else [],
        without[:MOST_BUTTONS],
    )


def _seals(wheels: list[Table]) -> Step:
    unknown = [table.name for table in wheels if not hasattr(table, "wheel")]
    links = [(f"Seals on {name}", _do("seals-setup", table=name, next=reverse("setup"))) for name in unknown]
    return Step("Seals now on each wheel", "The first unsealing is checked against them.", not unknown, links)


def _pouches(viewer: Staff) -> Step:
    stocked = Pouch.objects.exclude(place=Place.CANCELLED).exists()
    links = [("Enter the pouches", _do("pouch-stock", next=reverse("setup")))]
    detail = "A card table opens with a pouch. Surveillance takes them into its store, and issues them."
    return Step("Card pouches", detail, stocked, links if viewer.holds(stock_pouches.roles) else [])


def _second_copy() -> Step:
    copy = second_copy()
    return Step(
        "A second copy of the backups",
        "On another disk or machine, so that losing this one costs at most an hour.",
        bool(copy and not copy.shares_disk),
        [("Choose where it goes", reverse("setup-second-copy"))],
    )
