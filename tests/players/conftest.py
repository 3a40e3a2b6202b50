import pytest

from tests.copies import played_once
from tests.players.desk import Desk


@played_once
def _open_three_tables(pit):
    pit.house.add_table("AR3")
    for table in ("AR1", "BJ1", "AR3"):
        pit.open(table)


@pytest.fixture
def desk(pit):
    """Three dollar tables are open."""
    _open_three_tables(pit)
    return Desk(pit)


@pytest.fixture
def wong(desk):
    return desk.add("Wong")
