"""Whoever writes a seal's number in a remark learns from the mask that it is right, so that is reported."""

from collections.abc import Sequence

from django.db.models import Model, Q
from django.dispatch import receiver

from casino.house.roles import MANAGERS, Role, only
from casino.records import journal, notices
from casino.records.models import Record, Status
from surveillance.seals.models import Seal, SealLine
from tables.floor.models import Table


@receiver(journal.hidden_number_written)
def report(found: Sequence[tuple[Model, set[str]]], **_: object) -> None:
    """It only adds an alert: a refusal would say that the number is right, and leave no trace."""
    by = journal.current().by
    if by is None:
        return
    # Or an operator could acknowledge their own.
    to = MANAGERS if by.holds({Role.SURVEILLANCE}) else only(Role.SURVEILLANCE)
    for row, numbers in found:
        record = row if isinstance(row, Record) else getattr(row, "record", None)
        for table in _tables_with(numbers):
            text = (
                f"The number of a seal on {table} is in a remark entered on the screen of {by}, "
                "who can tell that from the mask. If it was a guess, have the seals changed."
            )
            if not notices.open_notices().filter(kind="seal_in_remark", text=text).exists():
                notices.alert("seal_in_remark", text, to=to, record=record)


def _tables_with(numbers: set[str]) -> list[Table]:
    on_wheels = Seal.objects.filter(in_place=True, number__in=numbers).values("wheel")
    unsigned = SealLine.objects.filter(record__standing__status=Status.PENDING, number__in=numbers)
    return list(Table.objects.filter(Q(pk__in=on_wheels) | Q(pk__in=unsigned.values("record__table"))))
