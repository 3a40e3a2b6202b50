from collections.abc import Mapping
from typing import Any

from django.utils import timezone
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
from tables.floor import periods, states
from tables.floor import queries as floor
from tables.floor.fields import PERIOD_HELP, PeriodField, TableField, period_choices
from tables.floor.models import Table


def slip_from(given: Mapping[str, Any], name: str) -> Record:
    record: Record = given[name]
    if record.form not in queries.SLIPS:
        raise Invalid("That is not a fill or a credit.")
    return record


def proposal(label: str, table: Table, pieces: dict[int, int]) -> Proposal:
    currency = table.currency
    unbroken = currency.listed(pieces).replace(" × ", "\u00a0×\u00a0")
    detail = f"{unbroken} =\u00a0{currency.show(money.total(pieces))}"
    return Proposal(label, {"chips": as_given(pieces, currency.decimals)}, detail)


class SlipSubmission(Submission):
    button = "Go on to sign"
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    acts_on = (states.live_period,)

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
        page = PageOptions(
            currency=table.currency, choices={"period": period_choices(table)}, folded={"period", "reason"}
        )
        if given.get("replaces"):
            replaced = slip_from(given, "replaces")
            page.facts.append(("Replaces", f"{replaced}. {replaced.summary}"))
            if replaced.status == Status.IN_EFFECT:
                page.facts.append(("Signed by", "a manager and a witness"))
                page.needed, page.folded = {"reason"}, {"period"}
            if paper := paper_of(OperationContext(staff), replaced):
                page.initial = {"paper_number": paper.number, "happened_at": paper.happened_at.isoformat()}
                page.from_paper = True
            elif queries.chips_moved(replaced) or replaced.is_late:
                page.facts.append(("Goes into", str(periods.kept_by(replaced, timezone.now()))))
                page.folded = {"period"}
                page.omit = set() if replaced.is_late and replaced.status == Status.VOID else {"period"}
            return page
        try:
            period = floor.open_period(table)
        except Refused as refusal:
            page.facts.append(("Late entry only", refusal.message))
            page.from_paper = True
        else:
            page.facts = [("Already on its way", f"{s}. {s.summary}") for s in queries.on_their_way(period)]
            page.proposals = self.proposals(table)
        return page

    def proposals(self, table: Table) -> list[Proposal]:
        return []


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
        slip = slip_from(given, "record")
        return PageOptions(
            heading=f"Refuse {slip}",
            currency=slip.currency,
            expected={"found": slip.pieces()},
            choices={"signer": [(each.number, str(each)) for each in _receivers(slip)]},
        )


def _receivers(slip: Record) -> list[Staff]:
    """Who may refuse it, the likeliest first: the cashiers for a credit, the table's staff for a fill."""
    able = [staff for staff in active_staff() if RECEIVER.admits(staff)]
    if slip.form == CreditSubmission.code:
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
        slip = slip_from(given, "record")
        return PageOptions(heading=f"Park {slip}", facts=[(str(slip), slip.summary)])
