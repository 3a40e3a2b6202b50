"""Each sum that a player has paid or been paid, from all the forms that move one."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from casino.house import rows
from casino.house.models import Player, entries_of
from casino.records.issuing import original_of
from casino.records.models import Record, Status, in_effect
from casino.records.models.records import pending_records
from tables.floor.models import Click
from tables.players.cash_rules import CashMovement
from tables.players.models import DeskDeal, DeskMovement, DeskPayment
from tables.players.queries.rules import ThresholdHistory
from tables.players.roles import IDENTITY_CHECK

# Codes of record types.
CASH_OUT, DESK_BUY_IN = "cash_out", "desk_buy_in"
FOR_CHIPS = (CASH_OUT, DESK_BUY_IN, "front_money_deposit", "front_money_withdrawal")
HEADER = ("record", "record__label", "record__happened_at", "record__author_name", "record__currency")
# Any 24 hours may reach back so far, since a gaming day can be an hour short.
DAYS_IN_REACH = (timedelta(days=1), timedelta(days=2))


def sums_of(chosen: Q, history: ThresholdHistory, *, desk_only: bool = False) -> list[CashMovement]:
    """In the order in which they were written. `chosen` filters on `player` and `cash_day`."""
    standing = in_effect(history.as_of, through="record") & chosen
    found = [*_paid_out(chosen, history.as_of), *_on_forms(standing, history, desk_only=desk_only)]
    return sorted(found, key=attrgetter("record_id"))


def unsigned_sums(chosen: Q, history: ThresholdHistory) -> list[CashMovement]:
    """Those of the desk's new forms that wait for a signature."""
    waiting = Q(record__standing__status=Status.PENDING, record__replaces=None)
    return _on_forms(waiting & chosen, history, desk_only=True)


def _on_forms(standing: Q, history: ThresholdHistory, *, desk_only: bool) -> list[CashMovement]:
    own = [*HEADER, "player", "cash_day", "record__amount"]
    own += ["record__form", "record__table__name", "record__shift"]
    sources: list[QuerySet[Any]] = [
        DeskDeal.objects.filter(standing).exclude(means=DeskDeal.Means.METHOD).values_list(*own, "means")
    ]
    if not desk_only:
        sources.append(Click.objects.filter(standing, kind=Click.Kind.CASH).values_list(*own, "kind"))
    found = _at_the_desk(standing)
    for *row, form, table, shift, means in chain(*worth_logging(sources, history)):
        method = DeskDeal.Means.OTHER.label if means == DeskDeal.Means.OTHER else ""
        each = CashMovement._make([*row, form == CASH_OUT, table, shift, method, True])
        # Finished reports depend on this: before 0.11, a cheque with no method was not in the log.
        if not method or history.on(each.day, each.currency_id).converts is not None:
            found.append(each)
    return found


def worth_logging(sources: Sequence[QuerySet[Any]], history: ThresholdHistory) -> list[QuerySet[Any]]:
    """Without the small sums with nobody named, which are most of the clicker."""
    # Not `player=None`, or SQLite would begin with every sum that has none.
    unnamed = (each.exclude(player__gt=0).values_list("cash_day", flat=True).distinct() for each in sources)
    days = {day for each in unnamed for day in each}
    large = [Q(record__currency=pk, record__amount__gte=least) for pk, least in history.least(days).items()]
    return [each.filter(Q(Q(player__isnull=False), *large, _connector=Q.OR)) for each in sources]


def _paid_out(chosen: Q, as_of: int | None) -> list[CashMovement]:
    columns = ("record", "record__label", "at", "by_name", "record__currency", "player", "cash_day")
    found = desk_payments(as_of).filter(chosen).values_list(*columns, "record__amount", "record__shift")
    return [CashMovement._make([*row, True, None, shift, "", False]) for *row, shift in found]


def _at_the_desk(standing: Q) -> list[CashMovement]:
    columns = (*HEADER[:-1], "currency", "player", "cash_day", "amount", "is_out")
    found = DeskMovement.objects.filter(standing).values_list(
        *columns, "record__shift", "method", "record__form"
    )
    return [
        CashMovement._make([*row, None, shift, method, form in FOR_CHIPS])
        for *row, shift, method, form in found
    ]


def with_the_days_before(
    movements: Sequence[CashMovement], history: ThresholdHistory, *, desk_only: bool
) -> tuple[list[CashMovement], list[CashMovement]]:
    """These sums, and the named ones of the days before theirs. Each has the time when its money moved."""
    named = Q(player__isnull=False)
    if history.as_of is None:
        mains = {each.main_id for each in rows.where(Player, id={m.player_id or 0 for m in movements})}
        named = Q(player__in=Player.objects.filter(Q(pk__in=mains) | Q(merged_into__in=mains)).values("pk"))
    days = {each.day - back for each in movements for back in DAYS_IN_REACH}
    earlier = sums_of(named & Q(cash_day__in=days), history, desk_only=desk_only)
    keys = {each.record_id for each in (*movements, *earlier)}
    times = {
        each.pk: original_of(each).happened_at for each in rows.where(Record, id=keys) if each.replaces_id
    }
    movements, earlier = (
        [each._replace(at=times.get(each.record_id, each.at)) for each in some]
        for some in (movements, earlier)
    )
    return movements, earlier


def desk_payments(as_of: int | None) -> QuerySet[DeskPayment]:
    """The latest row for each record that is in effect."""
    written = DeskPayment.objects.filter(Q() if as_of is None else Q(entry__lte=as_of))
    later = written.filter(record=OuterRef("record"), pk__gt=OuterRef("pk"))
    return written.filter(in_effect(as_of, through="record"), ~Exists(later))


def latest_payment(record: Record) -> DeskPayment | None:
    return DeskPayment.objects.filter(record=record).order_by("pk").last()


def waiting_for_identity(player: Player) -> Record | None:
    """The oldest of their desk forms that is held up for it."""
    keys = [pk for pk, each in pending_records().items() if IDENTITY_CHECK.code in each.place_codes.split()]
    theirs = (
        model.objects.filter(entries_of(player.main_id), record__in=keys).values_list("record", flat=True)
        for model in (DeskDeal, DeskMovement)
    )
    return Record.objects.filter(pk__in=list(chain(*theirs))).order_by("pk").first()
