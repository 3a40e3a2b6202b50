"""The daily results that were imported from the years before Pitbook."""

from datetime import date
from typing import Any

from django.db.models import QuerySet, Value

from casino.house.queries import first_day
from casino.records.models import Record, in_effect
from office.results.figures import IMPORTED
from office.results.models import ImportedResult, ResultImport
from office.results.record_types import ResultImportType
from office.results.spans import Span


def imports() -> QuerySet[ResultImport]:
    """Newest first, withdrawn ones too."""
    return ResultImport.objects.select_related("record__standing").order_by("-record")


def imports_in_effect(as_of: int | None = None) -> QuerySet[ResultImport]:
    # Naming the form lets SQLite find these few without reading every record's standing.
    return imports().filter(in_effect(as_of, through="record"), record__form=ResultImportType.code)


def imported_rows(*, before: date | None, as_of: int | None = None) -> QuerySet[Any]:
    """With the columns of a `Row`. From the first gaming day on, `before`, play takes an import's place."""
    standing = list(imports_in_effect(as_of).values_list("record", flat=True))
    found = ImportedResult.objects.filter(record__in=standing, date__lt=before or date.max)
    return found.annotate(shift=Value(""), basis=Value(IMPORTED))


def import_behind(span: Span) -> dict[tuple[date, str], Record]:
    """By date and table."""
    found = imported_rows(before=first_day()).filter(date__range=span.ends)
    records = {each.record.pk: each.record for each in imports_in_effect()}
    return {(day, table): records[key] for day, table, key in found.values_list("date", "table", "record")}
