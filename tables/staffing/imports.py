"""Importing a month's rota."""

from typing import Any

from django.urls import reverse

from casino.tabular import Importer
from casino.web.imports import Import, Preview, Upload
from tables.staffing.models import RotaMonth
from tables.staffing.operations.rota import write_rota
from tables.staffing.rota_file import LAYOUT, RotaFile
from tables.staffing.serializers import ChangedSerializer, MonthField


class RotaUpload(Upload):
    month = MonthField()


class ImportRota(Import):
    """Import a month's rota, sent as `multipart/form-data`. One bad cell refuses the whole file."""

    path, preview_path, schema_name = "rota-imports", "rota-import-previews", "rota-import"
    title, operation, Input, Output = "Import a rota", write_rota, RotaUpload, ChangedSerializer
    layout, template = LAYOUT, "staffing/import_preview.html"

    def read(self, importer: Importer, preview: Preview) -> RotaFile:
        return RotaFile(importer, preview.data["month"])

    def state(self, found: RotaFile | None) -> object:
        return found and [row.letters for row, _ in found.rows]

    def save(self, preview: Preview) -> list[RotaMonth]:
        return write_rota(preview.ctx, cells=preview.found.cells())

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        return "The rota is saved.", f"{reverse('rota')}?month={preview.data['month']:%Y-%m}"
