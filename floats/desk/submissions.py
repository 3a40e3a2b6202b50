from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Denomination, Staff, long_date
from casino.records.issuing import check_unclaimed
from casino.records.models import Record
from casino.rules import money
from casino.web.fields import CurrencyField, PiecesField, ReasonField, RecordField, as_given
from casino.web.staleness import Given, Watched, latest
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import TIMES_OVER, Figure, far_from, outside
from floats.desk import operations, queries
from floats.desk.models import StockChange
from floats.desk.record_types import DeskCountType, StockChangeType


def _last_count(given: Given) -> list[Watched]:
    return [latest("desk count", Record.objects.filter(form=DeskCountType.code, currency=given["currency"]))]


def _last_stock_change(given: Given) -> list[Watched]:
    changes = Record.objects.filter(form=StockChangeType.code, currency=given["currency"])
    return [latest("change of stock", changes)]


def _near_the_last_count(figure: Figure) -> str:
    last = queries.counts_in(figure.given["currency"]).first()
    return far_from(figure, last.record.amount) if last and last.record.amount else ""


def _near_the_stock(figure: Figure) -> str:
    owned = money.total(queries.stock_of(figure.given["currency"]).now or {})
    if not owned:
        return ""
    is_all = figure.given["kind"] == StockChange.Kind.OWNED
    return far_from(figure, owned) if is_all else outside(figure, most=owned * TIMES_OVER)


class DeskCountSubmission(Submission):
    """Count the cash desk's loose chips in one currency, leaving out the floats. Or correct such a count."""

    code, path, title, button = "desk-count", "desk-counts", "Desk count", "Go on to sign"
    operation = operations.count_desk
    subject = ("currency",)
    carried = ("replaces",)
    on_paper = True
    acts_on = (_last_count,)
    usual = {"chips": _near_the_last_count}
    private = True

    class Input(serializers.Serializer):
        currency = CurrencyField()
        chips = PiecesField(label="Counted", help_text="Loose chips only. Leave out every float.")
        date = serializers.DateField(
            label="For the gaming day", required=False, help_text="By default, today's gaming day."
        )
        replaces = RecordField(required=False, help_text="A count in effect, to correct.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency, replaces = given["currency"], given.get("replaces")
        if replaces:
            queries.check_correctable(replaces, currency)
            return PageOptions(
                heading=f"Correct {replaces}",
                facts=[("Corrects", replaces.summary), ("Signed by", "a manager and a witness")],
                currency=currency,
                expected={"chips": replaces.pieces()},
                initial={"chips": as_given(replaces.pieces(), currency.decimals)},
                omit={"date"},
                needed={"reason"},
            )
        check_unclaimed(f"desk-count-{currency.pk}")
        days = queries.days_to_count(timezone.now())
        return PageOptions(
            facts=[("Gaming day by the clock", long_date(days[0]))],
            currency=currency,
            rows={"chips": sorted(queries.values_to_count(currency), reverse=True)},
            choices={"date": [(day.isoformat(), long_date(day)) for day in days]},
            folded={"date", "reason"},
        )


class StockSubmission(Submission):
    """State all the chips that the house owns in a currency, or record chips bought new or destroyed."""

    code, path, title, button = "chip-stock", "chip-stock-changes", "Chip stock", "Go on to sign"
    operation = operations.change_stock
    subject = ("currency",)
    on_paper = True
    acts_on = (_last_stock_change,)
    usual = {"chips": _near_the_stock}

    class Input(serializers.Serializer):
        currency = CurrencyField()
        kind = serializers.ChoiceField(StockChange.Kind.choices, label="These chips are")
        chips = PiecesField()
        plaques = PiecesField(Denomination.Kind.PLAQUE, required=False, help_text="Bought or destroyed.")
        reason = ReasonField(
            label="Supplier's invoice, or the reason",
            required=False,
            help_text="Needed to destroy chips, or to state the whole stock a second time.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        check_unclaimed(f"chip-stock-{currency.pk}")
        owned = queries.stock_of(currency).now
        stands = "Not stated yet. Give every chip: at the desk, in floats and with players."
        return PageOptions(
            facts=[("The house owns", stands if owned is None else currency.listed(owned))],
            currency=currency,
            rows={"chips": sorted({*queries.values_to_count(currency), *(owned or {})}, reverse=True)},
            initial={"kind": StockChange.Kind.OWNED if owned is None else StockChange.Kind.BOUGHT},
            folded={"plaques"},
        )
