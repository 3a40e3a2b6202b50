"""Uploading a round log, within limits that suit a server which the tables are using."""

from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from rest_framework import serializers

from casino.house.models import Day, long_date
from casino.house.queries import clock_day
from casino.records import cells
from casino.refusals import Invalid
from casino.rounds.log import LAYOUT
from casino.tabular import Choices, Importer, Unusable
from casino.web.imports import Import, Preview, Upload, choices_in
from surveillance.audit import operations, queries
from surveillance.audit.files import UPLOAD_BOUNDS, open_log
from surveillance.audit.models import RoundLog
from surveillance.audit.placing import YEARS, Floor
from surveillance.audit.serializers import RoundLogSerializer
from tables.floor.models import Table
from tables.floor.serializers import TableField


class RoundLogUpload(Upload):
    table = TableField(required=False, help_text="For rows that name no table.")
    day = serializers.DateField(
        required=False,
        help_text="The gaming day, for rows that give no date.",
        error_messages={"invalid": "Give a date like 2026-03-14."},
    )


class UploadLog(Import):
    """Upload a round log as `multipart/form-data`. It is audited in the background: follow its `stage`."""

    path, preview_path, schema_name = "round-log-uploads", "round-log-previews", "round-log-upload"
    title, operation, Input = "Upload a round log", operations.keep_log, RoundLogUpload
    layout, template, takes_bad_rows = replace(LAYOUT, bounds=UPLOAD_BOUNDS), "audit/preview.html", True

    class Output(serializers.Serializer):
        log = RoundLogSerializer()
        repeated = serializers.BooleanField(help_text="The file was here already. `log` is that upload.")

    def tables(self) -> list[str]:
        return list(Table.objects.values_list("name", flat=True))

    def read(self, importer: Importer, preview: Preview) -> RoundLog:
        if known := RoundLog.objects.filter(digest=preview.digest).first():
            importer.choices = Choices(**known.all_choices)
            importer.report.note(f"{_already(known)} To read it another way, remove it first.")
            # It is answered as a repeat, however its audit went.
            with suppress(Unusable), open_log(Floor(known), importer) as audit:
                audit.preview()
            importer.report.questions.clear()
            return known
        log = _new_log(preview)
        with open_log(Floor(log), importer) as audit:
            _check_placed(log, audit.columns)
            audit.preview()
        return log

    def save(self, preview: Preview) -> dict[str, Any]:
        log, is_new = preview.found, preview.found.pk is None
        kept = operations.keep_log(replace(preview.ctx, key=None), log=log, content=preview.content)
        return {"log": queries.logs().get(pk=kept.pk), "repeated": not (is_new and kept is log)}

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        return _already(answer["log"]) if answer["repeated"] else "", answer["log"].get_absolute_url()


def _new_log(preview: Preview) -> RoundLog:
    day, now, choices = preview.data.get("day"), preview.ctx.now, choices_in(preview.data)
    latest = max(clock_day(now), Day.objects.values_list("date", flat=True).last() or date.min)
    if day and not date(YEARS[0], 1, 1) <= day <= latest:
        raise Invalid(f"Give a gaming day that has been played. {long_date(day)} has not.", field="day")
    return RoundLog(
        name=preview.name or "log",
        digest=preview.digest,
        size=len(preview.content),
        uploaded_at=now,
        table=preview.data.get("table"),
        day=day,
        date_order=choices.pop("date_order", ""),
        choices=choices,
    )


def _check_placed(log: RoundLog, columns: Set[str]) -> None:
    lacking = {}
    if log.table is None and "table" not in columns:
        lacking["table"] = "The log has no table column. Say which table it is for."
    if log.day is None and not columns & {"time", "date"}:
        lacking["day"] = "The log has no time column. Say which gaming day it is for."
    if lacking:
        raise Invalid(" ".join(lacking.values()), field=next(iter(lacking)))


def _already(log: RoundLog) -> str:
    when = cells.moment(log.uploaded_at).text
    about = ", ".join(filter(None, [str(log.table or ""), long_date(log.day) if log.day else ""]))
    said = f", for {about}" if about else ""
    return f"This file was already uploaded, by {log.uploaded_by} on {when}{said}. It counts once."
