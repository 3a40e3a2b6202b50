from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from casino.house.models import Player, entries_of
from casino.house.queries import all_staff
from casino.records import journal, players
from casino.records.queries import in_gaming_days, readable
from casino.records.record_types import closed_forms
from casino.web.access import allow, staff_of
from casino.web.pagination import newest_page
from casino.web.params import number_param
from casino.web.views.attachments import files_of
from surveillance.cases import exports
from surveillance.cases.models import Stage
from surveillance.cases.queries import alarms, cases, people
from surveillance.cases.record_types import CASE_READERS
from surveillance.keys.queries import keys_out
from tables.players.queries.play import play_totals, plays
from tables.players.queries.rules import cash_day_now
from tables.welfare.queries import faces, linked_to

PAGE_SIZE = 20
DAYS_OF_PLAY = 90


@allow(CASE_READERS)
@require_safe
@journal.snapshot()
def case_list(request: HttpRequest) -> HttpResponse:
    """With `add`, a form's id, each open case offers to link it."""
    staff, key = staff_of(request), number_param(request.GET, "add")
    context = {
        "adding": readable(staff).exclude(form__in=closed_forms()).filter(pk=key).first() if key else None,
        "alarms": alarms.open_alarms(staff),
        "open": list(cases.open_cases(staff)),
        "page": newest_page(request, cases.cases_for(staff).filter(standing__stage=Stage.CLOSED), PAGE_SIZE),
        "people": all_staff().order_by("name"),
    }
    return render(request, "cases/cases.html", context)


@allow(CASE_READERS)
@require_safe
@journal.snapshot()
def case_page(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    found = cases.case_file(staff, pk)
    return render(request, "cases/case.html", {"file": found, "files": files_of(found.case.record, staff)})


@allow(CASE_READERS)
@require_safe
def case_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    return exports.case_printout(pk, by=staff_of(request)).as_file_or_page()


@allow(CASE_READERS)
@require_safe
@journal.snapshot()
def known_of_player(request: HttpRequest, pk: int) -> HttpResponse:
    player, since = get_object_or_404(Player, pk=pk).main, cash_day_now() - timedelta(days=DAYS_OF_PLAY - 1)
    context = {
        "player": player,
        "known": people.known_of_player(staff_of(request), player),
        "warnings": players.warnings_for(staff_of(request), player),
        "linked": linked_to(player.pk),
        "face": faces([player.pk]).get(player.pk),
        "totals": play_totals(plays(entries_of(player.pk) & in_gaming_days(since))),
        "days": DAYS_OF_PLAY,
    }
    return render(request, "cases/player.html", context)


@allow(CASE_READERS)
@require_safe
@journal.snapshot()
def known_of_staff(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(all_staff(), pk=pk)
    known, keys = people.known_of_staff(staff_of(request), person), keys_out().filter(holder=person)
    return render(request, "cases/staff.html", {"person": person, "known": known, "keys": keys})
