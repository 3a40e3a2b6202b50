"""The first-start page, and the set-up's lists, which managers change and the auditor reads."""

import shlex
from decimal import Decimal
from typing import Any

from django import forms
from django.forms import BoundField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from casino.house.models import Currency, Denomination, Float, House, ShiftPattern, Staff
from casino.house.roles import MANAGERS, SETUP_READERS, STAFF_ROLES, Role
from casino.records.models import Restore, SetupChange
from casino.records.operations import OperationContext
from casino.refusals import Refused
from casino.rules.games import GAMES
from casino.rules.money import NUMBER_FORMATS
from casino.tls import links
from casino.web.access import allow, public, staff_of
from casino.web.pagination import keys_before, keyset_page
from casino.web.params import number_param
from casino.web.redirects import back_url
from casino.web.screen import forget_recent_pin
from casino.web.views.imports import is_for_preview, preview_page
from office.accounts import operations as accounts
from office.accounts.credentials import Secret
from office.accounts.queries import live_tokens
from office.accounts.views import NewCredentialsForm, log_in
from office.mail import queries as mail_queries
from office.mail.operations import set_mail_addresses
from office.safeguards.operations import set_second_copy
from office.safeguards.queries import copy_outcome, copy_risks, witness_looks
from office.setup import presets, queries
from office.setup.checklist import checklist
from office.setup.exports import badges_printout
from office.setup.imports import ImportStaff
from office.setup.operations import house
from tables.floor.models import DropBox, Game, Pit, Table
from tables.floor.queries.boxes import uncounted_boxes
from tables.payouts.models import HouseGame
from tables.payouts.queries import (
    RulesHistory,
    game_of,
    pending_change_day,
    rules_around_later_days,
    unconfirmed_games,
)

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
# By submission code. Each has defaults, so none is on the checklist.
PIT_RULES = {
    "table-colours": ("Colours", "Each roulette table’s colours and their par"),
    "colour-limits": ("Colour limits", "The value from which a stack is proved"),
    "dispute-limit": ("Disputes", "How much an inspector may decide"),
    "dispute-times": ("Time for disputes", "When each step is overdue"),
    "cash-thresholds": ("Cash log", "When a player’s cash is logged and flagged"),
    "desk-limits": ("Cash desk", "When a manager signs, and how far a till may be out"),
    "game-pace": ("Pace of play", "Rounds an hour, for theoretical win"),
    "break-rules": ("Break list", "The longest run, and variety or staying put"),
}
STAFF_FILTERS = {
    "": "Everyone who works here",
    "no-pin": "Without a PIN",
    "locked": "PIN locked",
    "left": "Leavers",
}

MAX_FIRST_TABLES = 30
_SHIFTS = {"shift1": ("Early", "12:00"), "shift2": ("Late", "22:00"), "shift3": ("", "")}
_CURRENCIES = {
    "currency1": ("Currency", "Another: I will enter it by hand"),
    "currency2": ("Second currency", "None"),
}
# By row: the role, what the row is called, and a number to propose.
_TEAM = {
    "pit_boss": (Role.PIT_BOSS, "Pit boss", "101"),
    "inspector": (Role.INSPECTOR, "Inspector", "201"),
    "dealer": (Role.DEALER, "Dealer", "301"),
    "cashier": (Role.CASHIER, "Cashier", "401"),
    "surveillance": (Role.SURVEILLANCE, "Surveillance", "501"),
    "counter1": (Role.COUNT_TEAM, "First counter", "801"),
    "counter2": (Role.COUNT_TEAM, "Second counter", "802"),
}


