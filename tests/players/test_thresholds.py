"""Every currency has figures for the cash log."""

from datetime import date
from decimal import Decimal

import pytest

from casino.house.models import Currency
from casino.records import journal
from casino.records.verification import verify
from office.setup.operations.chips import add_preset_currency
from office.setup.presets import PRESETS
from office.tasks import NIGHTLY
from tables.players.models import Thresholds
from tables.players.queries.rules import ThresholdHistory
from tests.api.caller import Caller
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk

# Round figures for what a dollar buys.
TO_THE_DOLLAR = {"USD": 1, "EUR": 0.9, "GBP": 0.75, "AUD": 1.5, "CAD": 1.4, "CHF": 0.85}
TO_THE_DOLLAR |= {"KES": 130, "TZS": 2500, "UGX": 3700, "ZAR": 18}


def figures():
    return {row["currency"]: row for row in Caller().get("601", "player-settings")["thresholds"]}


def stored_by_an_earlier_version(pit, code):
    """It wrote a currency and nothing else."""
    with journal.writing("add_currency", by=pit.person("701"), now=pit.now):
        return journal.add(Currency(code=code, decimals=2))


def test_every_preset_starts_near_three_and_ten_thousand_dollars(house):
    for code in PRESETS.keys() - house.currencies.keys():
        add_preset_currency(house.act, code=code)
    found = {
        code: (float(row["log_from"]) / TO_THE_DOLLAR[code], float(row["flag_above"]) / TO_THE_DOLLAR[code])
        for code, row in figures().items()
    }
    assert found == dict.fromkeys(PRESETS, pytest.approx((3000, 10_000), rel=0.1))


@pytest.mark.parametrize(("code", "amount"), [("GBP", 50_000), ("EUR", 50_000), ("TZS", 130_000_000)])
def test_a_large_cash_out_is_flagged_outside_dollars(pit, code, amount):
    if code not in pit.house.currencies:
        add_preset_currency(pit.house.act, code=code)
    desk = Desk(pit)
    desk.cash_out(desk.add("Wong"), amount, code)
    assert (desk.log(), desk.due()) == ({"Wong": (0, amount, True)}, [("Wong", DAY)])
    assert len(desk.alerts("cash_flag")) == 1


def test_the_page_asks_for_the_figures_of_any_other_currency(pit):
    page = visit("601", "/do/add-currency/").send(code="NGN", decimals="0", log_from="4,500,000")
    assert (page.status, page["log_from"]) == (400, "4,500,000")
    assert "NGN has no starting figures" in page.text
    assert "cannot be below" in page.send(flag_above="15").text
    assert not Currency.objects.filter(code="NGN").exists()
    page.send(flag_above="15,000,000")
    assert (figures()["NGN"]["log_from"], figures()["NGN"]["flag_above"]) == ("4500000", "15000000")


def test_a_program_may_leave_the_figures_out_and_the_managers_are_then_asked(pit):
    Caller().post("601", "setup/currencies", code="NGN", decimals=0)
    (alert,) = Desk(pit).alerts("cash_thresholds")
    assert ("Nothing is flagged in NGN" in alert.text, "casino_manager" in alert.addressees) == (True, True)


@pytest.mark.both_databases
def test_a_stored_currency_gets_its_presets_figures_before_its_next_cash_and_managers_are_told(pit):
    desk = Desk(pit)
    wong = desk.add("Wong")
    pounds = stored_by_an_earlier_version(pit, "GBP")
    assert figures()["GBP"]["flag_above"] == "7500.00"
    # Reports that were finished before the upgrade keep the figures of their time.
    assert ThresholdHistory(journal.head().entry).on(DAY, pounds.pk).flag_above is None
    pit.at(15, 13)
    for _ in range(2):
        desk.cash_out(wong, 25_000, "GBP")
    (told,) = desk.alerts("cash_thresholds")
    assert ("GBP" in told.text, "flagged above 7,500" in told.text) == (True, True)
    assert told.addressees == {"casino_manager", "duty_manager"}
    assert desk.due() == [("Wong", date(2026, 3, 15))]
    assert ThresholdHistory().on(DAY, pounds.pk).flag_above is None
    assert verify().findings == []


def test_the_nightly_work_does_so_too_once_and_leaves_a_managers_own_figures(pit):
    desk = Desk(pit)
    euros = stored_by_an_earlier_version(pit, "EUR")
    with journal.writing("set_thresholds", by=pit.person("701"), now=pit.now):
        journal.add(Thresholds(currency=euros, since=DAY, log_from=100_00, flag_above=2000_00))
    for code in ("GBP", "NGN"):
        stored_by_an_earlier_version(pit, code)
    (task,) = [each for each in NIGHTLY if each.name == "pitbook.start_thresholds"]
    task()
    anchor = journal.anchor()
    task()
    assert journal.anchor() == anchor
    assert [alert.text[:25] for alert in desk.alerts("cash_thresholds")] == [
        "The cash log now has star",
        "Nothing is flagged in NGN",
    ]
    assert Decimal(figures()["EUR"]["flag_above"]) == 2000
