from datetime import date

import pytest

from casino.records.models import Record
from casino.records.verification import verify
from floats.ledger.models import Transfer
from tables.colours import queries as colours
from tables.colours.operations.markers import cash_in
from tables.floor.models import Box, Phase, Table
from tests.books.desk import CashDesk, assert_books_balance
from tests.commands.homes import anchor_of
from tests.pit import Pit
from tests.reports.reading import data
from tests.stored.pins import STORED, opened


def finish_the_stored_day(pit):
    for record in Record.objects.pending():
        pit.void(record)
    for table in Table.objects.filter(phase=Phase.OPEN):
        for marked in colours.markers_on(table):
            cash_in(pit.act("201"), table=table, colour=marked.colour, pieces=20, short=0, proved=True)
        pit.close(table.name)
        pit.put_to_bed(table.name)
    pit.put_to_bed("SHUT")
    for box in Box.objects.filter(stage=Box.Stage.WAITING):
        pit.soft_count(box, {100: 5})
    pit.sign_off(date(2026, 3, 15))


def a_day_that_wins_1500(pit, day):
    pit.start_day(day)
    pit.open("AR1")
    pit.fill("AR1", {100: 30})
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 45})


@pytest.mark.slow
def test_a_casino_of_0_3_0_runs_a_day_with_its_books_closed_and_then_one_with_them(transactional_db):
    pit, without, with_books = Pit(None), date(2026, 3, 16), date(2026, 3, 17)
    pit.numbers, desk = iter(range(900_000, 910_000)), CashDesk(pit)
    with opened(STORED / "0.3.0.sql.gz"):
        assert verify(anchor_of("0.3.0")).findings == []
        pit.at(15, 23)
        finish_the_stored_day(pit)
        pit.at(16, 13)
        a_day_that_wins_1500(pit, without)
        desk.cash_out(1200)
        pit.sign_off(without)
        assert not Transfer.objects.exists()

        pit.at(17, 13)
        desk.open_books()
        a_day_that_wins_1500(pit, with_books)
        # The players cashed the 3,000 that the table paid out, and 60 is missing.
        desk.count(20_000 + 4500 - 3000 - 60, 50_000)
        pit.sign_off(with_books)
        assert desk.proof(with_books) == {"win": 1500, "over_short": -60}
        first, second = (data(pit.day(day)) for day in (without, with_books))
        assert [report["totals"][0]["win"] for report in (first, second)] == ["1500.00", "1500.00"]
        assert (first["proof"], second["proof"]["currencies"][0]["change"]) == (None, "1440.00")
        assert_books_balance()
        assert verify(anchor_of("0.3.0")).findings == []
