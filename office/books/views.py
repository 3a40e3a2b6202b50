"""The proof, the trial balance and statements. Each is a page, and prints."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from casino.house.models import House
from casino.house.roles import MANAGERS, OVERSIGHT
from casino.records import journal
from casino.refusals import Invalid
from casino.web.access import allow, staff_of
from casino.web.pagination import paginate
from casino.web.params import validated
from casino.web.pdf import Printout
from floats.ledger import queries as ledger
from floats.ledger.models import AccountCode, Books
from floats.ledger.queries import ONE_DAY
from floats.ledger.statements import statement_of
from floats.tills.queries.tills import check_reads_books
from office.books import exports, queries
from office.books.serializers import MOST_DAYS_EXPORTED, SpanQuery, StatementQuery, UntilQuery, span_of

LINES_A_PAGE, MOST_LINES_PRINTED = 200, 2000


def _asked(request: HttpRequest, query: type[UntilQuery]) -> dict[str, Any]:
    check_reads_books(staff_of(request))
    return validated(query, request.GET)


def _respond(
    request: HttpRequest, name: str, title: str, context: dict[str, Any], anchor: str
) -> HttpResponse:
    if request.path.endswith("/pdf/"):
        ledger.open_books()
        context |= {"at": timezone.now()}
        return Printout(f"books/{name}_paper.html", House.get(), title, anchor, context).as_file_or_page()
    context |= {"books": Books.find(), "is_manager": staff_of(request).holds(MANAGERS)}
    return render(request, f"books/{name}.html", context)


@allow(OVERSIGHT)
@require_GET
def proof(request: HttpRequest) -> HttpResponse:
    since, until = span_of(_asked(request, SpanQuery))
    with journal.snapshot():
        found, anchor = queries.proof_of(since, until), journal.anchor()
    context = {
        "proof": found,
        "since": since,
        "until": until,
        "today": ledger.desk_day(timezone.now()),
        "before": since - ONE_DAY,
        "after": until + ONE_DAY,
    }
    return _respond(request, "proof", "Proof of the money", context, anchor)


@allow(OVERSIGHT)
@require_GET
def trial_balance(request: HttpRequest) -> HttpResponse:
    given = _asked(request, SpanQuery)
    codes = AccountCode.objects.exclude(code="").select_related("currency")
    with journal.snapshot():
        until = given.get("until") or ledger.desk_day(timezone.now())
        context = {
            "trial_balances": ledger.trial_balances(given.get("until")),
            "since": min(until, given.get("since", until.replace(day=1))),
            "until": until,
            "codes": codes.order_by("account", "pk"),
        }
        anchor = journal.anchor()
    return _respond(request, "trial_balance", "Trial balance", context, anchor)


@allow(OVERSIGHT)
@require_GET
def statement(request: HttpRequest) -> HttpResponse:
    given = _asked(request, StatementQuery)
    which = {name: given.get(name, "") for name in ("account", "kind")}
    with journal.snapshot():
        found, anchor = statement_of(given["currency"], *span_of(given), **which), journal.anchor()
    if request.path.endswith("/pdf/") and len(found.lines) > MOST_LINES_PRINTED:
        raise Invalid(
            f"A statement prints up to {MOST_LINES_PRINTED:,} lines. Choose fewer days.", field="since"
        )
    context = {
        "statement": found,
        "which": which,
        "page": paginate(request, found.lines, LINES_A_PAGE),
        "prints": len(found.lines) <= MOST_LINES_PRINTED,
    }
    return _respond(request, "statement", f"Statement of {found.title}", context, anchor)


@allow(OVERSIGHT)
@require_GET
def ledger_file(request: HttpRequest, kind: str) -> HttpResponse:
    return exports.ledger_download(kind, *span_of(_asked(request, SpanQuery), most_days=MOST_DAYS_EXPORTED))
