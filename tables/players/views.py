from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.models import Player, entries_of
from casino.house.queries import first_day
from casino.house.roles import PLAYER_READERS
from casino.records import journal, players
from casino.records.attachments.files import MOST_MEGABYTES
from casino.records.models import Record
from casino.records.queries import in_gaming_days, readable
from casino.refusals import Refused
from casino.web import player_picker
from casino.web.access import allow, staff_of
from casino.web.downloads import picture
from casino.web.forms import submission_key
from casino.web.pagination import keyset_page, paginate
from casino.web.params import date_param, number_param, validated
from casino.web.submissions import SUBMISSIONS
from tables.players.models import Photo
from tables.players.queries.activity import first_recent_day, keys_naming
from tables.players.queries.cash import CashDay, cash_for, due_for, first_due_for, log_for, missing_details
from tables.players.queries.people import (
    Person,
    barred_players,
    bars_in_force,
    details_in_words,
    identities_held,
    identities_of,
    photos_for,
    player_changes,
)
from tables.players.queries.play import day_in_play, play_totals, plays, seated_players
from tables.players.queries.rules import ThresholdHistory, cash_day_now
from tables.players.record_types import NAMING_LINKS
from tables.players.roles import IDENTITY_READERS, IDENTITY_TAKERS, sees_tables
from tables.players.submissions import AddPhoto, PhotoUpload

PER_PAGE = 30


def _render(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    staff = staff_of(request)
    may = {"see_tables": sees_tables(staff), "see_identity": staff.holds(IDENTITY_READERS)}
    return render(request, f"players/{template}.html", {"may": may, **context})


def _day_choice(request: HttpRequest, default: date) -> dict[str, date]:
    day = date_param(request.GET, "day") or default
    return {"day": day, "day_before": day - timedelta(days=1), "day_after": day + timedelta(days=1)}


class CashLine(NamedTuple):
    row: CashDay
    is_identified: bool
    # The identity details that are still needed for a report that is due, in words.
    lacks: str
    # The URL of the page that names the player of unnamed cash, for those who may use it.
    naming: str


def _cash_lines(request: HttpRequest, rows: Sequence[CashDay]) -> list[CashLine]:
    held = identities_held(row.person for row in rows)
    unnamed = [row.movements[0].record_id for row in rows if row.is_unnamed]
    records = Record.objects.select_related("table").in_bulk(unnamed)
    return [
        CashLine(
            row,
            row.person.id in held,
            details_in_words(missing_details(row, held)),
            _naming_url(request, records[row.movements[0].record_id]) if row.is_unnamed else "",
        )
        for row in rows
    ]


def _naming_url(request: HttpRequest, record: Record) -> str:
    link = NAMING_LINKS[record.form](record)
    if not staff_of(request).holds(SUBMISSIONS[link.code].roles):
        return ""
    return reverse("submission", args=[link.code], query={**link.params, "next": request.path})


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
    if text or "barred" in request.GET or not sees_tables(staff_of(request)):
        found = players.matching(text).select_related("merged_into") if text else barred_players()
        page = paginate(request, found, PER_PAGE)
        return _render(request, "book", q=text, page=page, found=[(p, players.bar_on(p)) for p in page])
    days = _day_choice(request, in_play := day_in_play())
    played = plays(Q(record__shift__day__date=days["day"]))
    large = [p for p in played if p.large_from is not None and p.result and abs(p.result) >= p.large_from]
    return _render(
        request,
        "players",
        **days,
        seated=seated_players(Q()) if days["day"] == in_play else None,
        plays=played,
        winners=[each for each in large if (each.result or 0) > 0],
        losers=[each for each in reversed(large) if (each.result or 0) < 0],
    )


@allow(PLAYER_READERS)
@journal.snapshot()
def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    staff, player = staff_of(request), get_object_or_404(Player, pk=pk)
    if player.merged_into_id:
        return redirect("player", player.merged_into_id)
    theirs, shows_play = entries_of(pk), sees_tables(staff)
    since = date_param(request.GET, "since") or first_recent_day(staff, player)
    played = plays(theirs & in_gaming_days(since)) if shows_play else []
    # A report that is due stays in sight, however old. To a cashier it would betray the clicker.
    due = first_due_for(player) if shows_play else None
    cash = cash_for(staff, theirs & Q(cash_day__gte=min(since, due or since)))
    keys = keys_naming(staff, player, PER_PAGE + 1, before=number_param(request.GET, "before"))
    today, now, first = cash_day_now(), timezone.now(), first_day()
    return _render(
        request,
        "player",
        player=player,
        warning=players.warning(player),
        face=photos_for(staff).filter(theirs, kind=Photo.Kind.FACE).first(),
        merged=list(player.merged.order_by("pk")),
        seated=seated_players(theirs) if shows_play else [],
        totals=play_totals(played),
        plays=played[:PER_PAGE],
        earlier_days=max(len(played) - PER_PAGE, 0),
        cash=_cash_lines(request, [row for n, row in enumerate(cash) if n < PER_PAGE or row.is_due]),
        needs_identity=any(
            (row.flagged or row.to_identify) and (row.is_due or row.day == today) for row in cash
        ),
        identified=bool(identities_held([Person.of(player)])),
        under={bar.kind for bar in bars_in_force(player, now)},
        namesakes=[(each, players.warning(each)) for each in players.barred_namesakes(player, now)],
        page=keyset_page(readable(staff), keys, PER_PAGE),
        since=since if first and first < since else None,
        first_day=first,
        changes=player_changes().filter(theirs)[:PER_PAGE],
        today=today,
    )


@allow(IDENTITY_READERS)
def identity_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk).main
    held = identities_of(player).select_related("player").order_by("-taken_at")
    context = {"warning": players.warning(player), "held": held, "is_due": first_due_for(player)}
    photos = Photo.objects.defer("content").filter(entries_of(player.pk), kind=Photo.Kind.DOCUMENT)
    return _render(request, "identity", player=player, photos=photos, **context)


