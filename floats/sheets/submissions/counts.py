from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rest_framework import serializers

from casino.house.models import Currency, Denomination, House, Staff
from casino.house.queries import active_staff, denominations
from casino.house.roles import PIT_DESK, PIT_LEADERS, Role
from casino.records.issuing import check_unclaimed
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES, SubmissionLink
from casino.records.slots import DEALER, INSPECTOR, PIT_BOSS
from casino.rules import money
from casino.web.fields import PiecesField, ReasonField, RecordField, SignerField, StaffField, as_given
from casino.web.staleness import the_record
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import near_par
from floats.sheets import checks, operations, queries
from floats.sheets.operations.closing import period_to_close, sheets_in
from floats.sheets.operations.corrections import check_correctable
from floats.sheets.operations.counts import counted_into, shifts_to_open_in
from floats.slips.submissions import chips_proposal
from tables.colours.fields import ColoursField
from tables.colours.submissions import sheets as colours
from tables.floor import queries as floor
from tables.floor.models import Phase, Table
from tables.floor.serializers import TableField


def chip_rows(currency: Currency, needed: Iterable[int]) -> dict[str, Any]:
    """Every chip in use, since any can turn up in a float, and any retired one that should be there."""
    in_use = {chip.value for chip in denominations(currency, Denomination.Kind.CHIP) if chip.active}
    return {"chips": sorted({*in_use, *needed}, reverse=True)}


