"""A table's sheets, in the order of its day: float issue, opening, shift count, closing, exchange, return."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from rest_framework import serializers

from casino.house.models import Currency, Denomination, Float, House, Staff
from casino.house.queries import active_staff, denominations
from casino.house.roles import PIT_DESK, PIT_LEADERS, Role
from casino.records.issuing import check_unclaimed
from casino.records.models import Record, Status
from casino.records.record_types import RECORD_TYPES, SubmissionLink
from casino.records.slots import DEALER, INSPECTOR, PIT_BOSS
from casino.rules import money
from casino.web.fields import (
    FloatField,
    NumberField,
    PiecesField,
    ReasonField,
    RecordField,
    SignerField,
    StaffField,
    as_given,
)
from casino.web.staleness import the_record
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import near_par
from floats.sheets import queries
from floats.sheets.models import Exchange
from floats.sheets.operations import closings, counts, desk
from floats.slips.submissions import chips_proposal
from tables.colours import submissions as colours
from tables.colours.serializers import ColoursField
from tables.floor.models import Phase, Table
from tables.floor.queries.boxes import free_box
from tables.floor.queries.periods import (
    current_shift,
    describe_next_shift,
    watch_box,
    watch_float,
    watch_period,
    watch_shift,
)
from tables.floor.serializers import TableField


class FloatIssueSubmission(Submission):
    """Sign a float out from the cash desk to a table."""

    code, path, title, button = "float-issue", "float-issues", "Float issue", "Go on to sign"
    operation = desk.issue_float
    round_title = "Issue the floats"
    subject = ("table",)
    on_paper = True
    acts_on = (watch_float, watch_period)

    class Input(serializers.Serializer):
        table = TableField()
        float = FloatField(required=False, help_text="By default, the table's own.")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _closed_tables(Table.objects.filter(float=None))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        at_desk = Float.objects.filter(active=True, currency=table.currency, table__isnull=True)
        choices = [(f.number, f"{f}, par {table.currency.show(f.par_total)}") for f in at_desk]
        own = table.home_float
        initial = {"float": own.number} if own and own in at_desk else {}
        return PageOptions(choices={"float": choices}, initial=initial)


class OpeningSubmission(Submission):
    """Count a table's float in, to open it."""

    code, path, title, button = "opening", "openings", "Opening sheet", "Go on to sign"
    operation = counts.open_table
    round_title, round_is_typed = "Open the tables", True
    subject = ("table",)
    on_paper = True
    acts_on = (watch_period, watch_float, watch_shift)
    usual = {"chips": near_par, "colours": colours.near_par}

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField(label="Counted")
        colours = ColoursField(label="Colours", required=False)
        reason = ReasonField(label="Reason for a difference", required=False)
        box = NumberField(label="Drop box", required=False)
        dealer = StaffField(DEALER.roles, required=False, help_text="Only they can then sign as dealer.")
        inspector = StaffField(
            INSPECTOR.roles | INSPECTOR.stand_ins,
            required=False,
            help_text="Only they can then sign as inspector.",
        )
        shift = serializers.CharField(
            max_length=30,
            required=False,
            help_text="Only from paper. By default, the one that its time falls in.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        check_unclaimed(queries.count_claim(table))
        if table.phase != Phase.CLOSED:
            raise queries.already_done(table, queries.OPENING, "is already open")
        shift, currency = current_shift(table), table.currency
        chip_float = queries.check_may_open(table, shift.day)
        expected = dict.fromkeys(chip_float.par(), 0) | queries.as_last_left(chip_float)
        worth = currency.show(money.total(expected))
        page = PageOptions(
            facts=[("Shift", str(shift)), (f"{chip_float} was left at", worth)],
            currency=currency,
            **_chip_rows(currency, expected),
            expected={"chips": expected},
            initial={"box": free_box(table)},
            choices={"shift": [(each.name, str(each)) for each in queries.shifts_to_open_in(table)]},
            folded={"dealer", "inspector"},
            on_paper={"shift"},
            omit={"inspector"} if House.get().signers == House.Signers.SMALL else set(),
            proposals=[chips_proposal("Counted, and all as left", table, expected)],
        )
        return colours.add_to_opening_page(page, table)

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return replace(
            self.page_options(staff, given), facts=[("Shift", "the one that holds the paper’s time")]
        )


class ShiftCountSubmission(Submission):
    """Count an open table's float, ending one period and starting the next."""

    code, path, title, button = "shift-count", "shift-counts", "Shift count", "Go on to sign"
    operation = counts.count_shift
    round_title, round_is_typed = "Shift counts", True
    subject = ("table",)
    on_paper = True
    acts_on = (watch_period, watch_box)
    usual = {"chips": near_par}

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField(label="Counted")
        change_box = serializers.BooleanField(
            label="Change the drop box", required=False, help_text="A new gaming day always needs a change."
        )
        box = NumberField(label="Box put on, if it is changed", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        period, into = queries.check_may_count(table, to="be counted"), queries.counted_into(table)
        return PageOptions(
            facts=[
                ("Ends", str(period.shift)),
                ("Starts", str(into or describe_next_shift(period.shift))),
                ("Box on the table", str(table.box)),
            ],
            currency=table.currency,
            **_chip_rows(table.currency, queries.values_to_count(period)),
            initial={"change_box": True, "box": free_box(table)},
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        return PageOptions(
            facts=[("Ends", "the period that holds the paper’s time")],
            currency=table.currency,
            **_chip_rows(table.currency, queries.values_to_count(table.period) if table.period else ()),
            initial={"change_box": True},
        )


class ClosingSubmission(Submission):
    """Write one of the two blind counts that close a table. Its figures are hidden until they agree."""

    code, path, title, button = "closing", "closings", "Closing count", "Hand in this count"
    operation = closings.write_closing
    round_title, round_is_typed = "Closing counts", True
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    blind = True
    once_a_round = ("sheet", "signer")
    acts_on = (watch_period,)
    usual = {"chips": near_par, "colours": colours.near_par}

    class Input(serializers.Serializer):
        table = TableField()
        sheet = serializers.ChoiceField(
            [(queries.CLOSING_SHEET, "Closing sheet"), (queries.CHIP_SUMMARY, "Chip summary")],
            help_text="The pit boss writes the closing sheet, and the inspector the chip summary.",
        )
        chips = PiecesField(label="Counted")
        colours = ColoursField(label="Colours", required=False)
        dealer = StaffField(DEALER.roles, required=False, help_text="Only they can then sign as dealer.")
        replaces = RecordField(required=False, help_text="The wrong sheet, after a recount.")
        reason = ReasonField(required=False)
        signer = SignerField(PIT_DESK | {Role.DEALER}, label="Counted by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table, replaces = given["table"], given.get("replaces")
        period, written = queries.period_to_close(table), queries.sheets_in(table)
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
            **_chip_rows(table.currency, queries.values_to_count(period)),
            choices={
                "sheet": [(code, RECORD_TYPES[code].title) for code in due],
                "signer": [(each.number, str(each)) for each in _writers(table, due, written)],
            },
            initial={"sheet": due[0] if staff.holds(PIT_LEADERS) else due[-1]},
            folded={"dealer", "reason"},
            about_the_pin="If the two counts agree, this PIN signs both."
            if House.get().sheets_stand_signed
            else "",
        )
        return colours.add_to_closing_page(page, table)

    def alternatives(self, given: Mapping[str, Any]) -> Sequence[SubmissionLink]:
        return colours.cash_in_offers(given["table"])


def _writers(table: Table, due: Sequence[str], written: Mapping[str, Record]) -> list[Staff]:
    """Who may write a sheet that is due, those at the table first."""
    small = House.get().signers == House.Signers.SMALL
    slots = [PIT_BOSS] if queries.CLOSING_SHEET in due else []
    if queries.CHIP_SUMMARY in due:
        slots += [DEALER] if small else [INSPECTOR, DEALER]
    taken = {record.author_id for code, record in written.items() if code not in due}
    posted = {table.pit.boss_id, table.inspector_id, table.dealer_id}
    ranks = {
        staff: min(
            (staff.pk not in posted or not slot.is_for(staff), not slot.is_for(staff), rank)
            for rank, slot in enumerate(slots)
            if slot.admits(staff)
        )
        for staff in active_staff()
        if staff.pk not in taken and any(slot.admits(staff) for slot in slots)
    }
    return sorted(ranks, key=ranks.__getitem__)


class CorrectCountSubmission(Submission):
    """Correct an opening, shift or closing count that is in effect. A manager and a witness sign."""

    code, path, title, button = "correct-count", "count-corrections", "Correct a count", "Go on to sign"
    operation = counts.correct_count
    subject = ("record",)
    acts_on = (the_record,)
    usual = {"chips": near_par}

    class Input(serializers.Serializer):
        record = RecordField()
        chips = PiecesField(label="The right count")
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        record = given["record"]
        queries.check_correctable(record)
        return PageOptions(
            heading=f"Correct {record}",
            facts=[("Period", str(record.period)), ("Signed by", "a manager and a witness")],
            currency=record.currency,
            **_chip_rows(record.currency, record.pieces()),
            expected={"chips": record.pieces()},
            initial={"chips": as_given(record.pieces(), record.currency.decimals)},
        )


class ExchangeSubmission(Submission):
    """Record what moved to bring a closed table's float back to par, and return the float."""

    code, path, title, button = "exchange", "exchanges", "Closing exchange", "Go on to sign"
    operation = desk.exchange
    round_title = "Closing exchanges"
    subject = ("table",)
    on_paper = True
    acts_on = (watch_float, watch_period)

    class Input(serializers.Serializer):
        table = TableField()
        excess = PiecesField(label="Excess to the cash desk", required=False)
        issued = PiecesField(label="Issued to the float", required=False)
        and_return = serializers.BooleanField(label="The float then goes back to the cash desk", default=True)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        done = Exchange.objects.exclude(record__standing__status=Status.VOID).filter(
            follows=OuterRef("period")
        )
        return _closed_tables(Table.objects.exclude(period=None).exclude(Exists(done)))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        closing, currency = queries.closing_to_exchange(table), table.currency
        chip_float = table.period.float
        excess, issued = queries.to_restore_par(closing.pieces(), chip_float.par())
        return PageOptions(
            facts=[
                ("Closing count", currency.show(closing.amount)),
                ("Par", currency.show(chip_float.par_total)),
                ("Proposed", "What restores par. Change it to what really moved."),
            ],
            currency=currency,
            omit=set() if table.float == chip_float else {"and_return"},
            initial={
                "excess": as_given(excess, currency.decimals),
                "issued": as_given(issued, currency.decimals),
                "and_return": True,
            },
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        facts = [("Follows", "the last close before the paper’s time")]
        return PageOptions(facts=facts, currency=given["table"].currency, initial={"and_return": True})


class FloatReturnSubmission(Submission):
    """Sign a closed table's float back in at the cash desk."""

    code, path, title, button = "float-return", "float-returns", "Float return", "Go on to sign"
    operation = desk.return_float
    round_title = "Return the floats"
    subject = ("table",)
    on_paper = True
    acts_on = (watch_float, watch_period)

    class Input(serializers.Serializer):
        table = TableField()

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _closed_tables(Table.objects.exclude(float=None))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("Going back", str(given["table"].float or "No float is at this table"))])


def _chip_rows(currency: Currency, needed: Collection[int]) -> dict[str, Any]:
    """Every chip in use, since any can turn up in a float, and any retired one that should be there."""
    in_use = {chip.value for chip in denominations(currency, Denomination.Kind.CHIP) if chip.active}
    rows = sorted({*in_use, *needed}, reverse=True)
    return {"rows": {"chips": rows}, "to_count": {"chips": needed or rows}}


def _closed_tables(tables: QuerySet[Table]) -> list[tuple[Any, str]]:
    return [(table.name, table.name) for table in tables.filter(active=True, phase=Phase.CLOSED)]
