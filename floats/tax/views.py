from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from casino.house.roles import MANAGERS, OVERSIGHT
from casino.records import journal
from casino.web.access import allow, staff_of
from floats.ledger.queries import desk_day
from floats.tax import queries


@allow(OVERSIGHT)
@require_GET
@journal.snapshot()
def tax(request: HttpRequest) -> HttpResponse:
    today = desk_day(timezone.now())
    taxes = [(tax.name, list(map(queries.in_words, tax.rules)), tax.periods) for tax in queries.taxes(today)]
    context = {"taxes": taxes, "today": today, "is_manager": staff_of(request).holds(MANAGERS)}
    return render(request, "tax/tax.html", context)
