"""What is waiting for a person or a pit: each role's home, Waiting for me, and the message book."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from casino.house.models import Staff, long_date
from casino.house.queries import active_staff
from casino.house.roles import (
    COMPLIANCE,
    EVERYONE,
    FLOOR_READERS,
    MANAGERS,
    PIT_STAFF,
    VISITORS,
    WORKERS,
    Role,
)
from casino.records import queries as records
from casino.records.levels import Level
from casino.records.models import Notice
from casino.records.record_types import readable_by
from casino.records.signing import MAX_TOGETHER
from casino.refusals import Refused
from casino.web.access import allow, staff_of
from casino.web.actions import Acknowledge, AcknowledgeRoutine
from casino.web.forms import submission_key
from casino.web.links import Link
from casino.web.live import render_live
from casino.web.pagination import paginate
from casino.web.params import keys_in
from casino.web.redirects import back_url
from casino.web.submissions import MOST_IN_A_ROUND, Submission
from floats.count.queries import waiting_boxes
from floats.ledger.models import Books
from floats.ledger.queries import desk_day
from floats.tax.queries import all_due
from floats.tills.queries.tills import without_limits
from office.board.links import Linker
from office.days.queries import (
    ahead_of_the_clock,
    days_to_sign_off,
    last_handover,
    open_items_besides_messages,
)
from office.suspicions.queries import undecided
from surveillance.audit.operations.logs import DECIDERS
from surveillance.audit.queries.findings import queue_version, queues
from surveillance.cases.queries.alarms import open_alarms
from surveillance.cases.queries.cases import open_cases
from surveillance.cases.record_types import CASE_KEEPERS
from surveillance.seals.models import Wheel
from tables.floor.models import Pit
from tables.floor.queries.periods import find_pit
from tables.logbook import queries as logbook
from tables.logbook.submissions import ADDRESSEES
from tables.players.models import Flag

NOTICES_A_PAGE = 50
FINISHED_MESSAGES_SHOWN = 8
# What each role begins from here, rather than from a table on the board.
STARTS: dict[str, list[tuple[str, str]]] = {
    Role.CASHIER: [
        ("float-issue", "Issue a float"),
        ("exchange", "Closing exchange"),
        ("float-return", "Take a float back"),
        ("cash-out", "Cash a player out"),
        ("desk-buy-in", "Buy-in at the desk"),
        ("win-check", "Confirm a win"),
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
NOTICE_PAGES = {"wheel_bias": "wheels", "luck": "luck", "pair": "pairs", "licence": "licences"}


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    detail: str
    link: Link


@allow(EVERYONE | VISITORS)
def home(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    if staff.holds(MANAGERS):
        return redirect("overview")
    if staff.holds(VISITORS):
        return redirect("inspection")
    if staff.holds(PIT_STAFF):
        return redirect("board")
    if staff.holds({Role.CASHIER}) and Books.find():
        return redirect("cash-desk")
    return redirect("days" if staff.holds({Role.AUDITOR}) else "waiting")


@allow(EVERYONE)
def waiting(request: HttpRequest) -> HttpResponse:
    """Waiting for me: records to sign, notices to acknowledge, and the work that is this role's alone."""
    findings = queue_version() if staff_of(request).holds(DECIDERS) else ""
    return render_live(request, "board/waiting.html", lambda: _waiting_context(request), also=findings)


def _waiting_context(request: HttpRequest) -> dict[str, Any]:
    staff = staff_of(request)
    linker, readable = Linker(staff.roles, request.path), readable_by(staff)
    page = paginate(request, records.open_notices_for(staff), NOTICES_A_PAGE)
    starts = dict(start for role, some in STARTS.items() if role in staff.roles for start in some)
    rounds, boxes = records.rounds_for(staff), _boxes(linker) if staff.holds({Role.COUNT_TEAM}) else []
    keys = [record.pk for each in rounds for record in each.records]
    routine = [notice.pk for notice in page if notice.level == Level.ROUTINE]
    return {
        "rounds": [(each, linker.signing(each)) for each in rounds],
        "sign_all": linker.records(sorted(keys)) if rounds[1:] and len(keys) <= MAX_TOGETHER else "",
        "routine": routine if routine[1:] else [],
        "key": submission_key(),
        "count_all": _all_boxes(linker) if boxes[1:] else None,
        "notices": [(notice, _notice_url(notice, readable, linker), submission_key()) for notice in page],
        "page": page,
        "urgent": records.urgent_count(staff),
        "boxes": boxes,
        "findings": _findings() if staff.holds(DECIDERS) else [],
        "decisions": _decisions(staff, linker),
        "follow_ups": list(_follow_ups(staff)),
        "starts": [
            *linker.submissions(
                [
                    *starts.items(),
                    ("incident", "Report an incident"),
                    ("suspicion", "Report suspicious activity"),
                ]
            ),
            *([Link("Enter a paper form", linker.to(reverse("from-paper")))] if staff.holds(WORKERS) else []),
        ],
    }


def _notice_url(notice: Notice, readable: list[str], linker: Linker) -> str:
    if notice.record is None:
        page = NOTICE_PAGES.get(notice.kind)
        return reverse(page) if page else ""
    return linker.record(notice.record.pk) if notice.record.audience in readable else ""


def _boxes(linker: Linker) -> list[Task]:
    return [
        Task(
            f"box-{box.pk}",
            f"Box {box}",
            f"From {box.table}, {box.day}",
            Link("Count", linker.submission("soft-count", box=box.pk)),
        )
        for box in waiting_boxes()
    ]


def _all_boxes(linker: Linker) -> Link:
    keys = tuple(box.pk for box in waiting_boxes()[:MOST_IN_A_ROUND])
    return Link(f"Count {len(keys)} boxes", linker.round("soft-count", box=keys))


