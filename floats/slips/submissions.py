"""The pages and routes for fills and credits, and for refusing or parking one."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, Role
from casino.records.issuing import paper_of
from casino.records.models import Record, Status
from casino.records.operations import OperationContext
from casino.records.slots import RECEIVER
from casino.refusals import Invalid, Refused
from casino.rules import money
from casino.web.fields import PiecesField, ReasonField, RecordField, SignerField, as_given
from casino.web.staleness import the_record
from casino.web.submissions import PageOptions, Proposal, Submission
from floats.slips import operations, queries
from tables.floor.models import Period, Table
from tables.floor.queries.periods import open_period, original_period, period_choices, watch_live_period
from tables.floor.serializers import PERIOD_HELP, PeriodField, TableField

Value = TypeVar("Value")


class SlipSubmission(Submission):
    """A valid POST never shows the page, so whatever is only shown is read lazily."""

    button = "Go on to sign"
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    acts_on = (watch_live_period,)

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField()
        replaces = RecordField(
            required=False, help_text="A void slip to reissue, or one in effect to correct."
        )
        period = PeriodField(required=False, help_text=PERIOD_HELP)
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        choices = {"period": _lazy(lambda: period_choices(table))}
        page = PageOptions(currency=table.currency, choices=choices, on_paper={"period", "reason"})
        if given.get("replaces"):
            replaced = _slip_given(given, "replaces")
            page.facts.append(("Replaces", f"{replaced}. {replaced.summary}"))
            if replaced.status == Status.IN_EFFECT:
                page.facts.append(("Signed by", "a manager and a witness"))
                page.needed, page.on_paper = {"reason"}, {"period"}
            if paper := paper_of(OperationContext(staff), replaced):
                page.initial = {"paper_number": paper.number, "happened_at": paper.happened_at.isoformat()}
                page.from_paper = True
            elif queries.chips_moved(replaced) or replaced.is_late:
                page.facts.append(("Goes into", str(original_period(replaced, timezone.now()))))
                page.on_paper = {"period"}
                page.omit = set() if replaced.is_late and replaced.status == Status.VOID else {"period"}
            return page
        try:
            period = open_period(table)
        except Refused as refusal:
            page.facts.append(("Late entry only", refusal.message))
            page.from_paper = True
        else:
            page.facts = _lazy(
                lambda: [("Already on its way", f"{s}. {s.summary}") for s in queries.on_their_way(period)]
            )
            page.proposals = _lazy(lambda: self.proposals(table, period))
        return page

    def proposals(self, table: Table, period: Period) -> list[Proposal]:
        return []


class FillSubmission(SlipSubmission):
    """Ask the cash desk for chips for an open table."""

    code, path, title = "fill", "fills", "Fill"
    operation = operations.request_fill

    def proposals(self, table: Table, period: Period) -> list[Proposal]:
        to_par = queries.suggested_fill(period)
        stacks = [
            chips_proposal(f"A stack of {table.currency.face(value)}s", table, {value: money.STACK})
            for value in sorted(period.float.par(), reverse=True)[:3]
        ]
        return [chips_proposal("Restore par", table, to_par), *stacks] if to_par else stacks


class CreditSubmission(SlipSubmission):
    """Send chips from an open table back to the cash desk."""

    code, path, title = "credit", "credits", "Credit"
    operation = operations.request_credit


class RefuseSlipSubmission(Submission):
    """The receiver refuses a fill or credit. The answer is its void, which a cashier or manager signs."""

    code, path, title, button = "refuse-slip", "slip-refusals", "Refuse a slip", "Refuse it"
    operation = operations.refuse_slip
    subject = ("record",)
    acts_on = (the_record,)

    class Input(serializers.Serializer):
        record = RecordField()
        found = PiecesField(label="Chips found", required=False)
        reason = ReasonField(label="What is wrong")
        signer = SignerField(RECEIVER.roles | RECEIVER.stand_ins, label="Receiver")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        slip = _slip_given(given, "record")
        return PageOptions(
            heading=f"Refuse {slip}",
            currency=slip.currency,
            expected={"found": slip.pieces()},
            choices={"signer": [(each.number, str(each)) for each in _receivers(slip)]},
        )


def _receivers(slip: Record) -> list[Staff]:
    """Who may refuse it, the likeliest first: the cashiers for a credit, the table's staff for a fill."""
    able = [staff for staff in active_staff() if RECEIVER.admits(staff)]
    if slip.form == queries.CREDIT:
        return sorted(able, key=lambda staff: Role.CASHIER not in staff.roles)
    dealer, inspector = (slip.table.dealer_id, slip.table.inspector_id) if slip.table else (None, None)
    return sorted(able, key=lambda s: (s.pk != dealer, s.pk != inspector, Role.DEALER not in s.roles))


class ParkSlipSubmission(Submission):
    """A manager lets a table be counted or closed while a slip is unfinished."""

    code, path, title, button = "park-slip", "slip-parkings", "Park a slip", "Park it"
    operation = operations.park_slip
    subject = ("record",)
    acts_on = (the_record,)

    class Input(serializers.Serializer):
        record = RecordField()
        chips_moved = serializers.BooleanField(
            label="The chips have already reached or left the table",
            help_text="If so, the slip can still be signed. If not, it can only be voided.",
        )
        reason = ReasonField()
        signer = SignerField(MANAGERS, label="Manager")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        slip = _slip_given(given, "record")
        return PageOptions(heading=f"Park {slip}", facts=[(str(slip), slip.summary)])


def chips_proposal(label: str, table: Table, pieces: dict[int, int]) -> Proposal:
    currency = table.currency
    detail = f"{queries.chips_in_words(currency, pieces)} =\u00a0{currency.show(money.total(pieces))}"
    return Proposal(label, {"chips": as_given(pieces, currency.decimals)}, detail)


def _slip_given(given: Mapping[str, Any], name: str) -> Record:
    record: Record = given[name]
    if record.form not in queries.SLIPS:
        raise Invalid("That is not a fill or a credit.")
    return record


def _lazy(read: Callable[[], Value]) -> Value:
    return cast(Value, SimpleLazyObject(read))
