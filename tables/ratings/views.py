from collections import defaultdict
from datetime import date, timedelta
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.house.access import allow, staff_of
from casino.house.models import Player
from casino.house.models.players import entries_of
from casino.house.roles import PLAYER_READERS
from casino.records import journal, picker, players
from casino.records.entries import entries
from casino.records.models import in_effect
from casino.refusals import Invalid
from tables.floor import seats
from tables.floor.models import Click, Seat
from tables.ratings import play, queries, reading
from tables.ratings.models import Identity
from tables.ratings.people import Person
from tables.ratings.roles import IDENTITY_READERS
from tables.ratings.settings import Limits

PER_PAGE = 30


def _show(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    staff = staff_of(request)
    may = {code.replace("-", "_"): staff.holds(entry.roles) for code, entry in entries().items()}
    may |= {"see_tables": reading.sees_tables(staff), "see_identity": staff.holds(IDENTITY_READERS)}
    return render(request, f"players/{template}.html", {"may": may, **context})


def _days(request: HttpRequest, usual: date) -> dict[str, date]:
    try:
        day = date.fromisoformat(request.GET.get("day") or usual.isoformat())
        return {"day": day, "day_before": day - timedelta(days=1), "day_after": day + timedelta(days=1)}
    except (ValueError, OverflowError):
        raise Invalid("Give the gaming day as a date like 2026-03-14.") from None


def _seated(chosen: Q) -> list[tuple[Seat, Person, int]]:
    """Each with what they have bought since they sat down."""
    taken = seats.taken().filter(chosen).order_by("table", "pk")
    clicks = Click.objects.filter(in_effect(through="record"), seat__in=taken.values("pk"))
    bought = defaultdict(int, clicks.values_list("seat").annotate(Sum("record__amount")))
    return [(seat, Person.of(seat.player), int(bought[seat.pk])) for seat in taken]


@allow(PLAYER_READERS)
def find(request: HttpRequest) -> HttpResponse:
    """The matches under a player field's search box."""
    text = request.GET.get("q", "").strip()
    context = {"name": request.GET.get("name", ""), "picks": picker.picks(players.find(text)), "looked": text}
    return render(request, "players/picks.html", context)


@allow(PLAYER_READERS)
@journal.snapshot()
def players_page(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if text or "barred" in request.GET or not reading.sees_tables(staff_of(request)):
        barred = Player.objects.filter(reading.is_barred(), merged_into=None).order_by("search_text")
        found = players.matching(text).select_related("merged_into") if text else barred
        page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
        return _show(request, "book", q=text, page=page, found=[(p, players.bar_on(p)) for p in page])
    days = _days(request, in_play := reading.day_in_play())
    plays = play.plays(Q(record__shift__day__date=days["day"]))
    large = [p for p in plays if p.large_from is not None and p.result and abs(p.result) >= p.large_from]
    return _show(
        request,
        "players",
        **days,
        seated=_seated(Q()) if days["day"] == in_play else None,
        plays=plays,
        winners=[each for each in large if (each.result or 0) > 0],
        losers=[each for each in reversed(large) if (each.result or 0) < 0],
    )


@allow(PLAYER_READERS)
@journal.snapshot()
def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    staff, player = staff_of(request), get_object_or_404(Player, pk=pk)
    if player.merged_into_id:
        return redirect("player", player.merged_into_id)
    theirs, sees_tables = entries_of(pk), reading.sees_tables(staff)
    plays = play.plays(theirs) if sees_tables else []
    cash, today = reading.cash_for(staff, theirs), reading.today()
    return _show(
        request,
        "player",
        player=player,
        warning=players.warning(player),
        merged=list(player.merged.order_by("pk")),
        seated=_seated(theirs) if sees_tables else [],
        totals=play.totals(plays),
        plays=plays[:PER_PAGE],
        earlier_days=max(len(plays) - PER_PAGE, 0),
        cash=[row for n, row in enumerate(cash) if n < PER_PAGE or row.is_due],
        needs_identity=any(row.flagged and (row.is_due or row.day == today) for row in cash),
        identified=queries.identified([Person.of(player)]),
        page=Paginator(reading.forms_naming(staff, theirs), PER_PAGE).get_page(request.GET.get("page")),
        changes=reading.changes().filter(theirs)[:PER_PAGE],
        today=today,
    )


@allow(IDENTITY_READERS)
def identity_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk).main
    held = Identity.objects.filter(entries_of(player.pk)).select_related("player").order_by("-taken_at")
    return _show(request, "identity", player=player, warning=players.warning(player), held=held)


@allow(PLAYER_READERS)
@journal.snapshot()
def cash_log_page(request: HttpRequest) -> HttpResponse:
    staff, days = staff_of(request), _days(request, today := reading.today())
    log, due = reading.log_for(staff, days["day"]), reading.due_for(staff)
    return _show(
        request,
        "cash_log",
        **days,
        today=today,
        log=log,
        due=due,
        identified=queries.identified(row.person for row in [*log, *due]),
        thresholds=Limits().all_on(days["day"]),
    )
