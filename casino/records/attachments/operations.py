"""Attaching a file to a record, and withdrawing one that was attached in error."""

import hashlib

from casino.house.roles import COMPLIANCE, PIT_DESK, PIT_LEADERS, Role
from casino.records import journal
from casino.records.attachments import queries
from casino.records.attachments.files import MEGABYTE, Inspected, TooLarge
from casino.records.issuing import require_reason
from casino.records.models import Attachment, AttachmentWithdrawal, Record, Status
from casino.records.operations import OperationContext, Pin, operation
from casino.records.record_types import check_readable, record_type_of
from casino.refusals import Refused

MOST_FILES = 20
MOST_MEGABYTES_IN_ALL = 40


def takes_files(record: Record) -> bool:
    return record_type_of(record).takes_files and record.status != Status.VOID


@operation(PIT_DESK | COMPLIANCE | {Role.SURVEILLANCE, Role.CASHIER})
def attach(ctx: OperationContext, *, record: Record, file: Inspected, caption: str = "") -> Attachment:
    check_readable(ctx.by, record)
    if not takes_files(record):
        why = "is void" if record_type_of(record).takes_files else "is not a form that carries files"
        raise Refused(f"{record} {why}, so nothing can be attached to it.", field="record")
    digest = hashlib.sha256(file.content).hexdigest()
    carried = list(queries.listed().filter(record=record, withdrawal=None))
    if same := next((each for each in carried if each.sha256 == digest), None):
        raise Refused(f"{record} already carries that file, as {same}.", field="file")
    if len(carried) >= MOST_FILES:
        raise Refused(f"{record} carries {MOST_FILES} files, which is the most. Withdraw one.", field="file")
    if len(file.content) + sum(each.size for each in carried) > MOST_MEGABYTES_IN_ALL * MEGABYTE:
        raise TooLarge(
            f"The files of {record} would pass {MOST_MEGABYTES_IN_ALL} MB. Attach a smaller copy.",
            field="file",
        )
    return journal.add(
        Attachment(
            record=record,
            name=file.name,
            caption=caption.strip(),
            media_type=file.media_type,
            size=len(file.content),
            sha256=digest,
            by=ctx.by,
            by_name=str(ctx.by),
            at=ctx.now,
            preview=file.preview,
            content=file.content,
        )
    )


@operation(PIT_LEADERS | COMPLIANCE | {Role.SURVEILLANCE}, pin=Pin.EACH_TIME)
def withdraw_attachment(ctx: OperationContext, *, attachment: Attachment, reason: str) -> Attachment:
    check_readable(ctx.by, attachment.record)
    require_reason(reason)
    if attachment.is_withdrawn:
        raise Refused(f"{attachment.withdrawal.by_name} has already withdrawn {attachment}.")
    journal.add(
        AttachmentWithdrawal(
            attachment=attachment, reason=reason.strip(), by=ctx.by, by_name=str(ctx.by), at=ctx.now
        )
    )
    return attachment
