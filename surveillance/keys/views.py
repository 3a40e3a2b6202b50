from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from casino.house.roles import VISITORS
from casino.records import journal
from casino.records.models import Record
from casino.records.models.records import whole_records
from casino.web.access import allow
from casino.web.pagination import highest_keys
from surveillance.keys import queries
from surveillance.keys.record_types import KEY_READERS, KeyIssueType, KeyReturnType

LATEST_SHOWN = 10


@allow(KEY_READERS | VISITORS)
@require_safe
@journal.snapshot()
def keys(request: HttpRequest) -> HttpResponse:
    forms = (Record.objects.filter(form=each.code) for each in (KeyIssueType, KeyReturnType))
    latest = sorted(key for each in forms for key in highest_keys(each, LATEST_SHOWN))[-LATEST_SHOWN:]
    context = {
        "keys": sorted(queries.all_keys(), key=lambda key: (key.holder is None, not key.active)),
        "records": whole_records(latest)[::-1],
    }
    return render(request, "keys/keys.html", context)
