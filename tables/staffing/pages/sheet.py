"""A sheet that is typed a character a cell. It sends back what it showed, so only what was typed is saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.core.paginator import Page
from django.http import HttpRequest

from casino.house.models import Staff
from casino.house.queries import require
from casino.house.roles import PIT_LEADERS
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.web.access import staff_of
from casino.web.forms import submission_key
from casino.web.pagination import paginate

# A month of this many stays within the number of fields that a request may have.
ROWS_A_PAGE = 100
Row = TypeVar("Row")


@dataclass(frozen=True)
class Typed:
    staff: Staff
    column: int
    was: str
    text: str


@dataclass(frozen=True)
class Cell:
    saved: str
    text: str
    is_wrong: bool = False
    note: str = ""
    tone: str = ""

    @property
    def is_changed(self) -> bool:
        return self.text != self.saved


def typed_cells(request: HttpRequest, width: int) -> list[Typed]:
    if request.method != "POST":
        return []
    require(staff_of(request), PIT_LEADERS)
    return list(_typed(request, width))


def _typed(request: HttpRequest, width: int) -> Iterator[Typed]:
    for staff in Staff.objects.all():
        if (shown := request.POST.get(f"was:{staff.pk}")) is None:
            continue
        texts, before = request.POST.getlist(f"row:{staff.pk}"), shown.split(",")
        if not len(texts) == len(before) == width:
            raise Invalid("The sheet has changed since it was opened. Open it again.")
        for column, (was, text) in enumerate(zip(before, texts, strict=True)):
            if (tidied := text.strip().upper()[:30]) != was:
                yield Typed(staff, column, was, tidied)


def act_of(request: HttpRequest) -> OperationContext:
    return OperationContext(staff_of(request), submission_key(request.POST.get("key", "")))


def cells_of(
    staff: Staff, saved: Sequence[str], typed: Sequence[Typed], is_known: Callable[[str], bool]
) -> list[Cell]:
    """What is saved now, with what was typed and could not be saved laid over it."""
    theirs = {each.column: each.text for each in typed if each.staff == staff}
    return [
        Cell(text, theirs.get(column, text), column in theirs and not is_known(theirs[column]))
        for column, text in enumerate(saved)
    ]


def page_of(request: HttpRequest, rows: Sequence[Row]) -> "Page[Row]":
    return paginate(request, rows, ROWS_A_PAGE)
