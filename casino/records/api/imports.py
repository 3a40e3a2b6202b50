"""An import's two routes, and the account of the file that both answer with."""

from typing import Any, ClassVar

from django.conf import settings
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema, extend_schema_view, inline_serializer
from rest_framework import parsers, views
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.access import staff_of
from casino.house.models import Staff
from casino.records.acts import Act
from casino.records.api.submitting import Submission, route, valid_input
from casino.records.imports import BadFile, Import, Imported, Preview
from casino.refusals import Invalid
from casino.tabular import MEGABYTE


def _texts(name: str, fields: str, **options: Any) -> s.Serializer:
    return inline_serializer(
        name, {each: s.CharField(allow_blank=True) for each in fields.split()}, many=True, **options
    )


class FileReportSerializer(s.Serializer):
    """How a file was read. Each row that is not empty is used, left out or refused."""

    sheets = s.ListField(child=s.CharField())
    sheets_read = s.ListField(child=s.CharField())
    encoding = s.CharField(allow_blank=True)
    separator = s.CharField(allow_blank=True)
    decimal_mark = s.CharField(allow_blank=True)
    date_order = s.CharField(allow_blank=True)
    header_row = s.IntegerField(allow_null=True)
    columns = _texts("FileColumn", "letter heading example name", help_text="One with no `name` is left out.")
    currencies = s.ListField(child=s.CharField(), help_text="The signs and codes that the file gives.")
    used = s.IntegerField()
    refused = s.IntegerField()
    left_out = inline_serializer(
        "RowsLeftOut",
        {"reason": s.CharField(), "count": s.IntegerField(), "rows": _texts("RowLeftOut", "place text")},
        many=True,
    )
    rows = s.ListField(child=s.DictField(), help_text="The first rows, as they were understood.")
    totals = s.ListField(child=s.DictField())
    problems = s.ListField(child=s.CharField())
    needs = s.ListField(child=s.CharField(), help_text="The fields that the problems ask for.")
    questions = s.DictField(child=s.CharField(), help_text="By the field that answers each.")
    notes = s.ListField(child=s.CharField())


class PreviewSerializer(s.Serializer):
    ready = s.BooleanField(help_text="The file gives no reason to refuse the same call as an import.")
    file = FileReportSerializer()


class ImportView(Submission):
    def post(self, request: Request) -> Response:
        try:
            return super().post(request)
        except BadFile as refusal:
            advice = f" Send `{refusal.choice}`." if refusal.choice else ""
            raise Invalid(refusal.message + advice, field=refusal.field) from None

    def describe(self, answer: Imported, staff: Staff) -> Any:
        return {**super().describe(answer.answer, staff), "file": answer.report.as_json()}


class PreviewView(views.APIView):
    entry: ClassVar[Import]
    Input: ClassVar[type[s.Serializer]]
    Output: ClassVar[type[PreviewSerializer]] = PreviewSerializer
    # Its names in the schema, where they are not the usual ones.
    operation_id: ClassVar[str | None] = None
    input_name = ""

    def post(self, request: Request) -> Response:
        data = valid_input(self.Input, request)
        preview = self.entry.preview(Act(staff_of(request)), data, *self.entry.file(data))
        if preview.refusal and preview.is_hopeless:
            raise preview.refusal
        answer = {"ready": not preview.refusal, "file": preview.report.as_json(), **self.more(preview)}
        return Response(self.Output(answer).data)

    def more(self, preview: Preview) -> dict[str, Any]:
        return {}


def import_paths(
    entry: Import,
    imports: str,
    previews: str,
    *,
    takes_json: bool = False,
    name: str = "",
    view: type[PreviewView] = PreviewView,
) -> list[URLPattern]:
    """`name` is the answer's in the schema, where that is not the route's own."""
    name = name or imports.removesuffix("s")
    takes_form = isinstance(entry.Input().fields["file"], s.FileField)
    # In JSON, base64 makes a file a third larger, and it shares the request with the other fields.
    most_bytes = entry.layout.bounds.file_bytes if takes_form else settings.DATA_UPLOAD_MAX_MEMORY_SIZE * 0.7
    routes: dict[str, type[views.APIView]] = {
        imports: route(entry, entry.Input, name, base=ImportView, also={"file": FileReportSerializer()}),
        previews: _preview_route(entry, imports, view, f"{most_bytes / MEGABYTE:.2g} MB"),
    }
    for each in routes.values():
        json_parser = each.parser_classes[0]
        each.parser_classes = [json_parser] * takes_json + [parsers.MultiPartParser] * takes_form
    return [path(f"{address}/", each.as_view()) for address, each in routes.items()]


def _preview_route(entry: Import, imports: str, view: type[PreviewView], size: str) -> type[PreviewView]:
    # A preview takes no PIN, so the schema needs another name for what it takes.
    given = type(view.input_name or f"{entry.Input.__name__}Preview", (entry.Input,), {})
    described = extend_schema(
        operation_id=view.operation_id,
        summary=f"{entry.title}: a preview",
        description=f"How `{imports}/` would read a file, which may have {size}. Nothing is saved.",
        request=given,
        responses=view.Output,
    )
    own = type(given.__name__, (view,), {"entry": entry, "roles": entry.roles, "Input": given})
    return extend_schema_view(post=described)(own)
