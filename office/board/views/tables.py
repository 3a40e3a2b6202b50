"""The pit board, a table's own page, and the list of forms to enter from paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from casino.house.models import House, Staff
from casino.house.queries import clock_day, cut_over, latest_day
from casino.house.roles import FLOOR_READERS, MANAGERS, WORKERS
from casino.refusals import Invalid
from casino.web import redirects
from casino.web.access import allow, staff_of
from casino.web.forms import SubmissionForm
from casino.web.links import Link
from casino.web.live import render_live
from casino.web.submissions import SUBMISSIONS
from floats.results.queries.float_levels import floats_now
from office.board.links import Linker, paper_links, paper_shortcuts
from office.board.queries.table import (
    MOST_RECORDS,
    faults_at,
    forms_at,
    play_at,
    recent_records,
    split_by_checks,
)
from office.board.queries.tiles import BOARD_READERS, Board, Tile, board_for, totals_of
from office.board.rounds import due_rounds, rounds_in_play
from office.board.steps import COLOUR_STEPS, MONEY_STEPS, START, TIMED_STEPS, Step
from office.days.queries import far_from_last_played
from tables.disputes.queries.deadlines import open_disputes
from tables.floor.models import IN_PLAY, Game, Period, Phase, Pit, Table
from tables.logbook.queries import barred_at_tables
from tables.payouts.record_types import CHECK_USERS

WHEEL_STATES = {
    "unknown": "Seals not recorded",
    "held": "Held: a seal was wrong",
    "sealed": "Wheel sealed",
    "unsealed": "Wheel unsealed",
}
CARD_STATES = {"none": "No cards out", "drawn": "Pouch drawn", "checked": "Cards checked"}
MOST_ROOMY_TILES = 8
# On a table's page. Everything else is under "More".
LARGE = ("fill", "credit", "sit-down", "rating", "hourly-estimate", "dispute")


@dataclass(frozen=True)
class PitSection:
    """A pit on the board."""

    pit: Pit
    tiles: str
    tables: int
    in_play: int
    # The gaming day by the clock, if the pit has not reached it.
    overdue: date | None
    # The day that follows, once the pit's own is signed off.
    next_day: date | None
    start_day: str
    # Why the day that is due takes a manager, if it does.
    doubt: str
    is_ahead: bool
    # The steps that several of its tables have come to, and what else can be done in it.
    due: Sequence[Link]
    links: Sequence[Link]


@allow(BOARD_READERS)
def board(request: HttpRequest) -> HttpResponse:
    params = {"pit": request.GET["pit"]} if request.GET.get("pit") else {}
    return render_live(request, "board/board.html", lambda: _board_context(request, params))


def _board_context(request: HttpRequest, params: dict[str, str]) -> dict[str, Any]:
    staff, chosen = staff_of(request), params.get("pit")
    found = board_for(staff)
    pits = [pit for pit in found.pits if pit.active]
    shown = [pit for pit in pits if chosen in (None, pit.name)]
    if chosen and not shown:
        raise Invalid(f"There is no pit “{chosen[:40]}” in use. Open the board to see those that are.")
    linker = Linker(staff.roles, reverse("board", query=params))
    now, day_starts, keys = timezone.now(), cut_over(), {pit.pk for pit in shown}
    today, latest = clock_day(now, day_starts), latest_day(now, day_starts)
    return {
        "pits": pits,
        "chosen": chosen,
        "sections": [_pit_section(found, pit, linker, today, latest) for pit in shown],
        "totals": totals_of(tile for tile in found.tiles if tile.pit in keys),
        "shows_results": found.shows_results,
        "is_roomy": sum(tile.pit in keys for tile in found.tiles) <= MOST_ROOMY_TILES,
        "sets_up": staff.holds(MANAGERS),
    }


def _pit_section(found: Board, pit: Pit, linker: Linker, today: date, latest: date) -> PitSection:
    mine, number_format = [tile for tile in found.tiles if tile.pit == pit.pk], House.get().number_format
    rendered = (
        render_tile(
            tile,
            linker,
            found.shows_results,
            _is_mine(tile, found),
            (number_format, tile.currency.code, tile.currency.decimals),
        )
        for tile in mine
    )
    day = pit.shift.day if pit.shift else None
    overdue = today if day and day.date < today else None
    steps = found.pit_steps[pit.pk]
    doubt = far_from_last_played(today) if overdue and START in steps else ""
    may_start = START in steps and not (doubt and linker.roles.isdisjoint(MANAGERS))
    forms = linker.steps((step for step in steps if step != START), pit=pit.name)
    return PitSection(
        pit=pit,
        tiles=mark_safe("".join(rendered)),
        tables=len(mine),
        in_play=sum(tile.phase in IN_PLAY for tile in mine),
        overdue=overdue,
        next_day=max(today, day.date + timedelta(days=1)) if day and day.signed_off else None,
        start_day=linker.step(START) if may_start else "",
        doubt=doubt,
        is_ahead=bool(day and day.date > latest),
        due=due_rounds(mine, linker),
        links=[*rounds_in_play(mine, linker), *forms] if pit.shift else [],
    )


def _is_mine(tile: Tile, found: Board) -> bool:
    return tile.step is not None and any(key in found.to_sign for key in tile.step.records)


@lru_cache(maxsize=2048)
def render_tile(
    tile: Tile, linker: Linker, shows_results: bool, is_mine: bool, notation: tuple[str, str, int]
) -> SafeString:
    """Cached, because few tiles change between two refreshes.

    `notation` completes the cache key: the number format, and the currency's code and decimals.
    """
    return render_to_string(
        "board/tile.html", {**_tile_context(tile, linker, is_mine), "shows_results": shows_results}
    )


def _tile_context(tile: Tile, linker: Linker, is_mine: bool) -> dict[str, object]:
    """`is_mine` says that its next step is the viewer's own signature."""
    state, tone = _state_of(tile)
    return {
        "tile": tile,
        "game": Game(tile.game).label,
        "state": state,
        "tone": tone,
        "readiness": _readiness_of(tile) if tile.phase == Phase.CLOSED else "",
        "lacks_cards": tile.phase == Phase.OPEN and tile.cards == "none",
        "waits_for": tile.step.waits_for if tile.step and not is_mine else "",
        "step_url": linker.step(tile.step, table=tile.name) if tile.step else "",
    }