class FirstStartForm(NewCredentialsForm):
    name = forms.CharField(label="Name of the casino", max_length=80)
    time_zone = forms.ChoiceField(choices=lambda: [("", "Choose…"), *queries.zone_choices()])
    number_format = forms.ChoiceField(label="Amounts are written", choices=[(f, f) for f in NUMBER_FORMATS])
    signers = forms.ChoiceField(label="Who signs", choices=House.Signers.choices)
    manager_name = forms.CharField(label="Your name", max_length=80)
    number = forms.CharField(label="Your staff number", max_length=20, help_text="You sign in with it.")
    one_pin_length = forms.BooleanField(
        label="Everyone’s PIN is as long as mine, and is sent on its last digit", initial=True, required=False
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, label in (("new_pin", "PIN"), ("new_password", "Password")):
            self.fields[name].label = label
            self.fields[name].required = self.fields[f"{name}_again"].required = True
        self._add_shifts()
        self._add_currencies()
        for row, (_, label, number) in _TEAM.items():
            self._add(f"{row}_name", forms.CharField, f"{label}'s name", max_length=80)
            self._add(f"{row}_number", forms.CharField, f"{label}'s number", max_length=20, initial=number)

    def _add(self, name: str, kind: type[forms.Field], label: str, **options: Any) -> None:
        self.fields[name] = kind(label=label, required=False, **options)

    def _add_shifts(self) -> None:
        for ordinal, (row, (name, starts)) in zip(("First", "Second", "Third"), _SHIFTS.items(), strict=True):
            clock = forms.TimeInput({"type": "time"})
            self._add(f"{row}_name", forms.CharField, f"{ordinal} shift", max_length=30, initial=name)
            self._add(
                f"{row}_starts", forms.TimeField, f"{ordinal} shift starts", widget=clock, initial=starts
            )
        self.fields["shift1_name"].required = True

    def _add_currencies(self) -> None:
        for row, (label, blank) in _CURRENCIES.items():
            first = row == "currency1"
            choices = [*presets.CHOICES, ("", blank)] if first else [("", blank), *presets.CHOICES]
            self._add(
                f"{row}_code", forms.ChoiceField, label, choices=choices, initial="USD" if first else ""
            )
            for game in presets.AT_FIRST_START:
                self._add(
                    f"{row}_{game}",
                    forms.IntegerField,
                    "Other tables" if game == Game.OTHER else f"{game.label} tables",
                    min_value=0,
                    max_value=MAX_FIRST_TABLES,
                    initial=int(first and game != Game.OTHER),
                )
            self._add(f"{row}_manager_above", forms.IntegerField, "A manager signs above", min_value=0)

    def _rows(self, rows: Any, *parts: str) -> list[list[BoundField]]:
        return [[self[f"{row}_{part}"] for part in parts] for row in rows]

    def shift_rows(self) -> list[list[BoundField]]:
        return self._rows(_SHIFTS, "name", "starts")

    def currency_rows(self) -> list[list[BoundField]]:
        return self._rows(_CURRENCIES, "code", *presets.AT_FIRST_START, "manager_above")

    def team_rows(self) -> list[list[BoundField]]:
        return self._rows(_TEAM, "name", "number")

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        for row in _SHIFTS:
            named, timed = bool(data.get(f"{row}_name")), data.get(f"{row}_starts") is not None
            lacking = f"{row}_starts" if named else f"{row}_name"
            if named != timed and lacking not in self.errors:
                self.add_error(lacking, "A shift needs both a name and a start.")
        if not data.get("currency2_code") and any(
            data.get(f"currency2_{game}") for game in presets.AT_FIRST_START
        ):
            self.add_error("currency2_code", "Choose the currency of these tables, or set them to 0.")
        return data

    def plan(self) -> house.FirstStart:
        data = self.cleaned_data
        return house.FirstStart(
            settings=house.Settings(
                name=data["name"],
                time_zone=data["time_zone"],
                number_format=data["number_format"],
                signers=data["signers"],
                pin_length=len(data["new_pin"]) if data["one_pin_length"] else None,
            ),
            manager_number=data["number"],
            manager_name=data["manager_name"],
            credentials=self.chosen(),
            shifts={
                row: (data[f"{row}_name"], data[f"{row}_starts"]) for row in _SHIFTS if data[f"{row}_name"]
            },
            currencies={
                row: (data[f"{row}_code"], {g.value: data[f"{row}_{g}"] or 0 for g in presets.AT_FIRST_START})
                for row in _CURRENCIES
                if data[f"{row}_code"]
            },
            team={
                row: (data[f"{row}_number"], data[f"{row}_name"], role)
                for row, (role, _, _) in _TEAM.items()
                if data[f"{row}_name"]
            },
            desk_limits={
                row: Decimal(limit)
                for row in _CURRENCIES
                if (limit := data[f"{row}_manager_above"]) is not None
            },
        )


@public
@require_http_methods(["GET", "HEAD", "POST"])
def first_start_page(request: HttpRequest, secret: str) -> HttpResponse:
    queries.require_first_start_link(Secret(secret), now=timezone.now())
    form = FirstStartForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.refusals():
            manager = house.first_start(form.plan(), secret=Secret(secret), now=timezone.now())
            log_in(request, manager.account)
            return redirect("recovery-key")
    return render(request, "setup/first_start.html", {"form": form}, status=form.http_status)


def _render(request: HttpRequest, template: str, tab: str, **context: Any) -> HttpResponse:
    context |= {"tabs": TABS, "tab": tab, "may_change": staff_of(request).holds(MANAGERS)}
    return render(request, f"setup/{template}.html", context)


@allow(SETUP_READERS)
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    steps = checklist(staff_of(request))
    left = sum(not step.done for step in steps)
    shifts = ShiftPattern.objects.all()
    more = {"pit_rules": PIT_RULES, "was_restored": Restore.objects.exists()}
    return _render(request, "home", "setup", steps=steps, left=left, shifts=shifts, **more)


@allow(SETUP_READERS)
@require_safe
def tables(request: HttpRequest) -> HttpResponse:
    rows = list(Table.objects.select_related("currency", "home_float"))
    pits = [(pit, [table for table in rows if table.pit_id == pit.pk]) for pit in Pit.objects.all()]
    codes = list(Currency.objects.values_list("code", flat=True))
    has_preset = any(code in presets.PRESETS for code in codes)
    return _render(request, "tables", "setup-tables", pits=pits, codes=codes, has_preset=has_preset)


@allow(SETUP_READERS)
@require_safe
def games(request: HttpRequest) -> HttpResponse:
    played = queries.tables_by_rules()
    own = [
        (row, game_of(row), played.pop(row.name, [])) for row in HouseGame.objects.select_related("currency")
    ]
    built_in = [(game, played[name]) for name, game in GAMES.items()]
    now, history = timezone.now(), RulesHistory(rules_around_later_days())
    waiting = [
        (
            row,
            day,
            [rules for table in tables for _, rules in history.upcoming(table) if rules.from_day == day],
        )
        for row, _, tables in own
        if (day := pending_change_day(row, now))
    ]
    return _render(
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
    found = Float.objects.select_related("currency", "table").prefetch_related("par_lines")
    rows = [(row, row.currency.listed(row.par())) for row in found]
    return _render(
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
    return _render(request, "chips", "setup-chips", currencies=currencies)


@allow(SETUP_READERS)
@require_safe
def boxes(request: HttpRequest) -> HttpResponse:
    uses = {use.drop_box_id: use for use in uncounted_boxes().select_related("table")}
    rows = [(box, uses.get(box.pk)) for box in DropBox.objects.select_related("table")]
    return _render(request, "boxes", "setup-boxes", boxes=rows)


@allow(SETUP_READERS)
@require_safe
def staff_list(request: HttpRequest) -> HttpResponse:
    words, which = _staff_filters(request)
    rows = queries.find_staff(words, state=which)
    return _render(request, "staff", "setup-staff", staff=rows, q=words, which=which, shown=STAFF_FILTERS)


def _staff_filters(request: HttpRequest) -> tuple[str, str]:
    return request.GET.get("q", "").strip()[:100], request.GET.get("show", "")


@allow(MANAGERS)
@require_safe
def badges(request: HttpRequest) -> HttpResponse:
    """Of one person, or of those whom the staff list shows."""
    if (pk := number_param(request.GET, "staff")) is not None:
        people = [get_object_or_404(Staff, pk=pk)]
    else:
        words, which = _staff_filters(request)
        people = [each for each, _ in queries.find_staff(words, state=which)]
    return badges_printout(people).as_file_or_page()


@allow(SETUP_READERS)
@require_safe
def person(request: HttpRequest, pk: int) -> HttpResponse:
    return _person_page(request, get_object_or_404(Staff.objects.select_related("account"), pk=pk))


def _person_page(request: HttpRequest, whom: Staff, link: str = "") -> HttpResponse:
    return _render(
        request,
        "person",
        "setup-staff",
        person=whom,
        state=queries.pin_state(whom),
        changes=queries.latest_changes_to(whom),
        tokens=live_tokens(whom, now=timezone.now()),
        link=link,
        link_days=accounts.LINK_LIFE.days,
    )


@allow(MANAGERS)
@require_POST
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    secret = Secret()
    whom = get_object_or_404(Staff, pk=pk)
    accounts.invite(OperationContext(staff_of(request)), staff=whom, secret=secret)
    if "hand_over" in request.POST:
        link = links.for_another_machine(request, reverse("join", args=[secret.text]))
        return _person_page(request, whom, link)
    forget_recent_pin(request)
    return redirect(reverse("join", args=[secret.text], query={"next": back_url(request, "setup-staff")}))


@allow(MANAGERS)
@require_http_methods(["GET", "HEAD", "POST"])
def import_staff(request: HttpRequest) -> HttpResponse:
    if is_for_preview(request):
        return preview_page(request, ImportStaff(), request.path, preview=False)
    return _render(
        request, "import", "setup-staff", submission=ImportStaff(), roles=[role.label for role in STAFF_ROLES]
    )


@allow(SETUP_READERS)
@require_safe
def second_copy(request: HttpRequest) -> HttpResponse:
    copy = copy_outcome(House.get(), timezone.now())
    return _render(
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
def mail(request: HttpRequest) -> HttpResponse:
    try:
        server, trouble = mail_queries.server(), ""
    except Refused as refusal:
        server, trouble = None, refusal.message
    return _render(
        request,
        "mail",
        "setup-mail",
        server=server,
        trouble=trouble,
        addresses=mail_queries.addresses(),
        latest=mail_queries.latest(),
        looks=witness_looks(),
        may_name=staff_of(request).holds(set_mail_addresses.roles),
    )


@allow(SETUP_READERS)
@require_safe
def changes(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()[:100]
    keys = keys_before(request, queries.find_changes(words), CHANGES_A_PAGE)
    page = keyset_page(SetupChange.objects.all(), keys, CHANGES_A_PAGE)
    return _render(request, "changes", "setup-changes", page=page, changes=page.rows, q=words)
