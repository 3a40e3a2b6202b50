"""The sheets that carry a table from its float's issue to its return."""

from collections.abc import Sequence
from typing import cast

from casino.house.models import Currency, Shift
from casino.house.roles import FLOAT_READERS
from casino.records import journal, notices
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of
from casino.records.slots import CASHIER, COLLECTOR, DEALER, INSPECTOR, OUTGOING, PIT_BOSS
from casino.rules import money
from floats.sheets import queries
from floats.sheets.models import Count, Exchange, FloatMove
from tables.colours.models import ColourCount
from tables.colours.operations import banks, colour_counts
from tables.disputes.operations import decisions
from tables.floor.models import Period, Phase, Posting, Table
from tables.floor.operations import add_posting, report_unlicensed
from tables.floor.queries.periods import begun_periods, describe_moment, pending_at, period_before
from tables.floor.record_types import (
    put_box_on,
    put_box_on_from_paper,
    records_timed_after,
    table_of,
    take_box_off,
)
from tables.payouts.operations import rules_change

FLOATS, SHEETS = "Floats issued", "Float sheets"


class FloatIssueType(RecordType):
    code = "float_issue"
    title = "Float issue"
    register = FLOATS
    readers = FLOAT_READERS
    body = FloatMove
    slots = (COLLECTOR, CASHIER)
    instead_of_void = "Return the float."

    def on_effect(self, record: Record) -> None:
        table, chip_float = table_of(record), body_of(record, FloatMove).float
        queries.check_float_may_go_out(chip_float, table)
        with rules_change([table]):
            journal.put(table, float=chip_float)


class FloatReturnType(RecordType):
    code = queries.FLOAT_RETURN
    title = "Float return"
    register = FLOATS
    readers = FLOAT_READERS
    body = FloatMove
    slots = (COLLECTOR, CASHIER)
    housekeeping = moves = True
    instead_of_void = "Issue the float again."

    def on_effect(self, record: Record) -> None:
        journal.put(table_of(record), float=None)


class CountType(RecordType):
    register = SHEETS
    readers = FLOAT_READERS
    body = Count
    parts = {"chips": "Counted"}
    amount_label = "Counted"
    moves = True
    instead_of_void = "Results stand on it, so a manager corrects it instead."

    def touches(self, record: Record) -> Sequence[Shift]:
        count = body_of(record, Count)
        return [period.shift for period in (count.ends, count.starts) if period]

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status == Status.IN_EFFECT and not record.standing.awaiting_id:
            return [SubmissionLink("correct-count", "Correct", {"record": record.pk})]
        return []

    def on_correction(self, record: Record, replaced: Record) -> None:
        """The results read the new figures. Nothing at the table changes."""


class OpeningType(CountType):
    code = queries.OPENING
    title = "Opening sheet"
    parts = {"chips": "Counted", "expected": "As last left"}
    lines = (ColourCount,)
    slots = (DEALER, INSPECTOR, PIT_BOSS)

    def on_effect(self, record: Record) -> None:
        table, count = table_of(record), body_of(record, Count)
        period = cast(Period, count.starts)
        queries.check_may_open(table, period.shift.day)
        signed = {signature.place: signature.staff for signature in record.signatures.all()}
        dealer, inspector = signed.get(DEALER.code), signed.get(INSPECTOR.code)
        journal.put(table, phase=Phase.OPEN, period=period)
        if record.paper_number:
            before = period_before(period)
            put_box_on_from_paper(record, table, count.box, period=period, assumed=before)
        else:
            put_box_on(table, count.box, period=period, since=record.happened_at)
        add_posting(
            table, Posting.Source.OPENING, dealer=dealer, inspector=inspector, since=record.happened_at
        )
        report_unlicensed(record, dealer, inspector)
        _report_opening(record, record.pieces("expected"), because=record.reason)
        colour_counts.opened(table, record)
        decisions.move_payments_after_count(record)
        banks.follow_paper_count(record)

    def on_correction(self, record: Record, replaced: Record) -> None:
        _report_opening(record, record.pieces("expected"), because=record.reason)

    def on_abandon(self, record: Record) -> None:
        journal.put(table_of(record), phase=Phase.CLOSED)


class ShiftCountType(CountType):
    code = queries.SHIFT_COUNT
    title = "Shift count"
    slots = (OUTGOING, DEALER, INSPECTOR)

    def on_effect(self, record: Record) -> None:
        table, count = table_of(record), body_of(record, Count)
        period = cast(Period, count.starts)
        _resume_play(table)
        if table.period_id == count.ends_id:
            journal.put(table, period=period)
        if record.paper_number:
            put_box_on_from_paper(record, table, count.box, period=period, assumed=count.ends)
        else:
            put_box_on(table, count.box, period=period, since=record.happened_at)
        reveal_sheets(record)
        decisions.move_payments_after_count(record)
        banks.follow_paper_count(record)

    def on_abandon(self, record: Record) -> None:
        _resume_play(table_of(record))