def _state_of(tile: Tile) -> tuple[str, str]:
    """Its state in a word or two, and the tone of its badge."""
    if tile.wheel == "held":
        return "Held", "bad"
    if tile.on_paper:
        return "From paper", "warn"
    if tile.phase == Phase.OPEN:
        return ("Lid locked", "info") if tile.lid_locked else ("Open", "good")
    return Phase(tile.phase).label, "plain" if tile.phase == Phase.CLOSED else "warn"


def _readiness_of(tile: Tile) -> str:
    """What there is to say of a closed table's wheel and cards."""
    return " · ".join(filter(None, [WHEEL_STATES.get(tile.wheel), CARD_STATES.get(tile.cards)]))


@allow(BOARD_READERS)
def table_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render_live(request, "board/table.html", lambda: _table_context(request, pk))


def _table_context(request: HttpRequest, pk: int) -> dict[str, Any]:
    linked = ("pit", "currency", "period__shift__day", "box__drop_box", "float")
    staff, table = staff_of(request), get_object_or_404(Table.objects.select_related(*linked), pk=pk)
    found, linker = board_for(staff, pk=pk), Linker(staff.roles, request.path)
    tile, recent = found.tiles[0], recent_records(staff, table)
    return {
        **_tile_context(tile, linker, _is_mine(tile, found)),
        "table": table,
        "shows_results": found.shows_results,
        **(_offers_context(tile, table, linker) if table.active else {}),
        **(_floor_context(tile, table) if staff.holds(FLOOR_READERS) else {}),
        "clicker": _clicker_form(staff, table) if tile.is_live and linker.may("click") else None,
        "clicker_url": linker.submission("click", table=table.name),
        "checks_payouts": bool(table.rules) and staff.holds(CHECK_USERS),
        "records": recent[:MOST_RECORDS],
        "has_more": len(recent) > MOST_RECORDS,
    }


