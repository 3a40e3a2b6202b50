from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from casino.house.models import Staff
from casino.house.roles import OVERSIGHT
from casino.records.attachments import metadata
from casino.records.models import Attachment, Record
from casino.records.queries import in_readable
from casino.records.record_types import check_readable
from casino.refusals import Forbidden


def listed() -> QuerySet[Attachment]:
    """Without their bytes, which are read when they are asked for."""
    return Attachment.objects.defer("content", "preview").select_related("withdrawal").order_by("pk")


def readable(staff: Staff) -> QuerySet[Attachment]:
    return listed().filter(in_readable(staff))


def check_openable(staff: Staff, attachment: Attachment) -> None:
    check_readable(staff, attachment.record)
    if attachment.is_withdrawn and not staff.holds(OVERSIGHT):
        raise Forbidden(f"{attachment} has been withdrawn. A manager or surveillance can still open it.")


@dataclass(frozen=True)
class PrintedFiles:
    """`paper/files.html` draws it, as `files`. Each file has a number, because two may have one name."""

    listed: Sequence[tuple[int, Attachment]]
    # With the JPEG in Base64.
    pictures: Sequence[tuple[int, Attachment, str]]
    # For `Printout.enclosed`.
    enclosed: Sequence[tuple[str, bytes]]


def printed_files(record: Record) -> PrintedFiles:
    numbered = list(enumerate(listed().filter(record=record), 1))
    whole = Attachment.objects.in_bulk([file.pk for _, file in numbered if not file.is_withdrawn])
    carried = [(number, whole[file.pk]) for number, file in numbered if file.pk in whole]
    return PrintedFiles(
        numbered,
        [(number, file, b64encode(file.preview).decode()) for number, file in carried if file.preview],
        [
            (f"{number:02} {file.name}", metadata.stripped(bytes(file.content), file.media_type))
            for number, file in carried
        ],
    )
