"""Importing the daily results of the years before Pitbook. A wrong import is withdrawn by voiding it."""

from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone

from casino.house.models import House, long_date
from casino.house.queries import first_day
from casino.house.roles import MANAGERS
from casino.records import journal
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Refused
from casino.tabular import bare
from office.results.figures import Row, grouped
from office.results.models import ImportedResult, ResultImport
from office.results.queries import import_behind
from office.results.record_types import ResultImportType
from office.results.spans import Span


@dataclass(frozen=True)
class Batch:
    """What the import writes."""

    name: str
    digest: str
    rows: list[Row]

    @property
    def span(self) -> Span:
        return Span(min(row.date for row in self.rows), max(row.date for row in self.rows))


def cut_off(now: datetime | None = None) -> date:
    """Only days before this one can be imported."""
    return first_day() or timezone.localdate(now, House.get().zone)


def clashes(batch: Batch) -> list[str]:
    """A table's day is imported once."""
    known = {(day, bare(table)): record for (day, table), record in import_behind(batch.span).items()}
    repeated = [row for row in batch.rows if (row.date, bare(row.table)) in known]
    return [
        f"{record} already holds {len(own):,} of these results, from {own[0].table} on "
        f"{long_date(own[0].date)}. Withdraw it, or take them out of the file."
        for record, own in grouped(repeated, lambda row: known[row.date, bare(row.table)]).items()
    ]


@operation(MANAGERS, pin=Pin.EACH_TIME)
def import_results(ctx: OperationContext, *, batch: Batch) -> Record:
    span = batch.span
    if span.until >= cut_off(ctx.now):
        raise Refused(f"Only days before {long_date(cut_off(ctx.now))} can be imported.", field="file")
    if found := clashes(batch):
        raise Refused(found[0], field="file")
    count = len(batch.rows)
    record = issue(
        ctx,
        ResultImportType,
        RecordScope(None),
        summary=f"{count:,} daily result{'s' * (count > 1)} from {batch.name}, {span}",
        body=ResultImport(
            file_name=batch.name, file_digest=batch.digest, since=span.since, until=span.until, results=count
        ),
    )
    for row in batch.rows:
        figures = {name: getattr(row, name) for name in ("date", "table", "game", "drop", "win")}
        journal.add(ImportedResult(record=record, currency_id=row.currency, **figures))
    return record
