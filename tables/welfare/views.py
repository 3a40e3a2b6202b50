from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from casino.records import journal
from casino.web.access import allow
from casino.web.pagination import newest_page
from tables.welfare import queries
from tables.welfare.record_types import MarkType, WelfareType

PAGE_SIZE = 25


@allow(WelfareType.readers)
@require_safe
@journal.snapshot()
def welfare(request: HttpRequest) -> HttpResponse:
    excluded = queries.exclusions(timezone.now())
    faces = queries.faces({each.person.id for each in excluded})
    context = {
        "excluded": [(each, faces.get(each.person.id)) for each in excluded],
        "page": newest_page(request, queries.conversations(), PAGE_SIZE),
    }
    return render(request, "welfare/welfare.html", context)


@allow(MarkType.readers)
@require_safe
@journal.snapshot()
def watch_list(request: HttpRequest) -> HttpResponse:
    marks = list(queries.marks())
    watched = [each for each in reversed(marks) if each.other is None]
    faces = queries.faces({each.player.main_id for each in watched})
    context = {
        "watched": [(each, faces.get(each.player.main_id)) for each in watched],
        "links": [(each, queries.people_in(each)) for each in reversed(marks) if each.other],
    }
    return render(request, "welfare/watch_list.html", context)
