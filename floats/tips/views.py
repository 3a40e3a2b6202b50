from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from casino.house.models import House, Staff
from casino.house.roles import EVERYONE, MANAGERS, OVERSIGHT, PIT_STAFF, Role
from casino.records import journal
from casino.web.access import allow, staff_of
from casino.web.pagination import newest_page
from casino.web.pdf import Printout
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.queries import accounts, desk_day
from floats.tips import queries
from floats.tips.models import TipPoints

A_PAGE = 20


@allow(OVERSIGHT)
@require_GET
@journal.snapshot()
def tips(request: HttpRequest) -> HttpResponse:
    points, today = queries.Points(), desk_day(timezone.now())
    people = Staff.objects.filter(active=True, pk__in=TipPoints.objects.values("staff"))
    held = {(each.name, each.currency): -each.balance for each in accounts().values()}
    context = {
        "books": Books.find(),
        "pools": [
            (currency, amount, held.get((chart.TIPS_SHARED.name, currency), 0))
            for (name, currency), amount in held.items()
            if name == chart.TIPS.name
        ],
        "page": newest_page(request, queries.share_outs(), A_PAGE),
        "roles": [(role.label, points.of_role(role, today)) for role in Role if role in PIT_STAFF | MANAGERS],
        "people": [(person, own) for person in people if (own := points.own(person, today)) is not None],
        "coming": [row for row in reversed(points.rows) if row.since > today],
        "is_manager": staff_of(request).holds(MANAGERS),
    }
    return render(request, "tips/tips.html", context)


@allow(EVERYONE)
@require_GET
def own_tips(request: HttpRequest) -> HttpResponse:
    shares = queries.shares_of(staff_of(request))
    return render(
        request, "tips/own.html", {"shares": shares, "is_full": len(shares) == queries.SHARES_SHOWN}
    )


@allow(EVERYONE)
@require_GET
def own_tips_pdf(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    with journal.snapshot():
        context, anchor = (
            {"staff": staff, "shares": queries.shares_of(staff, since=date.min)},
            journal.anchor(),
        )
    return Printout(
        "tips/own_paper.html", House.get(), "Statement of tips", anchor, context
    ).as_file_or_page()
