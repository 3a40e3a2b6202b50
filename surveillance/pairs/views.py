from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.web.access import allow, staff_of
from surveillance.pairs.serializers import floor_for


@allow(OVERSIGHT)
@require_safe
@journal.snapshot()
def pairs(request: HttpRequest) -> HttpResponse:
    """The timelines are of one lead: the least likely, unless `dealer` and `player` choose another."""
    floor = floor_for(request.GET)
    leads, chosen = floor.leads(staff_of(request)), (request.GET.get("dealer"), request.GET.get("player"))
    shown = max(leads, key=lambda lead: (lead.dealer.number, str(lead.player.pk)) == chosen, default=None)
    context = {
        "floor": floor,
        "leads": leads,
        "shown": shown,
        "nights": floor.nights(shown.dealer.pk, shown.player.pk) if shown else [],
    }
    return render(request, "pairs/pairs.html", context)
