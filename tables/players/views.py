from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from casino.house.models import Player, entries_of
from casino.house.roles import PLAYER_READERS
from casino.records import journal, players
from casino.records.models import Record, in_effect
from casino.refusals import Invalid
from casino.web import player_picker
from casino.web.access import allow, staff_of
from casino.web.pagination import paginate
from casino.web.submissions import SUBMISSIONS
from tables.floor import seats
from tables.floor.models import Click, Seat
from tables.players import bars, flags, payments, play, queries, reading
from tables.players.cash import CashDay
from tables.players.models import Identity, Seating
from tables.players.people import Person
from tables.players.roles import IDENTITY_READERS
from tables.players.settings import Limits

PER_PAGE = 30


def _show(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    staff = staff_of(request)
    may = {code.replace("-", "_"): staff.holds(entry.roles) for code, entry in SUBMISSIONS.items()}
    may |= {"see_tables": reading.sees_tables(staff), "see_identity": staff.holds(IDENTITY_READERS)}
    return render(request, f"players/{template}.html", {"may": may, **context})


def _days(request: HttpRequest, usual: date) -> dict[str, date]:
    try:
        day = date.fromisoformat(request.GET.get("day") or usual.isoformat())
        return {"day": day, "day_before": day - timedelta(days=1), "day_after": day + timedelta(days=1)}
    except (ValueError, OverflowError):
        raise Invalid("Give the gaming day as a date like 2026-03-14.") from None


def _seated(chosen: Q) -> list[tuple[Seat, Person, int, list[Record]]]:
    """Each with what they have bought since they sat down, and the times that they were said to."""
    taken = seats.taken().filter(chosen).order_by("table", "pk")
    clicks = Click.objects.filter(in_effect(through="record"), seat__in=taken.values("pk"))
    bought = defaultdict(int, clicks.values_list("seat").annotate(Sum("record__amount")))
    seatings = defaultdict(list)
    noted = Seating.objects.filter(in_effect(through="record"), seat__in=taken.values("pk"))
    for each in noted.select_related("record").order_by("pk"):
        seatings[each.seat_id].append(each.record)
    return [(seat, Person.of(seat.player), int(bought[seat.pk]), seatings[seat.pk]) for seat in taken]


class CashLine(NamedTuple):
    row: CashDay
    is_identified: bool
    # The identity details that a report due is without, in words.
    lacks: str
    # Where to name the player of unnamed cash, for those who may.
    naming: str


def _lines(request: HttpRequest, rows: Sequence[CashDay]) -> list[CashLine]:
    held = queries.identities(row.person for row in rows)
    unnamed = [row.movements[0].record_id for row in rows if row.is_unnamed]
    records = Record.objects.select_related("table").in_bulk(unnamed)
    return [
        CashLine(
            row,
            row.person.id in held,
            queries.details_in_words(queries.lacks(row, held)),
            _naming(request, records[row.movements[0].record_id]) if row.is_unnamed else "",
        )
        for row in rows
    ]


def _naming(request: HttpRequest, record: Record) -> str:
    offer = payments.NAMED_ON[record.form](record)
    if not staff_of(request).holds(SUBMISSIONS[offer.code].roles):
        return ""
    return f"{reverse('submission', args=[offer.code])}?{urlencode({**offer.params, 'next': request.path})}"


@allow(PLAYER_READERS)
def find(request: HttpRequest) -> HttpResponse:
    """The matches under a player field's search box, or the names like a new one."""
    text = request.GET.get("q", "").strip()
    name, shown_as = request.GET.get("name", ""), request.GET.get("alike")
    found = players.alike(text) if shown_as else players.find(text) or players.alike(text)
    context = {
        "name": name,
        "picks": player_picker.picks(found),
        "looked": text,
        "as_links": shown_as == "links",
    }
    return render(request, "players/alike.html" if shown_as else "players/picks.html", context)


@allow(PLAYER_READERS)
@journal.snapshot()
def players_page(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if text or "barred" in request.GET or not reading.sees_tables(staff_of(request)):
        barred = Player.objects.filter(reading.is_barred(), merged_into=None).order_by("search_text")
        found = players.matching(text).select_related("merged_into") if text else barred
        page = paginate(request, found, PER_PAGE)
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
    cash, today, now = reading.cash_for(staff, theirs), reading.today(), timezone.now()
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
        cash=_lines(request, [row for n, row in enumerate(cash) if n < PER_PAGE or row.is_due]),
        needs_identity=any(row.flagged and (row.is_due or row.day == today) for row in cash),
        identified=bool(queries.identities([Person.of(player)])),
        under={bar.kind for bar in bars.in_force(player, now)},
        namesakes=[(each, players.warning(each)) for each in players.barred_namesakes(player, now)],
        page=paginate(request, reading.forms_naming(staff, theirs), PER_PAGE),
        changes=reading.changes().filter(theirs)[:PER_PAGE],
        today=today,
    )


@allow(IDENTITY_READERS)
def identity_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk).main
    held = Identity.objects.filter(entries_of(player.pk)).select_related("player").order_by("-taken_at")
    context = {"warning": players.warning(player), "held": held, "is_due": flags.first_due_for(player)}
    return _show(request, "identity", player=player, **context)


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
        log=_lines(request, log),
        due=_lines(request, due),
        thresholds=Limits().all_on(days["day"]),
    )
