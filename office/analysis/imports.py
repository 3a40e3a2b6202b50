"""Importing earlier results."""

from typing import Any

from django.urls import reverse

from casino.house.models import Currency
from casino.records.models import Record
from casino.refusals import Refused
from casino.tabular import Importer
from casino.web.imports import Import, Preview, Upload
from office.analysis import operations
from office.analysis.operations import Batch, clashes
from office.analysis.results_file import LAYOUT, ResultsFile
from office.setup.submissions.base import CurrencyField


class ResultsUpload(Upload):
    currency = CurrencyField(required=False, help_text="For rows of a former table that give no currency.")


class ImportResults(Import):
    """Import earlier daily results, as `multipart/form-data`. Void the record to withdraw them."""

    path, preview_path, schema_name = "result-imports", "result-import-previews", "result-import"
    title, operation, Input = "Import earlier results", operations.import_results, ResultsUpload
    layout, template = LAYOUT, "analysis/import_preview.html"

    def currencies(self) -> list[Currency]:
        return list(Currency.objects.all())

    def read(self, importer: Importer, preview: Preview) -> ResultsFile:
        preview.found = found = ResultsFile(importer, preview.data.get("currency"))
        # A submission that is sent again clashes with itself, and is answered by the operation.
        if found.rows and not preview.is_repeat and (held := clashes(_batch(preview))):
            raise Refused(" ".join(held), field="file")
        return found

    def save(self, preview: Preview) -> Record:
        return operations.import_results(preview.ctx, batch=_batch(preview))

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        return f"Recorded: {answer}. {answer.summary}.", reverse("result-imports")


def _batch(preview: Preview) -> Batch:
    return Batch(preview.name or "results", preview.digest, preview.found.rows)
