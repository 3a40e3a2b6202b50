"""The rates here are examples."""

from datetime import date, timedelta
from decimal import Decimal
from functools import partial

import pytest

from casino.records.record_types import body_of
from casino.refusals import Refused
from floats.tax import operations
from floats.tax.models import TaxReturn
from floats.tax.queries import all_due, rules_by_name
from floats.tills.operations import vouchers
from office.setup.operations.house import change_house
from tests.api.caller import Caller, signed_in
from tests.books.desk import START, assert_books_balance, currency_of
from tests.disputes.desk import Desk
from tests.pages.posting import visit
from tests.pit import DAY, faces
from tests.reports.reading import words

TAX = "Gaming tax"


def enter_rule(pit, rate=18, **terms):
    terms = {"since": DAY, "period": "week", "days_to_pay": 7, **terms}
    return operations.set_tax_rule(
        pit.act("701"), name=TAX, currency=currency_of("USD"), rate=Decimal(rate), **terms
    )


def a_day_that_wins(pit, win, *, week=0, paid_at_desk=0):
    """AR1 pays out 5,000 from its float, and its box makes up the rest. Returns the soft count."""
    day = DAY + timedelta(weeks=week)
    pit.now += day - pit.now.date()
    if week:
        pit.start_day(day)
    pit.open("AR1")
    if paid_at_desk:
        dispute = Desk(pit).open(claimed=paid_at_desk)
        pit.finish(Desk(pit).decide(dispute, by="601", payment=paid_at_desk, paid_at="cash_desk"))
    pit.close("AR1", pit.par("AR1") | faces({100: 50}))
    pit.put_to_bed("AR1")
    count = pit.soft_count("AR1", {100: (win + 5000) // 100})
    pit.sign_off(day)
    pit.now += timedelta(weeks=1)
    return count


def make_return(pit):
    return pit.finish(operations.make_tax_return(pit.act("701"), tax=TAX))


def recount(pit, count, hundreds):
    box = pit.boxes("AR1")[0]
    return pit.soft_count(box, {100: hundreds}, replaces=count, reason="A note was stuck in the box")


def test_losses_are_carried_forward_and_a_later_correction_makes_an_amendment(pit, desk):
    enter_rule(pit, carries_losses=True)
    first, *_ = [a_day_that_wins(pit, win, week=week) for week, win in enumerate((10_000, -4000, 9000))]
    returns = [make_return(pit) for _ in range(3)]
    assert [each.amount for each in returns] == [180_000, 0, 90_000]
    with pytest.raises(Refused, match="No return"):
        make_return(pit)

    recount(pit, first, 151)
    assert any(link.startswith("/do/tax-return/") for link in visit("701", "/waiting/").links)
    amendment = make_return(pit)
    assert (amendment.amount, body_of(amendment, TaxReturn).amends) == (1800, returns[0])
    assert "amends Tax return 1" in words(signed_in("901").get(f"/records/{amendment.pk}/pdf/").content)
    (tax,) = Caller().rows("901", "taxes")
    assert [(each["tax"], each["to_pay"]) for each in tax["periods"]] == [
        ("900.00", None),
        ("0.00", None),
        ("1818.00", None),
    ]
    desk.send(vouchers.pay_money_out, 2700, kind="tax", details="The revenue authority")
    assert desk.balances()["Liabilities:Tax"] == -18


def test_a_smaller_loss_amends_the_next_period_too(pit, closed):
    enter_rule(pit, carries_losses=True)
    first, _ = [a_day_that_wins(pit, win, week=week) for week, win in enumerate((-4000, 9000))]
    assert [make_return(pit).amount for _ in range(2)] == [0, 90_000]
    recount(pit, first, 20)
    assert [make_return(pit).amount for _ in range(2)] == [0, 18_000]


@pytest.mark.parametrize(("win", "due"), [(2_500_000, 500_000), (1_000_000, 150_000), (1_000_100, 150_020)])
def test_each_band_has_its_own_rate(pit, closed, win, due):
    bands = [{"up_to": Decimal(n), "rate": Decimal(rate)} for n, rate in ((1_000_000, 15), (2_000_000, 20))]
    enter_rule(pit, rate=30, bands=bands)
    a_day_that_wins(pit, win)
    assert make_return(pit).amount == 100 * due


@pytest.mark.parametrize(("deducts", "due"), [(False, 1800), (True, 1782)])
def test_adjustments_are_deducted_only_if_the_rule_says_so(pit, closed, deducts, due):
    enter_rule(pit, deducts_adjustments=deducts)
    a_day_that_wins(pit, 10_000, paid_at_desk=100)
    assert make_return(pit).amount == 100 * due


def test_a_return_waits_for_the_period_to_end_and_its_days_to_be_signed_off(pit, closed):
    enter_rule(pit)
    with pytest.raises(Refused, match="No return"):
        make_return(pit)
    pit.now += timedelta(weeks=1)
    with pytest.raises(Refused, match="14 March 2026 has not been signed off"):
        make_return(pit)


def test_a_tax_keeps_its_currency_so_that_no_loss_is_carried_into_another(pit, closed):
    enter_rule(pit, carries_losses=True)
    terms = {"since": DAY + timedelta(weeks=1), "period": "week", "rate": Decimal(18), "days_to_pay": 7}
    with pytest.raises(Refused, match="give this tax another name"):
        operations.set_tax_rule(pit.act("701"), name=TAX, currency=currency_of("TZS"), **terms)


def test_bands_are_entered_on_the_page_and_a_refusal_keeps_them(closed):
    page = visit("701", "/do/tax-rule/?currency=USD")
    ends, rates = (
        [name for name in page.inputs if name.startswith("bands") and name.endswith(end)]
        for end in ("up_to", "rate")
    )
    typed = {"name": TAX, "period": "month", "since": "2026-03-01", "rate": "30", "days_to_pay": "15"}
    typed |= {ends[0]: "1,000,000", rates[0]: "15", ends[1]: "1,000,000", rates[1]: "20.5"}
    refused = page.send(typed)
    assert ("Give where it ends" in refused.text, refused[rates[1]]) == (True, "20.5")
    assert (
        "15% up to 1,000,000, 20.5% up to 2,000,000, 30% of the rest"
        in refused.send({ends[1]: "2000000"}).text
    )


def test_a_return_signed_while_the_opening_balance_waits_is_in_the_books(pit, closed):
    enter_rule(pit)
    a_day_that_wins(pit, 10_000)
    opening = closed.open_books(sign=False)
    make_return(pit)
    pit.finish(opening, cashier="401")
    assert closed.balances()["Liabilities:Tax"] == -1800


def test_a_return_is_not_made_from_the_clickers_estimate(pit, closed):
    enter_rule(pit)
    pit.open("AR1")
    pit.click("AR1", 2000)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    pit.now += timedelta(weeks=1, hours=1)
    assert pit.results().tables[0].basis == "estimated"
    with pytest.raises(Refused, match="Count its box first"):
        make_return(pit)


def test_putting_an_earlier_rule_right_keeps_the_later_change_of_rate(pit, closed):
    enter_rule(pit, rate=18)
    enter_rule(pit, rate=25, since=DAY + timedelta(weeks=1))
    for n in range(2):
        a_day_that_wins(pit, 10_000, week=n)
    assert [make_return(pit).amount for _ in range(2)] == [180_000, 250_000]
    enter_rule(pit, rate=17)
    assert make_return(pit).amount == -10_000
    with pytest.raises(Refused, match="No return"):
        make_return(pit)


def test_a_withdrawn_day_amends_the_tax(pit, desk):
    enter_rule(pit)
    a_day_that_wins(pit, 10_000)
    assert make_return(pit).amount == 180_000
    wrong = DAY + timedelta(weeks=1)
    pit.start_day(wrong, by="701")
    pit.open("AR1")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 10}, tips=30)
    pit.withdraw_day(wrong, date=DAY)
    assert make_return(pit).amount == 18_000
    assert desk.moved("Income:Win:AR1") == -11_000
    assert_books_balance()


