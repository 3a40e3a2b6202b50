"""What an upload takes, the same for its page and its route."""

from typing import Any

from rest_framework import serializers

from casino.records.acts import Act
from casino.records.entries import Entry
from surveillance.audit import operations, queries, reading
from surveillance.audit.models import RoundLog
from surveillance.audit.shapes import RoundLogSerializer
from tables.floor.fields import TableField

_NO_FILE = "Choose the log's file."


class RoundLogUpload(serializers.Serializer):
    file = serializers.FileField(
        allow_empty_file=True,
        help_text=f"A CSV file or a workbook of up to {reading.MOST_MEGABYTES} MB.",
        error_messages={"required": _NO_FILE, "invalid": _NO_FILE, "no_name": _NO_FILE},
    )
    table = TableField(required=False, help_text="For rows that name no table.")
    day = serializers.DateField(
        required=False,
        help_text="The gaming day, for rows that give no date.",
        error_messages={"invalid": "Give a date like 2026-03-14."},
    )
    date_order = serializers.ChoiceField(
        RoundLog.DateOrder.choices, required=False, help_text="How to read a date like 03/04/2026."
    )


class UploadLog(Entry):
    """Upload a round log as `multipart/form-data`. It is audited in the background: follow its `stage`."""

    title, operation, Input = "Upload a round log", operations.keep_log, RoundLogUpload

    class Output(serializers.Serializer):
        log = RoundLogSerializer()
        repeated = serializers.BooleanField(help_text="The file was here already. `log` is that upload.")

    def perform(self, act: Act, data: dict[str, Any]) -> operations.Uploaded:
        file = data.pop("file")
        done = operations.upload_log(act, name=file.name, content=file.read(reading.MOST_BYTES + 1), **data)
        return operations.Uploaded(queries.logs().get(pk=done.log.pk), done.repeated)
