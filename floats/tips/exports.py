"""A share-out as a file for payroll."""

from decimal import Decimal
from typing import cast

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.house.models import Currency
from casino.rules import money
from casino.tabular.writer import Cell
from casino.web.downloads import csv_download
from floats.tips.models import Share
from floats.tips.queries import share_outs

COLUMNS = ("share_out", "since", "until", "staff_number", "name", "hours", "points", "currency", "amount")


def payroll_file(pk: int) -> HttpResponse:
    """Only of one that is in effect."""
    share_out = get_object_or_404(share_outs(), pk=pk)
    record, currency = share_out.record, cast(Currency, share_out.record.currency)
    about = (record.label, share_out.since.isoformat(), share_out.until.isoformat())
    lines: list[list[Cell]] = [
        [
            *(
                *about,
                share.staff.number,
                share.staff.name,
                round(Decimal(share.minutes) / 60, 2),
                share.points,
            ),
            *(currency.code, money.to_major(share.amount, currency.decimals)),
        ]
        for share in Share.objects.filter(record=record).select_related("staff").order_by("pk")
    ]
    return csv_download(f"tips-{currency}-{share_out.until}.csv", [COLUMNS, *lines])
