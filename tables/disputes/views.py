"""The list of disputes, a case's page, its payout check and its PDF."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.models import Staff
from casino.house.roles import FLOOR_READERS, MANAGERS, PIT_DESK
from casino.records import journal
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.web.access import allow, is_refresh, staff_of
from casino.web.live import render_live
from casino.web.pagination import newest_page
from casino.web.submissions import SUBMISSIONS
from casino.web.views.attachments import files_of
from tables.disputes.exports import case_printout
from tables.disputes.models import Level, Stage
from tables.disputes.operations.cases import levels_above, open_dispute, write_up
from tables.disputes.queries import deadlines
from tables.disputes.queries.cases import (
    Case,
    can_be_checked,
    case_in_effect,
    cases_of,
    describe_standing,
    get_case_or_404,
)
from tables.disputes.queries.reports import dossier_of
from tables.payouts import views as payouts

PER_PAGE = 20


class Button(NamedTuple):
    label: str
    url: str


@allow(FLOOR_READERS)
@require_safe
def disputes(request: HttpRequest) -> HttpResponse:
    def read() -> dict[str, Any]:
        return _open_list() if is_refresh(request) else _open_list() | _rest_of_the_list(request)

    return render_live(request, "disputes/list.html", read, part="disputes/open.html")


def _open_list() -> dict[str, Any]:
    found = deadlines.open_disputes()
    cases = cases_of(each.record.pk for each in found)
    return {"open": list(zip(found, cases, strict=True)), "overdue": sum(each.overdue for each in found)}


def _rest_of_the_list(request: HttpRequest) -> dict[str, Any]:
    staff = staff_of(request)
    page = newest_page(request, deadlines.ended_disputes().values_list("pk", flat=True), PER_PAGE)
    return {
        "ended": [(case, describe_standing(case)) for case in cases_of(page.rows)],
        "page": page,
        "may_open": staff.holds(open_dispute.roles),
        "may_set": staff.holds(MANAGERS),
    }


@allow(FLOOR_READERS)
@require_safe
def case_page(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    with journal.snapshot():
        case = get_case_or_404(pk)
        context = {
            "case": case,
            "dossier": dossier_of(case),
            "files": files_of(case.record, staff),
            "buttons": [] if case.is_void else list(_buttons(case, staff)),
        }
    return render(request, "disputes/case.html", context)


def _buttons(case: Case, staff: Staff) -> Iterator[Button]:
    """What can be done next, the likeliest first."""
    here, is_sent = case.get_absolute_url(), case.level == Level.REGULATOR
    undecided = case.decision is None and case.unpaid is None
    can_check = staff.holds(PIT_DESK) and can_be_checked(case)
    check_first = can_check and undecided and case.is_about_a_payout and not case.check and not case.asked_at
    check = Button(
        "Check the payout again" if case.check else "Check the payout",
        reverse("dispute-check", args=[case.record.pk]),
    )
    asks = "Request withdrawn" if case.asked_at else "Player asks for the regulator"
    steps = [
        ("Send to the regulator", "dispute-referral", case.asked_at and not case.unpaid),
        ("Record the ruling" if is_sent else "Decide", "dispute-decision", undecided),
        ("Write up", "dispute-note", True),
        (
            "Pass up" if undecided else "Reopen and pass up",
            "dispute-escalation",
            levels_above(case) and not case.unpaid,
        ),
        (asks, "dispute-regulator-request", not is_sent),
        ("Send to the regulator", "dispute-referral", not (is_sent or case.asked_at or case.unpaid)),
    ]
    if case.unpaid:
        label = "Cashier to sign" if case.waits_for_the_desk else "Manager to sign"
        yield Button(label, reverse("record", args=[case.unpaid.pk], query={"next": here}))
    if check_first:
        yield check
    for label, code, applies in steps:
        if applies and staff.holds(SUBMISSIONS[code].roles):
            query = {"dispute": str(case.record.pk), "next": here}
            yield Button(label, reverse("submission", args=[code], query=query))
    if can_check and not check_first and case.stage == Stage.OPEN:
        yield check


@allow(PIT_DESK)
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def check(request: HttpRequest, pk: int) -> HttpResponse:
    """The payout check, by the rules when the dispute arose. What is saved there is cited in the case."""
    case = case_in_effect(get_case_or_404(pk).record)

    def cite(saved: Record) -> str:
        # A save that is sent twice returns the same check, so this key cites it only once.
        write_up(
            OperationContext(staff_of(request), f"cite-{saved.pk}"), dispute=case.record, payout_check=saved
        )
        return case.get_absolute_url()

    purpose = payouts.Purpose(
        f"{case}: {case.kind.label.lower()}", case.get_absolute_url(), case.dealer, cite, case.arose_at
    )
    return payouts.respond(request, case.table, purpose)


@allow(FLOOR_READERS)
@require_safe
def case_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    printout = case_printout(pk, by=staff_of(request))
    return printout.as_file_or_page()
