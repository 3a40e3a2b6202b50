import pytest

from casino.rules.settlement import Unreadable
from casino.tabular import Unusable
from casino.tabular.currencies import Currencies, agree, named_in


def said(drop="Drop", win="Win", titles=(), at=None):
    return Currencies({"drop": drop, "win": win}, titles, at or {}, [])


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        (
            "EUR",
            ["Drop (€)", "Drop €", "€Drop", "Drop EUR", "Drop [eur]", "drop_EUR", "Amounts in euros", "Euro"],
        ),
        ("EUR", ["Results in euros, March 2026", "Currency: euro", "drop_eur", "Drop eur"]),
        ("GBP", ["Win £", "Win (pounds)", "All in sterling"]),
        ("TZS", ["Drop TSh", "Drop (TZS)", "Drop in shillings"]),
        ("HKD", ["Drop HK$", "Drop (HK$)"]),
        ("ZAR", ["Drop (R)"]),
        ("TRY", ["Drop (TRY)", "Drop ₺"]),
    ],
)
def test_a_currency_is_known_by_its_sign_code_or_word(code, texts):
    for text in texts:
        [sign] = named_in(text)
        assert (text, agree(sign, code), agree(sign, "USD")) == (text, True, False)


@pytest.mark.parametrize(
    "text",
    ["Euro Casino", "ALL TABLES", "TOP FLOOR", "Checked by R. Urio", "Fr 14 March", "Europe", "Win (Loss)"],
)
def test_a_word_or_a_name_is_no_currency(text):
    assert named_in(text) == []


@pytest.mark.parametrize(
    ("one", "other", "is_possible"),
    [("$", "USD", True), ("$", "AUD", True), ("US$", "AUD", False), ("kr.", "DKK", True), ("$", "€", False)],
)
def test_a_sign_agrees_with_each_currency_that_uses_it(one, other, is_possible):
    assert agree(one, other) == agree(other, one) == is_possible


def test_headings_in_two_currencies_are_refused():
    with pytest.raises(Unusable, match="in € and in USD"):
        said("Drop (€)", "Win (USD)")


@pytest.mark.parametrize(
    "given",
    [{"drop": "Drop ($000)"}, {"drop": "Drop (k)"}, {"win": "Win %"}, {"titles": ["In thousands"]}],
    ids=str,
)
def test_amounts_that_are_not_in_whole_units_are_refused(given):
    with pytest.raises(Unusable, match="not in whole units"):
        said(**given)


def test_an_amount_must_agree_with_its_heading():
    assert said("Drop (USD)").of_amount("", "drop", "") == "USD"
    with pytest.raises(Unreadable, match="in €, and not in USD"):
        said("Drop (USD)").of_amount("€", "drop", "")


def test_a_title_may_name_several_currencies_and_a_row_goes_before_it():
    currencies = said(titles=["USD and TZS tables"], at={"currency": 0})
    currencies.check([""], "TZS", "AR2")
    currencies.check(["eur"], "EUR", "AR3")
    with pytest.raises(Unreadable, match="given in USD, and AR3 is in EUR"):
        currencies.check([""], "EUR", "AR3")
    with pytest.raises(Unreadable, match="given in euro, and AR1 is in USD"):
        currencies.check(["Euro"], "USD", "AR1")
