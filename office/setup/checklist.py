"""What a new house has still to do, from its first start to the sign-off of its first day."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.urls import reverse
from django.utils.text import get_text_list

from casino.backup import recovery
from casino.house import hashing
from casino.house.models import Currency, Day, Denomination, House, Staff
from casino.house.queries import active_staff
from casino.house.roles import CASINO_MANAGERS, WORKERS, Role
from casino.records.record_types import RECORD_TYPES
from casino.records.slots import Vacancies
from floats.count.operations import count_slots
from office.safeguards.queries import second_copy
from surveillance.cards.models import IN_USE, Pouch
from surveillance.cards.operations import stock_pouches
from tables.floor.models import Table

MOST_BUTTONS = 8


@dataclass(frozen=True)
class ChecklistStep:
    title: str
    detail: str
    done: bool
    # (label, URL)
    links: list[tuple[str, str]] = field(default_factory=list)
    # Each gets a button by which to choose a PIN on the spot.
    people: list[Staff] = field(default_factory=list)
    # A list that follows the detail.
    points: list[str] = field(default_factory=list)


def checklist(viewer: Staff) -> list[ChecklistStep]:
    staff = list(active_staff().select_related("account"))
    tables = list(Table.objects.filter(active=True).select_related("wheel"))
    found = [] if House.get().practice else [_recovery_key_step(viewer), _second_copy_step()]
    found += [_tables_step(tables), _staff_step(staff, tables), _pins_step(staff)]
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
        _sign_off_step(),
    ]


def _sign_off_step() -> ChecklistStep:
    day = Day.objects.first()
    return ChecklistStep(
        "Close, count and sign off the first day",
        "Close each table from the pit board. Two counters count its box, and a manager signs off.",
        Day.objects.exclude(signed_off=None).exists(),
        [("See what is left", _submission_url("sign-off", day=day.date.isoformat()))] if day else [],
    )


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
    with_notes = Denomination.objects.filter(kind=Denomination.Kind.NOTE, active=True).values("currency")
    played = Currency.objects.filter(pk__in=[table.currency_id for table in tables])
    if without := [currency.code for currency in played.exclude(pk__in=with_notes)]:
        detail = f"A drop box is counted note by note. Add the notes of {get_text_list([*without], 'and')}."
    return ChecklistStep("Tables and floats", detail, bool(tables) and not without, links)


def _staff_step(staff: list[Staff], tables: list[Table]) -> ChecklistStep:
    lacking = staff_lacking(staff, tables)
    links = [
        ("Add a person", _submission_url("add-staff")),
        ("Import a spreadsheet", reverse("setup-import")),
    ]
    detail = "Nobody signs a form twice, so a day from opening to sign-off also takes:"
    points = [
        f"{each.role.label}{' (outside the pit staff)' * each.outside_pit}: "
        f"{each.number} more, for the {each.form.lower()}"
        for each in lacking
    ]
    return ChecklistStep("Staff for a whole day", detail, not lacking, links, points=points)


class Lacking(NamedTuple):
    role: Role
    number: int
    # The title of the first form that cannot be signed without them.
    form: str
    outside_pit: bool


def staff_lacking(staff: Sequence[Staff], tables: Sequence[Table]) -> list[Lacking]:
    """Whom the house needs besides, to fill every place on a day's forms under its choice of signers."""
    house, people, found = House.get(), list(staff), []
    codes = ["opening", "float_issue", "fill", "credit", "closing_sheet", "exchange", "sign_off"]
    codes += ["seal_removal", "seal_placing"] * any(table.has_wheel for table in tables)
    codes += ["card_book", "card_check"] * any(table.packs for table in tables)
    forms = [(RECORD_TYPES[code].title, RECORD_TYPES[code].slots_in(house)) for code in codes]
    # The count comes early, because a counter can also be a slip's runner.
    forms.insert(1, (RECORD_TYPES["soft_count"].title, count_slots()))
    for title, slots in forms:
        empty = Vacancies(slots, {}, (), people).unfillable()
        # Of the roles that a place is for, the most junior.
        wanted = [([role for role in Role if role in slot.roles][-1], bool(slot.barred)) for slot in empty]
        people += [Staff(pk=-len(people) - n, role_codes=role) for n, (role, _) in enumerate(wanted)]
        found += [Lacking(role, number, title, barred) for (role, barred), number in Counter(wanted).items()]
    return found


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
    stocked = Pouch.objects.filter(place__in=IN_USE).exists()
    links = [("Enter the pouches", _submission_url("pouch-stock", next=reverse("setup")))]
    detail = "A card table opens with a pouch. Surveillance takes them into its store, and issues them."
    return ChecklistStep("Card pouches", detail, stocked, links if viewer.holds(stock_pouches.roles) else [])


def _submission_url(code: str, **query: str) -> str:
    return reverse("submission", args=[code], query=query)