@allow(PLAYER_READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def photos_page(request: HttpRequest, pk: int) -> HttpResponse:
    staff, player = staff_of(request), get_object_or_404(Player, pk=pk).main
    problem = None
    if request.method == "POST":
        try:
            data = validated(
                PhotoUpload, {**request.POST.dict(), **request.FILES.dict(), "player": player.pk}
            )
            AddPhoto().submit(by=staff, key=submission_key(request.POST.get("_key", "")), data=data)
        except Refused as refusal:
            problem = refusal
        else:
            messages.success(request, "The photo is added.")
            return redirect("player-photos", player.pk)
    kinds = Photo.Kind.choices if staff.holds(IDENTITY_TAKERS) else Photo.Kind.choices[:1]
    response = _render(
        request,
        "photos",
        player=player,
        photos=photos_for(staff).filter(entries_of(player.pk)),
        kinds=kinds if staff.holds(AddPhoto().roles) else [],
        key=submission_key(),
        problem=problem and " ".join(problem.errors.values() or [problem.message]),
        most_megabytes=MOST_MEGABYTES,
    )
    response.status_code = problem.status if problem else 200
    return response


@allow(PLAYER_READERS)
@require_safe
def photo_file(request: HttpRequest, pk: int) -> HttpResponse:
    return picture(get_object_or_404(photos_for(staff_of(request)), pk=pk).content)


@allow(PLAYER_READERS)
@journal.snapshot()
def cash_log_page(request: HttpRequest) -> HttpResponse:
    staff, days = staff_of(request), _day_choice(request, today := cash_day_now())
    log, due = log_for(staff, days["day"]), due_for(staff)
    return _render(
        request,
        "cash_log",
        **days,
        today=today,
        log=_cash_lines(request, log),
        due=_cash_lines(request, due),
        thresholds=ThresholdHistory().all_on(days["day"]),
    )