class OpeningSubmission(Submission):
    """Count a table's float in, to open it."""

    code, path, title, button = "opening", "openings", "Opening sheet", "Go on to sign"
    operation = operations.open_table
    subject = ("table",)
    on_paper = True
    acts_on = (floor.watch_period, floor.watch_float, floor.watch_shift)
    usual = {"chips": near_par, "colours": colours.near_par}

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField(label="Counted")
        colours = ColoursField(label="Colours", required=False)
        reason = ReasonField(label="Reason for a difference", required=False)
        box = serializers.CharField(label="Drop box", max_length=30, required=False)
        dealer = StaffField(DEALER.roles, required=False, help_text="Keeps the dealer's place for them.")
        inspector = StaffField(
            INSPECTOR.roles | INSPECTOR.stand_ins,
            required=False,
            help_text="Keeps the inspector's place for them.",
        )
        shift = serializers.CharField(
            max_length=30,
            required=False,
            help_text="Only from paper. By default, the one that its time falls in.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        check_unclaimed(f"count-{table.pk}")
        if table.phase != Phase.CLOSED:
            raise checks.was_done(table, queries.OPENING, "is already open")
        shift, currency = floor.current_shift(table), table.currency
        chip_float = checks.may_open(table, shift.day)
        expected = dict.fromkeys(chip_float.par(), 0) | queries.as_last_left(chip_float)
        worth = currency.show(money.total(expected))
        page = PageOptions(
            facts=[("Shift", str(shift)), (f"{chip_float} was left at", worth)],
            currency=currency,
            rows=chip_rows(currency, expected),
            expected={"chips": expected},
            initial={"box": floor.free_box(table)},
            choices={"shift": [(each.name, str(each)) for each in shifts_to_open_in(table)]},
            folded={"dealer", "inspector", "shift"},
            omit={"inspector"} if House.get().signers == House.Signers.SMALL else set(),
            proposals=[chips_proposal("Counted, and all as left", table, expected)],
        )
        return colours.at_opening(page, table)

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return replace(
            self.page_options(staff, given), facts=[("Shift", "the one that holds the paper’s time")]
        )


class ShiftCountSubmission(Submission):
    """Count an open table's float, ending one period and starting the next."""

    code, path, title, button = "shift-count", "shift-counts", "Shift count", "Go on to sign"
    operation = operations.count_shift
    subject = ("table",)
    on_paper = True
    acts_on = (floor.watch_period, floor.watch_box)
    usual = {"chips": near_par}

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField(label="Counted")
        change_box = serializers.BooleanField(
            label="Change the drop box", required=False, help_text="A new gaming day always needs a change."
        )
        box = serializers.CharField(label="Box put on, if it is changed", max_length=30, required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        period, into = checks.may_count(table, to="be counted"), counted_into(table)
        return PageOptions(
            facts=[
                ("Ends", str(period.shift)),
                ("Starts", str(into or floor.describe_next_shift(period.shift))),
                ("Box on the table", str(table.box)),
            ],
            currency=table.currency,
            rows=chip_rows(table.currency, queries.values_to_count(period)),
            initial={"change_box": True, "box": floor.free_box(table)},
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        return PageOptions(
            facts=[("Ends", "the period that holds the paper’s time")],
            currency=table.currency,
            rows=chip_rows(table.currency, queries.values_to_count(table.period) if table.period else ()),
            initial={"change_box": True},
        )


class ClosingSubmission(Submission):
    """Write one of the two blind counts that close a table. Its figures are hidden until they agree."""

    code, path, title, button = "closing", "closings", "Closing count", "Hand in this count"
    operation = operations.write_closing
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    blind = True
    acts_on = (floor.watch_period,)
    usual = {"chips": near_par, "colours": colours.near_par}

    class Input(serializers.Serializer):
        table = TableField()
        sheet = serializers.ChoiceField(
            [(queries.CLOSING_SHEET, "Closing sheet"), (queries.CHIP_SUMMARY, "Chip summary")],
            help_text="The pit boss writes the closing sheet, and the inspector the chip summary.",
        )
        chips = PiecesField(label="Counted")
        colours = ColoursField(label="Colours", required=False)
        dealer = StaffField(DEALER.roles, required=False, help_text="Keeps the dealer's place for them.")
        replaces = RecordField(required=False, help_text="The wrong sheet, after a recount.")
        reason = ReasonField(required=False)
        signer = SignerField(PIT_DESK | {Role.DEALER}, label="Counted by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table, replaces = given["table"], given.get("replaces")
        period, written = period_to_close(table), sheets_in(table)
        due = [code for code in queries.CLOSING_PAIR if code not in written]
        facts = [("Already in", f"{record}, by {record.author_name}") for record in written.values()]
        if replaces is not None and replaces in written.values():
            due, facts = [replaces.form], [("Replaces", str(replaces)), ("Why", replaces.standing.blocked)]
        elif not due:
            check_unclaimed(f"{queries.CLOSING_SHEET}-{table.pk}")
        page = PageOptions(
            heading=f"{RECORD_TYPES[due[0]].title}: {table}" if len(due) == 1 else "",
            facts=facts,
            currency=table.currency,
            rows=chip_rows(table.currency, queries.values_to_count(period)),
            choices={
                "sheet": [(code, RECORD_TYPES[code].title) for code in due],
                "signer": [(each.number, str(each)) for each in _writers(table, due, written)],
            },
            initial={"sheet": due[0] if staff.holds(PIT_LEADERS) else due[-1]},
            folded={"dealer", "reason"},
        )
        return colours.at_close(page, table)

    def alternatives(self, given: Mapping[str, Any]) -> Sequence[SubmissionLink]:
        return colours.cash_in_offers(given["table"])


def _writers(table: Table, due: Sequence[str], written: Mapping[str, Record]) -> list[Staff]:
    """Who may write a sheet that is due, those at the table first."""
    small = House.get().signers == House.Signers.SMALL
    places = [PIT_BOSS] if queries.CLOSING_SHEET in due else []
    if queries.CHIP_SUMMARY in due:
        places += [DEALER] if small else [INSPECTOR, DEALER]
    taken = {record.author_id for code, record in written.items() if code not in due}
    posted = {table.pit.boss_id, table.inspector_id, table.dealer_id}
    ranks = {
        staff: min(
            (staff.pk not in posted or not place.is_for(staff), not place.is_for(staff), rank)
            for rank, place in enumerate(places)
            if place.admits(staff)
        )
        for staff in active_staff()
        if staff.pk not in taken and any(place.admits(staff) for place in places)
    }
    return sorted(ranks, key=ranks.__getitem__)


class CorrectCountSubmission(Submission):
    """Correct an opening, shift or closing count that is in effect. A manager and a witness sign."""

    code, path, title, button = "correct-count", "count-corrections", "Correct a count", "Go on to sign"
    operation = operations.correct_count
    subject = ("record",)
    acts_on = (the_record,)
    usual = {"chips": near_par}

    class Input(serializers.Serializer):
        record = RecordField()
        chips = PiecesField(label="The right count")
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        record = given["record"]
        check_correctable(record)
        return PageOptions(
            heading=f"Correct {record}",
            facts=[("Period", str(record.period)), ("Signed by", "a manager and a witness")],
            currency=record.currency,
            rows=chip_rows(record.currency, record.pieces()),
            expected={"chips": record.pieces()},
            initial={"chips": as_given(record.pieces(), record.currency.decimals)},
        )
