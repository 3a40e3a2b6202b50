"""Data that others made, read in place from the folder that PUBLIC_TEST_DATA names."""

import os
from pathlib import Path

import pytest

from tests.rounds.test_commands import answer


@pytest.mark.slow
def test_another_simulators_rounds_are_correct_except_where_its_dealer_hits_soft_17():
    """19,879 rounds of dennisho's blackjack-hands on Kaggle, in our columns."""
    path = Path(os.environ.get("PUBLIC_TEST_DATA", "")) / "kaggle-blackjack.csv"
    if not path.is_file():
        pytest.skip("Set PUBLIC_TEST_DATA to a folder that holds kaggle-blackjack.csv.")
    summary = answer("audit", path, "--game", "blackjack", "--summary", status=1)["summary"]
    found = {verdict: rows for verdict, rows in summary.items() if rows}
    assert found == {
        "correct": 19_591,
        "irregular": 288,
    }
