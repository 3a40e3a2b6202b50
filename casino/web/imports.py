"""A submission that reads a spreadsheet. One declaration gives its preview page and its two routes."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from io import BytesIO
from typing import Any, ClassVar

from django.core.files import File
from rest_framework import serializers

from casino.house.models import House
from casino.records.journal import storable
from casino.records.models import JournalEntry
from casino.records.operations import OperationContext
from casino.refusals import Invalid, Refused
from casino.rules.money import NUMBER_FORMATS
from casino.tabular import Choices, Importer, Layout, Report, Unusable
from casino.tabular.layouts import COUNT, LEAVE_OUT, OPTIONS
from casino.web.submissions import Submission

_COUNT_OR_LEAVE_OUT = {COUNT: "Count them", LEAVE_OUT: "Leave them out"}


class BadFile(Invalid):
    """`choice` is the one that would let the file be read, if any would."""

    def __init__(self, error: Unusable) -> None:
        super().__init__(storable(str(error), 5_000), field="file")
        self.choice = error.choice


def _option(name: str, help_text: str) -> serializers.ChoiceField:
    return serializers.ChoiceField(OPTIONS[name], required=False, help_text=help_text)


class Upload(serializers.Serializer):
    file: serializers.Field = serializers.FileField(
        allow_empty_file=True, help_text="A CSV file or a workbook."
    )
    sheet = serializers.CharField(required=False, max_length=100, help_text="The one sheet to read.")
    encoding = serializers.CharField(required=False, max_length=40, help_text="Like `cp1251`.")
    decimal_mark = _option("decimal_mark", "How to read an amount like 1,250.")
    date_order = _option("date_order", "How to read a date like 03/04/2026.")
    header_row = serializers.IntegerField(
        required=False, min_value=0, max_value=1_000, help_text="0 for none."
    )
    columns = serializers.ListField(
        child=serializers.CharField(max_length=120),
        required=False,
        max_length=100,
        help_text="Each like `stake=Einsatz`, `stake=D` or `ignore=Notes`.",
    )
    hidden_rows = _option("hidden_rows", "Needed only for a workbook that has some.")
    sum_rows = _option("sum_rows", "Needed only if a row that names nothing equals its neighbours' sum.")


@dataclass
class Preview:
    ctx: OperationContext
    name: str
    content: bytes
    data: Mapping[str, Any]
    report: Report = field(default_factory=Report)
    # What the import's `read` made of the file.
    found: Any = None
    # Why it cannot be imported as it is, and whether no other choice could change that.
    refusal: Refused | None = None
    is_hopeless: bool = False

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def needs_choices(self) -> bool:
        """Whether it is refused for how the file is read, and not for something that its import asks."""
        choice = self.refusal.choice if isinstance(self.refusal, BadFile) else None
        return choice in ("", *vars(Choices())) and choice not in self.report.questions

    @property
    def is_repeat(self) -> bool:
        return bool(self.ctx.key) and JournalEntry.objects.filter(by=self.ctx.by, key=self.ctx.key).exists()


@dataclass(frozen=True)
class Imported:
    answer: Any
    report: Report


def importer_for(content: bytes, choices: Mapping[str, Any]) -> Importer:
    _, usual_mark = NUMBER_FORMATS[House.get().number_format]
    return Importer(BytesIO(content), Choices(**choices), usual_mark)


def choices_in(data: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: data[each.name] for each in fields(Choices) if data.get(each.name, "") not in ("", [])}


class Import(Submission):
    """Its `Input` extends `Upload`. The file is read before the write lock is taken."""

    # POST /api/v1/<preview_path>/ says how `path` would read a file.
    preview_path: ClassVar[str]
    layout: ClassVar[Layout]
    # It extends `imports/preview.html`.
    template: ClassVar[str]
    # Whether it goes ahead in spite of rows that cannot be read.
    takes_bad_rows: ClassVar[bool] = False
    # What its page may have to ask, by the field that answers: what it is about, and the answers.
    questions: ClassVar[dict[str, tuple[str, dict[str, str]]]] = {
        "hidden_rows": ("Hidden rows", _COUNT_OR_LEAVE_OUT),
        "sum_rows": ("Rows that equal the sum of their neighbours", _COUNT_OR_LEAVE_OUT),
    }

    def read(self, importer: Importer, preview: Preview) -> Any:
        raise NotImplementedError

    def save(self, preview: Preview) -> Any:
        raise NotImplementedError

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        """What the page then says, and where it goes."""
        raise NotImplementedError

    def state(self, found: Any) -> object:
        """What the preview was drawn from, besides the file. It is shown again if that has moved."""
        return None

    def upload(self, file: "File[bytes]") -> tuple[str, bytes]:
        """Its name, and enough of it to tell if it is too large."""
        return file.name or "", file.read(self.layout.bounds.file_bytes + 1)

    def file(self, data: Mapping[str, Any]) -> tuple[str, bytes]:
        """As a route is given it."""
        return self.upload(data["file"])

    def preview(self, ctx: OperationContext, data: Mapping[str, Any], name: str, content: bytes) -> Preview:
        preview, is_read = Preview(ctx, storable(name.strip(), 100), content, data), False
        try:
            with importer_for(content, choices_in(data)) as importer:
                preview.report = importer.report
                preview.found, is_read = self.read(importer, preview), True
            preview.report.check(rows=not self.takes_bad_rows)
        except Unusable as error:
            preview.refusal = BadFile(error)
            preview.is_hopeless = not (is_read or error.choice)
            preview.report.stop(error)
        except Refused as refusal:
            preview.refusal = refusal
            preview.report.problems.insert(0, refusal.message)
            preview.report.needs += [refusal.field] if refusal.field and refusal.field != "file" else []
        return preview

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Imported:
        preview = self.preview(ctx, data, *self.file(data))
        if preview.refusal:
            raise preview.refusal
        return Imported(self.save(preview), preview.report)
