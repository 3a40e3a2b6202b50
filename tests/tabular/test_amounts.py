from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.rules import money
from casino.tabular import Figure
from casino.tabular.amounts import Amounts, mark_shown


@pytest.mark.parametrize(
    ("minor", "texts"),
    [
        (
            125050,
            ["1250.5", "1,250.50", "1.250,50", "1 250,50 €", "1\u202f250,5", "CHF 1’250.50", "$1,250.50"],
        ),
        (-750, ["-7.50", "−7,50", "(7.50)", "($7.50)", "$(7.50)", "-£7.5", "€ -7,50", "7.50-", "(7,50 €)"]),
        (1000, [" 10 ", "+10", "10.00", "10,-", '="10"', "'10", "１０", "1.000E+01", "10.000000000000002"]),
        (125000000, ["1,250,000", "1.250.000", "12,50,000", "1 250 000"]),
        (50, [".5", "0,50", "0.500"]),
        (0, ["0", "-0.00", " $-   "]),
    ],
)
def test_an_amount_is_the_same_however_it_is_written(minor, texts):
    assert {text: Amounts().read(text, 2)[0] for text in texts} == dict.fromkeys(texts, minor)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "ambiguous") for text in ("1,250", "1.250", "$12,000")),
        *(
            (text, "not an amount")
            for text in ("ten", "1,25,0", "1 2", "--5", "(-5)", "(5", "5%", "10²", "nan")
        ),
        ("07.Mai", "into the date"),
        ("1.23E+11", "shortened"),
        ("0.125", "more decimals"),
        ("9" * 30, "largest amount"),
    ],
)
def test_what_is_not_one_exact_amount_is_refused_with_its_cause(text, cause):
    with pytest.raises(money.BadAmount, match=cause):
        Amounts().read(text, 2)


def test_three_digits_after_a_mark_need_the_user_or_the_rest_of_the_file():
    assert Amounts(stated=".").read("1,250", 2)[0] == 125000
    assert Amounts(stated=",").read("1,250", 2)[0] == 125
    assert Amounts(shown=mark_shown(["10", "7.50"])).read("1,250", 2)[0] == 125000
    assert Amounts(shown=",").read("1,250", 3)[0] == 1250
    assert Amounts().read(Figure("1.255"), 3)[0] == 1255
    assert mark_shown(["7.50", "7,50"]) is mark_shown(["1,250", Figure("7.5")]) is None
    with pytest.raises(money.BadAmount, match="ambiguous"):
        Amounts(shown=",").read("1,250", 2)
    with pytest.raises(money.BadAmount, match="decimal mark"):
        Amounts(stated=",").read("7.50", 2)


@settings(deadline=None)
@given(st.text() | st.text("0123456789.,' -+()$€eE"), st.integers(0, 4))
def test_no_text_crashes_the_reader(text, decimals):
    with suppress(money.BadAmount):
        assert abs(Amounts().read(text, decimals)[0]) <= money.MAX_MINOR


@settings(deadline=None)
@given(st.integers(-(10**15), 10**15), st.integers(0, 4), st.sampled_from(list(money.NUMBER_FORMATS)))
def test_an_amount_that_is_printed_reads_back(minor, decimals, style):
    mark = money.NUMBER_FORMATS[style][1]
    assert Amounts(stated=mark).read(money.show(minor, decimals, style), decimals)[0] == minor