def test_a_rule_that_only_begins_earlier_or_ends_the_tax_takes_the_place_of_later_ones(pit, closed):
    def first_days():
        return [each.since for each in rules_by_name()[TAX]]

    enter_rule(pit, since=DAY + timedelta(days=10))
    enter_rule(pit)
    assert first_days() == [DAY]
    enter_rule(pit, rate=25, since=DAY + timedelta(weeks=4))
    enter_rule(pit, until=DAY + timedelta(days=13))
    assert first_days() == [DAY]


def test_the_reporting_currency_stays_while_a_tax_converts_into_it(pit, closed):
    closed.rates("TZS", "0.0004", "0.0004", "0.0004")
    enter_rule(pit)
    change = partial(change_house, reporting_currency=currency_of("TZS"))
    with pytest.raises(Refused, match="Gaming tax converts other currencies into USD"):
        change(pit.act("701"))
    enter_rule(pit, until=DAY)
    pit.at(15, 13)
    assert change(pit.act("701")).reporting_currency.code == "TZS"


def test_a_currency_with_no_decimals_is_rounded_once_and_an_amendment_can_be_a_refund(pit, closed):
    closed.open_books(START)
    terms = {"since": DAY, "period": "week", "days_to_pay": 7, "rate": Decimal("12.35")}
    operations.set_tax_rule(pit.act("701"), name=TAX, currency=currency_of("TZS"), **terms)
    pit.open("AR2")
    pit.close("AR2")
    pit.put_to_bed("AR2")
    count = pit.soft_count("AR2", {1000: 1001})
    pit.sign_off()
    pit.now += timedelta(weeks=1, hours=1)
    # 12.35% of 1,001,000 is 123,623.5.
    assert make_return(pit).amount == 123_624
    pit.soft_count(pit.boxes("AR2")[0], {1000: 1000}, replaces=count, reason="Miscounted")
    assert (make_return(pit).amount, closed.balances("TZS")["Liabilities:Tax"]) == (-124, -123_500)


