"""Waiting for me: places to sign, notices to acknowledge, and the work that is this role's alone."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.house.models import Staff
from casino.house.roles import EVERYONE, MANAGERS, WORKERS, Role
from casino.records import notices, queries
from casino.records.models import Notice
from casino.records.operations import OperationContext
from casino.records.record_types import readable_by
from casino.refusals import Refused
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.live import render_live
from casino.web.pagination import paginate
from casino.web.redirects import next_url
from office.board.links import Link, Linker
from office.days.queries import ahead_of_the_clock, days_to_sign_off
from surveillance.audit import queries as audit
from surveillance.audit.operations.logs import DECIDERS
from surveillance.seals.models import Wheel
from tables.floor.models import Box

NOTICES_A_PAGE = 50
# What each role begins from here, rather than from a table on the board.
STARTS: dict[str, list[tuple[str, str]]] = {
    Role.CASHIER: [
        ("float-issue", "Issue a float"),
        ("exchange", "Closing exchange"),
        ("float-return", "Take a float back"),
        ("cash-out", "Cash a player out"),
        ("desk-buy-in", "Buy-in at the desk"),
    ],
    Role.SURVEILLANCE: [
        ("pouch-issue", "Issue pouches"),
        ("pouch-return", "Take pouches back"),
        ("pouch-stock", "Stock pouches"),
        ("pouch-cancel", "Cancel pouches"),
        ("pouch-hold", "Hold a pouch"),
        ("pouch-release", "Release a pouch"),
        ("seal-removal", "Unseal a wheel"),
        ("seal-placing", "Seal a wheel"),
    ],
    Role.PIT_BOSS: [
        ("pouch-issue", "Issue pouches"),
        ("pouch-return", "Take pouches back"),
        ("pouch-cancel", "Cancel pouches"),
        ("pouch-hold", "Hold a pouch"),
        ("pouch-release", "Release a pouch"),
    ],
}
# A manager stands in when no surveillance is on duty.
STARTS |= {role: [*STARTS[Role.SURVEILLANCE], ("move-back", "Move a pit back")] for role in sorted(MANAGERS)}
# Where a notice that is about no record leads.
PAGES = {"wheel_bias": "wheels", "luck": "luck"}


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    detail: str
    link: Link


@allow(EVERYONE)
def waiting(request: HttpRequest) -> HttpResponse:
    findings = audit.queue_version() if staff_of(request).holds(DECIDERS) else ""
    return render_live(request, "board/waiting.html", lambda: _read(request), also=findings)


@allow(WORKERS)
@require_POST
def acknowledge(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    notice = get_object_or_404(queries.readable_notices(staff), pk=pk)
    ctx = OperationContext(staff, submission_key(request.POST.get("_key", "")))
    try:
        notices.acknowledge(ctx, notice=notice, note=request.POST.get("note", "").strip())
    except Refused as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, "Acknowledged.")
    return redirect(next_url(request) or "waiting")


def _read(request: HttpRequest) -> dict[str, Any]:
    staff = staff_of(request)
    linker, readable = Linker(staff.roles, request.path), readable_by(staff)
    page = paginate(request, queries.open_notices_for(staff), NOTICES_A_PAGE)
    starts = dict(start for role, some in STARTS.items() if role in staff.roles for start in some)
    return {
        "rounds": [(each, _to_sign(each, linker)) for each in queries.rounds_for(staff)],
        "notices": [(notice, _about(notice, readable, linker), submission_key()) for notice in page],
        "page": page,
        "urgent": queries.urgent_count(staff),
        "boxes": _boxes(linker) if staff.holds({Role.COUNT_TEAM}) else [],
        "findings": _findings() if staff.holds(DECIDERS) else [],
        "decisions": _decisions(staff, linker),
        "starts": [
            *linker.entries([*starts.items(), ("incident", "Report an incident")]),
            *([Link("Enter a paper form", linker.to(reverse("from-paper")))] if staff.holds(WORKERS) else []),
        ],
    }


def _to_sign(found: queries.Round, linker: Linker) -> str:
    keys = ",".join(str(record.pk) for record in found.records)
    return linker.to(reverse("sign"), records=keys, place=found.place.code)


def _about(notice: Notice, readable: list[str], linker: Linker) -> str:
    if notice.record is None:
        page = PAGES.get(notice.kind)
        return reverse(page) if page else ""
    return linker.record(notice.record.pk) if notice.record.audience in readable else ""


def _boxes(linker: Linker) -> list[Task]:
    boxes = Box.objects.filter(stage=Box.Stage.WAITING).select_related("drop_box", "table", "day")
    return [
        Task(
            f"box-{box.pk}",
            f"Box {box}",
            f"From {box.table}, {box.day}",
            Link("Count", linker.entry("soft-count", box=box.pk)),
        )
        for box in boxes
    ]


def _findings() -> list[Task]:
    return [
        Task(
            f"log-{each.log_id}",
            each.name,
            each.in_words,
            Link("Decide", reverse("round-log", args=[each.log_id])),
        )
        for each in audit.queues()
    ]


def _decisions(staff: Staff, linker: Linker) -> list[Task]:
    if not staff.holds(MANAGERS):
        return []
    held = Wheel.objects.filter(held_by__isnull=False).values_list("table", "table__name", "held_for")
    return [
        *(
            Task(
                f"held-{pk}",
                f"{name} is held",
                why,
                Link("Clear hold", linker.entry("seal-clearance", table=name)),
            )
            for pk, name, why in held
        ),
        *(
            Task(
                f"ahead-{day.pk}",
                str(day),
                "This day is ahead of the clock. Check the clock.",
                Link("Withdraw the day", linker.entry("withdraw-day", day=day.date)),
            )
            for day in ahead_of_the_clock()
        ),
        *(
            Task(
                f"day-{day.pk}",
                str(day),
                "No table is open, and every box is counted.",
                Link("Sign off", linker.entry("sign-off", day=day.date)),
            )
            for day in days_to_sign_off()
        ),
    ]
