from django.db.models import QuerySet

from casino.house.models import Staff
from casino.house.roles import OVERSIGHT
from casino.records.models import Attachment
from casino.records.operations import check_readable
from casino.records.registry import readable_by
from casino.refusals import Forbidden


def listed() -> QuerySet[Attachment]:
    """Without their bytes, which are read when they are asked for."""
    return Attachment.objects.defer("content", "preview").select_related("withdrawal").order_by("pk")


def readable(staff: Staff) -> QuerySet[Attachment]:
    return listed().filter(record__audience__in=readable_by(staff))


def check_openable(staff: Staff, attachment: Attachment) -> None:
    check_readable(staff, attachment.record)
    if attachment.is_withdrawn and not staff.holds(OVERSIGHT):
        raise Forbidden(f"{attachment} has been withdrawn. A manager or surveillance can still open it.")
