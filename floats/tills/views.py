"""Front money, and the cash desk's settings. The cashier's home is in `office.board`."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_GET

from casino.house.models import Currency, House, Player
from casino.house.roles import DESK_READERS, DESK_STAFF, MANAGERS
from casino.records import journal
from casino.web.access import allow, staff_of
from casino.web.pdf import Printout
from floats.ledger.models import Books
from floats.ledger.queries import desk_day
from floats.rates.queries import present_rates
from floats.tills.models import Method
from floats.tills.queries import players
from floats.tills.queries.tills import all_tills, limits_of


def _may(request: HttpRequest) -> dict[str, bool]:
    staff = staff_of(request)
    return {"may_enter": staff.holds(DESK_STAFF), "is_manager": staff.holds(MANAGERS)}


@allow(DESK_READERS)
@require_GET
@journal.snapshot()
def front_money(request: HttpRequest) -> HttpResponse:
    context = {"books": Books.find(), "standings": players.standings(), **_may(request)}
    return render(request, "tills/front_money.html", context)


def _statement(pk: int, since: date | None = None) -> dict[str, object]:
    player = get_object_or_404(Player, pk=pk).main
    lines = players.statement(player, since=since)
    return {
        "player": player,
        "standings": players.standings(player),
        "lines": lines,
        "is_full": len(lines) == players.LINES_SHOWN,
        "has_owed": any(line.owed for line in lines),
    }


@allow(DESK_READERS)
@require_GET
@journal.snapshot()
def player_statement(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "tills/statement.html", _statement(pk) | _may(request))


@allow(DESK_READERS)
@require_GET
def player_statement_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    with journal.snapshot():
        context, anchor = _statement(pk, date.min) | {"at": timezone.now()}, journal.anchor()
    return Printout(
        "tills/statement_paper.html", House.get(), "Front money statement", anchor, context
    ).as_file_or_page()


@allow(DESK_READERS)
@require_GET
def settings(request: HttpRequest) -> HttpResponse:
    context = {
        "tills": all_tills(),
        "methods": Method.objects.all(),
        "limits": [limits_of(currency) for currency in Currency.objects.all()],
        "reporting": House.get().reporting_currency,
        "rates": present_rates(desk_day(timezone.now())).items(),
    }
    return render(request, "tills/settings.html", context | _may(request))
