from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from casino.house.roles import SETUP_READERS
from casino.records import journal
from casino.web.access import allow, staff_of
from casino.web.pagination import newest_page
from office.inspection import exports, queries
from office.inspection.serializers import PACK_READERS, ReadFilter, pack_choice

VISITORS_SHOWN, PAGE_SIZE = 10, 50


@allow(PACK_READERS)
@require_safe
@journal.snapshot()
def inspection(request: HttpRequest) -> HttpResponse:
    (since, until, register), now = pack_choice(request.GET), timezone.now()
    sees_visitors = staff_of(request).holds(SETUP_READERS)
    visitors = queries.visitors().order_by("-active", "-pk") if sees_visitors else []
    context = {
        "since": since,
        "until": until,
        "register": register,
        "registers": queries.open_registers(),
        "most_days": queries.MOST_DAYS,
        "days": queries.day_anchors(since, min(until, since + timedelta(days=queries.MOST_DAYS - 1))),
        "sees_visitors": sees_visitors,
        "visitors": [
            (each, each.may_sign_in(now))
            for n, each in enumerate(visitors)
            if each.active or n < VISITORS_SHOWN
        ],
    }
    return render(request, "inspection/inspection.html", context)


@allow(PACK_READERS)
@require_safe
def pack_file(request: HttpRequest, kind: str) -> HttpResponse:
    return exports.pack_download(kind, *pack_choice(request.GET), by=staff_of(request))


@allow(SETUP_READERS)
@require_safe
def visitor_reads(request: HttpRequest) -> HttpResponse:
    found = ReadFilter(request.GET, queries.reads()).qs
    return render(request, "inspection/reads.html", {"page": newest_page(request, found, PAGE_SIZE)})
