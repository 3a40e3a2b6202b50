from datetime import date

import pytest

from tables.staffing.operations import rota


@pytest.fixture
def roster(pit):
    """`roster({"301": "E"})` for 14 March. Early is 12:00 to 22:00, and Late 22:00 to 12:00."""

    def write(letters, day=date(2026, 3, 14)):
        cells = [rota.RotaCell(pit.person(number), day, letter) for number, letter in letters.items()]
        return rota.write_rota(pit.act(), cells=cells)

    return write
