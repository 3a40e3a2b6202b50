"""Each role's home, and the pit board."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe

from casino.house.models import House
from casino.house.queries import clock_day
from casino.house.roles import EVERYONE, FLOOR_READERS, MANAGERS, PIT_STAFF, Role
from casino.refusals import Invalid
from casino.web.access import allow, staff_of
from casino.web.live import render_live
from office.board import queries, tiles
from office.board.links import Link, Linker
from office.board.pits import START
from office.board.queries import BOARD_READERS, Board
from office.days.queries import far_from_last_played
from tables.floor.models import Pit


@dataclass(frozen=True)
class Section:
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
    links: Sequence[Link]


@allow(EVERYONE)
def home(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    if staff.holds(MANAGERS):
        return redirect("overview")
    if staff.holds(PIT_STAFF):
        return redirect("board")
    return redirect("days" if staff.holds({Role.AUDITOR}) else "waiting")


@allow(BOARD_READERS)
def board(request: HttpRequest) -> HttpResponse:
    params = {"pit": request.GET["pit"]} if request.GET.get("pit") else {}
    return render_live(request, "board/board.html", lambda: _board(request, params))


def _board(request: HttpRequest, params: dict[str, str]) -> dict[str, Any]:
    staff, chosen = staff_of(request), params.get("pit")
    found = queries.board(staff)
    pits = [pit for pit in found.pits if pit.active]
    shown = [pit for pit in pits if chosen in (None, pit.name)]
    if chosen and not shown:
        raise Invalid(f"There is no pit “{chosen[:40]}” in use. Open the board to see those that are.")
    linker = Linker(staff.roles, f"{request.path}?{urlencode(params)}" if params else request.path)
    today, keys = clock_day(timezone.now()), {pit.pk for pit in shown}
    return {
        "pits": pits,
        "chosen": chosen,
        "sections": [_section(found, pit, linker, today) for pit in shown],
        "totals": queries.totals(tile for tile in found.tiles if tile.pit in keys),
        "shows_results": found.shows_results,
        "sets_up": staff.holds(MANAGERS),
    }


def _section(found: Board, pit: Pit, linker: Linker, today: date) -> Section:
    mine, number_format = [tile for tile in found.tiles if tile.pit == pit.pk], House.get().number_format
    drawings = (
        tiles.drawn(
            tile, linker, found.shows_results, (number_format, tile.currency.code, tile.currency.decimals)
        )
        for tile in mine
    )
    day = pit.shift.day if pit.shift else None
    overdue = today if day and day.date < today else None
    steps = found.pit_steps[pit.pk]
    doubt = far_from_last_played(today) if overdue and START in steps else ""
    may_start = START in steps and not (doubt and linker.roles.isdisjoint(MANAGERS))
    forms = linker.steps((step for step in steps if step != START), pit=pit.name)
    return Section(
        pit=pit,
        tiles=mark_safe("".join(drawings)),
        tables=len(mine),
        in_play=sum(tile.phase in queries.IN_PLAY for tile in mine),
        overdue=overdue,
        next_day=max(today, day.date + timedelta(days=1)) if day and day.signed_off else None,
        start_day=linker.step(START) if may_start else "",
        doubt=doubt,
        is_ahead=bool(day and day.date > today + timedelta(days=1)),
        links=[*_desk(pit, linker), *forms] if pit.shift else [],
    )


def _desk(pit: Pit, linker: Linker) -> list[Link]:
    book = Link("Message book", f"{reverse('messages')}?{urlencode({'pit': pit.name})}")
    return [] if linker.roles.isdisjoint(FLOOR_READERS) else [book]
