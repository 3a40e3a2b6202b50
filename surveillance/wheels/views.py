"""The list of wheels, and one wheel's test with its drawing."""

import math
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from casino.chance.wheel_odds import ALARM_AT
from casino.chance.wheels import Check, p_text, unusual_count
from casino.house.queries import require
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.operations import KeyReused
from casino.refusals import InvalidFields, Refused
from casino.rules.roulette.layout import colour
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.params import validated
from casino.web.views.imports import is_for_preview, preview_page
from surveillance.wheels import operations, queries
from surveillance.wheels.imports import EnterSpins, SpinsGiven
from surveillance.wheels.models import RouletteWheel

MOST_LISTS = 20
# The drawing's radii. A bar runs from FAIR, outward for a pocket above its share and inward for one below.
HUB, RIM, FLOOR, FAIR, CEILING = 96, 122, 125, 158, 196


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
        try:
            data = validated(SpinsGiven, request.POST.dict() | {"wheel": pk})
            record = EnterSpins().submit(by=staff, key=key, data=data).answer
            messages.success(request, f"{record}: {record.summary}.")
            return redirect(found)
        except InvalidFields as refusal:
            problems = refusal.errors
        except Refused as refusal:
            problems = {refusal.field or "numbers": refusal.message}
            key = submission_key() if isinstance(refusal, KeyReused) else key
    with journal.snapshot():
        context = _result(found) | {
            "key": key,
            "problems": problems,
            "may_keep": staff.holds(operations.KEEPERS),
            "may_service": staff.holds(operations.service_wheel.roles),
            "submission": EnterSpins(),
        }
        return render(request, "wheels/wheel.html", context, status=400 if problems else 200)


def _result(wheel: RouletteWheel) -> dict[str, Any]:
    checked, lists = queries.last_checked(wheel), list(queries.lists(wheel)[: MOST_LISTS + 1])
    check = checked.check
    hot = [("Hottest pocket", check.hottest), ("Hottest arc", check.arc)]
    return vars(checked) | {
        "drawing": _draw(check) if check.spins else None,
        "p_value": "" if check.p_value is None else p_text(check.p_value),
        "hot": [(label, found, p_text(found.p_value)) for label, found in hot if found],
        "alarm_at": ALARM_AT,
        "lists": lists[:MOST_LISTS],
        "has_more": len(lists) > MOST_LISTS,
        "stays": queries.stays(wheel)[:MOST_LISTS],
    }


@dataclass(frozen=True)
class Pocket:
    number: str
    colour: str
    spins: int
    marked: bool
    # SVG attributes, as text so that no locale changes their decimal points.
    turn: str
    bar: str
    hot: bool


@dataclass(frozen=True)
class Drawing:
    """A wheel seen from above, with a bar out of each pocket for its spins."""

    pockets: list[Pocket]
    wedge: str
    expected: float
    # The count, and its radius, that the hottest pocket of a fair wheel seldom reaches.
    unusual: int
    unusual_radius: str


def _draw(check: Check) -> Drawing:
    step, expected = 360 / len(check.counts), check.spins / len(check.counts)
    unusual = unusual_count(check.spins, len(check.counts))
    widest = max(1.15 * (unusual - expected), *(abs(count - expected) for count in check.counts.values()))

    def radius(count: float) -> float:
        return FAIR + (count - expected) / widest * (CEILING - FAIR if count > expected else FAIR - FLOOR)

    pockets = [
        Pocket(
            number=number,
            colour=colour(number),
            spins=count,
            marked=number in check.suspects,
            turn=f"rotate({at * step:.2f})",
            bar=_wedge(min(FAIR, radius(count)), max(FAIR, radius(count)), step * 0.72),
            hot=count > expected,
        )
        for at, (number, count) in enumerate(check.counts.items())
    ]
    return Drawing(pockets, _wedge(HUB, RIM, step), expected, unusual, f"{radius(unusual):.1f}")


def _wedge(inner: float, outer: float, degrees: float) -> str:
    """Pointing straight up."""
    across, up = math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))
    corners = ((-1, inner), (-1, outer), (1, outer), (1, inner))
    return " ".join(f"{side * radius * across:.1f},{-radius * up:.1f}" for side, radius in corners)
