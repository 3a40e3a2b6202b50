"""The order in which things happened. The journal gives it, and a clock only for what was kept on paper."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from django.db.models import Q, QuerySet

from casino.records.issuing import CLOCK_SLACK

Item = TypeVar("Item")
# What `with_originals` needs of each record, besides `done`: the entry in which its money moved, if it has.
COLUMNS = ("pk", "replaces", "paper_number", "happened_at", "recorded_at", "entry", "done")


class Moment(NamedTuple):
    at: datetime
    entry: int
    # When it was entered from paper. None for a live form.
    entered_at: datetime | None = None

    @classmethod
    def of(cls, original: Any, *, at: datetime | None = None, entry: int | None = None) -> "Moment":
        """Of a record, or a row with `COLUMNS`: by default, when it happened and where it was written."""
        entered_at = original.recorded_at if original.paper_number else None
        return cls(at or original.happened_at, entry or original.entry, entered_at)

    def follows(self, other: "Moment") -> bool:
        """A live form follows all that was written before it, whatever the clock said."""
        first, last = (other, self) if self.entry > other.entry else (self, other)
        if self.entry == other.entry or (last.entered_at and not first.is_misdated_for(last)):
            return self.at > other.at
        return last is self

    def is_misdated_for(self, paper: "Moment") -> bool:
        """Written before that paper was entered, and dated later, so its time says nothing."""
        return paper.entered_at is not None and self.at > paper.entered_at + CLOCK_SLACK


def in_order(items: Iterable[Item], moment: Callable[[Item], Moment]) -> list[Item]:
    ordered: list[Item] = []
    for item in sorted(items, key=lambda each: moment(each).entry):
        own, place = moment(item), len(ordered)
        for index in reversed(range(place)):
            if moment(ordered[index]).follows(own):
                place = index
            elif not moment(ordered[index]).is_misdated_for(own):
                break
        ordered.insert(place, item)
    return ordered


def with_originals(rows: QuerySet[Any, Any], wanted: Q) -> list[tuple[Any, Any]]:
    """Each wanted record, with the version of it that says when its money moved.

    That is the last one from paper or, with none, the first that was done. `rows` are named and unfiltered.
    """
    found = list(rows.filter(wanted).order_by("pk"))
    known = {row.pk: row for row in found}
    while missing := {row.replaces for row in known.values()} - {None, *known}:
        known |= {row.pk: row for row in rows.filter(pk__in=missing)}
    return [(row, _original(row, known)) for row in found]


def _original(row: Any, known: Mapping[int, Any]) -> Any:
    original = row
    while row.replaces and not row.paper_number:
        row = known[row.replaces]
        if row.paper_number or row.done is not None:
            original = row
    return original
