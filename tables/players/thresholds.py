"""Writing a currency's thresholds. Each runs inside an operation."""

from datetime import date
from decimal import Decimal

from casino.house.models import Currency
from casino.house.queries import minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.refusals import Invalid
from tables.players.models import Thresholds
from tables.players.settings import preset

TO_CHECK = "cash_thresholds"


def check(thresholds: Thresholds) -> None:
    if thresholds.flag_above is not None and thresholds.flag_above < thresholds.log_from:
        raise Invalid("The flag cannot be lower than where the log starts.", field="flag_above")
    if thresholds.days_to_file is not None and not 0 <= thresholds.days_to_file <= 365:
        raise Invalid("Give from 0 to 365 days.", field="days_to_file")


def for_new_currency(currency: Currency, log_from: Decimal | None, flag_above: Decimal | None) -> None:
    """What is not given is the preset's."""
    first = preset(currency)
    first.since = date.min
    if log_from is not None:
        first.log_from = minor(log_from, currency, field="log_from")
    if flag_above is not None:
        first.flag_above = minor(flag_above, currency, field="flag_above")
        first.large_from = first.flag_above // 2
    check(first)
    journal.add(first)
    if first.flag_above is None:
        _ask_for_figures(currency)


def for_stored_currency(currency: Currency, today: date) -> None:
    """One that was added with none. Earlier days, and their reports, stay as they were."""
    first = preset(currency)
    first.since = today
    journal.add(first)
    if first.flag_above is None:
        _ask_for_figures(currency)
        return
    notices.log_change(f"Cash log in {currency}", f"Starting figures. {first.in_words}")
    text = (
        f"The cash log now has starting figures in {currency}. {first.in_words} Check them against your "
        "own law, under Cash log. Cash before this gaming day has not been flagged."
    )
    notices.alert(TO_CHECK, text, to=MANAGERS)


def _ask_for_figures(currency: Currency) -> None:
    text = f"Nothing is flagged in {currency}, which has no figures. Give its thresholds under Cash log."
    notices.alert(TO_CHECK, text, to=MANAGERS)
