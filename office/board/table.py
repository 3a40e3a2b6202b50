"""A table's own page: its figures, what can be done at it, and what has been."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from casino.house.models import Staff
from casino.house.roles import FLOOR_READERS
from casino.records import queries as records
from casino.records.models import Record
from casino.web.access import allow, staff_of
from casino.web.forms import SubmissionForm
from casino.web.live import render_live
from casino.web.submissions import SUBMISSIONS
from floats.results.queries.float_levels import floats_now
from office.board import actions, paper, queries, tiles
from office.board.links import Link, Linker
from office.board.queries import BOARD_READERS, Tile
from tables.disputes.queries.deadlines import open_disputes
from tables.floor.models import Game, Period, Phase, Table
from tables.logbook.queries import barred_at_tables
from tables.payouts.record_types import CHECK_USERS

MOST_RECORDS = 50


@allow(BOARD_READERS)
def table_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render_live(request, "board/table.html", lambda: _read(request, pk))


def _read(request: HttpRequest, pk: int) -> dict[str, Any]:
    linked = ("pit", "currency", "period__shift__day", "box__drop_box", "float")
    staff, table = staff_of(request), get_object_or_404(Table.objects.select_related(*linked), pk=pk)
    found, linker = queries.board(staff, pk=pk), Linker(staff.roles, request.path)
    tile, recent = found.tiles[0], _recent(staff, table)
    clicks = tile.is_live and linker.may("click")
    click = SUBMISSIONS["click"]
    return {
        **tiles.context_of(tile, linker),
        "table": table,
        "shows_results": found.shows_results,
        **(_offers(tile, table, linker) if table.active else {}),
        **(_floor(tile, table) if staff.holds(FLOOR_READERS) else {}),
        "clicker": SubmissionForm(click, click.page_options(staff, {"table": table}), staff)
        if clicks
        else None,
        "clicker_state": click.stamp(staff, {"table": table}) if clicks else "",
        "clicker_url": linker.entry("click", table=table.name),
        "checks_payouts": bool(table.rules) and staff.holds(CHECK_USERS),
        "records": recent[:MOST_RECORDS],
        "has_more": len(recent) > MOST_RECORDS,
    }


def _floor(tile: Tile, table: Table) -> dict[str, Any]:
    low = floats_now(Period.objects.filter(pk=table.period_id)) if tile.low_float and table.period_id else []
    return {
        "reads_floor": True,
        "float_now": low[0] if low else None,
        "disputes": [each for each in open_disputes(table.pit) if each.table == table],
        "warnings": [each.text for each in barred_at_tables() if each.table == table] if tile.bar else [],
    }


def _offers(tile: Tile, table: Table, linker: Linker) -> dict[str, Any]:
    forms, reasons = actions.sift(filter(linker.may_take, actions.forms_at(tile, table)), table)
    play = linker.steps(actions.sift(actions.play_at(tile, table), table)[0], table=table.name)
    if table.game == Game.ROULETTE and not linker.roles.isdisjoint(FLOOR_READERS):
        play.insert(0, Link("Colours", reverse("colours", args=[table.pk])))
    # Money goes into a period, and waits while a count of the float is being signed.
    takes_money = table.period_id is not None and table.phase not in (Phase.COUNTING, Phase.CLOSING)
    return {
        "actions": linker.steps(forms, table=table.name),
        "reasons": reasons,
        "play": play,
        "papers": paper.shortcuts(linker, table.name, with_money=takes_money),
    }


def _recent(staff: Staff, table: Table) -> list[Record]:
    """This period's records, what has been done since it ended, and anything older that is still unsigned."""
    mine = records.readable(staff).filter(table=table)
    if table.period:
        since = Q(period=None, entry__gte=table.period.entry)
        mine = mine.filter(Q(period=table.period) | since | Q(pk__in=records.pending().values("pk")))
    return list(mine.order_by("-pk")[: MOST_RECORDS + 1])
