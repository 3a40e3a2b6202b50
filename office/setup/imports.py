"""Importing a staff list."""

import base64
from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.refusals import Invalid
from casino.tabular import Importer
from casino.web.api.house import StaffSerializer
from casino.web.imports import Import, Preview, Upload
from office.setup.operations import staff
from office.setup.staff_list import LAYOUT, StaffList


class StaffImport(Upload):
    file = serializers.CharField(allow_blank=True, help_text="A CSV file or a workbook, in base64.")
    preview = serializers.BooleanField(default=False, help_text="Say who would be added, and add nobody.")
    numbers_as_shown = serializers.BooleanField(
        default=False, help_text="Accept staff numbers that look as if they have lost leading zeros."
    )


class ImportStaff(Import):
    """Add everyone on a staff list who is new, or nobody. A refusal names the cells that are wrong."""

    path, preview_path, schema_name = "setup/staff-imports", "setup/staff-import-previews", "import-staff"
    title, operation, Input = "Import staff", staff.import_staff, StaffImport
    layout, template = LAYOUT, "setup/import_preview.html"
    questions = Import.questions | {
        "numbers_as_shown": ("Staff numbers, which can never be changed", {"true": "They are right as shown"})
    }

    class Output(serializers.Serializer):
        preview = serializers.BooleanField()
        added = StaffSerializer(many=True)
        already_there = serializers.IntegerField()
        notes = serializers.ListField(child=serializers.CharField())

    def file(self, data: Mapping[str, Any]) -> tuple[str, bytes]:
        try:
            return "", base64.b64decode("".join(data["file"].split()), validate=True)
        except ValueError:
            raise Invalid("Send the file's bytes in base64.", field="file") from None

    def read(self, importer: Importer, preview: Preview) -> StaffList:
        return StaffList(
            importer, by=preview.ctx.by, numbers_as_shown=preview.data.get("numbers_as_shown", False)
        )

    def save(self, preview: Preview) -> dict[str, Any]:
        people, is_preview = preview.found.people, preview.data.get("preview", False)
        new = [Staff(number=p.number, name=p.name, role_codes=" ".join(p.roles)) for p in preview.found.new]
        added = new if is_preview else staff.import_staff(preview.ctx, people=people)
        return {
            "preview": is_preview,
            "added": added,
            "already_there": len(people) - len(added),
            "notes": preview.report.remarks,
        }

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        count = "1 person" if len(answer["added"]) == 1 else f"{len(answer['added'])} people"
        return f"Added {count}. Each now chooses a PIN.", reverse("setup-staff")
