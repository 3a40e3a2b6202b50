from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino.rules import money

formats = st.sampled_from(list(money.NUMBER_FORMATS))


@given(st.integers(-money.MAX_MINOR, money.MAX_MINOR), st.sampled_from([0, 2, 3]), formats, st.booleans())
def test_what_is_shown_is_read_back_unchanged(minor, decimals, style, trim):
    shown = money.show(minor, decimals, style, trim=trim)
    assert money.to_minor(money.read(shown, style, decimals=decimals), decimals) == minor


@given(st.text(alphabet="0123456789,. '-−e\u00a0٣", max_size=14) | st.text(), formats)
def test_any_text_is_an_amount_or_a_clear_refusal(text, style):
    try:
        amount = money.read(text, style)
    except money.BadAmount as refusal:
        message = str(refusal)
    else:
        message = style if amount.is_finite() else ""
    assert style in message


@pytest.mark.parametrize(
    ("text", "style", "amount"),
    [
        ("120,20", "1.234,56", "120.20"),
        ("120,20", "1,234.56", "120.20"),
        ("1 250 000", "1 234,56", "1250000"),
        ("1 250 000", "1,234.56", "1250000"),
        ("1,250", "1,234.56", "1250"),
        ("1.250", "1.234,56", "1250"),
    ],
)
def test_a_typed_amount_is_read_by_the_house_s_format(text, style, amount):
    assert money.read(text, style) == Decimal(amount)


@pytest.mark.parametrize(
    ("text", "style"),
    [("1,250", "1.234,56"), ("1.250", "1,234.56"), ("1,250", "1 234.56"), ("1e3", "1,234.56")],
)
def test_an_amount_that_could_mean_two_things_is_refused(text, style):
    with pytest.raises(money.BadAmount):
        money.read(text, style)


@pytest.mark.parametrize(("amount", "decimals"), [("7.5", 0), ("0.001", 2), ("1e20", 0), ("NaN", 2)])
def test_nothing_is_rounded_or_capped(amount, decimals):
    with pytest.raises(money.BadAmount):
        money.to_minor(Decimal(amount), decimals)


def test_a_variance_has_one_wording():
    assert [money.variance(gap, 0) for gap in (-5000, 5000, 0)] == ["short 5,000", "over 5,000", "exact"]


@pytest.mark.parametrize(
    ("win", "drop", "hold"),
    [(-41350, 1285000, "-3.2"), (2540000, 6390000, "39.7"), (1, 2000, "0.1"), (-1, 2000, "-0.1")],
)
def test_hold_is_win_over_drop_with_halves_away_from_zero(win, drop, hold):
    assert money.hold(win, drop) == Decimal(hold)
