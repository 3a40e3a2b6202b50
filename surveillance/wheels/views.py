from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from casino.chance.wheel_odds import ALARM_AT
from casino.chance.wheels import p_text
from casino.house.queries import require
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.operations import KeyReused
from casino.refusals import Refused
from casino.web.access import allow, staff_of
from casino.web.errors import flatten
from casino.web.forms import submission_key
from casino.web.views.imports import is_for_preview, preview_page
from surveillance.wheels import drawing, operations, queries
from surveillance.wheels.imports import EnterSpins, SpinsGiven
from surveillance.wheels.models import RouletteWheel

MOST_LISTS = 20


@allow(OVERSIGHT)
@require_GET
def wheels(request: HttpRequest) -> HttpResponse:
    context = {
        "wheels": queries.wheels(),
        "bare_tables": queries.tables_without_a_wheel(),
        "may_keep": staff_of(request).holds(operations.KEEPERS),
    }
    return render(request, "wheels/wheels.html", context)


@allow(OVERSIGHT)
@require_http_methods(["GET", "POST"])
def wheel(request: HttpRequest, pk: int) -> HttpResponse:
    found, staff = get_object_or_404(queries.wheels(), pk=pk), staff_of(request)
    key, problems = submission_key(request.POST.get("_key", "")), {}
    if is_for_preview(request) and "numbers" not in request.POST:
        return preview_page(request, EnterSpins(), request.path, wheel=pk)
    if request.method == "POST":
        require(staff, operations.KEEPERS)
        given = SpinsGiven(data=request.POST.dict() | {"wheel": pk})
        problems = {} if given.is_valid() else {name: flatten(text) for name, text in given.errors.items()}
        try:
            if not problems:
                record = EnterSpins().submit(by=staff, key=key, data=given.validated_data).answer
                messages.success(request, f"{record}: {record.summary}.")
                return redirect(found)
        except Refused as refusal:
            problems = {refusal.field or "numbers": refusal.message}
            key = submission_key() if isinstance(refusal, KeyReused) else key
    with journal.snapshot():
        context = _tested(found) | {
            "key": key,
            "problems": problems,
            "may_keep": staff.holds(operations.KEEPERS),
            "may_service": staff.holds(operations.service_wheel.roles),
            "submission": EnterSpins(),
        }
        return render(request, "wheels/wheel.html", context, status=400 if problems else 200)


def _tested(wheel: RouletteWheel) -> dict[str, Any]:
    tested, lists = queries.tested(wheel), list(queries.lists(wheel)[: MOST_LISTS + 1])
    check = tested.check
    hot = [("Hottest pocket", check.hottest), ("Hottest arc", check.arc)]
    return vars(tested) | {
        "drawing": drawing.draw(check) if check.spins else None,
        "p_value": "" if check.p_value is None else p_text(check.p_value),
        "hot": [(label, found, p_text(found.p_value)) for label, found in hot if found],
        "alarm_at": ALARM_AT,
        "lists": lists[:MOST_LISTS],
        "has_more": len(lists) > MOST_LISTS,
        "stays": queries.stays(wheel)[:MOST_LISTS],
    }