def _findings() -> list[Task]:
    return [
        Task(
            f"log-{each.log_id}",
            each.name,
            each.in_words,
            Link("Decide", reverse("round-log", args=[each.log_id])),
        )
        for each in queues()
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
                Link("Clear hold", linker.submission("seal-clearance", table=name)),
            )
            for pk, name, why in held
        ),
        *(
            Task(
                f"ahead-{day.pk}",
                str(day),
                "This day is ahead of the clock. Check the clock.",
                Link("Withdraw the day", linker.submission("withdraw-day", day=day.date)),
            )
            for day in ahead_of_the_clock()
        ),
        *(
            Task(
                f"day-{day.pk}",
                str(day),
                "No table is open, and every box is counted.",
                Link("Sign off", linker.submission("sign-off", day=day.date)),
            )
            for day in days_to_sign_off()
        ),
        *_desk_decisions(linker),
    ]


def _follow_ups(staff: Staff) -> Iterator[Task]:
    """Work in the closed registers, and the reports of cash that a compliance officer files."""
    for alarm in open_alarms(staff) if staff.holds(CASE_KEEPERS) else ():
        link = Link("Look", f"{reverse('cases')}#alarms")
        yield Task(f"alarm-{alarm.notice.pk}", alarm.title, "This alarm needs a case or a reason.", link)
    for case in open_cases(staff).filter(standing__owner=staff):
        link = Link("Open", reverse("case", args=[case.pk]))
        yield Task(f"case-{case.pk}", str(case.record), f"Yours. {case.standing.get_stage_display()}.", link)
    for each in undecided(staff):
        due = f"{each.standing.in_words}. Due on {long_date(each.standing.due_on or each.due_on)}."
        yield Task(
            f"suspicion-{each.pk}", str(each.record), due, Link("Open", reverse("suspicion", args=[each.pk]))
        )
    if staff.holds(COMPLIANCE) and Flag.objects.filter(is_due=True).exists():
        yield Task("reports-due", "Cash log", "A report is due.", Link("Open", reverse("cash-log")))


def _desk_decisions(linker: Linker) -> Iterator[Task]:
    for currency in without_limits():
        link = Link("Set the limit", linker.submission("desk-limits", currency=currency))
        yield Task(
            f"limit-{currency}", f"Cash desk, {currency}", "Set the sum that needs a manager too.", link
        )
    for due in all_due(desk_day(timezone.now())):
        rule, what = due.period.rule, "An amendment" if due.made else "A return"
        link = Link("Make it", linker.submission("tax-return", tax=rule.name))
        yield Task(f"tax-{rule.pk}-{due.period.since}", rule.name, f"{what} is due for {due.period}.", link)


@allow(WORKERS)
@require_POST
def acknowledge(request: HttpRequest, pk: int) -> HttpResponse:
    notice = get_object_or_404(records.readable_notices(staff_of(request)), pk=pk)
    return _acknowledge(request, Acknowledge(), notice=notice, note=request.POST.get("note", "").strip())


@allow(WORKERS)
@require_POST
def acknowledge_routine(request: HttpRequest) -> HttpResponse:
    """Those that the page showed, so that none is acknowledged unseen."""
    keys = keys_in(request.POST.get("notices", ""), NOTICES_A_PAGE)
    shown = records.readable_notices(staff_of(request)).filter(pk__in=keys).order_by("pk")
    return _acknowledge(request, AcknowledgeRoutine(), notices=list(shown))


def _acknowledge(request: HttpRequest, submission: Submission, **data: Any) -> HttpResponse:
    try:
        submission.submit(by=staff_of(request), key=submission_key(request.POST.get("_key", "")), data=data)
    except Refused as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, "Acknowledged.")
    return redirect(back_url(request, "waiting"))


@allow(FLOOR_READERS)
def message_book(request: HttpRequest) -> HttpResponse:
    pits = list(Pit.objects.filter(active=True).select_related("shift__day"))
    pit = find_pit(request.GET.get("pit")) or _own_pit(staff_of(request), pits)
    params = {"pit": pit.name} if pit else {}
    return render_live(
        request, "board/messages.html", lambda: _message_book_context(request, pit, pits), **params
    )


def _own_pit(staff: Staff, pits: list[Pit]) -> Pit | None:
    """The one that they are in charge of, or inspect in. Otherwise the first."""
    inspected = set(Pit.objects.filter(tables__inspector=staff).values_list("pk", flat=True))
    return min(pits, key=lambda pit: (pit.boss_id != staff.pk, pit.pk not in inspected), default=None)


def _message_book_context(request: HttpRequest, pit: Pit | None, pits: list[Pit]) -> dict[str, Any]:
    if pit is None:
        return {}
    linker = Linker(staff_of(request).roles, reverse("messages", query={"pit": pit.name}))
    finished = logbook.finished(logbook.all_messages().filter(pit=pit)).order_by("-pk")
    groups = groupby(open_items_besides_messages(pit), lambda item: item.group)
    return {
        "pit": pit,
        "pits": pits,
        "here": linker.here,
        "write": linker.submission("message", pit=pit.name),
        "key": submission_key(),
        "roles": ADDRESSEES,
        "people": [person for person in active_staff().order_by("name") if person.holds(WORKERS)],
        "open": [
            (thread, linker.submission("message-done", message=thread.message.pk), submission_key())
            for thread in logbook.open_threads(pit)
        ],
        "finished": logbook.threads(finished[:FINISHED_MESSAGES_SHOWN]),
        "groups": [(group, list(items)) for group, items in groups],
        "handover": last_handover(pit),
        "hand_over": linker.submission("handover", pit=pit.name) if pit.shift else "",
    }
