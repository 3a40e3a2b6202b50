"""What attaching and withdrawing take, the same for their pages and their routes."""

from collections.abc import Mapping
from typing import Any

from django.utils.text import capfirst
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.attachments import files, operations
from casino.records.models import Attachment
from casino.records.models.attachments import MAX_CAPTION
from casino.records.operations import OperationContext
from casino.records.record_types import check_readable, home_of
from casino.web.fields import NumberedRowField, ReasonField, RecordField
from casino.web.submissions import PageOptions, Submission

_NO_FILE = "Choose a photo or a PDF."


class AttachmentField(NumberedRowField):
    model = Attachment


class WithdrawalSerializer(serializers.Serializer):
    by = serializers.CharField(source="by_name")
    at = serializers.DateTimeField()
    reason = serializers.CharField()


class AttachmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    record = serializers.IntegerField(source="record_id")
    name = serializers.CharField()
    caption = serializers.CharField(allow_blank=True)
    media_type = serializers.CharField(help_text="As found from its content.")
    size = serializers.IntegerField(help_text="In bytes.")
    sha256 = serializers.CharField()
    by = serializers.CharField(source="by_name")
    at = serializers.DateTimeField()
    withdrawal = WithdrawalSerializer(allow_null=True)


class AttachmentUpload(serializers.Serializer):
    record = RecordField()
    file = serializers.FileField(
        allow_empty_file=True,
        help_text=f"{capfirst(files.KINDS)}, of up to {files.MOST_MEGABYTES} MB.",
        error_messages={"required": _NO_FILE, "invalid": _NO_FILE, "no_name": _NO_FILE},
    )
    caption = serializers.CharField(max_length=MAX_CAPTION, required=False, allow_blank=True)


class Attach(Submission):
    """Attach a photo or a PDF to a record whose form carries files. Send it as `multipart/form-data`."""

    path, schema_name = "attachment-uploads", "attachment-upload"
    title, operation = "Attach a file", operations.attach
    Input, Output = AttachmentUpload, AttachmentSerializer

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        sent = data.pop("file")
        file = files.inspect(sent.name, sent.read(files.MOST_BYTES + 1))
        return operations.attach(ctx, file=file, **data)


class WithdrawAttachment(Submission):
    """Strike out a file that was attached in error. It stays listed, and stays in the journal."""

    code, path = "attachment-withdrawal", "attachment-withdrawals"
    title, button = "Withdraw a file", "Withdraw it"
    operation = operations.withdraw_attachment
    subject = ("attachment",)
    Output = AttachmentSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        attachment = AttachmentField()
        reason = ReasonField(help_text="It stays listed, and managers and surveillance can still open it.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        attachment = given["attachment"]
        check_readable(staff, attachment.record)
        return PageOptions(facts=[("Attached to", str(attachment.record)), ("By", attachment.by_name)])

    def after(self, answer: Any) -> str | None:
        return f"{home_of(answer.record)}#files"
