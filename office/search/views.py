from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from casino.house.roles import EVERYONE
from casino.refusals import Invalid
from casino.web.access import allow, staff_of
from office.search import queries


@allow(EVERYONE)
@require_GET
def search(request: HttpRequest) -> HttpResponse:
    typed, before = request.GET.get("q", ""), request.GET.get("before", "")
    start = int(before) if before.isascii() and before.isdigit() and len(before) <= 18 else None
    try:
        found = queries.search(staff_of(request), typed, before=start)
    except Invalid as refusal:
        return render(request, "search/search.html", {"typed": typed, "problem": refusal.message}, status=400)
    context = {"typed": typed, "found": found, "longest": queries.LONGEST}
    return render(request, "search/search.html", context)
