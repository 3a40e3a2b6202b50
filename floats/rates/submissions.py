from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Currency, House, Staff, long_date
from casino.house.queries import show_rate
from casino.house.roles import MANAGERS
from casino.records.models import Record
from casino.web.fields import CurrencyField, NearDateField, RateField, SignerField
from casino.web.staleness import Given, Watched, latest
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import Figure
from floats.ledger.queries import desk_day
from floats.rates import operations, queries
from floats.rates.record_types import RatesType

RATES = ("buy", "sell", "book")
USUAL_MOVE = Decimal("1.25")


def watch_rates(given: Given) -> list[Watched]:
    return [latest("signing of rates", Record.objects.filter(form=RatesType.code))]


def _near_the_others(figure: Figure) -> str:
    last = queries.rates_on(desk_day(timezone.now()), figure.given["currency"])
    usual = Decimal(last.book) if last else sorted(figure.given[name] for name in RATES)[1]
    if usual / USUAL_MOVE <= figure.value <= usual * USUAL_MOVE:
        return ""
    return f"{show_rate(figure.value)} is far from {show_rate(usual)}."


class RatesSubmission(Submission):
    """Sign a currency's rates: what one unit of it is worth in the reporting currency."""

    code, path, title, button = "exchange-rates", "exchange-rates", "Exchange rates", "Sign the rates"
    operation = operations.set_rates
    subject = ("currency",)
    acts_on = (watch_rates,)
    usual = dict.fromkeys(RATES, _near_the_others)

    class Input(serializers.Serializer):
        currency = CurrencyField()
        buy = RateField(label="Bought at", help_text="What the desk pays for one.")
        sell = RateField(label="Sold at", help_text="What the desk asks for one.")
        book = RateField(label="Booked at", help_text="For the reports’ converted totals.")
        day = NearDateField(
            label="From the gaming day",
            required=False,
            help_text="By default, the present one. An earlier day revises the finished reports since.",
        )
        signer = SignerField(MANAGERS, label="Manager")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [
            (each.code, each.code)
            for each in Currency.objects.all()
            if each != House.get().reporting_currency
        ]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency, today = given["currency"], desk_day(timezone.now())
        into, last = operations.check_may_have_rates(currency), queries.rates_on(today, currency)
        return PageOptions(
            heading=f"One {currency}, in {into}",
            facts=[
                ("Gaming day", long_date(today)),
                ("Last signed", long_date(last.day) if last else "Never"),
            ],
            initial={name: getattr(last, name) for name in RATES} if last else {},
            folded={"day"},
        )
