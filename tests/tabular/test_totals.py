import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino.tabular import row_kinds


def sums(*rows):
    """A bare amount is a real row's. One with a label may be a sum."""
    return row_kinds.sums(
        lambda: ((n, *row) if isinstance(row, tuple) else (n, row, None) for n, row in enumerate(rows, 1))
    )


@pytest.mark.parametrize(
    "text",
    ["Total", "TOTALS:", "Sub-total", "Sub total", "Grand Total", "Day's total", "Gesamt", "Итого", "合计"],
)
def test_a_label_says_nothing_but_that_its_row_is_a_total(text):
    assert row_kinds.LABEL.fullmatch(text)
    assert row_kinds.may_be_named_in(f"a,{text},b".lower())


@pytest.mark.parametrize("text", ["AR1 Total", "Total for March", "All", "All tables", "Sum:", "AR1 Result"])
def test_a_mention_says_more_or_less_than_that(text):
    assert (bool(row_kinds.MENTION.fullmatch(text)), bool(row_kinds.LABEL.fullmatch(text))) == (True, False)
    assert row_kinds.may_be_named_in(f"a,{text},b".lower())


@pytest.mark.parametrize("text", ["Totally", "Summer", "Hamisi Ally", "call", "No Result", "Result", "17"])
def test_other_words_are_neither(text):
    assert (row_kinds.LABEL.fullmatch(text), row_kinds.MENTION.fullmatch(text)) == (None, None)


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ([10, 25, (35, "")], {3}),
        ([(35, ""), 10, 25], {1}),
        ([7, 10, 25, (35, ""), 1], {4}),
        ([10, 25, (35, "a"), 1, 2, (3, "b"), (38, "c")], {3, 6, 7}),
        ([(38, "c"), (35, "a"), 10, 25, (3, "b"), 1, 2], {1, 2, 5}),
        ([(38, "c"), 10, 25, (35, "a"), 1, 2, (3, "b")], {1, 4, 7}),
        ([10, 25, (35, ""), 4, (4, "")], {3, 5}),
        ([4, (4, ""), 10, 25, (35, "")], {2, 5}),
        ([4, (4, ""), 10, 25, (35, ""), (39, "")], {2, 5, 6}),
        ([10, -25, (-15, "")], {3}),
        ([10, 25, 35], set()),
        ([10, 25, (36, "")], set()),
        ([10, 1, 25, (35, "")], set()),
        ([10, (10, "")], set()),
    ],
    ids=str,
)
def test_a_sum_is_of_two_or_more_rows_just_above_or_below(rows, found):
    assert sums(*rows) == found


@given(
    st.lists(st.integers(2, 5), min_size=1, max_size=6),
    st.booleans(),
    st.sampled_from([None, "first", "last"]),
)
def test_every_subtotal_and_the_grand_total_are_found(sizes, are_above, grand):
    """Powers of three, so that no sum comes about by chance."""
    amounts, rows = (3**n for n in range(30)), []
    for size in sizes:
        group = [next(amounts) for _ in range(size)]
        rows += [(sum(group), ""), *group] if are_above else [*group, (sum(group), "")]
    whole = (sum(row for row in rows if isinstance(row, int)), "")
    rows = [whole] * (grand == "first") + rows + [whole] * (grand == "last")
    assert sums(*rows) == {n for n, row in enumerate(rows, 1) if isinstance(row, tuple)}
