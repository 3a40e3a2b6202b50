import pytest

from tests.players.desk import Desk


@pytest.fixture
def desk(pit):
    """Three dollar tables are open."""
    pit.house.add_table("AR3")
    for table in ("AR1", "BJ1", "AR3"):
        pit.open(table)
    return Desk(pit)


@pytest.fixture
def wong(desk):
    return desk.add("Wong")