def test_last_years_rate_entered_with_its_last_day_leaves_this_years(pit, closed):
    enter_rule(pit, 18, since=date(2026, 1, 1), period="month")
    enter_rule(pit, 15, since=date(2025, 1, 1), until=date(2025, 12, 31), period="month")
    assert [each.since.year for each in rules_by_name()[TAX]] == [2025, 2026]


@pytest.mark.slow
def test_a_correction_of_a_period_that_is_too_old_to_be_listed_still_falls_due(pit, desk):
    def pages(**asked):
        found = Caller().pages("701", "taxes", **asked)
        return [[(each["since"], each["to_pay"]) for each in tax["periods"]] for (tax,) in found]

    def shown():
        return signed_in("701").get("/tax/").context["taxes"][0][2]

    enter_rule(pit)
    count = a_day_that_wins(pit, 10_000)
    pit.now += timedelta(weeks=15)
    pit.start_day(DAY + timedelta(weeks=16), by="701")
    for _ in range(16):
        make_return(pit)
    assert (len(shown()), [len(page) for page in pages()]) == (13, [13, 3])
    assert [len(page) for weeks in (0, 14) for page in pages(since=DAY + timedelta(weeks=weeks))] == [16, 2]
    recount(pit, count, 151)
    assert [each.to_pay for each in all_due(pit.now.date())] == [1800]
    assert [(each.period.since, each.to_pay) for each in shown()[13:]] == [(DAY, 1800)]
    assert ([len(page) for page in pages()], pages()[0][13]) == ([14, 2], (str(DAY), "18.00"))
    assert pages(since=DAY, until=DAY + timedelta(days=6)) == [[(str(DAY), "18.00")]]
