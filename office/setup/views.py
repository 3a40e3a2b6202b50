"""The set-up's lists. Managers change things from them, and the auditor reads them."""

import shlex
from collections import defaultdict
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.lookups import showing
from casino.house.models import Currency, Denomination, Float, House, ShiftPattern
from casino.house.roles import MANAGERS, SETUP_READERS
from casino.records.models import Restore, SetupChange
from casino.rules.games import GAMES
from casino.web.access import allow, public, staff_of
from office.accounts.credentials import Secret
from office.accounts.views import log_in
from office.safeguards.operations import set_second_copy
from office.safeguards.queries import copy_outcome, copy_risks
from office.setup import checklist, first_start, presets
from office.setup.forms import FirstStartForm
from tables.floor.models import DropBox, Pit, Table
from tables.floor.queries import uncounted_boxes
from tables.payouts.models import HouseGame
from tables.payouts.queries import RulesHistory, game_of, pending_change_day, unconfirmed_games

CHANGES_A_PAGE = 100
TABS = {
    "setup": "House",
    "setup-tables": "Pits and tables",
    "setup-games": "Games",
    "setup-floats": "Floats",
    "setup-chips": "Chips and notes",
    "setup-boxes": "Drop boxes",
    "setup-staff": "Staff",
    "setup-second-copy": "Second copy",
    "setup-mail": "Mail and witness",
    "setup-changes": "Changes",
}
# Entry codes. Each has defaults, so none is on the checklist.
PIT_RULES = {
    "table-colours": ("Colours", "Each roulette table’s colours and their par"),
    "colour-limits": ("Colour limits", "The value from which a stack is proved"),
    "dispute-limit": ("Disputes", "How much an inspector may decide"),
    "dispute-times": ("Time for disputes", "When each step is overdue"),
    "cash-thresholds": ("Cash log", "When a player’s cash is logged and flagged"),
    "game-pace": ("Pace of play", "Rounds an hour, for theoretical win"),
    "break-rules": ("Break list", "The longest run, and variety or staying put"),
}


def show(request: HttpRequest, template: str, tab: str, status: int = 200, **context: Any) -> HttpResponse:
    context |= {"tabs": TABS, "tab": tab, "may_change": staff_of(request).holds(MANAGERS)}
    return render(request, f"setup/{template}.html", context, status=status)


@public
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, secret: str) -> HttpResponse:
    first_start.require_live(Secret(secret), now=timezone.now())
    form = FirstStartForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.refusals():
            manager = first_start.set_up(form.plan(), secret=Secret(secret), now=timezone.now())
            log_in(request, manager.account)
            return redirect("recovery-key")
    return render(request, "setup/first_start.html", {"form": form}, status=form.http_status)


@allow(SETUP_READERS)
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    steps = checklist.steps(staff_of(request))
    left = sum(not step.done for step in steps)
    shifts = ShiftPattern.objects.all()
    more = {"pit_rules": PIT_RULES, "was_restored": Restore.objects.exists()}
    return show(request, "home", "setup", 200, steps=steps, left=left, shifts=shifts, **more)


@allow(SETUP_READERS)
@require_safe
def tables(request: HttpRequest) -> HttpResponse:
    rows = list(Table.objects.select_related("currency", "home_float"))
    pits = [(pit, [table for table in rows if table.pit_id == pit.pk]) for pit in Pit.objects.all()]
    codes = list(Currency.objects.values_list("code", flat=True))
    has_preset = any(code in presets.PRESETS for code in codes)
    return show(request, "tables", "setup-tables", pits=pits, codes=codes, has_preset=has_preset)


@allow(SETUP_READERS)
@require_safe
def games(request: HttpRequest) -> HttpResponse:
    played: dict[str, list[Table]] = defaultdict(list)
    for table in Table.objects.all():
        played[table.rules].append(table)
    own = [
        (row, game_of(row), played.pop(row.name, [])) for row in HouseGame.objects.select_related("currency")
    ]
    built_in = [(game, played[name]) for name, game in GAMES.items()]
    now, history = timezone.now(), RulesHistory()
    waiting = [
        (
            row,
            day,
            [rules for table in tables for _, rules in history.upcoming(table) if rules.from_day == day],
        )
        for row, _, tables in own
        if (day := pending_change_day(row, now))
    ]
    return show(
        request,
        "games",
        "setup-games",
        own=own,
        built_in=built_in,
        waiting=waiting,
        unconfirmed=unconfirmed_games(),
    )


@allow(SETUP_READERS)
@require_safe
def floats(request: HttpRequest) -> HttpResponse:
    trays = Float.objects.select_related("currency", "table").prefetch_related("par_lines")
    rows = [(tray, tray.currency.listed(tray.par())) for tray in trays]
    return show(
        request, "floats", "setup-floats", floats=rows, codes=Currency.objects.values_list("code", flat=True)
    )


@allow(SETUP_READERS)
@require_safe
def chips(request: HttpRequest) -> HttpResponse:
    currencies = [
        (
            currency,
            {
                kind.label: [d for d in currency.denominations.all() if d.kind == kind]
                for kind in Denomination.Kind
            },
        )
        for currency in Currency.objects.prefetch_related("denominations")
    ]
    return show(request, "chips", "setup-chips", currencies=currencies)


@allow(SETUP_READERS)
@require_safe
def boxes(request: HttpRequest) -> HttpResponse:
    uses = {use.drop_box_id: use for use in uncounted_boxes().select_related("table")}
    rows = [(box, uses.get(box.pk)) for box in DropBox.objects.select_related("table")]
    return show(request, "boxes", "setup-boxes", boxes=rows)


@allow(SETUP_READERS)
@require_safe
def second_copy(request: HttpRequest) -> HttpResponse:
    copy = copy_outcome(House.get(), timezone.now())
    return show(
        request,
        "second_copy",
        "setup-second-copy",
        copy=copy,
        risks=[(risk, False) for risk in copy_risks(copy)],
        may_choose=staff_of(request).holds(set_second_copy.roles),
        command=shlex.join(["pitbook", "restore", copy.url or "", "--key", "key.txt"]),
    )


@allow(SETUP_READERS)
@require_safe
def changes(request: HttpRequest) -> HttpResponse:
    words, before = request.GET.get("q", "").strip()[:100], request.GET.get("before", "")
    found = SetupChange.objects.order_by("-pk")
    if words:
        found = found.filter(
            Q(subject__folded_contains=words)
            | showing(SetupChange.objects.all(), "text", words)
            | Q(by_name__folded_contains=words)
        )
    if before.isascii() and before.isdigit() and len(before) < 19:
        found = found.filter(pk__lt=int(before))
    rows = list(found[: CHANGES_A_PAGE + 1])
    older = rows[-2].pk if len(rows) > CHANGES_A_PAGE else None
    return show(request, "changes", "setup-changes", changes=rows[:CHANGES_A_PAGE], q=words, older=older)
