"""The house's thresholds and paces, with what applies until a manager sets them."""

from datetime import date

from casino.house.models import Currency
from tables.floor.models import Game
from tables.ratings.models import Pace, Thresholds

# Rounds an hour at a table with a few players. Only a starting point: a house should time its own.
USUAL_PACE: dict[str, int] = {
    Game.ROULETTE: 38,
    Game.BLACKJACK: 70,
    Game.PONTOON: 60,
    Game.CARIBBEAN_STUD: 45,
    Game.RUSSIAN_POKER: 30,
}


def preset(currency: Currency) -> Thresholds:
    """Dollars start with the US figures. In any other currency all cash is logged, and none is flagged."""
    if currency.code != "USD":
        return Thresholds(currency=currency, log_from=0)
    unit = 10**currency.decimals
    return Thresholds(
        currency=currency,
        log_from=3000 * unit,
        flag_above=10_000 * unit,
        large_from=5000 * unit,
        days_to_file=15,
    )


class Limits:
    """Every currency's thresholds on any day, from two queries."""

    def __init__(self, as_of: int | None = None) -> None:
        self.currencies = Currency.objects.in_bulk()
        written = Thresholds.objects.order_by("-pk")
        self._set = list(written if as_of is None else written.filter(entry__lte=as_of))

    def on(self, day: date, currency_id: int) -> Thresholds:
        found = next((t for t in self._set if t.currency_id == currency_id and t.since <= day), None)
        if found is None:
            return preset(self.currencies[currency_id])
        found.currency = self.currencies[currency_id]
        return found

    def all_on(self, day: date) -> list[Thresholds]:
        return [self.on(day, pk) for pk in self.currencies]


def paces() -> dict[str, int]:
    return USUAL_PACE | dict(Pace.objects.values_list("game", "rounds_an_hour"))
