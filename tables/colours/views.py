"""A table's chip display, and what is owed for colours."""

from collections import Counter
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import urlencode

from casino.house.models import Currency, Denomination, House, Staff
from casino.house.queries import denominations
from casino.house.roles import FLOOR_READERS
from casino.records import journal
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Refused
from casino.rules import money
from casino.web.access import allow, staff_of
from casino.web.forms import SubmissionForm
from casino.web.pagination import paginate
from casino.web.submissions import SUBMISSIONS
from tables.colours import display, operations, queries
from tables.colours.display import Slot
from tables.colours.models import Redemption
from tables.colours.palette import PAINT
from tables.colours.record_types import COLOUR_READERS, ColourType
from tables.colours.terms import Terms, terms_at
from tables.floor import queries as floor
from tables.floor.models import Game, Table

MOST_LISTED, MOST_OWED, MOST_VALUES = 8, 50, 6


@allow(FLOOR_READERS)
def chip_display(request: HttpRequest, pk: int) -> HttpResponse:
    """The rail refreshes itself. The form beside it is for the colour that was tapped."""
    version, is_refresh = str(journal.head().entry), "HX-Request" in request.headers
    if is_refresh and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    staff, table = staff_of(request), get_object_or_404(Table.objects.select_related("currency"), pk=pk)
    slots = display.slots(table)
    chosen = slots.get(request.GET.get("colour", ""))
    watching = urlencode({"colour": chosen.colour if chosen else "", "seen": version})
    context: dict[str, Any] = {
        "table": table,
        "slots": slots.values(),
        "chosen": chosen,
        "refresh": f"{request.path}?{watching}",
    }
    if is_refresh:
        return render(request, "colours/rail.html", context)
    terms, why_not = terms_at(table), _why_not(table)
    enters = staff.holds(operations.mark_up.roles)
    context |= {
        "terms": terms,
        "why_not": why_not,
        "enters": enters,
        "tops_up": staff.holds(operations.top_up_colour.roles),
        "sets_up": staff.holds(operations.set_colours.roles) and table.game == Game.ROULETTE,
        "records": _lately(table),
        "panel": _panel(request, staff, terms, chosen) if chosen and enters and not why_not else None,
    }
    return render(request, "colours/display.html", context)


def _why_not(table: Table) -> str:
    try:
        floor.open_period(table)
    except Refused as refusal:
        return refusal.message
    return ""


def _lately(table: Table) -> list[Record]:
    forms = [code for code, form in RECORD_TYPES.items() if isinstance(form, ColourType)]
    # By audience, which has no index, so that the period's index is the one used.
    found = Record.objects.whole().filter(period=table.period_id or 0, audience__in=forms)
    return list(found.order_by("-pk")[:MOST_LISTED])


def _panel(request: HttpRequest, staff: Staff, terms: Terms, slot: Slot) -> dict[str, Any]:
    """The entry's own form, drawn for few taps. If it is refused, the entry's page shows why."""
    table, marker = terms.table, slot.marker
    code = "mark-up" if marker is None else "re-mark" if request.GET.get("do") == "re-mark" else "cash-in"
    entry, subject = SUBMISSIONS[code], {"table": table, "colour": slot.colour}
    stamp = entry.stamp(staff, subject)
    form = SubmissionForm(entry, entry.page_options(staff, subject), staff, drawn_from=stamp)
    form.start({})
    address = {**subject, **({"marking": marker.pk} if marker else {}), "next": request.path}
    chips = [chip.value for chip in denominations(table.currency, Denomination.Kind.CHIP) if chip.active]
    values = sorted({terms.usual, *(value for value in chips if terms.least <= value <= terms.most)})
    first = marker.value if marker else terms.usual
    return {
        "code": code,
        "submission": entry,
        "form": form,
        "controls": form.controls,
        "action": f"{reverse('submission', args=[code])}?{urlencode(address)}",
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
    returns = Redemption.objects.order_by("-pk").values("pk")[:MOST_LISTED]
    context = {
        "page": page,
        "debts": [(debt, PAINT[debt.colour]) for debt in page],
        "totals": totals.items(),
        "chosen": chosen,
        "tables": [(table, in_play.get(table.pk, [])) for table in tables],
        "sees_displays": staff.holds(FLOOR_READERS),
        "redeems": staff.holds(operations.redeem_colour.roles),
        "records": Record.objects.whole().filter(pk__in=returns).order_by("-pk"),
    }
    return render(request, "colours/owed.html", context)
