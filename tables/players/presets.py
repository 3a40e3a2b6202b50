"""The thresholds and paces that apply until a manager sets the house's own."""

from casino.house.models import Currency, House
from tables.floor.models import Game
from tables.players.models import Thresholds

# Rounds an hour at a table with a few players. Only a starting point: a house should time its own.
USUAL_PACE: dict[str, int] = {
    Game.ROULETTE: 38,
    Game.BLACKJACK: 70,
    Game.PONTOON: 60,
    Game.CARIBBEAN_STUD: 45,
    Game.RUSSIAN_POKER: 30,
}

# `log_from` and `flag_above`: near USD 3,000 and 10,000, in round figures.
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


def is_stand_in(thresholds: Thresholds) -> bool:
    """Whether its figures are only a preset's round guess at the dollar's, and so are nobody's law.

    Other currencies do not count towards those, or USD 9,800 would be reported as over EUR 9,000.
    """
    currency, usual = thresholds.currency, preset(thresholds.currency)
    is_preset = (thresholds.log_from, thresholds.flag_above) == (usual.log_from, usual.flag_above)
    return is_preset and currency.code != US_DOLLAR and currency.pk != House.get().reporting_currency_id
