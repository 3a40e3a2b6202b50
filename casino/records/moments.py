"""The order in which things happened. The journal gives it, and a clock only for what was kept on paper."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from django.db.models import Q, QuerySet

Item = TypeVar("Item")
# What `with_originals` needs of each record, besides `done`: the entry in which its money moved, if it has.
COLUMNS = ("pk", "replaces", "paper_number", "happened_at", "entry", "done")


class Moment(NamedTuple):
    at: datetime
    entry: int
    on_paper: bool = False

    def follows(self, other: "Moment") -> bool:
        """A live form follows all that was written before it, whatever the clock said."""
        written_last = self if self.entry > other.entry else other
        if written_last.on_paper or self.entry == other.entry:
            return self.at > other.at
        return written_last is self


def in_order(items: Iterable[Item], moment: Callable[[Item], Moment]) -> list[Item]:
    ordered: list[Item] = []
    for item in sorted(items, key=lambda each: moment(each).entry):
        place = len(ordered)
        while place and moment(ordered[place - 1]).follows(moment(item)):
            place -= 1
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
