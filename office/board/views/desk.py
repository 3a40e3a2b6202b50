"""The cashier's home, made for a queue. It never shows what a till should hold."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_GET

from casino.house import rows
from casino.house.models import Currency
from casino.house.roles import DESK_READERS
from casino.records import queries as records
from casino.records.models import Record, Status
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.live import render_live
from floats.ledger.models import Books
from floats.ledger.queries import desk_day
from floats.rates.queries import present_rates
from floats.tills.operations.names import logging_figure
from floats.tills.queries.tills import till_of, tills_in_use
from office.board.links import Linker

_CURRENCY = "desk_currency"
LATEST_SHOWN, LATEST_SEARCHED = 6, 300
# By submission code. Those of the second of each pair need the books open.
AT_THE_WINDOW = (
    [("cash-out", "Named cash-out"), ("desk-buy-in", "Named buy-in")],
    [("front-money-deposit", "Deposit"), ("front-money-withdrawal", "Withdrawal")],
)
HOUSE_MONEY = (
    [("counterfeit", "Counterfeit")],
    [
        ("money-transfer", "Safe, bank or till"),
        ("expense", "Expense"),
        ("money-in", "Other money in"),
        ("money-out", "Tips or tax out"),
    ],
)
FOR_THE_PIT = (
    [
        ("float-issue", "Issue a float"),
        ("exchange", "Closing exchange"),
        ("float-return", "Take a float back"),
    ],
    [("float-make-up", "Make up a float")],
)


@allow(DESK_READERS)
@require_GET
def cash_desk(request: HttpRequest) -> HttpResponse:
    currencies = rows.where(Currency)
    wanted = (request.GET.get("currency"), request.session.get(_CURRENCY))
    currency = next((each for code in wanted for each in currencies if each.code == code), None)
    if currency and currency.code != wanted[1]:
        request.session[_CURRENCY] = currency.code
    chosen = currency or next(iter(currencies), None)
    return render_live(request, "board/desk.html", lambda: _context(request, currencies, chosen))


def _context(request: HttpRequest, currencies: list[Currency], currency: Currency | None) -> dict[str, Any]:
    staff, books, today = staff_of(request), Books.find(), desk_day(timezone.now())
    linker, tills = Linker(staff.roles, request.path), tills_in_use() if books else []
    rows.follow_all(tills, "cashier")

    def offered(group: tuple[list[tuple[str, str]], ...], **subject: Any) -> list[Any]:
        return linker.submissions([*group[0], *(group[1] if books else ())], **subject)

    in_currency = {"currency": currency} if currency else {}
    window = offered(AT_THE_WINDOW, **in_currency)
    for each in currencies if books and currencies[1:] else ():
        window += linker.submissions([("currency-exchange", f"Change {each}")], currency=each)
    newest = Record.objects.order_by("-pk").values("pk")[:LATEST_SEARCHED]
    return {
        "books": books,
        "day": today,
        "currencies": currencies,
        "currency": currency,
        "logging_figure": currency and logging_figure(currency),
        "key": submission_key(),
        "quick": [linker.submission(code, currency=currency) for code in ("cash-out", "desk-buy-in")],
        "groups": [
            ("At the window", window),
            ("The house’s money", offered(HOUSE_MONEY, **in_currency)),
            ("For the pit", offered(FOR_THE_PIT)),
        ],
        "rates": list(filter(None, present_rates(today).values())),
        "open_books": "" if books else linker.submission("opening-balance"),
        "own_till": till_of(staff),
        "tills": [(till, linker.submission("till-count", till=till.name)) for till in tills],
        "rounds": [(each, linker.signing(each)) for each in records.rounds_for(staff)],
        "notices": records.open_notices_for(staff).count(),
        "latest": records.readable(staff)
        .filter(pk__in=newest, author=staff, amount__isnull=False)
        .exclude(standing__status=Status.PENDING)
        .order_by("-pk")[:LATEST_SHOWN],
    }
