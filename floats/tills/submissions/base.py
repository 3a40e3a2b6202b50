"""What the pages of the cash desk's forms share."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, ClassVar

from rest_framework import serializers

from casino.house.models import Staff
from casino.records.content import content_of
from casino.records.models import Record, Status
from casino.refusals import Invalid
from casino.rules import money
from casino.web.fields import AmountField, CurrencyField, ReasonField, RecordField
from casino.web.staleness import Watcher
from casino.web.submissions import PageOptions, Submission, correction_page
from floats.ledger.queries import open_books
from floats.tills.models import MAX_REFERENCE
from floats.tills.queries.tills import drawers, methods_in_use, till_of
from floats.tills.serializers import MethodField, TillField
from floats.tills.transfers.desk import payment_of

BY_A_METHOD = {"method", "reference", "fee"}


class SumInput(serializers.Serializer):
    currency = CurrencyField()
    amount = AmountField()
    replaces = RecordField(required=False, help_text="One in effect to correct, or a void one to reissue.")
    reason = ReasonField(required=False)


class TenderInput(SumInput):
    method = MethodField(
        label="Paid by", required=False, help_text="By default, cash.", style={"blank": "Cash"}
    )
    reference = serializers.CharField(
        max_length=MAX_REFERENCE,
        required=False,
        allow_blank=True,
        help_text="The provider’s reference, if it is not paid in cash.",
    )
    fee = AmountField(required=False, help_text="What the provider charges the house. Blank for the usual.")
    till = TillField(required=False, help_text="By default your own, or else the main one.")


class DeskSubmission(Submission):
    """Its page takes `replaces`, and then starts from what that form said."""

    button = "Save"
    subject: ClassVar[tuple[str, ...]] = ("currency",)
    carried: ClassVar[tuple[str, ...]] = ("replaces",)
    on_paper = True
    acts_on: ClassVar[Sequence[Watcher]] = ()
    needs_books: ClassVar[bool] = True

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        if self.needs_books:
            open_books()
        page = self.new_page(staff, given)
        page.currency, page.omit = given["currency"], page.omit | not_asked(staff)
        page.folded |= {"fee"}
        if (record := given.get("replaces")) is None:
            page.omit |= {"reason"}
            return page
        if record.form != self.code.replace("-", "_") or record.currency != given["currency"]:
            raise Invalid("That is another kind of form, or in another currency.", field="replaces")
        again = correction_page(record, self.as_entered(record))
        if record.status == Status.VOID:
            again.heading, again.facts, again.needed = f"Reissue {record}", again.facts[:1], set()
        again.choices, again.leading = page.choices, page.leading
        again.folded = page.folded - {name for name, value in again.initial.items() if value}
        again.omit |= page.omit - {name for name, value in again.initial.items() if value and name != "till"}
        return again

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        """The paper may be another cashier's."""
        page = self.page_options(staff, given)
        page.omit -= {"till"} if drawers()[1:] else set()
        return page

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions()

    def as_entered(self, record: Record) -> dict[str, Any]:
        """Its fields are named after the form's own facts."""
        content = content_of(record)
        found = {f.name: f.value["id"] if isinstance(f.value, dict) else f.value for f in content.facts}
        found |= {grid.name: grid.data["pieces"] for grid in content.grids if grid.values}
        if (payment := payment_of(record)) and payment.method and record.currency:
            found |= {"method": payment.method.name, "reference": payment.reference}
            if (fee := payment.fee or 0) != money.percent_of(
                record.amount or 0, Decimal(payment.method.fee_percent)
            ):
                found["fee"] = record.currency.plain(fee)
        return {
            name: found[name] for name in self.Input().fields.keys() - {"reason", "replaces"} if name in found
        }


def not_asked(staff: Staff) -> set[str]:
    """A house with one till is never asked which, nor is a cashier who holds one."""
    till = {"till"} if len(drawers()) == 1 or till_of(staff) else set()
    return till | (set() if methods_in_use() else BY_A_METHOD)
