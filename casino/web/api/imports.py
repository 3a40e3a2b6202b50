"""The views of an import's two routes, and the account of the file that both answer with."""

from typing import Any, ClassVar

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Staff
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.web.access import staff_of
from casino.web.api.base import SubmissionView, validated_body
from casino.web.imports import BadFile, Import, Imported, Preview


def _texts(name: str, fields: str, **options: Any) -> serializers.Serializer:
    return inline_serializer(
        name, {each: serializers.CharField(allow_blank=True) for each in fields.split()}, many=True, **options
    )


class FileReportSerializer(serializers.Serializer):
    """How a file was read. Each row that is not empty is used, left out or refused."""

    sheets = serializers.ListField(child=serializers.CharField())
    sheets_read = serializers.ListField(child=serializers.CharField())
    encoding = serializers.CharField(allow_blank=True)
    separator = serializers.CharField(allow_blank=True)
    decimal_mark = serializers.CharField(allow_blank=True)
    date_order = serializers.CharField(allow_blank=True)
    header_row = serializers.IntegerField(allow_null=True)
    columns = _texts("FileColumn", "letter heading example name", help_text="One with no `name` is left out.")
    currencies = serializers.ListField(
        child=serializers.CharField(), help_text="The signs and codes that the file gives."
    )
    used = serializers.IntegerField()
    refused = serializers.IntegerField()
    left_out = inline_serializer(
        "RowsLeftOut",
        {
            "reason": serializers.CharField(),
            "count": serializers.IntegerField(),
            "rows": _texts("RowLeftOut", "place text"),
        },
        many=True,
    )
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="The first rows, as they were understood."
    )
    totals = serializers.ListField(child=serializers.DictField())
    problems = serializers.ListField(child=serializers.CharField())
    needs = serializers.ListField(
        child=serializers.CharField(), help_text="The fields that the problems ask for."
    )
    questions = serializers.DictField(
        child=serializers.CharField(), help_text="By the field that answers each."
    )
    notes = serializers.ListField(child=serializers.CharField())


class PreviewSerializer(serializers.Serializer):
    ready = serializers.BooleanField(
        help_text="The file gives no reason to refuse the same call as an import."
    )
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
    Input: ClassVar[type[serializers.Serializer]]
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
