"""What is left before a day's sign-off, each thing with a link to its remedy: `{% load checklists %}`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import ngettext

from casino.house.models import Day, Staff
from casino.records.record_types import may_read
from casino.web.access import staff_of
from casino.web.links import Link
from casino.web.submissions import MOST_IN_A_ROUND
from floats.count.queries import waiting_boxes
from office.board.links import Linker
from office.board.steps import RESEAL, Step
from office.days import queries
from office.days.queries import NOT_PLAYED, STILL_OPEN, UNSIGNED, Obstacle
from surveillance.keys.queries import out_since
from tables.floor.models import Phase, Table

register = template.Library()
CLOSE, COUNT = Step("Close", "closing"), Step("Count", "shift-count")
# By the kind of loose end.
REMEDIES = {
    "float_left_out": Step("Exchange to par", "exchange"),
    "unsealed": Step("Seal wheel", "seal-placing"),
    "seal": Step("Read seals again", "seal-removal"),
    "cards_left_out": RESEAL,
}


class Check(NamedTuple):
    text: str
    # One for each thing left to do. Its URL is empty for someone who may not do it.
    remedies: list[Link]
    # Pages that do several of them at once.
    rounds: Sequence[Link] = ()


@dataclass(frozen=True)
class Checklist:
    required: list[Check]
    # These do not stop the sign-off. They become exceptions.
    advised: list[Check]

    @property
    def is_ready(self) -> bool:
        return not any(check.remedies for check in self.required)

    @property
    def has_loose_ends(self) -> bool:
        return any(check.remedies for check in self.advised)


@register.simple_tag
def sign_off_checklist(request: HttpRequest, day: Day) -> Checklist:
    staff = staff_of(request)
    linker = Linker(staff.roles, request.get_full_path())
    return Checklist(_required(day, staff, linker), _advised(day, linker))


def _required(day: Day, staff: Staff, linker: Linker) -> list[Check]:
    found = queries.obstacles(day)
    playing = [each.table for each in found if each.kind == STILL_OPEN and each.table]
    steps = {table: _ending(table, day.date) for table in playing}
    tables = [_at_table(table, step, linker) for table, step in steps.items()]
    forms = [_signing(each, staff, linker) for each in found if each.kind == UNSIGNED]
    board = [Link("Pit board", reverse("board"))]
    return [
        *(Check(each.text, board) for each in found if each.kind == NOT_PLAYED),
        _check(
            tables, "No table is still open", "%d table is still open", "%d tables are still open"
        )._replace(rounds=list(_rounds(steps, linker))),
        _check(
            forms,
            "Every form is signed",
            "%d form is to be signed or voided",
            "%d forms are to be signed or voided",
        ),
    ]


def _advised(day: Day, linker: Linker) -> list[Check]:
    boxes = [
        Link(f"Count box {box}", linker.submission("soft-count", box=box.pk))
        for box in waiting_boxes().filter(day=day).order_by("pk")
    ]
    tables, left = Table.objects.in_bulk(), []
    for end in queries.left_at_tables(day):
        if end.table:
            step, table = REMEDIES[end.kind], tables[end.table]
            left.append(Link(f"{step.label} ({table})", linker.step(step, table=table.name)))
    out = [Link(f"Take back {key}", linker.submission("key-return", keys=key.name)) for key in out_since(day)]
    return [
        *([_check(out, "", "%d key is still out", "%d keys are still out")] if out else []),
        _check(
            boxes,
            "No drop box is waiting to be counted",
            "%d drop box is not counted",
            "%d drop boxes are not counted",
        ),
        _check(
            left,
            "Nothing is left out at a closed table",
            "%d float, wheel or pouch is left out",
            "%d floats, wheels or pouches are left out",
        ),
    ]


def _check(remedies: list[Link], done: str, one: str, many: str) -> Check:
    return Check(ngettext(one, many, len(remedies)) % len(remedies) if remedies else done, remedies)


def _ending(table: Table, day: date) -> Step | None:
    """A table is counted into the next day once its pit has moved on. Until then it is closed."""
    if table.phase != Phase.OPEN or table.lid_locked:
        return None
    return COUNT if table.pit.shift and table.pit.shift.day.date > day else CLOSE


def _at_table(table: Table, step: Step | None, linker: Linker) -> Link:
    if step and linker.may_take(step):
        return Link(f"{step.label} {table}", linker.step(step, table=table.name))
    return Link(f"Go to {table}", linker.to(reverse("table", args=[table.pk])))


def _rounds(steps: Mapping[Table, Step | None], linker: Linker) -> Iterator[Link]:
    for step in (CLOSE, COUNT):
        names = tuple(table.name for table, own in steps.items() if own == step)[:MOST_IN_A_ROUND]
        if len(names) > 1 and linker.may_take(step):
            yield Link(
                f"{step.label} {len(names)} tables together", linker.round(step.submission, table=names)
            )


def _signing(obstacle: Obstacle, staff: Staff, linker: Linker) -> Link:
    record = obstacle.record
    assert record
    label = f"{record} ({obstacle.table})" if obstacle.table else str(record)
    return Link(label, linker.record(record.pk) if may_read(staff, record) else "")
