"""The house's thresholds and paces, with what applies until a manager sets them."""

from collections import defaultdict
from datetime import date

from django.utils import timezone

from casino.house.models import Currency
from casino.house.queries import clock_day
from tables.floor.models import Game
from tables.players.models import Pace, Thresholds

# Rounds an hour at a table with a few players. Only a starting point: a house should time its own.
USUAL_PACE: dict[str, int] = {
    Game.ROULETTE: 38,
    Game.BLACKJACK: 70,
    Game.PONTOON: 60,
    Game.CARIBBEAN_STUD: 45,
    Game.RUSSIAN_POKER: 30,
}


# Where the log starts, and above what a day is flagged: near USD 3,000 and 10,000, in round figures.
PRESET_FIGURES = {
    "USD": (3000, 10_000),
    "EUR": (2700, 9000),
    "GBP": (2250, 7500),
    "AUD": (4500, 15_000),
    "CAD": (4000, 14_000),
    "CHF": (2500, 8500),
    "KES": (400_000, 1_300_000),
    "TZS": (7_500_000, 25_000_000),
    "UGX": (11_000_000, 37_000_000),
    "ZAR": (55_000, 180_000),
}
US_DOLLAR, US_DAYS_TO_FILE = "USD", 15


def no_figures(currency: Currency) -> Thresholds:
    """All cash is logged, and none is flagged."""
    return Thresholds(currency=currency, log_from=0)


def preset(currency: Currency) -> Thresholds:
    if currency.code not in PRESET_FIGURES:
        return no_figures(currency)
    log_from, flag_above = (figure * 10**currency.decimals for figure in PRESET_FIGURES[currency.code])
    return Thresholds(
        currency=currency,
        log_from=log_from,
        flag_above=flag_above,
        large_from=flag_above // 2,
        days_to_file=US_DAYS_TO_FILE if currency.code == US_DOLLAR else None,
    )


class Limits:
    """Every currency's thresholds on any day, from two queries."""

    def __init__(self, as_of: int | None = None) -> None:
        self.currencies = Currency.objects.in_bulk()
        written = Thresholds.objects.order_by("-pk")
        self._set = list(written if as_of is None else written.filter(entry__lte=as_of))

    def on(self, day: date, currency_id: int) -> Thresholds:
        currency = self.currencies[currency_id]
        found = next((t for t in self._set if t.currency_id == currency_id and t.since <= day), None)
        if found is None:
            # Stored reports rest on this: before its first row, only the dollar had figures.
            return preset(currency) if currency.code == US_DOLLAR else no_figures(currency)
        found.currency = currency
        return found

    def all_on(self, day: date) -> list[Thresholds]:
        """For showing. A currency that is about to be given its preset's figures has those."""
        coming = self.unset()
        if coming and day < clock_day(timezone.now()):
            coming = []
        return [preset(each) if each in coming else self.on(day, pk) for pk, each in self.currencies.items()]

    def unset(self) -> list[Currency]:
        written = {each.currency_id for each in self._set}
        return [each for pk, each in self.currencies.items() if pk not in written and each.code != US_DOLLAR]

    def least(self) -> dict[int, int]:
        """By currency id, an amount below which no single sum has ever been logged or flagged."""
        figures = defaultdict(list)
        for each in [*self._set, *(self.on(date.min, pk) for pk in self.currencies)]:
            if (figure := each.log_from or each.flag_above) is not None:
                figures[each.currency_id].append(figure)
        return {pk: min(found) for pk, found in figures.items()}


def paces() -> dict[str, int]:
    return USUAL_PACE | dict(Pace.objects.values_list("game", "rounds_an_hour"))
