from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile
from typing import Any

from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from rest_framework import serializers

from casino.house.models import Day, Staff
from casino.house.queries import first_day
from casino.house.roles import MANAGERS
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.records.record_types import body_of
from casino.records.sqlite3.base import Busy
from casino.refusals import Refused
from casino.web.fields import ReasonField, SignerField
from casino.web.pdf_workers import NotDrawn
from casino.web.submissions import PageOptions, Submission
from floats.ledger.queries import desk_day
from office.analysis.models import MonthClose
from office.analysis.operations import months
from office.analysis.queries.closes import closes, why_not_close
from office.reports.figures import add_months, month_end
from office.reports.queries.days import Calendar


class MonthCloseSubmission(Submission):
    """Close a month whose days are all signed off. That fixes and archives its report."""

    code, path, title, button = "month-close", "month-closes", "Close the month", "Close the month"
    operation = months.close_month
    subject = ("month",)
    acts_on = ()

    class Input(serializers.Serializer):
        month = serializers.CharField(max_length=7, help_text="Like 2026-03.")
        remarks = ReasonField(required=False)
        signer = SignerField(MANAGERS, label="Manager")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        closed, this = set(closes().values_list("month", flat=True)), desk_day(timezone.now()).replace(day=1)
        first = (first_day() or this).replace(day=1)
        begun = takewhile(lambda month: month < this, (add_months(first, n) for n in count()))
        days = Day.objects.filter
        over = (m for m in begun if m not in closed and days(date__range=(m, month_end(m))).exists())
        return [(f"{month:%Y-%m}", date_format(month, "F Y")) for month in over]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        month = Calendar.read().month(given["month"])
        if why := why_not_close(month, desk_day(timezone.now())):
            raise Refused(why)
        return PageOptions(
            heading=f"Close {date_format(month, 'F Y')}",
            facts=[
                ("What it does", "Its report is fixed and archived. A later correction makes a new revision.")
            ],
        )

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Record:
        record = months.close_month(ctx, **data)
        # If this fails the month is still closed. Its report is archived when asked for, or that night.
        with suppress(Busy, NotDrawn, OperationalError):
            months.archive_month(body_of(record, MonthClose))
        return record

    def after(self, answer: Record) -> str | None:
        return reverse("overview-month", query={"month": f"{body_of(answer, MonthClose).month:%Y-%m}"})
