from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from casino.house.roles import VISITORS
from casino.web.access import allow
from tables.licences import queries
from tables.licences.record_types import LicenceType


@allow(LicenceType.readers | VISITORS)
@require_safe
def licences(request: HttpRequest) -> HttpResponse:
    return render(request, "licences/licences.html", {"people": queries.licensed(timezone.now())})
