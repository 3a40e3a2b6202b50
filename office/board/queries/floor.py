"""The rows that the board is drawn from. They are read after every change, so their SQL is built once."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from casino.house import rows
from casino.house.models import Float
from casino.records import queries as records
from casino.records.models import Record
from floats.sheets.models import Exchange, FloatMove
from surveillance.cards.models import Place, Pouch
from tables.colours.models import Bank
from tables.disputes.models import DisputeStanding
from tables.disputes.queries.deadlines import UNCLOSED
from tables.floor.models import Phase, Table
from tables.floor.queries.people import taken_seats

PUTTING_AWAY = ("closing_sheet", "chip_summary", "exchange", "float_return", "seal_placing")
GETTING_READY = ("seal_removal", "pouch_draw", "float_issue")


@rows.prepared
def tables() -> QuerySet[Any]:
    return Table.objects.values_list(
        *("pk", "name", "active", "pit", "game", "currency", "minimum", "maximum", "has_wheel", "packs"),
        *("phase", "lid_locked", "period__followed_by", "float", "dealer__name", "inspector__name"),
        *("period__shift__day__date", "period__shift__position", "period__shift__day__signed_off"),
    )


@rows.prepared
def free_floats() -> QuerySet[Any]:
    pending = records.pending().values("pk")
    floats = Float.objects.filter(active=True, table__isnull=True)
    floats = floats.exclude(pk__in=FloatMove.objects.filter(record__in=pending).values("float"))
    floats = floats.exclude(pk__in=Exchange.objects.filter(record__in=pending).values("float"))
    return floats.values_list("currency")


@rows.prepared
def last_forms() -> QuerySet[Any]:
    """For each closed table, the last that put it away or got it ready."""
    forms = (*PUTTING_AWAY, *GETTING_READY, "card_check")
    done = Record.objects.in_effect().filter(table=OuterRef("pk"), form__in=forms, is_correction=False)
    closed = Table.objects.filter(phase=Phase.CLOSED, period__isnull=False)
    return closed.annotate(last=Subquery(done.order_by("-pk").values("form")[:1])).values_list("pk", "last")


@rows.prepared
def pouches_out() -> QuerySet[Any]:
    out = Pouch.objects.filter(place__in=(Place.PIT, Place.TABLE))
    return out.values_list("number", "seal", "packs", "pit", "table", "table__pit")


@rows.prepared
def disputes() -> QuerySet[Any]:
    return DisputeStanding.objects.filter(stage__in=UNCLOSED).values_list("dispute__table")


@rows.prepared
def seats() -> QuerySet[Any]:
    player = ("name", "description", "card", "bar", "merged_into", "is_watched", "is_linked")
    return taken_seats().values_list("table", "player", *(f"player__{column}" for column in player))


@rows.prepared
def colours_of_the_barred() -> QuerySet[Any]:
    return Bank.objects.filter(in_play=True, marking__player__bar__gt="").values_list("table")
