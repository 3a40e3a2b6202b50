"""For a table's own page: what can be written there now, by the operations' checks, and what has been."""

from collections.abc import Callable, Iterable
from datetime import timedelta

from django.db.models import Q

from casino.house.models import Staff
from casino.records import queries as records
from casino.records.issuing import check_day_is_open, check_unclaimed
from casino.records.models import Record
from casino.refusals import Refused
from floats.sheets import queries as sheets
from office.board.queries.tiles import Tile, can_follow, float_currencies
from office.board.steps import CLOSE_FROM_PAPER, RESEAL, Step
from surveillance.cards import operations as cards
from surveillance.seals import operations as seals
from tables.floor.models import Game, Phase, Table
from tables.floor.queries.periods import current_shift, describe_next_shift, pit_shift

MOST_RECORDS = 50


def recent_records(staff: Staff, table: Table) -> list[Record]:
    """This period's records, what has been done since it ended, and anything older that is still unsigned."""
    mine = records.readable(staff).filter(table=table)
    if table.period:
        first = records.keys_of_days(table.period.shift.day.date - timedelta(days=1)).start
        since = Q(period=None, entry__gte=table.period.entry, pk__gte=first)
        unsigned = list(records.pending().values_list("pk", flat=True))
        mine = mine.filter(Q(period=table.period) | since | Q(pk__in=unsigned))
    return list(mine.order_by("-pk")[: MOST_RECORDS + 1])


def forms_at(tile: Tile, table: Table) -> list[Step]:
    staff, box = Step("Staff", "posting"), Step("Box change", "box-change")
    if tile.on_paper:
        return [CLOSE_FROM_PAPER]
    if tile.phase == Phase.CLOSED:
        return [*_while_closed(tile, table), *_cards(tile, table), staff]
    if tile.phase == Phase.CLOSING:
        return [Step("Closing count", "closing"), *_cards(tile, table), staff]
    if tile.phase != Phase.OPEN:
        return [staff]
    if tile.lid_locked:
        return [Step("Unlock lid", "lid"), box, staff]
    return [
        Step("Fill", "fill"),
        Step("Credit", "credit"),
        Step("Shift count", "shift-count"),
        Step("Close", "closing"),
        Step("Lock lid", "lid"),
        box,
        staff,
        *_cards(tile, table),
    ]


def _while_closed(tile: Tile, table: Table) -> list[Step]:
    wheel = {
        "unknown": [Step("Record seals", "seals-setup")],
        "held": [Step("Clear hold", "seal-clearance")],
        "sealed": [Step("Unseal wheel", "seal-removal")],
        "unsealed": [Step("Seal wheel", "seal-placing")],
    }.get(tile.wheel, [])
    if table.float_id is None:
        return [*wheel, Step("Issue float", "float-issue")]
    exchange = [Step("Exchange to par", "exchange")] if table.pk in sheets.awaiting_exchange() else []
    return [Step("Open table", "opening"), *exchange, Step("Return float", "float-return"), *wheel]


def _cards(tile: Tile, table: Table) -> list[Step]:
    if tile.cards in ("", "none"):
        return [Step("Draw pouch", "pouch-draw")] if tile.cards else []
    is_over = table.pit.shift and current_shift(table).day.signed_off
    return [RESEAL if is_over else Step("Cards", "card-check")]


def play_at(tile: Tile, table: Table) -> list[Step]:
    """What is noted of the play itself. A dispute or an incident may be written up after the close."""
    afterwards = [Step("Dispute", "dispute"), Step("Incident", "incident")]
    if tile.on_paper:
        return []
    if not tile.is_live:
        return afterwards
    return [
        Step("Player sits down", "sit-down"),
        Step("Chips out", "rating"),
        Step("Read the float", "hourly-estimate"),
        *afterwards,
        *faults_at(table),
    ]


def faults_at(table: Table) -> list[Step]:
    return [
        *([Step("No-spin", "no-spin")] if table.has_wheel else []),
        *([Step("Reshuffle", "reshuffle")] if table.packs and table.game != Game.ROULETTE else []),
        Step("Procedure error", "dealer-error"),
    ]


def split_by_checks(steps: Iterable[Step], table: Table) -> tuple[list[Step], list[str]]:
    """The steps that would be accepted now, and why the others would not."""
    possible, reasons = [], []
    for step in steps:
        try:
            for check in _CHECKS.get(step.submission, ()):
                check(table)
        except Refused as refusal:
            reasons.append(refusal.message)
        else:
            possible.append(step)
    return possible, list(dict.fromkeys(reasons))


def _day_is_open(table: Table) -> None:
    check_day_is_open(current_shift(table))


def _unclaimed(claim: str) -> Callable[[Table], None]:
    return lambda table: check_unclaimed(f"{claim}-{table.pk}")


def _float_unclaimed(table: Table) -> None:
    check_unclaimed(sheets.float_claim(table))


def _float_is_free(table: Table) -> None:
    if table.currency_id not in float_currencies():
        raise Refused(f"The cash desk has no {table.currency} float that is free to go out.")


def _may_open(table: Table) -> None:
    sheets.check_may_begin_opening(table, current_shift(table).day)


def _may_count(table: Table) -> None:
    period = sheets.check_may_count(table, to="be counted")
    shift = period.shift
    if sheets.is_ahead_of_its_pit(table, period):
        raise Refused(f"{table} has been counted into {shift}. Its next count waits for the handover.")
    if shift == pit_shift(table.pit) and not can_follow(shift):
        raise Refused(f"{table} cannot be counted into {describe_next_shift(shift)} yet.")


def _sheet_is_due(table: Table) -> None:
    sheets.period_to_close(table)
    if len(sheets.sheets_in(table)) == len(sheets.CLOSING_PAIR):
        raise Refused("Both closing sheets are in.")


def _may_check_cards(table: Table) -> None:
    # Only cards that have been in play are sealed up again after the sign-off.
    if cards.pouch_to_check(table).opened_by is None:
        _day_is_open(table)


_CHECKS: dict[str, tuple[Callable[[Table], object], ...]] = {
    "seal-removal": (_day_is_open, seals.readable_wheel),
    "seal-placing": (seals.check_placeable,),
    "pouch-draw": (_day_is_open, cards.pouches_to_draw),
    "card-check": (_may_check_cards,),
    "float-issue": (_day_is_open, _float_unclaimed, _float_is_free),
    "float-return": (_float_unclaimed,),
    "opening": (_day_is_open, _may_open),
    "shift-count": (_may_count,),
    "closing": (_sheet_is_due,),
    "lid": (_unclaimed("lid"),),
    "box-change": (_unclaimed("box-change"),),
    "dispute": (_day_is_open,),
}
