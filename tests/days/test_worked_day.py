import pytest

from casino.records.verification import verify
from tests import worked_day

pytestmark = pytest.mark.both_databases


def figures(row):
    return (*(row.currency.plain(getattr(row, name)) for name in worked_day.COLUMNS[:-1]), row.basis)


def test_the_worked_day_gives_its_results_and_six_exceptions(pit):
    worked_day.play(pit)
    found = pit.results()
    assert {(row.table.name, row.shift.name): figures(row) for row in found.periods} == worked_day.PERIODS
    assert {row.table.name: figures(row) for row in found.tables} == worked_day.TABLES
    assert {
        t.currency.code: (
            t.currency.plain(t.drop),
            t.currency.plain(t.win),
            str(t.hold),
            t.currency.plain(t.tips),
        )
        for t in found.totals
    } == worked_day.TOTALS
    worked_day.assert_exceptions([notice.text for notice in pit.exceptions()])
    assert verify().findings == []
