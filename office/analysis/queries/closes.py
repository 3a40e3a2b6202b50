"""Which months are closed, and the revisions of their reports."""

from datetime import date

from django.db.models import QuerySet
from django.utils.formats import date_format

from casino.house.models import Day
from casino.records.models import Revision, in_effect
from floats.ledger.models import Transfer
from office.analysis.models import MonthClose, MonthRevision
from office.reports.figures import month_end


def closes() -> QuerySet[MonthClose]:
    return MonthClose.objects.filter(in_effect(through="record")).select_related("record")


def close_of(month: date) -> MonthClose | None:
    return closes().filter(month=month).first()


def why_not_close(month: date, today: date) -> str:
    """Blank if it can be closed."""
    name, days = date_format(month, "F Y"), Day.objects.filter(date__range=(month, month_end(month)))
    if close := close_of(month):
        return f"{close.record.author_name} has already closed {name}, with {close.record}."
    if month_end(month) >= today:
        return f"{name} is not over."
    if unfinished := days.filter(signed_off=None).first():
        return f"{unfinished} has not been signed off."
    return "" if days.exists() else f"{name} has no gaming day."


def revisions(month: date) -> QuerySet[MonthRevision]:
    """Newest first, without their files."""
    return MonthRevision.objects.filter(month=month).defer(*MonthRevision.FILES).order_by("-number")


def is_out_of_date(month: date) -> bool:
    """Its report has not been archived yet, or one of its days has been corrected since."""
    if (last := revisions(month).first()) is None:
        return True
    span = (month, month_end(month))
    if Day.objects.filter(date__range=span, signed_off=None).exists():
        # One has been begun since the close. It joins the report when it is signed off.
        return False
    is_revised = Revision.objects.filter(day__date__range=span, entry__gt=last.read_at).exists()
    return is_revised or Transfer.objects.filter(day__range=span).exclude(entry__lte=last.read_at).exists()
