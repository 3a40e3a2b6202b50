"""What an import takes and answers, the same for its page and its routes."""

from typing import Any

from rest_framework import serializers

from casino.records.acts import Act
from casino.records.entries import Entry
from casino.records.models import Record
from office.analysis import operations
from office.analysis.importing import preview
from office.analysis.importing.cells import DAY_FIRST, MONTH_FIRST
from office.analysis.importing.layout import MEGABYTE, MOST_BYTES, refuse
from office.setup.entries.base import CurrencyField
from surveillance.audit.findings import storable

DATE_ORDERS = [(DAY_FIRST, "Day first"), (MONTH_FIRST, "Month first")]
_NO_FILE = "Choose the file of results."


class ReadingOptions(serializers.Serializer):
    currency = CurrencyField(required=False, help_text="For rows of a former table that give no currency.")
    date_order = serializers.ChoiceField(
        DATE_ORDERS, required=False, help_text="How to read a date like 03/04/2025."
    )


class ResultsUpload(ReadingOptions):
    file = serializers.FileField(
        allow_empty_file=True,
        help_text=f"A CSV file or a workbook of up to {MOST_BYTES // MEGABYTE} MB.",
        error_messages={"required": _NO_FILE, "invalid": _NO_FILE, "no_name": _NO_FILE},
    )


def previewed(data: dict[str, Any]) -> tuple[preview.Preview, bytes]:
    options = dict(data)
    file = options.pop("file")
    content = file.read(MOST_BYTES + 1)
    return preview.read(content, name=storable(file.name.strip(), 100) or "results", **options), content


def carry_out(act: Act, found: preview.Preview) -> Record:
    """Clashes are left to the operation, which first answers a submission that it has seen before."""
    if found.faults:
        raise refuse(" ".join(found.problems))
    return operations.import_results(act, batch=found.batch)


class ImportResults(Entry):
    """Import earlier daily results, as `multipart/form-data`. Void the record to withdraw them."""

    title, operation, Input = "Import earlier results", operations.import_results, ResultsUpload

    def perform(self, act: Act, data: dict[str, Any]) -> Record:
        return carry_out(act, previewed(data)[0])
