"""The opening balance, and the blind count of a till."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone
from django.utils.text import capfirst
from rest_framework import serializers

from casino.house import rows
from casino.house.models import Currency, Staff, long_date
from casino.house.queries import denominations
from casino.house.roles import DESK_STAFF, Role, only
from casino.records.models import Record, Status
from casino.records.record_types import lines_of
from casino.refusals import Invalid
from casino.rules import money
from casino.web.fields import NearDateField, ReasonField, RecordField, SignerField, StaffField, as_given
from casino.web.staleness import Given, Watched, latest
from casino.web.submissions import PageOptions, Submission, correction_page
from floats.desk.queries import stock_of
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.queries import ONE_DAY, desk_day, open_books
from floats.tills.models import CountedTotal, OpeningLine, TillCount
from floats.tills.operations import counts as operations
from floats.tills.queries import counts
from floats.tills.queries.tills import tills_in_use
from floats.tills.serializers import BalancesField, CountField, TillField


class OpeningBalanceSubmission(Submission):
    """Open the books, with what the tills, the safe and the bank hold now. Or correct that."""

    code, path, title, button = "opening-balance", "opening-balances", "Opening balance", "Go on to sign"
    operation = operations.open_the_books
    carried = ("replaces",)
    acts_on = ()

    class Input(serializers.Serializer):
        day = NearDateField(
            label="The books begin with", required=False, help_text="The present gaming day, or the next."
        )
        balances = BalancesField(
            help_text="Anything left blank counts as 0. The floats are taken at their last counts."
        )
        replaces = RecordField(required=False, help_text="The opening balance in effect, to correct it.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        operations.check_may_open(replaces := given.get("replaces"))
        stated: dict[str, dict[str, str]] = {}
        if replaces:
            for line in lines_of(replaces, OpeningLine):
                stated.setdefault(line.currency.code, {})[line.account.name] = line.currency.plain(
                    line.amount
                )
            page = correction_page(replaces, {"balances": stated})
            page.omit |= {"day"}
            return page
        for currency in rows.where(Currency):
            if (owned := stock_of(currency).now) is not None:
                stated[currency.code] = {chart.CHIPS_OWNED.name: currency.plain(money.total(owned))}
        today = desk_day(timezone.now())
        return PageOptions(
            facts=[
                (
                    "Before you begin",
                    "Add any other tills and methods of payment, under Cash desk, Settings.",
                ),
                (
                    "Count now",
                    "Fills and credits that the pit has already signed for are taken into account.",
                ),
            ],
            choices={"day": [(day.isoformat(), long_date(day)) for day in (today, today + ONE_DAY)]},
            initial={"day": today.isoformat(), "balances": stated},
            omit={"reason"},
        )


def _since_the_last_count(given: Given) -> list[Watched]:
    """Money that moved while the count was being typed may or may not be in it."""
    if (books := Books.find()) is None or given.get("replaces") or given.get("happened_at"):
        return []
    last = counts.last_count(given["till"], books)
    moved = counts.transfers_since(counts.accounts_of(given["till"]), last.moment.entry + 1)
    newest = moved.select_related("record").order_by("pk").last()
    records = Record.objects.filter(pk__in=TillCount.objects.filter(till=given["till"]).values("record"))
    return [
        latest("count", records),
        Watched(
            "transfers",
            newest,
            lambda: (
                f"{newest and newest.record} has gone through {given['till'].title}. "
                "Check that the count allows for it."
            ),
            moved,
        ),
    ]


class TillCountSubmission(Submission):
    """Count a till or the safe, blind. A till opens, changes hands and closes on such a count."""

    code, path, title, button = "till-count", "till-counts", "Till count", "Hand the count in"
    operation = operations.count_till
    subject = ("till",)
    carried = ("replaces",)
    on_paper = blind = True
    acts_on = (_since_the_last_count,)

    class Input(serializers.Serializer):
        till = TillField(required=False, help_text="By default the signer’s, or else the main one.")
        occasion = serializers.ChoiceField(
            TillCount.Occasion.choices,
            label="This count is for its",
            required=False,
            help_text="A check leaves the till as it is.",
        )
        incoming = StaffField(
            only(Role.CASHIER), label="Taken by", required=False, help_text="By default, the signer."
        )
        counted = CountField(help_text="Count each currency. Leave out every float.")
        replaces = RecordField(required=False, help_text="A count in effect, to correct.")
        reason = ReasonField(required=False)
        signer = SignerField(DESK_STAFF, label="Counted by")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        open_books()
        return [(till.name, capfirst(till.title)) for till in tills_in_use()]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        till = given["till"]
        if replaces := given.get("replaces"):
            page = correction_page(replaces, {"counted": _as_counted(replaces)})
            page.omit, page.rows = page.omit | {"occasion", "incoming"}, _every_value()
            return page
        open_books()
        operations.check_may_count(till)
        offered = operations.occasions_for(till, is_held=till.cashier is not None)
        held = rows.in_bulk(Currency, counts.currencies_to_count(till)).values()
        return PageOptions(
            heading=f"Count of {till.title}",
            facts=[] if till.is_safe else [("Held by", str(till.cashier or "Nobody: it is closed"))],
            choices={
                "occasion": [(each.value, each.label) for each in offered],
                "counted": [(each.code, each.code) for each in held],
            },
            initial={"occasion": offered[0].value},
            omit={"reason"} | ({"occasion", "incoming"} if till.is_safe else set()),
            rows=_every_value(),
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        """The till may have changed hands since."""
        page = self.page_options(staff, given)
        page.choices.pop("occasion", None)
        page.facts = []
        return page


def _every_value() -> dict[str, Sequence[int]]:
    """A value that has been switched off ends up in a till, and is counted there."""
    return {
        f"counted:{currency.code}:{part}": [each.value for each in denominations(currency, kind)]
        for currency in rows.where(Currency)
        for part, kind in operations.PARTS.items()
    }


def _as_counted(record: Record) -> dict[str, dict[str, Any]]:
    if record.form != counts.TILL_COUNT or record.status != Status.IN_EFFECT:
        raise Invalid("That is not a till count in effect.", field="replaces")
    pieces, found = counts.pieces_of(record), {}
    for total in lines_of(record, CountedTotal):
        currency = total.currency
        found[currency.code] = {
            "coins": currency.plain(total.coins),
            **{
                part: as_given(pieces.get((currency.pk, kind), {}), currency.decimals)
                for part, kind in operations.PARTS.items()
            },
        }
    return found
