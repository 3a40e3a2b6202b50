"""A table's chip display, and what is owed for colours."""

from collections import Counter
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from casino.house.models import Currency, Denomination, House, Staff
from casino.house.queries import denominations
from casino.house.roles import FLOOR_READERS
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Refused
from casino.rules import money
from casino.web.access import allow, is_refresh, staff_of
from casino.web.forms import SubmissionForm
from casino.web.live import render_live
from casino.web.pagination import paginate
from casino.web.submissions import SUBMISSIONS
from tables.colours import queries
from tables.colours.operations import debts, markers, settings
from tables.colours.palette import PAINT
from tables.colours.queries import ColourTerms, DisplaySlot
from tables.colours.record_types import COLOUR_READERS, ColourType
from tables.floor.models import Game, Table
from tables.floor.queries.periods import open_period

MOST_LISTED, MOST_OWED, MOST_VALUES = 8, 50, 6


@allow(FLOOR_READERS)
def chip_display(request: HttpRequest, pk: int) -> HttpResponse:
    """The rail refreshes itself. The form beside it is for the colour that was tapped."""
    return render_live(
        request, "colours/display.html", lambda: _display(request, pk), part="colours/rail.html"
    )


def _display(request: HttpRequest, pk: int) -> dict[str, Any]:
    staff, table = staff_of(request), get_object_or_404(Table.objects.select_related("currency"), pk=pk)
    slots = queries.display_slots(table)
    chosen = slots.get(request.GET.get("colour", ""))
    rail: dict[str, Any] = {"table": table, "slots": slots.values(), "chosen": chosen}
    if is_refresh(request):
        return rail
    terms, why_not = queries.terms_at(table), _why_not(table)
    enters = staff.holds(markers.mark_up.roles)
    codes = [code for code, each in RECORD_TYPES.items() if isinstance(each, ColourType)]
    return rail | {
        "terms": terms,
        "why_not": why_not,
        "enters": enters,
        "tops_up": staff.holds(debts.top_up_colour.roles),
        "sets_up": staff.holds(settings.set_colours.roles) and table.game == Game.ROULETTE,
        "records": queries.period_records(table, codes, most=MOST_LISTED),
        "panel": _panel(request, staff, terms, chosen) if chosen and enters and not why_not else None,
    }


def _why_not(table: Table) -> str:
    try:
        open_period(table)
    except Refused as refusal:
        return refusal.message
    return ""


def _panel(request: HttpRequest, staff: Staff, terms: ColourTerms, slot: DisplaySlot) -> dict[str, Any]:
    """The submission's own form, drawn for few taps. If it is refused, its usual page shows why."""
    table, marker = terms.table, slot.marker
    code = "mark-up" if marker is None else "re-mark" if request.GET.get("do") == "re-mark" else "cash-in"
    submission, subject = SUBMISSIONS[code], {"table": table, "colour": slot.colour}
    stamp = submission.stamp(staff, subject)
    form = SubmissionForm(submission, submission.page_options(staff, subject), staff, drawn_from=stamp)
    form.start({})
    query = {**subject, **({"marking": marker.pk} if marker else {}), "next": request.path}
    chips = [chip.value for chip in denominations(table.currency, Denomination.Kind.CHIP) if chip.active]
    values = sorted({terms.usual, *(value for value in chips if terms.least <= value <= terms.most)})
    first = marker.value if marker else terms.usual
    return {
        "code": code,
        "submission": submission,
        "form": form,
        "controls": form.controls,
        "action": reverse("submission", args=[code], query=query),
        "values": sorted({*values[:MOST_VALUES], first}),
        "first": first,
        "marks": money.NUMBER_FORMATS[House.get().number_format],
        "redeems_at": terms.redeems_at(first),
    }


@allow(COLOUR_READERS)
def colours_owed(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    tables = Table.objects.filter(game=Game.ROULETTE, active=True).select_related("currency")
    in_play, totals = queries.in_play(), Counter[Currency]()
    chosen = request.GET.get("table", "")
    only = Q(table__name__folded_exact=chosen) if chosen else Q()
    for each in queries.owing(only):
        totals[each.latest.table.currency] += each.owed
    page = paginate(request, queries.owed().filter(only).reverse(), MOST_OWED)
    context = {
        "page": page,
        "debts": [(debt, PAINT[debt.colour]) for debt in page],
        "totals": totals.items(),
        "chosen": chosen,
        "tables": [(table, in_play.get(table.pk, [])) for table in tables],
        "sees_displays": staff.holds(FLOOR_READERS),
        "redeems": staff.holds(debts.redeem_colour.roles),
        "records": queries.latest_returns(most=MOST_LISTED),
    }
    return render(request, "colours/owed.html", context)
