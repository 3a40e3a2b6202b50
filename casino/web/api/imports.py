"""The views of an import's two routes, and the account of the file that both answer with."""

from typing import Any, ClassVar

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Staff
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.web.access import staff_of
from casino.web.api.base import SubmissionView, validated_body
from casino.web.imports import BadFile, Import, Imported, Preview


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


class ImportView(SubmissionView):
    def post(self, request: Request) -> Response:
        try:
            return super().post(request)
        except BadFile as refusal:
            advice = f" Send `{refusal.choice}`." if refusal.choice else ""
            raise Invalid(refusal.message + advice, field=refusal.field) from None

    def describe(self, answer: Imported, staff: Staff) -> Any:
        return {**super().describe(answer.answer, staff), "file": answer.report.as_json()}


class PreviewView(views.APIView):
    submission: ClassVar[Import]
    Input: ClassVar[type[s.Serializer]]
    Output: ClassVar[type[PreviewSerializer]] = PreviewSerializer
    # Its names in the schema, where they are not the usual ones.
    operation_id: ClassVar[str | None] = None
    input_name = ""

    def post(self, request: Request) -> Response:
        data = validated_body(self.Input, request)
        preview = self.submission.preview(
            OperationContext(staff_of(request)), data, *self.submission.file(data)
        )
        if preview.refusal and preview.is_hopeless:
            raise preview.refusal
        answer = {"ready": not preview.refusal, "file": preview.report.as_json(), **self.more(preview)}
        return Response(self.Output(answer).data)

    def more(self, preview: Preview) -> dict[str, Any]:
        return {}
