from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe
from rest_framework import serializers

from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.refusals import Invalid
from casino.web.access import allow, staff_of
from casino.web.controls import error_text
from casino.web.fields import NearDateField
from casino.web.forms import submission_key
from tables.staffing import hours, roll
from tables.staffing.letters import DAY, Calendar
from tables.staffing.models import STAFFING_READERS
from tables.staffing.spells import spells


def _date(request: HttpRequest, name: str) -> date | None:
    try:
        return NearDateField().to_internal_value(text) if (text := request.GET.get(name)) else None
    except serializers.ValidationError as error:
        raise Invalid(error_text(error.detail)) from None


def _span(request: HttpRequest, calendar: Calendar) -> tuple[date, date]:
    return hours.span_of(_date(request, "since"), _date(request, "until"), calendar.day_of(timezone.now()))


@allow(STAFFING_READERS)
@require_safe
def on_duty(request: HttpRequest) -> HttpResponse:
    calendar, now = Calendar(), timezone.now()
    today = calendar.day_of(now)
    day = _date(request, "day") or today
    context = {
        "day": day,
        "is_today": day == today,
        "before": day - DAY,
        "after": day + DAY,
        "groups": roll.roll(day, now, calendar),
        "notes": roll.notes_of(day),
        "editable": staff_of(request).holds(PIT_LEADERS),
        "is_manager": staff_of(request).holds(MANAGERS),
        "key": submission_key(),
    }
    return render(request, "staffing/duty.html", context)


@allow(STAFFING_READERS)
@require_safe
def hours_worked(request: HttpRequest) -> HttpResponse:
    calendar = Calendar()
    context: dict[str, Any] = {"since": request.GET.get("since"), "until": request.GET.get("until")}
    try:
        since, until = _span(request, calendar)
    except Invalid as fault:
        return render(request, "staffing/hours.html", context | {"problem": fault.message}, status=400)
    totals = hours.totals(spells(since, until, calendar), timezone.now())
    context = {"since": since.isoformat(), "until": until.isoformat(), "totals": totals}
    return render(request, "staffing/hours.html", context)


@allow(STAFFING_READERS)
@require_safe
def hours_file(request: HttpRequest) -> HttpResponse:
    return hours.hours_file(*_span(request, Calendar()))