def _clicker_form(staff: Staff, table: Table) -> SubmissionForm:
    click, given = SUBMISSIONS["click"], {"table": table}
    stamp = click.stamp(staff, given)
    return SubmissionForm(click, click.page_options(staff, given), staff, drawn_from=stamp)


def _floor_context(tile: Tile, table: Table) -> dict[str, Any]:
    low = floats_now(Period.objects.filter(pk=table.period_id)) if tile.low_float and table.period_id else []
    return {
        "reads_floor": True,
        "float_now": low[0] if low else None,
        "disputes": [each for each in open_disputes(table.pit) if each.table == table],
        "warnings": [each.text for each in barred_at_tables() if each.table == table] if tile.bar else [],
    }


def _offers_context(tile: Tile, table: Table, linker: Linker) -> dict[str, Any]:
    forms, reasons = split_by_checks(filter(linker.may_take, forms_at(tile, table)), table)
    steps = [*forms, *split_by_checks(play_at(tile, table), table)[0]]
    large = (
        [step for step in steps if step.submission in LARGE]
        if tile.is_live
        else [s for s in forms if s.submission != "posting"]
    )
    common = linker.steps(large, table=table.name)
    if table.game == Game.ROULETTE and not linker.roles.isdisjoint(FLOOR_READERS):
        common.insert(2, Link("Colours", reverse("colours", args=[table.pk])))
    # Money goes into a period, and waits while a count of the float is being signed.
    takes_money = table.period_id is not None and table.phase not in (Phase.COUNTING, Phase.CLOSING)
    return {
        "common": common,
        "others": linker.steps((step for step in steps if step not in large), table=table.name),
        "reasons": reasons,
        "papers": paper_shortcuts(linker, table.name, with_money=takes_money),
    }


@allow(WORKERS)
def from_paper(request: HttpRequest) -> HttpResponse:
    """Links for entering the forms that were kept on paper during an outage."""
    staff, name = staff_of(request), request.GET.get("table", "")
    linker = Linker(staff.roles, request.get_full_path())
    tables = list(Table.objects.filter(active=True)) if staff.holds(BOARD_READERS) else []
    table = next((each for each in tables if each.name == name), None)
    if name and tables and table is None:
        raise Invalid(f"There is no table “{name[:40]}” in use. Open the board to see those that are.")
    context: dict[str, Any] = {"tables": tables, "table": table, "back": redirects.back_url(request)}
    if table:
        tile = board_for(staff, pk=table.pk).tiles[0]
        timed = [
            *MONEY_STEPS,
            *TIMED_STEPS,
            *(COLOUR_STEPS if table.game == Game.ROULETTE else ()),
            *faults_at(table),
        ]
        codes = {step.submission for step in timed}
        own = [step for step in forms_at(tile, table) if step.submission not in codes]
        in_turn, context["reasons"] = split_by_checks(filter(linker.may_take, own), table)
        groups = {"Placed by the paper’s time": timed, f"As {table} stands now": in_turn}
    else:
        every = [Step(submission.title, code) for code, submission in SUBMISSIONS.items()]
        others = sorted(
            step for step in every if all(step.submission != each.submission for each in MONEY_STEPS)
        )
        groups = {
            "Money at a table": list(MONEY_STEPS),
            "Other forms of a table": [
                step for step in others if "table" in SUBMISSIONS[step.submission].subject
            ],
            "Pit, cards and cash desk": [
                step for step in others if "table" not in SUBMISSIONS[step.submission].subject
            ],
        }
    at = {"table": table.name} if table else {}
    context["groups"] = [(heading, paper_links(linker, steps, **at)) for heading, steps in groups.items()]
    return render(request, "board/paper.html", context)