class BlindSheetType(CountType):
    lines = (ColourCount,)
    slots = (DEALER, INSPECTOR, PIT_BOSS)

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        standing, table = record.standing, str(record.table)
        if record.status != Status.PENDING or not standing.blocked or standing.awaiting_id:
            return super().links(record)
        if standing.partner_id:
            params = {"table": table, "sheet": self.code, "replaces": record.pk}
            recount = SubmissionLink("closing", f"Recount: replace the {self.title.lower()}", params)
            return [recount] if queries.may_be_recounted(record) else []
        other = ChipSummaryType if self.code == queries.CLOSING_SHEET else ClosingSheetType
        return [
            SubmissionLink(
                "closing", f"Write the {other.title.lower()}", {"table": table, "sheet": other.code}
            )
        ]

    def on_effect(self, record: Record) -> None:
        table = table_of(record)
        if not _sheets_pending(table):
            take_box_off(table)
            journal.put(table, phase=Phase.CLOSED)
            if cast(Period, record.period).followed_by_id:
                journal.put(table, period=begun_periods().filter(table=table, followed_by=None).latest("pk"))
            _report_later_forms(record)
            since = record.happened_at if record.paper_number else None
            add_posting(table, Posting.Source.CLOSING, since=since)
            reveal_sheets(record)
            pair = filter(None, [record, record.standing.partner])
            colour_counts.closed(table, sorted(pair, key=lambda sheet: sheet.form != queries.CLOSING_SHEET))
            decisions.move_payments_after_count(record)
            banks.follow_paper_count(record)

    def on_abandon(self, record: Record) -> None:
        table = table_of(record)
        if not _sheets_pending(table):
            journal.put(table, phase=Phase.OPEN)


class ClosingSheetType(BlindSheetType):
    code = queries.CLOSING_SHEET
    title = "Closing sheet"

    def on_correction(self, record: Record, replaced: Record) -> None:
        count = body_of(record, Count)
        if opening := queries.next_opening(record, count.float):
            _report_opening(opening, queries.left_by(record), because=f"{replaced} was corrected")
        elif exchange := queries.exchange_after(record):
            stands = _gaps_in_words(money.difference(record.pieces(), replaced.pieces()), record)
            text = f"{count.float} now differs {stands} from {exchange}, which is unchanged."
            notices.raise_exception("float_variance", text, record=record)


class ChipSummaryType(BlindSheetType):
    code = queries.CHIP_SUMMARY
    title = "Chip summary"


class ExchangeType(RecordType):
    code = queries.EXCHANGE
    title = "Closing exchange"
    register = SHEETS
    readers = FLOAT_READERS
    body = Exchange
    parts = {"excess": "Excess to the cash desk", "issued": "Issued to the float"}
    slots = (DEALER, CASHIER, INSPECTOR)
    housekeeping = moves = True
    instead_of_void = "Those chips have moved. Any difference shows when the float is next opened."


def _gaps_in_words(gaps: dict[int, int], record: Record) -> str:
    """`(short 500.00; 25s: short 20)`."""
    currency = cast(Currency, record.currency)
    each = ", ".join(f"{currency.face(v)}s: {money.variance(gap, 0)}" for v, gap in gaps.items())
    worth = money.total(gaps)
    return f"({currency.variance(worth) if worth else 'right in total'}; {each})"


def _report_opening(opening: Record, expected: dict[int, int], *, because: str) -> None:
    if gaps := money.difference(opening.pieces(), expected):
        text = f"{opening.table} opened with a difference {_gaps_in_words(gaps, opening)} on {opening}"
        text += f": {because}"
        notices.raise_exception("float_variance", text, record=opening)


def _resume_play(table: Table) -> None:
    """A count from paper, for a period that has ended since, never stopped the table."""
    if table.phase == Phase.COUNTING:
        journal.put(table, phase=Phase.OPEN)


def _report_later_forms(closing: Record) -> None:
    at, now = closing.happened_at, journal.current().now
    if closing.paper_number and (later := records_timed_after([cast(Period, closing.period)], at, now)):
        text = (
            f"{closing.table} closed at {describe_moment(at)}, by its paper, but {later[0]}"
            f"{f' and {len(later) - 1} more are' if later[1:] else ' is'} timed later. If the table was "
            "opened again on paper, enter that opening sheet, and they move into its period."
        )
        notices.raise_exception("after_close", text, record=closing)


def _sheets_pending(table: Table) -> bool:
    return pending_at(table, *queries.CLOSING_PAIR).filter(is_correction=False).exists()


def reveal_sheets(count: Record) -> None:
    """A void sheet stays hidden for as long as it could be copied from: until a count is agreed."""
    for sheet in Record.objects.filter(period=count.period_id, form__in=queries.CLOSING_PAIR):
        if sheet.standing.concealed:
            journal.put(sheet.standing, concealed=False)
