from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from casino.house.roles import COMPLIANCE
from casino.records import journal
from casino.web.access import allow, staff_of
from casino.web.pagination import newest_page
from casino.web.views.attachments import files_of
from office.suspicions import queries
from office.suspicions.models import ENDINGS

PAGE_SIZE = 20


@allow(COMPLIANCE)
@require_safe
@journal.snapshot()
def register(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    context = {
        "undecided": list(queries.undecided(staff)),
        "page": newest_page(
            request, queries.suspicions_for(staff).filter(standing__outcome__in=ENDINGS), PAGE_SIZE
        ),
        "today": timezone.localdate(),
    }
    return render(request, "suspicions/register.html", context)


@allow(COMPLIANCE)
@require_safe
@journal.snapshot()
def suspicion_page(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    found = queries.suspicion_file(staff, pk)
    context = {"file": found, "files": files_of(found.suspicion.record, staff), "today": timezone.localdate()}
    return render(request, "suspicions/suspicion.html", context)
